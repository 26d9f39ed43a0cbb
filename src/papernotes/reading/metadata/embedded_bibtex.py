"""The BibTeX entry that a note gives for its own paper."""

import re

from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.text import similar_titles
from papernotes.facts.authors import Authors, in_reading_order, labelled_authors
from papernotes.facts.venues import Venue, find_year, labelled_venue
from papernotes.library import bibtex
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.fields import tidy_title
from papernotes.reading.model import Origin

_ENTRY_START = re.compile(r"^[ \t]*@[A-Za-z]+[ \t]*\{", re.MULTILINE)
_ENTRY_END = re.compile(r"^[ \t]*(?:```|~~~|#{1,6} |@[A-Za-z]+[ \t]*\{)", re.MULTILINE)
_MOST_ENTRIES = 50
_LONGEST_ENTRY = 20_000


def read_embedded_bibtex(text: str, claims: Claims, file_title: str) -> None:
    """An entry for some other paper is only a reference, so the titles must agree."""
    if "@" not in text:
        return
    starts = list(_ENTRY_START.finditer(text))[:_MOST_ENTRIES]
    title = claims.values.get("title", "")
    for start in starts:
        end = _ENTRY_END.search(text, start.end(), start.end() + _LONGEST_ENTRY)
        entries, _ = bibtex.parse(text[start.start() : end.start() if end else start.end() + _LONGEST_ENTRY])
        if not entries:
            continue
        entry = entries[0]
        arxiv = claims.values.get("arxiv")
        is_same_paper = similar_titles(entry.text("title"), title or file_title) or (arxiv and arxiv == _arxiv(entry))
        if is_same_paper or (not title and len(starts) == 1):
            claims.origin = Origin(text.count("\n", 0, start.end()) + 1, "BibTeX")
            claim_entry(entry, claims)
            claims.claim("bibtex", _portable(entry))
            return


def claim_entry(entry: bibtex.BibEntry, claims: Claims) -> None:
    claims.claim("title", tidy_title(entry.text("title")))
    claims.claim_authors(_authors(entry.fields.get("author", "")))
    place = entry.text("booktitle", "journal", "journaltitle", "eventtitle")
    venue = labelled_venue(place) if place else Venue("arXiv" if _arxiv(entry) else "")
    year = find_year(entry.text("year", "date")[:4]) or venue.year
    claims.claim_venue(Venue(venue.name, year))
    claims.claim("year", year)
    claims.claim("arxiv", _arxiv(entry))
    doi = find_doi(entry.fields.get("doi", "").replace("\\", ""))
    claims.claim("doi", "" if find_arxiv(doi) else doi)
    claims.claim_paper_address(entry.fields.get("url", "").replace("\\", ""))


def _arxiv(entry: bibtex.BibEntry) -> str:
    named = " ".join(entry.fields.get(name, "") for name in ("journal", "journaltitle", "url", "doi", "note", "number"))
    bare = f"{entry.fields.get('eprint', '')} {entry.fields.get('volume', '').removeprefix('abs/')}"
    return find_arxiv(named) or find_arxiv(bare, bare=True)


def _authors(field: str) -> Authors:
    names = bibtex.split_names(field)
    if any(name.count(",") > 2 for name in names):
        return labelled_authors(bibtex.decode(field))
    people = [name for name in names if name != "others"]
    is_literal = re.compile(r"\{[^{}]*\}").fullmatch
    decoded = (bibtex.decode(name) if is_literal(name) else in_reading_order(bibtex.decode(name)) for name in people)
    return Authors(tuple(filter(None, decoded)), len(people) < len(names))


def _portable(entry: bibtex.BibEntry) -> str:
    """The author's own entry, or nothing if stricter programs than our parser would refuse it."""
    people = [name for role in ("author", "editor") for name in bibtex.split_names(entry.fields.get(role, ""))]
    is_sound = (
        re.fullmatch(r"[^\s,{}()\"#%'=\\~]+", entry.key)
        and all(
            re.fullmatch(r"[a-z][\w-]*", name, re.ASCII) and bibtex.is_balanced(value)
            for name, value in entry.fields.items()
        )
        and all(name.count(",") <= 2 and name.strip(", ~{}") for name in people)
    )
    return str(entry) if is_sound else ""
