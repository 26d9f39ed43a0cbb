"""`notes import`: a BibTeX library as unread entries, and GitHub issues as notes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.authoring.changes import Changes, open_changes
from papernotes.authoring.fact_text import tidied
from papernotes.authoring.index.entries import NewEntry
from papernotes.authoring.note.of_issue import issue_facts, issue_note
from papernotes.authoring.placing import Choice, Place
from papernotes.authoring.sources.issues import Issue, read_issues
from papernotes.authoring.unpublished import typed_key
from papernotes.catalogue.identity import Identities
from papernotes.catalogue.model import Paper
from papernotes.common.decoding import read_text
from papernotes.common.problems import RefusalError
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import record_facts
from papernotes.library import bibtex
from papernotes.library.record import Record
from papernotes.project.folder import Project
from papernotes.reading.model import Note

_UNWRITABLE = "no entry would be read back with this title"


class ImportReport(NamedTuple):
    imported: int
    skipped: list[str]
    """Each with its reason."""
    remarks: list[str]
    file: str
    """The index, if there is one."""
    withheld: int = 0
    """Of those imported."""


def import_bibtex(project: Project, file: Path, choice: Choice) -> ImportReport:
    entries, unreadable = bibtex.parse(read_text(file))
    if not entries and not unreadable:
        raise RefusalError(f"{file}:1: error: there is no BibTeX entry in this file; export the library as BibTeX")
    skipped = [(each.line, f"an entry: {each.reason}") for each in unreadable]
    with open_changes(project) as changes:
        place = changes.placer.place(choice, Facts(), needs_index=True)
        # An entry that shows no sign of being a paper is in no catalogue, but it mustn't be added twice either.
        listed = (
            Identities(Paper(entry.facts) for entry in changes.index_file(place.file).entries)
            if place.file
            else Identities()
        )
        seen = Identities()
        origins: dict[int, Record] = {}
        listings = []
        for entry in entries:
            facts = tidied(record_facts(entry))
            reason = (
                "it has no title" if not facts.title else _why_known(changes, changes.find(facts) or listed.find(facts))
            )
            if not reason and (earlier := seen.find(facts)):
                reason = f"it repeats the entry on line {origins[id(earlier.facts)].line}"
            if reason:
                skipped.append((entry.line, f"{entry.key}: {reason}"))
                continue
            listings.append(NewEntry(replace(facts, id=changes.take_id(place))))
            origins[id(listings[-1].facts)] = entry
            seen.add(Paper(listings[-1].facts), facts)
        refused = [origins[id(listing.facts)] for listing in changes.add_entries(place, listings)]
        skipped += [(entry.line, f"{entry.key}: {_UNWRITABLE}") for entry in refused]
        lines = [f"{file}:{line}: skipped {text}" for line, text in sorted(skipped)]
        return ImportReport(len(listings) - len(refused), lines, [], changes.shown(place.file or ""))


def _why_known(changes: Changes, paper: Paper | None) -> str:
    if paper and paper.note:
        return f"it already has a note, {changes.shown(paper.note.path)}"
    return "it is already in the index" if paper else ""


def _why_withheld(note: Note) -> str:
    return f"it says '{note.private_mark.written}'" if note.private_mark else note.problems[0].message


def import_issues(project: Project, files: Sequence[Path], choice: Choice) -> ImportReport:
    issues = read_issues(files)
    with open_changes(project) as changes:
        importer = _IssueImporter(changes, choice)
        for issue in issues:
            importer.take(issue)
        return importer.finish()


class _IssueImporter:
    def __init__(self, changes: Changes, choice: Choice) -> None:
        self._changes = changes
        self._place = changes.placer.place(choice, Facts(), needs_index=False)
        self._listings: list[NewEntry] = []
        self._skipped: list[str] = []
        self._remarks: list[str] = []
        self._paths: dict[str, str] = {}
        self._imported = self._withheld = 0
        self._taken_entries: set[Paper] = set()
        self._earlier: dict[str, Paper] = {}
        """By the issue's address, which still tells a note that has since been renamed or retitled."""
        for paper in [*changes.catalogue.paper_of.values(), *changes.drafts]:
            file = changes.project.collection / (paper.note.path if paper.note else "")
            if file.is_file() and (key := typed_key(file.read_bytes(), "issue")):
                self._earlier[key] = paper
        self._from_issues = set(self._earlier.values())

    def take(self, issue: Issue) -> None:
        changes, name = self._changes, f"#{issue.number} '{issue.title}'" if issue.number else f"'{issue.title}'"
        facts, key = issue_facts(issue, changes.project.settings.reading)
        earlier = self._earlier.get(key)
        known = earlier or changes.find(facts)
        # Two issues on one paper are two texts, and neither may be lost.
        is_other_issue = not earlier and known in self._from_issues
        if issue.is_pull_request or not facts.title:
            self._skipped.append(f"skipped {name}: {'it is a pull request' if facts.title else 'it has no title'}")
        elif key in self._paths:
            self._skipped.append(f"skipped {name}: it is in the file twice")
        elif known and known.note and not is_other_issue:
            self._skipped.append(f"skipped {name}: {_why_known(changes, known)}")
            if earlier and changes.is_published(known.note):
                self._list(known if known.listings else None, NewEntry(tidied(known.facts), known.note.path))
        else:
            listed = known if known and not known.note and known not in self._taken_entries else None
            self._write(issue, facts, key, listed)
            if issue.absent_comments:
                self._remarks.append(f"{name} has comments that are not in the file ({issue.absent_comments})")
            if hidden := sum(comment.is_minimized for comment in issue.comments):
                self._remarks.append(f"{name} has comments that GitHub hides ({hidden}), and so does its note")

    def _write(self, issue: Issue, facts: Facts, key: str, listed: Paper | None) -> None:
        changes, place = self._changes, self._place
        if listed:
            self._taken_entries.add(listed)
            place = Place(listed.listings[0][0], category=next(iter(listed.categories), None))
        categories = (place.name,) if place.name and not (place.category and place.category.headings) else ()
        facts = replace(facts, id=listed.facts.id if listed else changes.take_id(place), categories=categories)
        path = self._paths[key] = changes.name_note(facts, place, listed)
        self._imported += 1
        note = changes.add_note(path, issue_note(issue, facts, key))
        if note.kind == "withheld":
            self._withheld += 1
            self._remarks.append(f"{changes.shown(path)} is withheld, and not listed: {_why_withheld(note)}")
        else:
            self._list(listed, NewEntry(facts, path))

    def _list(self, listed: Paper | None, listing: NewEntry) -> None:
        if listed:
            self._changes.link_entries(listed, listing)
        else:
            self._listings.append(listing)

    def finish(self) -> ImportReport:
        changes = self._changes
        for listing in changes.add_entries(self._place, self._listings):
            self._remarks.append(f"{changes.shown(listing.note)} is not in the index: {_UNWRITABLE}")
        index = changes.shown(self._place.file) if self._place.file else ""
        return ImportReport(self._imported, self._skipped, self._remarks, index, self._withheld)
