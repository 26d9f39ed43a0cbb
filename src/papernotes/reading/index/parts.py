"""The parts of an entry, and what they come to."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from papernotes.common.text import fold
from papernotes.facts.claims import Claim
from papernotes.facts.links import is_published, is_where_notes_are_kept
from papernotes.facts.model import Facts, Link
from papernotes.facts.resolver import all_hold, resolve
from papernotes.facts.vocabulary import is_note_word
from papernotes.reading.model import Entry


class EntryPart(Struct, frozen=True, gc=False):
    claims: Sequence[Claim] = ()
    written: str = ""
    """This text becomes a remark if a claim loses."""
    remark: str = ""
    target: str = ""
    """A link that may lead to the paper's note."""


def resolve_parts(found: Iterable[EntryPart]) -> Entry:
    """Make an entry that has no place in an index yet."""
    parts = list(found)
    facts = resolve([claim for part in parts for claim in part.claims])
    remarks, targets = [], []
    for part in parts:
        remark = part.remark or (part.written if part.written and not all_hold(part.claims, facts) else "")
        if remark and any(map(str.isalnum, remark)):
            remarks.append(remark.strip())
        if part.target:
            targets.append(part.target)
    return Entry(facts, 0, 0, -1, -1, tuple(targets), " ".join(remarks), _cites_a_paper(facts))


def _cites_a_paper(facts: Facts) -> bool:
    """Tell whether there is an id, a link to a publisher or an archive, or a citation's authors or venue."""
    if facts.id or facts.arxiv or facts.doi or facts.authors or (facts.venue and (facts.year or facts.links)):
        return True
    return is_published(facts.link) or any(map(_shows_a_paper, facts.links))


def _shows_a_paper(link: Link) -> bool:
    is_summary = is_note_word(link.label) and is_where_notes_are_kept(link.url)
    return is_summary or is_published(link.url) or fold(link.label) in ("paper", "arxiv", "论文")
