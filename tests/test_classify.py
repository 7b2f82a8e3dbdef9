import pytest

import textmine

from .conftest import jsonl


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
    assert list(lines[0]) == ["id", "label", "score", "confident", "because", "none_of_these"]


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
