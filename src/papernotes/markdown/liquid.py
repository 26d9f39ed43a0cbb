"""Jekyll's tags: links become links, and what only Jekyll could fill in is left out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from papernotes.common.paths import IMAGE_FILE
from papernotes.common.patterns import regex
from papernotes.markdown.source import Edit, Source

_TAG = regex(r"\{%-? *(include(?:_relative|_cached)?|raw|endraw|link|post_url)\b([^{}\n]{0,1000}?)-?%\}")
_QUOTED = regex(r"""=["']([^"'<>]+)["']""")
_BEFORE_AN_ADDRESS = ("(", '="', "='", "]:", "}}", "/")


class Unliquid(NamedTuple):
    source: Source
    has_include: bool = False
    """The included file may have defined links."""


def without_liquid(source: Source) -> Unliquid:
    if "{%" not in source.text:
        return Unliquid(source)
    tags = list(_live_tags(source))
    edits = (Edit(*tag.span(), _as_markdown(tag, source.before(tag.start()))) for tag in tags)
    return Unliquid(source.edited(edits), any(tag[1].startswith("include") for tag in tags))


def _live_tags(source: Source) -> Iterator[re.Match[str]]:
    is_raw = False
    for tag in _TAG.finditer(source.text):
        if (not is_raw or tag[1] == "endraw") and not source.code.at(tag.start()):
            is_raw = tag[1] == "raw"
            yield tag


def _as_markdown(tag: re.Match[str], before: str) -> str:
    name, argument = tag[1], tag[2].strip()
    if name not in ("link", "post_url"):
        figure = next(filter(IMAGE_FILE.search, _QUOTED.findall(argument)), "")
        return figure and f"![](<{figure if '://' in figure else '/' + figure.lstrip('/')}>)"
    path = argument.strip("\"'").lstrip("/")
    address = ("" if before.endswith("/") else "/") + (path if name == "link" else f"_posts/{path}.md")
    address = address.replace(" ", "%20")
    return address if before.rstrip().endswith(_BEFORE_AN_ADDRESS) else f"[{path}]({address})"
