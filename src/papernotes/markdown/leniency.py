"""Edits that make Markdown give what its author saw in their editor or on their old site.

The parser has no such options, and by the time of a tree it has paired the wrong marks.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from papernotes.markdown.liquid import with_highlights_as_fences
from papernotes.markdown.logseq import with_outline_as_meant
from papernotes.markdown.markers import LETTER, SPACE
from papernotes.markdown.private_blocks import PRIVATE
from papernotes.markdown.source import Edit, Source

# A pattern that opens with a plain character is searched for many times faster than one that opens with a choice.

_PASSES_OVER_HTML = 5

_ALPHANUMERIC = r"[^\W_]"
_BOLD_THAT_WORKS = (
    rf"\*\*(?:(?<!{_ALPHANUMERIC}\*\*)|(?={_ALPHANUMERIC}))(?!\s)[^*\n]{{1,300}}+"
    rf"(?:(?<={_ALPHANUMERIC})\*\*|(?<!\s)\*\*(?!{_ALPHANUMERIC}))"
)
# One match runs past all that needs no help, which is nearly everything.
_NEXT_BOLD_IN_TROUBLE = re.compile(
    rf"(?>(?:[^*]++|{_BOLD_THAT_WORKS}){{0,500}})"
    r"(?:(?<!\*)\*\*(?!\s)([^*\n]{1,300}+)(?:(?<!\s)|(?<=[:：] ))\*\*(?!\*)|\*+)?"
)
_FILE_WITH_SPACES = re.compile(
    r"\]\((?![<\s])(?=[^()\n ]*+[ (])((?:[^()\n\"]|\([^()\n]{0,40}\)){1,300}?\.\w{2,8}(?:#[^()\s]{0,100})?)(?=\)| +\")"
)
_LEFT_OPEN = re.compile(
    r"<(?:p|h[1-6]|summary|a|b|i|em|strong|span|font|td|th|li|pre|code|figcaption)\b[^<>]*>[^<]*$|<[^>]*$",
    re.IGNORECASE,
)
_TAG_OVER_TEXT = re.compile(r"\n[ \t>]*+<(?!!--).*+(?=\n[ \t>]*+[^<\n])")
_TITLE_BEFORE_MORE = re.compile(r"\A(\s*+<(?!table)(?>.*?</h[1-6]>))[ \t]*+(?=[^\s<]|<[a-z])")
_RAW_TEXT_TAG = re.compile(r"<(script|style|textarea|pre)\b", re.IGNORECASE)
_TABLE_UNDER_TEXT = re.compile(r"\n(?<=[^\n|]\n)(?=.*+\n:?-+:? *\|)(?=[^|\n>]++\|)")
_ADMONITIONS = [
    re.compile(rf"{mark} (?!{PRIVATE})(\w{{1,20}})(?: \"(.*)\")? *$((?:\n+    .*)*)", re.MULTILINE)
    for mark in (r"!!!(?<![^\n]...)", r"\?\?\?(?<![^\n]...)\+?")
]
_ALERT_OF_KIND = {"tip": "TIP", "hint": "TIP", "important": "IMPORTANT", "warning": "WARNING", "danger": "CAUTION"}
_SIZED_IMAGE = re.compile(
    r"!\[([^\[\]\n]{0,300})\]\(([^\s()]{1,500})"
    r"(?: =(\d{1,4}%?)x\d{0,4}\)|\)\{:? ?width=\"?(\d{1,4}%?)(?:px)?\"? ?\}"
    r"|\)\{:(?:height \d{1,4},? :)?width (\d{1,4})(?:,? :height \d{1,4})?\})"
)
_SITE_ROOT = re.compile(
    r"\{\{(?:(?<=\]\(..)|(?<=src=\"..)|(?<=href=\"..)) ?"
    r"(?:site\.(?:base)?url ?\}\}(?:\{\{ ?site\.(?:base)?url ?\}\})?(?=/)"
    r"|[\"']/?([^\"'{}\n]{1,300})[\"'] ?\| ?(?:relative|absolute)_url ?\}\})"
)
_KRAMDOWN_CONTENTS = re.compile(r"\{:toc\} *$", re.MULTILINE)
_ITEM_ABOVE = re.compile(r"^(?:[*-]|1\.) .*\n *\Z", re.MULTILINE)
# The parser would not take such a fence for the end of its code.
_TAB_AFTER_A_FENCE = re.compile(r"\t(?:(?<=```\t)|(?<=~~~\t)|(?<=[`~]{2} \t))[ \t]*+$", re.MULTILINE)
_CONTAINER_FENCE = re.compile(r":::++ *(?:[A-Za-z-]{1,40}(?: .*)?|\{.*\}[ :]*)?$", re.MULTILINE)
# The parser would take any of these colons for the start of a definition.
_COLON_BEFORE_A_WORD = re.compile(r"\n[ \t>]*+(?=:(?![ \t]|-[-:| \t]*(?:\n|\Z)))")
# `[@roe]: fast` would define a link and vanish. `[@roe]: https://…` does define one.
_KEY_LIKE_A_DEFINITION = re.compile(r"\[@[^\[\]\n]{1,300}+\](?=:(?!\s{0,9}\S{0,300}?[/#.]\w))")


def with_blocks_as_meant(source: Source, *, has_admonitions: bool) -> Source:
    """These decide what is code, so they come first. `has_admonitions` says that the engine reads `!!! note` itself."""
    source = source.edited(Edit(*tab.span(), "") for tab in _TAB_AFTER_A_FENCE.finditer(source.text))
    source = with_highlights_as_fences(source)
    for admonition in () if has_admonitions else _ADMONITIONS:
        source = source.rewritten(admonition, _as_alert)
    source = with_outline_as_meant(source)
    source = source.edited(_unclosed_raw_text_tags(source.text))
    # A title leaves the text by its row, so it gets one of its own.
    source = source.rewritten(_TITLE_BEFORE_MORE, lambda title: f"{title[1]}\n")
    for _ in range(_PASSES_OVER_HTML):
        before = source
        if (source := source.edited(_markdown_after_html(source))) is before:
            break
    return source


def with_inlines_as_meant(source: Source) -> Source:
    source = source.rewritten(_SITE_ROOT, lambda link: f"/{link[1]}" if link[1] else "")
    # A tag alone on its line would turn Markdown off, so the size goes where Obsidian has it.
    source = source.rewritten(
        _SIZED_IMAGE, lambda image: f"![{image[1]}|{image[3] or image[4] or image[5]}]({image[2]})"
    )
    source = source.edited(_kramdown_contents(source))
    # GitHub needs no blank line before a table without outer bars, and the parser does.
    source = source.rewritten(_TABLE_UNDER_TEXT, lambda _: "\n\n")
    source = source.rewritten(_CONTAINER_FENCE, partial(_as_a_paragraph, source))
    marked = _FILE_WITH_SPACES.sub(lambda link: link[0].replace(" ", SPACE), source.text)
    marked = _KEY_LIKE_A_DEFINITION.sub(rf"\g<0>{LETTER}", _COLON_BEFORE_A_WORD.sub(rf"\g<0>{LETTER}", marked))
    marked = _NEXT_BOLD_IN_TROUBLE.sub(_bold_beside_punctuation, marked)
    return source if marked == source.text else Source(marked, lines=source.lines)


def _kramdown_contents(source: Source) -> Iterator[Edit]:
    for mark in _KRAMDOWN_CONTENTS.finditer(source.text):
        item = _ITEM_ABOVE.search(source.text, max(mark.start() - 300, 0), mark.start())
        if item and not source.code.at(item.start()):
            yield Edit(item.start(), mark.end(), "[TOC]\n")


def _as_a_paragraph(source: Source, fence: re.Match[str]) -> str:
    indent = source.before(fence.start())
    return fence[0] if indent.strip(" \t>") else f"\n{indent}{fence[0]}\n{indent}"


def _as_alert(admonition: re.Match[str]) -> str:
    kind, rows = admonition[1].lower(), admonition[3].split("\n")[1:]
    title = f"> [!{_ALERT_OF_KIND.get(kind, 'NOTE')}] {admonition[2] or kind.title()}"
    return "\n".join([title, *(f"> {row[4:]}" for row in rows)])


def _bold_beside_punctuation(match: re.Match[str]) -> str:
    """CommonMark leaves `**注意：**此处` alone, because of the colon inside and the letter outside."""
    if not (inner := match[1]):
        return match[0]
    text, start, end = match.string, match.start(1), match.end()
    opening = LETTER if not inner[0].isalnum() and text[max(start - 3, 0) : start - 2].isalnum() else ""
    closing = LETTER if inner[-1] == " " or (not inner[-1].isalnum() and text[end : end + 1].isalnum()) else ""
    return f"{text[match.start() : start]}{opening}{inner}{closing}**"


def _unclosed_raw_text_tags(text: str) -> Iterator[Edit]:
    """A `<style>` token in prose would otherwise swallow the rest of the note."""
    if tags := list(_RAW_TEXT_TAG.finditer(text)):
        ends = {end[1].lower(): end.start() for end in re.finditer(r"</(\w+)", text)}
        yield from (Edit(tag.start(1), tag.start(1), LETTER) for tag in tags if ends.get(tag[1].lower(), 0) < tag.end())


def _markdown_after_html(source: Source) -> Iterator[Edit]:
    """In CommonMark a line of HTML turns Markdown off until the next blank line, so we add one."""
    if not (row_ends := {row.end() - 1 for row in _TAG_OVER_TEXT.finditer("\n" + source.text)}):
        return
    verbatim = source.regions("verbatim")
    for block in source.regions("html").all:
        end = block.start - len(source.before(block.start)) - 1
        for row, below in pairwise(source.text[end + 1 : block.end].split("\n")):
            end += len(row) + 1
            tags, following = row.lstrip(" \t>"), below.lstrip(" \t>")
            prefix = row[: len(row) - len(tags)]
            if tags.startswith(("```", "~~~", "<!--")):
                break  # The next pass knows where it ends.
            is_closed = end in row_ends and not _LEFT_OPEN.search(tags[-500:]) and not verbatim.at(end)
            if is_closed and len(prefix.rpartition(">")[2].expandtabs(4)) < 4:
                indent = below[: len(below) - len(following)]
                yield Edit(end, end + 1 + len(indent), f"\n{prefix.rstrip()}\n{min(prefix, indent, key=len)}")
