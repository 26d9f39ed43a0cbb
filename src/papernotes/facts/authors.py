"""Lists of names, in the orders and with the separators that people use."""

import re

from msgspec import Struct

from papernotes.common.text import has_cjk
from papernotes.facts.vocabulary import NOTHING
from papernotes.library.names import SUFFIX

_ET_AL = re.compile(
    r"(?<![a-z])et\.? ?al\b\.?|\band others\b|等(?:\s*\d*\s*[人位名]|(?=$|[\s,，;；。]))|\.\.\.|…"
    r"|\b(?:at|et|el) el\b\.?|(?<=, )etc\.?$|(?:ほか| 他| 외)(?: ?\d+ ?[名명인])?$",
    re.IGNORECASE,
)
_NAMES_LEFT_OUT = re.compile(r"(?<=[,，、]) ?(?:\.\.\.|…+) ?(?=[,，、&])")
_ASIDE = re.compile(r"[(（][^()（）]{0,400}[)）]|\$[^$]{0,40}\$|<?[\w.+-]{1,64}@[\w.-]{1,100}>?")
_HONOUR = re.compile(
    r"(?:(?:Student|Senior|Life|Graduate) )*(?:Member|Fellow),? IEEE|, (?:Senior|Student)(?=,|$)"
    r"|,? Ph\.? ?D\.?(?=,|$)"
)
_FOOTNOTE_MARK = re.compile(
    r"(?<=\w)\+|[*∗†‡§¶♯♠♣♦◇✉⋆★^#¹²³⁴⁵⁶⁷⁸⁹⁰\\]|(?<=[A-Za-z][a-z]) ?\d{1,2}(?:,\d)*(?=[\s,;、，]|$)"
    r"|(?<=[a-z],)\d{1,2}(?:,\d{1,2})*(?!\w)"
)
_AND = re.compile(r"\s(?:and|AND|&|和|与)\s|(?<=[^\W\0-\xff]{2})[和与](?=[^\W\0-\xff]{2})")
_SMALL_WORD = re.compile(" (?:of|for|on) ")
_SEPARATOR = re.compile(r"[;；、·•|]|\s[/+]\s")
_COMMA = re.compile("[,，]")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.[ -]?){1,4}[A-Z]?|[A-Z]")
_BARE_INITIALS = re.compile("[A-Z]{1,2}")
_ACRONYM = re.compile(r"(?!III)[A-Z]{3,}s?")
_PARTICLES = frozenset("van von der den de del della di da dos du la le ten ter al el bin ibn af zu y".split())
_PARTICLES_OR_GIVEN_NAMES = ("Bin", "Di", "Da", "Du", "Le", "La", "Al", "Del")
_NEVER_IN_A_NAME = frozenset(
    "a an the of for with in on to via from by is are we this learning network networks neural deep model models"
    " university institute conference proceedings journal transactions arxiv paper notes survey detection"
    " recognition segmentation tracking analysis image images transformer transformers attention"
    " research lab labs team group google microsoft facebook deepmind openai nvidia college school department"
    " data machine language vision question knowledge graph graphs system systems theory search training"
    " reasoning planning control robotics generative adversarial retrieval inference understanding modeling"
    " method methods results summary work problem key main future related computer science"
    " baseline baselines benchmark dataset writing idea novel simple efficient"
    " technical report magazine letters bulletin workshop symposium thesis communications real time"
    " quarterly review monthly annals algebra calculus physics mathematics tech state academy"
    " fast large small online semantic spatial temporal visual dense sparse memory latency accuracy speed"
    " author authors information".split()
)
_ABSTRACT_NOUN = re.compile(r"[a-z]{2}(?:ation|ction|ssion|ology|li[sz]ed)s?$")
_INSTITUTION = re.compile(
    r"\b(?:universi[td]|univ\b|institut|laborator|college\b|department\b|polit[eé]cnic|polytechni|hochschule|[eé]cole\b"
    r"|(?-i:(?:U[CT]|TU) [A-Z][a-z]|\w{5,} U$))|大学|学院|研究院|实验室",
    re.IGNORECASE,
)
_PLACES_LIKE_NAMES = frozenset(
    "Carnegie Mellon|Johns Hopkins|Max Planck|Notre Dame|Hugging Face|Hong Kong|New York|Tel Aviv|San Diego"
    "|Los Alamos|Oak Ridge|Mayo Clinic|Morgan Kaufmann|Addison Wesley|Prentice Hall".split("|")
)
# Any two or three characters could be a name, so one without a label must start with a common family name.
_CHINESE_FAMILY_NAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范"
    "汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪倪章鲁俞翟庄"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蕭蔣葉蘇呂盧鍾譚陸賴莊김이박최정강조윤장임한"
)
_WORDS_LIKE_NAMES = frozenset("方法 方向 高效 高斯 高维 文本 文档 任务 向量 范式 雷达 金融 程序 周期 余弦 白盒".split())
_COMPANY = re.compile(
    r"\b(?:research|labs?|ai|inc|team|group|google|microsoft|facebook|meta|deepmind|nvidia|amazon|berkeley)\b",
    re.IGNORECASE,
)
_MARK_BETWEEN_NAMES = re.compile(r"(?<=[^\W\d][a-z])\d(?:,\d)* (?=[A-Z])")
_LETTER_MARK = re.compile(r"(?<=[a-z]) [a-f](?:,[a-f])*(?= ?,| ?$| +and )")
_FAMILY_NAME_FIRST = re.compile(r"^(\w+), ([^,]+\d [^,]+)")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[.'’‐-]{1,2}[^\W\d_]+)*\.?")
# A sentence ends in `Bo Wu. Link`, and the names do in `Roe, A. & Li, B. Nature Kites`.
_FULL_STOP_INSIDE = re.compile(r" (?!St\.)[A-Z][a-z]+\. ")
_GOES_ON_AFTER_INITIALS = re.compile(r"[^,]+, [A-Z]\..*[&,d] [^\s,]+, (?:[A-Z]\.[ -]?)+(?<= )[A-Z][a-z]")
_UNNAMED = re.compile("匿名|未知|未提供|未列|未标|未注|待补|详见|见原文|见论文|作者|anonymous|unknown", re.IGNORECASE)


class Authors(Struct, frozen=True, gc=False):
    names: tuple[str, ...] = ()
    et_al: bool = False


def labelled_authors(text: str) -> Authors:
    """Read text that is known to list authors. A team or a single word may be one."""
    names, et_al = _split(text)
    good: list[str] = []
    for name in names:
        if name.lower() in NOTHING or _UNNAMED.search(name) or not _could_be_author(name):
            break
        if good and _INSTITUTION.search(name):
            break
        good.append(name)
    return Authors(tuple(good), et_al and bool(good))


def authors_in_item(item: str) -> Authors:
    """Read an item of a list of authors. It may hold several people, but an organisation's "and" parts nothing."""
    names, et_al = _split(item)
    if len(names) > 1 and not et_al and _AND.search(item) and item[0].isupper() and not _is_person(names[0], 2):
        alone = [" " not in name for name in names]
        if (any(alone) and not all(alone)) or _SMALL_WORD.search(names[0]):
            return Authors((item,))
    return labelled_authors(item)


def evident_authors(text: str) -> Authors:
    """Read text that may be anything as authors, if every part of it looks like a person's name."""
    names, et_al = _split(text)
    fewest_words = 1 if et_al and len(names) == 1 else 2
    if len(names) > 2 and " and " in text and all(map(str.isupper, names)):
        # Some publishers set names in capitals. A list of acronyms has single words, and fails below.
        names = [name.title() for name in names]
    if names and all(_is_person(name, fewest_words) for name in names) and not _GOES_ON_AFTER_INITIALS.match(text):
        return Authors(tuple(names), et_al)
    return Authors()


def two_family_names(text: str) -> Authors:
    """Read `Roe and Li` as authors. Only its place can tell such text from a title."""
    names = _AND.split(text)
    is_pair = len(names) == 2 and all(name.istitle() and " " not in name and _is_person(name, 1) for name in names)
    return Authors(tuple(names)) if is_pair else Authors()


def is_institution(text: str) -> bool:
    is_named = text in _PLACES_LIKE_NAMES or _INSTITUTION.search(text) or _COMPANY.search(text)
    return len(text.split()) <= 6 and not text[0].islower() and bool(is_named)


def family_name(name: str) -> str:
    parts = [part for part in name.split() if not SUFFIX.fullmatch(part)] or [name]
    return parts[0] if len(parts) > 1 and re.fullmatch(r"[A-Z]{1,2}", parts[-1]) else parts[-1]


def _split(text: str) -> tuple[list[str], bool]:
    if _MARK_BETWEEN_NAMES.search(text):
        # Pasted from a title page, where only the marks part the names. A citation tool may have taken them for one.
        text = _MARK_BETWEEN_NAMES.sub(", ", _FAMILY_NAME_FIRST.sub(r"\2 \1", text))
    text = _FOOTNOTE_MARK.sub("", _HONOUR.sub("", _ASIDE.sub(" ", _ASIDE.sub(" ", text))))
    text, gaps = _NAMES_LEFT_OUT.subn("", text)
    text, *after_et_al = _ET_AL.split(_LETTER_MARK.sub("", text), maxsplit=1)
    if len(spaced := text.split()) > 1 and all(map(_is_cjk_person, spaced)):
        return spaced, bool(after_et_al)
    names = []
    for group in _SEPARATOR.split(text):
        for chunk in _AND.split(f" {group} "):
            names += _names_between_commas([part for piece in _COMMA.split(chunk) if (part := _trimmed(piece))])
    return names, bool(after_et_al or gaps)


def _trimmed(part: str) -> str:
    part = " ".join(part.split()).strip(":： 。")
    return part if part.endswith(".") and re.search(r"(?:\b[A-ZÀ-Þ]|Jr|Sr)\.$", part) else part.rstrip(". ")


def _names_between_commas(parts: list[str]) -> list[str]:
    only_family_names = len(parts) > 2 and all(" " not in part or _is_family_name(part) for part in parts)
    if len(parts) > 3 and all(map(_BARE_INITIALS.fullmatch, parts[1::2])) and all(" " not in each for each in parts):
        return [" ".join(reversed(parts[at : at + 2])) for at in range(0, len(parts), 2)]
    names: list[str] = []
    awaits_given_name = False
    for position, part in enumerate(parts):
        if names and SUFFIX.fullmatch(part):
            names[-1] += f" {part}"
        elif (awaits_given_name and _INITIALS.fullmatch(part)) or (
            awaits_given_name and not only_family_names and _is_inverted(parts, position)
        ):
            names[-1], awaits_given_name = f"{part} {names[-1]}", False
        else:
            names.append(part)
            awaits_given_name = not has_cjk(part)
    return names


def _is_inverted(parts: list[str], position: int) -> bool:
    """MLA inverts the first name only; past that, a one-word name is more likely a whole name."""
    particle, _, family = parts[position - 1].partition(" ")
    if family and particle in _PARTICLES_OR_GIVEN_NAMES and " " in parts[position] and parts[position][-1] != ".":
        return False
    if position == 1:
        return _is_family_name(parts[0]) and not has_cjk(parts[1])
    return len(parts) % 2 == 0 and position % 2 == 1 and all(map(_is_family_name, parts[::2]))


def _is_family_name(part: str) -> bool:
    *particles, last = part.split()
    is_organisation = sum(map(str.isupper, last)) > 1 and not re.match(r"Ma?c|Le|De|O['’]|\w+-", last)
    return all(word.lower() in _PARTICLES for word in particles) and not is_organisation


def _could_be_author(name: str) -> bool:
    if has_cjk(name):
        return sum(map(has_cjk, name)) <= 6 and not re.search("[:：的了们]|包括", name)
    return len(name.split()) <= 7 and any(map(str.isalpha, name)) and not re.search(r": |://|\b\d{4}$", name)


def _is_person(name: str, fewest_words: int) -> bool:
    if has_cjk(name):
        return _is_cjk_person(name)
    parts = name.split()
    is_name = fewest_words <= len(parts) <= 6 and all(map(_is_part_of_a_name, parts))
    is_name = is_name and not _FULL_STOP_INSIDE.search(name)
    return is_name and name not in _PLACES_LIKE_NAMES and not _INSTITUTION.search(name)


def _is_cjk_person(name: str) -> bool:
    is_name = name[0] in _CHINESE_FAMILY_NAMES and name not in _WORDS_LIKE_NAMES
    return is_name and 2 <= len(name) <= 3 and all(map(has_cjk, name))


def _is_part_of_a_name(word: str) -> bool:
    if word in _PARTICLES or word == "A":
        return True
    if not word[0].isupper() or word.lower() in _NEVER_IN_A_NAME:
        return False
    return bool(_NAME_WORD.fullmatch(word)) and not _ACRONYM.fullmatch(word) and not _ABSTRACT_NOUN.search(word)
