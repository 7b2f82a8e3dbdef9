"""Where capitals change the meaning there are two terms, and elsewhere one."""

import shutil
from pathlib import Path

import pytest

import textmine
from textmine.errors import UnknownWordError
from textmine.pipeline import corpus

COUNTRY = [
    "Diplomats from Greece and Turkey met in Ankara to discuss the border.",
    "The president of Turkey signed a treaty with Syria after long negotiations.",
    "Refugees crossed into Turkey as the army shelled the border towns.",
]
BIRD = [
    "Roast the turkey with butter and onions, and serve it with gravy.",
    "We carved a turkey for dinner and ate it with potatoes and cranberry sauce.",
    "She stuffed the turkey with bread and herbs before she heated the oven.",
]
OTHERS = [
    "Doctors at the WHO warned of a new virus, and nobody knows who caught it first.",
    "The vaccine was approved by the WHO in May, and hospitals may order it now.",
    "Patients with AIDS need medicine, and foreign aid pays for it.",
    "Cats sleep all day. The cat on our sofa purrs, and THE CAT NEXT DOOR HUNTS MICE.",
]
RUSSIAN = [
    "Поезд прибыл в Орёл из Курска, и губернатор встретил делегацию на вокзале.",
    "В Орле открыли новый завод, сообщила администрация города.",
    "Над горами парил орёл, высматривая добычу среди скал.",
    "Птенцы орла сидели в гнезде, пока хищная птица охотилась на зайцев.",
    "Водитель «Газели» не справился с управлением, и грузовик вылетел с трассы.",
    "На шоссе «Газель» столкнулась с автобусом, водитель задержан полицией.",
    "Автозавод выпустил новую «Газель» с дизельным двигателем и грузовым кузовом.",
    "В саванне гепард догнал газель, которая отбилась от стада антилоп.",
    "Стройная газель паслась у водопоя рядом с зебрами и жирафами.",
]


def records(name, texts):
    return [{"id": f"{name}{n}", "text": text, "label": name} for n, text in enumerate(texts)]


def counts(workspace, *words):
    return {(usage := workspace.usage(word)).term: usage.count for word in words}


def mentioned(workspace, word):
    return sorted(line.id for line in workspace.concordance(word).lines)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    texts = {"country": COUNTRY, "bird": BIRD, "other": OTHERS, "ru": RUSSIAN}
    documents = [record for name in texts for record in records(name, texts[name])]
    return textmine.build(documents, workspace=tmp_path_factory.mktemp("both") / "workspace")


@pytest.mark.parametrize(
    ("name", "near_name", "near_word"),
    [
        ("US", "America", "please"),
        ("Turkey", "Istanbul", "chicken"),
        ("China", "Beijing", "porcelain"),
        ("Apple", "iPhone", "pear"),
        ("Bush", "Clinton", "shrub"),
        ("March", "October", "parade"),
        ("May", "September", "likely"),
        ("Polish", "Hungarian", "lacquer"),
        ("Bill", "Jack", "legislation"),
        ("Орёл", "Курск", "двуглавый"),
        ("Роман", "Сергей", "повесть"),
        ("Вера", "Марина", "религия"),
    ],
)
def test_a_name_is_not_the_word_that_it_spells(base, name, near_name, near_word):
    word = name.lower()
    assert (base.similar(name).title, base.similar(word).title) == (f"≈ {name}", f"≈ {word}")
    assert base.similarity(name, near_name).score > base.similarity(word, near_name).score + 0.1
    assert base.similarity(word, near_word).score > base.similarity(name, near_word).score + 0.1


@pytest.mark.parametrize("word", ["cat", "Moscow", "NATO", "president", "British", "Москва"])
def test_other_words_are_one_term_in_any_case(base, word):
    assert len({base.similar(case(word)).title for case in (str.lower, str.title, str.upper)}) == 1


def test_an_acronym_is_not_answered_for_by_a_pronoun(base, both):
    with pytest.raises(UnknownWordError):
        base.similar("WHO")
    assert both.similarity("WHO", "vaccine").score > both.similarity("WHO", "whom").score


def test_every_answer_leads_back_to_itself(base, both):
    for space in (base.built.space("en"), both.built.space("en")):
        for word in ("Turkey", "turkey", "China", "china", "US", "us", "May", "may"):
            assert space.term(word).text == word


def test_a_corpus_counts_them_apart(both):
    assert counts(both, "Turkey", "turkey", "WHO", "May") == {
        "Turkey": 3, "turkey": 3, "WHO": 2, "May": 1,
    }  # fmt: skip
    assert counts(both, "AIDS", "aid") == {"AIDS": 1, "aid": 1}
    assert counts(both, "Cat", "CAT", "cat") == {"cat": 3}
    assert counts(both, "Орла", "орла") == {"Орёл": 2, "орёл": 2}
    assert counts(both, "Газели", "газели") == {"Газель": 3, "газель": 2}


def test_each_has_its_own_sentences(both):
    assert mentioned(both, "Turkey") == ["country0", "country1", "country2"]
    assert mentioned(both, "turkey") == ["bird0", "bird1", "bird2"]
    assert mentioned(both, "орёл") == ["ru2", "ru3"]
    assert [line.text for line in both.concordance("WHO").lines] == ["WHO", "WHO"]
    assert {quote.id[:-1] for quote in both.why("turkey").quotes} == {"bird"}
    assert {quote.id[:-1] for quote in both.why("Turkey").quotes} == {"country"}


def test_a_text_with_both_has_both(base, both):
    for workspace in (base, both):
        (found,) = workspace.terms(text="We ate a turkey when we lived in Turkey.")
        assert {"Turkey", "turkey"} <= {item.term for item in found.terms}
    for text, label in (("They flew to Turkey.", "country"), ("They bought a turkey.", "bird")):
        (found,) = both.classify(text=text)
        assert found.label == label


def test_both_are_exported_and_completed(both):
    space = both.built.space("en")
    assert {"Turkey", "turkey"} <= set(space.everything()[0])
    assert [t for t in space.completions("Turke") if t.lower() == "turkey"] == ["Turkey", "turkey"]


@pytest.mark.parametrize(("first", "then"), [(COUNTRY, BIRD), (BIRD, COUNTRY)])
def test_an_addition_brings_the_other(monkeypatch, first, then):
    monkeypatch.setattr(corpus, "LARGE", 0)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 1)
    workspace = textmine.build(records("a", first), workspace="grown")
    assert [workspace.similar(word).title for word in ("Turkey", "turkey")] == [
        "≈ Turkey", "≈ turkey",
    ]  # fmt: skip
    workspace.build(records("b", then))
    assert "was" in workspace.built.artifact("en", "lexicon")
    assert counts(workspace, "Turkey", "turkey") == {"Turkey": 3, "turkey": 3}


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ("what is similar to Turkey?", ["Turkey"]),
        ("what is similar to turkey?", ["turkey"]),
        ("what is similar to US?", ["US"]),
        ("WHAT IS SIMILAR TO APPLE?", ["apple"]),
        ("Turkey is to chicken as pork is to what?", ["turkey", "chicken", "pork"]),
        ("Turkey is to Ankara as France is to what?", ["Turkey", "Ankara", "France"]),
    ],
)
def test_the_bot_heeds_only_capitals_that_mean_something(base, line, terms):
    assert textmine.Bot(base).reply(line).terms == terms


def test_a_workspace_from_before_keeps_its_portraits():
    """They name the base's terms by their rows."""
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / "format-1.zip", "stored")
    stored = textmine.open("stored")
    space, portraits = stored.built.space("en"), stored.built.artifact("en", "portraits")
    rows = space.own.artifact["base_rows"][: len(space.own.weight)]
    for own, row in enumerate(rows.tolist()):
        if 0 <= row < space.own.artifact["base"][1]:
            assert space.base.terms[row].lower() == space.own.terms[own].lower()
    assert len(portraits["pool"]) and stored.similar("Turkey").title == "≈ Turkey"


def test_a_corpus_with_only_the_name_says_which_it_took():
    workspace = textmine.build(records("country", COUNTRY), workspace="one")
    reply = textmine.Bot(workspace).reply("what is similar to turkey?")
    assert reply.result.title == "≈ turkey" and '"Turkey"' in reply.notes[0]
    found = workspace.concordance("turkey")
    assert (found.term, len(found.lines)) == ("Turkey", 3)
