from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from papernotes.cli.options import source_option
from papernotes.project.folder import open_project

if TYPE_CHECKING:
    from papernotes.authoring.placing import Choice


def category_options(function: Callable[..., None]) -> Callable[..., None]:
    known = click.option(
        "--category", "-c", default="", metavar="NAME", help="A category's name, letter or Parent/Child."
    )
    new = click.option("--new-category", default="", metavar="NAME", help="Start a category of this name.")
    return known(new(function))


def chosen(category: str, new_category: str) -> "Choice":
    from papernotes.authoring.placing import Choice

    if category and new_category:
        raise click.UsageError("give --category or --new-category, not both")
    return Choice(category or new_category, is_new=bool(new_category))


@click.command("new")
@click.argument("paper", nargs=-1, required=True, metavar="ARXIV_ID|DOI|URL|INDEX_ID|KEY|TITLE")
@category_options
@source_option
def command(paper: tuple[str, ...], category: str, new_category: str, source: Path) -> None:
    """Start a note, and file it in the index.

    \b
    Example:
      notes new 1706.03762 --category A
      notes new B2
      notes new roeFast2019
      notes new "Fast Kites" --new-category Tracking
    """
    from papernotes.authoring.new import new_note

    for line in new_note(open_project(source), " ".join(paper), chosen(category, new_category)):
        click.echo(line)
