"""Tells when an entry or a citation means a paper that we already know. In doubt, it doesn't."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from papernotes.catalogue.model import Paper
from papernotes.common.text import title_key
from papernotes.facts.comparing import authors_agree, other_id, titles_conflict
from papernotes.facts.model import Facts
from papernotes.facts.title_parts import title_keys
from papernotes.markdown.model import Ref

_MOST_CANDIDATES = 20

AreApart = Callable[[Facts, Facts], bool]
"""Whether a library shows two descriptions to be of distinct publications."""


class Identities:
    """Finds papers by their id, arXiv id, DOI or title."""

    def __init__(self, papers: Iterable[Paper] = (), are_apart: AreApart = lambda _ours, _theirs: False) -> None:
        self._are_apart = are_apart
        self._by_key: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            self.add(paper, paper.facts)

    def add(self, paper: Paper, facts: Facts) -> None:
        for key in (*_identifiers(facts), *title_keys(facts.title)):
            known = self._by_key[key]
            if len(known) < _MOST_CANDIDATES and paper not in known:
                known.append(paper)

    def find(self, facts: Facts) -> Paper | None:
        return next(filter(None, (_the_only_one(papers, facts) for papers in self._fitting(facts))), None)

    def find_any(self, facts: Facts) -> Paper | None:
        """Find a paper that fits these facts, even if several do."""
        return self.find(facts) or next((papers[0] for papers in self._fitting(facts) if papers), None)

    def _fitting(self, facts: Facts) -> Iterator[list[Paper]]:
        for key in _identifiers(facts):
            # Ids shift when a list is edited, and links get pasted under the wrong title.
            yield [
                paper
                for paper in self._by_key.get(key, ())
                if not titles_conflict(facts.title, paper.facts.title)
                and not (other_id if key.startswith("@") else self._are_apart)(facts, paper.facts)
            ]
        for position, key in enumerate(title_keys(facts.title)):
            # `FooNet: Tiny Models` is `Tiny Models`, but it isn't `BarNet: Tiny Models`.
            yield [
                paper
                for paper in self._by_key.get(key, ())
                if not (position and key != title_key(paper.facts.title))
                and not (other_id(facts, paper.facts) or authors_agree(facts, paper.facts) is False)
                and not self._are_apart(facts, paper.facts)
            ]

    def cited(self, ref: Ref) -> Paper | None:
        identifier = ref.target if ref.kind == "mention" else ref.attributes["identifier"]
        papers = self._by_key.get(f"#{identifier}", [])
        return _the_only_one(papers, Facts()) or (
            self.find(Facts(title=ref.target)) if ref.kind == "citation" else None
        )


def _identifiers(facts: Facts) -> list[str]:
    """An id such as B2 comes last, since it is only a position in a list."""
    named = (("#", facts.arxiv), ("#", facts.doi.lower()), ("@", facts.id.lower()))
    return [mark + value for mark, value in named if value]


def _the_only_one(papers: list[Paper], facts: Facts) -> Paper | None:
    if len(papers) > 1:
        same_title = [paper for paper in papers if title_key(paper.facts.title) == title_key(facts.title)] or papers
        papers = [paper for paper in same_title if paper.note] or same_title
    return papers[0] if len(papers) == 1 else None
