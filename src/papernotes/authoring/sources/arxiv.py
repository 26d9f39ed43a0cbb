"""A paper's facts from the arXiv API."""

import os
from xml.etree import ElementTree

from papernotes.authoring.sources.fetching import fetch, unreadable_answer
from papernotes.common.identifiers import arxiv_year, find_arxiv, find_doi
from papernotes.common.problems import RefusalError
from papernotes.facts.model import Facts
from papernotes.facts.venues import Venue, labelled_venue

_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


def fetch_arxiv(arxiv: str) -> Facts:
    base = os.environ.get("NOTES_ARXIV_URL") or "https://export.arxiv.org"
    url = f"{base.rstrip('/').removesuffix('/api/query')}/api/query?id_list={arxiv}"
    response = fetch("arXiv", url, "application/atom+xml")
    try:
        feed = ElementTree.fromstring(response.content)
    except ElementTree.ParseError:
        raise unreadable_answer("arXiv", response) from None
    for entry in feed.iterfind("entry", _NAMESPACES):
        if "/api/errors#" in _text(entry, "id"):
            raise RefusalError(
                f"error: arXiv says that {arxiv} is a malformed id; check it against the paper's address"
            )
        if find_arxiv(_text(entry, "id")) == arxiv and _text(entry, "title"):
            return _facts(entry, arxiv)
    if not response.is_success or not feed.tag.endswith("}feed"):
        raise unreadable_answer("arXiv", response)
    raise RefusalError(f"error: {arxiv} is unknown to arXiv; check the id")


def _facts(entry: ElementTree.Element, arxiv: str) -> Facts:
    published = labelled_venue(_text(entry, "arxiv:journal_ref"))
    venue = published if published.name and published.year else Venue("arXiv", arxiv_year(arxiv))
    return Facts(
        title=_text(entry, "title"),
        authors=tuple(_text(author, "name") for author in entry.iterfind("author", _NAMESPACES)),
        venue=venue.name,
        year=venue.year,
        arxiv=arxiv,
        doi=find_doi(_text(entry, "arxiv:doi")),
    )


def _text(element: ElementTree.Element, name: str) -> str:
    return " ".join(element.findtext(name, "", _NAMESPACES).split())
