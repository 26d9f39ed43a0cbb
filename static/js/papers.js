// Every paper, for the table and for comparing. The columns are those of papernotes/site/data_files.py.
Notes.papers = (() => {
  const { tr } = Notes;
  const terms = { state: ["read", "unread"].map((name) => termOf([name])) };

  function termOf([name, ...others]) {
    return { name, key: Notes.filters.key(name), otherKeys: others.map(Notes.filters.key) };
  }

  // A paper names its categories, tags and the like by their places in `terms`.
  function paperOf([key, id, title, etAl, url, link, isRead, places, titleHtml]) {
    const own = { state: [terms.state[isRead ? 0 : 1]] };
    for (const [at, kind] of Notes.filters.KINDS.entries()) own[kind] = places[at].map((place) => terms[kind][place]);
    const [categories, tags, [venue = ""], [year = 0], authors] = Notes.filters.KINDS.map((kind) =>
      own[kind].map((term) => term.name),
    );
    return { key, id, title, titleHtml, etAl, url, link, isRead, terms: own, categories, tags, venue, year, authors };
  }

  const all = Notes.load("papers").then(
    ([names, rows]) => {
      for (const kind of Notes.filters.KINDS) terms[kind] = names[kind].map(termOf);
      return rows.map(paperOf);
    },
    () => {
      document.querySelector(".status").textContent = tr(
        "The papers could not be loaded. Check the connection, and reload.",
      );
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
    const names = shown.join(", ");
    return paper.etAl || shown.length < paper.authors.length ? tr("{names} et al.", { names }) : names;
  }

  return { all, terms, title, names };
})();
