"""Text as 32-bit terms: every word and its prefixes, and every CJK character and pair of characters.

Hashing prefixes costs more space than a dictionary of words would, but it needs no pass over the whole
vocabulary, and makes each word of a query a single look-up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from papernotes.common.patterns import regex
from papernotes.common.text import CJK, fold

LONGEST_WORD = 24
SHORTEST_PREFIX_IN_TEXT = 3

# A term's two lowest bits, so that a word and the same letters as a prefix are in one shard.
# A piece is a prefix or one CJK character, and a name is a whole title, an id or a filter.
WORD, PIECE, PAIR, NAME = range(4)

# A posting's mark says where a term is. For a word or a pair in the text it is the place, counted in words and
# CJK characters, modulo the marks that are left. That rules out most notes that have a phrase's words apart.
IN_LIST, IN_TEXT, IN_DETAILS, IN_TITLE, OFTEN, VERY_OFTEN, FIRST_PLACE = range(7)
MARK_BITS = 5
_PLACES = (1 << MARK_BITS) - FIRST_PLACE
_MOST_COUNTED = 24
_MOST_PLACES = {WORD: 10, PAIR: 3}
# By uses and kind: the one mark that stands for them all, or 0 to keep their places.
_INSTEAD_OF_PLACES = np.array(
    [
        [IN_TEXT if most is None else 0 if uses <= most else OFTEN + (uses == _MOST_COUNTED) for most in kinds]
        for kinds in [[_MOST_PLACES.get(kind) for kind in range(4)]]
        for uses in range(_MOST_COUNTED + 1)
    ],
    dtype=np.uint8,
)

_LETTERS = "0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u10ff\u1200-\u1fff"
_SEPARATOR, _LETTER, _IDEOGRAPH = 0, 1, 2
_CLASSES = np.zeros(0x10000, dtype=np.uint8)
for _class, _ranges in ((_LETTER, _LETTERS), (_IDEOGRAPH, CJK)):
    for _first, _last in zip(_ranges[::3], _ranges[2::3], strict=True):
        _CLASSES[ord(_first) : ord(_last) + 1] = _class
_LONG_WORD = regex(f"[{_LETTERS}][{_LETTERS}]{{3,}}")


def _mixed(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    values = values.copy()
    values ^= values >> 16
    values *= np.uint32(0x7FEB352D)
    values ^= values >> 15
    values *= np.uint32(0x846CA68B)
    values ^= values >> 16
    return values


# A term is the sum of its characters, each times the multiplier of its place.
_MULTIPLIERS = _mixed(np.arange(1, LONGEST_WORD + 1, dtype=np.uint32)) | np.uint32(1)
_WITHOUT_KIND = np.uint32(0xFFFFFFFC)


class Terms(NamedTuple):
    hashes: NDArray[np.uint32]
    positions: NDArray[np.intp]
    """Of a character of each."""
    places: NDArray[np.int32]
    """For each character, the number of words and CJK characters up to it."""


class TextTerms(msgspec.Struct, array_like=True, gc=False):
    hashes: memoryview
    marks: memoryview
    words: str
    """Those long enough to be corrected to, between spaces."""
    sections: "list[TextTerms]" = []
    """Of a file of several papers: what comes before the first, and then each paper."""


decode = msgspec.msgpack.Decoder(TextTerms).decode
NO_TERMS = TextTerms(memoryview(b""), memoryview(b""), "")


def split(folded: str, shortest_prefix: int) -> Terms:
    codes = np.frombuffer(f" {folded} ".encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    classes = _CLASSES.take(codes, mode="clip")

    # On arrays as short as a note's, `take` and the methods cost less than indexing and NumPy's functions.
    is_letter = classes == _LETTER
    (letters,) = is_letter.nonzero()
    (edges,) = (is_letter[1:] != is_letter[:-1]).nonzero()
    lengths = edges[1::2] - edges[::2]
    first_of_word = (lengths.cumsum() - lengths).repeat(lengths)
    depths = np.arange(len(letters)) - first_of_word
    addends = codes.take(letters) * _MULTIPLIERS.take(depths, mode="clip")
    sums = addends.cumsum(dtype=np.uint32)
    prefixes = sums - (sums - addends).take(first_of_word)
    is_whole = ~is_letter[1:].take(letters) | (depths == LONGEST_WORD - 1)
    (kept,) = ((is_whole | (depths >= shortest_prefix - 1)) & (depths < LONGEST_WORD)).nonzero()

    is_ideograph = classes == _IDEOGRAPH
    (singles,) = is_ideograph.nonzero()
    (pairs,) = (is_ideograph[:-1] & is_ideograph[1:]).nonzero()
    firsts = codes * _MULTIPLIERS[0]
    sums = np.concatenate(
        [prefixes.take(kept), firsts.take(singles), firsts.take(pairs) + codes[1:].take(pairs) * _MULTIPLIERS[1]]
    )
    hashes = _mixed(sums) & _WITHOUT_KIND
    first_pair = len(kept) + len(singles)
    hashes[: len(kept)] |= ~is_whole.take(kept)
    hashes[len(kept) : first_pair] |= PIECE
    hashes[first_pair:] |= PAIR

    starts = is_ideograph[1:]
    starts[edges[::2]] = True
    return Terms(hashes, np.concatenate([letters.take(kept), singles, pairs]) - 1, starts.cumsum(dtype=np.int32))


def long_words(folded: str) -> list[str]:
    return _LONG_WORD.findall(folded)


def terms_of_text(text: str, *, is_list: bool = False, cuts: Sequence[int] = ()) -> bytes:
    """A list of papers repeats what its notes say, and ranks last. At each cut, a paper's section starts."""
    whole = _terms(text, is_list)
    if cuts:
        whole.sections = [_terms(text[start:end], False) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return msgspec.msgpack.encode(whole)


def _terms(text: str, is_list: bool) -> TextTerms:
    folded = fold(text)
    terms = split(folded, SHORTEST_PREFIX_IN_TEXT)
    if not len(terms.hashes):
        return TextTerms(NO_TERMS.hashes, NO_TERMS.marks, "")
    # A term and its mark are sorted as one number, and read as its two halves.
    halves = np.empty((len(terms.hashes), 2), dtype="<u4")
    halves[:, 1] = terms.hashes
    places = terms.places.take(terms.positions)
    # NumPy divides many times faster than it takes a remainder.
    halves[:, 0] = IN_LIST if is_list else places - places // _PLACES * _PLACES + FIRST_PLACE
    halves.view("<u8").ravel().sort()
    hashes, marks = halves[:, 1].copy(), halves[:, 0].astype(np.uint8)
    is_kept = np.ones(len(hashes) + 1, dtype=np.bool_)
    np.not_equal(hashes[1:], hashes[:-1], out=is_kept[1:-1])
    if not is_list:
        (edges,) = is_kept.nonzero()
        firsts, uses = edges[:-1], edges[1:] - edges[:-1]
        instead = _INSTEAD_OF_PLACES.take(np.minimum(uses, _MOST_COUNTED) << 2 | hashes.take(firsts) & 3)
        has_places = instead == 0
        marks[firsts] = marks.take(firsts) * has_places + instead
        (repeats,) = (~is_kept).nonzero()
        # Each earlier repeat is one place that starts no term.
        is_kept[repeats] = has_places.take(repeats - np.arange(1, len(repeats) + 1))
    (kept,) = is_kept[:-1].nonzero()
    return TextTerms(hashes.take(kept).data, marks.take(kept).data, " ".join(dict.fromkeys(long_words(folded))))


def name_terms(names: Sequence[str]) -> NDArray[np.uint32]:
    """One term for the whole of each."""
    if not names:
        return np.zeros(0, dtype=np.uint32)
    lengths = np.array([len(name) + 1 for name in names])
    starts = np.cumsum(lengths) - lengths
    codes = np.frombuffer(("=" + "=".join(names)).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    multipliers = _mixed(np.arange(1, lengths.max() + 1, dtype=np.uint32)) | np.uint32(1)
    addends = codes * multipliers.take(np.arange(len(codes)) - np.repeat(starts, lengths))
    return _mixed(np.add.reduceat(addends, starts, dtype=np.uint32)) | np.uint32(NAME)
