"""Reads the value of one labelled field, whether from front matter, a header line or a table's cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from papernotes.common.identifiers import NAMED_ARXIV, find_arxiv, find_doi, is_web_address
from papernotes.common.text import covers, tidy_title, words
from papernotes.facts.authors import Authors, authors_in_item, labelled_authors
from papernotes.facts.bylines import without_citation
from papernotes.facts.claims import Claim, Finding, Strength, authors_claims, claim, identifier_claims, venue_claims
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.links import button_claims, title_link_claims
from papernotes.facts.venues import exact_venue, find_year, known_venue, labelled_venue
from papernotes.facts.vocabulary import NOTHING, is_link_word
from papernotes.library.tex import decode_if_tex
from papernotes.markdown.phrase import Phrase
from papernotes.markdown.values import parse_phrase

_TAG_SEPARATOR = re.compile(r"(\([^()]*\)|（[^（）]*）|\$[^$]*\$)|[,，;；、|·]|\s/\s|\s(?=#\w)")
_LONE_HEADING = re.compile(r"\ufeff?#{1,6} .*")
_NUMBER_OR_RANGE = re.compile(r"[A-Za-z]?\d{1,7}(?: ?[–-]+ ?[A-Za-z]?\d{1,7})?")
_YEAR_LAST = re.compile(r"(?:, ?| \()((?:19|20)\d\d)\)?\.?$")
_AROUND_AN_ARXIV_ID = re.compile(r"arxiv|v\d+", re.IGNORECASE)


def split_tags(text: str) -> list[str]:
    """Commas inside brackets or a formula belong to one tag."""
    has_brackets = "(" in text or "（" in text or "$" in text
    pieces = _TAG_SEPARATOR.sub((lambda found: found[1] or "\0") if has_brackets else "\0", text).split("\0")
    return [tag for piece in pieces if (tag := piece.strip().removeprefix("#").strip(" 。"))]


def nothing(_: Phrase) -> Finding:
    """Claim nothing, for a label that belongs to the header and whose value is shown as it stands."""
    return Finding()


def paper_id(value: Phrase) -> Finding:
    return Finding(claim("id", value.plain), True) if len(value.text) <= 30 else Finding()


def title(value: Phrase) -> Finding:
    links = value.links
    buttons = [link for link in links if link.bracketed or is_link_word(link.label) or is_web_address(link.label)]
    text = tidy_title(value.without(buttons).plain.strip(" |"))
    if (text[-1:].isdigit() or buttons) and (place := exact_venue(text)).name:
        return Finding(venue_claims(place) + [each for link in links for each in button_claims(link.label, link.url)])
    made = [button_claims(link.label, link.url) if link in buttons else title_link_claims(link.url) for link in links]
    # What follows the paper's address or id is a remark on it.
    is_a_remark = bool(text and (value.opening("address") or NAMED_ARXIV.match(text)))
    claims = [
        *(each for claims in made for each in claims),
        *(identifier_claims(text) if is_a_remark else claim("title", text)),
    ]
    return Finding(claims, all(made) and not is_a_remark)


def title_as_typed(items: list[str], _is_list: bool) -> Sequence[Claim]:
    if items[0].startswith("http"):
        return title(parse_phrase(items[0])).claims
    text, around = without_citation(items[0])
    return [*claim("title", tidy_title(text)), *around]


def authors(value: Phrase) -> Finding:
    text = value.without(value.marked("raised"), "").plain
    dated = _YEAR_LAST.search(text, max(len(text) - 9, 0))
    names = text[: dated.start()] if dated else text
    found, when = labelled_authors(names), claim("year", int(dated[1]) if dated else 0, Strength.LOOSE)
    is_whole = bool(found.names) and covers(" ".join(found.names), text) and not value.has_named_link
    return Finding(authors_claims(found) + (when if found.names else []), is_whole)


def listed_authors(items: list[str], is_list: bool) -> Sequence[Claim]:
    values = [parse_phrase(decode_if_tex(item)) for item in items]
    if not is_list:
        return authors(values[0]).claims
    each = [authors_in_item(value.plain) for value in values]
    et_al = any(one.et_al for one in each) or items[-1].rstrip(".") in ("et al", "others")
    return authors_claims(Authors(tuple(name for one in each for name in one.names if name != "others"), et_al))


def venue(value: Phrase) -> Finding:
    claims, is_whole = _venue_in(value.plain)
    return Finding(claims, is_whole and not value.has_named_link)


@lru_cache(maxsize=1024)
def _venue_in(text: str) -> tuple[Sequence[Claim], bool]:
    found = labelled_venue(text)
    named = NAMED_ARXIV.search(text)
    # Further on it is a remark on some other paper.
    identifier = claim("arxiv", find_arxiv(text), Strength.IMPLIED) if named and named.start() < 30 else []
    return (*venue_claims(found, written=text), *identifier), covers(found.spellings, text)


def year(value: Phrase) -> Finding:
    """People put the venue here too: `Year: NeurIPS 2020`."""
    text = value.plain
    found = find_year(text) or known_venue(text).year
    if text == str(found):
        return Finding(claim("year", found), True)
    place = venue(value) if known_venue(text).name or "," in text else Finding()
    return Finding([*claim("year", found), *place.claims], place.is_whole)


def published(value: Phrase) -> Finding:
    """Read when a paper first appeared, and perhaps where."""
    text = value.plain
    place = known_venue(NAMED_ARXIV.sub("", text))
    addresses = " ".join([text, *(link.url for link in value.links)])
    claims = claim("arxiv", find_arxiv(addresses), Strength.LOOSE)
    claims += venue_claims(labelled_venue(text), Strength.LOOSE) if place.name not in ("", "arXiv") else []
    claims += claim("year", find_year(text), Strength.LOOSE) + venue_claims(place, Strength.LOOSE)
    return Finding(claims, covers(f"{place.spellings} {find_year(text)}", text) and not value.has_named_link)


def published_key(items: list[str], _is_list: bool) -> Sequence[Claim]:
    """Read `published` only if it has a year, since to Jekyll that key is true or false."""
    return published(parse_phrase(items[0])).claims if find_year(items[0]) else ()


def arxiv(value: Phrase) -> Finding:
    links = value.links
    found = find_arxiv(" ".join([value.text, *(link.url for link in links)]), bare=True)
    others = [button_claims(link.label, link.url) for link in links if not found or find_arxiv(link.url) != found]
    rest = _AROUND_AN_ARXIV_ID.sub("", value.text_without(links).replace(found, ""))
    claims = claim("arxiv", found) + [each for made in others for each in made]
    return Finding(claims, bool(found) and not words(rest) and all(others))


def doi(value: Phrase) -> Finding:
    found = find_doi(" ".join([value.text, *(link.url for link in value.links)]))
    claims = claim("doi", found) + claim("arxiv", find_arxiv(found), Strength.DERIVED)
    return Finding(claims, bool(found) and covers(f"https http dx doi org {found}", value.plain))


def citekey(value: Phrase) -> Finding:
    return Finding(citekey_as_typed([value.plain], False))


def citekey_as_typed(items: list[str], _is_list: bool) -> Sequence[Claim]:
    return claim("citekey", items[0].strip("[]").removeprefix("@")) if " " not in items[0] else ()


def numbered(field: str, value: Phrase) -> Finding:
    """Read a volume, a number or pages for Cite. Like the publisher, they stay on the page as typed."""
    return Finding(claim(field, value.plain) if _NUMBER_OR_RANGE.fullmatch(value.plain) else ())


def publisher(value: Phrase) -> Finding:
    return Finding(claim("publisher", value.plain))


def links(usual_label: str, value: Phrase) -> Finding:
    found = value.links
    rest = value.text_without(found)
    claims: list[Claim] = []
    is_whole = bool(found) and not words(rest)
    for position, link in enumerate(found):
        is_named = link.label and is_link_word(link.label) and not is_web_address(link.label)
        label = link.label if position or (is_named and usual_label == "Paper") else usual_label
        claims += (made := button_claims(label, link.url))
        is_whole = is_whole and bool(made) and covers(link.url if is_web_address(link.label) else label, link.label)
    return Finding(claims + claim("arxiv", usual_label == "Paper" and find_arxiv(rest), Strength.DERIVED), is_whole)


def categories(value: Phrase) -> Finding:
    """Read categories and keep their line, since the index may file the paper elsewhere."""
    return Finding(claim("categories", tuple(name for name in listed(value) if name.lower() not in NOTHING)))


def unsplit_categories(items: list[str], _is_list: bool) -> Sequence[Claim]:
    """Only the index can tell whether a comma is part of a category's name."""
    return claim("categories", tuple(items))


def tags(value: Phrase) -> Finding:
    typed = listed(value)
    claims = [Claim("tags", tag) for tag in typed if tag.lower() not in NOTHING or (tag.isascii() and tag.isalpha())]
    return Finding(claims, len(claims) == len(typed) > 0 and not value.has_named_link)


def listed_tags(items: list[str], is_list: bool) -> Sequence[Claim]:
    found = [item.removeprefix("#") for item in items] if is_list else listed(parse_phrase(items[0]))
    return [Claim("tags", tag) for tag in found if tag]


def date(value: Phrase) -> Finding:
    text = value.plain
    found = text if needs_order(text) else date_or_nothing(text)
    return Finding(claim("date", found), bool(found) and not value.has_named_link)


def summary(items: list[str], _is_list: bool) -> Sequence[Claim]:
    """A script that fills in summaries may take a note's first line, though that is only its heading."""
    return () if _LONE_HEADING.fullmatch(items[0].strip()) else claim("summary", items[0])


def listed(value: Phrase) -> list[str]:
    """Split a value into its items. Badges side by side need no commas."""
    text = value.text
    for one, other in pairwise(value.marked("code", "key", "wikilink")[:100]):
        if text[one.end : other.start].isspace():
            text = f"{text[: one.end]},{text[one.end + 1 :]}"
    return split_tags(Phrase(text).plain)
