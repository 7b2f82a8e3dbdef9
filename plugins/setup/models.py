"""Listing, fetching and removing models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from textmine.api import (
    Lang,
    Model,
    Result,
    Table,
    UsageError,
    View,
    Workspace,
    choices,
    command,
    notice,
)

Names = Annotated[Sequence[str], "Models, or the codes of their languages."]


@dataclass(frozen=True)
class ModelState:
    name: str
    lang: str
    about: str
    path: str | None


@dataclass(frozen=True)
class Models(Result):
    models: list[ModelState]

    def view(self) -> Iterator[View]:
        rows = [
            (m.lang, m.name, m.about, m.path or "made or fetched on first use") for m in self.models
        ]
        yield Table(rows, ["lang", "model", "what", "where"])


@command(section="Setup", reads="files")
def models(workspace: Workspace, *, lang: Lang = None) -> Models:
    """List the models, and where each is."""
    found = [(code, model, model.find()) for code, model in _chosen(workspace, (), lang)]
    return Models(
        [ModelState(m.name, code, m.about, str(path) if path else None) for code, m, path in found]
    )


@command("models list", section=None, reads="files")
def models_list(workspace: Workspace, *, lang: Lang = None) -> Models:
    """The same as `models`."""
    return models.run(workspace, lang=lang)


@command("models fetch", section="Setup", writes="files", slow=True)
def models_fetch(workspace: Workspace, names: Names = (), *, lang: Lang = None) -> Models:
    """Get models now, not on first use. With no names, all."""
    for _, model in _chosen(workspace, names, lang):
        model.fetch()
    return models.run(workspace)


@command("models remove", section="Setup", writes="files")
def models_remove(workspace: Workspace, names: Names = (), *, lang: Lang = None) -> Models:
    """Delete models from the cache."""
    if not names and not lang:
        raise UsageError("models remove needs NAMES", "name a model or a language; see models")
    for _, model in _chosen(workspace, names, lang):
        if not model.remove():
            notice(f"{model.name} is not in the cache")
    return models.run(workspace)


def _chosen(
    workspace: Workspace, names: Sequence[str], lang: str | None
) -> list[tuple[str, Model]]:
    every = [
        (code, model)
        for code, language in workspace.languages.items()
        for model in (*language.models, language.base)
        if model and lang in (None, code)
    ]
    spellings = [{code, model.name, model.name.rpartition("-")[0]} for code, model in every]
    for name in names:
        if not any(name in known for known in spellings):
            valid = choices(name, {word for code, model in every for word in (code, model.name)})
            raise UsageError(f'there is no model "{name}"', f"the choices are {valid}")
    return [found for found, known in zip(every, spellings) if not names or known & set(names)]
