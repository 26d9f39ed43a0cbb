"""An index file that is being added to. Its lines keep their own ends, so what isn't added stays byte for byte."""

import codecs
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from papernotes.authoring.saving import save
from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.model import IndexLayout
from papernotes.common.paths import SourcePath
from papernotes.common.problems import RefusalError
from papernotes.facts.fields import Labels
from papernotes.markdown.front_matter import split_front_matter
from papernotes.reading.comments import remove_comments
from papernotes.reading.index.structure import read_index
from papernotes.reading.index.tables import TABLE_RULE
from papernotes.reading.model import Entry, section_lineage

_NEIGHBOURS_OF_A_KIND = 40


class Neighbour(NamedTuple):
    """An entry to imitate."""

    entry: Entry
    lines: list[str]
    table_head: list[str]
    note: str
    """The path of its note, if it has one."""


class Document:
    def __init__(self, collection: Path, path: SourcePath, catalogue: Catalogue, labels: Labels) -> None:
        self.path, self.labels, self._file = path, labels, collection / path
        self._collection = collection
        self._original = self._file.read_bytes() if self._file.exists() else None
        if self._original is not None and path not in catalogue.notes:
            raise RefusalError(f"error: {path} is private or unreadable, so nothing can be listed in it")
        content = self._original or b""
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._raw = [line.decode() for line in content.removeprefix(self._mark).splitlines(keepends=True)]
        self._note_of = {entry.facts.title: "" for entry in catalogue.join.layouts.get(path, IndexLayout()).entries}
        for paper in catalogue.paper_of.values():
            titles = (entry.facts.title for index, entry in paper.listings if index == path)
            self._note_of |= dict.fromkeys(titles, paper.note.path if paper.note else "")
        self._read()

    def _read(self) -> None:
        written = "\n".join(self.written(number) for number in range(1, len(self._raw) + 1))
        text = remove_comments(split_front_matter(written).body).text
        self._visible = text.split("\n")
        self.sections, self.entries = read_index(text, self.labels)
        self.papers = [entry for entry in self.entries if entry.facts.title in self._note_of]

    def __len__(self) -> int:
        return len(self._raw)

    def written(self, number: int) -> str:
        return self._raw[number - 1].rstrip("\r\n") if 0 < number <= len(self._raw) else ""

    def visible(self, number: int) -> str:
        """Without comments, which are private and so never imitated."""
        return self._visible[number - 1] if 0 < number <= len(self._visible) else ""

    def lineage(self, position: int) -> list[int]:
        return section_lineage(self.sections, position)

    def neighbour(self, entry: Entry) -> Neighbour:
        top = entry.line
        while "|" in self.visible(top) and not TABLE_RULE.fullmatch(self.visible(top)):
            top -= 1
        head = [self.visible(top - 1), self.visible(top)] if TABLE_RULE.fullmatch(self.visible(top)) else []
        lines = [self.visible(number) for number in range(entry.line, entry.last_line + 1)]
        return Neighbour(entry, lines, head, self._note_of.get(entry.facts.title, ""))

    def neighbours(self, line: int, section: int) -> list[Neighbour]:
        """Nearest first, and enough of them to hold both papers with notes and papers without."""
        near = sorted(self.papers, key=lambda entry: (entry.section != section, abs(entry.line - line)))
        kinds = [[entry for entry in near if bool(self._note_of[entry.facts.title]) == read] for read in (True, False)]
        chosen = {id(entry) for kind in kinds for entry in kind[:_NEIGHBOURS_OF_A_KIND]}
        return [self.neighbour(entry) for entry in near if id(entry) in chosen]

    def insert(self, after: int, lines: list[str], notes: dict[str, str]) -> None:
        """`notes` has the title of each new entry, with its note. Refuses if any entry would be read otherwise."""
        ends = (line[len(line.rstrip("\r\n")) :] for line in reversed(self._raw[: after or 1]))
        end = next(filter(None, ends), "\n")
        added = [line + end for line in lines]
        if after and self._raw[after - 1] == self.written(after):
            self._raw[after - 1] += end
            added[-1] = lines[-1]
        expected = self._census() + Counter((title, "") for title in notes)
        self._raw[after:after] = added
        self._note_of |= notes
        self._read()
        new = Counter((entry.facts.title, "") for entry in self.entries if after < entry.line <= after + len(lines))
        if expected - (self._census(skip=range(after + 1, after + len(lines) + 1)) + new):
            fix = "look for an open comment or code block there"
            raise RefusalError(f"{self.path}:{after}: error: an entry added here would be misread; {fix}")

    def rewrite(self, number: int, line: str) -> None:
        self._raw[number - 1] = line + self._raw[number - 1].removeprefix(self.written(number))
        self._read()

    def save(self) -> None:
        content = self._mark + "".join(self._raw).encode()
        if content != self._original:
            save(self._file, content, within=self._collection, replacing=self._original)

    def _census(self, skip: range = range(0)) -> Counter[tuple[str, str]]:
        return Counter((entry.facts.title, entry.facts.id) for entry in self.entries if entry.line not in skip)
