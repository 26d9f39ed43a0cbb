"""A file's bytes as text, the same however it was saved."""

import webencodings

from papernotes.common.problems import NoteError


def decode(data: bytes, fix: str = "save it as UTF-8") -> str:
    """UTF-8, or what a byte-order mark says. Raises NoteError with the line of the first byte that is neither."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise NoteError(error.object.count(b"\n", 0, error.start) + 1, "the file is not UTF-8 text", fix) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NoteError(line, "the file is not UTF-8 text: it holds NUL bytes", fix)
    return text
