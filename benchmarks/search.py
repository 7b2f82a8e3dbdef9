"""How many queries a second `search` answers beside bm25s, and how long it and `summary` take."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # It is read as numpy loads.

import random
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
import snowballstemmer

import textmine
from benchmarks.data import arguments, print_table, records
from benchmarks.processes import TEXTMINE, cost
from textmine.output.progress import collecting
from textmine.toolkit.arrays import Vector

QUERIES, RUNS, TOP = 20, 5, 10
# Beside the peer, so many queries warm each side, and so many others are timed in each turn.
COMPARED, TURN = 100, 10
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


def peer(workspace: textmine.Workspace, kept: Path | None) -> Callable[[str], object]:
    """bm25s over the English sentences, with Snowball stems and its default backend."""
    stem = snowballstemmer.stemmer("english").stemWords
    tokenize = partial(bm25s.tokenize, stopwords="en", stemmer=stem, show_progress=False)
    if kept and kept.exists():
        model = bm25s.BM25.load(kept)
    else:
        index, texts = workspace.built.index("en"), [*workspace.built.corpus("en").texts()]
        starts, stops = index.sentence_bounds[:-1], index.sentence_bounds[1:]
        spans, model = zip(index.documents_at(starts), *index.offsets(starts, stops)), bm25s.BM25()
        model.index(tokenize([texts[row][a:b] for row, a, b in spans]), show_progress=False)
        if kept:
            model.save(kept)
    return lambda query: model.retrieve(
        tokenize([query], return_ids=False), k=TOP, show_progress=False
    )


def rates(jobs: list[Callable[[str], object]], queries: list[str]) -> list[float]:
    """Each job's queries a second of processor time. No query is put twice to one job."""
    seconds = np.zeros((len(queries) // TURN, len(jobs)))
    for turn, place in np.ndindex(seconds.shape):
        started = time.process_time()
        for query in queries[turn * TURN : (turn + 1) * TURN]:
            jobs[place](query)
        seconds[turn, place] = time.process_time() - started
    return (COMPARED / seconds[COMPARED // TURN :].sum(axis=0)).tolist()


def compared(path: Path, kinds: dict[str, list[str]], kept: Path | None) -> Iterator[list[object]]:
    workspace = textmine.open(path)
    jobs = [peer(workspace, kept), partial(workspace.search, lang="en", top=TOP)]
    if len(workspace.built.languages) > 1:  # Another object, which has met none of the words.
        jobs.append(partial(textmine.open(path).search, top=TOP))
    for kind, queries in kinds.items():
        with collecting():
            theirs, ours, *crossing = rates(jobs, queries)
        yield [kind, f"{theirs:.0f}", f"{ours:.0f}", f"{ours / theirs:.2f}×", *map(round, crossing)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("workspace", type=Path, help="one with English documents")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the peer's index")
    parser.add_argument("--only-peer", action="store_true", help="measure only beside the peer")
    given = parser.parse_args()
    workspace, draw = textmine.open(path := given.workspace), random.Random(0)
    bot, terms = textmine.Bot(workspace), workspace.built.lexicon("en").terms
    words = [
        word for word in map(terms.__getitem__, range(min(len(terms), 3000))) if word.isalpha()
    ]

    def drawn(shape: str, count: int = QUERIES) -> list[str]:
        return [shape.format(*draw.sample(words, 3)) for _ in range(count)]

    def chat(query: str) -> None:
        if error := bot.reply(f"/search '{query}'").error:
            raise SystemExit(f"{query}: {error}")

    asked = records(given.data / "en/questions/xquad/questions.jsonl.gz")
    questions = sorted({each["question"].replace('"', "") for each in asked})
    kinds = {
        "Two words": drawn("{} {}", 2 * COMPARED),
        "Questions": draw.sample(questions, 2 * COMPARED),
    }
    headers = ["Queries", "bm25s, a second", "textmine", "Ratio"]
    headers += ["With the other languages"] * (len(workspace.built.languages) > 1)
    print_table(headers, compared(path, kinds, given.keep))
    if given.only_peer:
        return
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
