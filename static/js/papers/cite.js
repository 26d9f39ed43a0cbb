// Finds the paper that a name means, and gives its BibTeX: under a Cite button, or for a selection.
// A name is a citation key, an id or a handle, as papernotes/catalogue/bibliography/keys.py makes them.
Notes.cite = (() => {
  const { tr, element } = Notes;
  const MARK = /--([0-9a-f]{8})$/;
  const MADE_KEY = /^[a-z0-9]+-[0-9a-f]{3}$/;
  const keyOf = (name) => name.replace(MARK, "");
  const withoutYear = (key) => key.replace(/[12]\d{3}/, "");
  const stemOf = (key) => key.match(/^[a-z]+\d{4}[a-z][a-z0-9]*-/)?.[0];

  // As `by_key` in papernotes/site/data_files.py.
  const fileOf = (key, files) => new TextEncoder().encode(key).reduce((sum, byte) => sum + byte, 0) % files;

  async function namesIn(file) {
    const listed = await Notes.load(`papers/names-${file}`);
    return listed.map(([key, handle, id, title, place, others]) => ({ key, handle, id, title, place, others }));
  }

  // Every paper. Its `place` is its position in the index.
  async function directory() {
    const { names } = await Notes.load("counts");
    const files = await Promise.all(Array.from({ length: names }, (_, file) => namesIn(file)));
    return files.flat().sort((one, other) => one.place - other.place);
  }

  // A key changes with its paper's title or record, and may pass to a namesake. The surest sign comes first.
  function formerlyNamed(name, papers) {
    const [key, mark] = [keyOf(name), name.match(MARK)?.[1]];
    const isMade = MADE_KEY.test(key);
    const signs = [
      ({ others }) => others.includes(mark),
      (paper) => paper.key === key,
      ({ others }) => others.includes(key),
      ({ others }) => isMade && others.some((each) => MADE_KEY.test(each) && withoutYear(key).endsWith(each)),
      (paper) => isMade && stemOf(key) && stemOf(key) === stemOf(paper.key),
    ];
    return signs.map((sign) => papers.filter(sign)).find((found) => found.length === 1)?.[0];
  }

  async function lookUp(name) {
    const [key, mark] = [keyOf(name), name.match(MARK)?.[1]];
    const near = await namesIn(fileOf(key, (await Notes.load("counts")).names));
    const keyed = near.find((paper) => paper.key === key);
    if (keyed && (!mark || keyed.others.includes(mark))) return keyed;
    const papers = await directory();
    return papers.find((paper) => paper.id === name) ?? formerlyNamed(name, papers);
  }

  async function entry(name) {
    const key = (await lookUp(name))?.key;
    return key && (await Notes.load(`cite/${fileOf(key, (await Notes.load("counts")).citations)}`))[key];
  }

  function withEntries(names, use) {
    Promise.all(names.map(entry)).then(
      (entries) => {
        const lost = names.filter((_, at) => !entries[at]).map(keyOf);
        if (lost.length) Notes.say(tr("not found: {names}", { names: lost.join(", ") }));
        if (lost.length < names.length) use([...new Set(entries.filter(Boolean))].join("\n\n"));
      },
      () => Notes.say(tr("The BibTeX could not be loaded")),
    );
  }

  function download(names) {
    withEntries(names, (bibtex) => Notes.download("selection.bib", "application/x-bibtex", `${bibtex}\n`));
  }

  function show(bibtex) {
    const isIncomplete = bibtex.startsWith("%");
    const text = element("pre", { tabindex: 0 }, bibtex);
    const button = (label, click, more) =>
      element("button", { class: "button", type: "button", click, ...more }, label);
    const copy = button(
      tr("Copy"),
      async () => {
        getSelection().selectAllChildren(text);
        try {
          await navigator.clipboard.writeText(bibtex);
          copy.textContent = tr("Copied");
        } catch {
          copy.textContent = tr("Selected: now press Ctrl-C");
        }
      },
      { autofocus: "" },
    );
    const name = bibtex.match(/\{([^,]*)/)[1].replace(/[^\w-]/g, "_");
    const dialog = Notes.showDialog(
      { "aria-label": tr("Cite") },
      element("h2", {}, tr("Cite this paper")),
      isIncomplete ? element("p", { class: "meta" }, tr("This entry is incomplete.")) : "",
      text,
      element(
        "div",
        { class: "buttons" },
        copy,
        button(tr("Download"), () => Notes.download(`${name}.bib`, "application/x-bibtex", `${bibtex}\n`)),
        button(tr("Close"), () => dialog.close()),
      ),
    );
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button.cite");
    if (button?.dataset.bibtex) show(button.dataset.bibtex);
    else if (button) withEntries([button.closest("[data-key]").dataset.key], show);
  });

  return { download, lookUp, directory, keyOf, fileOf };
})();
