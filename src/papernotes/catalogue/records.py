"""Gives each paper its record: by `citekey`, by DOI or arXiv id, or else by title."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from papernotes.catalogue.citing import made_key, with_typed_venue
from papernotes.catalogue.identity import contradiction, may_share_a_title, other_id, without_nickname
from papernotes.catalogue.library import RECORDS_FILE, Library
from papernotes.catalogue.merge import claims_about, facts_of
from papernotes.catalogue.model import LibraryEntry, Paper
from papernotes.catalogue.versions import are_distinct
from papernotes.common.problems import Problem
from papernotes.common.text import covers, shorten, title_key, words
from papernotes.facts.model import Facts
from papernotes.facts.resolver import merged
from papernotes.reading.model import Note


def with_named_record(note: Note, library: Library) -> Note:
    """Before the join, so that the index can find a note that has nothing but a key."""
    key = note.facts.citekey or note.file_facts.citekey
    entry = library.with_key(key) if key else None
    if not entry or other_id(note.facts, entry.facts):
        return note
    named, known = note.file_facts, entry.facts
    named = replace(named, title=known.title or named.title, arxiv=named.arxiv or known.arxiv, doi=known.doi)
    if title_key(note.facts.title) != title_key(key):
        return replace(note, file_facts=named)
    claims = tuple(claim for claim in note.claims if claim.field != "title")
    return replace(note, file_facts=named, facts=replace(note.facts, title=""), claims=claims)


def join_records(papers: Sequence[Paper], library: Library) -> list[Problem]:
    problems = [problem for paper in papers for problem in _join_by_name(paper, library)]
    taken = {id(entry) for paper in papers for entry in paper.records}
    for paper in papers:
        if not paper.records:
            paper.records = [each for each in library.with_title_of(paper.facts) if id(each) not in taken]
            paper.records = paper.records or _by_listed_title(paper, library, taken) or _by_made_key(paper, library)
        if paper.records:
            own, *others = paper.records
            paper.records = [own, *(each for each in others if not are_distinct(own.record, each.record))]
            paper.facts = _with_its_record(paper)
    return problems


def _with_its_record(paper: Paper) -> Facts:
    typed, entry = paper.facts, paper.records[0]
    facts = replace(facts_of(paper), date=typed.date, date_as_written=typed.date_as_written)
    if (
        facts.et_al
        and len(everyone := entry.facts.authors) > len(facts.authors)
        and _are_the_first(facts.authors, everyone)
    ):
        facts = replace(facts, authors=everyone, et_al=entry.facts.et_al)
    if facts.citekey.lower() == entry.record.key.lower():
        facts = replace(facts, bibtex=entry.facts.bibtex)
    if entry.path == RECORDS_FILE and facts.bibtex == entry.facts.bibtex and facts.venue != entry.facts.venue:
        facts = replace(facts, bibtex=with_typed_venue(facts))
    return facts


def _are_the_first(typed: Sequence[str], everyone: Sequence[str]) -> bool:
    """Whether the names before an `et al.` are the first of these, perhaps with initials."""
    return all(
        covers(whole, " ".join(word for word in words(name) if len(word) > 1))
        for name, whole in zip(typed, everyone, strict=False)
    )


def typed_about(paper: Paper) -> list[Facts]:
    """What its note and each of its index entries say, for `contradiction`. A file's name proves nothing."""
    said = [*([paper.note.facts] if paper.note else []), *(entry.facts for _, entry in paper.listings)]
    return [Facts(arxiv=paper.facts.arxiv, doi=paper.facts.doi), *said]


def _by_listed_title(paper: Paper, library: Library, taken: set[int]) -> list[LibraryEntry]:
    """A note's heading may be a nickname or a translation."""
    titles = {entry.facts.title: None for _, entry in paper.listings if entry.facts.title != paper.facts.title}
    titles |= {rest: None} if (rest := without_nickname(paper.facts.title)) else {}
    found = (each for title in titles for each in library.with_title_of(replace(paper.facts, title=title)))
    return [each for each in found if id(each) not in taken]


def _by_made_key(paper: Paper, library: Library) -> list[LibraryEntry]:
    """`notes fetch` files a record under its paper's key. The title that it found may be that of another version."""
    entry = library.with_key(made_key(paper.facts)) if RECORDS_FILE in library else None
    is_its_own = entry and entry.path == RECORDS_FILE and may_share_a_title(paper.facts, entry.facts)
    return [entry] if entry and is_its_own and not contradiction(typed_about(paper), entry.facts) else []


def _join_by_name(paper: Paper, library: Library) -> Iterator[Problem]:
    facts = paper.facts
    if facts.citekey and (named := library.with_key(facts.citekey)):
        if why := other_id(facts, named.facts):
            yield _unused_record(paper, "citekey", named, why)
        else:
            paper.records.append(named)
            facts = merged([facts, named.facts])
    elif facts.citekey and library.should_know_every_key:
        message, fix = f"no .bib file has the key '{facts.citekey}'", "correct it, or export the library again"
        yield Problem(*place_of(paper, "citekey"), "warning", "unknown-citekey", message, fix)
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
    return Problem(*place_of(paper, field), "warning", "contradicted-record", message, "correct the one that is wrong")


def place_of(paper: Paper, field: str) -> tuple[str, int]:
    claims = (each for each in claims_about(paper) if each.field == field and each.value == getattr(paper.facts, field))
    claim, own = next(claims, None), paper.note.path if paper.note else paper.listings[0][0]
    return (claim.path or own, claim.line) if claim else (own, 1)
