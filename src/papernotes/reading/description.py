"""What a file is and what it states: front matter, header, what it says in passing, and index entries."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from papernotes.facts.claims import Claim
from papernotes.facts.fields import Labels
from papernotes.facts.model import Facts
from papernotes.facts.resolver import ranked, resolve
from papernotes.facts.titles import read_file_name
from papernotes.markdown.document import Document
from papernotes.markdown.front_matter import FrontMatter
from papernotes.reading import in_passing
from papernotes.reading.header.header import Header, read_header
from papernotes.reading.header.top import Top
from papernotes.reading.index.structure import Index, read_index
from papernotes.reading.keys import Directives, key_claims, read_directives
from papernotes.reading.model import lines_of

Kind = Literal["paper", "page", "index"]

INDEX_NAMES = re.compile(r"(?:readme(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?|_?index)", re.IGNORECASE)


class Description(NamedTuple):
    kind: Kind
    claims: Sequence[Claim]
    facts: Facts
    file_facts: Facts
    directives: Directives
    header: Header
    listed: Index


def describe(path: str, front: FrontMatter, top: Top, labels: Labels) -> Description:
    document, directives, file_facts = top.document, read_directives(front), read_file_name(path)
    of_keys = list(key_claims(front, labels))
    known = resolve(of_keys)
    kind = _kind_by_name(path, directives.type, f"{front.values} {document.source.text[:300]}")
    index = Index()
    if kind == "paper":
        header = read_header(top, file_facts.title, known, is_paper=True)
        claims = [
            *of_keys,
            *header.claims,
            *in_passing.just_below_the_header(top, header.after, header.title or file_facts.title),
        ]
        facts = resolve(claims)
        if directives.type != "paper" and not _says_which_paper(facts):
            index = read_index(document, labels)
        if not _is_mainly_entries(document, index):
            if more := list(in_passing.anywhere(document, facts, file_facts.title)):
                facts = resolve(claims := [*claims, *more])
            if facts.year and file_facts.year not in (0, facts.year):
                file_facts = read_file_name(path, facts.year)
            return Description(kind, ranked(claims), facts, file_facts, directives, header, Index())
        kind = "page"
    else:
        index = read_index(document, labels)
    is_untitled = kind == "index" and _starts_with_a_category(top, index)
    header = Header() if is_untitled else read_header(top, file_facts.title, known, is_paper=False)
    claims = ranked([*of_keys, *header.claims])
    return Description(kind, claims, resolve(claims), file_facts, directives, header, index)


def _kind_by_name(path: str, declared: str, opening: str) -> Kind:
    stem = PurePosixPath(path).stem
    if declared != "paper" and INDEX_NAMES.fullmatch(stem):
        return "index"
    # Where notes are numbered, `404.md` is a note like the rest.
    is_not_found_page = stem == "404" and ("not found" in opening.lower() or "404.html" in opening)
    return "page" if declared == "page" or (not declared and (stem.lower() == "todo" or is_not_found_page)) else "paper"


def _says_which_paper(facts: Facts) -> bool:
    return bool(facts.arxiv or facts.doi or facts.authors or facts.link or facts.venue or facts.id)


def _is_mainly_entries(document: Document, index: Index) -> bool:
    papers = [entry for entry in index.entries if entry.scholarly or entry.targets]
    if len(papers) < 2:
        return False
    listed = lines_of(papers)
    lengths = {True: 0, False: 0}
    for row, line in zip(document.source.rows, document.source.lines, strict=True):
        lengths[line in listed] += 0 if row.startswith("#") and line not in listed else len(row.strip())
    return lengths[True] > lengths[False] * (1 if len(papers) > 2 else 4)


def _starts_with_a_category(top: Top, index: Index) -> bool:
    sections, entries = index
    if not sections:
        return False
    holding_papers = {entry.section for entry in entries if entry.scholarly or entry.targets}
    has_peer = any(sections[position].parent == -1 for position in holding_papers if position > 0)
    is_minor = top[0].level > 1 and "paper" not in sections[0].name.lower()
    return bool(sections[0].code or sections[0].date or (0 in holding_papers and (has_peer or is_minor)))
