"""The stretches of a text that the parser doesn't read as prose."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from papernotes.markdown.events import Event, events_of, unpacked
from papernotes.markdown.tags import TAG, VERBATIM_TAGS, address_in

Kind = Literal["fence", "indented", "span", "verbatim", "formula", "html", "tag", "image", "address", "surplus"]
"""`verbatim` is in `<code>` or the like, `html` a block of it, and `surplus` the cells past a table's last column."""

CODE: tuple[Kind, ...] = ("fence", "indented", "span", "verbatim")


class Region(NamedTuple):
    start: int
    end: int
    kind: Kind
    detail: str = ""
    """A fence's language, or an image's address."""
    content: str = ""
    """A fence's code."""


class Regions:
    """Of regions inside one another, the outermost; of equal ones, the first."""

    def __init__(self, regions: Iterable[Region]) -> None:
        self.all: list[Region] = []
        for region in sorted(regions, key=lambda each: (each.start, -each.end)):
            if not self.all or region.start >= self.all[-1].end:
                self.all.append(region)
        self._starts = [region.start for region in self.all]

    def at(self, offset: int) -> Region | None:
        position = bisect_right(self._starts, offset) - 1
        return self.all[position] if position >= 0 and offset < self.all[position].end else None


def find_regions(text: str) -> list[Region]:
    data = text.encode()
    regions = list(_in_bytes(events_of(text), data))
    if len(data) != len(text):
        offsets, done, characters = {}, 0, 0
        for offset in sorted({edge for region in regions for edge in region[:2]}):
            characters += len(data[done:offset].decode())
            offsets[offset], done = characters, offset
        regions = [region._replace(start=offsets[region.start], end=offsets[region.end]) for region in regions]
    in_html = _in_html(text, [region for region in regions if region.kind in ("html", "tag")])
    return [*in_html, *regions]


def _in_bytes(events: Iterator[Event], data: bytes) -> Iterator[Region]:
    last_end = 0
    for event, span in events:
        if "Text" in event:  # Half of all events.
            last_end = span["end"]
            continue
        name, content = unpacked(event)
        start, end = span["start"], span["end"]
        if name == "Start":
            yield from _opened(*unpacked(content), start, end, events)
            end = start
        elif name in ("Code", "InlineHtml"):
            yield Region(start, end, "span" if name == "Code" else "tag")
        elif name == "End" and content == "Link":
            yield Region(last_end, end, "address")
        elif name == "End" and content == "TableRow" and data[last_end:end].strip(b"| \t\n"):
            yield Region(last_end, end, "surplus")
        last_end = end


def _opened(tag: str, about: object, start: int, end: int, events: Iterator[Event]) -> Iterator[Region]:
    if tag == "CodeBlock":
        code = "".join(iter(lambda: next(events)[0].get("Text"), None))
        kind, language = unpacked(about)
        yield Region(start, end, "fence" if kind == "Fenced" else "indented", (language or "").strip(), code)
    elif tag == "HtmlBlock":
        yield Region(start, end, "html")
    elif tag == "Image" and isinstance(about, dict):
        yield Region(start, end, "image", about["dest_url"])


def _in_html(text: str, regions: list[Region]) -> Iterator[Region]:
    opened: dict[str, int] = {}
    for region in regions:
        for tag in TAG.finditer(text, region.start, region.end):
            name = tag[2].lower()
            if name == "img":
                yield Region(*tag.span(), "image", address_in(tag[0]))
            elif region.kind == "html":
                yield Region(*tag.span(), "tag")
            if name in VERBATIM_TAGS and not tag[1]:
                opened[name] = tag.start()
            elif name in opened:
                yield Region(opened.pop(name), tag.end(), "verbatim")
