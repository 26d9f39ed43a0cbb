"""BibTeX in and out: entries as facts, and fields as text that any BibTeX program accepts."""

import logging
import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

_NAMES_SEPARATOR = re.compile(r"\s+and\s+", re.IGNORECASE)
_FORMULA = re.compile(r"((?<!\\)\$[^$]+(?<!\\)\$)")
_NEEDS_TEX = re.compile(r"[\\~]|--|``")
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "&%$#_"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


class BibEntry(NamedTuple):
    type: str
    key: str
    fields: dict[str, str]
    """By lower-case name, as TeX without the enclosing braces."""
    line: int = 1

    def text(self, *names: str) -> str:
        """The first of these fields that is there, as plain text."""
        return next((decode(self.fields[name]) for name in names if self.fields.get(name)), "")

    def __str__(self) -> str:
        fields = ",\n".join(f"  {name} = {{{value}}}" for name, value in self.fields.items())
        return f"@{self.type}{{{self.key},\n{fields}\n}}"


class Unreadable(NamedTuple):
    line: int
    reason: str


def parse(source: str) -> tuple[list[BibEntry], list[Unreadable]]:
    import bibtexparser

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    library = bibtexparser.parse_string(source)
    blocks, unreadable = list(library.entries), []
    for failed in library.failed_blocks:
        # An entry with a repeated key or field is still a paper.
        if (entry := failed.ignore_error_block) is not None and hasattr(entry, "fields"):
            blocks.append(bibtexparser.middlewares.RemoveEnclosingMiddleware().transform_entry(entry, library))
        else:
            unreadable.append(Unreadable(failed.start_line + 1, "its braces, quotes or commas don't match"))
    entries = [
        BibEntry(block.entry_type.lower(), block.key.strip(), _fields(block.fields), block.start_line + 1)
        for block in sorted(blocks, key=lambda block: block.start_line)
    ]
    return entries, unreadable


def _fields(parsed: list[Any]) -> dict[str, str]:
    """The parser takes a `% remark` after a field for the start of the next one's name."""
    fields: dict[str, str] = {}
    for field in parsed:
        name = field.key.strip().rpartition("\n")[2].strip().lower()
        if not name.startswith("%"):
            fields.setdefault(name, " ".join(str(field.value).split()))
    return fields


def split_names(field: str) -> list[str]:
    """At each `and` that isn't inside braces."""
    names: list[str] = []
    for piece in _NAMES_SEPARATOR.split(field):
        if names and names[-1].count("{") > names[-1].count("}"):
            names[-1] += f" and {piece}"
        else:
            names.append(piece)
    return [name.strip() for name in names if name.strip()]


def decode(tex: str) -> str:
    """Accents and escapes as characters. Formulas stay as they are."""
    pieces = _FORMULA.split(tex)
    pieces[::2] = map(_as_text, pieces[::2])
    return " ".join(unicodedata.normalize("NFC", "".join(pieces)).split())


def _as_text(tex: str) -> str:
    if not _NEEDS_TEX.search(tex):
        return tex.replace("{", "").replace("}", "")
    # People leave `%` and `&` bare in a title, where TeX would drop what follows.
    tex = re.sub(r"(?<!\\)([%&])", r"\\\1", tex)
    return str(_converter().latex_to_text(tex.replace(r"\textbraceleft", r"\{").replace(r"\textbraceright", r"\}")))


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def is_balanced(tex: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", tex):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0 and not tex.endswith("\\")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()
