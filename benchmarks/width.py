"""Every command that reads a workspace, through the shell, the bot and Python."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import textmine
from textmine.output.progress import collecting
from textmine.output.render import to_json
from textmine.workspace import options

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
    names = [entity["name"] for entity in json.loads(to_json(workspace.entities()))["entities"]]
    label = next(iter(workspace.built.languages["en"].labels))
    given = {"id": first, "other": second, "name": names[0], "name2": names[1], "label": label}
    blanks = {key: f'"{value}"' for key, value in (given | TEXTS).items()}
    lines = LINES.read_text().splitlines()
    return {line: line.format(**blanks, data=data, out=out) for line in lines}


def asker(interface: str, path: str) -> Callable[[str], object]:
    workspace = textmine.open(path)
    bot = textmine.Bot(workspace)

    def chat(line: str) -> None:
        reply = bot.reply(f"/{line}")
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


def measured(path: Path, data: Path, only: str) -> Iterator[list[object]]:
    with (
        tempfile.TemporaryDirectory() as out,
        running("bot", path) as bot,
        running("python", path) as python,
    ):
        for shown, line in lines_for(path, data, Path(out)).items():
            if re.match(only, shown):
                shell = cost(TEXTMINE, *shlex.split(line), "-w", path)
                yield [f"`{shown}`", shell.seconds, shell.megabytes, *bot(line), *python(line)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("workspace", type=Path, help="English documents, some labelled")
    parser.add_argument("--only", default="", help="a regular expression for the lines' starts")
    given = parser.parse_args()
    headers = ["Command", "Shell, s", "MB", "Bot, s", "Again", "Python, s", "Again"]
    print_table(headers, measured(given.workspace, given.data, given.only))


if __name__ == "__main__":
    main()
