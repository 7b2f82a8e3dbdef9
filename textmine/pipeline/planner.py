"""Orders a language's stages by what they require and provide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from textmine.api import BASE, LABELS, Annotator, Builder, Router, Stage
from textmine.errors import PluginError, choices
from textmine.pipeline.settings import Settings
from textmine.store.objects import digest


@dataclass(frozen=True)
class Step:
    """A stage with its options settled."""

    stage: Stage
    options: Mapping[str, Any]

    @cached_property
    def key(self) -> str:
        options = sorted(
            (k, v.read_bytes() if isinstance(v, Path) else v) for k, v in self.options.items()
        )
        return digest(self.stage.name, self.stage.version, self.stage.labels, repr(options))

    def applies(self, label: str | None) -> bool:
        return not self.stage.labels or label in self.stage.labels

    def __call__(self, *arguments: Any) -> Any:
        return self.stage.run(*arguments, **self.options)


@dataclass(frozen=True)
class Plan:
    """The chain for one language."""

    router: Step
    annotators: tuple[Step, ...]
    builders: tuple[Step, ...]

    @property
    def chain(self) -> str:
        """Changes whenever the annotation of a text would."""
        return digest([step.key for step in self.annotators])

    def variant(self, label: str | None) -> str | None:
        """The label as stages know it, if it makes any difference to annotation."""
        key = label and label.casefold()
        return key if any(key in step.stage.labels for step in self.annotators) else None

    def prepare(self) -> None:
        for step in self.annotators:
            if step.stage.prepare:
                step.stage.prepare()


def plan(stages: Iterable[Stage], settings: Settings, lang: str, seed: int = 0) -> Plan:
    """Fails on a missing provider, two providers of one name, or a cycle."""
    active = {
        stage.name: stage
        for stage in sorted(stages, key=lambda stage: stage.name)
        if stage.name not in settings.disable and lang in (stage.languages or (lang,))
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

    def step(stage: Stage) -> Step:
        seeded = {"seed": seed} if "seed" in stage.options else {}
        return Step(stage, {**stage.options, **seeded, **settings.stages.get(stage.name, {})})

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
        if isinstance(stage, Builder) and name in (BASE, LABELS):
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
