"""TeX in notes becomes MathML at build time.

    lift (scanner, guesses, images)  ->  Markdown and the sanitiser  ->  Typesetter.restore

Formulas leave the text before Markdown sees it, because emphasis, table and HTML rules would
damage them. On the way back each one passes through macros, numbering, repairs and mathml.
"""

from .formula import Formula, Lifted
from .limits import MathLimitError
from .scanner import lift
from .typesetter import Typesetter, text_with_math

__all__ = ["Formula", "Lifted", "MathLimitError", "Typesetter", "lift", "text_with_math"]
