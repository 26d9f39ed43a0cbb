"""The meetings of a reading group, from the lists and tables that name presenters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.dates import NoSuchDateError, Order, evident_order, in_order, needs_order, read_date
from papernotes.facts.model import Facts
from papernotes.reading.model import Note, Slot, date_of

_WEEKDAY_OR_HOUR = re.compile(
    r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?|[(（]\D{1,3}[)）]"
    r"|(?:\bat |@ ?|(?<=\d)T)?(?<![\d/.-])(?:\d\d?[-–])?\d\d?(?::\d\d| ?[ap]m\b).*"
)


class Talk(NamedTuple):
    title: str
    """As the schedule has it."""
    presenters: str
    link: str
    paper: Paper | None
    """None for a topic that is no paper, such as a tutorial."""


class Meeting(NamedTuple):
    date: str
    talks: list[Talk]


def find_meetings(notes: Mapping[SourcePath, Note], papers: Iterable[Paper]) -> list[Meeting]:
    """List a meeting for each day that a schedule names, the earliest first."""
    if not (schedules := list(_schedules(notes))):
        return []
    listed = {(path, entry.line, entry.facts.title): paper for paper in papers for path, entry in paper.listings}
    days: dict[str, dict[object, Talk]] = defaultdict(dict)
    for note, dated in schedules:
        named: dict[int, list[Facts]] = defaultdict(list)
        for entry in note.entries:
            named[entry.line].append(entry.facts)
        for slot, day in dated:
            for facts in named[slot.line] or [Facts()]:
                paper = listed.get((note.path, slot.line, facts.title))
                # A row with neither is a holiday, or a free slot.
                if day and (paper or _presenters(slot)):
                    title = facts.title or (paper.facts.title if paper else "")
                    talk = Talk(title, _presenters(slot), facts.link, paper)
                    days[day].setdefault((paper or title, talk.presenters), talk)
    return [Meeting(day, list(days[day].values())) for day in sorted(days)]


def unclear_dates(notes: Mapping[SourcePath, Note]) -> Iterator[Problem]:
    """Report each schedule once, since its dates are all written one way. "TBD" is no date."""
    for note, dated in _schedules(notes):
        if unclear := [slot for slot, day in dated if not day and any(map(str.isdigit, slot.when))]:
            others = f", and {len(unclear) - 1} more" * (len(unclear) > 1)
            message = f"can't tell which day '{unclear[0].when}' is, so the calendar lacks this row{others}"
            yield Problem(note.path, unclear[0].line, "warning", "meeting-date", message, "write it like 2019-07-25")


def _schedules(notes: Mapping[SourcePath, Note]) -> Iterator[tuple[Note, list[tuple[Slot, str]]]]:
    """Give each file that has a schedule, and each slot of it with its day, if that is clear."""
    for note in notes.values():
        if note.kind != "paper" and (slots := [slot for slot in note.slots if not slot.is_cancelled]):
            dates = [_WEEKDAY_OR_HOUR.sub("", slot.when).strip(" ,()（）") for slot in slots]
            orders = {evident_order(date) for date in dates if needs_order(date)} - {None}
            order = orders.pop() if len(orders) == 1 else None
            days = (
                _day(date or date_of(note.sections, slot.section), order)
                for slot, date in zip(slots, dates, strict=True)
            )
            yield note, list(zip(slots, days, strict=True))


def _day(date: str, order: Order | None) -> str:
    try:
        day = in_order(date, order) if order and needs_order(date) else read_date(date)
    except NoSuchDateError:
        return ""
    return day if len(day) == len("2019-07-25") else ""


def _presenters(slot: Slot) -> str:
    """A dash in the cell names nobody."""
    return slot.presenters if any(map(str.isalpha, slot.presenters)) else ""
