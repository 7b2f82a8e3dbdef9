"""The one routine that annotates a batch, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textmine.analysis.arrays import Artifact
from textmine.document import Document, Layer
from textmine.errors import ModelError, PluginError, WorkspaceError
from textmine.pipeline.collector import collector_paused
from textmine.pipeline.planner import Plan, Step
from textmine.store.shards import Packed, Shard, join_shard, pack_layer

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


@collector_paused()
def annotate_batch(steps: Plan, batch: Batch) -> Annotated:
    """A text that crashes a stage is left out, and the others go on."""
    recipes, places = steps.recipes(batch.label), range(len(batch.texts))
    packed: dict[str, Packed] = {}
    documents = [Document("", text, batch.lang) for text in batch.texts]
    due = list(steps.annotators)
    if batch.stored:
        stored = Shard(batch.stored)
        packed = {name: stored.packed(name) for name, _ in stored.recipes.items() & recipes.items()}
        due = [step for step in due if not packed.keys() >= set(step.stage.provides)]
        needed = {name for step in due for name in step.reads if name in packed}
        documents = list(stored.documents(places, batch.lang, needed))
    failures: dict[int, str] = {}
    for step in due:
        seen = [
            replace(
                d,
                layers={name: d[name] for name in recipes if name in step.reads},
                label=batch.label,
            )
            for d in documents
        ]
        made, layers = _survive(step, seen, failures, batch.packs)
        packed.update(layers)
        documents = [document.with_layers(new) for document, new in zip(documents, made)]
    if not batch.packs:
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
        made = [_checked(step, document, new) for document, new in zip(documents, outputs)]
        return made, _packed(step, made) if packs else {}
    except (ModelError, WorkspaceError):  # No document is at fault.
        raise
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        if isinstance(error, KeyError) and str(error).strip("'") not in step.reads:
            cause += "; if that is a layer, list it in the stage's requires"
        raise PluginError(f"stage {step.stage.name} failed: {cause}") from error


def _packed(step: Step, made: Sequence[Layers]) -> dict[str, Packed]:
    return {name: pack_layer([layers[name] for layers in made]) for name in step.stage.provides}


def _checked(step: Step, document: Document, output: Any) -> Layers:
    provides = step.stage.provides
    layers = {provides[0]: output} if isinstance(output, Layer) else output
    if not isinstance(layers, Mapping) or set(layers) != set(provides):
        raise ValueError(f"it must give each document a Layer for {', '.join(provides)}")
    for name, layer in layers.items():
        inside = (layer.start >= 0) & (layer.start <= layer.end) & (layer.end <= len(document.text))
        if not inside.all():
            raise ValueError(f'a span of "{name}" lies outside the text')
    return layers
