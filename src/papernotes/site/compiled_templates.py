"""Spares a build from compiling templates, which is a quarter of a small one."""

from contextlib import suppress
from pathlib import Path

from jinja2.bccache import Bucket

from papernotes.site.jinja import Bytecode
from papernotes.site.theme import THEME_FOLDER
from papernotes.storage.cache import ChecksumError, sealed, unsealed


class CompiledTemplates(Bytecode):
    """The theme's come with the wheel. Others are cached, and sealed since Jinja would run a damaged file."""

    def __init__(self, cache: Path, seal: bytes) -> None:
        """`seal` stands for all that compiling depends on."""
        super().__init__(THEME_FOLDER / "compiled")
        self._cache, self._seal = cache, seal

    def load_bytecode(self, bucket: Bucket) -> None:
        super().load_bytecode(bucket)
        if not bucket.code:
            with suppress(OSError, ChecksumError):
                bucket.bytecode_from_string(unsealed(self._seal, (self._cache / bucket.key).read_bytes()))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._cache.mkdir(exist_ok=True)
            (self._cache / bucket.key).write_bytes(sealed(self._seal, bucket.bytecode_to_string()))
