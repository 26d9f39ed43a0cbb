from functools import partial
from pathlib import Path

import click

from papernotes.cli.options import FILE, FOLDER, project_of_note
from papernotes.cli.report import echo


@click.command("figure")
@click.argument("note")
@click.argument("number", nargs=-1, metavar="[table] NUMBER")
@click.option("--pdf", type=FILE, help="The paper, if not the PDF that the note links to, or arXiv's.")
@click.option("--section", default="", metavar="HEADING", help="Put it under this heading, not at the note's end.")
@click.option("--page", type=click.IntRange(1), metavar="N", help="The PDF's page, if two figures have one number.")
@click.option("--list", "only_list", is_flag=True, help="Show the paper's captions, and change nothing.")
@click.option("--source", "-s", type=FOLDER, help="The collection, if it can't be told from NOTE's place.")
def command(
    note: str,
    number: tuple[str, ...],
    pdf: Path | None,
    section: str,
    page: int | None,
    only_list: bool,
    source: Path | None,
) -> None:
    """Add a figure or a table from the paper's PDF to the note.

    NOTE is the note's path, id, title or citation key.

    A draft needs its path. NUMBER is like 2, A1 or 3.2, but not 7(a). The PDF is the first of: --pdf, the note's own,
    the only one that it links to or has in its folder, arXiv's, and the paper's link. The image is a PNG, up to 1,248
    pixels wide.

    \b
    Example:
      notes figure papers/A1.md 2
      notes figure A1 table 1 --section Results
      notes figure A1 --list --pdf kites.pdf
    """
    from papernotes.authoring.figure.adding import add_figure, list_figures
    from papernotes.authoring.figure.captions import label_asked
    from papernotes.authoring.figure.obtaining import pdf_of
    from papernotes.authoring.figure.target import find_target, open_target

    label = label_asked(" ".join(number))
    if only_list and number:
        raise click.UsageError("give a number or --list, not both")
    if not only_list and not label:
        raise click.UsageError("say which figure, as in `2` or `table 1`; --list shows them")
    tell = partial(echo, err=True)
    project = project_of_note(note, source)
    if label:
        with open_target(project, note, section) as target:
            echo(add_figure(target, pdf_of(target, pdf, tell), label, page, tell))
    else:
        for line in list_figures(pdf_of(find_target(project, note, section), pdf, tell), page):
            echo(line)
