"""Collects what the parts of one file say about a paper. The first to claim a field keeps it."""

import re
from typing import Any

from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.text import fold
from papernotes.facts import dates
from papernotes.facts.authors import Authors
from papernotes.facts.labels import CODE_WORDS, OTHER_LINK_WORDS, PAPER_WORDS
from papernotes.facts.model import Facts, Link
from papernotes.facts.venues import Venue
from papernotes.reading.inline import is_web_address
from papernotes.reading.model import Origin

_SCHOLARLY_ADDRESS = re.compile(
    r"arxiv\.org|doi\.org|openreview\.net|aclanthology\.org|aclweb\.org|thecvf\.com|cv-foundation\.org|ecva\.net"
    r"|nips\.cc|neurips\.cc|mlr\.press|jmlr\.org|ieeexplore|dl\.acm\.org|link\.springer|sciencedirect|nature\.com"
    r"|science\.org|sciencemag|aaai\.org|ijcai\.org|semanticscholar|researchgate|biorxiv|medrxiv|ncbi\.nlm|wiley\.com"
    r"|usenix\.org|eprint\.iacr|ssrn\.com|pnas\.org|plos\.org|jstor\.org|distill\.pub|alphaxiv|\.pdf(?:$|[?#])",
    re.IGNORECASE,
)
_CODE_ADDRESS = re.compile(r"://(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)/", re.IGNORECASE)
_NO_PAPER_YET = re.compile(r"arxiv\.org/(?:abs|pdf)/?$")


def is_scholarly(url: str) -> bool:
    return is_web_address(url) and bool(_SCHOLARLY_ADDRESS.search(url))


class Claims:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.origins: dict[str, Origin] = {}
        self.origin = Origin(1, "")
        """Where the claims being made now come from."""

    def copy(self) -> "Claims":
        copy = Claims()
        copy.values, copy.origins = dict(self.values), dict(self.origins)
        return copy

    def claim(self, field: str, value: object) -> bool:
        """Whether the field now has this value."""
        if value and field not in self.values:
            self.values[field] = value
            self.origins[field] = self.origin
        return bool(value) and self.values[field] == value

    def extend(self, field: str, items: list[Any]) -> None:
        if items:
            self.values[field] = tuple(dict.fromkeys([*self.values.get(field, ()), *items]))
            self.origins.setdefault(field, self.origin)

    def claim_authors(self, authors: Authors) -> bool:
        if authors.names and "authors" not in self.values:
            self.claim("et_al", authors.et_al)
        return self.claim("authors", authors.names)

    def claim_venue(self, venue: Venue) -> bool:
        has_name = self.claim("venue", venue.name)
        # The year of a venue that lost would date the wrong thing.
        has_year = (has_name or not venue.name) and self.claim("year", venue.year)
        return (has_name or not venue.name) and (has_year or not venue.year)

    def claim_date(self, text: str) -> bool:
        """Raises NoSuchDateError for a day that the calendar lacks."""
        date = dates.read_date(text)
        if dates.needs_order(text) and "date" not in self.values:
            self.claim("date", date)
            return self.claim("date_as_written", text.strip())
        return self.claim("date", date)

    def claim_paper_address(self, url: str) -> bool:
        if not is_web_address(url) or _NO_PAPER_YET.search(url):
            return False
        arxiv = find_arxiv(url)
        self.claim("arxiv", arxiv)
        self.claim("doi", "" if arxiv else find_doi(url))
        return self.claim("link", url)

    def claim_title_link(self, url: str) -> bool:
        """A title leads to the paper: on the web, by its DOI, or as a file beside the notes."""
        if is_web_address(url):
            return self.claim_paper_address(url)
        if url.startswith("10.") and self.claim("doi", find_doi(url)):
            return True
        if url and not url.startswith("#"):
            self.extend("links", [Link("PDF" if url.lower().endswith(".pdf") else "Link", url)])
        return True

    def claim_link(self, label: str, url: str) -> bool:
        """Keeps a labelled link, and takes it for the paper's own address if it says so or looks it."""
        if not is_web_address(url) or _NO_PAPER_YET.search(url):
            return False
        key = fold(label)
        if not label or "://" in label or re.match(r"[\w-]+(?:\.[\w-]+)+/", label):
            label = "Paper" if is_scholarly(url) else "Code" if _CODE_ADDRESS.search(url) else url.split("/")[2]
            key = fold(label)
        is_aside = CODE_WORDS.fullmatch(key) or (OTHER_LINK_WORDS.fullmatch(key) and key not in ("article", "here"))
        if PAPER_WORDS.fullmatch(key) or (is_scholarly(url) and not is_aside and "link" not in self.values):
            self.claim_paper_address(url)
        self.extend("links", [Link(label, url)])
        return all(link.label == label for link in self.values["links"] if link.url == url)

    def facts(self) -> Facts:
        return Facts(**self.values)
