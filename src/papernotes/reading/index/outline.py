"""The nesting of an index's sections: headings, `<details>`, and bare words over a list."""

import re

from msgspec.structs import replace

from papernotes.common.text import undecorated
from papernotes.facts.dates import date_or_nothing, month_number, short_month, start_of_range
from papernotes.markdown.lines import Line
from papernotes.markdown.transforms.emoji import with_emoji
from papernotes.markdown.transforms.headings import EXPLICIT_ANCHOR, Anchors
from papernotes.reading.model import Section

BARE_RANK = 7
"""Headings rank 1 to 6. A bare paragraph ranks below them, and a list item lower still."""

_SCOPE = 0
_LETTER = re.compile(r"(?:\[([A-Z]{1,2})\]|\(([A-Z])\)|([A-Z])[.)])\s+(?=\S)")
_COUNT = re.compile(r"\s?[(（\[]\d{1,3}(?: ?(?:papers?|篇)|/\d+)?[)）\]]$")
_NUMBERING = re.compile(
    r"^(?:0\d[ ._-]+|\d{1,2}(?:\.\d{1,2})*(?:[.)]\s+|、)|\d{1,2}(?:\.\d{1,2})+\s+|[一二三四五六七八九十]+、)"
)
_ASIDE = re.compile(r" \([^()]*\)$")
_BEFORE_DATE = re.compile(
    r"^(?:added|read|updated?|week of|papers? (?:of|from|read in))(?: on| in)?:?\s+", re.IGNORECASE
)


def category_name(text: str) -> str:
    """Return a heading without its emoji, its numbering, its count of papers or a closing colon."""
    name = undecorated(_COUNT.sub("", with_emoji(text).strip().rstrip(":：")))
    return undecorated(_NUMBERING.sub("", name)) or name


class Outline:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self._open: list[tuple[int, int]] = []
        self._fold_starts: list[int] = []
        self._anchors = Anchors()

    @property
    def current(self) -> int:
        return next((position for _, position in reversed(self._open) if position >= 0), -1)

    @property
    def code(self) -> str:
        return self.sections[self.current].code if self.current >= 0 else ""

    def close(self, rank: int) -> None:
        """End the open sections of this rank and below, within the innermost `<details>`."""
        while self._open and self._open[-1][0] >= rank:
            self._open.pop()

    def open(self, written: str, rank: int, line: Line, target: str = "") -> None:
        self.close(rank)
        self._open.append((rank, self._add(written, line, level=rank if rank < BARE_RANK else 0, target=target)))

    def open_details(self, line: Line) -> None:
        self.close(BARE_RANK)
        self._open.append((_SCOPE, -1))
        self._fold_starts.append(line.number)

    def name_details(self, summary: Line) -> None:
        if self._open and self._open[-1] == (_SCOPE, -1):
            name, target = summary.phrase.plain, next((link.url for link in summary.phrase.links), "")
            self._open[-1] = (_SCOPE, self._add(name, summary, target=target, fold_start=self._fold_starts[-1]))

    def close_details(self, line: Line) -> None:
        if self._fold_starts:
            self._fold_starts.pop()
            self.close(_SCOPE + 1)
            if (at := self._open.pop()[1]) >= 0:
                self.sections[at] = replace(self.sections[at], fold_end=line.number)

    def _date_of(self, heading: str) -> str:
        text = _BEFORE_DATE.sub("", _ASIDE.sub("", _COUNT.sub("", undecorated(heading))).rstrip(":： "))
        if (month := month_number(text)) and self.current >= 0:
            return date_or_nothing(f"{self.sections[self.current].name.rstrip('年 ')}-{month}")
        date = date_or_nothing(text) or date_or_nothing(" ".join(text.split()[::-1])) or start_of_range(text)
        return date or ("" if text.isdigit() else short_month(text))

    def _add(self, written: str, line: Line, *, level: int = 0, target: str = "", fold_start: int = 0) -> int:
        explicit = EXPLICIT_ANCHOR.search(written)
        text = written[: explicit.start()].strip() if explicit else written
        anchor = explicit[1] if explicit else self._anchors.take(text) if level else ""
        name = category_name(text)
        letter = _LETTER.match(name)
        code = next(filter(None, letter.groups())) if letter else ""
        date = self._date_of(text)
        name = _COUNT.sub("", text) if date else name[letter.end() :] if letter else name
        count = _COUNT.search(text)
        section = Section(name, line.number, line.last_number, self.current, anchor, code, date, target, level)
        as_typed = {"letter": letter[0] if letter else "", "count": count[0].strip() if count else ""}
        self.sections.append(replace(section, fold_start=fold_start, **as_typed))
        return len(self.sections) - 1
