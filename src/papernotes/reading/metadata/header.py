"""The lines at the top of a note that describe the paper, and move into its card."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from papernotes.facts.authors import evident_authors
from papernotes.facts.labels import INFO_HEADINGS, Labels, label_key
from papernotes.facts.venues import evident_venue, exact_venue, find_year
from papernotes.reading.inline import plain
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.fields import covers, read_field
from papernotes.reading.metadata.hints import claim_hints
from papernotes.reading.metadata.labelled import Labelled, find_labelled
from papernotes.reading.metadata.title_line import read_title_line
from papernotes.reading.metadata.title_place import find_title
from papernotes.reading.metadata.top_lines import Heading, TopLines
from papernotes.reading.metadata.unlabelled import read_unlabelled
from papernotes.reading.model import Origin

_TLDR = re.compile(r"[*_]*tl;?dr[*_]*[:;：][*_]*\s*(.+)", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:\d\.? |[\d一]、)")
_LOOKS_LIKE: dict[str, Callable[[str], object]] = {
    "authors": lambda text: evident_authors(text).names,
    "venue": lambda text: evident_venue(text).name,
    "year": lambda text: text == str(find_year(text)) or exact_venue(text).year,
}
_STARTS_A_HEADER_LINE = re.compile(r"[>*\s-]*(?:\[|http|read |♥|tl;?dr)", re.IGNORECASE)
_LINES_OF_PROSE_TO_LOOK_PAST = 3
# These labels start the note's own text.
_TEXT_FIELDS = ("summary", "notes", "bibtex")
# An explicit year outranks a venue's, and both outrank a date of publication.
_FIELDS_READ_FIRST = ("year", "venue", "arxiv")


class Header(NamedTuple):
    body: str
    """With blank lines where the header's were."""
    details: Sequence[tuple[Labelled, int]] = ()
    """Lines, with their numbers, that say more than the fields taken from them."""
    labels: Mapping[str, str] = {}
    title: str = ""
    """The heading that became the page's title, as written."""


class _Found(NamedTuple):
    labelled: Labelled
    at: int
    moves: bool
    """False for a line below the header, which stays where it is."""


def read_header(text: str, file_title: str, labels: Labels, claims: Claims, *, title_only: bool) -> Header:
    lines = TopLines(text, labels)
    first = lines.next_content(0)
    title = find_title(lines, first, file_title, claims.values.get("title", ""), is_paper=not title_only)
    reader = _Reader(lines, claims, plain(title.text) if title else file_title)
    if not title_only:
        reader.look_past_prose(reader.read_lines(title.after if title else first))
    # A labelled title outranks the heading, which may be a translation or a short name.
    reader.claim([found for found in reader.found if found.labelled.field == "title"])
    if title:
        reader.claim_title(title, first, is_paper=not title_only)
    rank = {field: position for position, field in enumerate(_FIELDS_READ_FIRST)}
    others = (found for found in reader.found if found.labelled.field != "title")
    reader.claim(sorted(others, key=lambda found: rank.get(found.labelled.field, len(rank))))
    if not title_only:
        claim_hints(text, claims)
    details = sorted(reader.details, key=lambda detail: detail[1])
    return Header(lines.remaining_text(), details, reader.labels, title.text if title else "")


class _Reader:
    def __init__(self, lines: TopLines, claims: Claims, title: str) -> None:
        self.lines, self.claims, self.title = lines, claims, title
        self.found: list[_Found] = []
        self.details: list[tuple[Labelled, int]] = []
        self.labels: dict[str, str] = {}

    def claim_title(self, title: Heading, at: int, *, is_paper: bool) -> None:
        self.claims.origin = Origin(self.lines.number(at), "title line")
        if (written := self.lines.heading(at)) and written.text != title.text:
            self._keep_label("title", plain(written.text.removesuffix(title.text)))
        self.lines.remove(at, title.after)
        earlier = self.claims.values.get("title", "")
        is_repeat = earlier and covers(earlier, plain(title.text)) and "](" not in title.text
        if not read_title_line(title.text, self.claims, is_paper=is_paper) and not is_repeat:
            self._keep_line("subtitle", title.text, at)

    def claim(self, listed: list[_Found]) -> None:
        for labelled, at, moves in listed:
            self.claims.origin = Origin(self.lines.number(at), "header", labelled.label)
            is_shown = read_field(labelled.field, labelled.value, self.claims)
            if moves and (is_shown or not labelled.value):
                self._keep_label(labelled.field, labelled.label)
            elif moves:
                self.details.append((labelled, self.lines.number(at)))

    def read_lines(self, start: int) -> int:
        """Takes header lines until one isn't. Rules between them, and a heading over them, go too."""
        lines, at = self.lines, start
        while (at := lines.next_content(at)) < len(lines):
            heading = lines.heading(at)
            after = self._read_heading(heading, at) if heading else self._read_line(at)
            if after == at:
                break
            lines.remove(at, after)
            at = after
        lines.remove(start, at)
        return at

    def look_past_prose(self, at: int) -> None:
        """A summary or a reading date just below the header counts too."""
        lines, headings, prose = self.lines, 0, 0
        while (at := lines.next_content(at)) < len(lines) and prose < _LINES_OF_PROSE_TO_LOOK_PAST and headings < 2:
            if tldr := _TLDR.match(lines.text(at)):
                self.claims.origin = Origin(lines.number(at), "header")
                self.claims.claim("summary", plain(tldr[1]))
            known = [found for found in lines.labelled(at) if found.field and found.value]
            wanted = ("date",) if headings else ("date", "authors", "venue", "year", "arxiv", "doi", "tags", "link")
            self.found += [_Found(found, at, moves=False) for found in known if found.field in wanted]
            headings += bool(lines.heading(at))
            prose += not known
            at += 1

    def _read_heading(self, heading: Heading, at: int) -> int:
        """Each of these gives the position after what it took."""
        lines = self.lines
        inline = find_labelled(heading.text, lines.labels)
        if inline and inline[0].field and inline[0].value:
            return self._take(inline, at, heading.after)
        label = plain(heading.text).rstrip(":： ")
        field = lines.labels.field(label)
        first = lines.next_content(heading.after)
        # Under `### Paper:` comes the title, even one like "Code: A Study". Under `# Paper` come fields.
        has_value = heading.text.endswith((":", "：")) and lines.text(first) == lines[first].strip()
        is_over_fields = label_key(_NUMBERING.sub("", label)) in INFO_HEADINGS or (field == "title" and not has_value)
        is_unfilled_template = field == "title" and "](" in heading.text
        if is_unfilled_template or (is_over_fields and lines.field_follows(heading.after)):
            self._keep_label("card", label)
            return heading.after
        if not field and heading.level >= 3 and ", " in label and find_year(label):
            self.claims.origin = Origin(lines.number(at), "header")
            return heading.after if self._read_unlabelled(heading.text, at) else at
        if field in ("", "id", "code", "project", "categories", *_TEXT_FIELDS):
            return at
        end = first
        while lines[end].strip() and not lines.heading(end) and not lines[end].startswith(("```", "|")):
            end += 1
        value = (", " if lines[first].lstrip()[:2] in ("- ", "* ") else " ").join(map(lines.text, range(first, end)))
        while field == "authors" and value and (more := self._more_authors(end)) is not None:
            value, end = f"{value.rstrip(', ')}, {lines.text(more)}", more + 1
        is_empty = not value and bool(lines.heading(first))
        if is_empty or (value and (field in ("authors", "affiliation") or len(value) <= 300)):
            return self._take([Labelled(field, label, value)], first, end)
        return at

    def _more_authors(self, at: int) -> int | None:
        """The next paragraph, if it is one line of nothing but names."""
        lines = self.lines
        at = lines.next_content(at)
        is_one_line = not lines.heading(at) and lines.is_filler(at + 1)
        return at if is_one_line and len(evident_authors(lines.text(at)).names) > 1 else None

    def _read_line(self, at: int) -> int:
        lines = self.lines
        found = lines.labelled(at)
        if not found and (columns := self._columns(at)):
            return self._take(columns, at + 2, at + 3)
        label = lines[at].strip(" *_:：")
        if len(label) <= 20 and (after := self._read_value_below(label, at)) > at:
            return after
        if not found:
            self.claims.origin = Origin(lines.number(at), "header")
            return at + 1 if self._stands_alone(at) and self._read_unlabelled(lines.text(at), at) else at
        after = self._end_of_value(at)
        parts = [part for part in (found[-1].value, *map(lines.text, range(at + 1, after))) if part]
        has_a_name_a_line = len(parts) > 1 and all(evident_authors(part).names == (part,) for part in parts)
        value = (", " if has_a_name_a_line or not found[-1].value else " ").join(parts)
        # An unknown label belongs to the header only in the company of known ones.
        is_wanted = (
            found[0].field not in _TEXT_FIELDS
            if found[0].field
            else 0 < len(value) <= 400 and self._is_in_run(at, after)
        )
        return self._take([*found[:-1], found[-1]._replace(value=value)], at, after) if is_wanted else at

    def _columns(self, at: int) -> list[Labelled]:
        """A table with labels across the top and a single row under them."""
        lines = self.lines
        if not lines[at].startswith("|") or not lines.is_filler(at + 1) or "|" in lines[at + 3]:
            return []
        names, values = (lines[row].strip(" |").split("|") for row in (at, at + 2))
        found = [
            Labelled(lines.labels.field(plain(name)), plain(name), value.strip())
            for name, value in zip(names, values, strict=False)
        ]
        says_which_paper = any(each.field in ("authors", "venue") for each in found)
        return found if says_which_paper and len(names) == len(values) else []

    def _stands_alone(self, at: int) -> bool:
        """Rather than starting a paragraph."""
        lines, following = self.lines, at + 1
        ends_here = lines.is_filler(following) or lines[at].endswith("  ") or lines.heading(following)
        return bool(ends_here or lines.labelled(following) or _STARTS_A_HEADER_LINE.match(lines[following]))

    def _is_in_run(self, at: int, after: int) -> bool:
        follows_one = self.found and (self.lines.is_removed(at - 1) or self.lines[at - 1].strip() == ">")
        return bool(follows_one) or self.lines.field_follows(after)

    def _end_of_value(self, at: int) -> int:
        """A value goes on in lines that are indented further, that follow a comma, or that are a list under it."""
        lines, end = self.lines, at + 1
        indent = len(lines[at]) - len(lines[at].lstrip())
        awaits_list = lines[at].rstrip("* ").endswith((":", "：")) and not lines[at].startswith(("- ", "* "))
        while (line := lines[end]).strip(" >") and "```" not in line:
            is_deeper = len(line) - len(line.lstrip()) > indent + 1
            goes_on = (
                is_deeper
                or (awaits_list and line.startswith(("- ", "* ")))
                or lines[end - 1].rstrip().endswith((",", " and"))
            )
            if not goes_on or lines.heading(end) or any(found.field for found in lines.labelled(end)):
                break
            end += 1
        return end

    def _read_unlabelled(self, text: str, at: int) -> bool:
        title = self.claims.values.get("title") or self.title
        found = read_unlabelled(text, title, self.claims, in_run=self._is_in_run(at, at + 1))
        if found and found.field == "date":
            self._take([found], at, at + 1)
        elif found and found.value:
            self._keep_line(found.field, found.value, at)
        return bool(found)

    def _read_value_below(self, label: str, at: int) -> int:
        """`**Authors**` or `Year:` alone on a line. Prose may follow an empty label, so the value must look right."""
        lines = self.lines
        field, below = lines.labels.field(label), lines.next_content(at + 1)
        is_right = _LOOKS_LIKE.get(field)
        is_one_line = lines.is_filler(below + 1) or lines.labelled(below + 1)
        is_value = is_one_line and not lines.heading(below) and not lines.labelled(below)
        if is_right and is_value and is_right(plain(lines.text(below))):
            return self._take([Labelled(field, label, lines.text(below))], at, below + 1)
        return at

    def _take(self, found: list[Labelled], at: int, after: int) -> int:
        self.found += [_Found(each, at, moves=True) for each in found]
        return after

    def _keep_label(self, field: str, label: str) -> None:
        self.labels[field] = f"{self.labels.get(field, '')} {label}".strip()

    def _keep_line(self, field: str, text: str, at: int) -> None:
        self.details.append((Labelled(field, "", text), self.lines.number(at)))
