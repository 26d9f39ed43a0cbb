"""Callouts: GitHub's and Obsidian's `> [!type]- Title`, and HackMD's `:::type Title`.

Before the engine, each of their marks gets a paragraph of its own. After it, those paragraphs become the frames.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from papernotes.common.patterns import regex
from papernotes.markdown.rendering.html_text import tags_in
from papernotes.markdown.source import Edit, Source
from papernotes.markdown.tags import EMPTY_COMMENT

_MARK = "\ufdd3"
_QUOTED = regex(
    r"^(?P<lead>(?:[ \t]*+(?:>|[-*+] |\d+\. ))++(?<=>) ?) {0,3}(?P<head>\[![\w-]{1,40}\](?![(\[]).*)"
    r"(?P<lazy>\n(?=\w))?",
    re.MULTILINE,
)
_FENCED = regex(r"^(?P<lead>[ \t>]*+)(?:〘\ufdee\d+〙 )?:{3,}+ *(?P<head>[A-Za-z-]{1,40}(?: .*)?)?$", re.MULTILINE)
_BULLET = regex(r"[^>\s]")
_GAP_IN_QUOTES = regex(r"^([> ]*+)\n(?=([> ]++))", re.MULTILINE)
_HEAD = regex(
    rf"(?:(?P<quote><blockquote>\s*<p>{_MARK}\[!)|<p>{_MARK}:::)(?P<type>[\w-]++)(?(quote)\](?P<fold>[-+]?))"
    r"(?P<title>.*?)</p>",
    re.DOTALL,
)


class _Frame(Struct):
    depth: int
    end_tag: str
    closer: str


def with_callouts_marked(markdown: str, *, joins_quotes: bool) -> str:
    """`joins_quotes` says that the engine takes two quotes with a blank line between for one."""
    if "!" in markdown and "[!" in markdown and _QUOTED.search(markdown):
        source = Source(markdown).rewritten(_GAP_IN_QUOTES, _kept_apart) if joins_quotes else Source(markdown)
        markdown = source.rewritten(_QUOTED, _quoted_head).text
    return Source(markdown).rewritten(_FENCED, _fence).text if ":::" in markdown else markdown


def frame_callouts(html: str) -> str:
    if _MARK not in html:
        return html
    return Source(html).edited(_frames(html)).text.replace(_MARK, "")


def _frames(html: str) -> Iterator[Edit]:
    opened: list[_Frame] = []
    done = 0
    for tag, depth in tags_in(html):
        if tag.start() < done:
            continue
        # A `:::` that nothing closes ends with the block that it is in.
        while opened and opened[-1].depth > depth:
            yield Edit(tag.start(), tag.start(), opened.pop().end_tag)
        here = opened[-1] if opened and opened[-1].depth == depth else None
        if head := _HEAD.match(html, tag.start()):
            start_tags, end_tag = _frame(head)
            opened.append(_Frame(depth, end_tag, "</blockquote>" if head["quote"] else f"<p>{_MARK}:::</p>"))
            yield Edit(head.start(), done := head.end(), start_tags)
        elif here and html.startswith(here.closer, tag.start()):
            yield Edit(tag.start(), done := tag.start() + len(here.closer), opened.pop().end_tag)
    yield from (Edit(len(html), len(html), frame.end_tag) for frame in reversed(opened))


def _frame(head: re.Match[str]) -> tuple[str, str]:
    kind = head["type"].lower()
    title = head["title"].strip() or kind.replace("-", " ").capitalize()
    outer, inner = ("details", "summary") if head["fold"] or kind == "spoiler" else ("div", "p")
    attributes = f'class="markdown-alert markdown-alert-{kind}"' + (" open" if head["fold"] == "+" else "")
    return f'<{outer} {attributes}><{inner} class="markdown-alert-title">{title}</{inner}>', f"</{outer}>"


def _quoted_head(found: re.Match[str]) -> str:
    below = _BULLET.sub(" ", found["lead"])
    return f"{found['lead']}{_MARK}{found['head']}\n{below}" + (f"\n{below}" if found["lazy"] else "")


def _fence(found: re.Match[str]) -> str:
    lead = found["lead"]
    return f"{lead}\n{lead}{_MARK}:::{found['head'] or ''}\n{lead}"


def _kept_apart(gap: re.Match[str]) -> str:
    ends_a_quote = gap[1].count(">") < gap[2].count(">")
    return f"{gap[0]}{gap[1]}{EMPTY_COMMENT}\n{gap[0]}" if ends_a_quote else gap[0]
