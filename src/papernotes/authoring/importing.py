"""`notes import`: a BibTeX library as unread entries, and GitHub issues as notes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.authoring.desk import Desk, open_desk
from papernotes.authoring.index.entries import Listing
from papernotes.authoring.note.of_issue import issue_facts, issue_note
from papernotes.authoring.placing import Choice, Place
from papernotes.authoring.sources.issues import Issue, read_issues
from papernotes.authoring.spelling import tidied
from papernotes.catalogue.identity import Identities
from papernotes.catalogue.model import Paper
from papernotes.common.decoding import read_text
from papernotes.common.problems import RefusalError
from papernotes.facts.model import Facts
from papernotes.library import bibtex
from papernotes.project.folder import Project
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.embedded_bibtex import claim_entry

_ISSUE_KEY = re.compile(rb"(?m)^issue: *['\"]?([^\s'\"]+)")
_UNWRITABLE = "no entry would be read back with this title"


class Report(NamedTuple):
    imported: int
    skipped: list[str]
    """Each with its reason."""
    remarks: list[str]
    file: str
    """The index, if there is one."""


def import_bibtex(project: Project, file: Path, choice: Choice) -> Report:
    entries, unreadable = bibtex.parse(read_text(file))
    if not entries and not unreadable:
        raise RefusalError(f"{file}:1: error: there is no BibTeX entry in this file; export the library as BibTeX")
    skipped = [(each.line, f"an entry: {each.reason}") for each in unreadable]
    parents = {entry.key.lower(): entry for entry in entries}
    with open_desk(project) as desk:
        place = desk.placer.place(choice, Facts(), needs_index=True)
        # An entry that shows no sign of being a paper is in no catalogue, but it mustn't be added twice either.
        listed = (
            Identities(Paper(entry.facts) for entry in desk.document(place.file).entries)
            if place.file
            else Identities()
        )
        seen = Identities()
        origins: dict[int, bibtex.BibEntry] = {}
        listings = []
        for entry in entries:
            facts = _library_facts(entry, parents)
            reason = "it has no title" if not facts.title else _why_known(desk, desk.find(facts) or listed.find(facts))
            if not reason and (earlier := seen.find(facts)):
                reason = f"it repeats the entry on line {origins[id(earlier.facts)].line}"
            if reason:
                skipped.append((entry.line, f"{entry.key}: {reason}"))
                continue
            listings.append(Listing(replace(facts, id=desk.take_id(place))))
            origins[id(listings[-1].facts)] = entry
            seen.add(Paper(listings[-1].facts), facts)
        refused = [origins[id(listing.facts)] for listing in desk.add_entries(place, listings)]
        skipped += [(entry.line, f"{entry.key}: {_UNWRITABLE}") for entry in refused]
        lines = [f"{file}:{line}: skipped {text}" for line, text in sorted(skipped)]
        return Report(len(listings) - len(refused), lines, [], desk.shown(place.file or ""))


def _library_facts(entry: bibtex.BibEntry, parents: dict[str, bibtex.BibEntry]) -> Facts:
    fields = dict(entry.fields)
    if parent := parents.get(fields.get("crossref", "").lower()):
        inherited = {name: parent.fields[name] for name in ("year", "date") if name in parent.fields}
        fields = inherited | {"booktitle": parent.fields.get("booktitle") or parent.fields.get("title", "")} | fields
    if fields.get("title") and fields.get("subtitle"):
        fields["title"] += f": {fields['subtitle']}"
    claims = Claims()
    claim_entry(entry._replace(fields=fields), claims)
    return tidied(claims.facts())


def _why_known(desk: Desk, paper: Paper | None) -> str:
    if paper and paper.note:
        return f"it already has a note, {desk.shown(paper.note.path)}"
    return "it is already in the index" if paper else ""


def import_issues(project: Project, files: Sequence[Path], choice: Choice) -> Report:
    issues = read_issues(files)
    with open_desk(project) as desk:
        importer = _IssueImporter(desk, choice)
        for issue in issues:
            importer.take(issue)
        return importer.finish()


class _IssueImporter:
    def __init__(self, desk: Desk, choice: Choice) -> None:
        self._desk = desk
        self._place = desk.placer.place(choice, Facts(), needs_index=False)
        self._listings: list[Listing] = []
        self._skipped: list[str] = []
        self._remarks: list[str] = []
        self._paths: dict[str, str] = {}
        self._imported = 0
        self._taken_entries: set[Paper] = set()
        self._earlier: dict[str, Paper] = {}
        """By the issue's address, which still tells a note that has since been renamed or retitled."""
        for paper in [*desk.catalogue.paper_of.values(), *desk.drafts]:
            file = desk.project.collection / (paper.note.path if paper.note else "")
            if file.is_file() and (found := _ISSUE_KEY.search(file.read_bytes())):
                self._earlier[found[1].decode(errors="replace")] = paper
        self._from_issues = set(self._earlier.values())

    def take(self, issue: Issue) -> None:
        desk, name = self._desk, f"#{issue.number} '{issue.title}'" if issue.number else f"'{issue.title}'"
        facts, key = issue_facts(issue, desk.project.settings.reading)
        earlier = self._earlier.get(key)
        known = earlier or desk.find(facts)
        # Two issues on one paper are two texts, and neither may be lost.
        is_other_issue = not earlier and known in self._from_issues
        if issue.is_pull_request or not facts.title:
            self._skipped.append(f"skipped {name}: {'it is a pull request' if facts.title else 'it has no title'}")
        elif key in self._paths:
            self._skipped.append(f"skipped {name}: it is in the file twice")
        elif known and known.note and not is_other_issue:
            self._skipped.append(f"skipped {name}: {_why_known(desk, known)}")
            if earlier and desk.is_published(known.note):
                self._list(known if known.listings else None, Listing(tidied(known.facts), known.note.path))
        else:
            listed = known if known and not known.note and known not in self._taken_entries else None
            self._write(issue, facts, key, listed)
            if issue.absent_comments:
                self._remarks.append(f"{name} has comments that are not in the file ({issue.absent_comments})")
            if hidden := sum(comment.is_minimized for comment in issue.comments):
                self._remarks.append(f"{name} has comments that GitHub hides ({hidden}), and so does its note")

    def _write(self, issue: Issue, facts: Facts, key: str, listed: Paper | None) -> None:
        desk, place = self._desk, self._place
        if listed:
            self._taken_entries.add(listed)
            place = Place(listed.listings[0][0], category=next(iter(listed.categories), None))
        categories = (place.name,) if place.name and not (place.category and place.category.headings) else ()
        facts = replace(facts, id=listed.facts.id if listed else desk.take_id(place), categories=categories)
        path = self._paths[key] = desk.name_note(facts, place, listed)
        self._imported += 1
        if desk.add_note(path, issue_note(issue, facts, key)):
            self._list(listed, Listing(facts, path))

    def _list(self, listed: Paper | None, listing: Listing) -> None:
        if listed:
            self._desk.link_entries(listed, listing)
        else:
            self._listings.append(listing)

    def finish(self) -> Report:
        desk = self._desk
        for listing in desk.add_entries(self._place, self._listings):
            self._remarks.append(f"{desk.shown(listing.note)} is not in the index: {_UNWRITABLE}")
        return Report(
            self._imported, self._skipped, self._remarks, desk.shown(self._place.file) if self._place.file else ""
        )
