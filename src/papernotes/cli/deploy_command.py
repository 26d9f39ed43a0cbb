from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from papernotes.cli.options import base_url_option, source_argument
from papernotes.cli.publish_question import BY_HAND, ask_what_to_publish, choices
from papernotes.cli.report import echo, print_opt_in, print_problems, progress_bar, summary
from papernotes.common.problems import RefusalError
from papernotes.common.text import counted
from papernotes.project.folder import Project, open_project
from papernotes.project.settings import FILE_NAME

if TYPE_CHECKING:
    from papernotes.authoring.pages.deploy import Deployment
    from papernotes.authoring.pages.update import Update
    from papernotes.pipeline.build import Built


@click.command("deploy")
@source_argument
@base_url_option
@click.option("--remote", default="origin", show_default=True, metavar="NAME", help="The git remote to push to.")
@click.option("--dry-run", is_flag=True, help="Build, say what would change, and push nothing.")
@click.option("--yes", "-y", is_flag=True, help="Replace pages that didn't come from this clone, without asking.")
def command(source: Path, base_url: str, remote: str, dry_run: bool, yes: bool) -> None:
    """Build the site, and push it to the gh-pages branch.

    It takes only the files that git tracks.

    An untracked notes.toml still holds, since it may exclude files. The site's address comes from --base-url, then
    `base_url`, then a CNAME, then the repository's name on GitHub.

    \b
    Example:
      notes deploy my-papers --dry-run
    """
    from papernotes.authoring.pages.deploy import open_deployment, sources_of
    from papernotes.authoring.pages.update import Update

    project, branch = open_project(source), f"gh-pages on {remote}"
    with open_deployment(project, remote, base_url) as deployment:
        built = _build(project, deployment)
        update = Update(deployment, built)
        if update.needs_the_setting() and _settle(project, built, update, may_ask=not dry_run):
            built = _build(open_project(source), deployment)
            update = Update(deployment, built)
        echo(f"Built {summary(built.outcome)}.")
        print_opt_in(built.outcome.totals.unmarked)
        changes, risk = Counter(update.changes.values()), update.risk()
        files = f"{counted(changes['A'], 'file')} added, {changes['M']:,} changed, {changes['D']:,} removed"
        if update.is_needed and risk:
            echo(f"warning: {branch} {risk}", err=True)
        if not update.is_needed:
            echo(f"{branch} is up to date.")
        elif dry_run:
            # On a branch that isn't ours, a page of the same name held something else.
            is_ours = deployment.branch.is_ours()
            new = {address for address, change in update.changes.items() if change == "A" or not is_ours}
            _print_each("Would become public", sources_of(new, built, project))
            echo(f"Would push to {branch}{', after asking' if risk and not yes else ''}: {files}.")
        else:
            if risk and not yes:
                click.confirm(f"Replace its pages all the same ({files})?", abort=True, err=True)
            update.push()
            echo(f"Pushed to {branch}: {files}.")
            if not deployment.branch.tip:
                echo('Once, under Settings > Pages, set Source to "Deploy from a branch" and choose gh-pages.')
        _print_history(update, project, remote, dry_run)
    unknown = f"unknown, since {remote} is not on GitHub; give --base-url for the feed and the sitemap"
    echo(f"Address: {deployment.base_url or unknown}")


def _build(project: Project, deployment: "Deployment") -> "Built":
    from papernotes.authoring.pages.deploy import untracked_files, untracked_settings
    from papernotes.pipeline.as_cloned import public_in_a_clone
    from papernotes.pipeline.build import build

    project = project._replace(is_published_apart=deployment.is_apart)
    with progress_bar() as progress:
        built = build(project, deployment.site, base_url=deployment.base_url, tracked_only=True, progress=progress)
    outcome = built.outcome
    print_problems(outcome.problems, capped=True)
    print_problems(public_in_a_clone(project, built.plan.views.catalogue.gate), capped=False)
    untracked = untracked_files(built, project)
    _print_each("Left out, since git doesn't track it", untracked)
    _print_each("Applied, though git doesn't track it", untracked_settings(built, project))
    if untracked and not built.plan.views.catalogue.notes:
        raise RefusalError("error: git tracks no note to publish, so nothing was deployed; `git add` your notes")
    if outcome.has_errors:
        raise RefusalError("error: the build failed, so nothing was deployed")
    if outcome.too_large and deployment.is_on_github:
        raise RefusalError(f"error: {outcome.too_large}; nothing was deployed")
    return built


def _settle(project: Project, built: "Built", update: "Update", *, may_ask: bool) -> bool:
    """Refuse unless a tracked `notes.toml` sets `publish`, and return whether that was written just now."""
    from papernotes.pipeline.opting_in import is_settled
    from papernotes.storage.git import ask_git

    catalogue, is_open = built.plan.views.catalogue, not is_settled(project)
    if is_open and update.widens():
        echo("No note says 'publish: true', so this may publish notes that the site left out.", err=True)
    if is_open and (risk := update.risk()):
        echo(f"warning: gh-pages {risk}", err=True)
    if is_open and not (may_ask and ask_what_to_publish(project, catalogue)):
        raise RefusalError(f"error: nothing was deployed; {BY_HAND}: {choices(catalogue)}")
    if not ask_git(project.folder, "ls-files", FILE_NAME):
        why = f"git doesn't track {FILE_NAME}, which says what is public, so nothing was deployed"
        raise RefusalError(f"error: {why}; `git add {FILE_NAME}`, and deploy again")
    return is_open


def _print_history(update: "Update", project: Project, remote: str, dry_run: bool) -> None:
    paths = [project.prefix + path for path in update.withdrawn]
    if update.starts_afresh:
        _print_each("Private now", paths)
        echo(f"{'Would start' if dry_run else 'Started'} the history of gh-pages afresh, without those notes.")
    elif paths:
        _print_each("Private now, but still in the history of gh-pages", paths)
        echo(
            "That history is kept: it has others' commits, this clone has only part of it, or the remote forbids "
            f"forcing. To remove it, run `git push {remote} --delete gh-pages`, and deploy again."
        )


def _print_each(label: str, paths: list[str]) -> None:
    for path in paths:
        echo(f"{label}: {path}")
