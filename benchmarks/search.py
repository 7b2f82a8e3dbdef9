"""How long `search` and `summary` take on a workspace, in a bot, in Python and from the shell."""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import textmine
from benchmarks.data import print_table
from benchmarks.processes import TEXTMINE, cost

QUERIES, RUNS = 20, 5
SHAPES = ("{}", "{} {}", "{} {} {}", '"{} {}"', "{:.4}*", "({} OR {}) NOT {}")


def milliseconds(job: Callable[[str], object], queries: Iterable[str]) -> int:
    """The median. No query is put twice, so that nothing is answered from memory."""
    seconds = []
    for query in queries:
        started = time.perf_counter()
        job(query)
        seconds.append(time.perf_counter() - started)
    return round(1000 * statistics.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    path = parser.parse_args().workspace
    workspace, draw = textmine.open(path), random.Random(0)
    bot, terms = textmine.Bot(workspace), workspace.built.lexicon(workspace.built.language()).terms
    words = [
        word for word in map(terms.__getitem__, range(min(len(terms), 3000))) if word.isalpha()
    ]

    def drawn(shape: str, count: int = QUERIES) -> list[str]:
        return [shape.format(*draw.sample(words, 3)) for _ in range(count)]

    def chat(query: str) -> None:
        if error := bot.reply(f"/search '{query}'").error:
            raise SystemExit(f"{query}: {error}")

    chat(*drawn("{} {}", 1))
    rows = [
        [
            f"`{shape}`",
            milliseconds(workspace.search, drawn(shape)),
            milliseconds(chat, drawn(shape)),
        ]
        for shape in SHAPES
    ]
    print_table(["Query", "Python, ms", "Bot, ms"], rows)
    others = {
        "`search` from the shell": lambda query: cost(TEXTMINE, "search", query, "-w", path),
        "`summary` of all": lambda _: workspace.summary(),
        "`summary --term`": lambda query: workspace.summary(term=query.split()[0]),
    }
    rows = [[name, milliseconds(job, drawn("{} {}", RUNS))] for name, job in others.items()]
    print_table(["Job", "ms"], rows)


if __name__ == "__main__":
    main()
