"""Makes an anchor of a block's trailing `^id`. On a line of its own, the id names the block above."""

import re
from collections.abc import Iterator

from papernotes.common.patterns import regex
from papernotes.markdown.rendering.html_text import HEADINGS, tags_in
from papernotes.markdown.source import Edit, Source

_MAY_HAVE_ONE = regex(r"\^[A-Za-z0-9-]++\s*+<(?:/p|/li|/h\d|[uo]l)")
_BLOCK_ID = regex(r"(?:\s|(?<=<p>)|(?<=\]\]))(\^[A-Za-z0-9][A-Za-z0-9-]*+)\s*+\Z")
_LONGEST = 120
# These may as well be powers, so they stay in the text.
_LIKE_A_POWER = regex(r"\^(?:.|\d.{1,2})")
_TEXT_BLOCKS = ("p", "li", *HEADINGS)
_HOLD_NO_TEXT = ("table", "ul", "ol", "dl", "pre")

Tag = re.Match[str]


def with_block_anchors(html: str) -> str:
    """An anchor is an empty `<span>` at the start of its block, or the block's own id."""
    if "^" not in html or not _MAY_HAVE_ONE.search(html):
        return html
    return Source(html).edited(sorted(_edits(html))).text


def _edits(html: str) -> Iterator[Edit]:
    taken: set[str] = set()
    for block, end, above in _text_blocks(html):
        found = _BLOCK_ID.search(html, max(block.end(), end.start() - _LONGEST), end.start())
        if not found or found[1] in taken:
            continue
        taken.add(found[1])
        if above and block[2] == "p" and found.start() == block.end():
            yield from (_anchor(above, found[1]), Edit(block.end(), end.start(), ""))
        else:
            yield _anchor(block, found[1])
            if not _LIKE_A_POWER.fullmatch(found[1]):
                yield Edit(found.start(), found.end(1), "")


def _text_blocks(html: str) -> Iterator[tuple[Tag, Tag, Tag | None]]:
    """The tag that opens each, the one that ends its text, and the one that opened the element before it."""
    opened: list[tuple[Tag, Tag | None]] = []
    above = None
    for tag, _ in tags_in(html):
        if opened and opened[-1][0][2] in _TEXT_BLOCKS and (tag[1] or tag[2] in ("ul", "ol")):
            yield opened[-1][0], tag, opened[-1][1]
        if not tag[1]:
            opened.append((tag, above))
        above = opened.pop()[0] if tag[1] and opened else None


def _anchor(block: Tag, name: str) -> Edit:
    if block[2] in _HOLD_NO_TEXT:
        return Edit(block.end() - 1, block.end() - 1, f' id="{name}"')
    return Edit(block.end(), block.end(), f'<span id="{name}"></span>')
