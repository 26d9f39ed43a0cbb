"""What the files leave unclear, and the settings that would settle it.

A guess names its alternative and is asked about, since a threshold would answer for the author silently.
"""

import glob
import json
from collections.abc import Sequence
from typing import NamedTuple


class Setting(NamedTuple):
    """One key of `notes.toml`."""

    key: str
    value: str | bool
    files: str = ""
    """The file or folder whose `[files]` table holds the key, from the collection's root. It is empty at the top."""

    def table(self, prefix: str) -> str:
        """Give the pattern as it is written in a `notes.toml` from which `prefix` leads to the collection."""
        return glob.escape(f"/{prefix}{self.files}")

    def heading(self, prefix: str = "") -> str:
        return f"[files.{json.dumps(self.table(prefix), ensure_ascii=False)}]"

    def lines(self, prefix: str) -> list[str]:
        line = f"{self.key} = {json.dumps(self.value, ensure_ascii=False)}"
        return [self.heading(prefix), line] if self.files else [line]


class Answer(NamedTuple):
    meaning: str
    settings: Sequence[Setting]


class Doubt(NamedTuple):
    question: str
    paths: Sequence[str]
    """The files that it touches."""
    answers: Sequence[Answer]
    """The first is what a build does until the question is answered."""
    examples: Sequence[str]
    """A line for each row of the site that depends on the answer, so their number is the doubt's effect."""
    may_differ_by_file: bool = False
    """Each file has its own example, and can take any of the answers alone."""

    def repeats(self, other: "Doubt") -> bool:
        """Tell whether both ask for one setting, about some of the same files or about all."""
        is_same_key = self.answers[0].settings[0].key == other.answers[0].settings[0].key
        return is_same_key and not (self.paths and other.paths and set(self.paths).isdisjoint(other.paths))

    def setting_for(self, path: str, answer: Answer) -> Setting:
        """Give the part of an answer that is about one of the files."""
        own = (each for each in answer.settings if path == each.files or path.startswith(each.files.rstrip("/") + "/"))
        setting = next(own, answer.settings[0])
        return setting._replace(files=path) if setting.files else setting


def largest_first(doubts: Sequence[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda doubt: -len(doubt.examples))
