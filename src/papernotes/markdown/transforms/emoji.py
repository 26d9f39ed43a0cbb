"""Shows GitHub's names for emoji, such as `:star:`, as the emoji."""

import re

from papernotes.markdown.tree import Tree

_NAME = re.compile(r":[+-]?[a-z0-9][a-z0-9_-]*+:")
# In the middle of a word the colons are a ratio's, as in `a:b::c:d`.
_NAME_OR_RATIO = re.compile(rf"(?P<ratio>[A-Za-z0-9](?:{_NAME.pattern})++(?=[A-Za-z0-9]))|{_NAME.pattern}")


def emoji(tree: Tree) -> None:
    for node in tree.texts_with(":") if tree.document.options.markdown == "github" else ():
        if _NAME.search(node.text) and not node.inside("code", "pre", "formula"):
            node.text = with_emoji(node.text)


def with_emoji(text: str) -> str:
    if not _NAME.search(text) or _is_an_address(text):
        return text
    # Its table takes as long to load as twenty notes to read, and most collections use none.
    from emoji import emojize

    return _NAME_OR_RATIO.sub(lambda name: name["ratio"] or emojize(name[0], language="alias"), text)


def _is_an_address(characters: str) -> bool:
    return "://" in characters and " " not in characters
