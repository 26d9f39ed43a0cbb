"""Reads one entry of an index: its title, its links and whatever else is written around them."""

import re
from typing import NamedTuple

from papernotes.common.identifiers import NAMED_ARXIV, find_arxiv, find_doi
from papernotes.common.text import fold, undecorated, words
from papernotes.facts.authors import Authors, evident_authors
from papernotes.facts.citation import byline_or_venue, claim_byline, read_citation, with_place
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.labels import NOTE_WORDS, Labels, is_link_word
from papernotes.facts.model import Facts, Link
from papernotes.facts.venues import exact_venue, find_year, known_venue, labelled_venue
from papernotes.reading.inline import WIKI, InlineLink, find_links, is_web_address, plain, without_links
from papernotes.reading.metadata.claims import Claims, is_scholarly
from papernotes.reading.metadata.fields import covers, read_field, split_tags, tidy_title
from papernotes.reading.metadata.labelled import find_labelled
from papernotes.reading.metadata.title_line import without_venue_first

_GAP = "\x1f"
_BADGE = re.compile(r"<kbd>(.{1,100}?)</kbd>|\**`([^`]{1,60})`\**|(?<![\w\\!\]])\[([^\[\]]{1,300})\](?![(\[]|:)")
# A heading's marks, a task's box, or a reference's number.
_MARKS_FIRST = re.compile(r"^(?:#{1,6} +|\[(?:[ xX]|\d{1,3})\] +){1,2}")
_EMOJI_FIRST = re.compile(r"(?::[a-z_]{2,30}: ?)+(?=\S)")
_DATE_FIRST = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|20\d{6})[ :：–—-]+(?=\S)")
_HASHTAGS = re.compile(r"#[^\W\d][\w/-]*(?: #\w[\w/-]*)*")
_BOLD_BADGE = re.compile(r"\*\*(\[[^\[\]]{1,60}\])\*\*")
_NOTE_FILE = re.compile(r"(?:\.md|\.markdown|/[^./]*|^[^./#]+)(?:[#?].*)?$", re.IGNORECASE)
_IN_A_REPOSITORY = re.compile(
    r"https?://(?:www\.)?github\.com/[^/]+/[^/]+/blob/.*\.(?:md|markdown)(?:[#?]|$)", re.IGNORECASE
)
_ID_FIRST = re.compile(r"[*_]*(?:\[([A-Z]\d{1,3})\]|([A-Z]\d{1,3})[.)])[*_]* +")
_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)[ ,:–—-]+(?=[A-Z\x1f])")
_BOLD_FIRST = re.compile(r"(\*\*|__)((?:(?!\1).){4,400})\1(?=\s*(?:[,.;(–—|\x1f-]|<br|by |$))")
_BETWEEN_PIECES = re.compile(rf"{_GAP}|<br ?/?>| \| ")
_YEAR_ALONE = re.compile(r"((?:19|20)\d\d)(?:$|\)[,.]? |[,.] )")
_DASH = re.compile(r" (?:[–—]|--?) ")
_SEPARATORS = " \t,.;:|/–—-，。；：·()（）*_" + _GAP


class Reading(NamedTuple):
    facts: Facts
    targets: tuple[str, ...]
    remark: str
    scholarly: bool


def may_be_note(url: str) -> bool:
    if url.startswith(WIKI) or (url.endswith(".md") and "//" not in url):
        return True
    if re.match(r"[a-zA-Z][a-zA-Z+.-]*:|//|#", url):
        return bool(_IN_A_REPOSITORY.match(url))
    return bool(_NOTE_FILE.search(url) or re.search(r"\.\d[^./]*$", url))


class EntryReader:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self.claims = Claims()
        self._targets: list[str] = []
        self._remarks: list[str] = []

    def reading(self) -> Reading:
        facts = self.claims.facts()
        has_paper_link = any(is_scholarly(url) for url in (facts.link, *(link.url for link in facts.links)))
        says_paper = any(fold(link.label) in ("paper", "arxiv", "pdf", "论文") for link in facts.links)
        scholarly = facts.id or facts.arxiv or facts.doi or facts.venue or facts.authors or has_paper_link or says_paper
        return Reading(facts, tuple(self._targets), " ".join(self._remarks), bool(scholarly))

    def read_main(self, text: str) -> None:
        """The line, or the table cell, that names the paper."""
        text = _MARKS_FIRST.sub("", text)
        if emoji := _EMOJI_FIRST.match(text):
            self._remark(emoji[0])
            text = text[emoji.end() :]
        if (dated := _DATE_FIRST.match(text)) and self.claims.claim("date", date_or_nothing(dated[1])):
            text = text[dated.end() :]
        if lettered := _ID_FIRST.match(text):
            self.claims.claim("id", lettered[1] or lettered[2])
            text = text[lettered.end() :]
        links = list(find_links(text))
        named = next((link for link in links if link.label and not _is_button(link, text)), None)
        if named and not self._is_title_link(named, text):
            named = None
        if named:
            self._take_title_link(named)
            before, after = self._without_extras(text[: named.start]), self._without_extras(text[named.end :])
            self._read_around(before)
            if "authors" in self.claims.values and before.endswith(('"', "“")):
                after = self._read_place(after)
            self._read_around(after)
        else:
            self._read_unlinked(self._without_extras(text, keep_words=True))

    def read_more(self, text: str) -> None:
        """A sub-bullet or a further line: labelled fields, authors and venue, links, or a remark."""
        labelled = find_labelled(text, self._labels)
        if labelled and labelled[0].field:
            for found in labelled:
                self.read_labelled(found.field, found.label, found.value)
        else:
            self._read_around(self._without_extras(text))

    def read_labelled(self, field: str, label: str, value: str) -> None:
        links = list(find_links(value))
        if field == "notes":
            self._targets += [link.url for link in links if may_be_note(link.url)]
            value = without_links(value, [link for link in links if may_be_note(link.url)])
        elif field == "categories":
            read_field(field, value, self.claims)
            return
        elif read_field(field, value, self.claims):
            return
        rest = plain(self._without_extras(value, badges=False).replace(_GAP, " "))
        if words(rest):
            self._remarks.append(rest if field in ("summary", "notes") or not label else f"{label}: {rest}")

    def _is_title_link(self, link: InlineLink, text: str) -> bool:
        """Not if it sits in a sentence, or after what is already a title."""
        if not text[: link.start].strip(_SEPARATORS):
            return True
        earlier = list(find_links(text[: link.start]))
        before = plain(_BADGE.sub("", without_links(text[: link.start], earlier))).strip(_SEPARATORS + '"“')
        if earlier and len(words(text[: earlier[0].start])) > 1 and is_scholarly(earlier[0].url):
            return False
        names = re.sub(r"[(,. ]*\d{4}\)?$", "", before)
        is_prefix = len(words(before)) <= 3 or evident_authors(names).names or exact_venue(before).name
        return bool(is_prefix) and not (before and exact_venue(link.label).name)

    def _read_place(self, text: str) -> str:
        """What follows the quoted title of a citation. Gives back the text that is left."""
        place, _, rest = text.partition(_GAP)
        citation = with_place("", Authors(), plain(place).lstrip('.,"” '))
        if not any(citation.venue):
            return text
        self.claims.claim_venue(citation.venue)
        self.claims.claim("arxiv", find_arxiv(place))
        self.claims.claim("doi", find_doi(place))
        self._remark(citation.remark)
        return rest

    def _take_title_link(self, link: InlineLink) -> None:
        self._read_title(undecorated(link.label))
        if may_be_note(link.url):
            self._targets.append(link.url)
        else:
            self.claims.claim_title_link(link.url)

    def _read_title(self, text: str) -> None:
        text = without_venue_first(text, self.claims)
        citation = read_citation(text.strip("[]") if text.count("[") != text.count("]") else text)
        self.claims.claim("title", citation.title)
        self.claims.claim_authors(citation.authors)
        self.claims.claim_venue(citation.venue)
        self.claims.claim("arxiv", find_arxiv(text))
        self.claims.claim("doi", find_doi(text))
        self._remark(citation.remark)

    def _read_unlinked(self, text: str) -> None:
        text = without_venue_first(text.strip(" " + _GAP), self.claims)
        if (year := _YEAR_FIRST.match(text)) and self.claims.claim("year", int(year[1])):
            text = text[year.end() :]
        if (bold := _BOLD_FIRST.match(text)) and not evident_authors(plain(bold[2])).et_al:
            self.claims.claim("title", tidy_title(plain(bold[2])))
            self._read_around(text[bold.end() :])
            return
        title, *rest = re.split(f"{_GAP}|<br ?/?>", text)
        self._read_title(undecorated(plain(title)).rstrip(" ,;:|–—-([") or plain(" ".join(rest)))
        self._read_around(_GAP.join(rest) if plain(title) else "")

    def _without_extras(self, text: str, *, keep_words: bool = False, badges: bool = True) -> str:
        """Takes the links and badges out. A link that is part of a sentence leaves its words."""
        if not text.strip(_SEPARATORS):
            return ""
        pieces, done = [], 0
        for link in find_links(text):
            is_button = _is_button(link, text) or not link.label
            says_note = NOTE_WORDS.fullmatch(fold(link.label)) or not words(link.label)
            if may_be_note(link.url) and (says_note or (keep_words and not link.label.islower())):
                self._targets.append(link.url)
            elif not self.claims.claim_link(link.label, link.url) and link.url and not is_web_address(link.url):
                self.claims.extend("links", [Link(link.label or "Link", link.url)])
            # A button that says arXiv tells where the link leads, not where the paper appeared.
            if (venue := exact_venue(link.label)).name and not (is_button and venue.name == "arXiv"):
                self.claims.claim_venue(venue)
            pieces += [text[done : link.start], _GAP if is_button else link.label]
            done = link.end
        text = "".join([*pieces, text[done:]])
        text = _BOLD_BADGE.sub(r"\1", text) if "]**" in text else text
        return _BADGE.sub(lambda badge: self._badge(badge, keep_words), text) if badges else text

    def _badge(self, badge: re.Match[str], within_title: bool) -> str:
        text, whole = plain(badge[1] or badge[2] or badge[3]), badge.string
        if not badge[1]:
            # In the middle of words, brackets and code are part of them: `The [MASK] token`.
            before = _BADGE.sub("", whole[max(badge.start() - 200, 0) : badge.start()].rpartition(_GAP)[2])
            after = _BADGE.sub("", whole[badge.end() : badge.end() + 200].partition(_GAP)[0])
            is_token = within_title and badge[3] and text.isupper() and not exact_venue(text).name and words(after)
            is_among_words = words(before) and words(after) and not exact_venue(text).name
            is_in_formula = whole.count("$", 0, badge.start()) % 2
            if is_among_words or is_token or is_in_formula:
                return badge[0]
        venue = exact_venue(text)
        if badge[1] and not venue.name and find_year(text):
            venue = known_venue(text) if known_venue(text).name else labelled_venue(text)
        if venue.name or text == str(find_year(text)):
            self.claims.claim("arxiv", find_arxiv(text))
            self.claims.claim_venue(venue._replace(year=venue.year or find_year(text)))
            self._remark("" if covers(f"{venue.name} {find_year(text)} {venue.name}{venue.year}", text) else text)
        elif arxiv := find_arxiv(text, bare=True):
            self.claims.claim("arxiv", arxiv)
        elif len(date := date_or_nothing(text)) > len("2019"):
            self.claims.claim("date", date)
        elif text.isdigit():
            return badge[0]
        else:
            tags = split_tags(text)
            self.claims.extend("tags", [tag for tag in tags if len(tag) <= 40])
            self._remark(", ".join(tag for tag in tags if len(tag) > 40))
        return _GAP

    def _read_around(self, text: str) -> None:
        for piece in _BETWEEN_PIECES.split(text) if text.strip(_SEPARATORS) else ():
            # A dash sets off the reader's own comment.
            facts, *comment = _DASH.split(f" {plain(piece)}", maxsplit=1)
            for part in (facts, *comment):
                if not self._read_facts(part.strip(_SEPARATORS + '"“”')):
                    self._remark(part.lstrip(" ,.;:|，。；：*_").rstrip(" ,|(*_"))

    def _read_facts(self, text: str) -> bool:
        """Whether the fields now show all of the text."""
        if not text or len(text) > 600 or (len(text) > 60 and "。" in text):
            return False
        if (dated := _YEAR_ALONE.match(text)) and self.claims.claim("year", int(dated[1])):
            rest = text[dated.end() :]
            self._remark("" if self._read_facts(rest) else rest)
            return True
        if (arxiv := NAMED_ARXIV.match(text)) and self.claims.claim("arxiv", arxiv[1]):
            return arxiv.end() == len(text)
        if len(date := date_or_nothing(text)) > len("2019"):
            return self.claims.claim("date", date)
        if text[0] == "#" and _HASHTAGS.fullmatch(text):
            return read_field("tags", text, self.claims)
        main, _, aside = text.partition(" (")
        for said, unsaid in [(text, ""), (main, f"({aside.rstrip(')')})")][: 1 + bool(aside)]:
            if byline := byline_or_venue(said):
                self._remark(unsaid if claim_byline(byline, said, self.claims) else f"{said} {unsaid}")
                return True
        return False

    def _remark(self, text: str) -> None:
        if any(map(str.isalnum, text)):
            self._remarks.append(text.strip())


def _is_button(link: InlineLink, text: str) -> bool:
    is_inside_brackets = link.bracketed and (
        len(link.label.split()) <= 4 or link.start > 0 or bool(text[link.end :].strip())
    )
    return is_link_word(link.label) or is_inside_brackets or is_web_address(link.label)
