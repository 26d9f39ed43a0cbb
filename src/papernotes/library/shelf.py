"""One `.bib` file, packed so that a build pays only for the entries that it looks up."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import msgspec
import xxhash

from papernotes.common.problems import Problem
from papernotes.common.text import title_key
from papernotes.library.public import READ_BY_US, without_private_fields
from papernotes.library.record import Record


class Shelf(msgspec.Struct, frozen=True, array_like=True):
    keys: str = ""
    """A line for each."""
    hashes: bytes = b""
    """Of every name of every record, in order."""
    positions: bytes = b""
    """For each hash, which record it names."""
    offsets: bytes = b""
    records: memoryview = memoryview(b"")
    problems: Sequence[Problem] = ()

    def named(self, name: str) -> Iterator[tuple[int, bytes]]:
        """Each record's line, and the record as msgpack, which stays the same when other entries change."""
        hashes, offsets, wanted = memoryview(self.hashes).cast("Q"), memoryview(self.offsets).cast("Q"), _hash(name)
        for at in memoryview(self.positions).cast("Q")[bisect_left(hashes, wanted) : bisect_right(hashes, wanted)]:
            packed = self.records[offsets[at] : offsets[at + 1]]
            yield int.from_bytes(packed[:4]), bytes(packed[4:])


def shelve(records: Sequence[Record], problems: Sequence[Problem]) -> Shelf:
    names = sorted((_hash(name), at) for at, record in enumerate(records) for name in _names(record))
    packed = [
        record.line.to_bytes(4) + msgspec.msgpack.encode(without_private_fields(record, keep=READ_BY_US))
        for record in records
    ]
    return Shelf(
        "\n".join(record.key for record in records),
        array("Q", (hashed for hashed, _ in names)).tobytes(),
        array("Q", (at for _, at in names)).tobytes(),
        array("Q", accumulate(map(len, packed), initial=0)).tobytes(),
        memoryview(b"".join(packed)),
        problems,
    )


def _names(record: Record) -> set[str]:
    """`ids` is BibLaTeX's field for an entry's other keys."""
    named = [("key", key) for key in (record.key, *record.fields.get("ids", "").replace(",", " ").split())]
    named += [("arxiv", record.arxiv), ("doi", record.doi)]
    named += [("title", title_key(title)) for title in (record.title, record.text("title"))]
    return {f"{kind}:{value}" for kind, value in named if value}


def _hash(name: str) -> int:
    return xxhash.xxh3_64_intdigest(name.lower().encode(errors="replace"))
