"""Puzzles and word pairs, beside the paper's method through gensim on the same stock vectors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

import textmine
from textmine.toolkit.spelling import fold

from .data import arguments, print_table, rows
from .stock import stock_vectors

PAIRS = {"en": "similarity-men.tsv", "ru": "similarity-hj.tsv"}


def paper(vectors: Any, path: Path) -> list[float]:
    """The shares right first time and in the top 10. An unknown solution is a miss."""
    ranks = []
    for row in rows(path):
        clues = [word for n in "1234" if (word := row[f"clue{n}"].lower()) in vectors]
        found = [fold(word) for word, _ in vectors.most_similar(clues)] if clues else []
        solution = fold(row["solution"])
        ranks.append(found.index(solution) if solution in found else 10)
    return [float(np.mean(np.array(ranks) < most)) for most in (1, 10)]


def pairs(vectors: Any, path: Path) -> float:
    rated = [[cell.lower() for cell in row.values()] for row in rows(path)]
    cosines = [
        vectors.similarity(a, b) if a in vectors and b in vectors else 0 for a, b, _ in rated
    ]
    return float(spearmanr(cosines, [float(rating) for *_, rating in rated])[0])


def ours(workspace: textmine.Workspace, folder: Path, **options: Any) -> list[object]:
    ranks = workspace.evaluate_puzzles(folder / "puzzles.tsv", lang=folder.name, **options)
    rated = PAIRS.get(folder.name)
    return [
        ranks.first,
        ranks.top10,
        workspace.evaluate_pairs(folder / rated).spearman if rated else "",
    ]


def measured(data: Path, workspace: Path | None) -> Iterator[list[object]]:
    if workspace:
        built = textmine.open(workspace)
        for lang in built.built.languages:
            yield [
                lang,
                "paper's, corpus alone",
                *ours(built, data / lang, method="mean", space="corpus")[:2],
                "",
            ]
            if built.built.space(lang).base:
                yield [lang, "default, base alone", *ours(built, data / lang, space="base")[:2], ""]
            yield [lang, "default, joined", *ours(built, data / lang)]
        return
    for lang, rated in PAIRS.items():
        stock, folder = stock_vectors(lang), data / lang
        yield [
            lang,
            "paper's, gensim",
            *paper(stock, folder / "puzzles.tsv"),
            pairs(stock, folder / rated),
        ]
        yield [lang, "`--method mean`", *ours(textmine.open(), folder, method="mean")]
        yield [lang, "default", *ours(textmine.open(), folder)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--workspace", type=Path, help="measure this workspace's languages instead")
    given = parser.parse_args()
    headers = ["Language", "Method", "First", "Top 10", "Pairs, Spearman"]
    print_table(headers, measured(given.data, given.workspace))


if __name__ == "__main__":
    main()
