"""The catalogue by column behaves as the list of its entries would."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from textmine.store.catalogue import Catalogue, Entry
from textmine.toolkit.dates import Date

TEXTS = st.sampled_from(["a", "b", 'a"\n', "1", "ё\ud800", "null", "2020-01-01", ""])
VALUES = st.one_of(
    TEXTS, st.sampled_from([1, 1.0, -2, Date("2020-01-01")]), st.lists(TEXTS, max_size=2)
)
ENTRIES = st.lists(
    st.builds(
        Entry,
        id=TEXTS,
        lang=st.sampled_from(["en", "ru"]),
        label=st.none() | TEXTS,
        digest=TEXTS,
        source=st.none(),
        given=st.just(""),
        row=st.integers(0, 300),
        fields=st.dictionaries(st.sampled_from(["x", "y.z"]), VALUES),
    ),
    max_size=6,
)


def typed(entries):
    return [(e, {name: type(value) for name, value in e.fields.items()}) for e in entries]


@given(ENTRIES, ENTRIES, st.randoms(use_true_random=False))
def test_joining_cutting_and_storing_keep_every_entry(first, second, chance):
    rows = chance.sample(range(len(first + second)), chance.randint(0, len(first + second)))
    expected = [(first + second)[row] for row in rows]
    made = (Catalogue.of(first) + Catalogue.of(second)).take(np.array(rows, int))
    stored = Catalogue.unpack(made.pack())
    assert typed(stored) == typed(made[row] for row in range(len(made))) == typed(expected)
    assert stored.key("label") == made.key("label")
    assert [*stored.counts("lang", "label").items()] == [
        *Counter((e.lang, e.label) for e in expected).items()
    ]
    ids = [entry.id for entry in expected]
    assert all(made.row_of(e.id) == (ids.index(e.id) if e.id in ids else None) for e in first)


@given(ENTRIES, ENTRIES)
def test_changed_rows_have_the_new_entries_and_the_others_are_known_again(old, new):
    stored, rows = Catalogue.unpack(Catalogue.of(old).pack()), np.arange(len(old))[::2][: len(new)]
    changed, expected = stored.changed(rows, new[: len(rows)]), list(old)
    for row, entry in zip(rows, new):
        expected[row] = entry
    assert typed(changed) == typed(expected)
    same = [a.digest == b.digest for a, b in zip(old, expected)]
    assert changed.same_as(stored, "digest").tolist() == same


def test_nothing_is_stored_of_a_document_that_was_taken_out():
    entries = [
        Entry("kept", "en", None, "1", None, ""),
        Entry(
            "secret-id", "en", "secret-label", "2", "secret.txt", "", fields={"secret": "secret"}
        ),
    ]
    packed = Catalogue.of(entries)[:1].pack()
    assert "secret" not in f"{packed['columns'].tobytes()} {packed['index']}"
