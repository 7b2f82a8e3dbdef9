"""Our tokenizer and batched networks give what the libraries' own code gives."""

import subprocess
import sys
from itertools import chain, product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.plugins.languages.english import model as english
from textmine.plugins.languages.english.affixes import AffixSplitter
from textmine.plugins.languages.english.hashing import murmur64
from textmine.plugins.languages.english.packages import PIPELINE
from textmine.plugins.languages.russian import model as russian
from textmine.plugins.languages.russian.networks import likeliest_paths
from textmine.toolkit.arrays import bounds_of

from .conftest import sample_texts


def sentences(lang):
    return [
        " ".join(part.split()) for text in sample_texts(lang)[::3] for part in text.split("\n\n")
    ]


def together(network, batches):
    return network(list(chain(*batches)), bounds_of([len(batch) for batch in batches]))


@pytest.fixture(scope="module")
def nlp():
    import spacy

    return spacy.load(PIPELINE.fetch(), exclude=["parser", "senter", "ner", "lemmatizer"])


def test_english_tokens_are_spacy_s(nlp):
    split, random = AffixSplitter(english.tables()), Random(0)
    cases = [case for case in split.special_cases if not case.isspace()]
    marks = [
        *"()[]\"'.,:;!?-+*/=<>@#$%&_~^“”’«»…—°€©§²",
        "...",
        "--",
        "US$",
        "'s",
        "http://",
        ".com",
    ]
    words = ["a", "I", "word", "Name", "USA", "é", "Éa", "дом", "中", "5", "10.5", "km", "F", "км"]
    runs = {run for text in sample_texts("en") for run in text.split()} | set(cases)
    for _ in range(5000):
        kinds = random.choices([cases, marks, words], [1, 3, 2], k=random.randint(2, 5))
        runs.add("".join(map(random.choice, kinds)))
    for run in runs:
        with nlp.memory_zone():
            assert split(run) == [token.text for token in nlp.tokenizer(run)]


@given(st.lists(st.text(max_size=30), min_size=1))
def test_hashes_are_spacy_s(nlp, strings):
    from spacy.strings import hash_string

    assert murmur64(strings).tolist() == list(map(hash_string, strings))


def test_english_is_annotated_without_importing_spacy(nlp):
    english.tables()
    program = (
        "import sys, textmine; textmine.open().annotate(text='Ann installs (them).', lang='en');"
        "print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "textmine.plugins.languages.english.networks" in imported
    assert not {"spacy", "thinc", "simplemma", "wordfreq", "loky", "textmine.plugins.themes"} & set(
        imported
    )


def test_english_tags_are_spacy_s(nlp):
    odd = f"I won't colour the “café” — X root ΟΔΟΣ 1234567 !!!!!!! {'long' * 30} for £5."
    docs = list(nlp.pipe([*sentences("en"), odd]))
    tags = together(english.tag_network(), [[t.text_with_ws for t in doc] for doc in docs])
    assert tags == [token.tag_ for token in chain(*docs)]


def test_russian_tags_and_names_are_natasha_s():
    from natasha import NewsMorphTagger, NewsNERTagger
    from razdel import tokenize

    words = [[token.text for token in tokenize(text)] for text in sentences("ru")]
    for ours, theirs in [
        (russian.tag_network(), NewsMorphTagger(russian.embedding()).infer),
        (russian.entity_network(), NewsNERTagger(russian.embedding()).infer),
    ]:
        expected = theirs.decoder(theirs.process(theirs.encoder(words)))
        keys = [*map(russian.vocabulary().keys, words)]
        tagged = ours(np.concatenate(keys), bounds_of([*map(len, keys)]))
        # The rounding of the first layer may settle a near tie the other way.
        assert (ours.tags[tagged] != list(chain(*expected))).sum() <= len(tagged) // 1000


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 1000))
def test_viterbi_finds_each_sentence_s_best_path(lengths, seed):
    random, bounds = np.random.default_rng(seed), bounds_of(lengths)
    scores, transitions = random.normal(size=(bounds[-1], 3)), random.normal(size=(3, 3))

    def best(rows):
        def total(path):
            return rows[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum()

        return max(map(list, product(range(3), repeat=len(rows))), key=total)

    expected = [tag for rows in np.split(scores, bounds[1:-1]) for tag in best(rows)]
    assert likeliest_paths(scores, transitions, bounds).tolist() == expected
