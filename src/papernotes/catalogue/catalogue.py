"""The whole collection: its papers and categories, and what leads where."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from papernotes.catalogue.bibliography.bibliography import Bibliography
from papernotes.catalogue.bibliography.keys import citation_keys
from papernotes.catalogue.bibliography.library import Library
from papernotes.catalogue.bibliography.records import join_records, with_named_record
from papernotes.catalogue.bibliography.wording import reworded_text, work_of
from papernotes.catalogue.checks import duplicate_ids, housekeeping, shifted_ids
from papernotes.catalogue.join.identities import Identities
from papernotes.catalogue.join.join import Join
from papernotes.catalogue.join.several_notes import find_notes_on_one_paper, make_one_paper
from papernotes.catalogue.links.entry_links import EntryLinks
from papernotes.catalogue.links.files import Files, Found
from papernotes.catalogue.links.linker import Linker
from papernotes.catalogue.links.vaults import Vaults
from papernotes.catalogue.meetings import unclear_dates
from papernotes.catalogue.roles.doubts import doubts_about_roles
from papernotes.catalogue.roles.habits import with_habits
from papernotes.catalogue.roles.roles import in_role, role_of
from papernotes.catalogue.roles.surroundings import Surroundings
from papernotes.catalogue.title_doubts import doubts_about_titles
from papernotes.catalogue.titles import take_titles_from, with_bare_titles
from papernotes.common.doubts import Doubt, largest_first
from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.privacy.gate import Gate
from papernotes.privacy.reasons import Reason
from papernotes.project.settings import Settings
from papernotes.reading.model import Note, lines_of
from papernotes.storage.git_patterns import compile_patterns
from papernotes.storage.model import Repository, Tree

_ADVISED_OF_A_KIND = 30
_LONGEST_SURVEY = 200


class Catalogue:
    def __init__(
        self,
        tree: Tree,
        gate: Gate,
        notes: dict[SourcePath, Note],
        library: Library,
        repository: Repository | None,
        settings: Settings,
        prefix: str,
        *,
        thorough: bool,
    ) -> None:
        """`prefix` leads from the folder of the settings to the collection.

        Unless `thorough`, only the first broken links of each kind get a suggestion: a build prints no more.
        """
        self._thorough = thorough
        self._advised: Counter[str] = Counter()
        self.tree, self.gate, self.repository = tree, gate, repository
        self.files = Files(gate, notes, tree.files, repository)
        self._read_roles({path: note for path, note in notes.items() if gate.admits(path)}, library, settings, prefix)
        self.join = Join(self.notes, self.files, library, settings)
        self.home, self.papers, self.paper_of = self.join.home, self.join.papers, self.join.paper_of
        self.categories = self.join.categories.top
        of_records = join_records(self.papers, library, self.notes) if library else []
        if settings.titles in ("file", "index"):
            take_titles_from(settings.titles, self.papers, self.notes)
        groups = find_notes_on_one_paper(self.papers, library)
        keys_apart = citation_keys(self.papers) if groups else {}
        self.papers[:] = make_one_paper(groups, self.papers)
        self.doubts = largest_first(list(self._doubts(settings)))
        self.library, self.bibliography = library, Bibliography(self.papers, library, keys_apart)
        self.citation_keys = self.bibliography.keys
        self.identities = Identities(self.papers, library.are_apart)
        self.linker = Linker(self.files, self.notes, self.identities, self.vaults, self.bibliography)
        heard = (note for path, note in notes.items() if gate.admits(path) or _is_broken(path, tree, gate))
        self.problems = [problem for note in heard for problem in note.problems]
        self.problems += [*gate.doubts(), *duplicate_ids(self.papers), *shifted_ids(self.papers), *of_records]
        self.targets: dict[SourcePath, list[Found]] = {}
        """Where each ref of each note leads."""
        resolved = {path: [self.linker.resolve(note, ref) for ref in note.refs] for path, note in self.notes.items()}
        self.linker.public_files = {
            found.path for each in resolved.values() for found, _ in each if found.kind == "file"
        }
        for path, note in self.notes.items():
            has_guess = any(found.namesake for found, _ in resolved[path])
            self.targets[path], problems = self.resolve(note) if has_guess else self._reported(note, resolved[path])
            self.problems += problems

    def _read_roles(self, notes: dict[SourcePath, Note], library: Library, settings: Settings, prefix: str) -> None:
        self.vaults = Vaults(self.tree, notes, self.files)
        notes = {path: with_named_record(self.vaults.tagged(note), library) for path, note in notes.items()}
        links = EntryLinks(notes, self.files)
        notes = with_habits(notes)
        is_chosen = _chooser(settings.papers, prefix) if settings.papers else None
        around = Surroundings(notes, links, self.vaults, is_chosen, self._in_menu(settings, prefix))
        self.roles = {path: role_of(note, around) for path, note in notes.items()}
        self.notes = with_bare_titles({path: in_role(note, self.roles[path]) for path, note in notes.items()})

    def _doubts(self, settings: Settings) -> Iterator[Doubt]:
        titles = {path: note.title for path, note in self.notes.items()}
        titles |= {path: paper.facts.title for path, paper in self.paper_of.items()}
        yield from doubts_about_roles(titles, self.roles, self.tree.notes)
        yield from () if settings.titles else doubts_about_titles(self.papers)
        yield from self.join.reading_list.doubts(self.papers)
        yield from self.join.filing.question() if self.join.filing.is_doubtful else ()

    def _in_menu(self, settings: Settings, prefix: str) -> set[str]:
        return {self.files.find(link.url.removeprefix(prefix), "").path for link in settings.menu_links}

    def resolve(self, note: Note) -> tuple[list[Found], list[Problem]]:
        return self._reported(note, [self.linker.resolve(note, ref) for ref in note.refs])

    def _reported(self, note: Note, resolved: list[tuple[Found, Problem | None]]) -> tuple[list[Found], list[Problem]]:
        layout = self.join.layouts.get(note.path)
        entry_lines = {entry.line for entry in layout.entries if entry.targets} if layout else ()
        problems = []
        for found, written in resolved:
            if written:
                is_of_an_entry = written.kind == "broken-link" and written.line in entry_lines
                problem = _of_entry(written) if is_of_an_entry else written
                self._advised[problem.kind] += 1
                is_shown = self._thorough or self._advised[problem.kind] <= _ADVISED_OF_A_KIND
                problems.append(self.linker.advised(problem, found) if is_shown else problem)
        return [found for found, _ in resolved], problems

    def with_citations_worded(self, text: str, note: Note) -> str:
        """Replace the citation keys in a sentence of a note, so that it can be shown on another page."""
        if "@" not in text:
            return text
        refs = self.notes[note.path].refs if note.anchor else note.refs
        keys = {ref.target for ref in refs if ref.kind == "key" and ref.target in text}
        papers = {key: paper for key in keys if (paper := self.bibliography.find(key))}
        return reworded_text(text, {key: work_of(paper.facts).label for key, paper in papers.items()})

    def housekeeping(self) -> list[Problem]:
        return [*housekeeping(self.join), *unclear_dates(self.notes)]

    @cached_property
    def links(self) -> dict[SourcePath, dict[SourcePath, str]]:
        """Map each note to the others that it links to or mentions, with the sentence that does so.

        The entries of a readme, a book's outline or a very long list don't count: they are the index. A survey's do.
        """
        links: dict[SourcePath, dict[SourcePath, str]] = defaultdict(dict)
        for path, note in self.notes.items():
            if note.kind == "index" and not note.parts:
                continue
            is_index = note.kind == "index" or note is self.join.outline or len(note.entries) > _LONGEST_SURVEY
            listed = lines_of(entry for entry in note.entries if entry.targets) if is_index else set()
            for ref, found in zip(note.refs, self.targets[path], strict=True):
                if found.kind == "note" and found.path != path and ref.line not in listed and (ref.line or not listed):
                    links[path].setdefault(SourcePath(found.path), self.with_citations_worded(ref.sentence, note))
        return dict(links)

    @cached_property
    def backlinks(self) -> dict[SourcePath, dict[SourcePath, str]]:
        backlinks: dict[SourcePath, dict[SourcePath, str]] = defaultdict(dict)
        for source, targets in self.links.items():
            for target, sentence in targets.items():
                backlinks[target][source] = sentence
        return dict(backlinks)


def _chooser(patterns: Sequence[str], prefix: str) -> Callable[[str], bool]:
    """A pattern may start at the project's folder or at the collection's."""
    spec, _ = compile_patterns([pattern.removeprefix("./") for pattern in patterns])
    return lambda path: spec.match_file(path) or spec.match_file(prefix + path)


def _is_broken(path: SourcePath, tree: Tree, gate: Gate) -> bool:
    return gate.why_not(path).reason is Reason.BROKEN and path not in tree.untracked


def _of_entry(problem: Problem) -> Problem:
    return replace(problem, kind="dead-entry", message=f"this entry points nowhere: {problem.message}")
