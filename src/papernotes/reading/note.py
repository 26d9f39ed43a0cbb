"""Reads Markdown files, each on its own: describe it, render its prose, and sum it up."""

import html
import string
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from papernotes.common.identifiers import mentions
from papernotes.common.paths import SourcePath
from papernotes.common.problems import NoteError, Problem, RefusalError
from papernotes.facts.labels import Labels
from papernotes.facts.model import Facts
from papernotes.markdown.model import Ref
from papernotes.markdown.slots import SLOT
from papernotes.project.settings import ReadingOptions
from papernotes.reading import summary
from papernotes.reading.description import Description, describe
from papernotes.reading.drafts import DraftError
from papernotes.reading.inline import is_web_address, plain
from papernotes.reading.model import Body, Detail, Note, PrivateMark
from papernotes.reading.note_text import note_text
from papernotes.reading.prose.html_text import anchors_in, text_of
from papernotes.reading.prose.pointers import sentence_around
from papernotes.reading.prose.renderer import STEPS, Piece, Renderer

Before = TypeVar("Before")
After = TypeVar("After")

_ENTRIES_OF_A_MERE_LIST = 50
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class _Rendering(NamedTuple):
    about: Description
    renderer: Renderer
    title_anchor: str
    details: tuple[Detail, ...]
    prose: Piece


def read_note(path: SourcePath, data: bytes, options: ReadingOptions, *, drafts: bool = False) -> tuple[Note, Body]:
    return read_notes({path: data}, options, drafts=drafts)[path]


def read_notes(
    files: Mapping[SourcePath, bytes], options: ReadingOptions, *, drafts: bool = False
) -> dict[SourcePath, tuple[Note, Body]]:
    """A draft, or a file with an error, comes back withheld: with nothing of its content.

    All files take one step before any takes the next. That keeps the step's code in the processor's cache.
    """
    labels = Labels(options.labels)
    withheld: dict[SourcePath, tuple[Note, Body]] = {}

    def each(
        step: Callable[[SourcePath, Before], After], values: Mapping[SourcePath, Before]
    ) -> dict[SourcePath, After]:
        results = {}
        for path, value in values.items():
            try:
                results[path] = step(path, value)
            except RefusalError:
                raise
            except Exception as error:
                withheld[path] = _withheld(path, _problems_of(path, error)), Body()
        return results

    def describe_file(path: SourcePath, data: bytes) -> Description:
        return describe(path, note_text(data), labels, drafts=drafts)

    described = each(describe_file, files)
    renderings = each(lambda _, about: _start_rendering(about, options), described)
    for step in STEPS:
        renderings = each(partial(_advance, step), renderings)
    return each(_sum_up, renderings) | withheld


def _withheld(path: SourcePath, problems: tuple[Problem, ...]) -> Note:
    return Note(path, "withheld", private_mark=None if problems else PrivateMark(1, "draft: true"), problems=problems)


def _problems_of(path: SourcePath, error: Exception) -> tuple[Problem, ...]:
    match error:
        case DraftError():
            return ()
        case NoteError():
            return (Problem(path, error.line, "error", "unreadable", error.message, error.fix),)
        case RecursionError():
            return (Problem(path, 1, "error", "unreadable", "the text is nested too deeply to be read"),)
    message = f"this note could not be read, which is a fault in notes itself: {error!r}"
    return (Problem(path, 1, "error", "unreadable", message, "please report it"),)


def _start_rendering(about: Description, options: ReadingOptions) -> _Rendering:
    header, facts = about.header, about.facts
    may_link_back = about.kind != "index" and len(about.entries) < _ENTRIES_OF_A_MERE_LIST
    renderer = Renderer(about.source, options, with_sentences=may_link_back)
    title_anchor = renderer.anchors.take(plain(header.title)) if header.title else ""
    details = tuple(
        Detail(found.field, found.label, renderer.phrase(found.value, line)) for found, line in header.details
    )
    if "$" in facts.title:
        renderer.phrase(html.escape(facts.title), about.origins["title"].line)  # Only to hear of unreadable TeX.
    for link in facts.links:
        if not is_web_address(link.url):
            renderer.pointers.add(Ref("link", link.url, renderer.pointers.line_of(link.url)))
    return _Rendering(about, renderer, title_anchor, details, Piece(header.body))


def _advance(step: Callable[[Renderer, Piece], Piece], _: SourcePath, rendering: _Rendering) -> _Rendering:
    return rendering._replace(prose=step(rendering.renderer, rendering.prose))


def _sum_up(path: SourcePath, rendering: _Rendering) -> tuple[Note, Body]:
    about, renderer, title_anchor, details, (prose, *_) = rendering
    header, facts, directives = about.header, about.facts, about.directives
    all_html = "".join(f"<p>{detail.html}</p>" for detail in details) + prose
    words = SLOT.sub("", text_of(all_html))
    lang, keywords = summary.language_and_keywords(facts.title, words)
    unreadable_math = [
        Problem(path, line, "warning", "math", f"unreadable TeX: {why}") for line, why in renderer.unreadable_math
    ]
    note = Note(
        path,
        about.kind,
        facts,
        about.origins,
        about.file_facts,
        directives.aliases,
        directives.layout,
        refs=(*renderer.pointers.refs, *(_mentions(prose, words, facts) if len(about.entries) < 2 else ())),
        anchors="\n".join([title_anchor, *anchors_in(all_html)]),
        sections=about.sections,
        entries=about.entries,
        excerpt=summary.excerpt(prose),
        keywords=keywords,
        lang=directives.lang or lang,
        has_diagram=renderer.has_diagram,
        formulas=all_html.count("<math"),
        text_length=len(words),
        opts_in=directives.extra.get("dg-publish") is True,
        problems=(*about.problems, *unreadable_math),
    )
    markdown = header.body if about.kind == "index" and "/" not in path else ""
    body = Body(
        prose, details, tuple(renderer.headings), title_anchor, dict(header.labels), directives.extra, words, markdown
    )
    return note, body


def _mentions(prose: str, words: str, facts: Facts) -> list[Ref]:
    named = dict.fromkeys(paper for paper, _ in mentions(words) if paper not in (facts.arxiv, facts.doi.lower()))
    refs = []
    lower = prose.translate(_ASCII_LOWER) if any("/" in paper for paper in named) else prose
    for paper in list(named)[:1000]:
        start = lower.find(paper)
        while start >= 0 and lower.rfind("<", max(start - 2000, 0), start) > lower.rfind(
            ">", max(start - 2000, 0), start
        ):
            start = lower.find(paper, start + 1)  # That one is inside a tag.
        refs.append(Ref("mention", paper, 0, sentence_around(prose, start, start + len(paper)) if start >= 0 else ""))
    return refs
