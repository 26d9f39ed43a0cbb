"""What reading one file gives."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.claims import Claim
from papernotes.facts.model import Facts
from papernotes.facts.resolver import holds
from papernotes.markdown.model import Heading, Ref


class Section(Struct, frozen=True, array_like=True, gc=False):
    """A heading of an index, or anything that serves as one."""

    name: str
    line: int
    last_line: int
    """Of the heading itself, which may take two lines."""
    parent: int
    """A position in `Note.sections`, or -1."""
    anchor: str = ""
    code: str = ""
    date: str = ""
    folds: bool = False
    """Whether it is the summary of a `<details>`."""


def section_lineage(sections: Sequence[Section], position: int) -> list[int]:
    """The positions from the outermost section down to this one."""
    positions = []
    while position >= 0:
        positions.append(position)
        position = sections[position].parent
    return positions[::-1]


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A part of an index that may stand for a paper. The join decides whether it does."""

    facts: Facts
    line: int
    last_line: int
    section: int
    run: int
    """Shared by the entries of one list or table."""
    targets: tuple[str, ...] = ()
    """Links that may lead to the paper's note."""
    remark: str = ""
    scholarly: bool = False
    """Whether the text alone shows this to be a paper."""


def lines_of(parts: Iterable[Section] | Iterable[Entry]) -> set[int]:
    return {line for part in parts for line in range(part.line, part.last_line + 1)}


class PrivateMark(Struct, frozen=True, array_like=True, gc=False):
    line: int
    written: str
    """Such as `draft: true`."""


class Note(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the rest of the collection needs to know of one Markdown file."""

    path: SourcePath
    kind: Literal["paper", "page", "index", "withheld"]
    facts: Facts = Facts()
    claims: tuple[Claim, ...] = ()
    """All that its rules made, in order of precedence."""
    file_facts: Facts = Facts()
    """From the file's name, which ranks below the index."""
    addresses: dict[str, int] = {}
    """Its other addresses, each with the line that names it."""
    layout: str = ""
    aliases: tuple[str, ...] = ()
    """Other names by which a wikilink may call it."""
    refs: tuple[Ref, ...] = ()
    anchors: str = ""
    """Separated by line ends: one string loads much faster than a list."""
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()
    excerpt: str = ""
    keywords: tuple[str, ...] = ()
    lang: str = "en"
    has_diagram: bool = False
    formulas: int = 0
    text_length: int = 0
    private_mark: PrivateMark | None = None
    """Of a note that is withheld at its own wish."""
    opts_in: bool = False
    """Whether it says `publish: true`, as notes do in a vault where the others are private."""
    problems: tuple[Problem, ...] = ()

    def origin(self, field: str) -> Claim | None:
        """The claim that gave this field."""
        return next((claim for claim in self.claims if claim.field == field and holds(claim, self.facts)), None)

    def declares(self, field: str) -> bool:
        return any(claim.field == field and claim.rule == "front matter" for claim in self.claims)


class Detail(Struct, frozen=True, array_like=True, gc=False):
    """A header line that says more than the fields taken from it."""

    field: str
    label: str
    html: str


class Body(Struct, frozen=True):
    """What only a note's own page needs. The HTML has a slot for each of the note's refs."""

    html: str = ""
    details: tuple[Detail, ...] = ()
    headings: tuple[Heading, ...] = ()
    title_anchor: str = ""
    labels: dict[str, str] = {}
    """The author's own word for each field that moved into the card."""
    extra: dict[str, Any] = {}
    text: str = ""
