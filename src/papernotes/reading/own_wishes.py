"""Finds where a note says whether it is to be published: in front matter, in lines that were meant as such, or in a tag."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from papernotes.common.problems import NoteError
from papernotes.facts.vocabulary import INFO_HEADINGS, label_key
from papernotes.markdown.front_matter import FrontMatter
from papernotes.markdown.lines import Line
from papernotes.privacy.marks import may_speak_of_publishing, verdict
from papernotes.reading.header.top import Top
from papernotes.reading.model import PrivateMark

_PAIR = re.compile(r"(?:^|[|\n{,\[] ?)[^\w\n]{0,3}(\w[\w -]{1,20}?)[\"']? ?(?:::?|：|=|\|) ?(?=([^|\n{}]{0,200}))")
_INLINE_FIELD = re.compile(r"(?:^|[(\[])([\w-]{2,20}):: ?([^)\]]{1,200})")
_HASHTAG = re.compile(r"(?:^|(?<=\s))#([^\W\d][\w/-]*)")
_MAY_HOLD_A_TAG = re.compile(r"#[^\W\d]")


class Wishes(NamedTuple):
    private_mark: PrivateMark | None
    opts_in: bool


class _Said(NamedTuple):
    key: str
    answers: list[str]
    line: int


def in_front_matter(front: FrontMatter) -> Wishes:
    said = [_Said(key, _answers(value), line) for key, value, line in front.pairs]
    wishes = _weighed(said)
    for key, answers, line in () if wishes.private_mark else said:
        if verdict(key, answers) == "unclear":
            fix = "write true or false; the note is withheld, since it may be a draft"
            raise NoteError(line, f"'{key}: {', '.join(answers)}' is neither true nor false", fix)
    return wishes


def in_text(top: Top) -> Wishes:
    return _weighed([*_above_the_first_section(top), *_anywhere(top)])


def _weighed(said: list[_Said]) -> Wishes:
    verdicts = [verdict(key, answers) for key, answers, _ in said]
    private = said[verdicts.index("private")] if "private" in verdicts else None
    return Wishes(
        private and PrivateMark(private.line, f"{private.key}: {', '.join(private.answers)}"), "public" in verdicts
    )


def _answers(value: object) -> list[str]:
    """Obsidian writes a property with one value as a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _above_the_first_section(top: Top) -> Iterator[_Said]:
    """As Pelican has it, or as front matter that is out of place."""
    for at in count():
        if not top.has(at) or _opens_a_section(line := top[at], at):
            return
        if line.kind == "code" or not may_speak_of_publishing(line.phrase.text):
            continue
        if line.phrase.text.startswith(("♥", "❤")):
            yield _Said("tags", [line.phrase.text], line.number)
        if line.is_item:
            # Perhaps one of several values, under their key.
            above = (
                top[each].phrase.text
                for each in range(at - 1, -1, -1)
                if not top[each].is_item or top[each].indent < line.indent
            )
            key = next(above, "")
            yield _Said(key if key.endswith((":", "：")) else "", [line.phrase.text], line.number)
        for key, answer in _PAIR.findall(line.phrase.without(line.phrase.marked("code")).text):
            # Here, `Published: no` speaks of the paper.
            if not (key[0].isupper() and key.lower() in ("published", "public") and answer.strip().lower() != "false"):
                yield _Said(key, [answer.partition(', "')[0].strip()], line.number)


def _opens_a_section(line: Line, at: int) -> bool:
    text = line.phrase.text
    return (
        line.kind == "heading"
        and line.level > 1
        and at > 0
        and ":" not in text[:-1]
        and label_key(text) not in INFO_HEADINGS
    )


def _anywhere(top: Top) -> Iterator[_Said]:
    """Logseq's and Dataview's `key:: value`, and Obsidian's `#tag`."""
    text = top.document.source.text
    tags = (text[found.start() : found.start() + 60].split()[0] for found in _MAY_HOLD_A_TAG.finditer(text))
    if ":: " in text or "::t" in text or any(verdict("tags", [tag]) for tag in tags):
        for line in top.document.lines():
            prose = (
                "" if line.kind == "code" else line.phrase.without(line.phrase.marked("code", "formula", "link")).text
            )
            yield from (_Said(key, [answer], line.number) for key, answer in _INLINE_FIELD.findall(prose))
            yield from (_Said("tag", [tag], line.number) for tag in _HASHTAG.findall(prose))
