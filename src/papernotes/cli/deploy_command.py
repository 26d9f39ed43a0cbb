from collections import Counter
from pathlib import Path

import click

from papernotes.cli.options import base_url_option, source_argument
from papernotes.cli.report import print_opt_in, print_problems, progress_bar, summary
from papernotes.common.problems import RefusalError, printable
from papernotes.project.folder import open_project


@click.command("deploy")
@source_argument
@base_url_option
@click.option("--remote", default="origin", show_default=True, metavar="NAME", help="The git remote to push to.")
@click.option("--dry-run", is_flag=True, help="Build, say what would change, and push nothing.")
@click.option("--yes", "-y", is_flag=True, help="Replace a gh-pages that notes didn't write, without asking.")
def command(source: Path, base_url: str, remote: str, dry_run: bool, yes: bool) -> None:
    """Build the site, and push it to the gh-pages branch.

    It takes only the files that git tracks.

    \b
    Example:
      notes deploy my-papers --dry-run
    """
    from papernotes.authoring.pages.deploy import open_deployment, sources_of, untracked_files, untracked_settings
    from papernotes.pipeline.build import build

    project, branch = open_project(source), f"gh-pages on {remote}"
    with open_deployment(project, remote, base_url) as deployment:
        with progress_bar() as progress:
            built = build(project, deployment.site, base_url=deployment.base_url, tracked_only=True, progress=progress)
        outcome = built.outcome
        print_problems(outcome.problems, capped=True)
        untracked = untracked_files(built, project)
        _print_each("Left out, since git doesn't track it", untracked)
        _print_each("Applied, though git doesn't track it", untracked_settings(built, project))
        if untracked and not built.plan.views.catalogue.notes:
            raise RefusalError("error: git tracks no note to publish, so nothing was deployed; `git add` your notes")
        if outcome.has_errors:
            raise RefusalError("error: the build failed, so nothing was deployed")
        if outcome.too_large and deployment.is_on_github:
            raise RefusalError(printable(f"error: {outcome.too_large}; nothing was deployed"))
        click.echo(f"Built {summary(outcome)}.")
        print_opt_in(outcome.totals.unmarked)
        tree = deployment.store_site()
        changed = deployment.branch.changes(tree)
        changes = Counter(changed.values())
        files = f"{changes['A']:,} files added, {changes['M']:,} changed, {changes['D']:,} removed"
        is_ours = deployment.branch.is_ours()
        if not changes:
            click.echo(f"{branch} is up to date.")
        elif dry_run:
            # On a branch that isn't ours, a page of the same name held something else.
            new = {address for address, change in changed.items() if change == "A" or not is_ours}
            _print_each("Would become public", sources_of(new, built, project))
            click.echo(
                f"Would push to {branch}{'' if is_ours else ', which notes did not write, after asking'}: {files}."
            )
        else:
            if not (is_ours or yes):
                question = f"{branch} has files that notes didn't write. Replace them ({files})? Its history is kept."
                click.confirm(question, abort=True, err=True)
            deployment.push(tree)
            click.echo(f"Pushed to {branch}: {files}.")
        if not deployment.branch.tip and not dry_run:
            click.echo('Once, under Settings > Pages, set Source to "Deploy from a branch" and choose gh-pages.')
    unknown = f"unknown, since {remote} is not on GitHub; give --base-url for the feed and the sitemap"
    click.echo(f"Address: {deployment.base_url or unknown}")


def _print_each(label: str, paths: list[str]) -> None:
    for path in paths:
        click.echo(printable(f"{label}: {path}"))
