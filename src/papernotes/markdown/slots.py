"""Places in a note's HTML that wait for the whole collection: one for each link, figure or citation.

A slot is marked with NUL, which survives neither Markdown nor the sanitiser, so a note can't forge one.
"""

from collections.abc import Mapping, Sequence

from papernotes.common.patterns import regex

SLOT = regex("\0(/?)([0-9]+)\0")
LINE_LABEL = regex(r"<!--([0-9]+)-->")
"""Says which line of the readme the following text is from, so that the home page can leave out its entries."""
_LINE_PLACEHOLDER = regex("〘\ufdee([0-9]+)〙 ?")

Filling = tuple[str, str]
"""The HTML for a slot's start and for its end."""


def opening(number: int) -> str:
    return f"\0{number}\0"


def closing(number: int) -> str:
    return f"\0/{number}\0"


def instead(html: str) -> Filling:
    """Takes the place of the slot's own text too."""
    return f"{html}\0", "\0"


def fill(html: str, fillings: Sequence[Filling] | Mapping[int, Filling]) -> str:
    filled = SLOT.sub(lambda slot: fillings[int(slot[2])][bool(slot[1])], html)
    return "".join(filled.split("\0")[::2]) if "\0" in filled else filled


def line_placeholder(number: int) -> str:
    """Goes into the Markdown, to become a `LINE_LABEL` in the HTML. It has a formula's placeholder for a model."""
    return f"〘\ufdee{number}〙 "


def with_line_labels(html: str) -> str:
    return _LINE_PLACEHOLDER.sub(r"<!--\1-->", html) if "\ufdee" in html else html
