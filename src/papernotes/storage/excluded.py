"""What `exclude` in a `notes.toml` names. In doubt about a pattern, every reading of it holds."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from papernotes.common.paths import composed
from papernotes.common.problems import Problem, RefusalError
from papernotes.project.folder import settings_folders_above
from papernotes.project.settings import FILE_NAME, line_of_text, load_settings
from papernotes.storage.git_patterns import compile_patterns


class _Exclusions:
    """Those of one file of settings. A pattern may start at that file's folder, or at its `source`."""

    def __init__(self, folder: Path, project: Path) -> None:
        self.file = folder / FILE_NAME
        try:
            settings, _ = load_settings(folder)
            self.unused = {written: compile_patterns(_readings(written))[0] for written in settings.exclude}
            if invalid := [written for written in settings.exclude if compile_patterns(_readings(written)[:1])[1]]:
                message = f"'{invalid[0]}' in exclude is not a pattern; write it as in .gitignore"
                raise RefusalError(f"{FILE_NAME}:{line_of_text(folder, invalid[0])}: error: {message}")
        except RefusalError as refusal:
            place = posixpath.relpath(folder.as_posix(), project.as_posix())
            raise RefusalError(f"{place}/{refusal}".removeprefix("./")) from None
        self._starts = {
            _loose(each.as_posix().rstrip("/")) + "/" for each in (folder, (folder / settings.source).resolve())
        }
        self._patterns = compile_patterns([each for written in settings.exclude for each in _readings(written)])[0]

    def covers(self, place: str) -> bool:
        paths = [place.removeprefix(start) for start in self._starts if place.startswith(start)]
        for written, patterns in list(self.unused.items()):
            if any(patterns.check_file(path).include is not None for path in paths):
                del self.unused[written]
        return any(map(self._patterns.match_file, paths))


class Excluded:
    """Every `notes.toml` above and inside the collection has a say, wherever the command was pointed."""

    def __init__(self, collection: Path, project: Path) -> None:
        self._collection, self._project = collection, project
        self._files: dict[Path, _Exclusions] = {}
        for folder in settings_folders_above(project):
            self.read(folder)
        # Settings that exclude this whole project have nothing to say of its parts.
        whole = _loose(project.as_posix()) + "/"
        self._files = {folder: each for folder, each in self._files.items() if not each.covers(whole)}
        for folder in (collection, *collection.parents):
            if folder.is_relative_to(project):
                self.read(folder)

    def read(self, folder: Path) -> None:
        if folder not in self._files and (folder / FILE_NAME).is_file() and _has_patterns(folder):
            self._files[folder] = _Exclusions(folder, self._project)

    def covers(self, root: Path, path: str) -> bool:
        """A folder's path ends in a slash."""
        if not self._files:
            return False
        place = _loose(f"{root.as_posix().rstrip('/')}/{path}")
        # Each is asked, so that each learns which of its patterns are of use.
        return sum(each.covers(place) for each in self._files.values()) > 0

    def unused(self) -> Iterator[Problem]:
        for folder, exclusions in self._files.items():
            path = posixpath.relpath(exclusions.file.as_posix(), self._collection.as_posix())
            for written in exclusions.unused if folder.is_relative_to(self._project) else ():
                message = f"'{written}' in exclude matches nothing, so it keeps nothing private"
                yield Problem(path, line_of_text(folder, written), "warning", "exclude", message, "mend or remove it")


def _has_patterns(folder: Path) -> bool:
    """Saves loading the pattern library. Settings that can't be read may have some."""
    try:
        return bool(load_settings(folder)[0].exclude)
    except RefusalError:
        return True


def _readings(written: str) -> list[str]:
    """As a pattern, and as a plain name like `[WIP] k.md`. `./scratch` and `scratch\\` mean the folder."""
    tidy = _loose(written).strip()
    unescaped = re.sub(r"\\(?=[\[\]#! ])", "", tidy)
    pattern = re.sub(r"^\./", "/", unescaped.replace("\\", "/"))
    return [pattern] if tidy.startswith("!") else [pattern, re.sub(r"[\[\]]|^[#!]", r"\\\g<0>", pattern)]


def _loose(text: str) -> str:
    return composed(text).lower()
