"""Tells whether two descriptions are of one paper, and whether two records of one title are of one publication."""

import re
from collections.abc import Sequence

from papernotes.common.text import has_cjk, shorten, similar_titles, title_key, words
from papernotes.facts.authors import family_name, is_institution
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import record_facts
from papernotes.facts.venues import is_conference, is_journal
from papernotes.library.record import Record

_FILLER_WORDS = {"a", "an", "the", "of", "for", "with", "in", "on", "to", "and", "via", "by", "from"}
_YEARS_TO_PUBLICATION = 3
_SYNONYMS = {"conference": "inproceedings", "techreport": "report", "phdthesis": "thesis", "mastersthesis": "thesis"}


def titles_conflict(first: str, second: str) -> bool:
    """Tell whether two titles are surely of different papers. A short name may stand for any title."""
    if first == second or _scripts_differ(first, second):
        return False
    ours, theirs = set(words(first)) - _FILLER_WORDS, set(words(second)) - _FILLER_WORDS
    fewest = min(len(ours), len(theirs))
    names = [title_key(title.partition(":")[0]) for title in (first, second)]
    if names[0] == names[1] or title_key(first) == title_key(second):
        return False
    if fewest <= 2:
        is_no_name = len(ours) == len(theirs) or _is_a_phrase(first if len(ours) == 2 else second)
        return fewest == 2 and not ours & theirs and is_no_name
    return len(ours & theirs) < 0.5 * fewest


def _is_a_phrase(title: str) -> bool:
    """Tell `Knitting for Cats` from a name like `Swin Transformer`, and from `Intro to GANs`, which holds one."""
    is_plain = all(word[1:].islower() for word in title.split() if len(word) > 1)
    return is_plain and not _FILLER_WORDS.isdisjoint(words(title)[1:-1])


def has_a_name(text: str) -> bool:
    """Tell whether a word is spelled as only a name is, like `KiteNet` or `GAN`."""
    return any(char.isupper() for word in text.split() for char in word[1:])


def are_on_one_paper(ours: Facts, theirs: Facts) -> bool:
    """Tell whether two notes are on one paper. An id counts unless the titles show it was pasted by mistake."""
    if not {ours.arxiv, ours.doi.lower()}.isdisjoint(filter(None, (theirs.arxiv, theirs.doi.lower()))):
        return not titles_conflict(ours.title, theirs.title)
    return bool(ours.title) and title_key(ours.title) == title_key(theirs.title) and not other_id(ours, theirs)


def contradiction(typed: Sequence[Facts], record: Facts) -> str:
    """Say why a record that an id led to is of some other paper than the one typed, if anything shows that.

    A title may be a nickname, or have changed between versions, so the same first author is enough.
    """
    agreements = {authors_agree(facts, record) for facts in typed}
    titles = [facts.title for facts in typed if facts.title and record.title]
    if True in agreements or any(similar_titles(title, record.title) for title in titles):
        return ""
    if titles and all(titles_conflict(title, record.title) for title in titles):
        return f"the title here is '{shorten(titles[0], 80)}'"
    # One name alone may be that of whoever wrote the note.
    named = [facts for facts in typed if len(facts.authors) > 1 or facts.et_al]
    others = [facts.authors[0] for facts in named if authors_agree(facts, record) is False]
    return f"the first author here is {others[0]}" if others else ""


def other_id(ours: Facts, theirs: Facts) -> str:
    if ours.arxiv and theirs.arxiv and ours.arxiv != theirs.arxiv:
        return f"the arXiv id here is {ours.arxiv}"
    return f"the DOI here is {ours.doi}" if ours.doi and theirs.doi and ours.doi.lower() != theirs.doi.lower() else ""


def may_share_a_title(ours: Facts, theirs: Facts) -> bool:
    """Tell whether two descriptions with the same title can be of one work."""
    agree = authors_agree(ours, theirs)
    if agree and all(len(each.authors) > 1 and not each.et_al for each in (ours, theirs)):
        # Whole lists may differ in their order, but one common name among them is not enough.
        agree = _is_among(ours.authors[0], theirs.authors) == _is_among(theirs.authors[0], ours.authors)
    are_years_apart = ours.year and theirs.year and abs(ours.year - theirs.year) > _YEARS_TO_PUBLICATION
    return not other_id(ours, theirs) and (not are_years_apart if agree is None else agree)


def authors_agree(ours: Facts, theirs: Facts) -> bool | None:
    """Tell whether the first author of either is among the other's, or return None if that can't be told."""
    if not ours.authors or not theirs.authors or _scripts_differ(ours.authors[0], theirs.authors[0]):
        return None
    if ours.authors[0] == theirs.authors[0]:
        return True
    if is_institution(ours.authors[0]) or is_institution(theirs.authors[0]):
        return None
    return _is_among(ours.authors[0], theirs.authors) or _is_among(theirs.authors[0], ours.authors)


def _is_among(name: str, others: Sequence[str]) -> bool:
    """Names are often shortened or turned round, so the family name decides, unless the initials differ."""
    parts = words(name)
    if has_cjk(name) or not parts:
        return name in others
    family = (words(family_name(name)) or parts)[-1]
    initials = {part[0] for part in parts if part != family}
    for other in map(words, others):
        theirs = {part[0] for part in other if part != family}
        if family in other and (not initials or not theirs or initials & theirs):
            return True
    return False


def _scripts_differ(first: str, second: str) -> bool:
    """One may be a translation of the other."""
    return has_cjk(first) != has_cjk(second)


def without_nickname(title: str) -> str:
    """Return what follows a short name that someone may have put before a title, or nothing if there is none."""
    name, _, rest = title.partition(": ")
    return rest if name.count(" ") <= 2 and rest.count(" ") >= 3 else ""


def are_distinct(ours: Record, theirs: Record) -> bool:
    """Tell whether two records with one title or id are distinct publications. A preprint is what it became."""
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
