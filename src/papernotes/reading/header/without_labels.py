"""Rules for header lines with no label: tags, a reading date, links, the paper's own citation, or a byline."""

import re

from papernotes.common.text import covers, title_key, words
from papernotes.facts.bylines import byline_finding, byline_or_venue
from papernotes.facts.citation import Citation, read_citation
from papernotes.facts.claims import Claim, Finding, Strength, authors_claims, claim, identifier_claims, venue_claims
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.links import button_claims
from papernotes.facts.venues import exact_venue
from papernotes.facts.vocabulary import is_link_word
from papernotes.markdown.phrase import Phrase
from papernotes.reading.header.lines import HeaderLine, Match
from papernotes.reading.header.with_labels import callout_of_facts
from papernotes.reading.labelled import Labelled

_READ_ON = re.compile(r"(?:read|reviewed|added)(?: on)? ", re.IGNORECASE)
_TAGS = re.compile(r"(?:♥|❤️?)\s*(?=\S)|(?=#[a-zA-Z][\w/-]*(?: +#\w[\w/-]*)+$)")
_EMOJI_NAME = re.compile(r":[a-z_]+:")
_BEFORE_A_CITATION = re.compile(r"^(?:reference|ref|\[1\]):? ", re.IGNORECASE)
_LONGEST_LINE = 1000


def tags(line: HeaderLine) -> Match | None:
    """Read a line like `♥ RL , Control` or `#wind #string`."""
    start = _TAGS.match(line.phrase.text) if line.is_unlabelled else None
    return line.labelled_match([Labelled("tags", "", line.phrase[start.end() :])]) if start else None


def date(line: HeaderLine) -> Match | None:
    """Read a line like `_June 2020_` or `read 25/07/2019`."""
    if not _is_a_line_apart(line) or line.phrase.has_named_link:
        return None
    label = found[0] if (found := _READ_ON.match(line.text)) else ""
    text = line.text[len(label) :]
    day = text if needs_order(text) else date_or_nothing(text)
    if len(day) == len("2019"):
        year = Finding(claim("year", int(day), Strength.LOOSE), True)
        return None if label else line.match(Labelled("year", "", line.phrase), year)
    read = Finding(claim("date", day, Strength.IMPLIED), True)
    return line.match(Labelled("date", label.strip(), Phrase(text)), read) if day else None


def links(line: HeaderLine) -> Match | None:
    """Read a line like `[[paper](…)] [[code](…)]`."""
    if not _is_a_line_apart(line) or not is_only_links(line.phrase):
        return None
    first = line.phrase.links[0]
    if not (first.bracketed or is_link_word(first.label)):
        return None
    made = [button_claims(link.label, link.url) for link in line.phrase.links]
    return line.match(
        Labelled("link", "", line.phrase), Finding([each for claims in made for each in claims], all(made))
    )


def is_only_links(phrase: Phrase) -> bool:
    return bool(phrase.links) and not words(_EMOJI_NAME.sub("", phrase.text_without(phrase.links)))


def byline(line: HeaderLine) -> Match | None:
    """Read a line like `Ann Roe, Bo Li, ICCV, 2019`."""
    phrase = line.phrase
    if not _is_a_line_apart(line) or len(phrase.text) >= _LONGEST_LINE or is_only_links(phrase):
        return None
    buttons = [link for link in phrase.links if link.bracketed or is_link_word(link.label)]
    rest = phrase.without(buttons)
    text = rest.without(rest.marked("raised"), "").plain.strip(" |·/,")
    read = byline_or_venue(text, is_under_title=True) if not line.above.has_authors or exact_venue(text).name else None
    if not read or (read.authors.names and covers(line.above.title, " ".join(read.authors.names))):
        return None
    found = byline_finding(read, text)
    claims = [each for link in buttons for each in button_claims(link.label, link.url)]
    claims += [*found.claims, *identifier_claims(text)]
    is_whole = found.is_whole and not phrase.links and not phrase.marked("raised")
    return line.match(Labelled("authors" if read.authors.names else "venue", "", phrase), Finding(claims, is_whole))


def own_citation(line: HeaderLine) -> Match | None:
    """Read a citation, if its title shows that it cites this paper and no other."""
    title = line.above.title
    if not _is_a_line_apart(line) or not title or len(text := line.text) >= _LONGEST_LINE:
        return None
    citation = read_citation(_BEFORE_A_CITATION.sub("", text))
    if not citation.authors.names or not _is_own(citation.title, title):
        return None
    return line.match(Labelled("authors", "", line.phrase), Finding(_cited(citation, line.phrase)))


def citation_in_callout(line: HeaderLine) -> Match | None:
    """Read the line under `> [!Cite]`, where Zotero's plugins put the paper's own citation. It gives the title too."""
    if line.is_heading or line.at > 1 or not callout_of_facts(line).startswith("cit"):
        return None
    below, first = line.next, HeaderLine(line.top, 0)
    if not below.line.is_quoted or below.has_field:
        return None
    citation = read_citation(below.text[:_LONGEST_LINE])
    if not citation.authors.names or (first.is_heading and not _is_own(citation.title, first.text)):
        return None
    claims = [*claim("title", citation.title, Strength.LOOSE), *_cited(citation, below.phrase)]
    return below.match(Labelled("citation", "", below.phrase), Finding(claims))


def _is_a_line_apart(line: HeaderLine) -> bool:
    return line.is_unlabelled and line.stands_alone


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
