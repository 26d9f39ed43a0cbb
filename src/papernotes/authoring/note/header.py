"""The lines under a note's title, rewritten for another paper."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from papernotes.authoring.note.front import value_of
from papernotes.authoring.spelling import Escape, date_like, escaped, names_in_order, venue_and_year
from papernotes.common.identifiers import doi_url
from papernotes.common.text import words
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.fields import Labels
from papernotes.facts.model import Facts
from papernotes.facts.vocabulary import PAPER_WORDS, is_link_word
from papernotes.reading.blocks import HEADING, UNDERLINE
from papernotes.reading.inline import find_links, plain, without_links
from papernotes.reading.metadata.labelled import find_labelled
from papernotes.reading.model import Note

_TLDR = re.compile(r"[ >]*[*_]*tl;?dr[*_]*[:;：][*_]*", re.IGNORECASE)
_DATE_ALONE = re.compile(r"([_*]*(?:(?:read|reviewed|added)(?: on)? )?)(.{6,20}?)([_*]*)", re.IGNORECASE)
_LONGEST_HEADER = 30
_ADDED_LABELS = {"authors": "Authors", "venue": "Venue", "year": "Year", "link": "Paper link", "doi": "DOI"}


class Line(NamedTuple):
    kind: str
    """`title`, `label`, `value` (under a heading that is its label), `date`, `byline`, `links`, `tldr` or `other`."""
    text: str
    field: str = ""


def read_lines(body: str, note: Note, labels: Labels) -> list[Line]:
    """Says what each line of a note or a template is."""
    fields_at = {origin.line: (field, origin) for field, origin in reversed(note.origins.items()) if field != "et_al"}
    lines: list[Line] = []
    budget = _LONGEST_HEADER
    for number, text in enumerate(body.split("\n"), 1):
        field, origin = fields_at.get(number, ("", None))
        labelled = find_labelled(text, labels)
        date = _DATE_ALONE.fullmatch(text.strip())
        links = list(find_links(text))
        is_first = all(not line.text.strip() for line in lines) if budget == _LONGEST_HEADER else False
        if budget <= 0 or not text.strip():
            line = Line("other", text)
        elif (origin and origin.form == "title line") or (
            is_first and text.startswith("# ") and not labels.field(text[2:])
        ):
            line = Line("title", text)
        elif lines and lines[-1].kind == "title" and UNDERLINE.fullmatch(text):
            line = Line("underline", text)
        elif _TLDR.match(text):
            line = Line("tldr", text)
        elif labelled and not HEADING.fullmatch(text):
            line = Line("label", text, labelled[0].field)
        elif origin and origin.form == "header" and origin.label and field != "date":
            line = Line("value", text, labels.field(origin.label))
        elif date and (len(date_or_nothing(date[2])) > len("2019") or needs_order(date[2])):
            line = Line("date", text)
        elif links and not words(without_links(text, links)) and not text.startswith("!"):
            line = Line("links", text)
        else:
            line = Line(
                "byline" if origin and origin.form == "header" and field in ("authors", "venue") else "other", text
            )
        lines.append(line)
        if text.strip():
            is_section = (
                line.kind == "other" and HEADING.fullmatch(text) and not is_label_heading(text, labels) and not is_first
            )
            budget = 0 if is_section else budget - 1
    return lines


def is_label_heading(text: str, labels: Labels) -> bool:
    heading = HEADING.fullmatch(text)
    return bool(heading) and labels.field(plain(heading[2] if heading else "").rstrip(":： ")) not in (
        "",
        "summary",
        "notes",
        "bibtex",
    )


def rewritten(lines: Sequence[Line], facts: Facts, labels: Labels, escape: Escape) -> Iterator[Line]:
    for line in lines:
        text = line.text
        if line.kind == "title":
            text = _title(text, facts, escape(facts.title))
        elif line.kind == "label":
            text = _labelled(text, facts, labels)
        elif line.kind == "value":
            text = _value(line.field, text, facts)
        elif line.kind == "tldr" and (start := _TLDR.match(text)):
            text = f"{start[0]} "
        elif line.kind == "date" and (date := _DATE_ALONE.fullmatch(text.strip())):
            text = f"{date[1]}{date_like(date[2], facts.date)}{date[3]}"
        elif line.kind == "byline":
            text = escaped(", ".join(filter(None, [names_in_order(facts), venue_and_year(facts)])))
        elif line.kind == "links":
            text = _links(text, facts)
        yield line._replace(text=text)


def with_label(lines: list[Line], field: str, facts: Facts, labels: Labels) -> list[Line]:
    """Adds a labelled line for this field, in the manner of those that are there."""
    header = [at for at, line in enumerate(lines) if line.kind in ("title", "underline", "label", "value", "date")]
    if not header or field not in _ADDED_LABELS:
        return lines
    label, value = _ADDED_LABELS[field], _value(field, "", facts)
    model = next((line.text for line in lines if line.kind == "label"), "")
    heading = next((line.text for line in lines if is_label_heading(line.text, labels)), "")
    if len(found := find_labelled(model, labels)) == 1:
        start = model.rstrip().removesuffix(found[0].value).rstrip().replace(found[0].label, label, 1)
        hard_break = "  " if model.endswith("  ") else ""
        gap = [] if hard_break or model.lstrip().startswith(("- ", "* ")) else [">" if model.startswith(">") else ""]
        added = [*gap, f"{start} {value}{hard_break}"]
    elif lines[header[-1]].kind == "value" and heading:
        added = ["", f"{heading.split()[0]} {label}:", "", value]
    else:
        added = ["", f"{label}: {value}"]
    last = Line("value" if len(added) > 2 else "label", added.pop(), field)
    return [*lines[: header[-1] + 1], *(Line("other", text) for text in added), last, *lines[header[-1] + 1 :]]


def _title(model: str, facts: Facts, title: str) -> str:
    heading = HEADING.fullmatch(model)
    start = f"{heading[1]} " if heading else ""
    if (
        facts.link
        and re.match(r"\**\[.*\]\(", model.removeprefix(start))
        and not re.match(r"\[arxiv ", model.removeprefix(start), re.IGNORECASE)
    ):
        return f"{start}[{title}]({facts.link})"
    if facts.arxiv and (
        first := re.match(r"(\[?(?i:arxiv )?)\d{4}\.\d{4,5}(?:v\d+)?(\]?[ -]+)", model.removeprefix(start))
    ):
        return f"{start}{first[1]}{facts.arxiv}{first[2]}{title}"
    last = re.search(r"( ?[\[(])\d{4}-\d\d-\d\d([\])])\s*$", model)
    return f"{start or '# '}{title}" + (f"{last[1]}{facts.date}{last[2]}" if last else "")


def _labelled(model: str, facts: Facts, labels: Labels) -> str:
    text, done = "", 0
    for found in find_labelled(model, labels):
        after_label = model.find(found.label, done) + len(found.label)
        start = model.find(found.value, after_label) if found.value else len(model.rstrip())
        text += model[done:start] + ("" if found.value else " ") + _value(found.field, found.value, facts)
        done = start + len(found.value)
    return text + model[done:]


def _value(field: str, example: str, facts: Facts) -> str:
    if field == "arxiv" and facts.arxiv and "](" in example:
        return f"[{facts.arxiv}]({facts.link})"
    if field == "link":
        return _links(example, facts) if "](" in example else facts.link
    if field == "doi" and facts.doi and escaped(facts.doi) != facts.doi:
        return doi_url(facts.doi)
    if field == "date":
        return date_like(example, facts.date)
    value = value_of(field, facts, plain(example))
    text = escaped(value if isinstance(value, str) else ", ".join(value))
    return f"*{text}*" if text and re.fullmatch(r"\*[^*]+\*", example) else text


def _links(model: str, facts: Facts) -> str:
    """The model's link to its paper, and none of its others."""
    links = list(find_links(model))
    if not links or not facts.link:
        return ""
    first = links[0]
    label = first.label if is_link_word(first.label) and PAPER_WORDS.fullmatch(first.label.lower()) else "paper"
    label = ("arXiv" if facts.arxiv else "paper") if "arxiv" in label.lower() else label
    link = f"[{label}]({facts.link})" if first.label else facts.link
    return model[: first.start] + (f"[{link}]" if first.bracketed else link)
