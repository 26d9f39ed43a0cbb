// Comforts for reading: heading anchors, the place in the contents, figure zoom, and copying a formula's TeX.
(() => {
  const { element } = Notes;

  if (location.protocol === "file:" && location.hash === "#notes-compare") {
    parent.postMessage(document.querySelector("article").outerHTML, "*");
    return;
  }

  Notes.makeReadable = (part) => {
    for (const heading of part.querySelectorAll(".prose :is(h2, h3, h4, h5, h6)[id]")) {
      heading.prepend(
        element("a", {
          class: "anchor",
          href: `#${encodeURIComponent(heading.id)}`,
          "aria-label": "Link to this section",
        }),
      );
    }
    for (const figure of part.querySelectorAll(".prose img:not(a img)")) {
      Object.assign(figure, {
        className: "zoomable",
        tabIndex: 0,
        role: "button",
        ariaLabel: `Enlarge figure ${figure.alt}`.trim(),
      });
    }
    // The keyboard can reach a displayed formula, to scroll it or copy it.
    for (const formula of part.querySelectorAll('.prose math[display="block"]')) formula.tabIndex = 0;
  };

  function zoom(figure) {
    // A drawing has no pixels to spoil, so only it is shown larger than it is.
    const style = /\.svg$/i.test(figure.src) && "width: 70rem; object-fit: contain";
    const dialog = Notes.showDialog(
      { class: "zoom", "aria-label": "Figure", click: () => dialog.close() },
      element("img", { src: figure.src, alt: figure.alt, style }),
    );
  }

  async function copy(formula) {
    try {
      await navigator.clipboard.writeText(formula.dataset.tex);
      Notes.say("TeX copied");
    } catch {
      Notes.showDialog({ "aria-label": "TeX" }, element("pre", { tabindex: 0 }, formula.dataset.tex));
    }
  }

  function activate({ target }) {
    const formula = target.closest(".prose math[data-tex]");
    if (target.matches(".zoomable")) zoom(target);
    else if (formula && !target.closest("a") && getSelection().isCollapsed) copy(formula);
  }

  function followContents() {
    const links = [...document.querySelectorAll(".contents a")];
    const headings = links.map((link) =>
      document.querySelector("article").querySelector(`#${CSS.escape(link.getAttribute("href").slice(1))}`),
    );
    const mark = () => {
      const current = headings.findLastIndex((heading) => heading?.getBoundingClientRect().top < innerHeight / 4);
      for (const [at, link] of links.entries()) link.ariaCurrent = at === current ? "location" : null;
    };
    if (links.length) addEventListener("scroll", mark, { passive: true });
  }

  document.addEventListener("click", activate);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(".zoomable, math")) return;
    event.preventDefault();
    activate(event);
  });
  Notes.makeReadable(document);
  followContents();
})();
