"""Tells a diary from a log of papers, where notes are named by their day and no settings say which they are."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from papernotes.catalogue.evidence import sign_of_a_paper
from papernotes.common.paths import SourcePath
from papernotes.common.patterns import regex
from papernotes.reading.model import Note

_FOLDER_OF_DAYS = regex(
    r"(?i)(?:^|/)[\W\d_]*(?:my.?)?(?:journals?|dail(?:y|ies)(?:.?notes?)?|(diary|diaries|日记|日記|일기|tagebuch))/"
)
_HEADING_OF_A_DAY = regex(
    r"(?i)(?:19|20)\d\d|\d(?:st|nd|rd|th)\b|[a-z]day\b|daily|journal|diary|^(?:tasks?|to.?dos?|notes|log|plan|)$"
)


def daily_notes_among(days: Sequence[SourcePath], notes: Mapping[SourcePath, Note], is_vault: bool) -> set[SourcePath]:
    """A folder is judged as a whole: a diary mentions a paper now and then, and a log has its days off."""
    if not days:
        return set()
    names = {PurePosixPath(path).stem for path in notes}
    linking = sum(any(ref.kind == "wikilink" and ref.target in names for ref in note.refs) for note in notes.values())
    is_vault = is_vault or linking * 5 >= len(notes)
    folders = defaultdict(list)
    for path in days:
        if is_vault or _FOLDER_OF_DAYS.search(path):
            folders[path.rpartition("/")[0].rstrip("0123456789-/")].append(notes[path])
    links = (ref for note in notes.values() if note.kind == "index" for ref in note.refs if ref.kind == "link")
    listed = {unquote(ref.target).partition("#")[0].rpartition("/")[2] for ref in links}
    return {note.path for folder in folders.values() if not _is_a_log(folder, listed, is_vault) for note in folder}


def _is_a_log(folder: list[Note], listed: set[str], is_vault: bool) -> bool:
    """In a vault most such folders are diaries, so a mention of a paper or a section of its own is not enough there."""
    headings = {note.path: {note.facts.title, *([] if is_vault else note.anchors.split("\n"))} for note in folder}
    uses = Counter(heading for each in headings.values() for heading in each)
    is_called_a_diary = (place := _FOLDER_OF_DAYS.search(folder[0].path)) and place[1]

    def is_on_a_paper(note: Note) -> bool:
        if note.parts or sign_of_a_paper(note) or note.path.rpartition("/")[2] in listed:
            return True
        has_a_topic = any(uses[each] == 1 and not _HEADING_OF_A_DAY.search(each) for each in headings[note.path])
        mentions_one = not is_vault and any(ref.kind == "mention" for ref in note.refs)
        return not is_called_a_diary and (has_a_topic or mentions_one)

    return sum(map(is_on_a_paper, folder)) * 2 >= len(folder)
