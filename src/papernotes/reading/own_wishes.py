"""Finds where a note says whether it is to be published: in front matter, in lines meant as such, or in a tag."""

import re
from collections.abc import Iterator
from itertools import chain, count, pairwise, takewhile
from typing import NamedTuple

from msgspec import Struct

from papernotes.common.identifiers import is_web_address
from papernotes.common.patterns import regex
from papernotes.common.problems import NoteError
from papernotes.facts.vocabulary import INFO_HEADINGS, label_key
from papernotes.markdown.document import Document
from papernotes.markdown.front_matter import FrontMatter
from papernotes.markdown.lines import Line
from papernotes.privacy.hints import hints_at_a_draft
from papernotes.privacy.marks import denies_being_private, is_a_stamp, may_speak_of_publishing, verdict
from papernotes.privacy.names import PRIVATE_WORDS
from papernotes.reading.header.top import Top
from papernotes.reading.model import PrivateMark

_PAIR = regex(r"(?:^|[|\n{,;·•\[] ?)[^\w\n]{0,3}(\w[\w -]{1,20}?)[\"']? ?(?:::?|：|=|\|) ?(?=([^|·•\n{}]{0,200}))")
_INLINE_FIELD = regex(r"(?:^|[(\[])([\w-]{2,20}):: ?([^)\]]{1,200})")
_HASHTAG = regex(r"(?<![^\s,，(])#([^\W\d][\w/-]*)")
# Inside a sentence, `#draft tokens` is the number of them. `a #draft for now` is a tag.
_NUMBER_OF = regex(
    r"(?<=\w )#draft (?=[a-z])"
    r"(?!(?:and|as|at|because|but|by|for|from|in|is|notes?|of|on|only|or|so|still|till|to|until|version)\b)"
)
_MAY_HOLD_A_TAG = regex(r"#[^\W\d]")
_MAY_HOLD_A_FIELD = regex("::[ tyfpd]")
_FIELD_OR_TAGS = regex(r"[\w-]+::.*|(?:#[\w/-]++[\s,]*+)+")
_MISPLACED_FRONT_MATTER = regex(r"---\n(?<![^\n]---\n)((?:[a-z][\w-]*:.*\n(?:(?: |- ).*\n)*+)++)---$", re.MULTILINE)
_STATUS = r"[^\w\n]{0,6}(?i:status|visibility|状态)[^\w\n]{0,6}"
_STATUS_LABEL = regex(_STATUS)
_STATUS_HEADING = regex(rf"# {_STATUS}\n")
_LONGEST_STATUS = 40
# Where Hugo, Zola and others keep a page's own keys. Under `dataset`, `public: false` would speak of that.
_GROUPS_OF_KEYS = ("params", "extra", "meta", "metadata", "taxonomies", "build", "_build")
# What a note says of its paper, in words that front matter uses for the note.
_OF_THE_PAPER = regex(r"(?:Published|Public):(?!(?i:false)$).*|(?i:(?:hidden|share):\d.*|state:hidden|password:\S+ .*)")


class Wishes(Struct, frozen=True, gc=False):
    private_mark: PrivateMark | None
    opts_in: bool


class _Said(NamedTuple):
    key: str
    answers: list[str]
    line: int
    written: str = ""
    """If not as a key with its answers."""


def in_front_matter(front: FrontMatter) -> Wishes:
    groups = [(value, line) for key, value, line in front.pairs if key in _GROUPS_OF_KEYS and isinstance(value, dict)]
    pairs = [*front.pairs, *((key, value, line) for group, line in groups for key, value in group.items())]
    said = [_Said(key, _answers(value), line) for key, value, line in pairs]
    wishes = _weighed(said)
    for key, answers, line, _ in () if wishes.private_mark else said:
        if verdict(key, answers) == "unclear":
            fix = "write true or false; the note is withheld, since it may be a draft"
            raise NoteError(line, f"'{key}: {', '.join(answers)}' is neither true nor false", fix)
    return wishes


def in_text(top: Top) -> Wishes:
    document = top.document
    elsewhere = (_under_a_heading(document), _between_rules(document), _in_comments(document), _stamps(top))
    return _weighed([*_above_the_first_section(top), *_anywhere(top), *chain(*elsewhere)])


def by_hints(path: str, title: str, front: FrontMatter, document: Document) -> PrivateMark | None:
    if not hints_at_a_draft(path, title, document.source.text):
        return None
    is_denied = any(denies_being_private(key, _answers(value)) for key, value, _ in front.pairs)
    return None if is_denied else PrivateMark(1, "")


def _weighed(said: list[_Said]) -> Wishes:
    verdicts = [verdict(each.key, each.answers) for each in said]
    private = said[verdicts.index("private")] if "private" in verdicts else None
    mark = private and PrivateMark(private.line, private.written or f"{private.key}: {', '.join(private.answers)}")
    return Wishes(mark, "public" in verdicts)


def _answers(value: object) -> list[str]:
    """Obsidian writes a property with one value as a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _above_the_first_section(top: Top) -> Iterator[_Said]:
    """As Pelican has it, or as front matter that is out of place."""
    # For each indent, the last line that items further in would belong to.
    parents: list[Line] = []
    for at in count():
        if not top.has(at) or _opens_a_section(line := top[at], at):
            return
        while parents and (not line.is_item or (parents[-1].is_item and parents[-1].indent >= line.indent)):
            parents.pop()
        parent = parents[-1].phrase.text if parents else ""
        parents.append(line)
        if line.kind == "code" or not may_speak_of_publishing(line.phrase.text):
            continue
        if line.phrase.text.startswith(("♥", "❤")):
            yield _Said("tags", [line.phrase.text], line.number)
        if line.phrase.text.lower().startswith("tags:"):  # HackMD sets each as code.
            yield _Said(
                "tags", [line.phrase.text[mark.start : mark.end] for mark in line.phrase.marked("code")], line.number
            )
        if line.kind == "text" and not line.is_item and is_a_stamp(line.phrase.text):
            yield _Said("status", ["private"], line.number, line.phrase.plain)
        if line.kind == "heading":
            yield _Said("title", [line.phrase.text], line.number)
        if parent.endswith((":", "：")):
            yield _Said(parent, [line.phrase.text], line.number)
        yield from _pairs_in(_without_quoted_pairs(line), line.number)
        if line.cells:
            yield from _in_a_lone_row(top, at)


def _in_a_lone_row(top: Top, at: int) -> Iterator[_Said]:
    """A table with more rows, or with a link to another note, gives the status of other things."""
    head, row, below = top[at - 1], top[at], top[at + 1]
    is_lone = head.opens_block and not row.opens_block and (below.opens_block or not below.cells)
    if is_lone and all(is_web_address(link.url) for link in row.phrase.links):
        for name, cell in zip(head.cells, row.cells, strict=False):
            if _STATUS_LABEL.fullmatch(name.plain):
                yield _Said(name.plain, [cell.plain], row.number)


def _under_a_heading(document: Document) -> Iterator[_Said]:
    for heading, line in pairwise(document.lines()) if _STATUS_HEADING.search(document.source.text) else ():
        is_an_answer = line.kind == "text" and len(line.phrase.text) <= _LONGEST_STATUS
        if is_an_answer and heading.kind == "heading" and _STATUS_LABEL.fullmatch(heading.phrase.plain):
            yield _Said(heading.phrase.plain.rstrip(":： "), [line.phrase.plain], line.number)


def _without_quoted_pairs(line: Line) -> str:
    """A value may be set as code, but a whole pair in code is an example."""
    phrase = line.phrase
    marks = phrase.marked("code", "formula")
    return phrase.without([mark for mark in marks if not phrase.text[mark.start : mark.end].isalpha()]).text


def _pairs_in(text: str, line: int) -> Iterator[_Said]:
    for key, answer in _PAIR.findall(text):
        if not _OF_THE_PAPER.fullmatch(f"{key}:{answer.strip()}"):
            yield _Said(key, [answer.partition(', "')[0].strip()], line)


def _between_rules(document: Document) -> Iterator[_Said]:
    source = document.source
    for block in _MISPLACED_FRONT_MATTER.finditer(source.text):
        if not source.code.at(block.start()):
            for row, text in enumerate(block[1].split("\n")):
                yield from _pairs_in(text, source.line_at(block.start(1)) + row)


def _in_comments(document: Document) -> Iterator[_Said]:
    """Obsidian reads fields and tags in its comments, so people keep them out of sight there."""
    for line, comment in document.comments:
        for row, text in enumerate(comment.strip("%").split("\n") if comment.startswith("%%") else ()):
            if _FIELD_OR_TAGS.fullmatch(text.strip()):
                yield from _fields_and_tags(text.strip(), line + row)


def _stamps(top: Top) -> Iterator[_Said]:
    """Such as `<!-- private -->`, on a line of its own above the first section."""
    if stamp := next((each for each in top.document.comments if _is_a_stamp_in_a_comment(each[1])), None):
        line, comment = stamp
        above = takewhile(lambda at: top.has(at) and top[at].number <= line, count())
        if not any(top[at].last_number >= line or _opens_a_section(top[at], at) for at in above):
            yield _Said("status", ["private"], line, " ".join(comment.split()))


def _is_a_stamp_in_a_comment(comment: str) -> bool:
    words = comment.strip("<!->% \n")
    return len(words) <= _LONGEST_STATUS and (
        is_a_stamp(words.upper()) or (not words.isascii() and words in PRIVATE_WORDS)
    )


def _fields_and_tags(prose: str, line: int) -> Iterator[_Said]:
    yield from (_Said(key, [answer], line) for key, answer in _INLINE_FIELD.findall(prose))
    if prose.strip().lower() == "public:: true":  # As Logseq opts in.
        yield _Said("publish", ["true"], line)
    # Among other words, `#hidden` is the number of hidden units.
    tags = [
        tag
        for tag in _HASHTAG.findall(_NUMBER_OF.sub("", prose))
        if tag.lower() != "hidden" or _FIELD_OR_TAGS.fullmatch(prose)
    ]
    yield from (_Said("tag", [tag], line) for tag in tags)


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
    tags = (
        text[found.start() : found.start() + 60].replace(")", " ").split()[0]
        for found in _MAY_HOLD_A_TAG.finditer(text)
    )
    if _MAY_HOLD_A_FIELD.search(text) or any(verdict("tags", [tag]) for tag in tags):
        for line in top.document.lines():
            prose = (
                "" if line.kind == "code" else line.phrase.without(line.phrase.marked("code", "formula", "link")).text
            )
            yield from _fields_and_tags(prose, line.number)
