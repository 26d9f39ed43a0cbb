"""Plans the data that static/js/papers/papers.js reads, in pieces, so that a page loads only what it needs.

The facts are there twice: as rows, to show a few papers, and as columns, to sort, filter or draw them all.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import chain
from typing import Any

from papernotes.catalogue.model import Paper
from papernotes.common.paths import Address
from papernotes.site.addresses import DATA
from papernotes.site.data_files import by_key
from papernotes.site.jobs import Job, data_job, encode
from papernotes.site.listings.facets import FacetValue
from papernotes.site.table.own_fields import LONGEST_CHOICE, OwnField
from papernotes.site.views import Views

_ROWS_A_PAGE = 100
# A sorted page may need another file for each of its rows, so in a large collection the files are small.
_MOST_IN_FILES_OF_A_PAGE = 2000
_ROWS_A_SMALL_FILE = 10
# It is the heaviest, and nothing is sorted or filtered by it.
_COLUMN_OF_ADDRESSES = 4
_MOST_SUGGESTIONS = 100
_TERMS_A_FILE = 1000
_WITHOUT_MENU = ("tag", "author")


def table_data(views: Views) -> Iterator[Job]:
    """Plan the rows and the columns, both in the index's order, and an overview of them all."""
    rows = [_row(views, paper) for paper in views.rows]
    size = _ROWS_A_PAGE if len(rows) <= _MOST_IN_FILES_OF_A_PAGE else _ROWS_A_SMALL_FILE
    for number, start in enumerate(range(0, len(rows), size)):
        yield Job(Address(f"{DATA}papers/{number}.js"), "table", encode(rows[start : start + size]))
    for number, column in enumerate(zip(*rows, strict=True)):
        values = _numbered(column) if isinstance(column[0], list) else column
        if number != _COLUMN_OF_ADDRESSES:
            yield data_job(f"papers/column-{number}", values, as_html=isinstance(column[0], dict))
    term_files = {kind: _term_files(views, kind) for kind in _WITHOUT_MENU}
    for kind, files in term_files.items():
        yield from (data_job(f"papers/{kind}-{number}", dict(listed)) for number, listed in enumerate(files))
    overview = {
        "total": len(rows),
        "read": sum(row.is_read for row in views.rows.values()),
        "reading": sum(row.is_being_read for row in views.rows.values()),
        "rowsAPage": _ROWS_A_PAGE,
        "rowsAFile": size,
        "termFiles": {kind: len(files) for kind, files in term_files.items()},
        "terms": {kind: _offered(kind, terms) for kind, terms in views.facets.terms.items()},
        "fields": [_overview_of(field) for field in views.own_fields if field.values],
    }
    yield data_job("papers/overview", overview)


def _row(views: Views, paper: Paper) -> tuple[Any, ...]:
    """List a paper's facts. The last has each text that may have a formula, twice: as its key, and to be set."""
    row, facets = views.rows[paper], views.facets
    terms = [[terms[key].name for key in facets.keys(kind, paper)] for kind, terms in facets.terms.items()]
    fields = [_items(field, paper) for field in views.own_fields if field.values]
    state = "read" if row.is_read else "reading" if row.is_being_read else "to read" if row.is_said_unread else ""
    date = paper.facts.date if row.is_read else ""
    texts = {text: text for text in (row.title, *(item[0] for items in fields for item in items)) if "$" in text}
    return row.handle, row.id, row.title, row.et_al, row.url, row.link, date, [state], *terms, *fields, texts


def _term_files(views: Views, kind: str) -> list[list[tuple[str, list[int]]]]:
    """List the places of each term's papers, where the terms are too many to load for the sake of one."""
    terms = views.facets.terms[kind]
    if len(terms) <= _TERMS_A_FILE:
        return []
    places = {paper: place for place, paper in enumerate(views.rows)}
    return by_key([(key, [places[paper] for paper in term.papers]) for key, term in terms.items()], _TERMS_A_FILE)


def _numbered(column: Sequence[list[Hashable]]) -> dict[str, object]:
    """Name each item once, and give each paper its items' numbers, or a bare one if it has only one."""
    numbers = {item: at for at, (item, _) in enumerate(Counter(chain.from_iterable(column)).most_common())}
    lists = [numbers[items[0]] if len(items) == 1 else [numbers[item] for item in items] for items in column]
    return {"items": [*numbers], "lists": lists}


def _items(field: OwnField, paper: Paper) -> list[tuple[str, ...]]:
    """List a paper's values as typed, and a date also as it sorts."""
    dates = field.dates if field.kind == "date" else {}
    return [(item, dates[item]) if item in dates else (item,) for item in field.items(paper)]


def _overview_of(field: OwnField) -> dict[str, object]:
    counted = field.counted()
    offered = [each for each in counted if len(each[0]) <= LONGEST_CHOICE][:_MOST_SUGGESTIONS]
    return {
        **field.for_filters(),
        "label": field.label,
        "hasMenu": field.kind == "text" and len(offered) == len(counted),
        "offered": [(item, count, field.dates.get(item) if field.kind == "date" else None) for item, count in offered],
    }


def _offered(kind: str, terms: Mapping[str, FacetValue]) -> list[tuple[object, ...]]:
    """List what a filter offers before any is set, which is a whole menu or the first suggestions."""
    offered = list(terms.values())
    if kind in _WITHOUT_MENU:
        offered = nlargest(_MOST_SUGGESTIONS, offered, key=lambda term: len(term.papers))
    return [(term.name, len(term.papers), *term.other_names) for term in offered]
