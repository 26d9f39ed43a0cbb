"""Takes a paper's entry to the end of another category, in its author's own words."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.authoring.changes import Changes
from papernotes.authoring.index.adding import add_entries, add_typed_entry, end_of_entry
from papernotes.authoring.index.entries import NewEntry
from papernotes.authoring.index.sections import Counts, named_section
from papernotes.authoring.placing import Place
from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.categories.categories import names_of_section
from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.problems import RefusalError
from papernotes.reading.model import Entry


class Refiled(NamedTuple):
    id: str
    former_lines: Collection[tuple[str, int]] = ()
    """The file and the number of each line that the entry had."""


def refile(changes: Changes, paper: Paper, place: Place, carried: Callable[[str, str, str], str]) -> Refiled:
    """Move the entry if an index files the paper. `carried` gives a text of one file as it must be in another."""
    assert paper.note
    if not (place.file and place.gives_category):
        return Refiled(paper.facts.id)
    facts = replace(paper.facts, id=changes.take_id(place) if place.code else paper.facts.id)
    listing, index = NewEntry(facts, paper.note.path), changes.index_file(place.file)
    lines, head, former_lines = list[str](), list[str](), []
    if filing := _filing_entry(changes.catalogue, paper, place.file):
        path, listed = filing
        former = changes.index_file(path)
        entry = next(each for each in former.entries if each.line == listed.line)
        last = end_of_entry(former, entry.last_line, former.written(entry.line))
        former_lines = [(path, number) for number in range(entry.line, last + 1)]
        lines = carried("\n".join(former.written(number) for _, number in former_lines), path, place.file).split("\n")
        listing = listing._replace(facts=replace(entry.facts, id=facts.id))
        head = former.example(entry).table_head
        is_loose = not former.written(last + 1).strip() and not former.written(entry.line - 1).strip()
        former.remove(entry.line, min(last + is_loose, len(former)))
    section = named_section(index, place.name, place.code, Counts(1, 1)) if place.section is None else place.section
    if not lines:
        is_listed = not add_entries(index, section, [listing])
    else:
        is_listed = add_typed_entry(index, section, listing, lines, head)
    if not is_listed:
        fix = "move it by hand, since the two lists differ in form"
        raise RefusalError(
            f"error: the entry would be misread under {place.name} in {changes.shown(place.file)}; {fix}"
        )
    return Refiled(facts.id, former_lines)


def _filing_entry(catalogue: Catalogue, paper: Paper, goal: SourcePath) -> tuple[SourcePath, Entry] | None:
    """Find the entry that gives a paper its category, or else the one that the index has under none."""
    layouts = catalogue.join.layouts
    filing = [(path, entry) for path, entry in paper.listings if entry.section in layouts[path].groups or "/" in path]
    unfiled = [
        (path, entry)
        for path, entry in paper.listings
        if path == goal and not names_of_section(catalogue.notes[path], entry.section)
    ]
    return min(filing or unfiled, key=lambda listing: listing[0] != goal, default=None)
