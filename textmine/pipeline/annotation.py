"""The one routine that annotates a batch, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textmine.document import Document, Layer
from textmine.errors import ModelError, PluginError, WorkspaceError
from textmine.pipeline.gc_pause import gc_paused
from textmine.pipeline.planner import Plan, Step
from textmine.store.shards import Packed, Shard, join_shard, pack_layer
from textmine.toolkit.arrays import Artifact

BATCH_CHARACTERS = 250_000

Layers = Mapping[str, Layer]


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
    # What is not stored needs no keys, which take a model's every byte to make.
    recipes, places = steps.recipes(batch.label) if batch.packs else {}, range(len(batch.texts))
    packed: dict[str, Packed] = {}
    held: list[dict[str, Layer]] = [{} for _ in places]
    due = list(steps.annotators)
    if batch.stored:
        stored = Shard(batch.stored)
        packed = {name: stored.packed(name) for name, _ in stored.recipes.items() & recipes.items()}
        due = [step for step in due if not packed.keys() >= set(step.stage.provides)]
        needed = {name for step in due for name in step.reads if name in packed}
        held = [dict(d.layers) for d in stored.documents(places, batch.lang, needed)]
    failures: dict[int, str] = {}
    for step in due:
        reads = [name for name in steps.providers if name in step.reads]
        seen = [
            Document("", text, batch.lang, {name: own[name] for name in reads}, batch.label)
            for text, own in zip(batch.texts, held)
        ]
        made, layers = _survive(step, seen, failures, batch.packs)
        packed.update(layers)
        for own, new in zip(held, made):
            own.update(new)
    if not batch.packs:
        documents = [Document("", text, batch.lang, own) for text, own in zip(batch.texts, held)]
        return Annotated(len(places), {}, failures, documents)
    shard = Shard(join_shard(batch.texts, {name: packed[name] for name in recipes}, recipes))
    return Annotated(len(places), shard.select([p for p in places if p not in failures]), failures)


def _survive(
    step: Step, documents: Sequence[Document], failures: dict[int, str], packs: bool
) -> tuple[list[Layers], dict[str, Packed]]:
    """Each document's new layers. Those that fail, or have failed, get empty ones."""
    made: list[Layers] = [dict.fromkeys(step.stage.provides, Layer())] * len(documents)
    alive = [place for place in range(len(documents)) if place not in failures]
    if alive and step.applies(documents[0].label):
        try:
            outputs, packed = _run(step, [documents[place] for place in alive], packs)
            if not failures:
                return outputs, packed
            for place, output in zip(alive, outputs):
                made[place] = output
        except PluginError:
            for place in alive:
                try:
                    (made[place],), _ = _run(step, [documents[place]], packs)
                except PluginError as error:
                    failures[place] = error.message
    return made, _packed(step, made)


def _run(
    step: Step, documents: Sequence[Document], packs: bool
) -> tuple[list[Layers], dict[str, Packed]]:
    """Packing is a part of it, as that is where a value that is not JSON shows."""
    try:
        outputs = list(step(documents))
        if len(outputs) != len(documents):
            raise ValueError(f"it gave {len(outputs)} results for {len(documents)} documents")
        made = [_named(step, output) for output in outputs]
        for name in step.stage.provides:
            _check_spans(name, documents, [layers[name] for layers in made])
        return made, _packed(step, made) if packs else {}
    except (ModelError, WorkspaceError):  # No document is at fault.
        raise
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise PluginError(f"stage {step.stage.name} failed: {cause}") from error


def _packed(step: Step, made: Sequence[Layers]) -> dict[str, Packed]:
    return {name: pack_layer([layers[name] for layers in made]) for name in step.stage.provides}


def _named(step: Step, output: Any) -> Layers:
    provides = step.stage.provides
    if isinstance(output, Layer) and len(provides) == 1:
        return {provides[0]: output}
    if not isinstance(output, Mapping) or set(output) != set(provides):
        raise ValueError(f"it must give each document a Layer for {', '.join(provides)}")
    return output


def _check_spans(name: str, documents: Sequence[Document], layers: Sequence[Layer]) -> None:
    start = np.concatenate([layer.start for layer in layers])
    end = np.concatenate([layer.end for layer in layers])
    room = np.repeat([len(document.text) for document in documents], [*map(len, layers)])
    if not ((start >= 0) & (start <= end) & (end <= room)).all():
        raise ValueError(f'a span of "{name}" lies outside the text')
