"""Finds the files that their names would keep out, but that an index lists as papers."""

from collections.abc import Iterator, Mapping

from papernotes.catalogue.links.entry_links import follow
from papernotes.catalogue.links.files import Files
from papernotes.common.paths import BOOK_OUTLINE, NOTE_FILE, SourcePath
from papernotes.markdown.phrase import WIKI
from papernotes.privacy.gate import Gate
from papernotes.privacy.labels import has_label
from papernotes.privacy.reasons import Reason
from papernotes.reading.model import Entry, Note
from papernotes.storage.model import Repository, Tree


def listed_as_papers(
    doubtful: Mapping[SourcePath, Reason], notes: dict[SourcePath, Note], repository: Repository | None, tree: Tree
) -> set[SourcePath]:
    """Give those of `doubtful` that one of `notes`, which are the published ones, lists."""
    everything = notes | {path: Note(path, "page") for path in doubtful}
    files = Files(Gate(everything, {}, {}, set(), "all"), everything, (), repository)

    def links_of(entry: Entry, index: Note) -> Iterator[tuple[str, SourcePath]]:
        for target in entry.targets:
            found = follow(target, index, files)
            if found.kind == "note" and found.path and not found.is_guess:
                yield target, SourcePath(found.path)

    def lists(index: Note, entry: Entry, target: str, path: SourcePath) -> bool:
        if entry.section >= 0 and (section := index.sections[entry.section]).folds and section.target:
            return False  # Under a linked title, a fold has remarks on that paper.
        if doubtful[path] is Reason.UNLISTED:
            # A readme also lists the repository's own files, apart from the papers.
            run = [each for each in index.entries if each.run == entry.run]
            linked = (everything[other] for each in run for _, other in links_of(each, index))
            is_among_papers = any(each.scholarly for each in run) or any(note.kind == "paper" for note in linked)
            return is_among_papers or not _is_in_its_usual_place(path)
        if index.kind != "index" and not index.path.endswith(BOOK_OUTLINE):
            return False
        if doubtful[path] is Reason.DOUBTFUL_NAME:
            return not entry.is_aside and not has_label(entry.facts.title, is_title=True)
        # A log of reading links to a day beside each paper.
        is_its_own_line = sum(ref.line == entry.line for ref in index.refs) == 1 and not entry.scholarly
        return is_its_own_line or not (tree.days.get(path) is Reason.DAILY or target.startswith(WIKI))

    return {
        path
        for index in notes.values()
        for entry in (index.entries if index.kind != "paper" else ())
        for target, path in links_of(entry, index)
        if path in doubtful and not NOTE_FILE.search(entry.facts.title) and lists(index, entry, target, path)
    }


def _is_in_its_usual_place(path: str) -> bool:
    top, slash, _ = path.lower().partition("/")
    return not slash or top.strip("_") in ("template", "templates", "模板", "skills")
