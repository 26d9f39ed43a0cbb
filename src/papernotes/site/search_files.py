"""Plans the search index: its shards, and for each document what a result shows."""

import math
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from papernotes.catalogue.model import Paper
from papernotes.common.paths import Address, SourcePath
from papernotes.common.text import title_key
from papernotes.reading.model import Note
from papernotes.search.shards import Searchable, build_shards, number_documents
from papernotes.site.addresses import DATA
from papernotes.site.jobs import Job, encode
from papernotes.site.pages import Row
from papernotes.site.views import Views, byline

TEXT_IN_A_RECORD = 6000
"""Characters. A snippet needs the text, and a query shouldn't have to fetch all of a long note."""


class SearchRecord(msgspec.Struct, omit_defaults=True):
    title: str = ""
    title_html: str = ""
    """Only for a title with a formula."""
    url: str = ""
    id: str = ""
    byline: str = ""
    unread: bool = False
    part: int = 0
    parts: int = 1
    text: str = ""


class SearchFiles(NamedTuple):
    jobs: list[Job]
    documents: int
    shards: int


def search_files(
    views: Views, keys: Mapping[SourcePath, bytes], terms: Mapping[SourcePath, bytes], table_url: str
) -> SearchFiles:
    catalogue = views.catalogue
    pages = [note for note in catalogue.notes.values() if note.kind != "paper" and note.text_length]
    names = [paper.note.place if paper.note else catalogue.citation_keys[paper] for paper in catalogue.papers]
    numbers = iter(number_documents([*names, *(page.path for page in pages)]))
    documents, jobs = [], []
    for paper, number in zip(catalogue.papers, numbers, strict=False):
        row, note = views.rows[paper], paper.note
        documents.append(
            _document(number, paper, row, terms[note.path] if note and not note.anchor else _of_record(paper))
        )
        if note and note.anchor:
            # The words of a section are found on its file's page.
            record = SearchRecord(row.title, url=row.url, byline=byline(row), text=row.summary or row.title)
            jobs.append(_record_job(number, record, b""))
        elif note:
            jobs += _records(number, row, note, keys[note.path])
        else:
            jobs.append(_record_job(number, _unread_record(row, paper, table_url), b""))
    for page, number in zip(pages, numbers, strict=True):
        row = views.page_row(page)
        # A page's title counts as a detail, so that a list named after a paper can't outrank it.
        documents.append(Searchable(number, "", row.title, [], terms[page.path]))
        jobs += _records(number, row, page, keys[page.path])
    shards = build_shards(documents)
    jobs += [Job(Address(f"{DATA}index/{number}.js"), "shard", postings.data) for number, postings in enumerate(shards)]
    return SearchFiles(jobs, len(documents), len(shards))


def _document(number: int, paper: Paper, row: Row, text_terms: bytes) -> Searchable:
    facts = paper.facts
    identifiers = [each.lower() for each in (facts.id, facts.arxiv, facts.doi) if each]
    details = [*identifiers, *facts.authors, facts.venue, str(facts.year or ""), *facts.tags]
    details += [*(category.name for category in paper.categories), row.listed_as, row.remark, facts.summary]
    return Searchable(number, facts.title, " | ".join(details), [title_key(facts.title), *identifiers], text_terms)


def _of_record(paper: Paper) -> bytes:
    return paper.entries[0].terms if paper.entries else b""


def _records(number: int, row: Row, note: Note, key: bytes) -> list[Job]:
    parts = max(math.ceil(note.text_length / TEXT_IN_A_RECORD), 1)
    first = SearchRecord(row.title, url=row.url, id=row.id, byline=byline(row), parts=parts)
    return [_record_job(number, SearchRecord(part=part) if part else first, key) for part in range(parts)]


def _unread_record(row: Row, paper: Paper, table_url: str) -> SearchRecord:
    """It has no page, so its result leads to its row in the table."""
    abstract = paper.entries[0].abstract[:TEXT_IN_A_RECORD] if paper.entries else ""
    text = " · ".join(filter(None, [row.remark, ", ".join(paper.facts.tags), abstract]))
    url = f"{table_url}#{quote(row.key, safe='')}"
    return SearchRecord(row.title, url=url, id=row.id, byline=byline(row), unread=True, text=text)


def _record_job(number: int, record: SearchRecord, key: bytes) -> Job:
    return Job(Address(f"{DATA}text/{number}-{record.part}.js"), "search-record", encode(record), key)
