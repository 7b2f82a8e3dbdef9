"""Building in workers what the largest language's chain of builders does not wait for.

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

from textmine.host import Host
from textmine.output.progress import progress
from textmine.pipeline.building import Building
from textmine.pipeline.chain import Chain
from textmine.pipeline.corpus import LARGE, sizes
from textmine.pipeline.jobs import Job, describe
from textmine.pipeline.planner import Plan
from textmine.store.catalogue import Entry
from textmine.store.folder import Folder
from textmine.store.manifest import Built

# A language's documents, its imported vectors, and its last build.
Work = tuple[list[Entry], str | None, Built | None]
# Starting a worker costs about as much as building this many bytes of text.
WORTH_A_WORKER = 1_000_000


def build_languages(building: Building, work: Mapping[str, Work]) -> dict[str, Built]:
    """Each language's build, in the order given."""
    due = {code: _due(building, *work[code]) for code in work} if building.workers > 1 else {}
    if heavy := sorted((c for c in due if due[c] >= WORTH_A_WORKER), key=lambda c: -due[c]):
        _build_ahead(building, {code: work[code] for code in heavy})
    return {code: building.language(code, *work[code]) for code in work}


def _due(building: Building, entries: list[Entry], _: str | None, before: Built | None) -> int:
    """How much text is likely to be built whole."""
    if before and not building.retrain and before.documents == len(entries):
        return 0
    size = sum(sizes(building.folder, entries))
    return 0 if before and not building.retrain and size >= LARGE else size


def _build_ahead(building: Building, work: Mapping[str, Work]) -> None:
    (first, *others), chain = work, building.chain
    apart, linked = _parted(chain.plans[first])
    # Each language, with the artifacts that its worker leaves out.
    tasks: list[tuple[str, set[str]]] = [(code, set()) for code in others]
    tasks += [(first, linked)] if apart and len(others) < building.workers - 1 else []
    helpers = min(len(tasks), building.workers - 1)
    executor = chain.host.executor(helpers, None) if tasks else None
    if executor is None:
        return
    running: list[Future[None]] = []

    def busy() -> int:
        return min(sum(not task.done() for task in running), helpers)

    try:
        for code, without in tasks:
            job = describe(chain, code, False), building.folder.path, building.retrain
            with suppress(BrokenExecutor):
                running.append(executor.submit(_build, *job, work[code], without))
        without = apart if tasks[-1][0] == first else set()
        replace(building, busy=busy).language(first, *work[first], without)
        if not all(task.done() for task in running):
            with progress(", ".join(chain.host.language(code).name for code, _ in tasks)):
                wait(running)
    finally:
        executor.shutdown(cancel_futures=True)


def _parted(steps: Plan) -> tuple[set[str], set[str]]:
    """The artifacts that neither need another nor are needed by one, and the rest."""
    reads = {step.stage.provides[0]: step.reads for step in steps.builders}
    linked = {
        end for name in reads for other in reads.keys() & reads[name] for end in (name, other)
    }
    return reads.keys() - linked, linked


def _build(job: Job, path: Path, retrain: bool, work: Work, without: set[str]) -> None:
    with redirect_stderr(io.StringIO()):
        chain = Chain(Host(job.plugins, json.loads(job.configured)), job.settings, job.seed)
        Building(Folder(path), chain, 1, retrain).language(job.lang, *work, without)
