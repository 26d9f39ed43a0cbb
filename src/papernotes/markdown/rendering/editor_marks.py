"""What editors add to prose: `==highlights==` and `key:: value` fields."""

import re

from papernotes.common.patterns import regex
from papernotes.markdown.rendering.html_text import in_prose

# Code is full of `a == b` and `std::map`, which need no closer look.
_MAY_HAVE_A_HIGHLIGHT = regex(r"==(?<![A-Za-z0-9=)\]]==)[^\s=]")
_MAY_HAVE_A_FIELD = regex(r"::(?:[ \n]|</p>|</li>)")
_CODE_AND_LINKS = "code|pre|math|a"
_ELEMENT = r"(?><(?P<inner>a|code|em|strong|del|mark|su[bp]|span|[biu])\b.*?</(?P=inner)>)"
_highlight = in_prose(
    r"(?<![A-Za-z0-9=)\]])==(?![\s=])"
    r"(?P<marked>(?:[^=<]|=(?!=)|<(?:br|img)\b[^>]*>"
    rf"|{_ELEMENT}){{1,2000}}+)"
    r"(?<!\s)==(?![A-Za-z0-9=])",
    lambda found: f"<mark>{found['marked']}</mark>",
    outside=_CODE_AND_LINKS,
)
_KEY = r"(?P<bold><strong>)?(?P<key>\w(?:[\w /-]{0,38}\w)?)(?(bold)</strong>)::(?: +|(?=\n|</p>|</li>))"
_FIELD_ON_A_LINE = (
    rf"(?:(?<=<p>)|(?<=<li>)|(?P<newline>\n)){_KEY}(?P<value>(?:(?!</p>|</li>|<[uo]l>|<pre|<br ?/?>\n)[^\n])*)"
)
_TEXT_BELOW = regex(rf"\n(?!{_KEY}|</?(?:[uo]l|li|p|pre|blockquote|div|table|h\d)\b)")
_IN_A_VALUE = rf"\[\[[^\[\]<\n]*\]\]|{_ELEMENT}"
_FIELD_IN_BRACKETS = rf"\[(?P<key>\w[\w -]{{0,39}}):: (?P<value>(?:[^\[\]<\n]|{_IN_A_VALUE}){{1,300}}+)\]"
# Dataview shows only the value of this one.
_FIELD_IN_PARENTHESES = rf"\(\w[\w -]{{0,39}}:: (?P<value>(?:{_IN_A_VALUE}|[^()<\n]|\([^()<\n]*\)){{1,300}}+)\)"


def with_editor_marks(html: str) -> str:
    if _MAY_HAVE_A_HIGHLIGHT.search(html):
        html = _highlight(html)
    if _MAY_HAVE_A_FIELD.search(html):
        html = in_prose(_FIELD_IN_BRACKETS, _field)(in_prose(_FIELD_ON_A_LINE, _field_line)(html))
        html = in_prose(_FIELD_IN_PARENTHESES, lambda found: found["value"])(html)
    return html


def _field(found: re.Match[str]) -> str:
    return f'<span class="field-name">{found["key"]}</span> {found["value"]}'


def _field_line(found: re.Match[str]) -> str:
    """A line break of Markdown's would run the fields together."""
    above = found.string[max(found.start() - 6, 0) : found.start()]
    before = "" if not found["newline"] else "\n" if above.endswith(("<br>", "<br />")) else "<br>\n"
    return before + _field(found) + ("<br>" if _TEXT_BELOW.match(found.string, found.end()) else "")
