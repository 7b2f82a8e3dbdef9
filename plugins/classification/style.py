"""What portraits leave out: function words, marks and numbers' shapes, and @handles and #tags."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, encode, row_ids
from textmine.toolkit.streams import Columns

# How many of the commonest words each view has.
STYLE_VIEWS = {"style": 600, "tags": 5_000}
_CONTENT_PARTS = {"NOUN", "PROPN", "VERB", "ADJ"}
_TAG, _DIGIT = re.compile(r"[@#]\w"), re.compile(r"\d")


def style_features(
    column: Columns, known: Mapping[str, Sequence[str]] | None = None
) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """Each view's sparse table and its words. These are the `known` ones, or the commonest."""
    lemmas, codes, bounds = column("morphology", "lemma")
    part_names, parts, _ = column("morphology", "pos")
    forms, spelt, _ = column("tokens", "form")
    rows, size = row_ids(bounds), len(bounds) - 1

    whole = np.array([*map(_TAG.match, forms)], bool)[spelt]
    # The tokenizers part a hashtag from its sign.
    parted = np.zeros(len(spelt), bool)
    parted[1:] = np.array([form == "#" for form in forms], bool)[spelt[:-1]] & (np.diff(rows) == 0)
    tagged = whole | parted
    used, places = np.unique(spelt[tagged], return_inverse=True)
    spellings = (forms[code].lower() for code in used.tolist())
    tags, tag_of = encode(form if _TAG.match(form) else f"#{form}" for form in spellings)

    shapes, shape_of = encode(_DIGIT.sub("0", lemma.lower()[:12]) for lemma in lemmas)
    kept = np.array([name not in _CONTENT_PARTS for name in part_names], bool)[parts]
    kept |= np.array(["0" in shape for shape in shapes], bool)[shape_of[codes]]
    kept &= ~tagged

    found = {
        "style": (shapes, shape_of[codes[kept]], rows[kept]),
        "tags": (tags, tag_of[places], rows[tagged]),
    }
    tables, words = {}, {}
    for view, (names, codes, rows) in found.items():
        counts = np.bincount(codes, minlength=len(names))
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][: STYLE_VIEWS[view]]
        words[view] = [*known[view]] if known else [names[code] for code in common.tolist()]
        tables[view] = _table(names, codes, rows, size, words[view])
    return tables, words


def _table(names: list[str], codes: Ints, rows: Ints, size: int, words: list[str]) -> Any:
    """Sublinear counts, each row at length 1."""
    from scipy.sparse import csr_array

    places = {word: place for place, word in enumerate(words)}
    codes = np.array([places.get(name, -1) for name in names], np.int32)[codes]
    cells = rows[codes >= 0], codes[codes >= 0]
    table = csr_array((np.ones(len(cells[0]), np.float32), cells), (size, len(words)))
    # Frequency falls with rank, so the rank's logarithm stands for rarity.
    values, owners = (1 + np.log(table.data)) * np.log(table.indices + 3), row_ids(table.indptr)
    table.data = (values / np.sqrt(np.bincount(owners, values**2))[owners]).astype(np.float32)
    return table
