"""Highlights fenced code, and marks diagrams for the browser to draw."""

import html
import re
from functools import cache
from typing import Any

from papernotes.common import limits
from papernotes.common.patterns import regex

DIAGRAM = '<pre class="mermaid"'

_BLOCK = regex(
    r'<pre(?: class="(?P<outer>[^"]*)")?(?P<id> id="[^"]*")?>'
    r'<code(?: class="(?:language-)?(?P<language>[^" ]*)[^"]*")?>(?P<code>[^<]*)</code></pre>'
)
# `%%{` opens a directive, and a `%%` in a label is followed by the label's end.
_DIAGRAM_COMMENT = regex(r'^[ \t]*+%%(?!\{).*\n?|(?<=[ \t;])%%(?!\{)(?!.{0,300}(?:[\])}"]|&quot;);?$).*', re.MULTILINE)


def highlight_code(fragment: str) -> str:
    return _BLOCK.sub(_highlighted, fragment)


def _highlighted(block: re.Match[str]) -> str:
    language, code = (block["language"] or block["outer"] or "").lower(), block["code"]
    anchor = block["id"] or ""
    if language == "mermaid":
        return f'{DIAGRAM} tabindex="0"{anchor}>{_DIAGRAM_COMMENT.sub("", code)}</pre>'
    if language and len(code) <= limits.HIGHLIGHTED_CHARACTERS and (lexer := _lexer(language)):
        import pygments

        code = pygments.highlight(html.unescape(code), lexer, _formatter())
    named = f' class="language-{language}"' if language else ""
    return f'<pre tabindex="0"{anchor}><code{named}>{code}</code></pre>'


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would search every installed package for plugins. `raw` is no language.
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language, stripnl=False) if is_known and language != "raw" else None


@cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
