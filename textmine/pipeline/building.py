"""Running a language's builders over its stored documents."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from textmine.api import BASE, LABELLED, LABELS, REVISED, decided
from textmine.api.stages import is_decision
from textmine.errors import PluginError, TextmineError
from textmine.output.progress import progress
from textmine.pipeline.chain import Chain
from textmine.pipeline.corpus import StoredCorpus
from textmine.pipeline.dating import LAYERS
from textmine.pipeline.mapping import Mapper
from textmine.pipeline.planner import Plan, Step
from textmine.store.catalogue import Catalogue
from textmine.store.folder import Folder
from textmine.store.manifest import Built
from textmine.store.objects import digest
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import read_anew
from textmine.toolkit.threads import threads_within


@dataclass(frozen=True)
class Building:
    """What the builders of every language share. With `retrain`, none goes on from its past."""

    folder: Folder
    chain: Chain
    workers: int
    retrain: bool
    decisions: Mapping[str, Any]
    mapper: Mapper | None = None
    # How many of the cores are at work on something else just now.
    busy: Callable[[], int] = lambda: 0

    def language(
        self,
        code: str,
        entries: Catalogue,
        imported: str | None,
        before: Built | None,
        previous: Catalogue,
    ) -> Built:
        """Run the builders whose inputs have changed."""
        steps, language = self.chain.plans[code], self.chain.host.language(code)
        base = imported or (language.base.name if language.base else None)
        artifacts: dict[str, str] = {}
        decisions = _concerning(code, self.decisions)
        corpus = StoredCorpus(
            self.folder, language, entries, artifacts, imported, decisions, self.workers
        )
        decided_now = {decided(topic): digest(each) for topic, each in decisions.items()}
        given = {BASE: base, **decided_now}

        def past(documents: Catalogue, given: Mapping[str, str | None] = given) -> dict[str, str]:
            """The last build's artifacts, where today's stages would make them of these."""
            if (
                not before
                or self.retrain
                or not all(map(self.folder.has, before.artifacts.values()))
            ):
                return {}
            same = _recipes(steps, documents, given).items()
            return {name: before.artifacts[name] for name, _ in same & before.recipes.items()}

        rows, origins = np.arange(len(entries)), _origins(previous, entries)
        grown = past(entries[: len(previous)])
        edited = past(previous) if all(map(self.folder.has, previous.distinct("shard"))) else {}
        recipes = _recipes(steps, entries, given)
        summary, revising = {}, False
        for step in steps.builders:
            (name,) = step.stage.provides
            earlier: dict[str, str] = {}
            if step.stage.revises and before and name not in edited and (origins == rows).all():
                topics = filter(is_decision, step.stage.requires)
                then = {topic: before.recipes.get(topic) for topic in topics}
                earlier = past(entries, {**given, **then})
            offered, places = (earlier or edited, origins) if step.stage.edits else (grown, rows)
            corpus.continue_from(
                offered, *((previous, places) if offered else (previous[:0], rows))
            )
            # By content: training on several threads gives other vectors each time.
            read = {n: self.folder.fingerprint(artifacts[n]) for n in step.reads & artifacts.keys()}
            inputs = digest(recipes[name], read)
            artifacts[name] = self._artifact(step, corpus, inputs)
            made = self.folder.get(artifacts[name])
            summary.update(made.get("summary", {}))
            if (earlier or revising) and len(made.get(REVISED, ())):
                edited, revising = earlier or edited, True
                origins = read_anew(origins, made[REVISED])
        labels = {label: n for (label,), n in entries.counts("label").most_common() if label}
        recipes |= decided_now
        return Built(
            len(entries), labels, steps.chain, steps.providers, artifacts, recipes, summary
        )

    def _artifact(self, step: Step, corpus: StoredCorpus, inputs: str) -> str:
        """What grew from an earlier artifact has a key of its own, for `retrain` to pass over."""
        stage, (name,) = step.stage, step.stage.provides
        fresh, grown = f"{name}-{inputs}", f"{name}-{digest(inputs, 'grown')}"
        for key in (fresh,) if self.retrain else (fresh, grown):
            if self.folder.has(key):
                return key
        _return_memory()
        corpus.continued, corpus.reads = False, step.reads
        if self.mapper:
            corpus.mapping = partial(self.mapper.map, step)
        with (
            threads_within(self.workers - self.busy()),
            progress(f"{corpus.language.name}: {stage.name}", 1) as corpus.advance,
        ):
            try:
                artifact = step(corpus) or {}
                key = grown if corpus.continued else fresh
                self.folder.put(key, artifact)
            except (TextmineError, OSError):
                raise
            except Exception as error:
                raise PluginError(
                    f"stage {stage.name} failed: {type(error).__name__}: {error}",
                    "check its options in textmine.toml; the workspace is as it was",
                ) from error
        return key


def _concerning(lang: str, decisions: Mapping[str, Any]) -> dict[str, Any]:
    """Of a list of objects, those that have a "lang" concern that language alone."""
    own = dict(decisions)
    for topic, each in decisions.items():
        if each and isinstance(each, list) and all(isinstance(item, dict) for item in each):
            own[topic] = [item for item in each if item.get("lang", lang) == lang]
            if not own[topic]:
                del own[topic]
    return own


def _origins(previous: Catalogue, entries: Catalogue) -> Ints:
    """Each entry's place among the previous ones followed by the new ones."""
    same = entries.same_as(previous, "digest", "variant", "date")
    return np.where(
        same, previous.was.searchsorted(entries.was), len(previous) + (~same).cumsum() - 1
    )


def _return_memory() -> None:
    """glibc keeps what one builder has freed, and the next one's large arrays come on top of it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _recipes(steps: Plan, entries: Catalogue, given: Mapping[str, str | None]) -> dict[str, str]:
    """For each artifact, a key for the documents and all the stages that lead to it."""
    texts, dates = digest(entries.distinct("lang"), entries.key("digest")), entries.key("date")
    known = {LABELS: entries.key("label"), LABELLED: str(any(entries.distinct("label"))), **given}
    variants = {variant: steps.recipes(variant) for variant in entries.distinct("variant")}
    for layer, usual in steps.recipes(None).items():
        by_class = any(recipes[layer] != usual for recipes in variants.values())
        known[layer] = (
            digest([variants[v][layer] for v in entries.cells("variant")]) if by_class else usual
        )
    for step in steps.builders:
        needs = {name: known.get(name) for name in step.reads}
        if LAYERS.intersection(step.stage.requires):
            needs["dates"] = dates
        known[step.stage.provides[0]] = digest(step.key, texts, needs)
    return {name: str(known[name]) for step in steps.builders for name in step.stage.provides}
