// Cite buttons, and BibTeX for a selection.
Notes.cite = (() => {
  const { element } = Notes;

  // A key's file is found as in papernotes/site/data_files.py.
  async function entry(key) {
    const { citations } = await Notes.load("counts");
    const number = new TextEncoder().encode(key).reduce((sum, byte) => sum + byte, 0) % citations;
    const entries = await Notes.load(`cite/${number}`);
    return Object.hasOwn(entries, key) ? entries[key] : null;
  }

  function withEntries(keys, use) {
    Promise.all(keys.map(entry)).then(
      (entries) => use(entries.filter(Boolean).join("\n\n")),
      () => Notes.say("The BibTeX could not be loaded"),
    );
  }

  function download(keys) {
    withEntries(keys, (bibtex) => Notes.download("selection.bib", "application/x-bibtex", `${bibtex}\n`));
  }

  function show(bibtex) {
    const text = element("pre", { tabindex: 0 }, bibtex);
    const button = (label, click, more) =>
      element("button", { class: "button", type: "button", click, ...more }, label);
    const copy = button(
      "Copy",
      async () => {
        getSelection().selectAllChildren(text);
        try {
          await navigator.clipboard.writeText(bibtex);
          copy.textContent = "Copied";
        } catch {
          copy.textContent = "Selected: now press Ctrl-C";
        }
      },
      { autofocus: "" },
    );
    const name = bibtex.match(/\{([^,]*)/)[1].replace(/[^\w-]/g, "_");
    const dialog = Notes.showDialog(
      { "aria-label": "Cite" },
      element("h2", {}, "Cite this paper"),
      text,
      element(
        "div",
        { class: "buttons" },
        copy,
        button("Download", () => Notes.download(`${name}.bib`, "application/x-bibtex", `${bibtex}\n`)),
        button("Close", () => dialog.close()),
      ),
    );
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button.cite");
    if (button?.dataset.bibtex) show(button.dataset.bibtex);
    else if (button) withEntries([button.closest("[data-key]").dataset.key], show);
  });

  return { download };
})();
