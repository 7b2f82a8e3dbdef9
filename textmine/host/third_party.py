"""Plugins that are not built in: importing them afresh, and keeping their faults their own."""

import hashlib
import importlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from textmine.api import Command, Extension, Stage
from textmine.errors import PluginError, TextmineError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_GROUP = "textmine"


def entry_points() -> "Iterable[EntryPoint]":
    """The installed plugins. Most users have none, and a glance at the files tells that in a fifth
    of the time that importing `importlib.metadata` and asking it would take.
    """
    if not any(map(_may_hold_plugins, sys.path)):
        return ()
    from importlib import metadata

    return metadata.entry_points(group=_GROUP)


def _may_hold_plugins(folder: str) -> bool:
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return os.path.isfile(folder)  # An archive.
    for name in (name for name in names if name.lower().endswith("-info")):
        with suppress(OSError), open(f"{folder or '.'}/{name}/entry_points.txt", "rb") as file:
            if f"[{_GROUP}]".encode() in file.read():
                return True
    return False


def adopt(item: Any, plugin: str, module: Any, installed: bool) -> Any:
    """Another's stage goes stale with its source, and its other failures name its plugin."""
    if isinstance(item, Stage):
        run = inspect.unwrap(item.run)
        sources = {inspect.getsourcefile(run), getattr(module, "__file__", None)}
        files = [path for path in map(Path, sorted(filter(None, sources))) if path.is_file()]
        content = b"".join(map(Path.read_bytes, files))
        if not hasattr(module, "__file__"):  # A notebook's cell has no file.
            content += repr(_definition(run, run.__module__, set())).encode()
        version = f"{item.version}+{hashlib.sha256(content).hexdigest()[:12]}"
        return replace(item, version=version, optional=item.optional and installed)
    if isinstance(item, Command):
        item.parameters  # noqa: B018  A signature that cannot be read fails here, by name.
    if isinstance(item, Command | Extension):
        return replace(item, run=_guarded(item.run, f"{item.name}, of plugin {plugin}, failed"))
    return item


def _definition(value: Any, home: str, seen: set[int]) -> Any:
    """A function's code, with the constants and the functions of its own module that it names."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_definition(c, home, seen) for c in value.co_consts]
    if inspect.isfunction(value) and value.__module__ == home and id(value) not in seen:
        seen.add(id(value))
        code = _definition(value.__code__, home, seen)
        named = sorted(value.__globals__.keys() & set(re.findall(r"\w+", repr(code))))
        used = [
            *map(value.__globals__.get, named),
            *(c.cell_contents for c in value.__closure__ or ()),
        ]
        return code, [_definition(item, home, seen) for item in used]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    plain = isinstance(value, str | int | float | tuple | list | dict)
    return value if plain else getattr(value, "pattern", None)


def as_module(item: Any) -> ModuleType:
    """A module as it is, or one that holds a lone declaration."""
    if isinstance(item, ModuleType):
        return item
    module = ModuleType(item.name)
    vars(module)["declared"] = item
    return module


def _guarded(run: Callable[..., Any], blame: str) -> Callable[..., Any]:
    @contextmanager
    def blaming() -> Iterator[None]:
        try:
            yield
        except TextmineError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"{blame}: {cause_of(error)}", "--debug shows the traceback"
            ) from error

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


def cause_of(error: BaseException) -> str:
    """The exception in a line, with the place in a plugin's own code that it passed."""
    ours, frames = str(Path(__file__).parent.parent), traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith((ours, "<", sys.base_prefix))]
    place = f" ({Path(theirs[0].filename).name}, line {theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}".partition("\n")[0] + place


def module_name(path: Path) -> str:
    return f"textmine_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


def import_file(path: Path) -> ModuleType:
    name = module_name(path)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Compiled afresh: cached bytecode would miss an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def forget_modules() -> None:
    """Make the next host import installed plugins afresh, as it does plugin files."""
    for entry in entry_points():
        package = entry.module.partition(".")[0]
        for name in [
            name for name in sys.modules if name.partition(".")[0] == package != "textmine"
        ]:
            # Bytecode would hide an edit made within the same second.
            with suppress(OSError, AttributeError, TypeError):
                Path(sys.modules.pop(name).__spec__.cached).unlink()  # type: ignore[union-attr, arg-type]
    importlib.invalidate_caches()
