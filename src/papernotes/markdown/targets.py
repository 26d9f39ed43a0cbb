"""Finds where a file names other files, as typed, for a command that must change those names.

It looks in comments too, since a link there should still work when the comment is opened.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

from papernotes.markdown.as_typed import destination
from papernotes.markdown.citations import citations_in
from papernotes.markdown.inlines import WIKILINK
from papernotes.markdown.source import Source

Form = Literal["wikilink", "link", "delimited", "value", "key"]
"""A `delimited` address may hold spaces. A `value` is in front matter, and may be any text with a full stop."""

_IN_THE_TEXT = re.compile(
    # Trying every branch at every character takes nearly three times as long.
    rf"(?=[!\[\]hspdHSPD]|^)(?:{WIKILINK}"
    r"|(?:\]\(|^[ \t>]*+\[(?!\^)[^\[\]\n]{1,300}+\]:)\s{0,9}+<(?P<angled>[^<>\n]{1,2000}+)>"
    r"|\]\(\s{0,9}+(?!\[\[)(?P<inline>(?:[^()\n]|\([^()\n]{0,200}+\)){1,2000}?)(?=\s{0,9}+\)|\s{1,9}+[\"'=])"
    r"|^[ \t>]*+\[(?!\^)[^\[\]\n]{1,300}+\]:\s{0,9}+(?P<defined>\S++)"
    r"|\b(?i:href|src|poster|data) ?= ?(?:(?P<quote>[\"'])(?P<quoted>[^\n]{1,2000}?)(?P=quote)|(?P<bare>[^\s<>]++))"
    r"|(?P<address>https?://(?:www\.|raw\.)?github[^\s<>()\[\]\"']+(?<![.,;:])))",
    re.MULTILINE,
)
_SRCSET = re.compile(r"""\b(?i:srcset) ?= ?(?:"([^"]{1,9000}+)"|'([^']{1,9000}+)'|([^\s<>"']++))""")
# An address may hold commas, and is followed by a width or a density.
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)[^,]*")
_FORMS: dict[str, Form] = {"target": "wikilink", "angled": "delimited", "quoted": "delimited"}
_GROUPS = (*_FORMS, "inline", "defined", "bare", "address")
_VALUE = re.compile(
    r"^[ \t]*+(?:- ++|[\w -]{1,40}+[:=] *+)[\"']?"
    r"(?P<path>[^\s\"'\[][^\"'#\n]{0,500}\.(?!html?\b)\w{2,8})[\"']?(?: ++#.*)?[ \t\r]*$",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\([_*()\[\]])")
_SITE_ROOT = re.compile(r"(?:\{\{ ?site\.(?:base)?url ?\}\})++(?=/)")


class Target(NamedTuple):
    start: int
    end: int
    form: Form
    typed: str

    @property
    def meant(self) -> str:
        return self.typed if self.form in ("wikilink", "key") else unescape(_ESCAPE.sub(r"\1", self.typed))

    def spelled(self, path: str) -> str:
        """Write a path so that it can stand in this target's place."""
        if self.form in ("wikilink", "value"):
            return path
        encoded = destination(path.replace("%", "%25")).replace("#", "%23").replace("?", "%3F")
        return encoded.replace("%20", " ") if self.form == "delimited" and "%20" not in self.typed else encoded


def targets_in(source: Source, front_matter_end: int) -> Iterator[Target]:
    for found in _VALUE.finditer(source.text, 0, front_matter_end):
        if "://" not in found["path"]:
            yield Target(*found.span("path"), "value", found["path"])
    for found in _IN_THE_TEXT.finditer(source.text):
        group = next(filter(found.group, _GROUPS))
        start, end = found.span(group)
        start = root.end() if (root := _SITE_ROOT.match(source.text, start)) else start
        yield Target(start, end, _FORMS.get(group, "link"), source.text[start:end])
    for found in _SRCSET.finditer(source.text):
        for candidate in _CANDIDATE.finditer(source.text, *found.span(found.lastindex or 0)):
            yield Target(*candidate.span(1), "link", candidate[1])
    for piece_start, _, ref in citations_in(source.text) if "@" in source.text else ():
        if ref.kind == "key":
            start = source.text.index(ref.target, piece_start)
            yield Target(start, start + len(ref.target), "key", ref.target)


def is_an_example(source: Source, target: Target) -> bool:
    """Say whether a target is in code. Indented lines don't count, since their authors often mean a list."""
    code = source.code.at(target.start)
    return bool(code and code.kind != "indented")
