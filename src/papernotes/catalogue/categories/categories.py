"""The tree of categories, from an index's headings, from the notes, or from folders."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from papernotes.catalogue.links.entry_links import follow
from papernotes.catalogue.links.files import Files
from papernotes.catalogue.model import Category
from papernotes.common.paths import SourcePath, count_by_folder
from papernotes.common.text import has_cjk, slug, words
from papernotes.facts.dates import date_or_nothing, month_number
from papernotes.facts.titles import name_as_title
from papernotes.facts.venues import exact_venue
from papernotes.reading.index.outline import category_name
from papernotes.reading.model import Note

_WORDS_OF_NO_TOPIC = (
    "the|my|our|all|of|and|index|lists?|papers?|notes?|reading|readings|read|summar(?:y|ies)|reviews?|contents?|table"
    "|toc|references?|topics?|categor(?:y|ies)|research|docs|src|sources?|posts|drafts|md|markdown|readme|full|complete|overview|past|previous|recent|latest|archives?|updated|weekly|daily|i|ve|have|already|finished|done|completed"
    "|supplementary-materials?|pages?|articles?|files?|imports?|literature|collections?|links?|(?:(?:organi[sz]ed|sorted|grouped)-)?by-[a-z]+"
    r"|conferences|journals|unfiled|unsorted|uncategori[sz]ed|\d{3}0s|total"
    r"|(?:spring|summer|fall|autumn|winter)-\d{4}|\d{4,8}|总结"
    r"|(?:discussion|seminar|week|day|session|meeting|part|batch|round)?-?\d{1,3}"
)
_SAYS_NOTHING = re.compile(
    rf"(?:(?:{_WORDS_OF_NO_TOPIC})(?:-|$)|已收录|已有|文章|已读|全部|所有|论文|文献|笔记|阅读|列表|索引|目录页?|连续|已?导入|页面|当前|导航|navigation|清单|分类|総覧|总览|論文|一覧|目次|논문|목록|전체|-)+"
)
_MONTH_AND_YEAR = re.compile(r"([a-z]{3})[a-z]{0,6}-?(?:20)?\d\d")
_AFTER_A_TOPIC = re.compile(r"(?: (?:papers?|notes|summar(?:y|ies)|reviews))+$", re.IGNORECASE)
_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,3}", re.IGNORECASE)
_OF_A_SENTENCE = re.compile(r"[.!?。！？，]$|\b(?:this|these|here|is|are|i|we|my|our|papers|notes) ", re.IGNORECASE)
_DEEPEST = 8
_MOST_WORDS_OF_A_TOPIC = 5

CategoryName = tuple[str, str]
"""A category's name and its letter."""


@cache
def says_nothing(name: str) -> bool:
    """Tell whether a name, like `Index of Papers` or `notes/`, holds papers without saying what they are about."""
    return bool(_SAYS_NOTHING.fullmatch(slug(name)[:100]))


class Categories:
    def __init__(self, notes: dict[SourcePath, Note], files: Files, home: Note | None, outline: Note | None) -> None:
        self.top: list[Category] = []
        self.home, self.outline, self.main = home, outline, outline or home
        self._notes, self._folder_indexes = notes, files.folder_indexes
        self._by_place: dict[tuple[Category | None, str, str], Category] = {}
        self._by_name: dict[str, list[Category]] = {}
        self._folder_names: dict[str, list[CategoryName]] = {"": []}
        self._in_outline = dict(_chapters_of(outline, files)) if outline else {}
        papers = [note.path for note in notes.values() if note.kind == "paper" or note.parts]
        self._notes_below = count_by_folder(papers)
        self._paper_count = len(papers)
        self._above_years = {
            above for each in self._notes_below for above, _, year in [each.rpartition("/")] if year.isdigit()
        }
        folders = ((path.rpartition("/")[0], path) for path in papers if not notes[path].parts)
        alone = {folder: path for folder, path in folders if self._notes_below[folder] == 1}
        is_the_habit = len(alone) >= 6 and len(alone) * 3 >= len(papers) * 2
        self._folders_of_one_paper = {
            folder for folder, path in alone.items() if is_the_habit or _is_named_after(folder, path)
        }

    def find_or_add(self, names: Sequence[CategoryName]) -> Category | None:
        category: Category | None = None
        for name, code in names[:_DEEPEST]:
            if category and slug(category.name) == slug(name):
                continue
            place = (category, slug(name), code)
            if place not in self._by_place:
                made = Category(name, code, category)
                (category.children if category else self.top).append(made)
                self._by_place[place] = made
                # A folder or a sub-index gives the same name without its letter.
                self._by_place.setdefault((category, slug(name), ""), made)
                for key in {slug(name), slug(code), slug(f"{code} {name}")} - {""}:
                    self._by_name.setdefault(key, []).append(made)
            category = self._by_place[place]
        return category

    def named(self, written: str) -> list[Category]:
        """Find the categories that a note may mean by `category: tracking`, or by the letter `B`."""
        return self._by_name.get(slug(written), [])

    def of_folder(self, folder: str) -> list[CategoryName]:
        if folder not in self._folder_names:
            parent, _, name = folder.rpartition("/")
            self._folder_names[folder] = [*self.of_folder(parent), *self._name_of_folder(folder, name)]
        return self._folder_names[folder]

    def of_index(self, index: Note) -> list[CategoryName]:
        """Name the category that a sub-index, or a file of several papers, stands for."""
        if index.path in self._in_outline:
            return self._in_outline[index.path]
        folder = index.path.rpartition("/")[0]
        if index.kind == "index" or (index.parts and self._notes_below[folder] == 1 and self.of_folder(folder)):
            return self.of_folder(folder)
        titles = map(category_name, (index.facts.title, index.file_facts.title))
        name = next((each for each in titles if each and not says_nothing(each)), "")
        if not index.parts:
            return [(name, "")] if name and not _names_no_topic(name) else []
        name, above = _AFTER_A_TOPIC.sub("", name), self.of_folder(folder)
        is_the_folders = slug(name) == slug(folder.rpartition("/")[2]) or self._paper_count == 1
        return above if is_the_folders or not name or _names_no_topic(name) else [*above, (name, "")]

    def _name_of_folder(self, folder: str, written: str) -> Iterator[CategoryName]:
        # With a year, a venue's folder gives its papers that fact. Without one, only a category can say it.
        venue = exact_venue(written)
        is_a_venue = venue.name and not venue.year and folder not in self._above_years
        is_no_topic = month_number(written) or (_names_no_topic(written) and not is_a_venue)
        if not (is_no_topic or folder in self._folders_of_one_paper or self._notes_below[folder] == self._paper_count):
            yield self._title_of(folder) or _spelled(written), ""

    def _title_of(self, folder: str) -> str:
        """Find a better name for a folder, in its readme's heading."""
        if all(exact_venue(folder.rpartition("/")[0].rpartition("/")[2])):
            # `CVPR2025/kites/` and `ICCV2025/kites/` are one category, however their readmes are headed.
            return ""
        index = self._notes.get(self._folder_indexes.get(folder, SourcePath("")))
        name = category_name(index.facts.title) if index and index.kind == "index" else ""
        return name if _is_a_topic(name) else ""


def _spelled(folder: str) -> str:
    name = name_as_title(category_name(folder))
    with_capitals = (word.upper() if _INITIALS.fullmatch(word) else word for word in name.split())
    return " ".join(with_capitals) if folder.islower() else name


def _names_no_topic(name: str) -> bool:
    month = _MONTH_AND_YEAR.fullmatch(slug(name))
    is_a_date = date_or_nothing(name) or (month and month_number(month[1]))
    return bool(says_nothing(name) or exact_venue(name).name or is_a_date)


def _is_a_topic(name: str) -> bool:
    is_short = 0 < len(words(name)) <= _MOST_WORDS_OF_A_TOPIC * (2 if has_cjk(name) else 1)
    return is_short and not (_OF_A_SENTENCE.search(name) or _names_no_topic(name))


def _chapters_of(outline: Note, files: Files) -> Iterator[tuple[str, list[CategoryName]]]:
    for position, section in enumerate(outline.sections):
        if section.target:
            yield follow(section.target, outline, files).path, names_of_section(outline, position)


def names_of_section(index: Note, position: int) -> list[CategoryName]:
    """Name a section's category from the outermost heading inwards, without titles, dates and a bare "Papers"."""
    names: list[CategoryName] = []
    while position >= 0:
        section = index.sections[position]
        is_empty = not section.code and says_nothing(section.name)
        if section.name and not (section.date or is_title(index, position) or is_empty):
            names.insert(0, (category_name(section.name), section.code))
        position = section.parent
    return names


def is_title(index: Note, position: int) -> bool:
    return not position and any(
        each.rule == "title line" and each.line == index.sections[0].line for each in index.claims
    )


def walk(categories: Sequence[Category]) -> Iterator[Category]:
    for category in categories:
        yield category
        yield from walk(category.children)


def _is_named_after(folder: str, path: str) -> bool:
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return slug(stem) in (slug(folder.rpartition("/")[2]), "index") or says_nothing(stem)
