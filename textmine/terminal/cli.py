"""`textmine COMMAND ...`: parse, call, print, and exit with the right status."""

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from types import ModuleType
from typing import NoReturn

import click

from textmine.errors import UsageError, explained
from textmine.output.render import failure, print_result, show
from textmine.workspace import DEFAULT_PATH, Workspace, options

_PLUGIN = click.Option(["--plugin"], metavar="FILE", multiple=True, help="Load a plugin file.")
_WORKSPACE = click.Option(["-w", "--workspace"], metavar="DIR", help=f"Default: ./{DEFAULT_PATH}.")
SHELL_OPTIONS = (
    _WORKSPACE,
    click.Option(["--json"], is_flag=True, help="Print JSON."),
    _PLUGIN,
    click.Option(["--debug"], is_flag=True, help="Show a failure's traceback."),
    click.Option(["-h", "--help"], is_flag=True, help="Show this help."),
)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if instruction := os.environ.get("_TEXTMINE_COMPLETE"):
        from textmine.terminal.shell_completion import complete

        sys.exit(complete(instruction, Workspace(), SHELL_OPTIONS))
    gc.set_threshold(50_000)  # Commands make millions of rows and hardly any cycles.
    # Importing SciPy touches these, which takes three times as long as all that it needs.
    for name in ("numpy.f2py", "numpy.testing"):
        _import_lazily(name)
    code = run(sys.argv[1:])
    gc.freeze()  # Or Python spends seconds taking the stages' caches apart as it ends.
    sys.exit(code)


def _import_lazily(name: str) -> None:
    """Give the package a stand-in, which imports the submodule when something is taken from it."""
    stand_in, (package, _, child) = ModuleType(name), name.rpartition(".")
    vars(stand_in)["__getattr__"] = lambda item: getattr(import_module(name), item)
    vars(import_module(package)).setdefault(child, stand_in)


def run(words: Sequence[str]) -> int:
    try:
        _dispatch(list(words))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python must not try to flush again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except Exception as error:
        if "--debug" in words:
            raise
        cause = explained(error)
        show(failure(cause), sys.stderr)
        return cause.exit_code
    return 0


def _dispatch(words: list[str]) -> None:
    if words == ["--version"]:
        from importlib.metadata import version

        print(f"textmine {version('textmine')}")
        return
    with redirect_stdout(sys.stderr):  # A plugin may print as it loads.
        workspace = _opened(words)
    if not words or words[0] in ("-h", "--help"):
        words = [workspace.host.table("role")["help"].name, *words[1:]]
    if words[0].startswith("-"):
        raise UsageError("options follow the command", "as in: textmine similar river --json")
    name, rest = options.named(workspace.host.names("command"), words)
    command = workspace.host.command(name)
    arguments, given = options.parse(command, rest, SHELL_OPTIONS)
    shell = {option.name: given.pop(option.name, None) for option in SHELL_OPTIONS if option.name}
    if shell["help"]:
        parser = options.parser(command, SHELL_OPTIONS)
        print(parser.get_help(click.Context(parser, info_name=f"textmine {name}")))
        return
    result = workspace.call(command, arguments, given)
    if getattr(result, "leads_to_chat", False):
        from textmine.terminal.repl import converse

        converse(result, workspace, name, given.get("lang"), shell["json"], shell["debug"])
    elif getattr(result, "holds_the_process", False):
        result.wait(lambda: _print_now(result, shell["json"]))
    else:
        for item in result if isinstance(result, Iterator) else [result]:
            print_result(item, shell["json"])


def _print_now(result: object, as_json: bool) -> None:
    print_result(result, as_json)
    sys.stdout.flush()


def _opened(words: list[str]) -> Workspace:
    """The workspace and the plugins are needed first: the command may come from either."""
    early = click.Command(None, params=[_PLUGIN, _WORKSPACE], add_help_option=False)
    context = early.make_context(
        None,
        list(words),
        ignore_unknown_options=True,
        allow_extra_args=True,
        resilient_parsing=True,
    )
    return Workspace(context.params["workspace"], context.params["plugin"] or ())
