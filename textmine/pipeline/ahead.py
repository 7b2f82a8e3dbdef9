"""Building a workspace's other languages in workers, while the driver builds the largest.

A worker only leaves artifacts in the folder, as an interrupted build would. The driver then finds
them there, and makes whatever is missing, so a worker's failure is reported or overcome by it.
"""

import io
import json
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, wait
from contextlib import redirect_stderr, suppress
from pathlib import Path

from textmine.host import Host
from textmine.output.progress import progress
from textmine.pipeline.building import Building
from textmine.pipeline.chain import Chain
from textmine.pipeline.corpus import LARGE, sizes
from textmine.pipeline.jobs import Job, describe
from textmine.store.catalogue import Entry
from textmine.store.folder import Folder
from textmine.store.manifest import Built

# A language's documents, its imported vectors, and its last build.
Work = tuple[list[Entry], str | None, Built | None]
# Starting a worker costs about as much as building this many bytes of text.
WORTH_A_WORKER = 1_000_000


def build_languages(building: Building, work: Mapping[str, Work]) -> dict[str, Built]:
    """Each language's build, in the order given."""
    due = {code: _due(building, *work[code]) for code in work} if len(work) > 1 else {}
    heavy = sorted((code for code in due if due[code] >= WORTH_A_WORKER), key=lambda c: -due[c])
    built = {}
    if len(heavy) > 1 and building.workers > 1:
        built[heavy[0]] = _beside_the_others(building, {code: work[code] for code in heavy})
    return {code: built.get(code) or building.language(code, *work[code]) for code in work}


def _due(building: Building, entries: list[Entry], _: str | None, before: Built | None) -> int:
    """How much text is likely to be built whole."""
    if before and not building.retrain and before.documents == len(entries):
        return 0
    size = sum(sizes(building.folder, entries))
    return 0 if before and not building.retrain and size >= LARGE else size


def _beside_the_others(building: Building, work: Mapping[str, Work]) -> Built:
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    (first, *others), chain = work, building.chain
    helpers = min(len(others), building.workers - 1)
    executor = chain.host.executor(helpers, None)
    if executor is None:
        return building.language(first, *work[first])
    try:
        running = []
        for code in others:
            task = describe(chain, code, False), building.folder.path, building.retrain, work[code]
            with suppress(BrokenExecutor):
                running.append(executor.submit(_build, *task))
        with threadpool_limits(building.workers - helpers):
            built = building.language(first, *work[first])
        with progress(", ".join(chain.host.language(code).name for code in others)):
            wait(running)
    finally:
        executor.shutdown(cancel_futures=True)
    return built


def _build(job: Job, path: Path, retrain: bool, work: Work) -> None:
    with redirect_stderr(io.StringIO()):
        chain = Chain(Host(job.plugins, json.loads(job.configured)), job.settings, job.seed)
        Building(Folder(path), chain, 1, retrain).language(job.lang, *work)
