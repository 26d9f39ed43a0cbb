"""Settles the notes' titles, in view of each other and of the `titles` setting."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.text import title_key, words
from papernotes.facts.claims import Claim, claim, made_by
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.resolver import all_hold
from papernotes.facts.title_parts import may_name_a_paper, usual_label, without_extras
from papernotes.facts.titles import reads_as_a_title
from papernotes.reading.model import Note, SetAside


def with_bare_titles(notes: dict[SourcePath, Note]) -> dict[SourcePath, Note]:
    """Take off what is no title. This comes after the gate, so that no name or year in a heading publishes a diary."""
    texts = [note for note in notes.values() if note.kind == "paper"]
    uses, named = Counter(note.facts.title for note in texts), {title_key(note.file_facts.title) for note in texts}
    texts = [_without_heading(note) if _is_no_title(note, uses, named) else note for note in texts]
    label = usual_label({note.title for note in texts})
    bare = notes | {note.path: _bare(note, label) for note in texts}
    for note in (each for each in bare.values() if each.parts):
        parts = (replace(each, note=_bare(each.note)) for each in note.parts)
        bare[note.path] = replace(note, parts=tuple(parts))
    return bare


def _is_no_title(note: Note, uses: Counter[str], named: set[str]) -> bool:
    """A heading that other notes have too may be a template's, or be left from the note that this was copied from."""
    heading, name = note.facts.title, note.file_facts.title
    if note.declares("title"):
        return False
    if uses[heading] < 2 or title_key(heading) in title_key(note.path):
        return heading == note.path.rpartition("/")[2]
    if may_name_a_paper(heading):
        return title_key(heading) in named and reads_as_a_title(name) and titles_conflict(name, heading)
    return note.evidence.title_has_peers or any(map(reads_as_a_title, [name, *note.other_titles]))


def _without_heading(note: Note) -> Note:
    titles = [replace(each, given=None) for each in note.claims if each.field == "title" and each.value != note.title]
    bare = _aside(note, "it is a template's, another note's, or the file's name", heading=note.title)
    return bare.with_claims([*(each for each in note.claims if each.field != "title"), *titles])


def _bare(note: Note, label: str = "") -> Note:
    found = without_extras(note.title, label)
    if found.title == note.title or note.declares("title"):
        return note
    if heading := note.origin("title"):
        claims = [replace(each, value=found.title) if each == heading else each for each in note.claims]
        bare = note.with_claims([*claims, *made_by(heading.rule, found.said.claims, heading.line)])
    else:
        bare = note.with_file_claims(
            made_by("title in the file name", [*claim("title", found.title), *found.said.claims])
        )
    is_shown = found.said.is_whole and all_hold(found.said.claims, bare.facts if heading else bare.file_facts)
    before = "" if is_shown and words(found.before) and not label else found.before
    return _aside(bare, "it is no part of the title", kicker=before, subtitle="" if is_shown else found.after)


def _aside(note: Note, why: str, **texts: str) -> Note:
    """Keep words that came with a note's title on its page."""
    said = note.origin("title") or Claim("title", "", rule="file name")
    kept = [SetAside(replace(said, value=text), place, why) for place, text in texts.items() if text]
    return replace(note, set_aside=(*note.set_aside, *kept))


def take_titles_from(source: str, papers: Sequence[Paper], notes: dict[SourcePath, Note]) -> None:
    """Give each note the title that its entry or its file's name has."""
    for paper, note in without_stated_titles(papers):
        title = note.file_facts.title if source == "file" else paper.listed_title
        if title and title != paper.facts.title:
            place, line = (paper.listings[0][0], paper.listings[0][1].line) if source == "index" else ("", 1)
            paper.add(made_by("'titles' setting", claim("title", title), line, path=place))
            paper.note = notes[note.path] = _aside(
                note, f'notes.toml says titles = "{source}"', subtitle=note.facts.title
            )


def without_stated_titles(papers: Sequence[Paper]) -> Iterator[tuple[Paper, Note]]:
    notes = ((paper, paper.note) for paper in papers if paper.note)
    return ((paper, note) for paper, note in notes if not (note.anchor or note.declares("title")))
