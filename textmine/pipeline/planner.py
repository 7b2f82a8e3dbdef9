"""Orders a language's stages by what they require and provide."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import filterfalse
from pathlib import Path
from typing import Any

from textmine.api import Annotator, Builder, Language, Router, Stage
from textmine.api.stages import is_input
from textmine.artifacts.fields import labels_in
from textmine.errors import PluginError, TextmineError, choices
from textmine.pipeline.provenance import of_model, of_plugin
from textmine.pipeline.settings import Settings
from textmine.store.objects import digest


@dataclass(frozen=True)
class Step:
    """A stage with its options settled. It sees only `reads`: what it requires, and theirs."""

    stage: Stage
    options: Mapping[str, Any]
    reads: frozenset[str]
    # What a stage with a parameter of this name is given.
    language: Language | None = None

    @cached_property
    def key(self) -> str:
        options = [(name, _stable(value)) for name, value in sorted(self.options.items())]
        stage = self.stage
        return digest(stage.name, stage.version, stage.labels, options, self.provenance)

    @cached_property
    def provenance(self) -> dict[str, str]:
        """A version for each thing that the output rests on: code, rules, libraries and models."""
        found = dict(of_plugin(self.stage.source)) if self.stage.source else {}
        named = self.options.get("model")
        models = [Path(named).expanduser()] if named and isinstance(named, str) else []
        if isinstance(self.stage, Annotator) and isinstance(model := self.prepare(), Path):
            models.append(model)
        return found | {path.name: of_model(path) for path in models if path.exists()}

    def prepare(self) -> object:
        try:
            return self.stage.prepare and self.stage.prepare()
        except TextmineError:
            raise
        except Exception as error:
            raise PluginError(
                f"stage {self.stage.name} cannot start: {type(error).__name__}: {error}",
                "mend the stage, or disable it in textmine.toml",
            ) from error

    def applies(self, label: str | None) -> bool:
        return not self.stage.labels or label in self.stage.labels

    def __call__(self, *arguments: Any) -> Any:
        given = {"language": self.language} if self.language else {}
        return self.stage.run(*arguments, **given, **self.options)


def _stable(value: object) -> str:
    """An option's value, spelt alike in every process and on every machine."""
    if isinstance(value, Path):
        return hashlib.sha256(value.read_bytes()).hexdigest()
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_stable, value)))
    return re.sub(r" at 0x\w+>", ">", repr(value))


@dataclass(frozen=True)
class Plan:
    """The chain for one language."""

    router: Step
    annotators: tuple[Step, ...]
    builders: tuple[Step, ...]

    @cached_property
    def chain(self) -> str:
        """Changes whenever the annotation of a text would."""
        return digest(self.recipes(None))

    @property
    def providers(self) -> dict[str, str]:
        """The name of the stage that makes each layer and artifact."""
        stages = (step.stage for step in (*self.annotators, *self.builders))
        return {name: stage.name for stage in stages for name in stage.provides}

    def recipes(self, variant: str | None) -> dict[str, str]:
        """For each layer, a key that changes with its stage and with those that it depends on."""
        recipes: dict[str, str] = {}
        for step in self.annotators:
            label = variant if variant in step.stage.labels else None
            recipe = digest(step.key, label, {name: recipes[name] for name in step.reads})
            recipes.update(dict.fromkeys(step.stage.provides, recipe))
        return recipes

    def variant(self, label: str | None) -> str | None:
        """The label as stages know it, if it makes any difference to annotation."""
        keys = map(str.casefold, labels_in(label)) if self._labels else ()
        return next(filter(self._labels.__contains__, keys), None)

    @cached_property
    def _labels(self) -> set[str]:
        return {label for step in self.annotators for label in step.stage.labels}

    def prepare(self) -> None:
        for step in self.annotators:
            step.prepare()

    def warm(self) -> None:
        """Let the builders load their libraries. One that cannot will say so when it runs."""
        for step in self.builders:
            with suppress(Exception):
                step.prepare()


def plan(stages: Iterable[Stage], settings: Settings, language: Language, seed: int = 0) -> Plan:
    """Fails on a missing provider, two providers of one name, or a cycle."""
    lang = language.code
    active = {
        stage.name: stage
        for stage in sorted(stages, key=lambda stage: stage.name)
        if stage.name not in settings.disable and lang in (stage.languages or (lang,))
        if not stage.optional or stage.name in settings.enable
    }
    providers = _providers(active.values())
    if not isinstance(providers.get("lang"), Router):
        raise PluginError("no stage routes documents to languages", "enable a router")
    needs = {name: _needs(stage, providers, lang) for name, stage in active.items()}
    try:
        order = [active[name] for name in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        raise PluginError(
            f"stages wait for each other: {' -> '.join(error.args[1])}",
            "change what one of them requires, or disable it in textmine.toml",
        ) from None

    reads: dict[str, set[str]] = {}
    for stage in order:
        reads[stage.name] = set(filter(is_input, stage.requires))
        for name in needs[stage.name]:
            reads[stage.name] |= {*active[name].provides, *filterfalse(is_input, reads[name])}
        reads[stage.name].discard("lang")

    def step(stage: Stage) -> Step:
        seeded = {"seed": seed} if "seed" in stage.options else {}
        options = {**stage.options, **seeded, **settings.stages.get(stage.name, {})}
        given = language if isinstance(stage, Annotator) and stage.takes_language else None
        return Step(stage, options, frozenset(reads[stage.name]), given)

    return Plan(
        step(providers["lang"]),
        tuple(step(stage) for stage in order if isinstance(stage, Annotator)),
        tuple(step(stage) for stage in order if isinstance(stage, Builder)),
    )


def _providers(stages: Iterable[Stage]) -> dict[str, Stage]:
    providers: dict[str, Stage] = {}
    for stage in stages:
        if isinstance(stage, Builder) and len(stage.provides) != 1:
            raise PluginError(f"builder {stage.name} must provide one artifact", "split it")
        for name in stage.provides:
            if name in providers:
                raise PluginError(
                    f'stages {providers[name].name} and {stage.name} both provide "{name}"',
                    f'write disable = ["{providers[name].name}"] in textmine.toml, or the other',
                )
            providers[name] = stage
    return providers


def _needs(stage: Stage, providers: Mapping[str, Stage], lang: str) -> list[str]:
    needs = []
    for name in stage.requires:
        if isinstance(stage, Builder) and is_input(name):
            continue
        if name.endswith("*"):
            needs += [
                other.name
                for layer, other in providers.items()
                if layer.startswith(name[:-1]) and other != stage
                if isinstance(other, Annotator)
                or (isinstance(stage, Builder) and layer == name[:-1])
            ]
            continue
        if name not in providers:
            raise PluginError(
                f'stage {stage.name} requires "{name}", which no stage provides for {lang}',
                f"load its plugin or disable {stage.name}; provided are {choices(name, providers)}",
            )
        if isinstance(providers[name], Builder) and not isinstance(stage, Builder):
            raise PluginError(
                f'stage {stage.name} requires "{name}", which is built after all annotation',
                f"make {stage.name} a builder",
            )
        needs.append(providers[name].name)
    return needs
