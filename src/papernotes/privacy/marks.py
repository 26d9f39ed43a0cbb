"""The ways in which a note says that it is not to be published, or that it is."""

import re
from typing import Literal

Verdict = Literal["private", "public", "unclear", ""]

_YES = frozenset("true yes y on 1 是 ✅".split())
_NO = frozenset("false no n off 0 never 否".split())
_PRIVATE_WORDS = frozenset(
    "draft drafts private unpublished hidden secret confidential donotpublish nopublish 草稿 私密 私人 下書き 非公開 비공개".split()
)
_PUBLIC_WORDS = frozenset("publish published public dgpublish share visible 公开 公開".split())
_PRIVATE_KEYS = _PRIVATE_WORDS | {"hide", "unlisted"}
_STATE_KEYS = frozenset("status state visibility access privacy audience publishstatus 状态".split())
_PRIVATE_ANSWERS = {
    **dict.fromkeys(_PRIVATE_KEYS, _YES),
    **dict.fromkeys(_PUBLIC_WORDS, _NO | _PRIVATE_WORDS),
    **dict.fromkeys(_STATE_KEYS, _PRIVATE_WORDS),
}
_TELLING_WORD = re.compile("|".join([*_PRIVATE_KEYS, *_PUBLIC_WORDS, "password"]))
_TAG_KEYS = frozenset("tag tags label labels category categories 标签 タグ".split())
_OPT_IN_KEYS = ("publish", "dgpublish")
# `published` may also give a date or a venue, so only a short word with an f counts as a slip there.
_MAY_BE_A_SLIP = {"draft": ".+", "private": ".+", "publish": ".+", "dgpublish": ".+", "published": "f[a-z]{2,5}"}
_NOT_OF_A_WORD = re.compile(r"[\W_]+")
_BETWEEN_TAGS = re.compile(r"[,，、;|]|\s(?=#)")


def verdict(key: str, answers: list[str]) -> Verdict:
    """Of one key with its values. A private answer outweighs all others."""
    key = _word(key)
    key = key.removeprefix("is") if key.removeprefix("is") in _PRIVATE_KEYS | _PUBLIC_WORDS else key
    if key in _TAG_KEYS:
        return "private" if any(is_private_tag(tag) for each in answers for tag in _BETWEEN_TAGS.split(each)) else ""
    said = {_word(answer) or answer for each in answers if (answer := each.partition(" #")[0].strip(" \"'"))}
    if said & _PRIVATE_ANSWERS.get(key, frozenset()) or (key == "password" and said - _NO):
        return "private"
    if key in _MAY_BE_A_SLIP and any(re.fullmatch(_MAY_BE_A_SLIP[key], each) for each in said - _YES - _NO):
        return "unclear"
    return "public" if key in _OPT_IN_KEYS and said & _YES else ""


def may_speak_of_publishing(text: str) -> bool:
    """A quick test, without which no verdict can come of the text."""
    return bool(_TELLING_WORD.search(text.lower()))


def is_private_tag(tag: str) -> bool:
    """Also nested, as in `status/draft` or `private/work`."""
    return any(_word(part) in _PRIVATE_WORDS for part in tag.replace(":", "/").split("/"))


def _word(text: str) -> str:
    return _NOT_OF_A_WORD.sub("", text).lower()
