// Draws Mermaid fences. One that can't be drawn stays as its source.
(() => {
  const sources = new WeakMap();
  let drawn = 0;

  // Mermaid works out shades from plain colours, so a variable has to be resolved first.
  function colour(name) {
    const probe = document.body.appendChild(Notes.element("i", { style: `color: var(--${name})` }));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }

  Notes.drawDiagrams = async () => {
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      // Labels stay text, and a diagram's own directives can't turn that off or restyle the page.
      htmlLabels: false,
      secure: [
        "secure",
        "securityLevel",
        "startOnLoad",
        "maxTextSize",
        "maxEdges",
        "suppressErrorRendering",
        "htmlLabels",
        "themeCSS",
        "dompurifyConfig",
      ],
      theme: "base",
      themeVariables: {
        darkMode: Notes.isDark(),
        background: colour("paper"),
        primaryColor: colour("shade"),
        primaryTextColor: colour("ink"),
        primaryBorderColor: colour("quiet"),
        lineColor: colour("quiet"),
        edgeLabelBackground: colour("paper"),
      },
      fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--font-sans"),
    });
    for (const fence of document.querySelectorAll("pre.mermaid")) {
      if (!sources.has(fence)) sources.set(fence, fence.textContent);
      try {
        fence.innerHTML = (await mermaid.render(`notes-diagram-${drawn++}`, sources.get(fence))).svg;
        fence.classList.add("drawn");
        fence.querySelector("svg").ariaLabel ??= `Diagram: ${[...fence.querySelectorAll("text")]
          .map((label) => label.textContent)
          .filter(Boolean)
          .join(", ")}`;
      } catch (error) {
        fence.title = `This diagram can't be drawn: ${error.message}`;
      }
    }
  };

  document.addEventListener("themechange", Notes.drawDiagrams);
  Notes.drawDiagrams();
})();
