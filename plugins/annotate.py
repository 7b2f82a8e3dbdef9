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
    Span,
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
    groups: Rows
    terms: Rows
    document: Document = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(f"{self.id} ({self.lang})", "title")
        yield Marked(self.document.text, [(e["start"], e["end"], e["type"]) for e in self.entities])
        names = dict.fromkeys((e["type"], e["text"], e["normal"], _more(e)) for e in self.entities)
        if names:
            yield Table(list(names), ["entity", "text", "normal", "value"])
        named = [entity["name"] for entity in self.entities]
        links = dict.fromkeys((named[k["head"]], k["type"], named[k["tail"]]) for k in self.links)
        if links:
            yield Table(list(links), ["head", "link", "tail"])
        if self.groups:
            groups = dict.fromkeys(group["normal"] for group in self.groups)
            yield Say("groups: " + " · ".join(groups), "quiet")
        if self.terms:
            yield Say("terms: " + " · ".join(term["term"] for term in self.terms), "quiet")
        yield Say("")


def _more(entity: dict[str, Any]) -> str:
    parts = [f"{key} {value}" for key, value in (entity["value"] or {}).items()]
    return ", ".join([f"= {entity['name']}"] * (entity["name"] != entity["normal"]) + parts)


@command(section="Text")
def annotate(
    workspace: Workspace, source: Source, *, lang: Lang = None, workers: Workers = None
) -> Iterator[Annotation]:
    """Print each document's language, lemmas, entities, links, noun groups and terms.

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
            yield Annotation(document.id, document.lang, [], [], [], [], [], document)
            continue
        words = document["morphology"]
        tokens = [
            {"start": start, "end": end, "lemma": lemma, "pos": pos}
            for start, end, lemma, pos in zip(
                words.start.tolist(), words.end.tolist(), words["lemma"], words["pos"]
            )
        ]
        # A plugin adds entities in a layer whose name starts with "entities-".
        entities = [
            _entity(document.text, span)
            for name in sorted(document.layers)
            if name.partition("-")[0] == "entities"
            for span in document[name]
        ]
        links = [_link(span) for span in document.layers.get("links", ())]
        groups = [vars(span) for span in document["groups"]]
        stop_words = workspace.host.language(document.lang).stop_words
        terms = [vars(span) for span in terms_of(document, stop_words, lexicons.get(document.lang))]
        yield Annotation(
            document.id, document.lang, tokens, entities, links, groups, terms, document
        )


def _entity(text: str, span: Span) -> dict[str, Any]:
    written = text[span.start : span.end]
    normal = vars(span).get("normal", written)
    return {**vars(span), "text": written, "normal": normal} | {
        field: vars(span).get(field, absent)
        for field, absent in [("value", None), ("name", normal)]
    }


def _link(span: Span) -> dict[str, Any]:
    fields = {name: value for name, value in vars(span).items() if value is not None}
    sentence = {"start": fields.pop("start"), "end": fields.pop("end")}
    return fields | {"sentence": sentence}
