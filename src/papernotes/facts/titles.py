"""A title with other facts around it, as in a heading or a file's name."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise

from msgspec import Struct

from papernotes.common.identifiers import ARXIV_ID
from papernotes.common.text import MONTHS, covers, has_cjk, tidy_title, undecorated
from papernotes.facts.bylines import without_citation
from papernotes.facts.claims import Claim, Finding, Strength, claim, venue_claims
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.links import button_claims, title_link_claims
from papernotes.facts.model import Facts
from papernotes.facts.resolver import resolve
from papernotes.facts.venues import Venue, evident_venue, exact_venue, find_year, trailing_venue
from papernotes.facts.vocabulary import is_link_word
from papernotes.markdown.phrase import InlineLink, Mark, Phrase
from papernotes.markdown.transforms.emoji import with_emoji

_ARXIV_FIRST = re.compile(rf"[\[(]?(?:arxiv[ :_-]*)?({ARXIV_ID})(?:v\d+)?[\])]?(?:[ :_–—-]+|$|(?<=\]))", re.IGNORECASE)
_BRACKET_FIRST = re.compile(r"[\[(【]([^\[\]()]{2,40})[\])】][ :–—-]*(?=\S)")
_BRACKET_LAST = re.compile(r"(?<=\S) ?[\[(（]([^\[\]()（）]{4,40})[\])）]$")
_DATE_FIRST = re.compile(r"(\d{4}[-_.]\d\d?[-_.]\d\d?|20\d\d[01]\d[0-3]\d)[ _-]+")
_YEAR_FIRST = re.compile(r"[\[(]?((?:19[5-9]|20[0-4])\d)[\])]?[ _-]+(?=[^\W\d_][^ _-]*[ _-]+\S)")
_YEARLY = re.compile(
    r"\b(?:challenge|competition|workshop|tutorial|report|guidelines?|update|in review)\b", re.IGNORECASE
)
_JOINT = re.compile(r"[a-zA-Z]{2}:?[._](?=[a-zA-Z]{2})")
_HYPHEN_BEFORE_A_WORD = re.compile("-[a-zA-Z]{2}")
_WHEN_LAST = re.compile(
    rf"(?<![\d\s])(?:,| [–—|-]) +((?:(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*\.? )?\d{{4}})$"
)
_MONTH_LAST = re.compile(r"(?<=\S) (((?:19|20)\d\d)\.(?:0?[1-9]|1[0-2]))$")
SAYS_NOTE_FIRST = re.compile(
    r"^(?:\[|【)?(?:(?:paper|reading) (?:notes?|review|summary|reading)"
    r"|reading(?=:)|논문 ?(?:리뷰|요약|정리)|論文(?:メモ|紹介|まとめ)"
    r"|(?:论文|文献)(?:阅读笔记|笔记|阅读|解读|精读)|阅读笔记)"
    r"(?:\]|】|[:：]| [|–—-] )\s*(?=\S)",
    re.IGNORECASE,
)
_SAYS_NOTE_LAST = re.compile(
    r"(?<=[A-Za-z0-9)?])[ :：—-]{0,3}"
    r"(?:(?:论文)?(?:阅读|读书|学习)?笔记|论文(?:阅读|解读|精读)|(?:논문 ?)?(?:리뷰|요약|정리))$"
    r"|(?<=\S)(?: [:–—-])? [Pp]aper [Ss]ummary$"
)
SCORE_LAST = re.compile(r" (\(\d(?:\.\d)?(?:/\d\d?)?\))$")
_VENUE_FIRST = re.compile(
    r"([A-Za-z]{3,9}[ _'-]?\d{2,4}|\d{4}[ _-][A-Za-z]{3,9})(?: ?[|｜_-] ?|[:：] ?|(?<=\S\d{4}) )(?=\S+[ _-]\S)"
)
_NAMED_BY_ITS_FOLDER = ("readme", "index", "note", "notes", "paper", "summary", "review")
_LATIN_WORD = re.compile("[A-Za-zÀ-ž]{2,}")
_FEWEST_WORDS = 4
_DISTINCTIONS = ("oral", "spotlight", "poster", "highlight")
_LETTERED_NAME = re.compile(r"(?:paper[ _-]?)?([A-Z]\d{1,3})", re.IGNORECASE)


class Peeled(Struct, frozen=True, gc=False):
    """What is left of a title, and what was taken off it."""

    title: str
    claims: Sequence[Claim] = ()
    unread: str = ""
    """The words that came off and are no fact, such as "Paper review". They stay on the page."""


Form = Callable[[str], Peeled | None]


def read_title_line(line: Phrase, *, is_paper: bool = False) -> tuple[Finding, str]:
    """Read a title and the facts around it. Also return the words that are neither."""
    links = line.links
    buttons = [link for link in links if (link.bracketed and link.start) or is_link_word(link.label)]
    claims = [each for link in links if link not in buttons for each in title_link_claims(link.url)]
    of_buttons = [button_claims(link.label, link.url) for link in buttons]
    forms = (_undecorated, *_AROUND_ANY_TITLE, *_AROUND_A_PAPERS) if is_paper else _AROUND_ANY_TITLE
    years = [mark for mark in line.marked("code") if mark.start and _is_a_year(line.text[mark.start : mark.end])]
    claims += [each for mark in years for each in claim("year", int(line.text[mark.start : mark.end]), Strength.LOOSE)]
    aside: list[InlineLink | Mark] = [*buttons, *years]
    aside.sort(key=lambda each: each.start)
    found = _peeled(with_emoji(line.without(aside).plain.strip(" |,")), forms)
    claims += [*chain(*of_buttons), *found.claims, *claim("title", found.title, Strength.IMPLIED)]
    return Finding(claims, all(of_buttons)), found.unread


def reads_as_a_title(text: str) -> bool:
    """Tell whether some words are as many as a paper's title has, unlike a term's, a section's or a nickname."""
    return len(_LATIN_WORD.findall(text)) >= _FEWEST_WORDS


def _is_a_year(text: str) -> bool:
    return text == str(find_year(text) or None)


def without_venue(title: str) -> Peeled:
    """Take only a venue or a date off a title that is otherwise taken as typed."""
    return _peeled(title, (venue_first, _aside_last))


def read_file_name(path: str, year: int = 0) -> Facts:
    """Read the facts in a file's path. If the note states a `year`, another number is part of the title."""
    *folders, last = path.split("/")
    stem = posixpath.splitext(last)[0]
    name = folders[-1] if is_named_by_its_folder(path) else stem
    if name.startswith("@") and re.fullmatch(r"@[^\s,{}]+", name):
        return resolve(claim("title", name) + claim("citekey", name[1:]))
    year_first = partial(_year_first, year)
    found = _peeled(name, (_date_first, venue_first, year_first, _lettered_name, *_AROUND_ANY_TITLE, _undecorated))
    return resolve([*found.claims, *claim("title", name_as_title(found.title) or stem), *_of_folders(*folders)])


def is_named_by_its_folder(path: str) -> bool:
    return "/" in path and posixpath.splitext(posixpath.basename(path))[0].lower() in _NAMED_BY_ITS_FOLDER


@lru_cache(maxsize=1024)
def _of_folders(*folders: str) -> Sequence[Claim]:
    nested = [f"{one} {year}" for one, year in pairwise(folders) if year.isdigit() and exact_venue(one).name]
    venues = map(exact_venue, [*reversed(folders), *nested])
    return [each for venue in venues if all(venue) for each in venue_claims(venue, Strength.LOOSE)]


def name_as_title(name: str) -> str:
    """Turn a name like `fast_kites` into a title. One with spaces was typed as a title already."""
    if " " in name or has_cjk(name):
        return name.replace("_ ", ": ")  # A file's name can't have a colon.
    if "_" not in name and (dotted := _spaced(name)):
        return dotted.title
    is_hyphenated = "_" not in name and (name.islower() or len(_HYPHEN_BEFORE_A_WORD.findall(name)) > 2)
    spaced = re.sub("-+" if is_hyphenated else "_+", " ", name).strip()
    return spaced[:1].upper() + spaced[1:] if spaced.islower() and spaced.isascii() else spaced


def _peeled(title: str, forms: Sequence[Form]) -> Peeled:
    claims: list[Claim] = []
    unread = ""
    for form in forms:
        if found := form(title):
            title, unread = found.title, f"{unread} {found.unread}".strip()
            claims += found.claims
    return Peeled(title, claims, unread)


def venue_first(title: str) -> Peeled | None:
    """Take the venue off `ICCV 2019 | Fast Kites`, `2019-ICCV-Fast Kites` or `【ICCV2019】Fast Kites`."""
    first = _VENUE_FIRST.match(title) or _BRACKET_FIRST.match(title)
    if not first or (first[0] == f"{first[1]} " and _YEARLY.search(title)):
        return None
    if len(named := first[1].replace("_", " ").replace("-", " ").split()) > 2:
        return None
    # In brackets, an acronym with a year is a venue even if our tables lack it.
    read = evident_venue if title.startswith("[") else exact_venue
    venue = read(" ".join(sorted(named, key=str.isdigit)))
    return Peeled(title[first.end() :], venue_claims(venue, Strength.IMPLIED)) if all(venue) else None


def _date_first(name: str) -> Peeled | None:
    dated = _DATE_FIRST.match(name)
    return dated and Peeled(name[dated.end() :], claim("date", date_or_nothing(dated[1].replace("_", "-"))))


def _year_first(stated: int, name: str) -> Peeled | None:
    """Take the year off `2020 Slow Gliders`. Before one word, as in `2020 Vision`, it is part of the title."""
    if not (first := _YEAR_FIRST.match(name)) or stated not in (0, int(first[1])):
        return None
    return Peeled(name[first.end() :], claim("year", int(first[1]), Strength.IMPLIED))


def _year_before_a_title(title: str) -> Peeled | None:
    """Take a year off the start of a title, unless that names a contest or a report."""
    return _year_first(0, title) if not _YEARLY.search(title) else None


def _lettered_name(name: str) -> Peeled | None:
    """Read the id in a name like `PaperB2`."""
    lettered = _LETTERED_NAME.fullmatch(name)
    return Peeled(name, claim("id", lettered[1])) if lettered and lettered[1][0].isupper() else None


def arxiv_first(title: str) -> Peeled | None:
    first = _ARXIV_FIRST.match(title)
    return first and Peeled(title[first.end() :], claim("arxiv", first[1]))


def _aside_first(title: str) -> Peeled | None:
    first = _BRACKET_FIRST.match(title)
    return Peeled(title[first.end() :], claims) if first and (claims := _aside(first[1])) else None


def _aside_last(title: str) -> Peeled | None:
    last = _BRACKET_LAST.search(title)
    return Peeled(title[: last.start()], claims) if last and (claims := _aside(last[1])) else None


def _aside(text: str) -> list[Claim]:
    if len(date := date_or_nothing(text)) > len("2019"):
        return claim("date", date, Strength.IMPLIED)
    venue, more = exact_venue(text), " ".join(text.split()[2:])
    is_whole = all(venue) and more.lower() in ("", *_DISTINCTIONS)
    return venue_claims(venue, Strength.IMPLIED) + claim("tags", more) if is_whole else []


def _in_brackets_or_quotes(title: str) -> Peeled:
    is_enclosed = title[:1] + title[-1:] in ("[]", "<>") and title.count(title[0]) == 1
    return Peeled(tidy_title(title[1:-1] if is_enclosed else title))


def _undecorated(title: str) -> Peeled:
    """Take off an emoji, and the words that only say that this is a note."""
    title = title if title.isascii() else undecorated(title)
    rest = _without_note_words(SAYS_NOTE_FIRST.sub("", title))
    return Peeled(rest, unread=title.replace(rest, " ", 1).strip(" :：|–—-[]【】"))


def _without_note_words(title: str) -> str:
    return _SAYS_NOTE_LAST.sub("", title) if "aper " in title or not title.isascii() else title


def _spaced(title: str) -> Peeled | None:
    """Put spaces into a title like `Fast.Kites.at.Sea`, which was copied from a file's name."""
    is_joined = " " not in title and len(_JOINT.findall(title)) >= 2 and "/" not in title
    return Peeled(re.sub(r"(?<!\d)[._]|[._](?!\d)", " ", title).strip()) if is_joined else None


def _month_last(title: str) -> Peeled | None:
    """Take the month off `Fast Kites 2019.10`."""
    if not (last := _MONTH_LAST.search(title, max(len(title) - 9, 0))):
        return None
    year = claim("year", int(last[2]), Strength.LOOSE)
    return Peeled(title[: last.start()], year + claim("published", last[1]))


def _citation_last(title: str) -> Peeled | None:
    """Take `(2019)`, `(2019, Roe)` or `(Roe et al., 2019)` off the end of a title."""
    if not (last := _BRACKET_LAST.search(title) if title.endswith((")", "）")) else None):
        return None
    year, _, rest = last[1].partition(", ")
    if _is_a_year(year):
        return Peeled(title[: last.start()], claim("year", int(year), Strength.IMPLIED), rest)
    return Peeled(*without_citation(title))


def _venue_last(title: str) -> Peeled | None:
    """Take `, ICCV 2019`, `, ICLR March 2023` or `, 2023` off the end of a title."""
    title, *score = SCORE_LAST.split(title)
    if not title[-1:].isdigit():
        return None
    rest, venue = trailing_venue(title)
    if not venue.name and (last := _WHEN_LAST.search(title)):
        rest, venue = title[: last.start()], Venue("", find_year(last[1]))
    tail = title[len(rest) :]
    when = " ".join(tail.split()[-2:])
    when = when if len(date_or_nothing(when)) > len("2019") else ""
    is_whole = tail.lstrip()[:1] in tuple(",|–—-") and covers(f"{venue.spellings} {when}", tail)
    claims = venue_claims(venue, Strength.IMPLIED if venue.name else Strength.LOOSE) + claim("published", when)
    return Peeled(rest, claims, "".join(score)) if is_whole else None


_AROUND_ANY_TITLE: tuple[Form, ...] = (arxiv_first, _aside_first, _aside_last, _in_brackets_or_quotes)
_AROUND_A_PAPERS: tuple[Form, ...] = (
    _spaced,
    _undecorated,
    _month_last,
    venue_first,
    _year_before_a_title,
    _citation_last,
    _venue_last,
)
