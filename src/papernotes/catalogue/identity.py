"""Tells when an entry or a citation means a paper that we already know. In doubt, it doesn't."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from papernotes.catalogue.model import Paper
from papernotes.common.text import has_cjk, shorten, similar_titles, title_key, words
from papernotes.facts.authors import family_name, is_institution
from papernotes.facts.model import Facts
from papernotes.markdown.model import Ref

_FILLER_WORDS = {"a", "an", "the", "of", "for", "with", "in", "on", "to", "and", "via", "by", "from"}
_MOST_CANDIDATES = 20
_YEARS_TO_PUBLICATION = 3

AreApart = Callable[[Facts, Facts], bool]
"""Whether a library shows two descriptions to be of distinct publications."""


class Identities:
    """Papers by id, arXiv id, DOI and title."""

    def __init__(self, papers: Iterable[Paper] = (), are_apart: AreApart = lambda _ours, _theirs: False) -> None:
        self._are_apart = are_apart
        self._by_key: dict[str, list[Paper]] = defaultdict(list)
        self._titles_listed: dict[tuple[str, Paper], str] = {}
        for paper in papers:
            self.add(paper, paper.facts)

    def add(self, paper: Paper, facts: Facts) -> None:
        for key in (*_identifiers(facts), *_title_keys(facts.title)):
            known = self._by_key[key]
            if len(known) < _MOST_CANDIDATES and paper not in known:
                known.append(paper)
                if facts is not paper.facts:
                    self._titles_listed[key, paper] = facts.title

    def find(self, facts: Facts) -> Paper | None:
        return next(filter(None, (_the_only_one(papers, facts) for papers in self._fitting(facts))), None)

    def find_any(self, facts: Facts) -> Paper | None:
        """Also where it could be one of several."""
        return self.find(facts) or next((papers[0] for papers in self._fitting(facts) if papers), None)

    def _fitting(self, facts: Facts) -> Iterator[list[Paper]]:
        for key in _identifiers(facts):
            # Ids shift when a list is edited, and links get pasted under the wrong title.
            yield [
                paper
                for paper in self._by_key.get(key, ())
                if not titles_conflict(facts.title, self._titles_listed.get((key, paper)) or paper.facts.title)
                and (key.startswith("@") or not self._are_apart(facts, paper.facts))
            ]
        for position, key in enumerate(_title_keys(facts.title)):
            yield [
                paper
                for paper in self._by_key.get(key, ())
                if _may_be_same(facts, paper.facts, exact=not position) and not self._are_apart(facts, paper.facts)
            ]

    def cited(self, ref: Ref) -> Paper | None:
        identifier = ref.target if ref.kind == "mention" else ref.attributes["identifier"]
        papers = self._by_key.get(f"#{identifier}", [])
        return _the_only_one(papers, Facts()) or (
            self.find(Facts(title=ref.target)) if ref.kind == "citation" else None
        )


def titles_conflict(first: str, second: str) -> bool:
    """Whether two titles are surely of different papers. A short name may stand for any title."""
    if first == second or _scripts_differ(first, second):
        return False
    ours, theirs = set(words(first)) - _FILLER_WORDS, set(words(second)) - _FILLER_WORDS
    fewest = min(len(ours), len(theirs))
    names = [title_key(title.partition(":")[0]) for title in (first, second)]
    if names[0] == names[1] or title_key(first) == title_key(second):
        return False
    if fewest <= 2:
        return fewest == 2 and not ours & theirs and max(len(ours), len(theirs)) == 2
    return len(ours & theirs) < 0.5 * fewest


def are_on_one_paper(ours: Facts, theirs: Facts) -> bool:
    """Of two notes. An id counts unless the titles show that it was pasted by mistake."""
    if not {ours.arxiv, ours.doi.lower()}.isdisjoint(filter(None, (theirs.arxiv, theirs.doi.lower()))):
        return not titles_conflict(ours.title, theirs.title)
    return bool(ours.title) and title_key(ours.title) == title_key(theirs.title) and not other_id(ours, theirs)


def contradiction(typed: Sequence[Facts], record: Facts) -> str:
    """Why a record that an id led to is of some other paper than the one typed. Empty if nothing shows that.

    A title may be a nickname, or have changed between versions, so the same first author is enough.
    """
    agreements = {_authors_agree(facts, record) for facts in typed}
    titles = [facts.title for facts in typed if facts.title and record.title]
    if True in agreements or any(similar_titles(title, record.title) for title in titles):
        return ""
    if titles and all(titles_conflict(title, record.title) for title in titles):
        return f"the title here is '{shorten(titles[0], 80)}'"
    # One name alone may be that of whoever wrote the note.
    named = [facts for facts in typed if len(facts.authors) > 1 or facts.et_al]
    others = [facts.authors[0] for facts in named if _authors_agree(facts, record) is False]
    return f"the first author here is {others[0]}" if others else ""


def other_id(ours: Facts, theirs: Facts) -> str:
    if ours.arxiv and theirs.arxiv and ours.arxiv != theirs.arxiv:
        return f"the arXiv id here is {ours.arxiv}"
    return f"the DOI here is {ours.doi}" if ours.doi and theirs.doi and ours.doi.lower() != theirs.doi.lower() else ""


def may_share_a_title(ours: Facts, theirs: Facts) -> bool:
    """Whether two descriptions with the same title can be of one work."""
    agree = _authors_agree(ours, theirs)
    if agree and all(len(each.authors) > 1 and not each.et_al for each in (ours, theirs)):
        # Whole lists may differ in their order, but one common name among them is not enough.
        agree = _is_among(ours.authors[0], theirs.authors) == _is_among(theirs.authors[0], ours.authors)
    are_years_apart = ours.year and theirs.year and abs(ours.year - theirs.year) > _YEARS_TO_PUBLICATION
    return not other_id(ours, theirs) and (not are_years_apart if agree is None else agree)


def _authors_agree(ours: Facts, theirs: Facts) -> bool | None:
    """Whether either's first author is among the other's. None if that can't be told."""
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


def _identifiers(facts: Facts) -> list[str]:
    named = (("@", facts.id.lower()), ("#", facts.arxiv), ("#", facts.doi.lower()))
    return [mark + value for mark, value in named if value]


def without_nickname(title: str) -> str:
    """What follows a short name that someone may have put before a title. Empty if there is none."""
    name, _, rest = title.partition(": ")
    return rest if name.count(" ") <= 2 and rest.count(" ") >= 3 else ""


def _title_keys(title: str) -> list[str]:
    return [key for key in (title_key(title), title_key(without_nickname(title))) if key]


def _may_be_same(ours: Facts, theirs: Facts, *, exact: bool) -> bool:
    if other_id(ours, theirs) or _authors_agree(ours, theirs) is False:
        return False
    # `FooNet: Tiny Models` is `Tiny Models`, but it isn't `BarNet: Tiny Models`.
    return exact or len(_title_keys(theirs.title)) == 1 or title_key(ours.title) == title_key(theirs.title)


def _the_only_one(papers: list[Paper], facts: Facts) -> Paper | None:
    if len(papers) > 1:
        same_title = [paper for paper in papers if title_key(paper.facts.title) == title_key(facts.title)] or papers
        papers = [paper for paper in same_title if paper.note] or same_title
    return papers[0] if len(papers) == 1 else None
