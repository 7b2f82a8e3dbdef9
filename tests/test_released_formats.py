"""A workspace of each released format still opens. Never rebuild these archives.

`format-1.zip` holds the first three documents of the economy and sport samples in both languages,
added as records, with one label changed. `format-2.zip` holds the same, with a field of each type.
`format-3.zip` adds a second label on one document, two corrected names and a renamed theme.
`format-4.zip` holds the same, with its catalogue by column.
Their vectors are derived from spaCy's and navec's (MIT).
"""

import json
import shutil
from pathlib import Path

import pytest

import textmine
from textmine.store.manifest import FORMAT

from .conftest import sample_texts

ARCHIVES = sorted((Path(__file__).parent / "workspaces").glob("format-*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def stored(request):
    shutil.unpack_archive(request.param, "stored")
    return textmine.open("stored")


def test_its_documents_and_labels_are_whole(stored):
    status = stored.status()
    assert status.languages == {"en": 6, "ru": 6}
    economy = 2 + (stored.built.manifest.format > 2)
    assert status.labels == {"economy": economy, "mine": 1, "sport": 3, "экономика": 3, "спорт": 3}
    for lang in status.languages:
        texts = {document.text for document in stored.built.corpus(lang).documents()}
        assert len(texts & set(sample_texts(lang))) == 6


def test_it_answers(stored):
    assert "баррель" in stored.similar("нефть").terms
    assert stored.related("en-sport-02", lang="en", top=1).documents[0].id.startswith("en-sport")
    assert stored.related("en-sport-02", where="lang=ru", top=1).documents[0].id == "ru-sport-02"
    (found,) = stored.classify(text="The striker scored twice and his team won the match.")
    assert found.label == "sport"


def test_the_later_commands_answer_without_a_build(stored):
    assert stored.show("en-sport-02").entities
    assert stored.search("match").passages and stored.summary("en-sport-02").passages
    assert stored.tone(by="lang").rows and stored.clusters(lang="en").clusters
    assert stored.entities(stored.entities(lang="en").entities[0].name)
    assert stored.label(next=True, lang="en").documents == []
    stored.export(out="tables")
    stored.report(out="report.html")
    assert "en-sport-02" in Path("tables/entities.csv").read_text(encoding="utf-8")


def test_it_takes_more_documents(stored):
    status = stored.build({"text": "The harvest came in early this year.", "id": "new"})
    assert (status.documents, status.labels["mine"]) == (13, 1)


def test_it_selects_and_gains_fields_when_its_inputs_are_built_again(stored):
    assert stored.count(where="label=mine").rows[0].documents == 1
    documents = list(stored.built.corpus("en").documents())
    status = stored.build([{"id": d.id, "text": d.text, "stars": len(d.id)} for d in documents])
    assert (status.documents, status.labels["mine"]) == (12, 1)
    assert len(stored.select("stars>0")) == 6
    assert json.loads((stored.path / "manifest.json").read_text())["format"] == FORMAT


def test_fields_and_the_index_of_format_2_are_whole():
    shutil.unpack_archive(ARCHIVES[1], "stored")
    stored = textmine.open("stored")
    found = [(field.name, field.type, field.values) for field in stored.status().fields]
    assert found == [
        ("date", "date", ["2024-01-15", "2024-12-15"]),
        ("score", "number", [0, 5.5]),
        ("desk", "text", ["a", "b"]),
        ("tags", "list", ["x", "y"]),
    ]
    assert stored.concordance("нефт*", where="year=2024").total


@pytest.mark.parametrize("archive", ARCHIVES[2:], ids=lambda path: path.stem)
def test_decisions_are_whole_and_outlast_a_build(archive):
    shutil.unpack_archive(archive, "stored")
    stored = textmine.open("stored")
    for _ in range(2):
        names = {entity.name for entity in stored.entities(lang="en", top=50).entities}
        assert "Wharfeside Rovers" in names and names.isdisjoint({"Rovers", "Duncan Mallorby"})
        assert len(stored.select("theme=Football")) == 6
        assert sorted(stored.show("en-economy-01").fields["label"]) == ["economy", "mine"]
        stored.build()
