"""Takes the buttons and badges out of an entry. Each leaves a gap."""

import re
from itertools import pairwise

from papernotes.common.identifiers import find_arxiv, is_web_address
from papernotes.common.text import covers, fold, words
from papernotes.facts.claims import Claim, Strength, claim, venue_claims
from papernotes.facts.links import button_claims, is_where_notes_are_kept
from papernotes.facts.readers import split_tags
from papernotes.facts.venues import Venue, exact_venue, find_year, known_venue, labelled_venue
from papernotes.facts.vocabulary import NOTE_WORDS, STATES, is_link_word
from papernotes.markdown.phrase import OBJECT, WIKI, InlineLink, Mark, Phrase
from papernotes.reading.index.parts import EntryPart

GAP = "\x01"
SEPARATORS = " \t\n,.;:|/–—-，。；：·()（）*_" + GAP + OBJECT

_IN_BRACKETS = re.compile(rf"(?<![\w!\]])\[[^\[\]{GAP}]{{1,300}}\](?![(\[:])")
_NOTE_FILE = re.compile(r"(?:\.md|\.markdown|\.html|/[^./]*|^[^./#]+)(?:[#?].*)?$|\.\d[^./]*$", re.IGNORECASE)
_NOT_LOCAL = re.compile(r"[a-zA-Z][a-zA-Z+.-]*:|//|#")
_NOTE_ON_THE_WEB = re.compile(r"https?://[^/]+/.*\.(?:md|markdown)(?:[#?]|$)", re.IGNORECASE)
_LONGEST_TAG = 40


def may_be_note(url: str) -> bool:
    if url.startswith(WIKI) or (url.endswith(".md") and "//" not in url):
        return True
    return bool(_NOTE_ON_THE_WEB.match(url) if _NOT_LOCAL.match(url) else _NOTE_FILE.search(url))


def is_button(link: InlineLink, phrase: Phrase) -> bool:
    is_inside_brackets = link.bracketed and (
        len(link.label.split()) <= 4 or link.start > 0 or bool(phrase.text[link.end :].strip())
    )
    is_id_before_a_title = link.label.replace(".", "").isdigit() and len(words(phrase.text[link.end :])) > 2
    return is_inside_brackets or is_id_before_a_title or is_link_word(link.label) or is_web_address(link.label)


def _is_by_its_writer(link: InlineLink, phrase: Phrase) -> bool:
    """Tell whether a link is like that of `Fast Kites ([Jo](…))`, to a note on another host."""
    is_a_note = phrase.text.startswith("(", link.start) and is_where_notes_are_kept(link.url)
    return is_a_note and " " not in link.label and fold(link.label) not in link.url.split("/")[2].split(".")[-2:]


def without_links(phrase: Phrase, *, within_title: bool) -> tuple[Phrase, list[EntryPart]]:
    """Take the buttons out of a phrase, and read all its links. One in a sentence leaves its words."""
    parts, buttons = [], []
    for link in phrase.links:
        says_note = NOTE_WORDS.fullmatch(fold(link.label)) or not words(link.label)
        if may_be_note(link.url) and (says_note or (within_title and not link.label.islower())):
            parts.append(EntryPart(target=link.url))
        elif within_title and _is_by_its_writer(link, phrase):
            parts.append(EntryPart(claim("links", ("Notes", link.url)), remark=link.label))
        else:
            is_local = link.url and not is_web_address(link.url)
            local = claim("links", (link.label or "Link", link.url)) if is_local else []
            parts.append(EntryPart(local or button_claims(link.label, link.url)))
        buttons += [link] if is_button(link, phrase) else []
        # A button that says arXiv tells where the link leads, not where the paper appeared.
        if (venue := exact_venue(link.label)).name and not (venue.name == "arXiv" and buttons[-1:] == [link]):
            parts.append(EntryPart(venue_claims(venue)))
    return phrase.without(buttons, GAP), parts


def without_badges(phrase: Phrase, *, within_title: bool) -> tuple[Phrase, list[EntryPart]]:
    """Take the badges out of a phrase and read them. A badge is in `<kbd>`, in backticks or in brackets."""
    candidates = _candidates(phrase)
    edges = [0, *(edge for badge in candidates for edge in (badge.start, badge.end)), len(phrase.text)]
    stretches = [phrase.text[start:end] for start, end in pairwise(edges)][::2]
    parts, badges = [], []
    for position, badge in enumerate(candidates):
        text = phrase[badge.start : badge.end].plain
        text = text[1:-1].strip() if badge.kind == "styled" else text
        before = "".join(stretches[max(position - 5, 0) : position + 1]).rpartition(GAP)[2]
        after = "".join(stretches[position + 1 : position + 6]).partition(GAP)[0]
        # In the middle of words, brackets and code are part of them: `The [MASK] token`.
        is_token = words(before) or (
            within_title and badge.kind == "styled" and text.isupper() and fold(text) not in STATES
        )
        is_among_words = badge.kind != "key" and is_token and words(after) and not exact_venue(text).name
        if not is_among_words and (part := _badge(text, is_surely_one=badge.kind == "key")):
            parts.append(part)
            badges.append(badge)
    return phrase.without(badges, GAP), parts


def _candidates(phrase: Phrase) -> list[Mark]:
    marked = [
        mark for mark in phrase.marked("key", "code") if mark.end - mark.start <= (60 if mark.kind == "code" else 100)
    ]
    literal = phrase.marked("key", "code", "formula", "escaped")
    bracketed = [
        Mark("styled", *found.span())
        for found in _IN_BRACKETS.finditer(phrase.text)
        if not any(mark.start <= found.start() < mark.end for mark in literal)
    ]
    outermost: list[Mark] = []
    for mark in sorted([*marked, *bracketed], key=lambda each: each.start):
        outermost += [mark] if not outermost or mark.start >= outermost[-1].end else []
    return outermost


def _badge(text: str, *, is_surely_one: bool) -> EntryPart | None:
    venue, year = exact_venue(text), find_year(text)
    if is_surely_one and not venue.name and year:
        venue = known_venue(text) if known_venue(text).name else labelled_venue(text)
    if venue.name or text == str(year):
        claims = claim("arxiv", find_arxiv(text), Strength.DERIVED)
        claims += venue_claims(Venue(venue.name, venue.year or year))
        return EntryPart(claims, remark="" if covers(f"{venue.spellings} {year}", text) else text)
    if arxiv := find_arxiv(text, bare=True):
        return EntryPart(claim("arxiv", arxiv), written=text)
    tags = split_tags(text)
    too_long = ", ".join(tag for tag in tags if len(tag) > _LONGEST_TAG)
    claims = [Claim("tags", tag) for tag in tags if len(tag) <= _LONGEST_TAG]
    return None if text.isdigit() else EntryPart(claims, remark=too_long)
