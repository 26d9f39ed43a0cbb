"""`notes review`: what was understood of a collection, and the questions that are still open."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.categories.categories import walk
from papernotes.common.doubts import Answer, Doubt, Setting, largest_first
from papernotes.common.text import counted
from papernotes.pipeline.opting_in import is_settled
from papernotes.privacy.names import doubtful_part
from papernotes.privacy.reasons import DOUBTS, Reason
from papernotes.project.folder import Project

_EXAMPLES = 3


def overview(catalogue: Catalogue) -> Iterator[str]:
    """Yield the lines that say what the site will have, and what it won't."""
    noted = [f"{paper.facts.title}  ({paper.note.path})" for paper in catalogue.papers if paper.note]
    listed = [paper.facts.title for paper in catalogue.papers if not paper.note]
    names = [f"{each.name} ({len(each.all_papers())})" for each in catalogue.categories]
    pages = [path for path, role in catalogue.roles.items() if role.kind == "page"]
    unread = sum(not paper.is_read for paper in catalogue.papers if paper.note)
    yield f"{counted(len(noted), 'paper')} with a note" + f" ({unread:,} empty or unread)" * bool(unread)
    yield from (f"  {line}" for line in spread(noted))
    if listed:
        yield f"{counted(len(listed), 'paper')} listed without a note"
        yield from (f"  {line}" for line in spread(listed, 2))
    below = sum(1 for _ in walk(catalogue.categories)) - len(names)
    listing = f": {', '.join(names)}" * bool(names) + f", and {below:,} inside those" * bool(below)
    yield counted(len(names) + below, "category", "categories") + listing
    yield counted(len(pages), "plain page") + (f": {', '.join(spread(pages))}" if pages else "")
    yield from _left_out(catalogue)


def _left_out(catalogue: Catalogue) -> Iterator[str]:
    reasons = {path: withheld.reason for path, withheld in catalogue.gate.notes_left_out.items()}
    examples = {reason: path for path, reason in reversed(reasons.items())}
    yield f"{counted(len(reasons), 'note')} left out" if reasons else "No note is left out: all of these are public"
    for reason, count in Counter(reasons.values()).most_common():
        yield f"  {examples[reason]} {reason.value}" + (f" (and {count - 1:,} more)" if count > 1 else "")
    if set(reasons.values()) - {Reason.IGNORED}:
        yield "  A public repository shows these to everyone. Keep yours private, or have git ignore them."


def spread(lines: Sequence[str], most: int = _EXAMPLES) -> Sequence[str]:
    """Take a few lines from all over a list, since its first ones are often alike."""
    return lines if len(lines) <= most else [lines[at * (len(lines) - 1) // (most - 1)] for at in range(most)]


def open_questions(project: Project, catalogue: Catalogue) -> list[Doubt]:
    """List the doubts, with the one that decides which notes are public at all first, and then the categories."""
    is_unsettled = catalogue.gate.is_opt_in and not is_settled(project)
    first = [_what_to_publish(catalogue)] if is_unsettled else []
    filing = catalogue.join.filing
    last = [] if filing.is_doubtful else filing.question()  # If doubtful, it is among the catalogue's doubts.
    return [*first, *largest_first([*_about_privacy(catalogue), *catalogue.doubts]), *last]


def _what_to_publish(catalogue: Catalogue) -> Doubt:
    unmarked = [path for path, each in catalogue.gate.notes_left_out.items() if each.reason is Reason.NOT_OPTED_IN]
    answers = [
        Answer(f"only the {len(catalogue.notes):,} with 'publish: true'", [Setting("publish", "marked")]),
        Answer(f"also the {len(unmarked):,} without that mark", [Setting("publish", "all")]),
    ]
    return Doubt("Which notes are public?", unmarked, answers, unmarked)


def _about_privacy(catalogue: Catalogue) -> Iterator[Doubt]:
    left_out = catalogue.gate.notes_left_out
    in_folder = defaultdict(list)
    for path in (path for path, withheld in left_out.items() if withheld.reason in DOUBTS):
        named = doubtful_part(path)
        in_folder[named if named.endswith("/") else path[: path.rfind("/") + 1]].append(path)
    for folder, paths in in_folder.items():
        # An answer for a whole folder must reach no note that the question didn't count.
        is_whole = doubtful_part(paths[0]) == folder and not any(path.startswith(folder) for path in catalogue.notes)
        patterns = [folder] if folder and is_whole else paths
        answers = [
            Answer("keep private", [Setting("draft", True, each) for each in patterns]),
            Answer("publish", [Setting("draft", False, each) for each in patterns]),
        ]
        question = f"Is {paths[0]} private?" if len(paths) == 1 else f"Are these {len(paths):,} notes private?"
        examples = [f"{path} {left_out[path]}" for path in paths]
        yield Doubt(question, paths, answers, examples, may_differ_by_file=True)
