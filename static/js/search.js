// The search box: on search.html, and in a dialog on every other page. The address holds its query.
(() => {
  const { element, root, tr } = Notes;
  const SNIPPET_LENGTH = 190;
  const MOST_RESTORED = 200;
  const quoted = (words) => words.map((word) => `“${word}”`);
  const listed = (words, type) => new Intl.ListFormat(Notes.lang, { type }).format(quoted(words));
  const SAY = {
    search: tr("Search"),
    placeholder: tr("Title, author, phrase, or a pasted reference"),
    help: tr('Searches titles, authors and the full text. Try "a phrase", year:2020, tag:, venue: or author:.'),
    searching: tr("Searching…"),
    failed: tr("The search index could not be loaded. Check your connection, and press Enter to try again."),
    nothing: (query) => tr("Nothing matches “{query}”.", { query }),
    count: (n) => tr("{n} result.|{n} results.", { n }),
    atMost: (n) => tr("Up to {n} result.|Up to {n} results.", { n }),
    corrected: (typed, words) =>
      tr("Searched for {words} in place of “{typed}”.", { words: listed(words, "disjunction"), typed }),
    partial: tr("None has every word."),
    missing: (words) => tr("Without {words}", { words: listed(words, "conjunction") }),
    section: (name) => tr("In “{name}”", { name }),
    unread: tr("Not yet read"),
    more: tr("Show more"),
    close: tr("Close"),
  };
  const scripts = new Map();
  const parameters = () => new URLSearchParams(location.search);

  // Most visits search nothing, so the rest of search comes when it is needed. It runs in this order.
  function need(...names) {
    const fetch = (name) =>
      new Promise((load, reject) => {
        const script = element("script", { src: `${root}static/js/${name}.js`, load });
        script.async = false;
        script.addEventListener("error", () => {
          scripts.clear();
          reject(new Error(`${name} could not be loaded`));
        });
        document.head.append(script);
      });
    for (const name of names) if (!scripts.has(name)) scripts.set(name, Notes[name] ?? fetch(name));
    return Promise.all(names.map((name) => scripts.get(name)));
  }

  async function needAll() {
    await need("filters", "matches");
    await need("search-query", "search-results");
  }

  function snippet(text, start) {
    const length = /[\u3040-\ud7af]/.test(text.slice(start, start + 100)) ? SNIPPET_LENGTH * 0.6 : SNIPPET_LENGTH;
    const from = Math.max(start - length / 4, text.lastIndexOf("\f", start) + 1, 0);
    let cut = text.slice(from, from + length).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
    if (from > 0 && text[from - 1] !== "\f") cut = `…${cut.replace(/^[!-~]{0,15}\s/, "")}`;
    if (from + length < text.length) cut = `${cut.replace(/\s[\w'-]{0,15}$/, "")}…`;
    return cut.replace(/\s+/g, " ").trim();
  }

  function item(result) {
    const { highlighted } = Notes.matches;
    const title = element("span", { class: "title" }, ...highlighted(result.title ?? "", result.titlePattern));
    // Made at build time from escaped text and MathML.
    if (result.title_html) title.innerHTML = result.title_html;
    const facts = [result.id, result.byline].filter(Boolean);
    const meta = element(
      "p",
      { class: "meta" },
      ...facts.map((each) => element("span", {}, ...highlighted(each, result.titlePattern))),
      result.unread && element("span", {}, SAY.unread),
      result.section && element("span", { class: "section" }, SAY.section(result.section)),
      result.missing.length > 0 && element("span", { class: "missing" }, SAY.missing(result.missing)),
    );
    const text = snippet(result.text, result.start);
    const remark = text && element("p", { class: "remark" }, ...highlighted(text, result.pattern));
    const link = element("a", { href: root + result.url }, title, meta, remark);
    return element("li", { class: result.unread ? "unread" : "read" }, link);
  }

  function summary(query, answer, { total, isCounted }) {
    if (!total) return SAY.nothing(query);
    const corrections = answer.corrections.map(([typed, words]) => SAY.corrected(typed, words));
    const count = (isCounted ? SAY.count : SAY.atMost)(total);
    return [count, ...corrections, ...(answer.isPartial ? [SAY.partial] : [])].join(" ");
  }

  function address(changes) {
    const next = new URL(location);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) next.searchParams.delete(name);
      else next.searchParams.set(name, value);
    }
    return next;
  }

  // `name` is the query's parameter in the address, and `scroller` the element that the results scroll in.
  function attach(form, name, scroller) {
    const [input, status, list, more] = ["input", ".status", ".results", ".more-results"].map((each) =>
      form.querySelector(each),
    );
    const links = () => [...list.querySelectorAll("a")];
    let timer;
    let isComposing = false;
    // The latest query, as its `text`, its `answer` once there is one, and whether it is `done` or failed.
    let latest;

    function remember(place, count) {
      if (!form.isConnected) return;
      const query = name === "q" ? input.value || null : input.value;
      const shown = count > 10 ? count : null;
      history.replaceState({ ...history.state, place }, "", address({ [name]: query, shown }));
    }

    async function show(asked, least) {
      form.ariaBusy = true;
      const slow = setTimeout(() => asked === latest && status.replaceChildren(SAY.searching), 150);
      try {
        const isNew = !asked.answer;
        await needAll();
        asked.answer ??= await Notes.results.search(asked.text);
        const items = [];
        let screen;
        do {
          if (asked !== latest) return false;
          screen = await asked.answer.next();
          items.push(...screen.results.map(item));
        } while (screen.hasMore && items.length < least);
        if (asked !== latest) return false;
        if (isNew) list.replaceChildren();
        list.append(...items);
        more.hidden = !screen.hasMore;
        status.textContent = summary(asked.text, asked.answer, screen);
        return true;
      } catch (error) {
        if (asked !== latest) return false;
        asked.hasFailed = more.hidden = true;
        list.replaceChildren();
        status.textContent = SAY.failed;
        console.error(error);
        return false;
      } finally {
        clearTimeout(slow);
        if (asked === latest) form.ariaBusy = null;
      }
    }

    function start(least = 0) {
      clearTimeout(timer);
      const wasFailure = latest?.hasFailed;
      latest = { text: input.value.trim() };
      if (latest.text) {
        if (wasFailure) status.textContent = SAY.searching;
        latest.done = show(latest, least);
        return;
      }
      list.replaceChildren();
      more.hidden = true;
      form.ariaBusy = null;
      status.textContent = SAY.help;
    }

    function restart() {
      start();
      remember(null, 0);
    }

    function keepPlace() {
      remember({ top: scroller.scrollTop, focus: links().indexOf(document.activeElement) }, links().length);
    }

    async function restore() {
      const place = history.state?.place;
      input.value = parameters().get(name) ?? "";
      start(Math.min(Number(parameters().get("shown")) || 0, MOST_RESTORED));
      if (!(await latest.done) || !place) return;
      links()[place.focus]?.focus({ preventScroll: true });
      scroller.scrollTop = place.top;
    }

    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(restart, 80);
    });
    more.addEventListener("click", async () => {
      const from = list.children.length;
      if (form.ariaBusy || !(await show(latest, 1))) return;
      links()[from]?.focus();
      keepPlace();
    });
    list.addEventListener("click", keepPlace);
    (name === "q" ? document : scroller).addEventListener("scrollend", () => form.ariaBusy || keepPlace());
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (isComposing) return;
      if (latest.hasFailed || latest.text !== input.value.trim()) restart();
      if (await latest.done) links()[0]?.click();
    });
    form.addEventListener("keydown", (event) => {
      // The Enter that ends a composition is the input method's. Safari tells of it only by this code.
      isComposing = event.isComposing || event.keyCode === 229;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || isComposing) return;
      event.preventDefault();
      const stops = [input, ...links(), ...(more.hidden ? [] : [more])];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    });
    form.addEventListener("keyup", () => {
      isComposing = false;
    });
    restore();
  }

  // The dialog is an entry in the history, so Back closes it, and Back from a result opens it again.
  let dialog = null;
  let isLeaving = false;

  function showDialog() {
    const input = element("input", {
      type: "search",
      "aria-label": SAY.search,
      placeholder: SAY.placeholder,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    });
    const form = element(
      "form",
      { role: "search" },
      element(
        "div",
        { class: "search-bar" },
        input,
        element("button", { class: "button", type: "button", click: leave }, SAY.close),
      ),
      element("p", { class: "status", role: "status" }),
      element("ol", { class: "results" }),
      element("button", { class: "button more-results", type: "button", hidden: "" }, SAY.more),
    );
    // Escape would otherwise only empty the box.
    const keydown = (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      event.preventDefault();
      leave();
    };
    const made = Notes.showDialog({ class: "search", "aria-label": SAY.search, keydown }, form);
    made.addEventListener("close", () => made === dialog && leave());
    dialog = made;
    attach(form, "search", made);
  }

  function hideDialog() {
    dialog?.close();
    dialog?.remove();
    dialog = null;
  }

  function leave() {
    hideDialog();
    isLeaving = Boolean(history.state?.isSearch);
    if (isLeaving) history.back();
    else history.replaceState(history.state, "", address({ search: null, shown: null }));
  }

  const enter = (query) => history.pushState({ isSearch: true }, "", address({ search: query }));
  const pageForm = document.querySelector("form.search-page");

  function open() {
    if (pageForm) return pageForm.elements.q.select();
    if (document.querySelector("dialog[open]")) return;
    if (!isLeaving) enter("");
    showDialog();
    needAll().catch(() => {});
  }

  function followAddress() {
    const wasLeaving = isLeaving;
    isLeaving = false;
    // It was opened again before the browser had gone back.
    if (wasLeaving && dialog) enter(dialog.querySelector("input").value);
    else if (!parameters().has("search")) hideDialog();
    else if (!dialog) showDialog();
  }

  if (pageForm) attach(pageForm, "q", document.scrollingElement);
  else {
    addEventListener("popstate", followAddress);
    followAddress();
  }
  if (parameters().has("mark")) need("matches").then(() => Notes.matches.markPage(parameters()), console.error);

  document.querySelector(".open-search")?.addEventListener("click", (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    open();
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
    if ((event.key === "/" && !isTyping) || (event.key?.toLowerCase() === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      open();
    }
  });
})();
