"""Finds the papers in a file that has a section for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common.text import github_anchor, similar_titles, title_key
from papernotes.facts.claims import Claim
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.links import is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.resolver import claims_in, ranked, resolve
from papernotes.facts.title_parts import may_name_a_paper
from papernotes.facts.venues import exact_venue
from papernotes.facts.vocabulary import INFO_HEADINGS, SECTION_HEADINGS, label_key
from papernotes.markdown.lines import Line
from papernotes.reading import in_the_text, own_fields
from papernotes.reading.header.header import read_header
from papernotes.reading.header.lines import FirstLines, HeaderRule
from papernotes.reading.index.entry import main_parts
from papernotes.reading.index.extras import may_be_note
from papernotes.reading.index.outline import category_name
from papernotes.reading.index.parts import resolve_parts

# With less, it may be an entry with a remark.
_CHARACTERS_OF_A_NOTE = 150
_OWN_WORDS = re.compile(r"[\d. ]*\w+ (?:thoughts|remarks|notes|words|takeaways|reading|summary)", re.IGNORECASE)


class PaperSection(Struct, frozen=True, gc=False):
    heading: Line
    last_line: int
    parent_line: int
    """Of the heading above it, or 0."""
    claims: Sequence[Claim]
    facts: Facts
    length: int
    """Of its own words."""

    @property
    def names_its_paper(self) -> bool:
        facts = self.facts
        links = (facts.link, *(link.url for link in facts.links))
        is_dated_title = facts.year and facts.title.count(" ") > 2
        return bool(
            facts.authors or facts.venue or facts.arxiv or facts.doi or any(map(is_scholarly, links)) or is_dated_title
        )


def find_paper_sections(top: FirstLines, rules: Sequence[HeaderRule], *, may_be_a_list: bool) -> list[PaperSection]:
    """Find the sections of the highest level at which most headings name a paper, if they are most of the file."""
    lines = list(top.document.lines())
    whole = _length(lines)
    for spans in _sections_by_level(lines):
        sections = [_read(top, rules, lines[start:end], parent, lines) for start, end, parent in spans]
        titled = [each for each in sections if each.names_its_paper or _may_be_a_papers(each.heading.phrase.plain)]
        named = [each for each in sections if each.names_its_paper]
        fill_the_file = sum(_length(lines[start:end]) for start, end, _ in spans) * 2 > whole
        is_most = fill_the_file and len(named) * 5 >= len(sections) * 3 and (_are_several(named) or _contents(lines))
        if is_most and (_are_notes(named) or (named == titled and _stand_apart(named) and not may_be_a_list)):
            return [each for each in titled if each.facts.title]
    return []


def titled_sections(top: FirstLines, rules: Sequence[HeaderRule]) -> list[PaperSection]:
    """Find the papers of a file that is said to be a digest, at the level that has the most."""
    lines, levels = list(top.document.lines()), []
    for spans in _sections_by_level(lines):
        sections = (_read(top, rules, lines[start:end], parent, lines) for start, end, parent in spans)
        levels.append([each for each in sections if each.names_its_paper or may_name_a_paper(each.facts.title)])
    return max(levels, key=len, default=[])


def _length(lines: Iterable[Line]) -> int:
    return sum(len(line.phrase.text) for line in lines)


def _are_notes(sections: list[PaperSection]) -> bool:
    with_notes = sum(each.length >= _CHARACTERS_OF_A_NOTE for each in sections)
    return with_notes >= max(len(sections) / 4, min(len(sections), 2))


def _stand_apart(sections: list[PaperSection]) -> bool:
    """However little they say, they are not one paper's. But two titles in a row head one note on both."""
    return _are_several(sections) and sections[0].length > 0


def _are_several(sections: list[PaperSection]) -> bool:
    """A cover and a first page give one title twice."""
    return len({title_key(each.facts.title) for each in sections}) > 1


def _may_be_a_papers(heading: str) -> bool:
    key = label_key(heading)
    is_stock = key in INFO_HEADINGS or key in SECTION_HEADINGS or key.endswith(("links", "resources"))
    is_no_title = is_stock or date_or_nothing(heading) or exact_venue(heading).name or _OWN_WORDS.fullmatch(heading)
    return " " in key and not is_no_title


def _sections_by_level(lines: list[Line]) -> Iterator[list[tuple[int, int, int]]]:
    """Each section's start and end among the lines, and the number of the heading above it."""
    by_level: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    opened: list[int] = []
    for at, line in enumerate([*lines, None]):
        if line is None or line.kind == "heading":
            while opened and (line is None or lines[opened[-1]].level >= line.level):
                start = opened.pop()
                by_level[lines[start].level].append((start, at, lines[opened[-1]].number if opened else 0))
            opened.append(at)
    return (by_level[level] for level in sorted(by_level) if level <= 4)


def _read(
    file: FirstLines, rules: Sequence[HeaderRule], own: list[Line], parent: int, lines: list[Line]
) -> PaperSection:
    heading, labels, top = own[0], file.labels, FirstLines(file.document, file.labels, own)
    text = heading.phrase.plain
    if any(may_be_note(link.url) for line in own[:2] for link in line.phrase.links):
        return PaperSection(heading, own[-1].last_number, parent, (), Facts(), 0)  # Its note is elsewhere.
    header = read_header(top, rules, text, Facts())
    claims = [*header.claims, *in_the_text.just_below_the_header(top, header.after, text)] if header.title else []
    claims = [*map(_unnumbered, claims), *(in_the_text.labelled_link(own) if claims and _may_be_a_papers(text) else ())]
    if title := resolve(claims).title:
        claims += own_fields.in_note(header, own, labels) if labels.has_own else ()
        for line, anchor in _contents(lines):
            if anchor == github_anchor(text) or similar_titles(title, line.phrase.plain[: len(title) + 10]):
                claims += claims_in(resolve_parts(main_parts(line.phrase)).facts, "index entry", "", line.number)
    length = _length(line for line in own if line.row not in header.rows)
    return PaperSection(heading, own[-1].last_number, parent, ranked(claims), resolve(claims), length)


def _unnumbered(claim: Claim) -> Claim:
    return replace(claim, value=category_name(str(claim.value))) if claim.field == "title" else claim


def _contents(lines: list[Line]) -> list[tuple[Line, str]]:
    """The items of a list of contents at the top, each with the anchor that it leads to."""
    links = ((line, line.phrase.opening("link")) for line in lines[:60] if line.is_item)
    return [(line, link.target[1:]) for line, link in links if link and link.target.startswith("#")]
