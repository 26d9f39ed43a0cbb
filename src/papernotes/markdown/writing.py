"""A phrase as Markdown again, in a form that every engine reads alike."""

from urllib.parse import quote

from papernotes.markdown.phrase import OBJECT, Mark, Phrase

_AS_ENTITIES = str.maketrans({char: f"&#{ord(char)};" for char in "\\`*_[]<>&~"} | {"\n": "<br>", OBJECT: ""})
_WRITTEN_WHOLE = ("formula", "image", "wikilink", "address")


def as_markdown(phrase: Phrase) -> str:
    return _between(phrase.text, 0, len(phrase.text), [mark for mark in phrase.marks[::-1] if mark.kind != "escaped"])


def _between(text: str, start: int, end: int, marks: list[Mark]) -> str:
    """Takes the marks that start in this stretch off the end of `marks`."""
    pieces = []
    while marks and marks[-1].start < end:
        mark = marks.pop()
        pieces.append(text[start : mark.start].translate(_AS_ENTITIES))
        inner = (
            _between(text, max(mark.start, start), min(mark.end, end), marks) if mark.kind not in _WRITTEN_WHOLE else ""
        )
        pieces.append(_around(inner, mark))
        start = max(start, min(mark.end, end))
    return "".join(pieces) + text[start:end].translate(_AS_ENTITIES)


def _around(inner: str, mark: Mark) -> str:
    if mark.kind in ("link", "address"):
        url = quote(mark.target, safe="/:?#@!$&+,;=%~")
        return f"[{inner or mark.target.translate(_AS_ENTITIES) * (mark.kind == 'address')}]({url})"
    if mark.kind in _WRITTEN_WHOLE:
        return mark.written
    return f"{mark.written}{inner}</{mark.written[1:-1].split()[0]}>"
