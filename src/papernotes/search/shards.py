"""The inverted index, cut into files by the leading bits of each term."""

import base64
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from papernotes.common.text import fold
from papernotes.search import terms

_POSTINGS_IN_A_SHARD = 4000

Postings = NDArray[np.uint64]
"""Each is a term in the high half, then a document's number, then four bits of weight."""


class Searchable(NamedTuple):
    number: int
    title: str
    details: str
    identities: list[str]
    text_terms: bytes


def number_documents(names: Sequence[str]) -> list[int]:
    """Numbers come from names, not from order, so that adding a note renumbers almost no other."""
    size = 1 << (len(names) * 4 // 3).bit_length()
    numbers = [0] * len(names)
    taken: set[int] = set()
    for position in sorted(range(len(names)), key=names.__getitem__):
        attempt = 0
        while (number := xxhash.xxh32_intdigest(names[position].encode(), seed=attempt) % size) in taken:
            attempt += 1
        taken.add(number)
        numbers[position] = number
    return numbers


def build_shards(documents: Sequence[Searchable]) -> list[Postings]:
    """A power of two of them. A term may appear twice for one document; `encode` keeps the heavier."""
    numbers = np.array([document.number << 4 for document in documents], dtype=np.uint32)
    keys = [key for document in documents for key in document.identities]
    owners = np.repeat(numbers, [len(document.identities) for document in documents])
    fields = [
        (terms.identity_terms(keys), owners | np.uint32(terms.IS_IDENTITY)),
        *_field([document.title for document in documents], numbers, terms.IN_TITLE),
        *_field([document.details for document in documents], numbers, terms.IN_DETAILS),
    ]
    total = sum(len(hashes) for hashes, _ in fields) + sum(len(document.text_terms) // 5 for document in documents)
    halves = np.empty((total, 2), dtype="<u4")
    end = 0
    for hashes, rest in fields:
        start, end = end, end + len(hashes)
        halves[start:end, 1], halves[start:end, 0] = hashes, rest
    for document, number in zip(documents, numbers, strict=True):
        hashes, weights = terms.unpacked(document.text_terms)
        start, end = end, end + len(hashes)
        halves[start:end, 1], halves[start:end, 0] = hashes, weights | number
    postings = halves.view("<u8").ravel()
    postings.sort()
    bits = (total // _POSTINGS_IN_A_SHARD).bit_length()
    edges = np.searchsorted(postings, np.array([shard << (64 - bits) for shard in range(1 << bits)], dtype=np.uint64))
    return [postings[start:end] for start, end in pairwise([*edges.tolist(), total])]


def encode(postings: Postings) -> str:
    """Base64 of variable-length integers: the number of terms; the gaps between terms; the number of
    postings of each; then every posting as the gap from the previous document, with its weight.
    """
    places = postings >> np.uint64(4)
    postings = postings[np.append(places[1:] != places[:-1], True)[: len(places)]]
    hashes, rest = (postings >> np.uint64(32)).astype(np.int64), (postings & np.uint64(0xFFFFFFFF)).astype(np.int64)
    term_gaps = np.diff(hashes, prepend=-1)
    starts = np.flatnonzero(term_gaps)
    previous = np.concatenate([[0], rest[:-1] & ~15])[: len(rest)]
    previous[starts] = 0
    numbers = np.concatenate([[len(starts)], term_gaps[starts], np.diff(starts, append=len(rest)), rest - previous])
    groups = numbers[:, None] >> np.arange(0, 35, 7)
    is_used = groups > 0
    has_more = groups > 127
    is_used[:, 0] = True
    return base64.b64encode((groups.astype(np.uint8) & 127 | has_more.view(np.uint8) << 7)[is_used].tobytes()).decode()


def _field(
    texts: list[str], numbers: NDArray[np.uint32], weight: int
) -> list[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
    """Splits many short texts in one call, a batch at a time to bound the memory."""
    batches = []
    for start in range(0, len(texts), 1000):
        folded = [fold(text) for text in texts[start : start + 1000]]
        found = terms.split(" ".join(folded), shortest_prefix=1 if weight == terms.IN_TITLE else 2)
        owners = np.repeat(numbers[start : start + 1000], [len(text) + 1 for text in folded])[found.positions]
        batches.append((found.hashes, owners | np.uint32(weight) | found.is_whole))
    return batches
