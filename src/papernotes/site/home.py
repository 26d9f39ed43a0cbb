"""Plans the home page: the readme's own text around the categories, or around the latest reading."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from papernotes.catalogue.categories import names_of_section, walk
from papernotes.catalogue.model import Category, Paper
from papernotes.common.paths import Address
from papernotes.common.text import counted
from papernotes.facts.model import Link
from papernotes.markdown.slots import fill
from papernotes.reading.index.home import HomeProse
from papernotes.reading.model import Note
from papernotes.site.addresses import HOME, url
from papernotes.site.listings import ROWS_A_PAGE, Listings
from papernotes.site.pages import Group, HomePage
from papernotes.site.views import Views, count_read, summary

_MOST_ROWS_IN_FULL = 300
_ROWS_IN_A_DIGEST = 60
_MOST_PAGES = 24


class Home:
    def __init__(self, views: Views, listings: Listings, prose: HomeProse) -> None:
        self._views, self._listings, self._prose = views, listings, prose
        self._catalogue = catalogue = views.catalogue
        self._readme = readme = catalogue.home
        self._targets = [catalogue.linker.resolve(readme, ref)[0] for ref in prose.refs] if readme else []
        self._is_digest = len(catalogue.papers) > _MOST_ROWS_IN_FULL
        self._category_of = {
            position: category
            for category in walk(catalogue.categories)
            for path, position in category.headings
            if readme and path == readme.path and position >= 0
        }
        self._text_of: dict[Category | None, str] = {}
        for position, html in prose.under_sections.items():
            category = self._owner(position)
            self._text_of[category] = self._text_of.get(category, "") + html
        self._move_anchors()

    @property
    def descriptions(self) -> dict[Category, Callable[[Address], str]]:
        return {category: partial(self._filled, html) for category, html in self._text_of.items() if category}

    def page(self, title: str, pages: list[Note], pages_url: str) -> HomePage:
        catalogue, listings = self._catalogue, self._listings
        telling = [paper for paper in catalogue.papers if paper.note] or catalogue.papers
        is_a_diary = sum(bool(paper.facts.date and not paper.categories) for paper in telling) * 2 > len(telling)
        more = None
        if is_a_diary and self._is_digest:
            latest = [paper for paper in listings.dated if paper.note] or listings.dated
            groups = [replace(group, total=0) for group in listings.months(latest[:_ROWS_IN_A_DIGEST])]
            groups += [group for group in self._categories() if group.description]
            more = Link(f"The whole timeline, of {counted(len(listings.dated), 'paper')}", url(listings.timeline))
        elif is_a_diary:
            undated = [paper for paper in listings.uncategorised if not paper.facts.date]
            groups = [*listings.months(listings.dated), *self._categories(), *self._others(undated)]
        else:
            groups = [*self._categories(), *self._others(listings.uncategorised)]
        return HomePage(
            title=title,
            description=summary(self._readme) if self._readme else "",
            read=count_read(catalogue.papers),
            total=len(catalogue.papers),
            introduction=self._filled(self._prose.introduction, HOME),
            listing_heading=self._listing_heading(),
            listing_introduction=self._filled(self._text_of.get(None, ""), HOME),
            rest=self._filled(self._prose.rest, HOME),
            overview=[self._views.progress(category) for category in catalogue.categories],
            groups=groups,
            more=more,
            pages=[Link(self._views.title(note), self._views.url(note)) for note in pages[:_MOST_PAGES]],
            more_pages_url=pages_url if len(pages) > _MOST_PAGES else "",
            has_diagram=self._prose.has_diagram,
        )

    def _categories(self) -> Iterator[Group]:
        top = self._catalogue.categories
        rows_each = min(max(_ROWS_IN_A_DIGEST // max(len(top), 1), 3), 6)
        for category in walk(top):
            is_cut = self._is_digest and not category.parent
            if self._is_digest and category.parent and category not in self._text_of:
                continue
            papers = category.all_papers()
            shown = _sample(papers, rows_each if is_cut else 0) if self._is_digest else category.papers
            progress = self._views.progress(category)
            yield Group(
                category.name,
                progress.url,
                category.code,
                depth=len(category.lineage()) - 1,
                rows=self._listings.rows(shown),
                read=progress.read,
                total=progress.total,
                is_cut=self._is_digest and len(shown) < len(papers),
                children=[self._views.progress(child) for child in category.children] if is_cut else [],
                description=self._filled(self._text_of.get(category, ""), HOME),
            )

    def _others(self, papers: list[Paper]) -> Iterator[Group]:
        if papers:
            shown = papers[: 6 if self._catalogue.categories else _ROWS_IN_A_DIGEST] if self._is_digest else papers
            rows, listings = self._listings.rows(shown), self._listings
            yield Group(
                listings.others_title,
                url(listings.others),
                rows=rows,
                read=count_read(papers),
                total=len(papers),
                is_cut=len(shown) < len(papers),
            )

    def _filled(self, html: str, page: Address) -> str:
        return fill(html, self._views.filler.fillings(self._prose.refs, self._targets, page)) if "\0" in html else html

    def _owner(self, position: int) -> Category | None:
        assert self._readme
        while position >= 0 and position not in self._category_of:
            position = self._readme.sections[position].parent
        return self._category_of.get(position)

    def _group_sections(self) -> list[int]:
        layout = self._readme and self._catalogue.join.layouts.get(self._readme.path)
        return sorted(layout.groups) if layout else []

    def _listing_heading(self) -> str:
        """The readme's own words for the list, such as "Index of Papers"."""
        readme = self._readme
        sections = (
            [readme.sections[at] for at in self._group_sections() if not names_of_section(readme, at)] if readme else []
        )
        return " · ".join(dict.fromkeys(section.name for section in sections if not section.date))

    def _move_anchors(self) -> None:
        """A heading that became a category or a month is no longer in the readme's text."""
        if not self._readme:
            return
        addresses, listings = self._views.addresses, self._listings
        first_of_month = {paper.facts.date[:7]: at for at, paper in reversed(list(enumerate(listings.dated)))}
        moved = self._views.filler.moved_anchors
        groups = set(self._group_sections())
        for position, section in enumerate(self._readme.sections):
            if (at := first_of_month.get(section.date[:7])) is not None:
                page = (
                    addresses.beside(listings.timeline, f".{at // ROWS_A_PAGE + 1}.html")
                    if at >= ROWS_A_PAGE
                    else listings.timeline
                )
                moved[section.anchor] = (page, section.date[:7])
            elif position in groups or section.date:
                category = self._owner(position)
                moved[section.anchor] = (addresses.category(category), "") if category else (HOME, "")
        shown = set(self._prose.anchors)
        for anchor in self._readme.anchors.split("\n")[1:]:
            if anchor not in shown:
                moved.setdefault(anchor, (HOME, ""))


def _sample(papers: list[Paper], count: int) -> list[Paper]:
    return sorted(papers, key=lambda paper: not paper.note)[:count]
