"""Places in the collection and in the site, and kinds of file by name."""

import re
from typing import NewType

SourcePath = NewType("SourcePath", str)
"""A file's place in the collection, with forward slashes on every system."""

Address = NewType("Address", str)
"""A file's place in the site, not yet percent-encoded."""

NOTE_FILE = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
IMAGE_FILE = re.compile(r"\.(?:png|jpe?g|jfif|gif|webp|avif|svg|bmp|ico|apng)$", re.IGNORECASE)
VIDEO_FILE = re.compile(r"\.(?:mp4|webm|mov|m4v)$", re.IGNORECASE)
ACTIVE_FILE = re.compile(r"\.(?:[sx]?html?|xht|xml|xslt?|svgz|mht(?:ml)?|rss|atom|rdf|mml|xsd)$", re.IGNORECASE)
"""A browser would run the scripts in these, as part of the site."""

THEME_FOLDERS = ("templates", "static")


def is_among_drafts(path: str) -> bool:
    return "_drafts" in path.lower().split("/")
