"""Turns the roles that might be others into questions: one for each large folder, and one for the rest."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from papernotes.catalogue.roles.roles import Kind, Role
from papernotes.common.doubts import Answer, Doubt, Setting
from papernotes.common.paths import SourcePath, count_by_folder
from papernotes.common.text import counted

_MEANINGS: dict[Kind, str] = {
    "paper": "a note on one paper",
    "digest": "notes on several papers, a section each",
    "index": "a list of papers",
    "page": "a plain page",
}
_FILES_OF_A_LARGE_FOLDER = 20


def doubts_about_roles(
    titles: Mapping[SourcePath, str], roles: Mapping[SourcePath, Role], every_file: Iterable[SourcePath]
) -> Iterator[Doubt]:
    """`every_file` has the withheld notes too, which an answer for a folder must not reach."""
    files_below = count_by_folder(every_file)
    for paths in _by_large_folder([path for path, role in roles.items() if role.or_else]):
        now = {kind: some for kind in _MEANINGS if (some := [path for path in paths if roles[path].kind == kind])}
        kinds = dict.fromkeys([*now, *filter(None, (roles[path].or_else for path in paths)), *_MEANINGS])
        answers = [Answer(_MEANINGS[kind], _settings(kind, paths, files_below)) for kind in kinds]
        if len(now) > 1:
            as_shown = [each for kind, some in now.items() for each in _settings(kind, some, files_below)]
            answers.insert(0, Answer("what each one's brackets say", as_shown))
        place = f" in {folder}/" if (folder := posixpath.commonpath(paths)) else ""
        what = paths[0] if len(paths) == 1 else f"each of these {counted(len(paths), 'file')}{place}"
        examples = [f"[{roles[path].kind}] " * (len(now) > 1) + f"{path}: {titles[path]}" for path in paths]
        yield Doubt(f"What is {what}?", paths, answers, examples, may_differ_by_file=True)


def _by_large_folder(paths: list[SourcePath]) -> Iterable[list[SourcePath]]:
    counts, groups = count_by_folder(paths), defaultdict(list)
    for path in paths:
        large = [folder for folder in _folders_above(path) if counts[folder] >= _FILES_OF_A_LARGE_FOLDER]
        groups[large[-1] if large else ""].append(path)
    return groups.values()


def _settings(kind: Kind, paths: list[SourcePath], files_below: Mapping[str, int]) -> list[Setting]:
    """Name each file by the outermost folder that holds none but these, or else by itself."""
    ours = count_by_folder(paths)
    patterns = dict.fromkeys(
        next((f"{folder}/" for folder in _folders_above(path) if ours[folder] == files_below[folder] > 1), path)
        for path in paths
    )
    return [Setting("type", kind, pattern) for pattern in patterns]


def _folders_above(path: str) -> Iterator[str]:
    return (path[:at] for at, char in enumerate(path) if char == "/")
