"""A title with other facts around it, as in a heading or a file's name."""

import re
from pathlib import PurePosixPath

from papernotes.common.identifiers import ARXIV_ID
from papernotes.common.text import HAS_CJK
from papernotes.facts.authors import evident_authors
from papernotes.facts.citation import claim_byline, read_byline
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.labels import is_link_word
from papernotes.facts.model import Facts
from papernotes.facts.venues import exact_venue, find_year, trailing_venue
from papernotes.reading.inline import find_links, plain, without_links
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.fields import covers, tidy_title

_ARXIV_FIRST = re.compile(rf"[\[(]?(?:arxiv[ :_-]*)?({ARXIV_ID})(?:v\d+)?[\])]?(?:[ :_–—-]+|$)", re.IGNORECASE)
_ID_FIRST = re.compile(r"\[([A-Z]\d{1,3})\] +")
_BRACKET_FIRST = re.compile(r"[\[(【]([^\[\]()]{2,40})[\])】][ :–—-]*(?=\S)")
_BRACKET_LAST = re.compile(r"(?<=\S) ?[\[(（]([^\[\]()（）]{4,40})[\])）]$")
_DATE_FIRST = re.compile(r"(\d{4}[-_.]\d\d?[-_.]\d\d?|20\d\d[01]\d[0-3]\d)[ _-]+")
_VENUE_FIRST = re.compile(r"([A-Za-z]{3,9}[ _'-]?\d{2,4}|\d{4}[ _-][A-Za-z]{3,9})(?: ?[|｜_-] ?|[:：] ?)(?=\S+[ _-]\S)")
_ZOTERO_NAME = re.compile(r"(.{2,40}? (?:et al\.?|等)) - (\d{4}) - (.+)")
_DISTINCTIONS = ("oral", "spotlight", "poster", "highlight")
_LETTERED_NAME = re.compile(r"(?:paper[ _-]?)?([A-Z]\d{1,3})", re.IGNORECASE)


def read_title_line(line: str, claims: Claims, *, is_paper: bool = False) -> bool:
    """Whether the fields now show all of the line."""
    links = list(find_links(line))
    asides = [link for link in links if (link.bracketed and link.start) or is_link_word(link.label)]
    kept = [claims.claim_title_link(link.url) for link in links if link not in asides]
    kept += [claims.claim_link(link.label, link.url) for link in asides]
    title = _without_facts(plain(without_links(line, asides)).strip(" |"), claims)
    title = _without_citation(title, claims) if is_paper else title
    return (claims.claim("title", title) or not title) and all(kept)


def read_file_name(path: str) -> Facts:
    claims = Claims()
    file = PurePosixPath(path)
    name = file.parent.name if file.stem.lower() in ("readme", "index") else file.stem
    if dated := _DATE_FIRST.match(name):
        claims.claim("date", date_or_nothing(dated[1].replace("_", "-")))
        name = name[dated.end() :]
    if zotero := _ZOTERO_NAME.fullmatch(name):
        claims.claim_authors(evident_authors(zotero[1].replace(" 等", " et al.")))
        claims.claim("year", find_year(zotero[2]))
        name = zotero[3]
    name = without_venue_first(name, claims)
    if lettered := _LETTERED_NAME.fullmatch(name):
        claims.claim("id", lettered[1] if lettered[1][0].isupper() else "")
    claims.claim("title", name_as_title(_without_facts(name, claims)) or file.stem)
    for folder in reversed(file.parts[:-1]):
        if (venue := exact_venue(folder)).name and venue.year:
            claims.claim_venue(venue)
    return claims.facts()


def name_as_title(name: str) -> str:
    """`fast_kites` as Fast kites. A name with spaces was typed as a title already."""
    if " " in name or HAS_CJK.search(name):
        return name
    spaced = re.sub("_+" if "_" in name or not name.islower() else "-+", " ", name).strip()
    return spaced[:1].upper() + spaced[1:] if spaced.islower() and spaced.isascii() else spaced


def without_venue_first(title: str, claims: Claims) -> str:
    """`ICCV 2019 | Fast Kites`, `2019-ICCV-Fast Kites` or `【ICCV2019】Fast Kites`."""
    first = _VENUE_FIRST.match(title) or _BRACKET_FIRST.match(title)
    if not first:
        return title
    venue = exact_venue(first[1].replace("_", " ").replace("-", " "))
    is_claimed = venue.name and venue.year and len(first[1].split()) <= 2 and claims.claim_venue(venue)
    return title[first.end() :] if is_claimed else title


def _without_citation(title: str, claims: Claims) -> str:
    """Takes off `(2019)`, `(Roe et al., 2019)` or `, ICCV 2019`, if the fields can show all of it."""
    title = without_venue_first(title, claims)
    if last := _BRACKET_LAST.search(title) if title.endswith((")", "）")) else None:
        aside = last[1]
        if aside.isdigit():
            is_claimed = claims.claim("year", find_year(aside))
        else:
            byline = read_byline(aside) if "et al" in aside else None
            is_claimed = bool(byline and claim_byline(byline, aside, claims))
        return title[: last.start()] if is_claimed else title
    rest, venue = trailing_venue(title) if title[-1:].isdigit() else (title, None)
    tail = title[len(rest) :]
    is_set_off = tail.lstrip()[:1] in tuple(",|–—-")
    if (
        venue
        and is_set_off
        and covers(f"{venue.name} {venue.year} {venue.name}{venue.year} {venue.year % 100:02}", tail)
    ):
        return rest if claims.claim_venue(venue) else title
    return title


def _without_facts(title: str, claims: Claims) -> str:
    if (first := _ARXIV_FIRST.match(title)) and claims.claim("arxiv", first[1]):
        title = title[first.end() :]
    if (first := _ID_FIRST.match(title)) and claims.claim("id", first[1]):
        title = title[first.end() :]
    if (first := _BRACKET_FIRST.match(title)) and _claim_aside(first[1], claims):
        title = title[first.end() :]
    if (last := _BRACKET_LAST.search(title)) and _claim_aside(last[1], claims):
        title = title[: last.start()]
    return tidy_title(title[1:-1] if title[:1] + title[-1:] == "[]" and title.count("[") == 1 else title)


def _claim_aside(text: str, claims: Claims) -> bool:
    if arxiv := _ARXIV_FIRST.fullmatch(text):
        return claims.claim("arxiv", arxiv[1])
    if len(date := date_or_nothing(text)) > len("2019"):
        return claims.claim("date", date)
    venue = exact_venue(text)
    if not (venue.name and venue.year and claims.claim_venue(venue)):
        return False
    more = text.split()[2:]
    if len(more) == 1 and more[0].lower() in _DISTINCTIONS:
        claims.extend("tags", more)
        return True
    return not more
