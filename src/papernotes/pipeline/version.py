"""Tells one version of the program from another, so that nothing cached outlives the code that made it."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import xxhash

_LIBRARIES = (
    "comrak",
    "math_core",
    "nh3",
    "markdown",
    "pymdownx",
    "pygments",
    "yaml",
    "jinja2",
    "bibtexparser",
    "pylatexenc",
    "imagesize",
)


@cache
def code_version() -> int:
    """Of our own source, and of the installed libraries that shape the output."""
    digest = xxhash.xxh3_64()
    for file in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(file.read_bytes())
    # Each installed version has its own `NAME-VERSION.dist-info`. Listing those is far quicker than importlib.metadata.
    homes = {Path(spec.origin).parent.parent for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin}
    digest.update(repr(sorted(each.name for home in homes for each in home.glob("*-info"))).encode())
    return digest.intdigest()
