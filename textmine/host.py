"""Loads plugins, each under its own guard, into tables from name to declaration."""

import hashlib
import importlib
import importlib.metadata
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from textmine.api import Command, Language, Reader, Stage, hooks
from textmine.errors import PluginError, UsageError, choices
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
        self.plugins: list[Plugin] = []
        self.languages: dict[str, Language] = {}
        self.readers: dict[str, Reader] = {}
        self.stages: dict[str, Stage] = {}
        self.commands: dict[str, Command] = {}
        self._manager = pluggy.PluginManager("textmine")
        self._manager.add_hookspecs(hooks)
        for plugin, load in self._found():
            self.plugins.append(plugin)
            try:
                self._add(plugin, load())
            except (Exception, SystemExit) as error:
                plugin.error = f"{type(error).__name__}: {error}".partition("\n")[0]
                notice(f"plugin {plugin.name} is left out: {plugin.error}")

    def language(self, code: str) -> Language:
        if code not in self.languages:
            raise UsageError(
                f'no plugin provides the language "{code}"',
                f"the languages are {choices(code, self.languages)}",
            )
        return self.languages[code]

    def command(self, name: str) -> Command:
        if name not in self.commands:
            raise UsageError(
                f'there is no command "{name[:60]}"',
                f"the nearest are {choices(name, self.commands, 3)} and help lists them all",
            )
        return self.commands[name]

    def executor(self, workers: int) -> Executor | None:
        return self._manager.hook.textmine_executor(workers=workers)

    def _found(self) -> Iterator[tuple[Plugin, Callable[[], Any]]]:
        package = importlib.import_module("textmine.plugins")
        for module in pkgutil.iter_modules(package.__path__):
            load = partial(importlib.import_module, f"{package.__name__}.{module.name}")
            yield Plugin(module.name, BUILT_IN), load
        for entry in importlib.metadata.entry_points(group="textmine"):
            yield Plugin(entry.name, entry.dist.name if entry.dist else entry.value), entry.load
        for file in dict.fromkeys(self.files):
            if not file.is_file():
                raise UsageError(f"no plugin file {file}", "--plugin takes a Python file")
            yield Plugin(file.stem, str(file)), partial(_import_file, file)

    def _add(self, plugin: Plugin, module: Any) -> None:
        self._manager.register(module, f"{plugin.name} ({plugin.origin})")
        try:
            declared = self._declarations(module)
            if plugin.origin != BUILT_IN:
                declared = [_fingerprinted(item) for item in declared]
            slots = [(table, key, item) for item in declared for table, key in self._slots(item)]
            for table, key, item in slots:
                if key in table:
                    kind = type(item).__name__.lower()
                    raise PluginError(f'another plugin already has the {kind} "{key}"')
        except BaseException:
            self._manager.unregister(module)
            raise
        for table, key, item in slots:
            table[key] = item
        plugin.declares = declared

    def _declarations(self, module: Any) -> list[Any]:
        """What the module's hooks return, and what its decorators made."""
        found = [item for item in vars(module).values() if isinstance(item, (*_KINDS.values(),))]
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

    def _slots(self, item: Any) -> list[tuple[dict[str, Any], str]]:
        match item:
            case Language():
                return [(self.languages, item.code)]
            case Reader():
                return [(self.readers, suffix) for suffix in item.suffixes]
            case Stage():
                return [(self.stages, item.name)]
        return [(self.commands, item.name)]


def _fingerprinted(item: Any) -> Any:
    """A stage whose version follows its source file, so that an edit makes its output stale."""
    if isinstance(item, Command):
        item.parameters  # noqa: B018  A signature that cannot be read fails here, by name.
    source = inspect.getsourcefile(item.run) if isinstance(item, Stage) else None
    if source is None or not Path(source).is_file():
        return item
    fingerprint = hashlib.sha256(Path(source).read_bytes()).hexdigest()[:12]
    return replace(item, version=f"{item.version}+{fingerprint}")


def _import_file(path: Path) -> ModuleType:
    name = f"textmine_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Compiled afresh: cached bytecode would miss an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
