"""Reads a block of YAML front matter, within limits."""

from collections.abc import Iterator
from typing import Any

import yaml

from papernotes.common import limits
from papernotes.common.problems import NoteError
from papernotes.markdown.model import WITHHELD, Pair
from papernotes.markdown.yaml_repair import quote_as_typed

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(block: str) -> list[Pair]:
    repaired = quote_as_typed(block)
    try:
        _check_limits(yaml.parse(repaired, _LOADER))
        root = yaml.compose(repaired, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "end of stream" in str(error) else error.problem_mark
        line = min((mark or error.problem_mark or yaml.Mark("", 0, 0, 0, None, 0)).line + 1, block.count("\n"))
        raise NoteError(line, f"unreadable front matter: {error.problem}", WITHHELD) from None
    except yaml.YAMLError:
        raise NoteError(1, "unreadable front matter: it holds a control character", WITHHELD) from None
    if root is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        message = "unreadable front matter: expected lines like 'key: value'"
        raise NoteError(root.start_mark.line + 1, message, WITHHELD)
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
