"""Building the other languages in workers, while the driver builds the largest.

A worker only leaves artifacts in the folder, as an interrupted build would. The driver then finds
them there, and makes whatever is missing, so a worker's failure is reported or overcome by it.
"""

import io
import json
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import redirect_stderr, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from textmine.host import Host
from textmine.output.progress import progress
from textmine.pipeline.building import Building
from textmine.pipeline.chain import Chain
from textmine.pipeline.corpus import LARGE, sizes
from textmine.pipeline.jobs import Job, describe
from textmine.store.catalogue import Catalogue
from textmine.store.folder import Folder
from textmine.store.manifest import Built

# A language's documents, its imported vectors, and its last build with that one's documents.
Work = tuple[Catalogue, str | None, Built | None, Catalogue]
# Starting a worker costs about as much as building this many bytes of text.
WORTH_A_WORKER = 1_000_000


def build_languages(building: Building, work: Mapping[str, Work]) -> dict[str, Built]:
    """Each language's build, in the order given."""
    due = {code: _due(building, *work[code]) for code in work} if building.workers > 1 else {}
    large = sorted((code for code in due if due[code] >= WORTH_A_WORKER), key=lambda c: -due[c])
    if len(large) > 1:
        _build_together(building, {code: work[code] for code in large})
    return {code: building.language(code, *work[code]) for code in work}


def _due(
    building: Building, entries: Catalogue, _: str | None, before: Built | None, __: object
) -> int:
    """How much text is likely to be built whole."""
    if before and not building.retrain and before.documents == len(entries):
        return 0
    size = sum(sizes(building.folder, entries))
    return 0 if before and not building.retrain and size >= LARGE else size


def _build_together(building: Building, work: Mapping[str, Work]) -> None:
    (first, *others), chain = work, building.chain
    workers = min(len(others), building.workers - 1)
    if (executor := chain.host.executor(workers, None)) is None:
        return
    running: list[Future[None]] = []

    def busy() -> int:
        return min(sum(not task.done() for task in running), workers)

    try:
        for code in others:
            job = describe(chain, code, False), building.folder.path, building.retrain
            with suppress(BrokenExecutor):
                running.append(executor.submit(_build, *job, building.decisions, work[code]))
        replace(building, busy=busy).language(first, *work[first])
        if busy():
            with progress(", ".join(chain.host.language(code).name for code in others)):
                wait(running)
    finally:
        executor.shutdown(cancel_futures=True)


def _build(job: Job, path: Path, retrain: bool, decisions: Mapping[str, Any], work: Work) -> None:
    with redirect_stderr(io.StringIO()):
        chain = Chain(Host(job.plugins, json.loads(job.configured)), job.settings, job.seed)
        Building(Folder(path), chain, 1, retrain, decisions).language(job.lang, *work)
