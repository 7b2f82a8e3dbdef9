"""The `show` command: a stored document as it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from textmine.api import DocumentId, Marked, Ref, Result, Say, Table, View, Workspace, command
from textmine.artifacts.stored_entities import StoredEntities
from textmine.toolkit.terms import NAMES


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    type: str
    normal: str
    name: str


@dataclass(frozen=True)
class Shown(Result):
    id: str
    text: str
    fields: dict[str, Any]
    entities: list[Entity]

    def view(self) -> Iterator[View]:
        yield Say(Ref(self.id, id=self.id), "title")
        yield Table(
            [
                (name, ", ".join(value) if isinstance(value, list) else str(value))
                for name, value in self.fields.items()
            ]
        )
        yield Say("")
        tags = (Ref(e.type, name=e.name) if e.type in NAMES else e.type for e in self.entities)
        yield Marked(self.text, [(e.start, e.end, tag) for e, tag in zip(self.entities, tags)])


@command(section="Documents", says=Path(__file__).parent, reads="workspace", role="show")
def show(workspace: Workspace, id: Annotated[DocumentId, "The document's id."]) -> Shown:
    """Print a document with its fields, and its entities marked."""
    lang, row = workspace.built.locate(id)
    (text,), fields = workspace.built.corpus(lang, [row]).texts(), workspace.select().fields
    found = StoredEntities(workspace.built, lang, [row], workspace.built.network(lang))
    own = fields.of_document(fields.spans[lang].start + row)
    return Shown(id, text, own, [Entity(*each) for each in found.listed()])
