"""Tells the preview when to look again, and which files were touched."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from papernotes.privacy.names import FOREIGN_FOLDERS
from papernotes.storage.cache import cache_folder
from papernotes.storage.output import OWN_FILES

# Reading a file raises events too, and a build that answered those would never rest.
_CHANGES = (
    events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent, events.FileMovedEvent,
    events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
)  # fmt: skip
_EDITORS_OWN_FILE = re.compile(r"~$|\.(?:sw[a-p]|swx|tmp|bak|crswap)$|^\.#|^#.*#$|^\d{4}$|___jb_\w+___$")
_NEVER_NOTES = {*FOREIGN_FOLDERS, ".git", ".obsidian", ".venv", ".idea", ".vscode"}


class _ChangeHandler(events.FileSystemEventHandler):
    def __init__(self, folder: Path, on_change: Callable[[Path], None]) -> None:
        self._folder, self._on_change, self._cache = folder, on_change, cache_folder()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # An atomic save is a move, with the note as its destination only.
        for written in (event.src_path, event.dest_path) if isinstance(event, _CHANGES) else ():
            if written and self._matters(path := Path(os.fsdecode(written)), event.is_directory):
                self._on_change(path)

    def _matters(self, path: Path, is_folder: bool) -> bool:
        if not path.is_relative_to(self._folder) or path.is_relative_to(self._cache):
            return False
        inside = path.relative_to(self._folder)
        if inside.parts[-3:] == (".git", "info", "exclude"):
            return True
        if not _NEVER_NOTES.isdisjoint(inside.parts) or (not is_folder and _EDITORS_OWN_FILE.search(path.name)):
            return False
        is_output = any((self._folder / folder / name).exists() for folder in inside.parents[:-1] for name in OWN_FILES)
        return not is_output and (is_folder or not path.name.startswith(".") or path.name == ".gitignore")


@contextmanager
def watching(folder: Path, on_change: Callable[[Path], None], *, poll: bool) -> Iterator[bool]:
    """Gives whether it polls, which it also does when the system has no watches left."""

    def started(observer: BaseObserver) -> BaseObserver:
        observer.schedule(_ChangeHandler(folder, on_change), str(folder), recursive=True)
        observer.start()
        return observer

    try:
        observer = started(PollingObserver(timeout=0.5) if poll else Observer())
    except OSError:
        observer, poll = started(PollingObserver(timeout=0.5)), True
    try:
        yield poll
    finally:
        observer.stop()
        observer.join()
