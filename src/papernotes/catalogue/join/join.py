"""Joins the entries of the indexes to the notes that they stand for."""

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname

from papernotes.catalogue.bibliography.library import Library
from papernotes.catalogue.categories.categories import Categories, is_title
from papernotes.catalogue.categories.filing import Filing
from papernotes.catalogue.join.identities import Identities
from papernotes.catalogue.join.indexes import find_indexes, find_outline
from papernotes.catalogue.join.reading_list import ReadingList
from papernotes.catalogue.links.entry_links import follow
from papernotes.catalogue.links.files import Files, Found
from papernotes.catalogue.model import IndexLayout, Paper
from papernotes.catalogue.roles.habits import settle_order_of_dates
from papernotes.common.paths import SourcePath, count_by_folder
from papernotes.facts.claims import Strength, claim, made_by
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.links import is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.resolver import resolve
from papernotes.facts.venues import evident_venue
from papernotes.markdown.phrase import WIKI
from papernotes.project.settings import Settings
from papernotes.reading.model import Entry, Note, date_of, lines_of, section_lineage


class Join:
    def __init__(self, notes: dict[SourcePath, Note], files: Files, library: Library, settings: Settings) -> None:
        self._files = files
        on_papers = [
            *(note for note in notes.values() if note.kind == "paper"),
            *(part.note for note in notes.values() for part in note.parts),
        ]
        self.paper_of = {note.place: Paper(_identity(note), note) for note in on_papers}
        """Each paper with a note, by the note's path, which for a section ends in its anchor."""
        self.home, self.outline = notes.get(files.folder_indexes.get("", SourcePath(""))), find_outline(notes)
        self.categories = Categories(notes, files, self.home, self.outline)
        self.layouts: dict[SourcePath, IndexLayout] = {}
        self._identities = Identities(self.paper_of.values(), library.are_apart)
        for paper in self.paper_of.values():
            if paper.note and paper.note.facts.title and paper.note.file_facts.title.count(" ") > 1:
                # Its heading may be in two languages, and its name the title alone.
                self._identities.add(paper, Facts(title=paper.note.file_facts.title))
        self._listed: dict[Paper, None] = {}
        self.reading_list = ReadingList(settings.reading_list, library)

        indexes = find_indexes(notes, files, self.home, self.outline)
        for index in indexes:
            self._read_index(index)
        unlisted = sorted((paper for paper in self.paper_of.values() if paper not in self._listed), key=_natural_order)
        main = self.outline or self.home
        self.main_index = main.path if main and self.layouts.get(main.path, IndexLayout()).entries else None
        self.unlisted = unlisted if self.main_index else []
        self.papers = [*self._listed, *unlisted]
        for paper in self.papers:
            paper.resolve()
        self.filing = Filing(self.categories, self.papers, indexes, self.layouts, settings.categories)
        settle_order_of_dates(self.papers)

    def _read_index(self, index: Note) -> None:
        accepted = self._accepted(index)
        self.layouts[index.path] = _layout(index, [entry for entry, _ in accepted])
        for written, found in sorted([*accepted, *self._of_sections(index)], key=lambda pair: pair[0].line):
            entry = self._with_claims_of_its_place(written, index, has_note=bool(found))
            paper = found or self._identities.find(entry.facts) or Paper(entry.facts)
            self._listed[paper] = None
            # Other indexes may name the paper as this entry does, unless its link was pasted by mistake.
            if not (paper.note and titles_conflict(entry.facts.title, paper.note.facts.title)):
                self._identities.add(paper, entry.facts)
            paper.listings.append((index.path, entry))

    def _of_sections(self, index: Note) -> list[tuple[Entry, Paper | None]]:
        return [
            (Entry(Facts(), part.line, part.line, part.section, -1), self.paper_of[part.note.place])
            for part in index.parts
        ]

    def _with_claims_of_its_place(self, entry: Entry, index: Note, *, has_note: bool) -> Entry:
        """Add the date of the entry's heading, and links to notes kept elsewhere."""
        claims = []
        # A year alone may be that of the paper or that of its reading.
        if len(date := date_of(index.sections, entry.section)) > len("2019"):
            claims += made_by("heading over the entry", claim("date", date, Strength.LOOSE))
        for url in entry.targets:
            if self._is_elsewhere(url, index, has_note=has_note):
                claims += made_by("note kept elsewhere", claim("links", ("Notes", url), Strength.LOOSE))
        return entry.with_claims(claims) if claims else entry

    def _is_elsewhere(self, target: str, index: Note, *, has_note: bool) -> bool:
        """Tell whether a link leads to a note in a file that is no Markdown, on the web, or in a section of a page."""
        found = follow(target, index, self._files)
        is_away = found.kind == "web" or (found.kind == "note" and bool(found.fragment))
        return not target.startswith(WIKI) and (found.kind == "file" or (not has_note and is_away))

    def _accepted(self, index: Note) -> list[tuple[Entry, Paper | None]]:
        """List the entries that stand for papers, each with the paper if we know it already."""
        in_parts = {line for part in index.parts for line in range(part.line, part.last_line + 1)}
        chapters = lines_of(section for section in index.sections if section.target)
        known, others = [], []
        for entry in (each for each in index.entries if each.line not in in_parts):
            leads_to = [follow(target, index, self._files) for target in entry.targets]
            paper = next(filter(None, map(self._paper_at, leads_to)), None)
            if not paper and (entry.line in chapters or _names_no_paper(entry, leads_to)):
                continue
            if not (paper := paper or self._note_named_by(entry, index)):
                others.append(entry)
            elif not entry.is_aside:
                known.append((entry, paper))
        is_prose = bool((self.outline and index is self.home) or (index.parts and index.kind != "index"))
        chosen = self.reading_list.choose(index, others, is_prose=is_prose)
        return sorted([*known, *((entry, None) for entry in chosen)], key=lambda pair: pair[0].line)

    def _note_named_by(self, entry: Entry, index: Note) -> Paper | None:
        """A link to a page on the web, such as a blog's, is no entry of a note that has the same title."""
        if entry.facts.link and not (entry.scholarly or entry.targets or is_scholarly(entry.facts.link)):
            return None
        beside = map(self._alone_below.get, self._folders_linked_by(entry, index)) if entry.scholarly else ()
        return self._identities.find(entry.facts) or next((each for each in beside if each and not each.listings), None)

    def _folders_linked_by(self, entry: Entry, index: Note) -> Iterator[str]:
        """A link to a note that is missing says nothing of the other note in its folder."""
        targets = (follow(url, index, self._files) for url in entry.targets)
        yield from (each.path for each in targets if each.kind == "folder")
        others = (follow(link.url, index, self._files) for link in entry.facts.links if "://" not in link.url)
        yield from (each.path if each.kind == "folder" else dirname(each.path) for each in others)

    @cached_property
    def _alone_below(self) -> dict[str, Paper]:
        """Map each folder that has one note onto its paper, for an entry that links to the folder or its slides."""
        counts = count_by_folder(self.paper_of)
        folders = ((path.rsplit("/", up)[0], paper) for path, paper in self.paper_of.items() for up in (1, 2))
        return {folder: paper for folder, paper in folders if counts[folder] == 1}

    def _paper_at(self, found: Found) -> Paper | None:
        in_section = found.fragment and self.paper_of.get(SourcePath(f"{found.path}#{found.fragment}"))
        return in_section or self.paper_of.get(SourcePath(found.path)) if found.kind == "note" else None


def _layout(index: Note, entries: list[Entry]) -> IndexLayout:
    groups = {
        above
        for position in {entry.section for entry in entries}
        for above in section_lineage(index.sections, position)
    }
    # An empty category is still one, if it is lettered or folds like those beside it.
    folding = {index.sections[position].parent for position in groups if index.sections[position].folds}
    for position, section in enumerate(index.sections):
        if (section.code and (entries or not index.entries)) or (section.folds and section.parent in folding):
            groups.update(section_lineage(index.sections, position))
    return IndexLayout(entries, {position for position in groups if not is_title(index, position)})


def _names_no_paper(entry: Entry, leads_to: list[Found]) -> bool:
    """Tell whether an entry has no title, or stands for a page, a folder or all of a venue's papers."""
    facts = entry.facts
    is_described = facts.arxiv or facts.authors or facts.id or facts.link
    is_page = any(each.kind in ("note", "folder") for each in leads_to) and not is_described
    is_venue = facts.title[-1:].isdigit() and len(facts.title) < 16 and evident_venue(facts.title).name
    return not any(map(str.isalpha, facts.title)) or is_page or bool(is_venue)


def _identity(note: Note) -> Facts:
    """Resolve enough of a note's facts to match entries by. A venue that only its folder gives would be no evidence."""
    return resolve([*note.claims, *(each for each in note.file_claims if each.field not in ("venue", "year"))])


def _natural_order(paper: Paper) -> list[str]:
    """Sort papers by id and path, with A2 before A10."""
    name = f"{paper.facts.id or '~'} {paper.note.path if paper.note else ''}".lower()
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
