"""Why a file is not published. The words are for the author's terminal, and never for the site."""

from enum import Enum
from typing import NamedTuple


class Reason(Enum):
    """Each value continues the sentence "It …"."""

    MARKED = "is marked as private"
    NOT_OPTED_IN = "doesn't say 'publish: true', and only notes that do are published"
    PRIVATE_FOLDER = "is in a folder of drafts or private notes"
    PRIVATE_NAME = "is named as a draft or as private"
    LIKELY_DRAFT = "seems to be a draft or private, by its name or its title"
    DAILY = "is a daily note, and no readme lists it"
    EXCLUDED = "is excluded in notes.toml"
    IGNORED = "is ignored by git"
    UNTRACKED = "is not tracked by git"
    SECRET = "is named like a key or a secret"
    BACKUP = "is named like a backup"
    HIDDEN = "is hidden"
    FOREIGN = "is not part of the collection"
    SYMLINK = "is a symlink to something that isn't published"
    HOUSEKEEPING = "is not a note"
    UNLISTED = "is named like a template or the repository's housekeeping, and no index lists it as a paper"
    MDX = "is MDX, which isn't read; rename it to .md if it is plain Markdown"
    BAD_NAME = "has a name that is not UTF-8"
    UNREADABLE = "can't be read"
    BROKEN = "could not be built"
    UNKNOWN = "is not a file of the collection"


BY_CHOICE = frozenset(
    {Reason.MARKED, Reason.NOT_OPTED_IN, Reason.PRIVATE_FOLDER, Reason.PRIVATE_NAME, Reason.EXCLUDED, Reason.IGNORED}
    | {Reason.DAILY, Reason.LIKELY_DRAFT}
)
"""The author asked for these."""

NOT_NOTES = frozenset({Reason.HOUSEKEEPING, Reason.UNLISTED})
"""These are no secret: they belong to the repository rather than to the site."""


class Withheld(NamedTuple):
    reason: Reason
    line: int = 1
    mark: str = ""
    """As the note has it, such as `draft: true`."""

    def __str__(self) -> str:
        return f"says '{self.mark}'" if self.mark else self.reason.value
