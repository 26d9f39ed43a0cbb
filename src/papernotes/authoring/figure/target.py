"""Finds the note that a command adds to, and the paper that the note is on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from papernotes.authoring.saving import save, sole_writer
from papernotes.authoring.typed_file import TypedFile
from papernotes.authoring.whereabouts import path_in
from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.links.files import Found
from papernotes.catalogue.model import Paper
from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.paths import NOTE_FILE, NOTEBOOK_FILE, SourcePath
from papernotes.common.problems import RefusalError
from papernotes.common.text import shorten, words
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.markdown.model import Ref
from papernotes.pipeline.load import load_catalogue
from papernotes.pipeline.reader import read_note
from papernotes.project.folder import Project
from papernotes.reading.model import Note

_WRITTEN = ("link", "wikilink", "embed", "figure")
_MOST_HEADINGS_SHOWN = 12


class Target(NamedTuple):
    project: Project
    catalogue: Catalogue
    note: Note
    """The whole file, read as if it were no draft."""
    shown: str
    content: bytes
    front_matter: dict[str, Any]
    document: Document
    paper: Paper
    links: list[tuple[Ref, Found]]
    """The links in the paper's part of the file."""
    lines: range
    """The lines of the paper's part."""
    last_line: int
    """The last line of the text that the addition is to follow."""

    def save(self, content: bytes) -> None:
        collection = self.project.collection
        save(collection / self.note.path, content, within=collection, replacing=self.content)


@contextmanager
def open_target(project: Project, name: str, section: str) -> Iterator[Target]:
    """Find a note, which no other command writes to for as long as it is open."""
    with sole_writer(project.collection):
        yield find_target(project, name, section)


def find_target(project: Project, name: str, section: str) -> Target:
    catalogue = load_catalogue(project)
    path, named = _note_named(project, catalogue, name)
    shown, content = project.prefix + path, (project.collection / path).read_bytes()
    if NOTEBOOK_FILE.search(path):
        raise RefusalError(f"error: {shown} is a notebook, which notes doesn't edit; name a Markdown note")
    note, _ = read_note(path, content, project.settings.reading, drafts=True)
    if note.kind == "withheld":
        errors = (f"{shown}:{each.line}: error: {each.message}" for each in note.problems if each.severity == "error")
        raise RefusalError(next(errors, f"error: {shown} can't be read"))
    file = TypedFile(content)
    keys, document = file.front_matter().values, file.document(project.settings.reading)
    whole = range(1, len(file) + 1)
    parts = _parts(catalogue, path, whole)
    lines = parts.get(named, whole) if named else whole
    place = _section(document, lines, section, shown) if section else lines
    paper = named or catalogue.paper_of.get(path)
    if parts and not paper:
        paper = next((each for each, own in parts.items() if section and place.start in own), None)
        if not paper:
            raise RefusalError(f"error: {shown} has several papers; name the heading of one with --section")
    paper = paper or Paper(note.facts, note)
    lines = parts.get(paper, whole)
    refs = (ref for ref in note.refs if ref.kind in _WRITTEN and (ref.line in lines or lines == whole))
    links = [(ref, catalogue.linker.resolve(note, ref)[0]) for ref in refs]
    return Target(project, catalogue, note, shown, content, keys, document, paper, links, lines, place.stop - 1)


def with_lines(
    target: Target, lines: list[str], what: str, is_right: Callable[[Note, bytes], bool]
) -> tuple[bytes, int]:
    """Return the note's content with these lines added, and the number of the first. `is_right` judges the result."""
    file, after = TypedFile(target.content), target.last_line
    rules = {line.number for line in target.document.lines() if line.kind == "rule" and not line.is_quoted}
    rules = {number for number in rules if number < len(file) and not file.written(number - 1).strip()}
    # Before the blank lines, and the rule, that lead to the next heading.
    while after and (not file.written(after).strip() or after in rules):
        after -= 1
    file.add_lines(after, file.set_apart(after, lines))
    note, _ = read_note(target.note.path, file.content(), target.project.settings.reading, drafts=True)
    if note.kind == "withheld" or _identity(note) != _identity(target.note) or not is_right(note, file.content()):
        fix = "look for an open comment or code block there, or choose another place with --section"
        raise RefusalError(f"{target.shown}:{max(after, 1)}: error: {what} added here would be misread; {fix}")
    return file.content(), after + bool(after) + 1


def _identity(note: Note) -> tuple[object, ...]:
    return note.facts.title, note.facts.authors, note.facts.tags, note.opts_in


def _parts(catalogue: Catalogue, path: SourcePath, whole: range) -> dict[Paper, range]:
    """Find the lines of each paper in a file that has several."""
    return {
        paper: range(part.line, min(part.last_line + 1, whole.stop))
        for part in (catalogue.notes[path].parts if path in catalogue.notes else ())
        if (paper := catalogue.paper_of.get(part.note.place))
    }


def _note_named(project: Project, catalogue: Catalogue, name: str) -> tuple[SourcePath, Paper | None]:
    """Find a note by its path, or as a wikilink or a citation would name it."""
    for file in (Path(name), project.folder / name, project.collection / name):
        if NOTE_FILE.search(name) and file.is_file():
            return path_in(project, file), None
    ids = {name.lower(), find_arxiv(name, bare=True), find_doi(name).lower()} - {""}
    papers = [
        paper
        for paper in dict.fromkeys([*catalogue.paper_of.values(), *catalogue.papers])
        if ids & {paper.facts.id.lower(), paper.facts.arxiv, paper.facts.doi.lower()}
    ] or list(filter(None, [catalogue.bibliography.find(name.removeprefix("@"))]))
    noted = [(paper.note.path, paper) for paper in papers if paper.note]
    if len(noted) > 1:
        raise RefusalError(f"error: '{name}' may be {noted[0][0]} or {noted[1][0]}; give the note's path")
    if noted:
        return noted[0]
    for found in (catalogue.files.find(name, "", wiki=True), catalogue.files.find(f"./{name}", "")):
        if found.kind == "note" and found.path and not found.fault:
            return SourcePath(found.path), None
    if papers:
        raise RefusalError(f"error: {name} has no note yet; start one with `notes new {name}`")
    likely = catalogue.files.likely(name if NOTE_FILE.search(name) else f"{name}.md")
    fix = f"did you mean {project.prefix}{likely}?" if likely else "give its path, id, title or citation key"
    raise RefusalError(f"error: no note is called '{name}'; {fix}")


def _section(document: Document, within: range, name: str, shown: str) -> range:
    """Find the lines from a heading to the next one, so that the addition is under no subheading."""
    headings = [line for line in document.lines() if line.kind == "heading" and line.number in within]
    asked = " ".join(words(name))
    spelled = [(" ".join(words(line.phrase.text)), line) for line in headings]
    matching = [line for text, line in spelled if text == asked]
    matching = matching or [line for text, line in spelled if asked and f" {asked}" in f" {text}"]
    if len(matching) != 1:
        trouble = f"has {'several headings like' if matching else 'no heading'} '{name}'"
        raise RefusalError(f"error: {shown} {trouble}{_listed(matching or headings)}")
    start = matching[0].number
    return range(start, next((line.number for line in headings if line.number > start), within.stop))


def _listed(headings: list[Line]) -> str:
    names = [f"'{shorten(line.phrase.text, 40)}' (line {line.number})" for line in headings[:_MOST_HEADINGS_SHOWN]]
    return f"; it has {', '.join(names)}" if names else ""
