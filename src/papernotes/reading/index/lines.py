"""What one line of an index is, judged without its neighbours."""

import re

from papernotes.common import limits
from papernotes.common.text import words
from papernotes.facts.dates import date_or_nothing
from papernotes.facts.labels import INFO_HEADINGS, SECTION_HEADINGS, Labels, is_link_word, label_key
from papernotes.facts.venues import exact_venue
from papernotes.reading.fences import fenced_lines
from papernotes.reading.index.entry import may_be_note
from papernotes.reading.inline import find_links, plain, without_links
from papernotes.reading.metadata.claims import is_scholarly
from papernotes.reading.metadata.labelled import find_labelled

DEFINITION = re.compile(r"^ {0,3}\[([^\]^][^\]]{0,200})\]:[ \t]*<?([^\s>]+).*$", re.MULTILINE)

_HTML_ITEM = re.compile(r"^(\s*)<li>(.*?)(?:</li>)?\s*$")
_HTML_HEADING = re.compile(r"<h([2-6])\b[^<>]*>(.*)</h\1>\s*")
_NUMBERED_REFERENCE = re.compile(r"\[\d{1,3}\] \S")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]{1,400})\](?:\[([^\[\]]{0,200})\])?(?![(:])")
_OPENS_WITH_A_NAME = re.compile(r"[^\w\[*`<]{0,3}(?:\[|\*\*|`|<(?:a|b|kbd)\b)")
_NOT_A_NAME = re.compile(r"[.。!?,，]$|\]\(|^[>!]")
_SENTENCE_GOES_ON = re.compile(r"[,，] ?[a-z\u4e00-\u9fff]")


def plain_lines(text: str) -> list[str]:
    """With one way to write an item, a heading and a link, without code, and with a blank line at the end."""
    fenced = fenced_lines(text)
    definitions = {name.lower(): url for name, url in DEFINITION.findall(text)}

    def inlined(link: re.Match[str]) -> str:
        url = definitions.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({url})" if url else link[0]

    # Where the text cites `[1]`, lines that start so are its references and no list of papers.
    lists_by_number = text.count("[1]") <= 1
    lines = []
    for at, line in enumerate(text.split("\n")):
        if at in fenced or len(line) > limits.METADATA_LINE_CHARACTERS or DEFINITION.match(line):
            lines.append("---" if at in fenced else "")
        else:
            written = f"- {line}" if lists_by_number and _NUMBERED_REFERENCE.match(line) else _as_markdown(line)
            lines.append(_REFERENCE_LINK.sub(inlined, written) if definitions else written)
    return [*lines, ""]


def names_a_paper(text: str) -> bool:
    """Whether a line that isn't a list item stands for a paper, rather than being a sentence with a link."""
    links = list(find_links(text))
    link = next((link for link in links if may_be_note(link.url) or is_scholarly(link.url)), None)
    if not link:
        return False
    before, after = text[: link.start], text[link.end :].lstrip("*_ ")
    if after[:1].isalpha():
        return False
    if link.bracketed or (is_link_word(link.label) and link.label):
        is_titled = len(words(without_links(text, links))) >= 2
        is_sentence = text.rstrip().endswith((".", "。"))
        return is_titled and (link.bracketed or text.startswith("**")) and not is_sentence
    is_first = (_OPENS_WITH_A_NAME.match(text) and len(words(before)) <= 3) or re.fullmatch(r"\d+\. ", before)
    return bool(link.label and is_first) and not _SENTENCE_GOES_ON.match(after)


def names_a_group(line: str) -> bool:
    """Whether a paragraph of one line could serve as a heading."""
    text = line.strip(" \t>")
    name = plain(text)
    count = len(words(name))
    is_name = 0 < len(name) <= 50 and count <= 8 and not _NOT_A_NAME.search(line.strip())
    introduces_a_list = name.endswith((":", "：")) and count > 3 and not text.startswith("**")
    return is_name and not introduces_a_list


def may_be_title(heading: str) -> bool:
    key = label_key(heading)
    is_stock = key in INFO_HEADINGS or key in SECTION_HEADINGS or key.endswith(("links", "resources"))
    return " " in key and not is_stock and not date_or_nothing(heading) and not exact_venue(heading).name


def describes_a_paper(line: str, labels: Labels) -> bool:
    """Whether the line gives a paper's links or authors and no title, which must then be the heading above it."""
    if is_only_buttons(line):
        return any(link.label and (is_scholarly(link.url) or may_be_note(link.url)) for link in find_links(line))
    return any(found.field == "authors" and found.value for found in find_labelled(line, labels)[:1])


def is_only_buttons(line: str) -> bool:
    links = list(find_links(line))
    return bool(links) and all(is_link_word(link.label) for link in links) and not words(without_links(line, links))


def _as_markdown(line: str) -> str:
    if "<li>" in line:
        return _HTML_ITEM.sub(r"\1- \2", line)
    if heading := _HTML_HEADING.fullmatch(line):
        return f"{'#' * int(heading[1])} {heading[2]}"
    return line
