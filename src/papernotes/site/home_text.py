"""Shares the readme's HTML out among the parts of the home page, less what that shows as categories and rows."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from papernotes.catalogue.model import IndexLayout
from papernotes.common.patterns import regex
from papernotes.markdown.rendering.html_text import anchors_in, text_of
from papernotes.markdown.slots import LINE_LABEL, SLOT
from papernotes.reading.model import Note, lines_of

_TOKEN = regex(r"<(math|svg)\b.*?</\1>|<(/?)(\w+)[^>]*>|<!--\d+-->|[^<]+", re.DOTALL)
_VOID = ("img", "br", "hr", "wbr", "col", "input")
_LINE_ENDS_WITH = {"p", "li", "dt", "dd", "tr", "pre", "summary", "table", "h2", "h3", "h4", "h5", "h6"}
_SAYS_NOTHING = regex(r"(?:\s|<(?:br|hr|input)\b[^>]*>|</?t[dh]\b[^>]*>)*")
# Rules in the middle are matched too, and put back, so that a run of them is passed only once.
_RULES_AT_AN_END = regex(r"^\s*(?:<hr ?/?>\s*)+|(?:<hr ?/?>\s*)++$|((?:<hr ?/?>\s*)+)")
_SAYS_CONTENTS = regex(r"\W*(?:table of contents|contents|目录|目次|목차)", re.IGNORECASE)
_BLOCKS_OF_AN_INTRODUCTION, _LINKS_OF_LONG_CONTENTS = 12, 8
_INTRODUCTION, _REST = -1, -2

Shares = Mapping[int, str]
"""HTML by part: the introduction, the rest, or the position of a section."""


class HomeText(NamedTuple):
    introduction: str = ""
    under_sections: Shares = MappingProxyType({})
    """Text that stood under a heading that became a category."""
    rest: str = ""

    @property
    def anchors(self) -> set[str]:
        return set(anchors_in("".join([self.introduction, *self.under_sections.values(), self.rest])))


class _Element(NamedTuple):
    name: str
    opening: str
    children: "list[_Element | str]"


def share_out(readme: Note, text: str, layout: IndexLayout, *, has_listing: bool) -> HomeText:
    """The listing goes before the first heading. Without one, the readme stays in one piece."""
    if not has_listing:
        return HomeText(LINE_LABEL.sub("", text))
    tree = _tree(text)
    shares = _Sharer(readme, layout, _start_of_contents(tree, readme) if layout.groups else None).share(tree)
    parts = {part: kept for part, each in shares.items() if (kept := _RULES_AT_AN_END.sub(r"\1", each).strip())}
    introduction, rest = parts.pop(_INTRODUCTION, ""), parts.pop(_REST, "")
    return HomeText(introduction, parts, rest)


def _tree(text: str) -> _Element:
    """Our HTML is well-formed, so its tags pair up."""
    opened = [_Element("", "", [])]
    for token in _TOKEN.finditer(text):
        if not token[3] or token[3] in _VOID or token[0].endswith("/>"):
            opened[-1].children.append(token[0])
        elif not token[2]:
            opened[-1].children.append(element := _Element(token[3], token[0], []))
            opened.append(element)
        elif len(opened) > 1:
            opened.pop()
    return opened[0]


def _start_of_contents(tree: _Element, readme: Note) -> _Element | None:
    """A long list of links into the page, or the words that announce it."""
    blocks = [child for child in tree.children if isinstance(child, _Element)][:_BLOCKS_OF_AN_INTRODUCTION]
    for at, block in enumerate(blocks):
        slots = SLOT.findall(_written(block)) if block.name in ("ul", "ol") else ()
        if len({at for _, at in slots if readme.refs[int(at)].target.startswith("#")}) >= _LINKS_OF_LONG_CONTENTS:
            return blocks[at - 1] if at and _SAYS_CONTENTS.match(text_of(_written(blocks[at - 1]))) else block
    return None


def _written(element: "_Element | str") -> str:
    return element if isinstance(element, str) else element.opening + "".join(map(_written, element.children))


class _Sharer:
    def __init__(self, readme: Note, layout: IndexLayout, contents: _Element | None) -> None:
        self._contents = contents
        self._sections, self._groups = readme.sections, layout.groups
        self._section_at = {section.line: position for position, section in enumerate(readme.sections)}
        listed = [section for at, section in enumerate(readme.sections) if at in layout.groups or section.date]
        self._left_out = lines_of(layout.entries) | lines_of(listed)
        self._unfolds = any(readme.sections[position].folds for position in layout.groups)
        self._part, self._is_leaving_out, self._changes = _INTRODUCTION, False, 0
        self._date_heading = ""

    def share(self, element: _Element, parent: str = "") -> Shares:
        changes = self._changes
        self._is_leaving_out &= element.name not in _LINE_ENDS_WITH
        if 'class="footnotes' in element.opening and self._part != _INTRODUCTION:
            self._part = _REST
        if element is self._contents and self._part == _INTRODUCTION:
            # It would push the overview of the same categories off the screen.
            self._part = _REST
        pieces: dict[int, list[str]] = defaultdict(list, {self._part: []})
        for child in element.children:
            for part, text in self._of_child(child, element):
                if not element.name and part == _REST and self._date_heading and not _SAYS_NOTHING.fullmatch(text):
                    pieces[part].append(self._date_heading)
                    self._date_heading = ""
                pieces[part].append(text)
        self._is_leaving_out &= element.name not in _LINE_ENDS_WITH
        is_cut = changes != self._changes or self._is_leaving_out
        if self._unfolds and element.name == "details":
            self._part = _REST
        inner = {part: "".join(each) for part, each in pieces.items()}
        kept = {part: text for part, text in inner.items() if not is_cut or not _is_emptied(element.name, text)}
        return {part: self._wrapped(element, parent, text) for part, text in kept.items()}

    def _of_child(self, child: "_Element | str", parent: _Element) -> Iterator[tuple[int, str]]:
        if not isinstance(child, str):
            yield from self.share(child, parent.name).items()
        elif label := LINE_LABEL.fullmatch(child):
            self._enter(int(label[1]), is_heading=parent.name in ("h2", "h3", "h4", "h5", "h6"))
        elif not self._is_leaving_out:
            yield self._part, child
        elif not child.startswith("<") and (below := child.partition("\n\n")[2]).strip():
            # Inside raw HTML no element ends an entry, but a blank line does.
            self._is_leaving_out = False
            yield self._part, below

    def _enter(self, line: int, *, is_heading: bool) -> None:
        self._changes += 1
        self._is_leaving_out = line in self._left_out
        position = self._section_at.get(line)
        section = None if position is None else self._sections[position]
        if section and section.date:
            # A date's heading is wanted only if some text stays under it.
            self._part, self._date_heading = _REST, f"<h3>{html.escape(section.name)}</h3>\n"
        elif position is not None and position in self._groups:
            self._part, self._date_heading = position, ""
        elif is_heading and not self._is_leaving_out:
            self._part, self._date_heading = _REST, ""

    def _wrapped(self, element: _Element, parent: str, text: str) -> str:
        name = element.name
        if not name or (self._unfolds and (name == "details" or (name, parent) == ("blockquote", "details"))):
            return text
        return (
            f"<p><strong>{text}</strong></p>"
            if self._unfolds and name == "summary"
            else f"{element.opening}{text}</{name}>"
        )


def _is_emptied(name: str, text: str) -> bool:
    return "<td" not in text if name == "table" else bool(name and _SAYS_NOTHING.fullmatch(text))
