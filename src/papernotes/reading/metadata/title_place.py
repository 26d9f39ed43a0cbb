"""Decides whether a note's first line is its title, or already the start of its text."""

import re

from papernotes.common.text import title_key
from papernotes.facts.citation import read_byline
from papernotes.facts.labels import INFO_HEADINGS, SECTION_HEADINGS, label_key
from papernotes.reading.inline import plain
from papernotes.reading.metadata.labelled import find_labelled
from papernotes.reading.metadata.top_lines import Heading, TopLines

_TITLE_WITHOUT_A_MARK = re.compile(r"\[arxiv .*|\**\[[^\]]{15,}\]\(http\S+\)\**", re.IGNORECASE)
_SAYS_THIS_IS_A_NOTE = re.compile(
    r"(?:\[|【)?(?:(?:paper|reading) (?:notes?|review|summary|reading)"
    r"|(?:论文|文献)(?:阅读笔记|笔记|阅读|解读|精读)|阅读笔记)"
    r"(?:\](?!\()|】|[:：]| [|–—-] )\s*(?=\S)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\d\. ")
_NAMES_FOR_A_WHOLE_PAGE = ("papers", "notes", "论文", "笔记")


def find_title(lines: TopLines, at: int, file_title: str, known_title: str, *, is_paper: bool) -> Heading | None:
    """`known_title` is that of the front matter."""
    heading = lines.heading(at)
    if not heading:
        is_title = not known_title and _is_unmarked_title(lines, at, file_title)
        return Heading(0, lines[at].strip(), at + 1) if is_title else None
    if is_paper and label_key(heading.text) in _NAMES_FOR_A_WHOLE_PAGE and len(file_title.split()) > 1:
        return None
    labelled = find_labelled(heading.text, lines.labels)
    if labelled and labelled[0].field == "title" and labelled[0].value:
        return heading._replace(text=labelled[0].value)
    if is_paper and not known_title and (announced := _SAYS_THIS_IS_A_NOTE.match(heading.text)):
        return heading._replace(text=heading.text[announced.end() :])
    return heading if _is_title(lines, heading, file_title, known_title) else None


def _is_unmarked_title(lines: TopLines, at: int, file_title: str) -> bool:
    text = lines[at].strip()
    if not text or lines.labelled(at) or len(text) > 400:
        return False
    is_file_name = title_key(plain(text)) == title_key(file_title)
    if text.startswith("**") and text.endswith("**") and text.count("**") == 2 and " " in text:
        byline = read_byline(plain(lines.text(lines.next_content(at + 1))))
        if byline and label_key(plain(text)) not in INFO_HEADINGS | SECTION_HEADINGS:
            return True
    return is_file_name or bool(_TITLE_WITHOUT_A_MARK.fullmatch(text)) or _authors_follow(lines, at + 1)


def _is_title(lines: TopLines, heading: Heading, file_title: str, known_title: str) -> bool:
    words = plain(heading.text)
    name = label_key(words)
    is_stock = name in INFO_HEADINGS or name in SECTION_HEADINGS or name.removesuffix("s") in SECTION_HEADINGS
    if is_stock or lines.labels.field(name) in ("title", "authors"):
        return heading.level == 1 and name in _NAMES_FOR_A_WHOLE_PAGE and not lines.field_follows(heading.after)
    if known_title:
        return title_key(words) == title_key(known_title) or (heading.level == 1 and not lines.has_peer(heading))
    return (
        (heading.level == 1 and not _NUMBERED.match(heading.text))
        or "](http" in heading.text
        or title_key(file_title).startswith(title_key(words)[:40])
        or lines.field_follows(heading.after)
        or (heading.level <= 3 and not lines.has_peer(heading))
    )


def _authors_follow(lines: TopLines, at: int) -> bool:
    at = lines.next_content(at)
    if (heading := lines.heading(at)) and label_key(heading.text) in INFO_HEADINGS:
        at = lines.next_content(heading.after)
    if heading := lines.heading(at):
        return lines.labels.field(heading.text.rstrip(":：")) == "authors"
    return any(found.field == "authors" for found in lines.labelled(at))
