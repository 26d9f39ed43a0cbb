"""Gathers the parser's inline events into phrases."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from papernotes.common.patterns import regex
from papernotes.markdown.events import events_of
from papernotes.markdown.leniency import with_inlines_as_meant
from papernotes.markdown.markers import without_forged_markers, without_markers
from papernotes.markdown.math.formula import MARK, PLACEHOLDER, Formula, placeholder
from papernotes.markdown.math.percent import without_tex_comments
from papernotes.markdown.math.scanner import lift
from papernotes.markdown.phrase import OBJECT, Mark, MarkKind, Phrase, joined
from papernotes.markdown.regions import Region, Regions
from papernotes.markdown.source import Source
from papernotes.markdown.tags import TAG, address_in
from papernotes.markdown.values import MAY_BE_MARKUP

WIKILINK = r"(?P<embed>!?)\[\[(?P<target>[^\[\]<>|\n\0]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n\0<>]{1,300}))?\]\]"

_ADDRESS = regex(rf"https?://(?:[^\s<>()\[\]|\"，。；、（）{OBJECT}]|\([^\s()]{{0,100}}\))+")
# To the parser a link with spaces in its address is text. To a list of papers it is a link that leads nowhere.
_UNPARSED_LINK = regex(rf"{WIKILINK}|\[(?P<label>[^\[\]]{{1,300}})\]\((?P<words>[^()]{{1,300}})\)")
_KIND_OF_SYNTAX: dict[str, MarkKind] = {"Emphasis": "emphasis", "Strong": "strong", "Strikethrough": "styled"}
_INLINE_TAGS = {*_KIND_OF_SYNTAX, "Link", "Image"}
_OPENING_TAG = {"Emphasis": "<em>", "Strong": "<strong>", "Strikethrough": "<del>"}
_KIND_OF_TAG: dict[str, MarkKind] = {
    **dict.fromkeys("u span font small big sub mark del ins strike".split(), "styled"),
    **{"b": "strong", "strong": "strong", "i": "emphasis", "em": "emphasis"},
    **{"code": "code", "kbd": "key", "sup": "raised", "a": "link"},
}
LAYOUT_TAGS = frozenset(
    "center p div h1 h2 h3 h4 h5 h6 ul ol li blockquote table thead tbody tr td th figure figcaption".split()
)
_LITERAL: tuple[MarkKind, ...] = ("code", "formula", "link", "address", "escaped")


class PhraseBuilder:
    """Takes the events of one line or cell at a time. `data` is the text that their spans point into."""

    def __init__(self, data: bytes, formulas: Sequence[Formula]) -> None:
        self._data, self._formulas = data, formulas
        self._pieces: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self._open_tags: dict[str, Mark] = {}
        self._image_depth = 0
        self._open: list[Mark | None] = []

    def take(self, event: Any, span: Any) -> bool:
        """Whether it was part of the phrase. A line end is only if emphasis or a link goes on past it."""
        if type(event) is str:
            if self._open and not self._image_depth:
                self._add(" ")
            return bool(self._open)
        if "Text" in event:
            if not self._image_depth:
                self._take_text(event["Text"], span)
        elif "Start" in event:
            return self._start(event["Start"], span)
        elif "End" in event:
            if not self._open:
                return False
            self._end(event["End"], span["end"])
        elif "TaskListMarker" in event:
            return False
        elif not self._image_depth:
            self._take_literal(event)
        return True

    def finish(self) -> Phrase:
        text, marks = "".join(self._pieces), self._marks
        self._pieces, self._length, self._marks, self._open_tags = [], 0, [], {}
        if "://" in text:
            marks += [
                Mark("address", found.start(), found.start() + len(url), url)
                for found in _outside_literals(_ADDRESS, text, marks)
                if (url := found[0].rstrip(".,;:*_"))
            ]
        if len(marks) > 1:
            marks.sort(key=lambda mark: (mark.start, -mark.end))
        phrase = Phrase(text, tuple(marks))
        return (_with_unparsed_links(phrase) if "[" in text and ("[[" in text or "](" in text) else phrase).strip()

    def _add(self, text: str, kind: MarkKind | None = None, target: str = "", written: str = "") -> None:
        self._pieces.append(text)
        if kind:
            self._marks.append(Mark(kind, self._length, self._length + len(text), target, written))
        self._length += len(text)

    def _take_text(self, text: str, span: Any) -> None:
        first, text = self._length, text if text.isascii() else without_markers(text)
        if MARK not in text:
            self._pieces.append(text)
            self._length += len(text)
        else:
            for position, piece in enumerate(PLACEHOLDER.split(text)):
                if position % 2:
                    self._add(_as_shown(self._formulas[int(piece)]), "formula", written=placeholder(int(piece)))
                else:
                    self._add(piece)
        if "[" in text or "://" in text:
            written = self._data[max(span["start"] - 1, 0) : span["end"]]
            if b"\\[" in written or b"&#91;" in written or b"&#58;" in written:
                self._marks.append(Mark("escaped", first, self._length))

    def _take_literal(self, event: Any) -> None:
        if "Code" in event:
            self._add(self._with_formulas_as_typed(event["Code"]), "code", written="<code>")
        elif "InlineHtml" in event:
            self._take_tag(event["InlineHtml"])
        else:
            self._add(f"[^{event['FootnoteReference']}]", "raised", written="<sup>")

    def _start(self, tag: Any, span: Any) -> bool:
        """A tag is a word, or a mapping from one to its details."""
        name, mark = tag if type(tag) is str else next(iter(tag)), None
        if name not in _INLINE_TAGS:
            return False
        if self._image_depth or name == "Image":
            if not self._image_depth:
                written = self._data[span["start"] : span["end"]].decode()
                self._add(OBJECT, "image", without_markers(tag[name]["dest_url"]), written)
            self._image_depth += 1
        elif name == "Link":
            form, url = tag[name]["link_type"], without_markers(tag[name]["dest_url"])
            kind: MarkKind = "address" if form == "Autolink" else "link"
            mark = Mark(kind, self._length, 0, f"mailto:{url}" if form == "Email" else url)
        elif self._pieces and _ends_inside_an_address(self._pieces[-1]):
            self._add(self._data[span["start"] : span["start"] + 1 + (name != "Emphasis")].decode())
        else:
            mark = Mark(_KIND_OF_SYNTAX[name], self._length, 0, "", _OPENING_TAG[name])
        self._open.append(mark)
        return True

    def _end(self, tag: str, end: int) -> None:
        if mark := self._open.pop():
            self._close(mark)
        elif self._image_depth:
            self._image_depth -= 1
        else:
            self._add(self._data[end - 1 - (tag != "Emphasis") : end].decode())

    def _close(self, mark: Mark) -> None:
        if self._length == mark.start and mark.target:
            self._add(OBJECT)
        if self._length > mark.start and (mark.kind != "link" or mark.target or not mark.written):
            self._marks.append(Mark(mark.kind, mark.start, self._length, mark.target, mark.written))

    def _take_tag(self, written: str) -> None:
        tag = TAG.fullmatch(written)
        name = tag[2].lower() if tag else ""
        if name == "br":
            self._add("\n")
        elif name == "img":
            self._add(OBJECT, "image", address_in(written), written)
        elif tag and name in _KIND_OF_TAG and not tag[1]:
            self._open_tags[name] = Mark(_KIND_OF_TAG[name], self._length, 0, address_in(written), written)
        elif name in self._open_tags:
            self._close(self._open_tags.pop(name))
        elif name not in _KIND_OF_TAG and name not in LAYOUT_TAGS and not written.startswith("<!--"):
            self._add(self._with_formulas_as_typed(written))  # A token like `<EOS>`.

    def _with_formulas_as_typed(self, text: str) -> str:
        text = without_markers(text)
        return PLACEHOLDER.sub(lambda found: _as_shown(self._formulas[int(found[1])]), text) if MARK in text else text


def parse_alone(markdown: str) -> Phrase:
    """Inline Markdown that is no part of a document."""
    source, formulas, _ = lift(Source(without_forged_markers(f"x {markdown}")))
    return parse_part(with_inlines_as_meant(source).text[2:], formulas, {})


def parse_part(markdown: str, formulas: Sequence[Formula], definitions: Mapping[str, str]) -> Phrase:
    """A part of a document that the parser passed over, being HTML or indented."""
    if not MAY_BE_MARKUP.search(markdown):
        return Phrase(markdown.strip())
    # The leading word keeps `1. ` or `<div>` from starting a block.
    text = "x " + markdown.replace("\n", " ").replace("\r", " ")
    builder = PhraseBuilder(text.encode(), formulas)
    for event, span in events_of(text, definitions):
        builder.take(event, span)
    return builder.finish()[1:].strip()


def _ends_inside_an_address(text: str) -> bool:
    return text.endswith(("/", "=", "-", ".")) and "://" in text[-300:].rpartition(" ")[2]


def _as_shown(formula: Formula) -> str:
    is_as_typed = formula.source[0] in "$\\" and "%" not in formula.source and "\n" not in formula.source
    return (
        formula.source
        if is_as_typed
        else f"${' '.join(without_tex_comments(formula.tex, display=formula.display)[0].split())}$"
    )


def _outside_literals(form: re.Pattern[str], text: str, marks: Sequence[Mark]) -> list[re.Match[str]]:
    literals = Regions(Region(mark.start, mark.end, "span") for mark in marks if mark.kind in _LITERAL)
    # In `[[code]](url)` the link starts at the second bracket.
    return [
        found for found in form.finditer(text) if not (literals.at(found.start()) or literals.at(found.start() + 1))
    ]


def _with_unparsed_links(phrase: Phrase) -> Phrase:
    pieces, done = [], 0
    for found in _outside_literals(_UNPARSED_LINK, phrase.text, phrase.marks)[:200]:
        if found["label"]:
            link = Phrase(found["label"], (Mark("link", 0, len(found["label"]), found["words"]),))
        else:
            name = found["target"].strip()
            label = OBJECT if found["embed"] else found["alias"] or name.rpartition("/")[2] or found["target"]
            link = Phrase(label, (Mark("image" if found["embed"] else "wikilink", 0, len(label), name, found[0]),))
        pieces += [phrase[done : found.start()], link]
        done = found.end()
    return joined([*pieces, phrase[done:]], "")
