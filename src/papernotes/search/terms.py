"""Text as 32-bit terms: every prefix of a word, and every CJK character and pair of characters.

Hashing prefixes costs more space than a dictionary of words would, but it needs no pass over the whole
vocabulary, and makes each word of a query a single look-up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from papernotes.common.text import CJK, fold

LONGEST_WORD = 24
SHORTEST_PREFIX_IN_TEXT = 3

# What a posting says of a term in a document. Text takes 1 and 2 for a prefix, and 3 to 7 for a word.
IN_DETAILS, IN_TITLE, IS_IDENTITY = 8, 12, 15

_SEPARATOR, _LETTER, _IDEOGRAPH = 0, 1, 2
_CLASSES = np.zeros(0x10000, dtype=np.uint8)
for _class, _ranges in ((_LETTER, "0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff"), (_IDEOGRAPH, CJK)):
    for _first, _last in zip(_ranges[::3], _ranges[2::3], strict=True):
        _CLASSES[ord(_first) : ord(_last) + 1] = _class


def _mixed(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    values = (values ^ (values >> 16)) * np.uint32(0x7FEB352D)
    values = (values ^ (values >> 15)) * np.uint32(0x846CA68B)
    return (values ^ (values >> 16)).astype(np.uint32, copy=False)


# A term is the sum of its characters, each times the multiplier of its place.
_MULTIPLIERS = _mixed(np.arange(1, LONGEST_WORD + 1, dtype=np.uint32)) | np.uint32(1)
_MOST_COUNTED = 16
# For each number of uses: as a prefix only, and as a word.
_WEIGHTS = np.array([(1 + (uses > 3), 2 + uses.bit_length()) for uses in range(_MOST_COUNTED + 1)], dtype=np.uint8)


class Terms(NamedTuple):
    hashes: NDArray[np.uint32]
    is_whole: NDArray[np.bool_]
    """False for a prefix that is not the whole word."""
    positions: NDArray[np.intp]


def split(folded: str, shortest_prefix: int) -> Terms:
    codes = np.frombuffer(f" {folded} ".encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    classes = _CLASSES.take(codes, mode="clip")

    # On arrays as short as a note's, `take` and the methods cost less than indexing and NumPy's functions.
    is_letter = classes == _LETTER
    (letters,) = is_letter.nonzero()
    (edges,) = (is_letter[1:] != is_letter[:-1]).nonzero()
    lengths = edges[1::2] - edges[::2]
    first_of_word = (lengths.cumsum() - lengths).repeat(lengths)
    places = np.arange(len(letters)) - first_of_word
    addends = codes.take(letters) * _MULTIPLIERS.take(places, mode="clip")
    sums = addends.cumsum(dtype=np.uint32)
    prefixes = sums - (sums - addends).take(first_of_word)
    is_whole = ~is_letter[1:].take(letters) | (places == LONGEST_WORD - 1)
    (kept,) = ((is_whole | (places >= shortest_prefix - 1)) & (places < LONGEST_WORD)).nonzero()

    is_ideograph = classes == _IDEOGRAPH
    (singles,) = is_ideograph.nonzero()
    (pairs,) = (is_ideograph[:-1] & is_ideograph[1:]).nonzero()
    hashes = [
        prefixes.take(kept),
        codes.take(singles) * _MULTIPLIERS[0],
        codes.take(pairs) * _MULTIPLIERS[0] + codes[1:].take(pairs) * _MULTIPLIERS[1],
    ]
    return Terms(
        _mixed(np.concatenate(hashes)),
        np.concatenate([is_whole.take(kept), np.ones(len(singles) + len(pairs), dtype=np.bool_)]),
        np.concatenate([letters.take(kept), singles, pairs]) - 1,
    )


def terms_of_text(text: str, *, is_list: bool) -> bytes:
    """A note's distinct terms, then their weights. A list of papers repeats what its notes say, and ranks last."""
    terms = split(fold(text), SHORTEST_PREFIX_IN_TEXT)
    # With a -1 at each end, so that every run of one term lies between two changes.
    tagged = np.concatenate([[-1], terms.hashes.astype(np.int64) << 1 | terms.is_whole, [-1]])
    tagged[1:-1].sort()
    (changes,) = ((tagged[1:] ^ tagged[:-1]) >> 1 != 0).nonzero()
    last = tagged.take(changes[1:])
    weights = _WEIGHTS.take(np.minimum(changes[1:] - changes[:-1], _MOST_COUNTED) << 1 | last & 1)
    return b"".join([(last >> 1).astype(np.uint32).tobytes(), bytes(len(last)) if is_list else weights.tobytes()])


def unpacked(stored: bytes) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    count = len(stored) // 5
    return np.frombuffer(stored, np.uint32, count), np.frombuffer(stored, np.uint8, count, 4 * count)


def identity_terms(keys: Sequence[str]) -> NDArray[np.uint32]:
    """One term for the whole of each key: a title without its spaces, or an identifier."""
    if not keys:
        return np.zeros(0, dtype=np.uint32)
    lengths = np.array([len(key) + 1 for key in keys])
    starts = np.cumsum(lengths) - lengths
    codes = np.frombuffer("".join(f"={key}" for key in keys).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    places = (np.arange(len(codes)) - np.repeat(starts, lengths) + 1).astype(np.uint32)
    return _mixed(np.add.reduceat(codes * (_mixed(places) | np.uint32(1)), starts, dtype=np.uint32))
