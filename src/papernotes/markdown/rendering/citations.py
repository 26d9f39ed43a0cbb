"""Finds citations as pandoc writes them: `[see @a, p. 3; -@b]`, `@a` and `@a [p. 3]`.

A citation is given as the pieces that will be reworded, which are its keys and its brackets. What stands between
them is ordinary prose, so a prefix or a suffix may hold emphasis, formulas and links.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from papernotes.common.patterns import regex
from papernotes.markdown.markers import LETTER, TILDE
from papernotes.markdown.model import Ref
from papernotes.markdown.rendering.html_text import in_prose

# After a letter or a `}` it is a mail address. Chinese and Japanese have no spaces to go by.
_AT = r"@(?<![^\W\u3040-\u9fff]@)(?<![@}]@)"
_KEY = (
    _AT + r"(?:\{(?P<braced>[^\s{}\x01\x02]{1,300}+)\}"
    r"|(?P<plain>\w(?:\w|(?:&(?:amp|lt|gt);|&(?!\w+;)|[:.#$%+?<>~/-])(?=\w)|[:/](?=/)){0,300}+))"
)
KEY = regex(_KEY)

_ESCAPED = "\ufdd4"
_ESCAPE = regex(r"\\\\|(\\@)")
# `[@roe]: fast` would define a link and vanish. `[@roe]: https://…` does define one.
_LIKE_A_DEFINITION = regex(r"\[@[^\[\]\n]{1,300}+\](?=:(?!\s{0,9}\S{0,300}?[/#.]\w))")
_as_plain_sign = in_prose(rf"\\?@{_ESCAPED}", lambda _: "&#64;", outside="code|pre")

_NOT_PROSE = regex(
    r"(?P<edge></?(?:p|li|t[dh]|d[td]|h[1-6]|div|[uod]l|blockquote|summary|figcaption)\b[^>]*>)"
    r"|<(?P<tag>code|pre|kbd|math|svg|a)\b.*?</(?P=tag)>|<[^>]*>|\[\[[^\[\]\n]{1,600}+\]\]|\0/?\d+\0"
    r"|(?<!\{)\bhttps?://[^\s<\]]*",
    re.DOTALL,
)
_BRACKETS = r"\[(?P<inside>[^\[\]\x02]{1,2000}+)\](?!\()"
_CITATION = regex(rf"{_KEY}(?P<gap>[ \n]?(?=\[(?!\^)[^\[\]@;\x02]++[;\]]))?|{_BRACKETS}")
_BRACKETS_AT = regex(_BRACKETS)
_ITEM = regex(rf"(?P<joint>;\s*)?(?P<minus>(?<![^\s\[;\x01])-)?{_KEY}(?:,? ?\{{(?P<locator>[^{{}}\x01]*+)\}})?")
_LOCATOR = regex(r"\s+(?:[\d§¶]|(?:pp?|chaps?|ch|secs?|figs?|eqs?|vols?|nos?|paras?)\.)", re.IGNORECASE)


class Piece(NamedTuple):
    start: int
    end: int
    ref: Ref
    """A `key`, or a `bracket` whose target is the keys that it encloses. Its line is not yet known."""


def with_keys_guarded(markdown: str) -> str:
    """An engine would find an emoji in `@roe:art:2019`, an address in `-@roe.b` and struck text after `@roe~b`.

    It would also forget `\\@`.
    """
    if "@" not in markdown:
        return markdown
    markdown = KEY.sub(_guarded, _LIKE_A_DEFINITION.sub(rf"\g<0>{LETTER}", markdown))
    return _ESCAPE.sub(lambda found: found[0] + _ESCAPED * bool(found[1]), markdown) if "\\@" in markdown else markdown


def _guarded(key: re.Match[str]) -> str:
    text = key[0].replace("~", TILDE)
    return re.sub("[@:]", rf"\g<0>{LETTER}", text) if ":" in text or "." in text else text


def with_escapes_kept(html: str) -> str:
    """An escaped `@` becomes an entity, which opens no citation."""
    return _as_plain_sign(html).replace(_ESCAPED, "") if _ESCAPED in html else html


def key_of(found: re.Match[str]) -> str:
    return found["braced"] or found["plain"]


def citations_in(html: str) -> Iterator[Piece]:
    if "@" not in html or not KEY.search(html):
        return
    prose = _NOT_PROSE.sub(lambda found: ("\x02" if found["edge"] else "\x01") * len(found[0]), html)
    done = 0
    while found := _CITATION.search(prose, done):
        done = found.end()
        if found["inside"]:
            yield from _in_brackets(prose, *found.span())
        elif not _is_a_number(key := unescape(key_of(found))):
            pieces = list(_in_text(found, key))
            done = pieces[-1].end
            yield from pieces


def _in_text(found: re.Match[str], key: str) -> Iterator[Piece]:
    prose = found.string
    if found["gap"] is not None and (locator := _BRACKETS_AT.match(prose, found.end())):
        yield Piece(found.start(), locator.start() + 1, Ref("key", key, 0, "", {"form": "opening"}))
        yield from _items(prose, *locator.span())
        yield Piece(locator.end() - 1, locator.end(), Ref("bracket", key, 0, "", {"sign": ")"}))
    else:
        yield Piece(found.start(), found.end() - len(found["gap"] or ""), Ref("key", key, 0, "", {"form": "text"}))


def _in_brackets(prose: str, start: int, end: int) -> Iterator[Piece]:
    if items := list(_items(prose, start, end)):
        keys = " ".join(item.ref.target for item in items)
        yield Piece(start, start + 1, Ref("bracket", keys, 0, "", {"sign": "("}))
        yield from items
        yield Piece(end - 1, end, Ref("bracket", keys, 0, "", {"sign": ")"}))


def _items(prose: str, start: int, end: int) -> Iterator[Piece]:
    last: Piece | None = None
    for item in _ITEM.finditer(prose, start, end) if "@" in prose[start:end] else ():
        key = unescape(key_of(item))
        if _is_a_number(key) and not (item["joint"] or item.start() == start + 1):
            continue
        attributes, first = {"form": "year" if item["minus"] else "item"}, item.start()
        if item["joint"] and last and last.end == first and "then" not in last.ref.attributes:
            attributes["follows"] = last.ref.target
        else:
            first += len(item["joint"] or "")
        if item["locator"]:
            attributes["then"] = f", {unescape(item['locator']).strip()}"
        elif item["locator"] is None and _LOCATOR.match(prose, item.end()):
            attributes["then"] = ","
        yield (last := Piece(first, item.end(), Ref("key", key, 0, "", attributes)))


def _is_a_number(key: str) -> bool:
    """As in `recall @10`, even where a paper has the id 10."""
    return not any(map(str.isalpha, key))
