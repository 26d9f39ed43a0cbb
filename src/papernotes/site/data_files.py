"""Plans what programs read: `papers.json`, the feed, the sitemap, and the data behind Cite."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from papernotes.catalogue.categories.categories import walk
from papernotes.catalogue.model import Paper, with_versions
from papernotes.common.paths import Address
from papernotes.reading.model import Note
from papernotes.site.addresses import CATALOGUE, DATA, FEED, SITEMAP, url
from papernotes.site.jobs import Job, data_job, page_job
from papernotes.site.pages import FeedEntry, FeedPage, SitemapPage
from papernotes.site.theme.words import Words
from papernotes.site.views import Views

Keyed = TypeVar("Keyed", bound=tuple[Any, ...])
"""It starts with a key."""

_FEED_ENTRIES = 50
_URLS_A_SITEMAP = 50_000
_CITATIONS_A_FILE = 100
_NAMES_A_FILE = 400


def catalogue_file(views: Views) -> Job:
    catalogue = views.catalogue
    categories = [
        {
            "code": category.code or None,
            "name": category.name,
            "url": url(views.addresses.category(category)),
            "parent": category.parent and category.parent.name,
        }
        for category in walk(catalogue.categories)
    ]
    papers = [
        {
            "id": (facts := paper.facts).id or None,
            "title": facts.title,
            "authors": facts.authors,
            "et_al": facts.et_al,
            "venue": facts.venue or None,
            "year": facts.year or None,
            "arxiv": facts.arxiv or None,
            "doi": facts.doi or None,
            "link": facts.link or None,
            "categories": category_names(paper),
            "tags": facts.tags,
            "source": paper.note and paper.note.path,
            "url": views.rows[paper].url or None,
            "date": facts.date or None,
            "key": views.catalogue.citation_keys[paper],
            "read": paper.is_read,
            **facts.others,
            **({"notes": [_signed_note(each, views) for each in paper.versions]} if paper.versions else {}),
            "fields": {field.name: field.for_programs(paper) for field in views.own_fields},
        }
        for paper in catalogue.papers
    ]
    document = msgspec.json.encode({"version": 1, "categories": categories, "papers": papers})
    return Job(CATALOGUE, "bytes", (document if views.is_lean else msgspec.json.format(document, indent=1)) + b"\n")


def _signed_note(paper: Paper, views: Views) -> dict[str, str | None]:
    source = paper.note.path if paper.note else None
    return {
        "source": source,
        "url": views.row(paper).url,
        "writer": paper.writer or None,
        "date": paper.facts.date or None,
    }


def category_names(paper: Paper) -> list[str]:
    """List the names of a paper's categories, and of those above them."""
    return list(dict.fromkeys(each.name for category in paper.categories for each in category.lineage()))


def by_key(entries: Sequence[Keyed], size: int) -> list[list[Keyed]]:
    """Share out entries among a power of two of files. static/js/papers/cite.js finds a key's by the same sum."""
    files: list[list[Keyed]] = [[] for _ in range(1 << (len(entries) // size).bit_length())]
    for entry in entries:
        files[sum(entry[0].encode()) % len(files)].append(entry)
    return files


def citation_files(views: Views) -> list[Job]:
    keys = views.catalogue.citation_keys
    files = by_key(
        [(keys[paper], views.catalogue.bibliography.bibtex(paper)) for paper in views.catalogue.papers],
        _CITATIONS_A_FILE,
    )
    return [data_job(f"cite/{number}", dict(listed)) for number, listed in enumerate(files)]


def name_files(views: Views) -> list[Job]:
    """Plan the directory in which static/js/papers/cite.js finds the paper that an address names."""
    other_names = views.catalogue.bibliography.other_names
    names = [
        (row.key, row.handle, row.id, row.title, place, other_names(paper))
        for place, (paper, row) in enumerate(views.rows.items())
    ]
    return [data_job(f"papers/names-{number}", listed) for number, listed in enumerate(by_key(names, _NAMES_A_FILE))]


def page_titles(views: Views) -> Job:
    """Plan the list in which the 404 page looks for a note of the name that was asked for."""
    return data_job("pages", {views.url(note): views.title(note) for note in views.catalogue.notes.values()})


def data_summary(**counts: int) -> Job:
    return data_job("counts", counts)


def words_script(words: Words) -> Job:
    shown = {"lang": words.lang, "forms": words.forms, "phrases": dict(words.phrases)}
    return Job(Address(f"{DATA}words.js"), "bytes", b"window.NotesWords = %s;\n" % msgspec.json.encode(shown))


def dated_notes(papers: Sequence[Paper]) -> list[tuple[str, Note]]:
    """List the notes that a feed can have, since its entries need a date. A meeting's may be yet to come."""
    read = (
        paper
        for paper in with_versions(papers)
        if paper.facts.date and "presenters" not in paper.facts.others and paper.is_read
    )
    return [(paper.facts.date, paper.note) for paper in read if paper.note]


def feed(views: Views, title: str) -> Job:
    latest = sorted(dated_notes(views.catalogue.papers), key=lambda pair: pair[0], reverse=True)[:_FEED_ENTRIES]
    entries = [FeedEntry(views.card(note), f"{date}-01-01"[:10] + "T00:00:00Z") for date, note in latest]
    return page_job(FEED, FeedPage(title=title, entries=entries))


def sitemaps(views: Views, pages: Sequence[Address]) -> Iterator[Job]:
    urls = sorted(map(url, pages))
    if len(urls) <= _URLS_A_SITEMAP:
        yield page_job(SITEMAP, SitemapPage(urls=urls))
        return
    parts = {
        views.addresses.made(f"sitemap-{start}.xml"): urls[start : start + _URLS_A_SITEMAP]
        for start in range(0, len(urls), _URLS_A_SITEMAP)
    }
    yield from (page_job(address, SitemapPage(urls=listed)) for address, listed in parts.items())
    yield page_job(SITEMAP, SitemapPage(urls=list(map(url, parts)), is_index=True))
