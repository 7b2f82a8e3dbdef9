"""A workspace's `textmine.toml`: the stages that are off, and the others' options."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textmine.api import Stage
from textmine.errors import WorkspaceError, choices


@dataclass(frozen=True)
class Settings:
    disable: tuple[str, ...] = ()
    stages: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def read_settings(path: Path, stages: Mapping[str, Stage]) -> Settings:
    """The settings in a file, if there is one, checked against the stages that exist."""
    if not path.is_file():
        return Settings()
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise WorkspaceError(f"{path} is not valid TOML: {error}", "mend that line") from error

    def check(what: str, names: Iterable[str], valid: Iterable[str]) -> None:
        for name in names:
            if name not in valid:
                raise WorkspaceError(
                    f'{path}: there is no {what} "{name}"',
                    f"the choices are {choices(str(name), valid) or 'none'}",
                )

    def expect(name: str, value: object, like: object) -> None:
        kinds = (int, float) if isinstance(like, float) else (type(like),)
        if like is not None and type(value) not in kinds:
            raise WorkspaceError(f"{path}: {name} cannot be {value!r}", f"write it like {like!r}")

    check("setting", data, ("disable", "stages"))
    disable, options = data.get("disable", []), data.get("stages", {})
    expect("disable", disable, ["classifier"])
    expect("stages", options, {})
    check("stage", [*map(str, disable), *options], stages)
    for name, given in options.items():
        defaults = stages[name].options
        expect(f"stages.{name}", given, defaults)
        check(f"{name} option", given, defaults)
        for option, value in given.items():
            expect(f"stages.{name}.{option}", value, defaults[option])
    return Settings(tuple(disable), options)
