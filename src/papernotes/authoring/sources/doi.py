"""A paper's facts from its DOI, as CSL JSON."""

import html
import os
import re
from urllib.parse import quote

import msgspec

from papernotes.authoring.sources.fetching import fetch, unreadable_answer
from papernotes.common.problems import RefusalError
from papernotes.facts.model import Facts
from papernotes.facts.venues import find_year

_SERVICE = "the DOI service"
_FAILURES = {
    204: "has no metadata; start the note from its title instead",
    404: f"is unknown to {_SERVICE}; check the DOI",
    406: "is of a type that has no citation data; start the note from its title instead",
}
_TAG = re.compile(
    r"</?(?:i|b|u|em|strong|sub|sup|scp|sc|tt|span|italic|bold|title|(?:mml|jats):[\w-]+)(?:\s[^<>]*)?/?>"
)


class _Name(msgspec.Struct, rename="kebab"):
    given: str | None = None
    non_dropping_particle: str | None = None
    family: str | None = None
    suffix: str | None = None
    literal: str | None = None
    name: str | None = None


class _Date(msgspec.Struct, rename="kebab"):
    date_parts: list[list[int | str | None]] = []


class _Record(msgspec.Struct, rename="kebab"):
    title: str | list[str] = ""
    subtitle: str | list[str] | None = None
    container_title: str | list[str] | None = None
    author: list[_Name] = []
    issued: _Date | None = None


def fetch_doi(doi: str) -> Facts:
    base = os.environ.get("NOTES_DOI_URL") or "https://doi.org"
    response = fetch(_SERVICE, f"{base.rstrip('/')}/{quote(doi)}", "application/vnd.citationstyles.csl+json")
    if failure := _FAILURES.get(response.status_code):
        raise RefusalError(f"error: {doi} {failure}")
    try:
        record = msgspec.json.decode(response.content, type=_Record)
    except ValueError:
        raise unreadable_answer(_SERVICE, response) from None
    title, subtitle = _text(record.title), _text(record.subtitle)
    if not response.is_success or not title:
        raise unreadable_answer(_SERVICE, response)
    issued = record.issued.date_parts if record.issued else []
    return Facts(
        title=title if subtitle in title else f"{title}: {subtitle}",
        authors=tuple(_text(" ".join(filter(None, msgspec.structs.astuple(name)))) for name in record.author),
        venue=_text(record.container_title),
        year=find_year(str(issued[0][0])) if issued and issued[0] else 0,
        doi=doi,
    )


def _text(value: str | list[str] | None) -> str:
    first = next(iter(value), "") if isinstance(value, list) else value or ""
    return " ".join(html.unescape(_TAG.sub("", first)).split())
