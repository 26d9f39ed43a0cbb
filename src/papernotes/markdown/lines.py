"""A document's blocks as the lines that their author typed: a header and an index are written a line at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from papernotes.common.patterns import regex
from papernotes.markdown.events import Event, events_of, link_definitions, unpacked
from papernotes.markdown.html_tables import HtmlTable, regular_tables
from papernotes.markdown.inlines import LAYOUT_TAGS, PhraseBuilder, parse_part
from papernotes.markdown.math.formula import Formula
from papernotes.markdown.phrase import Phrase, joined
from papernotes.markdown.source import Source
from papernotes.markdown.tags import EMPTY_COMMENT, TAG

LineKind = Literal["text", "heading", "row", "rule", "code", "html", "fold", "summary", "unfold"]
"""`html` opens with a tag for layout. `fold`, `summary` and `unfold` are the parts of a `<details>`."""

LEAD = regex(
    r"(?P<indent>[ \t>]*)(?P<marker>[-*+•][ \t]+|:[ \t]+|<li>"
    r"|(?P<ordinal>\d{1,4})(?:\)\.[ \t]*|[.)][ \t]+|、[ \t]*|\.(?=[A-Z\[]|[^\W\d\0-\xff])))?"
)
"""What opens a list's item or a definition, also where only its author would call it one."""

_PART_OF_HTML = regex(
    r"<(?P<fold>/?details)\b[^<>]*>|<(?P<named>summary|h[1-6])\b[^<>]*>(?P<name>.{0,2000}?)</(?P=named)>"
    r"|(?:<[^<>]*>|[^\n])(?>(?:(?!</?details\b|<summary\b|<h[1-6]\b)(?:<[^<>]*>|[^\n]))*)",
    re.DOTALL,
)
_CONTAINERS = ("Paragraph", "Item")
_SHORTEST_HEAD = 600
_BREAKS = ("SoftBreak", "HardBreak")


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
    """Such as `-` or `2).` if it opens an item, or `:` if a definition."""
    ordinal: int = 0
    opens_block: bool = True
    ends_in_break: bool = False
    cells: tuple[Phrase, ...] = ()
    """The first row of a table opens its block, and is its head."""

    @property
    def is_item(self) -> bool:
        return self.marker not in ("", ":")

    def follows(self, above: "Line") -> bool:
        """With no blank line between."""
        return self.row <= above.last_row + 1


class LineReader:
    def __init__(self, source: Source, formulas: Sequence[Formula]) -> None:
        self._source, self._formulas = source, formulas
        self._offset = self._row = 0

    def lines(self) -> Iterator[Line]:
        """Most notes are only asked for their first lines, so the parser gets those first."""
        text = self._source.text
        if head := _head_of(text):
            yield from self._read(head, events_of(head))
        # Blanks stand for the head, so that the spans are right.
        rest = " " * (len(head.encode()) - 1) + text[len(head) - 1 :] if head else text
        yield from self._read(text, events_of(rest))

    def _read(self, text: str, events: Iterator[Event]) -> Iterator[Line]:
        self._data, self._rows = text.encode(), text.split("\n")
        self._builder = PhraseBuilder(self._data, self._formulas)
        take, first, last, opens_block = self._builder.take, None, None, True
        for event, span in events:
            if take(event, span):
                first, last = first or span, span
                continue
            if first or not opens_block:
                yield self._placed(self._text(first or span, last if first else None, opens_block, event))
                first, opens_block = None, event not in _BREAKS
            if event == "Rule":
                yield self._placed(self._line("rule", Phrase(), span["start"], span["end"]))
            elif "Start" in event and event["Start"] not in _CONTAINERS:
                yield from map(self._placed, self._block(event["Start"], span["start"], span["end"], events))

    def _text(self, first: Any, last: Any, opens_block: bool, ending: Any) -> Line:
        """From the spans of its first and last events."""
        line = self._line("text", self._builder.finish(), first["start"], last["end"] if last else 0)
        line.opens_block, line.ends_in_break = opens_block, ending == "HardBreak"
        return line

    def _block(self, tag: Any, start: int, end: int, events: Iterator[Event]) -> Iterable[Line]:
        name, about = unpacked(tag)
        if name == "Heading":
            return self._heading(int(about["level"][1]), start, end, events)
        if name in ("TableHead", "TableRow"):
            return [self._table_row(start, events, is_head=name == "TableHead")]
        if name not in ("CodeBlock", "HtmlBlock"):
            return ()
        while "End" not in next(events)[0]:
            pass
        if name == "HtmlBlock":
            return self._html(start, end)
        return self._indented(start, end) if about == "Indented" else [self._line("code", Phrase(), start, end)]

    def _heading(self, level: int, start: int, end: int, events: Iterator[Event]) -> list[Line]:
        lines: list[Line] = []
        first = last = None
        for event, span in events:
            if self._builder.take(event, span):
                first, last = first or span, span
            elif "TaskListMarker" not in event:
                lines.append(self._text(first or span, last, not lines, event))
                first = last = None
                if event not in _BREAKS:
                    break
        line = lines[0]
        last_row = line.row + self._data.count(b"\n", start, end - 1)
        is_under_a_heading = last_row > line.row > 0 and self._rows[line.row - 1].startswith("#")
        if len(lines) > 1 or (level == 2 and is_under_a_heading):
            # Several lines over `---`, or one straight under a heading, were meant as text over a rule.
            return [*lines, self._line("rule", Phrase(), end - 1, end)]
        line.kind, line.level, line.last_row = "heading", level, last_row
        return lines

    def _table_row(self, start: int, events: Iterator[Event], *, is_head: bool) -> Line:
        row = self._row_at(start)
        cells: list[Phrase] = []
        while "Start" in (opening := next(events))[0]:
            start = start if cells else opening[1]["start"]
            while self._builder.take(*next(events)):
                pass
            cells.append(self._builder.finish())
        return Line("row", joined(cells, " | "), start, row, row + is_head, opens_block=is_head, cells=tuple(cells))

    def _indented(self, start: int, end: int) -> Iterator[Line]:
        """A list that was indented as a whole is code to Markdown, and a list to its author."""
        rows = self._data[start:end].decode().split("\n")
        kind: LineKind = "text" if any(_lead(row)[1] for row in rows) else "code"
        for position, row in enumerate(rows):
            if text := row.lstrip(" \t>"):
                offset = start + len(row) - len(text)
                line = self._line(kind, parse_part(text, self._formulas, self._definitions), offset, offset + 1)
                line.opens_block = not position
                yield line
            start += len(row.encode()) + 1

    def _html(self, start: int, end: int) -> Iterator[Line]:
        text, done = self._data[start:end].decode(), 0
        for table in regular_tables(text) if "<th" in text else ():
            yield from self._html_parts(start, text[done : table.start])
            start += len(text[done : table.start].encode())
            yield from self._html_rows(start, text, table)
            start, done = start + len(text[table.start : table.end].encode()), table.end
        yield from self._html_parts(start, text[done:])

    def _html_rows(self, start: int, text: str, table: HtmlTable) -> Iterator[Line]:
        done = table.start
        for row in table.rows:
            start, done = start + len(text[done : row.cells[0][0]].encode()), row.cells[0][0]
            written = (" ".join(text[first:last].replace("&nbsp;", " ").split()) for first, last in row.cells)
            cells = tuple(parse_part(each, self._formulas, self._definitions).strip() for each in written)
            at = self._row_at(start)
            first, last = at - text.count("\n", row.start, done), at + text.count("\n", done, row.end)
            yield Line("row", joined(cells, " | "), start, first, last, opens_block=row is table.rows[0], cells=cells)

    def _html_parts(self, start: int, text: str) -> Iterator[Line]:
        done = 0
        for part in _PART_OF_HTML.finditer(text):
            written = (part["name"] or "") if part["fold"] or part["named"] else part[0].lstrip(" \t>")
            if not (part["fold"] or written.strip()) or written.strip() == EMPTY_COMMENT:
                continue
            kind, skipped = _kind_of_html(part, written)
            first = (part.start("name") if part["named"] else part.end() - len(written)) + skipped
            start, done = start + len(text[done:first].encode()), first
            phrase = parse_part(written, self._formulas, self._definitions)
            line = self._line(kind, phrase, start, start)
            line.row, line.last_row = (
                line.row - text.count("\n", part.start(), first),
                line.row + text.count("\n", first, part.end()),
            )
            line.level, line.opens_block = int(part["named"][1]) if kind == "heading" else 0, False
            yield line

    def _line(self, kind: LineKind, phrase: Phrase, start: int, end: int) -> Line:
        row = self._row_at(start)
        return Line(kind, phrase, start, row, row + self._data.count(b"\n", start, end - 1 if end else 0))

    def _row_at(self, offset: int) -> int:
        """Counted from the last answer, which is near."""
        if offset >= self._offset:
            self._row += self._data.count(b"\n", self._offset, offset)
        else:
            self._row -= self._data.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._row

    def _placed(self, line: Line) -> Line:
        numbers, written = self._source.lines, self._rows[line.row]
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

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return link_definitions(self._source.text)


def _head_of(text: str) -> str:
    """Up to a heading, if both parts parse alone as they do together; otherwise empty."""
    head = text[: text.find("\n\n#", _SHORTEST_HEAD) + 1]
    return "" if "<" in head or "```" in head or "~~~" in head or "]:" in text else head


def _lead(row: str) -> tuple[str, ...]:
    """Its indent, marker and ordinal."""
    lead = LEAD.match(row)
    assert lead
    return lead.groups("")


def _kind_of_html(part: re.Match[str], written: str) -> tuple[LineKind, int]:
    """With the length of the tags for layout that it opens with."""
    if part["fold"]:
        return "fold" if part["fold"] == "details" else "unfold", 0
    if part["named"]:
        return "summary" if part["named"] == "summary" else "heading", 0
    end = 0
    while (tag := TAG.match(written, end)) and tag[2].lower() in LAYOUT_TAGS:
        end = tag.end()
    return "html" if end and not written.startswith("<li>") else "text", end
