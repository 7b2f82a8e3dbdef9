"""The held-out half of the puzzles, beside the paper's method through gensim on stock vectors."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import textmine
from textmine.toolkit.spelling import fold
from training.solver import halves

from .data import arguments, print_table, rows
from .stock import stock_vectors

COLUMNS = ["clue1", "clue2", "clue3", "clue4", "solution"]
PAIRS = {"en": "similarity-men.tsv", "ru": "similarity-hj.tsv"}


def held_out(data: Path, lang: str) -> list[list[str]]:
    return [[row[column] for column in COLUMNS] for row in halves(data, lang).held_out]


def paper(vectors: Any, puzzles: list[list[str]]) -> list[float]:
    """The shares right first time and in the top 10. An unknown solution is a miss."""
    ranks = []
    for *given, solution in puzzles:
        clues = [word for clue in given if (word := clue.lower()) in vectors]
        found = [fold(word) for word, _ in vectors.most_similar(clues)] if clues else []
        ranks.append(found.index(fold(solution)) if fold(solution) in found else 10)
    return [float(np.mean(np.array(ranks) < most)) for most in (1, 10)]


def pairs(vectors: Any, path: Path) -> float:
    rated = [[cell.lower() for cell in row.values()] for row in rows(path)]
    cosines = [
        vectors.similarity(a, b) if a in vectors and b in vectors else 0 for a, b, _ in rated
    ]
    return float(spearmanr(cosines, [float(rating) for *_, rating in rated])[0])


def ours(
    workspace: textmine.Workspace, puzzles: list[list[str]], lang: str, **options: Any
) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "puzzles.tsv"
        file.write_text("".join("\t".join(row) + "\n" for row in [COLUMNS, *puzzles]), "utf-8")
        ranks = workspace.evaluate_puzzles(file, lang=lang, **options)
    return [ranks.first, ranks.top10]


def measured(data: Path, folder: Path | None) -> Iterator[list[object]]:
    workspace = textmine.open(folder) if folder else textmine.open()
    for lang in workspace.built.languages if folder else PAIRS:
        puzzles, path = held_out(data, lang), data / lang / PAIRS.get(lang, "")
        methods: dict[str, dict[str, str]] = {"`--method mean`": {"method": "mean"}}
        if not folder:
            stock = stock_vectors(lang)
            yield [
                lang,
                len(puzzles),
                "paper's, gensim",
                *paper(stock, puzzles),
                pairs(stock, path),
            ]
        elif lang in PAIRS:
            methods = {"base alone": {"space": "base"}}
        else:
            methods = {"paper's, corpus alone": {"method": "mean", "space": "corpus"}}
        for name, options in {**methods, "default": {}}.items():
            space = options.get("space", "joined")
            rated = (
                lang in PAIRS and workspace.evaluate_pairs(path, lang=lang, space=space).spearman
            )
            yield [
                lang,
                len(puzzles),
                name,
                *ours(workspace, puzzles, lang, **options),
                rated or "",
            ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--workspace", type=Path, help="measure this workspace's languages instead")
    given = parser.parse_args()
    headers = ["Language", "Puzzles", "Method", "First", "Top 10", "Word pairs"]
    print_table(headers, measured(given.data, given.workspace))


if __name__ == "__main__":
    main()
