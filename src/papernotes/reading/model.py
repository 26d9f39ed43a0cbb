"""What reading one file gives."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.model import Facts
from papernotes.markdown.model import Heading, Ref


class Origin(Struct, frozen=True, array_like=True, gc=False):
    line: int
    form: str
    label: str = ""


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


class PrivateMark(Struct, frozen=True, array_like=True, gc=False):
    line: int
    written: str
    """Such as `draft: true`."""


class Note(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the rest of the collection needs to know of one Markdown file."""

    path: SourcePath
    kind: Literal["paper", "page", "index", "withheld"]
    facts: Facts = Facts()
    origins: dict[str, Origin] = {}
    file_facts: Facts = Facts()
    """From the file's name, which ranks below the index."""
    aliases: tuple[str, ...] = ()
    layout: str = ""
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
    markdown: str = ""
    """Of a readme at the top, which the home page renders again without its entries."""
