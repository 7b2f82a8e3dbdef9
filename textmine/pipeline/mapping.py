"""Computing `Corpus.map` in workers, on this machine or on a cluster."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

from textmine.errors import PluginError
from textmine.output.progress import announce
from textmine.pipeline.chain import Chain
from textmine.pipeline.corpus import StoredCorpus
from textmine.pipeline.jobs import Job, describe, ready_for
from textmine.pipeline.planner import Step
from textmine.pipeline.provenance import of_plugin
from textmine.store.catalogue import Catalogue
from textmine.store.folder import Folder
from textmine.toolkit.arrays import Artifact

# Fewer parts are done before local workers would have started.
_WORTH_A_POOL = 3


@dataclass(frozen=True)
class _Task:
    """The call is unpacked only once the worker has loaded the plugins."""

    stage: str
    code: dict[str, str] | None
    reads: frozenset[str]
    catalogue: Artifact
    # A cluster's workers may not share the disk, and are sent the shards themselves.
    shards: Folder | dict[str, Artifact]
    call: bytes


class Mapper:
    """The workers start when they are first needed, and serve every builder until `close`."""

    def __init__(self, folder: Folder, chain: Chain, workers: int, scheduler: str | None) -> None:
        self._folder, self._chain = folder, chain
        self._workers, self._scheduler = workers, scheduler
        self._executor: Executor | None = None
        self._jobs: dict[str, Job] = {}

    def map(
        self,
        step: Step,
        function: Callable[..., Any],
        parts: Sequence[StoredCorpus],
        arguments: Sequence[Any],
    ) -> Iterator[Any]:
        """Few enough parts are under way to bound memory."""
        done = 0
        if self._scheduler or (self._workers > 1 and len(parts) >= _WORTH_A_POOL):
            self._executor = self._executor or self._chain.host.executor(
                self._workers, self._scheduler
            )
            call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
            started = (self._submit(step, part, call) for part in parts if self._executor)
            try:
                running = deque(
                    islice(started, getattr(self._executor, "slots", self._workers) + 1)
                )
                while running:
                    result = running.popleft().result()
                    running.extend(islice(started, 1))
                    yield result
                    done += 1
            except BrokenExecutor:
                announce("a worker died; its share is being done here")
                self.close()
        yield from (function(part, *arguments) for part in parts[done:])

    def close(self) -> None:
        if executor := self._executor:
            self._executor = None
            executor.shutdown(cancel_futures=True)

    def _submit(self, step: Step, part: StoredCorpus, call: bytes) -> Future[Any]:
        assert self._executor
        lang, source = part.language.code, step.stage.source
        if lang not in self._jobs:
            self._jobs[lang] = describe(self._chain, lang, bool(self._scheduler))
        shards: Folder | dict[str, Artifact] = Folder(self._folder.path)
        if self._scheduler:
            shards = {key: dict(self._folder.get(key)) for key in part.entries.distinct("shard")}
        catalogue = part.entries.without_fields().pack()
        code = of_plugin(source) if source else None
        task = _Task(step.stage.name, code, step.reads, catalogue, shards, call)
        return self._executor.submit(_run, self._jobs[lang], task)


def _run(job: Job, task: _Task) -> Any:
    host = ready_for(job).host
    stage = host.stages.get(task.stage)
    if not stage or (of_plugin(stage.source) if stage.source else None) != task.code:
        raise PluginError(
            f"a worker lacks the stage {task.stage}, or has another version of it",
            "install the same one everywhere and restart the workers",
        )
    function, arguments = pickle.loads(task.call)
    entries, language = Catalogue.unpack(task.catalogue), host.language(job.lang)
    part = StoredCorpus(cast(Folder, task.shards), language, entries, {}, None, {})
    part.reads = task.reads
    return function(part, *arguments)
