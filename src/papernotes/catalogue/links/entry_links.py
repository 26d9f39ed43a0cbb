"""Which entries link to which file, before it is known what either is."""

from collections import defaultdict
from functools import cached_property

from papernotes.catalogue.links.files import Files, Found
from papernotes.common.paths import SourcePath
from papernotes.markdown.phrase import WIKI
from papernotes.reading.model import Entry, Note


def follow(target: str, index: Note, files: Files) -> Found:
    return files.find(target.removeprefix(WIKI), index.path, wiki=target.startswith(WIKI))


class EntryLinks:
    def __init__(self, notes: dict[SourcePath, Note], files: Files) -> None:
        self._notes, self._files = notes, files

    def of(self, path: SourcePath) -> list[tuple[Note, Entry]]:
        return self._by_path.get(path, [])

    @cached_property
    def all(self) -> list[tuple[Note, Entry, SourcePath]]:
        """List each entry with its index, and with the first note that it leads to, if any."""
        listed = []
        for index in self._notes.values():
            for entry in (each for each in index.entries if not each.is_aside):
                found = (follow(target, index, self._files) for target in entry.targets)
                path = next((each.path for each in found if each.kind == "note"), "")
                listed.append((index, entry, SourcePath(path)))
        return listed

    def is_shared(self, path: SourcePath) -> bool:
        """Tell whether an index sends several papers each to its own section of this file."""
        entries = (entry for _, entry in self.of(path) if "#" in entry.targets[0])
        return len({entry.facts.link for entry in entries} - {""}) > 1

    @cached_property
    def _by_path(self) -> dict[SourcePath, list[tuple[Note, Entry]]]:
        by_path = defaultdict(list)
        for index, entry, path in self.all:
            by_path[path].append((index, entry))
        return dict(by_path)
