"""Plans every file of the site, each as a job that can be done on its own."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.categories.categories import walk
from papernotes.common import limits
from papernotes.common.paths import IMAGE_FILE, Address, SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.model import Link
from papernotes.facts.titles import name_as_title
from papernotes.project.settings import Settings
from papernotes.reading.model import Body, Note
from papernotes.site import data_files
from papernotes.site.addresses import (
    BIBLIOGRAPHY,
    HOME,
    NOT_FOUND,
    SEARCH,
    STATIC,
    Addresses,
    alias_address,
    search_url,
    url,
)
from papernotes.site.citing.references import reference_files
from papernotes.site.home.page import home_page, site_title_in
from papernotes.site.home.text import Indexes, IndexText
from papernotes.site.jobs import Job, bibliography_job, copy_job, page_job, referred_job
from papernotes.site.listings.folders import Folders
from papernotes.site.listings.listings import Listings
from papernotes.site.notes.fillings import SlotFiller
from papernotes.site.notes.pages import NotePages
from papernotes.site.notes.previews import card_files
from papernotes.site.pages import NotFoundPage, RedirectPage, SearchPage, Site, TablePage
from papernotes.site.plugin import Additions, SiteBuilder
from papernotes.site.search.plan import plan_search
from papernotes.site.table.data import table_data
from papernotes.site.theme.files import Theme
from papernotes.site.theme.masthead import Masthead
from papernotes.site.views import Views, count_read
from papernotes.storage.model import FileFacts


class Totals(NamedTuple):
    papers: int
    read: int
    incomplete: int
    """Papers whose Cite lacks something."""
    categories: int
    figures: int
    formulas: int
    left_out: int
    unmarked: int
    """Notes left out for want of `publish: true`."""


class Plan:
    def __init__(
        self,
        catalogue: Catalogue,
        bodies: Mapping[SourcePath, Body],
        files: Mapping[str, FileFacts],
        theme: Theme,
        masthead: Masthead,
        settings: Settings,
    ) -> None:
        """`bodies` are those of the indexes, and of the notes that others embed."""
        self._catalogue, self.theme, self.bodies = catalogue, theme, bodies
        self.problems: list[Problem] = []
        self.addresses = addresses = Addresses(catalogue, [*theme.static, *theme.scripts])
        self._redirects = dict(self._aliases())
        notes = catalogue.notes.values()
        is_lean = sum(note.text_length for note in notes) > limits.TEXT_OF_A_FULL_SITE
        lang, base_url = settings.lang.replace("_", "-") or _main_language(notes), settings.base_url
        self.words = words = theme.words(lang)
        self.filler = SlotFiller(catalogue, addresses, words, files, bodies)
        title = (
            settings.title or site_title_in(catalogue.home) or name_as_title(catalogue.tree.name) or words.tr("Notes")
        )
        self.views = Views(catalogue, addresses, self.filler, title, settings.fields, is_lean=is_lean)
        self._table, self._added = addresses.table, Additions()
        builder = SiteBuilder(self.views, theme.template_names, self._added, base_url)
        for add_pages in (function for plugin in theme.plugins for function in plugin.pages):
            add_pages(builder)
        self.drawn_from_data = {SEARCH, self._table, *(job.address for job in self._added.pages)}
        """Pages whose HTML stays the same when what they show changes."""
        self._listings = Listings(self.views)
        self.filler.tag_url = lambda tag: self._listings.term_url("tag", tag) or search_url(tag)
        self._indexes = Indexes(self.views)
        self._folders = Folders(self.views, self._listings)
        self.note_pages = NotePages(self.views, self._listings, self._folders, self._added.of_notes)
        papers = [Link(words.tr("Papers"), url(self._table))] if catalogue.papers else []
        self.site = Site(
            title=title,
            lang=lang,
            words=words,
            base_url=base_url,
            has_address="://" in base_url,
            has_feed="://" in base_url and bool(data_files.dated_notes(catalogue.papers)),
            menu=(*papers, *self._added.menu, *self._listings.menu, *self._folders.menu),
            table_url=url(self._table),
            compare_url=url(addresses.made("compare.html")),
            icon_url=url(STATIC + theme.icon),
            links=masthead.links(self.views, self._listings),
            logo=masthead.logo(self.views),
            scripts=tuple(url(STATIC + name) for name in theme.scripts),
        )

    def jobs(self, terms_of: Callable[[SourcePath], bytes]) -> Iterator[Job]:
        """Yields a job for each file of the site. `terms_of` gives the search terms of a note's text."""
        views = self.views
        in_sitemap = []
        for job in self._pages():
            in_sitemap += [job.address] * job.in_sitemap
            yield job
        # After the pages, which are quick to plan and slow to render, so that workers have those meanwhile.
        search = plan_search(views, self.site.table_url, terms_of)
        yield from search.jobs
        if self.site.base_url:
            yield data_files.page_titles(views)
        if self.site.has_address:
            yield from data_files.sitemaps(views, in_sitemap)
        if self.site.has_feed:
            yield data_files.feed(views, self.site.title)
        for alias, note in self._redirects.items():
            yield page_job(alias, RedirectPage(title=views.title(note), url=views.url(note)))
        yield from reference_files(views)
        yield from self._copies()
        yield from (data_files.catalogue_file(views), data_files.words_script(self.words), *table_data(views))
        yield bibliography_job(BIBLIOGRAPHY, map(self._catalogue.bibliography.bibtex, self._catalogue.papers))
        citations, names, cards = data_files.citation_files(views), data_files.name_files(views), card_files(views)
        yield from (*citations, *names, *cards)
        yield data_files.data_summary(**search.counts, citations=len(citations), names=len(names), cards=len(cards))
        yield from self._added.data

    @property
    def only_marked(self) -> bool:
        return self._catalogue.gate.is_opt_in

    @property
    def totals(self) -> Totals:
        """The figures are counted only once the jobs have been gone through."""
        papers, gate = self._catalogue.papers, self._catalogue.gate
        return Totals(
            len(papers),
            count_read(papers),
            sum(map(self._catalogue.bibliography.needs_record, papers)),
            len(list(walk(self._catalogue.categories))),
            sum(bool(IMAGE_FILE.search(address)) for address in self.filler.files),
            sum(note.formulas for note in self._catalogue.notes.values()),
            len(gate.notes_left_out),
            gate.unmarked,
        )

    def _pages(self) -> Iterator[Job]:
        catalogue = self._catalogue
        for path, note in catalogue.notes.items():
            if note is not catalogue.home:
                page = self.note_pages.page(note, catalogue.targets[path])
                if path in self._indexes.entries and path in self.bodies and (nodes := self.bodies[path].nodes):
                    page.lists = IndexText(note, self._indexes).with_rows(nodes)
                yield page_job(self.addresses.pages[path], page, path)
        yield from self._front_pages()
        yield from self._added.pages
        yield from self._listings.jobs()
        yield from self.note_pages.backlink_listings()
        yield from self._folders.jobs()
        yield from self._folders.linked()

    def _copies(self) -> Iterator[Job]:
        """Last, since planning the pages is what finds the files that they refer to."""
        has_diagram = any(note.has_diagram for note in self._catalogue.notes.values())
        yield from self.theme.jobs(has_diagram=has_diagram)
        yield from (referred_job(address, each) for address, each in self.filler.files.items())
        # A copy's name is its version.
        yield from (copy_job(address, file, b"") for address, file in self.filler.copies.items())

    def _aliases(self) -> Iterator[tuple[Address, Note]]:
        for path, note in self._catalogue.notes.items():
            for written, line in note.addresses.items():
                if alias_address(written) == self.addresses.pages[path] or "://" in written:
                    continue
                if address := self.addresses.alias(written):
                    yield address, note
                else:
                    why = "belongs to another page" if alias_address(written) else "is not a path inside the site"
                    self.problems.append(
                        Problem(path, line, "warning", "address", f"the address '{written}' {why}, so it is not used")
                    )

    def _front_pages(self) -> Iterator[Job]:
        body = self.bodies[readme.path] if (readme := self._catalogue.home) else Body()
        home = home_page(self.site.title, body, self._indexes, self._listings, self._folders)
        home.values = pickle.dumps(self._added.of_home) if self._added.of_home else b""
        yield page_job(HOME, home)
        yield page_job(NOT_FOUND, NotFoundPage(title=self.words.tr("Page not found")))
        yield page_job(SEARCH, SearchPage(title=self.words.tr("Search")))
        yield page_job(self._table, TablePage(title=self.words.tr("All papers"), categories=home.overview))


def _main_language(notes: Iterable[Note]) -> str:
    """Returns the language of most of the text. A readme that only lists titles says little."""
    lengths: Counter[str] = Counter()
    for note in notes:
        lengths[note.lang] += 1 if note.evidence.is_list else min(note.text_length, 2000)
    return max(lengths, key=lengths.__getitem__, default="en")
