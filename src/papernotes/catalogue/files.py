"""Finds the file that a link means, the same way on every system."""

import difflib
import posixpath
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from papernotes.common.paths import NOTE_FILE, SourcePath
from papernotes.common.text import title_key
from papernotes.reading.model import Note
from papernotes.storage.model import Repository, Tree

_GITHUB_FILE = re.compile(
    r"https?://(?:(?:www\.)?github\.com/([^/]+/[^/]+)/(?:blob|tree|raw)|raw\.githubusercontent\.com/([^/]+/[^/]+))"
    r"/(?:refs/heads/)?[^/]+/?(.*)",
    re.IGNORECASE | re.DOTALL,
)
_ON_THE_AUTHORS_MACHINE = re.compile(r"file:|[A-Za-z]:[/\\]|~[/\\]|/(?:Users|home|tmp|var|mnt|etc|root)/|\\\\")
_PLAIN_PATH_TO_A_NOTE = re.compile(r"\w[\w.-]*+(?:/\w[\w.-]*+)*(?<=\w\.md)")
_HIDDEN = re.compile(r"/\.+[^./]")
_NEIGHBOURS = 8


class Found(NamedTuple):
    kind: Literal["note", "file", "folder", "web", "private", "missing"]
    path: str = ""
    fragment: str = ""
    remark: str = ""
    """Why it is private or missing; otherwise, what was wrong with the link that still led here."""


class Files:
    def __init__(self, tree: Tree, notes: dict[SourcePath, Note], repository: Repository | None) -> None:
        self._tree, self._notes, self._repository = tree, notes, repository
        self.folder_indexes: dict[str, SourcePath] = {}
        published = [note for note in notes.values() if note.kind != "withheld"]
        for note in sorted(published, key=_index_rank, reverse=True):
            if note.kind == "index" or posixpath.basename(note.path).lower() in ("readme.md", "index.md"):
                self.folder_indexes[posixpath.dirname(note.path)] = note.path
        self._folders = {""}
        for deepest in {note.path.rpartition("/")[0] for note in published}:
            self._folders.update(deepest[: slash.start()] for slash in re.finditer("/|$", deepest))
        self._aliases = {alias.strip("/"): note.path for note in published for alias in note.aliases}
        self._known: dict[tuple[str, str, bool], Found] = {}

    def find(self, target: str, source: str, *, wiki: bool = False) -> Found:
        if target.startswith("#"):
            return Found("note", source, unquote(target[1:]))
        folder = source.rpartition("/")[0]
        if (found := self._known.get(key := (target, folder, wiki))) is None:
            found = self._known[key] = self._find_wiki(target, folder) if wiki else self._find(target, folder)
        return found

    def likely(self, path: str) -> str:
        """The file with the most similar name. Only neighbours in sorted order are compared, to stay linear."""
        name = _loose(posixpath.basename(path))
        near = []
        for step, names in self._sorted_names.items():
            at = bisect_left(names, name[::step])
            near += [each[::step] for each in names[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]]
        stem, extension = posixpath.splitext(name)
        stems = {
            posixpath.splitext(each)[0]: each
            for each in near
            if each.endswith(extension) or each.startswith(stem + ".")
        }
        close = difflib.get_close_matches(stem[:200], stems, n=1, cutoff=0.85)
        namesakes = self._by_name[stems[close[0]]][:50] if close else []
        return namesakes[0] if len(namesakes) == 1 else "".join(difflib.get_close_matches(path[:300], namesakes, n=1))

    def _find(self, target: str, folder: str) -> Found:
        if _PLAIN_PATH_TO_A_NOTE.fullmatch(target):
            # Nearly every link is one of these, and an index can have ten thousand.
            path = f"{folder}/{target}" if folder else target
            return (
                self._exactly(path)
                or self._loosely(path)
                or self._privately(path)
                or self._guessed(path, "", is_outside=False)
            )
        if link := _GITHUB_FILE.fullmatch(target):
            is_ours = (link[1] or link[2]).lower() in self._own_names
            prefix = self._repository.folder if self._repository else ""
            if not is_ours or not link[3].startswith(prefix.rstrip("/")):
                return Found("web")
            inside = self._find("/" + link[3][len(prefix) :], "")
            # Source code reads better on GitHub, and a copy may lack it.
            return Found("web") if inside.kind == "missing" and not NOTE_FILE.search(inside.path) else inside
        if re.match(r"[a-zA-Z][a-zA-Z+.-]+:|//", target) and not target.startswith("file:"):
            return Found("web")
        readings = [(self._normalised(path, folder), fragment) for path, fragment in _readings(target)]
        for lookup in (self._exactly, self._loosely, self._privately):
            for path, fragment in readings:
                for candidate in _spellings(path):
                    if found := lookup(candidate):
                        return found._replace(fragment=fragment)
        path, fragment = readings[0]
        if path.strip("/") in self._aliases:
            return Found("note", self._aliases[path.strip("/")], fragment)
        is_outside = bool(path.startswith("../") or path == ".." or _ON_THE_AUTHORS_MACHINE.match(unquote(target)))
        return self._guessed(path, fragment, is_outside=is_outside)

    def _guessed(self, path: str, fragment: str, *, is_outside: bool) -> Found:
        if (named := self._only_one_named(path)) and (named.kind == "note" or not is_outside):
            return named._replace(fragment=fragment, remark="is in another folder")
        return Found("missing", path, remark="is outside the collection" if is_outside else "doesn't exist")

    def _find_wiki(self, target: str, folder: str) -> Found:
        name, _, fragment = target.partition("#")
        if not name:
            return Found("note", "", fragment)
        for written, anchor in ((name.strip(), fragment), (target, "")):
            for base in (folder, ""):
                for candidate in _spellings(self._normalised(written, base)):
                    if (found := self._exactly(candidate) or self._loosely(candidate)) and found.kind != "folder":
                        return found._replace(fragment=anchor, remark=found.remark if found.kind == "private" else "")
        for spelling in (f"{name}.md", name):
            ending = _loose("/" + spelling.strip())
            named = [
                path
                for path in self._by_name.get(_loose(posixpath.basename(ending)), [])
                if _loose("/" + path).endswith(ending)
            ]
            if len(named) == 1 and (found := self._exactly(named[0])):
                return found._replace(fragment=fragment)
        titled = self._by_title.get(title_key(name), [])
        return (
            Found("note", titled[0], fragment)
            if len(titled) == 1
            else Found("missing", f"{name}.md", remark="doesn't exist")
        )

    @staticmethod
    def _normalised(path: str, folder: str) -> str:
        joined = posixpath.normpath(path.lstrip("/") if path.startswith("/") else posixpath.join(folder, path))
        return "" if joined == "." else joined

    def _exactly(self, path: str) -> Found | None:
        if note := self._notes.get(SourcePath(path)):
            why = "could not be built" if note.problems else "is a draft"
            return Found("private", path, remark=why) if note.kind == "withheld" else Found("note", path)
        if path in self._tree.files or path in self._tree.hidden_images:
            return Found("file", path)
        if path in self.folder_indexes:
            return Found("note", self.folder_indexes[path])
        return Found("folder", path) if path in self._folders else None

    def _loosely(self, path: str) -> Found | None:
        real = self._by_loose_path.get(_loose(path))
        found = self._exactly(real) if real is not None and path not in self._tree.private else None
        if found and found.kind != "private" and _composed(real or "") != _composed(path):
            return found._replace(remark="differs in case")
        return found

    def _privately(self, path: str) -> Found | None:
        place = path
        while place and self._tree.private:
            if reason := self._tree.private.get(place):
                return Found("private", path, remark=reason)
            place = place.rpartition("/")[0]
        return Found("private", path, remark="is hidden") if _HIDDEN.search(f"/{path}") else None

    def _only_one_named(self, path: str) -> Found | None:
        name = _loose(path.rpartition("/")[2])
        named = self._by_name.get(name) or self._by_name.get(name + ".md", [])
        found = self._exactly(named[0]) if len(named) == 1 else None
        return found if found and found.kind == "note" else None

    @cached_property
    def _own_names(self) -> set[str]:
        """Without a remote, a repository is this one if most links into it name notes that are here."""
        if self._repository:
            return {self._repository.name.lower()}
        linked: dict[str, set[str]] = defaultdict(set)
        for note in self._notes.values():
            for ref in note.refs:
                if link := _GITHUB_FILE.fullmatch(ref.target):
                    linked[(link[1] or link[2]).lower()].add(next(_readings(link[3]))[0])
        names = set()
        for name, paths in linked.items():
            telling = [
                path
                for path in paths
                if not re.fullmatch(r"(?:docs/)?(?:readme|index|license|contributing)\b.*|", path.lower())
            ]
            votes = Counter(
                _loose(path) in self._by_loose_path
                for path in telling
                if NOTE_FILE.search(path) or path in self._tree.files
            )
            if votes[True] and votes[True] >= votes[False]:
                names.add(name)
        return names

    @cached_property
    def _by_loose_path(self) -> dict[str, str]:
        return {_loose(path): path for path in sorted([*self._folders, *self._all_paths()], reverse=True)}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in sorted(self._all_paths()):
            named[_loose(path.rpartition("/")[2])].append(path)
        return dict(named)

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        titled: dict[str, list[str]] = defaultdict(list)
        for note in self._notes.values():
            for key in {title_key(note.facts.title), title_key(note.facts.id)} - {""}:
                titled[key].append(note.path)
        return dict(titled)

    @cached_property
    def _sorted_names(self) -> dict[int, list[str]]:
        """Forwards and backwards, since a slip may be at either end of a name."""
        return {step: sorted(name[::step] for name in self._by_name) for step in (1, -1)}

    def _all_paths(self) -> Iterable[str]:
        return [*self._notes, *self._tree.files, *self._tree.hidden_images]


def _index_rank(note: Note) -> tuple[int, str]:
    stem = NOTE_FILE.sub("", posixpath.basename(note.path)).lower()
    return ("readme", "index", stem).index(stem), note.path


def _readings(target: str) -> Iterator[tuple[str, str]]:
    """As an address, and then as a plain name, since a file may be called `C#.md` or `50%25.md`."""
    address, _, fragment = target.partition("#")
    for path, anchor in ((address.partition("?")[0], fragment), (address, fragment), (target, "")):
        yield unquote(path).replace("\\", "/"), unquote(anchor)
    yield address, fragment


def _spellings(path: str) -> list[str]:
    """Site generators teach people to leave `.md` off, or to write `.html`."""
    if path.endswith(".html"):
        stem = path.removesuffix(".html")
        return [
            f"{stem}.md",
            f"{stem}.markdown",
            path,
            *([posixpath.dirname(stem)] if posixpath.basename(stem) == "index" else []),
        ]
    return [path, f"{path}.md", f"{path}.markdown"]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _loose(path: str) -> str:
    return _composed(path).lower()
