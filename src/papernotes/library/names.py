"""People's and organisations' names, in their parts."""

import re
from typing import NamedTuple

from papernotes.common.patterns import regex
from papernotes.common.text import has_cjk
from papernotes.library import tex

_AND = regex(r"\sand(?=\s)", re.IGNORECASE)
_COMMA = regex(r"(?<!\\),")
_SPACE = regex(r"(?<!\\)[ ~]+")
_NAMED_PART = regex(r"(family|given|prefix|suffix) ?= ?(.*)")
SUFFIX = regex(r"Jr\.?|Sr\.?|II|III")
_ORGANISATION = regex(
    r"\b(?:team|group|labs?|consortium|collaboration|inc|research|and|ai|organization)\b", re.IGNORECASE
)


class Name(NamedTuple):
    """Plain text. An organisation has only `family`, which for a person includes a particle such as `van`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        if has_cjk(self.family) and has_cjk(self.given):
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    def as_tex(self) -> str:
        parts = [tex.escape(part) for part in (self.family, self.suffix, self.given) if part]
        if not self.given:
            whole = " ".join(parts)
            return f"{{{whole}}}" if re.search("[ ,]", whole) or whole.lower() in ("others", "and") else whole
        return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\band\b", part) else part for part in parts)


def name_of(written: str) -> Name:
    """From plain text in reading order, such as `Ann van Roe Jr.`"""
    *words, last = written.split() or [""]
    if "," in written or _ORGANISATION.search(written):
        return Name(written)
    if len(words) > 1 and SUFFIX.fullmatch(last):
        return _in_reading_order(words)._replace(suffix=last)
    return _in_reading_order([*words, last])


def _in_reading_order(words: list[str]) -> Name:
    """As BibTeX has it, the family name starts at the first word in lower case."""
    start = next((at for at, word in enumerate(words) if word[:1].islower()), len(words) - 1)
    return Name(" ".join(words[start:]), " ".join(words[:start]))


def split_names(field: str) -> list[str]:
    return [name for name in tex.split_outside_braces(field, _AND) if name]


def read_names(field: str) -> tuple[Name, ...]:
    """Without a closing `and others`."""
    names = (name for written in split_names(field) if written != "others" for name in _read_name(written))
    return tuple(name for name in names if name.family)


def _read_name(written: str) -> list[Name]:
    parts = tex.split_outside_braces(written, _COMMA)
    if named := {part[1]: tex.decode(part[2]) for part in map(_NAMED_PART.fullmatch, parts) if part}:
        family = f"{named.get('prefix', '')} {named.get('family', '')}".strip()
        return [Name(family, named.get("given", ""), named.get("suffix", ""))]
    if len(parts) == 1:
        return [_in_reading_order([tex.decode(word) for word in tex.split_outside_braces(written, _SPACE)])]
    family, *rest = map(tex.decode, parts)
    if len(rest) > 2:
        # A list that was typed with commas, which BibTeX itself refuses.
        return [name_of(each) for each in (family, *rest)]
    suffix, given = sorted(["", *rest][-2:], key=lambda part: bool(part) and not SUFFIX.fullmatch(part))
    return [Name(family, given, suffix)]


def is_well_formed(field: str) -> bool:
    return all(len(tex.split_outside_braces(name, _COMMA)) <= 3 and name.strip(", ~{}") for name in split_names(field))
