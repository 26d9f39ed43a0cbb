"""Settles the notes' titles, in view of each other and of the `titles` setting."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.text import title_key
from papernotes.facts.claims import claim, made_by
from papernotes.facts.title_parts import label_of, without_extras
from papernotes.facts.titles import Peeled, is_named_by_its_folder, reads_as_a_title
from papernotes.reading.model import Note, SetAside

_FEWEST_OF_A_TEMPLATE = 3


def with_bare_titles(notes: dict[SourcePath, Note]) -> dict[SourcePath, Note]:
    """Take off what is no title. This comes after the gate, so that no name or year in a heading publishes a diary."""
    texts = [note for note in notes.values() if note.kind == "paper" or is_named_by_its_folder(note.path)]
    uses = Counter(note.facts.title for note in texts)
    texts = [_without_heading(note, why) if (why := _why_no_title(note, uses)) else note for note in texts]
    labels = Counter(re.sub(r"\d+", "0", label_of(title)) for title in {note.title for note in texts})
    usual = {label for label, count in labels.items() if count >= _FEWEST_OF_A_TEMPLATE and count * 2 > labels.total()}
    bare = notes | {note.path: _bare(note, usual) for note in texts}
    for note in (each for each in bare.values() if each.parts):
        bare[note.path] = replace(note, parts=tuple(replace(each, note=_bare(each.note, set())) for each in note.parts))
    return bare


def _why_no_title(note: Note, uses: Counter[str]) -> str:
    """A short heading that other notes have too is their template's, unless they may all be on one paper."""
    if not (heading := note.facts.title) or note.declares("title"):
        return ""
    if heading == note.path.rpartition("/")[2]:
        return "it is the file's name"
    is_shared = uses[heading] > 1 and not reads_as_a_title(heading) and title_key(heading) not in title_key(note.path)
    has_a_rival = is_shared and any(map(reads_as_a_title, [note.file_facts.title, *note.other_titles]))
    return "other notes have it too" if has_a_rival or (is_shared and note.evidence.title_has_peers) else ""


def _without_heading(note: Note, why: str) -> Note:
    titles = [replace(each, given=None) for each in note.claims if each.field == "title" and each.value != note.title]
    bare = note.with_claims([*(each for each in note.claims if each.field != "title"), *titles])
    return _aside(bare, note, note.title, why)


def _bare(note: Note, usual_labels: set[str]) -> Note:
    label = label if re.sub(r"\d+", "0", label := label_of(note.title)) in usual_labels else ""
    rest = note.title.removeprefix(label)
    found = without_extras(rest) or Peeled(rest)
    if found.title == note.title or note.declares("title"):
        return note
    claims = [*claim("title", found.title), *found.claims]
    if not (heading := note.origin("title")):
        return note.with_file_claims(made_by("title in the file name", claims))
    others = [each for each in note.claims if each != heading]
    bare = note.with_claims(
        [*made_by(heading.rule, claims[:1], heading.line), *others, *made_by(heading.rule, claims[1:], heading.line)]
    )
    return _aside(bare, note, f"{label.strip(' :：')} {found.unread}".strip(), "it is no part of the title")


def _aside(note: Note, before: Note, text: str, why: str) -> Note:
    """Keep words of the heading that a note had before on its page, below the title."""
    heading = before.origin("title")
    kept = [SetAside(replace(heading, value=text), "subtitle", why)] if heading and text else []
    return replace(note, set_aside=(*note.set_aside, *kept))


def take_titles_from(source: str, papers: Sequence[Paper], notes: dict[SourcePath, Note]) -> None:
    """Give each note the title that its entry or its file's name has."""
    for paper, note in without_stated_titles(papers):
        title = note.file_facts.title if source == "file" else paper.listed_title
        if title and title != paper.facts.title:
            place, line = (paper.listings[0][0], paper.listings[0][1].line) if source == "index" else ("", 1)
            paper.add(made_by("'titles' setting", claim("title", title), line, path=place))
            paper.note = notes[note.path] = _aside(note, note, note.title, f'notes.toml says titles = "{source}"')


def without_stated_titles(papers: Sequence[Paper]) -> Iterator[tuple[Paper, Note]]:
    notes = ((paper, paper.note) for paper in papers if paper.note)
    return ((paper, note) for paper, note in notes if not (note.anchor or note.declares("title")))
