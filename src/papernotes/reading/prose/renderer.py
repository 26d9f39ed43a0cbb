"""Markdown to finished HTML: lift formulas, parse, sanitise, then mark what needs other files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import NamedTuple

from papernotes.common import limits
from papernotes.common.problems import NoteError
from papernotes.markdown.math import Lifted, MathLimitError, Typesetter, lift
from papernotes.markdown.model import Heading
from papernotes.project.settings import ReadingOptions
from papernotes.reading.prose.code import DIAGRAM, highlight_code
from papernotes.reading.prose.dialects import dialect_for, may_give_raw_html
from papernotes.reading.prose.headings import Anchors, anchor_headings
from papernotes.reading.prose.leniency import be_lenient, remove_markers
from papernotes.reading.prose.other_tools import translate
from papernotes.reading.prose.pointers import Pointers
from papernotes.reading.prose.references import link_references
from papernotes.reading.prose.sanitise import check_depth, sanitise

_TOO_DEEP = re.compile(
    rf"\n(?:[ \t]*(?:(?:>|[-*+] |\d+\. )[ \t]*){{{limits.NESTING_DEPTH + 1}}}"
    rf"| {{{2 * limits.NESTING_DEPTH},}}[-*+] )"
)
# `* Rewards` with its text on the next line, which HTML would run together.
_BULLET_LABEL = re.compile(
    r"(<li>(?:\n<p>)?)([A-Z][a-z]+(?: [A-Z][a-z]+){0,2})"
    r"(?=\n(?:The|An?|This|These|We|It|In|Let|For|Each|There|At|To|As|They) )"
)
_MAY_BE_MARKUP = re.compile(r"[*_`$\\<\[&~:@\ufdd0-\ufdef]|www\.")
_CHECKBOX = re.compile(r"<input\b[^>]*>")
_TLDR = re.compile(r"<p>(?=(?:<(?:strong|em)>)?tl;?dr\b)", re.IGNORECASE)


class Piece(NamedTuple):
    """Some of a file, on its way from Markdown to HTML."""

    text: str
    first_line: int = 1
    lifted: Lifted = Lifted("")


class Renderer:
    """Renders the pieces of one file, which share their anchors, macros and refs."""

    def __init__(self, source: str, options: ReadingOptions, *, with_sentences: bool = False) -> None:
        self._options = options
        self._typesetter = Typesetter(options.macros)
        self.anchors = Anchors()
        self.pointers = Pointers(source, with_sentences)
        self.headings: list[Heading] = []
        self.unreadable_math: list[tuple[int, str]] = []
        self.has_diagram = False

    def blocks(self, markdown: str) -> str:
        piece = Piece(markdown)
        for step in STEPS:
            piece = step(self, piece)
        return piece.text

    def phrase(self, markdown: str, line: int) -> str:
        """One line's worth, with no paragraph around it."""
        if not _MAY_BE_MARKUP.search(markdown):
            return escape(markdown, quote=False)
        # The leading word keeps `1. ` or `# ` from starting a block.
        html = self.typeset(self.parse(self.prepare(Piece(f"x {markdown}", line)))).text.strip()
        return self.pointers.mark(html.removeprefix("<p>x").removesuffix("</p>").strip())

    def prepare(self, piece: Piece) -> Piece:
        markdown, first_line, _ = piece
        if deep := _TOO_DEEP.search("\n" + markdown):
            line = markdown.count("\n", 0, deep.start()) + first_line
            raise NoteError(line, f"the text is nested deeper than the limit of {limits.NESTING_DEPTH}")
        with _math_limits(first_line):
            lifted = lift(markdown)
        text = be_lenient(translate(lifted.text, has_admonitions=self._options.markdown == "python-markdown"))
        return Piece(text, first_line, lifted)

    def parse(self, piece: Piece) -> Piece:
        html = dialect_for(self._options)(piece.text)
        if may_give_raw_html(piece.text, self._options):
            html = sanitise(html)
        elif html.count("<em>") + html.count("<strong>") > limits.NESTING_DEPTH:
            check_depth(html)
        return piece._replace(text=remove_markers(html))

    def typeset(self, piece: Piece) -> Piece:
        reported = len(self._typesetter.problems)
        with _math_limits(piece.first_line):
            html = self._typesetter.restore(piece.text, piece.lifted)
        problems = self._typesetter.problems[reported:]
        self.unreadable_math += [(line + piece.first_line - 1, why) for line, why in problems]
        return Piece(html)

    def finish(self, piece: Piece) -> Piece:
        html = highlight_code(piece.text)
        self.has_diagram |= DIAGRAM in html
        html, headings = anchor_headings(self.pointers.mark(html), self.anchors)
        self.headings += headings
        html = link_references(html, headings, self.pointers)
        html = _BULLET_LABEL.sub(r'\1<strong class="label">\2</strong>', html)
        if "<input" in html:
            html = _CHECKBOX.sub(_checkbox, html)
        if "<table" in html:
            html = html.replace("<table", '<div class="scrolls" tabindex="0"><table').replace(
                "</table>", "</table></div>"
            )
        return Piece(_TLDR.sub('<p class="lede">', html[:300], count=1) + html[300:])


STEPS = (Renderer.prepare, Renderer.parse, Renderer.typeset, Renderer.finish)


@contextmanager
def _math_limits(first_line: int) -> Iterator[None]:
    try:
        yield
    except MathLimitError as error:
        raise NoteError(error.line + first_line - 1, error.message) from None


def _checkbox(box: re.Match[str]) -> str:
    state = 'checked aria-label="done"' if "checked" in box[0] else 'aria-label="to do"'
    return f'<input type="checkbox" disabled {state}>'
