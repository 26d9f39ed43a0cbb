"""Times the map of a built site in Chromium: `python benchmarks/map.py _site`.

It gives the processor time of the page's main thread, which a busy machine changes little.
"""

import os
import shutil
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

_CENTRES = """[...document.querySelectorAll(".field circle")].map((mark) => mark.getBoundingClientRect())
  .filter((box) => box.bottom < innerHeight - 40).slice(-9)
  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""
_TYPE = """(words) => { const box = document.querySelector(".filters [name=q]");
  box.value = words; box.dispatchEvent(new Event("input", { bubbles: true })); }"""
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def measure(tab: Page, site: Path) -> None:
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        tab.evaluate(_NEXT_FRAME)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    def report(name: str, actions: list[Callable[[], object]]) -> None:
        times = []
        for action in actions:
            before = spent()
            action()
            times.append(spent() - before)
        print(f"{name:8} median {statistics.median(times):4.0f} ms, worst {max(times):4.0f} ms")

    tab.goto((site / "map.html").resolve().as_uri())
    tab.wait_for_function("document.querySelector('.map-plot svg')")
    print(f"{'open':8} {spent():.0f} ms, {tab.inner_text('.status')}")
    centres = tab.evaluate(_CENTRES)
    report("point", [partial(tab.mouse.move, *centre) for centre in centres])
    report("choose", [partial(tab.mouse.click, *centre) for centre in centres])
    report("arrow", [partial(tab.keyboard.press, "ArrowRight")] * 9)
    report("scroll", [partial(tab.mouse.wheel, 0, 60)] * 9)
    report("filter", [partial(tab.evaluate, _TYPE, words) for words in ("e", "", "year:2020..", "", "learn", "")])


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        measure(browser.new_page(viewport={"width": 1360, "height": 900}), Path(sys.argv[1]))
