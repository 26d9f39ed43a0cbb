"""`kites_draft.md` and `DRAFT: Kites` may mark a draft, or name a paper. Only a note's own words can clear it."""

import re

from papernotes.common.patterns import regex

_BEFORE_A_TITLE = regex(r"(draft|private|confidential)(?: ?[:：]| [-–—] )", re.IGNORECASE)
_NUMBERS = r"(?:[\W_]*+v?\d++)*+[\W_]*+"
# Many papers' names start with "private".
_AT_AN_END = regex(rf"^{_NUMBERS}(draft)(?![a-z])|(?<![a-z])(draft|private|confidential){_NUMBERS}$")


def hints_at_a_draft(name: str, title: str, text: str) -> bool:
    """`title` is the note's own, if it has one. `text` is all of it but its front matter."""
    if label := _BEFORE_A_TITLE.match(title):
        # A note on a method of that name goes on to use the name.
        return not re.search(rf"(?<![A-Za-z]){label[1]}(?![A-Za-z]|[*_]* ?[:：]| [-–—] )", text)
    stem = name.rpartition(".")[0].lower()
    word = ("draft" in stem or "private" in stem or "confidential" in stem) and _AT_AN_END.search(stem)
    return bool(word and (word[1] or word[2]) not in (title or text).lower())
