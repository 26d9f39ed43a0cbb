"""Rewrites the links, embeds and citations of a text so that each leads after a move to where it led before."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.links.files import Found, LinkFault
from papernotes.catalogue.model import Paper
from papernotes.common.paths import NOTE_FILE, SourcePath, names_a_figure, relative_path
from papernotes.markdown.source import Edit, Source
from papernotes.markdown.targets import Target, is_an_example, targets_in

_ON_GITHUB = re.compile(r"https?://.*?/(?:(?:blob|tree|raw)|(?<=content\.com/)[^/]+/[^/]+)/(?:refs/heads/)?[^/]+/")
_AFTER_THE_PATH = re.compile(r"(?:\?[\w=&]*)?(?:#(?![^#]*\.md$).*)?$")


class LinkFollower:
    def __init__(self, collection: Path, before: Catalogue, after: Catalogue, moved: dict[str, str]) -> None:
        self._collection, self._before, self._after, self._moved = collection, before, after, moved

    def followed(self, text: str, path: str, now_in: str, front_matter_end: int = 0) -> str:
        """Return a text that was in the file `path`, as it must be in `now_in`."""
        source, edits = Source(text), list[Edit]()
        for target in sorted(targets_in(source, front_matter_end)):
            is_free = not edits or edits[-1].end <= target.start
            typed = self._key(target.typed) if target.form == "key" else self._link(target, path, now_in)
            if typed and is_free and not is_an_example(source, target):
                edits.append(Edit(target.start, target.end, typed))
        return source.edited(edits).text

    def stranded(self) -> Iterator[tuple[str, int]]:
        """Yield the file and the line of each link on the site that has come to lead elsewhere."""
        for path, note in self._before.notes.items():
            now_in = SourcePath(self._now(path))
            if now_in in self._after.notes:
                reached = {found.path for found in self._after.targets[now_in] if found.kind != "missing"}
                for ref, found in zip(note.refs, self._before.targets[path], strict=True):
                    if found.kind in ("note", "file") and ref.line and self._now(found.path) not in reached:
                        yield now_in, ref.line

    def _now(self, path: str) -> str:
        return self._moved.get(path, path)

    def _key(self, key: str) -> str:
        was = self._before.bibliography.find(key)
        paper = was and was.note and self._after.paper_of.get(SourcePath(self._place_now(was)))
        if not (was and paper) or self._after.bibliography.find(key) is paper:
            return ""
        is_by_id = key.lower() == was.facts.id.lower() and self._after.bibliography.find(paper.facts.id) is paper
        return paper.facts.id if is_by_id else self._after.citation_keys[paper.whole]

    def _place_now(self, paper: Paper) -> str:
        assert paper.note
        return self._now(paper.note.path) + paper.note.place.removeprefix(paper.note.path)

    def _link(self, target: Target, path: str, now_in: str) -> str:
        """Return what must be typed in a target's place, or nothing if it may stay."""
        is_wiki = target.form == "wikilink"
        was = self._before.files.find(target.meant, path, wiki=is_wiki)
        if target.typed.startswith("#") or not self._is_meant(was, target):
            return ""
        goal = self._now(was.path)

        def leads_there(candidate: Target) -> bool:
            found = self._after.files.find(candidate.meant, now_in, wiki=is_wiki)
            return found.path == goal and found.fault in (None, was.fault)

        if leads_there(target):
            return ""
        rest = target.typed[target.typed.index("#") :] if is_wiki and was.fragment else ""
        rest = rest if is_wiki or not (after := _AFTER_THE_PATH.search(target.typed)) else after[0]
        written = target.typed.removesuffix(rest)
        spellings = _names(written, goal) if is_wiki else self._paths(target, written, goal, now_in)
        candidates = [target._replace(typed=each + rest) for each in spellings]
        return next(filter(leads_there, candidates), candidates[-1]).typed

    def _is_meant(self, found: Found, target: Target) -> bool:
        """Say whether a target names a file, or one that is yet to be made, and is not prose that looks like a link."""
        if found.kind == "web" or found.fault is LinkFault.OUTSIDE or (found.kind == "note" and not found.path):
            return False
        if found.kind in ("note", "file", "folder"):
            return target.form != "value" or not found.fault
        is_planned = target.form not in ("wikilink", "value") and (
            NOTE_FILE.search(found.path) or names_a_figure(found.path)
        )
        return bool(is_planned) or (found.kind == "private" and _exists(self._collection / found.path))

    def _paths(self, target: Target, written: str, goal: str, now_in: str) -> list[str]:
        """List the ways to write a path, with that which is most like the old one first."""
        ending = ".html" if written.endswith(".html") else "" if "." not in posixpath.basename(written) else None
        paths = [*([NOTE_FILE.sub(ending, goal)] if ending is not None else []), goal]
        if written.endswith("/"):
            paths[0] = posixpath.dirname(goal)
        if address := _ON_GITHUB.match(written):
            folder = self._before.repository.folder if self._before.repository else ""
            return [address[0] + target.spelled(folder + goal)]
        if written.startswith("/"):
            return ["/" + target.spelled(each) for each in paths]
        relative = [relative_path(each, now_in) for each in paths]
        dot = "./" if written.startswith("./") and not relative[0].startswith(".") else ""
        return [
            dot + target.spelled(each) + "/" * (written.endswith("/") and each != relative[-1]) for each in relative
        ]


def _names(written: str, goal: str) -> list[str]:
    """List the names by which a wikilink may call a file: the shortest first, unless it gave a path."""
    parts = (goal if NOTE_FILE.search(written.strip()) else NOTE_FILE.sub("", goal)).split("/")
    shortest = len(parts) - 1 if "/" not in written else 0
    return [*("/".join(parts[start:]) for start in range(shortest, -1, -1)), "/" + "/".join(parts)]


def _exists(file: Path) -> bool:
    try:
        return file.exists()
    except (OSError, ValueError):  # Prose may be too long for a name.
        return False
