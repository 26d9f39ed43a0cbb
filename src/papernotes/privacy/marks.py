"""The ways in which a note says that it is not to be published, or that it is."""

from difflib import get_close_matches
from typing import Literal

from papernotes.common.patterns import regex
from papernotes.facts.venues import find_year, known_venue
from papernotes.privacy.names import PRIVATE_WORDS, has_private_label

Verdict = Literal["private", "public", "unclear", ""]

_YES = frozenset("true yes y on 1 是 ✅".split())
_NO = frozenset("false no n off 0 never notyet 否".split())
_PRIVATE_WORDS = PRIVATE_WORDS | {"hidden"}
_NOT_PUBLIC = frozenset("notpublished notforpublication notfordistribution unlisted embargoed".split())
_PUBLIC_WORDS = frozenset("publish published public dgpublish share visible 公开 公開".split())
_PRIVATE_KEYS = _PRIVATE_WORDS | {"hide", "unlisted", "sensitive", "internal", "personal", "headless"}
_STATE_KEYS = frozenset(
    "status state stage visibility access sharing privacy audience classification publishstatus 状态".split()
)
_PRIVATE_ANSWERS = {
    **dict.fromkeys(_PRIVATE_KEYS, _YES),
    **dict.fromkeys(_PUBLIC_WORDS, _NO | _PRIVATE_WORDS),
    **dict.fromkeys(_STATE_KEYS, _PRIVATE_WORDS | _NOT_PUBLIC),
    **dict.fromkeys(("visibility", "privacy", "audience"), _PRIVATE_WORDS | _NOT_PUBLIC | {"internal", "personal"}),
    "render": _NO | {"link"},  # Hugo's, under `build`.
    # `type: unpublished` is BibTeX's, and speaks of the paper.
    "type": _PRIVATE_WORDS - {"unpublished"},
}
_TELLING_WORD = regex("|".join([*_PRIVATE_KEYS, *_PUBLIC_WORDS, "password", "distribut", "circulate", "embargo"]))
_TAG_KEYS = frozenset("tag tags keywords label labels category categories 标签 タグ".split())
_OPT_IN_KEYS = ("publish", "dgpublish")
_ONLY_YES_OR_NO = ("draft", "private", *_OPT_IN_KEYS)
_BETWEEN_CLAUSES = regex(r"[,，;(（/]| [-–—] ")
_QUALIFIER = regex(
    r"^(?:\[!\w+\]\S? |(?:this (?:note |page |file )?is|please|an?|first|early|rough|initial|working|still|strictly) )+"
    r"| (?:notes?|only|version|this|v?\d+)$"
)
_NOT_OF_A_WORD = regex(r"[\W_]+")
_STAMPS = frozenset(
    "draft private confidential notforpublication notfordistribution".split()
    + [f"donot{verb}" for verb in ("publish", "share", "distribute", "circulate")]
)
_BETWEEN_STAMPS = regex(r"[,.;:(/–—]|!(?!\w)| - ")
_BETWEEN_TAGS = regex(r"[,，、;|]|\s(?=#)")


def verdict(key: str, answers: list[str]) -> Verdict:
    """Of one key with its values. A private answer outweighs all others."""
    key = _word(key)
    key = key.removeprefix("is") if key.removeprefix("is") in _PRIVATE_KEYS | _PUBLIC_WORDS else key
    if key in _TAG_KEYS:
        return "private" if any(map(_is_private_tag, _tags_in(answers))) else ""
    if key == "title":
        return "private" if any(map(has_private_label, answers)) else ""
    said = {_word(answer) or answer for each in answers if (answer := each.partition(" #")[0].strip(" \"'"))}
    if (key == "password" and said - _NO) or (key in _PRIVATE_ANSWERS and _has_private_answer(key, said, answers)):
        return "private"
    if _is_a_slip(key, said - _YES - _NO) and not (key == "publish" and all(map(_tells_where_it_appeared, answers))):
        return "unclear"
    return "public" if key in _OPT_IN_KEYS and said & _YES else ""


def denies_being_private(key: str, answers: list[str]) -> bool:
    said = set(map(_word, answers))
    return bool(said & _NO if _word(key) in ("draft", "private") else _word(key) in _PUBLIC_WORDS and said & _YES)


def _has_private_answer(key: str, said: set[str], answers: list[str]) -> bool:
    """Also with more words, as in `first draft` or `no, not yet`. Of `2019/1/1`, no part is an answer."""
    clauses = (clause for each in answers for clause in _BETWEEN_CLAUSES.split(each.partition(" #")[0].lower()))
    words = {word for clause in clauses if len(word := _word(_QUALIFIER.sub("", clause.strip()))) > 1}
    return not _PRIVATE_ANSWERS[key].isdisjoint(said | words)


def _is_a_slip(key: str, others: set[str]) -> bool:
    """`published` may also give a date or a venue."""
    if key == "published":
        return bool(get_close_matches("false", others, cutoff=0.75))
    return key in _ONLY_YES_OR_NO and bool(others)


def _tells_where_it_appeared(answer: str) -> bool:
    return bool(find_year(answer) or known_venue(answer).name or "arxiv" in answer.lower())


def is_a_stamp(line: str) -> bool:
    """A line that says nothing else, as in `PRIVATE - DO NOT PUBLISH`. One word alone must be in capitals."""
    said = {_word(_QUALIFIER.sub("", clause.strip())) for clause in _BETWEEN_STAMPS.split(line.lower())} - {""}
    is_a_sentence = line.lower().startswith("this note") or any(word.startswith(("donot", "notfor")) for word in said)
    return bool(said) and said <= _STAMPS and (len(said) > 1 or line.isupper() or is_a_sentence)


def may_speak_of_publishing(text: str) -> bool:
    """A quick test, without which no verdict can come of the text."""
    return bool(_TELLING_WORD.search(text.lower()))


def _tags_in(answers: list[str]) -> list[str]:
    """Jekyll parts tags by spaces. Only the last word counts as one, since `private inference` is a topic."""
    tags = [tag for each in answers for tag in _BETWEEN_TAGS.split(each)]
    words = tags[0].split() if len(tags) == 1 else []
    return [*tags, words[-1]] if len(words) > 1 and words[-2].lower() not in ("differentially", "of") else tags


def _is_private_tag(tag: str) -> bool:
    """Also nested, as in `status/draft` or `private/work`."""
    return any(_word(part) in _PRIVATE_WORDS for part in tag.replace(":", "/").split("/"))


def _word(text: str) -> str:
    return _NOT_OF_A_WORD.sub("", text).lower()
