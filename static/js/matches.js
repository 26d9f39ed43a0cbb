// Finds a query's words and phrases in text: for a result's snippet, and on the page that the result opens.
Notes.matches = (() => {
  const { element, fold } = Notes;
  // As in papernotes/search/terms.py.
  const CJK =
    "\\u1100-\\u11ff\\u3040-\\u30ff\\u3130-\\u318f\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff";
  const LETTERS = "0-9a-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u10ff\\u1200-\\u1fff";
  const TOKEN = new RegExp(`[${CJK}]+|[${LETTERS}]+`, "g");
  const IS_CJK = new RegExp(`^[${CJK}]`);
  const NEAR = 130;
  const MOST_MARKS = 300;
  const foldedCharacters = new Map();

  const tokens = (text) => fold(text).match(TOKEN) ?? [];
  const isCjk = (token) => IS_CJK.test(token);
  const start = (token) => (isCjk(token) ? token : `(?<![${LETTERS}])${token}`);

  // Each word, also as the start of a longer one.
  function anyOf(words) {
    const longestFirst = words.toSorted((one, other) => other.length - one.length);
    const patterns = longestFirst.map((word) => (word.length < 3 ? inARow([word]).source : start(word)));
    return new RegExp(patterns.join("|") || "(?!)", "g");
  }

  // The words in this order, with only spaces and punctuation between them.
  function inARow(words, { mayGoOn = false } = {}) {
    const end = mayGoOn || isCjk(words.at(-1)) ? "" : `(?![${LETTERS}])`;
    return new RegExp(words.map(start).join(`[^${LETTERS}${CJK}]*`) + end, "g");
  }

  // Gives a function from a pattern to its matches. Folding changes lengths, so the shifts are kept to undo that.
  function within(text) {
    const shifts = [[0, 0]];
    const folded = text.replace(/[A-Z]+|[^ -~\n\u3400-\u9fff\uac00-\ud7af]/gu, (found, at) => {
      if (found < "\x80") return found.toLowerCase();
      if (!foldedCharacters.has(found)) foldedCharacters.set(found, fold(found));
      const made = foldedCharacters.get(found);
      if (made.length !== found.length) {
        const shift = shifts.at(-1)[1] + found.length - made.length;
        shifts.push([at + found.length - shift, shift]);
      }
      return made;
    });
    return (pattern) => {
      let next = 0;
      function origin(at) {
        while (shifts[next + 1]?.[0] <= at) next++;
        return at + shifts[next][1];
      }
      return Array.from(folded.matchAll(pattern), ({ 0: word, index }) => ({
        word,
        start: origin(index),
        end: origin(index + word.length),
      }));
    };
  }

  // The match that has the most different words just after it.
  function best(matches) {
    const variety = matches.slice(0, MOST_MARKS).map((match, at) => {
      const near = matches.slice(at, at + 12).filter((other) => other.end < match.start + NEAR);
      return new Set(near.map((other) => other.word)).size;
    });
    return matches[variety.indexOf(Math.max(...variety))];
  }

  function highlighted(text, pattern) {
    const nodes = [];
    let done = 0;
    for (const { start, end } of within(text)(pattern)) {
      nodes.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  }

  // The page's text from the addressed section on, and where each of its nodes starts in it.
  function pageText() {
    const scope = document.querySelector("article .prose")?.closest("article") ?? document.querySelector("main");
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
    const section = document.querySelector(":target");
    if (section && scope.contains(section)) walker.currentNode = section;
    const nodes = [];
    let text = "";
    let block = null;
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest("script, style, button, svg, annotation, [hidden]")) continue;
      const own = node.parentElement.closest("p, li, td, th, dt, dd, h1, h2, h3, h4, h5, h6, pre, summary, div");
      if (own !== block || node.previousSibling?.nodeName === "BR") text += "\n";
      block = own;
      nodes.push({ node, start: text.length, end: text.length + node.length });
      text += node.data;
    }
    return { nodes, text };
  }

  // A match may cross links and emphasis. A formula can't hold a mark, so it is marked whole.
  function wrap(nodes, match) {
    const crossed = nodes.filter(({ start, end }) => start < match.end && end > match.start);
    return crossed.map(({ node, start }) => {
      const formula = node.parentElement.closest("math");
      formula?.classList.add("match");
      if (formula || !node.data.trim()) return formula ?? node.parentElement;
      const range = new Range();
      range.setStart(node, Math.max(match.start - start, 0));
      range.setEnd(node, Math.min(match.end - start, node.length));
      const mark = element("mark", { class: "match" });
      range.surroundContents(mark);
      return mark;
    });
  }

  // `mark` has the words, or the phrase in quotes; `at` has the words that the result's snippet showed.
  function markPage(parameters) {
    const [words, context] = ["mark", "at"].map((name) => tokens(parameters.get(name) ?? ""));
    if (!words.length) return;
    const { nodes, text } = pageText();
    const find = within(text);
    const inRows = parameters.get("mark").startsWith('"') ? find(inARow(words, { mayGoOn: true })) : [];
    const all = inRows.length ? inRows : find(anyOf(words));
    const place = context.length && find(inARow(context, { mayGoOn: true }))[0];
    const chosen = (place && all.find((match) => match.start >= place.start)) || best(all);
    if (!chosen) return;
    const from = Math.max(all.indexOf(chosen) - MOST_MARKS / 2, 0);
    let target;
    // From the end, so that a mark leaves the earlier offsets as they were.
    for (const match of all.slice(from, from + MOST_MARKS).reverse()) {
      const marks = wrap(nodes, match);
      if (match === chosen) target = marks[0];
    }
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    target.classList.add("chosen");
    // After Back or a reload, the browser returns to where the reader was.
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    const reveal = () => target.scrollIntoView({ block: "center", behavior: "instant" });
    reveal();
    // Figures, fonts and the browser's own jump to the section come later, and move the match.
    const reading = new AbortController();
    for (const sign of ["wheel", "pointerdown", "keydown"]) addEventListener(sign, () => reading.abort(), reading);
    const settle = () => document.fonts.ready.then(() => reading.signal.aborted || reveal());
    if (document.readyState === "complete") settle();
    else addEventListener("load", () => requestAnimationFrame(settle));
  }

  return { tokens, isCjk, anyOf, inARow, within, best, highlighted, markPage };
})();
