"""The ways in which a note says that it is not to be published."""

import re
from typing import Any

from papernotes.common.problems import NoteError
from papernotes.facts.labels import label_key
from papernotes.markdown.front_matter import FrontMatter

_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}
_ANSWERS_OF_A_DRAFT = {"draft": _YES, "private": _YES, "publish": _NO, "published": _NO, "status": {"draft"}}
# `published` may also give a date or a venue, so only a short word with an f counts as a slip there.
_MAY_BE_A_SLIP = {"draft": ".+", "private": ".+", "publish": ".+", "published": "[Ff][a-z]{2,5}"}
_HEADER_LINE = re.compile(
    r"^[>*_ -]*(draft|private|publish|status)[*_]* ?[:：][*_ ]*(\w+)[*_ ]*$", re.IGNORECASE | re.MULTILINE
)
_END_OF_HEADER = re.compile(r"\n(?:##|```)")
_LONGEST_HEADER = 1500


class DraftError(Exception):
    """The note says that it is not to be published."""


def says_draft(key: str, value: Any) -> bool:
    return any(answer.lower() in _ANSWERS_OF_A_DRAFT.get(label_key(key), ()) for answer in _answers(value))


def front_matter_says_draft(front: FrontMatter) -> bool:
    for key, value in front.values.items():
        if says_draft(key, value):
            return True
        slip = _MAY_BE_A_SLIP.get(label_key(key))
        for answer in _answers(value):
            if slip and answer.lower() not in _YES | _NO and re.fullmatch(slip, answer):
                fix = "write true or false; the note is withheld, since it may be a draft"
                raise NoteError(front.lines[key], f"'{key}: {answer}' is neither true nor false", fix)
    return False


def header_says_draft(text: str) -> bool:
    """As Pelican has it: `Status: draft`, above the first section. There, `Published: no` would speak of the paper."""
    top = _END_OF_HEADER.split(text.lstrip()[:_LONGEST_HEADER], maxsplit=1)[0]
    return any(says_draft(name, answer) for name, answer in _HEADER_LINE.findall(top))


def _answers(value: Any) -> list[str]:
    """Obsidian writes a property with one value as a list."""
    return [str(each).partition(" #")[0].strip() for each in (value if isinstance(value, list) else [value])]
