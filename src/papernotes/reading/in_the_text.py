"""Facts that a note gives below its header. They fill what that left empty, and their text stays in place."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from papernotes.common.text import covers, has_cjk, similar_titles, title_key, words
from papernotes.facts.claims import Claim, Strength, claim, made_by, venue_claims
from papernotes.facts.fields import read_field
from papernotes.facts.links import address_claims, is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import portable, record_claims
from papernotes.facts.resolver import claims_in
from papernotes.facts.venues import exact_venue, find_year
from papernotes.library import bibtex
from papernotes.library.record import Record
from papernotes.markdown.document import Document
from papernotes.markdown.lines import Line
from papernotes.markdown.tree import HEADINGS
from papernotes.reading.header.lines import FirstLines, HeaderLine
from papernotes.reading.header.with_labels import callout_of_facts, info_name, labelled_line
from papernotes.reading.header.without_labels import is_only_links
from papernotes.reading.index.entry import main_parts
from papernotes.reading.index.parts import resolve_parts

TLDR = re.compile(r"tl;?dr[:;：]\s*", re.IGNORECASE)

_LINES_OF_PROSE_TO_LOOK_PAST = 3
_FIELDS_BELOW_PROSE = ("date", "authors", "venue", "year", "arxiv", "doi", "tags", "link")
_INFO_OF_ANYTHING = ("details", "reference")
_HEADINGS_TO_LOOK_PAST = 3
_LINK_TO_THE_PAPER = re.compile(r"(?:link to (?:the )?paper|paper link)[ :–—-]*", re.IGNORECASE)
_ENTRY_START = re.compile(r"@[A-Za-z]+[ \t]*\{")
_BETWEEN_PARTS = re.compile(r"[:|()\[\]]| [–—-] |, ")
_SHORT_NAME = re.compile(r"\(\w*[A-Z]{2}[\w-]*\)")
_WORDS_OF_A_HEADING = frozenset("a an the on of note notes paper reading review summary".split())
_MOST_ENTRIES = 50
_LONGEST_ENTRY = 20_000


def just_below_the_header(top: FirstLines, at: int, title: str) -> Iterator[Claim]:
    """Read a summary, a labelled line or the paper's link among the first lines of the text."""
    line = HeaderLine(top, at)
    if line.is_text:
        rule = "link in the text" if line.stands_alone else "address over the text"
        yield from made_by(rule, _linked_title(line, title), line.line.number)
    # Asking the whole note spares making its lines. Those of a section are made already.
    if top.is_a_section or any(
        info_name(text) or "[!" in text for text in top.document.texts_of(*HEADINGS, "blockquote")
    ):
        yield from _block_of_info(line, title)
    headings = prose = 0
    while prose < _LINES_OF_PROSE_TO_LOOK_PAST and headings < 2 and line:
        number = line.line.number
        if (tldr := TLDR.match(line.phrase.text)) and line.is_text:
            yield from made_by("tl;dr", claim("summary", line.phrase[tldr.end() :].plain), number)
        known = [found for found in line.labelled if found.field and found.value]
        for found in known:
            if found.field in _fields_to_read(line.line, headings):
                yield from made_by("header", read_field(found.field, found.value).claims, number)
        headings += line.is_heading
        prose += 0 if known else line.line.last_row - line.line.row + 1
        line = line.next


def _fields_to_read(line: Line, headings_above: int) -> tuple[str, ...]:
    """A label that is indented under a line of the text describes that line, and not the paper."""
    return () if line.indent > 1 and not line.is_item else ("date",) if headings_above else _FIELDS_BELOW_PROSE


def _block_of_info(line: HeaderLine, title: str) -> list[Claim]:
    """Read the fields under `## Paper info` or `> [!info]`, where other lines have come first."""
    first, headings = HeaderLine(line.top, 0), 0
    while line and headings <= _HEADINGS_TO_LOOK_PAST:
        name = info_name(line.text) if line.is_heading else callout_of_facts(line)
        headings += 0 < line.line.level <= 2
        if name and name not in _INFO_OF_ANYTHING and (claims := list(_fields_from(line.next))):
            if not (first.is_heading and first.text == title):
                return claims
            titles = [str(each.value) for each in claims if each.field == "title"]
            is_own = not titles or similar_titles(titles[0], title) or line.is_heading
            # Its title can't beat the heading, but `notes review` offers it.
            offered = (replace(each, given=("title", title)) if each.field == "title" else each for each in claims)
            return list(offered) if is_own else []
        line = line.next
    return []


def _fields_from(line: HeaderLine) -> Iterator[Claim]:
    while line and not line.is_heading and not line.phrase.text.startswith("[!"):
        match = labelled_line(line)
        for each in match.statements("header") if match else ():
            yield from made_by("header", each.finding.claims, each.line, each.last_line)
        line = (match.last if match else line).next


def anywhere(document: Document, known: Facts, file_title: str) -> Iterator[Claim]:
    """Read facts from anywhere in the text. Where there are two of a kind, neither counts."""
    if not (known.link or known.arxiv):
        yield from labelled_link(document.lines())
    if len(years := [tag for tag in known.tags if len(tag) == 4 and find_year(tag)]) == 1:
        yield from made_by("year among the tags", claim("year", int(years[0])), 1)
    if not (known.authors or known.link or known.arxiv or known.doi):
        yield from _own_citation(document, known.title or file_title)
    yield from _own_bibtex(document, known, file_title)


def _linked_title(line: HeaderLine, title: str) -> list[Claim]:
    """A linked title may start a sentence, but a bare address doesn't."""
    if not is_only_links(line.phrase) or len(links := line.phrase.links) > 1 or not is_scholarly(links[0].url):
        return []
    venue = exact_venue(links[0].label)
    is_own = not links[0].label or (line.stands_alone and (covers(title, links[0].label) or venue.name))
    return address_claims(links[0].url) + venue_claims(venue, Strength.IMPLIED) if is_own else []


def labelled_link(lines: Iterable[Line]) -> list[Claim]:
    """Read `[Link to the paper](…)` or `Paper link - …`, if only one line starts so."""
    found = []
    for line in lines:
        if (label := _LINK_TO_THE_PAPER.match(line.phrase.text)) and (links := line.phrase.links):
            is_its_link = links[0].start == label.end() or links[0].end <= label.end() + 1
            found += [(links[0].url, line.number)] if is_its_link else []
    return made_by("link in the text", address_claims(found[0][0]), found[0][1]) if len(found) == 1 else []


def _own_citation(document: Document, title: str) -> Iterator[Claim]:
    """Read a reference that has the note's own title. It is often the note's last line."""
    for line in document.lines() if title.count(" ") >= 2 else ():
        text = line.phrase.text
        if line.kind == "text" and line.row and len(text) < 600 and title.lower() in text.lower():
            found = resolve_parts(main_parts(line.phrase)).facts
            if title_key(found.title) == title_key(title) and (found.authors or is_scholarly(found.link)):
                claims = claims_in(found, "citation in the text", line=line.number, last_line=line.last_number)
                yield from (each for each in claims if each.field not in ("title", "id", "date"))
                return


def _own_bibtex(document: Document, known: Facts, file_title: str) -> list[Claim]:
    """An entry for some other paper is only a reference. Of those that may be its own, the closest is."""
    source = document.uncommented
    signs = (found.start() for found in _ENTRY_START.finditer(source.text))
    starts = list(islice((at for at in signs if not source.before(at).strip(" \t")), _MOST_ENTRIES))
    quoted = [
        (entry, start)
        for start, following in zip(starts, [*starts[1:], len(source.text)], strict=False)
        for entry in bibtex.parse(source.text[start : min(following, start + _LONGEST_ENTRY)])[0][:1]
    ]
    if not quoted:
        return []
    title = known.title or file_title
    entry, start = max(quoted, key=lambda pair: _closeness(pair[0], known, title))
    if _closeness(entry, known, title) > 0 or (not known.title and len(starts) == 1):
        return made_by("BibTeX", record_claims(entry) + claim("bibtex", portable(entry)), source.line_at(start))
    return []


def _closeness(entry: Record, known: Facts, title: str) -> float:
    """Score how like this paper a quoted entry is. It can be the paper's own if the score is above 0."""
    for ours, theirs in ((known.arxiv, entry.arxiv), (known.doi.lower(), entry.doi.lower())):
        if ours and theirs:
            return 2 if ours == theirs else 0
    typed, its = words(title), words(entry.title)
    if its and its == words(_SHORT_NAME.sub(" ", title)):
        return 1.5
    # A heading may add a label or a short name, but `Improved Fast Kites` is not `Fast Kites`.
    is_a_part = any(words(part) == its for part in _BETWEEN_PARTS.split(title))
    added = set(typed) - set(its) - _WORDS_OF_A_HEADING
    is_sequel = added and f" {' '.join(its)} " in f" {' '.join(typed)} " and not is_a_part and not has_cjk(title)
    if is_sequel or not similar_titles(entry.title, title):
        return 0
    return 1 + len(set(typed) & set(its)) / len({*typed, *its}) / 2
