"""What one line of an index is, judged without its neighbours."""

import re

from papernotes.common.text import words
from papernotes.facts.bylines import read_byline
from papernotes.facts.fields import Labels
from papernotes.facts.links import is_scholarly
from papernotes.facts.vocabulary import is_link_word
from papernotes.markdown.lines import Line
from papernotes.markdown.phrase import MarkKind, Phrase
from papernotes.reading.index.extras import SEPARATORS, may_be_note
from papernotes.reading.labelled import labelled_in

_SENTENCE_GOES_ON = re.compile(r"[,，] ?[a-z\u4e00-\u9fff]")
_OF_A_NAME: tuple[MarkKind, ...] = ("link", "wikilink", "strong", "code", "key")
_NUMBER = re.compile(r"\d+\. ")


def names_a_paper(phrase: Phrase) -> bool:
    """Tell whether a line that is no list item stands for a paper, rather than being a sentence with a link."""
    links, text = phrase.links, phrase.text
    link = next((link for link in links if may_be_note(link.url) or is_scholarly(link.url)), None)
    if not link or not link.label:
        return False
    before, after = text[: link.start], text[link.end :].lstrip("*_ ")
    if after[:1].isalpha():
        return False
    if link.bracketed or is_link_word(link.label):
        is_set_off = link.bracketed or phrase.opening("strong")
        return len(words(phrase.text_without(links))) >= 2 and bool(is_set_off) and not text.endswith((".", "。"))
    is_first = (phrase.opening(*_OF_A_NAME) and len(words(before)) <= 3) or _NUMBER.fullmatch(before)
    return bool(is_first) and not _SENTENCE_GOES_ON.match(after)


def names_a_group(line: Line) -> bool:
    """Tell whether a paragraph of one line could serve as a heading."""
    name, is_bold = line.phrase.plain, bool(line.phrase.opening("strong"))
    count = len(words(name))
    is_sentence = name.endswith(tuple(".。!?,，")) and not line.phrase.is_all("strong", "emphasis")
    introduces_a_list = name.endswith((":", "：")) and count > 3 and not is_bold
    is_name = 0 < len(name) <= 50 and count <= 8 and not line.phrase.has_named_link and not line.is_quoted
    return is_name and not is_sentence and not introduces_a_list and not name.startswith("!")


def is_detail(line: Line, labels: Labels) -> bool:
    """Tell whether a line says something of a paper but not its title, as `[[paper](…)] A. Roe, 2019` does."""
    if any(found.field not in ("", "title", "link") for found in labelled_in(line, labels)[:1]):
        return True
    links = line.phrase.links
    if not links or links[0].start > 1 or not all(is_link_word(link.label) for link in links):
        return False
    rest = line.phrase.without(links).plain.strip(SEPARATORS)
    authors = byline.authors if (byline := read_byline(rest)) else None
    # Two whole words may be a title.
    return not words(rest) or bool(authors and (authors.et_al or len(authors.names) > 1 or ". " in authors.names[0]))
