"""Resolves each ref of a note, and says what is wrong with those that lead nowhere."""

import difflib
import posixpath
from urllib.parse import unquote

from msgspec.structs import replace

from papernotes.catalogue.files import Files, Found
from papernotes.catalogue.identity import Identities
from papernotes.common.paths import IMAGE_FILE, SourcePath
from papernotes.common.problems import Problem
from papernotes.common.text import github_anchor, shorten
from papernotes.markdown.model import Ref
from papernotes.reading.model import Note
from papernotes.storage.model import NOT_A_NOTE

_NOWHERE = Found("missing")
_MOST_ANCHORS_TO_COMPARE = 300


class Linker:
    def __init__(self, files: Files, notes: dict[SourcePath, Note], identities: Identities) -> None:
        self._files, self._notes, self._identities = files, notes, identities
        self._anchors: dict[str, dict[str, str]] = {}

    def resolve(self, note: Note, ref: Ref) -> tuple[Found, Problem | None]:
        if ref.kind in ("mention", "citation"):
            cited = self._identities.cited(ref)
            return Found("note", cited.path) if cited and cited.path != note.path else _NOWHERE, None
        is_figure = ref.kind in ("figure", "embed")
        found = (
            self._files.find(ref.target, note.path, wiki=ref.kind in ("wikilink", "embed")) if ref.target else _NOWHERE
        )
        if found.kind == "note" and not found.path:
            found = found._replace(path=note.path)
        if found.kind == "file" and "/." in f"/{found.path}" and not (is_figure and IMAGE_FILE.search(found.path)):
            found = Found("private", found.path, remark="is hidden")
        if ref.kind == "figure" and found.kind == "folder":
            found = _NOWHERE
        problem = self._problem(note, ref, found, is_figure) if found.remark or found is _NOWHERE else None
        if found.kind == "note" and found.fragment:
            target = note if found.path == note.path else self._notes[SourcePath(found.path)]
            anchor = self._anchor(target, found.fragment)
            if not anchor and found.fragment not in ("top", "readme") and not found.fragment.startswith("^"):
                problem = self._missing_anchor(note, ref, target, found.fragment)
                found = _NOWHERE if target is note else found
            found = found._replace(fragment=anchor)
        return found, problem

    def advised(self, problem: Problem, missing: str) -> Problem:
        """With the file that was probably meant, which takes a while to find."""
        likely = self._files.likely(missing)
        return replace(problem, fix=f"did you mean '{_relative(likely, problem.path)}'?") if likely else problem

    def _problem(self, note: Note, ref: Ref, found: Found, is_figure: bool) -> Problem | None:
        if found.remark == NOT_A_NOTE:
            return None
        what = f"{'figure' if is_figure else 'link to'} '{shorten(unquote(ref.target), 200)}'"
        if found.kind == "private":
            return Problem(note.path, ref.line, "warning", "private-link", f"{what} is left out: it {found.remark}")
        if found.kind == "missing":
            fix = "copy it into the collection" if "outside" in found.remark else ""
            kind = "missing-figure" if is_figure else "broken-link"
            return Problem(note.path, ref.line, "warning", kind, f"{what} {found.remark or 'names no file'}", fix)
        fix = f"write '{_relative(found.path, note.path)}'"
        return Problem(
            note.path, ref.line, "warning", "inexact-link", f"{what} works here only: the file {found.remark}", fix
        )

    def _anchor(self, note: Note, fragment: str) -> str:
        """Wikilinks give a heading's words, and other tools spell its anchor a little differently."""
        if note.anchors not in self._anchors:
            anchors = note.anchors.split("\n")
            self._anchors[note.anchors] = {_loose(each): each for each in reversed(anchors)} | {
                each: each for each in anchors
            }
        known = self._anchors[note.anchors]
        return known.get(fragment) or known.get(_loose(fragment.removeprefix("user-content-")), "")

    def _missing_anchor(self, note: Note, ref: Ref, target: Note, fragment: str) -> Problem:
        anchors = target.anchors.split("\n", _MOST_ANCHORS_TO_COMPARE)[:_MOST_ANCHORS_TO_COMPARE]
        close = difflib.get_close_matches(github_anchor(fragment)[:100], anchors, n=1)
        fix = f"did you mean '#{close[0]}'?" if close else ""
        return Problem(
            note.path, ref.line, "warning", "broken-anchor", f"{target.path} has no heading '#{fragment}'", fix
        )


def _loose(anchor: str) -> str:
    return github_anchor(anchor).replace("-", "").replace("_", "").replace("\ufe0f", "")


def _relative(path: str, source: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}")
