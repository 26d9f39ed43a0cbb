"""Finds a note's title: its first heading, unless that only names a section."""

import re

from papernotes.common.text import title_key
from papernotes.facts.links import is_scholarly
from papernotes.facts.title_parts import as_a_title
from papernotes.facts.vocabulary import INFO_HEADINGS, NOTE_WORDS, SECTION_HEADINGS, label_key
from papernotes.markdown.phrase import Phrase
from papernotes.privacy.names import is_a_day
from papernotes.reading.header.lines import FirstLines, HeaderLine

_MOST_LINES_ABOVE_A_TITLE = 4
_UNSPACED_HEADING = re.compile(r"#{1,3}[A-Z][^#\s]* [^#]+$")
_NUMBER = re.compile(r"^\d\d?(?:\.? |[.、](?!\d)|$)")
_OF_A_SECTION_OR_A_BYLINE = re.compile(
    r"^(?:\d|(?:section|chapter|part|what|why|how)\b)|[:?：？.]$|,.*,| et al", re.IGNORECASE
)


def find_title(first: HeaderLine, file_title: str, known_title: str, *, is_paper: bool) -> Phrase | None:
    """Find the title in a note's first line. `known_title` is that of the front matter."""
    phrase = first.phrase
    if not first.is_heading:
        is_title = not known_title and _is_unmarked_title(first, file_title)
        return phrase[len(phrase.text) - len(phrase.text.lstrip("#")) :] if is_title else None
    if (labelled := first.labelled) and labelled[0].field == "title" and labelled[0].value:
        return labelled[0].value
    if _names_a_section(first, is_paper):
        return None
    if known_title:
        return phrase if title_key(first.text) == title_key(known_title) or _is_the_only_top_heading(first) else None
    return None if _is_the_first_section(first, file_title, is_paper) else phrase


def find_later_title(first: HeaderLine, file_title: str) -> HeaderLine | None:
    """Find a note's only top heading, if a few lines such as a badge or a link stand above it."""
    lines = (HeaderLine(first.top, first.at + at) for at in range(_MOST_LINES_ABOVE_A_TITLE + 1))
    heading = next((line for line in lines if line.is_heading), None)
    if not heading or not _is_the_only_top_heading(heading) or _is_a_day(file_title):
        return None
    return heading if find_title(heading, file_title, "", is_paper=True) is heading.phrase else None


def likely_title(top: FirstLines, *, has_a_title: bool) -> str:
    """Find a title for `notes review` to offer: in a heading or a link at the top, or in the text's first line."""
    for at in range(_MOST_LINES_ABOVE_A_TITLE + 1):
        line, is_first = top[at], not has_a_title and all(top[above].kind == "heading" for above in range(at))
        is_offered = (is_first and line.kind == "text") or (line.kind == "heading" and "?" not in line.phrase.text)
        unlinked = [line.phrase.without(line.phrase.links).plain] if is_offered and not top.labelled(at) else []
        linked = [link.label for link in line.phrase.links[:1] if is_scholarly(link.url) and at < 2]
        if title := next(filter(None, map(as_a_title, [*linked, *unlinked])), ""):
            return title
    return ""


def _is_the_only_top_heading(heading: HeaderLine) -> bool:
    return heading.line.level == 1 and not heading.has_peer


def _names_a_section(heading: HeaderLine, is_paper: bool) -> bool:
    """Tell by its words alone. "Papers" or "Notes" may well head a whole list."""
    text, level = _NUMBER.sub("", heading.text), heading.line.level
    name = label_key(text)
    if name in ("papers", "notes", "论文", "笔记"):
        return is_paper or level > 1 or heading.next.has_field
    is_stock = name in INFO_HEADINGS or not SECTION_HEADINGS.isdisjoint([name, name.removesuffix("s")])
    is_a_label = heading.labels.field(text) in ("title", "authors") or (is_paper and NOTE_WORDS.fullmatch(name))
    return bool(not text or is_stock or is_a_label or (level > 1 and text.endswith((":", "：")) and " " not in text))


def _is_the_first_section(heading: HeaderLine, file_title: str, is_paper: bool) -> bool:
    """Tell whether a minor or numbered heading has others like it, and nothing shows that it is a paper's title."""
    text, level = heading.text, heading.line.level
    ours, its = title_key(text), title_key(file_title)
    is_top = level == 1 and not (_NUMBER.match(text) and text[1:2] in ".、")
    if is_top or heading.next.has_field or (level <= 3 and not heading.has_peer):
        return False
    is_linked = any(not link.url.startswith("#") for link in heading.phrase.links if link.label)
    is_worded_so = is_paper and level <= 3 and len(text.split()) > 4 and not _OF_A_SECTION_OR_A_BYLINE.search(text)
    starts_so = len(file_title) > 3 and ours.startswith(its)
    return not (is_linked or its.startswith(ours[:40]) or ((is_worded_so or starts_so) and not _is_a_day(file_title)))


def _is_a_day(file_title: str) -> bool:
    """A title can make a file that is named by a day public, so there it must be beyond doubt."""
    return is_a_day(file_title) or (file_title[:1].isdigit() and len(file_title) <= len("31st Wednesday"))


def _is_unmarked_title(first: HeaderLine, file_title: str) -> bool:
    phrase, text = first.phrase, first.text
    if first.line.kind != "text" or (first.labelled and not text.startswith("#")) or len(text) > 400:
        return False
    if title_key(text) == title_key(file_title) or any(found.field == "authors" for found in first.next.labelled):
        return True
    if first.line.marker or first.line.is_quoted:
        return False
    # `#Fast Kites` and `#[Kites](…)` lack only a space, but `#kites` is a tag.
    marks = len(phrase.text) - len(phrase.text.lstrip("#"))
    if _UNSPACED_HEADING.match(phrase.text) or (marks and any(link.start == marks for link in phrase.links)):
        return not _is_a_day(file_title)
    is_linked = phrase.is_all("link") and len(text) >= 15 and phrase.links[0].url.startswith("http")
    return is_linked or text.lower().startswith("[arxiv ")
