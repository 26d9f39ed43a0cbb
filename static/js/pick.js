// Ticking papers, on any listing, to compare or cite them together. The choice lasts from page to page.
Notes.pick = (() => {
  const { element, root } = Notes;
  const store = `notes-picked ${new URL(root || ".", location.href).pathname}`;
  const picked = new Set(JSON.parse(Notes.stored("sessionStorage", store) ?? "[]"));
  const count = element("span", { role: "status" });
  const compare = element("a", { class: "button" }, "Compare");
  const tray = element(
    "aside",
    { class: "tray", lang: "en", "aria-label": "Picked papers" },
    count,
    compare,
    element(
      "button",
      { class: "button", type: "button", click: () => Notes.cite.download([...picked]) },
      "Download BibTeX",
    ),
    element(
      "button",
      {
        class: "button",
        type: "button",
        click: () => {
          picked.clear();
          update();
        },
      },
      "Clear",
    ),
  );

  function update() {
    Notes.stored("sessionStorage", store, JSON.stringify([...picked]));
    tray.hidden = !picked.size;
    count.textContent = `${Notes.counted(picked.size, "paper")} picked`;
    compare.href = `${root}${document.body.dataset.compare}?p=${[...picked].map(encodeURIComponent).join(",")}`;
    for (const box of document.querySelectorAll(".pick"))
      box.checked = picked.has(box.closest("[data-key]").dataset.key);
  }

  function controls(key, title) {
    const change = (event) => {
      picked[event.target.checked ? "add" : "delete"](key);
      update();
    };
    return [
      element("button", { class: "cite", type: "button", lang: "en", "aria-label": `Cite ${title}` }, "Cite"),
      element("input", {
        class: "pick",
        type: "checkbox",
        "aria-label": `Pick ${title}`,
        title: "Pick, to compare or cite",
        checked: picked.has(key) && "",
        change,
      }),
    ];
  }

  function renew(keys) {
    for (const key of [...picked]) {
      picked.delete(key);
      picked.add(Notes.cite.current(key, keys) ?? key);
    }
  }

  for (const row of document.querySelectorAll(".row[data-key]")) {
    row.append(
      element("span", { class: "row-tools" }, ...controls(row.dataset.key, row.querySelector(".title").textContent)),
    );
  }
  document.querySelector("main").after(tray);
  renew([...document.querySelectorAll("[data-key]")].map((row) => row.dataset.key));
  Notes.papers?.all.then((papers) => {
    renew(papers?.map((paper) => paper.key) ?? []);
    update();
  });
  update();
  return { controls };
})();
