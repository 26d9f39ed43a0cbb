"""Makes raw HTML safe. A tag that is meant as a word, such as `<EOS>`, becomes text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_lowercase

import nh3

from papernotes.common import limits
from papernotes.common.problems import NoteError
from papernotes.markdown.tags import VOID

_END_TAG_OPTIONAL = {"p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "colgroup", "rt", "rp"}
BLOCKS = set(
    "blockquote caption center details div dl figcaption figure h1 h2 h3 h4 h5 h6"
    " ol pre section summary table ul".split()
)
_INLINE = set(
    "a abbr b big cite code del dfn em font i ins kbd mark nobr q ruby s samp"
    " small span strike strong sub sup tt u var".split()
)
_DRAWING = set("svg g path rect circle ellipse line polyline polygon text tspan".split())
_MATHML = set(
    "math mi mn mo mrow msub msup msubsup mfrac msqrt mroot mtext mover munder munderover mtable mtr mtd".split()
)
_NESTING = BLOCKS | _INLINE | _DRAWING | _MATHML
ALLOWED = VOID | _END_TAG_OPTIONAL | _NESTING
_DROPPED_WITH_CONTENT = {"script", "style", "annotation", "metadata"}
_UNWRAPPED = set(
    "picture source video audio iframe html body head meta link"
    " article nav header footer main aside defs semantics".split()
)

_SHAPE = set("d x y x1 x2 y1 y2 cx cy r rx ry points transform fill stroke stroke-width font-size text-anchor".split())
_ATTRIBUTES = {
    "*": {"data-row", "data-node", "id", "class", "title", "lang", "dir", "align", "style"},
    "a": {"href", "name", "aria-label"},
    "img": {"src", "alt", "width", "height"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "ol": {"start", "type", "reversed"},
    "details": {"open"},
    "input": {"checked"},
    "font": {"color"},
    "math": {"display"},
    **{tag: _SHAPE | {"width", "height", "viewBox"} for tag in _DRAWING},
}
_STYLES = set("width height max-width zoom text-align color font-weight font-style text-decoration".split())
_CLASS = re.compile(
    r"language-[\w+#.-]+|markdown-alert[\w-]*|footnotes?[\w-]*|admonition(?:-title)?|note|tip|warning|danger|important|mermaid"
)
# Links and figures are checked again, more strictly, once they are HTML. `C:` is let through to be reported there.
_SCHEMES = {"http", "https", "mailto", "ftp", "tel", "data", "file", "zotero", "doi", *ascii_lowercase}

_TAG = re.compile(r"<(/?)([A-Za-z][^\s/<>]*)([^<>]*)(>?)")
_EMBEDDED = re.compile(
    r"<(?:iframe|video|audio|source|embed)\b[^<>]*?\ssrc=[\"']([^\"'<>]+)[\"'][^<>]*>", re.IGNORECASE
)


def sanitise(pieces: Iterable[tuple[str, int | None]]) -> str:
    """Join pieces of HTML, and make them safe. The tags of one that comes with its row get a `data-row` each."""
    linked = [(_EMBEDDED.sub(r'<a href="\1">\1</a>', html), row) for html, row in pieces]
    tags = [(slash, name.lower(), rest) for html, _ in linked for slash, name, rest, _ in _TAG.findall(html)]
    ends = {name for slash, name, _ in tags if slash}
    if not any(name == "s" and not slash for slash, name, _ in tags):
        ends.discard("s")  # With nothing to close, it is the token that ends a sentence.
    marked = "".join(piece for html, row in linked for piece in _with_tags_told_from_words(html, row, ends))
    _check_depth(marked)
    return _cleaner().clean(marked)


def _with_tags_told_from_words(html: str, row: int | None, ends: set[str]) -> Iterator[str]:
    done = counted = 0
    for tag in _TAG.finditer(html):
        if not _is_markup(tag[2].lower(), tag[3], tag[4], ends):
            yield html[done : tag.start()] + "&lt;"
            done = tag.start() + 1
        elif row is not None and not tag[1]:
            row, counted = row + html.count("\n", counted, tag.start()), tag.start()
            yield f"{html[done : tag.end(2)]} data-row={row} "
            done = tag.end(2)
    yield html[done:]


def _check_depth(html: str) -> None:
    """Refuse deep nesting before the sanitiser sees it, since its time grows with the square of the depth."""
    depth = 0
    for slash, written, rest, _ in _TAG.findall(html):
        if (name := written.lower()) not in _NESTING or (name in _DRAWING and rest.endswith("/")):
            continue
        if slash:
            depth -= depth > 0
        elif (depth := depth + 1) > limits.NESTING_DEPTH:
            raise NoteError(1, f"the text is nested deeper than the limit of {limits.NESTING_DEPTH}")


def _is_markup(name: str, rest: str, bracket: str, ends: set[str]) -> bool:
    """`<EOS>` is a word, and so is a `<s>` or `<video>` that nothing closes."""
    if not bracket:
        return name in ALLOWED and "=" in rest  # An attribute's value holds a `<`.
    if name == "input":
        return "checkbox" in rest
    if name == "image":
        return "src=" in rest  # Browsers, and so GitHub, read it as `<img>`.
    if name == "metadata":
        return {"svg", name} <= ends
    if name in _DRAWING:
        return "svg" in ends
    if name in VOID or name in _END_TAG_OPTIONAL or name in BLOCKS:
        return name != "img" or "=" in rest
    is_known = name in ALLOWED or name in _UNWRAPPED or name in _DROPPED_WITH_CONTENT
    return is_known and (name in ends or ("=" in rest and name not in _DROPPED_WITH_CONTENT))


def _filter(_tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return " ".join(filter(_CLASS.fullmatch, value.split())) or None
    return None if attribute in ("fill", "stroke") and "url" in value.lower() else value


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=ALLOWED,
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes=_ATTRIBUTES,
        attribute_filter=_filter,
        filter_style_properties=_STYLES,
        url_schemes=_SCHEMES,
        link_rel=None,
    )
