"""What rendering finds in a note."""

from typing import Literal

from msgspec import Struct


class Ref(Struct, frozen=True, array_like=True, gc=False):
    """Something a note points at, which only the whole collection can resolve."""

    kind: Literal["link", "wikilink", "figure", "embed", "citation", "mention"]
    target: str
    line: int
    sentence: str = ""
    attributes: dict[str, str] = {}


class Heading(Struct, frozen=True, array_like=True, gc=False):
    level: int
    anchor: str
    html: str
