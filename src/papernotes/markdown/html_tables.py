"""Tables that are typed in HTML, where they are as regular as Markdown's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from papernotes.common.patterns import regex

_TAG = regex(r"<(/?)(table|tr|td|th)\b([^<>]*)>", re.IGNORECASE)


class HtmlRow(NamedTuple):
    start: int
    end: int
    cells: list[tuple[int, int]]
    """Where the inside of each starts and ends."""


class HtmlTable(NamedTuple):
    start: int
    end: int
    rows: list[HtmlRow]


def regular_tables(html: str) -> Iterator[HtmlTable]:
    """Those with a head of `<th>`, and as many cells in every row."""
    start = row_start = cell_start = 0
    rows: list[HtmlRow] = []
    cells: list[tuple[int, int]] = []
    is_regular = False
    for tag in _TAG.finditer(html):
        match tag[1], tag[2].lower():
            case "", "table":
                start, rows, is_regular = tag.start(), [], True
            case "", "tr":
                row_start, cells = tag.start(), []
            case "", name:
                cell_start = tag.end()
                is_regular &= "span" not in tag[3] and (name == "th" or bool(rows))
            case _, "tr":
                rows.append(HtmlRow(row_start, tag.end(), cells))
            case _, "table":
                if is_regular and len(rows) > 1 and all(0 < len(row.cells) == len(rows[0].cells) for row in rows):
                    yield HtmlTable(start, tag.end(), rows)
                is_regular = False
            case _:
                cells.append((cell_start, tag.start()))
