"""Tables of papers, whose head says what each cell holds."""

from collections.abc import Sequence
from itertools import chain

from papernotes.facts.fields import Labels
from papernotes.facts.links import is_scholarly
from papernotes.facts.vocabulary import is_link_word, label_key
from papernotes.markdown.phrase import Phrase
from papernotes.reading.index.entry import labelled_parts, main_parts
from papernotes.reading.index.extras import may_be_note
from papernotes.reading.index.parts import Part
from papernotes.reading.labelled import Labelled

_PAPER_FIELDS = {"authors", "venue", "year", "arxiv", "doi"}
_NAME_COLUMNS = {"name", "名称"}
_ROW_NUMBERS = {"#", "no", "no.", "序号"}


class Table:
    def __init__(self, head: Sequence[Phrase], labels: Labels) -> None:
        self.names = [cell.plain for cell in head]
        self.fields = [labels.field(name) for name in self.names]
        # Beside a "Title" column, "Paper" holds the link.
        titles = [at for at, field in enumerate(self.fields) if field == "title"]
        titles.sort(key=lambda at: label_key(self.names[at]) in ("paper", "论文"))
        for at in titles[1:]:
            self.fields[at] = "link"
        self.lists_papers = "title" in self.fields and not _PAPER_FIELDS.isdisjoint(self.fields)

    def title_column(self, cells: Sequence[Phrase]) -> int | None:
        named = (at for at, field in enumerate(self.fields) if field == "title")
        linked = (at for at, cell in enumerate(cells) if _links_a_paper(cell))
        called = (at for at, name in enumerate(self.names) if label_key(name) in _NAME_COLUMNS)
        has_note = any(link.url.endswith(".md") for cell in cells for link in cell.links)
        return next(chain(named, linked, called if has_note else ()), None)

    def parts(self, cells: Sequence[Phrase]) -> list[Part]:
        """None for a row that names no paper."""
        if (main := self.title_column(cells)) is None:
            return []
        parts = list(main_parts(cells[main]))
        for at, (field, name, cell) in enumerate(zip(self.fields, self.names, cells, strict=False)):
            is_number = cell.text.isdigit() and (field == "id" or label_key(name) in _ROW_NUMBERS)
            if at != main and cell and not is_number:
                parts += labelled_parts(Labelled("notes" if _leads_to_note(field, cell) else field, name, cell))
        return parts


def _links_a_paper(cell: Phrase) -> bool:
    return any(
        not is_link_word(link.label) and (may_be_note(link.url) or is_scholarly(link.url)) for link in cell.links
    )


def _leads_to_note(field: str, cell: Phrase) -> bool:
    """In a summary, a link with a name of its own leads to some other paper's note."""
    links = [link for link in cell.links if may_be_note(link.url)]
    return bool(links) and (not field or (field in ("link", "summary") and is_link_word(links[0].label)))
