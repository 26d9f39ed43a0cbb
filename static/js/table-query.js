// Which papers an address of the table asks for, and in what order.
Notes.tableQuery = (papers) => {
  const { fold, filters } = Notes;
  const COLUMNS = {
    id: (paper) => paper.id,
    title: (paper) => paper.title,
    authors: (paper) => Notes.papers.names(paper, 3),
    venue: (paper) => paper.venue,
    year: (paper) => String(paper.year || ""),
    category: (paper) => paper.categories.at(-1) ?? "",
  };
  // A paper has one of each, so two of them can only mean either.
  const SINGLE = ["venue", "year"];
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const orders = new Map();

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

  const meant = (filter) => filters.meant(filter, Notes.papers.terms[filter.kind]);

  function hasOneOf(kind, alternatives) {
    const wanted = new Set(alternatives.flatMap(meant));
    return (paper) => paper.terms[kind].some((term) => wanted.has(term));
  }

  function typedTests(text) {
    const typed = filters.parse(text);
    const pieces = fold(typed.words).matchAll(/["“]([^"“”]+)["”]|[^\s"“”,;、]+/g);
    const words = Array.from(pieces, (match) => match[1] ?? match[0]);
    const ofWords = words.map((word) => (paper) => {
      paper.words ??= fold([paper.id, paper.title, ...paper.authors, paper.venue, paper.year || ""].join(" "));
      return paper.words.includes(word);
    });
    const ofFilters = typed.filters.map((filter) => {
      const { kind } = filter;
      return hasOneOf(kind, SINGLE.includes(kind) ? typed.filters.filter((each) => each.kind === kind) : [filter]);
    });
    return [...ofFilters, ...ofWords];
  }

  // Gives the papers that pass every control, or all but one: a menu counts what each of its choices would show.
  function matcher(query) {
    const tests = typedTests(query.get("q") ?? "").map((test) => ["q", test]);
    for (const kind of Object.keys(Notes.papers.terms)) {
      const value = query.get(kind)?.trim();
      if (value) tests.push([kind, hasOneOf(kind, [{ kind, value }])]);
    }
    const all = sorted(query.get("sort") ?? "");
    const passing = (some) => all.filter((paper) => some.every(([, test]) => test(paper)));
    const found = passing(tests);
    return (ignored) => {
      const others = tests.filter(([control]) => control !== ignored);
      return others.length < tests.length ? passing(others) : found;
    };
  }

  return { COLUMNS, collator, meant, matcher };
};
