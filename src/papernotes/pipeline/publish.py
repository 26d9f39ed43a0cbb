"""The second half of a build: render the jobs that changed, and write them."""

import gc
from collections.abc import Iterator, Sequence
from functools import partial

import xxhash

from papernotes.common.problems import Problem
from papernotes.pipeline.load import Progress, code_version
from papernotes.pipeline.workers import Workers
from papernotes.site.jobs import Job
from papernotes.site.render import RenderContext, TemplateFailedError, renderer_for
from papernotes.storage.cache import Cache
from papernotes.storage.model import Content
from papernotes.storage.output import Output, Stamp, write_file

_JOBS_A_BATCH = 60
_BYTES_A_BATCH = 500_000
# Rough, and only to decide whether workers are worth starting.
_SECONDS_A_JOB = 0.0003


def publish(
    jobs: Sequence[Job],
    context: RenderContext,
    theme_digest: bytes,
    output: Output,
    cache: Cache,
    workers: Workers,
    progress: Progress | None,
) -> tuple[int, list[Problem]]:
    """How many files were written, and what went wrong in the user's templates."""
    salt = xxhash.xxh3_64_intdigest(repr(context.macros).encode(), seed=code_version())
    page_salt = xxhash.xxh3_64_intdigest(repr(context.site).encode() + theme_digest, seed=salt)
    digests = {job.address: job.digest(page_salt if job.kind == "page" else salt) for job in jobs}
    stale = [job for job in jobs if not output.is_current(job.address, digests[job.address])]
    output.prepare(digests.keys())
    failures = []
    work = partial(_write_all, context, str(output.folder))
    results = (
        result for batch in workers.run(work, _batches(stale, cache), len(stale) * _SECONDS_A_JOB) for result in batch
    )
    for done, (job, result) in enumerate(zip(stale, results, strict=True), 1):
        if isinstance(result, Problem):
            failures.append(result)
            output.discard(job.address)
        else:
            output.wrote(job.address, digests[job.address], result)
        if progress and done % _JOBS_A_BATCH == 0:
            progress("Writing", done, len(stale))
    output.save_record()
    return len(stale) - len(failures), failures


def _batches(jobs: list[Job], cache: Cache) -> Iterator[list[tuple[Job, bytes]]]:
    batch: list[tuple[Job, bytes]] = []
    size = 0
    for job in jobs:
        part = cache.part("body" if job.kind == "page" else "text", job.note_key) if job.note_key else b""
        batch.append((job._replace(data=bytes(job.data)), part))
        size += len(job.data) + len(part)
        if len(batch) == _JOBS_A_BATCH or size >= _BYTES_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write_all(context: RenderContext, folder: str, batch: list[tuple[Job, bytes]]) -> list[Stamp | Problem]:
    renderer = renderer_for(context)
    rendered: list[Content | Problem] = []
    for job, part in batch:
        try:
            rendered.append(renderer.render(job, part))
        except TemplateFailedError as failure:
            rendered.append(failure.problem)
    gc.collect(0)  # A rendered template is a cycle that holds its page.
    # Only now, since each call to the system pushes the templates' code out of the processor's cache.
    return [
        content if isinstance(content, Problem) else write_file(folder, job.address, content)
        for (job, _), content in zip(batch, rendered, strict=True)
    ]
