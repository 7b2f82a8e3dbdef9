"""Vectors, portraits, duplicates, tone and themes after a small change to a large workspace."""

import shutil
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textmine
from textmine.pipeline import corpus
from textmine.plugins.portraits import corpus_terms
from textmine.plugins.portraits.quantised import nearest_by_bytes
from textmine.plugins.vectors import contexts
from textmine.toolkit import chunked
from textmine.toolkit.arrays import bounds_of, unit
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.minhash import as_sets, sources_of
from textmine.toolkit.numbering import key_counts

from .conftest import jsonl

STORY = "The ferry left the harbour at dawn with forty sheep and a piano on its rusty deck"
TEXTS = {
    "secret": "Quibbits are not zorblaxy. The farm sells no gruntle to the ferry. Awful!",
    "story": f"{STORY}.",
    "retold": f"{STORY} again today.",
    "retold twice": f"{STORY} again today, they say.",
    "empty": "And so it is.",
    **{
        f"{subject}-{number}": " ".join(words) + "."
        for subject, parts in {
            "meal": (
                ["A lovely hot meal", "The hot meal was not bad", "Tasty hot meal"],
                ["with chicken and rice", "and good wine", "with fresh salad"],
            ),
            "bag": (
                ["Awful: a lost bag", "My lost bag is a disgrace", "Baggage was missing"],
                ["and a broken suitcase", "with all my luggage", "at the luggage carousel"],
            ),
        }.items()
        for number, words in enumerate(product(*parts))
    },
}
documents = st.lists(st.lists(st.integers(0, 5), max_size=9), min_size=1, max_size=5)


def ragged(rows):
    return np.array([item for row in rows for item in row], np.int32), bounds_of([*map(len, rows)])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    records = [{"id": id, "text": text} for id, text in TEXTS.items()]
    path = tmp_path_factory.mktemp("whole") / "workspace"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("textmine.plugins.themes.clustering.readable_count", lambda size: 2)
        return textmine.build(records, workspace=path, lang="en", workers=1)


@pytest.fixture
def large(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 0)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 0.9)
    monkeypatch.setattr("textmine.plugins.themes.building._DRIFT", 0.9)
    return textmine.open(shutil.copytree(whole.path, tmp_path / "large"))


def by_id(workspace, values):
    return dict(zip((entry.id for entry in workspace.built.entries("en")), values, strict=True))


def portrayed(workspace):
    """Each document's terms with their weights, and its centre."""
    portraits = workspace.built.portraits("en")
    rows = map(portraits.of_document, range(portraits.documents))
    terms = (dict(zip(map(portraits.text, row.terms), row.weights)) for row in rows)
    return by_id(workspace, zip(terms, np.asarray(portraits.centres).tolist()))


def exact(workspace):
    """What does not depend on whether the workspace was built whole."""
    tone, duplicates = workspace.built.tone("en"), workspace.built.duplicates("en")
    arrays = tone.sentences, tone.documents, duplicates.repeats, duplicates.originals
    return [array.tolist() for array in arrays]


def stored(workspace):
    files = (path for path in workspace.path.rglob("*") if path.is_file())
    return b"".join(path.read_bytes() for path in files).lower()


def test_a_removal_erases_its_words_and_leaves_the_others_as_they_were(large):
    portraits, words = portrayed(large), (b"quibbit", b"zorblax", b"gruntle")
    ferry, negations = large.built.space("en").term("ferry"), large.built.portraits("en").negations
    assert {"not zorblaxy", "not bad"} <= set(negations) and "awful" in large.usage("ferry").here
    assert all(word in stored(large) for word in words)
    large.remove("secret")
    assert large.status().untrained
    assert not any(word in stored(large) for word in words)
    assert portrayed(large) == {id: each for id, each in portraits.items() if id != "secret"}
    space = large.built.space("en")
    assert space.term("ferry").vector.tolist() == ferry.vector.tolist()
    assert sum(space.own.artifact["vectors.chunks"]) == len(space.own)
    assert "awful" not in large.usage("ferry", top=99).here
    assert large.related("meal-0").documents[0].id.startswith("meal")


def test_tone_and_duplicates_are_those_of_a_whole_build_after_any_change(large):
    def write(**texts):
        return jsonl("notes.jsonl", *({"id": id, "text": text} for id, text in texts.items()))

    assert large.built.duplicates("en").originals.tolist() == [1, 1]
    large.build(write(first=f"{STORY}. Not nice.", second="A superb piano."), workers=1)
    large.remove("story")
    large.build(write(first=f"{STORY}. Not nice. Not good.", second="A superb piano."), workers=1)
    assert "not good" in portrayed(large)["first"][0] and large.status().untrained
    edited = exact(large)
    large.build(retrain=True, workers=1)
    assert edited == exact(large) and edited[3]


def test_a_theme_loses_a_name_that_only_removed_documents_had(large):
    def names():
        return {id: theme.name for theme in large.clusters().clusters for id in theme.documents}

    before = names()
    assert "lost bag" in before["bag-8"]
    large.remove(*(f"bag-{number}" for number in range(6)))
    assert b"lost bag" not in stored(large)
    after = names()
    assert after["meal-0"] == before["meal-0"] and "baggage" in after["bag-8"].lower()


def test_an_added_document_is_placed_by_the_stored_embedding(large, monkeypatch):
    large.remove("secret")
    monkeypatch.delattr("textmine.plugins.themes.embedding.Embedding.fitted")
    more = {f"more-{id}": f"{TEXTS[id]} A piano." for id in ("bag-8", "meal-0")}
    large.build(jsonl("more.jsonl", *({"id": id, "text": t} for id, t in more.items())), workers=1)
    names = {id: theme.name for theme in large.clusters().clusters for id in theme.documents}
    assert names["more-bag-8"] == names["bag-8"] != names["more-meal-0"] == names["meal-0"]


def test_portraits_are_the_same_when_read_in_parts(large, monkeypatch):
    before = portrayed(large)
    monkeypatch.setattr(corpus_terms, "_TERMS_AT_ONCE", 25)
    documents = large.built.corpus("en")
    read = corpus_terms.CorpusTerms(documents, np.ones(len(documents), bool), None, {})
    rows, _, _ = read.weighed(np.ones(len(read.holders)))
    text = large.built.portraits("en").text
    terms = ({*map(text, rows.take([row]).terms)} for row in range(len(rows)))
    assert by_id(large, terms) == {id: set(each[0]) for id, each in before.items()}


@settings(max_examples=40)
@given(documents.filter(any))
def test_contexts_are_weighted_as_by_counting_pairs_one_by_one(documents):
    counts, (stream, bounds) = np.zeros((6, 6)), ragged(documents)
    for terms in documents:
        for i, j in np.ndindex(len(terms), len(terms)):
            if terms[i] != terms[j] and abs(i - j) <= 6:
                counts[terms[i], terms[j]] += 1 - (abs(i - j) - 1) / 8
    shares = np.bincount(stream, minlength=6) ** 0.75
    chance = np.outer(counts.sum(axis=1), shares / shares.sum()) + 1e-12
    expected = unit(np.sqrt(counts) * np.log((counts / chance).clip(1)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contexts, "_SORTED", 7)
        patch.setattr(contexts, "_COUNTED", 3)
        found = contexts.context_vectors(stream, bounds, np.eye(6, dtype="f"), 1)
    assert np.allclose(found, expected, atol=2e-3)


@settings(max_examples=40)
@given(documents)
def test_a_copy_has_enough_of_its_items_from_an_earlier_row(documents):
    def is_copy(a, b):
        return len({*a} & {*b}) >= 0.5 * max(len({*a, *b}), 1)

    rows = np.arange(len(documents))
    found = sources_of(rows, np.tile(rows, (len(rows), 1)), *as_sets(*ragged(documents)), 0.5)
    for row, own in enumerate(documents):
        assert found[row] == next((n for n in range(row) if is_copy(own, documents[n])), row)


@settings(max_examples=40)
@given(st.integers(0, 99), st.integers(1, 12))
def test_a_chunked_matrix_reads_as_a_plain_one_through_any_changes(seed, size):
    random = np.random.default_rng(seed)
    plain, queries = random.random((size, 2), "f"), random.random((3, 2), "f")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunked, "_LEAST_ROWS", 3)
        packed = Chunked.pack("x", plain)
        for _ in range(3):
            more = random.random((random.integers(4), 2), "f")
            rows = random.permutation(len(plain) + len(more))[: len(plain)]
            packed, plain = Chunked(packed, "x").taken(rows, more), np.r_[plain, more][rows]
            matrix, some = Chunked(packed, "x"), random.integers(size, size=(2, 3))
            assert sum(packed["x.chunks"]) == len(plain)
            assert all(
                (matrix[at] == plain[at]).all() for at in (some, some[0, 0], -1, slice(1, 5))
            )
            assert np.allclose(matrix.products(queries, 5), queries @ plain[:5].T)
            assert np.allclose(matrix @ queries[0], plain @ queries[0])


def test_a_chunk_that_loses_no_row_is_not_copied(monkeypatch):
    monkeypatch.setattr(chunked, "_LEAST_ROWS", 2)
    before = Chunked.pack("x", np.eye(4))
    after = Chunked(before, "x").taken(np.array([1, 0, 3]), np.eye(4)[:0])
    assert after["x"] is before["x"] and after["x.1"].tolist() == [[0, 0, 0, 1]]


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(1, 70), st.sampled_from([1, 7, 300]), st.integers(1, 5))
def test_products_of_bytes_find_the_nearest_rows(seed, size, width, top):
    points = unit(np.random.default_rng(seed).standard_normal((size + 70, width)))
    queries, candidates = points[size - 1 :], points[:size]
    found, products = nearest_by_bytes(queries, candidates, top, 2)
    true = queries @ candidates.T
    assert np.allclose(products, np.take_along_axis(true, found, 1), atol=0.025)
    assert np.allclose(products, -np.sort(-true)[:, :top], atol=0.025)


@given(documents)
def test_keys_are_counted_alike_in_any_blocks(rows):
    keys, bounds = ragged(rows)
    blocks = ((keys[start:stop], np.arange(start, stop)) for start, stop in pairwise(bounds))
    distinct, first, counts = np.unique(keys, return_index=True, return_counts=True)
    assert [*map(list, key_counts(blocks))] == [*map(list, (distinct, counts, first))]
