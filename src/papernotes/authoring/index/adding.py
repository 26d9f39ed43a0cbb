"""Puts new entries at the end of a section, and gives an existing entry the link to its new note."""

import re
from collections import Counter
from collections.abc import Sequence

from papernotes.authoring.index.document import Document, Neighbour
from papernotes.authoring.index.entries import LEAD, EntryWriter, Listing, values_of, without_lead
from papernotes.authoring.index.pieces import NOTE_BUTTON, Piece, pieces_of
from papernotes.authoring.index.sections import end_of_text
from papernotes.authoring.spelling import escaped
from papernotes.common.text import title_key
from papernotes.reading.blocks import CELL_EDGE
from papernotes.reading.index.structure import ITEM
from papernotes.reading.index.tables import Table, cells
from papernotes.reading.inline import find_links
from papernotes.reading.model import Entry


def add_entries(document: Document, section: int, listings: Sequence[Listing]) -> list[Listing]:
    """Gives back those that can't be written so that they would be read right."""
    own = [entry for entry in document.papers if entry.section == section]
    run = [
        document.neighbour(entry)
        for entry in document.entries
        if own and entry.run == own[-1].run and entry.section == section
    ]
    after = run[-1].entry.last_line if run else end_of_text(document, section)
    neighbours = document.neighbours(after, section)
    writer = EntryWriter(document.path, neighbours, document.labels)
    leads = _Leads(run, neighbours, document.sections[section].code if section >= 0 else "")
    gap = [""] if _is_loose(document, neighbours) else []
    lines: list[str] = []
    notes, refused = {}, []
    for listing in listings:
        lead, number = leads.next(listing)
        # Only a link makes a paragraph an entry, but a citation in a list is one.
        leads_to_try = [lead, "- "] if not lead and listing.facts.authors else [lead]
        if written := next(filter(None, (writer.write(listing, each, number) for each in leads_to_try)), None):
            lines += [*gap, *written.lines]
            notes[written.title] = listing.note
            leads.advance(listing)
        else:
            refused.append(listing)
    if lines and not run:
        opening = (
            [""] if after and (writer.table_head or not _hugs_its_heading(document, neighbours, after, section)) else []
        )
        lines = [*opening, *writer.table_head, *lines[len(gap) :]]
    if lines:
        is_crowded = (gap or not run) and document.written(after + 1).strip()
        document.insert(after, [*lines, *([""] if is_crowded else [])], notes)
    return refused


class _Leads:
    """The indent, marker, number and id that open each new entry."""

    def __init__(self, run: list[Neighbour], neighbours: list[Neighbour], code: str) -> None:
        models = run[::-1] or neighbours[:5]
        lines = [model.lines[0] for model in models] or ["1. " if code else "- "]
        leads = [lead for line in lines if (lead := LEAD.match(line))]
        # The last entry may be nested under another.
        shapes = [re.sub(r"\d+|(?<=\[)[ xX]", "", lead[0]) for lead in leads]
        self._model = leads[shapes.index(Counter(shapes).most_common(1)[0][0])]
        numbers = [int(found[1]) for each in run if (found := re.match(r"[ \t>|#]*(\d+)\b", each.lines[0]))]
        self._all_ones = len(numbers) > 1 and set(numbers) == {1}
        self._number = len(numbers) if self._all_ones else max(numbers, default=0)
        self._code = code

    def next(self, listing: Listing) -> tuple[str, int]:
        model, number, paper_id = self._model, self._number_of(listing), listing.facts.id
        parts = {
            "number": "1" if self._all_ones else str(number),
            "box": "[x] " if listing.note else "[ ] ",
            "id": paper_id,
            "bare_id": paper_id,
        }
        lead = model[0]
        for name in sorted((name for name in parts if model[name]), key=model.start, reverse=True):
            start = model.start(name)
            is_missing = not parts[name]
            lead = lead[:start].rstrip("[*_") if is_missing else lead[:start] + parts[name] + lead[model.end(name) :]
        is_misnumbered = model["number"] and self._code and paper_id not in ("", f"{self._code}{number}")
        lead += " " if lead.endswith(").") else ""
        return lead + (f"[{paper_id}] " if is_misnumbered and not (model["id"] or model["bare_id"]) else ""), number

    def advance(self, listing: Listing) -> None:
        self._number = self._number_of(listing)

    def _number_of(self, listing: Listing) -> int:
        own = listing.facts.id.removeprefix(self._code)
        return int(own) if self._code and own.isdecimal() and not self._all_ones else self._number + 1


def _is_loose(document: Document, neighbours: list[Neighbour]) -> bool:
    """Whether a blank line goes between entries."""
    if not neighbours or neighbours[0].table_head:
        return False
    if not ITEM.fullmatch(neighbours[0].lines[0]):
        return "<li>" not in neighbours[0].lines[0]
    starts = {entry.line for entry in document.papers}
    ends = [each.entry.last_line for each in neighbours[:10]]
    return sum((end + 2 in starts and not document.visible(end + 1).strip()) - (end + 1 in starts) for end in ends) > 0


def _hugs_its_heading(document: Document, neighbours: list[Neighbour], after: int, section: int) -> bool:
    if not neighbours or min(section, neighbours[0].entry.section) < 0 or after != document.sections[section].last_line:
        return False
    return bool(document.visible(document.sections[neighbours[0].entry.section].last_line + 1).strip())


def link_entry(document: Document, entry: Entry, listing: Listing) -> bool:
    """Links it as its neighbours link to theirs, only by adding to its line. False if there is nothing to do."""
    with_notes = [each for each in document.neighbours(entry.line, entry.section) if each.note and each.entry != entry]
    ours = document.neighbour(entry)
    linking = [each for each in with_notes if each.entry.targets and bool(each.table_head) == bool(ours.table_head)]
    is_custom = bool(linking) if with_notes else not entry.facts.id
    if entry.targets or not is_custom:
        return False
    like = linking[0] if linking else None
    values = values_of(listing, document.path, like, escaped)
    pieces = pieces_of(without_lead(like.lines[0]), like, has_title=True) if like else []
    button = next((piece for piece in pieces if piece.kind == "note"), NOTE_BUTTON)
    line = document.written(entry.line)
    for changed in (
        _with_linked_title(line, entry, pieces, values["note"]),
        _with_button_in_cell(line, ours, like, button.filled(values), document),
        _with_button(line, entry, pieces, button.filled(values), is_row=bool(ours.table_head)),
    ):
        if changed:
            document.rewrite(entry.line, changed)
            now = [each for each in document.entries if each.line == entry.line]
            if len(now) == 1 and now[0].targets and now[0].facts.title == entry.facts.title:
                return True
            document.rewrite(entry.line, line)
    return False


def _with_linked_title(line: str, entry: Entry, pieces: list[Piece], target: str) -> str:
    start = line.find(entry.facts.title)
    is_free = start >= 0 and not any(link.start <= start < link.end for link in find_links(line))
    if not is_free or not any(piece.link == "note" for piece in pieces):
        return ""
    return line.replace(entry.facts.title, f"[{entry.facts.title}]({target})", 1)


def _with_button_in_cell(line: str, ours: Neighbour, like: Neighbour | None, button: str, document: Document) -> str:
    if not ours.table_head:
        return ""
    fields = Table(ours.table_head[0], document.labels).fields
    theirs = [at for at, cell in enumerate(cells(like.lines[0])) if like.entry.targets[0] in cell] if like else []
    column = fields.index("notes") if "notes" in fields else next(iter(theirs), len(fields))
    bars = [bar.start() for bar in CELL_EDGE.finditer(line)][line.lstrip().startswith("|") :]
    if column >= len(bars):
        return ""
    start = line[: bars[column]].rstrip()
    return f"{start} {button}{line[len(start) :]}"


def _with_button(line: str, entry: Entry, pieces: list[Piece], button: str, *, is_row: bool) -> str:
    """Straight after the title if the neighbours have it there, or else at the end."""
    kinds = [piece.kind for piece in pieces]
    ends = [link.end for link in find_links(line) if title_key(entry.facts.title) in title_key(link.label)]
    ends += [line.find(entry.facts.title) + len(entry.facts.title)] if entry.facts.title in line else []
    at = len(line.rstrip())
    if ends and (is_row or kinds[:2] == ["title", "note"]):
        at = len(line) - len(line[ends[0] :].lstrip('*_."”'))
    return f"{line[:at]} {button}{line[at:]}"
