"""Cuts a section or a block out of a note's finished HTML, for another page to embed."""

import re
from html import escape

from papernotes.markdown.rendering.html_text import HEADINGS, tags_in


def part_at(html: str, anchor: str) -> str:
    """A heading's section, or the block that has this anchor. Empty if there is neither."""
    at = html.find(f' id="{escape(anchor)}">')
    if at < 0:
        return ""
    start = html.rfind("<", 0, at)
    if html.startswith("<span", start):
        start = _parent(html, start)
    tags = tags_in(html, max(start, 0))
    first, _ = next(tags, (None, 0))
    if not first or first[1]:
        return ""
    if first[2] not in HEADINGS:
        block = html[first.start() : next((tag.end() for tag, depth in tags if depth == 0), len(html))]
        return f"<ul>{block}</ul>" if first[2] == "li" else block
    ends = (tag.start() for tag, depth in tags if depth < 0 or (depth == 0 and _ends_section(tag, first[2])))
    return html[first.start() : next(ends, len(html))]


def _parent(html: str, offset: int) -> int:
    """Where the element starts that holds this place."""
    depth = 0
    while depth >= 0 and (offset := html.rfind("<", 0, offset)) >= 0:
        for tag, _ in tags_in(html[offset : html.find(">", offset) + 1]):
            depth += 1 if tag[1] else -1
    return offset


def _ends_section(tag: re.Match[str], heading: str) -> bool:
    is_peer = not tag[1] and tag[2] in HEADINGS and tag[2] <= heading
    return is_peer or 'class="footnote' in tag[0]
