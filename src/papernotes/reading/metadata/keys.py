"""What the keys of front matter mean."""

import re
from typing import Any, NamedTuple

from papernotes.facts.authors import Authors, labelled_authors
from papernotes.facts.dates import NoSuchDateError, date_or_nothing, needs_order
from papernotes.facts.labels import Labels, label_key
from papernotes.facts.venues import find_year
from papernotes.markdown.front_matter import FrontMatter
from papernotes.reading.inline import plain
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.fields import read_field, split_tags, tidy_title
from papernotes.reading.model import Origin

_ADDRESS_KEYS = ("post link", "permalink")
_THEME_KEYS = {"draft", "publish", "type", "layout", "lang", "language", *_ADDRESS_KEYS}


class Directives(NamedTuple):
    """The keys that speak of the file rather than the paper."""

    type: str
    layout: str
    lang: str
    aliases: tuple[str, ...]
    extra: dict[str, Any]
    warnings: list[tuple[int, str]]


def read_keys(front: FrontMatter, labels: Labels, claims: Claims) -> Directives:
    named = {label_key(key): value for key, value in front.values.items() if isinstance(value, str)}
    extra, warnings = {}, []
    # An explicit year outranks a venue's, `title` outranks `paper`, and on a blog `author` is the reader.
    rank = {"year": 0, "title": 0, "paper author": 0, "paper authors": 0, "published": 2}
    for key in sorted(front.values, key=lambda key: rank.get(label_key(key), 1)):
        value, field = front.values[key], labels.field(key)
        claims.origin = Origin(front.lines[key], "front matter")
        if label_key(key) in _ADDRESS_KEYS:
            claims.origins.setdefault("address", claims.origin)
        if label_key(key) not in _THEME_KEYS:
            extra[key] = _typed(value)
        try:
            if isinstance(value, dict) and label_key(key) == "paper":
                for inner, each in value.items():
                    _read_key(labels.field(str(inner)), each, claims)
            else:
                _read_key(field, value, claims)
        except NoSuchDateError:
            warnings.append((front.lines[key], f"'{value}' is not a date in the calendar"))
        else:
            if label_key(key) == "date" and value and not (date_or_nothing(str(value)) or needs_order(str(value))):
                warnings.append((front.lines[key], f"'{value}' can't be read as a date"))
    lang = named.get("lang") or named.get("language", "")
    return Directives(
        type=named.get("type", "").lower(),
        layout=named.get("layout", ""),
        lang=lang if re.fullmatch(r"[a-zA-Z]{2,3}(?:-\w{2,8})*", lang) else "",
        aliases=tuple(named[key] for key in _ADDRESS_KEYS if named.get(key)),
        extra=extra,
        warnings=warnings,
    )


def _read_key(field: str, value: Any, claims: Claims) -> None:
    items = [text for item in (value if isinstance(value, list) else [value]) if (text := _text(item))]
    if not items:
        return
    if field == "title" and not items[0].startswith("http"):
        claims.claim("title", tidy_title(items[0]))
    elif field == "summary":
        claims.claim("summary", items[0])
    elif field == "date":
        claims.claim_date(items[0])
    elif field == "authors" and isinstance(value, list):
        each = [labelled_authors(plain(item)) for item in items]
        et_al = any(one.et_al for one in each) or items[-1].rstrip(".") in ("et al", "others")
        claims.claim_authors(Authors(tuple(name for one in each for name in one.names if name != "others"), et_al))
    elif field == "tags":
        claims.extend(
            "tags", [item.removeprefix("#") for item in items] if isinstance(value, list) else split_tags(items[0])
        )
    elif field == "categories":
        # Unsplit: only the index can tell whether a comma is part of a category's name.
        claims.claim("categories", tuple(items))
    elif field != "published" or find_year(items[0]):
        for item in items:
            read_field(field, item, claims)


def _text(item: Any) -> str:
    if isinstance(item, dict):
        item = item.get("name") or f"{item.get('given', '')} {item.get('family', '')}"
    return " ".join(item.split()) if isinstance(item, str) else ""


def _typed(value: Any) -> Any:
    """For templates, where the string "false" would count as true."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,8}|0", value):
        return int(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value
