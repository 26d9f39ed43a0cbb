"""Joins index entries to notes, and files each paper in its categories."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Literal

from msgspec.structs import replace

from papernotes.catalogue.categories import Categories, is_title, names_of_section, says_nothing
from papernotes.catalogue.files import Files, Found
from papernotes.catalogue.identity import Identities
from papernotes.catalogue.merge import facts_of
from papernotes.catalogue.model import Category, IndexLayout, Paper
from papernotes.common.paths import SourcePath
from papernotes.facts.dates import NoSuchDateError, evident_order, in_order
from papernotes.facts.model import Facts
from papernotes.facts.readers import split_tags
from papernotes.markdown.phrase import WIKI
from papernotes.privacy.names import names_no_paper
from papernotes.reading.model import Entry, Note, section_lineage

Verdict = Paper | Literal["paper", "page", "unsure"]

# mdBook and GitBook keep their index in a file that nothing links to.
_BOOK_INDEX = SourcePath("SUMMARY.md")


class Join:
    def __init__(self, notes: dict[SourcePath, Note], files: Files) -> None:
        self._notes, self._files = notes, files
        self.paper_of = {path: Paper(_identity(note), note) for path, note in notes.items() if note.kind == "paper"}
        self.categories = Categories(notes, files.folder_indexes)
        self.layouts: dict[SourcePath, IndexLayout] = {}
        self.home = notes.get(files.folder_indexes.get("", SourcePath("")))
        self._known: Identities | None = None
        self._listed: dict[Paper, None] = {}

        indexes = self._indexes()
        for index in indexes:
            self._read_index(index)
        self._read_other_lists({index.path for index in indexes})
        unlisted = sorted((paper for paper in self.paper_of.values() if paper not in self._listed), key=_natural_order)
        self.unlisted = unlisted if self._listed else []
        self.papers = [*self._listed, *unlisted]
        for paper in self.papers:
            paper.facts = facts_of(paper)
        self._category_of_neighbours = _usual_categories(self._listed)
        self.at_odds = [paper for paper in self.papers if not self._file_by_own_word(paper)]
        self._settle_dates()

    @property
    def _identities(self) -> Identities:
        """Not needed at all by a collection whose entries link to their notes."""
        if self._known is None:
            self._known = Identities(self.paper_of.values())
            for paper in self.paper_of.values():
                if paper.note and not paper.note.facts.title:
                    for _, entry in paper.listings:
                        self._known.add(paper, entry.facts)
        return self._known

    def _indexes(self) -> list[Note]:
        """The readme, the folders' readmes, and the lists that these link to; without a readme, every list."""
        readmes = [self._notes[path] for _, path in sorted(self._files.folder_indexes.items(), key=_deepest_first)]
        found = {note.path: note for note in [*filter(None, [self.home]), *readmes] if note.kind == "index"}
        found |= {
            path: note
            for path, note in self._notes.items()
            if note.kind == "index" and "." not in note.path.rpartition("/")[2].rpartition(".")[0]
        }
        if not self.home:
            return [*found.values(), *(note for note in self._notes.values() if note.kind == "page")]
        lists = {path for path, note in self._notes.items() if note.kind == "page" and note.entries}
        pending = list(found.values())
        if _BOOK_INDEX in lists:
            lists.remove(_BOOK_INDEX)
            pending.append(self._notes[_BOOK_INDEX])
        for index in pending:
            for ref in index.refs if lists else ():
                path = (
                    self._files.find(ref.target, index.path, wiki=ref.kind == "wikilink").path
                    if "link" in ref.kind
                    else ""
                )
                if path in lists:
                    lists.remove(SourcePath(path))
                    pending.append(self._notes[SourcePath(path)])
        return pending

    def _read_index(self, index: Note) -> None:
        accepted = self._accepted(index)
        layout = self.layouts[index.path] = _layout(index, [entry for entry, _ in accepted])
        # A folder's readme repeats the main index in other words, so it only files what that one missed.
        fills_gaps = index.kind == "index" and index is not self.home
        prefix = [] if index is self.home else self.categories.of_index(index)
        made: dict[int, Category | None] = {}

        def category_of(position: int) -> Category | None:
            if position not in made:
                names = names_of_section(index, position)
                made[position] = category = self.categories.ensure([*prefix, *names])
                if category and (
                    position < 0 or (names and names != names_of_section(index, index.sections[position].parent))
                ):
                    category.headings.append((index.path, position))
            return made[position]

        for position in sorted(layout.groups) if index is self.home else ():
            category_of(position)
        filed_here: set[Paper] = set()
        for written, found in accepted:
            entry = _dated(written, index)
            if not isinstance(found, Paper) and index.file_facts.venue and not entry.facts.venue:
                entry = replace(
                    entry, facts=replace(entry.facts, venue=index.file_facts.venue, year=index.file_facts.year)
                )
            paper = found if isinstance(found, Paper) else self._unread(entry)
            self._listed[paper] = None
            paper.listings.append((index.path, entry))
            if not fills_gaps or not paper.categories or paper in filed_here:
                filed_here.add(paper)
                _file(paper, category_of(entry.section))

    def _accepted(self, index: Note) -> list[tuple[Entry, Verdict]]:
        """An entry that shows nothing either way is a paper if most of its list are."""
        judged = [(entry, self._judge(entry, index)) for entry in index.entries]
        accepted = []
        for _, grouped in groupby(judged, key=lambda pair: -1 if _date_of(index, pair[0].section) else pair[0].run):
            run = list(grouped)
            papers = sum(verdict not in ("page", "unsure") for _, verdict in run)
            pages = sum(verdict == "page" for _, verdict in run)
            is_of_papers = papers * 2 >= len(run) or (papers > max(pages, 1) and papers * 4 >= len(run))
            accepted += [
                (entry, verdict)
                for entry, verdict in run
                if verdict != "page" and (is_of_papers or (verdict != "unsure" and not _is_blog_post(entry)))
            ]
        return [(entry, verdict) for entry, verdict in accepted if isinstance(verdict, Paper) or entry.facts.title]

    def _judge(self, entry: Entry, index: Note) -> Verdict:
        leads_to = set()
        for target in entry.targets:
            found = self._follow(target, index)
            if paper := self.paper_of.get(SourcePath(found.path)):
                return paper
            leads_to.add("absent" if _is_absent_note(found) else found.kind)
        facts = entry.facts
        if leads_to & {"note", "folder"} and not (facts.arxiv or facts.authors or facts.id or facts.link):
            return "page"
        is_paper = entry.scholarly or "absent" in leads_to
        is_titled = is_paper or len(facts.title.split()) > 1 or not facts.title.isascii()
        if is_titled and (paper := self._identities.find(facts)):
            return paper
        return "paper" if is_paper else "unsure"

    def _unread(self, entry: Entry) -> Paper:
        paper = self._identities.find(entry.facts) or Paper(entry.facts)
        self._identities.add(paper, entry.facts)
        return paper

    def _read_other_lists(self, indexes: set[SourcePath]) -> None:
        """A list that no index leads to adds no papers and no categories, but may know more of a note."""
        for page in self._notes.values():
            for entry in page.entries if page.path not in indexes else ():
                for target in entry.targets:
                    if paper := self.paper_of.get(SourcePath(self._follow(target, page).path)):
                        paper.listings.append((page.path, entry))
                        break

    def _follow(self, target: str, index: Note) -> Found:
        return self._files.find(target.removeprefix(WIKI), index.path, wiki=target.startswith(WIKI))

    def _file_by_own_word(self, paper: Paper) -> bool:
        """Files it as its note or its folder says. False if front matter contradicts the index."""
        is_declared = bool(paper.note and paper.note.declares("categories"))
        listed = {each for category in paper.categories for each in category.lineage()}
        agrees = True
        for written in paper.facts.categories if is_declared or not listed else ():
            for name in [written] if self.categories.named(written) else split_tags(written):
                meant = self.categories.named(name)
                if not says_nothing(name) and listed.isdisjoint(meant):
                    agrees = agrees and bool(
                        listed.intersection(
                            each for own in paper.facts.categories for each in self.categories.named(own)
                        )
                    )
                    _file(paper, meant[0] if meant else self.categories.ensure([(name, "")]))
        if paper.note and not paper.categories:
            folder = paper.note.path.rpartition("/")[0]
            names = self.categories.of_folder(folder)
            _file(paper, (names and self._category_of_neighbours.get(folder)) or self.categories.ensure(names))
        return agrees or not listed

    def _settle_dates(self) -> None:
        """`03/04/2019` is read in the order that the collection's other dates show, if they agree."""
        written = defaultdict(list)
        for paper in self.papers:
            if paper.facts.date_as_written:
                written[evident_order(paper.facts.date_as_written)].append(paper)
        orders = [order for order in written if order]
        for paper in written[None] if len(orders) == 1 else ():
            try:
                paper.facts = replace(paper.facts, date=in_order(paper.facts.date_as_written, orders[0]))
            except NoSuchDateError:
                continue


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


def _usual_categories(papers: Iterable[Paper]) -> dict[str, Category]:
    """For each folder whose listed notes all have one category: an index that has fallen behind still names it."""
    shared: dict[str, list[Category]] = {}
    for paper in papers:
        if paper.note:
            folder = paper.note.path.rpartition("/")[0]
            shared[folder] = [each for each in shared.get(folder, paper.categories) if each in paper.categories]
    return {folder: categories[0] for folder, categories in shared.items() if categories}


def _is_absent_note(found: Found) -> bool:
    is_absent = found.kind in ("missing", "private") and found.path.lower().endswith((".md", ".markdown"))
    return is_absent and not names_no_paper(found.path)


def _is_blog_post(entry: Entry) -> bool:
    """It may share its title with a note, and is still no entry of the index."""
    return bool(entry.facts.link) and not entry.scholarly and not entry.targets


def _identity(note: Note) -> Facts:
    """Enough to match entries by, until they are known and everything can be merged."""
    own, named = note.facts, note.file_facts
    return Facts(id=own.id or named.id, title=own.title or named.title, arxiv=own.arxiv or named.arxiv, doi=own.doi)


def _file(paper: Paper, category: Category | None) -> None:
    if category and category not in paper.categories:
        paper.categories.append(category)
        category.papers.append(paper)


def _date_of(index: Note, position: int) -> str:
    while position >= 0 and not index.sections[position].date:
        position = index.sections[position].parent
    return index.sections[position].date if position >= 0 else ""


def _dated(entry: Entry, index: Note) -> Entry:
    date = _date_of(index, entry.section)
    return replace(entry, facts=replace(entry.facts, date=date)) if date and not entry.facts.date else entry


def _deepest_first(item: tuple[str, SourcePath]) -> list[str]:
    """In the order of their names, with a folder after those inside it."""
    return [*item[0].split("/"), "\uffff"]


def _natural_order(paper: Paper) -> list[str]:
    """A2 comes before A10."""
    name = f"{paper.facts.id or '~'} {paper.note.path if paper.note else ''}".lower()
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
