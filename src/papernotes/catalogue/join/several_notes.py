"""Makes one paper of several notes on it. In doubt they stay apart, and `notes check` reports them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from papernotes.catalogue.bibliography.library import Library
from papernotes.catalogue.model import Paper
from papernotes.common.text import title_key
from papernotes.facts.comparing import authors_agree, other_id, without_nickname
from papernotes.facts.resolver import claims_in

_OF_THE_PAPER = frozenset(
    "authors et_al venue year place typed_entry volume number pages publisher arxiv doi link bibtex citekey"
    " tags".split()
)
_MOST_CANDIDATES = 20


def find_notes_on_one_paper(papers: Sequence[Paper], library: Library) -> list[list[Paper]]:
    """Group what was taken for several papers, in the order of the index. Each group has two notes or more."""
    groups: dict[object, list[list[Paper]]] = defaultdict(list)
    shared: dict[Paper, list[Paper]] = {}
    for paper in (each for each in papers if each.note and not each.note.anchor and each.note.has_text):
        names = list(_sure_names(paper))
        candidates = (group for name in names for group in groups[name][:_MOST_CANDIDATES])
        if group := next((each for each in candidates if _belongs(paper, each, library)), None):
            group.append(paper)
            shared[group[0]] = group
        else:
            group = [paper]
        for name in names:
            groups[name].append(group)
    if shared:
        _add_entries(list(shared.values()), papers, library)
    return list(shared.values())


def _add_entries(groups: list[list[Paper]], papers: Sequence[Paper], library: Library) -> None:
    """An entry that fits two notes was joined to neither."""
    by_title = {title: group for group in groups for paper in group for title in _titles(paper)}
    for paper in (each for each in papers if not each.note):
        if (group := by_title.get(title_key(paper.facts.title))) and not _is_apart(paper, group, library):
            has_other_authors = all(authors_agree(paper.facts, each.facts) is False for each in group)
            if not has_other_authors or set(_sure_names(paper)) & set(_sure_names(group[0])):
                group.append(paper)


def make_one_paper(groups: list[list[Paper]], papers: Sequence[Paper]) -> list[Paper]:
    """Let the first note of each group that was read stand for the paper, and return the papers that are left."""
    standing_for: dict[Paper, Paper] = {}
    for group in groups:
        noted = sorted((paper for paper in group if paper.note), key=lambda paper: not paper.is_read)
        first = noted[0]
        first.listings += [listing for paper in group if not paper.note for listing in paper.listings]
        first.records = next((paper.records for paper in (first, *group) if paper.records), [])
        first.resolve()
        _share_facts(noted)
        for paper in noted:
            paper.versions = noted
        for category in dict.fromkeys(category for paper in group for category in paper.categories):
            category.papers[:] = dict.fromkeys(first if each in group else each for each in category.papers)
            first.categories += [category] * (category not in first.categories)
        for paper in noted[1:]:
            paper.categories = paper.categories or first.categories
        standing_for |= dict.fromkeys(group, first)
    return list(dict.fromkeys(standing_for.get(paper, paper) for paper in papers))


def _sure_names(paper: Paper) -> Iterator[object]:
    """A note that only has another's title has borrowed that one's ids, which then prove nothing."""
    if paper.writer or not any(claim.rule == "other note" for claim in paper.claims):
        yield from filter(None, (paper.facts.arxiv, paper.facts.doi.lower()))
        yield from map(id, paper.records[:1])


def _belongs(paper: Paper, group: list[Paper], library: Library) -> bool:
    """People start a note from a copy of another and leave its id in, so the titles must agree too."""
    return not _is_apart(paper, group, library) and any(_titles(paper) & _titles(other) for other in group)


def _is_apart(paper: Paper, group: list[Paper], library: Library) -> bool:
    return any(other_id(paper.facts, each.facts) or library.are_apart(paper.facts, each.facts) for each in group)


def _titles(paper: Paper) -> set[str]:
    """`KiteNet: Fast Kites at Sea` also goes by either half."""
    titles = [paper.facts.title, *(entry.facts.title for _, entry in paper.listings)]
    halves = [(title.partition(": ")[0], rest) for title in titles if (rest := without_nickname(title))]
    return {title_key(each) for each in (*titles, *(half for pair in halves for half in pair))} - {""}


def _share_facts(noted: list[Paper]) -> None:
    """The first note gets what only the others say of the paper, and then they get what they lack."""
    first, *others = noted
    for giver, taker in [*((other, first) for other in others), *((first, other) for other in others)]:
        if giver.note:
            claims = claims_in(giver.facts, "other note", giver.note.path)
            taker.add([claim for claim in claims if claim.field in _OF_THE_PAPER])
