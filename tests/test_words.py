import numpy as np
import pytest

import textmine
from textmine.api import Source
from textmine.errors import TextmineError, UnknownWordError

from .conftest import sample_texts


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
        ("стиральную машину", "стиральная машина"),
        ("Нижнем Тагиле", "Нижний Тагил"),
        ("washing machines", "washing machine"),
        ("Los Angeles", "Los Angeles"),
        ("Дед Мороз", "Дед Мороз"),
        ("ключевыми ставками", "ключевая ставка"),
        ("Софьей Мирославцевой", "Софья Мирославцева"),
        ("мирославцеву", "Софья Мирославцева"),
    ],
)
def test_any_case_or_inflection_works(samples, typed, term):
    assert samples.built.space(samples.built.language_of([typed])).term(typed).text == term


def test_a_name_that_the_corpus_lacks_is_not_compared_by_its_spelling(samples):
    with pytest.raises(TextmineError, match='no name "Нижний Тагил"'):
        samples.similarity("Нижний Тагил", "город")


def test_analogy_odd_and_solve(base):
    assert base.analogy("man", "king", "woman").terms[0] == "queen"
    assert base.odd("яблоко", "груша", "молоток", "слива").odd == "молоток"
    assert "Moon" in [term.title() for term in base.solve("crater", "lunar", "orbit", top=3).terms]
    assert base.similarity("good", "great").score > base.similarity("good", "granite").score + 0.3


def test_an_analogy_may_keep_its_inputs(base):
    assert "king" in base.analogy("man", "king", "woman", keep=True, top=2).terms


def test_senses_part_the_neighbours(base):
    senses = [{word.term for word in sense.words} for sense in base.senses("mouse").senses]
    (animal,), (device,) = ([s for s in senses if word in s] for word in ("rat", "keyboard"))
    assert animal != device


def test_the_corpus_and_the_base_can_be_asked_alone(news, base):
    assert news.similar("fire", space="base").terms == base.similar("fire").terms
    own = set(news.built.space("en").own.terms)
    assert set(news.similar("fire", space="corpus", top=50).terms) <= own
    with pytest.raises(TextmineError, match="too seldom"):
        news.similar("giraffe", space="corpus")
    assert news.status().details["en"]["training"].startswith("weak")


def test_usage_tells_this_corpus_from_general_language(news):
    usage = news.usage("test")
    assert {"cricket", "South Africa", "match", "series"} & set(usage.here)
    assert "exam" in usage.general


def test_a_common_word_is_not_taken_for_a_surname():
    text = "John Winter spoke on Monday. Mr Winter said that Winter would stay."
    workspace = textmine.build(text=text)
    assert workspace.similarity("winter", "Winter").as_dict()["a"] == "winter"


def test_an_invented_word_lands_among_its_kind():
    texts = [text.replace("матч", "зюрк") for text in sample_texts("ru")]
    workspace = textmine.build([{"text": text} for text in texts])
    assert {"матч", "команда", "игра", "турнир", "финал"} & set(workspace.similar("зюрк").terms)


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
    assert news.similarity("fire", "Sydney").score > base.similarity("fire", "Sydney").score + 0.03
    vectors = news.built.space("en").own.vectors[:1000]
    assert abs((vectors @ vectors.T).mean()) < 0.2


@pytest.mark.parametrize(
    ("form", "others", "lemma"),
    [
        ("сливы", "яблоки груши", "слива"),
        ("сливы", "утечки компромат", "слив"),
        ("полки", "шкафы столы", "полка"),
        ("полки", "дивизии батальоны", "полк"),
        ("стали", "чугун медь", "сталь"),
    ],
)
def test_a_form_of_two_words_is_the_one_that_fits_the_others(base, form, others, lemma):
    assert base.built.space("ru").among(form, others.split()).text == lemma


def test_a_term_s_parts_and_phrases_are_set_apart(samples, news):
    rate = samples.similar("ключевая ставка")
    assert "ставка" in [part.term for part in rate.parts]
    assert not {"ставка", "ключевой"} & set(rate.terms)
    fire = news.similar("fire")
    assert "Rural Fire Service" in [phrase.term for phrase in fire.phrases]
    assert not any("fire" in term.lower().split() for term in fire.terms)


def test_no_neighbour_in_a_portrait_repeats_its_parent(news):
    portrait = news.portrait(term="prime minister")
    assert "minister" in map(str.lower, portrait.parts)
    for root in (*portrait.terms, *news.portrait().terms):
        for parent in (root, *root.neighbours):
            assert parent.neighbours
            for child in parent.neighbours:
                a, b = (set(branch.term.lower().split()) for branch in (parent, child))
                assert not (a <= b or b <= a)


def test_a_name_s_neighbours_come_from_its_use(samples, news):
    assert not {"алый", "яхта", "парусный"} & set(samples.similar("Волжский парус").terms)
    assert not {"Dwight", "Governor"} & set(news.similar("John Howard").terms)


@pytest.mark.parametrize("name", ["Peter Howard", "Blue Falcon", "dwight howard"])
def test_a_name_that_the_corpus_lacks_is_missing(news, name):
    with pytest.raises(TextmineError, match="has no name"):
        news.similar(name)
    with pytest.raises(TextmineError, match="has no name"):
        news.portrait(term=name)
    assert news.similar(name.lower().split()[1] + " farm").terms


def test_a_pointing_word_makes_no_phrase(base):
    text = "The next election is a general election, and a high-profile case."
    (document,) = base.analyse(Source(text=text))
    assert [*filter(None, document["terms"]["phrase"])] == ["general election"]


def test_a_word_keeps_its_base_vector_unless_the_corpus_shows_another_sense(news, base):
    joined, general = news.built.space("en"), base.built.space("en")
    for word in ("house", "money", "building", "rose", "child"):
        assert joined.term(word).vector @ general.term(word).vector > 0.999
    places = np.arange(0, len(joined.own.weight), 50)
    vectors = np.array([joined.own_term(place).vector for place in places])
    assert joined.cosines(vectors[3])[places] == pytest.approx(vectors @ vectors[3], abs=1e-4)


def test_a_common_word_in_a_new_sense_is_moved():
    texts = [text.replace("матч", "диван") for text in sample_texts("ru") if "матч" in text]
    workspace = textmine.build([{"text": text} for text in texts * 3])
    moved, usual = (workspace.similarity("диван", "турнир", space=s) for s in ("joined", "base"))
    assert moved.score > usual.score + 0.1


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Отличная банка, проценты по вкладу высокие, одобрили кредит.", "банк"),
        ("Банки с вареньем стояли в погребе.", "банка"),
        ("Полки шли в атаку.", "полк"),
    ],
)
def test_in_a_text_a_form_of_two_words_follows_its_context(base, text, lemma):
    (document,) = base.analyse(Source(text=text))
    assert lemma in document["morphology"]["lemma"]


def test_a_word_that_reads_as_a_form_of_the_question_is_no_answer(base):
    assert "полка" not in base.expand("полк", "дивизия", "батальон", top=30).terms


def test_plums_are_fruit(base):
    assert base.similar("сливы").words[0].term == "персик"


@pytest.mark.parametrize(
    "a, b, alone",
    [
        ("bin Laden", "ich bin", True),
        ("Black Sea", "Baltic Sea", False),
        ("red wine", "wine grape", False),
    ],
)
def test_a_shared_word_alone_makes_no_neighbour(base, a, b, alone):
    space = base.built.space("en")
    assert space._only_share_words(space.term(a), space.term(b)) == alone
