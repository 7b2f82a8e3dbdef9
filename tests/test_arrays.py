from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from textmine.document import Document, Layer, Span
from textmine.store.shards import Shard, pack_shard
from textmine.toolkit.arrays import commonest, top_k
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import StringMap, Strings

small = st.integers(0, 5)


@given(st.integers(0, 3000), st.integers(1, 5000), st.integers(0, 12))
def test_best_is_the_head_of_a_stable_sort(size, values, top):
    scores = np.random.default_rng(size).integers(values, size=size).astype(float)
    scores[scores == 3] = -np.inf
    assert top_k(scores, top).tolist() == sorted(range(size), key=lambda i: -scores[i])[:top]


@given(st.lists(st.tuples(small, small), min_size=1))
def test_commonest_picks_a_most_frequent_value(pairs):
    for group, winner in enumerate(commonest(*np.array(pairs).T, 6).tolist()):
        counts = Counter(value for held, value in pairs if held == group)
        assert counts[winner] == max(counts.values()) if counts else winner == -1


@given(st.dictionaries(st.text(max_size=4), small), st.text(max_size=4))
def test_an_index_is_a_dictionary(rows, key):
    index = StringMap(StringMap.pack("x", rows), "x")
    assert [index.get(known) for known in [key, *rows]] == [rows.get(key), *rows.values()]


@given(st.text("aAеЕёЁй\u0301\u00ad_ ’'o"))
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


values = (
    st.none() | st.booleans() | small | st.text(max_size=3) | st.dictionaries(st.just("k"), small)
)
spans = st.builds(
    lambda start, size, value: Span(start, start + size, value=value), small, small, values
)


@given(st.lists(st.tuples(st.text(), st.lists(spans, max_size=4)), min_size=1, max_size=4))
def test_a_shard_gives_back_its_documents(items):
    documents = [Document("", text, "en", {"x": Layer.of(found)}) for text, found in items]
    stored = Shard(pack_shard(documents)).documents(range(len(items)), "en")
    assert [(d.text, repr(list(d["x"]))) for d in stored] == [
        (d.text, repr(list(d["x"]))) for d in documents
    ]


@given(st.sets(st.text("abя€", max_size=4)), st.lists(st.text("abя€", max_size=4)))
def test_strings_give_the_rows_of_those_that_they_have(texts, asked):
    strings = Strings(Strings.pack("texts", texts), "texts")
    assert strings.rows_of(asked) == {text: row for row, text in enumerate(texts) if text in asked}


@given(st.lists(st.text("abcяё€ ", max_size=5)), st.text("abcяё€ ", max_size=5), st.integers(0, 2))
def test_no_string_within_some_edits_is_sieved_out(texts, text, edits):
    rows = Strings(Strings.pack("texts", texts), "texts").resembling(text, edits)
    assert {row for row, other in enumerate(texts) if OSA.distance(text, other) <= edits} <= {*rows}
