"""What the rest of the collection shows of a file: its neighbours, the lists that have it, and the settings."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Container

from papernotes.catalogue.links.entry_links import EntryLinks
from papernotes.catalogue.links.vaults import Vaults
from papernotes.catalogue.roles.evidence import is_titled, sign_of_a_page, sign_of_a_paper
from papernotes.common.paths import BOOK_OUTLINE, SourcePath, count_by_folder
from papernotes.facts.comparing import are_on_one_paper
from papernotes.facts.titles import is_named_by_its_folder
from papernotes.reading.model import Note


class Surroundings:
    def __init__(
        self,
        notes: dict[SourcePath, Note],
        links: EntryLinks,
        vaults: Vaults,
        is_chosen: Callable[[str], bool] | None,
        in_menu: Container[str],
    ) -> None:
        """`is_chosen` tells whether the `papers` setting names a path."""
        self.links, self.vaults, self.is_chosen, self.in_menu = links, vaults, is_chosen, in_menu
        self._notes, self._files_below = notes, count_by_folder(notes)
        self.has_jekyll_papers = bool(self._files_below["_papers"])
        self.signs = {path: sign_of_a_paper(note) for path, note in notes.items()}
        self.lists_of_notes = {index.path for index, _, path in links.all if self.signs.get(path)}
        self.listed = self._listed_among_papers()
        """The place of the entry that lists each file as a paper."""
        texts = (note for note in notes.values() if not (note.parts or note.evidence.is_list))
        files = [note for note in texts if not (self.heads_other_notes(note) or sign_of_a_page(note))]
        self.sure = {note.path for note in files if self.signs[note.path] or note.path in self.listed}
        """The files of which they themselves or an index say that they are on a paper."""
        self._files_beside = Counter(map(self._neighbourhood, files))
        self._sure_beside = Counter(self._neighbourhood(notes[path]) for path in self.sure)
        self.are_marked = len(self.sure) * 2 > sum(self._files_beside[name] for name in self._sure_beside) > 1
        """Whether notes here usually name their papers, so that other files stand out."""
        self._owners = {posixpath.dirname(note.path): note for note in files if is_named_by_its_folder(note.path)}

    def _listed_among_papers(self) -> dict[SourcePath, str]:
        """Find the files whose entry cites a paper, or is in a list of which at least a third are surely papers."""
        runs = defaultdict(list)
        for index, entry, path in self.links.all:
            runs[index.path, entry.run].append((entry, path))
        return {
            path: f"{index}:{entry.line}"
            for (index, _), run in reversed(runs.items())
            for are_papers in [sum(bool(each.scholarly or self.signs.get(to)) for each, to in run) * 3 >= len(run)]
            for entry, path in run
            if are_papers or entry.scholarly
        }

    def _neighbourhood(self, note: Note) -> str:
        """A file like `kites/notes.md` goes with its namesakes, and one alone in its folder with the folder above."""
        folder, name = posixpath.split(note.path)
        if is_named_by_its_folder(note.path):
            return f"/{posixpath.splitext(name)[0].lower()}"
        return posixpath.dirname(folder) if self._files_below[folder] == 1 and "/" in folder else folder

    def notes_beside(self, note: Note) -> int:
        return self._sure_beside[self._neighbourhood(note)]

    def is_among_notes(self, note: Note) -> bool:
        """Tell whether most of a file's neighbours are surely notes on papers."""
        name = self._neighbourhood(note)
        return self._sure_beside[name] * 2 > self._files_beside[name] > 1

    def heads_other_notes(self, note: Note) -> bool:
        """Tell whether a file is a book's outline, or the readme of more than one paper's files."""
        folder, name = posixpath.split(note.path)
        if note.kind != "index" or not folder:
            return note.kind == "index" or (name == BOOK_OUTLINE and note.evidence.is_list)
        return self._files_below[folder] > 1 and not (note.facts.authors and self.signs[note.path])

    def main_note(self, note: Note) -> Note | None:
        """Find the note that a file belongs to: `kites.md` for `kites.zh.md`, or the note on its folder's paper."""
        stem, ending = posixpath.splitext(note.path)
        folder = posixpath.dirname(note.path)
        plain = (posixpath.splitext(stem)[0] + ending, f"{folder}/{posixpath.basename(folder)}{ending}")
        for main in (self._notes[SourcePath(path)] for path in plain if path in self.sure):
            if main is not note and are_on_one_paper(main.facts, note.facts) and not main.path.startswith(f"{stem}."):
                return main
        while folder:
            main, folder = self._owners.get(folder, note), posixpath.dirname(folder)
            if main is not note and (are_on_one_paper(main.facts, note.facts) or self._is_a_supplement(note, main)):
                return main
        return None

    def _is_a_supplement(self, note: Note, main: Note) -> bool:
        is_a_papers = main.path in self.sure or main.path.endswith("/paper.md") or is_titled(main)
        return is_a_papers and note.path not in self.sure and not is_named_by_its_folder(note.path)
