// Answers a query from the sharded index. Words are hashed as in papernotes/search/terms.py.
Notes.index = (() => {
  const CJK =
    "\\u1100-\\u11ff\\u3040-\\u30ff\\u3130-\\u318f\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff";
  const LETTERS = "0-9a-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u10ff\\u1200-\\u1fff";
  const TOKEN = new RegExp(`([${CJK}]+)|[${LETTERS}]+`, "g");
  const ARXIV = /(?:^|arxiv.*?)((?:\d{4}\.\d{4,5}|[a-z-]+\/\d{7}))(?:v\d+)?(?:\.pdf)?\/?(?:[?#].*)?$/;
  const DOI = /10\.\d{4,9}\/[^\s?#]+/;
  const LONGEST_WORD = 24;
  // Each term costs a request, and by this many the results no longer change.
  const MOST_TERMS = 9;
  // By a posting's weight: a list of papers; a prefix, then a word, in the text; in the details; in the title.
  const WORTH = [0.1, 0.5, 0.8, 1, 1.4, 1.8, 2.1, 2.4, 3, 5, 0, 0, 30, 40, 0, 0];
  const IDENTITY = 15;
  const shards = new Map();

  function mixed(value) {
    value = Math.imul(value ^ (value >>> 16), 0x7feb352d);
    value = Math.imul(value ^ (value >>> 15), 0x846ca68b);
    return (value ^ (value >>> 16)) >>> 0;
  }

  function hash(text) {
    return mixed(
      [...text].reduce((sum, char, place) => (sum + Math.imul(char.codePointAt(0), mixed(place + 1) | 1)) | 0, 0),
    );
  }

  function decode(base64) {
    const bytes = atob(base64);
    let at = 0;
    function next() {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = bytes.charCodeAt(at++);
        value += (byte & 127) * scale;
        if (!(byte > 127)) return value;
      }
    }
    let term = -1;
    const terms = Array.from({ length: next() }, () => (term += next()));
    const counts = terms.map(next);
    return new Map(
      terms.map((each, position) => {
        const weights = new Map();
        for (let count = counts[position], number = 0; count > 0; count--) {
          const posting = next();
          number += Math.floor(posting / 16);
          weights.set(number, posting % 16);
        }
        return [each, weights];
      }),
    );
  }

  async function postings(term, counts) {
    const hashed = hash(term);
    const number = Math.floor((hashed / 2 ** 32) * counts.shards);
    const encoded = await Notes.load(`index/${number}`);
    if (!shards.has(number)) shards.set(number, decode(encoded));
    return shards.get(number).get(hashed) ?? new Map();
  }

  // A long phrase is covered by pairs laid end to end; a short one needs the overlaps to be exact.
  function pairs(run) {
    const starts = [...run].map((_, at) => at).slice(0, -1);
    const kept = starts.filter((at) => run.length <= 6 || at % 2 === 0 || at === run.length - 2);
    return run.length === 1 ? [run] : kept.map((at) => run.slice(at, at + 2));
  }

  function identifier(folded) {
    let address = folded;
    try {
      address = decodeURIComponent(folded);
    } catch {
      // A stray per cent sign is just text.
    }
    return (
      address.match(ARXIV)?.[1] ?? address.match(DOI)?.[0].replace(/(?:\.pdf|\/(?:abstract|full|meta|pdf)|[.,;])$/, "")
    );
  }

  // The documents that hold every word, best first, and the words to highlight.
  async function search(query) {
    const counts = await Notes.load("counts");
    const folded = Notes.fold(query).trim();
    const named = identifier(folded);
    const whole = named ?? folded.replaceAll("+", "plus").replace(/[^\p{L}\p{N}]/gu, "");
    const tokens = [...(named ?? folded).matchAll(TOKEN)];
    const terms = [...new Set(tokens.flatMap(([word, run]) => (run ? pairs(run) : word.slice(0, LONGEST_WORD))))];
    const rarity = (term) => (term.charCodeAt(0) > 0x2000 ? 6 : term.length);
    const exact = [...(await postings(`=${whole}`, counts))]
      .filter(([, weight]) => weight === IDENTITY)
      .map(([number]) => number);
    const chosen = terms
      .sort((one, other) => rarity(other) - rarity(one))
      .slice(0, exact.length && !named ? 5 : MOST_TERMS);
    const lists = await Promise.all(chosen.map((term) => postings(term, counts)));
    lists.sort((one, other) => one.size - other.size);

    const scores = new Map();
    for (const number of lists[0]?.keys() ?? []) {
      if (!lists.every((list) => list.has(number))) continue;
      const inTitle = lists.filter((list) => WORTH[list.get(number)] >= 30).length;
      const worth = lists.reduce(
        (sum, list) => sum + WORTH[list.get(number)] * Math.log(1 + counts.documents / list.size),
        0,
      );
      scores.set(number, worth + (inTitle === lists.length ? 1e4 : 0));
    }
    for (const number of exact) scores.set(number, (scores.get(number) ?? 0) + 1e6);
    const numbers = [...scores.keys()].sort((one, other) => scores.get(other) - scores.get(one) || one - other);
    return { numbers, words: named ? [named] : tokens.map(([word]) => word), pieces: terms };
  }

  return { search };
})();
