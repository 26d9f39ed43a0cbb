"""Keeps compiled templates between builds, since compiling them is a quarter of a small one."""

from contextlib import suppress
from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from papernotes.storage.cache import ChecksumError, sealed, unsealed


class CompiledTemplates(BytecodeCache):
    """Jinja's own cache on disk would run a damaged file. `seal` stands for all that compiling depends on."""

    def __init__(self, folder: Path, seal: bytes) -> None:
        self._folder, self._seal = folder, seal

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, ChecksumError):
            bucket.bytecode_from_string(unsealed(self._seal, self._file(bucket).read_bytes()))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            self._file(bucket).write_bytes(sealed(self._seal, bucket.bytecode_to_string()))

    def _file(self, bucket: Bucket) -> Path:
        return self._folder / bucket.key
