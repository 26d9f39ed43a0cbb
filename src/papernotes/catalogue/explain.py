"""Traces each field of a note to the file and line that gave it."""

from collections.abc import Iterator
from typing import NamedTuple

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.merge import Source, sources
from papernotes.catalogue.model import Paper
from papernotes.common.paths import SourcePath
from papernotes.facts.model import Facts
from papernotes.reading.model import Note

_FIELDS = ("id", "title", "authors", "venue", "year", "arxiv", "doi", "link", "date", "summary")
_DERIVED = {"year": "from the arXiv id", "link": "from the arXiv id or DOI"}
_KINDS = {"paper": "is a note on a paper", "page": "is a plain page", "index": "is an index"}


class Field(NamedTuple):
    name: str
    value: str
    path: str
    line: int
    form: str


def explain(catalogue: Catalogue, path: SourcePath) -> tuple[str, list[Field]]:
    note = catalogue.notes.get(path)
    if not note:
        errors = [f"line {each.line}: {each.message}" for each in catalogue.problems if each.path == path]
        why = "is not a Markdown file" if catalogue.gate.admits(path) else catalogue.gate.why_not(path)
        return f"is not published: it {why}{''.join(f' ({error})' for error in errors)}", []
    paper = catalogue.paper_of.get(path) or Paper(Facts(title=note.facts.title or note.file_facts.title), note)
    return _KINDS[note.kind], list(_fields(catalogue, paper, note))


def _fields(catalogue: Catalogue, paper: Paper, note: Note) -> Iterator[Field]:
    ranked = list(sources(paper))

    def field(name: str, shown: str, source: Source | None, origin_name: str) -> Field:
        if not source:
            return Field(name, shown, "", 0, _DERIVED.get(name, "derived"))
        line, form = (
            (source.line, source.form)
            if source.form
            else (note.origins[origin_name].line, note.origins[origin_name].form)
        )
        return Field(name, shown, source.path, line, form)

    facts = paper.facts
    for name in _FIELDS:
        stored = "date_as_written" if name == "date" and facts.date_as_written else name
        if value := getattr(facts, stored):
            source = next((each for each in ranked if getattr(each.facts, stored) == value), None)
            shown = (
                "; ".join([*value, *["et al."] * facts.et_al])
                if name == "authors"
                else str(getattr(facts, name) or value)
            )
            yield field(name, shown, source, stored)
    for tag in facts.tags:
        yield field("tag", tag, next(each for each in ranked if tag in each.facts.tags), "tags")
    for link in facts.links:
        yield field(
            "link", f"{link.label}: {link.url}", next(each for each in ranked if link in each.facts.links), "links"
        )
    if facts.bibtex:
        yield field("bibtex", facts.bibtex.partition(",")[0] + ", …}", ranked[0], "bibtex")
    listed_in = {path for path, _ in paper.listings}
    for category in paper.categories:
        name = " › ".join(each.name for each in category.lineage())
        if heading := next(((path, at) for path, at in category.headings if path in listed_in), None):
            line = catalogue.notes[heading[0]].sections[heading[1]].line if heading[1] >= 0 else 1
            yield Field("category", name, heading[0], line, "index heading")
        elif source := next((each for each in ranked if each.facts.categories), None):
            yield field("category", name, source, "categories")
        else:
            yield Field("category", name, note.path, 1, "folder")
