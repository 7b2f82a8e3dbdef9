"""Loads plugins, each under its own guard, into tables from name to declaration."""

import hashlib
import importlib
import importlib.metadata
import inspect
import pkgutil
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from textmine.api import Command, Extension, Language, Reader, Stage, hooks
from textmine.errors import PluginError, TextmineError, UsageError, choices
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
        self.extensions: dict[str, dict[str, Extension]] = defaultdict(dict)
        self._manager = pluggy.PluginManager("textmine")
        self._manager.add_hookspecs(hooks)
        for plugin, load in self._found():
            self.plugins.append(plugin)
            started = time.perf_counter()
            try:
                self._add(plugin, load())
            except (Exception, SystemExit) as error:
                plugin.error = _cause(error)
                notice(f"plugin {plugin.name} is left out: {plugin.error}")
            plugin.seconds = time.perf_counter() - started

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

    def extension(self, kind: str, name: str) -> Extension:
        if name not in self.extensions[kind]:
            known = choices(name, self.extensions[kind])
            raise UsageError(
                f'no plugin provides the {kind} "{name}"',
                f"the choices are {known}" if known else "load its plugin with --plugin",
            )
        return self.extensions[kind][name]

    def forget_modules(self) -> None:
        """Make the next host import installed plugins afresh, as it does plugin files."""
        for entry in importlib.metadata.entry_points(group="textmine"):
            package = entry.module.partition(".")[0]
            for name in [
                name for name in sys.modules if name.partition(".")[0] == package != "textmine"
            ]:
                # Bytecode would hide an edit made within the same second.
                with suppress(OSError, AttributeError, TypeError):
                    Path(sys.modules.pop(name).__spec__.cached).unlink()  # type: ignore[union-attr, arg-type]
        importlib.invalidate_caches()

    def executor(self, workers: int, scheduler: str | None = None) -> Executor | None:
        return self._manager.hook.textmine_executor(workers=workers, scheduler=scheduler)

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
                declared = [_adopted(item, plugin.name, module) for item in declared]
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

    def _slots(self, item: Any) -> list[tuple[dict[str, Any], str]]:
        match item:
            case Language():
                return [(self.languages, item.code)]
            case Reader():
                return [(self.readers, suffix) for suffix in item.suffixes]
            case Stage():
                return [(self.stages, item.name)]
            case Extension():
                return [(self.extensions[item.kind], item.name)]
        return [(self.commands, item.name)]


def _adopted(item: Any, plugin: str, module: Any) -> Any:
    """Another's stage goes stale with its source, and its other failures name its plugin."""
    if isinstance(item, Stage):
        sources = {
            inspect.getsourcefile(inspect.unwrap(item.run)),
            getattr(module, "__file__", None),
        }
        content = b"".join(
            Path(s).read_bytes() for s in sorted(filter(None, sources)) if Path(s).is_file()
        )
        return replace(item, version=f"{item.version}+{hashlib.sha256(content).hexdigest()[:12]}")
    if isinstance(item, Command):
        item.parameters  # noqa: B018  A signature that cannot be read fails here, by name.
    if isinstance(item, Command | Extension):
        return replace(item, run=_guarded(item.run, f"{item.name}, of plugin {plugin}, failed"))
    return item


def _guarded(run: Callable[..., Any], blame: str) -> Callable[..., Any]:
    @contextmanager
    def blaming() -> Iterator[None]:
        try:
            yield
        except TextmineError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"{blame}: {_cause(error)}", "--debug shows the traceback") from error

    def streamed(items: Iterator[Any]) -> Iterator[Any]:
        with blaming():
            yield from items

    @wraps(run)
    def guarded(*arguments: Any, **options: Any) -> Any:
        with blaming():
            result = run(*arguments, **options)
        if inspect.isfunction(result):  # A classifier returns one.
            return _guarded(result, blame)
        return streamed(result) if isinstance(result, Iterator) else result

    return guarded


def _cause(error: BaseException) -> str:
    """The exception in a line, with the place in a plugin's own code that it passed."""
    ours, frames = str(Path(__file__).parent), traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith((ours, "<", sys.base_prefix))]
    place = f" ({Path(theirs[0].filename).name}, line {theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}".partition("\n")[0] + place


def _import_file(path: Path) -> ModuleType:
    name = f"textmine_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Compiled afresh: cached bytecode would miss an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
