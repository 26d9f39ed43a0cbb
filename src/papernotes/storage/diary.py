"""Finds the daily notes of an Obsidian vault, by the vault's own settings."""

import json
from collections.abc import Iterator
from pathlib import Path

from papernotes.common.paths import SourcePath, composed
from papernotes.common.patterns import regex
from papernotes.common.problems import Problem
from papernotes.storage.model import Tree

_SETTINGS = (".obsidian/daily-notes.json", ".obsidian/plugins/periodic-notes/data.json")
_NAMED_BY_A_DAY = regex(r"\d{4}[-._/]?\d\d[-._/]?\d\d(?![\d.]\d)|\d\d[-._]\d\d[-._]\d{4}")


def find_diary(collection: Path, tree: Tree) -> tuple[set[SourcePath], list[Problem]]:
    """The vault may be around the collection, or inside it. Its settings count even where git ignores them."""
    hidden = (path.partition(".obsidian")[0] for path in tree.refused if ".obsidian" in path)
    vaults = {collection, *collection.parents, *(collection / folder for folder in hidden)}
    starts: list[str] = []
    tops: list[str] = []
    problems = []
    for vault, name in ((vault, name) for vault in sorted(vaults) for name in _SETTINGS):
        try:
            folders = list(_folders(json.loads((vault / name).read_bytes())))
        except OSError:
            continue
        except (ValueError, RecursionError) as error:
            shown = (vault / name).relative_to(collection) if vault.is_relative_to(collection) else Path(name)
            message = "is not JSON, so the daily notes can't be told from the others"
            problems.append(Problem(shown.as_posix(), getattr(error, "lineno", 1), "error", "unreadable", message))
            continue
        # A folder that holds the whole collection holds more than a diary.
        for folder in (vault / each.strip("/") for each in folders):
            is_whole = folder == vault or collection.is_relative_to(folder)
            (tops if is_whole else starts).append(_loose(f"{folder.as_posix()}/"))
    if not starts and not tops:
        return set(), problems

    def is_daily(place: str) -> bool:
        is_dated = (place.startswith(top) and _NAMED_BY_A_DAY.match(place, len(top)) for top in tops)
        return place.startswith(tuple(starts)) or any(is_dated)

    return {path for path in tree.notes if is_daily(_loose(f"{collection.as_posix()}/{path}"))}, problems


def _folders(settings: object) -> Iterator[str]:
    """Periodic Notes has the same settings for each period. With no folder, the notes are at the vault's top."""
    if isinstance(settings, dict):
        periods = [each for each in settings.values() if isinstance(each, dict)]
        for each in periods or [settings]:
            if each.get("enabled", True):
                yield str(each.get("folder") or "")


def _loose(path: str) -> str:
    return composed(path).lower()
