"""Weighs what a note, its index entries and its file's name say of a paper."""

from collections.abc import Iterator

from msgspec.structs import replace

from papernotes.catalogue.identity import titles_conflict
from papernotes.catalogue.model import Paper
from papernotes.facts.claims import Claim
from papernotes.facts.model import Facts
from papernotes.facts.resolver import claims_in, completed, resolve


def facts_of(paper: Paper) -> Facts:
    return completed(resolve(claims_about(paper)))


def claims_about(paper: Paper) -> Iterator[Claim]:
    if note := paper.note:
        yield from note.claims
        is_retitled = paper.records and paper.records[0].facts.title
        yield from claims_in(replace(note.file_facts, title="") if is_retitled else note.file_facts, "file name")
    for path, entry in paper.listings:
        # An entry whose link to the note was pasted by mistake describes some other paper.
        has_other_id = note and entry.facts.arxiv not in ("", note.facts.arxiv)
        if not (note and has_other_id and titles_conflict(entry.facts.title, note.facts.title)):
            yield from claims_in(entry.facts, "index entry", path, entry.line, entry.last_line)
    for record in paper.records[:1]:
        yield from claims_in(record.facts, "record", record.path, record.line, record.line)
