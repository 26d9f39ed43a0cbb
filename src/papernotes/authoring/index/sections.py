"""Finds the section of an index that an entry belongs in, and adds it if it is missing."""

import re
from collections import Counter
from typing import NamedTuple

from papernotes.authoring.index.document import Document
from papernotes.authoring.spelling import escaped, redated
from papernotes.common.problems import RefusalError
from papernotes.common.text import slug
from papernotes.reading.blocks import HEADING
from papernotes.reading.model import Section

_BOUNDARY = re.compile(r"[ \t>]*</?(?:details|blockquote|div)\b|[ \t]*(?:[-*_][ \t]*){3,}$")
_COUNT = re.compile(r"(?<=[(（\[])\d{1,3}(?=(?: ?papers?|篇)?[)）\]](?:</\w+>)*\s*$)")
_LETTER = re.compile(r"[\[(]?\b[A-Z]{1,2}[\]).] ")


class Counts(NamedTuple):
    """What a new heading will have under it."""

    papers: int
    notes: int


def is_by_date(document: Document) -> bool:
    dated = sum(any(document.sections[at].date for at in document.lineage(each.section)) for each in document.papers)
    return dated * 2 > len(document.papers)


def end_of_text(document: Document, position: int) -> int:
    """The last line of a section's own text, before whatever follows or closes it."""
    line = document.sections[position].last_line if position >= 0 else 0
    following = document.sections[position + 1].line if position + 1 < len(document.sections) else len(document) + 1
    while line + 1 < following and not _BOUNDARY.match(document.visible(line + 1)):
        line += 1
    return _without_blanks(document, line)


def named_section(document: Document, name: str, code: str, counts: Counts) -> int:
    """A category at the top level, made after the last one if need be."""
    if (found := _last_named(document, name)) is not None:
        return found
    holding = {at for entry in document.papers for at in document.lineage(entry.section)[-1:]}
    holding |= {at for at, section in enumerate(document.sections) if section.code}
    is_only_the_title = holding == {0} and document.visible(document.sections[0].line).startswith("# ")
    if not holding or (is_only_the_title and not document.sections[0].code):
        _add(document, _without_blanks(document, len(document)), [f"## {f'[{code}] ' if code else ''}{escaped(name)}"])
    else:
        lineages = [document.lineage(at) for at in sorted(holding)]
        # The outermost level at which the categories part ways.
        levels = (at for at, level in enumerate(zip(*lineages, strict=False)) if len(set(level)) > 1)
        model = lineages[-1][next(levels, min(map(len, lineages)) - 1)]
        heading = _renamed(document, document.sections[model], escaped(name), code)
        _add(document, _end(document, model), _like(document, model, heading, counts))
    if (found := _last_named(document, name)) is None:
        raise RefusalError(f"error: '{name}' would not be read as a category of {document.path}; choose another name")
    return found


def dated_section(document: Document, date: str, counts: Counts) -> int:
    """The heading of this day, month or year, made in its place in the order if need be."""
    chains = [
        chain
        for entry in document.papers
        if (chain := [at for at in document.lineage(entry.section) if document.sections[at].date])
    ]
    newest = max(chains, key=lambda chain: document.sections[chain[-1]].date)
    lengths = [len(document.sections[at].date) for at in newest]
    position = -1
    for length in lengths:
        position = _ensure_date(document, f"{date}-01-01"[:length], position, counts)
    return position


def _ensure_date(document: Document, date: str, parent: int, counts: Counts) -> int:
    dates = {at: section.date for at, section in enumerate(document.sections) if len(section.date) == len(date)}
    if date not in dates.values():
        in_order = list(dates.values())
        newest_first = in_order[0] >= in_order[-1]
        model = max(dates, key=dates.__getitem__)
        written = document.visible(document.sections[model].line)
        heading = redated(written, dates[model], date) or _renamed(document, document.sections[model], date, "")
        lines = _like(document, model, heading, counts)
        peers = [at for at in dates if parent < 0 or parent in document.lineage(at)]
        following = next((at for at in peers if (dates[at] < date) == newest_first), None)
        if following is not None:
            _add(document, _start(document, following) - 1, lines)
        else:
            _add(document, _end(document, peers[-1]) if peers else end_of_text(document, parent), lines)
    found = next((at for at, section in enumerate(document.sections) if section.date == date), None)
    if found is None:
        raise RefusalError(f"error: can't write a heading for {date} like those of {document.path}; add it yourself")
    return found


def _last_named(document: Document, name: str) -> int | None:
    return max((at for at, section in enumerate(document.sections) if slug(section.name) == slug(name)), default=None)


def _renamed(document: Document, model: Section, name: str, code: str) -> str:
    written = document.visible(model.line)
    letter = _LETTER.search(written) if model.code else None
    title = (letter[0].replace(model.code, code) if letter and code else "") + name
    count = _COUNT.search(written)
    title += f" ({count[0]})" if count else ""
    if model.folds:
        return f"<summary>{title}</summary>"
    if heading := HEADING.fullmatch(written):
        return f"{heading[1]} {title}"
    return title if model.last_line > model.line else f"{'#' * min(len(document.lineage(model.parent)) + 2, 6)} {title}"


def _like(document: Document, model: int, heading: str, counts: Counts) -> list[str]:
    section = document.sections[model]
    heading = _COUNT.sub(str(counts.notes if _counts_notes(document) else counts.papers), heading)
    if section.folds:
        opening = [] if "<details" in heading else [document.visible(_start(document, model)).partition("<summary")[0]]
        return [*opening, heading, "", "</details>"]
    return [heading, *(document.visible(line) for line in range(section.line + 1, section.last_line + 1))]


def _counts_notes(document: Document) -> bool:
    """Whether the numbers in headings are more often those of the notes than of all the entries."""
    papers = Counter(entry.section for entry in document.papers)
    notes = Counter(entry.section for entry in document.papers if entry.targets)
    counts = {
        at: int(found[0])
        for at, each in enumerate(document.sections)
        if (found := _COUNT.search(document.visible(each.line)))
    }
    return sum((count == notes[at]) - (count == papers[at]) for at, count in counts.items()) > 0


def _add(document: Document, after: int, lines: list[str]) -> None:
    before = [""] if document.written(after).strip() else []
    document.insert(after, [*before, *lines, *([""] if document.written(after + 1).strip() else [])], {})


def _start(document: Document, position: int) -> int:
    line = document.sections[position].line
    while document.sections[position].folds and line > 1 and "<details" not in document.visible(line):
        line -= 1
    return line


def _end(document: Document, position: int) -> int:
    """The last line of a section with all that is inside it."""
    if document.sections[position].folds:
        depth = 0
        for line in range(_start(document, position), len(document) + 1):
            depth += document.visible(line).count("<details") - document.visible(line).count("</details")
            if depth <= 0:
                return line
    last = max(at for at in range(len(document.sections)) if position in document.lineage(at))
    if document.sections[last].folds and last != position:
        return _end(
            document, next(at for at in document.lineage(last) if at > position and document.sections[at].folds)
        )
    return max([end_of_text(document, last), *(entry.last_line for entry in document.entries if entry.section == last)])


def _without_blanks(document: Document, line: int) -> int:
    while line and not document.written(line).strip():
        line -= 1
    return line
