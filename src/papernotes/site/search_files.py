"""Plans the files of search: the index's shards, its vocabulary, and for each document what a result shows."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from papernotes.common.paths import Address, SourcePath
from papernotes.common.patterns import regex
from papernotes.markdown.rendering.html_text import HEADING_START
from papernotes.reading.model import TextStats
from papernotes.search.shards import Index
from papernotes.search.terms import decode
from papernotes.search.vocabulary import vocabulary_files
from papernotes.site.addresses import DATA
from papernotes.site.jobs import Job, data_job, encode

TEXT_IN_A_RECORD = 6000
"""Characters. A snippet needs the text, and a query shouldn't have to fetch all of a long note."""
_MOST_TEXT_READ_IN_A_PAGE = 20_000
_OVERLAP = 120
"""So that a phrase at the seam of two records is whole in one of them."""
_BLANK_LINES = regex(r"\n\n+")


class SearchRecord(msgspec.Struct, omit_defaults=True):
    title: str = ""
    title_html: str = ""
    """Only for a title with a formula."""
    url: str = ""
    id: str = ""
    byline: str = ""
    unread: bool = False
    parts: int = 1
    is_in_page: bool = False
    """Its second part is the text of its page, which the browser reads there."""
    about: str = ""
    """What the catalogue says of it, besides its byline."""
    section: str = ""
    """The heading that its text starts under."""
    text: str = ""
    span: tuple[int, int] | None = None
    """Where that text is in its file's, until it is filled in."""


class SearchedText(msgspec.Struct, array_like=True, gc=False):
    number: int
    record: SearchRecord
    path: SourcePath = SourcePath("")
    place: SourcePath = SourcePath("")
    section: int | None = None
    """Which of its file's `TextTerms.sections` it is."""
    summary: str | None = None
    """Only if the browser may read its text in its page."""
    terms: bytes = b""
    """Of a paper without a note."""


class Searched(msgspec.Struct):
    texts: list[SearchedText]
    postings: bytes
    """Of titles, details and names."""
    title_words: list[str]
    filters: list[Job]
    year_span: dict[str, int]


class SearchFiles(NamedTuple):
    jobs: Iterator[Job]
    counts: dict[str, int]


def search_files(
    searched: Searched, stats: Mapping[SourcePath, TextStats], terms_of: Callable[[SourcePath], bytes]
) -> SearchFiles:
    sections_of = cache(lambda path: decode(terms_of(path)).sections)
    index, jobs = Index(searched.postings), [*searched.filters]
    for text in searched.texts:
        if text.section is not None:
            index.add_text(text.number, sections_of(text.path)[text.section])
        elif terms := terms_of(text.path) if text.path else text.terms:
            index.add_text(text.number, decode(terms))
        jobs += _records(text, stats[text.place]) if text.path else [_record_job(text.number, 0, text.record)]
    vocabulary = vocabulary_files(searched.title_words, index.words)
    jobs += [data_job(f"words/{number}", words) for number, words in enumerate(vocabulary)]
    counts = {"documents": len(searched.texts), "shards": index.shard_count, "vocabularies": len(vocabulary)}
    shards = (Job(Address(f"{DATA}index/{number}.js"), "shard", postings) for number, postings in index.take_shards())
    return SearchFiles(chain(shards, jobs), counts | searched.year_span)


def with_text(record: SearchRecord, text_of_file: str) -> SearchRecord:
    if not record.span:
        return record
    start, end = record.span
    text = text_of_file[start:end]
    heading = -1 if text.startswith(HEADING_START) else text_of_file.rfind(HEADING_START, 0, start)
    section = text_of_file[heading + 1 : heading + 200].partition("\n")[0] if heading >= 0 else ""
    return replace(record, text=_BLANK_LINES.sub("\n", text), section=section, span=None)


def _records(text: SearchedText, stats: TextStats) -> Iterator[Job]:
    first, end = text.record, stats.start + stats.length
    if text.summary is not None and stats.length <= _MOST_TEXT_READ_IN_A_PAGE:
        yield _record_job(text.number, 0, replace(first, parts=2, is_in_page=True, about=first.about or text.summary))
        return
    starts = range(stats.start, end, TEXT_IN_A_RECORD) or [end]
    for part, start in enumerate(starts):
        span = start, min(start + TEXT_IN_A_RECORD + _OVERLAP, end)
        record = SearchRecord(span=span) if part else replace(first, parts=len(starts), span=span)
        yield _record_job(text.number, part, record, text.path)


def _record_job(number: int, part: int, record: SearchRecord, path: str = "") -> Job:
    return Job(Address(f"{DATA}text/{number}-{part}.js"), "search-record", encode(record), SourcePath(path))
