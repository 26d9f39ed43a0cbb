"""Merges what a note, its index entries and its file's name say into one set of facts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from papernotes.catalogue.identity import titles_conflict
from papernotes.catalogue.model import Paper
from papernotes.common.identifiers import arxiv_url, arxiv_year, doi_url
from papernotes.facts.model import Facts, Link

_FIRST_WINS = ("id", "title", "arxiv", "doi", "link", "date", "summary", "bibtex", "categories")


class Source(NamedTuple):
    facts: Facts
    path: str
    line: int
    form: str
    """Empty for the note itself, whose `origins` say more."""


def sources(paper: Paper) -> Iterator[Source]:
    """In order of rank."""
    note = paper.note
    if note:
        yield Source(note.facts, note.path, 1, "")
    for path, entry in paper.listings:
        # An entry whose link to the note was pasted by mistake describes some other paper.
        is_other = (
            note
            and entry.facts.arxiv not in ("", note.facts.arxiv)
            and titles_conflict(entry.facts.title, note.facts.title)
        )
        if not is_other:
            yield Source(entry.facts, path, entry.line, "index entry")
    if note:
        yield Source(note.file_facts, note.path, 1, "file name")


def merged(ranked: list[Facts]) -> Facts:
    values: dict[str, Any] = {}
    tags: dict[str, str] = {}
    links: dict[str, Link] = {}
    for facts in ranked:
        for field in _FIRST_WINS:
            if field not in values and (value := getattr(facts, field)):
                values[field] = value
        if facts.authors and "authors" not in values:
            values["authors"], values["et_al"] = facts.authors, facts.et_al
        if facts.date_as_written and values.get("date", "") == facts.date:
            values.setdefault("date_as_written", facts.date_as_written)
        if facts.venue:
            values.setdefault("venue", facts.venue)
        if facts.year and (not facts.venue or facts.venue == values["venue"]):
            values.setdefault("year", facts.year)
        for tag in facts.tags:
            tags.setdefault(tag.lower(), tag)
        for link in facts.links:
            links[link.url] = links.get(link.url, link)
    arxiv = values.get("arxiv", "")
    # A preprint's id gives its year, but not that of the conference it went to.
    if arxiv and values.get("venue", "arXiv") == "arXiv":
        values.setdefault("year", arxiv_year(arxiv))
    if arxiv or "doi" in values:
        values.setdefault("link", arxiv_url(arxiv) if arxiv else doi_url(values["doi"]))
    return Facts(**values, tags=tuple(tags.values()), links=tuple(links.values()))
