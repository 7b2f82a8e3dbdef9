"""How many neighbours in 50 portraits of names and phrases are parts of their parent, or junk.

The verdicts in neighbours.tsv are model-labelled. A pair that has none is listed, to be judged.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import textmine
from textmine.toolkit.terms import NAMES

from .classification import with_folder
from .data import print_table, rows

CORPORA = [
    "en/ag-news/train.jsonl.gz",
    "en/tweets.csv.gz",
    "en/novels",
    "ru/lenta.jsonl.gz",
    "ru/reviews.csv.gz",
]
EACH, LEAST_COUNT, SEED = 5, 5, 1
VERDICTS = ("fits", "part", "junk", "unjudged")


def portrayed(workspace: textmine.Workspace, lang: str) -> Iterator[tuple[str, str]]:
    """Some names and as many phrases, each with the first level of its portrait."""
    lexicon, random = workspace.built.space(lang).own, np.random.default_rng(SEED)
    for kinds in NAMES, ["PHRASE"]:
        places = np.flatnonzero(np.isin(lexicon.kinds, kinds) & (lexicon.counts >= LEAST_COUNT))
        for term in random.choice(sorted(lexicon.terms[p] for p in places), EACH, replace=False):
            (root,) = workspace.portrait(term=str(term), depth=1, lang=lang).terms
            yield from ((root.term, branch.term) for branch in root.neighbours)


def main() -> None:
    data, keep = with_folder(__doc__)
    judged = {
        (row["term"], neighbour): verdict
        for row in rows(Path(__file__).with_suffix(".tsv"))
        for verdict in VERDICTS[:3]
        for neighbour in row[verdict].split("; ")
    }
    table, total = [], Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for name in CORPORA:
            path, lang = Path(keep or folder, name.replace("/", "-")), name[:2]
            pairs = list(
                portrayed(textmine.build(data / name, workspace=path, lang=lang, workers=1), lang)
            )
            for pair in pairs:
                if pair not in judged:
                    print(name, *pair, sep="\t")
            found = Counter(judged.get(pair, "unjudged") for pair in pairs)
            table.append([name, *(found[verdict] for verdict in VERDICTS)])
            total += found
    print_table(["Corpus", *VERDICTS], [*table, ["all", *(total[v] for v in VERDICTS)]])


if __name__ == "__main__":
    main()
