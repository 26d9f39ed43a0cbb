"""Rewrites TeX as people type it into TeX that the converter reads.

`as_meant` mends what would otherwise convert without complaint to the wrong thing, so it sees
every formula. `repaired` is tried only on a formula that failed.
"""

import re
from collections.abc import Callable

from .tex import read_argument
from .vocabulary import CHARACTERS, CONTROL_CHARACTERS, ENVIRONMENTS

_SUSPECT = re.compile(r"[%&\a\b\f\t\v]|\\\\")
# After a digit or on the last line, a percent sign is meant far more often than a comment.
_PERCENT = re.compile(r"(\\.)|(?<![0-9])(%[^\n]*+\n)|(%[^\n]*+)", re.DOTALL)
_UNESCAPED_PERCENT = re.compile(r"\\%|%")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "~"}
_ENTITY = re.compile("|".join(_ENTITIES))
_LOST_BACKSLASH = re.compile("|".join(f"{char}(?={rest})" for char, (_, rest) in CONTROL_CHARACTERS.items()))
_DOUBLED_COMMAND = re.compile(r"\\\\(?:[a-z]{4}|[{}])")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\[A-Za-z]")
_DOUBLED_BRACES = re.compile(r"(?<!\\)\\\\\}")

_TEXT_COMMAND = re.compile(r"\\(text(?:rm|bf|it|tt|sf|sc|normal|up|md)?|[mh]box)(?![A-Za-z])")
_PLAIN_TEXT_COMMANDS = frozenset({"mbox", "hbox", "textnormal", "textup", "textmd"})
_MATH_IN_TEXT = re.compile(r"\$([^$]*)\$|\\\((.{0,200}?)\\\)|(\\(?!text)[A-Za-z]+(?:\{[^{}]*\})*)|\\.|[_^#&]")


def as_meant(tex: str) -> str:
    if not _SUSPECT.search(tex):
        return tex
    tex = _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], tex)
    tex = _LOST_BACKSLASH.sub(lambda char: "\\" + CONTROL_CHARACTERS[char[0]][0], tex)
    tex = tex.replace("\\\t", "\\ ")
    # Backslashes are doubled to get them past a Markdown parser that knows no math.
    if _DOUBLED_COMMAND.search(tex) and not _SINGLE_COMMAND.search(tex) and re.search(r"\\\\\w+\{|\\\\\}", tex):
        tex = tex.replace("\\\\", "\\")
    elif _DOUBLED_BRACES.search(tex) and tex.count(r"\\{") == tex.count(r"\\}"):
        tex = tex.replace(r"\\{", r"\{").replace(r"\\}", r"\}")
    if "%" in tex:
        tex = _PERCENT.sub(_read_percent, tex)
    return tex


def without_comments(tex: str) -> str:
    """As written, for a reader to see or copy. A comment is private."""
    return _PERCENT.sub(lambda match: "\n" if match[2] else match[0], tex) if "%" in tex else tex


def _read_percent(match: re.Match[str]) -> str:
    escaped, _comment, literal = match.groups()
    return escaped or _UNESCAPED_PERCENT.sub(r"\\%", literal or "")


def _rewrite_text(tex: str) -> str:
    r"""Inside `\text`, escape what is special and step out of the text for what is math."""
    result, position = "", 0
    while command := _TEXT_COMMAND.search(tex, position):
        content, end = read_argument(tex, command.end())
        opening = r"\text{" if command[1] in _PLAIN_TEXT_COMMANDS else rf"\{command[1]}{{"

        def rewrite(match: re.Match[str], opening: str = opening) -> str:
            if match.lastindex:
                return f"}}{{{match[match.lastindex]}}}{opening}"
            return {"^": "ˆ"}.get(match[0]) or (match[0] if len(match[0]) > 1 else "\\" + match[0])

        result += f"{tex[position : command.start()]}{{{opening}{_MATH_IN_TEXT.sub(rewrite, content)}}}}}"
        position = end
    return result + tex[position:]


def _hex_colour(match: re.Match[str]) -> str:
    digits = match[2] if len(match[2]) == 6 else "".join(digit * 2 for digit in match[2])
    return rf"\{match[1]}[HTML]{{{digits}}}"


def _environment(match: re.Match[str]) -> str:
    return rf"\{match[1]}{{{ENVIRONMENTS.get(match[2], match[2])}}}"


_GROUP = r"\{(?>(?:[^{}]++|\{(?>(?:[^{}]++|\{[^{}]*+\})*)\})*)\}"
_RENAMED = "|".join([*ENVIRONMENTS, "[pbBvV]?matrix"])
_SIZED = r"\\(?:left|right|middle|[bB]igg?[lrm]?)\s*+"
_REWRITES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Delimiters inside delimiters, and Markdown's escapes.
        (r"\A\\[(\[](.*)\\[)\]]\Z", r"\1"),
        (r"(?<!\\)\\([*()\[\]])", r"\1"),
        (r"\\(color|textcolor)\s*\{#?([0-9A-Fa-f]{6}|[0-9A-Fa-f]{3})\}", _hex_colour),
        (r"\\textcolor(\[\w+\]\{[^{}]*\})\s*(" + _GROUP + ")", r"{\\color\1\2}"),
        (r"(?<!\\)([#$])", r"\\\1"),
        (rf"({_SIZED})(?:<|\\lt\b)", r"\1\\langle "),
        (rf"({_SIZED})(?:>|\\gt\b)", r"\1\\rangle "),
        (r"(?<=\\begin\{alignedat\})\{\d+\}|(?<=\\begin\{alignat\})\{\d+\}", ""),
        (rf"\\(begin|end)\{{({_RENAMED})\*?\}}(?:(?<=\*\}})\[[lcr]\])?", _environment),
        (r"@\{[^{}]*\}(?=[lcr|}])", ""),
        (r"\\(?:tiny|scriptsize|footnotesize|small|normalsize|large|Large|LARGE|huge|Huge)(?![A-Za-z])", " "),
        (r"\\smash\[[tb]\]", r"\\smash"),
        (r"\\(?:vspace\*?|require)\{[^{}]*\}", ""),
        (r"\\hspace\*", r"\\hspace"),
        (
            rf"\\(?:mathop|operatorname\*?)\s*({_GROUP})\s*\\limits\s*_\s*({_GROUP}|\\[A-Za-z]+|\w)",
            r"\\mathop{\\underset{\2}\1}",
        ),
        (r"\\(?:no)?limits(?![A-Za-z])(?<!\\sum\\limits)(?<!\\prod\\limits)", " "),
        # A second script on the same base, as in `H^{(i)}^{-1}`.
        (rf"([_^])({_GROUP})\s*+(?=\1)", r"\1\2{}"),
        (f"[{''.join(CHARACTERS)}]", lambda match: CHARACTERS[match[0]]),
    )
)


def repaired(tex: str) -> str:
    tex = _rewrite_text(tex)
    for pattern, replacement in _REWRITES:
        tex = pattern.sub(replacement, tex)
    return tex
