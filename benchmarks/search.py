"""How long `search` and `summary` take on a workspace, in a bot, in Python and from the shell."""

import argparse
import random
import resource
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

import textmine
from benchmarks.data import print_table
from benchmarks.processes import TEXTMINE, cost
from textmine.toolkit.arrays import Vector

QUERIES, RUNS = 20, 5
SHAPES = ("{}", "{} {}", "{} {} {}", '"{} {}"', "{:.4}*", "({} OR {}) NOT {}")


def clocks() -> Vector:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = time.process_time() + children.ru_utime + children.ru_stime
    return np.array([time.perf_counter(), used])


def milliseconds(job: Callable[[str], object], queries: Iterable[str]) -> str:
    """The median time, and processor time. No query is put twice, as words are remembered."""
    seconds = []
    for query in queries:
        started = clocks()
        job(query)
        seconds.append(clocks() - started)
    return "{:.0f} ({:.0f})".format(*1000 * np.median(seconds, axis=0))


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
