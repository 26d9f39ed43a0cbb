// Shows a note's title, authors and summary when a link to it, or a citation, is pointed at or focused.
(() => {
  const { element, root } = Notes;
  const DELAY = 300;
  const listed = JSON.parse(document.querySelector("script.previews")?.textContent ?? "{}");
  const cards = new Map(Object.entries(listed).map(([url, card]) => [new URL(root + url, location.href).href, card]));
  let timer, shown;

  function contentFor(link) {
    const reference = link.dataset.reference && document.getElementById(link.dataset.reference);
    if (reference) return [reference.querySelector("template").content.cloneNode(true)];
    if (link.dataset.summary) {
      const meta = link.parentElement.querySelector(".meta").cloneNode(true);
      for (const each of meta.querySelectorAll("a")) each.remove();
      return [element("strong", {}, ...link.cloneNode(true).childNodes), meta, element("p", {}, link.dataset.summary)];
    }
    const card = cards.get(URL.parse(link.getAttribute("href"), location.href)?.href.split("#")[0]);
    // A card is made at build time from escaped text and MathML.
    return (
      card &&
      [element("strong"), element("p", { class: "meta" }), element("p")].map((part, at) =>
        Object.assign(part, { innerHTML: card[at] }),
      )
    );
  }

  function hide() {
    clearTimeout(timer);
    shown?.link.removeAttribute("aria-describedby");
    shown?.box.remove();
    shown = null;
  }

  function show(link, content) {
    hide();
    const box = document.body.appendChild(
      element("div", { class: "preview", role: "tooltip", id: "notes-preview" }, ...content),
    );
    const place = link.getBoundingClientRect();
    const fitsBelow = place.bottom + box.offsetHeight + 12 < innerHeight || place.top < box.offsetHeight + 12;
    box.style.left = `${Math.max(Math.min(place.left, document.documentElement.clientWidth - box.offsetWidth - 12), 12)}px`;
    box.style.top = `${scrollY + (fitsBelow ? place.bottom + 6 : place.top - box.offsetHeight - 6)}px`;
    link.setAttribute("aria-describedby", box.id);
    shown = { link, box };
  }

  function consider(event) {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    const link = event.target.closest("main a[href]");
    if (event.target.closest(".preview") || (link && link === shown?.link)) return;
    const content = link && contentFor(link);
    timer = setTimeout(content ? () => show(link, content) : hide, content ? DELAY : DELAY / 2);
  }

  document.addEventListener("pointerover", consider);
  document.addEventListener("focusin", consider);
  document.addEventListener("focusout", hide);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
})();
