"""A BibTeX key and entry for each paper. Nothing is invented: an unknown field is left out."""

import re
from collections.abc import Sequence
from functools import lru_cache

import xxhash

from papernotes.catalogue.model import Paper
from papernotes.common.text import fold, title_key
from papernotes.facts.authors import family_name
from papernotes.facts.model import Facts
from papernotes.facts.venues import is_conference, is_journal
from papernotes.library.bibtex import BibEntry, escape, is_balanced

_OWN_KEY = re.compile(r"@\w+\{([^,]+),")
_FORMULA = re.compile(r"(\$(?!\s)[^$]*[^$\s]\$(?!\d))")
# A formula is passed on to the reader's TeX, so it may hold nothing that reads files or redefines commands.
_UNSAFE_TEX = re.compile(
    r"(?<!\\)[%#]|\^\^|\\(?:input|include|write|read|open|immediate|[egx]?def|let|csname|catcode|special|directlua|newcommand"
    r"|renewcommand|usepackage|href|url|begin|end)(?![a-zA-Z])|\\(?:open|include)[a-z]"
)
_SMALL_WORDS = {"a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "do", "towards"}
_ORGANISATION = re.compile(
    r"\b(?:team|group|labs?|consortium|collaboration|inc|research|and|ai|organization)\b", re.IGNORECASE
)


def citation_keys(papers: Sequence[Paper]) -> dict[Paper, str]:
    """The author's own key, or one like `roe2019fast-3fa`.

    The ending comes from the title, so adding a similar paper never changes a key that someone has cited.
    """
    keys: dict[Paper, str] = {}
    taken: set[str] = set()
    for paper in sorted(
        papers, key=lambda paper: (not paper.facts.bibtex, not paper.note, paper.note.place if paper.note else "")
    ):
        own = _OWN_KEY.match(paper.facts.bibtex)
        key = own[1] if own else _made_key(paper.facts)
        while key.lower() in taken:
            key += "-" + _ending(paper.note.place if paper.note else f"{paper.facts.link}{len(taken)}")
        taken.add(key.lower())
        keys[paper] = key
    return keys


def bibtex_entry(facts: Facts, key: str) -> str:
    if own := _OWN_KEY.match(facts.bibtex):
        return facts.bibtex[: own.start(1)] + key + facts.bibtex[own.end(1) :]
    kind, place = "misc", "howpublished"
    if is_conference(facts.venue):
        kind, place = "inproceedings", "booktitle"
    elif is_journal(facts.venue):
        kind, place = "article", "journal"
    fields = {
        "title": _title(facts.title),
        "author": " and ".join([*map(_name, facts.authors), *(["others"] if facts.et_al else [])]),
        place: "" if facts.venue == "arXiv" and facts.arxiv else escape(facts.venue),
        "year": str(facts.year or ""),
        "eprint": facts.arxiv,
        "archiveprefix": "arXiv" if facts.arxiv else "",
        "doi": _verbatim(facts.doi),
        "url": _verbatim(facts.link),
    }
    return str(BibEntry(kind, key, {name: value for name, value in fields.items() if value}))


def _made_key(facts: Facts) -> str:
    name = re.sub("[^a-z]", "", fold(family_name(facts.authors[0]))) if facts.authors else ""
    word = next((word for word in re.findall("[a-z][a-z0-9]*", fold(facts.title[:60])) if word not in _SMALL_WORDS), "")
    stem = f"{name}{facts.year or ''}{word}" if name else f"{word or 'paper'}{facts.year or ''}"
    return f"{stem}-{_ending(title_key(facts.title))}"


def _ending(text: str) -> str:
    return xxhash.xxh32_hexdigest(text.encode())[:3]


def _title(title: str) -> str:
    pieces = []
    for position, piece in enumerate(_FORMULA.split(title)):
        if position % 2 and is_balanced(piece) and not _UNSAFE_TEX.search(piece):
            pieces.append(f"{{{piece}}}")
        else:
            pieces.append(" ".join(map(_protected, piece.split(" "))))
    return "".join(pieces)


@lru_cache(maxsize=1 << 14)
def _protected(word: str) -> str:
    """Styles lower the case of a title, and we can't tell Bayesian from an ordinary capitalised word."""
    text = escape(word)
    if word == word.lower():
        return text
    # To BibTeX, a group that starts with a backslash is an accent and protects nothing.
    return f"{{{{{text}}}}}" if text.startswith("\\") else f"{{{text}}}"


def _name(name: str) -> str:
    if "," in name or _ORGANISATION.search(name) or name.lower() == "others":
        return f"{{{escape(name)}}}"
    if suffixed := re.fullmatch(r"(.+) (\S+) (Jr\.?|Sr\.?|II|III)", name):
        return escape(f"{suffixed[2]}, {suffixed[3]}, {suffixed[1]}")
    return escape(name)


def _verbatim(address: str) -> str:
    return re.sub(r"[{}\\\s]", lambda char: f"%{ord(char[0]):02X}", address)
