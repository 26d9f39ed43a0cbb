"""Gives headings GitHub's anchors, and lists them."""

import html

from papernotes.common.patterns import regex
from papernotes.common.text import github_anchor
from papernotes.markdown.model import Heading
from papernotes.markdown.rendering.html_text import attributes, text_with_tex
from papernotes.markdown.slots import SLOT

EXPLICIT_ANCHOR = regex(r"\{:? ?#([^\s{}<>\"&]+) ?\}\s*$")

_HEADING = regex(r"<h([1-6])\b([^>]*)>([^<]*+(?:<(?!/h\1>)[^<]*+)*)</h\1>")
_NOT_FOR_CONTENTS = regex(r'<sup class="footnote-ref">.*?</sup>|<!--\d+-->|</?a\b[^>]*>| id="[^"<>]*"(?=[^<>]*>)')
_CONTENTS_MARK = regex(r"<p>\[(?i:\[?_?toc_?\]{1,2}|\[<em>toc</em>\]\])</p>")


class Anchors:
    """Hands out one document's anchors, numbering repeats as GitHub does."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, heading: str) -> str:
        anchor = wanted = github_anchor(heading) or "section"
        while anchor in self._uses:
            self._uses[wanted] += 1
            anchor = f"{wanted}-{self._uses[wanted]}"
        self._uses[anchor] = 0
        return anchor


def anchor_headings(fragment: str, anchors: Anchors) -> tuple[str, list[Heading]]:
    """Levels are renumbered from 2, below the page's title, whichever level the author began at."""
    pieces = _HEADING.split(fragment)
    levels = {written: min(level, 6) for level, written in enumerate(sorted(set(pieces[1::4])), 2)}
    headings, anchored = [], [pieces[0]]
    for written, given, inner, below in zip(pieces[1::4], pieces[2::4], pieces[3::4], pieces[4::4], strict=True):
        shown, explicit = inner, attributes(given).get("id", "") if given else ""
        if "{" in inner and (mark := EXPLICIT_ANCHOR.search(inner)):
            shown, explicit = inner[: mark.start()].rstrip(), mark[1]
        is_plain = "<" not in shown and "\0" not in shown
        anchor = explicit or anchors.take(html.unescape(shown) if is_plain else text_with_tex(shown))
        level, label = levels[written], shown if is_plain else _NOT_FOR_CONTENTS.sub("", SLOT.sub("", shown))
        if label.strip():
            headings.append(Heading(level, anchor, label))
        anchored += (f'<h{level} id="{html.escape(anchor) if explicit else anchor}">{shown}</h{level}>', below)
    fragment = "".join(anchored)
    if "[" in fragment and "<p>[" in fragment:
        fragment = _CONTENTS_MARK.sub("", _CONTENTS_MARK.sub(lambda _: _contents(headings), fragment, count=1))
    return fragment, headings


def _contents(headings: list[Heading]) -> str:
    items = "".join(
        f'<li class="level-{heading.level}"><a href="#{html.escape(heading.anchor)}">{heading.html}</a></li>'
        for heading in headings
    )
    return f'<ul class="inline-contents">{items}</ul>' if items else ""
