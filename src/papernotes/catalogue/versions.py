"""Tells apart the publications of one title: a conference's and a journal's, editions, volumes."""

import re

from papernotes.common.text import title_key
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import record_facts
from papernotes.facts.venues import is_conference, is_journal
from papernotes.library.record import Record

_SYNONYMS = {"conference": "inproceedings", "techreport": "report", "phdthesis": "thesis", "mastersthesis": "thesis"}


def are_distinct(ours: Record, theirs: Record) -> bool:
    """Of two with one title or id. A preprint is the paper that it became, and what one leaves out proves nothing."""
    if ours.doi and theirs.doi and ours.doi.lower() != theirs.doi.lower():
        return True
    first, second = _imprint(ours), _imprint(theirs)
    differs = {name: first[name] != second[name] for name in first if first[name] and second[name]}
    if differs.get("name") and title_key(ours.title) != title_key(theirs.title):
        # People start an entry from a copy of another, and leave its id in.
        return True
    venues = {record_facts(ours).venue, record_facts(theirs).venue}
    if "arXiv" in venues:
        return False
    if ours.doi and theirs.doi:
        return bool(differs.get("year") and (differs.get("type") or ours.type == "book"))
    if differs.get("volume") is False and differs.get("page") is False:
        # The year may be that in which it came online.
        return False
    if len(venues) == 1 and "" not in venues:
        # Exports disagree on whether proceedings are a journal.
        differs.pop("type", None)
    return any(differs.values())


def is_other_version(typed: Facts, record: Facts) -> bool:
    """Within one year, a journal may just be where the conference prints its papers."""
    if not (typed.year and record.year) or typed.year == record.year or typed.venue == record.venue:
        return False
    pairs = ((typed.venue, record.venue), (record.venue, typed.venue))
    return any(is_conference(one) and is_journal(other) for one, other in pairs)


def _imprint(record: Record) -> dict[str, str]:
    first = next(iter(record.authors or record.editors), None)
    return {
        "type": "" if record.type == "misc" else _SYNONYMS.get(record.type, record.type),
        "name": title_key(first.family.rpartition(" ")[2]) if first else "",
        "year": str(record.year or ""),
        "page": re.split("[-–—]", record.pages)[0].strip(),
        **{name: title_key(record.text(name)) for name in ("volume", "number", "edition")},
    }
