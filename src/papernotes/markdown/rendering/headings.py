"""Gives headings GitHub's anchors, and lists them."""

import html
import re

from papernotes.common.patterns import regex
from papernotes.common.text import github_anchor
from papernotes.markdown.model import Heading
from papernotes.markdown.rendering.html_text import attributes, text_with_tex
from papernotes.markdown.slots import SLOT

EXPLICIT_ANCHOR = regex(r"\{:? ?#([^\s{}<>\"&]+) ?\}\s*$")

_HEADING = regex(r"<h([1-6])\b([^>]*)>([^<]*+(?:<(?!/h\1>)[^<]*+)*)</h\1>")
_LEVEL = regex(r"<h([1-6])\b")
_NOT_FOR_CONTENTS = regex(r'<sup class="footnote-ref">.*?</sup>|<!--\d+-->|</?a\b[^>]*>| id="[^"<>]*"(?=[^<>]*>)')
_CONTENTS_MARK = regex(r"<p>\[{1,2}_?toc_?\]{1,2}</p>|<p>\[\[<em>toc</em>\]\]</p>", re.IGNORECASE)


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
    levels = sorted(set(_LEVEL.findall(fragment)))
    headings = []

    def anchored(match: re.Match[str]) -> str:
        inner = match[3]
        anchor = attributes(match[2]).get("id", "") if match[2] else ""
        if "{" in inner and (explicit := EXPLICIT_ANCHOR.search(inner)):
            inner, anchor = inner[: explicit.start()].rstrip(), explicit[1]
        is_plain = "<" not in inner and "\0" not in inner
        anchor = anchor or anchors.take(html.unescape(inner) if is_plain else text_with_tex(inner))
        level = min(levels.index(match[1]) + 2, 6)
        label = inner if is_plain else _NOT_FOR_CONTENTS.sub("", SLOT.sub("", inner))
        if label.strip():
            headings.append(Heading(level, anchor, label))
        return f'<h{level} id="{html.escape(anchor)}">{inner}</h{level}>'

    fragment = _HEADING.sub(anchored, fragment)
    if "toc" in fragment or "TOC" in fragment:
        fragment = _CONTENTS_MARK.sub("", _CONTENTS_MARK.sub(lambda _: _contents(headings), fragment, count=1))
    return fragment, headings


def _contents(headings: list[Heading]) -> str:
    items = "".join(
        f'<li class="level-{heading.level}"><a href="#{html.escape(heading.anchor)}">{heading.html}</a></li>'
        for heading in headings
    )
    return f'<ul class="inline-contents">{items}</ul>' if items else ""
