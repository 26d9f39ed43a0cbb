// From what was typed to the documents that may answer it, best first, by the index alone.
Notes.query = (() => {
  const { KIND, MARK, PLACES, load, postings, corrections, passing } = Notes.index;
  const { tokens, isCjk } = Notes.matches;
  const ARXIV = /(?:^|arxiv\S*?[\s:/.]*)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?\/\d{7})(?!\d)(?:v\d+)?(?:\.pdf)?\S*/;
  const DOI = /\S*?(10\.\d{4,9}\/[^\s?#]+)\S*/;
  // Other sites also put an arXiv id in their addresses. A DOI can end like one, and so is tried first.
  const ARXIV_IN_A_PATH = /\S*\/(\d{4}\.\d{4,5})(?!\d)\S*/;
  const KOREAN_PARTICLE = /^[가-힣]{2,}[은는이가을를의에]$/;
  const QUOTED = /["“„「]([^"“”「」]+)["”“」]/g;
  const ENDING = /(?<=[a-z]{5})(?:ing|ed|er|ion|ly|e)$|(?<=[a-z]{4})(?:ing|ed)$/;
  // Each term costs a request, and by this many the results no longer change.
  const MOST_TERMS = 6;
  const SHORT_QUERY = 4;
  const MOST_CORRECTED = 2;
  const ALL_PLACES = 2 ** PLACES - 1;
  // How a document has a term, and what that is worth. A corrected term never ranks with an exact one.
  const [MISSING, CORRECTED, FORM, PLURAL, EXACT] = [0, 1, 2, 3, 4];
  const SHARE = [0, 0.6, 0.5, 0.85, 1];

  const has = (marks, mark) => (marks >>> mark) & 1;
  // A long list of papers has nearly any words, and so bears out none.
  const isItsOwn = (hit) => hit && hit.marks !== 1 << MARK.list;
  const bitCount = (bits) => (bits ? 1 + bitCount(bits & (bits - 1)) : 0);

  // As `_whole` in papernotes/site/search_files.py.
  function whole(text) {
    return Notes.fold(text)
      .replaceAll("+", " plus ")
      .replace(/[^\p{L}\p{N}]+|(?<=[a-z]{3})s(?![a-z0-9])/gu, "");
  }

  const named = async (text) => new Set((await postings(whole(text), KIND.name)).keys());

  // An arXiv id or a DOI anywhere in the text, and the text without it.
  function identifier(text) {
    let folded = Notes.fold(text);
    try {
      folded = decodeURIComponent(folded);
    } catch {
      // A stray per cent sign is just text.
    }
    const found = folded.match(ARXIV) ?? folded.match(DOI) ?? folded.match(ARXIV_IN_A_PATH);
    const id = found?.[1].replace(/[.,;\]}]+$/, "").replace(/\.pdf$|\/(?:abstract|full|meta|pdf)$|(?<!\(.*)\)$/, "");
    return found && { id: id.replace(/^([a-z-]+)\.[a-z]{2}\//, "$1/"), rest: folded.replace(found[0], " ") };
  }

  // The stretches of a line from a bibliography that may be its title.
  function possibleTitles(text) {
    if (!/\b(?:19|20)\d\d[a-z]?\b|\bet al\b/.test(text)) return [];
    const sentences = text.split(/[.?!]\s+|["“”]|\(\d{4}[a-z]?\)|\[[A-Z]{1,2}\]/);
    const isLikely = (piece) => tokens(piece).length > 1 || isCjk(piece.trim());
    const isNoTitle = (piece) => /\d{4}|^\W*(?:In|Proc|Advances in)\b|\bet al\b|,.*,|(?:^|\s)[A-Z]$/.test(piece);
    const pieces = [...new Set([...sentences, ...sentences.flatMap((each) => each.split(/,\s/))])].filter(isLikely);
    return pieces.sort((one, other) => isNoTitle(one) - isNoTitle(other) || other.length - one.length).slice(0, 4);
  }

  // What to look for, and the papers that it is the whole title or id of.
  async function understand(typed) {
    const reference = identifier(typed);
    const byId = reference && (await named(reference.id));
    if (reference && (byId.size || tokens(reference.rest).length < 6)) {
      return { text: reference.id, exact: byId, phrases: [tokens(reference.id)], isReference: true };
    }
    const text = reference?.rest ?? typed;
    const exact = await named(text);
    for (const title of exact.size || tokens(text).length < 6 ? [] : possibleTitles(text)) {
      const cited = await named(title);
      if (cited.size) return { text: title, exact: cited, phrases: [], isReference: true };
    }
    const phrases = Array.from(text.matchAll(QUOTED), (found) => tokens(found[1])).filter((words) => words.length);
    const cited = text.replace(/\bet\.? al\b\.?/gi, " ").replace(/(?<=\b(?:19|20)\d\d)[a-d]\b/, "");
    const names = /^\S+ (?:and|&) \S+ \(?\d{4}\)?$/.test(cited) ? cited.replace(" and ", " ") : cited;
    return { text: phrases.length || !tokens(names).length ? text : names, exact, phrases };
  }

  // Each word, and each pair of CJK characters, with its place in the query.
  function termsOf(words) {
    let place = 0;
    return words.flatMap((word, position) => {
      const first = place;
      place += isCjk(word) ? word.length : 1;
      const term = (text, kind, at) => ({ text, kind, place: first + at, position, spellings: [] });
      if (!isCjk(word) || word.length === 1) return term(word, isCjk(word) ? KIND.piece : KIND.word, 0);
      return Array.from(word.slice(1), (_, at) => term(word.slice(at, at + 2), KIND.pair, at));
    });
  }

  // Long words are the rare ones. Pairs laid end to end cover a phrase, so those that overlap them go first.
  function mostTelling(terms, count) {
    const rarity = ({ kind, text, place }) => (kind === KIND.pair ? 6 - (place % 2) : text.length);
    return terms.toSorted((one, other) => rarity(other) - rarity(one)).slice(0, count);
  }

  function add(term, found, how, spelling) {
    let isUsed = false;
    for (const [number, marks] of found) {
      const known = term.found.get(number);
      // Another form in the title says more than the word itself in the text.
      if (!known) term.found.set(number, { marks, how, inTitle: has(marks, MARK.title) && how });
      else if (!known.inTitle && how > CORRECTED && has(marks, MARK.title)) known.inTitle = how;
      isUsed ||= !known;
    }
    if (isUsed && spelling) term.spellings.push(spelling);
  }

  async function lookUp(term) {
    term.found = new Map();
    add(term, await postings(term.text, term.kind), EXACT);
    if (term.kind === KIND.word && !term.isQuoted) add(term, await postings(term.text, KIND.piece), FORM);
  }

  // A longer form needs no look-up of its own, since the word is its prefix.
  async function addForms(term) {
    const singular = term.text.replace(/(?<=[a-z]{2})ies$/, "y").replace(/(?<=ss|x|[cs]h)es$|(?<=[a-z]{2}[^s])s$/, "");
    const other = singular === term.text ? singular.replace(/(?<=[a-z]{2}[^aeou])y$/, "ies") : singular;
    const stem = singular.replace(/(?<=[a-z]{3})([^ls])\1(?:ing|ed)$/, "$1").replace(ENDING, "");
    if (other !== term.text) add(term, await postings(other, KIND.word), PLURAL, other);
    // The ending may have taken the word's own e with it: caches, cached.
    const withE = stem.length <= 4 && stem !== singular ? `${stem}e` : /[cs]hes$/.test(term.text) && `${singular}e`;
    if (withE) add(term, await postings(withE, KIND.word), stem === singular ? PLURAL : FORM, withE);
    if (stem === singular) return;
    add(term, await postings(stem, KIND.word), FORM, stem);
    // A short stem also starts unrelated words.
    if (stem.length > 4) add(term, await postings(stem, KIND.piece), FORM, stem);
  }

  // `YOLO v3` is also YOLOv3.
  async function addJoined(one, other) {
    const joined = await postings(one.text + other.text, KIND.word);
    for (const term of [one, other]) add(term, joined, FORM, one.text + other.text);
  }

  // And YOLOv3 is also `YOLO v3`.
  async function addParted(term) {
    const parts = term.text.match(/^([a-z]{2,}?)(v?\d+)$/)?.slice(1);
    if (!parts) return;
    const [name, version] = await Promise.all(parts.map((part) => postings(part, KIND.word)));
    const both = [...name].flatMap(([number, marks]) => {
      const next = version.get(number);
      if (!next) return [];
      if (has(marks & next, MARK.title)) return [[number, marks]];
      // A title with the name alone is that of another version.
      const elsewhere = marks & ~(1 << MARK.title);
      return elsewhere && placesOf(marks, 0) & placesOf(next, 1) ? [[number, elsewhere]] : [];
    });
    add(term, both, FORM, parts[0]);
  }

  // Korean joins a particle to its noun. Where the pair that has the particle is missing, the noun's last will do.
  async function addBareNoun(term, word) {
    if (term.isQuoted || !KOREAN_PARTICLE.test(word) || term.text !== word.slice(-2)) return;
    add(term, await postings(word.slice(-3, -1), KIND.pair), FORM, word.slice(0, -1));
  }

  async function correct(term, others, most) {
    // Where the other words are all in one title, that title has the word meant.
    const inTitle = (number) => others.every((other) => other.found.get(number)?.inTitle);
    const titled = others.length > 1 ? [...others[0].found.keys()].filter(inTitle).slice(0, 2) : [];
    const [possible, ...records] = await Promise.all([
      corrections(term.text),
      ...titled.map((number) => load(`text/${number}-0`)),
    ]);
    const ofTitles = possible.filter((word) => records.some((record) => tokens(record.title).includes(word)));
    const words = (ofTitles.length ? ofTitles : possible).slice(0, most);
    const lists = await Promise.all(words.map((word) => postings(word, KIND.word)));
    const support = lists.map((list) => {
      const fitting = [...list].filter(([number]) => others.every((other) => isItsOwn(other.found.get(number))));
      return fitting.length && (fitting.some(([, marks]) => has(marks, MARK.title)) ? 2 : 1);
    });
    const strongest = Math.max(...support);
    if (!strongest && term.found.size) return;
    for (const [at, word] of words.entries()) {
      if (support[at] !== strongest) continue;
      term.corrected = [...(term.corrected ?? []), word];
      add(term, lists[at], CORRECTED, word);
    }
  }

  const anyHasAll = (terms) =>
    [...terms[0].found.keys()].some((number) => terms.every((term) => isItsOwn(term.found.get(number))));

  async function addVariants(words, terms) {
    const isFollowedBy = (one, other) => other.place === one.place + 1 && (terms.length === 2 || /\d/.test(other.text));
    const neighbours = words.flatMap((one) =>
      words.filter((other) => isFollowedBy(one, other)).map((other) => [one, other]),
    );
    await Promise.all([
      ...words.map(addForms),
      ...words.map(addParted),
      ...neighbours.map((pair) => addJoined(...pair)),
    ]);
  }

  // Each variant costs a request, so a longer query gets them only for its rarest words, and only while it fails.
  async function forgive(terms) {
    const words = terms.filter((term) => term.kind === KIND.word && !term.isQuoted);
    const rarest = () => words.toSorted((one, other) => one.found.size - other.found.size).slice(0, MOST_CORRECTED);
    const isShort = terms.length < SHORT_QUERY;
    if (isShort) await addVariants(words, terms);
    for (const term of rarest()) {
      if (anyHasAll(terms)) return;
      if (!isShort) await addVariants([term], terms);
      const isDoubtful = !term.found.size || (term.found.size < 3 && !anyHasAll(terms));
      if (!isDoubtful || term.text.length < 4 || /^\d+$/.test(term.text)) continue;
      const others = terms.filter((other) => other !== term && other.found.size);
      await correct(term, others, isShort ? 4 : 2);
    }
  }

  // Where a phrase may start, as bits, for the term at this place in it to be where the index has it.
  function placesOf(marks, place) {
    const own = marks >>> MARK.firstPlace;
    const turn = place % PLACES;
    return own ? ((own >>> turn) | (own << (PLACES - turn))) & ALL_PLACES : ALL_PLACES;
  }

  // 0 if the index rules out that the terms stand in a row, and otherwise the more, the less it could be chance.
  function oddsOfARow(terms, number) {
    const hits = terms.map((term) => term.found.get(number));
    if (!hits.every(Boolean)) return 0;
    if (hits.every((hit) => has(hit.marks, MARK.title))) return 1e6;
    const inText = hits.every((hit) => hit.marks & ~((1 << MARK.title) | (1 << MARK.details)));
    const places = hits.map((hit, at) => placesOf(hit.marks, terms[at].place));
    if (!inText || !places.reduce((one, other) => one & other)) {
      return hits.every((hit) => has(hit.marks, MARK.details)) ? 0.5 : 0;
    }
    const counts = places.map(bitCount);
    const odds = counts.reduce((product, count) => (product * PLACES) / count, Math.min(...counts) / PLACES);
    return hits.some((hit) => hit.marks === 1 << MARK.list) ? 0.1 : odds;
  }

  function worth({ marks, how, inTitle }) {
    if (inTitle) return 40 * SHARE[inTitle];
    const uses = has(marks, MARK.veryOften) ? 24 : has(marks, MARK.often) ? 11 : bitCount(marks >>> MARK.firstPlace);
    const inText = marks === 1 << MARK.list ? 0.1 : 1 + 0.33 * Math.log2(uses || 1);
    return SHARE[how] * (has(marks, MARK.details) ? 4 + inText : inText);
  }

  function candidate(number, terms, documents) {
    const made = { number, score: 0, missing: [], isCorrected: false, inTitle: true };
    for (const term of terms) {
      const hit = term.found.get(number) ?? { marks: 0, how: MISSING };
      if (hit.how) made.score += worth(hit) * Math.log(1 + documents / term.found.size);
      else made.missing.push(term);
      made.isCorrected ||= hit.how === CORRECTED;
      made.inTitle &&= Boolean(hit.inTitle);
      made.isList ||= hit.marks === 1 << MARK.list;
    }
    // Of two or three words, the rarest says what is meant: the name in `X. Leroy`.
    if (terms.length < SHORT_QUERY && made.missing.length) {
      made.fewestAlike = Math.min(...terms.filter((term) => term.found.has(number)).map((term) => term.found.size));
    }
    made.odds = terms.length > 1 && !made.missing.length ? oddsOfARow(terms, number) : 0;
    return made;
  }

  // Those with every term, or else with at least half of them.
  function candidates(terms, { exact, isAllowed, isReference, documents }) {
    const counts = new Map();
    for (const term of terms) {
      for (const number of term.found.keys()) counts.set(number, (counts.get(number) ?? 0) + 1);
    }
    const quoted = terms.filter((term) => term.isQuoted);
    const mayQuote = (number) => !quoted.length || quoted.every((term) => term.found.has(number));
    const fitting = [...counts].filter(([number]) => isAllowed(number) && mayQuote(number));
    const most = fitting.reduce((sofar, [, count]) => Math.max(sofar, count), 0);
    const isWhole = most === terms.length || exact.size || isReference;
    const least = isWhole ? terms.length : Math.max(most - (most > 3), terms.length / 2);
    const isNearlyTitle = (number) => terms.filter((term) => !term.found.get(number)?.inTitle).length === 1;
    const mayBeMeant = (number) => terms.length > SHORT_QUERY && !exact.size && !isReference && isNearlyTitle(number);
    const numbers = fitting.filter(([number, count]) => count >= least || mayBeMeant(number)).map(([number]) => number);
    return [...new Set([...exact, ...numbers])].map((number) => ({
      ...candidate(number, terms, documents),
      ...(exact.has(number) && { isNamed: true, missing: [] }),
    }));
  }

  // Filters of one kind widen each other if a paper can have only one, and otherwise narrow.
  async function narrowing(filters) {
    const groups = new Map();
    for (const [at, numbers] of (await Promise.all(filters.map(passing))).entries()) {
      const group = ["year", "venue"].includes(filters[at].kind) ? filters[at].kind : at;
      groups.set(group, new Set([...(groups.get(group) ?? []), ...numbers]));
    }
    return [...groups.values()];
  }

  // With no words to rank by: the latest year first, and within a year as in the table.
  async function latestFirst(numbers, documents) {
    const years = (await load("filter/year")).toSorted(([one], [other]) => one - other);
    const scores = new Map(years.flatMap(([, own]) => own.toReversed()).map((number, at) => [number, at + 1]));
    return numbers.map((number) => ({ ...candidate(number, [], documents), score: scores.get(number) ?? 0 }));
  }

  async function run(query) {
    const { words: typed, filters } = Notes.filters.parse(query);
    const [{ documents }, sets, meant] = await Promise.all([load("counts"), narrowing(filters), understand(typed)]);
    const isAllowed = (number) => sets.every((set) => set.has(number));
    const words = tokens(meant.text);
    const exact = new Set([...meant.exact].filter(isAllowed));
    const answer = { text: meant.text, words, phrases: meant.phrases, terms: [], candidates: [] };
    if (!words.length) {
      const numbers = typed ? [...exact] : [...(sets[0] ?? [])].filter(isAllowed);
      return { ...answer, candidates: await latestFirst(numbers, documents) };
    }
    const terms = mostTelling(termsOf(words), exact.size ? 5 : MOST_TERMS).sort(
      (one, other) => one.place - other.place,
    );
    for (const term of terms) term.isQuoted = meant.phrases.flat().includes(words[term.position]);
    await Promise.all(terms.map(lookUp));
    await Promise.all(terms.map((term) => addBareNoun(term, words[term.position])));
    if (!exact.size || terms.length < SHORT_QUERY) await forgive(terms);
    const found = candidates(terms, { exact, isAllowed, isReference: meant.isReference, documents });
    const mayHave = (phrase, { number }) => {
      const first = words.findIndex((_, at) => phrase.every((word, step) => words[at + step] === word));
      const own = terms.filter(({ position }) => position >= first && position < first + phrase.length);
      return own.length < 2 || oddsOfARow(own, number) > 0;
    };
    const possible = found.filter((each) => each.isNamed || meant.phrases.every((phrase) => mayHave(phrase, each)));
    return { ...answer, terms, candidates: possible };
  }

  return { run, whole };
})();
