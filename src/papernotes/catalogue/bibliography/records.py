"""Gives each paper its record: by `citekey`, by DOI or arXiv id, or else by title."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from papernotes.catalogue.bibliography.entries import with_typed_venue
from papernotes.catalogue.bibliography.keys import made_key
from papernotes.catalogue.bibliography.library import RECORDS_FILE, Library
from papernotes.catalogue.model import LibraryEntry, Paper
from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.common.text import covers, shorten, title_key, words
from papernotes.facts.authors import Authors, evident_authors
from papernotes.facts.claims import Claim, Strength, authors_claims, claim, made_by
from papernotes.facts.comparing import (
    are_distinct,
    authors_agree,
    contradiction,
    may_share_a_title,
    other_id,
    without_nickname,
)
from papernotes.facts.model import Facts
from papernotes.reading.model import Note, SetAside


def with_named_record(note: Note, library: Library) -> Note:
    """Give a note the title and ids of the record that it names, so that an index can find it by them."""
    key = note.facts.citekey or note.file_facts.citekey
    entry = library.with_key(key) if key else None
    if not entry or other_id(note.facts, entry.facts):
        return note
    ids = claim("arxiv", entry.facts.arxiv) + claim("doi", entry.facts.doi)
    title = claim("title", entry.facts.title)
    note = note.with_file_claims(_from(entry, "record's title", title) + _from(entry, "record's id", ids))
    is_titled_by_its_key = title_key(note.facts.title) == title_key(key)
    return note.with_claims(each for each in note.claims if each.field != "title") if is_titled_by_its_key else note


def join_records(papers: Sequence[Paper], library: Library, notes: dict[SourcePath, Note]) -> list[Problem]:
    """Give each paper its records. A note whose author proves to be its writer is replaced in `notes`."""
    problems = [problem for paper in papers for problem in _join_by_name(paper, library)]
    taken = {id(entry) for paper in papers for entry in paper.records}
    for paper in papers:
        for find in _WAYS_TO_FIND_A_RECORD:
            paper.records = paper.records or find(paper, library, taken)
        if paper.records:
            own, *others = paper.records
            paper.records = [own, *(each for each in others if not are_distinct(own.record, each.record))]
            if (note := paper.note) and not note.anchor and authors_agree(note.facts, own.facts) is False:
                take_author_as_writer(paper, "the paper's record has other authors", notes)
            paper.resolve()
            for name, rule in _COMPLETIONS.items():
                paper.add(_from(own, name, rule(paper.facts, own)))
    return problems


def take_author_as_writer(paper: Paper, why: str, notes: dict[SourcePath, Note]) -> None:
    """Let a note's lone author sign it, unless the key says that this is the paper's, or it may be an institution."""
    note = paper.note
    if not note or len(note.facts.authors) != 1 or note.facts.et_al or not (said := note.origin("authors")):
        return
    name = note.facts.authors[0]
    is_of_the_paper = said.rule == "other note" or (said.rule == "front matter" and said.strength is Strength.STATED)
    if not is_of_the_paper and (name.islower() or evident_authors(name).names):
        kept = note.with_claims(each for each in note.claims if each != said)
        paper.note = notes[note.path] = replace(kept, set_aside=(*note.set_aside, SetAside(said, "writer", why)))


def _from(entry: LibraryEntry, rule: str, claims: list[Claim]) -> list[Claim]:
    return made_by(rule, claims, entry.line, path=entry.path)


def _whole_list_of_authors(facts: Facts, entry: LibraryEntry) -> list[Claim]:
    everyone = entry.facts.authors
    is_cut_short = facts.et_al and len(everyone) > len(facts.authors) and _are_the_first(facts.authors, everyone)
    return authors_claims(Authors(everyone, entry.facts.et_al)) if is_cut_short else []


def _bibtex_named_by_key(facts: Facts, entry: LibraryEntry) -> list[Claim]:
    """The record that a note names by its key replaces an entry that the note quotes."""
    is_named = facts.citekey.lower() == entry.record.key.lower()
    return claim("bibtex", entry.facts.bibtex) if is_named and facts.bibtex != entry.facts.bibtex else []


def _bibtex_with_typed_venue(facts: Facts, entry: LibraryEntry) -> list[Claim]:
    is_fetched = entry.path == RECORDS_FILE and facts.bibtex == entry.facts.bibtex
    may_know_more = is_fetched and (facts.typed_entry or facts.venue != entry.facts.venue)
    return claim("bibtex", with_typed_venue(facts, entry.facts.venue)) if may_know_more else []


_COMPLETIONS = {
    "record's list of authors": _whole_list_of_authors,
    "record named by its key": _bibtex_named_by_key,
    "record with the typed venue": _bibtex_with_typed_venue,
}


def _are_the_first(typed: Sequence[str], everyone: Sequence[str]) -> bool:
    """Tell whether the names before an `et al.` are the first of a whole list, perhaps with initials."""
    return all(
        covers(whole, " ".join(word for word in words(name) if len(word) > 1))
        for name, whole in zip(typed, everyone, strict=False)
    )


def typed_about(paper: Paper) -> list[Facts]:
    """List what a paper's note and each of its entries say. A file's name is left out, since it proves nothing."""
    return [*([paper.note.facts] if paper.note else []), *(entry.facts for _, entry in paper.listings)]


def _by_title(paper: Paper, library: Library, taken: set[int]) -> list[LibraryEntry]:
    return [each for each in library.with_title_of(paper.facts) if id(each) not in taken]


def _by_listed_title(paper: Paper, library: Library, taken: set[int]) -> list[LibraryEntry]:
    """Find records by the paper's other titles, since a note's heading may be a nickname or a translation."""
    titles = {entry.facts.title: None for _, entry in paper.listings if entry.facts.title != paper.facts.title}
    titles |= {rest: None} if (rest := without_nickname(paper.facts.title)) else {}
    found = (each for title in titles for each in library.with_title_of(replace(paper.facts, title=title)))
    return [each for each in found if id(each) not in taken]


def _by_made_key(paper: Paper, library: Library, _taken: set[int]) -> list[LibraryEntry]:
    """Find the record that `notes fetch` filed under the paper's key, whose title may be another version's."""
    entry = library.with_key(made_key(paper.facts)) if RECORDS_FILE in library else None
    is_its_own = entry and entry.path == RECORDS_FILE and may_share_a_title(paper.facts, entry.facts)
    return [entry] if entry and is_its_own and not contradiction(typed_about(paper), entry.facts) else []


_WAYS_TO_FIND_A_RECORD = (_by_title, _by_listed_title, _by_made_key)
"""These are tried in order, for a paper that names no record by a key or an id."""


def _join_by_name(paper: Paper, library: Library) -> Iterator[Problem]:
    facts = paper.facts
    if facts.citekey and (named := library.with_key(facts.citekey)):
        if why := other_id(facts, named.facts):
            yield _unused_record(paper, "citekey", named, why)
        else:
            paper.records.append(named)
            paper.resolve()
            facts = paper.facts
    elif facts.citekey and library.should_know_every_key:
        message, fix = f"no .bib file has the key '{facts.citekey}'", "correct it, or export the library again"
        yield Problem(*paper.place_of("citekey"), "warning", "unknown-citekey", message, fix)
    refused = []
    for entry in library.with_id_of(facts):
        if why := contradiction(typed_about(paper), entry.facts):
            refused.append(
                _unused_record(paper, "arxiv" if facts.arxiv == entry.facts.arxiv != "" else "doi", entry, why)
            )
        elif entry not in paper.records:
            paper.records.append(entry)
    if not paper.records:
        yield from refused[:1]


def _unused_record(paper: Paper, field: str, entry: LibraryEntry, why: str) -> Problem:
    name = getattr(paper.facts, field)
    message = (
        f"the record of {name}, '{shorten(entry.facts.title, 80)}' ({entry.path}:{entry.line}), is not used: {why}"
    )
    return Problem(*paper.place_of(field), "warning", "contradicted-record", message, "correct the one that is wrong")
