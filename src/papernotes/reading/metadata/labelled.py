"""Lines of the form `Label: value`, bold or not, in a quote, a list or a two-column table."""

import re
from typing import NamedTuple

from papernotes.facts.labels import Labels

_PREFIX = re.compile(r"[ \t>]*(?:[-*+•][ \t]+)?(?:[^\x00-\x7f\w]{1,2}[ \t]*)?")
_NAME = r"[^\s*_:：|\[\]<>`](?:[^*:：|\[\]<>`]{0,28}[^\s*_:：|\[\]<>`])?"
_BOLD = (
    rf"(?:\*\*|__|<b>|<strong>)(?P<bold>{_NAME})[ ]?(?P<colon>[:：])? ?(?:\*\*|__|</b>|</strong>)(?(colon)|[ ]?[:：])"
)
_FIRST = re.compile(rf"{_BOLD}|[*_]?(?P<bare>{_NAME})[*_]?[ ]?(?:::|[:：](?!//))[*_]?(?:(?<=[*_])\s|(?<![*_]))")
_NEXT = re.compile(rf"(?:\s[|/·]|[|｜;；，,]|\s|<br ?/?>|&nbsp;)\s?{_BOLD}")
_TABLE_ROW = re.compile(r"\s*\|\s*\**([^|*]{1,30}?)[:：]?\**\s*\|([^|]*)\|\s*")
_WITHOUT_COLON = re.compile(
    rf"(?:\*\*({_NAME})\*\*\s+(?:[–—-]\s+)?|(\w{{4,10}}) [–—-] (?![a-z])|【(\w{{2,6}})】[:：]?\s*)(\S.*)"
)
_FIELDS_WITHOUT_COLON = ("authors", "venue", "year")
_NAMES_OF_A_VALUE_COLUMN = frozenset("value content details detail info information 内容 信息 详情 值".split())


class Labelled(NamedTuple):
    field: str
    """Empty for a label that we don't know."""
    label: str
    value: str


def find_labelled(line: str, labels: Labels) -> list[Labelled]:
    """Usually one. `**Venue**: ICCV | **Year**: 2019` gives two."""
    if row := _TABLE_ROW.fullmatch(line):
        if row[2].strip(" *").lower() in _NAMES_OF_A_VALUE_COLUMN:
            return [Labelled("card", f"{row[1]} {row[2].strip(' *')}", "")]
        return [Labelled(labels.field(row[1]), row[1], row[2].strip())]
    prefix = _PREFIX.match(line)
    start = prefix.end() if prefix else 0
    first = _FIRST.match(line, start)
    if not first:
        return _without_colon(line.lstrip() if "【" in line[:start] else line[start:], labels)
    label = first["bold"] or first["bare"]
    if not first["bold"] and not labels.field(label) and not re.fullmatch(r"(?i)status|draft|slug|publish", label):
        return []
    found = []
    start = first.end()
    for following in _NEXT.finditer(line, start):
        if labels.field(following["bold"]):
            found.append(Labelled(labels.field(label), label, line[start : following.start()].strip(" |/·")))
            label, start = following["bold"], following.end()
    return [*found, Labelled(labels.field(label), label, re.sub(r"(?:<br ?/?>|\\)$", "", line[start:].strip()))]


def _without_colon(text: str, labels: Labels) -> list[Labelled]:
    match = _WITHOUT_COLON.fullmatch(text)
    if not match:
        return []
    label = match[1] or match[2] or match[3]
    field = labels.field(label)
    return [Labelled(field, label, match[4].strip())] if field in _FIELDS_WITHOUT_COLON else []
