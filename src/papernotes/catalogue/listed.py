"""Finds the daily notes, and the files named like housekeeping or templates, that an index lists as papers."""

from collections.abc import Iterator, Sequence, Set
from pathlib import PurePosixPath
from urllib.parse import unquote

from papernotes.catalogue.entry_links import follow
from papernotes.catalogue.files import Files
from papernotes.common.paths import NOTE_FILE, SourcePath
from papernotes.markdown.phrase import WIKI
from papernotes.privacy.gate import Gate
from papernotes.reading.model import Entry, Note
from papernotes.storage.model import Repository


def listed_as_papers(
    doubtful: Sequence[SourcePath], notes: dict[SourcePath, Note], repository: Repository | None, diary: Set[SourcePath]
) -> set[SourcePath]:
    """`notes` are the published ones."""
    stems = {PurePosixPath(path).stem.lower() for path in doubtful}
    suspects = [
        (index, entry)
        for index in notes.values()
        for entry in index.entries
        if index.kind != "paper" and not stems.isdisjoint(map(_stem, entry.targets))
    ]
    if not suspects:
        return set()
    everything = notes | {path: Note(path, "page") for path in doubtful}
    files = Files(Gate(everything, {}, {}, set(), "all"), everything, (), repository)

    def paths_of(entry: Entry, index: Note) -> Iterator[SourcePath]:
        for target in entry.targets:
            found = follow(target, index, files)
            if found.kind == "note" and found.path and not found.is_guess:
                yield SourcePath(found.path)

    def is_among_papers(entry: Entry, index: Note) -> bool:
        run = (each for each in index.entries if each.run == entry.run)
        return any(
            each.scholarly or any(everything[path].kind == "paper" for path in paths_of(each, index)) for each in run
        )

    return {
        path
        for index, entry in suspects
        for path in paths_of(entry, index)
        # A readme also lists the repository's own files: by their names, or apart from the papers.
        if path in doubtful
        and not NOTE_FILE.search(entry.facts.title)
        and (not _is_in_its_usual_place(path) or is_among_papers(entry, index))
        # A log of reading links to a day beside each paper.
        and (path not in diary or (index.kind == "index" and _is_all_of(entry, index, path)))
    }


def _is_all_of(entry: Entry, index: Note, path: SourcePath) -> bool:
    """Whether the entry is a line of its own for this note, rather than some paper's with a link to it."""
    linked = [ref for ref in index.refs if ref.line == entry.line]
    return len(linked) == 1 and _stem(linked[0].target) == _stem(path) and not entry.scholarly


def _stem(target: str) -> str:
    return NOTE_FILE.sub("", unquote(target.removeprefix(WIKI).partition("#")[0]).rpartition("/")[2]).strip().lower()


def _is_in_its_usual_place(path: str) -> bool:
    top, slash, _ = path.lower().partition("/")
    return not slash or top.strip("_") in ("template", "templates", "模板", "skills")
