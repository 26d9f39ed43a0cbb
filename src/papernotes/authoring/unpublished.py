"""Drafts, and ignored or unreadable notes. They are in no catalogue, but they hold their ids and their papers."""

import os
import re
from collections.abc import Iterator

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.merge import merged
from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.facts.model import Facts
from papernotes.facts.titles import read_file_name
from papernotes.privacy.reasons import BY_CHOICE, Reason
from papernotes.project.folder import Project
from papernotes.reading.note import read_note

_ID_KEY = re.compile(rb"(?im)^id[ \t]*[:=][ \t\"']*([\w-]+)")


def unpublished_papers(project: Project, catalogue: Catalogue) -> Iterator[Paper]:
    for path, withheld in catalogue.gate.notes_left_out.items():
        if withheld.reason not in BY_CHOICE and withheld.reason is not Reason.BROKEN:
            continue
        file = project.collection / path
        data = file.read_bytes() if file.is_file() and os.access(file, os.R_OK) else b""
        note, _ = read_note(SourcePath(path), data, project.settings.reading, drafts=True)
        # Front matter that can't be read as a whole still shows its id.
        typed = _ID_KEY.search(data)
        yield Paper(merged([note.facts, Facts(id=typed[1].decode() if typed else ""), read_file_name(path)]), note)
