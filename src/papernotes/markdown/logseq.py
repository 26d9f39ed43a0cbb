"""Logseq's files as its editor shows them: an outline, without the properties that it keeps for itself."""

import re

from papernotes.common.patterns import regex
from papernotes.markdown.source import Source

_OUTLINE_UNDER_A_HEADING = regex(r"^#{1,6} .*\n(?:[\w.-]+:: .*\n)*\t- .*(?:\n\t.*)*", re.MULTILINE)
_MAY_HAVE_A_PROPERTY = regex(":(?:: |LOGBOOK:)")
_OWN_PROPERTY = regex(
    r"^(?P<bullet>[ \t]*+- )?[ \t]*+"
    r"(?:(?:collapsed|heading|background-color|(?:created|updated)-at|ls-type|(?:card|hl|query)-[a-z-]+|logseq\.[\w.-]+)"
    r":: .*|id:: (?:[0-9a-f]+-[0-9a-f-]+|[0-9a-f]{6,}) *$|(?<=[ \t])id:: .*"
    r"|:LOGBOOK:(?:\n[ \t]*CLOCK:.*)*\n[ \t]*:END:)\n?",
    re.MULTILINE,
)
_EMPTY_BLOCK = regex(r"\n(\t+)- ?(?=\n(?!\1[ \t])|\Z)")


def with_outline_as_meant(source: Source) -> Source:
    """A heading that opens a page is saved without its bullet, which would make code of the blocks under it."""
    if "\t" not in source.text or "\n\t- " not in source.text:
        return source
    return source.rewritten(_OUTLINE_UNDER_A_HEADING, lambda outline: outline[0].replace("\n\t", "\n"))


def without_own_properties(source: Source) -> Source:
    if _MAY_HAVE_A_PROPERTY.search(source.text):
        source = source.rewritten(_OWN_PROPERTY, lambda found: f"{found['bullet']}\n" if found["bullet"] else "")
    if "\t" in source.text:
        # A lone `-` would underline the block above it, and make that a heading. One that holds more is kept.
        source = source.rewritten(_EMPTY_BLOCK, lambda _: "")
    return source
