"""Takes the title, and then header lines until one isn't."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from papernotes.common.text import covers
from papernotes.facts.claims import Claim, Finding, made_by
from papernotes.facts.fields import rule_of
from papernotes.facts.model import Facts
from papernotes.facts.resolver import all_hold
from papernotes.facts.titles import read_title_line
from papernotes.markdown.phrase import Phrase
from papernotes.reading.header import with_labels
from papernotes.reading.header.title import find_title
from papernotes.reading.header.top import Match, Statement, Top
from papernotes.reading.header.with_labels import Context
from papernotes.reading.header.without_labels import citation_in_callout, unlabelled_line
from papernotes.reading.labelled import Labelled

Rule = Callable[[Top, int, Context], Match | None]

_FOR_A_HEADING: tuple[Rule, ...] = (
    with_labels.labelled_heading,
    with_labels.heading_over_fields,
    with_labels.value_under_heading,
    unlabelled_line,
)
_FOR_A_LINE: tuple[Rule, ...] = (
    with_labels.fields_as_columns,
    with_labels.value_below_label,
    with_labels.labelled_line,
    unlabelled_line,
)
_FOR_A_QUOTE: tuple[Rule, ...] = (with_labels.callout_over_fields, citation_in_callout, *_FOR_A_LINE)


class Header(Struct, frozen=True, gc=False):
    statements: Sequence[Statement] = ()
    rows: frozenset[int] = frozenset()
    """Those of the source that it takes out of the text."""
    after: int = 0
    """The position of the first line of the text."""
    title: str = ""
    """The line that became the page's title."""

    @property
    def claims(self) -> list[Claim]:
        return [
            claim
            for each in self.statements
            for claim in made_by(rule_of(each.said.label, each.rule), each.finding.claims, each.line, each.last_line)
        ]

    def card(self, facts: Facts) -> tuple[dict[str, str], list[Statement]]:
        """The author's word for each field that the facts show, and the statements that say more than the facts."""
        labels: dict[str, str] = {}
        details = []
        for each in self.statements:
            field, label, value = each.said.field, each.said.label, each.said.value
            is_repeat = field == "subtitle" and _repeats(value, facts.title)
            if value and not is_repeat and not (each.finding.is_whole and all_hold(each.finding.claims, facts)):
                details.append(each)
            elif label:
                labels[field] = f"{labels.get(field, '')} {label}".strip()
        return labels, details


def _repeats(line: Phrase, title: str) -> bool:
    return (line.text == title or covers(title, line.plain)) and not line.has_named_link


def read_header(top: Top, file_title: str, known: Facts, *, is_paper: bool) -> Header:
    """`known` is what the front matter says. Only a note on a paper has more than a title."""
    title = find_title(top, file_title, known.title, is_paper=is_paper)
    statements = _title_statements(top, title, is_paper) if title else []
    at = start = int(bool(title))
    name, has_authors, has_fields = known.title or (title.plain if title else file_title), bool(known.authors), False
    context = Context(name, has_authors, False)
    while is_paper and (match := _first_match(top, at, context)):
        statements += match.statements
        at, line = match.after, top[match.after]
        for each in match.statements:
            has_authors |= each.rule != "header" and each.said.field == "authors"
            has_fields |= each.rule in ("header", "date alone")
        context = Context(name, has_authors, has_fields and line.row - top[at - 1].last_row <= 1 + line.is_quoted)
    first, end = top[0].row * start, top[at].row if is_paper else 0
    taken = [top[each] for each in range(at)] + [rule for rule in top.rules if first <= rule.row < end]
    # One row of HTML can hold several lines. If the text starts on it, it stays.
    rows = frozenset([row for line in taken for row in range(line.row, line.last_row + 1)]) - {top[at].row}
    return Header(statements, rows, at, title.plain if title else "")


def _first_match(top: Top, at: int, context: Context) -> Match | None:
    line = top[at]
    rules = _FOR_A_HEADING if line.kind == "heading" else _FOR_A_QUOTE if line.is_quoted else _FOR_A_LINE
    for rule in rules if line.kind != "code" else ():
        if match := rule(top, at, context):
            return match
    return None


def _title_statements(top: Top, title: Phrase, is_paper: bool) -> list[Statement]:
    span = top[0].number, top[0].last_number
    label = "" if title is top[0].phrase else top[0].phrase.plain.removesuffix(title.plain).strip()
    return [
        Statement("title line", Labelled("title", label, Phrase()), Finding(), *span),
        Statement("title line", Labelled("subtitle", "", title), read_title_line(title, is_paper=is_paper), *span),
    ]
