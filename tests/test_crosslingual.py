"""English and Russian in one space: words, documents, questions, names, themes and labels."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textmine
from textmine.errors import InputError, UnknownWordError, UsageError
from textmine.output.progress import collecting
from textmine.toolkit.alignment import self_learnt, shared_space
from textmine.toolkit.arrays import unit
from textmine.toolkit.models import Derived
from textmine.toolkit.transliteration import SoundIndex, sound, sounds

from .conftest import write

TEXTS = {
    "sport": [
        ("The team won the match with a late goal.", "Команда выиграла матч, забив гол в конце."),
        ("The coach praised the goalkeeper after the game.", "После игры тренер похвалил вратаря."),
        (
            "Fans filled the stadium for the cup final.",
            "На финал кубка болельщики пришли на стадион.",
        ),
        ("The striker scored twice in the championship.", "Нападающий дважды забил в чемпионате."),
    ],
    "money": [
        ("The bank raised its rate to fight inflation.", "Банк повысил ставку из-за инфляции."),
        ("Investors sold shares as profits fell.", "Инвесторы продали акции: прибыль упала."),
        (
            "The company took a loan to pay its debt.",
            "Компания взяла кредит, чтобы выплатить долг.",
        ),
        ("Taxes brought the budget more income.", "Налоги принесли в бюджет больше доходов."),
    ],
    "politics": [
        ("Vladimir Putin spoke at the UN about the war.", "Владимир Путин говорил в ООН о войне."),
        (
            "The UN urged a truce to end the war.",
            "ООН призвала к перемирию, чтобы закончить войну.",
        ),
        ("Sergei Lavrov signed the treaty in 1995.", "Сергей Лавров подписал договор в 1995 году."),
        ("Angela Merkel met Vladimir Putin in Berlin.", "Парламент обсудил закон о выборах."),
    ],
}


def records(lang):
    return [
        {"id": f"{lang}-{label}-{n}", "text": pair[lang == "ru"], "label": label * (lang == "en")}
        for label, pairs in TEXTS.items()
        for n, pair in enumerate(pairs)
    ]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Only its English documents have labels."""
    return textmine.build(
        records("en") + records("ru"), workspace=tmp_path_factory.mktemp("m") / "w"
    )


@pytest.fixture(scope="module")
def russian(tmp_path_factory):
    labelled = [record | {"label": record["id"].split("-")[1]} for record in records("ru")]
    return textmine.build(labelled, workspace=tmp_path_factory.mktemp("r") / "w")


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("river", "река"),
        ("реками", "river"),
        ("Turkey", "Турция"),
        ("turkey", "индейка"),
        ("ключевой ставки", "key rate"),
        ("подоконник", "windowsill"),
        ("Snowden", "сноуден"),
    ],
)
def test_translate_gives_the_other_languages_term(base, word, meant):
    assert base.translate(word).words[0].term.lower() == meant.lower()


def test_translate_puts_the_corpuss_terms_first(base, russian):
    assert base.translate("contract").words[0].term == "контракт"
    first = russian.translate("contract").words[0]
    assert (first.term, first.mentions) == ("договор", 1)


def test_translate_refuses_what_is_no_word(base):
    with pytest.raises(UnknownWordError):
        base.translate("xyzzyq")
    with pytest.raises(UsageError, match="up to 4 words"):
        base.translate("I will be ten minutes late")
    with pytest.raises(UsageError, match="in en already"):
        base.translate("river", to="en")


@pytest.mark.parametrize("line", ["how do you say river in Russian?", "переведи слово river"])
def test_the_bot_translates(base, line):
    assert textmine.Bot(base).reply(line).result.words[0].term == "река"


def test_similarity_takes_a_word_of_each_language(base):
    assert base.similarity("cat", "кошка").score > 0.7 > 0.2 > base.similarity("налог", "cat").score


def test_a_document_finds_its_translation_and_says_that_it_crossed(mixed):
    with collecting() as said:
        first = mixed.related("en-money-2").documents[0]
    assert first.id == "ru-money-2" and "loan ≈ кредит" in first.shared
    assert said == ["crossed from English to Russian"]


def test_texts_of_two_languages_are_compared(mixed):
    same, other = (mixed.compare("en-money-1", id) for id in ("ru-money-1", "ru-sport-1"))
    assert same.score > 0.6 > 0.22 > other.score
    assert "investor ≈ инвестор" in same.shared and same.crossed_from == "en"
    assert "investor" in other.only_a and "тренер" in other.only_b


def test_a_question_is_answered_from_the_other_languages_documents(russian):
    with collecting() as said:
        answer = russian.ask("When did Lavrov sign the treaty?")
    assert answer.passages[0].id == "ru-politics-2" and "1995" in answer.answer
    assert "treaty → договор" in said[0]
    assert not russian.ask("When did Churchill sign the treaty?").found


def test_search_finds_both_languages_by_words_and_by_conditions(mixed):
    found = mixed.search("вратарь", top=2).passages
    assert {passage.id for passage in found} == {"en-sport-1", "ru-sport-1"}
    found = mixed.search("UN AND war NOT Putin").passages
    assert {passage.id for passage in found} == {"en-politics-1", "ru-politics-1"}


def test_count_shows_the_translations_that_it_counts_and_leaves_doubtful_ones_out(mixed):
    war, putin, deal = mixed.count("war", "Путин", "agreement").totals
    assert (war.mentions, war.translations) == (4, {"война": 2})
    assert (putin.mentions, putin.translations) == (3, {"Putin": 2})
    assert (deal.mentions, deal.doubtful) == (0, {"договор": 1})
    assert mixed.count("war", lang="en").totals[0].mentions == 2
    assert mixed.count(where="mentions=война").totals[0].documents == 4


def test_a_name_is_one_entity_in_both_alphabets(mixed, russian):
    counts = [(entity.name, entity.mentions) for entity in mixed.entities().entities]
    assert [n for name, n in counts if name in ("United Nations", "UN", "ООН")] == [4]
    assert [n for name, n in counts if name in ("Vladimir Putin", "Владимир Путин")] == [3]
    assert len(mixed.entities("Путин").entities) == 1
    assert mixed.connection("Путин", "Меркель").links[0].document == "en-politics-3"
    assert russian.entities("Lavrov").entities[0].name == "Сергей Лавров"


def test_one_set_of_labels_serves_both_languages(mixed, russian):
    answers = mixed.classify(stored=True, unlabelled=True)
    assert len(answers) == 12 and sum(a.label in a.id for a in answers) >= 11
    assert mixed.count(where=["predicted=sport", "lang=ru"]).totals[0].documents == 4
    assert russian.classify(text="Our players lost the tournament.")[0].label == "sport"
    assert russian.classify(text="Банк выдал кредит.", labels="sport,finance")[0].label == "finance"


def test_a_mixed_corpus_has_one_set_of_themes(mixed):
    themes = mixed.clusters(count=3).clusters
    sport = next(theme for theme in themes if "en-sport-0" in theme.documents)
    assert len(themes) == 3 and "ru-sport-0" in sport.documents
    assert sum(sport.languages.values()) == sport.size


def test_kept_themes_share_a_name_that_goes_with_its_documents(mixed, tmp_path):
    own = textmine.open(shutil.copytree(mixed.path, tmp_path / "copy"))
    before = {theme.name: set(theme.documents) for theme in own.clusters(count=3).clusters}
    kept = {theme.name: set(theme.documents) for theme in own.clusters(count=3, keep=True).clusters}
    name = next(name for name in kept if {"en-sport-0", "ru-sport-0"} <= kept[name])
    assert kept == before
    own.theme_rename(next(other for other in kept if other != name), "Mine")
    assert kept[name] == {t.name: set(t.documents) for t in own.clusters().clusters}[name]
    own.remove(*(id for id in kept[name] if id.startswith("en")))
    assert name not in [theme.name for theme in own.clusters().clusters]
    assert name not in json.dumps(own.built.manifest.decisions)


def test_russian_alone_loads_nothing_english(russian, monkeypatch):
    find, load = Derived.find, Derived.load

    def loading(model):
        assert not model.name.startswith("en")
        return load(model)

    monkeypatch.setattr(Derived, "find", lambda m: None if m.name.startswith("en") else find(m))
    monkeypatch.setattr(Derived, "load", loading)
    workspace = textmine.open(russian.path)
    assert workspace.search("тренер").passages and not workspace.search("iphone").passages
    assert workspace.related("ru-sport-0").documents and workspace.clusters().clusters
    assert [total.mentions for total in workspace.count("Putin", "tesla").totals] == [1, 0]


def test_a_further_language_joins_by_a_file_of_pairs(base):
    english = base.built.space("en").base
    words = [english.terms[row] for row in range(1500) if english.terms[row].islower()]
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((300, 60)))[0]
    rows = (" ".join(f"{x:.3f}" for x in english.vectors[english.term(w)] @ turn) for w in words)
    write("sr.vec", "".join(f"{word[::-1]}šš {row}\n" for word, row in zip(words, rows)))
    workspace = textmine.open("joined")
    workspace.vectors_import("sr.vec", lang="sr", merge=False)
    with pytest.raises(InputError, match="line 2"):
        workspace.vectors_join(write("bad.tsv", "a b\nalone\n"))
    pairs = "".join(f"{word[::-1]}šš\t{word}\n" for word in words[::2] if word != "water")
    assert workspace.vectors_join(write("pairs.tsv", pairs)).accuracy > 0.5
    assert workspace.translate("retawšš", to="en").words[0].term == "water"
    assert workspace.translate("retawšš", to="ru").words[0].term == "вода"


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1))
def test_a_rotation_is_recovered_from_some_of_its_pairs(seed):
    random = np.random.default_rng(seed)
    x = unit(random.standard_normal((300, 12)))
    y = unit(x @ np.linalg.qr(random.standard_normal((12, 12)))[0])
    pairs = self_learnt(x, y, np.arange(60).repeat(2).reshape(-1, 2), 300, 2)
    a, b = shared_space(x[pairs[:, 0]], y[pairs[:, 1]])
    assert len(pairs) > 290 and ((unit(x @ a) * unit(y @ b)).sum(axis=1) > 0.99).all()


@given(st.lists(st.text("aehwšé дуе\n-", max_size=6), max_size=5))
def test_words_sound_the_same_alone_and_together(words):
    assert sounds(words) == [*map(sound, words)]


def test_names_are_found_by_their_sound():
    names = SoundIndex(SoundIndex.pack(["Тимошенко", "Иванова", "Шредер", "Уилсон"]))
    assert names.like("Tymoshenko") == {"Тимошенко": 1} and names.like("Wilson") == {"Уилсон": 1}
    assert not names.like("Ivanov")


def test_a_word_that_only_a_few_contexts_explain_is_not_translated():
    texts = ["He paid for the snarglewort.", "The snarglewort was dear.", "Он заплатил за хлеб."]
    workspace = textmine.build([{"text": text} for text in texts], workspace="w")
    assert ["snarglewort" in p.text for p in workspace.search("snarglewort").passages] == [True] * 2
    assert not workspace.built.crossing("en", "ru").translations(["snarglewort"])[0]
