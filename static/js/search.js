// The search box: on search.html, and in a dialog on every other page.
(() => {
  const { element, root, fold } = Notes;
  const RESULTS_AT_A_TIME = 10;
  const EXTRA_PARTS_AT_A_TIME = 5;
  const SNIPPET_LENGTH = 190;

  // Folding changes lengths, so each folded character remembers where it came from.
  function find(text, words) {
    let folded = "";
    const origins = [];
    let at = 0;
    for (const char of text) {
      folded += char < "\x80" ? char.toLowerCase() : fold(char);
      while (origins.length < folded.length) origins.push(at);
      at += char.length;
    }
    origins.push(at);
    const escaped = words
      .toSorted((one, other) => other.length - one.length)
      .map((word) => {
        return (
          (/^[a-z0-9]/.test(word) ? "(?<![a-z0-9])" : "") +
          word.replace(/[^\p{L}\p{N}]/gu, (char) => `\\u{${char.codePointAt(0).toString(16)}}`)
        );
      });
    const matches = words.length ? [...folded.matchAll(new RegExp(escaped.join("|"), "gu"))] : [];
    return matches.map((match) => ({
      word: match[0],
      start: origins[match.index],
      end: origins[match.index + match[0].length],
    }));
  }

  function highlighted(text, words) {
    const nodes = [];
    let done = 0;
    for (const { start, end } of find(text, words)) {
      nodes.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  }

  // The stretch of text with the most different words of the query.
  function snippet(text, matches) {
    const near = (at) =>
      new Set(
        matches
          .slice(at, at + 12)
          .filter((match) => match.end < matches[at].start + SNIPPET_LENGTH * 0.7)
          .map((match) => match.word),
      ).size;
    const best = matches.slice(0, 200).reduce((chosen, _, at) => (near(at) > near(chosen) ? at : chosen), 0);
    const length = /[\u3040-\ud7af]/.test(text.slice(0, 400)) ? SNIPPET_LENGTH * 0.6 : SNIPPET_LENGTH;
    const from = Math.max((matches[best]?.start ?? 0) - length / 4, 0);
    let cut = text.slice(from, from + length);
    if (from > 0) cut = `…${cut.replace(/^[\w'-]{0,15}\s/, "")}`;
    return from + length < text.length ? `${cut.replace(/\s[\w'-]{0,15}$/, "")}…` : cut;
  }

  async function result(number, { words, pieces }, budget) {
    const record = await Notes.load(`text/${number}-0`);
    const tidy = (text = "") => text.replace(/\s+/g, " ").trim();
    let text = tidy(record.text);
    const isExplained = find(`${record.title} ${record.byline ?? ""}`, words).length > 0;
    for (
      let part = 1;
      part < (record.parts ?? 1) && !isExplained && !find(text, words).length && budget.parts-- > 0;
      part++
    ) {
      const later = tidy((await Notes.load(`text/${number}-${part}`)).text);
      if (find(later, words).length) text = later;
    }
    const marks = find(text, words).length ? words : pieces;
    const meta = [record.id, record.byline, record.unread && "Not yet read"].filter(Boolean);
    const title = element("span", { class: "title" }, ...highlighted(record.title ?? "", words));
    // Made at build time from escaped text and MathML.
    if (record.title_html) title.innerHTML = record.title_html;
    return element(
      "li",
      { class: record.unread ? "unread" : "read" },
      element(
        "a",
        { href: root + record.url },
        title,
        element("p", { class: "meta" }, ...meta.map((each) => element("span", {}, ...highlighted(each, words)))),
        text && element("p", { class: "remark" }, ...highlighted(snippet(text, find(text, marks)), marks)),
      ),
    );
  }

  function attach(form, onQuery) {
    const input = form.querySelector("input");
    const status = form.querySelector(".status");
    const list = form.querySelector(".results");
    const more = form.querySelector(".more-results");
    let answer,
      timer,
      latest = Promise.resolve(),
      turn = 0;

    async function show(from) {
      const mine = ++turn;
      const query = input.value.trim();
      try {
        const found = from ? answer : query ? await Notes.index.search(query) : { numbers: [] };
        const budget = { parts: EXTRA_PARTS_AT_A_TIME };
        if (mine !== turn) return;
        const items = await Promise.all(
          found.numbers.slice(from, from + RESULTS_AT_A_TIME).map((number) => result(number, found, budget)),
        );
        if (mine !== turn) return;
        answer = found;
        if (from) list.append(...items);
        else list.replaceChildren(...items);
        more.hidden = list.children.length >= found.numbers.length;
        status.textContent = found.numbers.length
          ? Notes.counted(found.numbers.length, "result")
          : query
            ? `Nothing matches “${query}”.`
            : "Searches titles, authors, venues, tags and the full text.";
      } catch {
        status.textContent = "The search index could not be loaded. Check your connection, and try again.";
      }
    }

    function start() {
      clearTimeout(timer);
      timer = null;
      onQuery?.(input.value);
      latest = show(0);
    }

    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(start, 80);
    });
    more.addEventListener("click", async () => {
      const from = list.children.length;
      await show(from);
      list.children[from]?.firstChild.focus();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (timer) start();
      await latest;
      list.querySelector("a")?.click();
    });
    form.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || event.isComposing) return;
      event.preventDefault();
      const stops = [input, ...list.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    });
    start();
  }

  const pageForm = document.querySelector("form.search-page");
  if (pageForm) {
    pageForm.elements.q.value = new URLSearchParams(location.search).get("q") ?? "";
    attach(pageForm, (query) =>
      history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname),
    );
  }

  function open() {
    if (pageForm) return pageForm.elements.q.select();
    if (document.querySelector("dialog")) return;
    const form = element(
      "form",
      { role: "search" },
      element("input", {
        type: "search",
        "aria-label": "Search",
        placeholder: "Title, author, phrase, arXiv or DOI address",
        autocomplete: "off",
      }),
      element("p", { class: "status", role: "status" }),
      element("ol", { class: "results" }),
      element("button", { class: "button more-results", type: "button", hidden: "" }, "Show more"),
    );
    // Escape would otherwise only empty the box.
    const dialog = Notes.showDialog(
      { "aria-label": "Search", keydown: (event) => event.key === "Escape" && !event.isComposing && dialog.close() },
      form,
    );
    attach(form);
  }

  document.querySelector(".open-search")?.addEventListener("click", (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    open();
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
    if ((event.key === "/" && !isTyping) || (event.key.toLowerCase() === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      open();
    }
  });
})();
