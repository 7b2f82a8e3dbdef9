"""A search through sign sketches finds what a full scan does."""

import numpy as np
import pytest

from textmine.analysis.arrays import unit
from textmine.analysis.sketches import differing_bits, most_bits, sketched


@pytest.mark.parametrize("dim", [20, 100])
def test_the_bound_keeps_the_true_neighbours_and_drops_most_others(dim):
    random = np.random.default_rng(0)
    centres = random.normal(size=(500, dim))
    vectors = centres[random.integers(500, size=60_000)] + 0.7 * random.normal(size=(60_000, dim))
    vectors = unit(vectors.astype(np.float32))
    sketch = sketched(vectors)
    for query in vectors[:20]:
        cosines = vectors @ query
        nearest = np.argsort(-cosines)[:10]
        kept = differing_bits(sketch, query) <= most_bits(cosines[nearest[-1]])
        assert kept[nearest].all()
        assert kept.mean() < 0.05
