// The table of all papers. Its whole state is in the address, and only one page of rows is ever drawn.
(async () => {
  const { element, fold } = Notes;
  const ROWS_A_PAGE = 100;
  const MOST_SUGGESTED_TAGS = 200;
  const form = document.querySelector(".filters");
  const table = document.querySelector(".papers");
  const status = document.querySelector(".status");
  status.textContent = "Loading…";
  const papers = await Notes.papers.all;
  if (!papers) return;
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const orders = new Map([["", papers]]);

  const COLUMNS = {
    id: (paper) => paper.id,
    title: (paper) => paper.title,
    authors: (paper) => Notes.papers.names(paper, 3),
    venue: (paper) => paper.venue,
    year: (paper) => String(paper.year || ""),
    category: (paper) => paper.categories.at(-1) ?? "",
  };
  const FACETS = {
    category: (paper) => paper.categories,
    tag: (paper) => paper.tags,
    venue: (paper) => (paper.venue ? [paper.venue] : []),
    year: (paper) => (paper.year ? [String(paper.year)] : []),
    state: (paper) => [paper.isRead ? "read" : "unread"],
  };
  const shownColumns = Object.keys(COLUMNS).filter((name) => papers.some(COLUMNS[name]));
  const state = () => new URLSearchParams(location.search);

  function values(facet) {
    const counts = new Map();
    for (const value of papers.flatMap(FACETS[facet])) counts.set(value, (counts.get(value) ?? 0) + 1);
    form.elements[facet].closest("label").hidden = !counts.size;
    return counts;
  }

  // Papers without the value go last either way.
  function sorted(order) {
    const name = order.replace(/^-/, "");
    if (!Object.hasOwn(COLUMNS, name)) return papers;
    if (!orders.has(order)) {
      const sign = order.startsWith("-") ? -1 : 1;
      const keyed = papers.map((paper) => [COLUMNS[name](paper), paper]);
      keyed.sort(([one], [other]) => !one - !other || sign * collator.compare(one, other));
      orders.set(
        order,
        keyed.map(([, paper]) => paper),
      );
    }
    return orders.get(order);
  }

  function matching(now) {
    const words = fold(now.get("q") ?? "")
      .split(/\s+/)
      .filter(Boolean);
    const wanted = Object.keys(FACETS)
      .filter((facet) => now.get(facet))
      .map((facet) => [FACETS[facet], now.get(facet).toLowerCase()]);
    return sorted(now.get("sort") ?? "").filter((paper) => {
      if (!wanted.every(([of, value]) => of(paper).some((each) => each.toLowerCase() === value))) return false;
      if (words.length) paper.words ??= fold([paper.id, paper.title, ...paper.authors].join(" "));
      return words.every((word) => paper.words.includes(word));
    });
  }

  function row(paper) {
    const [cite, pick] = Notes.pick.controls(paper.key, paper.title);
    const cells = shownColumns.map((name) =>
      element("td", { class: `by-${name}` }, name === "title" ? Notes.papers.title(paper) : COLUMNS[name](paper)),
    );
    return element(
      "tr",
      { class: paper.isRead ? "read" : "unread", "data-key": paper.key },
      element("td", {}, pick),
      ...cells,
      element("td", {}, cite),
    );
  }

  function pager(current, count) {
    const near = [...new Set([1, current - 1, current, current + 1, count])].filter(
      (number) => number >= 1 && number <= count && count > 1,
    );
    return near.flatMap((number, at) => {
      const click = (event) => {
        event.preventDefault();
        change({ page: number });
        form.scrollIntoView();
        table.parentElement.focus({ preventScroll: true });
      };
      const link = element(
        "a",
        { href: address({ page: number }), "aria-current": number === current && "page", click },
        number,
      );
      return at && number > near[at - 1] + 1 ? [element("span", {}, "…"), link] : [link];
    });
  }

  function draw() {
    const now = state();
    const found = matching(now);
    const pages = Math.ceil(found.length / ROWS_A_PAGE);
    const page = Math.max(Math.min(parseInt(now.get("page"), 10) || 1, pages), 1);
    table.tBodies[0].replaceChildren(...found.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE).map(row));
    document.querySelector(".pager").replaceChildren(...pager(page, pages));
    const all = Notes.counted(papers.length, "paper");
    status.textContent = found.length === papers.length ? all : `${found.length.toLocaleString("en")} of ${all}`;
    for (const button of table.querySelectorAll("[data-sort]")) {
      const direction = { [button.dataset.sort]: "ascending", [`-${button.dataset.sort}`]: "descending" }[
        now.get("sort")
      ];
      button.parentElement.ariaSort = direction ?? null;
    }
  }

  function address(changes) {
    const next = state();
    for (const [name, value] of Object.entries({ page: "", ...changes })) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    return next.size ? `?${next}` : location.pathname;
  }

  function change(changes) {
    history.replaceState(null, "", address(changes));
    draw();
  }

  for (const facet of ["category", "venue", "year"]) {
    const counts = values(facet);
    const names = [...counts.keys()];
    if (facet !== "category")
      names.sort((one, other) => (facet === "year" ? other - one : collator.compare(one, other)));
    form.elements[facet].append(
      new Option("Any", ""),
      ...names.map((name) => new Option(`${name} (${counts.get(name)})`, name)),
    );
  }
  const tags = [...values("tag")].sort(([, one], [, other]) => other - one).map(([tag]) => tag);
  function suggestTags() {
    const typed = form.elements.tag.value.toLowerCase();
    const fitting = tags.filter((tag) => tag.toLowerCase().includes(typed)).slice(0, MOST_SUGGESTED_TAGS);
    form.elements.tag.list.replaceChildren(...fitting.map((tag) => new Option(tag)));
  }
  for (const name of Object.keys(COLUMNS)) {
    if (!shownColumns.includes(name)) table.querySelector(`th.by-${name}`).remove();
  }
  for (const control of form.elements) control.value = state().get(control.name) ?? "";

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => change({ [target.name]: target.value }));
  form.elements.tag.addEventListener("input", suggestTags);
  table.tHead.addEventListener("click", (event) => {
    const name = event.target.dataset.sort;
    if (name) change({ sort: state().get("sort") === name ? `-${name}` : name });
  });
  document.querySelector(".download").addEventListener("click", (event) => {
    const found = matching(state());
    if (found.length === papers.length) return;
    event.preventDefault();
    Notes.cite.download(found.map((paper) => paper.key));
  });
  suggestTags();
  draw();
})();
