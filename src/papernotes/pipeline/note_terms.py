"""Splits the notes' text into search terms. Nothing else waits for these, so workers do it beside the join."""

from papernotes.common.paths import SourcePath
from papernotes.pipeline.reader import ReadNotes
from papernotes.pipeline.workers import Workers, in_batches
from papernotes.search.terms import terms_of_texts, unpack_text
from papernotes.storage.cache import Cache


class NoteTerms:
    def __init__(self, read: ReadNotes, cache: Cache, workers: Workers) -> None:
        self._keys, self._cache = read.keys, cache
        known = cache.keys("terms")
        unknown = [key for key in read.keys.values() if key not in known]
        texts = ((key, cache.part("text", key)) for key in unknown)
        self._coming = workers.start(_split, in_batches((each, len(each[1])) for each in texts))

    def store(self) -> None:
        for batch in self._coming:
            for key, terms in batch.items():
                self._cache.put("terms", key, terms)

    def of(self, path: SourcePath) -> bytes:
        """A note that only the join brought in is split now."""
        key = self._keys[path]
        return self._cache.find("terms", key) or _split([(key, self._cache.part("text", key))])[key]


def _split(texts: list[tuple[bytes, bytes]]) -> dict[bytes, bytes]:
    return dict(zip((key for key, _ in texts), terms_of_texts([unpack_text(text) for _, text in texts]), strict=True))
