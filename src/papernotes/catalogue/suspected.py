"""Finds the notes that seem private by their names alone: those with a label, and those named by a day."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from papernotes.catalogue.roles.evidence import sign_of_a_paper
from papernotes.common.paths import SourcePath
from papernotes.privacy.marks import settles_any
from papernotes.privacy.names import doubtful_part, is_a_day
from papernotes.privacy.reasons import Reason
from papernotes.reading.model import Note
from papernotes.storage.model import Tree

_FOLDER_OF_DAYS = re.compile(
    r"(?i)(?:^|/)[\W\d_]*(?:my.?)?(?:journals?|dail(?:y|ies)(?:.?notes?)?|diary|diaries|日记|日記|일기|tagebuch)/"
)


def suspected_notes(notes: Mapping[SourcePath, Note], tree: Tree) -> dict[SourcePath, Reason]:
    days = {path for path in notes if is_a_day(path.rpartition(".")[0])}
    is_vault = bool(days) and _has_many_wikilinks(notes)
    suspected = {}
    for path, note in notes.items():
        reason = tree.days.get(path)
        if path in days and reason is not Reason.DAILY:
            reason = _of_a_day(note, is_vault or path in tree.days)
        if not reason and not note.denies_being_private and doubtful_part(path):
            reason = Reason.DOUBTFUL_NAME
        if reason and not note.opts_in and not settles_any(tree.keys.get(path, {})):
            suspected[path] = reason
    return suspected


def _of_a_day(note: Note, is_vault: bool) -> Reason | None:
    """A diary links to a paper now and then, and a note on a paper may give no more than its title."""
    has_a_title = note.facts.title and not is_a_day(note.facts.title)
    # A diary may open with an address too, and `type` makes a digest of sections that name no paper.
    rules = {claim.rule for each in (note, *(part.note for part in note.parts)) for claim in each.claims}
    is_weak = "address over the text" in rules or note.evidence.declared == "digest"
    if not is_weak and (note.parts or (sign_of_a_paper(note) and (has_a_title or note.facts.authors))):
        return Reason.DOUBTFUL_DAY if is_vault or _FOLDER_OF_DAYS.search(note.path) else None
    may_be_on_a_paper = has_a_title or sign_of_a_paper(note) or any(ref.kind == "mention" for ref in note.refs)
    return Reason.DOUBTFUL_DAY if may_be_on_a_paper else Reason.DAILY


def _has_many_wikilinks(notes: Mapping[SourcePath, Note]) -> bool:
    names = {PurePosixPath(path).stem for path in notes}
    linking = sum(any(ref.kind == "wikilink" and ref.target in names for ref in note.refs) for note in notes.values())
    return linking * 5 >= len(notes)
