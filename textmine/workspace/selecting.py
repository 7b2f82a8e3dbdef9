"""A build's fields, and running a command on a selection or on each of its groups."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from textmine.api import Command, Effect, Selection, notice, progress, require
from textmine.api.selection import Group, Grouped
from textmine.artifacts.crossed_mentions import mentions_in
from textmine.artifacts.fields import Field, Fields, labels_in
from textmine.errors import PluginError, TextmineError, UsageError, WorkspaceError
from textmine.output.effects import require_time
from textmine.store.columns import Coded
from textmine.toolkit.arrays import Ints, Mask, encode
from textmine.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from textmine.workspace import Workspace

# A builder's artifact gives the documents a field under this and the field's name.
FIELD = "field."
_QUICK_GROUPS = 12


def everything(workspace: "Workspace", built: Snapshot, lang: str | None) -> Selection:
    """All the documents, or a language's. Nothing is read until a field is asked for."""
    sizes = {code: language.documents for code, language in built.languages.items()}

    def mentioning(term: str) -> Mask:
        found = {code: mentions_in(built, code, term) for code in sizes}
        for note in filter(None, (each.note for each in found.values())):
            notice(note)
        return np.concatenate([np.isin(np.arange(sizes[c]), found[c].documents) for c in sizes])

    fields = partial(built.keep, Fields, lambda: _fields(workspace, built, sizes))
    return Selection(sizes, fields, mentioning, lang)


def _fields(workspace: "Workspace", built: Snapshot, sizes: Mapping[str, int]) -> Fields:
    built.require()
    catalogue = built.catalogue

    def stored(name: str, column: Coded) -> Callable[[], Field]:
        def read() -> Field:
            values = column.values.decoded
            if column is catalogue.own["label"] and any(labels_in(v)[1:] for v in values):
                values = [labels_in(label) or None for label in values]
            return Field.of(name, values, column.codes)

        return read

    def computed(name: str, values_in: Callable[[str], Any]) -> Callable[[], Field]:
        return lambda: _gathered(name, sizes, values_in)

    def of_builder(name: str, lang: str) -> Any:
        artifacts = (built.artifact(lang, made) for made in built.languages[lang].artifacts)
        return next((found[FIELD + name] for found in artifacts if FIELD + name in found), None)

    def of_plugin(name: str, lang: str) -> Any:
        return workspace.extension("field", name).run(workspace, lang)

    added = {name: stored(name, catalogue.own[name]) for name in ("id", "label", "lang")}
    for lang in sizes:
        for key in (
            key for made in built.languages[lang].artifacts for key in built.artifact(lang, made)
        ):
            if key.startswith(FIELD):
                name = key.removeprefix(FIELD)
                added[name] = computed(name, partial(of_builder, name))
    for name in workspace.host.names("field"):
        added.setdefault(name, computed(name, partial(of_plugin, name)))
    given = {name: stored(name, column) for name, column in catalogue.fields.items()}
    return Fields(sizes, given, added, [name for name, dated in catalogue.kinds().items() if dated])


def _gathered(name: str, sizes: Mapping[str, int], values_in: Callable[[str], Any]) -> Field:
    """A field from a value for each document of each language, or None for a whole language."""
    values: list[Any] = []
    codes: list[Ints] = [np.zeros(0, np.int32)]
    for lang, size in sizes.items():
        found = values_in(lang)
        found = [None] * size if found is None else found
        found = found.tolist() if hasattr(found, "tolist") else list(found)
        if len(found) != size:
            raise PluginError(f"field {name} has {len(found):,} values for {size:,} documents")
        if any(issubclass(kind, list) for kind in {*map(type, found)}):
            found = [tuple(v) if isinstance(v, list) else v for v in found]
        distinct, places = encode(found)
        codes.append(places + len(values))
        values += [list(v) if isinstance(v, tuple) else v if v == v else None for v in distinct]
    return Field.of(name, values, np.concatenate(codes))


def on_selection(
    command: Command, keywords: Mapping[str, Any], selection: Selection, given: Mapping[str, Any]
) -> Any:
    """The command's result for the documents of `--where`, or one for each group of `--by`."""
    assert command.selects
    name, where = command.selects, given.get("where", ())
    selection = selection.where(*where)
    if "by" in command.takes or not (by := given.get("by")):
        return command.run(**keywords, **{name: selection})
    writing = Effect.WRITES_FILES | Effect.CHANGES_WORKSPACE
    effects: Sequence[Effect] = [
        command.effects,
        *(p.effects for n, p in command.parameters.items() if n in given),
    ]
    if any(effect & writing for effect in effects):
        raise UsageError(
            f"{command.name} would write once for each group of --by", "pick one with --where"
        )
    grouping = selection.grouping(by)
    if (count := len(grouping.used())) > _QUICK_GROUPS:
        require(Effect.TAKES_LONG, f"{command.name} of {count:,} groups")
    groups, errors = [], []
    with progress(f"{command.name} by {by}", count) as advance:
        for value, part in selection.groups(by):
            require_time()
            try:
                result = command.run(**keywords, **{name: part})
                groups.append(
                    Group(
                        value, len(part), list(result) if isinstance(result, Iterator) else result
                    )
                )
            except (UsageError, WorkspaceError, PluginError):  # No group is at fault.
                raise
            except TextmineError as error:
                groups.append(Group(value, len(part), error=error.message))
                errors.append(error)
            advance(1)
    if errors and len(errors) == count:
        raise errors[0]
    return Grouped(grouping.field, groups)
