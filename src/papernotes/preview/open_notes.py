"""Remembers which note each page showed, so that a tab can follow one that is renamed or can't be built."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from papernotes.common.paths import SourcePath
from papernotes.reading.model import Note
from papernotes.site.plan import Plan

# The surest first. A rename often comes with a new title, and a move with new links.
_LIKENESSES: tuple[Callable[[Note], str], ...] = (
    lambda note: f"{note.facts.title} {note.excerpt} {note.anchors}",
    lambda note: note.facts.title,
    lambda note: note.excerpt,
    lambda note: posixpath.basename(note.path),
)


class _Shown(NamedTuple):
    note: Note
    others: frozenset[SourcePath]
    """The notes that there were then. None of them can be this one under a new name."""


class OpenNotes:
    def __init__(self) -> None:
        self._shown: dict[str, _Shown] = {}
        self._now: tuple[dict[str, Note], frozenset[SourcePath]] = {}, frozenset()

    def follow(self, plan: Plan) -> None:
        notes, paths = plan.views.catalogue.notes, self._now[1]
        at = {str(plan.addresses.pages[path]): note for path, note in notes.items()}
        self._now = at, paths if paths == notes.keys() else frozenset(notes)

    def remember(self, address: str) -> None:
        at, paths = self._now
        if address in at:
            self._shown[address] = _Shown(at[address], paths)

    def source_of(self, address: str) -> str:
        note = self._now[0].get(address) or (self._shown[address].note if address in self._shown else None)
        return note.path if note else ""

    def new_address(self, address: str) -> str:
        at, shown = self._now[0], self._shown.get(address)
        if not shown or address in at:
            return ""
        new = {place: note for place, note in at.items() if note.path not in shown.others}
        for likeness in _LIKENESSES:
            alike = [place for place, note in new.items() if likeness(note) == likeness(shown.note) != ""]
            if len(alike) == 1:
                return alike[0]
        return ""
