"""Links `[2]` in the text to entry 2 under "References", and leaves a slot there for our note on that paper."""

import html
import re
from functools import lru_cache

from papernotes.common import limits
from papernotes.common.identifiers import find_arxiv, find_doi
from papernotes.common.patterns import regex
from papernotes.facts.citation import read_citation
from papernotes.facts.vocabulary import REFERENCE_HEADINGS, label_key
from papernotes.markdown import slots
from papernotes.markdown.model import Heading, Ref
from papernotes.markdown.rendering.html_text import in_prose, text_with_tex
from papernotes.markdown.rendering.refs import Refs

_BRACKETED = regex(
    r"(?P<before><p>|<li>|<br ?/?>\n?|\n)\[(?P<number>\d{1,3})\](?P<entry>.*?)"
    r"(?=</p>|</li>|<[uo]l|(?:<br ?/?>)?\n\[\d{1,3}\]|\Z)",
    re.DOTALL,
)
_LIST_ITEM = regex(r"(?P<before><li>(?:\n<p>)?)(?P<entry>.*?)(?=</p>|</li>|<[uo]l)", re.DOTALL)
_FLAT_LIST = regex(r'<ol(?: start="(\d+)")?>(?:(?!<[uo]l|</ol>).)*</ol>', re.DOTALL)
_CITATION = r"\[(?P<numbers>\d{1,3}(?: ?[,–-] ?\d{1,3}){0,30})\]"
_NUMBERING = regex(r"^[\d.]+ ")


def link_references(fragment: str, headings: list[Heading], refs: Refs) -> str:
    named = [heading for heading in headings if len(heading.html) < 40 and _names_references(heading.html)]
    if not named:
        return fragment
    start = fragment.find("</h", fragment.find(f' id="{html.escape(named[-1].anchor)}">'))
    following = re.compile(rf"<h[1-{named[-1].level}] |<section class=\"footnotes|\Z").search(fragment, start)
    end = following.start() if following else len(fragment)
    numbers: set[str] = set()

    def reference(entry: re.Match[str], number: str, label: str) -> str:
        if number in numbers:
            return entry[0]
        numbers.add(number)
        text = text_with_tex(entry["entry"])[: limits.METADATA_LINE_CHARACTERS]
        identifier = find_arxiv(entry["entry"]) or find_doi(text).lower()
        ref = Ref("citation", read_citation(text).title, 0, text[:280], {"identifier": identifier})
        own_line = "<br>" if entry["before"] == "\n" else entry["before"]
        body = f"{label}{entry['entry']}{slots.opening(refs.add(ref))}"
        return f'{own_line}<span class="reference" id="ref-{number}"></span>{body}'

    listed = _BRACKETED.sub(
        lambda entry: reference(entry, entry["number"], f"[{entry['number']}]"), fragment[start:end]
    )
    if not numbers and (ordered := _FLAT_LIST.search(listed)):
        count = iter(range(int(ordered[1] or 1), 1 << 40))
        items = _LIST_ITEM.sub(lambda entry: reference(entry, str(next(count)), ""), ordered[0])
        listed = listed[: ordered.start()] + items + listed[ordered.end() :]

    def cited(citation: re.Match[str]) -> str:
        # `[0, 1]` is an interval, even where there is a first reference.
        if not numbers.issuperset(re.findall(r"\d+", citation["numbers"])):
            return citation[0]
        return re.sub(r"\d+", r'<a class="citation" href="#ref-\g<0>">\g<0></a>', citation[0])

    cite = in_prose(_CITATION, cited)
    return cite(fragment[:start]) + listed + cite(fragment[end:]) if numbers else fragment


@lru_cache(maxsize=4096)
def _names_references(heading: str) -> bool:
    return label_key(_NUMBERING.sub("", text_with_tex(heading))).rstrip("：") in REFERENCE_HEADINGS
