"""Rules for header lines with no label: tags, a reading date, links, the paper's own citation, or a byline."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common.patterns import regex
from papernotes.common.text import covers, title_key, words
from papernotes.facts.bylines import byline_finding, byline_or_venue
from papernotes.facts.citation import Citation, read_citation
from papernotes.facts.claims import Claim, Finding, Strength, authors_claims, claim, identifier_claims, venue_claims
from papernotes.facts.dates import TWO_DIGITS, date_or_nothing, needs_order
from papernotes.facts.fields import read_field
from papernotes.facts.links import button_claims, is_scholarly
from papernotes.facts.venues import exact_venue, find_year, known_venue
from papernotes.facts.vocabulary import is_link_word
from papernotes.markdown.phrase import Phrase
from papernotes.reading.header.top import Match, Statement, Top
from papernotes.reading.header.with_labels import Context, callout_of_facts
from papernotes.reading.labelled import Labelled

_READ_ON = regex(r"(?:read|reviewed|added)(?: on)? ", re.IGNORECASE)
_TAGS = regex(r"(?:♥|❤️?)\s*(?=\S)|(?=#[a-zA-Z][\w/-]*(?: +#\w[\w/-]*)+$)")
_EMOJI_NAME = regex(r":[a-z_]+:")
_BEFORE_A_CITATION = regex(r"^(?:reference|ref|\[1\]):? ", re.IGNORECASE)
_STARTS_A_HEADER_LINE = ("[", "http", "read ", "♥", "tldr", "tl;dr")
_LONGEST_LINE = 1000


class _Read(Struct, frozen=True, gc=False):
    said: Labelled
    finding: Finding


def unlabelled_line(top: Top, at: int, context: Context) -> Match | None:
    line = top[at]
    if not (_is_heading_for_its_look(top, at) if line.kind == "heading" else top.is_text(at) and not top.labelled(at)):
        return None
    context = replace(context, follows_a_field=context.follows_a_field or top.has_field(at + 1))
    for name, rule in _RULES.items():
        if (name == "line of tags" or stands_alone(top, at)) and (read := rule(line.phrase, context)):
            return Match([Statement(name, read.said, read.finding, line.number, line.last_number)], at + 1)
    return None


def _is_heading_for_its_look(top: Top, at: int) -> bool:
    """Rather than to open a section, which would have text of its own or others like it."""
    line, text = top[at], top[at].phrase.text
    if line.level >= 3 and ", " in text and find_year(text):
        return True
    may_be_byline = (
        " et al" in text
        or text.count(", ") + (" - " in text) > 1
        or (TWO_DIGITS.search(text) and all(known_venue(text)))
    )
    return at > 0 and line.level > 1 and bool(may_be_byline) and (top.is_heading(at + 1) or not top.has_peer(line))


def citation_in_callout(top: Top, at: int, _: Context) -> Match | None:
    """Under `> [!Cite]`, Zotero's plugins put the paper's own citation, so it can give the title too."""
    line = top[at + 1]
    if at > 1 or not callout_of_facts(top, at).startswith("cit") or not line.is_quoted or top.has_field(at + 1):
        return None
    citation = read_citation(line.phrase.plain[:_LONGEST_LINE])
    if not citation.authors.names or (top.is_heading(0) and not _is_own(citation.title, top[0].phrase.plain)):
        return None
    claims = [*claim("title", citation.title, Strength.LOOSE), *_cited(citation, line.phrase)]
    said = Labelled("citation", "", line.phrase)
    return Match([Statement("own citation", said, Finding(claims), line.number, line.last_number)], at + 2)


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
    if not date or phrase.has_named_link:
        return None
    if len(date) == len("2019"):
        year = Finding(claim("year", int(date), Strength.LOOSE), True)
        return None if label else _Read(Labelled("year", "", phrase), year)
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
    return bool(links := phrase.links) and not words(_EMOJI_NAME.sub("", phrase.text_without(links)))


def _own_citation(phrase: Phrase, context: Context) -> _Read | None:
    """Its title is what shows that it cites this paper and no other."""
    text = phrase.plain
    if not context.title or len(text) >= _LONGEST_LINE or not _may_cite(text, context.title):
        return None
    citation = read_citation(_BEFORE_A_CITATION.sub("", text))
    if not citation.authors.names or not _is_own(citation.title, context.title):
        return None
    return _Read(Labelled("authors", "", phrase), Finding(_cited(citation, phrase)))


def _may_cite(text: str, title: str) -> bool:
    return bool(find_year(text)) or title.lower() in text.lower()


def _is_own(cited: str, title: str) -> bool:
    """A heading may have a slip or lack a word. In a short title, one word makes another paper."""
    ours, theirs = set(words(title)), set(words(cited))
    shared = len(ours & theirs)
    keys = title_key(cited), title_key(cited.partition(": ")[0])
    return title_key(title) in keys or shared >= max(4, 0.7 * len(ours), 0.6 * len(theirs))


def _cited(citation: Citation, phrase: Phrase) -> list[Claim]:
    claims = authors_claims(citation.authors, Strength.IMPLIED)
    claims += venue_claims(citation.venue, Strength.IMPLIED, citation.place)
    return claims + identifier_claims(" ".join([phrase.plain, *(link.url for link in phrase.links)]))


def _byline(phrase: Phrase, context: Context) -> _Read | None:
    """`Ann Roe, Bo Li, ICCV, 2019`"""
    if len(phrase.text) >= _LONGEST_LINE or is_only_links(phrase):
        return None
    buttons = [link for link in phrase.links if link.bracketed or is_link_word(link.label)]
    rest = phrase.without(buttons)
    text = rest.without(rest.marked("raised"), "").plain.strip(" |·/,")
    byline = byline_or_venue(text, is_under_title=True) if not context.has_authors or exact_venue(text).name else None
    if not byline or (byline.authors.names and covers(context.title, " ".join(byline.authors.names))):
        return None
    found = byline_finding(byline, text)
    claims = [each for link in buttons for each in button_claims(link.label, link.url)]
    claims += [*found.claims, *identifier_claims(text)]
    is_whole = found.is_whole and not phrase.links and not phrase.marked("raised")
    return _Read(Labelled("authors" if byline.authors.names else "venue", "", phrase), Finding(claims, is_whole))


_RULES: dict[str, Callable[[Phrase, Context], _Read | None]] = {
    "line of tags": _tags,
    "date alone": _date,
    "line of links": _links,
    "own citation": _own_citation,
    "byline": _byline,
}
