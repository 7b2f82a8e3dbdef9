"""A command's parameters as one JSON Schema, and the check of a request against it."""

import math
from collections.abc import Mapping
from typing import Any

from textmine.api import Command, UsageError
from textmine.api.parameters import COMMON, REQUIRED, Parameter
from textmine.workspace.guards import is_open

_TYPES = {bool: "boolean", int: "integer", float: "number"}
_RECORDS = 'Records, each with "text" and perhaps "id", "label" and other fields.'


def schema_of(command: Command) -> dict[str, Any]:
    """The arguments that the present caller may give."""
    common = {name: COMMON[name] for name in ("lang", *["space"] * command.asks_space)}
    offered = [p for p in {**common, **command.parameters}.values() if is_open(command, p)]
    offered.sort(key=lambda parameter: not parameter.positional)
    return {
        "type": "object",
        "properties": {parameter.name: _property(parameter) for parameter in offered},
        "required": [parameter.name for parameter in offered if parameter.default is REQUIRED],
    }


def _property(parameter: Parameter) -> dict[str, Any]:
    kind = "object" if parameter.takes_records else _TYPES.get(parameter.kind, "string")
    schema: dict[str, Any] = {"type": kind}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.many:
        schema = {"type": "array", "items": schema}
    if limits := parameter.limits:
        names = ("minItems", "maxItems") if parameter.many else ("minimum", "maximum")
        schema |= {n: at for n, at in zip(names, (limits.least, limits.most)) if math.isfinite(at)}
    if about := _RECORDS if parameter.takes_records else parameter.help:
        schema["description"] = about
    if parameter.default is not REQUIRED and isinstance(parameter.default, str | int | float):
        schema["default"] = [parameter.default] if parameter.many else parameter.default
    return schema


def options_from(command: Command, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A request's arguments, if each is of its type. One value will do for a list."""
    options = {name.replace("-", "_"): value for name, value in arguments.items()}
    for name, value in options.items():
        parameter = command.parameters.get(name) or COMMON.get(name)
        if parameter is None or value is None:
            continue
        values = value if parameter.many and isinstance(value, list) else [value]
        for wrong in (item for item in values if not _fits(parameter, item)):
            kind = _property(parameter).get("items", _property(parameter))["type"]
            raise UsageError(
                f'"{name}" takes {"a list of values" if parameter.many else "a value"} of the '
                f"type {kind}, not {wrong!r:.60}",
                f"see help {command.name}",
            )
    return options


def _fits(parameter: Parameter, value: Any) -> bool:
    if isinstance(value, dict):
        return parameter.takes_records or parameter.name == "where"
    if parameter.kind is bool or isinstance(value, bool):
        return parameter.kind is type(value)
    if isinstance(value, float):
        whole = parameter.kind is int and value.is_integer()
        return whole or (parameter.kind is float and math.isfinite(value))
    # A number may come as text, and an id as a number. What is no number is refused later.
    return isinstance(value, str) or (isinstance(value, int) and not parameter.takes_records)
