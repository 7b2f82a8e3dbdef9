"""Running batches inline or on an executor, and outliving the workers that die."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain as chained

from textmine.errors import UsageError
from textmine.output.progress import announce
from textmine.pipeline.annotation import BATCH_CHARACTERS, Annotated, Batch, annotate_batch
from textmine.pipeline.chain import Chain
from textmine.pipeline.jobs import Job, describe, one_at_a_time, run_job
from textmine.store.shards import pack_shard
from textmine.toolkit.threads import threads_within

# Starting a worker and loading its models costs about as much as this much text.
_WORTH_A_POOL = 2 * BATCH_CHARACTERS
# So little text is annotated in the time that it takes to limit the threads.
_BRIEF = 2000
# A batch that kills its worker is cut in this many. Each death costs a new worker.
_PARTS = 8
# The shards of so many batches may wait in memory for the reading to end.
_MOST_BEGUN = 48
_DIED = "it kills the worker process, by a stage's crash or for lack of memory"


@dataclass
class Dispatcher:
    """With `guarded`, other people's stages run in a worker however little text there is.

    Without `packs`, what the built-in stages make in this process comes as documents.
    """

    chain: Chain
    workers: int
    scheduler: str | None = None
    guarded: bool = False
    packs: bool = True
    # The language that the workers have begun with.
    expected: str | None = None
    _early: "_Pool | None" = None

    def begin(self, size: int, batch: Batch) -> bool:
        """Whether workers start on a batch ahead of `annotate`, now that so much text waits."""
        local = self.workers > 1 and not self.scheduler and self.chain.is_built_in(batch.lang)
        if local and size >= _WORTH_A_POOL and not self.expected:
            self.expected, self._early = batch.lang, _Pool(self.chain, self.workers, None)
        early = self._early if batch.lang == self.expected else None
        return bool(early and early.begin(self._prepared(batch)))

    def close(self) -> None:
        """Stop the workers that were started for text that never came."""
        if self._early:
            self._early.stop()

    def annotate(
        self, batches: Iterable[Batch], meanwhile: Callable[[], object] = lambda: None
    ) -> Generator[Annotated, None, None]:
        """The results in order: one for a batch, or several if it had to be cut up.

        `meanwhile` is called if this process has to wait for workers.
        """
        batches = map(self._prepared, batches)
        head: list[Batch] = []
        size = 0
        while self.workers > 1 and size < _WORTH_A_POOL and (batch := next(batches, None)):
            head.append(batch)
            size += sum(map(len, batch.texts))
        large = size >= _WORTH_A_POOL
        risky = self.guarded and not all(self.chain.is_built_in(batch.lang) for batch in head)
        batches = chained(head, batches)
        if not (large or risky or self.scheduler):
            for each in batches:
                yield self._inline(each)
            return
        pool = self._early or _Pool(self.chain, self.workers if large else 1, self.scheduler)
        self._early = None
        try:
            yield from pool.annotate(batches, meanwhile)
        finally:
            pool.stop()

    def _inline(self, batch: Batch) -> Annotated:
        packs = self.packs or not self.chain.is_built_in(batch.lang)
        brief = sum(map(len, batch.texts)) < _BRIEF
        with one_at_a_time, nullcontext() if brief else threads_within(self.workers):
            return annotate_batch(self.chain.plans[batch.lang], replace(batch, packs=packs))

    def _prepared(self, batch: Batch) -> Batch:
        with one_at_a_time:
            self.chain.plans[batch.lang].prepare()
        return batch


class _Pool:
    """An executor that is replaced whenever it breaks."""

    def __init__(self, chain: Chain, workers: int, scheduler: str | None) -> None:
        self._chain = chain
        self._workers = workers
        self._scheduler = scheduler
        self._executor: Executor | None = None
        self._jobs: dict[str, Job] = {}
        self._running: deque[tuple[Batch, Future[Annotated]]] = deque()
        self._begun: dict[int, tuple[Batch, Future[Annotated]]] = {}

    def begin(self, batch: Batch) -> bool:
        if not self._begun:  # Each worker loads its models while more is read.
            for _ in range(self._workers - 1):
                self._submit(replace(batch, texts=[batch.texts[0][:_BRIEF]]))
        if room := len(self._begun) < _MOST_BEGUN:
            self._begun[id(batch)] = batch, self._submit(batch)
        return room

    def annotate(
        self, batches: Iterator[Batch], meanwhile: Callable[[], object]
    ) -> Iterator[Annotated]:
        """Few enough batches are under way to bound memory."""
        for batch in batches:
            self._running.append((batch, self._submit(batch)))
            if len(self._running) > 2 * getattr(self._executor, "slots", self._workers):
                break
        meanwhile()
        for batch in batches:
            yield from self._oldest()
            self._running.append((batch, self._submit(batch)))
        while self._running:
            yield from self._oldest()

    def stop(self) -> None:
        self._begun = {key: held for key, held in self._begun.items() if _succeeded(held[1])}
        if executor := self._executor:
            self._executor = None
            executor.shutdown(cancel_futures=True)

    def _oldest(self) -> Iterator[Annotated]:
        batch, future = self._running.popleft()
        try:
            yield future.result()
        except BrokenExecutor:
            announce("a worker died; its documents are being tried again")
            others = [(other, f if _succeeded(f) else None) for other, f in self._running]
            self.stop()
            yield from self._alone(batch)
            self._running = deque((other, f or self._submit(other)) for other, f in others)

    def _alone(self, batch: Batch) -> Iterator[Annotated]:
        """With nothing else under way, a death is this batch's doing."""
        try:
            yield self._submit(batch).result()
        except BrokenExecutor:
            self.stop()
            size = len(batch.texts)
            if size == 1:
                yield Annotated(1, pack_shard([]), {0: _DIED})
                return
            step = -(-size // _PARTS)
            for start in range(0, size, step):
                yield from self._alone(batch.part(range(start, min(start + step, size))))

    def _submit(self, batch: Batch) -> Future[Annotated]:
        if begun := self._begun.pop(id(batch), None):
            return begun[1]
        self._executor = self._executor or self._chain.host.executor(self._workers, self._scheduler)
        if self._executor is None:
            raise UsageError("no plugin provides workers", "pass --workers 1 and no --scheduler")
        if batch.lang not in self._jobs:
            self._jobs[batch.lang] = describe(self._chain, batch.lang, bool(self._scheduler))
        try:
            return self._executor.submit(run_job, self._jobs[batch.lang], batch)
        except BrokenExecutor as error:
            failed: Future[Annotated] = Future()
            failed.set_exception(error)
            return failed


def _succeeded(future: Future[Annotated]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None
