"""Each job beside its peer, as whole processes on the same cores."""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from .associations import pairs
from .data import arguments, print_table, records, wikipedia_tenth
from .processes import TEXTMINE, Cost, cost, get_ready, in_turns
from .stock import stock_vectors

Row = list[object]


def row(job: str, ours: Cost, theirs: Cost, note: str = "") -> Row:
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    return [job, f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}", ratio, note]


def peer(name: str, *words: object, **options: int) -> Cost:
    return cost(sys.executable, "-m", f"benchmarks.peers.{name}", *words, **options)


def training(data: Path, folder: Path, runs: int) -> Iterator[Row]:
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    tokens, out = folder / "tokens.txt", folder / "vectors.bin"
    texts = (record["text"].lower() for record in records(data / "en/wikipedia/part0.jsonl.gz"))
    lines = (re.findall("[a-z]+", line) for text in texts for line in text.split("\n"))
    tokens.write_text("".join(" ".join(words) + "\n" for words in lines if words))
    cost(TEXTMINE, "train", tokens, "--out", out, "--epochs", 1, "--dim", 8)  # Compiles the kernel.

    def quality() -> tuple[float, float]:
        vectors = KeyedVectors.load_word2vec_format(out, binary=True)
        analogies, _ = vectors.evaluate_word_analogies(datapath("questions-words.txt"), 8000)
        return pairs(vectors, data / "en/similarity-men.tsv"), analogies

    for dim, workers in [(100, 1), (100, 2), (300, 1), (300, 2)]:
        settings = "--dim", dim, "--epochs", 5, "--workers", workers
        ours, our = cost(TEXTMINE, "train", tokens, "--out", out, *settings), quality()
        theirs, their = peer("vectors", "train", tokens, out, dim, workers), quality()
        note = f"pairs {our[0]:.2f} and {their[0]:.2f}; analogies {our[1]:.2f} and {their[1]:.2f}"
        yield row(f"`train`, {dim} dimensions, `--workers {workers}`", ours, theirs, note)


def annotation(data: Path, folder: Path, runs: int) -> Iterator[Row]:
    english = folder / "english.jsonl"
    articles = records(data / "en/wikipedia/part1.jsonl.gz")[:160]
    english.write_text("".join(json.dumps(article) + "\n" for article in articles))
    for lang, file in [("en", english), ("ru", data / "ru/news/test.jsonl.gz")]:
        call = TEXTMINE, "annotate", file, "--json", "--lang", lang, "--workers", 1
        sides = partial(cost, *call, cores=1), partial(peer, "annotate", lang, file, cores=1)
        yield row(f"`annotate`, {lang}, one core", *in_turns(*sides, runs=runs))


def asking(data: Path, folder: Path, runs: int) -> Iterator[Row]:
    stock, saved, puzzles = stock_vectors("ru"), folder / "navec", data / "ru/puzzles.tsv"
    stock.save(str(saved))
    first = in_turns(
        partial(cost, TEXTMINE, "similar", "нефть"),
        partial(peer, "vectors", "similar", saved, "нефть"),
        runs=5 * runs,
    )
    yield row("First answer", *first)
    call = partial(cost, TEXTMINE, "evaluate", "puzzles", puzzles)
    by_mean, theirs = partial(call, "--method", "mean"), partial(peer, "vectors", "puzzles")
    ours, mean, stock_way = in_turns(call, by_mean, partial(theirs, saved, puzzles), runs=runs)
    yield row("`evaluate puzzles`", ours, stock_way)
    yield row("The same by the peer's method", mean, stock_way)


def building(data: Path, folder: Path, runs: int) -> Iterator[Row]:
    russian, english = data / "ru/news/test.jsonl.gz", data / "en/r8/train.jsonl.gz"
    short = data / "en/ag-news/train.jsonl.gz"

    def ours(*files: Path) -> Cost:
        return cost(TEXTMINE, "build", *files, "-w", tempfile.mkdtemp(dir=folder))

    for name, files in {
        "Russian news and `ag-news`": {"ru": russian, "en": short},
        "Russian news": {"ru": russian},
        "`r8`": {"en": english},
        "`ag-news`": {"en": short},
        "a tenth of Wikipedia": {"en": wikipedia_tenth(data, folder)},
    }.items():
        theirs = partial(peer, "build", *chain(*files.items()))
        yield row(f"`build`, {name}", *in_turns(partial(ours, *files.values()), theirs, runs=runs))


JOBS = {"train": training, "annotate": annotation, "ask": asking, "build": building}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken")
    given = parser.parse_args()
    get_ready()
    with tempfile.TemporaryDirectory() as folder:
        body = (
            found for job in given.only for found in JOBS[job](given.data, Path(folder), given.runs)
        )
        print_table(["Job", "textmine, s", "Peer, s", "Ratio", "Notes"], body)


if __name__ == "__main__":
    main()
