"""Parts a line that is mostly a paper's title from what someone typed around it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from papernotes.common.text import CJK, has_cjk, tidy_title, title_key, words
from papernotes.facts.authors import evident_authors
from papernotes.facts.bylines import Byline, byline_finding, byline_or_venue
from papernotes.facts.citation import read_citation
from papernotes.facts.claims import Claim
from papernotes.facts.comparing import has_a_name, without_nickname
from papernotes.facts.titles import reads_as_a_title
from papernotes.facts.venues import Venue, find_year

_MAY_HAVE_MORE = re.compile(rf"\d\d|[.(\[《{CJK}]| al\b")
_SERIAL = r"(?:0\d+|20\d\d[-. ][01]\d)(?:[-. ]+\d+)*[-._ ]|(?:19|20)\d\d [-–] "
_TAG_FIRST = re.compile(rf"(?:\[[^\[\]]{{1,30}}\]|【[^【】]{{1,30}}】|\([^\w()]+\)|{_SERIAL}) *(?=[A-Z])")
_SET_OFF = re.compile(rf"(?<=《)[^《》]+(?=》)|(?<=[{CJK}])[ :：—-]*+([A-Z][^{CJK}()（）]+$)")
_SHORT_YEAR = r"(?<=[A-Z]) ?['’] ?\d\d"
_CUT = re.compile(
    rf"(?P<bracket> ?[(（\[])|(?P<stop>(?<=[a-z]{{3}})\. )|[,;] | [–—|-]+ | by "
    rf"|(?P<space> (?=[A-Z][A-Za-z&]*{_SHORT_YEAR}$))|(?P<script>(?:[ :：—-]+|(?![가-힣]))(?=[{CJK}]))"
)
_NAMES = re.compile(r"[A-ZÀ-Þ][\w'’-]+(?:(?: [A-ZÀ-Þ][\w.'’-]*){0,2},? et\.? ?al\b|, [A-ZÀ-Þ]\.(?![A-Z]\.\w))")
_ENDS_WITH_A_FAMILY_NAME = re.compile(r"(?:^|[,:] )[A-Z]\w*\.?$")
_DATED = re.compile(rf"(?:(?<![\d–-])(?<![a-z] [a-z]{{2}} )(?:19|20)\d\d|{_SHORT_YEAR})(?![\d–-]| ?[a-zA-Z]{{2}})")
_PROSE = re.compile(r"\b[a-z]{4,} [a-z]{2,}")
_ACRONYM = re.compile(r"(?:[A-Z][a-z]+ )?[A-Z][a-z&]*[A-Z]")
_ASIDE_LAST = re.compile(r" ?[(（\[][^()（）\[\]]*[)）\]]$")
_NAME_LAST = re.compile(r"(?:(?<=[a-z]{3})\.|,| [–—|-]+) ([A-Z][a-z]+(?: [A-Z][a-z]+)?)$")
_LABEL = re.compile(r"(?:[^:：]{1,25}[:：] *+|\d+[ ._-]++)(?=\S)")
_NUMBER = re.compile(r"\d+")
_FEWEST_OF_A_TEMPLATE = 3
_AROUND = " ,.;:：|–—-《》"
_OF_A_SENTENCE = re.compile(rf"^[a-z]+ |[.,:：]$|\. |://|[{CJK}]|\b(?:I|[Ww]e|[Tt]his|[Pp]aper)\b")
_LONGEST_TITLE = 200
_LONGEST_LINE = 600


class TitleParts(NamedTuple):
    title: str
    before: str = ""
    after: str = ""
    """The words on either side, unless the claims say all that they do."""
    claims: Sequence[Claim] = ()


def usual_label(titles: Collection[str]) -> str:
    """Find the label that most of these titles start with, such as `Review:` or a number, with 0 for any number."""
    ((label, count),) = Counter(_NUMBER.sub("0", _label_of(title)) for title in titles).most_common(1) or [("", 0)]
    return label if count >= _FEWEST_OF_A_TEMPLATE and count * 2 > len(titles) else ""


def _label_of(line: str) -> str:
    return found[0] if (found := _LABEL.match(line)) and not has_a_name(found[0]) else ""


def without_extras(line: str, label: str = "") -> TitleParts:
    """Take off what is evidently no title: this label, a tag, the authors, where it appeared, or a translation."""
    start = typed if label and _NUMBER.sub("0", typed := _label_of(line)) == label else ""
    rest = line[len(start) :]
    found = _parted(rest) if len(rest) <= _LONGEST_LINE and _MAY_HAVE_MORE.search(rest) else TitleParts(rest)
    return found._replace(before=f"{start.strip(_AROUND)} {found.before}".strip()) if start else found


@lru_cache(maxsize=1 << 14)
def _parted(line: str) -> TitleParts:
    tag = found[0] if (found := _TAG_FIRST.match(line)) else ""
    title, byline = _title_and_byline(line[len(tag) :])
    if (title := tidy_title(title)) not in line or title == tidy_title(line) or len(words(title)) < 2:
        return TitleParts(line)
    before, after = (side.strip(_AROUND) for side in line.split(title, 1))
    before, after = ("" if byline_finding(byline, side).is_whole else side for side in (before, after))
    return TitleParts(title, before, after, byline_finding(byline, "").claims)


def _title_and_byline(line: str) -> tuple[str, Byline]:
    cited = read_citation(line)
    # Two pairs of capitalised words may be a subtitle, unless they have initials or a year.
    if cited.authors.et_al or any(cited.venue) or any("." in name for name in cited.authors.names):
        return cited.title, Byline(cited.authors, cited.venue)
    for cut in _CUT.finditer(line, 1):
        title, rest = line[: cut.start()].rstrip(), line[cut.end() :]
        if _is_beside(title, rest, cut.lastgroup or ""):
            said = rest.strip(" .)）]")
            return title, byline_or_venue(said, is_under_title=True) or Byline(venue=Venue("", _year_in(said)))
    set_off = found[found.lastindex or 0] if (found := _SET_OFF.search(line)) else ""
    return set_off if reads_as_a_title(set_off) else line, Byline()


def _is_beside(title: str, rest: str, cut: str) -> bool:
    """Tell whether all that follows a cut is about the title before it."""
    if not _is_balanced(title) or (cut == "bracket" and not _closes_last(rest)):
        return False
    if has_cjk(rest) and not has_cjk(title) and cut in ("bracket", "script"):
        return "《" not in rest and (reads_as_a_title(title) or (cut == "bracket" and len(words(title)) > 2))
    if _NAMES.match(rest.lstrip()) and cut != "script":
        return not _ENDS_WITH_A_FAMILY_NAME.search(title)
    is_a_place = cut in ("bracket", "space") or (reads_as_a_title(title) and (cut == "stop" or _ACRONYM.match(rest)))
    return bool(is_a_place and _DATED.search(rest) and not _PROSE.search(rest))


def _year_in(text: str) -> int:
    return find_year(dated[0]) if (dated := _DATED.search(text)) else 0


def _depths(text: str) -> list[int]:
    return list(accumulate((char in "(（[") - (char in ")）]") for char in text))


def _is_balanced(text: str) -> bool:
    return _depths(text)[-1:] == [0] and text.count("$") % 2 == 0


def _closes_last(text: str) -> bool:
    """Tell whether a bracket that opened before this text stays open until its end."""
    return -1 not in _depths(text.rstrip(" ."))[:-1]


def as_a_title(line: str) -> str:
    """Return the title in a line that may hold one, which is short and neither a sentence nor a byline."""
    title = without_extras(line.replace("()", "").strip(" #")).title
    is_one = len(title) <= _LONGEST_TITLE and reads_as_a_title(title) and not _OF_A_SENTENCE.search(title)
    return tidy_title(title) if is_one and not byline_or_venue(title, is_under_title=True) else ""


def main_piece(line: str) -> str:
    """Guess the title in `Kites (KiteNet)` or `Ann Roe - Kites`. That serves to ask, and to find a namesake."""
    title = _ASIDE_LAST.sub("", line) if len(line) <= _LONGEST_LINE else ""
    last = _NAME_LAST.search(title)
    if last and "," not in title[: last.start()] and (" " not in last[1] or evident_authors(last[1]).names):
        return title[: last.start()]
    first, _, rest = title.partition(" - ")
    return rest if rest and evident_authors(first).names else title or line


@lru_cache(maxsize=1 << 15)
def title_keys(title: str) -> tuple[str, ...]:
    """Make a key of a title, and then one of each part that it may go by: its short name, or what is without that."""
    name, _, rest = title.partition(": ")
    piece = main_piece(title)
    parts = (without_nickname(title), name if rest and has_a_name(name) else "", piece if piece.count(" ") > 1 else "")
    return tuple(dict.fromkeys(filter(None, map(title_key, (title, *parts)))))
