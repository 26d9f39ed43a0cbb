// The papers, for the table, the map and comparing, from the files of papernotes/site/table/data.py.
// A paper has only its `place` in the index until a fact is asked for, by its name in `readersOf`.
// Each promise gives null if loading fails, and the page's status says so.
Notes.papers = (() => {
  const { tr, filters } = Notes;
  const terms = {};
  const termsByName = {};
  const [rowsRead, columnsRead] = [new Set(), new Set()];
  let opened, all, facts;

  // Most of a large collection's authors are never searched for, so a key is made only when it is.
  class Term {
    #key;
    constructor(name, others) {
      this.name = name;
      this.otherKeys = others.map(filters.key);
    }
    get key() {
      this.#key ??= filters.key(this.name);
      return this.#key;
    }
  }

  // The build gives our own kinds one spelling each. The user's fields come as typed.
  function term(kind, name, others = []) {
    const known = termsByName[kind];
    const identity = filters.KINDS.includes(kind) ? name : Notes.fold(name);
    if (!known.has(identity)) terms[kind].push(known.set(identity, new Term(name, others)).get(identity));
    return known.get(identity);
  }

  const fieldTerm = (field, name, date) => Object.assign(term(field.key, name), { date });

  // `counts` has, for each kind, the terms that its filter offers at first, with their numbers of papers.
  function open({ total, read, reading, terms: offered, ...rest }) {
    const counts = {};
    const state = [
      ["read", read],
      ["reading", reading],
      ["unread", total - read - reading],
    ];
    for (const [kind, listed] of Object.entries({ state, ...offered })) {
      [terms[kind], termsByName[kind]] = [[], new Map()];
      const counted = listed.map(([name, count, ...others]) => [term(kind, name, others), count]);
      counts[kind] = new Map(counted.filter(([, count]) => count));
    }
    for (const field of rest.fields) {
      [terms[field.key], termsByName[field.key]] = [[], new Map()];
      counts[field.key] = new Map(field.offered.map(([name, count, date]) => [fieldTerm(field, name, date), count]));
    }
    all = Array.from({ length: total }, (_, place) => ({ place, terms: {}, fields: {} }));
    facts = readersOf(rest.fields);
    return { total, counts, ...rest };
  }

  async function overview() {
    const data = await Notes.load("papers/overview");
    opened ??= open(data);
    return opened;
  }

  // Each fact's name, and what gives it to a paper, in the order of a row. No field's key has a capital.
  function readersOf(fields) {
    const plain = (name) => (paper, value) => {
      paper[name] = value;
    };
    const ofKind = (kind, shown) => (paper, names) => {
      paper.terms[kind] = names.map((name) => term(kind, name));
      Object.assign(paper, shown(names));
    };
    const ofField = (field) => (paper, items) => {
      paper.terms[field.key] = items.map((item) => fieldTerm(field, ...item));
      paper.fields[field.key] = items.map(([text]) => text);
    };
    const STATES = { read: "", reading: tr("Being read"), "to read": tr("Not yet read"), "": tr("No note yet") };
    function state(paper, [said]) {
      const [isRead, isBeingRead] = [said === "read", said === "reading"];
      paper.terms.state = [term("state", isRead || isBeingRead ? said : "unread")];
      Object.assign(paper, { isRead, isBeingRead, state: STATES[said] });
    }
    return [
      ["handleAndKey", (paper, handle) => Object.assign(paper, { handle, key: Notes.cite.keyOf(handle) })],
      ["id", plain("id")],
      ["title", plain("title")],
      ["etAl", plain("etAl")],
      ["pageUrl", plain("url")],
      ["link", plain("link")],
      ["date", plain("date")],
      ["state", state],
      ["category", ofKind("category", (categories) => ({ categories }))],
      ["tag", ofKind("tag", (tags) => ({ tags }))],
      ["venue", ofKind("venue", ([venue = ""]) => ({ venue }))],
      ["year", ofKind("year", ([year = 0]) => ({ year }))],
      ["author", ofKind("author", (authors) => ({ authors }))],
      ...fields.map((field) => [field.key, ofField(field)]),
      ["setFormulas", plain("formulas")],
    ];
  }

  async function readRows(file) {
    const rows = await Notes.load(`papers/${file}`);
    if (rowsRead.has(file)) return;
    rowsRead.add(file);
    for (const [at, row] of rows.entries()) {
      for (const [column, [, give]] of facts.entries()) give(all[file * opened.rowsAFile + at], row[column]);
    }
  }

  async function readColumn(name) {
    const column = facts.findIndex(([each]) => each === name);
    const data = await Notes.load(`papers/column-${column}`);
    if (columnsRead.has(name)) return;
    columnsRead.add(name);
    const itemsOf = (list) => (list.map ? list : [list]).map((number) => data.items[number]);
    for (const [place, value] of (data.lists?.map(itemsOf) ?? data).entries()) facts[column][1](all[place], value);
  }

  const filesOf = (some) => [...new Set(some.map((paper) => Math.floor(paper.place / opened.rowsAFile)))];

  async function whole(some) {
    await Promise.all(filesOf(some).map(readRows));
    return some;
  }

  // A page's worth of rows is lighter than the columns of all papers.
  async function having(names, some = all, most = opened.rowsAPage) {
    if (some !== all && !names.every((name) => columnsRead.has(name)) && filesOf(some).length <= most)
      return whole(some);
    await Promise.all(names.map(readColumn));
    return some;
  }

  // The papers with the tag or the author of just this name, if that spares loading its column.
  async function withTerm(kind, name) {
    const [key, files] = [filters.key(name), opened.termFiles[kind]];
    if (!files || columnsRead.has(kind)) return;
    const listed = await Notes.load(`papers/${kind}-${Notes.cite.fileOf(key, files)}`).catch(() => ({}));
    if (Object.hasOwn(listed, key)) return new Set(listed[key].map((place) => all[place]));
  }

  async function named(name) {
    const [entry] = await Promise.all([Notes.cite.lookUp(name), overview()]);
    return entry && (await whole([all[entry.place]]))[0];
  }

  function reported(loading) {
    return loading.catch(() => {
      document.querySelector(".status").textContent = tr(
        "The papers could not be loaded. Check the connection, and reload.",
      );
      return null;
    });
  }

  function shown(paper, text, href, attributes) {
    const made = Notes.element(href ? "a" : "span", { ...attributes, href: href || null }, text);
    // Made at build time from escaped text and MathML.
    if (text.includes("$")) made.innerHTML = paper.formulas[text];
    return made;
  }

  const title = (paper) =>
    shown(paper, paper.title, paper.url ? Notes.root + paper.url : paper.link, { class: "title" });

  // The items of one of the user's fields, as nodes.
  function field(paper, key) {
    const items = paper.fields[key].map((text) => shown(paper, text, /^https?:\/\/\S+$/i.test(text) && text));
    return items.flatMap((item, at) => (at ? [", ", item] : [item]));
  }

  function names(paper, most = Infinity) {
    const shown = paper.authors.length > most ? paper.authors.slice(0, most - 1) : paper.authors;
    const names = shown.join(", ");
    return paper.etAl || shown.length < paper.authors.length ? tr("{names} et al.", { names }) : names;
  }

  return {
    // A kind's are all there once its column is.
    terms,
    // These two are there once `open` is done.
    get all() {
      return all;
    },
    get overview() {
      return opened;
    },
    reported,
    open: () => reported(overview()),
    // These two give the papers back: with every fact, and with those of these names.
    whole: (some) => reported(whole(some)),
    having: (...asked) => reported(having(...asked)),
    withTerm,
    hasColumn: (name) => columnsRead.has(name),
    directory: () => reported(Notes.cite.directory()),
    // These two take a list of names, and leave a gap for one that no paper has.
    lookUp: (names) => reported(Promise.all(names.map(Notes.cite.lookUp))),
    named: (names) => reported(Promise.all(names.map(named))),
    title,
    field,
    names,
  };
})();
