// Reads the sharded index and its vocabulary, which papernotes/search/ writes.
Notes.index = (() => {
  const KIND = { word: 0, piece: 1, pair: 2, name: 3 };
  const MARK = { list: 0, text: 1, details: 2, title: 3, often: 4, veryOften: 5, firstPlace: 6 };
  const PLACES = 32 - MARK.firstPlace;
  const LONGEST_WORD = 24;
  const shards = new Map();
  const sizes = new Map();

  // As `Notes.load`, but it notes the size. What the browser already has counts too, so that a query
  // always reads as far, and gives the same results.
  async function load(name) {
    const value = await Notes.load(name);
    if (!sizes.has(name)) sizes.set(name, new TextEncoder().encode(JSON.stringify(value)).length);
    return value;
  }

  // The text of a note's page, as papernotes/markdown/rendering/html_text.py makes it. From the disk it can't be read.
  async function textOfPage(url) {
    const response = location.protocol === "file:" ? null : await fetch(Notes.root + url);
    if (!response?.ok) return { isUnknown: true };
    const html = await response.text();
    sizes.set(url, new TextEncoder().encode(html).length);
    const page = new DOMParser().parseFromString(html, "text/html");
    const prose = page.querySelector("article .prose") ?? page.body;
    for (const heading of prose.querySelectorAll("h1, h2, h3, h4, h5, h6")) heading.prepend("\f");
    return { text: prose.textContent.replace(/\n\n+/g, "\n") };
  }

  const spent = () => [...sizes.values()].reduce((sum, size) => sum + size, 0);
  const forgetSpending = () => sizes.clear();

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
    const bit = () => (bytes.charCodeAt(at >> 3) >> (at++ & 7)) & 1;
    function next(bits) {
      let high = 0;
      let low = 0;
      while (at < bytes.length * 8 && !bit()) high++;
      for (let place = 0; place < bits; place++) low |= bit() << place;
      return high * 2 ** bits + low;
    }
    if (!bytes) return new Map();
    const [length, documents, termBits, first] = [next(30), next(30), next(30), next(30)];
    const terms = [first];
    while (terms.length < length) terms.push(terms.at(-1) + next(termBits));
    const counts = terms.map(() => next(2) + 1);
    return new Map(
      terms.map((term, position) => {
        const markBits = term % 2 ? 2 : 5;
        const gapBits = 32 - Math.clz32(((documents << markBits) / counts[position]) >> 1);
        const keys = new Uint32Array(counts[position]);
        for (let each = 0, key = 0; each < keys.length; each++) {
          key += next(gapBits);
          keys[each] = ((key >> markBits) << 5) | (key & ((1 << markBits) - 1));
        }
        return [term, keys];
      }),
    );
  }

  // For each document that has the term, its marks as the bits of one number.
  async function postings(text, kind) {
    const hashed = hash(kind === KIND.name ? `=${text}` : text.slice(0, LONGEST_WORD));
    const number = Math.floor((hashed / 2 ** 32) * (await load("counts")).shards);
    const encoded = await load(`index/${number}`);
    if (!shards.has(number)) shards.set(number, decode(encoded));
    const marks = new Map();
    for (const key of shards.get(number).get(hashed - (hashed % 4) + kind) ?? []) {
      marks.set(key >> 5, marks.get(key >> 5) | (1 << (key & 31)));
    }
    return marks;
  }

  // Letters dropped, added, changed or swapped.
  function slips(one, other) {
    const rows = [Array.from({ length: other.length + 1 }, (_, at) => at)];
    for (let i = 1; i <= one.length; i++) {
      rows[i] = [i];
      for (let j = 1; j <= other.length; j++) {
        const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
        const changed = rows[i - 1][j - 1] + (one[i - 1] !== other[j - 1]);
        const swapped = isSwap ? rows[i - 2][j - 2] + 1 : Infinity;
        rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, changed, swapped);
      }
    }
    return rows[one.length][other.length];
  }

  // The collection's words that this may be a slip for, the likeliest first. Only a long word may have two slips.
  async function corrections(word) {
    const { vocabularies } = await load("counts");
    const code = (at) => word.at(at).charCodeAt(0);
    const numbers = [code(0) * 37 + code(1), code(-1) * 41 + code(-2)];
    // Swapping the middle of four letters changes both ends.
    if (word.length === 4) numbers.push(code(0) * 37 + code(2));
    const files = await Promise.all(numbers.map((number) => load(`words/${number % vocabularies}`)));
    const most = word.length > 8 ? 2 : 1;
    const digits = (text) => text.replace(/\D/g, "");
    const costs = new Map();
    for (const [isOfText, listed] of files.flatMap((file) => [...file.entries()])) {
      for (const other of listed.split(" ")) {
        const count = Math.abs(other.length - word.length) <= most ? slips(word, other) : 0;
        // Another number is more often another model or data set than a slip.
        if (count && count <= most) costs.set(other, count * 4 + isOfText * 2 + (digits(word) !== digits(other)));
      }
    }
    const least = Math.min(...costs.values());
    return [...costs.keys()]
      .filter((other) => costs.get(other) >> 2 === least >> 2)
      .sort((one, other) => costs.get(one) - costs.get(other));
  }

  // The documents that pass one filter, as in the table. A whole name needs no list of all names.
  async function passing(filter) {
    if (filter.kind !== "year" || /^\d+$/.test(filter.value)) {
      const named = await postings(`${filter.kind}:${Notes.filters.key(filter.value)}`, KIND.name);
      if (named.size) return new Set(named.keys());
    }
    const terms = (await load(`filter/${filter.kind}`)).map(([key, numbers, otherKeys]) => ({
      key,
      numbers,
      otherKeys,
    }));
    return new Set(Notes.filters.meant(filter, terms).flatMap((term) => term.numbers));
  }

  return { KIND, MARK, PLACES, load, textOfPage, spent, forgetSpending, postings, corrections, passing };
})();
