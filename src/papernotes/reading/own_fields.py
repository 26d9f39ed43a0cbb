"""Finds the fields that the user has named. These rules only add claims, and take no words off the page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from papernotes.common.patterns import regex
from papernotes.facts.claims import Claim, made_by
from papernotes.facts.fields import Labels
from papernotes.facts.own_values import items_of, own_claims, own_key_claims
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.document import Document
from papernotes.markdown.front_matter import FrontMatter
from papernotes.markdown.lines import Line
from papernotes.reading.header.header import Header
from papernotes.reading.labelled import Labelled, find_labelled

_GROUPS = ("paper", "params", "extra")
_PROPERTY = regex(r"^(?P<key>\w[\w /-]{0,39}):: |\[(?P<bracketed>\w[\w -]{0,39}):: (?P<value>[^\[\]]{1,300})\]")
_MAY_BE_A_LABEL = regex(r"(?:^[-> \t]*+|\[)(?:\*\*)?(\w[\w /-]{0,39})(?:::|\*\*[:：]|[:：]\*\*)", re.MULTILINE)
_LONGEST_IN_THE_TEXT = 200
_MOST_KEYS = 100


def in_front_matter(front: FrontMatter, labels: Labels) -> Iterator[Claim]:
    for key, value, line in _keys(front) if labels.has_own else ():
        if name := labels.own(key):
            yield from made_by("front matter", own_key_claims(name, value), line)


def in_note(header: Header, lines: Iterable[Line], labels: Labels) -> Iterator[Claim]:
    """A label that is repeated in the header, or as `key::`, makes a list. In the text, two that differ give none."""
    stated, in_passing = [], []
    for each in header.statements:
        stated += made_by("header", _claims(each.said, labels), each.line, each.last_line)
    for line in lines:
        if line.kind in ("text", "html") and line.row not in header.rows:
            properties = list(_properties(line))
            for found in properties:
                stated += made_by("field in the text", _claims(found, labels), line.number)
            for found in () if properties else find_labelled(line.phrase, labels):
                if len(found.value.text) <= _LONGEST_IN_THE_TEXT:
                    in_passing += made_by("field in the text", _claims(found, labels), line.number)
    for first, *others in _by_field(stated):
        items = dict.fromkeys(item for each in (first, *others) for item in items_of(each.value))
        yield replace(first, value=tuple(items)) if others and len(items) > 1 else first
    yield from (same[0] for same in _by_field(in_passing) if len({each.value for each in same}) == 1)


def keys_seen(front: FrontMatter, header: Header, document: Document, *, has_entries: bool) -> tuple[str, ...]:
    """What the user could have named, for when a name finds nothing."""
    heads = (line.cells for line in document.lines() if line.opens_block) if has_entries else ()
    keys = [
        *(key for key, _, _ in _keys(front)),
        *(each.said.label for each in header.statements),
        *(cell.plain for cells in heads for cell in cells),
        *_MAY_BE_A_LABEL.findall(document.source.text),
    ]
    return tuple(dict.fromkeys(filter(None, keys)))[:_MOST_KEYS]


def _keys(front: FrontMatter) -> Iterator[tuple[str, Any, int]]:
    for key, value in front.values.items():
        yield key, value, front.lines[key]
        if isinstance(value, dict) and label_key(key) in _GROUPS:
            yield from ((name, each, front.lines[key]) for name, each in value.items())


def _claims(found: Labelled, labels: Labels) -> list[Claim]:
    return own_claims(name, found.value) if (name := labels.own(found.label)) else []


def _properties(line: Line) -> Iterator[Labelled]:
    phrase = line.phrase
    for found in _PROPERTY.finditer(phrase.text) if "::" in phrase.text else ():
        if not any(mark.start <= found.start() < mark.end for mark in phrase.marked("code", "formula")):
            value = phrase[found.end() :] if found["key"] else phrase[slice(*found.span("value"))]
            yield Labelled("", found["key"] or found["bracketed"], value)


def _by_field(claims: list[Claim]) -> Iterable[list[Claim]]:
    same = defaultdict(list)
    for each in claims:
        same[each.field, each.rule].append(each)
    return same.values()
