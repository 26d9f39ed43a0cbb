"""Parts a line that is mostly a paper's title from what someone typed around it."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from papernotes.common.text import CJK, has_cjk, tidy_title, title_key, words
from papernotes.facts.authors import evident_authors
from papernotes.facts.bylines import Byline, byline_finding, byline_or_venue
from papernotes.facts.citation import read_citation
from papernotes.facts.claims import Finding
from papernotes.facts.comparing import has_a_name, without_nickname
from papernotes.facts.titles import reads_as_a_title
from papernotes.facts.venues import Venue, find_year

_MAY_HAVE_MORE = re.compile(rf"\d\d|[.(《{CJK}]| al\b")
_SERIAL = re.compile(r"(?:(?:0\d+|20\d\d[-. ][01]\d)(?:[-. ]+\d+)*[-._ ]|\([*★]+\)) *(?=[A-Z])")
_SHORT_YEAR = r" ?['’] ?\d\d"
_CUT = re.compile(
    rf"(?P<bracket> ?[(（])|(?P<stop>(?<=[a-z]{{3}})\. )|[,;] | [–—|-]+ | by "
    rf"|(?P<script> ?[:：—-]+ ?(?=[{CJK}]))|(?P<run_on> ?(?=[\u30a0-\u30ff\u4e00-\u9fff]))"
    rf"| (?=[A-Z][a-z&]*[A-Z]+{_SHORT_YEAR}$)"
)
_SET_OFF = re.compile(rf"(?<=《)[^《》]+(?=》)|(?<=[{CJK}]) ?[:：—-]++ ?([A-Z][^{CJK}()（）]+$)")
_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_YEAR = r"(?:19|20)\d\d(?=$|[.,;:)）])"
_CITED = re.compile(
    rf" ?{_NAME}(?: {_NAME}){{0,2}},? et\.? ?al\b\.?+(?:$|[,)]| \(?\d| [A-Z])|\(?(?:{_NAME}, (?:[A-Z]\. ?)+, ){{2}}"
    rf"|{_NAME}(?:, {_NAME})*,? (?:and|&) {_NAME}(?:, {_NAME})*,? \(?{_YEAR}"
)
_DATED_ACRONYM = re.compile(rf"(?:{_NAME} )?[A-Z][a-z&]*[A-Z][\w-]*?(?:\.?(?: {_NAME})?[ ,-]*{_YEAR}|{_SHORT_YEAR}\b)")
_DOI_LAST = re.compile(r"\bdoi(?::? ?10\.\S+)?$", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:^|[,:] )[A-Z]\w*\.?$|\b(?:[A-Z]|an?|the|and|at|by|for|from|in|of|on|to|with)$")
_QUOTED_LAST = re.compile(r'(?:[^\s"“]+ ){1,3}["“]([^"“”]+)["”]')
_ASIDE = re.compile(r"^\[[^\[\]]*\] | ?[(（\[][^()（）\[\]]*[)）\]]$")
_NAME_LAST = re.compile(r"(?:(?<=[a-z]{3})\.|,| [–—|-]+) ([A-Z][a-z]+(?: [A-Z][a-z]+)?)$")
_NICKNAME = re.compile(r"^\[(\w[\w+-]*)\] | ?\((?![IVX]+\))(\w[\w+-]*)\)$")
_LABEL = re.compile(r"(?:[^:：]{1,25}[:：] *+|\d+[ ._-]++)(?=\S)")
_NUMBER = re.compile(r"\d+[ ._-]*")
_OF_A_SENTENCE = re.compile(rf"^[a-z]+ |[.,:：]$|\. |://|[{CJK}]|\b(?:I|[Ww]e|[Tt]his|[Pp]aper)\b")
_AROUND = " ,.;:：|–—-《》"
_FEWEST_OF_A_TEMPLATE = 5
_WORDS_OF_A_WHOLE_TITLE = 5
_LONGEST_TITLE = 200
_LONGEST_LINE = 600


class TitleParts(NamedTuple):
    title: str
    before: str = ""
    after: str = ""
    said: Finding = Finding()
    """The facts in the words on either side."""


def usual_label(titles: Collection[str]) -> str:
    """Find a label that two titles in three start with, such as `Review:` or a number, with 0 for any number."""
    ((label, count),) = Counter(_NUMBER.sub("0", _label_of(title)) for title in titles).most_common(1) or [("", 0)]
    return label if count >= _FEWEST_OF_A_TEMPLATE and count * 3 >= len(titles) * 2 else ""


def _label_of(line: str) -> str:
    return found[0] if (found := _LABEL.match(line)) and not has_a_name(found[0]) else ""


def without_extras(line: str, label: str = "") -> TitleParts:
    """Take off what is evidently no title: this label, a serial, the authors, where it appeared, or a translation."""
    start = typed if label and _NUMBER.sub("0", typed := _label_of(line)) == label else ""
    rest = line[len(start) :]
    found = _parted(rest) if len(rest) <= _LONGEST_LINE and _MAY_HAVE_MORE.search(rest) else TitleParts(rest)
    return found._replace(before=f"{start.strip(_AROUND)} {found.before}".strip()) if start else found


@lru_cache(maxsize=1 << 14)
def _parted(line: str) -> TitleParts:
    title, byline = _title_and_byline(line[found.end() :] if (found := _SERIAL.match(line)) else line)
    if (title := tidy_title(title)) not in line or title == tidy_title(line) or len(words(title)) < 2:
        return TitleParts(line)
    before, after = (side.strip(_AROUND) for side in line.split(title, 1))
    return TitleParts(title, before, after, byline_finding(byline, f"{before} {after}"))


def _title_and_byline(line: str) -> tuple[str, Byline]:
    names = (cited := read_citation(line)).authors.names
    # Two pairs of capitalised words may be a subtitle, unless they have initials or a year.
    is_evident = cited.authors.et_al or cited.venue.name or any("." in name or cited.venue.year for name in names)
    if is_evident and not _UNFINISHED.search(cited.title):
        return cited.title, Byline(cited.authors, cited.venue)
    for cut in _CUT.finditer(line, 1):
        title, rest = line[: cut.start()].rstrip(), line[cut.end() :]
        if cut.lastgroup == "script" and ": " in title:
            # The translation of `KiteNet: Kites` starts with `KiteNet` too.
            title = title.removesuffix(title.partition(":")[0]).rstrip(" /")
        if _is_finished(title) and _is_beside(title, rest, cut.lastgroup or ""):
            said = rest.strip(" .)）")
            year = 0 if has_cjk(said) else find_year(said)
            return title, byline_or_venue(said, is_under_title=True) or Byline(venue=Venue("", year))
    set_off = found[found.lastindex or 0] if (found := _SET_OFF.search(line)) else ""
    return set_off if reads_as_a_title(set_off) else line, Byline()


def _is_finished(title: str) -> bool:
    return _depths(title)[-1:] == [0] and title.count("$") % 2 == 0 and not _UNFINISHED.search(title)


def _is_beside(title: str, rest: str, cut: str) -> bool:
    """Tell whether all that follows a cut is about the title before it."""
    if cut == "bracket" and -1 in _depths(rest.rstrip(" ."))[:-1]:
        return False
    if cut == "stop" and _DOI_LAST.search(rest):
        return reads_as_a_title(title)
    if cut == "run_on":
        # After a few words, a title may just go on in the other script.
        return not has_cjk(title) and min(len(words(title)), len(words(rest))) >= _WORDS_OF_A_WHOLE_TITLE
    if has_cjk(rest) and not has_cjk(title) and cut in ("bracket", "script"):
        return "《" not in rest and title.count(" ") > 1 and len(words(rest)) > 1
    return bool(_CITED.match(rest) or (_DATED_ACRONYM.match(rest) and (cut == "bracket" or reads_as_a_title(title))))


def _depths(text: str) -> list[int]:
    return list(accumulate((char in "(（[") - (char in ")）]") for char in text))


def may_name_a_paper(text: str) -> bool:
    """Tell whether some words are a whole title, or hold a name like `KiteNet`."""
    return reads_as_a_title(text) or has_a_name(text)


def as_a_title(line: str) -> str:
    """Return the title in a line that may hold one, which is short and neither a sentence nor a byline."""
    title = without_extras(line.replace("()", "").strip(" #")).title
    is_one = len(title) <= _LONGEST_TITLE and reads_as_a_title(title) and not _OF_A_SENTENCE.search(title)
    return tidy_title(title) if is_one and not byline_or_venue(title, is_under_title=True) else ""


def main_piece(line: str) -> str:
    """Guess the title in `Kites (KiteNet)` or `Ann Roe - Kites`, which is only good enough to ask about."""
    title = _ASIDE.sub("", line) if len(line) <= _LONGEST_LINE else ""
    if quoted := _QUOTED_LAST.fullmatch(title):
        return quoted[1]
    last = _NAME_LAST.search(title)
    if last and "," not in title[: last.start()] and (" " not in last[1] or evident_authors(last[1]).names):
        return title[: last.start()]
    first, _, rest = title.partition(" - ")
    return rest if rest and evident_authors(first).names else title or line


def title_keys(title: str) -> list[str]:
    """Make a key of a title, and then one of it without a short name, as in `KiteNet: Kites` or `Kites (KiteNet)`."""
    named = _NICKNAME.search(title) if title.endswith(")") or title.startswith("[") else None
    bare = title.replace(named[0], "") if named and has_a_name(named[1] or named[2]) else ""
    return [key for key in map(title_key, (title, without_nickname(title), bare)) if key]
