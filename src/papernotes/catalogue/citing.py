"""A BibTeX key and entry for each paper. Nothing is invented: an unknown field is left out."""

import re
from collections.abc import Sequence

import xxhash

from papernotes.catalogue.model import Paper
from papernotes.common.text import fold, title_key
from papernotes.facts.authors import family_name
from papernotes.facts.model import Facts
from papernotes.facts.venues import is_conference, is_journal
from papernotes.library.names import name_of
from papernotes.library.record import make_record

_OWN_KEY = re.compile(r"@\w+\{([^,]+),")
_SMALL_WORDS = {"a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "do", "towards"}


def citation_keys(papers: Sequence[Paper]) -> dict[Paper, str]:
    """The author's own key, or one like `roe2019fast-3fa`.

    The ending comes from the title, so adding a similar paper never changes a key that someone has cited.
    """
    keys: dict[Paper, str] = {}
    taken: set[str] = set()
    for paper in sorted(
        papers, key=lambda paper: (not paper.facts.bibtex, not paper.note, paper.note.place if paper.note else "")
    ):
        own = _OWN_KEY.match(paper.facts.bibtex)
        key = own[1] if own else made_key(paper.facts)
        while key.lower() in taken:
            key += "-" + _ending(paper.note.place if paper.note else f"{paper.facts.link}{len(taken)}")
        taken.add(key.lower())
        keys[paper] = key
    return keys


def bibtex_entry(facts: Facts, key: str) -> str:
    if own := _OWN_KEY.match(facts.bibtex):
        return facts.bibtex[: own.start(1)] + key + facts.bibtex[own.end(1) :]
    kind, place = "misc", "howpublished"
    if is_conference(facts.venue):
        kind, place = "inproceedings", "booktitle"
    elif is_journal(facts.venue):
        kind, place = "article", "journal"
    authors = [name_of(name) for name in facts.authors]
    record = make_record(kind, key, title=facts.title, authors=authors, et_al=facts.et_al, arxiv=facts.arxiv)
    venue = {place: "" if facts.venue == "arXiv" and facts.arxiv else facts.venue}
    return str(record.with_text(**venue, year=str(facts.year or ""), doi=facts.doi, url=facts.link))


def made_key(facts: Facts) -> str:
    name = re.sub("[^a-z]", "", fold(family_name(facts.authors[0]))) if facts.authors else ""
    word = next((word for word in re.findall("[a-z][a-z0-9]*", fold(facts.title[:60])) if word not in _SMALL_WORDS), "")
    stem = f"{name}{facts.year or ''}{word}" if name else f"{word or 'paper'}{facts.year or ''}"
    return f"{stem}-{_ending(title_key(facts.title))}"


def _ending(text: str) -> str:
    return xxhash.xxh32_hexdigest(text.encode())[:3]
