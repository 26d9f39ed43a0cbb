"""Finds the notes for which the repository has another title that is as likely."""

from collections import Counter
from collections.abc import Iterator, Sequence

from papernotes.catalogue.model import Paper
from papernotes.catalogue.titles import without_stated_titles
from papernotes.common.doubts import Answer, Doubt, Setting
from papernotes.common.text import counted, title_key, words
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.title_parts import main_piece
from papernotes.facts.titles import reads_as_a_title
from papernotes.facts.vocabulary import is_note_word
from papernotes.reading.model import Note


def doubts_about_titles(papers: Sequence[Paper]) -> Iterator[Doubt]:
    noted = [(paper, note) for paper, note in without_stated_titles(papers) if not paper.records]
    uses = Counter(paper.facts.title for paper, _ in noted)
    found, sources = {}, set()
    for paper, note in noted:
        title = paper.facts.title
        rivals = (
            each
            for each in _rivals(paper, note, is_shared=uses[title] > 1)
            if any(map(str.isalpha, each[1])) and title_key(each[1]) != title_key(title)
        )
        if rival := next(rivals, None):
            found[note.path] = title, rival[1]
            sources.add(rival[0])
    if found:
        is_a_custom = sources in ({"index"}, {"file"}) and len(found) * 2 > len(noted) > 2
        one_by_one = [Setting("title", title, path) for path, (_, title) in found.items()]
        answers = [
            Answer("the first", [Setting("titles", "heading")]),
            Answer("the second", [Setting("titles", *sources)] if is_a_custom else one_by_one),
        ]
        examples = [f"'{heading}' or '{title}'  ({path})" for path, (heading, title) in found.items()]
        question = f"Which title is right, for {counted(len(found), 'note')}?"
        yield Doubt(question, list(found), answers, examples, may_differ_by_file=not is_a_custom)


def _rivals(paper: Paper, note: Note, *, is_shared: bool) -> Iterator[tuple[str, str]]:
    """Yield each source with the title that it offers, the likeliest first."""
    title, listed, named = paper.facts.title, main_piece(paper.listed_title), note.file_facts.title
    is_short, is_suspect = not reads_as_a_title(title), is_shared or note.evidence.title_has_peers
    yield from (("text", each) for each in note.other_titles if is_short or reads_as_a_title(each))
    is_at_odds = is_short or titles_conflict(listed, title)
    yield "index", listed if is_at_odds and (is_suspect or reads_as_a_title(listed)) else ""
    yield "text", note.evidence.likely_title if is_short else ""
    yield "text", main_piece(title)
    start, _, last = title.rpartition(" ")
    yield "text", start if is_note_word(last) and title_key(start) == title_key(named) else ""
    yield "file", named if _is_a_rival_name(named, title, is_suspect=is_suspect) else ""


def _is_a_rival_name(named: str, title: str, *, is_suspect: bool) -> bool:
    """A file's name is often a mere label, so it counts only against a heading that may be no paper's title."""
    if reads_as_a_title(title):
        return is_suspect and reads_as_a_title(named) and titles_conflict(named, title)
    return (is_suspect or len(words(named)) > len(words(title))) and title_key(title) not in title_key(named)
