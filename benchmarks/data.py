"""Reading the folder of public data sets that a benchmark is given."""

import argparse
import csv
import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def arguments(about: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    return parser


def records(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def wikipedia_tenth(data: Path, folder: Path) -> Path:
    """A file of every tenth article."""
    parts, path = sorted((data / "en/wikipedia").glob("*.jsonl.gz")), folder / "tenth.jsonl"
    articles = (article for part in parts for article in records(part)[::10])
    path.write_text("".join(json.dumps(article) + "\n" for article in articles))
    return path


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def print_table(headers: Sequence[str], body: Iterable[Sequence[object]]) -> None:
    """Markdown, a row as soon as it is measured."""
    print(f"| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
    for row in body:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
