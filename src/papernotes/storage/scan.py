"""Lists a collection's files, and decides which may never be published."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from papernotes.common.paths import IMAGE_FILE, NOTE_FILE, THEME_FOLDERS, SourcePath, is_among_drafts
from papernotes.common.problems import Problem, RefusalError
from papernotes.project.settings import FILE_NAME
from papernotes.storage.ignored import Ignored, Rules, compile_patterns
from papernotes.storage.model import NOT_A_NOTE, Tree
from papernotes.storage.output import OWN_FILES

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

OTHER_FOLDERS = {"node_modules", "_site", "__pycache__", "site-packages", "_layouts", "_includes", "archetypes"}
_TEMPLATE_FOLDERS = {"templates", "_templates", "模板"}
_FIGURE_FOLDER = re.compile(
    r"\.?(?:gitbook|assets?|images?|imgs?|figures?|figs|pics|pictures|media|attachments|public)", re.IGNORECASE
)
TEMPLATE_FILE = re.compile(
    r"_*(?:(?:papers?|notes?|review|summary|reading|post|论文|笔记)[ _-]?)*(?:template|模板)_*\.(?:md|markdown)",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    r"(?i:licen[cs]e(?:[-_](?:mit|apache|cc|gpl|bsd|code|docs|content)[\w.-]*)?|copying|contributing|contributors|code[-_]of[-_]conduct"
    r"|(?:pull_request|issue)_template|copilot-instructions|claude\.local)(?i:\.(?:md|markdown|txt|rst))?"
    # In lower case these are the names of papers.
    r"|(?:AGENTS?|CLAUDE|SKILL)\.md"
)
_HOUSEKEEPING_AT_THE_TOP = re.compile(
    r"(?:GEMINI|QWEN|SECURITY|SUPPORT|CHANGELOG|NOTICE|CONVENTIONS)\.md|_(?:sidebar|navbar|coverpage)\.md"
)


def scan(
    collection: Path, project: Path, exclude: Sequence[str], *, drafts: bool = False
) -> tuple[Tree, list[Problem]]:
    scanner = _Scanner(collection, project, exclude, drafts)
    scanner.walk([("", scanner.ignored.above)])
    return scanner.tree, scanner.problems


def theme_files(project: Path, exclude: Sequence[str]) -> list[str]:
    """The user's templates and static files, less those that are private by the same rules as notes."""
    folders = [name for name in THEME_FOLDERS if (project / name).is_dir() and not (project / name).is_symlink()]
    if not folders:
        return []
    scanner = _Scanner(project, project, exclude, drafts=False)
    rules = scanner.ignored.above + scanner.ignored.rules_in("")
    scanner.walk([(f"{name}/", rules) for name in folders if not scanner.ignored.covers(f"{name}/", rules)])
    return sorted(scanner.tree.files)


def is_template(path: str) -> bool:
    *folders, name = path.lower().split("/")
    is_among_templates = not _TEMPLATE_FOLDERS.isdisjoint(folders) or folders[:1] == ["template"]
    return bool(NOTE_FILE.search(name) and (TEMPLATE_FILE.fullmatch(name) or is_among_templates))


def _compile_exclusions(exclude: Sequence[str]) -> "GitIgnoreSpec":
    """`./scratch` and `scratch\\` mean nothing to git, and whoever writes them means the folder."""
    patterns, invalid = compile_patterns([re.sub(r"^\./", "/", pattern.replace("\\", "/")) for pattern in exclude])
    if invalid:
        raise RefusalError(
            f"{FILE_NAME}:1: error: '{invalid[0]}' in exclude is not a pattern; write it as in .gitignore"
        )
    return patterns


class _Scanner:
    def __init__(self, collection: Path, project: Path, exclude: Sequence[str], drafts: bool) -> None:
        self.collection, self.drafts = collection, drafts
        self.ignored = Ignored(collection, project)
        self.excluded = _compile_exclusions(exclude) if exclude else None
        self.from_project = "".join(f"{part}/" for part in collection.relative_to(project).parts)
        self.tree = Tree(project.name)
        self.problems: list[Problem] = []
        self.symlinks: dict[SourcePath, str] = {}

    def walk(self, pending: list[tuple[str, Rules]]) -> None:
        while pending:
            pending += self._read_folder(*pending.pop())
        public = self.tree.files | {path for path in self.tree.notes if not is_among_drafts(path)}
        for path, target in self.symlinks.items():
            if target in public and bool(NOTE_FILE.search(target)) == bool(NOTE_FILE.search(path)):
                self._add_file(path, path.rpartition("/")[2])
            else:
                self.tree.private[path] = "is a symlink to something that isn't published"
        self.tree.notes.sort()

    def _read_folder(self, prefix: str, rules: Rules) -> list[tuple[str, Rules]]:
        folder = self.collection / prefix
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            self.problems.append(Problem(prefix or ".", 1, "error", "unreadable", f"can't be listed: {error.strerror}"))
            return []
        if prefix and (not OWN_FILES.isdisjoint(entries) or "pyvenv.cfg" in entries):
            self.tree.private[prefix[:-1]] = "is not part of the collection"
            return []
        if ".gitignore" in entries or ".git" in entries:
            rules += self.ignored.rules_in(prefix)
        is_hidden = prefix.startswith(".") or "/." in prefix
        below = []
        for name, entry in entries.items():
            path = SourcePath(prefix + name)
            is_folder = entry.is_dir(follow_symlinks=False)
            if reason := self._why_private(path, name, is_folder, is_hidden, rules):
                self.tree.private[path] = reason
            elif is_folder:
                below.append((path + "/", rules))
            elif entry.is_symlink() and not is_hidden:
                target = Path(os.path.realpath(entry.path))
                inside = target.is_relative_to(self.collection)
                self.symlinks[path] = target.relative_to(self.collection).as_posix() if inside else ""
            elif entry.is_file(follow_symlinks=False):
                if not is_hidden:
                    self._add_file(path, name)
                elif IMAGE_FILE.search(name) and any(map(_FIGURE_FOLDER.fullmatch, prefix.split("/"))):
                    self.tree.hidden_images.add(path)
        return below

    def _why_private(self, path: str, name: str, is_folder: bool, is_hidden: bool, rules: Rules) -> str:
        slashed = path + "/" if is_folder else path
        if not name.isascii() and re.search("[\ud800-\udfff]", name):
            shown = os.fsencode(path).decode(errors="replace")
            self.problems.append(
                Problem(shown, 1, "warning", "name", "is left out: its name is not UTF-8", "rename it")
            )
            return "has a name that is not UTF-8"
        if self.ignored.covers(slashed, rules):
            return "is ignored by git"
        if self.excluded and any(map(self.excluded.match_file, (slashed, self.from_project + slashed))):
            return "is excluded in notes.toml"
        if name.startswith(".") and (not is_folder or is_hidden or name.lower().startswith(".trash") or name == ".git"):
            return "is hidden"
        if is_folder and is_hidden and not any(map(_FIGURE_FOLDER.fullmatch, path.split("/"))):
            return "is hidden"
        return "is not part of the collection" if is_folder and name.lower() in OTHER_FOLDERS else ""

    def _add_file(self, path: SourcePath, name: str) -> None:
        lower = path.lower()
        is_housekeeping = _HOUSEKEEPING.fullmatch(name) or _HOUSEKEEPING_AT_THE_TOP.fullmatch(path)
        if is_housekeeping or (("template" in lower or "模板" in path) and is_template(path)):
            self.tree.private[path] = NOT_A_NOTE
        elif NOTE_FILE.search(name):
            self.tree.notes.append(path)
        elif not self.drafts and is_among_drafts(path):
            self.tree.private[path] = "is among the drafts"
        elif not os.access(self.collection / path, os.R_OK):
            self.tree.private[path] = "can't be read"
        else:
            self.tree.files.add(path)
