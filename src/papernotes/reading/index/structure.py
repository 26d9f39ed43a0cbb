"""Walks the lines of an index, and finds its sections and whatever may be an entry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.common import limits
from papernotes.common.text import words
from papernotes.facts.claims import claim, made_by, venue_claims
from papernotes.facts.fields import Labels
from papernotes.facts.links import is_scholarly
from papernotes.facts.titles import reads_as_a_title
from papernotes.facts.venues import exact_venue
from papernotes.facts.vocabulary import OTHER_LIST_HEADING, REFERENCE_HEADINGS, is_note_word, label_key
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import Phrase
from papernotes.reading.index.entry import further_parts, main_parts
from papernotes.reading.index.extras import may_be_note
from papernotes.reading.index.items import Item, item_at, item_under_heading, with_details
from papernotes.reading.index.lines import is_detail, names_a_group, names_a_paper
from papernotes.reading.index.outline import BARE_RANK, Outline
from papernotes.reading.index.parts import EntryPart, resolve_parts
from papernotes.reading.index.tables import Table
from papernotes.reading.labelled import find_labelled
from papernotes.reading.model import Entry, Section, Slot, section_lineage

_NUMBERED_REFERENCE = re.compile(r"\[\d{1,3}\] \S")
_LOG_HEADING = re.compile(
    r"^(?:news|updates|change ?log|log|what'?s new|更新(?:日志|记录)?|日志)$"
    r"|^(?:recent|latest|last)(?:ly)? (?:update|change|add)|^最[新近].{0,8}更新|(?:update|更新).{0,3}\d{4}"
)
_END = Line("rule", Phrase(), 0, 1 << 40, 1 << 40)


class IndexContents(NamedTuple):
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()
    slots: tuple[Slot, ...] = ()


def read_index(document: Document, labels: Labels, *, is_outline: bool = False) -> IndexContents:
    """Find a document's sections and entries. In a book's outline, an item with others under it is a chapter."""
    walker = _Walker([*_lines_to_walk(document), _END], labels, is_outline)
    walker.walk()
    return IndexContents(tuple(walker.outline.sections), tuple(walker.entries), tuple(walker.slots))


def _lines_to_walk(document: Document) -> Iterator[Line]:
    # Where the text cites `[1]`, lines that start so are its references and no list of papers.
    lists_by_number = sum(line.phrase.text.count("[1]") for line in document.lines()) <= 1
    for line in document.lines():
        if len(line.phrase.text) <= limits.METADATA_LINE_CHARACTERS:
            is_numbered = lists_by_number and not line.marker and _NUMBERED_REFERENCE.match(line.phrase.text)
            yield replace(line, marker="-") if is_numbered and line.kind == "text" else line


class _Walker:
    """Walks the lines of an index. Each method takes a position among them, and returns the one to go on from."""

    def __init__(self, lines: list[Line], labels: Labels, is_outline: bool) -> None:
        self.lines, self.labels, self._is_outline = lines, labels, is_outline
        self.outline = Outline()
        self.entries: list[Entry] = []
        self.slots: list[Slot] = []
        self.run = 0

    def walk(self) -> None:
        at = 0
        while at < len(self.lines):
            line = self.lines[at]
            if line.kind == "heading" and not (line.is_quoted and self.entries):
                at = self._heading(at)
            elif line.kind == "row":
                at = self._table(at)
            elif line.kind == "text":
                at = self._list(at) if line.is_item else self._paragraph_line(at)
            else:
                self._other(line)
                at += 1

    def _other(self, line: Line) -> None:
        if line.kind == "fold":
            self.outline.open_details(line)
        elif line.kind == "unfold":
            self.outline.close_details(line)
        elif line.kind == "summary":
            self.outline.name_details(line)
        self.run += line.kind not in ("rule", "code")

    def _heading(self, at: int) -> int:
        line = self.lines[at]
        self.run += 1
        if line.level > 1 and names_a_paper(line.phrase):
            self.outline.close(line.level)
            self._add(item := item_under_heading(self.lines, at, self.labels))
            return item.after
        if not any(found.field == "authors" and found.value for found in find_labelled(line.phrase, self.labels)):
            self.outline.open(line.phrase.plain, line.level, line)
        return at + 1

    def _table(self, at: int) -> int:
        self.run += 1
        table = Table(self.lines[at].cells, self.labels)
        while (row := self.lines[at := at + 1]).kind == "row" and not row.opens_block:
            when, presenters = table.typed("date", row.cells), table.typed("presenters", row.cells)
            for parts in table.entries(row.cells):
                self._keep(parts, row, row, is_called_a_paper=table.names_papers and bool(presenters or not when))
            if table.is_schedule:
                is_cancelled = table.is_cancelled(row.cells)
                self.slots.append(Slot(row.number, self.outline.current, when, presenters, is_cancelled))
        self.run += 1
        return at

    def _paragraph_line(self, at: int) -> int:
        line, below = self.lines[at], self.lines[at + 1]
        if names_a_paper(line.phrase):
            self._add(item := item_at(self.lines, at))
            return item.after
        is_alone = not at or not line.follows(self.lines[at - 1])
        if (below.is_item or below.kind == "row") and is_alone and not line.marker and names_a_group(line):
            self.outline.open(line.phrase.plain, BARE_RANK, line)
        self.run += 1
        return at + 1

    def _list(self, at: int) -> int:
        self.run += 1
        items = []
        while self.lines[at].is_item:
            items.append(item_at(self.lines, at))
            at = items[-1].after
        if all(item.ordinal == 1 for item in items):
            items = [replace(item, ordinal=ordinal) for ordinal, item in enumerate(items, 1)]
        position = 0
        while position < len(items):
            position = self._read_item(items, position)
        self.outline.close(BARE_RANK + 1)
        self.run += 1
        return at

    def _read_item(self, items: list[Item], position: int) -> int:
        item = items[position]
        line, end = item.first, position + 1
        rank = BARE_RANK + 1 + line.indent
        self.outline.close(rank)
        has_items_below = end < len(items) and items[end].first.indent > line.indent + 1
        links = item.phrase.links if self._is_outline else ()
        if len(links) == 1 and (self._is_own_entry(items[end]) if has_items_below else may_be_note(links[0].url)):
            self._add(item)
            self.outline.open(links[0].label, rank, line, links[0].url or ".")
            return end
        while end < len(items) and items[end].first.indent > line.indent + 1 and not self._is_own_entry(items[end]):
            end += 1
        has_entries_below = end < len(items) and items[end].first.indent > line.indent + 1
        if has_entries_below and not item.phrase.links and len(words(item.phrase.text)) <= 10:
            # Further lines describe the category, and stay as its text.
            self.outline.open(line.phrase.plain, rank, line)
            return position + 1
        self._add(with_details(item, items[position + 1 : end]))
        return end

    def _is_own_entry(self, item: Item) -> bool:
        return names_a_paper(item.phrase) and not any(found.field for found in find_labelled(item.phrase, self.labels))

    def _add(self, item: Item) -> None:
        if is_detail(item.first, self.labels) and not any(is_note_word(link.label) for link in item.phrase.links):
            return
        parts = list(main_parts(item.phrase))
        if item.ordinal and (code := self.outline.code):
            parts.append(EntryPart(claim("id", f"{code}{item.ordinal}")))
        for phrase in item.more:
            parts += further_parts(phrase, self.labels)
        self._keep(parts, item.first, item.last)

    def _keep(self, parts: Iterable[EntryPart], first: Line, last: Line, *, is_called_a_paper: bool = False) -> None:
        found, section = resolve_parts(parts), self.outline.current
        facts, sections = found.facts, self.outline.sections
        outwards = [sections[at] for at in reversed(section_lineage(sections, section))]
        if not (found.targets or facts.arxiv or any(map(str.isalpha, facts.title))):
            return
        is_cited = found.scholarly or (is_called_a_paper and reads_as_a_title(facts.title))
        entry = replace(
            found,
            line=first.number,
            last_line=last.last_number,
            section=section,
            run=self.run,
            scholarly=is_cited,
            is_aside=_is_aside(found, first, outwards),
        )
        venue = next(filter(all, (exact_venue(each.name) for each in outwards)), None)
        if venue and (is_cited or found.targets) and not facts.venue and facts.year in (0, venue.year):
            entry = entry.with_claims(made_by("heading over the entry", venue_claims(venue)))
        self.entries.append(entry)


def _is_aside(found: Entry, line: Line, outwards: Sequence[Section]) -> bool:
    is_in_a_log = any(_LOG_HEADING.search(label_key(each.name)) for each in outwards if not each.date)
    if found.targets:
        return is_in_a_log
    heading, link = label_key(outwards[0].name) if outwards else "", line.phrase.opening("link")
    is_of_other_things = is_in_a_log or OTHER_LIST_HEADING.fullmatch(heading)
    is_sure = found.facts.arxiv or is_scholarly(found.facts.link)
    is_in_contents = link and link.target.startswith("#")
    return bool(is_in_contents or heading in REFERENCE_HEADINGS or (is_of_other_things and not is_sure))
