import json
import os
from pathlib import Path

import click
import msgspec

from papernotes.cli.options import source_argument
from papernotes.cli.report import left_out, print_left_out, print_opt_in, print_problems, tally
from papernotes.common.problems import Problem
from papernotes.project.folder import open_project

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


@click.command("check")
@source_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="`github` annotates a workflow run.",
)
def command(source: Path, form: str) -> None:
    """Report every problem, and every note left out.

    It writes nothing in SOURCE.

    \b
    Example:
      notes check my-papers --format json
    """
    from papernotes.pipeline.build import check

    project = open_project(source)
    problems, gate = check(project)
    if form == "json":
        click.echo(json.dumps([msgspec.structs.asdict(problem) for problem in problems], indent=1))
    elif form == "github":
        for problem in problems:
            click.echo(_annotation(problem, source))
    else:
        print_left_out(gate, project.prefix)
        print_opt_in(gate)
        print_problems(problems, capped=False)
        click.echo(", ".join(filter(None, [tally(problems) or "No problems", left_out(gate)])) + ".")
    if problems:
        raise SystemExit(1)


def _annotation(problem: Problem, source: Path) -> str:
    """GitHub looks for the file from the repository's root, where a workflow runs."""
    file, here = source.resolve() / problem.path, Path(os.path.realpath("."))
    path = file.relative_to(here).as_posix() if file.is_relative_to(here) else problem.path
    message = "; ".join(filter(None, [problem.message, problem.fix]))
    place = f"file={path.translate(_IN_A_PROPERTY)},line={problem.line},title={problem.kind}"
    return f"::{problem.severity} {place}::{message.translate(_IN_A_MESSAGE)}"
