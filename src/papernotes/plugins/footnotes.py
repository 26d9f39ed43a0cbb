"""Footnotes, also inline: numbered in the order of their first use, and listed at the end, as GitHub does.

`static/js/reading/margin.js` moves them beside their marks.
"""

import re
from collections import Counter
from itertools import count
from urllib.parse import quote

from papernotes.plugins import Node, Plugin, Run, Tree, substitute, text

_PLAIN = r"[^\[\]\f]"
_INLINE = re.compile(rf"\^\[((?:{_PLAIN}|\[(?:{_PLAIN}|\[{_PLAIN}{{0,300}}+\]){{0,300}}+\]){{1,2000}}+)\]")
_SPACED_NAME = re.compile(r"\[\^([^\] \n]{0,100} [^\]\n]{0,100})\]:")
# Without one of these it is a layer's number, as in `W^[l-1]`, or a pattern, as in `^[a-z]`.
_WORDS = re.compile(r"[^\W\d_]{3}|[^\W\d_]\. |[\u3040-\ud7af\ufffc]")


def inline_footnotes(tree: Tree) -> None:
    """Pandoc's and Obsidian's `^[an aside]`. Python-Markdown numbers its own footnotes, so it has none of these."""
    notes: list[Node] = []
    taken = {note.attributes["name"].casefold() for note in tree.of("footnote")}
    free_names = (name for number in count(1) if (name := f"inline-{number}") not in taken)

    def mark(found: re.Match[str], run: Run) -> list[Node] | None:
        if not _WORDS.search(found[1]) or run.node_at(found.start() + 1).kind == "escaped":
            return None
        name, words = next(free_names), run.nodes(*found.span(1))
        notes.append(Node("footnote", [Node("p", words)], {"name": name}, line=words[0].line))
        return [Node("footnote-ref", text=name)]

    if tree.document.options.markdown == "github":
        substitute(tree, "^[", _INLINE, mark)
        tree.root.append(*notes)


def footnotes(tree: Tree) -> None:
    notes = {note.attributes["name"].casefold(): note for note in reversed(tree.of("footnote"))}
    uses: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    # The index doesn't know the order within a line.
    in_order = tree.root.walk() if tree.of("footnote-ref") else ()
    marks = [mark for mark in in_order if mark.kind == "footnote-ref" and not mark.inside("footnote")]
    for mark in marks:
        if not (note := notes.get(key := mark.text.casefold())):
            mark.replace(text(f"[^{mark.text}]"))
            continue
        if key not in numbers:
            numbers[key] = len(numbers) + 1
            marks += [node for node in note.walk() if node.kind == "footnote-ref"]
        uses[key] += 1
        name = quote(note.attributes["name"])
        attributes = {"href": f"#fn-{name}", "id": f"fnref-{name}{_suffix(uses[key])}", "data-footnote-ref": ""}
        mark.replace(Node("sup", [Node("a", [text(str(numbers[key]))], attributes)], {"class": "footnote-ref"}))
    if notes:
        _put_away(tree, numbers)
    if items := [_item(notes[key], number, uses[key]) for key, number in numbers.items()]:
        attributes = {"class": "footnotes", "data-footnotes": ""}
        tree.root.append(Node("section", [Node("ol", items)], attributes, line=items[0].line))


def _put_away(tree: Tree, used: dict[str, int]) -> None:
    """Take the definitions out of the text. To GitHub, one with a space in its name is none, and so is shown."""
    spaced = {name.strip() for name in _SPACED_NAME.findall(tree.document.source.text)}
    for note in tree.of("footnote"):
        if (name := note.attributes["name"]) in spaced and name.casefold() not in used and note.children:
            note.children[0].prepend(text(f"[^{name}]: "))
            note.replace(*note.children)
        else:
            note.remove()


def _item(note: Node, number: int, uses: int) -> Node:
    name = quote(note.attributes["name"])
    last = note.children[-1] if note.children and note.children[-1].kind == "p" else note
    for use in range(1, uses + 1):
        label = f"{number}{_suffix(use)}"
        attributes = {
            "href": f"#fnref-{name}{_suffix(use)}",
            "class": "footnote-backref",
            "data-footnote-backref": "",
            "data-footnote-backref-idx": label,
            "aria-label": f"Back to reference {label}",
        }
        again = [Node("sup", [text(str(use))], {"class": "footnote-ref"})] if use > 1 else []
        last.append(text(" "), Node("a", [text("↩"), *again], attributes))
    return Node("li", note.children, {"id": f"fn-{name}"}, line=note.line)


def _suffix(use: int) -> str:
    return f"-{use}" if use > 1 else ""


plugin = Plugin(transforms=[inline_footnotes, footnotes])
