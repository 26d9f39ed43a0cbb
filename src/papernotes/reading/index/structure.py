"""Walks the lines of an index, and finds its sections and whatever may be an entry.

It works on lines rather than on Markdown's tree, since an indented list is a code block to Markdown,
and since the home page and `notes new` both need to know which lines an entry takes.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.common import limits
from papernotes.common.text import words
from papernotes.facts.labels import (
    OTHER_LIST_HEADINGS,
    PAPER_LIST_HEADINGS,
    REFERENCE_HEADINGS,
    Labels,
    is_link_word,
    label_key,
)
from papernotes.reading.blocks import HEADING, SUMMARY, UNDERLINE, heading_text
from papernotes.reading.index.entry import EntryReader, may_be_note
from papernotes.reading.index.lines import (
    describes_a_paper,
    is_only_buttons,
    may_be_title,
    names_a_group,
    names_a_paper,
    plain_lines,
)
from papernotes.reading.index.outline import BARE_RANK, Outline
from papernotes.reading.index.tables import TABLE_RULE, Table
from papernotes.reading.inline import find_links, without_links
from papernotes.reading.metadata.claims import is_scholarly
from papernotes.reading.metadata.labelled import find_labelled
from papernotes.reading.model import Entry, Section

ITEM = re.compile(
    r"(?P<indent>[ \t>]*)(?P<marker>[-*+•][ \t]+"
    r"|(?P<number>\d{1,4})(?:\)\.[ \t]*|[.)][ \t]+|、[ \t]*|\.(?=[A-Z\[\u4e00-\u9fff])))(?P<text>\S.*)"
)

_RULE = re.compile(r"[ \t]*(?:[-*_][ \t]*){3,}")
_STRUCTURAL_TAG = re.compile(r"[ \t>]*</?(?:details|summary|blockquote|div|table|center|p|ul|ol)\b")


class Item(NamedTuple):
    text: str
    indent: int
    first: int
    last: int
    number: int = 0
    more: tuple[str, ...] = ()


def read_index(text: str, labels: Labels) -> tuple[tuple[Section, ...], tuple[Entry, ...]]:
    walker = _Walker(text, labels)
    walker.walk()
    return tuple(walker.outline.sections), tuple(walker.entries)


class _Walker:
    def __init__(self, text: str, labels: Labels) -> None:
        self.lines = plain_lines(text)
        self.labels = labels
        self.outline = Outline()
        self.entries: list[Entry] = []
        self.run = 0

    def walk(self) -> None:
        at = 0
        while at < len(self.lines) - 1:
            line = self.lines[at]
            if not line.strip(" \t>") or _RULE.fullmatch(line):
                at += 1
            elif heading := HEADING.fullmatch(line):
                at = self._heading(heading_text(heading[2]), len(heading[1]), at, at)
            elif _STRUCTURAL_TAG.match(line):
                at = self._tags(at)
            elif ITEM.fullmatch(line):
                at = self._list(at)
            elif "|" in line and TABLE_RULE.fullmatch(self.lines[at + 1]):
                at = self._table(at)
            elif (under := UNDERLINE.fullmatch(self.lines[at + 1])) and not self.lines[at - 1].strip():
                at = self._heading(line.strip(), 1 if under[1][0] == "=" else 2, at, at + 1)
            else:
                at = self._paragraph_line(at)

    def _heading(self, text: str, level: int, first: int, last: int) -> int:
        self.run += 1
        if level > 1 and (names_a_paper(text) or self._is_title_over_details(text, last)):
            self.outline.close(level)
            item = self._item(text, 0, last, reach=True)
            self._add(item._replace(first=first))
            return item.last + 1
        self.outline.open(text, level, first + 1, last + 1)
        return last + 1

    def _is_title_over_details(self, heading: str, at: int) -> bool:
        """Not if other papers follow under the same heading, which is then their category."""
        if not describes_a_paper(self.lines[self._next_text(at + 1)], self.labels) or not may_be_title(heading):
            return False
        following = self.lines[self._next_text(self._item(heading, 0, at, reach=True).last + 1)]
        bullet = ITEM.fullmatch(following)
        return bool(HEADING.fullmatch(following)) or not names_a_paper(bullet["text"] if bullet else following)

    def _tags(self, at: int) -> int:
        last = at
        if "<summary" in self.lines[at]:
            last = next(
                (each for each in range(at, min(at + 6, len(self.lines))) if "</summary>" in self.lines[each]), at
            )
        text = " ".join(self.lines[at : last + 1])
        for tag in re.finditer(r"</?details\b|<summary\b", text):
            if tag[0] == "<details":
                self.outline.open_details()
            elif tag[0] == "</details":
                self.outline.close_details()
            elif summary := SUMMARY.match(text, tag.start()):
                self.outline.name_details(summary[1], at + 1, last + 1)
        self.run += 1
        return last + 1

    def _table(self, at: int) -> int:
        self.run += 1
        table = Table(self.lines[at], self.labels)
        at += 2
        while "|" in self.lines[at]:
            if reader := table.read_row(self.lines[at]):
                self._keep(reader, at, at, scholarly=table.lists_papers)
            at += 1
        self.run += 1
        return at

    def _paragraph_line(self, at: int) -> int:
        text = self.lines[at].strip(" \t>")
        if names_a_paper(text):
            item = self._item(text, 0, at)
            self._add(item)
            return item.last + 1
        following = self._next_text(at + 1)
        is_over_table = TABLE_RULE.fullmatch(self.lines[min(following + 1, len(self.lines) - 1)])
        is_over_entries = ITEM.fullmatch(self.lines[following]) or is_over_table
        if is_over_entries and not self.lines[at - 1].strip() and names_a_group(self.lines[at]):
            self.outline.open(text, BARE_RANK, at + 1, at + 1)
        self.run += 1
        return at + 1

    def _list(self, at: int) -> int:
        self.run += 1
        items = []
        while (match := ITEM.fullmatch(self.lines[at])) and not _RULE.fullmatch(self.lines[at]):
            item = self._item(match["text"], len(match["indent"].expandtabs(4)), at)
            items.append(item._replace(number=int(match["number"] or 0)))
            at = self._next_text(item.last + 1)
        if all(item.number == 1 for item in items):
            items = [item._replace(number=number) for number, item in enumerate(items, 1)]
        position = 0
        while position < len(items):
            position = self._read_item(items, position)
        self.outline.close(BARE_RANK + 1)
        self.run += 1
        return items[-1].last + 1

    def _read_item(self, items: list[Item], position: int) -> int:
        item = items[position]
        rank = BARE_RANK + 1 + item.indent
        self.outline.close(rank)
        end = position + 1
        while end < len(items) and items[end].indent > item.indent + 1 and not self._is_own_entry(items[end].text):
            end += 1
        has_entries_below = end < len(items) and items[end].indent > item.indent + 1
        if has_entries_below and "](" not in item.text and "http" not in item.text and len(words(item.text)) <= 10:
            # Further lines describe the category, and stay as its text.
            name = ITEM.sub(r"\g<text>", self.lines[item.first]).strip().removesuffix("\\")
            self.outline.open(name, rank, item.first + 1, item.first + 1)
            return position + 1
        if self._read_row_of_notes(item, rank):
            return position + 1
        below = items[position + 1 : end]
        more = (*item.more, *(text for each in below for text in (each.text, *each.more)))
        self._add(item._replace(more=more, last=items[end - 1].last))
        return end

    def _is_own_entry(self, text: str) -> bool:
        return names_a_paper(text) and not any(found.field for found in find_labelled(text, self.labels))

    def _read_row_of_notes(self, item: Item, rank: int) -> bool:
        """`- Tracking: [Kites](a.md), [Gliders](b.md)`"""
        links = list(find_links(item.text))
        if len(links) < 2 or not all(may_be_note(link.url) and not is_link_word(link.label) for link in links):
            return False
        name, between = item.text[: links[0].start], without_links(item.text, links)[links[0].start :]
        if set(words(between)) - {"and"} or len(words(name)) > 8:
            return False
        if words(name):
            self.outline.open(name.strip(" :：–—-"), rank, item.first + 1, item.first + 1)
        for link in links:
            self._add(item._replace(text=item.text[link.start : link.end], number=0))
        return True

    def _item(self, text: str, indent: int, at: int, *, reach: bool = False) -> Item:
        """An item goes on in the next line, and after a blank one in indented text or a definition."""
        first, more = at, []
        while True:
            following = self._next_text(at + 1)
            line = self.lines[following]
            is_adjacent = following == at + 1
            stripped = line.strip(" \t>")
            bullet = ITEM.fullmatch(line)
            if reach and (is_only_buttons(line) or any(found.field for found in find_labelled(line, self.labels))):
                more.append(bullet["text"] if bullet else stripped)
            elif not stripped or bullet or self._starts_a_block(following) or following - first > 30:
                break
            elif line.startswith((": ", ":\t")) or (not is_adjacent and line.startswith(("  ", "\t"))):
                more.append(stripped.removeprefix(":").strip())
            elif not is_adjacent or (
                not ITEM.fullmatch(self.lines[first]) and names_a_paper(stripped) and not line.startswith("[[")
            ):
                break
            elif more or reach or self.lines[at].endswith(("  ", "\\", "**")):
                more.append(stripped)
            else:
                text += f" {stripped}"
            at = following
        return Item(
            text.strip().removesuffix("\\")[: limits.METADATA_LINE_CHARACTERS], indent, first, at, more=tuple(more)
        )

    def _starts_a_block(self, at: int) -> bool:
        line = self.lines[at]
        is_table = "|" in line and at + 1 < len(self.lines) and TABLE_RULE.fullmatch(self.lines[at + 1])
        return bool(
            HEADING.fullmatch(line)
            or _STRUCTURAL_TAG.match(line)
            or _RULE.fullmatch(line)
            or is_table
            or line.lstrip().startswith(("![", "<img", "$$"))
        )

    def _next_text(self, at: int) -> int:
        while at < len(self.lines) - 1 and not self.lines[at].strip(" \t>"):
            at += 1
        return at

    def _add(self, item: Item) -> None:
        reader = EntryReader(self.labels)
        reader.read_main(item.text)
        if self.outline.code and item.number:
            reader.claims.claim("id", f"{self.outline.code}{item.number}")
        for text in item.more:
            reader.read_more(text)
        self._keep(reader, item.first, item.last)

    def _keep(self, reader: EntryReader, first: int, last: int, *, scholarly: bool = False) -> None:
        found = reader.reading()
        venue = self.outline.venue()
        fits_venue = venue.name and not found.facts.venue and found.facts.year in (0, venue.year)
        if fits_venue and (found.scholarly or found.targets):
            found = found._replace(facts=replace(found.facts, venue=venue.name, year=venue.year))
        section = self.outline.current
        heading = label_key(self.outline.sections[section].name) if section >= 0 else ""
        if heading in OTHER_LIST_HEADINGS and not (
            found.targets or found.facts.arxiv or is_scholarly(found.facts.link)
        ):
            return
        is_titled = any(map(str.isalpha, found.facts.title))
        if found.targets or ((is_titled or found.facts.arxiv) and heading not in REFERENCE_HEADINGS):
            is_announced = heading in PAPER_LIST_HEADINGS and len(words(found.facts.title)) > 1
            is_sentence = not found.facts.title[:1].isupper() or found.facts.title[-1] in ".:：。"
            scholarly = scholarly or found.scholarly or (is_announced and not is_sentence)
            self.entries.append(
                Entry(found.facts, first + 1, last + 1, section, self.run, found.targets, found.remark, scholarly)
            )
