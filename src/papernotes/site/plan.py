"""Plans every file of the site, each as a job that can be done on its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from papernotes.catalogue.catalogue import Catalogue
from papernotes.common.paths import Address, SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.model import Link
from papernotes.facts.titles import name_as_title
from papernotes.facts.vocabulary import SECTION_HEADINGS, label_key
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
from papernotes.site.cards import card_files
from papernotes.site.fillings import SlotFiller
from papernotes.site.folders import Folders
from papernotes.site.home import Home
from papernotes.site.home_text import HomeText
from papernotes.site.jobs import Job, copy_job, page_job
from papernotes.site.listings import Listings
from papernotes.site.map_files import MapFiles
from papernotes.site.masthead import Masthead
from papernotes.site.note_pages import NotePages
from papernotes.site.pages import ComparePage, NotFoundPage, RedirectPage, SearchPage, Site, TablePage
from papernotes.site.references import reference_files
from papernotes.site.search_files import search_files
from papernotes.site.table_data import table_data
from papernotes.site.theme import DIAGRAM_FILES, Theme
from papernotes.site.views import Views
from papernotes.storage.model import FileFacts

_NAMES_NO_SITE = SECTION_HEADINGS - {"notes", "笔记"} | {
    "todo",
    "welcome",
    "about",
    "readme",
    "home",
    "index",
    "description",
    "关于",
}


class Plan:
    def __init__(
        self,
        catalogue: Catalogue,
        home_text: HomeText,
        theme: Theme,
        masthead: Masthead,
        files: Mapping[str, FileFacts],
        embedded: Mapping[SourcePath, Body],
        title: str,
        lang: str,
        base_url: str,
        fields: Sequence[str],
    ) -> None:
        self._catalogue, self.theme = catalogue, theme
        self.problems: list[Problem] = []
        self.addresses = addresses = Addresses(catalogue, theme.static)
        self._redirects = dict(self._aliases())
        lang = lang.replace("_", "-") or _language_of(catalogue)
        self.words = words = theme.words(lang)
        self.filler = SlotFiller(catalogue, addresses, words, files, embedded)
        title = title or _title_of(catalogue.home) or name_as_title(catalogue.tree.name) or words.tr("Notes")
        self.views = Views(catalogue, addresses, self.filler, title, fields)
        self._table, self._compare = addresses.table, addresses.made("compare.html")
        self._map = MapFiles(self.views)
        self._listings = Listings(self.views)
        self.filler.tag_url = lambda tag: self._listings.term_url("tag", tag) or search_url(tag)
        self._home = Home(self.views, self._listings, home_text)
        self._folders = Folders(self.views, self._listings)
        self.note_pages = NotePages(self.views, self._listings, self._folders, self._map)
        self.site = Site(
            title=title,
            lang=lang,
            words=words,
            base_url=base_url,
            has_feed="://" in base_url,
            menu=(Link(words.tr("Papers"), url(self._table)), *self._map.menu, *self._listings.menu)
            if catalogue.papers
            else (),
            table_url=url(self._table),
            compare_url=url(self._compare),
            icon_url=url(STATIC + theme.icon),
            links=masthead.links(self.views, self._listings),
            logo=masthead.logo(self.views),
        )

    def jobs(self, keys: Mapping[SourcePath, bytes], terms_of: Callable[[bytes], bytes]) -> list[Job]:
        """`keys` has each note's cache key, by which `terms_of` gives its search terms."""
        catalogue, views = self._catalogue, self.views
        jobs = [
            page_job(self.addresses.pages[path], self.note_pages.page(note, catalogue.targets[path]), keys[path])
            for path, note in catalogue.notes.items()
            if note is not catalogue.home
        ]
        jobs += self._front_pages()
        jobs += self._map.jobs()
        jobs += self._listings.jobs(self._home.descriptions)
        jobs += self.note_pages.backlink_listings()
        jobs += [*self._folders.jobs(), *self._folders.linked()]
        if self.site.has_feed:
            jobs += data_files.sitemaps(views, [job.address for job in jobs if job.in_sitemap])
            jobs.append(data_files.feed(views, self.site.title))
        for alias, note in self._redirects.items():
            jobs.append(page_job(alias, RedirectPage(title=views.title(note), url=views.url(note))))
        jobs += reference_files(views)
        jobs += self._copies()
        jobs += [data_files.catalogue_file(views), data_files.words_script(self.words), *table_data(views)]
        jobs.append(self._listings.bibliography(BIBLIOGRAPHY, catalogue.papers))
        citations, cards = data_files.citation_files(views), list(card_files(views))
        # Last, since it is the largest, and can use the memory that the others have given back.
        search = search_files(views, keys, terms_of, self.site.table_url)
        counts = data_files.data_summary(**search.counts, citations=len(citations), cards=len(cards))
        return [*jobs, *citations, *cards, *search.jobs, counts]

    def _copies(self) -> Iterator[Job]:
        """Last, since planning the pages is what finds the files that they refer to."""
        has_diagram = any(note.has_diagram for note in self._catalogue.notes.values())
        for name, file in self.theme.static.items():
            if has_diagram or not name.startswith(DIAGRAM_FILES):
                yield copy_job(Address(STATIC + name), file, self.theme.versions[name])
        yield from (copy_job(address, each.file, each.version) for address, each in self.filler.files.items())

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
        home = self._home.page(self.site.title, self._folders)
        yield page_job(HOME, home)
        yield page_job(NOT_FOUND, NotFoundPage(title=self.words.tr("Page not found")))
        yield page_job(SEARCH, SearchPage(title=self.words.tr("Search")))
        yield page_job(self._table, TablePage(title=self.words.tr("All papers"), categories=home.overview))
        yield page_job(self._compare, ComparePage(title=self.words.tr("Compare")))


def _language_of(catalogue: Catalogue) -> str:
    """That of most of the text. A readme that only lists titles says little."""
    lengths: Counter[str] = Counter()
    for note in catalogue.notes.values():
        lengths[note.lang] += 1 if note.signs.is_list else min(note.text_length, 2000)
    return max(lengths, key=lengths.__getitem__, default="en")


def _title_of(home: Note | None) -> str:
    """A readme that opens with "About" doesn't name the site."""
    title = home.facts.title if home else ""
    return "" if label_key(title) in _NAMES_NO_SITE or title.lower().startswith("what is ") else title
