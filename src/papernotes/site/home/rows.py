"""Makes a row of an entry, if the row shows all that was typed: every word and every link, once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from papernotes.common.identifiers import arxiv_url, doi_url, find_arxiv, is_web_address
from papernotes.common.text import covers, title_key, words
from papernotes.facts.comparing import titles_conflict
from papernotes.facts.model import Facts, Link
from papernotes.facts.venues import Venue
from papernotes.markdown.tree import Node
from papernotes.markdown.writer import line_of_text
from papernotes.reading.model import Entry
from papernotes.site.pages import Row

_KINDS_THAT_A_ROW_CAN_SHOW = frozenset("text escaped newline br p ul li a ref strong b em i code kbd formula".split())
_AUTHORS_NEVER_CUT = 3
_WORDS_OF_A_CITATION = "and et al in by preprint doi 等"
_AFFILIATION = re.compile(r"(?<=[a-z]{2})\d\b")
"""The raised number after an author's name, which comes along when names are copied from a PDF."""

Destination = Callable[[Node], str | None]
"""Gives the address that a node links to, an empty one if it is no link, or None if no row can stand for it."""


def row_of(item: Node, entry: Entry, of_paper: Row, destination: Destination) -> Row | None:
    """Return the entry in its own words, with what its paper adds, or None if that would lose or repeat anything."""
    facts = entry.facts
    links = _links_in(item.children, destination)
    if links is None or not facts.title or titles_conflict(facts.title, of_paper.title):
        return None
    on_title = next((link for link in links if covers(link.label, facts.title)), None)
    others = [link for link in links if link is not on_title]
    if not _says_it_all(item, entry, others) or _is_torn(entry.remark) or _is_a_fragment(facts.title):
        return None
    row = _as_described(of_paper, facts)
    row = replace(row, remark=entry.remark, place=facts.place or _other_spelling(item, facts))
    if on_title and is_web_address(on_title.url):
        row = replace(row, link=on_title.url)
    if on_title and on_title.url != (row.url or row.link):
        others.insert(0, Link("arXiv" if find_arxiv(on_title.url) else "Paper", on_title.url))
    row = replace(row, links=(*_named(others, facts), *_typed_ids(item, facts, links)))
    said = " ".join([row.remark, *(link.label for link in row.links)])
    return replace(row, venue=_unless_in(said, row.venue), year=0 if str(row.year) in words(row.remark) else row.year)


def _as_described(row: Row, facts: Facts) -> Row:
    """Put an entry's facts in place of its paper's, wherever they say something else."""
    title = row.title if _as_spelled(row.title) == _as_spelled(facts.title) else facts.title
    row = replace(row, title=title, id=facts.id or row.id, listed_as="", tags=facts.tags)
    if not set(_as_spelled(*facts.authors)) <= set(_as_spelled(*row.authors[:_AUTHORS_NEVER_CUT])):
        row = replace(row, authors=facts.authors, et_al=facts.et_al, names_all=True)
    # The link to a preprint says all that such an entry does, so the row may tell where the paper appeared later.
    is_preprint = facts.venue == "arXiv" and facts.arxiv and facts.year == row.year
    if (facts.venue or facts.year) and not is_preprint:
        row = replace(row, venue=facts.venue or row.venue, year=facts.year or row.year)
    return row


def _as_spelled(*texts: str) -> list[str]:
    """List the words with their accents, in which two entries on one paper may differ."""
    return re.findall(r"\w+", " ".join(texts).casefold())


def _links_in(nodes: Sequence[Node], destination: Destination) -> list[Link] | None:
    """Return None if the nodes hold a picture, a quote, a tick box or anything else that a row has no place for."""
    links = []
    for node in nodes:
        address = destination(node) if node.kind in _KINDS_THAT_A_ROW_CAN_SHOW else None
        inner = [] if node.kind == "formula" else _links_in(node.children, destination)
        if address is None or inner is None:
            return None
        links += [Link(line_of_text([node]).strip("[]"), address)] if address else inner
    return links


def _says_it_all(item: Node, entry: Entry, links: list[Link]) -> bool:
    facts = entry.facts
    typed = Counter(_tokens(line_of_text([item])))
    in_the_row = [facts.title, *facts.authors, *facts.tags, entry.remark, *(link.label for link in links)]
    shown = Counter(_tokens(" ".join(in_the_row)))
    arxiv = f"arXiv {facts.arxiv}" if facts.arxiv else ""
    in_short = _tokens(f"{_WORDS_OF_A_CITATION} {facts.id} {arxiv} {facts.doi} {_ways_to_say_where(facts)}")
    # A title or a remark that was pieced together would have the right words in a wrong order.
    items = (each for each in item.walk() if each.kind == "li")
    lines = [title_key(line_of_text(child for child in each.children if child.kind != "ul")) for each in items]
    is_unbroken = all(any(title_key(part) in line for line in lines) for part in (facts.title, entry.remark))
    return is_unbroken and not shown - typed and set(typed - shown) <= set(in_short)


def _is_torn(remark: str) -> bool:
    """Tell whether a bracket or a quotation mark lost its partner to the facts that were taken out."""
    return remark.count("(") != remark.count(")") or remark.count('"') % 2 == 1


def _is_a_fragment(title: str) -> bool:
    """Tell whether a title still has the mark that joined it to a part that was taken out."""
    return title.startswith(tuple(":;,|：；，–—")) or title.startswith(("- ", ". ")) or _is_torn(title)


def _tokens(text: str) -> list[str]:
    """List the words, and the signs such as a star with which people mark an entry."""
    signs = [char for char in text if unicodedata.category(char) == "So"]
    return words(_AFFILIATION.sub("", text)) + signs


def _ways_to_say_where(facts: Facts) -> str:
    """A row gives a venue by its short name, and keeps the typed one for a reader who points at that."""
    names = words(Venue(facts.venue).spellings)
    years = [str(facts.year), str(facts.year)[2:]] if facts.year else []
    return " ".join([facts.place, *names, *years, *(name + year for name in names for year in years)])


def _other_spelling(item: Node, facts: Facts) -> str:
    """Return the words by which an entry names its venue, such as NIPS, unless they are the row's own."""
    others = set(_tokens(_ways_to_say_where(facts))) - set(_tokens(f"{facts.venue} {facts.year} {facts.title}"))
    return " ".join(word.strip(",.()[]") for word in line_of_text([item]).split() if others.intersection(_tokens(word)))


def _named(links: list[Link], facts: Facts) -> list[Link]:
    """A bare address gets the name that the entry's facts have for it."""
    names = {link.url: link.label for link in facts.links}
    return [Link(names.get(each.url, "Link"), each.url) if is_web_address(each.label) else each for each in links]


def _typed_ids(item: Node, facts: Facts, links: list[Link]) -> list[Link]:
    """Make a link of an arXiv id or a DOI that was typed as plain text."""
    text, labels = line_of_text([item]), " ".join(link.label for link in links)
    ids = [("arXiv", facts.arxiv, arxiv_url), ("doi", facts.doi, doi_url)]
    return [Link(f"{name}:{each}", url(each)) for name, each, url in ids if each in text and each not in labels]


def _unless_in(said: str, venue: str) -> str:
    return "" if covers(said, venue) else venue
