"""Writes what follows from the built-in commands: their index, manual page and Python types."""

import json
import subprocess
import sys
import typing
from collections.abc import Iterator
from pathlib import Path

from textmine.api import Command, Term
from textmine.api.parameters import REQUIRED, Parameter
from textmine.host import BUILT_IN, Host
from textmine.host.host import slots
from textmine.workspace import Workspace

ROOT = Path(__file__).parent.parent
PAGE = """\
# Commands

Generated from the commands by `make reference`. Each is `textmine NAME` in the shell, `/NAME` in
the bot, and `workspace.NAME(...)` in Python. [Usage](usage.md) has the options that all share.
"""
STUB = '''\
"""Generated from the built-in commands by `make reference`."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal

from textmine.api import Input, Term
from textmine.host import Host
{imports}

class Methods:
    host: Host
    def __getattr__(self, name: str) -> Callable[..., Any]: ...
{methods}
'''


def built_in() -> list[Command]:
    plugins = (plugin for plugin in Host().plugins if plugin.origin == BUILT_IN)
    found = (item for plugin in plugins for item in plugin.declares if isinstance(item, Command))
    return sorted((item for item in found if item.section), key=lambda c: (c.section, c.name))


def page(commands: list[Command]) -> str:
    lines, section, groups = [PAGE], None, {}
    for command in commands:
        if command.section != section:
            section = command.section
            lines.append(f"## {section}\n")
        lines += [f"### `{f'{command.name} {command.usage}'.strip()}`\n", f"{command.doc}\n"]
        listed = command.parameters.items()
        listed = [
            (name, p) for name, p in listed if not command.selects or name not in ("where", "by")
        ]
        own = [p for name, p in listed if name in command.takes]
        shared = [p for name, p in listed if name not in command.takes]
        if command.selects:
            lines.append("It takes [`--where` and `--by`](fields.md).\n")
        if any(p.name == "inputs" for p in shared):
            groups.update({p.name: p for p in shared if not p.positional})
            lines.append("It takes the [input options](#input-options).\n")
        else:
            own += shared
        lines += table([p for p in own if p.help and p.name not in ("lang", "workers", "seed")])
        if examples := command.phrasings("examples"):
            lines.append("In the bot: " + "; ".join(f"“{example}”" for example in examples) + "\n")
    return "\n".join([*lines, "## Input options\n", *table(list(groups.values()))])


def table(parameters: list[Parameter]) -> list[str]:
    rows = []
    for p in parameters:
        default = "" if p.default in (REQUIRED, None, (), False) else f"`{p.default}`"
        one_of = f" One of {', '.join(p.choices)}." if p.choices else ""
        rows.append(
            f"| `{p.name.upper() if p.positional else p.flag}` | {p.help}{one_of} | {default} |"
        )
    return ["| Option | Meaning | Default |", "|---|---|---|", *rows, ""] if rows else []


def stub(commands: list[Command]) -> str:
    modules: dict[str, str] = {}
    imports, methods = set(), []

    def spelt(hint: object) -> str:
        if typing.get_origin(hint) is Iterator:
            return f"list[{spelt(typing.get_args(hint)[0])}]"
        if options := typing.get_args(hint):
            return " | ".join(map(spelt, options))
        module, name = hint.__module__, hint.__name__
        if modules.setdefault(name, module) == module:
            imports.add(f"from {module} import {name}")
            return name
        alias = module.split(".")[2].title() + name
        imports.add(f"from {module} import {name} as {alias}")
        return alias

    for command in (one for one in commands if not hasattr(Workspace, one.method)):
        arguments = [argument(p) for p in command.arguments]
        options = [argument(p) for p in command.parameters.values() if not p.positional]
        if "lang" not in command.parameters:
            options.append("lang: str | None = ...")
        star = [] if any(p.many for p in command.arguments) else ["*"]
        signature = ", ".join(["self", *arguments, *star, *options])
        returns = spelt(typing.get_type_hints(command.run)["return"])
        methods.append(f"    def {command.method}({signature}) -> {returns}: ...")
    source = STUB.format(imports="\n".join(sorted(imports)), methods="\n".join(methods))
    for tool in (["check", "--fix-only", "--quiet"], ["format"]):
        call = [sys.executable, "-m", "ruff", *tool, "--stdin-filename", "textmine/methods.pyi"]
        source = subprocess.check_output(call, input=source, cwd=ROOT, encoding="utf-8")
    return source


def argument(parameter: Parameter) -> str:
    known = {
        Term: "str | Term",
        Path: "str | PathLike[str]",
        int: "int",
        float: "float",
        bool: "bool",
    }
    kind = "Input" if parameter.name == "inputs" else known.get(parameter.kind, "str")
    if parameter.choices:
        kind = f"Literal{list(parameter.choices)}"
    if parameter.many:
        kind = f"{kind} | Iterable[{kind}]"
        if parameter.positional:
            return f"*{parameter.name}: {kind}"
    optional = " | None" * (parameter.default is None)
    return f"{parameter.name}: {kind}{optional}" + " = ..." * (parameter.default is not REQUIRED)


def index() -> str:
    data: dict[str, dict[str, str]] = {}
    for plugin in (plugin for plugin in Host().plugins if plugin.origin == BUILT_IN):
        for kind, key in (slot for item in plugin.declares for slot in slots(item)):
            data.setdefault(kind, {})[key] = plugin.name
        if plugin.has_executor:
            data.setdefault("executor", {})[plugin.name] = plugin.name
    return json.dumps(data, indent=1, sort_keys=True) + "\n"


def generated() -> dict[Path, str]:
    from scripts import public_names

    commands = built_in()
    return {
        ROOT / "plugins/index.json": index(),
        ROOT / "docs/public-names.md": public_names.page(),
        ROOT / "docs/commands.md": page(commands),
        ROOT / "textmine/workspace/methods.pyi": stub(commands),
    }


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
