"""Keeps the site's plan between builds, with all that it was made from. Most edits change only a note's prose."""

from collections.abc import Iterator
from itertools import islice

import msgspec
import xxhash

from papernotes.common.paths import SourcePath
from papernotes.pipeline.sources import Sources
from papernotes.site.blueprint import Blueprint, overall
from papernotes.site.jobs import Job, encode
from papernotes.site.plan import Plan
from papernotes.site.theme import Theme
from papernotes.storage.cache import Cache

_JOBS = msgspec.msgpack.Decoder(list[Job])
_JOBS_A_PIECE = 100


class _Kept(msgspec.Struct):
    blueprint: Blueprint
    bodies: dict[SourcePath, bytes]
    """The key of each note whose body went into the plan."""
    other_keys: set[bytes]
    pieces: list[bytes]
    """The jobs are kept under their own digests, so that no damage can mix those of two plans."""


class PlanKeeper:
    def __init__(self, cache: Cache, sources: Sources, theme: Theme, base_url: str) -> None:
        self._cache, self._read = cache, sources.read
        self._pieces: list[bytes] = []
        of_theme = repr((theme.digest, theme.static, theme.versions, theme.icon, base_url))
        self._key = xxhash.xxh3_128_digest(sources.digest() + of_theme.encode())

    def recall(self) -> Blueprint | None:
        if not (stored := self._cache.find("plan", self._key)):
            return None
        kept, read = msgspec.msgpack.decode(stored, type=_Kept), self._read
        blueprint = kept.blueprint
        read.add([voice.path for voice in blueprint.voices if voice.path not in read.keys])
        if kept.bodies.items() - read.keys.items() or overall(blueprint.voices, read.stats) != blueprint.overall:
            return None
        self._cache.forget(read.hand_over_the_rest().keys() - kept.other_keys)
        self._pieces = kept.pieces
        return blueprint

    def jobs(self) -> Iterator[Job]:
        """Those of the blueprint that was recalled."""
        for key in self._pieces:
            yield from _JOBS.decode(self._cache.part("plan", key))

    def keeping(self, plan: Plan, other_keys: set[bytes]) -> Iterator[Job]:
        """The plan's jobs, stored a piece at a time so that they need not all be in memory."""
        self._cache.clear("plan")
        jobs, pieces = plan.jobs(), []
        while piece := list(islice(jobs, _JOBS_A_PIECE)):
            pieces.append(xxhash.xxh3_128_digest(packed := encode(piece)))
            self._cache.put("plan", pieces[-1], packed)
            yield from piece
        blueprint = Blueprint(*(getattr(plan, name) for name in Blueprint.__struct_fields__))
        bodies = {path: self._read.keys[path] for path in plan.bodies}
        self._cache.put("plan", self._key, encode(_Kept(blueprint, bodies, other_keys, pieces)))
