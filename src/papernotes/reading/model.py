"""What reading one file gives."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct, msgpack
from msgspec.structs import replace

from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.claims import Claim
from papernotes.facts.model import Facts
from papernotes.facts.resolver import claims_in, holds, ranked, resolve
from papernotes.markdown.model import Ref
from papernotes.markdown.numbers import Target
from papernotes.markdown.tree import Node
from papernotes.markdown.writer import Html
from papernotes.privacy.reasons import Withheld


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
    target: str = ""
    """The link of a chapter in a book's outline, or of a fold's summary."""
    level: int = 0
    """The level of its heading, or 0 if it has none."""
    letter: str = ""
    """Its code as it was typed, such as `[A] `."""
    count: str = ""
    """Its count of papers as it was typed, such as `(12 papers)`."""
    fold_start: int = 0
    fold_end: int = 0
    """These are the first and the last line of its `<details>`. The last is 0 if that is never closed."""

    @property
    def folds(self) -> bool:
        """Whether it is the summary of a `<details>`."""
        return bool(self.fold_start)


def section_lineage(sections: Sequence[Section], position: int) -> list[int]:
    """The positions from the outermost section down to this one."""
    positions = []
    while position >= 0:
        positions.append(position)
        position = sections[position].parent
    return positions[::-1]


def date_of(sections: Sequence[Section], position: int) -> str:
    """Of the innermost dated heading at or above this section."""
    while position >= 0 and not sections[position].date:
        position = sections[position].parent
    return sections[position].date if position >= 0 else ""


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
    """Whether it surely cites a paper."""
    is_aside: bool = False
    """In a change log, a list of contents or the references, which only point at papers."""
    added: tuple[Claim, ...] = ()
    """The claims that come from its place in the index, and not from its words."""

    def with_claims(self, claims: Sequence[Claim]) -> "Entry":
        """Weigh these claims against its own facts, which a stated claim overrides and a weaker one only fills up."""
        facts = resolve([*claims, *claims_in(self.facts, "index entry")])
        return replace(self, facts=facts, added=(*self.added, *claims))

    def claims(self, index: SourcePath) -> list[Claim]:
        claims = claims_in(self.facts, "index entry", index, self.line, self.last_line)
        for added in self.added:
            same = added.field, added.value
            claims = [replace(each, rule=added.rule) if (each.field, each.value) == same else each for each in claims]
        return claims


class Slot(Struct, frozen=True, array_like=True, gc=False):
    """A row of a schedule, as typed. Its paper may not be chosen yet."""

    line: int
    section: int
    when: str
    presenters: str
    is_cancelled: bool = False


def lines_of(parts: Iterable[Section] | Iterable[Entry]) -> set[int]:
    return {line for part in parts for line in range(part.line, part.last_line + 1)}


class RoleEvidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """A file's own evidence of what it is."""

    declared: str = ""
    """The role that `type:` names."""
    calls_itself_paper: str = ""
    calls_itself_page: str = ""
    """These two are as written, such as `category: concept`."""
    is_list: bool = False
    title_has_peers: bool = False
    """Whether later headings are as high as its title, which may then be only the first section's name."""
    likely_title: str = ""
    """A line near the top that reads as a title, where the note has none that does."""
    says_read: bool | None = None
    says_being_read: bool = False
    is_blank: bool = False
    """With nothing under its headings."""
    loops_over_the_site: bool = False
    """As a Jekyll page does that lists the site's tags or authors."""


class SetAside(Struct, frozen=True, array_like=True, gc=False):
    """A claim that the collection's habits overruled."""

    claim: Claim
    meaning: str
    """What its page shows it as: the `writer`, a `kicker` above the title, a `subtitle`, or a `heading` in the text."""
    why: str

    @property
    def text(self) -> str:
        value = self.claim.value
        return ", ".join(value) if isinstance(value, tuple) else str(value)


class NotePart(Struct, frozen=True, array_like=True, gc=False):
    """A section that is a note on a paper of its own."""

    note: "Note"
    line: int
    last_line: int
    section: int
    """The one above it."""


class Note(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the rest of the collection needs to know of one Markdown file."""

    path: SourcePath
    kind: Literal["paper", "page", "index", "withheld"]
    """Reading gives what it seems to be alone, and the catalogue what it is."""
    facts: Facts = Facts()
    claims: tuple[Claim, ...] = ()
    """All that its rules made, in order of precedence."""
    file_facts: Facts = Facts()
    """From the file's name, which ranks below the index."""
    file_claims: tuple[Claim, ...] = ()
    addresses: dict[str, int] = {}
    """Its other addresses, each with the line that names it."""
    layout: str = ""
    aliases: tuple[str, ...] = ()
    """Other names by which a wikilink may call it."""
    refs: tuple[Ref, ...] = ()
    anchors: str = ""
    """Separated by line ends: one string loads much faster than a list."""
    labels: dict[str, Target] = {}
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()
    slots: tuple[Slot, ...] = ()
    excerpt: str = ""
    lang: str = "en"
    has_diagram: bool = False
    text_start: int = 0
    """Where the text of a part begins in its file's `Body.text`."""
    text_length: int = 0
    formulas: int = 0
    withheld: Withheld | None = None
    """Why nothing of it was kept: it says that it is private, seems to, or can't be read."""
    denies_being_private: bool = False
    opts_in: bool = False
    """Whether it says `publish: true`, as notes do in a vault where the others are private."""
    problems: tuple[Problem, ...] = ()
    evidence: RoleEvidence = RoleEvidence()
    set_aside: tuple[SetAside, ...] = ()
    parts: tuple[NotePart, ...] = ()
    anchor: str = ""
    """Of a note that is a part of its file."""
    keys: tuple[str, ...] = ()
    """Its keys and labels, where the `fields` setting names any."""

    @property
    def place(self) -> SourcePath:
        return SourcePath(f"{self.path}#{self.anchor}") if self.anchor else self.path

    @property
    def title(self) -> str:
        """The title that the note gives itself, or else that of its file's name."""
        return self.facts.title or self.file_facts.title

    @property
    def other_titles(self) -> list[str]:
        """Those that its text labels or cites, and that lost to its heading."""
        return [str(each.value) for each in self.claims if each.field == "title" and each.value != self.title]

    def with_claims(self, claims: Iterable[Claim]) -> "Note":
        """Put these claims in place of its own, and resolve its facts again."""
        claims = tuple(ranked(claims))
        return replace(self, claims=claims, facts=resolve(claims))

    def with_file_claims(self, added: Iterable[Claim]) -> "Note":
        """Add claims that tell what its file's name means."""
        claims = (*self.file_claims, *added)
        return replace(self, file_claims=claims, file_facts=resolve(claims))

    @property
    def has_text(self) -> bool:
        return self.text_length > 0

    def origin(self, field: str) -> Claim | None:
        """The claim that gave this field."""
        return next((claim for claim in self.claims if claim.field == field and holds(claim, self.facts)), None)

    def declares(self, field: str) -> bool:
        return any(claim.field == field and claim.rule == "front matter" for claim in self.claims)


class Detail(Struct, frozen=True, array_like=True, gc=False):
    """A header line that says more than the fields taken from it."""

    field: str
    label: str
    html: Html


class Heading(Struct, frozen=True, array_like=True, gc=False):
    level: int
    anchor: str
    html: Html


class Body(Struct, frozen=True):
    """What only a note's own page needs. The HTML has a slot for each of the note's refs."""

    html: Html = []
    details: tuple[Detail, ...] = ()
    headings: tuple[Heading, ...] = ()
    title_anchor: str = ""
    labels: dict[str, str] = {}
    """The author's own word for each field that moved into the card."""
    extra: dict[str, Any] = {}
    text: str = ""
    packed_nodes: bytes = b""

    @property
    def nodes(self) -> list[Node]:
        """Unpack the nodes of a file that may be an index, where rows take the place of some."""
        return msgpack.decode(self.packed_nodes, type=list[Node]) if self.packed_nodes else []
