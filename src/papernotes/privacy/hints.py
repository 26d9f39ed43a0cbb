"""`kites_draft.md` and `DRAFT: Kites` may mark a draft, or name a paper. A note on such a paper goes on about it."""

import re

from papernotes.common.patterns import regex

_WORDS = ("draft", "private", "confidential", "草稿", "初稿", "私密")
_ANY = "|".join(_WORDS)
_IN_A_TITLE = regex(
    rf"^({_ANY}|{_ANY.title()})(?: v?\d+)?(?: ?[:：]| [-–—] |$)|^(DRAFT|PRIVATE)[ :：]|[ :：](DRAFT|PRIVATE)$"
)
_NUMBERS = r"(?>(?:[\W_]*+v?\d++)*)[\W_]*+"
# Many papers' names start with "private". `chain_of_draft` is a phrase, and
# `roe2024draft` and `roe:draft:2024` are citation keys.
_IN_A_NAME = regex(
    rf"^{_NUMBERS}(draft|草稿)(?![^\W_\d]|[\W_]+(?:and|then|based|i[er]tf)(?![a-z]))"
    rf"|(?<![a-z:])(?<![a-z]\d{{4}})(?<![\W_]of[\W_])({_ANY}){_NUMBERS}$"
)
_ENDINGS = regex(r"(?:\.[a-z]{2}(?:-[a-z]+)?)?\.\w+$")
"""Hugo has a language before the last."""
_USES_OF_A_TOPIC = 3
"""With that in its title."""


def hints_at_a_draft(path: str, title: str, text: str) -> bool:
    """`title` is the note's own, if it has one, and `text` is all but its front matter."""
    *_, folder, name = f"/{path}".lower().split("/")
    stem = folder if name.startswith("index.") else _ENDINGS.sub("", name)
    if not any(word in stem or word in title.lower() for word in _WORDS):
        return False
    if label := _IN_A_TITLE.search(title):
        return _uses(label, title, text) < _USES_OF_A_TOPIC
    word = _IN_A_NAME.search(stem)
    return bool(word and _uses(word, (title or stem).lower(), text.lower()) < _USES_OF_A_TOPIC)


def _uses(found: re.Match[str], title: str, text: str) -> int:
    word = found[found.lastindex or 0]
    return text.replace(title, "", 1).count(word) + (word in title)
