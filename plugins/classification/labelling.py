"""The `label` command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from textmine.api import (
    DocumentId,
    InputError,
    Limits,
    Result,
    Say,
    Seed,
    Selection,
    Source,
    UsageError,
    View,
    Workers,
    Workspace,
    command,
    notice,
)
from textmine.artifacts.fields import label_of, labels_in
from textmine.toolkit.strings import several

from . import journal
from .class_names import classes_in
from .session import Session, ToLabel

_USAGE = "usage: label ID CLASS, label CLASS --where ..., label --table FILE, or label --next"


@dataclass(frozen=True)
class Labelled(Result):
    """`id`, `label` and `labels` are those of a single document, and `label` is its first.

    `classes` counts the labelled documents of the languages concerned. Of so many `documents`,
    `replaced` have lost a class that they had.
    """

    id: str | None
    label: str | None
    classes: dict[str, int]
    labels: list[str]
    documents: int
    replaced: int

    def view(self) -> Iterator[View]:
        if self.id is None:
            lost = f"; {self.replaced:,} lost an earlier class" * bool(self.replaced)
            yield Say(f"set the labels of {several(self.documents, 'document')}{lost}")
            yield Say(", ".join(f"{name} {n:,}" for name, n in self.classes.items()), "quiet")
        elif self.labels:
            yield Say(f"{self.id} is labelled {', '.join(self.labels)}")
        else:
            yield Say(f"{self.id} has no label")
        if len(self.classes) == 1:
            yield Say("label a document of another class, and classify will work", "quiet")


@command(section="Documents", says=Path(__file__).parent, writes="workspace", slow=True)
def label(
    workspace: Workspace,
    selection: Selection,
    bot_lang: str | None,
    id: DocumentId | None = None,
    name: Annotated[str | None, "The class."] = None,
    others: Annotated[Sequence[str], "Its other classes."] = (),
    *,
    add: Annotated[bool, "Keep the classes that the documents have."] = False,
    clear: Annotated[bool, "Take away the classes named, or else all."] = False,
    table: Annotated[Path | None, "A table of ids and labels."] = None,
    id_column: Annotated[str | None, "The table's column of ids."] = None,
    label_column: Annotated[str | None, "The table's column of labels."] = None,
    next: Annotated[bool, "Ask about the documents that would teach most."] = False,
    top: Annotated[int, "How many --next lists.", Limits(1, 1000)] = 10,
    seed: Seed = None,
    workers: Workers = None,
) -> Labelled | ToLabel:
    """Put documents in a class or in several, and let the classifier learn from them.

    With --where there is no ID: every selected document gets the classes.
    """
    workspace.built.require()
    words = [word for word in (id, name, *others) if word is not None]
    if (id_column or label_column) and not table:
        raise UsageError("--id-column and --label-column are of a --table", _USAGE)
    if next and (words or add or clear or table):
        raise UsageError("--next asks for the classes itself", "give it only --where or --top")
    if add and clear:
        raise UsageError("--add and --clear are opposites", "leave out one")
    if table and (words or selection.title):
        raise UsageError("--table names the documents and their classes", "leave out the others")
    journal.recover(workspace, workers)
    if next:
        session = Session(workspace, selection, bot_lang, top, seed or 0)
        if len(selection.languages) > 1:
            notice(f"these are the documents in {session.lang}; --lang picks another language")
        return session.turn()
    if table:
        given = _from_table(workspace, table, id_column, label_column)
    else:
        given = _from_words(workspace, selection, words, clear)
    return _labelled(workspace, given, add, clear, not (table or selection.title), workers)


def _known(workspace: Workspace) -> list[str]:
    return [name for language in workspace.built.languages.values() for name in language.labels]


def _from_words(
    workspace: Workspace, selection: Selection, words: list[str], clear: bool
) -> dict[str, list[str]]:
    built, ids = workspace.built, words[:1]
    if not selection.title:
        words = words[1:]
    elif len(words) > 1 and words[0] in built.ids and words[0] not in _known(workspace):
        raise UsageError(f"{words[0]} is a document, and --where names others", "leave out one")
    else:
        chosen = (built.entries(code).take(selection.mask(code)) for code in selection.languages)
        ids = [id for entries in chosen for id in entries.cells("id")]
    names = [name for word in words for name in classes_in(word, _known(workspace))]
    if not ids or not (names or clear):
        raise UsageError("label takes documents, and a class or --clear", _USAGE)
    return dict.fromkeys(ids, names)


def _from_table(
    workspace: Workspace, path: Path, id_column: str | None, label_column: str | None
) -> dict[str, list[str]]:
    """A row without a label is passed over. An id in several rows gets the classes of them all."""
    columns = id_column or Source.id_column, label_column or Source.label_column
    source = Source([path], text_column=(), id_column=columns[0], label_column=columns[1])
    given, known = dict[str, list[str]](), _known(workspace)
    for row in workspace.documents(source):
        for cell in labels_in(row.label):
            given.setdefault(row.id, []).extend(classes_in(cell, known, ";"))
    if not given:
        raise InputError(
            f'{path} has no labels in a column "{columns[1]}"', "name it with --label-column"
        )
    if strange := [id for id in given if id not in workspace.built.ids]:
        raise InputError(
            f"{len(strange):,} of the {len(given):,} ids in {path} are not in the workspace,"
            f' first "{strange[0][:200]}"',
            "nothing was labelled; mend those rows, or name the column of ids with --id-column",
        )
    return given


def _labelled(
    workspace: Workspace,
    given: dict[str, list[str]],
    add: bool,
    clear: bool,
    single: bool,
    workers: int | None,
) -> Labelled:
    built, labels, replaced, langs = workspace.built, {}, 0, dict[str, None]()
    present = {code: built.corpus(code) for code in built.languages}
    for id, names in given.items():
        lang, row = built.locate(id)
        had, named = labels_in(present[lang].labels[row]), {*map(str.casefold, names)}
        if clear:
            has = [name for name in had if named and name.casefold() not in named]
        else:
            has = [*had, *names] if add else names
        replaced += not {*map(str.casefold, had)} <= {*map(str.casefold, has)}
        labels[id], langs[lang] = label_of(has), None
    if clear and any(given.values()) and not replaced:
        raise UsageError("no such document has that class", "`textmine status` lists the classes")
    workspace.change(labels=labels, workers=workers)
    built, classes = workspace.built, Counter[str]()
    for code in langs:
        classes.update(built.languages[code].labels)
    if not single:
        return Labelled(None, None, dict(classes), [], len(labels), replaced)
    has = labels_in(built.entries(lang)[row].label)
    return Labelled(id, has[0] if has else None, dict(classes), has, 1, replaced)
