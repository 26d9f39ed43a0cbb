// Every paper, for the table and for comparing. The columns are those of papernotes/site/data_files.py.
Notes.papers = (() => {
  const all = Notes.load("papers").then(
    (rows) =>
      rows.map(([key, id, title, authors, etAl, venue, year, categories, tags, url, link, isRead, titleHtml]) => {
        return { key, id, title, authors, etAl, venue, year, categories, tags, url, link, isRead, titleHtml };
      }),
    () => {
      document.querySelector(".status").textContent =
        "The papers could not be loaded. Check the connection, and reload.";
      return null;
    },
  );

  function title(paper) {
    const href = paper.url ? Notes.root + paper.url : paper.link;
    const made = Notes.element(href ? "a" : "span", { class: "title", href: href || null }, paper.title);
    // Made at build time from escaped text and MathML.
    if (paper.titleHtml) made.innerHTML = paper.titleHtml;
    return made;
  }

  function names(paper, most = Infinity) {
    const shown = paper.authors.length > most ? paper.authors.slice(0, most - 1) : paper.authors;
    return shown.join(", ") + (paper.etAl || shown.length < paper.authors.length ? " et al." : "");
  }

  return { all, title, names };
})();
