"""Count which words stand together in Wikipedia, and write the solver's pruned PPMI table.

The data are `en/wikipedia` (Wikipedia contributors, CC BY-SA 3.0). Russian words are given the rows
of their translations in plugins/translation/en-ru.tsv, a model-written dictionary.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, triu

import textmine
from benchmarks.data import arguments, records
from textmine.artifacts.space import Vectors
from textmine.plugins.questions.associations.first_order import STEP, TABLE
from textmine.toolkit.spelling import fold

DICTIONARY = Path(__file__).parent.parent / "plugins/translation/en-ru.tsv"
WORDS, WINDOW = 16_000, 10
# Added to the observed and the expected count, so that rare pairs say little.
SMOOTHING, LEAST_PPMI = 2, 0.7
STOP, SKIPPED = -2, -1


def lemma_stream(data: Path, base: Vectors) -> np.ndarray:
    """The rows of the articles' content words, with a mark for each stop."""

    @cache
    def code(token: str) -> int:
        row = base.find(token) if token.isalpha() else STOP
        return SKIPPED if row is None or row >= WORDS else row

    articles = (a for part in sorted((data / "en/wikipedia").glob("*.gz")) for a in records(part))
    tokens = (re.findall(r"[a-z]+|[.;:!?\n()]", a["text"].lower() + "\n") for a in articles)
    stream = np.concatenate([np.fromiter(map(code, each), np.int32) for each in tokens])
    return stream[stream != SKIPPED]


def pruned_ppmi(stream: np.ndarray) -> dict[str, np.ndarray]:
    counts = coo_array((WORDS, WORDS), dtype=np.int32).tocsr()
    for gap in range(1, WINDOW + 1):
        left, right = stream[:-gap], stream[gap:]
        met = (left >= 0) & (right >= 0) & (left != right)
        counts += coo_array((np.ones(met.sum(), np.int32), (left[met], right[met])), counts.shape)
    counts = counts + counts.T
    totals, pairs = counts.sum(axis=1).astype(float), triu(counts, format="csr").tocoo()
    expected = totals[pairs.row] * totals[pairs.col] / totals.sum()
    ppmi = np.log((pairs.data + SMOOTHING) / (expected + SMOOTHING))
    kept = ppmi > LEAST_PPMI
    rows, columns = pairs.row[kept], pairs.col[kept]
    gaps = np.where(np.diff(rows, prepend=-1), columns, np.diff(columns, prepend=0))
    return {
        "bounds": np.searchsorted(rows, np.arange(WORDS + 1)).astype(np.int32),
        "gaps": gaps.astype(np.uint16),
        "steps": np.round(ppmi[kept] / STEP).astype(np.uint8),
    }


def word_rows(base: Vectors) -> dict[str, int]:
    rows = {fold(base.terms[row]): row for row in reversed(range(WORDS))}
    entries = [line.split("\t") for line in DICTIONARY.read_text("utf-8").splitlines()]
    translations = [
        (place, fold(word), row)
        for english, *russian in entries
        if russian and (row := base.find(fold(english))) is not None and row < WORDS
        for place, word in enumerate(russian[0].split(", "))
    ]
    for _, word, row in sorted(translations, key=lambda translation: translation[0]):
        rows.setdefault(word, row)
    return rows


def main() -> None:
    data, base = arguments(__doc__).parse_args().data, textmine.open().built.space("en").base
    rows = word_rows(base)
    np.savez_compressed(
        TABLE,
        words=np.frombuffer("\n".join(rows).encode(), np.uint8),
        rows=np.array([*rows.values()], np.uint16),
        **pruned_ppmi(lemma_stream(data, base)),
    )


if __name__ == "__main__":
    main()
