"""The first half of a build, which every command needs: scan, read each note, join."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import xxhash
from msgspec.structs import replace

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.listed import listed_as_papers
from papernotes.common import limits
from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem, RefusalError
from papernotes.pipeline.libraries import Libraries
from papernotes.pipeline.other_markdown import objection_of
from papernotes.pipeline.workers import Workers
from papernotes.privacy.gate import Gate
from papernotes.privacy.reasons import Reason
from papernotes.project.folder import Project
from papernotes.project.settings import ReadingOptions
from papernotes.reading.model import Body, Note
from papernotes.reading.note import read_notes
from papernotes.search.terms import Text, terms_of_texts
from papernotes.storage.cache import Cache, CachedNote, DamagedCacheError, open_cache
from papernotes.storage.diary import find_diary
from papernotes.storage.git import find_repository
from papernotes.storage.ignored import compile_patterns
from papernotes.storage.scan import scan

Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and its size."""

_LIBRARIES = (
    "comrak",
    "math_core",
    "nh3",
    "markdown",
    "pymdownx",
    "pygments",
    "yaml",
    "jinja2",
    "bibtexparser",
    "pylatexenc",
    "imagesize",
)
_NOTE = msgspec.msgpack.Decoder(Note)
_BATCH_BYTES = 500_000
_BYTES_READ_A_SECOND = 3_000_000


class Loaded(NamedTuple):
    catalogue: Catalogue
    keys: dict[SourcePath, bytes]
    problems: list[Problem]
    """With paths from the collection's root."""


def with_cache(project: Project, work: Callable[[Cache, Workers], Result], *, drafts: bool = False) -> Result:
    def attempt() -> Result:
        with open_cache(project.collection, drafts=drafts) as opened, Workers() as workers:
            return work(opened, workers)

    try:
        return attempt()
    except DamagedCacheError:
        try:
            return attempt()
        except DamagedCacheError as error:
            raise RefusalError(f"error: {error}; free some space, or set NOTES_CACHE_DIR") from None


def load_catalogue(project: Project) -> Catalogue:
    return with_cache(project, partial(load, project)).catalogue


def load(
    project: Project,
    cached: Cache,
    workers: Workers,
    *,
    drafts: bool = False,
    thorough: bool = False,
    tracked_only: bool = False,
    progress: Progress | None = None,
) -> Loaded:
    settings = project.settings
    tree, problems = scan(project.collection, project.folder, drafts=drafts, tracked_only=tracked_only)
    repository = find_repository(project.collection, project.folder, settings.repository, settings.branch)
    read = _ReadNotes(Reader(project.collection, settings.reading, drafts), cached, workers, progress)
    files = {path: None if drafts else objection_of(project.collection, path) for path in tree.files}
    diary, of_diary = (set(), []) if drafts else find_diary(project.collection, tree)

    def gate_for(paths: list[SourcePath]) -> Gate:
        read.add(paths)
        return Gate(read.notes, files, tree.refused, tree.untracked, "all" if drafts else settings.publish, diary)

    gate = gate_for(tree.notes)
    unlisted = [SourcePath(path) for path, reason in tree.refused.items() if reason is Reason.UNLISTED]
    if doubtful := [*unlisted, *diary]:
        published = {path: note for path, note in read.notes.items() if gate.admits(path)}
        if listed := listed_as_papers(doubtful, published, repository, diary):
            diary -= listed
            gate = gate_for(sorted(listed))
    # The library keeps what it is given, so it gets none of the notes.
    not_of_notes = {key: read.stored[key] for key in read.stored.keys() - read.keys.values()}
    read.stored.clear()
    libraries = Libraries(not_of_notes, code_version())
    library = libraries.open(project.collection, tree, gate)
    is_chosen = _chooser(settings.papers, project.prefix) if settings.papers else None
    menu = [(each if isinstance(each, str) else each.url).removeprefix(project.prefix) for each in settings.menu]
    catalogue = Catalogue(
        tree, gate, dict(sorted(read.notes.items())), library, repository, is_chosen, menu, thorough=thorough
    )
    libraries.keep(cached)
    cached.forget(not_of_notes.keys() - libraries.keys)
    keys = {path: read.keys[path] for path in catalogue.notes}
    return Loaded(catalogue, keys, [*problems, *of_diary, *libraries.problems, *catalogue.problems])


def _chooser(patterns: Sequence[str], prefix: str) -> Callable[[str], bool]:
    """A pattern may start at the project's folder or at the collection's."""
    spec, _ = compile_patterns([pattern.removeprefix("./") for pattern in patterns])
    return lambda path: spec.match_file(path) or spec.match_file(prefix + path)


class _ReadNotes:
    """The notes read so far, each from the cache if it is there."""

    def __init__(self, reader: "Reader", cached: Cache, workers: Workers, progress: Progress | None) -> None:
        self._reader, self._cached, self._workers, self._progress = reader, cached, workers, progress
        self.stored = cached.summaries()
        self.keys: dict[SourcePath, bytes] = {}
        self.notes: dict[SourcePath, Note] = {}

    def add(self, paths: list[SourcePath]) -> None:
        unread: dict[SourcePath, int] = {}
        for path in paths:
            self.keys[path], data = self._reader.fetch(path)
            if self.keys[path] not in self.stored:
                unread[path] = len(data) if isinstance(data, bytes) else 0
        done, seconds = 0, sum(unread.values()) / _BYTES_READ_A_SECOND
        for records in self._workers.run(self._reader.read, _batches(unread), seconds):
            for path, record in records.items():
                self._cached.add(record)
                self.keys[path], self.stored[record.key] = record.key, record.note
            done += len(records)
            if self._progress:
                self._progress("Reading", done, len(unread))
        self.notes |= {path: _NOTE.decode(self.stored[self.keys[path]]) for path in paths}


class Reader:
    """Reads notes for one build, in any process. A key stands for everything that the result depends on."""

    def __init__(self, collection: Path, options: ReadingOptions, drafts: bool) -> None:
        self._collection, self._options, self._drafts = str(collection), options, drafts
        self._salt = xxhash.xxh3_64_intdigest(repr((options, drafts)).encode(), seed=code_version())

    def fetch(self, path: SourcePath) -> tuple[bytes, bytes | OSError]:
        """Always by content: a time stamp can stay the same through an edit."""
        data: bytes | OSError
        try:
            with open(f"{self._collection}/{path}", "rb", buffering=0) as file:  # noqa: PTH123 - pathlib's cost shows here
                is_past_limit = os.fstat(file.fileno()).st_size > limits.NOTE_BYTES
                data = file.read(limits.NOTE_BYTES + 1) if is_past_limit else file.readall()
        except OSError as error:
            data = error
        content = data if isinstance(data, bytes) else f"\0{data.strerror}".encode()
        return xxhash.xxh3_128_digest(content, seed=xxhash.xxh3_64_intdigest(path.encode(), seed=self._salt)), data

    def read(self, paths: list[SourcePath]) -> dict[SourcePath, CachedNote]:
        fetched = {path: self.fetch(path) for path in paths}
        files = {path: data for path, (_, data) in fetched.items() if isinstance(data, bytes)}
        read = read_notes(files, self._options, drafts=self._drafts)
        for path, (_, error) in fetched.items():
            if isinstance(error, OSError):
                problem = Problem(path, 1, "error", "unreadable", f"can't be read: {error.strerror}")
                read[path] = Note(path, "withheld", problems=(problem,)), Body()
        terms = terms_of_texts([_to_search(note, body) for note, body in read.values()])
        return {
            path: _record(fetched[path][0], note, body, its_terms)
            for (path, (note, body)), its_terms in zip(read.items(), terms, strict=True)
        }


def _to_search(note: Note, body: Body) -> Text:
    return Text(body.text, note.signs.is_list, [part.note.text_start for part in note.parts])


def _record(key: bytes, note: Note, body: Body, terms: bytes) -> CachedNote:
    encode = msgspec.msgpack.encode
    return CachedNote(key, encode(note), terms, encode(replace(body, text="")), body.text.encode())


@cache
def code_version() -> int:
    """Of our own source, and of the installed libraries that shape the output."""
    digest = xxhash.xxh3_64()
    for file in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(file.read_bytes())
    # Each installed version has its own `NAME-VERSION.dist-info`. Listing those is far quicker than importlib.metadata.
    homes = {Path(spec.origin).parent.parent for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin}
    digest.update(repr(sorted(each.name for home in homes for each in home.glob("*-info"))).encode())
    return digest.intdigest()


def _batches(sizes: dict[SourcePath, int]) -> Iterator[list[SourcePath]]:
    batch: list[SourcePath] = []
    total = 0
    # Largest first, so that no worker is left with a long one at the end.
    for path, size in sorted(sizes.items(), key=lambda item: -item[1]):
        batch.append(path)
        total += size + 1000
        if total >= _BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
