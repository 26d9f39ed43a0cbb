"""Works out a move by trial: the collection is read as it would be, and what the move would lose is put right."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from papernotes.authoring.changes import Changes
from papernotes.authoring.moving.journal import Move
from papernotes.authoring.moving.keys import Value, set_keys
from papernotes.authoring.moving.links import LinkFollower
from papernotes.authoring.moving.refiling import refile
from papernotes.authoring.placing import Choice
from papernotes.authoring.saving import content_of
from papernotes.authoring.typed_file import TypedFile
from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.model import Paper
from papernotes.common.doubts import Setting
from papernotes.common.paths import NOTE_FILE, SourcePath, composed
from papernotes.common.problems import NoteError, RefusalError
from papernotes.facts.fields import Labels
from papernotes.facts.titles import read_file_name
from papernotes.pipeline.load import load_catalogue
from papernotes.project.folder import Project
from papernotes.project.settings import FILE_NAME
from papernotes.site.addresses import Addresses
from papernotes.storage.model import Trial

_NOT_PLAIN = re.compile(rb"[^a-z0-9]")
_NAME_A_PAPER = ("id", "title", "arxiv", "doi")
_FOLLOW_THE_FOLDER = ("venue", "year", "date")


class Planner:
    def __init__(self, project: Project, old: SourcePath, new: SourcePath) -> None:
        self._project, self._old, self._new = project, old, new
        self._before = load_catalogue(project)
        self._paper = self._before.paper_of.get(old)
        self._originals: dict[SourcePath, bytes] = {}
        self._files: dict[SourcePath, TypedFile] = {}
        """Those that the move may change."""
        self._front_matter_ends: dict[SourcePath, int] = {}
        self._last_trial: tuple[Trial, Catalogue] | None = None
        self._refiled_lines: Collection[tuple[str, int]] = ()
        self._read_all()
        if old not in self._files:
            raise RefusalError(f"error: {project.prefix}{old} is not a note that can be read; see `notes check`")
        self.said: list[str] = []
        """What the user should know, beyond which files change."""

    def plan(self, choice: Choice) -> Move:
        new_id = self._refile(choice) if choice.name else ""
        follower = LinkFollower(self._project.collection, self._before, self._tried(), {self._old: self._new})
        for path, file in self._files.items():
            now_in = self._new if path == self._old else path
            file.text = follower.followed(file.text, path, now_in, self._front_matter_ends[path])
        self._keep(dict(self._lost_facts(self._tried(), new_id)))
        self._keep(dict(self._lost_names(self._tried())))
        self._check(self._tried())
        prefix, edits = self._project.prefix, self._edits()
        edited = {prefix + path: (self._originals[path], content) for path, content in edits.items()}
        return Move(prefix + self._old, prefix + self._new, edited | self._settings)

    def _read_all(self) -> None:
        """Read every note, the withheld ones too, since their links matter as much to their author."""
        signs = self._signs_of_a_link()
        for path in sorted({*self._before.tree.notes, *self._before.gate.notes_left_out}):
            file = self._project.collection / path
            with suppress(OSError, UnicodeDecodeError, NoteError):
                if not file.is_symlink() and NOTE_FILE.search(path):
                    self._originals[SourcePath(path)] = content = file.read_bytes()
                    letters = content.lower().replace(b"\0", b"")  # UTF-16 has a zero beside each.
                    if path == self._old or any(sign in letters for sign in signs):
                        self._take(SourcePath(path), content)

    def _signs_of_a_link(self) -> set[bytes]:
        """List texts of which a note must have one, for the move to change where a link or a citation in it leads.

        Each is a run of ASCII letters or digits, which no address escapes. An empty one is in every note.
        """
        names = [NOTE_FILE.sub("", posixpath.basename(path)) for path in (self._old, self._new)]
        if self._old in self._before.files.folder_indexes.values() or {"readme", "index"} & {*map(str.lower, names)}:
            return {b""}  # A link to a folder's own note may be as little as `..`.
        names += filter(None, [self._paper.facts.title, self._paper.facts.id]) if self._paper else ()
        return {b"@", *(max(_NOT_PLAIN.split(composed(name).encode().lower()), key=len) for name in names)}

    def _take(self, path: SourcePath, content: bytes) -> None:
        file = TypedFile(content)
        self._front_matter_ends[path], self._files[path] = _end_of_front_matter(file), file

    def _edits(self) -> dict[SourcePath, bytes]:
        contents = ((path, file.content()) for path, file in self._files.items())
        return {path: content for path, content in contents if content != self._originals[path]}

    def _tried(self) -> Catalogue:
        contents = self._edits()
        contents.pop(self._old, None)
        contents[self._new] = self._files[self._old].content()
        keys = self._before.tree.keys.get(self._old, {}) if self._settings and self._old in self._before.notes else {}
        trial = Trial(self._old, self._new, contents, keys)
        if not self._last_trial or self._last_trial[0] != trial:
            self._last_trial = trial, load_catalogue(self._project, trial)
        return self._last_trial[1]

    def _refile(self, choice: Choice) -> str:
        if not self._paper:
            raise RefusalError(f"error: {self._old} is no published note on one paper, so it has no category")
        changes = Changes(self._project, self._before)
        place = changes.placer.place(choice, self._paper.facts, needs_index=False)
        if place.category in self._paper.categories:
            self.said.append(f"It is under {place.name} already.")
            return ""
        follower = LinkFollower(self._project.collection, self._before, self._before, {})
        new_id, self._refiled_lines = refile(changes, self._paper, place, follower.followed)
        for path, file in changes.index_files.items():
            self._take(path, file.content())
        note = self._paper.note
        assert note
        keys: dict[str, Value] = {"id": new_id} if new_id != self._paper.facts.id else {}
        is_filed_by_the_index = place.gives_category and not note.facts.categories
        self._set(keys if is_filed_by_the_index else {**keys, "categories": place.name})
        self.said.append(f"Filed under {place.name}" + (f" as {new_id}." if keys else "."))
        return new_id

    def _lost_facts(self, after: Catalogue, new_id: str) -> Iterator[tuple[str, Value]]:
        """Yield the keys that make up for what the note's old path told of it."""
        if self._before.gate.admits(self._old):
            if self._before.notes[self._old].kind == "paper" and self._new not in after.paper_of:
                yield "type", "paper"
        elif after.gate.admits(self._new):
            yield "draft", True
        paper = after.paper_of.get(self._new)
        was = self._paper.facts if self._paper else read_file_name(self._old)
        now = paper.facts if self._paper and paper else read_file_name(self._new)
        own = set(map(self._labels.field, self._files[self._old].front_matter().values))
        for field in (*_NAME_A_PAPER, *_FOLLOW_THE_FOLDER):
            value, other = getattr(was, field), getattr(now, field)
            is_lost = value != other if field in _NAME_A_PAPER else not other
            is_meant = (field == "id" and new_id) or (field == "title" and self._is_retitled(paper))
            if value and is_lost and not is_meant and field not in own:
                yield field, value

    def _is_retitled(self, paper: Paper | None) -> bool:
        """Say whether the file's name was the title, as in Obsidian, and nothing else hangs on that."""
        if not (self._paper and paper):
            return True
        name = NOTE_FILE.sub("", posixpath.basename(self._old))
        return self._paper.facts.title == name and len(paper.listings) >= len(self._paper.listings)

    def _lost_names(self, after: Catalogue) -> Iterator[tuple[str, Value]]:
        """Yield the keys that keep the names by which others know the note: its citation key and its address."""
        paper = after.paper_of.get(self._new)
        if (
            self._paper
            and paper
            and (key := self._before.citation_keys[self._paper.whole]) != after.citation_keys[paper.whole]
        ):
            yield "citekey", key
        if self._old in self._before.notes and self._new in after.notes:
            was, now = Addresses(self._before, ()).pages[self._old], Addresses(after, ()).pages[self._new]
            listed = self._files[self._old].front_matter().values.get("redirect_from") or []
            earlier = [listed] if isinstance(listed, str) else listed
            if was != now:
                yield "redirect_from", [each for each in dict.fromkeys([*earlier, f"/{was}"]) if each != f"/{now}"]

    def _keep(self, keys: Mapping[str, Value]) -> None:
        self._set(keys)
        if "draft" in keys:
            self.said.append("Its old place kept it private, so it now says 'draft: true'. Remove that to publish it.")
        if kept := [key for key in keys if key not in ("draft", "redirect_from")]:
            self.said.append(f"Its front matter keeps what came from its old place: {', '.join(kept)}.")

    def _set(self, keys: Mapping[str, Value]) -> None:
        file = self._files[self._old]
        spelled = {self._labels.field(key) or key.lower(): key for key in file.front_matter().values}
        usual = {"categories": "category"}
        set_keys(file, self._old, {spelled.get(key) or usual.get(key, key): value for key, value in keys.items()})
        self._take(self._old, file.content())

    def _check(self, after: Catalogue) -> None:
        gate = self._before.gate
        for path in filter(after.gate.admits, (*after.notes, *after.tree.files)):
            if not gate.admits(self._old if path == self._new else path):
                raise RefusalError(f"error: the move would publish {path}, which {gate.why_not(path)}; mark it first")
        ids = {path: paper.facts.id for path, paper in after.paper_of.items()}
        for path, paper in self._before.paper_of.items():
            if path != self._old and ids.get(path, paper.facts.id) != paper.facts.id:
                raise RefusalError(f"error: the move would change the id of {path}; number the index's entries first")
        for path, paper in after.paper_of.items():
            was = self._before.paper_of.get(path)
            if was and path != self._old and _category_names(was) != _category_names(paper):
                self.said.append(
                    f"{self._project.prefix}{path} is now under {_category_names(paper) or 'no category'}."
                )
        if gate.admits(self._old) and not after.gate.admits(self._new):
            self.said.append(f"It is no longer published: it {after.gate.why_not(self._new)}.")
        follower = LinkFollower(self._project.collection, self._before, after, {self._old: self._new})
        for file, line in dict.fromkeys(each for each in follower.stranded() if each not in self._refiled_lines):
            self.said.append(f"{self._project.prefix}{file}:{line}: warning: this link can't follow; mend it by hand")

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self._project.settings.reading.labels)

    @cached_property
    def _settings(self) -> dict[str, tuple[bytes, bytes]]:
        """Give the edit of `notes.toml`, if that names the note: in the menu, say, or as a table of `[files]`."""
        before = content_of(self._project.folder / FILE_NAME) or b""
        settings, prefix = TypedFile(before), self._project.prefix
        old, new = (Setting("", "", path).table(prefix) for path in (self._old, self._new))
        pairs = [(old, new), (old[1:], new[1:]), (prefix + self._old, prefix + self._new), (self._old, self._new)]
        for was, now in pairs:
            for quote in "\"'":
                settings.text = settings.text.replace(f"{quote}{was}{quote}", f'"{now}"')
        return {FILE_NAME: (before, settings.content())} if settings.content() != before and old != new else {}


def _category_names(paper: Paper) -> str:
    return ", ".join(category.name for category in paper.categories)


def _end_of_front_matter(file: TypedFile) -> int:
    return sum(len(line) for line in file.text.splitlines(keepends=True)[: file.front_matter().first_line - 1])
