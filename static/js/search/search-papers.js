// Answers the text box of the table and the map. The query means what it does in search, but every word counts, none
// is corrected, and only a paper's facts and abstract are looked in, not its note's text.
// Gives nothing if the papers can't be loaded.
Notes.papersMatching = async (query, papers) => {
  const { termsOf, lookUp, widen } = Notes.terms;
  const { tokens, inARow, within } = Notes.matches;
  // About as heavy as the column of titles or of tags, where there are enough papers for that to matter.
  const MOST_FILES_OF_ROWS = 500;
  const detailsOf = (paper) => [paper.id, paper.authors, paper.link, paper.tags, Object.values(paper.fields)];
  const index = await Notes.index.open({ load: Notes.load, loadIfRoom: Notes.load, run: Notes.run });
  const [numbers, { typed, sets, text, exact, phrases }] = await Promise.all([
    Notes.load("filter/rows"),
    Notes.query.understand(index, query),
  ]);
  const words = tokens(text);
  const terms = termsOf(words, phrases);
  await Promise.all(terms.map((term) => lookUp(index, term)));
  await widen(index, terms, terms, text);

  const isNamed = (paper) => !typed || exact.has(numbers[paper.place]);
  const hitsOf = (paper) => terms.map((term) => term.found.get(numbers[paper.place]));
  const hasWords = (paper) => terms.length > 0 && hitsOf(paper).every((hit) => hit?.inTitle || hit?.inDetails);
  const passesFilters = (paper) => sets.every((set) => set.has(numbers[paper.place]));
  const passing = new Set(papers.filter((paper) => passesFilters(paper) && (isNamed(paper) || hasWords(paper))));

  // Each step loads more than the one before, and only for the papers that are still in doubt.
  for (const phrase of phrases.filter((each) => termsOf(each).length > 1)) {
    const find = inARow(phrase);
    const isIn = (...texts) => within(texts.flat(2).join("\n"))(find).length > 0;
    const chances = ({ place }) => Notes.query.chancesOfAPhrase(phrase, words, terms, numbers[place]);
    const doubted = new Set([...passing].filter((paper) => !isNamed(paper)));
    async function lookIn(facts, textsOf, some = [...doubted]) {
      const loaded = await Notes.papers.having(facts, some, MOST_FILES_OF_ROWS);
      for (const paper of loaded ?? []) if (isIn(textsOf(paper))) doubted.delete(paper);
      return loaded;
    }
    async function isInTheRest(paper) {
      if (!chances(paper).odds) return false;
      const { about, abstract } = await Notes.load(`text/${numbers[paper.place]}-0`);
      return isIn(about, abstract);
    }
    for (const paper of (await Notes.papers.withTerm("tag", phrase.join(" "))) ?? []) doubted.delete(paper);
    const mayBeTitled = [...doubted].filter((paper) => chances(paper).mayBeInTitle);
    const isLoaded =
      (await lookIn(["title"], (paper) => paper.title, mayBeTitled)) &&
      (await lookIn(["venue", "year", "category"], (paper) => [paper.venue, paper.year, paper.categories])) &&
      (await lookIn(["id", "author", "link", "tag", ...index.fields.map(({ key }) => key)], detailsOf));
    if (!isLoaded) return;
    await Promise.all([...doubted].map(async (paper) => (await isInTheRest(paper)) || passing.delete(paper)));
  }
  return passing;
};
