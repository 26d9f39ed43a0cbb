"""The first lines of a note, as the header's rules see them, and what those rules return."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common import limits
from papernotes.common.identifiers import is_web_address
from papernotes.facts.claims import Claim, Finding, made_by
from papernotes.facts.fields import Labels, read_field, rule_of
from papernotes.facts.typed_entry import typed_entry_claims
from papernotes.facts.venues import known_venue
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import OBJECT, Mark, Phrase
from papernotes.reading.labelled import Labelled, labelled_in

_END = Line("code", Phrase(), 0, 1 << 40, 1 << 40)
_STARTS_A_HEADER_LINE = ("[", "http", "read ", "♥", "tldr", "tl;dr")


class HeaderStatement(Struct, frozen=True, gc=False):
    """A line, or a part of one, with what a rule has read in it."""

    rule: str
    said: Labelled
    finding: Finding
    line: int
    last_line: int

    @property
    def claims(self) -> list[Claim]:
        said = self.said
        whole = typed_entry_claims({said.label: said.value.plain}) if said.field == "venue" else []
        return made_by(rule_of(said.label, self.rule), [*self.finding.claims, *whole], self.line, self.last_line)


class Match(Struct, frozen=True, gc=False):
    """What a rule has read. It takes the line that it was given, and all others down to `last`."""

    values: list[tuple[Labelled, Finding]]
    first: "HeaderLine"
    """The line on which the values start."""
    last: "HeaderLine"

    def statements(self, rule: str) -> list[HeaderStatement]:
        span = self.first.line.number, self.last.line.last_number
        return [HeaderStatement(rule, said, finding, *span) for said, finding in self.values]


class HeaderRule(NamedTuple):
    """A function that reads one form of header line, with the name by which `notes explain` calls it."""

    name: str
    read: Callable[["HeaderLine"], Match | None]


class FirstLines:
    """The lines of a note that say something, by position. Horizontal rules, figures and `[TOC]` aren't among them."""

    def __init__(self, document: Document, labels: Labels, lines: Sequence[Line] = ()) -> None:
        """Given `lines`, it stands for that section of the document."""
        self.document, self.labels, self.is_a_section = document, labels, bool(lines)
        self.dividers: list[Line] = []
        self._lines: list[Line] = []
        self._unread = iter(lines or document.lines())
        self._labelled: dict[int, list[Labelled]] = {}

    def __getitem__(self, at: int) -> Line:
        """Past the end there is only code, which no rule takes."""
        while len(self._lines) <= at < limits.HEADER_LINES and (line := next(self._unread, None)):
            text = line.phrase.text.replace(OBJECT, "").strip()
            if line.kind == "rule" or text == "~" or (line.kind == "row" and not text.strip(" |")):
                self.dividers.append(line)
            elif len(text) > limits.METADATA_LINE_CHARACTERS:
                self._lines.append(replace(line, phrase=Phrase("…"), cells=()))
            elif text.lower() not in ("", "[toc]") or line.kind not in ("text", "html"):
                self._lines.append(line)
        return self._lines[at] if 0 <= at < len(self._lines) else _END

    def has(self, at: int) -> bool:
        return self[at] is not _END

    def labelled(self, at: int) -> list[Labelled]:
        if at not in self._labelled:
            self._labelled[at] = labelled_in(self[at], self.labels)
        return self._labelled[at]


class Above(Struct, frozen=True, gc=False):
    """What the front matter and the lines above a line have said."""

    title: str = ""
    has_authors: bool = False


class HeaderLine:
    """A line at the top of a note. A rule looks at it and at its neighbours, and returns its `claims` or None."""

    def __init__(self, top: FirstLines, at: int) -> None:
        self.top, self.at, self.labels, self.above = top, at, top.labels, Above()
        self.line = top[at]
        self.phrase = self.line.phrase
        self.is_heading = self.line.kind == "heading"
        self.is_text = self.line.kind in ("text", "html")
        self._next: HeaderLine | None = None

    @property
    def text(self) -> str:
        """The words that a reader sees, without any markup."""
        return self.phrase.plain

    def claims(self, **values: object) -> Match:
        """Take the line, and read each value as if it stood after that label, as in `claims(venue="ICCV 2019")`."""
        return self.labelled_match(
            [Labelled(self.labels.any_field(name), name, _phrase(each)) for name, each in values.items()]
        )

    def labelled_match(self, found: list[Labelled], last: "HeaderLine | None" = None) -> Match:
        """Take the lines from this one to `last`, and leave each value to the reader of its field."""
        return Match([(each, read_field(each.field, each.value)) for each in found], self, last or self)

    def match(self, said: Labelled, finding: Finding) -> Match:
        """Take the line, with claims that the rule has made itself."""
        return Match([(said, finding)], self, self)

    def __bool__(self) -> bool:
        """There is always a `next`, which is false past the end."""
        return self.line is not _END

    @property
    def next(self) -> "HeaderLine":
        self._next = self._next or HeaderLine(self.top, self.at + 1)
        return self._next

    @property
    def goes_on(self) -> bool:
        """Whether another line comes straight after this one."""
        return self.next.line.follows(self.line)

    @property
    def labelled(self) -> list[Labelled]:
        return self.top.labelled(self.at)

    @property
    def has_field(self) -> bool:
        # Only the first label of a line may be unknown.
        return bool((found := self.labelled) and found[-1].field)

    @property
    def has_peer(self) -> bool:
        """Whether a later heading is as high as this one."""
        later = (line for line in self.top.document.lines(below=self.line) if line.kind == "heading")
        return any(line.level <= self.line.level for line in later)

    @cached_property
    def stands_alone(self) -> bool:
        """Whether the line is more than the start of a paragraph."""
        below = self.next
        if self.is_heading or not self.goes_on or self.line.ends_in_break or not below.is_text:
            return True
        starts_like_a_header = below.phrase.opening("link") or below.phrase.text.lower().startswith(
            _STARTS_A_HEADER_LINE
        )
        return bool(below.labelled or starts_like_a_header or (below.line.opens_block and not self.line.is_item))

    @cached_property
    def is_unlabelled(self) -> bool:
        """Whether it is text with no label, or a heading that was chosen for its look and opens no section."""
        if not self.is_heading:
            return self.is_text and not self.labelled
        level, text = self.line.level, self.phrase.text
        may_be_byline = " et al" in text or text.count(", ") + (" - " in text) > 1 or all(known_venue(text))
        return self.at > 0 and level > 1 and may_be_byline and (self.next.is_heading or not self.has_peer)


def _phrase(value: object) -> Phrase:
    if isinstance(value, Phrase):
        return value
    each = value if isinstance(value, list | tuple) else [value]
    typed = ", ".join(str(part) for part in each if part is not None)
    return Phrase(typed, (Mark("address", 0, len(typed), typed),) if is_web_address(typed) else ())
