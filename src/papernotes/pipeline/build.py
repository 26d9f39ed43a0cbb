"""The pipeline.

    scan -> read each note -> gate -> join into a catalogue -> plan the pages -> render -> write
    '------------------------ load.py -----------------------'  site/plan.py     '-- publish.py --'

Reading is cached by content, and a file is rendered only when the digest of its job changes.
Everything between is derived afresh, so a warm build can't differ from a clean one.
"""

import os
import posixpath
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from papernotes.catalogue.model import IndexLayout
from papernotes.common.decoding import read_text
from papernotes.common.paths import SourcePath
from papernotes.common.problems import Problem
from papernotes.pipeline.load import Loaded, Progress, code_version, load, with_cache
from papernotes.pipeline.publish import publish
from papernotes.pipeline.referred import figure_problems, referred_files
from papernotes.pipeline.workers import Workers
from papernotes.privacy.gate import Gate
from papernotes.project.folder import Project
from papernotes.reading.model import Body
from papernotes.site.embeds import embedded_notes
from papernotes.site.home_text import HomeText, share_out
from papernotes.site.masthead import Masthead
from papernotes.site.own_fields import field_problems
from papernotes.site.plan import Plan
from papernotes.site.render import RenderContext, renderer_for
from papernotes.site.theme import Theme
from papernotes.site.weight import past_what_pages_takes
from papernotes.site.words import language_problems
from papernotes.storage.cache import Cache
from papernotes.storage.output import check_output, open_output


class Built(NamedTuple):
    plan: Plan
    context: RenderContext
    problems: list[Problem]
    """In order, with paths from the project's folder."""
    written: int
    too_large: str
    """Why GitHub Pages wouldn't take the site, if it wouldn't."""

    @property
    def gate(self) -> Gate:
        return self.plan.views.catalogue.gate

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


def build(
    project: Project,
    out: Path,
    *,
    base_url: str = "",
    drafts: bool = False,
    tracked_only: bool = False,
    progress: Progress | None = None,
) -> Built:
    out = Path(os.path.realpath(out))
    check_output(out, project.collection, project.folder)

    def run(cache: Cache, workers: Workers) -> Built:
        loaded = load(project, cache, workers, drafts=drafts, tracked_only=tracked_only, progress=progress)
        plan, context = plan_site(project, loaded, cache, base_url)
        jobs = plan.jobs(loaded.keys, partial(cache.part, "terms"))
        with open_output(out, cache.folder) as output:
            written, failures = publish(jobs, context, plan.theme.digest, output, cache, workers, progress)
        problems = in_project(project, [*loaded.problems, *plan.problems], failures)
        return Built(plan, context, problems, written, past_what_pages_takes(output.sizes))

    return with_cache(project, run, drafts=drafts)


def check(project: Project) -> tuple[list[Problem], Gate]:
    """All that a build would report before it renders, and the housekeeping that it wouldn't."""

    def run(cache: Cache, workers: Workers) -> tuple[list[Problem], Gate]:
        loaded = load(project, cache, workers, thorough=True)
        plan, context = plan_site(project, loaded, cache, "")
        problems = in_project(
            project,
            [*loaded.problems, *plan.problems, *loaded.catalogue.housekeeping()],
            renderer_for(context).syntax_errors(),
        )
        return problems, loaded.catalogue.gate

    return with_cache(project, run)


def plan_site(project: Project, loaded: Loaded, cache: Cache, base_url: str) -> tuple[Plan, RenderContext]:
    settings, catalogue = project.settings, loaded.catalogue

    def body_of(path: SourcePath) -> Body:
        return msgspec.msgpack.decode(cache.part("body", loaded.keys[path]), type=Body)

    home_text = HomeText()
    if readme := catalogue.home:
        html = body_of(readme.path).html
        layout = catalogue.join.layouts.get(readme.path, IndexLayout())
        home_text = share_out(readme, html, layout, has_listing=bool(catalogue.papers or layout.groups))
    theme = Theme(project.folder, catalogue.tree.theme, settings.logo)
    masthead = Masthead(project, catalogue, theme)
    base_url = base_url or settings.base_url
    files = referred_files(catalogue, project.collection, masthead.files)
    embedded = {path: body_of(path) for path in embedded_notes(catalogue)}
    plan = Plan(
        catalogue,
        home_text,
        theme,
        masthead,
        files,
        embedded,
        settings.title,
        settings.lang,
        base_url and base_url.rstrip("/") + "/",
        settings.fields,
    )
    plan.problems += field_problems(plan.views.own_fields, catalogue, project)
    plan.problems += [*masthead.problems, *figure_problems(files), *language_problems(plan.words, project)]
    templates = tuple((name, read_text(file, f"templates/{name}")) for name, file in theme.own_templates.items())
    return plan, RenderContext(plan.site, templates, tuple(settings.macros.items()), cache.folder, code_version())


def in_project(project: Project, of_collection: list[Problem], others: list[Problem]) -> list[Problem]:
    prefix = project.prefix
    moved = (
        [replace(problem, path=posixpath.normpath(prefix + problem.path)) for problem in of_collection]
        if prefix
        else of_collection
    )
    return sorted(dict.fromkeys([*project.problems, *moved, *others]))
