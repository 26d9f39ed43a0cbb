"""Reads the value of one labelled field, whether from front matter, a header line or a table cell.

Each reader claims what it finds, and says whether the fields now show everything that the value said.
"""

import re
from collections.abc import Callable

from papernotes.common.identifiers import NAMED_ARXIV, find_arxiv, find_doi
from papernotes.common.text import words
from papernotes.facts.authors import labelled_authors
from papernotes.facts.dates import NoSuchDateError
from papernotes.facts.labels import NOTHING, is_link_word
from papernotes.facts.venues import exact_venue, find_year, known_venue, labelled_venue
from papernotes.reading.inline import find_links, is_web_address, plain, without_links
from papernotes.reading.metadata.claims import Claims

_TAG_SEPARATOR = re.compile(r"[,，;；、|·]|\s/\s|`\s+`|\s(?=#\w)")
_FULL_STOP = re.compile(r"(?:[^\W\d]{2}|[\d)$%])\.$")
_AROUND_AN_ARXIV_ID = re.compile(r"arxiv|v\d+", re.IGNORECASE)
_JOINING_WORDS = {"and", "et", "al", "等"}


def read_field(field: str, value: str, claims: Claims) -> bool:
    reader = _READERS.get(field)
    return bool(reader and reader(value, claims))


def split_tags(text: str) -> list[str]:
    # Commas inside brackets or a formula belong to one tag.
    masked = re.sub(r"\([^()]*\)|（[^（）]*）|\$[^$]*\$", lambda kept: "x" * len(kept[0]), text)
    cuts = [0, *(at for cut in _TAG_SEPARATOR.finditer(masked) for at in cut.span()), len(text)]
    pieces = (text[start:end].strip(" `") for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [tag for piece in pieces if (tag := plain(piece).removeprefix("#").strip(" 。"))]


def tidy_title(title: str) -> str:
    """Without the quotes and the full stop that a citation gives it."""
    title = title.strip()
    if title[:1] + title[-1:] in ('""', "“”", "《》") and title[0] not in title[1:-1]:
        title = title[1:-1]
    return title[:-1] if _FULL_STOP.search(title[-3:]) and not title.endswith(" al.") else title


def covers(shown: str, written: str) -> bool:
    return set(words(written)) - _JOINING_WORDS <= set(words(shown))


def _title(value: str, claims: Claims) -> bool:
    links = list(find_links(value))
    asides = [link for link in links if link.bracketed or is_link_word(link.label) or is_web_address(link.label)]
    title = tidy_title(plain(without_links(value, asides)).strip(" |"))
    if title[-1:].isdigit() and (venue := exact_venue(title)).name:
        claims.claim_venue(venue)
        for link in links:
            claims.claim_link(link.label, link.url)
        return False
    kept = [claims.claim_title_link(link.url) for link in links if link not in asides]
    kept += [claims.claim_link(link.label, link.url) for link in asides]
    return (claims.claim("title", title) or not title) and all(kept)


def _authors(value: str, claims: Claims) -> bool:
    text = plain(re.sub(r"<sup>.{0,40}?</sup>", "", re.sub(r"(?<=\w)\\?\*(?=[,，、;†\s（(]|$)", "†", value)))
    authors = labelled_authors(plain(value) if value.startswith("*") else text)
    return claims.claim_authors(authors) and covers(" ".join(authors.names), text) and "](" not in value


def _venue(value: str, claims: Claims) -> bool:
    text = plain(value)
    venue = labelled_venue(text)
    if (named := NAMED_ARXIV.search(text)) and named.start() < 30:  # Further on it is a remark on some other paper.
        claims.claim("arxiv", find_arxiv(text))
    said = f"{venue.name} {venue.year} {venue.name}{venue.year}"
    return claims.claim_venue(venue) and covers(said, text) and "](" not in value


def _year(value: str, claims: Claims) -> bool:
    """People put the venue here too: `Year: NeurIPS 2020`."""
    text = plain(value)
    year = find_year(text) or known_venue(text).year
    has_year = claims.claim("year", year)
    if text == str(year):
        return has_year
    return (bool(known_venue(text).name) or "," in text) and _venue(value, claims)


def _published(value: str, claims: Claims) -> bool:
    """When the paper first appeared, which a venue's year overrides; so the header reads it last."""
    text = plain(value)
    claims.claim("arxiv", find_arxiv(value))
    venue = known_venue(NAMED_ARXIV.sub("", text))
    if venue.name and venue.name != "arXiv":
        claims.claim_venue(labelled_venue(text))
    claims.claim("year", find_year(text))
    return text == str(claims.values.get("year")) or (claims.claim_venue(venue) and bool(exact_venue(text).name))


def _arxiv(value: str, claims: Claims) -> bool:
    arxiv = find_arxiv(value, bare=True)
    links = list(find_links(value))
    others = [claims.claim_link(link.label, link.url) for link in links if find_arxiv(link.url) != arxiv or not arxiv]
    rest = _AROUND_AN_ARXIV_ID.sub("", without_links(value, links).replace(arxiv, ""))
    return claims.claim("arxiv", arxiv) and not words(rest) and all(others)


def _doi(value: str, claims: Claims) -> bool:
    doi = find_doi(value)
    claims.claim("arxiv", find_arxiv(doi))
    return claims.claim("doi", doi) and covers(f"https http dx doi org {doi}", plain(value))


def _links(default_label: str) -> Callable[[str, Claims], bool]:
    def read(value: str, claims: Claims) -> bool:
        links = list(find_links(value))
        shown = []
        for position, link in enumerate(links):
            is_named = is_link_word(link.label) and link.label and not is_web_address(link.label)
            label = link.label if is_named and (position or default_label == "Paper") else default_label
            label = label if not position or is_named else link.label
            said = f"{label} {link.url}"
            shown.append(claims.claim_link(label, link.url) and covers(said, link.label) and label != link.url)
            shown.append(is_web_address(link.label) or covers(label, link.label))
        if default_label == "Paper":
            claims.claim("arxiv", find_arxiv(without_links(value, links)))
        return bool(links) and all(shown) and not words(without_links(value, links))

    return read


def _categories(value: str, claims: Claims) -> bool:
    claims.claim("categories", tuple(name for name in split_tags(value) if name.lower() not in NOTHING))
    return False  # The index may file the paper elsewhere, and then only this line says so.


def _tags(value: str, claims: Claims) -> bool:
    tags = [tag for tag in split_tags(value) if tag.lower() not in NOTHING or (tag.isascii() and tag.isalpha())]
    claims.extend("tags", tags)
    return bool(tags) and covers(" ".join(tags), plain(value)) and "](" not in value


def _date(value: str, claims: Claims) -> bool:
    try:
        return claims.claim_date(plain(value))
    except NoSuchDateError:
        return False


def _id(value: str, claims: Claims) -> bool:
    return len(value) <= 40 and claims.claim("id", plain(value))


_READERS: dict[str, Callable[[str, Claims], bool]] = {
    "id": _id,
    "title": _title,
    "authors": _authors,
    "venue": _venue,
    "year": _year,
    "published": _published,
    "arxiv": _arxiv,
    "doi": _doi,
    "link": _links("Paper"),
    "code": _links("Code"),
    "project": _links("Project"),
    "categories": _categories,
    "tags": _tags,
    "date": _date,
}
