"""The first lines of a note, and what the header's rules make of them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common import limits
from papernotes.facts.claims import Finding
from papernotes.facts.fields import Labels, read_field
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import OBJECT, Phrase
from papernotes.reading.labelled import Labelled, labelled_in

_END = Line("code", Phrase(), 0, 1 << 40, 1 << 40)


class Statement(Struct, frozen=True, gc=False):
    """A line, or a part of one, that a rule has read."""

    rule: str
    said: Labelled
    finding: Finding
    line: int
    last_line: int


class Match(Struct, frozen=True, gc=False):
    statements: list[Statement]
    after: int
    """The position after the last line that it took."""


class Top:
    """The lines that say something, by position. Rules, figures and `[TOC]` aren't among them."""

    def __init__(self, document: Document, labels: Labels, lines: Sequence[Line] = ()) -> None:
        """With `lines`, it is the top of that section."""
        self.document, self.labels = document, labels
        self.rules: list[Line] = []
        self._lines: list[Line] = []
        self._unread = iter(lines or document.lines())
        self._labelled: dict[int, list[Labelled]] = {}

    def __getitem__(self, at: int) -> Line:
        """Past the end there is only code, which no rule takes."""
        if 0 <= at < len(self._lines):
            return self._lines[at]
        while len(self._lines) <= at < limits.HEADER_LINES and (line := next(self._unread, None)):
            text = line.phrase.text.replace(OBJECT, "").strip()
            if line.kind == "rule" or text == "~" or (line.kind == "row" and not text.strip(" |")):
                self.rules.append(line)
            elif len(text) > limits.METADATA_LINE_CHARACTERS:
                self._lines.append(replace(line, phrase=Phrase("…"), cells=()))
            elif len(text) > len("[toc]") or text.lower() not in ("", "[toc]") or line.kind not in ("text", "html"):
                self._lines.append(line)
        return self._lines[at] if 0 <= at < len(self._lines) else _END

    def has(self, at: int) -> bool:
        return self[at] is not _END

    def is_text(self, at: int) -> bool:
        return self[at].kind in ("text", "html")

    def is_heading(self, at: int) -> bool:
        return self[at].kind == "heading"

    def goes_on(self, at: int) -> bool:
        """Whether another line comes straight after this one."""
        return self[at + 1].follows(self[at])

    def labelled(self, at: int) -> list[Labelled]:
        if at not in self._labelled:
            self._labelled[at] = labelled_in(self[at], self.labels)
        return self._labelled[at]

    def has_field(self, at: int) -> bool:
        found = self.labelled(at)
        return bool(found and found[-1].field)  # Only the first of a line may be unknown.

    def has_peer(self, heading: Line) -> bool:
        """Whether a later heading is as high as this one."""
        later = (line for line in self.document.lines() if line.kind == "heading" and line.row > heading.row)
        return any(line.level <= heading.level for line in later)

    def match(self, found: list[Labelled], at: int, after: int) -> Match:
        """Of labelled values, whose fields' own readers know what they say."""
        span = self[at].number, self[max(after - 1, at)].last_number
        return Match([Statement("header", each, read_field(each.field, each.value), *span) for each in found], after)
