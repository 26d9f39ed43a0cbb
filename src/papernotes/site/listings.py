"""Plans the pages that list papers: categories, tags, venues, years, authors and the timeline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from papernotes.catalogue.categories import walk
from papernotes.catalogue.model import Category, Paper
from papernotes.common.paths import Address
from papernotes.common.text import slug
from papernotes.facts.dates import spelled
from papernotes.facts.model import Facts, Link
from papernotes.facts.venue_names import OTHER_SPELLINGS
from papernotes.site.addresses import url
from papernotes.site.jobs import Job, encode, page_job
from papernotes.site.pages import DirectoryPage, Group, ListingPage, Progress, RedirectPage, Row
from papernotes.site.views import Views, count_read

ROWS_A_PAGE = 100
_ENTRIES_A_DIRECTORY = 600
# Past this many tags or authors, one with a single paper gets no page: it would only repeat that paper.
_MOST_WITH_SINGLE_PAGES = 400


class Facet(NamedTuple):
    kind: str
    plural: str
    values: Callable[[Facts], Iterable[str]]


_FACETS = [
    Facet("tag", "Tags", lambda facts: facts.tags),
    Facet("venue", "Venues", lambda facts: [facts.venue] if facts.venue else []),
    Facet("year", "Years", lambda facts: [str(facts.year)] if facts.year else []),
    Facet("author", "Authors", lambda facts: facts.authors),
]


class Term(NamedTuple):
    name: str
    address: Address
    url: str
    papers: list[Paper]


class Listings:
    def __init__(self, views: Views) -> None:
        self._views, self._addresses = views, views.addresses
        papers = views.catalogue.papers
        for category in walk(views.catalogue.categories):
            self._addresses.category(category)
        self._terms = {facet.kind: self._collect(facet, papers) for facet in _FACETS}
        self.dated = sorted(
            (paper for paper in papers if paper.facts.date), key=lambda paper: paper.facts.date, reverse=True
        )
        sections = views.catalogue.home.sections if views.catalogue.home else ()
        self._asides = {
            each.date[:7]: f" ({each.name.partition(' (')[2]}" for each in sections if each.date and " (" in each.name
        }
        self.uncategorised = [paper for paper in papers if not paper.categories]
        self.timeline = self._addresses.made("timeline.html")
        self.others = self._addresses.made("other-papers.html")
        self.others_title = "Other papers" if views.catalogue.categories else "Papers"
        self.menu = [Link("Timeline", url(self.timeline))] if self.dated else []
        self.menu += [Link(facet.plural, url(self._directory(facet))) for facet in _FACETS if self._terms[facet.kind]]

    def term_url(self, kind: str, name: str) -> str:
        term = self._terms[kind].get(slug(name))
        return term.url if term else ""

    def months(self, papers: Sequence[Paper]) -> list[Group]:
        by_month = ((month, list(listed)) for month, listed in groupby(papers, key=lambda paper: paper.facts.date[:7]))
        return [
            Group(
                spelled(month) + self._asides.get(month, ""),
                anchor=month,
                rows=self.rows(listed),
                read=count_read(listed),
                total=len(listed),
            )
            for month, listed in by_month
        ]

    def rows(self, papers: Iterable[Paper]) -> list[Row]:
        return [self._views.rows[paper] for paper in papers]

    def jobs(self, descriptions: dict[Category, Callable[[Address], str]]) -> Iterator[Job]:
        for category in walk(self._views.catalogue.categories):
            yield from self._category(category, descriptions.get(category))
        for facet in _FACETS:
            yield from self._facet(facet)
        yield from self._other_spellings()
        if self.dated:
            yield from self.paged(self.timeline, "Timeline", "timeline", self.months(self.dated))
        if self.uncategorised:
            yield from self.paged(self.others, self.others_title, "papers", [Group(rows=self.rows(self.uncategorised))])

    def paged(
        self,
        address: Address,
        title: str,
        kind: str,
        groups: list[Group],
        *,
        trail: Sequence[Link] = (),
        code: str = "",
        children: Sequence[Progress] = (),
        about: Sequence[Link] = (),
        introduction: str = "",
        bibliography_url: str = "",
    ) -> Iterator[Job]:
        pages = _cut_into_pages(groups)
        rows = {row.key or row.url: row for group in groups for row in group.rows}.values()
        read = sum(row.is_read for row in rows)
        for number, shown in enumerate(pages, 1):
            page = ListingPage(
                title=title,
                kind=kind,
                code=code,
                trail=list(trail),
                read=read,
                total=len(rows),
                children=list(children),
                groups=shown,
                about=list(about),
                introduction=introduction if number == 1 else "",
                bibliography_url=bibliography_url,
                number=number,
                page_urls=self._page_urls(address, number, len(pages)),
            )
            yield page_job(self._numbered(address, number), page)

    def bibliography(self, address: Address, papers: Iterable[Paper]) -> Job:
        return Job(
            address,
            "bibliography",
            encode([(self._views.catalogue.citation_keys[paper], paper.facts) for paper in papers]),
        )

    def _collect(self, facet: Facet, papers: Sequence[Paper]) -> dict[str, Term]:
        listed: dict[str, dict[Paper, str]] = defaultdict(dict)
        for paper in papers:
            for name in facet.values(paper.facts):
                listed[slug(name)][paper] = name
        fewest = 2 if len(listed) > _MOST_WITH_SINGLE_PAGES else 1
        terms = {}
        for key, spellings in sorted(listed.items()):
            if len(spellings) >= fewest:
                name = Counter(spellings.values()).most_common(1)[0][0]
                address = self._addresses.term(facet.kind, name)
                terms[key] = Term(name, address, url(address), list(spellings))
        return terms

    def _directory(self, facet: Facet) -> Address:
        return self._addresses.made(f"{facet.plural.lower()}.html")

    def _category(self, category: Category, description: Callable[[Address], str] | None) -> Iterator[Job]:
        views, address = self._views, self._addresses.category(category)
        depth = len(category.lineage())
        groups = [
            Group(
                " › ".join(step.name for step in each.lineage()[depth:]),
                url(self._addresses.category(each)),
                rows=self.rows(each.papers),
            )
            for each in walk([category])
        ]
        papers = category.all_papers()
        bibliography = self._addresses.beside(address, ".bib")
        indexes = [views.catalogue.notes[path] for path, position in category.headings if position < 0]
        yield from self.paged(
            address,
            category.name,
            "category",
            groups,
            trail=views.trail(category)[:-1],
            code=category.code,
            children=[views.progress(child) for child in category.children],
            about=[
                Link(index.path.rpartition("/")[0] if index.kind == "index" else views.title(index), views.url(index))
                for index in indexes[:20]
            ],
            introduction=description(address) if description else "",
            bibliography_url=url(bibliography) if papers else "",
        )
        if papers:
            yield self.bibliography(bibliography, papers)

    def _facet(self, facet: Facet) -> Iterator[Job]:
        terms = list(self._terms[facet.kind].values())
        directory = self._directory(facet)
        trail = [Link(facet.plural, url(directory))]
        for term in terms:
            groups = self._by_year(term.papers) if facet.kind == "venue" else [Group(rows=self.rows(term.papers))]
            yield from self.paged(term.address, term.name, facet.kind, groups, trail=trail)
        terms.sort(key=(lambda term: -int(term.name)) if facet.kind == "year" else lambda term: -len(term.papers))
        entries = [Progress(term.name, term.url, "", count_read(term.papers), len(term.papers)) for term in terms]
        starts = range(0, len(entries), _ENTRIES_A_DIRECTORY)
        for number, start in enumerate(starts, 1):
            page = DirectoryPage(
                title=facet.plural,
                kind=facet.kind,
                entries=entries[start : start + _ENTRIES_A_DIRECTORY],
                total=len(entries),
                number=number,
                page_urls=self._page_urls(directory, number, len(starts)),
            )
            yield page_job(self._numbered(directory, number), page)

    def _other_spellings(self) -> Iterator[Job]:
        """`venue/nips.html` leads to NeurIPS."""
        venues = self._terms["venue"]
        for term in venues.values():
            series = term.name.removesuffix(" Workshop")
            others = [*OTHER_SPELLINGS.get(term.name, ())]
            others += [f"{each} Workshop" for each in OTHER_SPELLINGS.get(series, ()) if series != term.name]
            for key, other in {slug(each): each for each in others}.items():
                if key not in venues:
                    yield page_job(self._addresses.term("venue", other), RedirectPage(title=term.name, url=term.url))

    def _by_year(self, papers: list[Paper]) -> list[Group]:
        newest_first = sorted(papers, key=lambda paper: -paper.facts.year)
        years = groupby(newest_first, key=lambda paper: paper.facts.year)
        return [Group(str(year or "Year unknown"), rows=self.rows(listed)) for year, listed in years]

    def _numbered(self, first: Address, number: int) -> Address:
        return first if number == 1 else self._addresses.beside(first, f".{number}.html")

    def _page_urls(self, first: Address, number: int, count: int) -> list[tuple[int, str]]:
        near = {1, count, *range(max(number - 2, 1), min(number + 2, count) + 1)} if count > 1 else ()
        return [(each, url(self._numbered(first, each))) for each in sorted(near)]


def _cut_into_pages(groups: list[Group]) -> list[list[Group]]:
    pages: list[list[Group]] = [[]]
    room = ROWS_A_PAGE
    for group in groups:
        start = 0
        while start < len(group.rows):
            if not room:
                pages.append([])
                room = ROWS_A_PAGE
            rows = group.rows[start : start + room]
            pages[-1].append(
                Group(group.name, group.url, anchor=group.anchor, rows=rows, read=group.read, total=group.total)
            )
            start, room = start + len(rows), room - len(rows)
    return pages
