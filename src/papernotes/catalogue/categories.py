"""The tree of categories, from an index's headings, from the notes, or from folders."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from papernotes.catalogue.model import Category
from papernotes.common.paths import SourcePath
from papernotes.common.text import slug
from papernotes.facts.dates import date_or_nothing, month_number
from papernotes.facts.titles import name_as_title
from papernotes.facts.venues import exact_venue
from papernotes.reading.index.outline import category_name
from papernotes.reading.model import Note

_SAYS_NOTHING = re.compile(
    r"(?:(?:the|my|our|all|of|by|and|index|lists?|papers?|notes?|reading|readings|summar(?:y|ies)|reviews?|contents?|table"
    r"|references?|topics?|(?:organi[sz]ed|sorted|grouped)-by-[a-z]+|categor(?:y|ies)|research|docs|src|source|posts|drafts|md|markdown|readme)(?:-|$)"
    r"|已收录|已读|全部|所有|论文|文献|笔记|阅读|列表|索引|目录|清单|分类|-)+"
)
_NESTED_NAME = re.compile(r" (?:—|>|») ")
_ASIDE = re.compile(r"\s?[(（][^()（）]*[)）]$")
_DEEPEST = 8

Name = tuple[str, str]
"""A category's name and its letter."""


@cache
def says_nothing(name: str) -> bool:
    """`Index of Papers` or `notes/`: it holds the papers, and says nothing about them."""
    return bool(_SAYS_NOTHING.fullmatch(slug(name)[:100])) and slug(name) not in ("reviews", "review")


class Categories:
    def __init__(self, notes: dict[SourcePath, Note], folder_indexes: dict[str, SourcePath]) -> None:
        self.top: list[Category] = []
        self._notes, self._folder_indexes = notes, folder_indexes
        self._by_place: dict[tuple[Category | None, str, str], Category] = {}
        self._by_name: dict[str, list[Category]] = {}
        self._folder_names: dict[str, list[Name]] = {}
        papers = [note.path for note in notes.values() if note.kind == "paper"]
        self._notes_below = Counter(path[: slash.start()] for path in papers for slash in re.finditer("/", path))
        self._named_as_its_note = {
            folder for path in papers if _is_named_after(folder := path.rpartition("/")[0], path)
        }
        self._paper_count = len(papers)

    def ensure(self, names: Sequence[Name]) -> Category | None:
        category: Category | None = None
        for name, code in names[:_DEEPEST]:
            if category and slug(category.name) == slug(name):
                continue
            place = (category, slug(name), code)
            if place not in self._by_place and not code:
                place = self._place_without_aside(category, name) or place
            if place not in self._by_place:
                made = Category(name, code, category)
                (category.children if category else self.top).append(made)
                self._by_place[place] = made
                # A folder or a sub-index gives the same name without its letter or its explanation.
                for shorter in (name, _ASIDE.sub("", name)):
                    self._by_place.setdefault((category, slug(shorter), ""), made)
                for key in {slug(name), slug(code), slug(f"{code} {name}")} - {""}:
                    self._by_name.setdefault(key, []).append(made)
            category = self._by_place[place]
        return category

    def _place_without_aside(self, parent: Category | None, name: str) -> tuple[Category | None, str, str] | None:
        """`VLA (Vision-Language-Action)` is the `VLA` that we have, but `Detection (3D)` isn't `Detection (2D)`."""
        place = (parent, slug(_ASIDE.sub("", name)), "")
        known = self._by_place.get(place)
        initials = "".join(word[:1] for word in slug(name).split("-")[1:])
        return place if known and slug(known.name) == place[1] == initials else None

    def named(self, written: str) -> list[Category]:
        """Those that a note may mean by `category: tracking`, or by `B`."""
        return self._by_name.get(slug(written), [])

    def of_folder(self, folder: str) -> list[Name]:
        if folder not in self._folder_names:
            parent, _, name = folder.rpartition("/")
            self._folder_names[folder] = [*self.of_folder(parent), *self._own_name(folder, name)] if folder else []
        return self._folder_names[folder]

    def of_index(self, index: Note) -> list[Name]:
        """The category that a sub-index stands for."""
        folder = index.path.rpartition("/")[0]
        if index.kind == "index":
            return self.of_folder(folder)
        name = category_name(index.facts.title or index.file_facts.title)
        return [] if says_nothing(name) or date_or_nothing(name) or exact_venue(name).name else [(name, "")]

    def _own_name(self, folder: str, written: str) -> Iterator[Name]:
        count = self._notes_below[folder]
        holds_one_paper = count == 1 and folder in self._named_as_its_note
        holds_everything = count == self._paper_count and folder not in self._folder_indexes
        is_month = month_number(written) and date_or_nothing(folder.split("/")[-2:][0])
        names_no_topic = says_nothing(written) or exact_venue(written).name or date_or_nothing(written) or is_month
        if names_no_topic or holds_one_paper or holds_everything:
            return
        index = self._notes.get(self._folder_indexes.get(folder, SourcePath("")))
        title = category_name(index.facts.title) if index and index.kind == "index" else ""
        yield (title if title and not says_nothing(title) else name_as_title(category_name(written))), ""


def names_of_section(index: Note, position: int) -> list[Name]:
    """From the outermost heading inwards, without the title, dates and headings that only say "Papers"."""
    names: list[Name] = []
    while position >= 0:
        section = index.sections[position]
        if not (section.date or is_title(index, position) or (says_nothing(section.name) and not section.code)):
            parts = [section.name] if section.code else _NESTED_NAME.split(section.name)
            names[:0] = [(category_name(part), section.code) for part in parts if part]
        position = section.parent
    return names


def is_title(index: Note, position: int) -> bool:
    if position or not (origin := index.origin("title")):
        return False
    section = index.sections[0]
    return origin.line == section.line or slug(category_name(index.facts.title)) == slug(section.name)


def walk(categories: Sequence[Category]) -> Iterator[Category]:
    for category in categories:
        yield category
        yield from walk(category.children)


def _is_named_after(folder: str, path: str) -> bool:
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return slug(stem) in (slug(folder.rpartition("/")[2]), "index") or says_nothing(stem)
