"""Jekyll's tags: links become links, code a fence, an include its picture and words, and the rest is left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from papernotes.common.identifiers import is_web_address
from papernotes.common.paths import IMAGE_FILE, NOTE_FILE
from papernotes.common.problems import Problem
from papernotes.markdown.source import Edit, Source, fence_for

_TAG = re.compile(r"\{%-? *(include(?:_relative|_cached)?|raw|endraw|link|post_url)\b([^{}]{0,5000}?)-?%\}")
_HIGHLIGHT = re.compile(r"\{%-? *+(?:highlight ++(?P<language>[\w+#.-]++)[^{}\n%]{0,200}+|endhighlight *+-?)%\}")
_LOOP = re.compile(r"\{%-? for \w+ in site\.")
_RAW = re.compile(r"\{%-? *+(?:end)?raw *+-?%\}\n?")
_ARGUMENT = re.compile(r"""\s([\w-]++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(\S+))""")
_OF_THE_LOOK = re.compile(r"class|style|width|height|size|align|colou?r|icon|type|loading|zoom|border|layout")
_OF_WORDS = re.compile(r"content|text|caption|title|description|body|message|quote|summary|note|author|label")
_BEFORE_AN_ADDRESS = ("(", '="', "='", "]:", "}}", "/")


class Unliquid(Struct):
    source: Source
    has_include: bool = False
    """The included file may have defined links."""
    problems: Sequence[Problem] = ()


def with_highlights_as_fences(source: Source) -> Source:
    """Jekyll's `{% highlight python %}` at the start of a line opens code, if a tag closes it."""
    tags = [tag for tag in _HIGHLIGHT.finditer(source.text) if not (tag["language"] and source.code.at(tag.start()))]
    edits = []
    for opening, closing in pairwise(tags):
        indent = source.before(opening.start())
        if opening["language"] and not closing["language"] and not indent.strip(" \t>"):
            code = (
                _RAW.sub("", source.text[opening.end() : closing.start()]).rstrip(" \t").removesuffix(indent.rstrip())
            )
            fence = fence_for(code)
            code = code.lstrip(" \t") if code.lstrip(" \t").startswith("\n") else f"\n{indent}{code}"
            after = "" if source.text[closing.end() : closing.end() + 1] in ("", "\n") else f"\n{indent}"
            block = f"{fence}{opening['language']}{code.rstrip()}\n{indent}{fence}{after}"
            edits.append(Edit(opening.start(), closing.end(), block))
    return source.edited(edits)


def without_liquid(source: Source) -> Unliquid:
    tags, edits, problems = list(_live_tags(source)), [], []
    for tag in tags:
        before = source.before(tag.start())
        text, lost = (_link(tag, before), []) if tag[1] in ("link", "post_url") else _included(tag[2], before)
        edits.append(Edit(*tag.span(), text))
        if lost:
            message = f"only Jekyll can fill in this include, so '{', '.join(lost)}' is left out"
            problems.append(Problem.in_text(source.line_at(tag.start()), "include", message, "write it as Markdown"))
    return Unliquid(source.edited(edits), any(tag[1].startswith("include") for tag in tags), problems)


def loops_over_the_site(source: Source) -> bool:
    """Tell whether Jekyll would have made this page a list of others."""
    return bool(_LOOP.search(source.text))


def _live_tags(source: Source) -> Iterator[re.Match[str]]:
    is_raw = False
    for tag in _TAG.finditer(source.text):
        if (not is_raw or tag[1] == "endraw") and not source.code.at(tag.start()):
            is_raw = tag[1] == "raw"
            yield tag


def _included(arguments: str, before: str) -> tuple[str, list[str]]:
    """Return Markdown for an include's pictures and words, and the names of what else it would have shown."""
    figures, words, alt = [], [], ""
    lost = [file for file in arguments.split()[:1] if NOTE_FILE.search(file)]
    for name, double, single, variable in _ARGUMENT.findall(arguments):
        value = " ".join(re.sub(r"""\\(["'])""", r"\1", double or single).split())
        if IMAGE_FILE.search(value) and not _OF_WORDS.search(name):
            figures.append(value if "://" in value else "/" + value.lstrip("/"))
        elif name == "alt":
            alt = re.sub(r"[][]", r"\\\g<0>", value)
        elif _OF_THE_LOOK.search(name) or not (value or variable):
            continue
        elif value and (_OF_WORDS.search(name) or " " in value or not value.isascii() or is_web_address(value)):
            words.append(value)
        else:
            lost.append(name)
    shown = [f"![{alt}](<{figure}>)" for figure in figures] or [alt] * bool(alt)
    return (" " if before.strip() else f"\n\n{before}").join([*shown, *words]), lost


def _link(tag: re.Match[str], before: str) -> str:
    name, argument = tag[1], tag[2].strip()
    path = argument.strip("\"'").lstrip("/")
    address = ("" if before.endswith("/") else "/") + (path if name == "link" else f"_posts/{path}.md")
    address = address.replace(" ", "%20")
    return address if before.rstrip().endswith(_BEFORE_AN_ADDRESS) else f"[{path}]({address})"
