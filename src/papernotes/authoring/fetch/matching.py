"""Matches Semantic Scholar's papers to the collection's: those that a title found, and those that a paper cites."""

import re
from collections.abc import Iterable, Sequence

from papernotes.authoring.sources.scholar import ScholarPaper
from papernotes.common.text import title_key, words
from papernotes.facts.comparing import authors_agree, may_share_a_title, without_nickname
from papernotes.facts.links import is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.of_bibtex import record_facts
from papernotes.facts.venues import known_venue
from papernotes.library.record import Record

FEWEST_IN_A_PHRASE = 3
_FEWEST_WITH_NOTHING_ELSE = 5
_LONGEST_TITLE = 300
_FEWEST_IN_A_CITED_TITLE = 4
_SHORT_TITLE = re.compile(r"[!-~]+(?: [!-~]+)?")
_LETTERS_OF_A_START = 4


def phrase_of(title: str) -> str:
    """Make the phrase to search for a title. The service reads quotes and hyphens as its own syntax."""
    return " ".join(re.sub(r'["\\|-]', " ", without_nickname(title) or title).split())


def could_be_certain(typed: Facts) -> bool:
    """Tell whether a search could settle this title. The shorter it is, the more else must agree."""
    length = len(words(phrase_of(typed.title)))
    if not length or len(typed.title) > _LONGEST_TITLE:
        return False
    is_elsewhere = typed.link and not is_scholarly(typed.link)
    if typed.authors or (typed.year and length >= FEWEST_IN_A_PHRASE and (typed.venue or not is_elsewhere)):
        return True
    return length >= _FEWEST_WITH_NOTHING_ELSE and not is_elsewhere


def certain_match(typed: Facts, works: Sequence[ScholarPaper]) -> ScholarPaper | None:
    """Choose the only work that has the whole title and that nothing contradicts."""
    titles = {title_key(typed.title), title_key(without_nickname(typed.title))} - {""}
    named = [(work, record_facts(work.record())) for work in works if title_key(work.title or "") in titles]
    fitting = [(work, found) for work, found in named if work.paper_id and _fits(typed, found)]
    fitting = [(work, found) for work, found in fitting if found.venue == typed.venue != ""] or fitting
    if all(found.authors and may_share_a_title(fitting[0][1], found) for _, found in fitting):
        # The service often has a bare copy of a paper beside the real one.
        fitting = [(work, found) for work, found in fitting if work.arxiv or work.doi] or fitting
    return fitting[0][0] if len(fitting) == 1 else None


def _fits(typed: Facts, found: Facts) -> bool:
    if (typed.authors and not found.authors) or (typed.year and not -1 <= typed.year - found.year <= 2):
        return False
    venues = {known_venue(facts.venue).name.removesuffix(" Workshop") for facts in (typed, found)} - {"", "arXiv"}
    return len(venues) <= 1 and may_share_a_title(typed, found)


def unsupported_title(typed: Sequence[Facts], record: Record) -> str:
    """Return a paper's title if it is too short to contradict a record, and nothing bears the record out either."""
    titles, found = [facts.title for facts in typed if facts.title], record_facts(record)
    if any(authors_agree(facts, found) for facts in typed) or not all(map(_SHORT_TITLE.fullmatch, titles)):
        return ""
    # By their starts, so that `Batchnorm` is found in `Batch Normalization`, and `Kites` in `kite`.
    starts = {word[:_LETTERS_OF_A_START] for word in words(f"{record.title} {record.abstract}")}
    initials = "".join(word[0] for word in words(record.title))
    typed_words = [word for title in titles for word in words(title)]
    is_supported = any(
        word[:_LETTERS_OF_A_START] in starts or word.removesuffix("s") in initials for word in typed_words
    )
    return "" if is_supported or not titles else titles[0]


def is_coined(title: str) -> bool:
    """Tell a name like `ResNet`, `word2vec` or `Llama 2` from plain words."""
    return bool(re.search(r"\d|\w[A-Z]", title))


class Citable:
    def __init__(self, papers: Iterable[tuple[str, Facts]]) -> None:
        """Take the collection's papers, each with its citation key."""
        self._by_name: dict[str, tuple[str, Facts]] = {}
        for key, facts in papers:
            for name in _names(facts.arxiv, facts.doi, facts.title):
                self._by_name.setdefault(name, (key, facts))

    def cited_by(self, work: ScholarPaper) -> set[str]:
        keys = set()
        for cited in filter(None, work.references or ()):
            arxiv, doi = cited.arxiv, cited.doi.lower()
            for key, facts in filter(None, map(self._by_name.get, _names(arxiv, doi, cited.title or ""))):
                pairs = [(arxiv, facts.arxiv), (doi, facts.doi.lower())]
                # The first id that both have decides.
                if next((ours == theirs for ours, theirs in pairs if ours and theirs), True):
                    keys.add(key)
                    break
        return keys


def _names(arxiv: str, doi: str, title: str) -> list[str]:
    key = title_key(title) if len(title.split()) >= _FEWEST_IN_A_CITED_TITLE else ""
    return [name for name in (arxiv, doi.lower(), key) if name]
