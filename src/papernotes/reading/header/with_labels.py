"""Rules for header lines that name their field. Each takes a position, and gives None if its form isn't there."""

from collections.abc import Callable

from msgspec import Struct

from papernotes.common.patterns import regex
from papernotes.facts.authors import evident_authors
from papernotes.facts.claims import OWN
from papernotes.facts.fields import starts_the_text
from papernotes.facts.venues import evident_venue, exact_venue, find_year
from papernotes.facts.vocabulary import INFO_HEADINGS, label_key
from papernotes.markdown.phrase import Phrase, joined
from papernotes.reading.header.top import Match, Top
from papernotes.reading.labelled import Labelled

_NUMBERING = regex(r"^(?:\d(?:\.\d)?\.? |[\d一]、)")
_CALLOUT = regex(r"\[!(\w+)\][+-]? ?(.*)")
_CALLOUTS_OF_FACTS = ("md", "info", "meta", "metadata", "data", "cite", "citation")
_LOOKS_LIKE: dict[str, Callable[[str], object]] = {
    "authors": lambda text: evident_authors(text).names,
    "venue": lambda text: evident_venue(text).name,
    "year": lambda text: text == str(find_year(text)) or exact_venue(text).year,
}
# As headings, these open a section of the text.
_NEVER_UNDER_A_HEADING = ("", "id", "code", "project", "categories")
_LONGEST_UNDER_A_HEADING = 60


class Context(Struct, frozen=True, gc=False):
    """What the lines above have said."""

    title: str
    has_authors: bool
    follows_a_field: bool


def labelled_heading(top: Top, at: int, _: Context) -> Match | None:
    """`### Authors: Ann Roe`"""
    found = top.labelled(at)
    return top.match(found, at, at + 1) if found and found[0].field and found[0].value else None


def heading_over_fields(top: Top, at: int, _: Context) -> Match | None:
    """`## Paper info`. Under `# Paper` come fields, but under `### Paper:` the title, even "Code: A Study"."""
    text = top[at].phrase.plain
    label = text.rstrip(":： ")
    says_title = top.labels.field(label) == "title"
    has_value = text != label and not (top[at + 1].marker or top[at + 1].is_quoted)
    is_over_fields = info_name(label) or (says_title and not has_value)
    is_unfilled_template = says_title and top[at].phrase.has_named_link
    if is_unfilled_template or (is_over_fields and top.has_field(at + 1)):
        return top.match([Labelled("card", label, Phrase())], at, at + 1)
    return None


def info_name(heading: str) -> str:
    """Of a heading like `1. Paper info`; otherwise empty."""
    return name if (name := label_key(_NUMBERING.sub("", heading.rstrip(":： ")))) in INFO_HEADINGS else ""


def callout_of_facts(top: Top, at: int) -> str:
    """The type of a callout like `> [!info]` that opens here; otherwise empty."""
    callout = _CALLOUT.match(top[at].phrase.text) if top[at].is_quoted else None
    return callout[1].lower() if callout and callout[1].lower() in _CALLOUTS_OF_FACTS else ""


def callout_over_fields(top: Top, at: int, _: Context) -> Match | None:
    """`> [!info] Metadata`. Any other name for it stays on the card."""
    if not callout_of_facts(top, at) or not top.has_field(at + 1) or starts_the_text(top.labelled(at + 1)[0].field):
        return None
    name = top[at].phrase[top[at].phrase.text.index("]") + 1 :].strip("+- ")
    said = Labelled("card", name.plain, Phrase()) if info_name(name.plain) else Labelled("", "", name)
    return top.match([said], at, at + 1)


def value_under_heading(top: Top, at: int, _: Context) -> Match | None:
    """`### Author:`, and the names in the next paragraph."""
    label = top[at].phrase.plain.rstrip(":： ")
    field, end = top.labels.field(label), at + 1
    if not field and (name := top.labels.own(label)) and _is_a_word_alone(top, end):
        return top.match([Labelled(OWN + name, label, top[end].phrase)], end, end + 1)
    if field in _NEVER_UNDER_A_HEADING or starts_the_text(field):
        return None
    while top.is_text(end) and (end == at + 1 or top.goes_on(end - 1)):
        end += 1
    if field == "title" and top[at + 1].is_item and end > at + 2:
        return None  # A list of papers.
    value = joined((top[each].phrase for each in range(at + 1, end)), ", " if top[at + 1].is_item else " ")
    while field == "authors" and value and _is_paragraph_of_names(top, end):
        value, end = joined([value.strip(", "), top[end].phrase], ", "), end + 1
    is_right = (field in ("authors", "affiliation") or len(value.text) <= 300) if value else top.is_heading(at + 1)
    return top.match([Labelled(field, label, value)], min(at + 1, end - 1), end) if is_right else None


def _is_a_word_alone(top: Top, at: int) -> bool:
    """Under `## Dataset`, anything more is a section of the text."""
    is_all = top.is_heading(at + 1) or not top.has(at + 1)
    return top.is_text(at) and len(top[at].phrase.text) <= _LONGEST_UNDER_A_HEADING and is_all


def fields_as_columns(top: Top, at: int, _: Context) -> Match | None:
    """A table with labels across the top and a single row under them."""
    head = top[at]
    if not (head.cells and head.opens_block and (row := top[at + 1]).cells) or row.opens_block:
        return None
    found = [
        Labelled(top.labels.field(name.plain), name.plain, value)
        for name, value in zip(head.cells, row.cells, strict=False)
    ]
    is_single = not top[at + 2].cells or top[at + 2].opens_block
    has_labels = sum(bool(each.field) for each in found) > 1 or len(found) != 2
    says_which_paper = any(each.field in ("authors", "venue") for each in found)
    return top.match(found, at + 1, at + 2) if is_single and has_labels and says_which_paper else None


def value_below_label(top: Top, at: int, _: Context) -> Match | None:
    """`**Authors**` or `Year:` alone on a line. Prose may follow an empty label, so the value must look right."""
    label = top[at].phrase.text.strip(" :：")
    if (
        len(label) > 20
        or ": " in label
        or top[at].marker
        or not (looks_right := _LOOKS_LIKE.get(field := top.labels.field(label)))
    ):
        return None
    is_one_line = top.is_text(at + 1) and not top.labelled(at + 1) and (not top.goes_on(at + 1) or top.labelled(at + 2))
    value = top[at + 1].phrase
    return top.match([Labelled(field, label, value)], at, at + 2) if is_one_line and looks_right(value.plain) else None


def labelled_line(top: Top, at: int, context: Context) -> Match | None:
    """`**Authors**: Ann Roe`. An unknown label belongs to the header only in the company of known ones."""
    if not (found := top.labelled(at)) or starts_the_text(found[0].field):
        return None
    last, after = found[-1], _end_of_value(top, at)
    value = (
        last.value if after == at + 1 else _continued(last.value, [top[each].phrase for each in range(at + 1, after)])
    )
    while last.field == "authors" and value and _is_another_author(top, after, last.label):
        value, after = joined([value, top.labelled(after)[0].value], "; "), after + 1
    if found[0].field or (0 < len(value.text) <= 400 and (context.follows_a_field or top.has_field(after))):
        return top.match([*found[:-1], Labelled(last.field, last.label, value)], at, after)
    return None


def _continued(value: Phrase, further: list[Phrase]) -> Phrase:
    parts = [part for part in (value, *further) if part]
    has_a_name_a_line = all(evident_authors(part.plain).names == (part.plain,) for part in parts)
    return joined(parts, ", " if has_a_name_a_line or not value else " ")


def _is_another_author(top: Top, at: int, first_label: str) -> bool:
    """Zotero's plugins give each author a line."""
    found = top.labelled(at)
    is_same_label = len(found) == 1 and label_key(first_label).endswith(label_key(found[0].label).removesuffix("s"))
    return is_same_label and found[0].field == "authors" and bool(found[0].value)


def _is_paragraph_of_names(top: Top, at: int) -> bool:
    return top.is_text(at) and not top.goes_on(at) and len(evident_authors(top[at].phrase.plain).names) > 1


def _end_of_value(top: Top, at: int) -> int:
    """A value goes on in lines that are indented further, that follow a comma, or that are a list under it."""
    first, end = top[at], at + 1
    awaits_list = first.phrase.text.endswith((":", "：")) and not first.is_item
    while top.goes_on(end - 1) and not top.has_field(end) and top.is_text(end):
        is_deeper = top[end].indent > first.indent + 1 and top[end].is_quoted == first.is_quoted
        if not (is_deeper or (awaits_list and top[end].is_item) or top[end - 1].phrase.text.endswith((",", " and"))):
            break
        end += 1
    return end
