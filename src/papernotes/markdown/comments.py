"""Removes `<!-- comments -->`, `%%comments%%` and those of other tools, before anything else can see them.

In code they are text. Where that is in doubt, they are comments.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby

from msgspec import Struct

from papernotes.common import limits
from papernotes.common.patterns import regex
from papernotes.common.problems import NoteError
from papernotes.markdown.math.scanner import formula_regions
from papernotes.markdown.model import Flaw
from papernotes.markdown.regions import Region, Regions
from papernotes.markdown.rendering.engines import Engine
from papernotes.markdown.source import BLANK_LINE, Edit, Source
from papernotes.markdown.tags import EMPTY_COMMENT


class _Form(Struct):
    opener: str
    closer: str
    usual_closer: str


def _first_character(pattern: str) -> str:
    return pattern.removeprefix("\\")[0]


_FORMS = {
    "html": _Form(r"<!--(?!-->)", "-->", "-->"),
    # As an editor with smart dashes leaves it.
    "dashes": _Form(r"<![—–]", "[—–]-?>|-->", "-->"),
    "percent": _Form(r"%%(?<![\\%]%%)", "%%+", "%%"),
    # Also Hugo's shortcode.
    "liquid": _Form(
        r"\{(?:%-?|\{[%<])\s*(?i:comment)\b[^%>\n]{0,200}[%>]\}\}?",
        r"\{(?:%-?|\{[%<])\s*(?i:(?:end|/ ?)comment)\s*-?[%>]\}\}?",
        "{% endcomment %}",
    ),
    "liquid_line": _Form(r"\{%-?\s*#", r"%\}", "%}"),
    "logseq": _Form(r"#\+BEGIN_COMMENT", r"#\+END_COMMENT", "#+END_COMMENT"),
    "latex": _Form(r"\\begin\{comment\}", r"\\end\{comment\}", r"\end{comment}"),
    "callout": _Form(r"\[!(?:(?<=> ..)|(?<=>..))(?i:private|confidential|secret)\]", r"(?=\n[ \t]*+(?:\n|\Z))|\Z", ""),
    "kramdown": _Form(r"\{::comment\}", r"\{:/(?:comment)?\}", "{:/comment}"),
    # Where a plain `}` comes next, it is an anchor, a count or a path: `{#id}`, `{# of kites}`, `{/*.md}`.
    "jinja": _Form(r"\{#(?![\d}]|[^{}]*+(?<!#)\})", r"#\}", "#}"),
    "mdx": _Form(r"\{/\*(?![^{}]*+(?<!\*/)\})", r"\*/\}", "*/}"),
    "critic": _Form(r"\{>>(?![^{}]*+(?<!<<)\})", r"<<\}", "<<}"),
    # The parser takes it for a link's definition only after a blank line, and without inner brackets.
    "definition": _Form(r"""\[(?<!\S\[)(?://|comment)\]: ?(?:#|<>) (?=[("].*[)"] *(?:\n|\Z))""", r"(?m:$)", ""),
}
_ALSO_IN_TEX = ("percent", "jinja", "mdx", "critic")
_OPENER = regex("|".join(f"{form.opener}(?P<{name}>)" for name, form in _FORMS.items()))
# A pattern whose matches all start with one character skips through a text many times as fast.
_OPENERS_BY_SIGN = [
    (sign, regex("|".join(openers)))
    for sign, openers in groupby(sorted(form.opener for form in _FORMS.values()), _first_character)
]
# Jupyter's `%%time` and printf's `"%%d"`. Taken for openers, they would turn all later comments inside out.
_CELL_MAGIC_OR_FORMAT = regex(r"%%(?:(?:time|timeit|bash|sh|capture|writefile|html|script)(?:\n| [-\w./]+\n)|[a-z]\")")
_MISTYPED_CLOSER = regex(r"[-—–][! ]?>")
_NO_REMARK = regex(r"""(?<=[A-Za-z\d/="'(])%%|%% ?(?:[\\({\d]|[b-z]\b)""")
# The backticks of `this' quotation, of don`t, or of two strays.
_ACCIDENTAL_SPAN = regex(r"`+[^`'\s=(\[][^`'=(\[]*[\w.,!?]'(?!\w)|.*\n|`+\S.*\s`+$|`+\s.*[^\s`]`+$")
_OPERAND = regex(r" ?(?:[\\({\d]|[A-Za-z]{1,2}(?![A-Za-z]))")
_ROW_OF_PERCENTS = regex("%{4,}")
_CONTAINER_TAG = regex(r"<(/?)(?:div|details|center|section|figure|table)\b", re.IGNORECASE)
_PROBE = "\ufdd2"
_PROBE_OR_CODE_EDGE = regex(rf"{_PROBE}(\d+){_PROBE}|<(/?)(?:code|pre)[ >]")


class Uncommented(Struct):
    source: Source
    flaws: list[Flaw]
    missing_closer: str
    """Of a comment that runs to the end of the text."""
    comments: list[tuple[int, str]]
    """Each with its line."""


def remove_comments(source: Source, engine: Engine, *, is_a_value: bool = False) -> Uncommented:
    """A comment may hold half of a code fence, and then what follows it has to be parsed again.

    Nobody hears a warning about a value such as a title, so inside one a mark that nothing closes is text.
    """
    flaws: list[Flaw] = []
    comments: list[tuple[int, str]] = []
    missing_closer = ""
    for _ in range(limits.COMMENTS_WITH_OPEN_CODE):
        if not may_have_comments(source.text):
            break
        finder = _Finder(source, engine, is_a_value)
        edits = list(finder.edits())
        comments += [(source.line_at(start), source.text[start:end]) for start, end, _ in edits]
        before, source = source, source.edited(edits)
        flaws += finder.flaws
        missing_closer = missing_closer or finder.missing_closer
        if source is before:
            break
    else:
        limit = f"the limit of {limits.COMMENTS_WITH_OPEN_CODE}"
        raise NoteError(source.lines[0], f"the comments that hold an unclosed code mark are over {limit}")
    return Uncommented(source, list(dict.fromkeys(flaws)), missing_closer, comments)


class _Finder:
    """One pass from left to right, for as long as the parse can be trusted."""

    def __init__(self, source: Source, engine: Engine, is_a_value: bool) -> None:
        self._source, self._text, self._engine, self._is_a_value = source, source.text, engine, is_a_value
        self._openers = list(_OPENER.finditer(source.text))
        self._closers = {
            kind: [closer.span() for closer in re.finditer(_FORMS[kind].closer, source.text)]
            for kind in set(map(_kind, self._openers))
        }
        self.flaws: list[Flaw] = []
        self.missing_closer = ""

    def edits(self) -> Iterator[Edit]:
        done, follows_stray = 0, False
        for opener in self._openers:
            if opener.start() < done or not self._opens_a_comment(opener):
                continue
            if not (end := self._end(opener)):
                edit = self._unclosed(opener, done if follows_stray else 0)
            else:
                edit = self._removal(opener.start(), end)
                self._warn_if_ambiguous(opener, end)
            if edit:
                yield edit
                done, follows_stray = edit.end, opener[0] == "%%" and not self._starts_its_line(opener.start())
                if (code := self._code.at(done - 1)) and code.end > done + 1 and _holds_its_start(opener, code):
                    return

    def _opens_a_comment(self, opener: re.Match[str]) -> bool:
        start, is_percent = opener.start(), opener[0] == "%%"
        shelter = self._code.at(start) or (self._formulas.at(start) if _kind(opener) in _ALSO_IN_TEX else None)
        if shelter and shelter.kind == "indented" and self._is_inside_html(start) and self._starts_its_line(start):
            return bool(self._end(opener))
        if shelter and start not in self._exposed and (is_percent or shelter.kind != "verbatim"):
            return self._breaks_out_of(shelter, opener)
        if is_percent and self._is_like_a_percentage(start):
            return self._has_partner_in_paragraph(opener)
        return not _CELL_MAGIC_OR_FORMAT.match(self._text, start)

    def _is_inside_html(self, offset: int) -> bool:
        """There people indent as in HTML, and mean no code by it."""
        offsets, depths = self._html_depths
        return depths[bisect_left(offsets, offset)] > 0

    def _breaks_out_of(self, shelter: Region, opener: re.Match[str]) -> bool:
        end = self._end(opener)
        if not end or (shelter.kind == "span" and self._text[shelter.start : shelter.end].strip("` ") == opener[0]):
            return False
        if shelter.kind == "span" and self._is_accidental(shelter):
            return end <= self._paragraph_end(opener.start()) or not self._code.at(end - 1)
        if end > shelter.end:
            return self._has_partner_in_paragraph(opener)
        is_one_line = "\n" not in self._text[opener.start() : end]
        is_operator = (
            not is_one_line and not self._starts_its_line(opener.start()) and _OPERAND.match(self._text, opener.end())
        )
        return shelter.kind == "formula" and not is_operator

    def _is_accidental(self, span: Region) -> bool:
        beside = self._text[max(span.start - 1, 0) : span.start] + self._text[span.end : span.end + 1]
        is_in_a_word = any(char.isascii() and char.isalnum() for char in beside)
        return is_in_a_word or bool(_ACCIDENTAL_SPAN.match(self._text[span.start : span.end][:2000]))

    def _has_partner_in_paragraph(self, opener: re.Match[str]) -> bool:
        """Whether the rest of the paragraph's prose has a closer that no other opener accounts for."""
        edges = opener.end(), self._paragraph_end(opener.start())
        closers = _between(self._closers_in_prose[_kind(opener)], *edges)
        return closers % 2 == 1 if opener[0] == "%%" else closers > _between(self._openers_in_prose, *edges)

    def _end(self, opener: re.Match[str]) -> int:
        """0 if nothing closes it. `<!-->` is a whole comment, and a diagram's `%%` closes none."""
        kind, start = _kind(opener), opener.start() + 2
        closers = self._closers[kind]
        if (row := _ROW_OF_PERCENTS.match(self._text, opener.start())) and self._is_empty_comment(row):
            return row.end()
        if (at := bisect_left(closers, (start, 0))) == len(closers):
            return 0
        code = self._code.at(closers[at][0]) if kind == "percent" else None
        if code and code.kind == "fence" and _between(in_prose := self._closers_in_prose[kind], start, 1 << 60) % 2:
            at = bisect_left(closers, (in_prose[bisect_left(in_prose, start)], 0))
        return closers[at][1]

    def _is_empty_comment(self, row: re.Match[str]) -> bool:
        """`%%%%` closes itself, unless it has a partner in its paragraph or is the first of two banners."""
        closers = self._closers_in_prose["percent"]
        if len(row[0]) % 4 or _between(closers, row.end(), self._paragraph_end(row.start())) % 2:
            return False
        at = bisect_left(closers, row.end())
        is_next_a_row = at < len(closers) and _ROW_OF_PERCENTS.match(self._text, closers[at])
        return not (is_next_a_row and self._starts_its_line(row.start()))

    def _removal(self, start: int, end: int) -> Edit:
        after = self._text[end : end + 200].partition("\n")[0]
        if self._source.before(start).strip(" \t>-*+.)0123456789"):
            return Edit(start, end, "")
        is_a_block = not after.strip() and not ((code := self._code.at(start)) and code.kind == "indented")
        return Edit(start, end + len(after) - len(after.lstrip()), EMPTY_COMMENT if is_a_block else "")

    def _unclosed(self, opener: re.Match[str], after_stray: int) -> Edit | None:
        if self._is_a_value and _kind(opener) == "jinja":
            return None
        start, end = opener.span()
        ends_its_line = self._text[end : end + 1] in ("", "\n")
        if after_stray and opener[0] == "%%" and (ends_its_line or start < self._paragraph_end(after_stray)):
            self._warn(start, "one '%%' above has no partner, so all up to this one is left out")
            return Edit(after_stray, end, "")
        if self._starts_its_line(start):
            # As on GitHub and in Obsidian, it runs to the end.
            self.missing_closer = _FORMS[_kind(opener)].usual_closer
            self._warn(start, "this comment is never closed, so the rest of the note is left out")
            return Edit(start, len(self._text), "")
        is_misclosed = opener[0][0] == "<" and _MISTYPED_CLOSER.search(self._text, end, end + 500)
        may_be_text = (self._is_a_value and not is_misclosed) or _NO_REMARK.match(self._text, start)
        if not may_be_text or not self._source.before(start).strip(" \t>-*+"):
            self._warn(start, "this comment is never closed, so the rest of its paragraph is left out")
            return self._removal(start, self._paragraph_end(start))
        if not self.flaws:
            self._warn(start, "this comment is never closed, so it is text")
        return None

    def _warn_if_ambiguous(self, opener: re.Match[str], end: int) -> None:
        start = opener.start()
        is_far = not self._starts_its_line(start) and end > self._paragraph_end(start)
        is_percentages = opener[0] == "%%" and self._is_like_a_percentage(start) and self._text[end - 3].isdigit()
        row = _ROW_OF_PERCENTS.match(self._text, start)
        is_in_an_address = opener[0] == "%%" and "://" in self._source.before(start).rpartition(" ")[2]
        if is_far or is_percentages or is_in_an_address or (row and end > row.end()):
            self._warn(
                start,
                f"'{(row or opener)[0][:8]}' opens a comment that hides all up to line {self._source.line_at(end)}",
            )

    def _warn(self, offset: int, message: str) -> None:
        fix = "give a comment lines of its own and close it, or put the mark in backticks"
        self.flaws.append(Flaw(self._source.line_at(offset), "comment", message, fix))

    def _is_like_a_percentage(self, start: int) -> bool:
        return self._text[start - 1 : start].isdigit() and not self._text[start + 2 : start + 3].isalpha()

    def _starts_its_line(self, offset: int) -> bool:
        return not self._source.before(offset).strip(" \t>")

    def _paragraph_end(self, offset: int) -> int:
        return self._paragraph_ends[bisect_left(self._paragraph_ends, offset)]

    @cached_property
    def _paragraph_ends(self) -> list[int]:
        return [*(gap.start() for gap in BLANK_LINE.finditer(self._text)), len(self._text)]

    @cached_property
    def _code(self) -> Regions:
        """Most comments have no code above them, and then there is no need to parse."""
        above = self._text[: max(self._openers[-1].end(), self._text.rfind("-->"), self._text.rfind("%%"))]
        may_have_code = any(sign in above for sign in ("`", "~~~", "    ", "\t", "<code", "<pre", "<script", "<style"))
        return self._source.code if may_have_code else Regions(())

    @cached_property
    def _html_depths(self) -> tuple[list[int], list[int]]:
        tags = [tag for tag in _CONTAINER_TAG.finditer(self._text) if not self._code.at(tag.start())]
        depths = accumulate(tags, lambda depth, tag: max(depth + (-1 if tag[1] else 1), 0), initial=0)
        return [tag.start() for tag in tags], list(depths)

    @cached_property
    def _formulas(self) -> Regions:
        return formula_regions(self._source)

    @cached_property
    def _openers_in_prose(self) -> list[int]:
        return [each.start() for each in self._openers if each[0] != "%%" and not self._code.at(each.start())]

    @cached_property
    def _closers_in_prose(self) -> dict[str, list[int]]:
        return {
            kind: [start for start, _ in each if not (self._code.at(start) or self._formulas.at(start))]
            for kind, each in self._closers.items()
        }

    @cached_property
    def _exposed(self) -> set[int]:
        """The openers that are code to the parser, but not to the engine that writes the page."""
        sheltered = [opener for opener in self._openers if self._code.at(opener.start())]
        if not sheltered:
            return set()
        probes = (Edit(each.end(), each.end(), f"{_PROBE}{each.start()}{_PROBE}") for each in sheltered)
        exposed, depth = {opener.start() for opener in sheltered}, 0
        for start, slash in _PROBE_OR_CODE_EDGE.findall(self._engine(self._source.edited(probes).text)):
            if not start:
                depth = max(depth + (-1 if slash else 1), 0)
            elif depth:
                exposed.discard(int(start))
        return exposed


def may_have_comments(text: str) -> bool:
    return any(sign in text and openers.search(text) for sign, openers in _OPENERS_BY_SIGN)


def _holds_its_start(opener: re.Match[str], code: Region) -> bool:
    """Indented code needs no mark to go on."""
    return opener.start() < code.start or (opener.start() == code.start and code.kind != "indented")


def _kind(opener: re.Match[str]) -> str:
    return opener.lastgroup or ""


def _between(offsets: list[int], start: int, end: int) -> int:
    return bisect_left(offsets, end) - bisect_left(offsets, start)
