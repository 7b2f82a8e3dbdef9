"""What portraits leave out: function words, marks and numbers' shapes, and @handles and #tags."""

import re
from collections.abc import Sequence

import numpy as np

from textmine.toolkit.arrays import encode, row_ids
from textmine.toolkit.numbering import compacted
from textmine.toolkit.streams import Columns

from .bags import Bags
from .tables import Sparse

# How many of the commonest words each view has.
STYLE_VIEWS = {"style": 600, "tags": 5_000}
_CONTENT_PARTS = {"NOUN", "PROPN", "VERB", "ADJ"}
_TAG, _DIGIT = re.compile(r"[@#]\w"), re.compile(r"\d")


def style_bags(column: Columns) -> dict[str, Bags]:
    """Each view's words in each document."""
    lemmas, codes, bounds = column("morphology", "lemma")
    part_names, parts, _ = column("morphology", "pos")
    forms, spelt, _ = column("tokens", "form")
    rows, size = row_ids(bounds), len(bounds) - 1

    whole = np.array([not form.isalpha() and _TAG.match(form) for form in forms], bool)[spelt]
    # The tokenizers part a hashtag from its sign.
    parted = np.zeros(len(spelt), bool)
    parted[1:] = np.array([form == "#" for form in forms], bool)[spelt[:-1]] & (np.diff(rows) == 0)
    tagged = whole | parted
    forms, places = compacted(forms, spelt[tagged])
    spellings = map(str.lower, forms)
    tags, tag_of = encode(form if _TAG.match(form) else f"#{form}" for form in spellings)

    kept = np.array([name not in _CONTENT_PARTS for name in part_names], bool)[parts]
    kept |= np.array([not w.isalpha() and _DIGIT.search(w[:12]) for w in lemmas], bool)[codes]
    kept &= ~tagged
    lemmas, codes = compacted(lemmas, codes[kept])
    shapes, shape_of = encode(_DIGIT.sub("0", lemma.lower()[:12]) for lemma in lemmas)
    return {
        "style": Bags.of(shapes, rows[kept], shape_of[codes], size),
        "tags": Bags.of(tags, rows[tagged], tag_of[places], size),
    }


def commonest_words(bags: Bags, most: int, known: Sequence[str] = ()) -> list[str]:
    """The `known` words, and after them as many others as there is room for."""
    counts = bags.totals
    common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:most]
    taken = set(known)
    others = (word for code in common.tolist() if (word := bags.names[code]) not in taken)
    return [*known, *others][:most]


def style_table(bags: Bags, words: Sequence[str]) -> Sparse:
    """Sublinear counts of these words, each row at length 1."""
    from scipy.sparse import csr_array

    places = {word: place for place, word in enumerate(words)}
    codes = np.array([places.get(name, -1) for name in bags.names], np.int32)[bags.codes]
    rows, counts, codes = bags.rows[codes >= 0], bags.counts[codes >= 0], codes[codes >= 0]
    # Frequency falls with rank, so the rank's logarithm stands for rarity.
    values = (1 + np.log(counts)) * np.log(codes + 3)
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    return csr_array((values.astype(np.float32), (rows, codes)), (bags.size, len(words)))
