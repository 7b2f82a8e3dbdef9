"""Loads plugins, each under its own guard, into tables from name to declaration."""

import importlib
import inspect
import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pluggy

from textmine.api import Builder, Command, Extension, Language, Reader, Stage, hooks, notice
from textmine.errors import PluginError, UsageError, choices
from textmine.host import third_party

if TYPE_CHECKING:
    from concurrent.futures import Executor

BUILT_IN, IN_MEMORY = "built in", "in memory"
_PACKAGE = "textmine.plugins"
_KINDS: dict[str, type] = {
    "textmine_languages": Language,
    "textmine_readers": Reader,
    "textmine_stages": Stage,
    "textmine_commands": Command,
}


@dataclass
class Plugin:
    """A plugin as it loaded. One that failed has an `error`, and declares nothing."""

    name: str
    origin: str
    # Whether it is a package that loads by itself, for every workspace.
    installed: bool = False
    declares: list[Any] = field(default_factory=list)
    has_executor: bool = False
    error: str | None = None
    # How long it took to import.
    seconds: float = 0


@cache
def _index() -> dict[str, dict[str, str]]:
    """For each table, the built-in plugin that has each name in it: one question imports few."""
    (folder,) = importlib.import_module(_PACKAGE).__path__
    return json.loads(Path(folder, "index.json").read_bytes())


class Host:
    """The built-in plugins, the installed ones, and the `given` files, modules and declarations.

    `configured` has a workspace's `[languages.CODE]` tables, which plugins may make languages of.
    """

    def __init__(
        self,
        given: Sequence[object] = (),
        configured: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.configured = configured or {}
        self.given = tuple(
            Path(p).resolve() if isinstance(p, str | os.PathLike) else p for p in given
        )
        self.files = tuple(dict.fromkeys(item for item in self.given if isinstance(item, Path)))
        self._tables: dict[str, dict[str, Any]] = defaultdict(dict)
        self._manager = pluggy.PluginManager("textmine")
        self._manager.add_hookspecs(hooks)
        self._waiting = list(self._found())
        self._plugins = [plugin for plugin, _ in self._waiting]
        # Only importing them tells their names, and their faults must show.
        self._load({plugin.name for plugin in self.third_party})

    @property
    def plugins(self) -> list[Plugin]:
        self._load()
        return self._plugins

    @property
    def third_party(self) -> list[Plugin]:
        """Those of `plugins` that are not built in, without importing the others."""
        return [plugin for plugin in self._plugins if plugin.origin != BUILT_IN]

    @property
    def languages(self) -> dict[str, Language]:
        """In their plugins' order, whichever was loaded first."""
        self.table("language")
        return {i.code: i for p in self._plugins for i in p.declares if isinstance(i, Language)}

    @property
    def readers(self) -> dict[str, Reader]:
        """Each suffix's reader. Another plugin's comes first, and falls back on the built-in."""
        self.table("reader")
        found: dict[str, Reader] = {}
        for plugin in self._plugins:
            for reader in (item for item in plugin.declares if isinstance(item, Reader)):
                found |= {s: replace(reader, fallback=found.get(s)) for s in reader.suffixes}
        return found

    @property
    def stages(self) -> Mapping[str, Stage]:
        return _Stages(self)

    @property
    def annotators(self) -> list[Stage]:
        """The stages that a text passes, routers included, without importing the builders."""
        self.table("annotator")
        return [stage for stage in self._tables["stage"].values() if not isinstance(stage, Builder)]

    @property
    def commands(self) -> dict[str, Command]:
        self.table("command")
        declared = (item for plugin in self._plugins for item in plugin.declares)
        return {item.name: item for item in declared if isinstance(item, Command)}

    def names(self, kind: str) -> list[str]:
        """Those of `table`, without importing their plugins."""
        return list(dict.fromkeys([*_index().get(kind, ()), *self._tables[kind]]))

    def table(self, kind: str) -> dict[str, Any]:
        """All the declarations of a kind, by name."""
        self._load(set(_index().get(kind, {}).values()))
        return self._tables[kind]

    def writer_of(self, path: Any) -> str | None:
        """The command that wrote a file, on disk or in a zip, if it is one of our own outputs."""
        for name, recogniser in self.table("output").items():
            with suppress(Exception):  # What cannot be read is no output, and its reader says why.
                if recogniser.run(path):
                    return name
        return None

    def language(self, code: str) -> Language:
        if code not in self.table("language"):
            raise UsageError(
                f'no plugin provides the language "{code}"',
                f"the languages are {choices(str(code), self.languages)}",
            )
        return self._tables["language"][code]

    def command(self, name: str) -> Command:
        self._load([_index()["command"].get(name)])
        if name not in self._tables["command"] and name not in self.commands:
            raise UsageError(
                f'there is no command "{name[:60]}"',
                f"the nearest are {choices(name, self.commands, 3)} and help lists them all",
            )
        return self._tables["command"][name]

    def extension(self, kind: str, name: str) -> Extension:
        self._load([_index().get(kind, {}).get(name)])
        if name not in self._tables[kind]:
            known = self.table(kind)
            raise UsageError(
                f'no plugin provides the {kind} "{name}"',
                f"the choices are {choices(name, known)}" if known else "load it with --plugin",
            )
        return self._tables[kind][name]

    def executor(self, workers: int, scheduler: str | None = None) -> "Executor | None":
        self._load(_index()["executor"])
        return self._manager.hook.textmine_executor(workers=workers, scheduler=scheduler)

    def _load(self, names: Container[str | None] | None = None) -> None:
        """Import these plugins, or all, unless that is done."""
        for plugin, load in [
            item for item in self._waiting if names is None or item[0].name in names
        ]:
            self._waiting.remove((plugin, load))
            started = time.perf_counter()
            try:
                self._add(plugin, load())
            except (Exception, SystemExit) as error:
                plugin.error = third_party.cause_of(error)
                notice(f"plugin {plugin.name} is left out: {plugin.error}")
            plugin.seconds = time.perf_counter() - started

    def _found(self) -> Iterator[tuple[Plugin, Callable[[], Any]]]:
        for name in importlib.import_module(_PACKAGE).PLUGINS:
            yield Plugin(name, BUILT_IN), partial(importlib.import_module, f"{_PACKAGE}.{name}")
        for entry in third_party.entry_points():
            yield (
                Plugin(entry.name, entry.dist.name if entry.dist else entry.value, True),
                entry.load,
            )
        for file in self.files:
            if not file.is_file():
                raise UsageError(f"no plugin file {file}", "--plugin takes a Python file")
            yield (
                Plugin(file.parent.name if file.stem == "__init__" else file.stem, str(file)),
                partial(third_party.import_file, file),
            )
        for item in (item for item in self.given if not isinstance(item, Path)):
            if not isinstance(item, (ModuleType, Extension, *_KINDS.values())):
                raise UsageError(
                    f"a {type(item).__name__} is not a plugin",
                    "give a file, a module, or what a decorator such as @command made",
                )
            name = item.__name__ if isinstance(item, ModuleType) else vars(item)["name"]
            yield Plugin(name, IN_MEMORY), partial(third_party.as_module, item)

    def _add(self, plugin: Plugin, module: Any) -> None:
        self._manager.register(module, f"{plugin.name} ({plugin.origin})")
        try:
            declared = self._declarations(module)
            if plugin.origin == BUILT_IN:
                file = Path(module.__file__)
                source = file.parent if file.stem in ("__init__", "stages") else file
                declared = [
                    replace(i, source=source) if isinstance(i, Stage) else i for i in declared
                ]
            else:
                declared = [
                    third_party.adopt(i, plugin.name, module, plugin.installed) for i in declared
                ]
            for kind, key in (slot for item in declared for slot in slots(item)):
                self._check_free(plugin, kind, key)
        except BaseException:
            self._manager.unregister(module)
            raise
        for item in declared:
            for kind, key in slots(item):
                self._tables[kind][key] = item
        plugin.declares, plugin.has_executor = declared, hasattr(module, "textmine_executor")

    def _check_free(self, plugin: Plugin, kind: str, key: str) -> None:
        """The index speaks for the built-in plugins that are not loaded. Their readers give way."""
        if plugin.origin == BUILT_IN:
            return
        if key in self._tables[kind] or (kind != "reader" and key in _index().get(kind, ())):
            raise PluginError(f'another plugin already has the {kind} "{key}"')

    def _declarations(self, module: Any) -> list[Any]:
        """What the module's hooks return, and what its decorators made."""
        found = [
            item
            for item in vars(module).values()
            if isinstance(item, (*_KINDS.values(), Extension))
        ]
        for name, item in vars(module).items():
            if (
                name.startswith("textmine_")
                and inspect.isfunction(item)
                and not hasattr(item, "textmine_impl")
            ):
                raise PluginError(f"{name} is not marked as a hook", "put @hookimpl above it")
        others = [plugin for plugin in self._manager.get_plugins() if plugin is not module]
        for caller in self._manager.get_hookcallers(module) or ():
            if not caller.has_spec():
                valid = [name for name in vars(hooks) if name.startswith("textmine_")]
                raise PluginError(
                    f"there is no hook {caller.name}",
                    f"the hooks are {choices(caller.name, valid)}",
                )
            if caller.name in _KINDS:
                for items in self._manager.subset_hook_caller(caller.name, others)(
                    languages=self.configured
                ):
                    for item in items:
                        if not isinstance(item, _KINDS[caller.name]):
                            raise PluginError(f"{caller.name} returned a {type(item).__name__}")
                        found.append(item)
        return list({id(item): item for item in found}.values())


class _Stages(Mapping[str, Stage]):
    """A host's stages. Asking for one imports only its plugin."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def __getitem__(self, name: str) -> Stage:
        self._host._load([_index()["stage"].get(name)])
        # The index lacks those that a workspace's settings make.
        return self._host._tables["stage"].get(name) or self._host.table("stage")[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._host.table("stage"))

    def __len__(self) -> int:
        return len(self._host.table("stage"))


def slots(item: Any) -> list[tuple[str, str]]:
    """The tables that a declaration goes in, with its name in each."""
    match item:
        case Language():
            return [("language", item.code)]
        case Reader():  # Any number of readers may claim some files of one suffix.
            return [("reader", suffix) for suffix in item.suffixes if not item.claims]
        case Stage():
            return [
                ("stage", item.name),
                *[("annotator", item.name)] * (not isinstance(item, Builder)),
            ]
        case Extension():
            return [(item.kind, item.name)]
    return [("command", item.name), *([("role", item.role)] if item.role else ())]
