"""Turns a described note into its page's HTML, and into what the collection needs to know of its text."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from papernotes.common.identifiers import is_web_address, mentions
from papernotes.facts.model import Facts
from papernotes.markdown.document import Document
from papernotes.markdown.inlines import nodes_of_phrase
from papernotes.markdown.math.scanner import lift_from_text
from papernotes.markdown.math.typesetter import Typesetter
from papernotes.markdown.model import Ref
from papernotes.markdown.refs import numbered_refs, sentence_around
from papernotes.markdown.transforms.code import is_diagram
from papernotes.markdown.transforms.headings import Anchors, labelled_headings
from papernotes.markdown.tree import Node, Tree
from papernotes.markdown.writer import text_of, write
from papernotes.reading import summary
from papernotes.reading.description import Description
from papernotes.reading.digest_notes import parts_of
from papernotes.reading.header.lines import HeaderStatement
from papernotes.reading.model import Body, Detail, Heading, Note

_ENTRIES_OF_A_MERE_LIST = 50
_LONGEST_BLANK_NOTE = 3000
_MOST_MENTIONS = 1000


def tree_of(document: Document, about: Description, statements: Sequence[HeaderStatement]) -> Tree:
    """Return the note's text without its header, but for these statements of that, which say more than the facts."""
    details = [
        Node(
            "detail",
            nodes_of_phrase(each.said.value),
            {"field": each.said.field, "label": each.said.label},
            line=each.line,
        )
        for each in statements
    ]
    tree = Tree(Node("root", [*details, *document.take_nodes(about.header.rows)]), document, about.header.title)
    for claim in about.claims:
        if claim.field == "title" and claim.value == about.facts.title and "$" in about.facts.title:
            typesetter = Typesetter(document.options.macros, document.hidden_definitions)
            typesetter.typeset(lift_from_text(about.facts.title, claim.line).formulas)
            for line, message in typesetter.problems:
                tree.warn(line, message, kind="math")
    return tree


def with_text(note: Note, about: Description, tree: Tree, labels: dict[str, str]) -> tuple[Note, Body]:
    """Write the finished tree, and add to the note what its text tells."""
    facts, root, may_be_home = note.facts, tree.root, note.kind == "index" and "/" not in note.path
    is_mere_list = about.is_list and len(note.entries) >= _ENTRIES_OF_A_MERE_LIST
    refs = [*numbered_refs(tree, with_sentences=not (may_be_home or is_mere_list)), *_links_of_the_header(about)]
    words = text_of([root])
    refs += _mentions(tree, words, facts) if not about.is_list else ()
    parts = tuple(parts_of(note.path, about, tree, words))
    title_anchor = Anchors().take(tree.title) if tree.title else ""
    details, prose = tree.of("detail"), [node for node in root.children if node.kind != "detail"]
    says_more = (
        facts.summary or len(words) > _LONGEST_BLANK_NOTE or any(not each.attributes["field"] for each in details)
    )
    note = replace(
        note,
        refs=tuple(refs),
        anchors="\n".join([title_anchor, *(node.attributes["id"] for node in tree.having("id"))]),
        labels=tree.labels,
        excerpt=summary.excerpt(summary.paragraphs_in(prose), facts.title),
        lang=about.directives.lang or summary.language(words or facts.title),
        has_diagram=any(map(is_diagram, tree.of("pre"))),
        text_length=len(words),
        formulas=len(tree.of("formula")),
        evidence=replace(note.evidence, is_blank=not says_more and summary.is_blank(prose)),
        parts=parts,
        problems=(
            *note.problems,
            *(each.in_file(note.path) for each in dict.fromkeys(tree.problems)),
        ),
    )
    headings = labelled_headings(tree, with_citations=True)
    body = Body(
        write(prose),
        tuple(Detail(each.attributes["field"], each.attributes["label"], write(each.children)) for each in details),
        tuple(Heading(int(node.kind[1]), node.attributes.get("id", ""), write(label)) for node, label in headings),
        title_anchor,
        labels,
        about.directives.extra,
        words,
    )
    tree.close()
    return note, replace(body, packed_nodes=msgpack.encode(prose)) if _may_have_rows(note) else body


def _may_have_rows(note: Note) -> bool:
    return (note.kind == "index" and "/" not in note.path) or bool(note.entries and not note.parts)


def _links_of_the_header(about: Description) -> Iterator[Ref]:
    for claim in about.claims:
        if isinstance(claim.value, tuple) and claim.field == "links" and not is_web_address(claim.value[1]):
            yield Ref.to(claim.value[1], claim.line)


def _mentions(tree: Tree, words: str, facts: Facts) -> Iterator[Ref]:
    named = list(dict.fromkeys(paper for paper, _ in mentions(words) if paper not in (facts.arxiv, facts.doi.lower())))
    texts: Sequence[Node] = tree.texts_with(".") if named else ()
    lowered = [(node, node.text.lower()) for node in texts if not node.inside("detail")]
    for paper in named[:_MOST_MENTIONS]:
        node, at = next(((node, lower.index(paper)) for node, lower in lowered if paper in lower), (None, 0))
        yield Ref("mention", paper, 0, sentence_around(node, (at, at + len(paper))) if node else "")
