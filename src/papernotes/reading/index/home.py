"""The readme without the lines that the home page shows as categories and rows. No other text is lost."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from papernotes.catalogue.model import IndexLayout
from papernotes.markdown.model import Ref
from papernotes.project.settings import ReadingOptions
from papernotes.reading.blocks import HEADING, SUMMARY
from papernotes.reading.index.lines import DEFINITION
from papernotes.reading.index.tables import TABLE_RULE
from papernotes.reading.model import Body, Note
from papernotes.reading.prose.html_text import anchors_in
from papernotes.reading.prose.renderer import Renderer

_FOLDING_TAG = re.compile(r"</?(?:details|blockquote)\b[^<>]*>")
_FOOTNOTE = re.compile(r"^\[\^[^\]]+\]:.*", re.MULTILINE)
_ONLY_RULES = re.compile(r"[\s>*_-]*")
_INTRODUCTION, _REST = -1, -2


class HomeProse(NamedTuple):
    introduction: str = ""
    under_sections: Mapping[int, str] = {}
    """Text that stood under a heading that became a category, by that section's position."""
    rest: str = ""
    refs: tuple[Ref, ...] = ()
    anchors: Sequence[str] = ()
    has_diagram: bool = False


def read_home(
    readme: Note, body: Body, layout: IndexLayout, options: ReadingOptions, *, has_listing: bool
) -> HomeProse:
    """The listing goes before the first heading. Without one, the readme stays in one piece."""
    lines = body.markdown.split("\n")
    parts = _share_out(lines, readme, layout) if has_listing else {_INTRODUCTION: lines}
    definitions = "\n\n".join(found[0] for form in (DEFINITION, _FOOTNOTE) for found in form.finditer(body.markdown))
    renderer = Renderer(body.markdown, options)
    renderer.anchors.take(body.title_anchor)
    html = {
        part: renderer.blocks(f"{text}\n\n{definitions}")
        for part, kept in parts.items()
        if not _ONLY_RULES.fullmatch(text := "\n".join(kept))
    }
    html = {part: re.sub(r"^(?:<hr ?/?>\s*)+|(?:<hr ?/?>\s*)+$", "", text) for part, text in html.items()}
    anchors = [anchor for text in html.values() for anchor in anchors_in(text)]
    introduction, rest = html.pop(_INTRODUCTION, ""), html.pop(_REST, "")
    return HomeProse(introduction, html, rest, tuple(renderer.pointers.refs), anchors, renderer.has_diagram)


def _share_out(lines: list[str], readme: Note, layout: IndexLayout) -> dict[int, list[str]]:
    starts = {section.line: position for position, section in enumerate(readme.sections)}
    taken = {line for entry in layout.entries for line in range(entry.line, entry.last_line + 1)}
    taken |= _heads_of_emptied_tables(lines, taken)
    unfolds = any(readme.sections[position].folds for position in layout.groups)
    parts: dict[int, list[str]] = defaultdict(list)
    part, held_back = _INTRODUCTION, ""
    for number, written in enumerate(lines, 1):
        line = SUMMARY.sub(r"**\1**", _FOLDING_TAG.sub("", written)) if unfolds else written
        if (position := starts.get(number)) is not None and (
            position in layout.groups
            or (readme.sections[position].anchor and line.strip())
            or readme.sections[position].date
        ):
            section = readme.sections[position]
            is_shown_as_category = position in layout.groups and not section.date
            part, held_back = position if is_shown_as_category else _REST, ""
            if is_shown_as_category or section.date:
                # A date's heading is wanted only if some text stays under it.
                held_back = f"### {section.name}" if section.date else ""
                taken.update(range(section.line, section.last_line + 1))
        elif (HEADING.fullmatch(line) and number not in taken) or (unfolds and "</details>" in written):
            part = _REST
        if number in taken:
            continue
        if held_back and not _ONLY_RULES.fullmatch(line):
            parts[part] += ["", held_back, ""]
            held_back = ""
        parts[part].append(line)
    return parts


def _heads_of_emptied_tables(lines: list[str], taken: set[int]) -> set[int]:
    """The numbers of the first two lines of each table whose rows are all entries."""
    heads: set[int] = set()
    for has_cells, run in groupby(enumerate(lines, 1), key=lambda numbered: "|" in numbered[1]):
        left = [number for number, _ in run if number not in taken]
        if has_cells and len(left) >= 2:
            head, rule = left[-2:]
            if rule == head + 1 and rule + 1 in taken and TABLE_RULE.fullmatch(lines[rule - 1]):
                heads |= {head, rule}
    return heads
