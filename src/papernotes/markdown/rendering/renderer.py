"""A document to finished HTML: convert, sanitise, set the formulas, then mark what needs other files."""

import re
from collections import defaultdict, deque
from collections.abc import Collection
from functools import cached_property
from html import escape
from urllib.parse import unquote

from papernotes.common import limits
from papernotes.common.patterns import regex
from papernotes.markdown.document import Document
from papernotes.markdown.markers import without_markers
from papernotes.markdown.math.formula import Lifted
from papernotes.markdown.math.typesetter import Typesetter
from papernotes.markdown.model import Flaw, Heading
from papernotes.markdown.phrase import Phrase
from papernotes.markdown.rendering.block_ids import with_block_anchors
from papernotes.markdown.rendering.callouts import frame_callouts, with_callouts_marked
from papernotes.markdown.rendering.citations import KEY, key_of, with_escapes_kept, with_keys_guarded
from papernotes.markdown.rendering.code import DIAGRAM, highlight_code
from papernotes.markdown.rendering.editor_marks import with_editor_marks
from papernotes.markdown.rendering.engines import engine_for, split_at_raw_html
from papernotes.markdown.rendering.headings import Anchors, anchor_headings
from papernotes.markdown.rendering.refs import Refs
from papernotes.markdown.rendering.sanitise import check_depth, sanitise
from papernotes.markdown.slots import with_line_labels
from papernotes.markdown.tags import EMPTY_COMMENT
from papernotes.markdown.writing import as_markdown

# `* Rewards` with its text on the next line, which HTML would run together.
_BULLET_LABEL = regex(
    r"(<li>(?:\n<p>)?)([A-Z][a-z]+(?: [A-Z][a-z]+){0,2})"
    r"(?=\n(?:The|An?|This|These|We|It|In|Let|For|Each|There|At|To|As|They) )"
)
_INLINE_LINK = regex(r"\]\(<?([^()<>\s]*+)(\))?")
_TAG_NAME = regex(r"#([\w/-]+)")
_EMPTY_HEADER_CELL = regex(r"<th( [^<>]*)?></th>")
_CHECKBOX = regex(r"<input\b[^>]*>")
_TLDR = regex(r"<p>(?=(?:<(?:strong|em)>)?tl;?dr\b)", re.IGNORECASE)


class _LinkLines:
    """Tells the line of each link in the HTML, in order."""

    def __init__(self, document: Document, header_rows: Collection[int]) -> None:
        self._document, self._header_rows, self._last = document, header_rows, 1
        self.header_line = 0

    def line_of(self, target: str) -> int:
        """One that only the engine takes for a link is near the last."""
        if self.header_line:
            return self.header_line
        if line := self._written_once.get(unquote(target)):
            self._last = line
        elif lines := self._lines.get(unquote(target)):
            self._last = lines.popleft()
        return self._last

    def line_of_tag(self, tag: str) -> int:
        return self._tag_lines.get(tag, 1)

    def line_of_key(self, key: str) -> int:
        if not self.header_line and (lines := self._key_lines[key]):
            self._last = lines.popleft()
        return self.header_line or self._last

    @cached_property
    def _key_lines(self) -> dict[str, deque[int]]:
        source = self._document.source
        lines: dict[str, deque[int]] = defaultdict(deque)
        header = {source.lines[row] for row in self._header_rows if row < len(source.lines)}
        for key in KEY.finditer(source.text):
            if not source.code.at(key.start()) and (line := source.line_at(key.start())) not in header:
                lines[key_of(key)].append(line)
        return lines

    @cached_property
    def _tag_lines(self) -> dict[str, int]:
        source = self._document.source
        return {tag[1]: source.line_at(tag.start()) for tag in reversed(list(_TAG_NAME.finditer(source.text)))}

    @cached_property
    def _written_once(self) -> dict[str, int]:
        """These need no parse, unless the text may also link to them in another form."""
        source, lines = self._document.source, dict[str, int]()
        links = list(_INLINE_LINK.finditer(source.text))
        if links and not any(sign in source.text for sign in ("]:", "[[", "href", "src")):
            for link, line in zip(links, source.lines_at(map(re.Match.start, links)), strict=True):
                address = unquote(link[1])
                lines[address] = 0 if address in lines or not link[2] else line
        return lines

    @cached_property
    def _lines(self) -> dict[str, deque[int]]:
        return self._document.link_lines(without=self._header_rows)


class ProseRenderer:
    """Renders the parts of one document, which share their anchors, macros and refs."""

    def __init__(self, document: Document, header_rows: Collection[int], *, with_sentences: bool) -> None:
        self._document = document
        self._typesetter = Typesetter(document.options.macros, document.hidden_definitions)
        self._link_lines = _LinkLines(document, header_rows)
        self.anchors = Anchors()
        self.refs = Refs(self._link_lines, with_sentences)
        self.headings: list[Heading] = []
        self.has_diagram = False

    @property
    def flaws(self) -> list[Flaw]:
        return [Flaw(line, "math", message) for line, message in self._typesetter.problems]

    def phrase(self, phrase: Phrase, line: int) -> str:
        """A part of the header, with no paragraph around it."""
        if not phrase.marks and not any(sign in phrase.text for sign in ("\n", ":", "@", "www.")):
            return escape(phrase.text, quote=False)
        self._link_lines.header_line = line
        # The leading word keeps `1. ` or `# ` from starting a block.
        html = self.typeset(self.convert(f"x {as_markdown(phrase)}")).strip()
        html = self.refs.mark(html.removeprefix("<p>x").removesuffix("</p>").strip())
        self._link_lines.header_line = 0
        return html

    def convert(self, markdown: str) -> str:
        options = self._document.options
        marked = with_keys_guarded(with_callouts_marked(markdown, joins_quotes=options.markdown == "python-markdown"))
        parts = split_at_raw_html(engine_for(options)(marked), marked, options)
        own, raw = (part.replace(EMPTY_COMMENT, "") if "!" in part else part for part in parts)
        if own.count("<em>") + own.count("<strong>") > limits.NESTING_DEPTH:
            check_depth(own)
        html = own + sanitise(raw) if raw else own
        html = with_block_anchors(with_editor_marks(frame_callouts(without_markers(html))))
        return with_line_labels(with_escapes_kept(html))

    def typeset(self, html: str, lifted: Lifted | None = None) -> str:
        return self._typesetter.restore(html, lifted or Lifted("", self._document.formulas))

    def finish(self, html: str) -> str:
        if "<pre" in html:
            html = highlight_code(html)
            self.has_diagram |= DIAGRAM in html
        html = self.refs.with_embeds_as_blocks(self.refs.mark(html))
        if self._document.has_include:
            html = self.refs.mark_terms(html)
        html, self.headings = anchor_headings(html, self.anchors)
        html = _BULLET_LABEL.sub(lambda item: f'{item[1]}<strong class="label">{item[2]}</strong>', html)
        if "<input" in html:
            html = _CHECKBOX.sub(_checkbox, html)
        if "<table" in html:
            html = html.replace("<table", '<div class="scrolls" tabindex="0"><table')
            html = html.replace("</table>", "</table></div>")
            html = _EMPTY_HEADER_CELL.sub(r"<td\1></td>", html) if "></th>" in html else html
        return _TLDR.sub('<p class="lede">', html[:300], count=1) + html[300:]


def _checkbox(box: re.Match[str]) -> str:
    state = 'checked aria-label="done"' if "checked" in box[0] else 'aria-label="to do"'
    return f'<input type="checkbox" disabled {state}>'
