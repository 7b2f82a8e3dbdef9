"""The one routine that annotates a batch, and running it inline or on an executor."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from textmine.analysis.arrays import Artifact
from textmine.document import Document, Layer
from textmine.errors import ModelError, PluginError, TextmineError
from textmine.host import Host
from textmine.output.progress import collecting
from textmine.pipeline.planner import Plan, Step, plan
from textmine.pipeline.settings import Settings
from textmine.store.shards import pack_shard

BATCH_CHARACTERS = 250_000
# Starting a worker and loading its models costs about as much as this many batches.
_WORTH_A_POOL = 5


@dataclass(frozen=True)
class Batch:
    """Texts of one language."""

    lang: str
    texts: Sequence[str]
    # Their class, if some stage applies to it alone.
    label: str | None = None


@dataclass(frozen=True)
class Annotated:
    """A shard of the batch's texts, less those in `failures`, which maps places to causes."""

    shard: Artifact
    failures: Mapping[int, str]


def annotate_batch(steps: Plan, batch: Batch) -> Annotated:
    """A text that crashes a stage is left out, and the others go on."""
    documents = [Document("", text, batch.lang, label=batch.label) for text in batch.texts]
    try:
        return Annotated(pack_shard(_run(steps, documents)), {})
    except PluginError:
        done: list[Document] = []
        failures = {}
        for place, document in enumerate(documents):
            try:
                done += _run(steps, [document])
            except PluginError as error:
                failures[place] = error.message
        return Annotated(pack_shard(done), failures)


def _run(steps: Plan, documents: Sequence[Document]) -> Sequence[Document]:
    for step in steps.annotators:
        try:
            if step.applies(documents[0].label):
                made = step(documents)
            else:
                made = [dict.fromkeys(step.stage.provides, Layer())] * len(documents)
            outputs = zip(documents, made, strict=True)
            documents = [doc.with_layers(_checked(step, doc, new)) for doc, new in outputs]
        except ModelError:
            raise
        except Exception as error:
            raise PluginError(
                f"stage {step.stage.name} failed: {type(error).__name__}: {error}"
            ) from error
    return documents


def _checked(step: Step, document: Document, output: Any) -> Mapping[str, Layer]:
    provides = step.stage.provides
    layers = {provides[0]: output} if isinstance(output, Layer) else output
    if not isinstance(layers, Mapping) or set(layers) != set(provides):
        raise ValueError(f"it must give each document a Layer for {', '.join(provides)}")
    for name, layer in layers.items():
        inside = (layer.start >= 0) & (layer.start <= layer.end) & (layer.end <= len(document.text))
        if not inside.all():
            raise ValueError(f'a span of "{name}" lies outside the text')
    return layers


class Chain:
    """Every language's plan, and the means to run its annotators."""

    def __init__(self, host: Host, settings: Settings, seed: int = 0) -> None:
        self.host = host
        self._settings = settings
        self._seed = seed
        self.plans = {
            code: plan(host.stages.values(), settings, code, seed) for code in host.languages
        }

    @property
    def foreign(self) -> str:
        """What is said of a text that cannot be routed."""
        return "not " + " or ".join(language.name for language in self.host.languages.values())

    def route(self, text: str) -> str | None:
        """The code of the text's language, if a plugin provides it."""
        router = next(iter(self.plans.values())).router
        return router(text, list(self.host.languages.values()))

    def annotate(self, batches: Iterable[Batch], workers: int) -> Iterator[Annotated]:
        """Each batch's result in order, with few enough under way to bound memory."""
        batches = map(self._prepared, batches)
        head: list[Batch] = []
        size, worth = 0, _WORTH_A_POOL * BATCH_CHARACTERS
        while workers > 1 and size < worth and (more := list(islice(batches, 1))):
            head += more
            size += sum(map(len, more[0].texts))
        executor = self.host.executor(workers) if size >= worth else None
        if executor is None:
            for batch in chain(head, batches):
                yield annotate_batch(self.plans[batch.lang], batch)
            return
        running: deque[Future[Annotated]] = deque()
        try:
            for batch in chain(head, batches):
                task = (
                    self.host.files,
                    json.dumps(self.host.configured, default=str),
                    self._settings,
                    self._seed,
                    batch,
                )
                running.append(executor.submit(_annotate_in_worker, *task))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            raise TextmineError(
                "a worker process died, perhaps for lack of memory",
                "run it again, with fewer --workers; a build keeps the work that it finished",
            ) from error
        finally:
            for future in running:
                future.cancel()
            executor.shutdown()

    def _prepared(self, batch: Batch) -> Batch:
        self.plans[batch.lang].prepare()
        return batch


@cache
def _worker_host(files: tuple[Path, ...], configured: str) -> Host:
    with collecting():  # The driver has already named the plugins that fail.
        return Host(files, json.loads(configured))


def _annotate_in_worker(
    files: tuple[Path, ...], configured: str, settings: Settings, seed: int, batch: Batch
) -> Annotated:
    stages = _worker_host(files, configured).stages.values()
    return annotate_batch(plan(stages, settings, batch.lang, seed), batch)
