// Which papers an address of the table asks for, in what order, and with which columns.
Notes.tableQuery = () => {
  const { fieldValues, tr } = Notes;
  const { all: papers, terms, overview, names, having } = Notes.papers;
  const fields = new Map(overview.fields.map((field) => [field.key, field]));
  const ofField = (field) => ({
    label: field.label,
    text: (paper) => paper.fields[field.key].join(", "),
    isNumber: field.kind === "number",
    field,
  });
  // `whole` is the text where there is room for all of it.
  const COLUMNS = {
    id: { label: tr("Id"), text: (paper) => paper.id },
    title: { label: tr("Title"), text: (paper) => paper.title },
    authors: { label: tr("Authors"), text: (paper) => names(paper, 3), whole: (paper) => names(paper) },
    venue: { label: tr("Venue"), text: (paper) => paper.venue },
    year: { label: tr("Year"), text: (paper) => String(paper.year || "") },
    category: { label: tr("Category"), text: (paper) => paper.categories.at(-1) ?? "" },
    ...Object.fromEntries(overview.fields.map((field) => [field.key, ofField(field)])),
    tags: { label: tr("Tags"), text: (paper) => paper.tags.join(", "), isOptional: true },
    date: { label: tr("Date read"), text: (paper) => (paper.isBeingRead ? paper.state : paper.date), isOptional: true },
    link: { label: tr("Link"), text: (paper) => paper.link, isOptional: true },
  };
  // The facts that a column is made from, where that isn't just the one of its name.
  const FACTS = { authors: ["author", "etAl"], tags: ["tag"], date: ["date", "state"] };
  const factsOf = (name) => (Object.hasOwn(COLUMNS, name) ? (FACTS[name] ?? [name]) : []);
  // A menu counts what each of its choices would show. Other filters need their facts only once they are set.
  const WITH_MENUS = [
    "state",
    "category",
    "venue",
    "year",
    ...[...fields.keys()].filter((key) => fields.get(key).hasMenu),
  ];
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const orders = new Map();

  // Those that the address names, or else the usual ones that these papers fill.
  function columnsOf(query, among) {
    const asked = [...new Set(query.get("columns")?.split(","))].filter((name) => Object.hasOwn(COLUMNS, name));
    const isUsual = (name) => !COLUMNS[name].isOptional && (!among.length || among.some(COLUMNS[name].text));
    return asked.length ? asked : Object.keys(COLUMNS).filter(isUsual);
  }

  // Papers without the value go last either way, after those with words in place of a number or a date.
  function sorted(order) {
    const name = order.replace(/^-/, "");
    if (!Object.hasOwn(COLUMNS, name)) return papers;
    if (!orders.has(order)) {
      const sign = order.startsWith("-") ? -1 : 1;
      const { text, field } = COLUMNS[name];
      const keyed = papers.map((paper) => {
        const first = field && paper.terms[name][0];
        const rank = first ? fieldValues.rank(field, first) : null;
        return { paper, text: text(paper), rank, group: rank !== null ? 0 : text(paper) ? 1 : 2 };
      });
      const compare = (one, other) =>
        one.group ? collator.compare(one.text, other.text) : (one.rank > other.rank) - (one.rank < other.rank);
      keyed.sort((one, other) => one.group - other.group || sign * compare(one, other));
      orders.set(
        order,
        keyed.map(({ paper }) => paper),
      );
    }
    return orders.get(order);
  }

  const meant = (filter) => fieldValues.meant(filter, terms[filter.kind], fields.get(filter.kind));

  async function typedTest(text) {
    // A theme's own base.html may leave search out.
    if (!Notes.needSearch) await Notes.run("js/search");
    await Promise.all([Notes.needSearch(), Notes.run("js/search-papers")]);
    const passing = await Notes.papersMatching(text, papers);
    return passing && ((paper) => passing.has(paper));
  }

  async function filterTest(kind, value) {
    const passing = await Notes.papers.withTerm(kind, value);
    if (passing) return (paper) => passing.has(paper);
    if (!(await having([kind]))) return;
    const wanted = new Set(meant({ kind, value }));
    return (paper) => paper.terms[kind].some((term) => wanted.has(term));
  }

  // Gives the papers that pass every control, or all but one. Gives nothing if they can't be loaded.
  async function matcher(query) {
    const text = query.get("q")?.trim();
    const set = Object.keys(terms).filter((kind) => query.get(kind)?.trim());
    const [hasFacts, ...tests] = await Promise.all([
      having([...WITH_MENUS, ...factsOf(query.get("sort")?.replace(/^-/, ""))]),
      ...(text ? [Notes.papers.reported(typedTest(text)).then((test) => ["q", test])] : []),
      ...set.map(async (kind) => [kind, await filterTest(kind, query.get(kind).trim())]),
    ]);
    if (!hasFacts || tests.some(([, test]) => !test)) return;
    const all = sorted(query.get("sort") ?? "");
    const passing = (some) => all.filter((paper) => some.every(([, test]) => test(paper)));
    const found = passing(tests);
    return (ignored) => {
      const others = tests.filter(([control]) => control !== ignored);
      return others.length < tests.length ? passing(others) : found;
    };
  }

  return { COLUMNS, columnsOf, factsOf, collator, meant, matcher };
};
