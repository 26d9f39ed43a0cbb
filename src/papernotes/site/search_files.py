"""Plans the search index: its shards, its vocabulary, and for each document what a result shows."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from papernotes.catalogue.model import Paper
from papernotes.common.paths import Address, SourcePath
from papernotes.common.patterns import regex
from papernotes.common.text import fold, slug
from papernotes.facts.venues import Venue
from papernotes.markdown.rendering.html_text import HEADING_START
from papernotes.reading.model import Note
from papernotes.search.shards import Index, Searchable, number_documents
from papernotes.search.terms import NO_TERMS, TextTerms, decode
from papernotes.search.vocabulary import vocabulary_files
from papernotes.site.addresses import DATA
from papernotes.site.facets import Facets
from papernotes.site.jobs import Job, data_job, encode
from papernotes.site.pages import Row
from papernotes.site.views import Views, byline
from papernotes.site.words import Words

_TEXT_IN_A_RECORD = 6000
"""Characters. A snippet needs the text, and a query shouldn't have to fetch all of a long note."""
_MOST_TEXT_READ_IN_A_PAGE = 20_000
_OVERLAP = 120
"""So that a phrase at the seam of two records is whole in one of them."""
_NOT_IN_A_NAME = regex(r"[\W_]+|s(?<=[a-z]{3}s)(?![a-z0-9])")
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


class SearchFiles(NamedTuple):
    jobs: list[Job]
    counts: dict[str, int]


def search_files(
    views: Views, keys: Mapping[SourcePath, bytes], terms_of: Callable[[bytes], bytes], table_url: str
) -> SearchFiles:
    catalogue = views.catalogue
    pages = [note for note in catalogue.notes.values() if note.kind != "paper" and note.text_length]
    places = [paper.note.place if paper.note else catalogue.citation_keys[paper] for paper in catalogue.papers]
    numbers = iter(number_documents([*places, *(page.path for page in pages)]))
    index = Index()
    of_sections = _terms_of_sections(
        views, {path: terms_of(keys[path]) for path, note in catalogue.notes.items() if note.parts}
    )

    def terms_in(note: Note) -> TextTerms:
        return of_sections.get(note.place) or decode(terms_of(keys[note.path]))

    documents: list[Searchable] = []
    jobs: list[Job] = []
    for paper, number in zip(catalogue.papers, numbers, strict=False):
        row, note = views.rows[paper], paper.note
        about = " · ".join(filter(None, [row.listed_as, row.remark, paper.facts.summary]))
        if note:
            text = terms_in(note)
            jobs += _records(number, row, about, note, keys[note.path], views)
        else:
            text = decode(paper.entries[0].terms) if paper.entries else NO_TERMS
            jobs.append(_record_job(number, 0, _unread_record(row, about, paper, table_url, views.words), b""))
        index.add_text(number, text)
        documents.append(Searchable(number, paper.facts.title, _details(paper, about), _names(paper)))
    for page, number in zip(pages, numbers, strict=True):
        row = views.page_row(page)
        # A page's title counts as a detail, so that a list named after a paper can't outrank it.
        documents.append(Searchable(number, "", " | ".join([row.title, *page.facts.tags]), []))
        index.add_text(number, terms_in(page))
        jobs += _records(number, row, "", page, keys[page.path], views)

    jobs += _filters(views.facets, dict(zip(catalogue.papers, documents, strict=False)))
    shards = index.shards(documents)
    jobs += [Job(Address(f"{DATA}index/{number}.js"), "shard", postings.data) for number, postings in enumerate(shards)]
    titles = [text for paper in catalogue.papers for text in (paper.facts.title, *paper.facts.authors)]
    vocabulary = vocabulary_files([*titles, *map(views.title, pages)], index.words)
    jobs += [data_job(f"words/{number}", words) for number, words in enumerate(vocabulary)]
    return SearchFiles(jobs, {"documents": len(documents), "shards": len(shards), "vocabularies": len(vocabulary)})


def with_text(record: SearchRecord, text_of_file: str) -> SearchRecord:
    if not record.span:
        return record
    start, end = record.span
    text = text_of_file[start:end]
    heading = -1 if text.startswith(HEADING_START) else text_of_file.rfind(HEADING_START, 0, start)
    section = text_of_file[heading + 1 : heading + 200].partition("\n")[0] if heading >= 0 else ""
    return msgspec.structs.replace(record, text=_BLANK_LINES.sub("\n", text), section=section, span=None)


def _terms_of_sections(views: Views, of_files: Mapping[SourcePath, bytes]) -> dict[SourcePath, TextTerms]:
    """The words of a section that is a paper are found as that paper, and not again as its file."""
    texts: dict[SourcePath, TextTerms] = {}
    for path, terms in of_files.items():
        sections = decode(terms).sections
        places = [part.note.place for part in views.catalogue.notes[path].parts]
        texts.update(zip(places, sections[1:], strict=True))
        papers = [views.catalogue.paper_of.get(place) for place in places]
        if [paper and paper.note and paper.note.place for paper in papers] == places:
            texts[path] = sections[0]
    return texts


def _details(paper: Paper, about: str) -> str:
    facts = paper.facts
    details = [facts.id, facts.arxiv, facts.doi, *facts.authors, _spellings(facts.venue, facts.year), *facts.tags]
    return " | ".join([*details, *(category.name for category in paper.categories), about])


@lru_cache(maxsize=4096)
def _spellings(venue: str, year: int) -> str:
    return Venue(venue, year).spellings


def _names(paper: Paper) -> list[str]:
    """static/js/search-query.js makes the same of a query."""
    facts = paper.facts
    return [_whole(each) for each in (facts.title, facts.id, facts.arxiv, facts.doi) if each]


def _filters(facets: Facets, documents: Mapping[Paper, Searchable]) -> Iterator[Job]:
    """A filter's whole name is a term of the index. Any other is looked for in the file of its kind."""
    for kind, terms in facets.terms.items():
        listed = []
        for key, term in terms.items():
            found = [documents[paper] for paper in term.papers]
            for document in found:
                document.names.append(f"{kind}:{key}")
            row = (key, [document.number for document in found])
            listed.append((*row, [slug(name) for name in term.other_names]) if term.other_names else row)
        yield data_job(f"filter/{kind}", listed)


def _whole(name: str) -> str:
    """Without case, spaces, punctuation or plurals. `+` counts, since PointNet++ is not PointNet."""
    return _NOT_IN_A_NAME.sub("", fold(name).replace("+", " plus "))


def _records(number: int, row: Row, about: str, note: Note, key: bytes, views: Views) -> Iterator[Job]:
    end = note.text_start + note.text_length
    starts = range(note.text_start, end, _TEXT_IN_A_RECORD) or [end]
    first = SearchRecord(
        row.title, url=row.url, id=row.id, byline=byline(row, views.words), parts=len(starts), about=about
    )
    if views.is_lean and not note.anchor and not note.signs.is_list and note.text_length <= _MOST_TEXT_READ_IN_A_PAGE:
        yield _record_job(
            number, 0, msgspec.structs.replace(first, parts=2, is_in_page=True, about=about or row.summary), b""
        )
        return
    for part, start in enumerate(starts):
        record = SearchRecord() if part else first
        record.span = start, min(start + _TEXT_IN_A_RECORD + _OVERLAP, end)
        yield _record_job(number, part, record, key)


def _unread_record(row: Row, about: str, paper: Paper, table_url: str, words: Words) -> SearchRecord:
    """It has no page, so its result leads to its row in the table."""
    abstract = paper.entries[0].abstract[:_TEXT_IN_A_RECORD] if paper.entries else ""
    about = " · ".join(filter(None, [about, ", ".join(paper.facts.tags)]))
    url = f"{table_url}#{quote(row.key, safe='')}"
    return SearchRecord(
        row.title, url=url, id=row.id, byline=byline(row, words), unread=not row.is_read, about=about, text=abstract
    )


def _record_job(number: int, part: int, record: SearchRecord, key: bytes) -> Job:
    return Job(Address(f"{DATA}text/{number}-{part}.js"), "search-record", encode(record), key)
