"""Decides what each file is, by the first of a few named rules that applies."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from papernotes.catalogue.roles.evidence import (
    BY_ITS_NAME,
    LIKE_A_PAGE,
    is_in_a_folder_for_papers,
    is_titled,
    names_many_papers,
    sign_of_a_page,
)
from papernotes.catalogue.roles.surroundings import Surroundings
from papernotes.common.text import counted
from papernotes.facts.titles import is_named_by_its_folder, reads_as_a_title
from papernotes.reading.model import Note

Kind = Literal["paper", "digest", "index", "page"]
"""A digest has notes on several papers. Each is also a value of `type`."""


class Role(NamedTuple):
    kind: Kind
    why: str
    """It continues the sentence "It is a page, since …"."""
    or_else: Kind | None = None
    """What another simple reading makes of the file, which is then a doubt."""


def role_of(note: Note, around: Surroundings) -> Role:
    return next(filter(None, (rule(note, around) for rule in RULES)))


def _by_its_type(note: Note, _: Surroundings) -> Role | None:
    kinds: dict[str, Kind] = {"paper": "paper", "page": "page", "index": "page" if note.kind == "paper" else "index"}
    kind = "digest" if note.parts and note.evidence.declared == "digest" else kinds.get(note.evidence.declared)
    return Role(kind, f"it says 'type: {note.evidence.declared}'") if kind else None


def _by_the_papers_setting(note: Note, around: Surroundings) -> Role | None:
    if around.is_chosen and not around.is_chosen(note.path):
        is_an_index = note.kind == "index" or note.evidence.is_list
        return Role("index" if is_an_index else "page", "the 'papers' setting leaves it out")
    if around.is_chosen and (note.parts or not around.heads_other_notes(note)):
        return Role("digest" if note.parts else "paper", "the 'papers' setting names it")
    return None


def _by_its_sections(note: Note, around: Surroundings) -> Role | None:
    if not note.parts:
        return None
    if note.kind == "index" and "/" not in note.path and len(around.sure) >= len(note.parts):
        return Role("index", "its sections name papers, but here notes have files of their own")
    return Role("digest", f"it has {counted(len(note.parts), 'section')} on a paper", "page" if around.sure else None)


def _as_a_readme(note: Note, around: Surroundings) -> Role | None:
    if note.kind != "index" or not around.heads_other_notes(note):
        return None
    is_prose = "/" in note.path and note.excerpt and not any(each.scholarly or each.targets for each in note.entries)
    return Role("index", "it is a readme", "paper" if is_prose else None)


def _as_a_list(note: Note, around: Surroundings) -> Role | None:
    if around.links.is_shared(note.path):
        return Role("page", "an index links to its sections for several papers")
    if not note.evidence.is_list:
        return None
    if said := sign_of_a_page(note):
        return Role("page", said)
    is_sure = names_many_papers(note) or note.path in around.lists_of_notes
    if not is_sure and is_titled(note) and around.is_among_notes(note):
        return Role("paper", "it is in bullets, but is named and placed as a note", "index")
    return Role("index", "it is mainly a list", None if is_sure else "paper")


def _as_part_of_the_site(note: Note, around: Surroundings) -> Role | None:
    if note.path in around.in_menu and not around.signs[note.path]:
        return Role("page", "it is in the menu")
    is_beside = around.has_jekyll_papers and note.path.startswith("_") and not note.path.startswith("_papers/")
    return Role("page", "this site keeps its papers in _papers/") if is_beside else None


def _as_a_second_file(note: Note, around: Surroundings) -> Role | None:
    main, is_unsure = around.main_note(note), not around.signs[note.path]
    return Role("page", f"the note on its paper is {main.path}", "paper" if is_unsure else None) if main else None


def _by_a_sign_of_a_page(note: Note, around: Surroundings) -> Role | None:
    said, sign = sign_of_a_page(note), around.signs[note.path]
    if not said:
        return None
    if sign and (around.is_among_notes(note) or not around.sure):
        return Role("paper", f"it {sign}", "page")
    if is_titled(note) and not around.sure and said != BY_ITS_NAME:
        return Role("paper", "it has a title like a paper's, and no other file names one", "page")
    is_unsure = (
        sign or said == LIKE_A_PAGE or "layout" in said or (is_titled(note) and not note.evidence.calls_itself_page)
    )
    return Role("page", said, "paper" if is_unsure else None)


def _by_a_sign_of_a_paper(note: Note, around: Surroundings) -> Role | None:
    return Role("paper", f"it {sign}") if (sign := around.signs[note.path]) else None


def _by_the_index(note: Note, around: Surroundings) -> Role | None:
    if not (place := around.listed.get(note.path)):
        return None
    titles = [note.title, *(entry.facts.title for _, entry in around.links.of(note.path))]
    return Role("paper", f"{place} lists it as a paper", None if any(map(reads_as_a_title, titles)) else "page")


def _as_empty(note: Note, around: Surroundings) -> Role | None:
    """A file with only a title, or one that an index links to, stands for a note that is yet to be written."""
    is_something = note.has_text or note.refs or note.claims or is_titled(note) or around.links.of(note.path)
    return None if is_something else Role("page", "it is empty")


def _as_a_lone_readme(note: Note, around: Surroundings) -> Role | None:
    has_a_papers_name = " " in note.path or reads_as_a_title(note.file_facts.title)
    if note.kind != "index" or around.notes_beside(note) or has_a_papers_name:
        return None
    return Role("index", "it is a folder's readme", "paper" if note.has_text else None)


def _by_its_title_and_place(note: Note, around: Surroundings) -> Role:
    """Nothing in the file or in an index tells, so this is a doubt unless no other note says more than its title."""
    notes_beside, is_in_place = around.notes_beside(note), is_in_a_folder_for_papers(note)
    is_apart = around.are_marked and not notes_beside
    if around.vaults.hold(note) and (is_apart or (notes_beside > 2 and not (is_titled(note) or is_in_place))):
        return Role("page", "in this vault, notes on papers say which paper, and it doesn't", "paper")
    if is_titled(note):
        stands_out = around.sure and not (around.links.of(note.path) or is_named_by_its_folder(note.path))
        return Role("paper", "it has a title like a paper's", "page" if stands_out or names_many_papers(note) else None)
    if is_apart and not (is_in_place or is_named_by_its_folder(note.path)):
        return Role("page", "its folder shows no sign of papers, where others do", "paper")
    return Role("paper", "nothing sets it apart from a note", "page")


RULES: tuple[Callable[[Note, Surroundings], Role | None], ...] = (
    # The author says so.
    _by_its_type,
    _by_the_papers_setting,
    # Its shape shows it.
    _by_its_sections,
    _as_a_readme,
    _as_a_list,
    # Its place, its words or an index show it.
    _as_part_of_the_site,
    _as_a_second_file,
    _by_a_sign_of_a_page,
    _by_a_sign_of_a_paper,
    _by_the_index,
    _as_empty,
    # These are guesses.
    _as_a_lone_readme,
    _by_its_title_and_place,
)


def in_role(note: Note, role: Role) -> Note:
    """Drop what was read from a file on the chance that it had another role."""
    evidence = replace(note.evidence, is_list=note.evidence.is_list and role.kind == "index")
    note = replace(note, evidence=evidence, parts=note.parts if role.kind == "digest" else ())
    if role.kind == "paper":
        return replace(note, kind="paper", sections=(), entries=())
    return replace(note, kind="page", entries=()) if note.kind == "paper" or evidence.declared == "page" else note
