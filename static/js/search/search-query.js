// From what was typed to the documents that may answer it, best first, by the index alone.
Notes.query = (() => {
  const { MARK, PLACES, has, placesOf } = Notes.index;
  const { HOW, termsOf, mostTelling, lookUp } = Notes.terms;
  const { SHORT_QUERY, forgive } = Notes.spelling;
  const { tokens } = Notes.matches;
  // Each term costs a request, and by this many the results no longer change.
  const MOST_TERMS = 6;
  const FEWEST_TERMS = 2;
  // What a term is worth, by how a document has it.
  const SHARE = [0, 0.6, 0.45, 0.6, 0.85, 1];

  const bitCount = (bits) => (bits ? 1 + bitCount(bits & (bits - 1)) : 0);

  const usesIn = (marks) =>
    has(marks, MARK.veryOften) ? 24 : has(marks, MARK.often) ? 11 : bitCount(marks >>> MARK.firstPlace) || 1;

  // 0 if the index rules out that the terms stand in a row in the text, and otherwise the more, the likelier it is.
  function oddsInText(terms, hits) {
    const isInText = (hit) => hit.marks & ~((1 << MARK.title) | (1 << MARK.details));
    // Only a phrase's last word may go on.
    const isAsTyped = (hit, at) => hit.how === HOW.exact || hit.how === HOW.corrected || at === hits.length - 1;
    const starts = hits.reduce((bits, hit, at) => bits & placesOf(hit.marks, terms[at].place), ~0);
    if (!starts || !hits.every(isInText)) return 0;
    if (hits.some((hit) => hit.marks === 1 << MARK.list)) return 0.1;
    if (!hits.every(isAsTyped)) return 0;
    // The fewer places a word has, the less a fit is chance. Without places, more uses make one likelier.
    const weight = ({ marks }) => (marks >>> MARK.firstPlace ? PLACES / usesIn(marks) : usesIn(marks) / 6);
    return hits.reduce((odds, hit) => odds * weight(hit), bitCount(starts) / PLACES);
  }

  // Whether the terms may stand in a row in the title or the details, and the odds that they do in the text.
  function chancesOfARow(terms, number) {
    const hits = terms.map((term) => term.found.get(number));
    if (!hits.every(Boolean)) return { odds: 0 };
    const mayBeInTitle = hits.every((hit) => hit.inTitle);
    const mayBeInHead = mayBeInTitle || hits.every((hit) => hit.inDetails);
    return { mayBeInTitle, mayBeInHead, odds: oddsInText(terms, hits) };
  }

  function chancesOfAPhrase(phrase, words, terms, number) {
    const first = words.findIndex((_, at) => phrase.every((word, step) => words[at + step] === word));
    const own = terms.filter(({ position }) => position >= first && position < first + phrase.length);
    return own.length < 2 ? { mayBeInTitle: true, odds: 1 } : chancesOfARow(own, number);
  }

  function worth({ marks, how, inTitle }) {
    if (inTitle) return 40 * SHARE[inTitle];
    const inText = marks === 1 << MARK.list ? 0.1 : 1 + 0.33 * Math.log2(usesIn(marks));
    return SHARE[how] * (has(marks, MARK.details) ? 4 + inText : inText);
  }

  function candidate(number, terms, documents) {
    const made = { number, score: 0, missing: [], isCorrected: false, inTitle: true };
    for (const term of terms) {
      const hit = term.found.get(number) ?? { marks: 0, how: HOW.missing };
      if (hit.how) made.score += worth(hit) * Math.log(1 + documents / term.found.size);
      else made.missing.push(term);
      made.isCorrected ||= hit.how === HOW.corrected;
      made.hasCorrectedTitle ||= hit.inTitle === HOW.corrected;
      made.inTitle &&= Boolean(hit.inTitle);
      made.isList ||= hit.marks === 1 << MARK.list;
    }
    // A title that bears out the other words says more than a note that has them all somewhere.
    made.isDoubtful = made.isCorrected && !(made.inTitle && terms.length > 1);
    // Of two or three words, the rarest says what is meant: the name in `X. Leroy`.
    if (terms.length < SHORT_QUERY && made.missing.length) {
      made.fewestAlike = Math.min(...terms.filter((term) => term.found.has(number)).map((term) => term.found.size));
    }
    return Object.assign(made, terms.length > 1 ? chancesOfARow(terms, number) : { odds: 0 });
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

  // What a query asks for, here and in the table: the `sets` of its filters, and what its other words are.
  async function understand(index, query) {
    const [typed, passing] = Notes.searchFilters.parse(index, query);
    const [sets, meant] = await Promise.all([passing, Notes.references.understand(index, typed)]);
    return { typed, sets, ...meant };
  }

  // In the query's order, each with the documents where it is `found`.
  async function lookedUp(index, words, { text, phrases }, isNamed) {
    const telling = mostTelling(termsOf(words, phrases), MOST_TERMS - isNamed);
    await Promise.all(telling.map((term, at) => lookUp(index, term, at >= FEWEST_TERMS)));
    const terms = telling.filter((term) => term.found).sort((one, other) => one.place - other.place);
    await forgive(index, terms, { text, name: !isNamed && Notes.references.whole(index, text) });
    return terms;
  }

  async function run(index, query) {
    const { documents } = index;
    const { typed, sets, ...meant } = await understand(index, query);
    const isAllowed = (number) => sets.every((set) => set.has(number));
    const words = tokens(meant.text);
    const exact = new Set([...meant.exact].filter(isAllowed));
    const answer = { text: meant.text, words, phrases: meant.phrases, terms: [], candidates: [] };
    if (!words.length) {
      const numbers = typed ? [...exact] : [...(sets[0] ?? [])].filter(isAllowed);
      const scores = await Notes.searchFilters.recency(index);
      const scored = (number) => ({ ...candidate(number, [], documents), score: scores.get(number) ?? 0 });
      return { ...answer, candidates: numbers.map(scored) };
    }
    const terms = await lookedUp(index, words, meant, exact.size > 0);
    const found = candidates(terms, { exact, isAllowed, isReference: meant.isReference, documents });
    const mayHave = (phrase, { number }) => {
      const { mayBeInHead, odds } = chancesOfAPhrase(phrase, words, terms, number);
      return mayBeInHead || odds > 0;
    };
    const possible = found.filter((each) => each.isNamed || meant.phrases.every((phrase) => mayHave(phrase, each)));
    return { ...answer, terms, candidates: possible };
  }

  return { understand, chancesOfAPhrase, run };
})();
