"""One author writes one way, so the whole collection settles what a single note leaves open."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.text import title_key
from papernotes.facts.claims import Claim, Strength, made_by
from papernotes.facts.dates import NoSuchDateError, evident_order, in_order
from papernotes.facts.resolver import claims_in
from papernotes.facts.titles import is_named_by_its_folder, reads_as_a_title
from papernotes.reading.model import Note, SetAside

_YEAR_AND_MONTH = re.compile(r"(1[2-9]|2\d)(?:0[1-9]|1[0-2])[ _-]+[^\W\d_]")
_OF_THE_PAPER = ("authors", "et_al", "venue", "year", "arxiv", "doi", "link")


def with_habits(notes: dict[SourcePath, Note]) -> dict[SourcePath, Note]:
    settled = _with_months_in_names(notes)
    texts = [note for note in notes.values() if note.kind == "paper" or is_named_by_its_folder(note.path)]
    for path, aside in _writer_as_author(texts):
        note, lost = settled[path], aside.claim
        kept = [claim for claim in note.claims if claim != lost and claim.given != (lost.field, lost.value)]
        settled[path] = replace(note.with_claims(kept), set_aside=(*note.set_aside, aside))
    settled |= _second_notes([settled[note.path] for note in texts])
    # A sentence with which several notes open is their template's, and sums up none of them.
    uses = Counter(note.excerpt for note in notes.values() if note.excerpt)
    return settled | {path: replace(note, excerpt="") for path, note in settled.items() if uses[note.excerpt] >= 4}


def _with_months_in_names(notes: dict[SourcePath, Note]) -> dict[SourcePath, Note]:
    """`2004 Fast Kites` is from April 2020 where other names start with `1803` or `2106`."""
    starts = {path: start for path in notes if (start := _YEAR_AND_MONTH.match(path.rpartition("/")[2]))}
    changed = dict(notes)
    for path, start in starts.items() if len({each[1] for each in starts.values()} - {"20"}) > 1 else ():
        title = notes[path].file_facts.title.removeprefix(start[0][:4]).lstrip(" _-")
        claims = [Claim("title", title), Claim("year", 2000 + int(start[1]))]
        changed[path] = notes[path].with_file_claims(made_by("month in the file name", claims))
    return changed


def _writer_as_author(notes: list[Note]) -> Iterator[tuple[SourcePath, SetAside]]:
    """On a blog, `author` is one name that comes again and again."""
    stated = [(note, claim) for note in notes for claim in _claimed(note, "authors", "front matter")]
    stated = [(note, claim) for note, claim in stated if claim.strength is not Strength.STATED]
    alone: Counter[object] = Counter(
        claim.value for note, claim in stated if isinstance(claim.value, tuple) and len(claim.value) == 1
    )
    repeated = sum(count for count in alone.values() if count >= 3 or count == len(stated) > 1)
    if repeated * 5 >= len(stated) * 3:
        for note, claim in stated:
            # One scholar may well have written many of the papers. Then the keys beside it describe the paper too.
            is_a_record = any(_claimed(note, field, "front matter") for field in ("year", "venue", "doi"))
            if alone[claim.value] and not is_a_record and not (note.facts.et_al and note.facts.authors == claim.value):
                yield note.path, SetAside(claim, "writer", "here 'author' is who wrote the note")


def _second_notes(notes: list[Note]) -> Iterator[tuple[SourcePath, Note]]:
    """A card that only has a long title shares the facts of the one full note with that title."""
    twins: dict[str, list[Note]] = defaultdict(list)
    for note in (each for each in notes if reads_as_a_title(each.title)):
        twins[title_key(note.title)].append(note)
    for sharing in (each for each in twins.values() if len(each) > 1):
        full = [note for note in sharing if note.facts.authors or note.facts.arxiv or note.facts.doi]
        for note in sharing if len(full) == 1 else ():
            if note is not full[0] and note.facts.year in (0, full[0].facts.year):
                claims = claims_in(full[0].facts, "other note", full[0].path)
                yield note.path, note.with_claims([*note.claims, *(c for c in claims if c.field in _OF_THE_PAPER)])


def _claimed(note: Note, field: str, rule: str) -> list[Claim]:
    return [claim for claim in note.claims if claim.field == field and claim.rule == rule][:1]


def settle_order_of_dates(papers: list[Paper]) -> None:
    """`03/04/2019` is read in the order that the collection's other dates show, if they agree."""
    written = defaultdict(list)
    for paper in papers:
        if paper.facts.date_as_written:
            written[evident_order(paper.facts.date_as_written)].append(paper)
    orders = [order for order in written if order]
    for paper in written[None] if len(orders) == 1 else ():
        with suppress(NoSuchDateError):
            date, (path, line) = in_order(paper.facts.date_as_written, orders[0]), paper.place_of("date")
            paper.add(made_by("order of other dates", [Claim("date", date)], line, path=path))
