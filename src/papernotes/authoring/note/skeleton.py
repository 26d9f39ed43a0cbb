"""What a new note starts from: the collection's template, or else what most of its notes have in common."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from papernotes.authoring.note.front import ADDRESS_KEYS
from papernotes.authoring.note.header import Line, is_label_heading, read_lines
from papernotes.common.decoding import read_text
from papernotes.common.paths import SourcePath
from papernotes.common.problems import NoteError, RefusalError
from papernotes.facts.fields import Labels
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.front_matter import split_front_matter
from papernotes.privacy.names import TEMPLATE_FILE, is_template
from papernotes.privacy.reasons import NOT_NOTES
from papernotes.project.folder import Project
from papernotes.reading.blocks import HEADING
from papernotes.reading.comments import remove_comments
from papernotes.reading.fences import fenced_lines
from papernotes.reading.model import Note
from papernotes.reading.note import read_note
from papernotes.storage.model import Tree

_SAMPLES = 40
_PLAIN_KEYS = ("title", "authors", "venue", "link", "date")


class Skeleton(NamedTuple):
    keys: dict[str, Any]
    lines: list[Line]
    is_toml: bool = False
    line_end: str = "\n"


def find_template(project: Project, tree: Tree, folder: str) -> Path | None:
    """The one nearest to the new note. In a folder of many, one named for papers or notes."""
    paths = [path for path, reason in tree.refused.items() if reason in NOT_NOTES and is_template(path)]
    paths = [path for path in paths if not re.search(r"(?i)(?:issue|request)_template|readme", path)]
    files = [project.collection / path for path in paths]
    files += [
        file for file in sorted(project.folder.glob("templates/*.md")) if file not in files and not file.is_symlink()
    ]
    named = [
        file for file in files if TEMPLATE_FILE.fullmatch(file.name) or re.search("(?i)paper|note|论文|笔记", file.stem)
    ]
    home = (project.collection / folder).as_posix()

    def distance(file: Path) -> tuple[int, bool, Path]:
        return (
            posixpath.relpath(file.parent.as_posix(), home).count("/") + (file.parent.as_posix() != home),
            "paper" not in file.stem.lower(),
            file,
        )

    return min(named or (files if len(files) == 1 else []), key=distance, default=None)


def of_template(file: Path, project: Project, labels: Labels) -> Skeleton:
    # `{{title}}` is a mapping to YAML, and every known key is filled anyway.
    text = re.sub(r"(?m)^([\w-]+:) *[\"']?\{\{.*$", r"\1", read_text(file))
    # With a title in the front matter, a first heading is read as the section that it is.
    text = re.sub(r"(?im)^(title:) *$", r"\1 Untitled", text) if text.startswith("---") else text
    try:
        return _whole(
            text,
            read_note(SourcePath("template.md"), text.encode(), project.settings.reading, drafts=True)[0],
            file,
            labels,
        )
    except NoteError as error:
        raise RefusalError(f"{file}:{error.line}: error: {error.message}; mend this template") from None


def of_notes(notes: Sequence[Note], collection: Path, labels: Labels) -> Skeleton:
    if not notes:
        return Skeleton(dict.fromkeys(_PLAIN_KEYS, ""), [])
    samples = []
    for note in notes[:: max(len(notes) // _SAMPLES, 1)]:
        file = collection / note.path
        samples.append(_whole(read_text(file), note, file, labels, keep_comments=False))
    shapes = [
        (bool(each.keys), *((line.kind, line.field) for line in each.lines if line.kind != "other")) for each in samples
    ]
    typical = samples[shapes.index(Counter(shapes).most_common(1)[0][0])]
    return typical._replace(
        keys=_shared_keys(typical, samples, labels),
        lines=[*_header(typical.lines, labels), *_shared_headings(samples, labels)],
    )


def _whole(text: str, note: Note, file: Path, labels: Labels, *, keep_comments: bool = True) -> Skeleton:
    front = split_front_matter(text)
    body = front.body if keep_comments else remove_comments(front.body).text
    line_end = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
    return Skeleton(front.values, read_lines(body, note, labels), text.lstrip().startswith("+++"), line_end)


def _shared_keys(typical: Skeleton, samples: list[Skeleton], labels: Labels) -> dict[str, Any]:
    """A value that we can't work out is kept only if it is the same everywhere, as a layout is."""
    peers = [sample.keys for sample in samples if sample.keys]
    keys = {}
    for key, value in typical.keys.items():
        values = [peer[key] for peer in peers if key in peer]
        is_constant = all(each == value for each in values) and (
            len(values) > 1 or label_key(key) in ("layout", "type")
        )
        if len(values) * 2 > len(peers):
            is_example = labels.field(key) not in ("", "tags") or label_key(key) in ADDRESS_KEYS
            keys[key] = value if is_constant or is_example else [] if isinstance(value, list) else ""
    return keys


def _header(lines: list[Line], labels: Labels) -> list[Line]:
    """None of the note's own words are kept."""
    last = max((at for at, line in enumerate(lines) if line.kind != "other"), default=-1)
    kept = [
        line
        for line in lines[: last + 1]
        if line.kind != "other" or not line.text.strip(" >") or is_label_heading(line.text, labels)
    ]
    return [line for before, line in pairwise([Line("other", ""), *kept]) if line.text.strip() or before.text.strip()]


def _shared_headings(samples: list[Skeleton], labels: Labels) -> list[Line]:
    places: dict[str, list[float]] = {}
    spellings: dict[str, Counter[str]] = {}
    for sample in samples:
        fenced = fenced_lines("\n".join(line.text for line in sample.lines))
        headings = {
            label_key(found[2]): line.text.strip()
            for at, line in enumerate(sample.lines)
            if line.kind == "other"
            and at not in fenced
            and (found := HEADING.fullmatch(line.text))
            and not is_label_heading(line.text, labels)
        }
        for position, (name, written) in enumerate(headings.items()):
            places.setdefault(name, []).append(position / len(headings))
            spellings.setdefault(name, Counter())[written] += 1
    shared = sorted(
        (name for name in places if len(places[name]) * 2 > len(samples)),
        key=lambda name: sum(places[name]) / len(places[name]),
    )
    return [Line("other", text) for name in shared for text in ("", spellings[name].most_common(1)[0][0])]
