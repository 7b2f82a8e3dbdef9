"""A search through sign sketches finds what a full scan does."""

from pathlib import Path

import numpy as np
import pytest

import textmine
from textmine.artifacts import space
from textmine.artifacts.space import Space
from textmine.toolkit import sketches
from textmine.toolkit.arrays import unit
from textmine.toolkit.sketches import ceilings, exact_cosines, sketched
from textmine.toolkit.vocabulary import Vocabulary

SIZE = 60_000


def clustered(dim, seed=0, spread=0.7):
    random = np.random.default_rng(seed)
    centres = random.normal(size=(500, dim))
    vectors = centres[random.integers(500, size=SIZE)] + spread * random.normal(size=(SIZE, dim))
    return unit(vectors.astype(np.float32))


def table(prefix, vectors, weight, **more):
    names = [f"{prefix}{row}" for row in range(len(vectors))]
    packed = Vocabulary.pack(names, np.ones(len(names)), {})
    return {**packed, "vectors": vectors, "weight": weight, **sketched(vectors), **more}


@pytest.mark.parametrize(("dim", "spread"), [(20, 0.7), (100, 0.03), (300, 0.7), (768, 0.7)])
def test_the_ceilings_hold_and_rule_out_most_rows(dim, spread):
    vectors = clustered(dim, spread=spread)
    sketch, weight, highest = sketched(vectors), np.ones(SIZE, np.float32), np.empty(SIZE, "f")
    broken = 0
    for query in vectors[:20]:
        cosines = vectors @ query
        ceilings(sketch, query, weight, highest)
        broken += np.count_nonzero(cosines > highest + 1e-6)
        assert (highest >= cosines - 1e-6)[np.argsort(cosines)[-10:]].all()
        assert np.mean(highest >= np.sort(cosines)[-10]) < 0.05
    assert broken < 1e-4 * 20 * SIZE


@pytest.mark.parametrize("base_size", [1000, SIZE])
def test_nearest_is_the_same_by_sketch_and_by_scan(base_size):
    vectors, random = clustered(24), np.random.default_rng(1)
    # Close words are often of one family, as inflections are.
    shared = np.unique(vectors[:base_size, :12] > 0, axis=0, return_inverse=True)[1].ravel()
    base = table("base", vectors[:base_size], np.ones(base_size, "f"), family=shared)
    weight = (random.uniform(0.6, 1, SIZE) * (random.random(SIZE) > 0.1)).astype("f")
    own = table("own", clustered(24, seed=2), weight, base=[0, 0])
    joined = Space(base, own, lambda word: ())
    joined.expect_many_searches()
    for word in ("own7", "own59999", "base3", "base999"):
        term = joined.term(word)
        for query, top in [(term.vector, 10), (-term.vector, 100), (term.vector, 1)]:
            scanned = joined.best(joined.cosines(query) * joined.weight, top, [term])
            found = joined.nearest(query, top, [term])
            assert [term for term, _ in found] == [term for term, _ in scanned]
            assert [s for _, s in found] == pytest.approx([s for _, s in scanned], abs=1e-5)
    assert len(joined.nearest(np.zeros(24), 3)) == 3


def test_a_bot_searches_by_sketch_at_once_and_a_single_question_does_not(monkeypatch):
    monkeypatch.setattr(sketches, "_WORTH_A_SKETCH", 1000)
    rows = enumerate(clustered(8)[:2000].tolist())
    Path("v.txt").write_text("".join(f"w{n} {' '.join(map(str, row))}\n" for n, row in rows))
    workspace, searches = textmine.open("large"), []
    workspace.vectors_import("v.txt", lang="en")
    monkeypatch.setattr(space, "ceilings", lambda *given: searches.append(ceilings(*given)))
    scanned = workspace.similar("w7").terms
    assert not searches
    assert textmine.Bot(workspace).reply("/similar w7").result.terms == scanned
    assert len(searches) == 1


def test_arrays_that_do_not_fit_are_refused_before_the_compiled_loops():
    vectors, more = clustered(8), np.ones(SIZE + 1, np.float32)
    with pytest.raises(ValueError, match="sketch"):
        ceilings(sketched(vectors), vectors[0], more, more.copy())
    with pytest.raises(ValueError, match="no such rows"):
        exact_cosines(vectors, np.array([SIZE]), vectors[0])
