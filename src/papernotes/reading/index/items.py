"""How far an item of an index reaches: over further lines, indented text and definitions."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common import limits
from papernotes.facts.fields import Labels
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import Phrase, joined
from papernotes.reading.index.lines import is_detail, names_a_paper

_MOST_LINES = 30


class Item(Struct, frozen=True, gc=False):
    phrase: Phrase
    more: tuple[Phrase, ...]
    first: Line
    last: Line
    after: int
    """The position of the line after it."""
    ordinal: int = 0


def item_at(lines: Sequence[Line], at: int) -> Item:
    first = lines[at]
    main = [first.phrase]
    more: list[Phrase] = []
    while at + 1 < len(lines) and _belongs(lines[at + 1], lines[at], first):
        above, line = lines[at], lines[at + 1]
        ends_in_bold = any(mark.end == len(above.phrase.text) for mark in above.phrase.marked("strong"))
        is_apart = more or line.marker or not line.follows(above) or above.ends_in_break or ends_in_bold
        (more if is_apart else main).append(line.phrase)
        at += 1
    phrase = joined(main, " ")[: limits.METADATA_LINE_CHARACTERS] if len(main) > 1 else first.phrase
    return Item(phrase, tuple(more), first, lines[at], at + 1, first.ordinal)


def item_under_heading(lines: Sequence[Line], at: int, labels: Labels) -> Item:
    """A heading that names a paper also takes the buttons and fields below it, in a list or not."""
    end = at + 1
    while end < len(lines) and (is_detail(lines[end], labels) or _belongs(lines[end], lines[end - 1], lines[at])):
        end += 1
    return Item(lines[at].phrase, tuple(line.phrase for line in lines[at + 1 : end]), lines[at], lines[end - 1], end)


def with_details(item: Item, below: Sequence[Item]) -> Item:
    if not below:
        return item
    details = (phrase for each in below for phrase in (each.phrase, *each.more))
    return replace(item, more=(*item.more, *details), last=below[-1].last)


def _belongs(line: Line, above: Line, first: Line) -> bool:
    if line.is_item or line.kind not in ("text", "code") or not line.phrase or line.row - first.row > _MOST_LINES:
        return False
    if (line.phrase.opening("image") and not line.phrase.opening("link")) or line.phrase.text.startswith("$$"):
        return False
    if line.marker or not line.follows(above):
        return bool(line.marker) or (line.indent >= 2 and not line.is_quoted)
    return first.is_item or not names_a_paper(line.phrase)
