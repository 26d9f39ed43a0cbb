"""What a BibTeX entry says of its paper."""

import re

from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.text import tidy_title
from papernotes.facts.authors import Authors, in_reading_order, labelled_authors
from papernotes.facts.claims import Claim, authors_claims, claim, venue_claims
from papernotes.facts.links import address_claims
from papernotes.facts.venues import Venue, find_year, labelled_venue
from papernotes.library import bibtex


def entry_claims(entry: bibtex.BibEntry) -> list[Claim]:
    place = entry.text("booktitle", "journal", "journaltitle", "eventtitle")
    venue = labelled_venue(place) if place else Venue("arXiv" if arxiv_of(entry) else "")
    doi = find_doi(entry.fields.get("doi", "").replace("\\", ""))
    return [
        *claim("title", tidy_title(entry.text("title"))),
        *authors_claims(_authors(entry.fields.get("author", ""))),
        *venue_claims(Venue(venue.name)),
        *claim("year", find_year(entry.text("year", "date")[:4]) or venue.year),
        *claim("arxiv", arxiv_of(entry)),
        *claim("doi", "" if find_arxiv(doi) else doi),
        *address_claims(entry.fields.get("url", "").replace("\\", "")),
    ]


def arxiv_of(entry: bibtex.BibEntry) -> str:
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


def portable(entry: bibtex.BibEntry) -> str:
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
