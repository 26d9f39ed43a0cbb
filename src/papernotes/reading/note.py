"""Reads Markdown files, each on its own: parse it, describe it, render its prose, and sum it up."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from papernotes.common.decoding import decode_leniently
from papernotes.common.paths import NOTEBOOK_FILE, SourcePath
from papernotes.common.problems import NoteError, PluginError, Problem, RefusalError, printable
from papernotes.facts.fields import Labels
from papernotes.facts.resolver import claims_in
from papernotes.markdown.document import Document
from papernotes.markdown.front_matter import FrontMatter, split_front_matter
from papernotes.markdown.tree import Transform
from papernotes.privacy.reasons import Reason, Withheld
from papernotes.project.settings import Keys, ReadingOptions
from papernotes.reading import private_marks
from papernotes.reading.aliases import aliases_of
from papernotes.reading.description import Description, describe
from papernotes.reading.header.lines import FirstLines, HeaderRule
from papernotes.reading.keys import date_problems, meaning_of_key
from papernotes.reading.model import Body, Note
from papernotes.reading.note_text import note_text
from papernotes.reading.notebooks import as_a_notebook, notebook_text
from papernotes.reading.own_fields import keys_seen, with_links_of_fields
from papernotes.reading.prose import tree_of, with_text
from papernotes.reading.role_evidence import read_role_evidence

_OPTS_IN = re.compile(r"""(?im)^[ \t"']*(?:(?:dg.?)?publish["']? *[:=]+|public::)[\s"'\[-]*(?:true|yes|y|on|1)\b""")
_NO_KEYS: Keys = {}


class _PrivateError(Exception):
    def __init__(self, withheld: Withheld, statements: list[private_marks.Statement]) -> None:
        self.withheld, self.opts_in = withheld, any(each.opts_in for each in statements)


class Parsed(NamedTuple):
    front: FrontMatter
    top: FirstLines
    statements: list[private_marks.Statement]


def read_notes(
    files: Mapping[SourcePath, bytes],
    keys: Mapping[SourcePath, Keys],
    options: ReadingOptions,
    *,
    drafts: bool = False,
    header_rules: Sequence[HeaderRule],
    transforms: Sequence[Transform],
) -> dict[SourcePath, tuple[Note, Body]]:
    """Read each file. A private one, or one with an error, comes back withheld: with nothing of its content."""
    labels, read = Labels(options.labels, options.fields), {}
    for path, data in files.items():
        given, lines = keys.get(path, {}), None
        try:
            if NOTEBOOK_FILE.search(path):
                text, given, lines = notebook_text(data, given)
                # Jupyter's Markdown is GitHub's, whatever the notes' is.
                parsed = parse(text, replace(options, markdown="github"), labels, given, drafts=drafts)
            else:
                parsed = parse(note_text(data), options, labels, given, drafts=drafts)
            note, body = _read(path, parsed, header_rules, transforms)
        except PluginError as error:
            raise RefusalError(f"{error} (while reading {printable(path)})") from None
        except RefusalError:
            raise
        except Exception as error:
            note, body = _withheld_note(path, data, error), Body()
        read[path] = as_a_notebook(note, lines) if lines else note, body
    return read


def _read(
    path: SourcePath, parsed: Parsed, header_rules: Sequence[HeaderRule], transforms: Sequence[Transform]
) -> tuple[Note, Body]:
    front, top, _ = parsed
    about = describe(path, front, top, header_rules)
    labels, details = about.header.card(about.facts)
    note, tree = _without_text(path, parsed, about), tree_of(top.document, about, details)
    for transform in transforms:
        transform(tree)
    note, body = with_text(note, about, tree, labels)
    if top.labels.has_own:
        note = replace(note, refs=tuple(with_links_of_fields(note.refs, front, about.header, top)))
    return note, body


def parse(text: str, options: ReadingOptions, labels: Labels, keys: Keys = _NO_KEYS, *, drafts: bool) -> Parsed:
    """Parse a note, with the front matter that settings give it. Unless `drafts` is set, a private one raises."""
    front = split_front_matter(text).over(keys, partial(meaning_of_key, labels))
    statements = private_marks.in_front_matter(front)
    # A draft's text need not even be readable.
    if not drafts and (mark := private_marks.objection(statements, keys)) and mark.reason is Reason.MARKED:
        raise _PrivateError(mark, statements)
    top = FirstLines(Document(front.body, options, front.first_line), labels)
    # A mark counts even where it is kept out of sight.
    whole = Document(front.body, options, front.first_line, with_hidden=True) if top.document.has_hidden else None
    statements = [*private_marks.in_text(FirstLines(whole, labels) if whole else top), *statements]
    if not drafts and (mark := private_marks.objection(statements, keys)):
        raise _PrivateError(mark, statements)
    return Parsed(front, top, statements)


def _withheld_note(path: SourcePath, data: bytes, error: Exception) -> Note:
    if isinstance(error, _PrivateError):
        return Note(path, "withheld", withheld=error.withheld, opts_in=error.opts_in)
    # Were it the only note that opts in, its error must not publish all the others.
    opts_in = bool(_OPTS_IN.search(decode_leniently(data)))
    problems = (_problem_of(path, error),)
    return Note(path, "withheld", withheld=Withheld(Reason.BROKEN), opts_in=opts_in, problems=problems)


def _problem_of(path: SourcePath, error: Exception) -> Problem:
    match error:
        case NoteError():
            return Problem(path, error.line, "error", "unreadable", error.message, error.fix)
        case RecursionError():
            return Problem(path, 1, "error", "unreadable", "the text is nested too deeply to be read")
    message = f"this note could not be read, which is a fault in notes itself: {error!r}"
    return Problem(path, 1, "error", "unreadable", message, "please report it")


def _without_text(path: SourcePath, parsed: Parsed, about: Description) -> Note:
    """Make the note of what the rules found. What its tree tells is added once the transforms have run."""
    (front, top, said), (sections, entries, slots), has_own = parsed, about.listed, parsed.top.labels.has_own
    problems = dict.fromkeys([*front.problems, *date_problems(front, top.labels), *top.document.problems])
    return Note(
        path,
        about.kind,
        about.facts,
        tuple(about.claims),
        about.file_facts,
        tuple(claims_in(about.file_facts, "file name")),
        about.directives.addresses,
        about.directives.layout,
        aliases=aliases_of(path, front, top.document),
        sections=sections,
        entries=entries,
        slots=slots,
        denies_being_private=any(each.settles for each in said),
        opts_in=any(each.opts_in for each in said),
        evidence=replace(read_role_evidence(front, top, about.header, about.facts), is_list=about.is_list),
        keys=keys_seen(front, about.header, top, has_entries=bool(entries)) if has_own else (),
        problems=tuple(problem.in_file(path) for problem in problems),
    )
