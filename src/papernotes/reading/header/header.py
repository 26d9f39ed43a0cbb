"""Reads a note's title, and then its header lines for as long as a rule takes them."""

from collections.abc import Sequence

from msgspec import Struct

from papernotes.common.text import words
from papernotes.facts.claims import Claim, Finding
from papernotes.facts.model import Facts
from papernotes.facts.resolver import all_hold
from papernotes.facts.titles import read_title_line
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import Phrase
from papernotes.markdown.transforms.emoji import with_emoji
from papernotes.reading.header.lines import Above, FirstLines, HeaderLine, HeaderRule, HeaderStatement, Match
from papernotes.reading.header.title import find_later_title, find_title
from papernotes.reading.labelled import Labelled


class Header(Struct, frozen=True, gc=False):
    statements: Sequence[HeaderStatement] = ()
    rows: frozenset[int] = frozenset()
    """The rows of the source that it takes out of the text."""
    after: int = 0
    """The position of the first line of the text."""
    title: str = ""
    """The line that became the page's title."""

    @property
    def claims(self) -> list[Claim]:
        return [claim for each in self.statements for claim in each.claims]

    def has_peers(self, top: FirstLines) -> bool:
        """Tell whether the title is only the first of several headings of its level."""
        return bool(self.title) and top[0].kind == "heading" and len(top.document.texts_of(f"h{top[0].level}")) > 1

    def card(self, facts: Facts) -> tuple[dict[str, str], list[HeaderStatement]]:
        """Return the author's label for each field that the facts show, and the statements that say more than those."""
        labels: dict[str, str] = {}
        details: list[HeaderStatement] = []
        for each in self.statements:
            field, label, value = each.said.field, each.said.label, each.said.value
            shown = (each.said.value.plain for each in details if each.said.field == field)
            is_repeat = field == "subtitle" and _repeats(value, " ".join([facts.title, *shown]))
            if value and not is_repeat and not (each.finding.is_whole and all_hold(each.finding.claims, facts)):
                details.append(each)
            elif label:
                labels[field] = f"{labels.get(field, '')} {label}".strip()
        return labels, details


def _repeats(line: Phrase, title: str) -> bool:
    return (line.text == title or set(words(with_emoji(line.plain))) <= set(words(title))) and not line.has_named_link


def read_header(top: FirstLines, rules: Sequence[HeaderRule], file_title: str, known: Facts) -> Header:
    """Read the header of a note whose front matter says `known`. A plain page has no rules, and only a title."""
    line = HeaderLine(top, 0)
    title = find_title(line, file_title, known.title, is_paper=bool(rules))
    statements = _title_statements(line.line, title, bool(rules)) if title else []
    line = line.next if title else line
    line.above = Above(known.title or (title.plain if title else file_title), bool(known.authors))
    line = _take_lines(line, rules, statements)
    at, first, end = line.at, top[0].row if title else 0, line.line.row if rules else 0
    lines = [top[each] for each in range(at)] + [each for each in top.dividers if first <= each.row < end]
    has_a_title = known.title or any(claim.field == "title" for each in statements for claim in each.finding.claims)
    if rules and not has_a_title and (later := find_later_title(line, file_title)):
        title = later.phrase
        statements += _title_statements(later.line, title, is_paper=True)
        lines.append(later.line)
    # One row of HTML can hold several lines. If the text starts on it, it stays.
    rows = frozenset([row for line in lines for row in range(line.row, line.last_row + 1)]) - {top[at].row}
    return Header(statements, rows, at, title.plain if title else "")


def _take_lines(line: HeaderLine, rules: Sequence[HeaderRule], statements: list[HeaderStatement]) -> HeaderLine:
    """Add what the rules read from this line on to `statements`, and return the first line that none takes."""
    name, has_authors = line.above.title, line.above.has_authors
    while taken := _first_match(line, rules):
        rule, match = taken
        statements += match.statements(rule)
        has_authors |= rule != "header" and any(said.field == "authors" for said, _ in match.values)
        line = match.last.next
        line.above = Above(name, has_authors)
    return line


def _first_match(line: HeaderLine, rules: Sequence[HeaderRule]) -> tuple[str, Match] | None:
    for name, read in rules if line.line.kind != "code" else ():
        if match := read(line):
            return name, match
    return None


def _title_statements(line: Line, title: Phrase, is_paper: bool) -> list[HeaderStatement]:
    label = "" if title is line.phrase else line.phrase.plain.removesuffix(title.plain).strip(" #")
    finding, unread = read_title_line(title, is_paper=is_paper)
    said = [
        (Labelled("title", label, Phrase()), Finding()),
        (Labelled("subtitle", "", title), finding),
        (Labelled("subtitle", "", Phrase(unread)), Finding()),
    ]
    return [HeaderStatement("title line", *each, line.number, line.last_number) for each in said]
