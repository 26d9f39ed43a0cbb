"""Finds the formulas in Markdown, in one pass from left to right.

Time is linear: a search for a closing delimiter either stops at the next opening one, or has its
answer remembered by `_Scanner._next`.
"""

import re
from collections.abc import Callable

from . import guesses, images
from .formula import MARK, Formula, Lifted, placeholder
from .limits import MAX_FORMULA_LENGTH

_ENVIRONMENTS = (
    "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|gathered|split"
    "|cases|array|[pbBvV]?matrix"
)
_BACKSLASH_OPENER = re.compile(r"\\(?:[(\[]|begin\{|(?:eq)?ref\{)")
_MATH_FENCE = re.compile(r"math(?:(?<=[`~]math)|(?<=[`~] math))")
# Every branch starts with a literal, which lets the regex engine skip ordinary text quickly.
_TOKEN = re.compile(r"\$|\\(?:\\[(\[]|[^\n])|``*|~~~+|<[A-Za-z]|\]\(|\]:|!\[|://")

# Groups are atomic, `(?>(?:…)+)`, rather than possessive: before 3.11.5, Python matches `(?:…)++` wrongly.
_INLINE = re.compile(
    r"((?>(?:[^$\\`\n]++|\\(?:text[a-z]{0,6}|mbox)\{[^{}$\n]*+(?:\$[^$\n]++\$[^{}$\n]*+){1,9}\}|\\.|\\(?=\n)"
    r"|\n(?![ \t>]*+(?:\n|[-*+] |\d+[.)] |#|\|)))+))\$"
)
_BACKTICKED = re.compile(r"`([^`]++)`\$")
_DISPLAY = re.compile(r"((?>(?:[^$\\]++|\\.|\$(?!\$))+))\$\$", re.DOTALL)
_BRACKETED = {
    r"\(": re.compile(r"((?>(?:[^\\`\n]++|\\[^()]|\n(?![ \t>]*+\n))+))\\\)"),
    r"\[": re.compile(r"((?>(?:[^\\`]++|\\[^\[\]])+))\\\]"),
    # Written for generators that run Markdown first and MathJax after it.
    r"\\(": re.compile(r"((?>(?:[^\\`\n]++|\\(?!\\[()]))+))\\\\\)"),
    r"\\[": re.compile(r"((?>(?:[^\\`]++|\\(?!\\[\[\]]))+))\\\\\]"),
}
_BEGIN = re.compile(rf"\\begin\{{((?:{_ENVIRONMENTS})\*?)\}}")
_REFERENCE = re.compile(r"\\(?:eq)?ref\{[^{}\n]{1,100}\}")

_CONTAINER_PREFIX = re.compile(r"(?>(?:[ \t>]|[-*+] |\d{1,9}[.)] )*)")
_PARAGRAPH_END = re.compile(r"\n[ \t>]*+(?:\n|[-*+] |\d+[.)] |#{1,6} |```|~~~)")
_UNDERLINE = re.compile(r"[ \t]*\n(?:---+|===+)[ \t]*(?:\n|\Z)")
_LINE_REST = re.compile(r"[ \t]*(?:</[a-z]+>[ \t]*)*(?:\n|\Z)")
_LINE_OPENING = re.compile(r"[ \t>]*(?:<[a-z][^<>]*>[ \t]*)*")
_TAG = re.compile(
    r"""<([A-Za-z][A-Za-z0-9-]*+)"""
    r"""(?>(?:\s*+[A-Za-z_:][\w:.-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>`]++))?){0,30})\s*+/?>"""
)
_SOURCE_ATTRIBUTE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_VERBATIM_TAGS = frozenset({"code", "pre", "script", "style", "textarea"})
_IMAGE = re.compile(
    r"!\[(?>(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*)\]"
    r"\(((?>(?:[^()\n]++|\((?>(?:[^()\n]++|\([^()\n]*+\))*)\))+))\)"
)
_IMAGE_TITLE = re.compile(r' "[^"]*"$')
_ADDRESSES = {
    "](": re.compile(r"<[^<>\n]*+>|(?>(?:[^\s()]++|\([^\s()]*+\))*)(?=\)| [\"'])|[^()\n]*\.\w{2,4}\)"),
    "]:": re.compile(r"[ \t]*+[\w./][!-\\^-~]*\.[a-z]{2,4}(?!\S)"),
    "://": re.compile(r"[\w.:/?#@!$&+,;=%~-]*+", re.ASCII),
}
_FORGED_MARK = re.compile(rf"{MARK}|&#(?:[xX]0*(?i:fdef)|0*65007);?")
_LONGEST_PREFIX = 120
_LONGEST_CODE_DELIMITER = 8


def lift(text: str) -> Lifted:
    """Replace every formula in a Markdown body by a placeholder."""
    if not (
        "$" in text
        or ("\\" in text and _BACKSLASH_OPENER.search(text))
        or _MATH_FENCE.search(text)
        or images.may_be_in(text)
    ):
        return Lifted(text)
    if MARK in text or "&#" in text:
        text = _FORGED_MARK.sub("\ufffd", text)
    return _Scanner(text).run()


class _Scanner:
    """Each reader takes the span of a token and returns the position to go on from."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._pieces: list[str] = []
        self._formulas: list[Formula] = []
        self._copied = 0
        self._line = 1
        self._found: dict[str, re.Match[str] | None] = {}

    def run(self) -> Lifted:
        text, position = self._text, 0
        while token := _TOKEN.search(text, position):
            start, end = token.span()
            position = _READERS[text[start]](self, start, end)
        self._pieces.append(text[self._copied :])
        return Lifted("".join(self._pieces), tuple(self._formulas))

    def _take(self, start: int, end: int, tex: str, *, display: bool, fenced: bool = False) -> int:
        text = self._text
        before, source = text[self._copied : start], text[start:end]
        self._line += before.count("\n")
        line, marker = self._line, placeholder(len(self._formulas))
        if "\n" in source:
            self._line += source.count("\n")
            if depth := self._quote_depth(start):
                quoting = re.compile(rf"\n(?:[ \t]*>){{1,{depth}}} ?")
                tex, source = quoting.sub("\n", tex), quoting.sub("\n", source)
        # A block of its own must not join a table above it, or become a heading by a rule below it.
        if display and text[start - 1 : start] in ("", "\n"):
            if fenced:
                marker = f"\n{marker}\n"
            elif _UNDERLINE.match(text, end):
                marker += "\n"
        self._pieces += (before, marker)
        self._formulas.append(Formula(tex.strip(), display, source, line))
        self._copied = end
        return end

    def _next(self, pattern: str, position: int) -> re.Match[str] | None:
        """The first match from a position that never moves back."""
        found = self._found.get(pattern)
        if pattern not in self._found or (found and found.start() < position):
            found = self._found[pattern] = re.compile(pattern).search(self._text, position)
        return found

    def _line_before(self, position: int) -> str | None:
        """The line up to a position, unless it is too long to be a container's prefix."""
        newline = self._text.rfind("\n", max(0, position - _LONGEST_PREFIX), position)
        if newline < 0 and position > _LONGEST_PREFIX:
            return None
        return self._text[newline + 1 : position]

    def _quote_depth(self, position: int) -> int:
        line_start = self._text.rfind("\n", 0, position) + 1
        prefix = _CONTAINER_PREFIX.match(self._text, line_start, line_start + _LONGEST_PREFIX)
        return prefix[0].count(">") if prefix else 0

    def dollar(self, start: int, end: int) -> int:
        text = self._text
        following = text[end : end + 1]
        if following == "$":
            match = _DISPLAY.match(text, end + 1)
            if match and guesses.is_display_formula(match[1]):
                return self._take(start, match.end(), match[1], display=True)
            return end + 1
        if following == "`" and (match := _BACKTICKED.match(text, end)):
            return self._take(start, match.end(), match[1], display=False)
        if match := _INLINE.match(text, end):
            close = match.end()
            if guesses.is_dollar_formula(match[1], text[close : close + 1]):
                return self._take(start, close, match[1], display=False)
        return end

    def backslash(self, start: int, end: int) -> int:
        text = self._text
        if pattern := _BRACKETED.get(text[start:end]):
            match, display = pattern.match(text, end), text[end - 1] == "["
            if match and guesses.is_bracket_formula(match[1], display=display) and guesses.is_display_formula(match[1]):
                return self._take(start, match.end(), match[1], display=display)
        elif match := _BEGIN.match(text, start):
            close = self._environment_end(match[1], match.end())
            if close and guesses.is_display_formula(text[start:close]):
                return self._take(start, close, text[start:close], display=True)
        elif match := _REFERENCE.match(text, start):
            return self._take(start, match.end(), match[0], display=False)
        return end

    def _environment_end(self, name: str, position: int) -> int | None:
        depth = 1
        edges = re.compile(rf"\\(begin|end)\{{{re.escape(name)}\}}").finditer(self._text, position)
        for edge in edges:
            depth += 1 if edge[1] == "begin" else -1
            if depth == 0:
                return edge.end()
            # Giving up early keeps a run of unclosed environments linear.
            if depth > 3 or edge.end() - position > MAX_FORMULA_LENGTH:
                break
        return None

    def code(self, start: int, end: int) -> int:
        text, length = self._text, end - start
        if length >= 3 and (after := self._fence(start, end)):
            return after
        if text[start] == "~" or length > _LONGEST_CODE_DELIMITER:
            return end
        close = self._next(f"`(?<!``){'`' * (length - 1)}(?!`)", end)
        if not close:
            return end
        paragraph_end = self._next(_PARAGRAPH_END.pattern, end)
        return end if paragraph_end and paragraph_end.start() < close.start() else close.end()

    def _fence(self, start: int, end: int) -> int | None:
        text, prefix = self._text, self._line_before(start)
        if prefix is None or not _CONTAINER_PREFIX.fullmatch(prefix):
            return None
        line_end = text.find("\n", end)
        info = text[end:line_end]
        if line_end < 0 or (text[start] == "`" and "`" in info):
            return None
        closing = rf"\n[ \t>]*+{text[start]}{{{end - start},}}+[ \t]*+(?=\n|\Z)"
        if ">" in prefix:
            closing += r"|(?=\n(?![ \t]*+>))"
        close = re.compile(closing).search(text, line_end)
        body_end, after = close.span() if close else (len(text), len(text))
        if info.strip() == "math" and text[line_end:body_end].strip():
            self._take(start, after, text[line_end:body_end], display=True, fenced=True)
        return after

    def tag(self, start: int, end: int) -> int:
        match = _TAG.match(self._text, start)
        if not match:
            return end
        name = match[1].lower()
        if name in _VERBATIM_TAGS and (close := self._next(f"</(?i:{name})>", match.end())):
            return close.end()
        if name == "img" and (source := _SOURCE_ATTRIBUTE.search(match[0])):
            self._picture(start, match.end(), source[1] or source[2] or source[3] or "")
        return match.end()

    def image(self, start: int, end: int) -> int:
        match = _IMAGE.match(self._text, start)
        if match and self._picture(start, match.end(), _IMAGE_TITLE.sub("", match[1]).strip("<>")):
            return match.end()
        return end

    def _picture(self, start: int, end: int, address: str) -> bool:
        tex = images.tex_in_address(address)
        if tex is None:
            return False
        before = self._line_before(start)
        alone = before is not None and _LINE_OPENING.fullmatch(before) and _LINE_REST.match(self._text, end)
        self._take(start, end, tex, display=bool(alone))
        return True

    def address(self, start: int, end: int) -> int:
        match = _ADDRESSES[self._text[start:end]].match(self._text, end)
        return match.end() if match else end


_READERS: dict[str, Callable[[_Scanner, int, int], int]] = {
    "$": _Scanner.dollar,
    "\\": _Scanner.backslash,
    "`": _Scanner.code,
    "~": _Scanner.code,
    "<": _Scanner.tag,
    "!": _Scanner.image,
    "]": _Scanner.address,
    ":": _Scanner.address,
}
