"""What the disk and git say of a collection."""

from msgspec import Struct

from papernotes.common.paths import SourcePath


class Tree(Struct):
    """The files of a collection."""

    name: str
    notes: list[SourcePath] = []
    files: set[SourcePath] = set()
    """Those that may be published if a page refers to them."""
    hidden_images: set[SourcePath] = set()
    """In a folder like `.gitbook/assets/`: published only as figures."""
    private: dict[str, str] = {}
    """Files and folders that are never published, each with the reason."""


class Repository(Struct, frozen=True):
    """Where the collection is on GitHub."""

    name: str
    """`owner/name`."""
    branch: str
    folder: str = ""
    """From the repository's root to the collection, ending in a slash."""


NOT_A_NOTE = "is not a note"
