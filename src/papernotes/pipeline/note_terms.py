"""Finds the search terms and the keywords of the notes' text. The join needs neither, so workers do it meanwhile."""

from collections.abc import Iterator
from itertools import pairwise

import msgspec

from papernotes.common.paths import SourcePath
from papernotes.pipeline.reader import ReadNotes
from papernotes.pipeline.workers import Workers, in_batches
from papernotes.reading.summary import keywords_of
from papernotes.search.terms import terms_of_texts
from papernotes.search.text import Text, unpack_text
from papernotes.storage.cache import Cache

Keywords = dict[SourcePath, list[str]]
"""By a note's place."""

_KEYWORDS = msgspec.msgpack.Decoder(Keywords)


class NoteTerms:
    def __init__(self, read: ReadNotes, cache: Cache, workers: Workers) -> None:
        self._keys, self._cache = read.keys, cache
        self._keywords = cache.rows("keywords")
        self._coming = workers.start(_split, self._unsplit())

    def finish(self) -> Keywords:
        self._store(self._coming)
        self._store(map(_split, self._unsplit()))  # Those that only the join brought in.
        found = (_KEYWORDS.decode(self._keywords[key]) for key in self._keys.values())
        return {place: words for of_file in found for place, words in of_file.items()}

    def of(self, path: SourcePath) -> bytes:
        return self._cache.part("terms", self._keys[path])

    def _unsplit(self) -> Iterator[list[tuple[bytes, bytes]]]:
        keys = [key for key in self._keys.values() if key not in self._keywords]
        texts = ((key, self._cache.part("text", key)) for key in keys)
        return in_batches((each, len(each[1])) for each in texts)

    def _store(self, batches: Iterator[list[tuple[bytes, bytes, bytes]]]) -> None:
        for batch in batches:
            for key, terms, keywords in batch:
                self._keywords[key] = keywords
                self._cache.put("terms", key, terms)
                self._cache.put("keywords", key, keywords)


def _split(packed: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes, bytes]]:
    texts = [unpack_text(text) for _, text in packed]
    keywords = [msgspec.msgpack.encode(_keywords(text)) for text in texts]
    return list(zip([key for key, _ in packed], terms_of_texts(texts), keywords, strict=True))


def _keywords(text: Text) -> Keywords:
    spans = [(0, len(text.words)), *pairwise([*text.cuts, len(text.words)])]
    return {
        SourcePath(place): keywords_of(title, text.words[start:end])
        for (place, title), (start, end) in zip(text.titles, spans, strict=True)
    }
