"""Applies the `titles` setting, and finds the notes whose heading may be no title."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from papernotes.catalogue.model import Paper
from papernotes.common.doubts import Answer, Doubt, Setting
from papernotes.common.paths import SourcePath
from papernotes.common.text import counted, title_key, words
from papernotes.facts.citation import read_citation
from papernotes.facts.claims import claim, made_by
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.titles import as_a_title, reads_as_a_title
from papernotes.reading.model import Note, SetAside


def take_titles_from(source: str, papers: Sequence[Paper], notes: dict[SourcePath, Note]) -> None:
    """Give each note the title that its entry or its file's name has, and keep its heading on its page."""
    for paper, note in _without_stated_titles(papers):
        if (title := _title_by(source, paper, note)) and title != paper.facts.title:
            place = paper.listings[0][0] if source == "index" else ""
            line = paper.listings[0][1].line if source == "index" else 1
            paper.add(made_by("'titles' setting", claim("title", title), line, path=place))
            if heading := note.origin("title"):
                set_aside = SetAside(heading, "subtitle", f'notes.toml says titles = "{source}"')
                paper.note = notes[note.path] = replace(note, set_aside=(*note.set_aside, set_aside))


def doubts_about_titles(papers: Sequence[Paper]) -> Iterator[Doubt]:
    noted = list(_without_stated_titles(papers))
    uses = Counter(note.title for _, note in noted)
    found, sources = {}, set()
    for paper, note in noted:
        if paper.facts.title != note.title:
            continue
        for source in ("text", "index", "file"):
            if title := _title_by(source, paper, note):
                break
        if _is_a_rival(title, note, source, is_shared=uses[note.title] > 1):
            found[note.path] = note.title, title
            sources.add(source)
    if found:
        is_a_custom = sources in ({"index"}, {"file"}) and len(found) * 2 > len(noted) > 2
        one_by_one = [Setting("title", title, path) for path, (_, title) in found.items()]
        answers = [
            Answer("the first", [Setting("titles", "heading")]),
            Answer("the second", [Setting("titles", *sources)] if is_a_custom else one_by_one),
        ]
        examples = [f"'{heading}' or '{title}'" for heading, title in found.values()]
        question = f"Which title is right, for {counted(len(found), 'note')}?"
        yield Doubt(question, list(found), answers, examples, may_differ_by_file=not is_a_custom)


def _without_stated_titles(papers: Sequence[Paper]) -> Iterator[tuple[Paper, Note]]:
    notes = ((paper, paper.note) for paper in papers if paper.note)
    return ((paper, note) for paper, note in notes if not (note.anchor or note.declares("title")))


def _title_by(source: str, paper: Paper, note: Note) -> str:
    """Give the title that a source has for a note. Its text may label one, cite one, or open with one."""
    if source == "text":
        others = (str(each.value) for each in note.claims if each.field == "title" and each.value != note.title)
        cited = read_citation(note.title)
        has_a_title = note.facts.title or paper.listings or reads_as_a_title(note.title)
        opening = "" if has_a_title else as_a_title(note.excerpt)
        return next(others, cited.title if cited.authors.names or any(cited.venue) else opening)
    if source == "file":
        return note.file_facts.title
    return paper.listings[0][1].facts.title if paper.listings else ""


def _is_a_rival(title: str, note: Note, source: str, *, is_shared: bool) -> bool:
    """A file's name is often a mere label, so it counts only against a heading that looks like no paper's title."""
    if not note.facts.title:
        return source == "text" and title_key(title) != title_key(note.title)
    ours, theirs = title_key(note.title), title_key(title)
    if not any(map(str.isalpha, title)) or theirs in ours:
        # The heading has more than the title, such as its authors or a translation.
        return source != "file" and theirs != ours and reads_as_a_title(title)
    if reads_as_a_title(note.title):
        return (source != "file" or is_shared) and reads_as_a_title(title) and titles_conflict(title, note.title)
    is_suspect = is_shared or note.evidence.title_has_peers or len(words(title)) > len(words(note.title))
    return is_suspect and (ours not in theirs or (source != "file" and reads_as_a_title(title)))
