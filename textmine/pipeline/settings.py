"""A workspace's `textmine.toml`: the stages that are off, and the others' options."""

import tomllib
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

from textmine.api import Stage
from textmine.errors import WorkspaceError, choices
from textmine.output.progress import notice
from textmine.store.folder import Folder

# What TOML may give for a default of another type.
_KINDS: dict[type, tuple[type, ...]] = {
    float: (int, float),
    tuple: (list,),
    MappingProxyType: (dict,),
}


@dataclass(frozen=True)
class Settings:
    disable: tuple[str, ...] = ()
    stages: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    enable: tuple[str, ...] = ()


def configured_languages(path: Path) -> dict[str, dict[str, Any]]:
    """The `[languages.CODE]` tables, which are needed before any plugin is loaded."""
    tables = _parsed(path).get("languages", {})
    if not (isinstance(tables, dict) and all(isinstance(t, dict) for t in tables.values())):
        raise WorkspaceError(
            f"{path}: languages must be tables", "write [languages.CODE] above each"
        )
    return tables


def _parsed(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise WorkspaceError(f"{path} is not valid TOML: {error}", "mend that line") from error


def _named_file(settings: Path, name: str) -> Path:
    """A file beside the settings, or else under the current folder."""
    given = Path(name).expanduser()
    within = not given.is_absolute() and ".." not in given.parts
    beside = Folder(settings.parent).inside(name) if within else settings.parent / given
    for path in (beside, Path.cwd() / given):
        if path.is_file():
            return path
    raise WorkspaceError(
        f'{settings} names a file that is not there: "{name}"', "put it beside the settings"
    )


def read_settings(path: Path, stages: Mapping[str, Stage], once: Container[str] = ()) -> Settings:
    """The settings in a file, if any, checked against the stages that exist or `once` did."""
    data = _parsed(path)

    def check(what: str, names: Iterable[str], valid: Iterable[str]) -> None:
        for name in names:
            if name not in valid:
                raise WorkspaceError(
                    f'{path}: there is no {what} "{name}"',
                    f"the choices are {choices(str(name), valid) or 'none'}",
                )

    def expect(name: str, value: object, like: object) -> None:
        kinds = _KINDS.get(type(like), (type(like),))
        if like is not None and type(value) not in kinds:
            raise WorkspaceError(f"{path}: {name} cannot be {value!r}", f"write it like {like!r}")

    check("setting", data, ("disable", "enable", "languages", "stages"))
    disable, enable, options = (
        data.get("disable", []),
        data.get("enable", []),
        data.get("stages", {}),
    )
    expect("disable", disable, ["NAME"])
    expect("enable", enable, ["NAME"])
    expect("stages", options, {})
    check("stage", [n for n in (*options, *enable) if n not in disable and n not in once], stages)
    for name in disable:
        if name not in stages:  # Its plugin may have gone, so this is no error.
            near = choices(str(name), stages, 3)
            notice(f'{path} disables "{name}", which is no stage; the nearest are {near}')
    options = {name: given for name, given in options.items() if name in stages}
    for name, given in options.items():
        defaults = stages[name].options
        expect(f"stages.{name}", given, defaults)
        check(f"{name} option", given, defaults)
        for option, value in given.items():
            expect(f"stages.{name}.{option}", value, defaults[option])
            if isinstance(value, str) and option in stages[name].file_options:
                given[option] = _named_file(path, value)
    return Settings(tuple(disable), options, tuple(enable))
