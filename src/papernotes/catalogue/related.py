"""Finds the papers most like each paper, in time that grows with the collection and not with its square."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.common.text import slug

_WEIGHTS = {"#": 3.0, "@": 3.0, ">": 2.5, "~": 1.0}
_NOUNS = {"#": "tag", "@": "author", "~": "term"}
_LINK_REASONS = {
    ("to", "self"): "Linked from this note",
    ("self", "to"): "Links to this note",
    ("to", "to"): "Links to the same notes",
}
_LEAST_SCORE = 1.0
_MOST_RELATED = 5
# Papers that share a feature are compared with this many neighbours in index order, which is all of them
# for the rare features that matter. A feature of more papers than `_COMMON` says nothing.
_WINDOW = 12
_COMMON = 400

Feature = str
"""A tag, an author, a linked note or a term, after the mark of its kind."""


class Related(NamedTuple):
    paper: Paper
    reason: str


def find_related(
    papers: Sequence[Paper], links: Mapping[SourcePath, Iterable[SourcePath]]
) -> dict[Paper, list[Related]]:
    """`papers` all have notes, and `links` gives the notes that each one links to."""
    numbers: dict[Feature, int] = {}
    features = [
        {numbers.setdefault(feature, len(numbers)): shown for feature, shown in _features(paper, links)}
        for paper in papers
    ]
    kinds = [feature[0] for feature in numbers]
    listed = np.fromiter(chain.from_iterable(features), dtype=np.int64)
    owners = np.repeat(np.arange(len(papers), dtype=np.int64), [len(own) for own in features])
    counts = np.bincount(listed)
    weights = np.array([_WEIGHTS[kind] for kind in kinds]) / np.log2(1 + counts)
    order = np.argsort(listed, kind="stable")
    order = order[(counts[listed[order]] > 1) & (counts[listed[order]] <= _COMMON)]
    listed, owners = listed[order], owners[order]

    pairs, scores = [], []
    for distance in range(1, _WINDOW + 1):
        same = np.flatnonzero(listed[distance:] == listed[:-distance])
        pairs.append(owners[same] * len(papers) + owners[same + distance])
        scores.append(weights[listed[same]])
    distinct, positions = np.unique(np.concatenate(pairs), return_inverse=True)
    totals = np.bincount(positions, np.concatenate(scores)).round(6)
    distinct, totals = distinct[totals >= _LEAST_SCORE], totals[totals >= _LEAST_SCORE]
    first, second = np.divmod(distinct, max(len(papers), 1))
    ours, theirs, totals = (
        np.concatenate([first, second]),
        np.concatenate([second, first]),
        np.concatenate([totals, totals]),
    )
    ranked = np.lexsort((theirs, -totals, ours))
    ours, theirs = ours[ranked], theirs[ranked]
    best = np.arange(len(ours)) - np.searchsorted(ours, ours) < _MOST_RELATED

    related: dict[Paper, list[Related]] = {}
    for one, other in zip(ours[best].tolist(), theirs[best].tolist(), strict=True):
        reason = _reason(features[one], features[other], kinds)
        related.setdefault(papers[one], []).append(Related(papers[other], reason))
    return related


def _features(paper: Paper, links: Mapping[SourcePath, Iterable[SourcePath]]) -> list[tuple[Feature, str]]:
    """Each with the words to show for it."""
    assert paper.note
    return [
        *[("#" + slug(tag), tag) for tag in paper.facts.tags],
        *[("@" + slug(name), name) for name in paper.facts.authors],
        *[(">" + path, "to") for path in links.get(paper.note.place, ())],
        (">" + paper.note.place, "self"),
        *[("~" + word.lower(), word) for word in paper.note.keywords],
    ]


def _reason(ours: dict[int, str], theirs: dict[int, str], kinds: list[str]) -> str:
    reasons = []
    for kind, grouped in groupby(filter(theirs.__contains__, ours), key=kinds.__getitem__):
        shared = list(grouped)
        if kind == ">":
            ways = {(ours[feature], theirs[feature]) for feature in shared}
            reasons.append(next(reason for way, reason in _LINK_REASONS.items() if way in ways))
        else:
            names = ", ".join([ours[feature] for feature in shared[:3]])
            reasons.append(f"Shared {_NOUNS[kind]}{'s' if len(shared) > 1 else ''}: {names}")
    return " · ".join(reasons[:2])
