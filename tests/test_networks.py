"""The batched networks give what the libraries' own code gives."""

from itertools import chain, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from textmine.plugins.languages.english import model as english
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


def test_english_tags_are_spacy_s():
    import spacy

    nlp = spacy.load(english.PIPELINE.fetch(), enable=["tok2vec", "tagger"])
    docs = list(nlp.pipe(sentences("en")))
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
        assert together(ours, words) == list(chain(*expected))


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
