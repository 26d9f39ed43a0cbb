"""The papers and categories of a whole collection."""

from typing import NamedTuple

from msgspec import Struct

from papernotes.common.paths import SourcePath
from papernotes.facts.model import Facts
from papernotes.facts.vocabulary import is_note_word
from papernotes.library.record import Record
from papernotes.reading.model import Entry, Note


class LibraryEntry(NamedTuple):
    """A record in one of the collection's `.bib` files, without its private fields."""

    path: str
    line: int
    record: Record
    facts: Facts
    abstract: str
    terms: bytes
    """For search."""


class IndexLayout(Struct):
    """Which parts of an index became rows, categories and dates."""

    entries: list[Entry] = []
    groups: set[int] = set()
    """Positions in `Note.sections`."""


class Category(Struct, eq=False):
    name: str
    code: str = ""
    parent: "Category | None" = None
    children: "list[Category]" = []
    papers: "list[Paper]" = []
    """Its own, without those of its children."""
    headings: list[tuple[SourcePath, int]] = []
    """The index and section of each heading that names it."""

    def lineage(self) -> "list[Category]":
        return [*self.parent.lineage(), self] if self.parent else [self]

    def all_papers(self) -> "list[Paper]":
        below = (paper for child in self.children for paper in child.all_papers())
        return list(dict.fromkeys([*self.papers, *below]))


class Paper(Struct, eq=False):
    """A paper, with or without a note, and everywhere that it is listed."""

    facts: Facts
    note: Note | None = None
    listings: list[tuple[SourcePath, Entry]] = []
    categories: list[Category] = []
    records: list[LibraryEntry] = []
    """The library's entries for it. The first gives its facts."""

    @property
    def is_read(self) -> bool:
        """Its note may be on another host, or a PDF."""
        if not self.note:
            return any(is_note_word(link.label) for link in self.facts.links)
        signs = self.note.signs
        return not signs.is_blank if signs.says_read is None else signs.says_read

    def file_under(self, category: Category | None) -> None:
        if category and category not in self.categories:
            self.categories.append(category)
            category.papers.append(self)
