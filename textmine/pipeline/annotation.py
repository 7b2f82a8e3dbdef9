"""The one routine that annotates a batch, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from textmine.document import Document, Layer
from textmine.errors import ModelError, PluginError, WorkspaceError
from textmine.pipeline.gc_pause import gc_paused
from textmine.pipeline.planner import Plan, Step
from textmine.store.shards import Packed, Shard, join_shard, pack_layer
from textmine.toolkit.arrays import Artifact
from textmine.toolkit.joined import BETWEEN, Joined, Layers

BATCH_CHARACTERS = 250_000
_LARGE_BLOCK = 16 << 20

Made = dict[str, Layers]


@dataclass(frozen=True)
class Batch:
    """Texts of one language."""

    lang: str
    texts: Sequence[str]
    # Their class, if some stage applies to it alone.
    label: str | None = None
    # A shard of the same texts, whose layers are kept if their stages are as they were.
    stored: Artifact | None = None
    # If not, the result has the documents themselves and no shard.
    packs: bool = True

    def part(self, places: range) -> "Batch":
        stored = self.stored and Shard(self.stored).select(places)
        return replace(self, texts=[self.texts[place] for place in places], stored=stored)


@dataclass(frozen=True)
class Annotated:
    """A shard of `size` texts, less those in `failures`, which maps places to causes."""

    size: int
    shard: Artifact
    failures: Mapping[int, str]
    documents: Sequence[Document] = ()


@gc_paused()
def annotate_batch(steps: Plan, batch: Batch) -> Annotated:
    """A text that crashes a stage is left out, and the others go on."""
    _keep_the_heap()
    # What is not stored needs no keys, which take a model's every byte to make.
    recipes, places = steps.recipes(batch.label) if batch.packs else {}, range(len(batch.texts))
    packed: dict[str, Packed] = {}
    held: dict[str, Layers] = {}
    due = list(steps.annotators)
    if batch.stored:
        stored = Shard(batch.stored)
        packed = {name: stored.packed(name) for name, _ in stored.recipes.items() & recipes.items()}
        due = [step for step in due if not packed.keys() >= set(step.stage.provides)]
        needed = {name for step in due for name in step.reads if name in packed}
        held |= Joined.of([*stored.documents(places, batch.lang, needed)]).layers
    failures: dict[int, str] = {}
    for step in due:
        reads = {name: held[name] for name in steps.providers if name in step.reads}
        seen = Joined(batch.texts, batch.lang, reads, batch.label)
        made, layers = _survive(step, seen, failures, batch.packs)
        packed |= layers
        held |= made
    if not batch.packs:
        return Annotated(len(places), {}, failures, [*Joined(batch.texts, batch.lang, held)])
    shard = Shard(join_shard(batch.texts, {name: packed[name] for name in recipes}, recipes))
    return Annotated(len(places), shard.select([p for p in places if p not in failures]), failures)


@cache
def _keep_the_heap() -> None:
    """Once glibc has freed a large block, it keeps smaller ones instead of mapping them anew."""
    np.empty(_LARGE_BLOCK, np.uint8)


def _survive(
    step: Step, documents: Joined, failures: dict[int, str], packs: bool
) -> tuple[Made, dict[str, Packed]]:
    """The new layers. Documents that fail, or have failed, get empty ones."""
    each = {name: [Layer()] * len(documents) for name in step.stage.provides}

    def run(places: Sequence[int]) -> None:
        made, _ = _run(step, Joined.of([documents[place] for place in places]), packs)
        for name, layers in made.items():
            for place, layer in zip(places, layers):
                each[name][place] = layer

    if len(failures) < len(documents) and step.applies(documents.label):
        try:
            if not failures:
                return _run(step, documents, packs)
            run([place for place in range(len(documents)) if place not in failures])
        except PluginError:
            for place in sorted(range(len(documents)) - failures.keys()):
                try:
                    run([place])
                except PluginError as error:
                    failures[place] = error.message
    made = {name: Layers(layers, documents.offsets) for name, layers in each.items()}
    return made, _packed(made)


def _run(step: Step, documents: Joined, packs: bool) -> tuple[Made, dict[str, Packed]]:
    """Packing is a part of it, as that is where a value that is not JSON shows."""
    try:
        made = _named(step.stage.provides, step(documents), documents)
        for name, layers in made.items():
            _check_spans(name, layers)
        return made, _packed(made) if packs else {}
    except (ModelError, WorkspaceError):  # No document is at fault.
        raise
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise PluginError(f"stage {step.stage.name} failed: {cause}") from error


def _packed(made: Made) -> dict[str, Packed]:
    return {name: pack_layer(layers) for name, layers in made.items()}


def _named(provides: Sequence[str], result: Any, documents: Joined) -> Made:
    """A stage gives each document's layers in turn, or has split them from the whole's."""
    if isinstance(result, Layers):
        result = {provides[0]: result}
    if isinstance(result, dict) and result.keys() == set(provides):
        return result
    outputs = list(result)
    if len(outputs) != len(documents):
        raise ValueError(f"it gave {len(outputs)} results for {len(documents)} documents")
    if len(provides) == 1:
        outputs = [{provides[0]: each} if isinstance(each, Layer) else each for each in outputs]
    names = set(provides)
    if not all(isinstance(output, Mapping) and output.keys() == names for output in outputs):
        raise ValueError(f"it must give each document a Layer for {', '.join(provides)}")
    return {name: Layers([each[name] for each in outputs], documents.offsets) for name in provides}


def _check_spans(name: str, layers: Layers) -> None:
    start, end = layers.whole.start, layers.whole.end
    last = (layers.offsets[1:] - len(BETWEEN)).repeat(np.diff(layers.bounds))
    if not ((start >= layers.shifts) & (start <= end) & (end <= last)).all():
        raise ValueError(f'a span of "{name}" lies outside the text')
