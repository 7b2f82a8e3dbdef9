import json
import random
from pathlib import Path

import pytest

import textmine
from textmine.errors import TextmineError

from .conftest import jsonl, write


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The goalkeeper saved a penalty and the team won the cup.", "sport"),
        ("Inflation pushed mortgage costs up and shares fell.", "economy"),
        ("Ночью ударит мороз, а днём синоптики обещают метель.", "погода"),
        ("Дирижёр и скрипачка исполнили симфонию в филармонии.", "культура"),
    ],
)
def test_new_texts_get_their_class_and_the_reasons(samples, text, label):
    (prediction,) = samples.classify(text=text)
    assert (prediction.label, prediction.confident) == (label, True)
    assert prediction.because


def test_every_document_gets_a_line(shell, samples):
    jsonl("a.jsonl", {"text": ""}, {"text": "Команда выиграла матч."}, {"text": "12 345"})
    lines = shell("classify", "a.jsonl", "-w", samples.path, "--json").lines
    assert [line["confident"] for line in lines] == [False, True, False]
    assert " ".join(lines[0]) == "id label score confident because none_of_these held_out labels"


def test_one_example_a_class_reaches_words_that_it_never_saw():
    workspace = textmine.build(
        {"text": "Собака и кошка спали у двери.", "label": "звери"},
        {"text": "Поезд и автобус опоздали на вокзал.", "label": "транспорт"},
    )
    found = workspace.classify({"text": "Щенок и котёнок"}, {"text": "Трамвай и электричка"})
    assert [prediction.label for prediction in found] == ["звери", "транспорт"]


def test_without_labels_the_error_says_how_to_get_some(shell, news):
    run = shell("classify", "--text", "A fire", "-w", news.path)
    assert run.code == 1
    assert "--label-folders" in run.err


def test_a_text_far_from_every_class_is_none_of_these(samples):
    (found,) = samples.classify(text="Whisk the eggs with sugar, add flour and bake the cake.")
    assert (found.none_of_these, found.confident) == (True, False)


def test_class_names_alone(base, news):
    texts = [{"text": "The goalkeeper saved a penalty."}, {"text": "Senators passed the bill."}]
    for workspace in (base, news):
        found = workspace.classify(texts, labels="sport,politics")
        assert [prediction.label for prediction in found] == ["sport", "politics"]
    with pytest.raises(TextmineError, match="qzxwv"):
        base.classify(texts, labels="sport,qzxwv")


def test_a_workspace_that_teaches_named_classes_can_be_asked_for_others(samples):
    text = "The striker scored twice, and his team won the cup."
    for labels, expected in [("sport,money", "sport"), ("weather,football", "football")] * 2:
        assert samples.classify(text=text, labels=labels)[0].label == expected


def test_one_label_a_class_is_enough_among_unlabelled_documents(own_samples):
    truth = {entry.id: entry.label for entry in own_samples.built.entries("ru")}
    examples = {label: id for id, label in truth.items()}.values()
    own_samples.change(labels=dict.fromkeys(truth.keys() - examples))
    found = own_samples.classify(stored=True, lang="ru")
    assert sum(p.label == truth[p.id] for p in found) > 0.8 * len(truth)
    with pytest.raises(TextmineError, match="second example"):
        own_samples.evaluate_classifier(lang="ru")


def test_the_bot_labels_a_document(own_samples):
    document = next(own_samples.built.corpus("en").documents())
    reply = textmine.Bot(own_samples).reply(f"label {document.id} as gossip")
    assert reply.result.classes["gossip"] == 1
    assert own_samples.classify(text=document.text)[0].label == "gossip"
    assert "gossip" not in own_samples.label(document.id, clear=True).classes


def test_cross_validation_holds_every_document_out_once(shell, samples):
    found = shell("evaluate", "classifier", "-w", samples.path, "--lang", "en", "--json").json
    assert [sum(row) for row in found["confusion"]] == [14] * 5
    assert [figures["recall"] for figures in found["classes"]] == pytest.approx(
        [row[place] / 14 for place, row in enumerate(found["confusion"])], abs=1e-5
    )
    assert found["accuracy"] > 0.8


def test_cross_validation_finds_nothing_in_arbitrary_labels(own_samples):
    entries = own_samples.built.entries("ru")
    toss = random.Random(0)
    own_samples.change(labels={entry.id: toss.choice("ab") for entry in entries})
    assert own_samples.evaluate_classifier(lang="ru").accuracy < 0.65


NAIVE_BAYES = Path(__file__).parents[1] / "examples/naive_bayes.py"


@pytest.fixture
def repeated(samples):
    """Sixty texts with arbitrary labels, each with an exact copy and a near one."""
    toss, texts = random.Random(0), list(samples.built.corpus("en").texts())[:60]
    return [
        {"id": f"{number}-{copy}", "text": text + ending, "label": label}
        for number, (text, label) in enumerate(zip(texts, toss.choices("ab", k=60)))
        for copy, ending in enumerate(["", "", " Read more."])
    ]


@pytest.mark.parametrize("settings", ["", 'disable = ["duplicates"]'])
def test_repeats_do_not_flatter_the_figures(repeated, settings):
    workspace = textmine.build(repeated[0], workspace="w", plugins=[NAIVE_BAYES])
    write("w/textmine.toml", settings)
    workspace.build(repeated)
    assert workspace.built.languages["en"].summary["accuracy"] < 0.7
    assert not any(p.score > 0.9 for p in workspace.classify(text=repeated[0]["text"][:80]))
    for classifier in (None, "naive-bayes"):
        found = workspace.evaluate_classifier(classifier=classifier)
        assert (found.documents, found.repeats) == (60, 120)
        assert found.accuracy < 0.7


def test_predictions_of_labelled_documents_are_held_out(repeated):
    new = {"id": "new", "text": "The striker scored twice."}
    workspace = textmine.build([*repeated, new], plugins=[NAIVE_BAYES])
    workspace.export(out="out")
    answers = [[*map(json.loads, Path("out/predictions.jsonl").read_text().splitlines())]]
    answers.append([*map(vars, workspace.classify(stored=True, classifier="naive-bayes"))])
    for rows in answers:
        assert [row["held_out"] for row in rows] == [True] * 180 + [False]
        assert sum(row["label"] == given["label"] for row, given in zip(rows, repeated)) < 0.7 * 180
    assert [p.id for p in workspace.classify(stored=True, unlabelled=True)] == ["new"]


def test_the_only_example_of_a_class_gets_no_prediction_even_with_a_copy():
    texts = ["Rain is coming.", "Rain is coming.", "The team won.", "The coach left the club."]
    labels = ["weather", "weather", "sport", "sport"]
    records = [{"id": str(n), "text": texts[n], "label": labels[n]} for n in range(4)]
    found = textmine.build(records, lang="en").classify(stored=True)
    assert [(p.label is None, p.held_out) for p in found] == [(True, False)] * 2 + [
        (False, True)
    ] * 2


def test_copies_whose_labels_differ_share_a_fold():
    texts = ["Rain is coming.", "The team won.", "Shares fell again.", "!!!"]
    records = [
        {"id": text + label, "text": text, "label": label} for text in texts for label in "ab"
    ]
    found = textmine.build(records, lang="en").evaluate_classifier()
    assert (found.accuracy, found.repeats) == (0.5, 0)


def test_a_vocabulary_file_keeps_the_classifier_to_its_words(own_samples):
    write(own_samples.path / "textmine.toml", '[stages.classifier]\nvocabulary = "words.txt"\n')
    for words, because in (("teams\nrain\n", ["team"]), ("coach\nrain\n", ["coach"])):
        write(own_samples.path / "words.txt", words)
        own_samples.build()
        assert own_samples.classify(text="The coach praised the team.")[0].because == because
