"""What a file is and what it states: front matter, header, embedded BibTeX and index entries."""

import re
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.facts.labels import Labels
from papernotes.facts.model import Facts
from papernotes.markdown.front_matter import split_front_matter
from papernotes.reading.comments import remove_comments
from papernotes.reading.drafts import DraftError, front_matter_says_draft, header_says_draft
from papernotes.reading.index.structure import read_index
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.metadata.embedded_bibtex import read_embedded_bibtex
from papernotes.reading.metadata.header import Header, read_header
from papernotes.reading.metadata.keys import Directives, read_keys
from papernotes.reading.metadata.title_line import read_file_name
from papernotes.reading.model import Entry, Origin, Section

Kind = Literal["paper", "page", "index"]

INDEX_NAMES = re.compile(r"(?:readme(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?|_?index)", re.IGNORECASE)

_SIGN_OF_A_LIST = re.compile(r"\]\(|\[\[|https?://|arXiv:|\n(?:[-*+]|\d+[.)]) ")
_SPEAKS_OF_A_MISSING_PAGE = re.compile(r"not found|404\.html", re.IGNORECASE)


class Description(NamedTuple):
    source: str
    """The Markdown without its front matter and comments."""
    kind: Kind
    facts: Facts
    origins: dict[str, Origin]
    file_facts: Facts
    directives: Directives
    header: Header
    sections: tuple[Section, ...]
    entries: tuple[Entry, ...]
    problems: list[Problem]


def describe(path: SourcePath, text: str, labels: Labels, *, drafts: bool) -> Description:
    front = split_front_matter(text)
    source, unclosed_comment, missing_closer = remove_comments(front.body)
    if not drafts and (front_matter_says_draft(front) or header_says_draft(source)):
        raise DraftError
    claims = Claims()
    directives = read_keys(front, labels, claims)
    file_facts = read_file_name(path)
    kind = _kind_by_name(path, directives.type, text)
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()
    if kind == "paper":
        as_a_paper = claims.copy()
        header = read_header(source, file_facts.title, labels, as_a_paper, title_only=False)
        may_be_a_list = directives.type != "paper" and _may_be_a_list(source, as_a_paper.facts())
        sections, entries = read_index(source, labels) if may_be_a_list else ((), ())
        if entries and _is_mainly_entries(source, entries):
            kind = "page"
        else:
            claims, sections, entries = as_a_paper, (), ()
            read_embedded_bibtex(source, claims, file_facts.title)
    else:
        sections, entries = read_index(source, labels)
    if kind != "paper":
        is_untitled = kind == "index" and _starts_with_a_category(source, sections, entries)
        header = (
            Header(source) if is_untitled else read_header(source, file_facts.title, labels, claims, title_only=True)
        )

    problems = [
        Problem(path, line, "warning", "date", message, "write it as 2019-07-25")
        for line, message in directives.warnings
    ]
    if unclosed_comment:
        outcome = "the rest of the note is left out" if missing_closer else "it is text"
        message = f"this comment is never closed, so {outcome}"
        problems.append(
            Problem(path, unclosed_comment, "warning", "comment", message, "close it, or put it in backticks")
        )
    return Description(
        source, kind, claims.facts(), claims.origins, file_facts, directives, header, sections, entries, problems
    )


def _kind_by_name(path: str, declared: str, text: str) -> Kind:
    stem = PurePosixPath(path).stem
    if declared != "paper" and INDEX_NAMES.fullmatch(stem):
        return "index"
    # Where notes are numbered, `404.md` is a note like the rest.
    is_not_found_page = stem == "404" and bool(_SPEAKS_OF_A_MISSING_PAGE.search(text[:300]))
    return "page" if declared == "page" or (not declared and (stem.lower() == "todo" or is_not_found_page)) else "paper"


def _may_be_a_list(source: str, facts: Facts) -> bool:
    """Rules out, cheaply, the many notes that say which paper they are about."""
    is_about_one = facts.arxiv or facts.doi or facts.authors or facts.link or facts.venue or facts.id
    return not is_about_one and len(_SIGN_OF_A_LIST.findall(source)) >= 2


def _is_mainly_entries(source: str, entries: tuple[Entry, ...]) -> bool:
    lines = source.split("\n")
    papers = [entry for entry in entries if entry.scholarly or entry.targets]
    listed = {line for entry in papers for line in range(entry.line - 1, entry.last_line)}
    prose = sum(len(line.strip()) for at, line in enumerate(lines) if at not in listed and not line.startswith("#"))
    return len(papers) >= 2 and sum(len(lines[at]) for at in listed) > prose * (1 if len(papers) > 2 else 4)


def _starts_with_a_category(source: str, sections: tuple[Section, ...], entries: tuple[Entry, ...]) -> bool:
    if not sections:
        return False
    holding_papers = {entry.section for entry in entries if entry.scholarly or entry.targets}
    has_peer = any(sections[position].parent == -1 for position in holding_papers if position > 0)
    is_minor = source.lstrip().startswith("##") and "paper" not in sections[0].name.lower()
    return bool(sections[0].code or sections[0].date or (0 in holding_papers and (has_peer or is_minor)))
