"""Reads one entry of an index: its title, its links and whatever else is written around them.

Each function gives parts, which are resolved together. What the facts don't show stays as the entry's remark.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from papernotes.common.identifiers import NAMED_ARXIV
from papernotes.common.text import tidy_title, undecorated, words
from papernotes.facts.authors import evident_authors
from papernotes.facts.bylines import byline_finding, byline_or_venue
from papernotes.facts.citation import read_citation
from papernotes.facts.claims import authors_claims, claim, identifier_claims, venue_claims
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.fields import Labels, read_field
from papernotes.facts.links import is_scholarly, title_link_claims
from papernotes.facts.own_values import own_claims
from papernotes.facts.title_parts import TitleParts, without_extras
from papernotes.facts.titles import arxiv_first, venue_first
from papernotes.facts.venues import exact_venue
from papernotes.markdown.phrase import InlineLink, Phrase
from papernotes.privacy.labels import has_label
from papernotes.reading.index.extras import GAP, SEPARATORS, is_button, may_be_note, without_badges, without_links
from papernotes.reading.index.parts import EntryPart
from papernotes.reading.labelled import Labelled, find_labelled

_OPENING = re.compile(
    r"(?:[-*+] +|\d{1,3}\. +(?=[A-Z\[]))?(?:\[(?:[ xX]|\d{1,3})\] +)?(?P<emoji>(?::[a-z_]{2,30}: ?)+(?=\S))?"
    r"(?:\(?(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?|20\d{6})\)?[ :：–—-]+(?=\S))?"
    r"(?P<month>[(\[]?(?:19|20)\d\d\.[01]?\d[)\]]? +(?=\S))?"
    r"(?:(?:\[(?P<id>[A-Z]\d{1,3})\]|(?P<bare_id>[A-Z]\d{1,3})[.)]) +)?"
)
_YEAR_FIRST = re.compile(rf"((?:19|20)\d\d)[ ,:–—-]+(?=[a-z]*[A-Z]|{GAP})")
_AFTER_A_BOLD_TITLE = re.compile(rf" *(?:[,.;(–—|{GAP}\n-]|by |$)")
_AROUND_A_PIECE = SEPARATORS + '"“”'
_YEAR_ALONE = re.compile(r"((?:19|20)\d\d)(?:$|\)[,.]? |[,.] )")
_TORN = re.compile(r"^\[|\]$| \[[^\[\]]{0,20}$")
_DASH = re.compile(r" (?:[–—]|--?) ")


def main_parts(phrase: Phrase) -> Iterator[EntryPart]:
    """Read the line, or the table's cell, that names the paper."""
    opening = _OPENING.match(phrase.text)
    if opening and opening.end() and not any(link.start < opening.end() for link in phrase.links):
        yield _opening_part(opening)
        phrase = phrase[opening.end() :]
    raised = [mark.start for mark in phrase.marked("raised")]
    labelled = (link for link in phrase.links if link.label and link.start not in raised)
    named = next((link for link in labelled if not is_button(link, phrase)), None)
    if named and _is_title_link(named, phrase):
        yield from _around_title_link(named, phrase)
    else:
        rest, extras = _without_extras(phrase, within_title=True)
        yield from extras
        has_bold_links = bool((bold := phrase.opening("strong")) and any(link.end <= bold.end for link in phrase.links))
        yield from _unlinked(rest.strip(" " + GAP), has_bold_links=has_bold_links)


def _opening_part(opening: re.Match[str]) -> EntryPart:
    date = claim("date", date_or_nothing(opening["date"] or ""))
    # A month may be the paper's or the reader's.
    remark = opening["emoji"] or opening["month"] or ("" if date else opening["date"] or "")
    return EntryPart(date + claim("id", opening["id"] or opening["bare_id"] or ""), remark=remark)


def further_parts(phrase: Phrase, labels: Labels) -> Iterator[EntryPart]:
    """Read a sub-bullet or a further line, which has labelled fields, a byline, links or a remark."""
    labelled = find_labelled(phrase, labels)
    if labelled and labelled[0].field:
        for found in labelled:
            yield from labelled_parts(found)
            yield from own_parts(found.label, found.value, labels)
    else:
        rest, extras = _without_extras(phrase)
        yield from extras
        yield from _around(rest.text)


def own_parts(label: str, value: Phrase, labels: Labels) -> list[EntryPart]:
    """A row of a listing shows no such field, so its words also stay in the remark."""
    return [EntryPart(own_claims(name, value))] if (name := labels.own(label)) else []


def labelled_parts(found: Labelled) -> Iterator[EntryPart]:
    field, label, value = found.field, found.label, found.value
    if field == "notes":
        to_notes = [link for link in value.links if may_be_note(link.url)]
        yield from (EntryPart(target=link.url) for link in to_notes)
        value = value.without(to_notes)
    finding = read_field(field, value)
    rest, extras = without_links(value, within_title=False)
    text = Phrase(rest.text.replace(GAP, " ")).plain
    said = text if field in ("summary", "notes") or not label or not words(text) else f"{label}: {text}"
    if finding.is_whole or field == "categories":
        yield EntryPart(finding.claims, written="" if field == "categories" else said)
    else:
        yield EntryPart(finding.claims, remark=said)
        yield from extras


def _without_extras(phrase: Phrase, *, within_title: bool = False) -> tuple[Phrase, list[EntryPart]]:
    rest, of_links = without_links(phrase, within_title=within_title)
    rest, of_badges = without_badges(rest, within_title=within_title)
    return rest, of_links + of_badges


def _is_title_link(link: InlineLink, phrase: Phrase) -> bool:
    """Tell whether a link is the title. It isn't if it sits in a sentence, or after what is already a title."""
    start = phrase[: link.start]
    earlier = start.links
    if earlier and len(words(start.text[: earlier[0].start])) > 1 and is_scholarly(earlier[0].url):
        return False
    before = without_badges(start.without(earlier), within_title=False)[0].plain.strip(SEPARATORS + '"“')
    names = re.sub(r"[(,. ]*\d{4}\)?$", "", before)
    said = [word for word in words(before) if not word.isdigit()] if start.plain.endswith(":") else words(before)
    is_prefix = len(said) <= 3 or evident_authors(names).names or exact_venue(before).name
    return bool(is_prefix) and not (before and exact_venue(link.label).name)


def _around_title_link(link: InlineLink, phrase: Phrase) -> list[EntryPart]:
    parts = [*_title(link.label if link.label.isascii() else undecorated(link.label))]
    parts.append(EntryPart(target=link.url) if may_be_note(link.url) else EntryPart(title_link_claims(link.url)))
    after, of_after = _without_extras(phrase[link.end :])
    before, of_before = _without_extras(phrase[: link.start])
    return parts + of_before + of_after + _around(before.text) + _around(after.text)


@lru_cache(maxsize=4096)
def _title(text: str) -> list[EntryPart]:
    parts = []
    if peeled := venue_first(text) or arxiv_first(text):
        parts.append(EntryPart(peeled.claims, written=text.removesuffix(peeled.title)))
        text = peeled.title
    citation = read_citation(_TORN.sub("", text) if text.count("[") != text.count("]") else text)
    # The gate looks in the title for a word like "draft".
    is_marked = (bare := without_extras(citation.title)).title != citation.title and has_label(
        citation.title, is_title=True
    )
    bare = TitleParts(citation.title) if is_marked else bare
    claims = claim("title", bare.title) + authors_claims(citation.authors)
    claims += venue_claims(citation.venue, written=citation.place) + identifier_claims(text)
    extras = f"{bare.before} {bare.after}"
    beside = EntryPart(bare.said.claims, written=extras, remark="" if bare.said.is_whole else extras)
    return [*parts, EntryPart(claims, remark=citation.remark), beside]


def _unlinked(phrase: Phrase, *, has_bold_links: bool) -> Iterator[EntryPart]:
    if peeled := venue_first(phrase.text):
        yield EntryPart(peeled.claims, written=phrase.text.removesuffix(peeled.title))
        phrase = phrase[len(phrase.text) - len(peeled.title) :]
    if year := _YEAR_FIRST.match(phrase.text):
        yield EntryPart(claim("year", int(year[1])), written=year[1])
        phrase = phrase[year.end() :]
    bold = phrase.opening("strong")
    if bold and bold.end >= 4 and _ends_a_title(phrase, bold.end):
        title = Phrase(phrase.text[: bold.end].replace(GAP, " ")).plain
        # Bold marks a title, even one that looks like a citation, unless it also covers the entry's links.
        if not (evident_authors(title).et_al or (has_bold_links and read_citation(title).authors.names)):
            yield EntryPart(claim("title", tidy_title(title)))
            yield from _around(phrase.text[bold.end :])
            return
    title, *rest = (Phrase(piece).plain for piece in phrase.text.replace("\n", GAP).split(GAP))
    yield from _title(undecorated(title).rstrip(" ,;:|–—-([") or " ".join(filter(None, rest)))
    yield from _around(GAP.join(rest) if title else "")


def _ends_a_title(phrase: Phrase, at: int) -> bool:
    return bool(_AFTER_A_BOLD_TITLE.match(phrase.text, at) or phrase.after(at).opening("raised", "styled", "link"))


def _around(text: str) -> list[EntryPart]:
    parts = []
    for piece in filter(None, text.replace("\n", GAP).replace(" | ", GAP).split(GAP)):
        plain = f" {Phrase(piece).plain}"
        # A dash sets off the reader's own comment.
        for part in _DASH.split(plain, maxsplit=1):
            if bare := part.strip(_AROUND_A_PIECE):
                parts += _facts(bare) or [EntryPart(remark=part.lstrip(" ,.;:|，。；：*_").rstrip(" ,|(*_:："))]
    return parts


@lru_cache(maxsize=1024)
def _facts(text: str) -> list[EntryPart]:
    """Read a year, an id or a byline. Return nothing if the text is only a remark."""
    if not text or len(text) > 600 or (len(text) > 60 and "。" in text):
        return []
    if dated := _YEAR_ALONE.match(text):
        rest = text[dated.end() :]
        return [EntryPart(claim("year", int(dated[1])), written=dated[1]), *(_facts(rest) or [EntryPart(remark=rest)])]
    if arxiv := NAMED_ARXIV.match(text):
        return [EntryPart(claim("arxiv", arxiv[1]), written=text, remark="" if arxiv.end() == len(text) else text)]
    return _byline(text)


def _byline(text: str) -> list[EntryPart]:
    main, _, aside = text.partition(" (")
    for said, unsaid in [(text, ""), (main, f"({aside.rstrip(')')})")][: 1 + bool(aside)]:
        if byline := byline_or_venue(said):
            found = byline_finding(byline, said)
            remark = "" if found.is_whole else said
            return [EntryPart(found.claims, written=said, remark=remark), EntryPart(remark=unsaid)]
    return []
