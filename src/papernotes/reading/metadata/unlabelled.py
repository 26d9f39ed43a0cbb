"""Header lines with no label: tags, a reading date, links, a byline, or the paper's own citation."""

import re

from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.text import title_key, words
from papernotes.facts.citation import byline_or_venue, claim_byline, read_citation
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.labels import is_link_word
from papernotes.facts.venues import exact_venue
from papernotes.reading.inline import InlineLink, find_links, plain, without_links
from papernotes.reading.metadata.claims import Claims, is_scholarly
from papernotes.reading.metadata.fields import covers, read_field
from papernotes.reading.metadata.labelled import Labelled

_READ_ON = re.compile(r"(?:read|reviewed|added)(?: on)? (.+)", re.IGNORECASE)
_TAGS = re.compile(r"(?:♥|❤️?|&hearts;)\s*(.+)|(#[a-zA-Z][\w/-]*(?: +#\w[\w/-]*)+)")
_EMOJI_NAME = re.compile(r":[a-z_]+:")
_FOOTNOTE_MARK = re.compile(r"<sup>[^<]{0,40}</sup>")
_BEFORE_A_CITATION = re.compile(r"^(?:reference|ref|\[1\]):? ", re.IGNORECASE)
_LONGEST_LINE = 1000


def read_unlabelled(text: str, title: str, claims: Claims, *, in_run: bool) -> Labelled | None:
    """None for prose. Otherwise its value is what the fields don't show yet: a date, the whole line, or nothing."""
    if tagged := _TAGS.fullmatch(text):
        tags = tagged[1] or tagged[2]
        return _rest("tags", tags, is_shown=read_field("tags", tags, claims))
    bare = plain(text)
    date = read_on[1] if (read_on := _READ_ON.fullmatch(bare)) else bare
    if (len(date_or_nothing(date)) > len("2019") or needs_order(date)) and "](" not in text:
        return Labelled("date", bare.removesuffix(date).strip(), date)
    links = list(find_links(text))
    if links and not words(_EMOJI_NAME.sub("", without_links(text, links))):
        return _read_links(links, text, title, claims, in_run)
    if len(text) >= _LONGEST_LINE:
        return None
    return _read_own_citation(bare, text, title, claims) or _read_byline(links, text, claims)


def _read_links(links: list[InlineLink], text: str, title: str, claims: Claims, in_run: bool) -> Labelled | None:
    first = links[0]
    is_named = [link.bracketed or is_link_word(link.label) for link in links]
    is_site = in_run and len(first.label.split()) == 1 and is_scholarly(first.url)
    if all(is_named) or (len(links) > 1 and is_named[0]) or is_site:
        kept = [claims.claim_link(link.label, link.url) for link in links]
        return _rest("link", text, is_shown=all(kept))
    venue = exact_venue(first.label)
    if len(links) == 1 and is_scholarly(first.url) and (covers(title, first.label) or venue.name):
        claims.claim_paper_address(first.url)
        claims.claim_venue(venue)
    return None


def _read_own_citation(bare: str, text: str, title: str, claims: Claims) -> Labelled | None:
    """Its title is what shows that it cites this paper and no other."""
    if not title or title.lower() not in bare.lower():
        return None
    citation = read_citation(_BEFORE_A_CITATION.sub("", bare))
    if not citation.authors.names or title_key(citation.title) != title_key(title):
        return None
    claims.claim_authors(citation.authors)
    claims.claim_venue(citation.venue)
    claims.claim("arxiv", find_arxiv(text))
    claims.claim("doi", find_doi(text))
    return _rest("authors", text, is_shown=False)


def _read_byline(links: list[InlineLink], text: str, claims: Claims) -> Labelled | None:
    buttons = [link for link in links if link.bracketed or is_link_word(link.label)]
    bare = plain(_FOOTNOTE_MARK.sub("", without_links(text, buttons))).strip(" |·/,")
    byline = byline_or_venue(bare) if "authors" not in claims.values or exact_venue(bare).name else None
    if not byline:
        return None
    for link in buttons:
        claims.claim_link(link.label, link.url)
    is_shown = claim_byline(byline, bare, claims) and not links and "<sup>" not in text
    return _rest("authors" if byline.authors.names else "venue", text, is_shown=is_shown)


def _rest(field: str, text: str, *, is_shown: bool) -> Labelled:
    return Labelled(field, "", "" if is_shown else text)
