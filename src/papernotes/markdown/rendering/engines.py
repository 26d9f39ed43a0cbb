"""An engine is one function from Markdown to HTML. Everything before and after it is shared."""

from collections.abc import Callable
from functools import cache

import comrak
import msgspec

from papernotes.common import limits
from papernotes.common.patterns import regex
from papernotes.common.problems import NoteError, RefusalError
from papernotes.markdown.options import MarkdownOptions

Engine = Callable[[str], str]

_GITHUB_EXTENSIONS = (
    "table", "strikethrough", "autolink", "tasklist", "footnotes", "description_lists", "shortcodes"
)  # fmt: skip
_BETWEEN_PARAGRAPHS = regex(r"\n(?=[ \t]*(?:\n|[-*+|] |\d+\. |</?t[rd]))")
_HOLD_HEADINGS = ("blockquote", "li", "dd")
_RAW_HTML = regex(r"<(?!br ?/?>|!---->)[/!?]?[A-Za-z]*+")


def engine_for(options: MarkdownOptions) -> Engine:
    if options.markdown == "github":
        return _github()
    return _python_markdown(options.extensions, msgspec.json.encode(options.extension_options))


def split_at_raw_html(html: str, markdown: str, options: MarkdownOptions) -> tuple[str, str]:
    """Whole sections of comrak's own tags, and the rest. Sanitising costs more than parsing, and they need none.

    comrak copies raw HTML as it is, and escapes the `<` of code, of an `<address>` and of `a < b`.
    Even a lone `<` counts, since taking a marker or an empty comment from behind it could make a tag.
    """
    if options.markdown != "github":
        return "", html
    typed = set(_RAW_HTML.findall(markdown)) if "<" in markdown else None
    if not typed or not (raw := typed.intersection(_RAW_HTML.findall(html))):
        return html, ""
    own = html[: html.rfind("\n<h", 0, min(map(html.find, raw))) + 1]
    is_whole = all(own.count(f"<{name}") == own.count(f"</{name}>") for name in _HOLD_HEADINGS)
    return (own, html[len(own) :]) if is_whole else ("", html)


@cache
def _github() -> Engine:
    extensions, rendering = comrak.ExtensionOptions(), comrak.RenderOptions()
    for name in _GITHUB_EXTENSIONS:
        setattr(extensions, name, True)
    rendering.unsafe_ = True
    return lambda text: comrak.render_markdown(text, extension_options=extensions, render_options=rendering)


@cache
def _python_markdown(extensions: tuple[str, ...], options_json: bytes) -> Engine:
    import markdown

    # Highlighting and the contents list are ours with every engine.
    wanted = [name for name in extensions if name.rpartition(".")[2] not in ("codehilite", "toc")]
    try:
        converter = markdown.Markdown(extensions=wanted, extension_configs=msgspec.json.decode(options_json))
    except (ImportError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise RefusalError(
            f"notes.toml:1: error: a Markdown extension can't be loaded: {error}; install it, or mend 'extensions'"
        ) from None

    def convert(text: str) -> str:
        _check_marks(text)
        return converter.reset().convert(text)

    return convert


def _check_marks(text: str) -> None:
    """Python-Markdown's time grows with the square of the marks in one paragraph."""
    line = 1
    for paragraph in _BETWEEN_PARAGRAPHS.split(text):
        if sum(map(paragraph.count, "[`*_<")) > limits.PYTHON_MARKDOWN_MARKS:
            message = (
                f"a paragraph is over Python-Markdown's limit of {limits.PYTHON_MARKDOWN_MARKS:,} marks like [ and *"
            )
            raise NoteError(line, message, "split it")
        line += paragraph.count("\n") + 1
