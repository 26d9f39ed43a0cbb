"""The settings that change how Markdown is rendered."""

from typing import Any, Literal

from msgspec import Struct


class MarkdownOptions(Struct, frozen=True):
    markdown: Literal["github", "python-markdown"] = "github"
    extensions: tuple[str, ...] = ("extra",)
    extension_options: dict[str, dict[str, Any]] = {}
    macros: dict[str, str] = {}
