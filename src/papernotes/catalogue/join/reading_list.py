"""Decides which of the entries that have no note are papers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from papernotes.catalogue.bibliography.library import Library
from papernotes.catalogue.model import Paper
from papernotes.common.doubts import Answer, Doubt, Setting
from papernotes.common.paths import SourcePath
from papernotes.facts.links import is_published, is_scholarly
from papernotes.facts.model import Facts
from papernotes.facts.titles import reads_as_a_title
from papernotes.reading.model import Entry, Note

_ANSWERS = {
    "cited": "those with authors, an id or a publisher's link",
    "all": "all of them",
    "none": "none: only notes count as papers",
}
_OF_A_REMARK = re.compile(r"^[^\w$\[(\"“]|^[a-z-]+(?::|$)|://| et al\.?$|[,，：。]$|\. [A-Z]|[\u3000-\u9fff]|.{200}")


class ReadingList:
    def __init__(self, setting: str | None, library: Library) -> None:
        self._setting, self._library = setting, library
        self.left_out: list[tuple[SourcePath, Entry]] = []
        """The entries that are no papers, each with its index. A new note may still be on one of them."""

    def choose(self, index: Note, entries: list[Entry], *, is_prose: bool) -> list[Entry]:
        """Return the entries that are papers. The bullets of prose, such as a digest or a book's cover, are none."""
        if self._setting == "all":
            return [entry for entry in entries if entry.scholarly or not entry.is_aside]
        chosen, cited = [], Counter(entry.run for entry in index.entries if entry.scholarly)
        others = Counter(entry.run for entry in entries if not entry.scholarly)
        for entry in (each for each in entries if not (each.is_aside or is_prose)):
            # A PDF may be slides, so it counts only in a list that mostly cites papers.
            is_a_pdf = is_scholarly(entry.facts.link) and cited[entry.run] > others[entry.run]
            if self._setting != "none" and (entry.scholarly or is_a_pdf or self._library.with_title_of(entry.facts)):
                chosen.append(entry)
            else:
                self.left_out.append((index.path, entry))
        return chosen

    def doubts(self, papers: Sequence[Paper]) -> Iterator[Doubt]:
        """Ask if an entry that reads as a title has no row, or if most rows don't read so."""
        listed = [paper for paper in papers if not (paper.note or paper.records)]
        odd = [(*paper.listings[0], "a paper") for paper in listed if _is_odd(paper.facts)]
        odd = odd if len(odd) * 2 >= len(listed) else []
        odd += [(path, entry, "only text") for path, entry in self.left_out if not _is_odd(entry.facts)]
        if odd and not self._setting:
            answers = [Answer(meaning, [Setting("reading_list", value)]) for value, meaning in _ANSWERS.items()]
            examples = [f"{entry.facts.title}  ({path}:{entry.line}, now {what})" for path, entry, what in odd]
            paths = list(dict.fromkeys(path for path, _, _ in odd))
            yield Doubt("Which of the entries without a note are papers?", paths, answers, examples)


def _is_odd(facts: Facts) -> bool:
    is_certain = facts.arxiv or facts.doi or is_published(facts.link)
    return bool(_OF_A_REMARK.search(facts.title)) or not (is_certain or reads_as_a_title(facts.title))
