"""Takes a written citation apart. Where the parts can't be told apart, it is all the title."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from papernotes.common.identifiers import NAMED_ARXIV
from papernotes.common.text import tidy_title, words
from papernotes.facts.authors import Authors, evident_authors, labelled_authors
from papernotes.facts.bylines import Byline, read_byline
from papernotes.facts.titles import SCORE_LAST
from papernotes.facts.venues import (
    Venue,
    evident_venue,
    exact_venue,
    find_year,
    is_conference,
    known_venue,
    labelled_venue,
    trailing_venue,
)

_TWO_DIGITS = re.compile("[0-9]{2}")
_TWO_SMALL_WORDS = re.compile(r"\b[a-z]{4,} [a-z]{4,}")
_QUOTED = re.compile(r'(?P<before>[^"“”]*+)["“](?P<title>[^"“”]{4,})["”](?P<after>.*)')
_YEAR_IN_THE_MIDDLE = re.compile(
    r"(?:\((?P<year>\d{4})[a-z]?\)(?:[.:,]| [–—-])?|(?<=\. )(?P<bare>\d{4})[a-z]?\.) (?P<after>.+)"
)
_SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bSt)\. |(?<=[?!]) (?=In |arXiv|Proc)")
_ENDS_WITH_INITIAL = re.compile(r"(?:^|[ .-])[A-ZÀ-Þ]$")
_INITIALS_LAST = re.compile(r", (?:[A-Z]\. ?-?)*[A-Z]$")
_VANCOUVER_NAMES = re.compile(r"[A-Z][a-zà-ž'-]+(?: [A-Z]){1,2}(?:, [A-Z][a-zà-ž'-]+(?: ?[A-Z]){1,3})+")
# In `Kites: Roe, Li, Fox, et al.`, nothing shows where the names start.
_FAMILY_NAMES = re.compile(r"[,:](?: [A-Z]\w+,){2,}+")
_PUNCTUATION = re.compile(r'["“(]|[.,] | [–—-] ')
_YEAR_LAST = re.compile(r"(.{2,}?)(?: ?\((?:[A-Z][a-z]{2,8}\.? )?(\d{4})\)|[,.] (\d{4}))\.?")
# GB/T 7714, the Chinese standard, marks the kind of work after its title.
_KIND_OF_WORK = re.compile(r"\[(?<=\S\[)(?:[JCMDR]|[A-Z]{1,2}/OL)\](?:\. ?|\.?//)")
_DOI = re.compile(r"(?:doi:? ?)?10\.\d{4,9}/\S+", re.IGNORECASE)


class Citation(Struct, frozen=True, gc=False):
    title: str
    authors: Authors = Authors()
    venue: Venue = Venue()
    remark: str = ""
    place: str = ""
    """The text that gave the venue."""


@lru_cache(maxsize=1 << 14)
def read_citation(text: str) -> Citation:
    if (score := SCORE_LAST.search(text)) and not SCORE_LAST.search(text[: score.start()]):
        scored = read_citation(text[: score.start()])
        if any(scored.venue):
            return replace(scored, remark=f"{scored.remark} {score[1]}".strip())
    text = _KIND_OF_WORK.sub(". ", text)
    for form in _FORMS if _PUNCTUATION.search(text) else ():
        if (citation := form(text)) and not _is_rest_of_a_sentence(citation.title, text):
            return citation
    return _title_alone(text)


def _quoted_title(text: str) -> Citation | None:
    """Read a citation like `Roe, Ann, et al. "Fast Kites." ICCV. 2019.`"""
    match = _QUOTED.fullmatch(text)
    if not match:
        return None
    title, before = tidy_title(match["title"].rstrip(", ")), match["before"].strip()
    if not before:
        byline = read_byline(match["after"].strip(" ,."))
        is_whole = byline or not match["after"].strip(" .") or known_venue(match["after"]).name
        return (_by(title, byline) if byline else with_place(title, Authors(), match["after"])) if is_whole else None
    names = re.sub(r"\(?\d{4}\)?[.,]?$", "", before).strip(" ,:")
    authors = evident_authors(names) if before[-1] in ".,:)" else Authors()
    if not authors.names and before[-1] in ".," and "," in names and not _TWO_SMALL_WORDS.search(names):
        authors = labelled_authors(names)
    citation = with_place(title, authors, match["after"])
    year = citation.venue.year or find_year(before)
    return replace(citation, venue=Venue(citation.venue.name, year)) if authors.names else None


def _author_and_year(text: str) -> Citation | None:
    """Read a citation like `Roe, A., & Li, B. (2019). Fast Kites. ICCV.`"""
    if not (match := _YEAR_IN_THE_MIDDLE.search(text, 3)):
        return None
    authors = evident_authors(names := text[: match.start()].rstrip(" ,"))
    if not authors.names or not _is_surely_people(names, authors):
        return None
    title, *rest = _SENTENCE_END.split(match["after"], maxsplit=1)
    year = match["year"] or match["bare"]
    citation = with_place(tidy_title(title), authors, f"{rest[0].rstrip('.')}, {year}" if rest else "")
    return replace(citation, venue=Venue(citation.venue.name, int(year)))


def _authors_first(text: str) -> Citation | None:
    """Read a citation like `Ann Roe, Bo Li. Fast Kites. arXiv:1901.00010.`"""
    for end in re.finditer(r"\.:? |: (?=[A-Z])", text[:1500]):
        names, after = text[: end.start()], text[end.end() :]
        is_vancouver = _VANCOUVER_NAMES.fullmatch(names)
        ends_with_initial = _ENDS_WITH_INITIAL.search(names) and not is_vancouver
        if ends_with_initial and not (_INITIALS_LAST.search(names) and _starts_a_title(after)):
            continue
        if not (authors := evident_authors(f"{names}." if ends_with_initial else names)).names:
            return None
        title, *rest = _SENTENCE_END.split(after, maxsplit=1)
        inner = _title_alone(title)
        citation = with_place(inner.title, authors, "".join(rest))
        citation = citation if any(citation.venue) else replace(citation, venue=inner.venue)
        is_lone_author = end[0] == ". " and any(citation.venue) and not read_byline(title)
        is_title = inner.title and not exact_venue(title).name and not title.strip(" .").isdigit()
        has_evident_form = _is_surely_people(names, authors) and (end[0] != ": " or "." in names or authors.et_al)
        return citation if is_title and (has_evident_form or is_lone_author) else None
    return None


def _et_al_first(text: str) -> Citation | None:
    """Read a citation like `Ann Roe et al., Fast Kites, CVPR 2019`."""
    names, found, rest = text.partition(" et al., ")
    if not found or not (authors := evident_authors(f"{names} et al.")).names:
        return None
    citation = _title_alone(rest)
    is_title = rest[:1].isupper() and " " in citation.title and not any(evident_venue(rest)) and not read_byline(text)
    return replace(citation, authors=authors) if is_title else None


def _title_first(text: str) -> Citation | None:
    """Read a citation like `Fast Kites. Ann Roe, Bo Li. ICCV 2019`, or one with a dash or `by` after its title."""
    for cut in list(re.finditer(r"\. | [–—-] | by |, | \(", text))[:6]:
        rest = text[cut.end() :].strip(" .)")
        byline = read_byline(f"{rest}." if _INITIALS_LAST.search(rest) and text.endswith(".") else rest)
        if not byline or any(run.start() < cut.start() < run.end() for run in _FAMILY_NAMES.finditer(text)):
            continue
        # After a mere comma or a `by`, capitalised words are as likely to be more of the title.
        may_be_title = cut[0] == ", " or (cut[0] == " by " and not _are_people_after_by(text[: cut.start()], byline))
        if byline.authors.et_al or not may_be_title:
            return _by(tidy_title(text[: cut.start()].rstrip(",")), byline)
    return None


def _by(title: str, byline: Byline) -> Citation:
    return Citation(title, byline.authors, byline.venue, byline.remark)


def _are_people_after_by(title: str, byline: Byline) -> bool:
    """Tell whether people follow the `by`, and not a means, as in `Steering Kites by Pulling Strings`."""
    names = byline.authors.names
    are_several = len(names) > 1 and not all(name.split()[0].endswith("ing") for name in names)
    return any(byline.venue) and (title.endswith(",") or are_several or any(". " in name for name in names))


def _title_alone(text: str) -> Citation:
    """Read a title with no authors, such as `Fast Kites, ICCV 2019` or `Fast Kites (2019)`."""
    if not _TWO_DIGITS.search(text) and not text.lower().endswith(", arxiv"):
        return Citation(tidy_title(text))
    if (arxiv := NAMED_ARXIV.search(text)) and not text[arxiv.end() :].strip(" .,()[]0123456789"):
        title = re.sub(r"arXiv(?: preprint)? *$", "", text[: arxiv.start()]).rstrip(" ,([|")
        return Citation(tidy_title(title), venue=Venue("arXiv", find_year(text[arxiv.end() :])))
    title, venue = trailing_venue(text)
    if not venue.name and (dated := _YEAR_LAST.fullmatch(text)):
        year = find_year(dated[2] or dated[3])
        if year:
            aside = text[dated.end(1) :].strip(" .")
            return Citation(tidy_title(dated[1]), venue=Venue("", year), remark=aside if aside[1].isalpha() else "")
    return Citation(tidy_title(title), venue=venue)


def with_place(title: str, authors: Authors, rest: str) -> Citation:
    """What follows the title says where it appeared; anything that doesn't is the reader's remark."""
    rest = _DOI.sub("", rest).strip(" ,.")
    place, *comment = re.split(r" [–—-]{1,2} ", f" {rest}", maxsplit=1)
    if comment and not find_year(place) and find_year(comment[0]) and is_conference(comment[0]):
        place, comment = rest, []  # The dash is within the name.
    dated = re.match(r"(.*?(?<![\d.:–-])(?:19|20)\d\d\)?)\. (?!arXiv|pp\.|doi)(\D.*)", place)
    place, comment = (dated[1], [dated[2], *comment]) if dated else (place, comment)
    # A journal with the arXiv id after it is the journal.
    published = NAMED_ARXIV.sub("", place)
    place = (
        published if find_year(published) and len(words(published)) > 1 and "arxiv" not in published.lower() else place
    )
    venue = labelled_venue(place.strip()) if find_year(place) or known_venue(place).name else Venue()
    return Citation(title, authors, venue, " ".join(comment) if any(venue) else rest.lstrip("–—- "), place.strip())


def _is_rest_of_a_sentence(title: str, text: str) -> bool:
    """`Roe et al. (2019) found that kites fly` mentions a paper, and isn't its citation."""
    first = title.partition(" ")[0]
    follows_names = f") {title}" in text or f"al. {title}" in text
    return follows_names and (first.startswith("(") or (first.isalpha() and first.islower()))


def _is_surely_people(text: str, authors: Authors) -> bool:
    return len(authors.names) > 1 or authors.et_al or bool(re.search(r"\b[A-Z]\.|,", text))


def _starts_a_title(text: str) -> bool:
    """After `Roe, A.` comes a title, unless the `A.` began the next name."""
    first = re.split(r"[,.] | and ", text, maxsplit=1)[0]
    return len(first.split()) > 1 and not re.match(r"[A-Z]\.|&|and |van |de ", text)


_FORMS: list[Callable[[str], Citation | None]] = [
    _quoted_title,
    _author_and_year,
    _authors_first,
    _et_al_first,
    _title_first,
]
