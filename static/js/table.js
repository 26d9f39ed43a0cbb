// The table of all papers. Its whole state is in the address, and only one page of rows is ever drawn.
(async () => {
  const { element } = Notes;
  const number = (count) => count.toLocaleString("en");
  const { tr } = Notes;
  const WORDS = {
    loading: tr("Loading…"),
    all: (n) => tr("{n} paper|{n} papers", { n }),
    some: (count, n) => tr("{count} of {n} paper|{count} of {n} papers", { count: number(count), n }),
    rowLink: (title) => tr("Link to the row of {title}", { title }),
    noSuchRow: tr("The paper that this address names is not in the table."),
  };
  const ROWS_A_PAGE = 100;
  const form = document.querySelector(".filters");
  const table = document.querySelector(".papers");
  const [status, download, clear, nothing] = [".status", ".download", ".clear-filters", ".no-rows"].map((selector) =>
    document.querySelector(selector),
  );
  status.textContent = WORDS.loading;
  const papers = await Notes.papers.all;
  if (!papers) return;
  const { COLUMNS, matcher } = Notes.tableQuery(papers);
  const filters = Notes.filterForm(form, papers);
  const views = Notes.views(form, draw);
  const unfiltered = () => views.address(filters.cleared);
  let found = papers;

  function row(paper, columns, isMarked) {
    const [cite, pick] = Notes.pick.controls(paper.key, paper.title);
    const cells = columns.map((name) =>
      element("td", { class: `by-${name}` }, name === "title" ? Notes.papers.title(paper) : COLUMNS[name](paper)),
    );
    const href = `${views.address({})}#${encodeURIComponent(paper.key)}`;
    const followed = () => table.querySelector("[aria-current] .row-link").focus({ preventScroll: true });
    const link = { class: "row-link", href, "data-view": "", "aria-label": WORDS.rowLink(paper.title), followed };
    return element(
      "tr",
      { class: paper.isRead ? "read" : "unread", "data-key": paper.key, "aria-current": isMarked && "true" },
      ...cells,
      element("td", {}, pick, cite, element("a", link, "#")),
    );
  }

  function drawRows(shown, order, marked) {
    const columns = Object.keys(COLUMNS).filter((name) => shown.some(COLUMNS[name]));
    for (const { parentElement: heading, dataset } of table.querySelectorAll("[data-sort]")) {
      heading.hidden = !columns.includes(dataset.sort);
      heading.ariaSort = { [dataset.sort]: "ascending", [`-${dataset.sort}`]: "descending" }[order] ?? null;
    }
    table.tBodies[0].replaceChildren(...shown.map((paper) => row(paper, columns, paper === marked)));
    table.parentElement.hidden = !shown.length;
  }

  function pager(current, count) {
    const near = [...new Set([1, current - 1, current, current + 1, count])].filter(
      (page) => page >= 1 && page <= count && count > 1,
    );
    const followed = () => {
      form.scrollIntoView();
      table.parentElement.focus({ preventScroll: true });
    };
    return near.flatMap((page, at) => {
      const href = views.address({ page: page > 1 && page });
      const link = element("a", { href, "data-view": "", "aria-current": page === current && "page", followed }, page);
      return at && page > near[at - 1] + 1 ? [element("span", {}, "…"), link] : [link];
    });
  }

  // `#KEY` names a row by its citation key or its id. This decoder lets a stray `%` pass.
  function namedPaper() {
    const name = new URLSearchParams(`row=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("row");
    if (!name) return null;
    const keys = papers.map((paper) => paper.key);
    return papers[keys.indexOf(Notes.cite.current(name, keys))] ?? papers.find((paper) => paper.id === name);
  }

  function draw(query, isOpened) {
    const matching = matcher(query);
    const marked = namedPaper();
    found = matching();
    if (marked && !found.includes(marked)) {
      history.replaceState(history.state, "", unfiltered() + location.hash);
      return draw(new URLSearchParams(location.search), isOpened);
    }
    const pages = Math.ceil(found.length / ROWS_A_PAGE);
    const asked = marked ? Math.ceil((found.indexOf(marked) + 1) / ROWS_A_PAGE) : parseInt(query.get("page"), 10);
    const page = Math.max(Math.min(asked || 1, pages), 1);
    filters.draw(query, matching);
    drawRows(found.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE), query.get("sort"), marked);
    document.querySelector(".pager").replaceChildren(...pager(page, pages));
    drawSummary(query);
    if (isOpened && location.hash) reveal(table.querySelector("tr[aria-current]"));
  }

  function drawSummary(query) {
    status.textContent =
      found.length < papers.length ? WORDS.some(found.length, papers.length) : WORDS.all(found.length);
    download.hidden = !found.length;
    clear.hidden = !filters.isSet(query);
    nothing.hidden = found.length > 0 || clear.hidden;
    clear.href = nothing.querySelector("[data-view]").href = unfiltered();
    const search = nothing.querySelector(".search-instead");
    search.hidden = !query.get("q");
    search.search = new URLSearchParams({ q: query.get("q") ?? "" });
  }

  function reveal(marked) {
    if (marked) {
      marked.scrollIntoView({ block: "center" });
      marked.querySelector("a").focus({ preventScroll: true });
    } else if (!document.getElementById(location.hash.slice(1))) status.textContent = WORDS.noSuchRow;
  }

  table.tHead.addEventListener("click", (event) => {
    const name = event.target.dataset.sort;
    if (!name) return;
    const now = new URLSearchParams(location.search).get("sort");
    views.go(views.address({ sort: now === name ? `-${name}` : now === `-${name}` ? "" : name }));
  });
  for (const link of [clear, nothing.querySelector("[data-view]")]) {
    link.addEventListener("followed", () => table.parentElement.focus({ preventScroll: true }));
  }
  download.addEventListener("click", (event) => {
    if (papers.every((paper, at) => paper === found[at])) return;
    event.preventDefault();
    Notes.cite.download(found.map((paper) => paper.key));
  });
  document.querySelector(".table-view").hidden = false;
  views.arrive();
})();
