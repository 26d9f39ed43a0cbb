"""Derives one paper's record from the answers so far, and what is left to ask. It sends nothing itself."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from papernotes.authoring.fetch.answers import Question, QuestionKind
from papernotes.authoring.fetch.matching import (
    FEWEST_IN_A_PHRASE,
    certain_match,
    could_be_certain,
    is_coined,
    phrase_of,
    unsupported_title,
)
from papernotes.authoring.fetch.wanted import FileAndLine
from papernotes.authoring.records_file import KeptRecord
from papernotes.authoring.sources.scholar import ScholarPaper
from papernotes.catalogue.bibliography.records import typed_about
from papernotes.catalogue.model import Paper
from papernotes.common.problems import Problem
from papernotes.common.text import shorten, similar_titles, words
from papernotes.facts.comparing import authors_agree, contradiction
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import record_facts
from papernotes.facts.venues import labelled_venue
from papernotes.library.record import Record

_SOURCE_OF: dict[QuestionKind, str] = {"arxiv": "arxiv", "doi": "doi", "work": "s2", "phrase": "s2", "title": "s2"}
_OF_THE_VENUE = ("journal", "booktitle", "year", "volume", "number", "pages")
_INITIALS = re.compile(r"(?:[^\W\d](?:[. -]+|$))+")


class Lookup:
    def __init__(
        self,
        paper: Paper,
        key: str,
        written: KeptRecord | None,
        known: Mapping[Question, Any],
        cited_at: FileAndLine | None,
    ) -> None:
        self.paper, self.key, self.written = paper, written.record.key if written else key, written
        self._known, self._cited_at, self._as_typed = known, cited_at, replace(paper, records=[], added=[])
        if paper.records:
            self._as_typed.resolve()
        self._typed = self._as_typed.facts
        self._follows_dois = bool(written and "doi" in written.sources | written.awaiting)
        self.update()

    def follow_dois(self) -> None:
        """Also ask about a DOI that another service gives, at the cost of a request."""
        self._follows_dois = True
        self.update()

    def update(self) -> None:
        self.open: list[Question] = []
        self.problems: list[Problem] = []
        self.work: ScholarPaper | None = None
        self.found: KeptRecord | None = None
        self._wrong: set[str] = set()
        """The ids that have led to another paper, which go no further."""
        records = self._records()
        typed = replace(self._typed, **dict.fromkeys(self._wrong, ""))
        combined = None if self._typed.doi else _combined(records, typed)
        if combined and (self._follows_dois or self._is_in_doubt(combined, records["arxiv"])):
            records["doi"] = self._record("doi", combined.doi, combined)
        if combined := _combined(records, typed):
            sources = frozenset(source for source, record in records.items() if record)
            awaiting = frozenset(_SOURCE_OF[question.kind] for question in self.open)
            self.found = KeptRecord(replace(combined, key=self.key), sources, awaiting)

    def _is_in_doubt(self, record: Record, preprint: Record | None) -> bool:
        """Tell whether to ask the publisher, as Semantic Scholar abbreviates names and may give a preprint's year."""
        if not preprint and any(_INITIALS.fullmatch(name.given) for name in record.authors):
            return True
        stated = self.work.stated_year(record.container) if self.work else 0
        typed = self._typed.year if self._typed.venue == _venue(record) else 0
        is_after_its_preprint = preprint and not preprint.container and preprint.year < record.year
        return record.year not in (stated, typed) and not is_after_its_preprint

    def _records(self) -> dict[str, Record | None]:
        named = self._typed if self._typed.arxiv or self._typed.doi else self.paper.facts
        match = None if named.arxiv or named.doi else self._by_title()
        arxiv, doi = (match or named).arxiv, (match or named).doi
        preprint = self._record("arxiv", arxiv, match.record() if match else None)
        registered = self._record("doi", self._typed.doi)
        name = work_name("" if "arxiv" in self._wrong else arxiv, "" if "doi" in self._wrong else doi)
        self.work = self._answer("work", name or (match and match.paper_id) or "")
        return {"arxiv": preprint, "doi": registered, "s2": self._agreeing(self.work or match, preprint or registered)}

    def _answer(self, kind: QuestionKind, about: str) -> Any:
        if about and Question(kind, about) not in self._known:
            self.open.append(Question(kind, about))
        return self._known.get(Question(kind, about))

    def _by_title(self) -> ScholarPaper | None:
        if not could_be_certain(self._typed):
            return None
        phrase = phrase_of(self._typed.title)
        works = self._answer("phrase", phrase) if len(words(phrase)) >= FEWEST_IN_A_PHRASE else None
        if works is None and not self.open:
            works = self._answer("title", phrase)
        return certain_match(self._typed, works or ())

    def _record(self, kind: QuestionKind, name: str, named_by: Record | None = None) -> Record | None:
        answer: Record | str | None = self._answer(kind, name)
        if isinstance(answer, str):
            self._report(kind, name, "unknown-id", f"{name} {answer}")
            return None
        if answer and named_by and not _are_of_one_paper(named_by, answer):
            self._wrong.add(kind)
            return None
        return answer if answer and self._fits(answer, kind, name) else None

    def _agreeing(self, work: ScholarPaper | None, firsthand: Record | None) -> Record | None:
        """Return Semantic Scholar's record if it is this paper's, since the service sometimes mixes up ids."""
        if not work:
            return None
        record, typed = work.record(), self._typed
        if firsthand:
            agrees = not contradiction([Facts(title=firsthand.title)], Facts(title=record.title))
            agrees = agrees and _are_of_one_paper(firsthand, record)
        else:
            kind: QuestionKind = "arxiv" if typed.arxiv else "doi"
            agrees = self._fits(record, kind, getattr(typed, kind))
        self.work = self.work if agrees else None
        return record if agrees else None

    def _fits(self, record: Record, kind: QuestionKind, name: str) -> bool:
        found, typed = record_facts(record), typed_about(self._as_typed)
        described = f"the record of {name}, '{shorten(found.title, 80)}',"
        why, fix = contradiction(typed, found), "correct the one that is wrong"
        if not why and (title := unsupported_title(typed, record)):
            # A method's usual name may be nowhere in its paper's abstract, but a plain word for it would be.
            if record.abstract and not is_coined(title):
                why, fix = f"it says nothing of '{title}'", "correct the id, or add the paper's title or first author"
            else:
                message = f"{described} is used, though it says nothing of '{title}'"
                self._report(kind, name, "doubtful-record", message, "check the id")
        if why:
            self._report(kind, name, "contradicted-record", f"{described} is not used: {why}", fix)
            self._wrong.add(kind)
        return not why

    def _report(self, field: str, name: str, kind: str, message: str, fix: str = "") -> None:
        """Report a problem with an id, if the user typed it and so can correct it."""
        if name and name == getattr(self._typed, field):
            place = self._cited_at or self._as_typed.place_of(field)
            self.problems.append(Problem(*place, "warning", kind, message, fix))


def _are_of_one_paper(first: Record, second: Record) -> bool:
    """Tell whether two services describe one paper. Unlike a note's title, a record's is never a nickname."""
    return similar_titles(first.title, second.title) or bool(authors_agree(record_facts(first), record_facts(second)))


def work_name(arxiv: str, doi: str) -> str:
    return f"ARXIV:{arxiv}" if arxiv else f"DOI:{doi}" if doi else ""


def _combined(records: Mapping[str, Record | None], typed: Facts) -> Record | None:
    """Merge the records. The publisher knows best, arXiv has whole names, and Semantic Scholar has most venues."""
    registered, preprint, indexed = records["doi"], records["arxiv"], records["s2"]
    if registered:
        record = _filled(registered, [preprint, indexed], _OF_THE_VENUE)
        meeting = (
            _best_venue(preprint, indexed, typed) if record.type == "incollection" and not record.container else None
        )
        if meeting and meeting.type == "inproceedings" and typed.venue in ("", _venue(meeting)):
            record = replace(record, type=meeting.type).with_text(booktitle=meeting.container)
    elif first := preprint or indexed:
        record = _at_its_venue(first, preprint, indexed, typed)
    else:
        return None
    record = record.with_text(eprint=typed.arxiv, archiveprefix=typed.arxiv and "arXiv", doi=typed.doi)
    fields = dict(record.fields)
    abstract = fields.pop("abstract", "")
    return replace(record, fields=fields | ({"abstract": abstract} if abstract else {}))


def _at_its_venue(first: Record, preprint: Record | None, indexed: Record | None, typed: Facts) -> Record:
    venue = _best_venue(preprint, indexed, typed) or first
    named = Record(venue.type, "", {name: tex for name, tex in first.fields.items() if name in ("title", "author")})
    alike = [each for each in (preprint, indexed) if each and _venue(each) == _venue(venue)]
    record = _filled(_filled(named, [venue], ()), alike, ("journal", "booktitle"))
    # A DOI belongs to the venue that it came with.
    record = _filled(record, [preprint], (*_OF_THE_VENUE, "doi") if preprint and preprint.container else _OF_THE_VENUE)
    record = _filled(record, [indexed], (*_OF_THE_VENUE, "doi"))
    # The service's year is often the preprint's.
    if preprint in alike:
        return record.with_text(year=str(alike[0].year))
    is_a_year_later = _venue(venue) == typed.venue and not venue.doi and typed.year == venue.year + 1
    return record.with_text(year=str(typed.year)) if is_a_year_later else record


def _filled(record: Record, others: Sequence[Record | None], but: Sequence[str]) -> Record:
    fields = dict(record.fields)
    for other in filter(None, others):
        fields |= {name: tex for name, tex in other.fields.items() if name not in fields and name not in but}
    return replace(record, fields=fields)


def _best_venue(preprint: Record | None, indexed: Record | None, typed: Facts) -> Record | None:
    """Choose the venue that the user named, or else the authors' full reference, the service's, or their remark."""
    ranked = [preprint if preprint and (preprint.volume or preprint.pages) else None, indexed, preprint]
    placed = [record for record in ranked if record and record.container]
    return min(placed, key=lambda record: _venue(record) != typed.venue, default=None)


def _venue(record: Record) -> str:
    return labelled_venue(record.container).name if record.container else ""
