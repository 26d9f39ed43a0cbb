"""A job is one file of the site, and everything that it is made from."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import xxhash

from papernotes.common.paths import Address
from papernotes.site.addresses import DATA
from papernotes.site.pages import Page

Kind = Literal[
    "page", "bytes", "copy", "bibliography", "citations", "cards", "table", "shard", "search-record", "map-cards"
]


class Job(NamedTuple):
    address: Address
    kind: Kind
    data: bytes | memoryview
    note_key: bytes = b""
    """The cache key of the note whose body or text it also needs."""
    version: bytes = b""
    """Of whatever else it depends on."""
    in_sitemap: bool = False

    def digest(self, salt: int) -> bytes:
        return xxhash.xxh3_128_digest(self.data, seed=xxhash.xxh3_64_intdigest(self.note_key + self.version, seed=salt))


encode = msgspec.msgpack.Encoder().encode


def page_job(address: Address, page: Page, note_key: bytes = b"") -> Job:
    return Job(address, "page", encode(page), note_key, in_sitemap=page.in_sitemap)


def copy_job(address: Address, file: Path, version: bytes) -> Job:
    return Job(address, "copy", os.fsencode(file), version=version)


def data_script(name: str, value: object) -> bytes:
    """Data comes as scripts, since a page opened from the disk may load those but may not fetch."""
    return b'Notes.receive("' + name.encode() + b'",' + msgspec.json.encode(value) + b");\n"


def data_job(name: str, value: object) -> Job:
    return Job(Address(f"{DATA}{name}.js"), "bytes", data_script(name, value))
