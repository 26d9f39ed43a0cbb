"""Puts the theme's templates into the wheel compiled, as pip does with modules."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileTheme(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            self._folder = tempfile.TemporaryDirectory()
            jinja = runpy.run_path(f"{self.root}/src/papernotes/site/jinja.py")
            jinja["compile_theme"](Path(self.root, "templates"), Path(self._folder.name))
            build_data["force_include"][self._folder.name] = "papernotes/compiled"
