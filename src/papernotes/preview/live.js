// Added to each page by `notes serve` as it is sent: reloads the page when it changes, and shows problems.
(async () => {
  const { address, version } = document.currentScript.dataset;
  const place = `notes-scroll ${location.pathname}`;
  const panel = document.createElement("details");
  const [summary, list] = ["summary", "pre"].map((tag) => panel.appendChild(document.createElement(tag)));
  panel.id = "notes-problems";
  panel.style.cssText = `position: fixed; z-index: 9; inset: auto 1rem 1rem auto; max-width: min(52rem, 100vw - 2rem);
    padding: 0.5rem 0.9rem; border-radius: 6px; background: #2b1d1a; color: #ffe9e3; font: 0.82rem/1.5 system-ui, sans-serif`;
  summary.style.cursor = "pointer";
  list.style.cssText =
    "max-height: 40vh; margin: 0.5rem 0; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap";

  const kept = sessionStorage.getItem(place);
  sessionStorage.removeItem(place);
  if (kept) {
    scrollTo(0, Number(kept));
    addEventListener("load", () => scrollTo(0, Number(kept)));
  }

  function show({ problems, count, urgent }) {
    const text = [...problems, ...(count > problems.length ? ["… `notes check` lists them all"] : [])].join("\n");
    if (text !== list.textContent) panel.open = urgent;
    summary.textContent = `${count.toLocaleString("en")} problem${count === 1 ? "" : "s"}`;
    list.textContent = text;
    if (count) document.body.append(panel);
    else panel.remove();
  }

  // A browser has only six connections to a host, so a tab in the background gives its own up.
  let request;
  document.addEventListener("visibilitychange", () => request.abort());
  for (let turn = ""; ; ) {
    request = new AbortController();
    if (document.hidden) await new Promise((resolve) => request.signal.addEventListener("abort", resolve));
    try {
      const news = await (
        await fetch(`/.notes/news?${new URLSearchParams({ address, turn })}`, { signal: request.signal })
      ).json();
      if (news.version !== version) {
        sessionStorage.setItem(place, scrollY);
        return location.reload();
      }
      turn = news.turn;
      show(news);
    } catch {
      turn = "";
      if (!request.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
})();
