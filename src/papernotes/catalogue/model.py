"""The papers and categories of a whole collection."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from papernotes.common.paths import SourcePath
from papernotes.common.text import slug
from papernotes.facts.claims import Claim, claim, made_by
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.model import Facts
from papernotes.facts.resolver import claims_in, holds, resolve_finally
from papernotes.facts.vocabulary import UNREAD, is_note_word
from papernotes.library.record import Record
from papernotes.reading.model import Entry, Note


class LibraryEntry(NamedTuple):
    """A record in one of the collection's `.bib` files, without its private fields, and what follows from it."""

    record: Record
    facts: Facts
    abstract: str
    terms: bytes
    """The words by which search finds it."""
    path: str = ""
    line: int = 0


class IndexLayout(Struct):
    """Which parts of an index became rows, categories and dates."""

    entries: list[Entry] = []
    groups: set[int] = set()
    """The positions in `Note.sections` of those that became categories or dates."""


class Category(Struct, eq=False):
    name: str
    code: str = ""
    parent: "Category | None" = None
    children: "list[Category]" = []
    papers: "list[Paper]" = []
    """Its own papers, without those of its children."""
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
    claims: list[Claim] = []
    """All the claims that its facts were resolved from."""
    added: list[Claim] = []
    """The claims that were made in view of its other facts, or of the whole collection."""
    versions: "list[Paper]" = []
    """Where several notes are on it, the paper as each has it. Only the first is among the collection's papers."""

    @property
    def whole(self) -> "Paper":
        """The version that is listed, cited and drawn."""
        return self.versions[0] if self.versions else self

    @property
    def listed_title(self) -> str:
        return self.listings[0][1].facts.title if self.listings else ""

    @property
    def writer(self) -> str:
        """Who wrote its note, if the note says so."""
        if not self.note:
            return ""
        signed = (each.text for each in self.note.set_aside if each.meaning == "writer")
        return self.note.facts.others.get("writer") or next(signed, "")

    def resolve(self) -> None:
        """Gather what its note, its entries, its record and its file's name say, and settle its facts."""
        note = self.note
        claims = [*self.added, *(note.claims if note else ())]
        for path, entry in self.listings:
            if not (note and _is_of_another_paper(entry, note)):
                claims += entry.claims(path)
        for record in self.records[:1]:
            claims += claims_in(record.facts, "record", record.path, record.line, record.line)
            if note:
                claims += made_by("record's title", claim("title", record.facts.title), record.line, path=record.path)
        self.claims = [*claims, *note.file_claims] if note else claims
        self.facts = resolve_finally(self.claims)

    def add(self, claims: Sequence[Claim]) -> None:
        if claims:
            self.added += claims
            self.claims += claims
            self.facts = resolve_finally(self.claims)

    def place_of(self, field: str) -> tuple[str, int]:
        """Find the file and the line that gave a field its value."""
        own = self.note.path if self.note else self.listings[0][0]
        origin = next((each for each in self.claims if each.field == field and holds(each, self.facts)), None)
        return (origin.path or own, origin.line) if origin else (own, 1)

    @property
    def is_read(self) -> bool:
        """Tell whether the paper was read. Its note may be on another host, or be a PDF."""
        if not self.note:
            return any(is_note_word(link.label) for link in self.facts.links)
        evidence = self.note.evidence
        return not evidence.is_blank if evidence.says_read is None else evidence.says_read

    @property
    def is_being_read(self) -> bool:
        return self.note is not None and self.note.evidence.says_being_read

    @property
    def is_said_unread(self) -> bool:
        """Tell whether the author says so: in the note, or else by a tag or a heading such as "To read"."""
        if self.note:
            return self.note.evidence.says_read is False and not self.is_being_read
        names = [*self.facts.tags, *(each.name for category in self.categories for each in category.lineage())]
        return not self.is_read and any(slug(name).replace("-", " ") in UNREAD for name in names)

    def file_under(self, category: Category | None) -> None:
        if category and category not in self.categories:
            self.categories.append(category)
            category.papers.append(self)


def with_versions(papers: Sequence[Paper]) -> list[Paper]:
    return [version for paper in papers for version in paper.versions or [paper]]


def _is_of_another_paper(entry: Entry, note: Note) -> bool:
    """Tell whether the entry's link to the note was pasted by mistake."""
    return entry.facts.arxiv not in ("", note.facts.arxiv) and titles_conflict(entry.facts.title, note.facts.title)
