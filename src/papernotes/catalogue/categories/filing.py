"""Files each paper under the categories of one source: the index, or else the notes' labels, or else the folders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from papernotes.catalogue.categories.categories import Categories, CategoryName, names_of_section, says_nothing, walk
from papernotes.catalogue.model import Category, IndexLayout, Paper
from papernotes.common.doubts import Answer, Doubt, Setting
from papernotes.common.paths import SourcePath
from papernotes.common.text import slug
from papernotes.facts.claims import Claim, made_by
from papernotes.facts.readers import split_tags
from papernotes.reading.model import Note

_MOST_THAT_NEED_NOT_REPEAT = 8
_LONGEST_TAG = 60
_SOURCES = {"index": "the headings of the index", "folders": "the folders", "none": "nothing: have no categories"}


class Filing:
    def __init__(
        self,
        categories: Categories,
        papers: Sequence[Paper],
        indexes: Sequence[Note],
        layouts: Mapping[SourcePath, IndexLayout],
        setting: str | None,
    ) -> None:
        """File the papers, whose entries in `indexes` are known. `setting` is that of `categories`."""
        self._categories, self._papers, self._setting = categories, papers, setting
        self.at_odds: list[Paper] = []
        """The papers whose front matter contradicts the index."""
        self._listed: dict[str, list[tuple[int, Paper]]] = defaultdict(list)
        listings = ((path, entry, paper) for paper in papers for path, entry in paper.listings)
        for path, entry, paper in sorted(listings, key=lambda each: each[1].line):
            self._listed[path].append((entry.section, paper))
        self._in_folders = [paper for paper in papers if categories.of_folder(_folder_of(paper))]
        self._source = setting or self._default_source([each for each in indexes if not _mirrors_a_folder(each)])
        for index in indexes:
            if self._source == "index" or (self._source == "folders" and _mirrors_a_folder(index)):
                self._file_as_listed(index, layouts[index.path])
        self._file_the_rest()
        self._found = list(categories.top)
        """The categories to ask about, even if they are dropped."""
        if self._source == "folders" and not setting and self._are_strays():
            self._source = "none"
            categories.top.clear()
            for paper in papers:
                paper.categories.clear()

    def _default_source(self, indexes: list[Note]) -> str:
        """Choose the index, unless the folders sort twice as many notes, as beside a list of what to read next."""
        listed = ((index, *each) for index in indexes for each in self._listed[index.path])
        filed = {paper for index, position, paper in listed if paper.note and self._names(index, position)}
        return "folders" if len(self._in_folders) > len(filed) * 2 else "index"

    def _file_as_listed(self, index: Note, layout: IndexLayout) -> None:
        listed, is_main = self._listed[index.path], index is self._categories.main
        made = {position: self._category(index, position) for position in sorted(layout.groups) if is_main}
        # A folder's readme repeats the main index in other words, so it only files what that one missed.
        filed = {paper for _, paper in listed if paper.categories and index.kind == "index"}
        for position, paper in (each for each in listed if each[1] not in filed):
            if position not in made:
                made[position] = self._category(index, position)
            paper.file_under(made[position])

    def _names(self, index: Note, position: int) -> list[CategoryName]:
        """Name the category of a section. Beside a book's outline, the headings of a folder's readme add none."""
        categories = self._categories
        if index is categories.home or index is categories.outline:
            return names_of_section(index, position)
        has_a_say = not categories.outline and self._setting != "folders"
        return [*categories.of_index(index), *(names_of_section(index, position) if has_a_say else ())]

    def _category(self, index: Note, position: int) -> Category | None:
        category = self._categories.find_or_add(names := self._names(index, position))
        if category and (position < 0 or names != self._names(index, index.sections[position].parent)):
            category.headings.append((index.path, position))
        return category

    def _file_the_rest(self) -> None:
        labels = {paper: list(self._labels(paper)) for paper in self._papers if paper.facts.categories}
        uses = Counter(slug(name) for names in labels.values() for name in names if not self._categories.named(name))
        hardly_repeat = len(uses) > _MOST_THAT_NEED_NOT_REPEAT and list(uses.values()).count(1) * 2 > len(uses)
        are_topics = self._setting != "none" and not hardly_repeat
        is_by_label = not (self._setting or self._categories.top or self._in_folders)
        for paper in self._papers:
            is_stated = bool(paper.note and paper.note.declares("categories"))
            self._file_as_labelled(paper, labels.get(paper, []), is_stated, are_topics and (is_stated or is_by_label))
            if paper.note and not paper.categories and self._setting != "none":
                paper.file_under(self._by_folder(_folder_of(paper)))

    def _labels(self, paper: Paper) -> Iterator[str]:
        for written in paper.facts.categories:
            names = [written] if self._categories.named(written) else split_tags(written)
            yield from (name for name in names if not says_nothing(name))

    def _file_as_labelled(self, paper: Paper, names: list[str], is_stated: bool, may_add: bool) -> None:
        """File a paper under its labels, of which only front matter adds to the index. Any other new one is a tag."""
        named = self._categories.named
        listed = {each for category in paper.categories for each in category.lineage()}
        tags = [name for name in names if not (may_add or named(name))]
        names = [name for name in names if name not in tags and (is_stated or not listed)]
        others = [name for name in names if listed.isdisjoint(named(name))]
        for name in others:
            paper.file_under(next(iter(named(name)), None) or self._categories.find_or_add([(name, "")]))
        if listed and others and others == names:
            self.at_odds.append(paper)
        _add_tags(paper, tags)

    def _by_folder(self, folder: str) -> Category | None:
        """Find the category of an unlisted note. Where the index gives the categories, a folder adds none."""
        names = self._categories.of_folder(folder)
        if self._source == "folders":
            return self._categories.find_or_add(names)
        return next((each for name, _ in reversed(names) for each in self._categories.named(name)), None)

    def _are_strays(self) -> bool:
        """Where most notes have no category, a folder with one or two is more often a paper's own than a topic."""
        are_small = all(len(each.all_papers()) <= 2 for each in self._categories.top)
        return are_small and self.is_doubtful and not any(paper.facts.categories for paper in self._papers)

    @property
    def is_doubtful(self) -> bool:
        """Tell whether most notes have no category."""
        noted = [paper for paper in self._papers if paper.note]
        return sum(not paper.categories for paper in noted) * 2 > len(noted)

    def question(self) -> list[Doubt]:
        """Ask for the source of the categories, since no rule can tell whether a name is a topic."""
        sources = dict.fromkeys([self._source, "index", *(["folders"] if self._in_folders else []), "none"])
        answers = [Answer(_SOURCES[source], [Setting("categories", source)]) for source in sources]
        examples = [f"{each.name}: {paper.facts.title}" for each in walk(self._found) for paper in each.papers]
        return [Doubt("What gives the categories?", [], answers, examples)] if examples and not self._setting else []


def _mirrors_a_folder(index: Note) -> bool:
    """Tell whether an index stands for a place in the tree of folders, as a folder's readme or a digest does."""
    return bool(index.parts and index.kind != "index") or (index.kind == "index" and "/" in index.path)


def _add_tags(paper: Paper, names: list[str]) -> None:
    known = {slug(tag) for tag in paper.facts.tags}
    if new := [Claim("tags", name) for name in names if slug(name) not in known and len(name) <= _LONGEST_TAG]:
        path, line = paper.place_of("categories")
        paper.add(made_by("rare category", new, line, path=path))


def _folder_of(paper: Paper) -> str:
    return paper.note.path.rpartition("/")[0] if paper.note else ""
