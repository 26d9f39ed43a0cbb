"""What the keys of front matter mean."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common.problems import Problem
from papernotes.facts.claims import Claim, Strength, made_by
from papernotes.facts.dates import NoSuchDateError, date_or_nothing, needs_order, read_date
from papernotes.facts.fields import Labels, read_key, rule_of
from papernotes.facts.links import address_claims, is_scholarly
from papernotes.facts.titles import SAYS_NOTE_FIRST, without_venue
from papernotes.facts.typed_entry import typed_entry_claims
from papernotes.facts.venues import find_year
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.front_matter import FrontMatter
from papernotes.project.settings import LANGUAGE_TAG

ROLES = ("paper", "page", "digest", "index")
ADDRESS_KEYS = ("post link", "permalink")

_THEME_KEYS = {"draft", "publish", "type", "layout", "lang", "language", "redirect from", *ADDRESS_KEYS}
# `title` outranks `paper`, and on a blog `author` is the reader. `read_on` outranks `date`.
_VAGUE_KEYS = ("paper", "papers", "author", "authors", "auteur", "autor", "by", "date")


class Directives(Struct, frozen=True, gc=False):
    """The keys that speak of the file rather than the paper."""

    type: str
    layout: str
    lang: str
    addresses: dict[str, int]
    extra: dict[str, Any]


def read_directives(front: FrontMatter) -> Directives:
    named = {label_key(key): value for key, value in front.values.items() if isinstance(value, str)}
    lang = named.get("lang") or named.get("language", "")
    addresses = {each: front.lines[key] for key, value in front.values.items() for each in _addresses(key, value)}
    return Directives(
        type=named.get("type", "").lower(),
        layout=named.get("layout", ""),
        lang=lang.replace("_", "-") if LANGUAGE_TAG.fullmatch(lang) else "",
        addresses=addresses,
        extra={key: _typed(value) for key, value in front.values.items() if label_key(key) not in _THEME_KEYS},
    )


def meaning_of_key(labels: Labels, key: str, value: Any) -> str:
    """Say what a key decides. A `type` of the author's own, such as `wiki`, leaves the file's role open."""
    return "role" if key.lower() == "type" and str(value).lower() in ROLES else labels.field(key) or key.lower()


def key_claims(front: FrontMatter, labels: Labels, *, is_paper: bool = True) -> Iterator[Claim]:
    yield from made_by("front matter", typed_entry_claims(front.values))
    for key, value in front.values.items():
        is_group = isinstance(value, dict) and label_key(key) == "paper"
        yield from made_by("front matter", typed_entry_claims(value), front.lines[key]) if is_group else ()
        for name, written in value.items() if is_group else [(key, value)]:
            is_title = is_paper and labels.field(name) == "title"
            each = SAYS_NOTE_FIRST.sub("", written) if is_title and isinstance(written, str) else written
            claims = _claims(labels.field(name), each)
            if label_key(name) == "date" and (year := _year_of_publication(_text(each), front, labels)):
                claims = [Claim("year", year, Strength.IMPLIED), Claim("published", _text(each))]
            if is_title and (peeled := without_venue(_text(each))).claims:
                claims = _claims("title", peeled.title)
                yield from made_by("title line", peeled.claims, front.lines[key])
            if name == "sources":
                claims = _own_source(each, front)
            if label_key(name) in _VAGUE_KEYS and not is_group:
                claims = [replace(claim, strength=max(claim.strength, Strength.IMPLIED)) for claim in claims]
            yield from made_by(rule_of(name, "front matter"), claims, front.lines[key])


def _own_source(sources: Any, front: FrontMatter) -> Sequence[Claim]:
    """In a wiki every page lists its sources. Those of a note that is tagged as a paper's have that paper."""
    addresses = [text for text in map(_text, sources if isinstance(sources, list) else ()) if is_scholarly(text)]
    tags = front.values.get("tags")
    is_own = len(addresses) == 1 and isinstance(tags, list) and "paper" in tags
    return address_claims(addresses[0], Strength.LOOSE) if is_own else ()


def _year_of_publication(date: str, front: FrontMatter, labels: Labels) -> int:
    """In a reference manager's record, `date` is when the paper appeared, unless the record's year is another."""
    if not any(labels.field(key) == "citekey" for key in front.values):
        return 0
    stated = {labels.field(key): _text(value) for key, value in front.values.items()}
    year = int(date_or_nothing(date)[:4] or find_year(date))
    return year if "venue" in stated and find_year(f"{stated.get('year')} {stated['venue']}") in (0, year) else 0


def date_problems(front: FrontMatter, labels: Labels) -> Iterator[Problem]:
    for key, value in front.values.items():
        if value and labels.field(key) == "date" and isinstance(value, str):
            try:
                message = (
                    ""
                    if read_date(value) or needs_order(value) or label_key(key) != "date"
                    else "can't be read as a date"
                )
            except NoSuchDateError:
                message = "is not a date in the calendar"
            if message:
                yield Problem.in_text(front.lines[key], "date", f"'{value}' {message}", "write it as 2019-07-25")


def _addresses(key: str, value: Any) -> list[str]:
    """Hugo's `aliases` are addresses and Obsidian's are names, so only one that starts at the site's root counts."""
    if (name := label_key(key)) not in (*ADDRESS_KEYS, "redirect from", "aliases"):
        return []
    listed = [each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)]
    return [each for each in listed if each.startswith("/") or name != "aliases"]


def _claims(field: str, value: Any) -> Sequence[Claim]:
    items = [text for item in (value if isinstance(value, list) else [value]) if (text := _text(item))]
    return read_key(field, items, is_list=isinstance(value, list))


def _text(item: Any) -> str:
    if isinstance(item, dict):
        item = item.get("name") or f"{item.get('given', '')} {item.get('family', '')}"
    return " ".join(item.split()) if isinstance(item, str) else ""


def _typed(value: Any) -> Any:
    """Turn a key's text into a number or a truth value for templates, where "false" would count as true."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,8}|0", value):
        return int(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value
