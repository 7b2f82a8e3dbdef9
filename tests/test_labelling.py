import json
import os
import pty
import select
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import textmine
from textmine.errors import TextmineError, UsageError
from textmine.plugins.classification import journal, revision, session
from textmine.plugins.classification.features import principal_axes
from textmine.plugins.classification.svm import svm
from textmine.plugins.classification.tables import Tables
from textmine.toolkit import postponed

from .conftest import CORPORA, TEXTMINE, write

TOPICS = ("economy", "sport", "weather")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Three topics with no labels, and a repeat of each of the first three texts."""
    lines = [
        (t, line) for t in TOPICS for line in (CORPORA / f"en/{t}.jsonl").open(encoding="utf-8")
    ]
    records = [
        {"id": f"{topic}-{n % 14}", "text": json.loads(line)["text"], "desk": topic}
        for n, (topic, line) in enumerate(lines)
    ]
    records += [{**record, "id": f"copy-{n}"} for n, record in enumerate(records[:3])]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("pile") / "w", lang="en")


@pytest.fixture
def pile(built):
    return textmine.open(shutil.copytree(built.path, "pile"))


@pytest.fixture
def labelled(pile):
    rows = (f"{entry.id},{entry.id.split('-')[0]}" for entry in pile.built.entries()[:42])
    pile.label(table=write("labels.csv", "\n".join(["id,label", *rows])))
    return pile


def labels_of(workspace):
    return {entry.id: entry.label for entry in workspace.built.entries() if entry.label}


def test_the_first_documents_to_label_cover_the_topics_and_are_no_repeats(shell, built):
    found = shell("label", "--next", "--top", "100", "-w", built.path, "--json").json
    ids = [document["id"] for document in found["documents"]]
    assert len(ids) == len(set(ids)) == 42
    assert not any(id.startswith("copy") for id in ids)
    assert {id.split("-")[0] for id in ids[:4]} == set(TOPICS)
    some = built.label(next=True, where="desk=sport").documents
    assert len(some) == 10 and all(document.id.startswith("sport") for document in some)


def test_the_bot_takes_answers_and_learns_from_them(pile):
    bot = textmine.Bot(pile)
    turn = bot.reply("what should I label next?").result
    skipped, turn = turn.documents[0].id, bot.reply("skip").result
    bot.reply("n slip")
    assert bot.reply("undo").result.documents[0] == turn.documents[0]
    expected = {}
    for _ in range(4):
        id = turn.documents[0].id
        topic = expected[id] = id.split("-")[0]
        answer = next((key for key, name in turn.choices.items() if name == topic), f"n {topic}")
        turn = bot.reply(answer).result
    assert bot.reply("9").result.documents[0].id == turn.documents[0].id
    assert labels_of(pile) == expected and skipped not in expected
    assert turn.documents[0].predicted in TOPICS and "slip" not in turn.choices.values()
    assert bot.reply("что разметить дальше?").result.classes == turn.classes


@pytest.mark.parametrize("killed", [False, True])
def test_no_key_is_lost_to_ctrl_c_or_to_a_crash(pile, killed):
    pile.label("sport-0", "kept")
    ours, theirs = pty.openpty()
    line = [TEXTMINE, "label", "--next", "-w", pile.path]
    with subprocess.Popen(line, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)

        def wait_for(text, seen=b""):
            while text not in seen:
                assert select.select([ours], [], [], 60)[0] or process.kill(), seen
                seen += os.read(ours, 1 << 16)

        wait_for(b"stops")
        os.write(ours, b"1snlate, ruxe\x7f\x7fde\r" + b"\x03" * (not killed))
        wait_for(b"[3] rude" if killed else b"saved: 2")
        if killed:
            process.kill()
    os.close(ours)
    if killed:
        pile.label(next=True)
    assert pile.status().labels == {"kept": 2, "late": 1, "rude": 1}


def test_a_selection_is_labelled_and_predicted_classes_select(pile):
    assert pile.label("money", where="id=economy-5,economy-6").documents == 2
    assert pile.label("games", where="desk=sport").classes == {"games": 14, "money": 2}
    assert pile.show("economy-9").fields["predicted"] == "money"
    assert pile.portrait(where="predicted=money").terms
    assert pile.label(clear=True, where="desk=economy").replaced == 2
    with pytest.raises(UsageError, match="is a document"):
        pile.label("sport-1", "games", where="desk=sport")


def test_a_table_with_a_strange_id_labels_nothing(pile):
    table = write("a.csv", "key,class\nsport-1,games\nsport-99,games\n")
    with pytest.raises(TextmineError, match="sport-99"):
        pile.label(table=table, id_column="key", label_column="class")
    assert not labels_of(pile)


def test_a_document_may_have_several_labels(labelled):
    assert labelled.label("sport-1", "Weather", add=True).labels == ["sport", "weather"]
    assert labelled.label("outdoors", add=True, where="desk=sport,weather").replaced == 0
    assert labelled.show("sport-2").fields["label"] == ["sport", "outdoors"]
    counts = {row.group: row.documents for row in labelled.count(by="label").rows}
    assert counts == {"economy": 14, "outdoors": 28, "sport": 14, "weather": 15, None: 3}
    match, market = labelled.classify(
        {"text": "The striker scored twice and his team won the match."},
        {"text": "Inflation pushed interest rates up and shares fell."},
    )
    assert (set(match.labels), market.labels) == ({"sport", "outdoors"}, ["economy"])
    assert match.label == match.labels[0]
    assert labelled.evaluate_classifier().macro_f1 > 0.8
    labelled.export(out="a.csv", where="id=sport-2")
    assert "sport; outdoors" in Path("a.csv").read_text("utf-8-sig")
    assert labelled.label("sport-2", "sport", clear=True).labels == ["outdoors"]


def test_a_wrong_label_is_found_and_the_curve_ends_at_the_accuracy(labelled):
    labelled.label("sport-3", "economy")
    found = labelled.evaluate_classifier(curve=True)
    assert [(d.id, d.predicted) for d in found.doubtful[:1]] == [("sport-3", "sport")]
    assert [point.labels for point in found.curve] == [4, 8, 16, 33]
    assert found.curve[-1].accuracy == pytest.approx(found.accuracy, abs=0.03)


@pytest.fixture
def many(labelled, monkeypatch):
    """Its labels count as so many that the model goes on from its past."""
    for name, value in {"_FEW_EXAMPLES": 0, "_FEW_EACH": 0, "_MOST_CHANGED": 0.5}.items():
        monkeypatch.setattr(revision, name, value)
    monkeypatch.setattr(revision, "_SMALL_CLASS", 3)
    return labelled


def test_a_large_model_follows_each_label_and_forgets_one_that_is_taken_back(many):
    def answers():
        return {p.id: p.label for p in many.classify(stored=True)}

    before, text = answers(), many.show("sport-3").text
    sure = many.classify(text=text)[0].score
    many.label("sport-3", "gossip")
    assert many.classify(text=text)[0].label == "gossip"
    many.label("sport-3", "economy")
    assert many.classify(text=text)[0].score < sure - 0.1
    assert answers()["sport-3"] == many.show("sport-3").fields["predicted"] == "sport"
    many.label("sport-3", clear=True)
    assert many.classify(text=text)[0].label == "sport"
    assert many.built.artifact("en", "classifier")["changed"] == 3
    assert sum(label != before[id] for id, label in answers().items()) <= 1
    many.build(retrain=True)
    assert many.built.artifact("en", "classifier")["changed"] == 0


def test_a_bot_stores_its_answers_at_the_first_pause_or_question(labelled, monkeypatch):
    monkeypatch.setattr(session, "_STORED_AT_ONCE", 0)
    monkeypatch.setattr(postponed, "PAUSE_SECONDS", 60)
    labelled.label(clear=True, where="id=sport-4,sport-5,sport-6")
    bot = textmine.Bot(labelled)
    first = bot.reply("what should I label next?").result.documents[0].id
    second = bot.reply("n late").result.documents[0].id
    assert first not in labels_of(labelled)
    assert bot.reply("/status").result.labels["late"] == 1
    assert bot.reply("undo").result.documents[0].id == first
    monkeypatch.setattr(postponed, "PAUSE_SECONDS", 0)
    assert bot.reply("n rude").result.documents[0].id == second
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.join()
    assert labels_of(labelled)[first] == "rude"


def test_remove_leaves_no_answer_about_its_documents_in_the_journal(pile):
    journal.note(pile, "sport-1", "secret")
    journal.note(pile, "sport-2", "games")
    assert pile.remove("sport-1").labels == {"games": 1}
    assert not pile.file("unsaved-labels.jsonl").exists()


def test_handles_and_hashtags_tell_classes():
    said = ["where is my bag", "the flight is late", "thanks for the help", "rude crew today"]
    marks = {"a": "@jetone", "b": "@skytwo", "c": "#fail"}
    records = [{"text": f"{marks[k]} {text}", "label": k} for k in marks for text in said]
    workspace = textmine.build(records, lang="en")
    found = workspace.classify([{"text": f"{mark} my seat is broken"} for mark in marks.values()])
    assert [p.label for p in found if marks[p.label] in p.because] == list(marks)


@given(st.integers(0, 1000), st.integers(2, 40))
def test_the_svm_reaches_its_optimum(seed, size):
    chance = np.random.default_rng(seed)
    dense, terms, to = (chance.normal(size=(n, 4)).astype("f") / 3 for n in (size, size, 4))
    maps, scales = {"terms": csr_array(to)}, {"terms": np.ones(size, "f")}
    tables = Tables(np.arange(4), csr_array(terms), maps, scales, {}, dense)
    signs, strengths = chance.choice([-1, 1], (size, 2)), {"dense": 0.5, "bias": 1, "terms": 2}
    direct, dual = svm(tables, strengths, signs.astype("f"), np.ones(signs.shape, "f"))
    points = np.c_[dense / 2, np.ones(size), 2 * terms @ to]
    weights = np.r_[direct["dense"] * 2, direct["bias"], points[:, 5:].T @ dual]
    slack = (1 - signs * (points @ weights)).clip(0)
    assert np.abs(weights - points.T @ (2 * signs * slack)).max() < 0.1


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_topics_are_the_singular_vectors(seed, size):
    chance = np.random.default_rng(seed)
    left, right = chance.normal(size=(size, 6)), chance.normal(size=(6, 9))
    axes = principal_axes(csr_array(left.astype("f")), csr_array(right.astype("f")), 3, seed)
    expected = np.r_[np.linalg.svd(left @ right, compute_uv=False), 0, 0][:3]
    assert np.linalg.norm(left @ right @ axes, axis=0) == pytest.approx(expected, abs=0.01)
