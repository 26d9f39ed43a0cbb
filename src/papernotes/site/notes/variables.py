"""Makes the template variables that come from a note's own text."""

import re
from collections.abc import Callable
from functools import partial
from html import escape, unescape
from typing import Any, NamedTuple

from markupsafe import Markup

from papernotes.catalogue.bibliography.entries import bibtex_entry
from papernotes.common.identifiers import is_web_address
from papernotes.common.text import slug
from papernotes.facts.claims import OWN
from papernotes.facts.model import Link
from papernotes.facts.readers import split_tags
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.raw_html import nodes_of
from papernotes.markdown.runs import Run
from papernotes.markdown.tree import Node
from papernotes.markdown.writer import Filling, fill, text_of, write
from papernotes.reading.model import Body
from papernotes.site.pages import NotePage
from papernotes.site.theme.words import Words

_CITE_BUTTON = (
    '<div class="buttons" lang="{}"><button class="button cite needs-script" type="button"'
    ' data-bibtex="{}">{}</button></div>'
)
_LONGEST_VENUE_IN_PLACE = 80
_DEEPEST_IN_CONTENTS = 3


class _Heading(NamedTuple):
    level: int
    anchor: str
    html: str


def note_variables(
    page: NotePage, body: Body, root: str, words: Words, math: Callable[[str], Markup]
) -> dict[str, Any]:
    """Make a note's variables. A header line with the authors or the venue, and more, stands for that field."""
    facts = page.facts
    fields = {"authors": page.authors, "venue": [Link(facts.venue, page.venue_url)] if facts.venue else []}
    details, as_written, labels = [], {}, dict(body.labels)
    for detail in body.details:
        html = fill(detail.html, page.fillings.__getitem__)
        parts = fields.get(detail.field)
        says_all = parts and all(escape(part.label, quote=False) in html for part in parts)
        is_venue_line = len(html) <= _LONGEST_VENUE_IN_PLACE and str(facts.year or "") in html
        if parts and says_all and detail.field not in as_written and (detail.field == "authors" or is_venue_line):
            as_written[detail.field] = Markup(_linked(html, parts, root))
            labels[detail.field] = f"{labels.get(detail.field, '')} {detail.label}".strip()
        elif detail.field == "categories" and _is_among_the_tags(html, facts.tags):
            labels["categories"] = detail.label
        else:
            details.append({"field": detail.field, "label": detail.label, "html": Markup(html)})
    own = [
        {
            "field": OWN + label,
            "label": label,
            "html": _taken_from(details, label, items, root) or _listed(items, root, math),
        }
        for label, items in page.fields
    ]
    details += _other_facts(page)
    details += [{"field": field, "label": "", "html": math(text)} for field, text in page.asides if field != "heading"]
    buttons, headings = _cite_buttons(page, words), _headings(body, page.fillings)
    return {
        "content": _opening(page, math)
        + Markup(fill(body.html, page.fillings.__getitem__, lambda anchor: buttons.get(anchor, ""))),
        "details": details + own,
        "as_written": as_written,
        "headings": headings,
        "contents": _contents(headings),
        "title_anchor": body.title_anchor,
        "labels": labels,
        "meta": body.extra,
        "lang_of_words": Markup(' lang="{}"').format(words.lang) if words.lang != page.lang else "",
    }


def _opening(page: NotePage, math: Callable[[str], Markup]) -> Markup:
    """Give back a first heading that turned out to be no title."""
    return Markup("".join(f"<h2>{math(text)}</h2>" for field, text in page.asides if field == "heading"))


def _other_facts(page: NotePage) -> list[dict[str, Any]]:
    named = {label_key(label) for label, _ in page.fields}
    return [{"field": name, "label": "", "html": text} for name, text in page.facts.others.items() if name not in named]


def _taken_from(details: list[dict[str, Any]], label: str, items: list[Link], root: str) -> Markup:
    """Take the header line that gives a field, if there is one, and add the field's links to it."""
    for detail in details:
        if label_key(label) in (label_key(detail["label"]), label_key(detail["field"].removeprefix(OWN))):
            shown = text_of(nodes_of(detail["html"]))
            if all(item.label in shown or "$" in item.label for item in items):
                own = [item for item in items if not is_web_address(item.url)]
                details.remove(detail)
                return Markup(_linked(str(detail["html"]), own, root))
    return Markup()


def _listed(items: list[Link], root: str, math: Callable[[str], Markup]) -> Markup:
    link = Markup('<a href="{}">{}</a>')
    return Markup(", ").join(
        link.format(("" if is_web_address(item.url) else root) + item.url, math(item.label))
        if item.url
        else math(item.label)
        for item in items
    )


def _is_among_the_tags(html: str, tags: tuple[str, ...]) -> bool:
    """Tell whether a line's categories have become tags, as those that hardly repeat do."""
    return "<" not in html and set(map(slug, split_tags(unescape(html)))) <= set(map(slug, tags))


def contents_of(body: Body, fillings: list[Filling]) -> list[tuple[int, str, str]]:
    return list(_contents(_headings(body, fillings)))


def _headings(body: Body, fillings: list[Filling]) -> list[_Heading]:
    return [
        _Heading(each.level, each.anchor, fill(each.html, partial(_without_link, fillings))) for each in body.headings
    ]


def _contents(headings: list[_Heading]) -> list[_Heading]:
    return [heading for heading in headings if heading.level <= _DEEPEST_IN_CONTENTS]


def _without_link(fillings: list[Filling], number: int) -> Filling:
    words = fillings[number].reworded
    return Filling(escape(words), reworded=words)


def _cite_buttons(page: NotePage, words: Words) -> dict[str, str]:
    """Make a Cite button for each section that is a paper, by its anchor."""
    return {
        anchor: _CITE_BUTTON.format(*map(escape, (words.lang, bibtex_entry(facts, key), words.tr("Cite"))))
        for anchor, key, facts in page.parts
    }


def _linked(html: str, parts: list[Link], root: str) -> str:
    """Make a link of each part's label in a header line, unless the line has links or formulas of its own."""
    urls = {part.label: root + part.url for part in parts if part.url}
    line = Node("root", nodes_of(html))
    if not urls or any(node.kind in ("a", "math") for node in line.walk()):
        return html
    names = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, sorted(urls, key=len, reverse=True)))})(?![a-z])")
    for run in [Run(node) for node in line.walk() if node.children]:
        found = names.finditer(run.text)
        run.replace((*name.span(), [Node("a", run.nodes(*name.span()), {"href": urls[name[0]]})]) for name in found)
    return fill(write([line]), lambda _: Filling())
