"""Splits front matter from a note, and reads it as its author meant it."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from itertools import starmap
from typing import Any, NamedTuple

from frontmatter.default_handlers import YAMLHandler

from papernotes.common import limits
from papernotes.common.decoding import decode_leniently
from papernotes.common.problems import NoteError, Problem, line_of_toml_error
from papernotes.markdown.document import without_hidden_text
from papernotes.markdown.model import WITHHELD, Pair
from papernotes.markdown.yaml_pairs import read_yaml

_OPENING = re.compile(r"(?>(?:\s++|<!--.*?-->|%%.*?%%)*)(?:(---+|\+\+\+)[ \t]*(?=\n)|(?=\{\s*\"))", re.DOTALL)
_YAML_EDGE = re.compile(r"^[ \t]?(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_TOML_EDGE = re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^[ \t]*[\"']?(\w[\w -]{0,40}?)[\"']?[ \t]*[:=：](?!//)", re.MULTILINE)


class FrontMatter(NamedTuple):
    body: str
    first_line: int = 1
    """The body starts on this line of the file."""
    pairs: tuple[Pair, ...] = ()
    values: dict[str, Any] = {}  # noqa: RUF012 - never changed
    """A key that is there twice has its last value."""
    lines: dict[str, int] = {}  # noqa: RUF012

    @property
    def problems(self) -> list[Problem]:
        last = {key.lower(): line for key, _, line in self.pairs if line}
        return [
            Problem.in_text(
                last[key.lower()], "front-matter", f"the key '{key}' is also on line {line}", "keep one of them"
            )
            for key, _, line in self.pairs
            if line and last[key.lower()] != line
        ]

    def over(self, defaults: Mapping[str, Any], meaning: Callable[[str, Any], str]) -> "FrontMatter":
        """Add each of these keys that means something else than the note's own do. Their line is 0."""
        own = set(starmap(meaning, self.values.items())) if defaults else set()
        added = {key: value for key, value in defaults.items() if meaning(key, value) not in own}
        pairs = (*self.pairs, *((key, value, 0) for key, value in added.items()))
        return self._replace(pairs=pairs, values=self.values | added, lines=self.lines | dict.fromkeys(added, 0))


def split_front_matter(text: str) -> FrontMatter:
    if not (opening := _OPENING.match(text)):
        return FrontMatter(text)
    first_line, mark, rest = text.count("\n", 0, opening.end()) + 1, opening[1], text[opening.end() :]
    if not (split := _split(mark, rest, first_line) if mark else _split_json(rest)):
        return FrontMatter(text)
    block, body = "\n" * (first_line - 1) + split[0], split[1]
    if len(split[0]) > limits.FRONT_MATTER_CHARACTERS:
        raise NoteError(first_line, f"front matter is over the limit of {limits.FRONT_MATTER_CHARACTERS:,} characters")
    read = _read_toml if mark == "+++" else read_yaml if mark else _read_json
    pairs = tuple((key, _without_comments(value, line or first_line), line) for key, value, line in read(block))
    last = {key.lower(): (key, value, line) for key, value, line in pairs}.values()
    values, lines = {key: value for key, value, _ in last}, {key: line or first_line for key, _, line in last}
    return FrontMatter(body, block.count("\n") + 1, pairs, values, lines)


def _split(mark: str, rest: str, line: int) -> tuple[str, str] | None:
    """Split the block from the body, or return None for a rule at the top, or two with prose between them."""
    try:
        block, body = YAMLHandler(fm_boundary=_TOML_EDGE if mark == "+++" else _YAML_EDGE).split(mark + rest)
    except ValueError:
        if (key := _KEY.match(rest.lstrip())) and (key[1][0].islower() or not rest.startswith("\n\n")):
            raise NoteError(line, "front matter is never closed", f"end it with a line of {mark}; {WITHHELD}") from None
        return None
    keys = _KEY.findall(block)
    is_a_paragraph = block.startswith("\n\n") and block.endswith("\n\n") and not any(key[0].islower() for key in keys)
    return None if block.strip() and (not keys or is_a_paragraph) else (block, body)


def _split_json(rest: str) -> tuple[str, str] | None:
    """Split off Hugo's JSON. Anything else that opens with a brace is text, where a private mark is still seen."""
    try:
        _, end = json.JSONDecoder().raw_decode(rest)
    except (ValueError, RecursionError):
        return None
    return rest[:end], rest[end:]


def _without_comments(value: Any, line: int) -> Any:
    if isinstance(value, dict):
        return {key: _without_comments(item, line) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_comments(item, line) for item in value]
    return without_hidden_text(value, line)


def _read_toml(block: str) -> list[Pair]:
    try:
        return _with_lines(tomllib.loads(block), block)
    except tomllib.TOMLDecodeError as error:
        raise NoteError(line_of_toml_error(error, block), f"unreadable front matter: {error}", WITHHELD) from None


def _read_json(block: str) -> list[Pair]:
    return _with_lines(json.loads(block), block)


def _with_lines(values: dict[str, Any], block: str) -> list[Pair]:
    found = {key[1]: number for number, line in enumerate(block.split("\n"), 1) if (key := _KEY.match(line))}
    return [(key, as_typed(value), found.get(key, 1)) for key, value in values.items() if value is not None]


def as_typed(value: Any) -> Any:
    """Turn each scalar of a value from TOML or JSON into a string, as those from YAML are."""
    if isinstance(value, dict):
        return {key: as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_typed(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def typed_key(data: bytes, key: str) -> str:
    """Find a key's value in a file without reading it whole, so that front matter with an error still shows it."""
    found = re.search(rf"(?im)^{key}[ \t]*[:=][ \t\"']*([^\s\"']+)", decode_leniently(data))
    return found[1] if found else ""
