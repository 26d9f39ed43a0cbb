"""Tables of papers, whose header says what each cell holds."""

import re
from itertools import chain

from papernotes.facts.labels import Labels, is_link_word, label_key
from papernotes.reading.index.entry import EntryReader, may_be_note
from papernotes.reading.inline import find_links, plain
from papernotes.reading.metadata.claims import is_scholarly

TABLE_RULE = re.compile(r"[ \t>]*(?=.*\|)[|: \t]*-[-|: \t]*")

_CELL = re.compile(r"(?:\\.|\[\[[^\[\]]{1,300}\]\]|\$[^$\s][^$]{0,200}(?<!\s)\$|[^|])*\|")
_PAPER_FIELDS = {"authors", "venue", "year", "arxiv", "doi"}
_NAME_COLUMNS = {"name", "名称"}
_ROW_NUMBERS = {"#", "no", "no.", "序号"}


def cells(row: str) -> list[str]:
    row = row.strip(" \t>").removeprefix("|")
    closed = row if row.endswith("|") and not row.endswith("\\|") else row + " |"
    return [cell[:-1].strip().replace("\\|", "|") for cell in _CELL.findall(closed)]


class Table:
    def __init__(self, header: str, labels: Labels) -> None:
        self._labels = labels
        self.names = [plain(cell) for cell in cells(header)]
        self.fields = [labels.field(name) for name in self.names]
        # Beside a "Title" column, "Paper" holds the link.
        titles = [at for at, field in enumerate(self.fields) if field == "title"]
        titles.sort(key=lambda at: label_key(self.names[at]) in ("paper", "论文"))
        for at in titles[1:]:
            self.fields[at] = "link"
        self.lists_papers = "title" in self.fields and not _PAPER_FIELDS.isdisjoint(self.fields)

    def read_row(self, row: str) -> EntryReader | None:
        values = cells(row)[: len(self.fields)]
        named = (at for at, value in enumerate(values) if self.fields[at] == "title")
        linked = (at for at, value in enumerate(values) if _links_a_paper(value))
        called = (at for at, name in enumerate(self.names[: len(values)]) if label_key(name) in _NAME_COLUMNS)
        main = next(chain(named, linked, called if ".md)" in row else ()), None)
        if main is None:
            return None
        reader = EntryReader(self._labels)
        reader.read_main(values[main])
        for at, value in enumerate(values):
            is_number = value.isdigit() and (self.fields[at] == "id" or label_key(self.names[at]) in _ROW_NUMBERS)
            if at != main and value and not is_number:
                leads_to_note = _leads_to_note(self.fields[at], value)
                reader.read_labelled("notes" if leads_to_note else self.fields[at], self.names[at], value)
        return reader


def _links_a_paper(cell: str) -> bool:
    return any(
        not is_link_word(link.label) and (may_be_note(link.url) or is_scholarly(link.url)) for link in find_links(cell)
    )


def _leads_to_note(field: str, cell: str) -> bool:
    """In a summary, a link with a name of its own leads to some other paper's note."""
    links = [link for link in find_links(cell) if may_be_note(link.url)]
    return bool(links) and (not field or (field in ("link", "summary") and is_link_word(links[0].label)))
