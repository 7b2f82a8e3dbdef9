"""What the tables read from a workspace."""

from collections.abc import Sequence
from typing import Any

from textmine.api import Document, Layer, Span, Workspace


def has_classifier(workspace: Workspace, lang: str) -> bool:
    return "classes" in workspace.built.languages[lang].summary


def predictions_of(workspace: Workspace, lang: str, unlabelled: bool = False) -> dict[str, Any]:
    """Each stored document's prediction, if its language has a classifier."""
    if not has_classifier(workspace, lang):
        return {}
    found = workspace.run("classify", stored=True, unlabelled=unlabelled, lang=lang)
    return {prediction.id: prediction for prediction in found}


def entities_of(document: Document) -> list[Span]:
    """Each has a `name`, which all the mentions of one entity share, and a `value`."""
    layer = document.layers.get("entities", Layer())
    return _with(layer, name=layer["normal"], value=[None] * len(layer))


def links_of(document: Document) -> list[Span]:
    """A link spans its sentence. `head`, `tail` and `at` are places among the entities."""
    layer = document.layers.get("links", Layer())
    return _with(layer, at=[None] * len(layer))


def _with(layer: Layer, **defaults: Sequence[Any]) -> list[Span]:
    return list(Layer(layer.start, layer.end, **defaults | layer.columns))
