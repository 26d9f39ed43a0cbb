import re
import shutil
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from papernotes.cli.options import source_argument
from papernotes.common.doubts import Doubt, Setting
from papernotes.common.problems import printable
from papernotes.common.text import counted, shorten_to_width
from papernotes.project.folder import open_project
from papernotes.project.settings import FILE_NAME

_MOST_QUESTIONS = 5
_EXAMPLES = 5
_ROWS_AN_EXAMPLE = 5
_ROWS_OF_A_FINDING = 2


@click.command("review")
@source_argument
def command(source: Path) -> None:
    """Show what was understood, and ask about what is unclear.

    The answers go into notes.toml. Without a terminal, it prints the lines to paste and changes nothing.

    Open questions on papers, titles and categories never fail --strict.

    \b
    Example:
      notes review my-papers
    """
    review(source)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def review(source: Path) -> None:
    from papernotes.authoring.review import open_questions, overview
    from papernotes.authoring.settings_file import write_settings
    from papernotes.pipeline.load import load_catalogue

    project = open_project(source)
    catalogue = load_catalogue(project)
    _show(before := list(overview(catalogue)), _ROWS_OF_A_FINDING)
    doubts, written = open_questions(project, catalogue), 0
    asked: list[Doubt] = []
    while doubts and len(asked) < _MOST_QUESTIONS:
        asked.append(doubt := doubts.pop(0))
        _pose(doubt)
        if not has_terminal():
            _print_lines_to_paste(doubt, project.prefix)
        elif settings := _ask(doubt):
            write_settings(project, settings)
            # One answer can settle other doubts, or raise them.
            project, written = open_project(source), written + 1
            catalogue = load_catalogue(project)
            doubts = [each for each in open_questions(project, catalogue) if not any(map(each.repeats, asked))]
    click.echo()
    if written and (after := list(overview(catalogue))) != before:
        _show([*after, ""], _ROWS_OF_A_FINDING)
    if written:
        click.echo(f"Wrote {counted(written, 'answer')} in {FILE_NAME}; commit it.")
    if doubts:
        click.echo(f"{counted(len(doubts), 'smaller question')} can wait for the next `notes review`.")
    elif not asked:
        click.echo("There are no questions.")


def _show(lines: Iterable[str], rows_each: int = 1) -> None:
    width = shutil.get_terminal_size().columns * rows_each - 1
    for line in map(printable, lines):
        click.echo(shorten_to_width(line, width) if has_terminal() else line)


def _pose(doubt: Doubt) -> None:
    from papernotes.authoring.review import spread

    click.secho(f"\n{printable(doubt.question)}", bold=True)
    _show((f"    {line}" for line in spread(doubt.examples, _EXAMPLES)), _ROWS_AN_EXAMPLE)
    if len(doubt.examples) > _EXAMPLES:
        click.echo(f"    … and {len(doubt.examples) - _EXAMPLES:,} more")


def _print_lines_to_paste(doubt: Doubt, prefix: str) -> None:
    for number, answer in enumerate(doubt.answers, 1):
        place = "end" if answer.settings[0].files else "top"
        click.echo(f"  {number}. {answer.meaning}{' (as now)' * (number == 1)}; at the {place} of {FILE_NAME}:")
        _show(f"       {line}" for setting in answer.settings for line in setting.lines(prefix))


def _ask(doubt: Doubt) -> list[Setting]:
    """Return the settings of the answer, which are none if the question is skipped."""
    answers = {str(number): answer for number, answer in enumerate(doubt.answers, 1)}
    for number, answer in answers.items():
        click.echo(f"  {number}. {answer.meaning}{' (as now)' * (number == '1')}")
    keys = [*answers, "s"]
    if doubt.may_differ_by_file and len(doubt.paths) > 1:
        click.echo("  e. it differs by file: choose from a list")
        keys.append("e")
    if titles := [each for each in doubt.answers[-1].settings if each.key == "title"]:
        click.echo("  t. neither: type the titles")
        keys.append("t")
    choices = click.Choice(keys, case_sensitive=False)
    chosen = click.prompt("Choose one, or s to skip", default="1", type=choices, show_choices=False)
    if chosen == "e":
        return _ask_by_file(doubt)
    if chosen == "t":
        typed = (click.prompt(f"{printable(each.files)}, or Enter to skip", "", show_default=False) for each in titles)
        return [each._replace(value=title) for each, title in zip(titles, typed, strict=True) if title.strip()]
    return list(answers[chosen].settings) if chosen in answers else []


def _ask_by_file(doubt: Doubt) -> list[Setting]:
    """Ask which files take each of the other answers. The rest stay as they are."""
    _show((f"  {number:>3}. {example}" for number, example in enumerate(doubt.examples, 1)), _ROWS_AN_EXAMPLE)
    chosen = dict.fromkeys(doubt.paths, doubt.answers[0])
    for answer in doubt.answers[1:]:
        question = f'Which take the answer "{answer.meaning}"? Give numbers such as 1 3-5, or none'
        numbers = click.prompt(question, "", show_default=False, value_proc=partial(_numbers, len(chosen)))
        chosen |= {doubt.paths[number - 1]: answer for number in numbers}
    return list(dict.fromkeys(doubt.setting_for(path, answer) for path, answer in chosen.items()))


def _numbers(most: int, typed: str) -> list[int]:
    numbers: list[int] = []
    for part in typed.lower().replace(",", " ").replace("none", "").split():
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= most:
            raise click.BadParameter(f"'{printable(part)}' is no number from 1 to {most}, and no range of them")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
    return numbers
