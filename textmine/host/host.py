"""Loads plugins, each under its own guard, into tables from name to declaration."""

import importlib
import importlib.metadata
import inspect
import json
import pkgutil
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import pluggy

from textmine.api import Command, Extension, Language, Reader, Stage, hooks
from textmine.errors import PluginError, UsageError, choices
from textmine.host import guests
from textmine.output.progress import notice

BUILT_IN = "built in"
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
    declares: list[Any] = field(default_factory=list)
    error: str | None = None
    # How long it took to import.
    seconds: float = 0


@cache
def _index() -> dict[str, Any]:
    """Which built-in plugin has each command, language and reader: one question imports few."""
    (folder,) = importlib.import_module("textmine.plugins").__path__
    return json.loads(Path(folder, "index.json").read_bytes())


class Host:
    """The built-in plugins, the installed ones, and those in `files`.

    `configured` has a workspace's `[languages.CODE]` tables, which plugins may make languages of.
    """

    def __init__(
        self,
        files: Sequence[str | Path] = (),
        configured: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.configured = configured or {}
        self.files = tuple(Path(file).resolve() for file in files)
        self._tables: dict[str, dict[str, Any]] = defaultdict(dict)
        self._manager = pluggy.PluginManager("textmine")
        self._manager.add_hookspecs(hooks)
        self._waiting = list(self._found())
        self._plugins = [plugin for plugin, _ in self._waiting]
        if any(plugin.origin != BUILT_IN for plugin in self._plugins):
            self._load()  # Their names must not clash with any other's, and their faults must show.

    @property
    def plugins(self) -> list[Plugin]:
        self._load()
        return self._plugins

    @property
    def languages(self) -> dict[str, Language]:
        self._load(_index()["languages"])
        return self._tables["language"]

    @property
    def readers(self) -> dict[str, Reader]:
        self._load(_index()["readers"])
        return self._tables["reader"]

    @property
    def stages(self) -> dict[str, Stage]:
        self._load()
        return self._tables["stage"]

    @property
    def commands(self) -> dict[str, Command]:
        declared = (item for plugin in self.plugins for item in plugin.declares)
        return {item.name: item for item in declared if isinstance(item, Command)}

    @property
    def command_names(self) -> set[str]:
        return {*_index()["commands"], *self._tables["command"]}

    def extensions(self, kind: str) -> dict[str, Extension]:
        self._load()
        return self._tables[kind]

    def writer_of(self, path: Any) -> str | None:
        """The command that wrote a file, on disk or in a zip, if it is one of our own outputs."""
        for name, recogniser in self.extensions("output").items():
            with suppress(Exception):  # What cannot be read is no output, and its reader says why.
                if recogniser.run(path):
                    return name
        return None

    def language(self, code: str) -> Language:
        if code not in self.languages:
            raise UsageError(
                f'no plugin provides the language "{code}"',
                f"the languages are {choices(code, self.languages)}",
            )
        return self.languages[code]

    def command(self, name: str) -> Command:
        self._load([_index()["commands"].get(name)])
        if name not in self._tables["command"] and name not in self.commands:
            raise UsageError(
                f'there is no command "{name[:60]}"',
                f"the nearest are {choices(name, self.commands, 3)} and help lists them all",
            )
        return self._tables["command"][name]

    def extension(self, kind: str, name: str) -> Extension:
        known = self.extensions(kind)
        if name not in known:
            raise UsageError(
                f'no plugin provides the {kind} "{name}"',
                f"the choices are {choices(name, known)}" if known else "load it with --plugin",
            )
        return known[name]

    def forget_modules(self) -> None:
        """Make the next host import installed plugins afresh, as it does plugin files."""
        guests.forget_modules()

    def executor(self, workers: int, scheduler: str | None = None) -> Executor | None:
        self._load()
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
                plugin.error = guests.cause_of(error)
                notice(f"plugin {plugin.name} is left out: {plugin.error}")
            plugin.seconds = time.perf_counter() - started

    def _found(self) -> Iterator[tuple[Plugin, Callable[[], Any]]]:
        package = importlib.import_module("textmine.plugins")
        for module in pkgutil.iter_modules(package.__path__):
            # A language's stages load apart from it, since a word question needs only the language.
            staged = Path(next(iter(package.__path__)), module.name, "stages.py").is_file()
            for name in (module.name, f"{module.name}.stages")[: 1 + staged]:
                yield (
                    Plugin(name, BUILT_IN),
                    partial(importlib.import_module, f"{package.__name__}.{name}"),
                )
        for entry in importlib.metadata.entry_points(group="textmine"):
            yield Plugin(entry.name, entry.dist.name if entry.dist else entry.value), entry.load
        for file in dict.fromkeys(self.files):
            if not file.is_file():
                raise UsageError(f"no plugin file {file}", "--plugin takes a Python file")
            yield Plugin(file.stem, str(file)), partial(guests.import_file, file)

    def _add(self, plugin: Plugin, module: Any) -> None:
        self._manager.register(module, f"{plugin.name} ({plugin.origin})")
        try:
            declared = self._declarations(module)
            if plugin.origin != BUILT_IN:
                declared = [guests.adopted(item, plugin.name, module) for item in declared]
            else:
                file = Path(module.__file__)
                source = file.parent if file.stem in ("__init__", "stages") else file
                declared = [
                    replace(i, source=source) if isinstance(i, Stage) else i for i in declared
                ]
            slots = [(kind, key, item) for item in declared for kind, key in _slots(item)]
            for kind, key, _ in slots:
                if key in self._tables[kind]:
                    raise PluginError(f'another plugin already has the {kind} "{key}"')
        except BaseException:
            self._manager.unregister(module)
            raise
        for kind, key, item in slots:
            self._tables[kind][key] = item
        plugin.declares = declared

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


def _slots(item: Any) -> list[tuple[str, str]]:
    """The tables that a declaration goes in, with its name in each."""
    match item:
        case Language():
            return [("language", item.code)]
        case Reader():
            return [("reader", suffix) for suffix in item.suffixes]
        case Stage():
            return [("stage", item.name)]
        case Extension():
            return [(item.kind, item.name)]
    return [("command", item.name)]
