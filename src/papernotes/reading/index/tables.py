"""Tables of papers, whose head says what each cell holds."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from papernotes.common.text import words
from papernotes.facts.claims import claim
from papernotes.facts.fields import Labels
from papernotes.facts.links import button_claims, is_scholarly
from papernotes.facts.vocabulary import OTHER_LINK_WORDS, is_link_word, label_key
from papernotes.markdown.phrase import InlineLink, Phrase
from papernotes.reading.header.without_labels import is_only_links
from papernotes.reading.index.entry import labelled_parts, main_parts, own_parts
from papernotes.reading.index.extras import may_be_note
from papernotes.reading.index.parts import EntryPart
from papernotes.reading.labelled import Labelled

_OF_A_MEETING = ("date", "presenters")
_VAGUE_LABELS = {"link", "here", "pdf", "url", "download", "view", "click", "click here", "链接"}
_STRUCK = ("del", "s", "strike")
_FEWEST_WORDS_OF_A_TITLE = 3


class Table:
    def __init__(self, head: Sequence[Phrase], labels: Labels) -> None:
        self._labels = labels
        self.names = [cell.plain for cell in head]
        self.fields = [labels.field(name) for name in self.names]
        # Beside a "Title" column, "Paper" holds the link.
        titles = [at for at, field in enumerate(self.fields) if field == "title"]
        of_papers = [at for at in titles if label_key(self.names[at]) in ("paper", "论文")]
        titles.sort(key=of_papers.__contains__)
        self.names_papers = bool(of_papers)
        for at in titles[1:]:
            self.fields[at] = "link"
        self.is_schedule = "presenters" in self.fields

    def entries(self, cells: Sequence[Phrase]) -> list[list[EntryPart]]:
        """Read the papers in a row. That is usually one, but a meeting may have several or none."""
        main = self._title_column(cells)
        if main is None:
            return []
        beside = [part for at, cell in enumerate(cells) if at != main and cell for part in self._parts(at, cell)]
        # The table stays on its page, so no other page need repeat its cells.
        beside = [EntryPart(part.claims, target=part.target) for part in beside]
        for name, cell in zip(self.names, cells, strict=False) if self._labels.has_own else ():
            beside += own_parts(name, cell, self._labels)
        return _shared_out(_papers_in(cells[main]), beside)

    def typed(self, field: str, cells: Sequence[Phrase]) -> str:
        """Give the words in a row's cell for a field, with commas between its lines, and without those struck out."""
        lines = _not_struck(self._cell(field, cells)).split("\n")
        return ", ".join(filter(None, (Phrase(line).plain for line in lines)))

    def is_cancelled(self, cells: Sequence[Phrase]) -> bool:
        """Tell whether a row's date or paper is struck out, with no other in its place."""
        deciding = (self._cell(field, cells) for field in ("date", "title"))
        return any(words(cell.text) and not words(_not_struck(cell)) for cell in deciding)

    def _cell(self, field: str, cells: Sequence[Phrase]) -> Phrase:
        return next((cell for each, cell in zip(self.fields, cells, strict=False) if each == field), Phrase())

    def _title_column(self, cells: Sequence[Phrase]) -> int | None:
        named = (at for at, field in enumerate(self.fields) if field == "title")
        linked = (at for at, cell in enumerate(cells) if _links_a_paper(cell))
        return next(chain(named, linked), None)

    def _parts(self, at: int, cell: Phrase) -> Iterator[EntryPart]:
        field, name = self.fields[at], self.names[at]
        if field == "id" and cell.text.isdigit():
            return
        if field in ("", "notes", "summary") and is_only_links(cell):
            yield from (_under_its_column(link, name, field) for link in cell.links)
        else:
            yield from labelled_parts(Labelled(field, name, cell))


def _not_struck(cell: Phrase) -> str:
    return cell.text_without(mark for mark in cell.marked("styled") if mark.node and mark.node.kind in _STRUCK)


def _shared_out(papers: list[Phrase], beside: list[EntryPart]) -> list[list[EntryPart]]:
    """Share a row's cells among its papers. Notes go in order if each has one, and other links to the first."""
    notes = [part for part in beside if part.target]
    later = notes[1:] if len(notes) == len(papers) else []
    of_meeting = [
        replace(part, claims=[each for each in part.claims if each.field in _OF_A_MEETING], target="")
        for part in beside
    ]
    first = [*main_parts(papers[0]), *(part for part in beside if part not in later)]
    return [first, *([*main_parts(each), *of_meeting, *later[at : at + 1]] for at, each in enumerate(papers[1:]))]


def _papers_in(cell: Phrase) -> list[Phrase]:
    """Split a cell like `[Kites](…), [Gliders](…)` into its papers, or one that starts each line with a paper."""
    links = cell.links
    if len(links) > 1 and "\n" in cell.text:
        lines = [cell[found.start() : found.end()] for found in re.finditer(r"\S.*", cell.text)]
        if len(lines) > 1 and all(line.opening("link") and _is_a_papers_title(line.links[0]) for line in lines):
            return lines
    is_several = len(links) > 1 and all(
        is_scholarly(link.url) and not link.bracketed and not is_link_word(link.label) for link in links
    )
    is_nothing_else = is_several and set(words(cell.text_without(links))) <= {"and"}
    return [cell[link.start : link.end] for link in links] if is_nothing_else else [cell]


def _under_its_column(link: InlineLink, column: str, field: str) -> EntryPart:
    """In a column of slides, `[pdf](…)` is the slides and not the paper."""
    if may_be_note(link.url) and (field or not OTHER_LINK_WORDS.fullmatch(label_key(column))):
        return EntryPart(target=link.url)
    label = column if column and (label_key(link.label) in _VAGUE_LABELS or not words(link.label)) else link.label
    return EntryPart(claim("links", (label or "Link", link.url)) if field or column else button_claims(label, link.url))


def _links_a_paper(cell: Phrase) -> bool:
    """Tell whether a cell links to a paper by its name, and not by that of the site that has it."""
    return any(may_be_note(link.url) or _is_a_papers_title(link) for link in cell.links if not is_link_word(link.label))


def _is_a_papers_title(link: InlineLink) -> bool:
    is_long_enough = len(words(link.label)) >= _FEWEST_WORDS_OF_A_TITLE
    return is_scholarly(link.url) and is_long_enough and not is_link_word(link.label)
