"""What a file states, and what it seems to be when taken alone."""

import posixpath
import re
from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common.paths import BOOK_OUTLINE
from papernotes.facts.claims import Claim
from papernotes.facts.model import Facts
from papernotes.facts.resolver import ranked, resolve
from papernotes.facts.titles import read_file_name
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.document import Document
from papernotes.markdown.front_matter import FrontMatter
from papernotes.reading import in_the_text, own_fields
from papernotes.reading.digest import PaperSection, find_paper_sections, titled_sections
from papernotes.reading.header.header import Header, read_header
from papernotes.reading.header.lines import FirstLines, HeaderRule
from papernotes.reading.index.structure import IndexContents, read_index
from papernotes.reading.keys import Directives, key_claims, read_directives
from papernotes.reading.model import lines_of, section_lineage

INDEX_NAMES = re.compile(r"(?:readme(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?|_?index)", re.IGNORECASE)
_RELATED_HEADINGS = frozenset(
    "related|related notes|related pages|related papers|related concepts|see also|links|backlinks|connections"
    "|相关|相关笔记|相关论文|相关页面|相关概念|相关链接|关联|关联页面|关联笔记|関連".split("|")
)
_LINKS_OF_A_LIST = 10


class Description(Struct, frozen=True):
    kind: Literal["paper", "page", "index"]
    claims: Sequence[Claim]
    facts: Facts
    file_facts: Facts
    directives: Directives
    header: Header
    listed: IndexContents = IndexContents()
    is_list: bool = False
    papers: Sequence[PaperSection] = ()


def describe(path: str, front: FrontMatter, top: FirstLines, rules: Sequence[HeaderRule]) -> Description:
    labels = top.labels
    name, document, directives = posixpath.basename(path), top.document, read_directives(front)
    own = list(own_fields.in_front_matter(front, labels))
    of_keys = [*key_claims(front, labels), *own]
    alone = Description("page", ranked(of_keys), resolve(of_keys), read_file_name(path), directives, Header())
    is_readme = bool(INDEX_NAMES.fullmatch(posixpath.splitext(name)[0]))
    if directives.type == "paper":
        return _with_the_rest(_as_a_note(alone, top, rules), path, top)
    note = _as_a_note(alone, top, rules) if "/" in path or not is_readme else alone
    names_a_paper = _names_a_paper(note, document)
    is_about_one = names_a_paper and not note.header.has_peers(top)
    if is_about_one and not is_readme:
        return _with_the_rest(note, path, top)
    index = read_index(document, labels, is_outline=name == BOOK_OUTLINE)
    is_list = not names_a_paper and _is_a_list(note, document, index)
    is_whole = is_about_one or _says_which_paper(alone.facts)
    papers = [] if is_whole else find_paper_sections(top, rules, may_be_a_list=is_list or is_readme)
    if directives.type == "digest":
        papers = papers or titled_sections(top, rules)
    if note is alone or papers or is_list or (is_readme and _starts_with_a_category(top, index)):
        as_typed = ranked([*key_claims(front, labels, is_paper=False), *own])
        alone = replace(alone, claims=as_typed, facts=resolve(as_typed))
        listing = replace(alone, kind="index" if is_readme else "page", listed=index, is_list=is_list, papers=papers)
        return _with_its_title(listing, top)
    note = _with_the_rest(note, path, top)
    return replace(note, kind="index", listed=index) if is_readme else note


def _with_its_title(listing: Description, top: FirstLines) -> Description:
    index = listing.listed
    opens_with_category = _starts_with_a_category(top, index) if listing.kind == "index" else _has_several_topics(index)
    if opens_with_category or (listing.papers and listing.papers[0].heading is top[0]):
        return listing
    header = read_header(top, (), listing.file_facts.title, listing.facts)
    claims = ranked([*listing.claims, *header.claims])
    return replace(listing, claims=claims, facts=resolve(claims), header=header)


def _as_a_note(alone: Description, top: FirstLines, rules: Sequence[HeaderRule]) -> Description:
    file_title = alone.file_facts.title
    header = read_header(top, rules, file_title, alone.facts)
    below = in_the_text.just_below_the_header(top, header.after, header.title or file_title)
    claims = ranked([*alone.claims, *header.claims, *below])
    return replace(alone, kind="paper", claims=claims, facts=resolve(claims), header=header)


def _with_the_rest(note: Description, path: str, top: FirstLines) -> Description:
    document, labels = top.document, top.labels
    more = list(in_the_text.anywhere(document, note.facts, note.file_facts.title))
    if labels.has_own:
        more += own_fields.in_note(note.header, document.lines(), labels)
    if more:
        claims = ranked([*note.claims, *more])
        note = replace(note, claims=claims, facts=resolve(claims))
    is_another_year = note.facts.year and note.file_facts.year not in (0, note.facts.year)
    return replace(note, file_facts=read_file_name(path, note.facts.year)) if is_another_year else note


def _says_which_paper(facts: Facts) -> bool:
    return bool(facts.arxiv or facts.doi or facts.authors or facts.link or facts.venue or facts.id)


def _names_a_paper(note: Description, document: Document) -> bool:
    """Over many links, a venue alone may be that of a list, as in `# CVPR 2024 Reading`."""
    facts = Facts() if note.directives.type in ("index", "digest") else note.facts
    if _says_which_paper(replace(facts, venue="")):
        return True
    links = (mark for line in document.lines() for mark in line.phrase.marked("link", "image"))
    return bool(facts.venue) and sum(1 for _ in islice(links, _LINKS_OF_A_LIST)) < _LINKS_OF_A_LIST


def _is_mainly_entries(document: Document, index: IndexContents) -> bool:
    """The links with which a note ends don't make it a list."""
    related = {at for at, section in enumerate(index.sections) if label_key(section.name) in _RELATED_HEADINGS}
    entries = [entry for entry in index.entries if entry.section not in related and not entry.is_aside]
    papers = [entry for entry in entries if entry.scholarly or entry.targets or entry.facts.link]
    if len(papers) < 2:
        return False
    listed = lines_of(papers)
    headings = {line.number for line in document.lines() if line.kind == "heading"} - listed
    lengths = {True: 0, False: 0}
    for row, line in zip(document.source.rows, document.source.lines, strict=True):
        lengths[line in listed] += 0 if line in headings else len(row.strip())
    return lengths[True] > lengths[False] * (1 if len(papers) > 2 else 4)


def _is_a_list(note: Description, document: Document, index: IndexContents) -> bool:
    """A schedule is one, but a note may give its own meeting in a table of one row."""
    is_a_schedule = sum(bool(slot.when) for slot in index.slots) > 1
    return note.directives.type == "index" or is_a_schedule or _is_mainly_entries(document, index)


def _starts_with_a_category(top: FirstLines, index: IndexContents) -> bool:
    sections, entries, _ = index
    if not sections:
        return False
    holding_papers = {entry.section for entry in entries if entry.scholarly or entry.targets}
    is_minor = top[0].level > 1 and "paper" not in sections[0].name.lower()
    return bool(
        sections[0].code or sections[0].date or (0 in holding_papers and (is_minor or _has_several_topics(index)))
    )


def _has_several_topics(index: IndexContents) -> bool:
    """A first heading that has papers under it, as others of its rank do, is one of them and not the title."""
    holding = {entry.section for entry in index.entries if entry.section >= 0 and (entry.scholarly or entry.targets)}
    topics = {section_lineage(index.sections, position)[0] for position in holding}
    return 0 in topics and len(topics) > 1
