"""Text as an array of code points, where one NumPy call does the work of a pass by a pattern."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from papernotes.common.text import fold

CodePoints = NDArray[np.uint32]

_NOT_MET, _NEEDS_CONTEXT = 0, 1
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
# What each character folds to. The rest is filled in as characters are met.
_FOLDED = np.zeros(0x110000, dtype=np.uint32)
_FOLDED[0x4E00:0xA000] = np.arange(0x4E00, 0xA000)


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def as_text(codes: CodePoints) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


def classes_by_ranges(*ranges: str) -> NDArray[np.uint8]:
    """A table with 1 for the first of these sets, written like `a-z0-9`, 2 for the second, and 0 for the rest."""
    classes = np.zeros(0x10000, dtype=np.uint8)
    for number, written in enumerate(ranges, 1):
        for first, last in zip(written[::3], written[2::3], strict=True):
            classes[ord(first) : ord(last) + 1] = number
    return classes


def folded_code_points(text: str) -> CodePoints:
    """Those of `fold(text)`."""
    if text.isascii():
        return code_points(text.lower())
    codes = code_points(text)
    folded = _FOLDED.take(codes)
    if (least := folded.min()) == _NOT_MET:
        for code in set(codes[folded == _NOT_MET].tolist()):
            _FOLDED[code] = _folded_alone(chr(code))
        folded = _FOLDED.take(codes)
        least = folded.min()
    return folded if least > _NEEDS_CONTEXT else code_points(fold(text))


def _folded_alone(character: str) -> int:
    """A ligature becomes several, a sigma differs at a word's end, and a mark or a jamo may join what it follows."""
    folded = fold(character)
    if len(folded) != 1 or fold("a" + character) != "a" + folded:
        return _NEEDS_CONTEXT
    may_join = unicodedata.category(folded)[0] == "M" or "\u1100" <= folded <= "\u11ff"
    return _NEEDS_CONTEXT if may_join and ord(folded) not in _VARIATION_SELECTORS else max(ord(folded), _NEEDS_CONTEXT)
