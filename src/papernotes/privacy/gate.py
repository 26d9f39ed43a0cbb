"""The one place that decides whether a file may be published. What it hasn't cleared stays out.

A file is judged twice: by its place, before anything reads it, and then by what the notes say.
"""

from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import Literal, Protocol

from papernotes.common.paths import IMAGE_FILE, MDX_FILE, NOTE_FILE, SourcePath
from papernotes.common.problems import Problem
from papernotes.privacy import names
from papernotes.privacy.reasons import Reason, Withheld

Policy = Literal["auto", "all", "marked"]
"""Which notes are published. `auto` is `marked` as soon as one note opts in."""


class WrittenMark(Protocol):
    @property
    def line(self) -> int: ...
    @property
    def written(self) -> str: ...


class ReadNote(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def private_mark(self) -> WrittenMark | None: ...
    @property
    def opts_in(self) -> bool: ...


def withheld_by(mark: WrittenMark) -> Withheld:
    return Withheld(Reason.MARKED if mark.written else Reason.LIKELY_DRAFT, mark.line, mark.written)


def judge_folder(path: str, *, drafts: bool) -> Reason | None:
    """Of a folder whose parent has passed."""
    parent, _, name = path.rpartition("/")
    if name.lower() in names.FOREIGN_FOLDERS:
        return Reason.FOREIGN
    if name == ".git" or name.lower().startswith(".trash"):
        return Reason.HIDDEN
    if is_hidden(parent) and (name.startswith(".") or not _is_among_figures(path)):
        return Reason.HIDDEN
    if parent.rpartition("/")[2] == "logseq" and name in ("bak", "version-files"):
        return Reason.BACKUP
    if not drafts and names.is_private_folder(name):
        return Reason.HIDDEN if is_hidden(path) else Reason.PRIVATE_FOLDER
    return None


def judge_file(path: str, *, drafts: bool) -> Reason | None:
    """Of a file whose folder has passed."""
    folder, _, name = path.rpartition("/")
    if name.startswith(".") or (is_hidden(folder) and not (IMAGE_FILE.search(name) and _is_among_figures(folder))):
        return Reason.HIDDEN
    if names.is_secret(name):
        return Reason.SECRET
    if names.is_backup(name):
        return Reason.BACKUP
    if not drafts and names.is_private_file(name):
        return Reason.PRIVATE_NAME
    if names.is_never_a_note(path):
        return Reason.HOUSEKEEPING
    if names.is_seldom_a_note(path):
        return Reason.UNLISTED
    # Copied as it is, it would show its comments, even if it is a draft.
    return Reason.MDX if MDX_FILE.search(name) else None


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def _is_among_figures(folder: str) -> bool:
    return any(map(names.FIGURE_FOLDER.fullmatch, folder.split("/")))


class Gate:
    def __init__(
        self,
        notes: Mapping[SourcePath, ReadNote],
        files: Mapping[SourcePath, Withheld | None],
        refused: Mapping[str, Reason],
        untracked: Set[str],
        policy: Policy,
        diary: Set[SourcePath] = frozenset(),
    ) -> None:
        """`notes` and `files` have passed by their place, and `refused` are the files and folders that haven't.

        Each of `files` comes with what its own text has against publishing it.
        """
        self.is_opt_in = policy == "marked" or (policy == "auto" and any(note.opts_in for note in notes.values()))
        verdicts = {path: self._judge_note(note, path in diary) for path, note in notes.items()} | dict(files)
        self._withheld = {path: Withheld(reason) for path, reason in refused.items() if path not in verdicts}
        self._cleared: set[str] = set()
        for path, verdict in verdicts.items():
            if withheld := verdict or (Withheld(Reason.UNTRACKED) if path in untracked else None):
                self._withheld[path] = withheld
            else:
                self._cleared.add(path)

    def admits(self, path: str) -> bool:
        return path in self._cleared

    def why_not(self, path: str) -> Withheld:
        """For a path that isn't admitted."""
        place = path
        while place:
            if withheld := self._withheld.get(place):
                return withheld
            place = place.rpartition("/")[0]
        return Withheld(Reason.UNKNOWN)

    @cached_property
    def notes_left_out(self) -> dict[str, Withheld]:
        """Without the Markdown that nobody would take for a note, such as a licence."""
        return {
            path: withheld
            for path, withheld in sorted(self._withheld.items())
            if (NOTE_FILE.search(path) or MDX_FILE.search(path))
            and withheld.reason not in (Reason.HOUSEKEEPING, Reason.HIDDEN, Reason.FOREIGN)
        }

    def doubts(self) -> Iterator[Problem]:
        for path, withheld in self.notes_left_out.items():
            if withheld.reason is Reason.LIKELY_DRAFT:
                fix = "write 'draft: true' or 'draft: false' in its front matter"
                yield Problem(path, 1, "warning", "draft", f"is left out: it {withheld}", fix)

    @property
    def unmarked(self) -> int:
        """How many notes are left out only because others opt in."""
        return sum(each.reason is Reason.NOT_OPTED_IN for each in self.notes_left_out.values())

    def _judge_note(self, note: ReadNote, is_daily: bool) -> Withheld | None:
        if (mark := note.private_mark) and mark.written:
            return withheld_by(mark)
        if is_daily and not note.opts_in:
            return Withheld(Reason.DAILY)
        if note.kind == "withheld" and not mark:
            return Withheld(Reason.BROKEN)
        if self.is_opt_in and not note.opts_in:
            return Withheld(Reason.NOT_OPTED_IN)
        return withheld_by(mark) if mark else None
