"""Running a language's builders over its stored documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textmine.api import BASE, LABELS
from textmine.errors import PluginError, TextmineError
from textmine.output.progress import progress
from textmine.pipeline.annotation import Chain
from textmine.pipeline.corpus import StoredCorpus
from textmine.pipeline.planner import Plan, Step
from textmine.store.catalogue import Entry
from textmine.store.folder import Built, Folder
from textmine.store.objects import digest


@dataclass(frozen=True)
class Building:
    """What the builders of every language share. With `retrain`, none goes on from its past."""

    folder: Folder
    chain: Chain
    workers: int
    retrain: bool

    def language(
        self, code: str, entries: list[Entry], imported: str | None, before: Built | None
    ) -> Built:
        """Run the builders whose inputs have changed."""
        steps, language = self.chain.plans[code], self.chain.host.language(code)
        base = imported or (language.base and language.base.name)
        artifacts: dict[str, str] = {}
        corpus = StoredCorpus(self.folder, language, entries, artifacts, imported, self.workers)
        if before and not self.retrain:
            same = _recipes(steps, entries[: before.documents], base).items()
            past = {name: before.artifacts[name] for name, _ in same & before.recipes.items()}
            corpus.continue_from(past, before.documents)
        recipes = _recipes(steps, entries, base)
        summary = {}
        for step in steps.builders:
            (name,) = step.stage.provides
            inputs = digest(recipes[name], [*map(artifacts.get, step.stage.requires)])
            artifacts[name] = self._artifact(step, corpus, inputs)
            summary.update(self.folder.get(artifacts[name]).get("summary", {}))
        labels = dict(Counter(filter(None, corpus.labels)).most_common())
        return Built(len(entries), labels, steps.chain, artifacts, recipes, summary)

    def _artifact(self, step: Step, corpus: StoredCorpus, inputs: str) -> str:
        """What grew from an earlier artifact has a key of its own, for `retrain` to pass over."""
        stage, (name,) = step.stage, step.stage.provides
        fresh, grown = f"{name}-{inputs}", f"{name}-{digest(inputs, 'grown')}"
        for key in (fresh,) if self.retrain else (fresh, grown):
            if self.folder.has(key):
                return key
        corpus.continued = False
        with progress(f"{corpus.language.name}: {stage.name}", 1) as corpus.advance:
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


def _recipes(steps: Plan, entries: Sequence[Entry], base: str | None) -> dict[str, str]:
    """For each artifact, a key for the documents and all the stages that lead to it."""
    texts = digest(steps.chain, [entry.content for entry in entries])
    given = {LABELS: digest([entry.label for entry in entries]), BASE: base}
    recipes: dict[str, str] = {}
    for step in steps.builders:
        needs = [recipes.get(name, given.get(name)) for name in step.stage.requires]
        recipes[step.stage.provides[0]] = digest(step.key, texts, needs)
    return recipes
