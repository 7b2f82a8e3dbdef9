"""Every command, through the shell, the bot, Python and HTTP.

A line of `width.txt` that starts with "?" is put to the bot in plain words. One with "!" changes
the workspace, so it is run once, from the shell, on a copy.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import textmine
from textmine.output.progress import collecting
from textmine.output.render import to_json
from textmine.workspace import options
from textmine.workspace.calls import bind

from .data import arguments, print_table
from .processes import TEXTMINE, cost

LINES = Path(__file__).with_name("width.txt")
TEXTS = {
    "en": "The central bank raised rates on Monday, Anna Price told reporters in London.",
    "ru": "Центральный банк в понедельник повысил ставку, сообщила Анна Петрова в Москве.",
}


def lines_for(path: Path, data: Path, out: Path) -> dict[str, str]:
    """Each line of `width.txt`, as it stands and with its blanks filled."""
    workspace = textmine.open(path)
    first, second = (entry.id for entry in workspace.built.entries("en")[:2])

    def listed(command: str, key: str) -> list[str]:
        # In another process, as every later one would count this one's memory as its own.
        answer = subprocess.check_output([TEXTMINE, command, "--lang", "en", "--json", "-w", path])
        return [each["name"] for each in json.loads(answer)[key]]

    names, theme = listed("entities", "entities"), listed("clusters", "clusters")[0]
    label = next(iter(workspace.built.languages["en"].labels))
    given = {"id": first, "other": second, "name": names[0], "name2": names[1], "label": label}
    blanks = {key: f'"{value}"' for key, value in (given | TEXTS | {"theme": theme}).items()}
    lines = LINES.read_text().splitlines()
    (analogies := out / "analogies.txt").write_text("man king woman queen\n" * 100)
    return {line: line.format(**blanks, data=data, out=out, analogies=analogies) for line in lines}


def asker(interface: str, path: str) -> Callable[[str], object]:
    workspace = textmine.open(path)
    bot = textmine.Bot(workspace)

    def chat(line: str) -> None:
        reply = bot.reply(line[2:] if line[0] == "?" else f"/{line}")
        if reply.error:
            raise reply.error
        list(reply.view())

    def call(line: str) -> None:
        name, rest = options.named(workspace.host.names("command"), shlex.split(line))
        given, named = options.parse(workspace.host.command(name), rest)
        with collecting():
            workspace.run(name, *given, **named)

    return chat if interface == "bot" else call


def serve() -> None:
    """Print the seconds that each line of standard input takes, the first time and again."""
    ask = asker(*sys.argv[1:])

    def timed(line: str) -> float:
        start = time.perf_counter()
        ask(line.strip())
        return time.perf_counter() - start

    for line in sys.stdin:
        print(json.dumps([timed(line), timed(line)]), flush=True)


@contextmanager
def running(interface: str, path: Path) -> Iterator[Callable[[str], list[float]]]:
    call = [sys.executable, "-c", "from benchmarks import width; width.serve()", interface, path]
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def times(line: str) -> list[float]:
            print(line, file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield times


@contextmanager
def serving(path: Path) -> Iterator[Callable[[str], list[object]]]:
    """A command that HTTP refuses, as it does those that name a file, has no times."""
    host, direct = textmine.open(path).host, build_opener(ProxyHandler({}))
    call = [TEXTMINE, "serve", "--port", "0", "--json", "-w", path]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        server = json.loads(child.stdout.readline())
        headers = {"Authorization": f"Bearer {server['token']}", "Content-Type": "application/json"}

        def timed(line: str) -> object:
            name, rest = options.named(host.names("command"), shlex.split(line))
            given = bind(host.command(name), *options.parse(host.command(name), rest))
            url = f"{server['url'].rstrip('/')}/api/{name.replace(' ', '/')}"
            request, start = Request(url, to_json(given).encode(), headers), time.perf_counter()
            try:
                direct.open(request).read()
            except HTTPError as error:
                if error.code != 403:
                    raise
                return "-"
            return time.perf_counter() - start

        try:
            yield lambda line: [timed(line), timed(line)]
        finally:
            child.terminate()


def measured(path: Path, data: Path, only: str) -> Iterator[list[object]]:
    with ExitStack() as stack:
        out = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=path.parent)))
        bot, python = (stack.enter_context(running(name, path)) for name in ("bot", "python"))
        http, copy, said = stack.enter_context(serving(path)), out / "copy", out / "line"
        for shown, line in lines_for(path, data, out).items():
            if not re.match(only, shown):
                continue
            if line[0] == "!":
                if not copy.exists():  # Nothing that is stored is ever written over.
                    shutil.copytree(path, copy, copy_function=os.link)
                shell, others = cost(TEXTMINE, *shlex.split(line[2:]), "-w", copy), []
            elif line[0] == "?":
                said.write_text(line[2:], encoding="utf-8")
                shell = cost("sh", "-c", '"$0" chat -w "$1" < "$2"', TEXTMINE, path, said)
                others = bot(line)
            else:
                shell = cost(TEXTMINE, *shlex.split(line), "-w", path)
                others = [*bot(line), *python(line), *http(line)]
            yield [f"`{shown}`", shell.seconds, shell.megabytes, *others, *"-" * (6 - len(others))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("workspace", type=Path, help="English documents, some labelled")
    parser.add_argument("--only", default="", help="a regular expression for the lines' starts")
    given = parser.parse_args()
    headers = ["Command", "Shell, s", "MB", "Bot, s", "Again", "Python, s", "Again"]
    headers += ["HTTP, s", "Again"]
    print_table(headers, measured(given.workspace, given.data, given.only))


if __name__ == "__main__":
    main()
