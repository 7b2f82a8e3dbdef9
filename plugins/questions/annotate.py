"""The `annotate` command: language, entities and normalisation for any input."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import Any

from textmine.api import (
    Document,
    Lang,
    Layer,
    Marked,
    Result,
    Say,
    Source,
    Table,
    View,
    Workers,
    Workspace,
    command,
)
from textmine.artifacts import Lexicon
from textmine.interop import plugin_layers
from textmine.toolkit.json_rows import dumps, json_rows
from textmine.toolkit.terms import terms_of

Row = dict[str, Any]
_LISTS = ("tokens", "entities", "links", "groups", "terms")
_ROWS_AT_ONCE = 5_000


def _rows_of(name: str) -> "cached_property[list[Row]]":
    return cached_property(lambda annotation: list(annotation._rows(name)))


@dataclass(frozen=True)
class Annotation(Result):
    """One document's layers, as lists of rows that are made when they are first asked for.

    `document` has the layers by column. `added` names those of them that plugins gave it.
    """

    id: str
    lang: str
    document: Document = field(repr=False)
    stop_words: Container[str] = field(default=(), repr=False)
    lexicon: Lexicon | None = field(default=None, repr=False)
    added: Sequence[str] = field(default=(), repr=False)

    tokens = _rows_of("tokens")
    entities = _rows_of("entities")
    links = _rows_of("links")
    groups = _rows_of("groups")
    terms = _rows_of("terms")

    def as_dict(self) -> Row:
        lists = {name: list(self._rows(name)) for name in (*_LISTS, *self.added)}
        return {"id": self.id, "lang": self.lang, **lists}

    def json_pieces(self) -> Iterator[str]:
        """The JSON of `as_dict`, without ever holding a long document's rows together."""
        yield dumps({"id": self.id, "lang": self.lang})[:-1]
        for name in (*_LISTS, *self.added):
            yield f", {dumps(name)}: ["
            comma = ""
            for piece in self._json(name):
                yield from (comma, piece)
                comma = ", "
            yield "]"
        yield "}"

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
        if groups := dict.fromkeys(group["normal"] for group in self._rows("groups")):
            yield Say("groups: " + " · ".join(groups), "quiet")
        if terms := [term["term"] for term in self._rows("terms")]:
            yield Say("terms: " + " · ".join(terms), "quiet")
        for name in self.added:
            if rows := list(self._rows(name)):
                columns = [key for key in rows[0] if key not in ("start", "end", "text")]
                cells = [[row[key] for key in ("text", *columns)] for row in rows]
                yield Table(cells, [name, *columns])
        yield Say("")

    def _json(self, name: str) -> Iterator[str]:
        if name == "links":
            rows = _links(self.document)
            while some := list(islice(rows, _ROWS_AT_ONCE)):
                yield dumps(some)[1:-1]
            return
        layer = self._layer(name)
        for first in range(0, len(layer), _ROWS_AT_ONCE):
            yield json_rows(layer, slice(first, first + _ROWS_AT_ONCE))

    def _rows(self, name: str) -> Iterator[Row]:
        return _links(self.document) if name == "links" else map(vars, self._layer(name))

    def _layer(self, name: str) -> Layer:
        """A list's rows, by column."""
        document = self.document
        if not document.layers:
            return Layer()
        if name == "terms":
            return terms_of(document, self.stop_words, self.lexicon)
        if name == "tokens":
            words = document["morphology"]
            return Layer(words.start, words.end, lemma=words["lemma"], pos=words["pos"])
        layer = document[name]
        if name == "groups" or not layer:
            return layer
        columns, spans = dict(layer.columns), map(slice, layer.start.tolist(), layer.end.tolist())
        columns.setdefault("text", [document.text[span] for span in spans])
        if name == "entities":
            columns.pop("sentence", None)
        return Layer(layer.start, layer.end, **columns)


def _more(entity: Row) -> str:
    parts = [f"{key} {value}" for key, value in (entity["value"] or {}).items()]
    return ", ".join([f"= {entity['name']}"] * (entity["name"] != entity["normal"]) + parts)


def _links(document: Document) -> Iterator[Row]:
    for span in document.layers.get("links", ()):
        row = {name: value for name, value in vars(span).items() if value is not None}
        row["sentence"] = {"start": row.pop("start"), "end": row.pop("end")}
        yield row


@command(section="Text", reads="workspace")
def annotate(
    workspace: Workspace, source: Source, *, lang: Lang = None, workers: Workers = None
) -> Iterator[Annotation]:
    """Print each document's language, lemmas, entities, links, noun groups and terms.

    Terms include phrases where a workspace has learnt some.
    """
    lexicon, others = cache(workspace.built.lexicon), plugin_layers(workspace)
    for document in workspace.analyse(source, lang, workers):
        code, added = document.lang, [name for name in others if name in document.layers]
        stop_words = workspace.language(code).stop_words if document.layers else ()
        yield Annotation(document.id, code, document, stop_words, lexicon(code) or None, added)
