"""The first lines of a note, and the questions that reading a header asks of them."""

import re
from typing import NamedTuple

from papernotes.common import limits
from papernotes.facts.labels import Labels
from papernotes.reading.blocks import HEADING, UNDERLINE, heading_text
from papernotes.reading.metadata.labelled import Labelled, find_labelled

_HTML_HEADING = re.compile(r"<h([12])\b[^<>]*>(.*)</h\1>")
_QUOTE_OR_BULLET = re.compile(r"[ \t>]*(?:[-*+•][ \t]+)?")
_FILLER = re.compile(r"[ \t>]*|[ \t]*(?:[-*_][ \t]*){3,}|\|?[ |:-]+\|?|<br ?/?>")
_STAYS_IN_PLACE = re.compile(
    r"\s*(?:\[toc\]|\[?!\[.*\)|</?(?:img|center|div|p|a)\b[^<>]*>(?:\s*<[^<>]*>)*)\s*", re.IGNORECASE
)
_MOST_LINES = 120


class Heading(NamedTuple):
    level: int
    text: str
    after: int


class TopLines:
    """Positions count from the first line that isn't blank."""

    def __init__(self, text: str, labels: Labels) -> None:
        self.labels = labels
        self._skipped = len(text) - len(text.lstrip("\n"))
        *self._lines, self._rest = (text[self._skipped :] + "\n").split("\n", _MOST_LINES)
        self._kept = list(self._lines)
        self._labelled: dict[int, list[Labelled]] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, at: int) -> str:
        line = self._lines[at] if 0 <= at < len(self._lines) else ""
        return line if len(line) <= limits.METADATA_LINE_CHARACTERS else "…"

    def number(self, at: int) -> int:
        return self._skipped + at + 1

    def text(self, at: int) -> str:
        """Without the marks of a quote or a list."""
        return _QUOTE_OR_BULLET.sub("", self[at], count=1).strip()

    def is_filler(self, at: int) -> bool:
        return bool(_FILLER.fullmatch(self[at]))

    def next_content(self, at: int) -> int:
        """Past blank lines, rules, figures and `[TOC]`."""
        while at < len(self._lines) and (self.is_filler(at) or _STAYS_IN_PLACE.fullmatch(self[at])):
            at += 1
        return at

    def heading(self, at: int) -> Heading | None:
        line = self[at]
        if match := HEADING.fullmatch(line):
            return Heading(len(match[1]), heading_text(match[2]), at + 1)
        if match := _HTML_HEADING.fullmatch(line.strip()):
            return Heading(int(match[1]), match[2], at + 1)
        if (under := UNDERLINE.fullmatch(self[at + 1])) and line.strip() and not self.labelled(at):
            return Heading(1 if under[1][0] == "=" else 2, line.strip(), at + 2)
        return None

    def has_peer(self, heading: Heading) -> bool:
        """Whether a later heading is as high as this one."""
        later = "\n".join(["", *self._lines[heading.after :], self._rest])
        return bool(re.search(rf"\n#{{1,{heading.level}}} ", later))

    def labelled(self, at: int) -> list[Labelled]:
        if at not in self._labelled:
            self._labelled[at] = find_labelled(self[at], self.labels)
        return self._labelled[at]

    def field_follows(self, at: int) -> bool:
        return any(found.field for found in self.labelled(self.next_content(at)))

    def remove(self, start: int, end: int) -> None:
        for at in range(start, min(end, len(self._kept))):
            if not _STAYS_IN_PLACE.fullmatch(self[at]):
                self._kept[at] = ""

    def is_removed(self, at: int) -> bool:
        return bool(self[at].strip()) and not self._kept[at]

    def remaining_text(self) -> str:
        """With blank lines where the removed ones were."""
        return "\n" * self._skipped + "\n".join([*self._kept, self._rest])
