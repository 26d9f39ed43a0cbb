"""Sets an index as it was typed, with rows in place of the entries that we understand completely."""

from collections import defaultdict
from html import unescape
from itertools import groupby

from msgspec.structs import replace

from papernotes.catalogue.categories.categories import walk
from papernotes.catalogue.links.files import Found
from papernotes.catalogue.model import Category, Paper, with_versions
from papernotes.common.identifiers import is_web_address
from papernotes.markdown.lines import LEAD
from papernotes.markdown.tree import HEADINGS, Node, is_blank, text
from papernotes.markdown.writer import fill, write
from papernotes.reading.model import Entry, Note, Section
from papernotes.site.addresses import root_from
from papernotes.site.home.rows import row_of
from papernotes.site.pages import Row, TextWithRows
from papernotes.site.views import Views

_ROWS = "some rows"
"""Marks their place. A readme's sections on papers have such places too, but no anchor has a space."""


class Indexes:
    """Knows the entries and the categories of every index, by their lines."""

    def __init__(self, views: Views) -> None:
        self.views = views
        self.entries: dict[str, dict[int, list[tuple[Entry, Paper]]]] = defaultdict(dict)
        self.categories: dict[tuple[str, int], Category] = {}
        self.some_lack_notes = not all(paper.is_read for paper in views.catalogue.papers)
        for paper in with_versions(views.catalogue.papers):
            for path, entry in paper.listings:
                self.entries[path].setdefault(entry.line, []).append((entry, paper))
        for category in walk(views.catalogue.categories):
            self.categories |= dict.fromkeys(category.headings, category)


class IndexText:
    def __init__(self, index: Note, indexes: Indexes) -> None:
        self._index, self._views, self._indexes = index, indexes.views, indexes
        self._targets, self._page = self._views.catalogue.targets[index.path], self._views.addresses.pages[index.path]
        self._entries = indexes.entries[index.path]
        self._section_at = {section.line: position for position, section in enumerate(index.sections)}
        self._listing = {entry.section for listed in self._entries.values() for entry, _ in listed}
        self._rows: list[list[Row]] = []
        pairs = zip(index.refs, self._targets, strict=True)
        self.reached = {found.path for ref, found in pairs if found.kind == "note" and ref.kind != "mention"}
        """The notes that the text leads to, as far as it has been set."""

    def html(self, nodes: list[Node]) -> str:
        refs, filler = self._index.refs, self._views.filler
        return fill(
            write(nodes),
            lambda at: filler.filling(refs[at], self._targets[at], self._page),
            lambda section: "\0" if section == _ROWS else "",
        )

    def with_rows(self, nodes: list[Node]) -> TextWithRows:
        # No note's text has this character, so it can keep the place of the rows.
        first, *later = self.html([each for node in nodes for each in self._set(node)]).split("\0")
        return [first, *(piece for pair in zip(self._rows, later, strict=True) for piece in pair)]

    def _set(self, node: Node) -> list[Node]:
        if not node.children or node.kind in ("ref", "formula"):
            return [node]
        if node.kind in (*HEADINGS, "summary") and (line := first_line(node)) in self._section_at:
            return [self._heading(node, self._section_at[line])]
        items = _items_of(node)
        rows = [self._row(item) for item in items]
        # A few rows among typed items would look like a fault, so most of a list must be understood.
        if sum(map(bool, rows)) * 2 > len(rows):
            return self._list(items, rows)
        children = [each for child in node.children for each in self._set(child)]
        if link := self._way_to_the_note(node):
            cells = [each for each in children if each.kind == "td"]
            place = cells[-1].children if cells else children
            at = next((at for at, each in enumerate(place) if each.kind in ("ul", "ol")), len(place))
            place[at:at] = link
        return [Node(node.kind, children, node.attributes, node.text)]

    def _row(self, item: Node) -> Row | None:
        if len(listed := self._entries.get(item.line, [])) != 1:
            return None
        ((entry, paper),) = listed
        row = row_of(item, entry, self._views.row(paper), self._destination)
        return row and replace(row, id=row.id or item.text)

    def _list(self, items: list[Node], rows: list[Row | None]) -> list[Node]:
        nodes = []
        for are_rows, pairs in groupby(zip(items, rows, strict=True), key=lambda pair: bool(pair[1])):
            run = list(pairs)
            if are_rows:
                self._rows.append([row for _, row in run if row])
                self.reached |= {
                    paper.note.path for item, _ in run for _, paper in self._entries[item.line] if paper.note
                }
                nodes.append(Node("ref", attributes={"section": _ROWS}))
            else:
                nodes.append(Node("ul", [self._among_rows(item) for item, _ in run], {"class": "rows"}))
        return nodes

    def _among_rows(self, item: Node) -> Node:
        (typed,) = self._set(item) if item.children else [item]
        number = [Node("span", [text(item.text)], {"class": "id"})] if item.text else []
        return Node("li", [*number, Node("div", typed.children)], {**item.attributes, "class": "row typed"})

    def _destination(self, node: Node) -> str | None:
        given = node.attributes
        if node.kind != "ref":
            address = given.get("href", "")
            return None if given.keys() & {"id", "title"} or (address and not is_web_address(address)) else address
        found, filler = self._targets[int(given["number"])], self._views.filler
        if given["kind"] in ("term", "tag") and found.kind not in ("note", "tag"):
            return ""
        if given["kind"] not in ("link", "wikilink") or "title" in given:
            return None
        return given["target"] if found.kind == "web" and is_web_address(given["target"]) else filler.url(found) or None

    def _way_to_the_note(self, node: Node) -> list[Node]:
        """An entry may have found its note by a title or an id, with no link."""
        listed = self._entries.get(first_line(node), []) if node.kind in ("li", "tr", "p", *HEADINGS) else []
        notes = [paper.note for _, paper in listed if paper.note and paper.note.path not in self.reached]
        if not notes:
            return []
        self.reached.add(notes[0].path)
        href = unescape(self._views.filler.href(Found("note", notes[0].path, notes[0].anchor), self._page))
        link = Node("a", [text(self._views.words.tr("Our note"))], {"class": "our-note", "href": href})
        return [text(" "), link]

    def _heading(self, heading: Node, position: int) -> Node:
        """A heading that is a category leads to its page, and says how many of its papers have notes."""
        section, words = self._index.sections[position], heading.children
        category = self._indexes.categories.get((self._index.path, position))
        if not category:
            is_over_a_list = position in self._listing and heading.kind != "summary"
            return Node("header", [heading]) if is_over_a_list else heading
        progress = self._views.progress(category)
        href = root_from(self._page) + progress.url
        said = self._views.words.tr("{read} of {n}", read=f"{progress.read:,}", n=progress.total)
        said = said if self._indexes.some_lack_notes else f"{progress.total:,}"
        count = Node("a", [text(said)], {"class": "count", "href": href, "lang": self._views.words.lang})
        if heading.kind == "summary":
            return Node("summary", [*words, text(" "), count], heading.attributes)
        letter, words = _without_letter(words, section)
        if not any(node.kind in ("a", "ref") for node in heading.walk()):
            words = [Node("a", words, {"href": href})]
        return Node("header", [Node(heading.kind, [*letter, *words], heading.attributes), count])


def first_line(node: Node) -> int:
    """Return the line of a node's first words. With Python-Markdown, that of the node itself may be an earlier one."""
    return next((each.line for each in node.walk() if not each.children and each.text.strip()), node.line)


def _without_letter(words: list[Node], section: Section) -> tuple[list[Node], list[Node]]:
    plain = "".join(node.text for node in words)
    if not (section.letter and plain.startswith(section.letter)) or any(node.children for node in words):
        return [], words
    return [Node("span", [text(section.code)], {"class": "id"}), text(" ")], [text(plain.removeprefix(section.letter))]


def _items_of(block: Node) -> list[Node]:
    """List a block's items, each with its number as its text. Numbered lines are a list to their author."""
    if block.kind in ("ul", "ol"):
        items = [node for node in block.children if not is_blank(node)]
        start = block.attributes.get("start", "1")
        if not start.isdecimal() or "id" in block.attributes or any(item.kind != "li" for item in items):
            return []
        numbers = [str(at) if block.kind == "ol" else "" for at in range(int(start), int(start) + len(items))]
        return [replace(item, text=number, line=first_line(item)) for item, number in zip(items, numbers, strict=True)]
    items = []
    for line in _lines_of(block):
        lead = LEAD.match(line[0].text)
        if not (lead and lead["marker"] and line[0].kind == "text"):
            return []
        children = [text(line[0].text[lead.end() :]), *line[1:]]
        items.append(Node("li", children, text=lead["ordinal"] or "", line=line[0].line))
    return items


def _lines_of(block: Node) -> list[list[Node]]:
    if block.kind == "pre":
        rows = "".join(node.text for node in block.walk()).split("\n")
        return [[Node("text", text=row, line=at)] for at, row in enumerate(rows, block.line) if row.strip()]
    runs = groupby(block.children, key=lambda node: node.kind == "newline") if block.kind == "p" else ()
    return [list(nodes) for is_break, nodes in runs if not is_break]
