"""Where a preprint appeared, from the free text that its authors gave arXiv."""

import re
from typing import NamedTuple

from papernotes.facts.dates import MONTHS
from papernotes.facts.venues import evident_venue, exact_venue, is_conference, is_journal, known_venue, labelled_venue
from papernotes.library.record import Record

_MONTH = "|".join(f"{month}|{month[:3]}" for month in MONTHS)
_YEAR = re.compile(r"(?<![\da-z:./–-])(?:19|20)\d\d(?![\d–-]|\.\d)")
_PAGES = r"[A-Za-z]{0,2}\d+(?: ?[-–]+ ?[A-Za-z]?\d+)?"
_LABELLED = {
    "volume": re.compile(r"\bvol(?:ume|\.)? ?(\d+)", re.IGNORECASE),
    "number": re.compile(r"\b(?:no\.?|number|issue) ?(\d+)", re.IGNORECASE),
    "pages": re.compile(rf"\b(?:pp?\.|pp\b|pages?|article) ?({_PAGES})", re.IGNORECASE),
}
# `35(2):e1914`, `116, 061102` and `B485 291-419`, once the year is out of the way.
_NUMBERS = re.compile(
    rf"(?<=[ .,])(?P<volume>[A-Z]?\d+)(?: ?[(.](?P<number>\d[\d-]*)\)?)?(?:[ ,:]+(?P<pages>{_PAGES}))?$"
)
_DATE = re.compile(rf"(?i)[,(] ?(?:\d\d? )?(?:{_MONTH})\.? ?(?=$|[,)])")
_EMPTY = re.compile(r"\( *\)|\b(?:doi|https?):.*", re.IGNORECASE)

_CLAUSE_END = re.compile(r";|(?<!Proc)\.(?: |$)|,(?! ?\d{4}\b)")
_ACCEPTED = re.compile(
    r"(?:(?:this (?:paper|work|article) )?(?:has been|was|is) )?"
    r"(?:accepted|published|presented|to appear|appear(?:s|ed|ing)|to be (?:published|presented)"
    r"|camera.ready|in(?= proc))"
    r"(?:(?: \w+){0,5}? (?:at|in|to|by)\b| version of| for|:)? (?:the )?(.+)",
    re.IGNORECASE,
)
_NOT_THIS_PAPER = re.compile(r"submi|review|reject|challenge|competition|extended|extension|shorter", re.IGNORECASE)
_LONGEST = 400


class Appearance(NamedTuple):
    """Plain text. With no container, the paper is only a preprint."""

    container: str = ""
    year: int = 0
    is_meeting: bool = False
    volume: str = ""
    number: str = ""
    pages: str = ""

    def put_in(self, record: Record) -> Record:
        """In place of whatever the record says of it."""
        if not self.container:
            return record
        kind, place = ("inproceedings", "booktitle") if self.is_meeting else ("article", "journal")
        gone = ("journal", "booktitle", "volume", "number", "pages")
        bare = Record(kind, record.key, {name: tex for name, tex in record.fields.items() if name not in gone})
        numbers = {"volume": self.volume, "number": self.number, "pages": self.pages}
        return bare.with_text(**{place: self.container}, **numbers, year=str(self.year or ""))


def of_journal_ref(text: str, posted: int) -> Appearance:
    """`posted` is the preprint's year, which tells a year from a page or a volume that looks like one."""
    if len(text) > _LONGEST or labelled_venue(text).name in ("", "arXiv"):
        return Appearance()
    if all(venue := exact_venue(text)):
        return Appearance(venue.name, venue.year, not is_journal(venue.name))
    if not (years := list(_YEAR.finditer(text))):
        return Appearance()
    year = min(years, key=lambda each: (text[each.start() - 1 : each.start()] != "(", abs(int(each[0]) - posted)))
    rest, numbers = _EMPTY.sub(" ", _DATE.sub("", f"{text[: year.start()]} {text[year.end() :]}")), {}
    if labelled := {name: found for name, pattern in _LABELLED.items() if (found := pattern.search(rest))}:
        numbers = {name: found[1] for name, found in labelled.items()}
        rest = rest[: min(found.start() for found in labelled.values())]
    elif found := _NUMBERS.search(rest := rest.rstrip(" .,;:)")):
        numbers, rest = found.groupdict(""), rest[: found.start()]
    elif rest.count("(") > rest.count(")"):
        rest += ")"
    name = re.sub(r"^[Ii]n:? |, PMLR$", "", " ".join(rest.split()).replace(" ,", ",").strip(" ,;:"))
    if not any(map(str.isalpha, name)):
        return Appearance()
    return Appearance(name, int(year[0]), is_meeting(name), **numbers)


def of_comment(text: str) -> Appearance:
    """Only a plain statement with a year counts: not "submitted to", nor "an extended version of"."""
    for clause in map(str.strip, _CLAUSE_END.split(text[:_LONGEST])):
        if _NOT_THIS_PAPER.search(clause):
            continue
        venue = exact_venue(clause)
        if not venue.name and (accepted := _ACCEPTED.match(clause)):
            venue = known_venue(accepted[1])
            venue = venue if venue.name else evident_venue(accepted[1])
        if all(venue) and venue.name != "arXiv":
            return Appearance(venue.name, venue.year, not is_journal(venue.name))
    return Appearance()


def is_meeting(container: str) -> bool:
    if re.match(r"(?i)proceedings of the (?:ieee$|national academy|royal society|acm on|vldb)", container):
        return False
    return is_conference(container) or (not is_journal(container) and is_conference(known_venue(container).name))
