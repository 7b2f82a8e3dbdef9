"""The stages that annotate Serbian, and the languages of textmine.toml."""

from collections.abc import Iterator, Sequence
from functools import partial

from textmine.api import Document, Layer, Stage, annotator, hookimpl

from . import BUILT_IN, Tables, light, pipelines, serbian

_LAYERS = ("tokens", "sentences", "morphology", "mentions", "groups")


@annotator(provides=_LAYERS, languages="sr")
def sr_text(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
    """Give Serbian text its tokens, lemmas and names, by dictionary and rule."""
    return (light.layers(document, serbian.Serbian()) for document in documents)


@hookimpl
def textmine_stages(languages: Tables) -> list[Stage]:
    return [
        _stage(code, table.get("pipeline"))
        for code, table in languages.items()
        if code not in BUILT_IN or "pipeline" in table
    ]


def _stage(code: str, pipeline: str | None) -> Stage:
    def run(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
        """Give text in a language of textmine.toml its tokens, lemmas and names."""
        if pipeline:
            return pipelines.layers(documents, pipeline)
        return (light.layers(document, light.Light(code)) for document in documents)

    return annotator(
        name=f"{code}-{'pipeline' if pipeline else 'text'}",
        provides=_LAYERS,
        languages=code,
        version=pipeline or 1,
        prepare=partial(pipelines.locate, pipeline) if pipeline else None,
    )(run)
