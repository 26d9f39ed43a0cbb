"""Places in a note's HTML that wait for the whole collection: one for each link, figure or citation.

A slot is marked with NUL, which survives neither Markdown nor the sanitiser, so a note can't forge one.
"""

import re
from collections.abc import Sequence

SLOT = re.compile("\0(/?)([0-9]+)\0")

Filling = tuple[str, str]
"""The HTML for a slot's start and for its end."""


def opening(number: int) -> str:
    return f"\0{number}\0"


def closing(number: int) -> str:
    return f"\0/{number}\0"


def fill(html: str, fillings: Sequence[Filling]) -> str:
    return SLOT.sub(lambda slot: fillings[int(slot[2])][bool(slot[1])], html)
