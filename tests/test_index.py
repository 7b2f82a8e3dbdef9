"""The positional index, against the documents that it was made from."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import textmine
from textmine.pipeline import corpus
from textmine.toolkit.spelling import fold

from .conftest import sample_texts


def tokens_of(index):
    every = np.arange(len(index.types))
    starts, ends = index.offsets(every, every + 1)
    return [
        (row, start, end, index.forms[t], fold(index.lemmas[index.type_lemmas[t]]), index.parts[p])
        for row, start, end, t, p in zip(
            index.documents_at(every), starts, ends, index.types, index.type_parts[index.types]
        )
    ]


def assert_whole(built, lang):
    index, documents = built.index(lang), list(built.corpus(lang).documents())
    assert tokens_of(index) == [
        (row, token.start, token.end, token.form, fold(word.lemma), word.pos)
        for row, document in enumerate(documents)
        for token, word in zip(document["tokens"], document["morphology"])
    ]
    tags = [word.tag for document in documents for word in document["morphology"]]
    names, codes = index.type_tags
    assert [names[code] for code in codes[index.types]] == tags
    starts, _ = index.offsets(index.sentence_bounds[:-1], index.sentence_bounds[1:])
    assert starts.tolist() == [s.start for document in documents for s in document["sentences"]]
    assert index.words.sum() == built.languages[lang].summary["words"]
    for type in (0, len(index.forms) - 1):
        assert index.positions(np.array([type])).tolist() == [*np.flatnonzero(index.types == type)]
    for row in (0, index.term_rows[-1]):
        assert index.uses(row).tolist() == [*np.flatnonzero(index.term_rows == row)]

    at = np.flatnonzero(index.type_is_word[index.types])
    for table, positions, rows in (
        (index.by_lemma, at, index.type_lemmas[index.types[at]]),
        (index.by_term, index.term_starts, index.term_rows),
    ):
        owners = np.arange(len(index)).repeat(np.diff(table.bounds))
        expected = Counter(zip(index.documents_at(positions), rows))
        assert dict(zip(zip(owners, table.rows), table.counts)) == expected
    lexicon = built.lexicon(lang)
    counts = np.bincount(index.term_rows, minlength=len(lexicon))
    assert (counts == lexicon.counts).mean() > 0.98


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_it_holds_every_token_sentence_and_term(samples, lang):
    assert_whole(samples.built, lang)


def test_added_documents_are_appended(own_samples, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 0)
    types = len(own_samples.built.index("en").forms)
    own_samples.build({"id": "new", "text": f"Quibbits grow in Zorbia. {sample_texts('en')[0]}"})
    index = own_samples.built.index("en")
    assert len(index.forms) > types + 20  # The addition's types follow the old ones.
    assert_whole(own_samples.built, "en")
    assert np.flatnonzero(index.mentioning("quibbits")).tolist() == [len(index) - 1]


def test_a_workspace_that_was_stored_without_one_answers_all_the_same():
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / "format-1.zip", "stored")
    built = textmine.open("stored").built
    assert not built.artifact("ru", "index")
    assert_whole(built, "ru")
    assert built.index("ru").mentioning("нефти").any()
