"""`ask`, and the ranking that it shares with `search`."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.plugins.questions.passages.asking import asked
from textmine.plugins.questions.passages.ranking import SHORTLIST, Ranker
from textmine.plugins.questions.passages.regularisation import regularised

from .conftest import jsonl

DOCUMENTS = {
    "bakery": (
        2019,
        "The Harbour Bakery stands on the quay. Margaret Olsen founded the bakery in March 1987. "
        "She sold it for $2 million to a supermarket chain. The bakery now employs 45 people.",
    ),
    "ferry": (
        2020,
        "A new ferry sails from Bergen to Aberdeen. The crossing takes 19 hours. "
        "The ferry was cancelled on Monday because a storm closed the port.",
    ),
    "library": (
        2021,
        "The town library reopened in June 2021. Its roof had leaked for years. "
        "The library now employs 12 people.",
    ),
    "airline": (2021, "The airline lost my luggage again. Nobody answered the telephone."),
    "again": (2022, "The airline lost my luggage again. I will travel by train."),
    "towers": (
        2018,
        "Tokyo Tower, built as a radio tower in 1958, was inspired by the Eiffel Tower. "
        "Ajax was founded in Amsterdam in 1900. Gregorio Rossi died in 1803, leaving Napoleon "
        "his house. The son of Mozart died in 1844. Abraham Lincoln was the child of Thomas "
        "Hanks. Smith wrote the Hamlet letter. The Kiel Canal, which joins two seas, opened in "
        "1895. Marie Curie moved to Paris and died in 1934.",
    ),
    "газ": (2018, "О споре с Газпромом заявил Витольд Новак, возглавлявший тогда МИД Польши."),
    "завод": (
        2020,
        "Иван Петров основал кирпичный завод в 1998 году. Новая печь стоила 40 млн рублей. "
        "Завод выпускает кирпич и черепицу.",
    ),
    "мост": (2021, "Мост через реку построили в Саратове. Его закрыли на ремонт из-за трещин."),
}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    records = ({"id": id, "year": year, "text": text} for id, (year, text) in DOCUMENTS.items())
    return textmine.build(jsonl(folder / "town.jsonl", *records), workspace=folder / "workspace")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who founded the bakery?", "Margaret Olsen"),
        ("When did the library reopen?", "June 2021"),
        ("How much was the bakery sold for?", "$2 million"),
        ("How many people does the library employ?", "12"),
        ("How long does the ferry crossing take?", "19 hours"),
        ("When was Tokyo Tower built?", "1958"),
        ("When did the Kiel Canal open?", "1895"),
        ("When did Marie Curie die?", "1934"),
        ("Кто основал кирпичный завод?", "Иван Петров"),
        ("Когда основали кирпичный завод?", "1998"),
        ("Сколько стоила новая печь?", "40 млн рублей"),
        ("Где построили мост?", "Саратове"),
    ],
)
def test_a_name_date_sum_or_number_is_marked(town, question, answer):
    result = town.ask(question)
    assert result.found
    assert answer in result.answer
    text = DOCUMENTS[result.passages[0].id][1]
    assert text[result.answer_start : result.answer_end] == result.answer
    assert result.answer in result.passages[0].text


@pytest.mark.parametrize(
    "question",
    [
        "When was the Eiffel Tower built?",
        "When was Amsterdam founded?",
        "When did Napoleon die?",
        "When did Mozart die?",
        "Who killed Abraham Lincoln?",
        "Who wrote Hamlet?",
        "Кто возглавляет Газпром?",
    ],
)
def test_what_is_said_of_something_else_is_not_marked(town, question):
    assert town.ask(question).answer is None


def test_any_other_answer_is_a_quoted_sentence(town):
    result = town.ask("Why was the ferry cancelled?")
    assert (result.found, result.answer) == (True, None)
    assert "because a storm" in result.passages[0].text


def test_what_the_question_names_is_no_answer(town):
    assert town.ask("Who is Margaret Olsen?").answer is None


def test_it_says_when_there_is_no_answer_and_names_the_unused_words(town, shell):
    question = "Who discovered penicillin in the library?"
    result = shell("ask", question, "-w", town.path, "--json").json
    assert (result["found"], result["answer"]) == (False, None)
    assert [word["term"] for word in result["unused"]] == ["discovered", "penicillin"]
    assert result["passages"][0]["id"] == "library"
    shown = shell("ask", question, "-w", town.path).out
    assert "do not seem to answer" in shown
    assert 'no document has "penicillin"' in shown


def test_the_nearest_sentences_are_given_though_no_word_matches(town):
    result = town.ask("What is a quasar?")
    assert not result.found
    assert result.passages


def test_where_keeps_it_to_the_selection(town):
    question = "How many people are employed?"
    assert town.ask(question, where="year=2019").answer == "45"
    assert town.ask(question, where="year=2021").answer == "12"
    outside = town.ask("Who founded the bakery?", where="year=2021")
    assert not outside.found
    assert {passage.fields["year"] for passage in outside.passages} == {2021}
    assert ("bakery", 1) in [(word.term, word.elsewhere) for word in outside.unused]


def test_a_frame_is_no_part_of_the_subject_and_copies_show_once(town):
    result = town.ask("What do the reviews say about lost luggage?")
    assert (result.found, result.unused) == (True, [])
    assert [passage.copies for passage in result.passages if "luggage" in passage.text] == [2]


def test_a_word_finds_others_for_the_same_thing(town):
    assert "luggage" in town.ask("Who lost the baggage?").passages[0].text


def test_a_question_without_words_is_refused(town, shell):
    run = shell("ask", "???", "-w", town.path)
    assert run.code == 2
    assert "no words" in run.err


@pytest.mark.parametrize(
    "question",
    ["who?", "the", "zzqx", "what * of", "1,500.5", "bak*", "a " * 900, "x" * 5000, "你好"],
)
def test_any_words_get_a_reply(town, question):
    assert 0 <= town.ask(question).confidence <= 1


@pytest.mark.parametrize(
    ("text", "lang", "question"),
    [("It is.", "en", "What is it?"), ("Marko živi u Beogradu.", "sr", "Gde živi Marko?")],
)
def test_a_corpus_needs_no_terms_and_a_language_no_rules(text, lang, question):
    workspace = textmine.build(jsonl("one.jsonl", {"text": text}), workspace="one", lang=lang)
    assert [passage.text for passage in workspace.ask(question).passages] == [text]


@pytest.mark.parametrize(
    ("question", "lang", "kind"),
    [
        ("In what year did it open?", "en", "date"),
        ("What did he do when the bell rang?", "en", "sequel"),
        ("When the bell rang, who came?", "en", "name"),
        ("Когда зазвонил колокол, кто пришёл?", "ru", "name"),
        ("lost luggage", "en", ""),
    ],
)
def test_the_main_clause_says_what_is_asked_for(question, lang, kind):
    assert asked(question, lang).kind == kind


def test_a_longer_list_only_adds_to_the_end(news):
    everything = np.ones(len(news.built.index("en")), bool)
    few, many = (
        Ranker(news.built, "en", "new year people government").rank(everything, top)
        for top in (5, 10_000)
    )
    assert len(set(many.sentences)) == len(many.sentences) > SHORTLIST
    assert few.sentences.tolist() == many.sentences[:5].tolist()
    assert (np.diff(many.scores) <= 0).all()


def test_a_topic_has_its_own_word_before_those_like_it(news):
    found = news.search("storm", top=5).passages
    assert all("storm" in passage.text.lower() for passage in found)


def test_asking_imports_no_heavy_library(town):
    script = (
        "import sys, textmine; textmine.open(sys.argv[1]).ask('Who founded the bakery?');"
        "print(*{'numba', 'scipy', 'spacy', 'sklearn', 'gensim'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, town.path], capture_output=True, check=True)
    assert not run.stdout.strip()


@given(st.lists(st.floats(-20, 20), min_size=40, max_size=40), st.integers(1, 12))
def test_regularisation_keeps_the_best_sentence_first_and_a_documents_own_order(
    samples, scores, words
):
    scores, rows = np.array(scores), np.arange(40) // 2
    moved = regularised(scores, rows, samples.built.portraits("en").stored.take(range(20)), words)
    assert moved[scores.argmax()] == scores.max()
    assert sorted(moved) == sorted(scores)
    assert (np.diff(moved)[::2] * np.diff(scores)[::2].round(6) >= 0).all()


def test_regularisation_lifts_the_documents_that_are_like_the_best_ones(samples):
    sport = np.array([entry.label == "sport" for entry in samples.built.entries("en")])
    scores = np.where(sport & (np.arange(len(sport)) % 2 == 0), 10.0, 0.0)
    rest = scores == 0
    scores[rest] = np.linspace(0, -0.01, rest.sum())
    moved = regularised(scores, np.arange(len(sport)), samples.built.portraits("en").stored, 9)
    assert scores[sport & rest].mean() < scores[~sport].mean()
    assert moved[sport & rest].mean() > moved[~sport].mean()
