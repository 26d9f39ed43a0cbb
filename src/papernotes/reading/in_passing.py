"""Facts that a note gives below its header. They fill what that left empty, and their text stays in place."""

import re
from collections.abc import Iterator
from itertools import islice

from papernotes.common.text import covers, similar_titles
from papernotes.facts.claims import Claim, Strength, claim, made_by, venue_claims
from papernotes.facts.fields import read_field
from papernotes.facts.links import address_claims, is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import arxiv_of, entry_claims, portable
from papernotes.facts.venues import exact_venue
from papernotes.library import bibtex
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.reading.header.top import Top
from papernotes.reading.header.without_labels import is_only_links, stands_alone

TLDR = re.compile(r"tl;?dr[:;：]\s*", re.IGNORECASE)

_LINES_OF_PROSE_TO_LOOK_PAST = 3
_FIELDS_BELOW_PROSE = ("date", "authors", "venue", "year", "arxiv", "doi", "tags", "link")
_REACH_OF_BADGES = 600
_ENTRY_START = re.compile(r"^[ \t]*@[A-Za-z]+[ \t]*\{", re.MULTILINE)
_MOST_ENTRIES = 50
_LONGEST_ENTRY = 20_000


def just_below_the_header(top: Top, at: int, title: str) -> Iterator[Claim]:
    """A summary, a labelled line or the linked title."""
    if top.is_text(at) and stands_alone(top, at):
        yield from made_by("link in the text", _linked_title(top[at], title), top[at].number)
    headings = prose = 0
    while top.has(at) and prose < _LINES_OF_PROSE_TO_LOOK_PAST and headings < 2:
        line = top[at]
        if top.is_text(at) and (tldr := TLDR.match(line.phrase.text)):
            yield from made_by("tl;dr", claim("summary", line.phrase[tldr.end() :].plain), line.number)
        known = [found for found in top.labelled(at) if found.field and found.value]
        for found in known:
            if found.field in (("date",) if headings else _FIELDS_BELOW_PROSE):
                yield from made_by("header", read_field(found.field, found.value).claims, line.number)
        headings += top.is_heading(at)
        prose += 0 if known else line.last_row - line.row + 1
        at += 1


def anywhere(document: Document, known: Facts, file_title: str) -> Iterator[Claim]:
    """Where there are two of a kind, neither counts."""
    if not known.link and not known.arxiv and len(links := list(_links_to_the_paper(document))) == 1:
        yield from made_by("link in the text", address_claims(links[0][0]), links[0][1])
    if not known.venue and len(venues := [venue for tag in known.tags if all(venue := exact_venue(tag))]) == 1:
        yield from made_by("venue among the tags", venue_claims(venues[0]), 1)
    if "@" in document.source.text:
        yield from _own_bibtex(document, known, file_title)


def _linked_title(line: Line, title: str) -> list[Claim]:
    if not is_only_links(line.phrase) or len(links := line.phrase.links) > 1 or not is_scholarly(links[0].url):
        return []
    venue = exact_venue(links[0].label)
    is_own = covers(title, links[0].label) or venue.name
    return address_claims(links[0].url) + venue_claims(venue, Strength.IMPLIED) if is_own else []


def _links_to_the_paper(document: Document) -> Iterator[tuple[str, int]]:
    """`[Link to the paper](…)` at the start of a line, or else an arXiv badge near the top."""
    text = document.source.text
    if "ink to " in text:
        for line in document.lines():
            link = line.phrase.opening("link")
            if link and line.phrase.text[: link.end].lower() in ("link to the paper", "link to paper"):
                yield link.target, line.number
    elif "[![" in text[:_REACH_OF_BADGES]:
        for line in islice(document.lines(), 10):
            images = line.phrase.marked("image")
            badges = {image.start for image in images if image.written.lower().startswith(("![arxiv]", "![paper]"))}
            yield from ((link.target, line.number) for link in line.phrase.marked("link") if link.start in badges)


def _own_bibtex(document: Document, known: Facts, file_title: str) -> list[Claim]:
    """An entry for some other paper is only a reference, so the titles must agree."""
    source = document.uncommented
    starts = [start.start() for start in islice(_ENTRY_START.finditer(source.text), _MOST_ENTRIES)]
    for start, following in zip(starts, [*starts[1:], len(source.text)], strict=False):
        entries, _ = bibtex.parse(source.text[start : min(following, start + _LONGEST_ENTRY)])
        for entry in entries[:1]:
            is_same = similar_titles(entry.text("title"), known.title or file_title)
            if is_same or known.arxiv == (arxiv_of(entry) or None) or (not known.title and len(starts) == 1):
                return made_by("BibTeX", entry_claims(entry) + claim("bibtex", portable(entry)), source.line_at(start))
    return []
