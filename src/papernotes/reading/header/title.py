"""Decides whether a note's first line is its title, or already the start of its text."""

from papernotes.common.text import title_key
from papernotes.facts.titles import SAYS_NOTE_FIRST
from papernotes.facts.vocabulary import INFO_HEADINGS, NOTE_WORDS, SECTION_HEADINGS, label_key
from papernotes.markdown.phrase import Phrase
from papernotes.reading.header.top import Top

_NAMES_FOR_A_WHOLE_PAGE = ("papers", "notes", "论文", "笔记")


def find_title(top: Top, file_title: str, known_title: str, *, is_paper: bool) -> Phrase | None:
    """`known_title` is that of the front matter."""
    phrase = top[0].phrase
    if not top.is_heading(0):
        return phrase if not known_title and _is_unmarked_title(top, file_title) else None
    name = label_key(phrase.plain)
    if is_paper and (name in _NAMES_FOR_A_WHOLE_PAGE or NOTE_WORDS.fullmatch(name)) and len(file_title.split()) > 1:
        return None
    if (labelled := top.labelled(0)) and labelled[0].field == "title" and labelled[0].value:
        return labelled[0].value
    if is_paper and not known_title and (announced := SAYS_NOTE_FIRST.match(phrase.text)):
        return phrase[announced.end() :]
    return phrase if _is_title(top, file_title, known_title) else None


def _is_unmarked_title(top: Top, file_title: str) -> bool:
    phrase = top[0].phrase
    text = phrase.plain
    if top[0].kind != "text" or top.labelled(0) or len(text) > 400:
        return False
    if title_key(text) == title_key(file_title) or _authors_follow(top):
        return True
    if top[0].marker or top[0].is_quoted:
        return False
    is_linked = phrase.is_all("link") and len(text) >= 15 and phrase.links[0].url.startswith("http")
    return is_linked or text.lower().startswith("[arxiv ")


def _is_title(top: Top, file_title: str, known_title: str) -> bool:
    heading = top[0]
    text = heading.phrase.plain
    name = label_key(text)
    is_stock = name in INFO_HEADINGS or name in SECTION_HEADINGS or name.removesuffix("s") in SECTION_HEADINGS
    if is_stock or top.labels.field(text) in ("title", "authors"):
        return heading.level == 1 and name in _NAMES_FOR_A_WHOLE_PAGE and not top.has_field(1)
    if _only_labels_a_section(text, heading.level):
        return False
    if known_title:
        return title_key(text) == title_key(known_title) or (heading.level == 1 and not top.has_peer(heading))
    return (
        (heading.level == 1 and not (text[:1].isdigit() and text[1:3] == ". "))
        or _links_to_a_paper(heading.phrase)
        or title_key(file_title).startswith(title_key(text)[:40])
        or top.has_field(1)
        or (heading.level <= 3 and not top.has_peer(heading))
    )


def _only_labels_a_section(text: str, level: int) -> bool:
    return (level > 1 and text.endswith((":", "：")) and " " not in text) or (len(text) < 3 and text.isdigit())


def _links_to_a_paper(heading: Phrase) -> bool:
    """On the web, in a PDF, or by an address yet to be filled in."""
    urls = (link.url.lower() for link in heading.links if link.label)
    return any(url.startswith("http") or url.endswith(".pdf") or not url for url in urls)


def _authors_follow(top: Top) -> bool:
    at = 2 if top.is_heading(1) and label_key(top[1].phrase.plain) in INFO_HEADINGS else 1
    if top.is_heading(at):
        return top.labels.field(top[at].phrase.plain.rstrip(":：")) == "authors"
    return any(found.field == "authors" for found in top.labelled(at))
