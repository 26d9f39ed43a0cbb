"""Rules for header lines with no label: tags, a reading date, links, the paper's own citation, or a byline."""

import re
from collections.abc import Callable
from typing import NamedTuple

from papernotes.common.text import title_key, words
from papernotes.facts.citation import byline_finding, byline_or_venue, read_citation
from papernotes.facts.claims import Finding, Strength, authors_claims, claim, identifier_claims, venue_claims
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.fields import read_field
from papernotes.facts.links import button_claims, is_scholarly
from papernotes.facts.venues import exact_venue, find_year
from papernotes.facts.vocabulary import is_link_word
from papernotes.markdown.phrase import Phrase
from papernotes.reading.header.top import Match, Statement, Top
from papernotes.reading.header.with_labels import Context
from papernotes.reading.labelled import Labelled

_READ_ON = re.compile(r"(?:read|reviewed|added)(?: on)? ", re.IGNORECASE)
_TAGS = re.compile(r"(?:♥|❤️?)\s*(?=\S)|(?=#[a-zA-Z][\w/-]*(?: +#\w[\w/-]*)+$)")
_EMOJI_NAME = re.compile(r":[a-z_]+:")
_BEFORE_A_CITATION = re.compile(r"^(?:reference|ref|\[1\]):? ", re.IGNORECASE)
_STARTS_A_HEADER_LINE = ("[", "http", "read ", "♥", "tldr", "tl;dr")
_LONGEST_LINE = 1000


class _Read(NamedTuple):
    said: Labelled
    finding: Finding


def unlabelled_line(top: Top, at: int, context: Context) -> Match | None:
    line = top[at]
    if line.kind == "heading":
        is_candidate = line.level >= 3 and ", " in line.phrase.text and bool(find_year(line.phrase.text))
    else:
        is_candidate = top.is_text(at) and not top.labelled(at)
    if not is_candidate:
        return None
    context = context._replace(follows_a_field=context.follows_a_field or top.has_field(at + 1))
    for name, rule in _RULES.items():
        if (name == "line of tags" or stands_alone(top, at)) and (read := rule(line.phrase, context)):
            return Match([Statement(name, read.said, read.finding, line.number, line.last_number)], at + 1)
    return None


def stands_alone(top: Top, at: int) -> bool:
    """Rather than starting a paragraph."""
    below = top[at + 1]
    if top.is_heading(at) or not top.goes_on(at) or top[at].ends_in_break or not top.is_text(at + 1):
        return True
    starts_like_a_header = below.phrase.opening("link") or below.phrase.text.lower().startswith(_STARTS_A_HEADER_LINE)
    return bool(top.labelled(at + 1) or starts_like_a_header or (below.opens_block and not top[at].is_item))


def _tags(phrase: Phrase, _: Context) -> _Read | None:
    """`♥ RL , Control` or `#wind #string`"""
    if not (start := _TAGS.match(phrase.text)):
        return None
    tags = phrase[start.end() :]
    return _Read(Labelled("tags", "", tags), read_field("tags", tags))


def _date(phrase: Phrase, _: Context) -> _Read | None:
    """`_June 2020_` or `read 25/07/2019`"""
    label = found[0] if (found := _READ_ON.match(phrase.plain)) else ""
    text = phrase.plain[len(label) :]
    date = text if needs_order(text) else date_or_nothing(text)
    if len(date) <= len("2019") or phrase.has_named_link:
        return None
    return _Read(Labelled("date", label.strip(), Phrase(text)), Finding(claim("date", date, Strength.IMPLIED), True))


def _links(phrase: Phrase, context: Context) -> _Read | None:
    """`[[paper](…)] [[code](…)]`"""
    if not is_only_links(phrase):
        return None
    first, *others = phrase.links
    is_site = context.follows_a_field and len(first.label.split()) == 1 and is_scholarly(first.url)
    if not (first.bracketed or is_link_word(first.label) or is_site):
        return None
    made = [button_claims(link.label, link.url) for link in (first, *others)]
    return _Read(Labelled("link", "", phrase), Finding([each for claims in made for each in claims], all(made)))


def is_only_links(phrase: Phrase) -> bool:
    return bool(links := phrase.links) and not words(_EMOJI_NAME.sub("", phrase.without(links).text))


def _own_citation(phrase: Phrase, context: Context) -> _Read | None:
    """Its title is what shows that it cites this paper and no other."""
    text = phrase.plain
    if not context.title or len(text) >= _LONGEST_LINE or context.title.lower() not in text.lower():
        return None
    citation = read_citation(_BEFORE_A_CITATION.sub("", text))
    if not citation.authors.names or title_key(citation.title) != title_key(context.title):
        return None
    claims = authors_claims(citation.authors, Strength.IMPLIED) + venue_claims(citation.venue, Strength.IMPLIED)
    claims += identifier_claims(" ".join([text, *(link.url for link in phrase.links)]))
    return _Read(Labelled("authors", "", phrase), Finding(claims))


def _byline(phrase: Phrase, context: Context) -> _Read | None:
    """`Ann Roe, Bo Li, ICCV, 2019`"""
    if len(phrase.text) >= _LONGEST_LINE or is_only_links(phrase):
        return None
    buttons = [link for link in phrase.links if link.bracketed or is_link_word(link.label)]
    rest = phrase.without(buttons)
    text = rest.without(rest.marked("raised"), "").plain.strip(" |·/,")
    if not (byline := byline_or_venue(text) if not context.has_authors or exact_venue(text).name else None):
        return None
    claims, is_whole = byline_finding(byline, text)
    claims = [*(each for link in buttons for each in button_claims(link.label, link.url)), *claims]
    is_whole = is_whole and not phrase.links and not phrase.marked("raised")
    return _Read(Labelled("authors" if byline.authors.names else "venue", "", phrase), Finding(claims, is_whole))


_RULES: dict[str, Callable[[Phrase, Context], _Read | None]] = {
    "line of tags": _tags,
    "date alone": _date,
    "line of links": _links,
    "own citation": _own_citation,
    "byline": _byline,
}
