"""Gives inline nodes to the rules as phrases, and makes nodes again of the parts of a phrase that they keep."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from msgspec.structs import replace

from papernotes.markdown.math.formula import Formula
from papernotes.markdown.math.percent import without_tex_comments
from papernotes.markdown.parser import Parser
from papernotes.markdown.phrase import OBJECT, Mark, MarkKind, Phrase, joined
from papernotes.markdown.raw_html import parse
from papernotes.markdown.regions import Region, Regions
from papernotes.markdown.source import Source
from papernotes.markdown.tree import Node, text

WIKILINK = r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n\r\f]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n\r\f]{1,300}))?\]\]"

_ADDRESS = re.compile(rf"https?://(?:[^\s<>()\[\]|\"，。；、（）{OBJECT}]|\([^\s()]{{0,100}}\))+")
# To the parser a link with spaces in its address is text. To a list of papers it is a link that leads nowhere.
_UNPARSED_LINK = re.compile(rf"{WIKILINK}|\[(?P<label>[^\[\]]{{1,300}})\]\((?P<words>[^()]{{1,300}})\)")
_MARKS: dict[str, MarkKind] = {
    **dict.fromkeys("u span font nobr small big sub mark del ins strike s".split(), "styled"),
    **{"b": "strong", "strong": "strong", "i": "emphasis", "em": "emphasis"},
    **{"code": "code", "kbd": "key", "sup": "raised"},
}
_LITERAL: tuple[MarkKind, ...] = ("code", "formula", "link", "address", "escaped")


def phrase_of(nodes: Iterable[Node], parser: Parser) -> Phrase:
    builder = _PhraseBuilder(parser)
    builder.take(nodes)
    characters, marks = "".join(builder.pieces), builder.marks
    marks += [
        Mark("address", found.start(), found.start() + len(url), url)
        for found in _outside_literals(_ADDRESS, characters, marks)
        if (url := found[0].rstrip(".,;:*_"))
    ]
    if len(marks) > 1:
        marks.sort(key=lambda mark: (mark.start, -mark.end))
    return _with_unparsed_links(Phrase(characters, tuple(marks))).strip()


def parse_part(markdown: str, formulas: Sequence[Formula], definitions: Mapping[str, str]) -> Phrase:
    """Parse a part of a document that the parser passed over, being in HTML or indented."""
    # The leading word keeps `1. ` or `<div>` from starting a block.
    parser, root = parse(Source("x " + markdown.replace("\n", " ").replace("\r", " ")), formulas, definitions)
    return phrase_of(root.children, parser)[1:].strip()


def nodes_of_phrase(phrase: Phrase) -> list[Node]:
    return _between(phrase.text, 0, len(phrase.text), list(phrase.marks[::-1]))


class _PhraseBuilder:
    def __init__(self, parser: Parser) -> None:
        self._parser, self._length = parser, 0
        self.pieces: list[str] = []
        self.marks: list[Mark] = []

    def take(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            start, kind = self._length, node.kind
            if kind == "text" and node.is_raw:
                self._take_markdown(node.text.replace("\xa0", " "))
            elif kind == "text":
                self._add(node.text)
            elif kind == "a":
                self._take_link(node)
            elif node.children:
                self.take(node.children)
                if kind in _MARKS and self._length > start:
                    self.marks.append(Mark(_MARKS[kind], start, self._length, "", self._typed(node), node))
            else:
                self._take_leaf(node)

    def _add(
        self,
        characters: str,
        kind: MarkKind | None = None,
        target: str = "",
        written: str = "",
        node: Node | None = None,
    ) -> None:
        self.pieces.append(characters)
        if kind:
            self.marks.append(Mark(kind, self._length, self._length + len(characters), target, written, node))
        self._length += len(characters)

    def _typed(self, node: Node) -> str:
        return "" if node.is_raw else self._parser.as_typed(self._parser.source.data[node.start : node.end].decode())

    def _take_markdown(self, markdown: str) -> None:
        """People write Markdown inside HTML too, where the parser reads none."""
        inner = parse_part(markdown.replace("&", "&amp;").replace("<", "&lt;"), (), self._parser.definitions)
        self._add(" " * markdown[0].isspace())
        self.marks += [
            replace(mark, start=mark.start + self._length, end=mark.end + self._length) for mark in inner.marks
        ]
        self._add(inner.text + " " * (bool(inner) and markdown[-1].isspace()))

    def _take_link(self, link: Node) -> None:
        start, target = self._length, link.attributes.get("href", "").strip()
        self.take(link.children)
        if self._length == start and target:
            self._add(OBJECT)
        is_bare = not link.is_raw and self._parser.source.data[link.start] == ord("<") and target[:7] != "mailto:"
        if self._length > start and (target or not link.is_raw):
            self.marks.append(Mark("address" if is_bare else "link", start, self._length, target, self._typed(link)))

    def _take_leaf(self, node: Node) -> None:
        match node.kind:
            case "newline":
                self._add(" ")
            case "br":
                self._add("\n" if node.is_raw else "")
            case "escaped":
                self._add(node.text, "escaped" if node.text in "[:" else None)
            case "formula":
                formula = self._parser.formulas[int(node.attributes["number"])]
                self._add(_as_shown(formula), "formula", "", formula.source, node)
            case "footnote-ref":
                self._add(f"[^{node.text}]", "raised", node=Node("sup"))
            case "img":
                written = self._typed(node) or f'<img alt="{escape(node.attributes.get("alt", ""))}">'
                self._add(OBJECT, "image", node.attributes.get("src", "").strip(), written, node)


def _as_shown(formula: Formula) -> str:
    if formula.source[0] in "$\\" and "%" not in formula.source and "\n" not in formula.source:
        return formula.source
    return f"${' '.join(without_tex_comments(formula.tex, display=formula.display)[0].split())}$"


def _outside_literals(form: re.Pattern[str], characters: str, marks: Sequence[Mark]) -> list[re.Match[str]]:
    if not (matches := list(form.finditer(characters))):
        return []
    literals = Regions(Region(mark.start, mark.end, "span") for mark in marks if mark.kind in _LITERAL)
    # In `[[code]](url)` the link starts at the second bracket. An address is escaped at its colon.
    places = ((found, found.start(), found.start() + 1, found.start() + found[0].find(":", 0, 6)) for found in matches)
    return [found for found, *offsets in places if not any(literals.at(max(at, found.start())) for at in offsets)]


def _with_unparsed_links(phrase: Phrase) -> Phrase:
    if "[" not in phrase.text:
        return phrase
    pieces, done = [], 0
    for found in _outside_literals(_UNPARSED_LINK, phrase.text, phrase.marks)[:200]:
        if found["label"]:
            link = Phrase(found["label"], (Mark("link", 0, len(found["label"]), found["words"], found[0]),))
        else:
            name = found["target"].strip()
            label = OBJECT if found["embed"] else found["alias"] or name.rpartition("/")[2] or found["target"]
            link = Phrase(label, (Mark("image" if found["embed"] else "wikilink", 0, len(label), name, found[0]),))
        pieces += [phrase[done : found.start()], link]
        done = found.end()
    return joined([*pieces, phrase[done:]], "") if pieces else phrase


def _between(characters: str, start: int, end: int, marks: list[Mark]) -> list[Node]:
    """Make the nodes for a stretch of a phrase, and take the marks that start in it off the end of `marks`."""
    nodes = []
    while marks and marks[-1].start < end:
        mark = marks.pop()
        nodes += _plain(characters[start : mark.start])
        nodes += _marked(_between(characters, max(mark.start, start), min(mark.end, end), marks), mark)
        start = max(start, min(mark.end, end))
    return nodes + _plain(characters[start:end])


def _plain(characters: str) -> list[Node]:
    pieces = re.split("(\n)", characters.replace(OBJECT, ""))
    return [Node("br") if piece == "\n" else text(piece) for piece in pieces if piece]


def _marked(inner: list[Node], mark: Mark) -> list[Node]:
    if mark.kind in ("link", "address"):
        return [Node("a", [text(mark.target)] if mark.kind == "address" else inner, {"href": mark.target})]
    if mark.node:
        own = mark.node
        return [own.copy() if mark.kind in ("formula", "image") else Node(own.kind, inner, dict(own.attributes))]
    if mark.kind == "escaped":
        return [Node("escaped", text=node.text) for node in inner]
    return [text(mark.written)] if mark.written else inner
