"""Rules for header lines that name their field."""

import re
from functools import lru_cache

from papernotes.facts.authors import evident_authors
from papernotes.facts.claims import OWN
from papernotes.facts.fields import starts_the_text
from papernotes.facts.vocabulary import INFO_HEADINGS, label_key
from papernotes.markdown.phrase import Phrase, joined
from papernotes.reading.header.lines import HeaderLine, Match
from papernotes.reading.labelled import Labelled

_NUMBERING = re.compile(r"^(?:\d(?:\.\d)?\.? |[\d一]、)")
_CALLOUT = re.compile(r"\[!(\w+)\][+-]? ?(.*)")
_CALLOUTS_OF_FACTS = ("md", "info", "meta", "metadata", "data", "cite", "citation")
# As headings, these open a section of the text.
_NEVER_UNDER_A_HEADING = ("", "id", "code", "project", "categories")
_LONGEST_UNDER_A_HEADING = 60


def labelled_heading(line: HeaderLine) -> Match | None:
    """Read a heading like `### Authors: Ann Roe`."""
    found = line.labelled if line.is_heading else []
    return line.labelled_match(found) if found and found[0].field and found[0].value else None


def heading_over_fields(line: HeaderLine) -> Match | None:
    """Take a heading like `## Paper info` or `# Paper`, if fields come under it."""
    if not line.is_heading:
        return None
    label, below = line.text.rstrip(":： "), line.next
    says_title = line.labels.field(label) == "title"
    is_over_fields = info_name(label) or says_title
    is_unfilled_template = says_title and line.phrase.has_named_link
    if is_unfilled_template or (is_over_fields and below.has_field):
        return line.labelled_match([Labelled("card", label, Phrase())])
    return None


@lru_cache(maxsize=4096)
def info_name(heading: str) -> str:
    """Return the name in a heading like `1. Paper info`, and nothing for any other heading."""
    return name if (name := label_key(_NUMBERING.sub("", heading.rstrip(":： ")))) in INFO_HEADINGS else ""


def callout_of_facts(line: HeaderLine) -> str:
    """Return the type of a callout like `> [!info]` that opens on this line, if there is one."""
    callout = _CALLOUT.match(line.phrase.text) if line.line.is_quoted else None
    return callout[1].lower() if callout and callout[1].lower() in _CALLOUTS_OF_FACTS else ""


def value_under_heading(line: HeaderLine) -> Match | None:
    """Read a heading like `### Author:`, with the value in the next paragraph."""
    if not line.is_heading:
        return None
    label, first = line.text.rstrip(":： "), line.next
    field = line.labels.field(label)
    if not field and (name := line.labels.own(label)) and _is_a_word_alone(first):
        return first.labelled_match([Labelled(OWN + name, label, first.phrase)])
    if field in _NEVER_UNDER_A_HEADING or starts_the_text(field):
        return None
    paragraph = _paragraph_from(first)
    if field == "title" and first.line.is_item:
        return None
    value = joined((each.phrase for each in paragraph), ", " if first.line.is_item else " ")
    if not value:
        return line.labelled_match([Labelled(field, label, value)]) if first.is_heading else None
    is_a_value = field in ("authors", "affiliation") or len(value.text) <= 300
    return first.labelled_match([Labelled(field, label, value)], paragraph[-1]) if is_a_value else None


def _paragraph_from(first: HeaderLine) -> list[HeaderLine]:
    lines = [first] if first.is_text else []
    while lines and lines[-1].goes_on and lines[-1].next.is_text:
        lines.append(lines[-1].next)
    return lines


def _is_a_word_alone(line: HeaderLine) -> bool:
    """Under `## Dataset`, anything more than a few words is a section of the text."""
    is_all = line.next.is_heading or not line.next
    return line.is_text and len(line.phrase.text) <= _LONGEST_UNDER_A_HEADING and is_all


def fields_as_columns(line: HeaderLine) -> Match | None:
    """Read a table with labels across the top and a single row under them."""
    head = line.line
    if not (head.cells and head.opens_block and (row := line.next.line).cells) or row.opens_block:
        return None
    found = [
        Labelled(line.labels.field(name.plain), name.plain, value)
        for name, value in zip(head.cells, row.cells, strict=False)
    ]
    after = line.next.next.line
    is_single = not after.cells or after.opens_block
    has_labels = sum(bool(each.field) for each in found) > 1 or len(found) != 2
    says_which_paper = any(each.field in ("authors", "venue") for each in found)
    return line.next.labelled_match(found) if is_single and has_labels and says_which_paper else None


def labelled_line(line: HeaderLine) -> Match | None:
    """Read a line like `**Authors**: Ann Roe`. An unknown label counts only in the company of known ones."""
    if line.is_heading or not (found := line.labelled) or starts_the_text(found[0].field):
        return None
    said, value, last = found[-1], found[-1].value, line
    while _goes_on_below(line, last):
        is_a_new_name = evident_authors(last.next.text).names and not value.text.endswith((",", " and"))
        value, last = joined(filter(None, [value, last.next.phrase]), ", " if is_a_new_name else " "), last.next
    while said.field == "authors" and value and _is_another_author(last.next, said.label):
        value, last = joined([value, last.next.labelled[0].value], "; "), last.next
    is_below_a_label = line.top.labelled(line.at - 1) and line.line.follows(line.top[line.at - 1])
    if found[0].field or (0 < len(value.text) <= 400 and (is_below_a_label or last.next.has_field)):
        return line.labelled_match([*found[:-1], Labelled(said.field, said.label, value)], last)
    return None


def _goes_on_below(first: HeaderLine, last: HeaderLine) -> bool:
    """A value goes on in lines that are indented further, or that follow a comma."""
    if not (last.goes_on and last.next.is_text) or last.next.has_field:
        return False
    below = last.next.line
    is_deeper = below.indent > first.line.indent + 1 and below.is_quoted == first.line.is_quoted
    return is_deeper or last.phrase.text.endswith((",", " and"))


def _is_another_author(line: HeaderLine, first_label: str) -> bool:
    """Zotero's plugins give each author a line."""
    found = line.labelled
    is_same_label = len(found) == 1 and label_key(first_label).endswith(label_key(found[0].label).removesuffix("s"))
    return is_same_label and found[0].field == "authors" and bool(found[0].value)
