"""Reads HTML that is already clean. No attribute holds a `<` or `>`, so regular expressions are enough."""

import html
import re
from collections.abc import Callable, Iterator

from papernotes.common.patterns import regex
from papernotes.markdown.slots import SLOT

FORMULA = regex(r"<math\b([^>]*)>.*?</math>", re.DOTALL)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
HEADING_START = "\f"

_HEADING = regex(r"<h[1-6]\b[^>]*>")
_ATTRIBUTE = regex(r'([\w-]+)="([^"]*)"')
_AFTER_A_TAG = regex(r">([^<][^<]*+)")
_ID = regex(r' id="([^"<>]*)"')
_BLOCK_END = regex(r"<(?:/(?:p|li|h[1-6]|t[dh]|d[td]|pre|div|summary|figcaption|center)|br ?/?)>(?!\n)")
_TAG = regex(r"<(/?)(?!(?:img|br|hr|wbr|col|input)\b)(\w+)[^>]*+(?<!/)>")
_NOT_PROSE = r"<(?P<tag>%s)\b.*?</(?P=tag)>|<[^>]*>|\0(?P<slot>\d+)\0(?=[^\0]*\0/(?P=slot)\0)[^\0]*\0/\d+\0"


def attributes(tag: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag)
    return {name: html.unescape(value) for name, value in found} if "&" in tag else dict(found)


def anchors_in(fragment: str) -> list[str]:
    return [html.unescape(anchor) if "&" in anchor else anchor for anchor in _ID.findall(fragment)]


def tags_in(fragment: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each tag that has a partner, as its slash and its name, with the number of elements around the pair."""
    depth = 0
    for tag in _TAG.finditer(fragment, start):
        depth -= bool(tag[1])
        yield tag, depth
        depth += not tag[1]


def without_tags(fragment: str) -> str:
    return "".join(_AFTER_A_TAG.findall(">" + fragment))


def text_of(fragment: str) -> str:
    """With a line end after each block, and slots left in."""
    text = without_tags(_BLOCK_END.sub("\n", fragment)) if "<" in fragment else fragment
    return html.unescape(text) if "&" in text else text


def text_to_search(fragment: str) -> str:
    """Without slots, and with `HEADING_START` before each heading."""
    return SLOT.sub("", text_of(_HEADING.sub(HEADING_START, fragment)))


def text_with_tex(fragment: str) -> str:
    """One line of plain text, with inline formulas as `$…$` and displayed ones left out."""
    if "<math" in fragment:
        fragment = FORMULA.sub(_as_tex, fragment)
    return " ".join(text_of(SLOT.sub("", fragment)).split())


def in_prose(
    pattern: str, replace: Callable[[re.Match[str]], str], outside: str = "code|pre|math|a|h[1-6]"
) -> Callable[[str], str]:
    """A substitution that leaves code, formulas, headings, links and tags alone."""
    either = regex(f"(?P<skipped>{_NOT_PROSE % outside})|{pattern}", re.DOTALL)
    return lambda fragment: either.sub(lambda match: match["skipped"] or replace(match), fragment)


def _as_tex(formula: re.Match[str]) -> str:
    found = dict(_ATTRIBUTE.findall(formula[1]))
    return " " if found.get("display") == "block" else f"${found.get('data-tex', '').strip()}$"
