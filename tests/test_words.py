import numpy as np
import pytest

from textmine.errors import UnknownWordError


@pytest.mark.parametrize(
    ("word", "neighbour", "forms"),
    [
        ("cat", "dog", {"cat", "cats"}),
        ("банк", "банковский", {"банк", "банка", "банке", "банков"}),
        ("ёлка", "новогодний", {"елка", "ёлки", "елки"}),
    ],
)
def test_inflections_are_not_neighbours(base, word, neighbour, forms):
    terms = base.similar(word).terms
    assert neighbour in terms
    assert not forms & set(terms)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("MICE", "mouse"),
        ("bought", "buy"),
        ("paris", "Paris"),
        ("goverment", "government"),
        ("столицы", "столица"),
        ("ЕЛКАМИ", "ёлка"),
        ("черепахам", "черепаха"),
        ("ключевыми ставками", "ключевая ставка"),
        ("Софьей Мирославцевой", "Софья Мирославцева"),
        ("мирославцеву", "Софья Мирославцева"),
    ],
)
def test_any_case_or_inflection_works(samples, typed, term):
    assert samples.similarity(typed, typed).a == term


def test_analogy_odd_and_solve(base):
    assert base.analogy("man", "king", "woman").terms[0] == "queen"
    assert base.odd("яблоко", "груша", "молоток", "слива").odd == "молоток"
    assert "Moon" in [term.title() for term in base.solve("crater", "lunar", "orbit", top=3).terms]
    assert base.similarity("good", "great").score > base.similarity("good", "granite").score + 0.3


def test_an_unknown_word_gets_suggestions(base):
    with pytest.raises(UnknownWordError) as caught:
        base.similar("elephnat")
    assert "elephant" in caught.value.suggestions


def test_no_word_is_dropped_unannounced(shell):
    assert shell("odd", "cat", "dog", "horse", "qzxqzx").code == 1
    run = shell("solve", "crater", "qzxqzx", "--json")
    assert run.json["unknown"] == ["qzxqzx"]
    assert "qzxqzx" in run.err
    assert shell("solve", "qzxqzx").code == 1


def test_top_may_be_as_large_as_the_vocabulary(samples):
    words = samples.similar("река", top=10**9).words
    scores = [word.score for word in words]
    assert len({word.term for word in words}) == len(words) > 20_000
    assert np.isfinite(scores).all()
    assert scores == sorted(scores, reverse=True)


def test_obscenities_are_not_offered(base):
    assert not any("fuck" in term or "shit" in term for term in base.similar("damn", top=200).terms)


def test_a_small_corpus_teaches_without_noise(news, base):
    assert {"Hamas", "Palestinian"} <= set(news.similar("Arafat").terms)
    assert news.similarity("fire", "Sydney").score > base.similarity("fire", "Sydney").score + 0.1
    vectors = news.built.space("en").own.vectors[:1000]
    assert abs((vectors @ vectors.T).mean()) < 0.2
