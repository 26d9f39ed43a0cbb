"""A document's nodes as the lines that their author typed: a header and an index are written a line at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Literal

from msgspec import Struct

from papernotes.markdown.inlines import parse_part, phrase_of
from papernotes.markdown.parser import Parser
from papernotes.markdown.phrase import Phrase, joined
from papernotes.markdown.tree import BLOCKS, HEADINGS, Node, is_blank

LineKind = Literal["text", "heading", "row", "rule", "code", "html", "fold", "summary", "unfold"]
"""`html` opens with a tag for layout. `fold`, `summary` and `unfold` are the parts of a `<details>`."""

LEAD = re.compile(
    r"(?P<indent>[ \t>]*)(?P<marker>[-*+•][ \t]+|:[ \t]+|<li>"
    r"|(?P<ordinal>\d{1,4})(?:\)\.[ \t]*|[.)][ \t]+|、[ \t]*|\.(?=[A-Z\[]|[^\W\d\0-\xff])))?"
)
"""What opens a list's item or a definition, also where only its author would call it one."""

_LINES_OF_THEIR_OWN = (*HEADINGS, "details", "summary", "hr")


class Line(Struct, gc=False):
    """A line of a paragraph, a heading, a table's row, or a whole block of another kind."""

    kind: LineKind
    phrase: Phrase
    offset: int
    """Where its text starts, in the source's bytes."""
    row: int
    last_row: int
    number: int = 0
    last_number: int = 0
    """`row` counts in the source, and `number` in the file."""
    level: int = 0
    indent: int = 0
    is_quoted: bool = False
    marker: str = ""
    """It is like `-` or `2).` if the line opens an item, and `:` if it opens a definition."""
    ordinal: int = 0
    opens_block: bool = True
    ends_in_break: bool = False
    cells: tuple[Phrase, ...] = ()
    """The first row of a table opens its block, and is its head."""

    @property
    def is_item(self) -> bool:
        return self.marker not in ("", ":")

    def follows(self, above: "Line") -> bool:
        """Tell whether it comes after another line, with no blank one between."""
        return self.row <= above.last_row + 1


class LineReader:
    def __init__(self, parser: Parser) -> None:
        self._parser, self._source, self._data = parser, parser.source, parser.source.data

    def lines(self, root: Node) -> Iterator[Line]:
        return map(self._placed, self._lines_in(root))

    def _lines_in(self, parent: Node) -> Iterator[Line]:
        inline: list[Node] = []
        opens_block = parent.kind != "dd" or not self._source.rows[self._source.row_at(parent.start) - 1].strip()
        for node in _flow(parent) if self._parser.has_html else parent.children:
            if node.kind != "newline" and node.kind not in BLOCKS:
                inline.append(node)
                continue
            if inline:
                yield from self._text(inline, opens_block)
            inline, opens_block = [], node.kind != "newline"
            if opens_block:
                yield from self._block(node)
        if inline:
            yield from self._text(inline, opens_block)

    def _text(self, nodes: list[Node], opens_block: bool) -> Iterator[Line]:
        if nodes := list(dropwhile(lambda node: node.kind == "input" or is_blank(node), nodes)):
            kind: LineKind = "html" if nodes[0].kind == "layout" else "text"
            line = self._line(kind, phrase_of(nodes, self._parser), nodes[0].start, nodes[-1].end)
            line.ends_in_break = nodes[-1].kind == "br" and not nodes[-1].is_raw
            line.opens_block = opens_block and kind == "text" and not any(map(_is_raw_text, nodes))
            yield line

    def _block(self, node: Node) -> Iterable[Line]:
        match node.kind:
            case "hr":
                return [self._line("rule", Phrase(), node.start, node.end)]
            case "pre":
                return (
                    [self._line("code", Phrase(), node.start, node.end)]
                    if "info" in node.attributes
                    else self._indented(node)
                )
            case "table":
                return self._rows(node)
            case "details":
                fold, unfold = (
                    self._of_html("fold", node.start, node.start),
                    self._of_html("unfold", node.end - 1, node.end),
                )
                return [fold, *self._lines_in(node), unfold]
            case "summary":
                return [self._of_html("summary", node.start, node.end, node.children)]
        return self._heading(node) if node.kind in HEADINGS else self._lines_in(node)

    def _heading(self, node: Node) -> list[Line]:
        level = int(node.kind[1])
        if node.is_raw:
            lines = [self._of_html("heading", node.start, node.end, node.children)]
        else:
            lines = list(self._lines_in(node)) or [self._line("text", Phrase(), node.start, node.start)]
            row, last_row = lines[0].row, self._source.row_at(node.end - 1)
            is_under_a_heading = last_row > row > 0 and self._source.rows[row - 1].startswith("#")
            if len(lines) > 1 or (level == 2 and is_under_a_heading):
                # Several lines over `---`, or one straight under a heading, were meant as text over a rule.
                return [*lines, self._line("rule", Phrase(), node.end - 1, node.end)]
            lines[0].last_row = last_row
        lines[0].kind, lines[0].level = "heading", level
        return lines

    def _rows(self, table: Node) -> Iterator[Line]:
        rows = _cells_by_row(table)
        for at, (row, cells) in enumerate(rows):
            # A stray `<td>` or `<tr>` in Markdown's table changes the number of cells.
            width = len(rows[0][1])
            phrases = (*(phrase_of(cell.children, self._parser) for cell in cells), *[Phrase()] * width)[:width]
            line = self._line("row", joined(phrases, " | "), row.start, row.end)
            line.offset, line.opens_block, line.cells = cells[0].start, not at, phrases
            line.last_row += not at and not table.is_raw  # The rule under a head belongs to it.
            yield line

    def _indented(self, block: Node) -> Iterator[Line]:
        """A list that was indented as a whole is code to Markdown, and a list to its author."""
        start, rows = block.start, self._data[block.start : block.end].decode().split("\n")
        kind: LineKind = "text" if any(_lead(row)[1] for row in rows) else "code"
        for position, row in enumerate(rows):
            if text := row.lstrip(" \t>"):
                offset = start + len(row) - len(text)
                line = self._line(
                    kind, parse_part(text, self._parser.formulas, self._parser.definitions), offset, offset
                )
                line.opens_block = not position
                yield line
            start += len(row.encode()) + 1

    def _of_html(self, kind: LineKind, start: int, end: int, nodes: list[Node] | None = None) -> Line:
        line = self._line(kind, phrase_of(nodes or [], self._parser), start, end)
        line.opens_block = False
        return line

    def _line(self, kind: LineKind, phrase: Phrase, start: int, end: int) -> Line:
        return Line(kind, phrase, start, self._source.row_at(start), self._source.row_at(max(end - 1, start)))

    def _placed(self, line: Line) -> Line:
        numbers, written = self._source.lines, self._source.rows[line.row]
        line.number, line.last_number = numbers[line.row], numbers[line.last_row]
        # A formula or a comment may have taken more lines in the file.
        if line.last_row + 1 < len(numbers) and numbers[line.last_row + 1] > line.last_number:
            line.last_number = numbers[line.last_row + 1] - 1
        indent, marker, ordinal = _lead(written)
        if indent:
            line.indent, line.is_quoted = len(indent.expandtabs(4)), indent[0] == ">"
        line.offset -= self._data[line.offset - 1 : line.offset] == b"\\"
        if marker and line.kind in ("text", "heading"):
            line.kind, line.marker, line.ordinal = "text", marker.strip(), int(ordinal or 0)
            if line.phrase.text.startswith(line.marker) and self._data.startswith(marker.encode(), line.offset):
                line.phrase = line.phrase[len(line.marker) :].strip()
                line.offset += len(marker) * (line.marker == ":")
        elif line.kind == "text" and written.startswith("#") and not written.lstrip("#")[:1].isascii():
            # Chinese is often typed with no space after the marks.
            line.kind, line.level = "heading", min(len(written) - len(written.lstrip("#")), 6)
            line.phrase = line.phrase.strip("#")
        return line


def _flow(parent: Node) -> Iterator[Node]:
    """Yield the children, with raw HTML that spans lines opened up. A `layout` node stands for each tag of a block."""
    for node in parent.children:
        if not node.is_raw or node.kind in _LINES_OF_THEIR_OWN or (node.kind == "table" and _is_regular(node)):
            yield node
        elif node.kind in BLOCKS or any(
            each.kind in BLOCKS or (each.kind == "newline" and node.kind != "a") for each in node.walk()
        ):
            is_layout = node.kind in BLOCKS and node.kind not in ("li", "pre")
            yield from [Node("layout", start=node.start, end=node.start)] * is_layout
            yield from _flow(node)
            yield from [Node("layout", start=node.end - 1, end=node.end)] * is_layout
        else:
            yield node


def _cells_by_row(table: Node) -> list[tuple[Node, list[Node]]]:
    rows = [row for part in table.children for row in part.children if row.kind == "tr"]
    return [(row, cells) for row in rows if (cells := [cell for cell in row.children if cell.kind in ("td", "th")])]


def _is_regular(table: Node) -> bool:
    """Say whether a table of HTML has a head, and as many cells of plain lines in every row, as Markdown's has."""
    rows = [cells for _, cells in _cells_by_row(table)]
    if len(rows) < 2 or any(cell.kind != "th" for cell in rows[0]) or not all(len(row) == len(rows[0]) for row in rows):
        return False
    inside = [node for part in table.children for node in part.walk()]
    return not any(
        node.kind == "table"
        or (node.kind == "p" and not node.is_raw)
        or {"colspan", "rowspan"} & node.attributes.keys()
        for node in inside
    )


def _is_raw_text(node: Node) -> bool:
    return node.is_raw and (node.kind == "text" and bool(node.text.strip()))


def _lead(row: str) -> tuple[str, ...]:
    """Return a row's indent, marker and ordinal."""
    lead = LEAD.match(row)
    assert lead
    return lead.groups("")
