"""Finds the templates and static files in force, which are the theme's with the user's in place of any."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote_to_bytes

import xxhash

from papernotes.common.decoding import decode_leniently
from papernotes.common.paths import Address
from papernotes.site.addresses import STATIC
from papernotes.site.jobs import Job, copy_job
from papernotes.site.plugin import Plugin
from papernotes.site.theme.words import Words, load_words
from papernotes.storage.figures import file_version

_PACKAGE = Path(__file__).parents[2]
# In a wheel the theme is inside the package; in a checkout it is at the top.
THEME_FOLDER = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent

_TEMPLATE_ENDINGS = (".html", ".xml", ".j2", ".jinja", ".jinja2")
_CODE = (".css", ".js")
_DIAGRAM_FILES = "vendor/mermaid/"
_FOR_MAINTAINERS = re.compile(rb"^(?:\s++|//.*+|/\*(?s:.*?)\*/)++", re.MULTILINE)
"""Indentation and the comments that start a line, which are a fifth of our scripts and style sheets."""
_FEATURE_FOLDER = re.compile(r"(?<=^js/)\w+/")
_ALWAYS_PUBLISHED = re.compile(r"^(?!data/.*\.js$).*\.(?:css|js|woff2?|ttf|otf)$|^favicon\.")
"""Scripts in `data/` are most likely an earlier build's, with its notes' text, and would take the place of ours."""


class Theme:
    def __init__(self, project: Path, own_files: list[str], logo: str, plugins: Sequence[Plugin]) -> None:
        """`own_files` are those in the project's `templates/` and `static/` that aren't private."""
        self.plugins = plugins
        in_templates = (
            path for path in own_files if path.startswith("templates/") and path.endswith(_TEMPLATE_ENDINGS)
        )
        self.own_templates = {path.removeprefix("templates/"): project / path for path in in_templates}
        self._own_files = {path.removeprefix("templates/"): project / path for path in own_files}
        ours = _files_in(THEME_FOLDER / "static")
        # A script's folder only says which feature it belongs to. Pages and users' themes know it by its name alone.
        published = {path: _FEATURE_FOLDER.sub("", path) for path in ours}
        self.static = {published[path]: file for path, file in ours.items()}
        own = {name: project / path for path in own_files if (name := path.removeprefix("static/")) != path}
        self._own_static = own_static = {published.get(name, name): file for name, file in own.items()}
        own_code = _text_of([*self.own_templates.values(), *(file for file in own.values() if file.suffix in _CODE)])
        # A folder called `static` may predate us and hold anything, so a picture needs something to refer to it.
        self.static |= {
            name: file
            for name, file in own_static.items()
            if name in self.static or f"static/{name}" == logo or _is_wanted(name, own_code)
        }
        self.icon = next((name for name in own_static if name.startswith("favicon.")), "favicon.svg")
        self.static.pop("fonts/README.md", None)
        self._templates = _files_in(THEME_FOLDER / "templates")

    @cached_property
    def scripts(self) -> dict[str, str]:
        """Return the scripts and style sheets of the plugins, by their paths in `static/`."""
        return {f"plugins/{name}": text for plugin in self.plugins for name, text in plugin.scripts.items()}

    def jobs(self, *, has_diagram: bool) -> Iterator[Job]:
        """Plan the site's `static/`, but for its data and figures."""
        for name, file in self.static.items():
            address = Address(STATIC + name)
            if file.suffix in _CODE and name not in self._own_static and not name.startswith("vendor/"):
                yield Job(address, "bytes", _FOR_MAINTAINERS.sub(b"", file.read_bytes()))
            elif has_diagram or not name.startswith(_DIAGRAM_FILES):
                yield copy_job(address, file, file_version(file))
        yield from (Job(Address(STATIC + name), "bytes", text.encode()) for name, text in self.scripts.items())

    @property
    def template_names(self) -> set[str]:
        return {*self._templates, *self.own_templates, *(name for each in self.plugins for name in each.templates)}

    @cached_property
    def digest(self) -> bytes:
        """Return a digest of the templates and the words."""
        own_words = {name: file for name, file in self._own_files.items() if name.lower().startswith("words/")}
        files = [*self._templates.items(), *sorted((self.own_templates | own_words).items())]
        return xxhash.xxh3_128_digest(b"\0".join(name.encode() + file.read_bytes() for name, file in files))

    def words(self, lang: str) -> Words:
        return load_words(lang, self._templates, [plugin.words for plugin in self.plugins], self._own_files)


def _text_of(files: list[Path]) -> bytes:
    return unquote_to_bytes("\n".join(decode_leniently(file.read_bytes()) for file in files))


def _is_wanted(name: str, code: bytes) -> bool:
    mention = rb"(?<![\w.-])" + re.escape(name.rpartition("/")[2].encode())
    return bool(_ALWAYS_PUBLISHED.search(name) or re.search(mention, code))


def _files_in(folder: Path) -> dict[str, Path]:
    below = len(str(folder)) + 1
    paths = (f"{each}/{name}" for each, _, names in os.walk(folder) for name in names if not name.startswith("."))
    return {path[below:].replace(os.sep, "/"): Path(path) for path in sorted(paths)}
