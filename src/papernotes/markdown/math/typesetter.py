"""Puts a note's formulas back into its HTML."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from papernotes.common.patterns import regex
from papernotes.common.problems import NoteError

from .formula import MARK, PLACEHOLDER, Formula, Lifted
from .limits import MAX_FORMULA_LENGTH, TexError
from .macros import Macros
from .mathml import to_mathml
from .numbering import Numbering
from .percent import without_tex_comments
from .repairs import as_meant
from .scanner import lift_from_text

_VERBATIM_EDGE = regex(r"<(/?)(?:code|pre)[ >]")
_LONE_REFERENCE = regex(r"<mtext><a ([^<>]*)>([^<>]*)</a></mtext>")
_DOUBTFUL_PERCENT = (
    'a "%" may start a comment, so the rest of its line is shown as an ellipsis; '
    r"write \% for the sign, or give the comment a line of its own"
)


class Typesetter:
    """The macros, equation numbers and problems of one note."""

    def __init__(self, macros: Mapping[str, str], hidden_definitions: Sequence[Formula] = ()) -> None:
        self._unlearnt = list(reversed(hidden_definitions))
        self.problems: list[tuple[int, str]] = []
        self._macros = Macros(macros)
        self._numbering = Numbering()
        self._public_tex: dict[Formula, str] = {}
        self._rendered: dict[Formula, str] = {}

    def restore(self, html: str, lifted: Lifted) -> str:
        """Sanitised HTML made from `lifted.text`, with a `<math>` element for each placeholder."""
        if not lifted.formulas or MARK not in html:
            return html
        pieces = PLACEHOLDER.split(html)
        formulas = [lifted.formulas[int(index)] for index in pieces[1::2]]
        in_prose = list(_are_in_prose(pieces[:-1:2]))
        self._render([formula for formula, live in zip(formulas, in_prose, strict=True) if live])
        pieces[1::2] = [
            self._rendered[formula] if live else escape(formula.source)
            for formula, live in zip(formulas, in_prose, strict=True)
        ]
        return "".join(pieces)

    def _render(self, formulas: list[Formula]) -> None:
        # Two passes, because a reference may come before its label.
        prepared: dict[Formula, str] = {}
        for formula in formulas:
            if formula not in self._rendered and formula not in prepared:
                self._learn_up_to(formula.line)
                try:
                    prepared[formula] = self._prepare(formula)
                except TexError as error:
                    self._fail(formula, str(error))
        for formula, tex in prepared.items():
            try:
                self._rendered[formula] = self._convert(formula, tex)
            except TexError as error:
                self._fail(formula, str(error))

    def _learn_up_to(self, line: int) -> None:
        while self._unlearnt and self._unlearnt[-1].line <= line:
            hidden = self._unlearnt.pop()
            try:
                self._macros.expand(_as_readable(without_tex_comments(hidden.tex, display=True)[0]), hidden.line)
            except TexError as error:
                self.problems.append((hidden.line, f"unreadable TeX: {error}"))

    def _prepare(self, formula: Formula) -> str:
        tex, doubtful_lines = without_tex_comments(formula.tex, display=formula.display)
        self._public_tex[formula] = tex
        if doubtful_lines:
            opening = formula.source.partition(formula.tex.partition("\n")[0])[0]
            self.problems += [(formula.line + opening.count("\n") + line, _DOUBTFUL_PERCENT) for line in doubtful_lines]
        tex = self._macros.expand(_as_readable(tex), formula.line)
        return self._numbering.lay_out(tex, display=formula.display)

    def _convert(self, formula: Formula, tex: str) -> str:
        tex, unknown_labels = self._numbering.resolve_references(tex)
        box, content = to_mathml(tex, formula.display)
        for label in unknown_labels:
            self.problems.append((formula.line, f'no equation has the label "{label}"'))
        content = self._numbering.fill_slots(content)
        attributes = ' display="block"' if formula.display else ""
        # Under its own role, a screen reader would not find a link inside a formula.
        has_link = "<a " in content
        if reference := has_link and not box and _LONE_REFERENCE.fullmatch(content):
            content = f"<mtext>{reference[2]}</mtext>"
        elif has_link:
            attributes += ' role="group"'
        math = f'<math{attributes} data-tex="{escape(self._public_tex[formula])}">{content}</math>'
        if reference:
            return f'<a {reference[1]} title="{reference[2]}">{math}</a>'
        # WebKit can't scroll a MathML element.
        return f'<span class="{box}">{math}</span>' if box else math

    def _fail(self, formula: Formula, reason: str) -> None:
        self.problems.append((formula.line, f"unreadable TeX: {reason}"))
        tex = self._public_tex[formula]
        # The source would show the comments, or for a formula picture only an address.
        shown = tex if tex != formula.tex or formula.source.startswith(("<", "!")) else formula.source
        self._rendered[formula] = f'<code class="math-error" title="{escape(reason)}">{escape(shown)}</code>'


def _as_readable(tex: str) -> str:
    if len(tex) > MAX_FORMULA_LENGTH:
        raise TexError(f"it is longer than {MAX_FORMULA_LENGTH:,} characters")
    return as_meant(tex)


def _are_in_prose(stretches: list[str]) -> Iterator[bool]:
    """For consecutive stretches of HTML, whether each ends outside any tag and any code."""
    depth, in_tag = 0, False
    for stretch in stretches:
        opened, closed = stretch.rfind("<"), stretch.rfind(">")
        if opened != closed:
            in_tag = opened > closed
            for slash in _VERBATIM_EDGE.findall(stretch):
                depth += -1 if slash else 1
        yield depth <= 0 and not in_tag


def typeset_text(text: str, macros: Mapping[str, str]) -> str:
    lifted = lift_from_text(text)
    for formula in lifted.formulas:
        formula.display = False
    try:
        return Typesetter(macros).restore(escape(lifted.text), lifted)
    except NoteError:
        return escape(text)
