"""The `annotate` command: language, entities and normalisation for any input."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from textmine.analysis.terms import terms_of
from textmine.analysis.vocabulary import Vocabulary
from textmine.api import (
    VIEW_ONLY,
    Document,
    Lang,
    Marked,
    Result,
    Say,
    Source,
    Table,
    View,
    Workers,
    command,
)
from textmine.workspace import Workspace

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Annotation(Result):
    """One document's layers. `document` has them all, also those that plugins add."""

    id: str
    lang: str
    tokens: Rows
    entities: Rows
    links: Rows
    terms: Rows
    document: Document = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(f"{self.id} ({self.lang})", "title")
        yield Marked(self.document.text, [(e["start"], e["end"], e["type"]) for e in self.entities])
        names = dict.fromkeys((e["type"], e["text"], e["normal"]) for e in self.entities)
        if names:
            yield Table(list(names), ["entity", "text", "normal"])
        if self.terms:
            yield Say("terms: " + " · ".join(term["term"] for term in self.terms), "quiet")
        yield Say("")


@command(section="Text")
def annotate(
    workspace: Workspace, source: Source, *, lang: Lang = None, workers: Workers = None
) -> Iterator[Annotation]:
    """Print each document's language, lemmas, entities and terms.

    Terms include phrases where a workspace has learnt some.
    """
    built = workspace.built
    lexicons = {
        code: Vocabulary(found)
        for code in built.languages
        if (found := built.artifact(code, "lexicon"))
    }
    for document in workspace.analyse(source, lang, workers):
        if not document.layers:
            yield Annotation(document.id, document.lang, [], [], [], [], document)
            continue
        words = document["morphology"]
        tokens = [
            {"start": start, "end": end, "lemma": lemma, "pos": pos}
            for start, end, lemma, pos in zip(
                words.start.tolist(), words.end.tolist(), words["lemma"], words["pos"]
            )
        ]
        entities = [
            {
                **vars(span),
                "text": document.text[span.start : span.end],
                "value": vars(span).get("value"),
            }
            for span in document["entities"]
        ]
        stop_words = workspace.host.language(document.lang).stop_words
        terms = [vars(span) for span in terms_of(document, stop_words, lexicons.get(document.lang))]
        yield Annotation(document.id, document.lang, tokens, entities, [], terms, document)
