"""What the report and the tables both read from a workspace."""

from typing import Any

from textmine.api import Document, Span, TextmineError
from textmine.workspace import Workspace


def languages_of(workspace: Workspace, lang: str | None) -> list[str]:
    workspace.built.require()
    if codes := [code for code in workspace.built.languages if lang in (None, code)]:
        return codes
    raise TextmineError("the workspace has no such documents", "see `textmine status`")


def predictions_of(workspace: Workspace, lang: str) -> dict[str, Any]:
    """Each stored document's prediction, if its language has a classifier."""
    if "labels" not in workspace.built.artifact(lang, "classifier"):
        return {}
    return {found.id: found for found in workspace.run("classify", stored=True, lang=lang)}


def entities_of(document: Document) -> list[Span]:
    """Each has a `name`, which all the mentions of one entity share, and a `value`."""
    return [
        _with(span, name=span.normal, value=None) for span in document.layers.get("entities", ())
    ]


def links_of(document: Document) -> list[Span]:
    """A link spans its sentence. `head`, `tail` and `at` are places among the entities."""
    return [_with(span, at=None) for span in document.layers.get("links", ())]


def _with(span: Span, **defaults: Any) -> Span:
    return Span(**defaults | vars(span))
