"""Splits front matter from a note, and reads it as its author meant it."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from papernotes.common import limits
from papernotes.common.patterns import regex
from papernotes.common.problems import NoteError, line_of_toml_error
from papernotes.markdown.document import without_hidden_text
from papernotes.markdown.model import Flaw
from papernotes.markdown.yaml_repair import quote_as_typed

_OPENING = regex(r"(?>(?:\s++|<!--.*?-->|%%.*?%%)*)(?:(---+|\+\+\+)[ \t]*(?=\n)|(?=\{\s*\"))", re.DOTALL)
_YAML = YAMLHandler(fm_boundary=re.compile(r"^[ \t]?(?:---+|\.\.\.)[ \t]*$", re.MULTILINE))
_TOML = YAMLHandler(fm_boundary=re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE))
_KEY = regex(r"^[ \t]*[\"']?(\w[\w -]{0,40}?)[\"']?[ \t]*[:=：](?!//)", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WITHHELD = "the note is withheld, since it may be a draft"

Pair = tuple[str, Any, int]
"""A key, its value and its line. Every scalar is the string that was typed, never a number, date or boolean."""


class FrontMatter(NamedTuple):
    body: str
    first_line: int = 1
    """Of the body."""
    pairs: tuple[Pair, ...] = ()
    values: dict[str, Any] = {}  # noqa: RUF012 - never changed
    """Of a key that is there twice, the last."""
    lines: dict[str, int] = {}  # noqa: RUF012

    @property
    def flaws(self) -> list[Flaw]:
        last = {key.lower(): line for key, _, line in self.pairs}
        return [
            Flaw(last[key.lower()], "front-matter", f"the key '{key}' is also on line {line}", "keep one of them")
            for key, _, line in self.pairs
            if line and last[key.lower()] != line
        ]


def split_front_matter(text: str) -> FrontMatter:
    if not (opening := _OPENING.match(text)):
        return FrontMatter(text)
    first_line, mark, rest = text.count("\n", 0, opening.end()) + 1, opening[1], text[opening.end() :]
    if not (split := _split(mark, rest, first_line) if mark else _split_json(rest)):
        return FrontMatter(text)
    block, body = "\n" * (first_line - 1) + split[0], split[1]
    if len(split[0]) > limits.FRONT_MATTER_CHARACTERS:
        raise NoteError(first_line, f"front matter is over the limit of {limits.FRONT_MATTER_CHARACTERS:,} characters")
    read = _read_toml if mark == "+++" else _read_yaml if mark else _read_json
    pairs = tuple((key, _without_comments(value), line) for key, value, line in read(block))
    last = {key.lower(): (key, value, line) for key, value, line in pairs}.values()
    values, lines = {key: value for key, value, _ in last}, {key: line or first_line for key, _, line in last}
    return FrontMatter(body, block.count("\n") + 1, pairs, values, lines)


def _split(mark: str, rest: str, line: int) -> tuple[str, str] | None:
    """None for a rule at the top, or two with prose between them."""
    try:
        block, body = (_TOML if mark == "+++" else _YAML).split(mark + rest)
    except ValueError:
        if (key := _KEY.match(rest.lstrip())) and (key[1][0].islower() or not rest.startswith("\n\n")):
            raise NoteError(
                line, "front matter is never closed", f"end it with a line of {mark}; {_WITHHELD}"
            ) from None
        return None
    keys = _KEY.findall(block)
    is_a_paragraph = block.startswith("\n\n") and block.endswith("\n\n") and not any(key[0].islower() for key in keys)
    return None if block.strip() and (not keys or is_a_paragraph) else (block, body)


def _split_json(rest: str) -> tuple[str, str] | None:
    """As Hugo has it. Anything else that opens with a brace is text, where a private mark is still seen."""
    try:
        _, end = json.JSONDecoder().raw_decode(rest)
    except (ValueError, RecursionError):
        return None
    return rest[:end], rest[end:]


def _without_comments(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_comments(item) for key, item in value.items()}
    return list(map(_without_comments, value)) if isinstance(value, list) else without_hidden_text(value)


def _read_toml(block: str) -> list[Pair]:
    try:
        return _with_lines(tomllib.loads(block), block)
    except tomllib.TOMLDecodeError as error:
        raise NoteError(line_of_toml_error(error, block), f"unreadable front matter: {error}", _WITHHELD) from None


def _read_json(block: str) -> list[Pair]:
    return _with_lines(json.loads(block), block)


def _with_lines(values: dict[str, Any], block: str) -> list[Pair]:
    found = {key[1]: number for number, line in enumerate(block.split("\n"), 1) if (key := _KEY.match(line))}
    return [(key, _as_typed(value), found.get(key, 1)) for key, value in values.items() if value is not None]


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_yaml(block: str) -> list[Pair]:
    repaired = quote_as_typed(block)
    try:
        _check_limits(yaml.parse(repaired, _LOADER))
        root = yaml.compose(repaired, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "end of stream" in str(error) else error.problem_mark
        line = min((mark or error.problem_mark or yaml.Mark("", 0, 0, 0, None, 0)).line + 1, block.count("\n"))
        raise NoteError(line, f"unreadable front matter: {error.problem}", _WITHHELD) from None
    except yaml.YAMLError:
        raise NoteError(1, "unreadable front matter: it holds a control character", _WITHHELD) from None
    if root is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        message = "unreadable front matter: expected lines like 'key: value'"
        raise NoteError(root.start_mark.line + 1, message, _WITHHELD)
    return _pairs(root)


def _check_limits(events: Iterator[Any]) -> None:
    """Runs on the flat stream of events, before anything recurses or expands."""
    size = 0
    size_of_anchor: dict[str, int] = {}
    opened: list[tuple[str, int]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor or "", size))
            # An alias inside its own anchor expands for ever.
            size_of_anchor[event.anchor or ""] = limits.YAML_VALUES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = opened.pop()
            size_of_anchor[anchor] = size - size_before
        elif isinstance(event, yaml.ScalarEvent) and event.anchor:
            size_of_anchor[event.anchor] = 1 + len(event.value) // 100
        size += size_of_anchor.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        line = event.start_mark.line + 1
        if len(opened) > limits.NESTING_DEPTH:
            raise NoteError(line, f"front matter is nested deeper than the limit of {limits.NESTING_DEPTH}")
        if size > limits.YAML_VALUES:
            raise NoteError(line, f"front matter, with its aliases, is over the limit of {limits.YAML_VALUES:,} values")


def _construct(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_construct(item) for item in node.value]
    return {key: value for key, value, _ in _pairs(node)} if isinstance(node, yaml.MappingNode) else node.value


def _pairs(node: yaml.MappingNode) -> list[Pair]:
    """Those that `<<` brings in come first, and have no line."""
    pairs = [(str(_construct(key)), _construct(value), key.start_mark.line + 1) for key, value in node.value]
    merged = [
        value for key, values, _ in pairs if key == "<<" for value in (values if isinstance(values, list) else [values])
    ]
    inherited = [(key, value, 0) for each in merged if isinstance(each, dict) for key, value in each.items()]
    return [*inherited, *(pair for pair in pairs if pair[0] != "<<")]
