"""Splits front matter from a note, and reads it as its author meant it."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from papernotes.common import limits
from papernotes.common.problems import NoteError
from papernotes.markdown.yaml_repair import quote_as_typed
from papernotes.reading.comments import remove_comments

_OPENING = re.compile(r"\s*?^[ \t]*(---+|\+\+\+)[ \t]*$", re.MULTILINE)
_YAML = YAMLHandler(fm_boundary=re.compile(r"^[ \t]?(?:---+|\.\.\.)[ \t]*$", re.MULTILINE))
_TOML = YAMLHandler(fm_boundary=re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE))
_KEY = re.compile(r"^[ \t]*[\"']?(\w[\w -]{0,40}?)[\"']?[ \t]*[:=：]", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WITHHELD = "the note is withheld, since it may be a draft"


class FrontMatter(NamedTuple):
    values: dict[str, Any]
    """Every scalar is the string that was typed, never a number, date or boolean."""
    lines: dict[str, int]
    body: str
    """With blank lines in place of the front matter, so that line numbers hold."""


def split_front_matter(text: str) -> FrontMatter:
    start = len(text) - len(text.lstrip())
    opening = _OPENING.match(text, text.rfind("\n", 0, start) + 1)
    if not opening:
        return FrontMatter({}, {}, text)
    first_line = text.count("\n", 0, opening.end()) + 1
    is_toml = opening[1] == "+++"
    rest = text[opening.end() :]
    try:
        block, body = (_TOML if is_toml else _YAML).split(opening[1] + rest)
    except ValueError:
        if not _KEY.match(rest.lstrip()):
            return FrontMatter({}, {}, text)
        fix = f"end it with a line of {opening[1]}; {_WITHHELD}"
        raise NoteError(first_line, "front matter is never closed", fix) from None
    if block.strip() and not _KEY.search(block):
        return FrontMatter({}, {}, text)  # Two rules with prose between them.
    if len(block) > limits.FRONT_MATTER_CHARACTERS:
        raise NoteError(first_line, f"front matter is over the limit of {limits.FRONT_MATTER_CHARACTERS:,} characters")
    block = "\n" * (first_line - 1) + block
    values, lines = _read_toml(block) if is_toml else _read_yaml(block)
    return FrontMatter(_without_comments(values), lines, "\n" * block.count("\n") + body)


def _without_comments(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_comments(item) for key, item in value.items()}
    return list(map(_without_comments, value)) if isinstance(value, list) else remove_comments(value).text


def _read_toml(block: str) -> tuple[dict[str, Any], dict[str, int]]:
    try:
        values = _as_typed(tomllib.loads(block))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        raise NoteError(int(place[1]) if place else 1, f"unreadable front matter: {error}", _WITHHELD) from None
    found = {key[1]: number for number, line in enumerate(block.split("\n"), 1) if (key := _KEY.match(line))}
    return values, {key: found.get(key, 1) for key in values}


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_yaml(block: str) -> tuple[dict[str, Any], dict[str, int]]:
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
        return {}, {}
    if not isinstance(root, yaml.MappingNode):
        message = "unreadable front matter: expected lines like 'key: value'"
        raise NoteError(root.start_mark.line + 1, message, _WITHHELD)
    values, lines = _construct(root), {str(key.value): key.start_mark.line + 1 for key, _ in root.value}
    return values, {key: lines.get(key, 1) for key in values}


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
    if not isinstance(node, yaml.MappingNode):
        return node.value
    mapping: dict[str, Any] = {}
    seen: dict[str, int] = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        name = str(_construct(key))
        if name.lower() in seen:
            fix = f"keep this one or the one on line {seen[name.lower()]}; {_WITHHELD}"
            raise NoteError(line, f"duplicate key '{name}' in front matter", fix)
        seen[name.lower()] = line
        mapping[name] = _construct(value)
    if isinstance(merged := mapping.get("<<"), dict):
        return {name: item for name, item in (merged | mapping).items() if name != "<<"}
    return mapping
