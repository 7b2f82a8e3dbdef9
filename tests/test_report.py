"""The saved report, in a browser, beside what the commands say."""

import base64
import csv
import gzip
import io
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import printable
from textmine.artifacts.stored_entities import Cells
from textmine.plugins.questions.export.table_files import Batch, table_file
from textmine.plugins.questions.export.tables import is_exported
from textmine.plugins.questions.page import saved_texts, saving
from textmine.plugins.questions.page.page import Page
from textmine.plugins.questions.page.reader import part_bounds
from textmine.plugins.questions.page.saved_words import SavedWords
from textmine.toolkit.arrays import encode

from . import browsing
from .browsing import LONG_LABELS, ODD

browser, workspace = browsing.browser, browsing.workspace


@pytest.fixture(scope="module")
def saved(workspace, tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "report.html"
    return Path(workspace.report(out=out, title="<u>Ours</u>").file).as_uri()


@pytest.fixture
def report(saved, browser):
    browser.open(saved)
    yield browser
    browser.assert_unharmed()
    assert browser.run("return performance.getEntriesByType('resource')") == []


def contents(file):
    stored = re.search('id="data">([^<]*)', Path(file).read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(stored)))


def test_the_overview_keeps_labels_and_guesses_apart(report, workspace):
    status, figures = workspace.status(), report.figures(".figures")
    assert figures["Documents"] == status.documents
    assert figures["Names"] == status.details["en"]["names"]
    assert report.bars("Labelled") == status.labels and {*LONG_LABELS} < {*status.labels}
    guessed = workspace.count(by="predicted", where="label=").rows
    assert report.bars("Predicted") == {row.group: row.documents for row in guessed if row.group}
    assert report.texts("#brand") == ["<u>Ours</u>"]
    report.follow("weather")
    assert report.targets(".list a", "id") == [
        row.group for row in workspace.count(by="id", where="label=weather").rows
    ]


@pytest.mark.parametrize("word", ["flooding", "rain", "Wharfeside Rovers", "obama"])
def test_search_finds_what_concordance_does(report, workspace, word):
    found = workspace.concordance(word, top=100)
    report.press("/", word, "\n")
    assert report.figures(".lines") == {"Mentions": found.total, "Documents": found.documents}
    assert report.targets(".tm-lines a", "id") == [line.id for line in found.lines]
    assert report.texts(".tm-lines mark") == [line.text for line in found.lines]


def test_every_word_of_the_search_has_the_mentions_of_concordance(samples):
    found = SavedWords(Page(samples, within=["label=weather,погода"]), [], every=True).found
    is_russian = samples.language("ru").writes
    assert {"rain", "rained", "дождь", "дождями"} < found.keys()
    for word in sorted(found)[::12]:
        lines = samples.concordance(word, where="label=weather,погода", top=1000).lines
        # A saved page does not translate.
        lines = [line for line in lines if is_russian(line.text) == is_russian(word)]
        assert found[word].hits[:, 1:].tolist() == [[line.start, line.end] for line in lines], word


def test_a_name_has_the_links_and_the_count_of_entities(report, workspace):
    report.follow("Network")
    names = [entity.name for entity in workspace.entities(top=30).entities]
    assert report.targets(".tm-scatter a", "name") == names
    found = max(map(workspace.entities, names[:10]), key=lambda found: len(found.links))
    report.follow(found.entities[0].name)
    assert report.figures(".lines")["Documents"] == found.entities[0].documents
    assert report.texts(".links blockquote p") == [link.sentence for link in found.links] != []
    report.click(".links blockquote a")
    assert " ".join(report.hit_in_view().split()) == found.links[0].sentence[:200].strip()


def test_an_outer_term_of_a_portrait_has_its_neighbours(report, workspace):
    report.follow("Portraits")
    outer = [c.term for a in workspace.portrait().terms for b in a.neighbours for c in b.neighbours]
    assert report.texts(".tm-ring2 title") == outer
    for term in outer[::30]:
        report.go(term=term)
        assert report.texts(".teal td a") == workspace.similar(term).terms


def test_a_hit_in_a_long_text_is_a_few_keys_away_and_in_view(report):
    report.press("/", "lighthouse", "\n")
    report.press("\t", "\n")
    assert report.hit_in_view() == "lighthouse"
    assert report.run("return document.activeElement.tagName") == "H1"
    report.back()
    assert report.run("return document.activeElement.closest('.tm-lines') !== null")


def test_markup_in_a_text_an_id_and_a_field_stays_text(report):
    report.go(id=ODD["id"], at="17-29")
    assert report.texts(".tm-text") == [ODD["text"]] and report.hit_in_view() == "Barack Obama"
    assert {ODD["label"], ODD["source"]} < set(report.texts(".fields td"))
    assert ODD["id"] in report.texts("#heading p")


def test_the_graphs_can_be_read_on_a_phone_in_russian(saved, browser):
    with browser.as_phone("ru"):
        browser.open(saved)
        for screen in ("Динамика", "Портреты", "Карта", "Связи"):
            browser.follow(screen)
            browser.assert_readable()
        assert browser.run("return document.querySelectorAll('.tm-scatter .nx').length") == 0


def test_a_report_of_some_documents_has_no_others():
    workspace = textmine.build(
        {"text": "Anna Bell sold wheat in Zanzibar.", "year": 2020, "tags": ["grain"]},
        {"text": "Tom Reed sold barley in Denver.", "year": 2021, "tags": ["grain", "trade"]},
        {"text": "Tom Reed bought ships.", "year": 2022, "tags": ["trade"], "label": "sea"},
        lang="en",
    )
    data = contents(workspace.report(where={"year": [2021, 2022]}, by="tags").file)
    assert "Denver" in str(data) and "Anna Bell" not in str(data)
    assert data["lists"]["#where=tags%3Dtrade"][0] == 2
    assert data["lists"]["#where=label%3Dsea"][0] == 1  # The only label is shown too.
    assert "#screen=portraits&of=tags%3Dgrain" in data["screens"]["en"]


def test_a_large_report_keeps_to_its_size_and_its_counts(workspace, monkeypatch):
    monkeypatch.setattr(saving, "LARGE", 0)
    monkeypatch.setitem(saved_texts.SIZES, True, (2000, 6000))
    data = contents(workspace.report().file)
    assert sum(end - start for _, start, end, _ in data["parts"]) < 12_000
    _, mentions, documents, hits = data["entries"][dict(data["words"])["rain"]]
    found = workspace.concordance("rain")
    assert (mentions, documents) == (found.total, found.documents) and len(hits) < 3 * mentions


@given(st.text("ab \n.", max_size=300), st.integers(6, 60))
def test_the_parts_of_a_text_cover_it_and_are_short(text, size):
    bounds = part_bounds(text, size)
    assert "".join(text[a:b] for a, b in pairwise(bounds)) == text
    assert all(bool(text) <= b - a <= 2 * size for a, b in pairwise(bounds))


def test_export_writes_each_table_both_ways(workspace):
    files = workspace.export(out="out").files
    tables = {}
    for name in ("documents", "terms", "entities", "links", "predictions"):
        lines = Path(f"out/{name}.jsonl").read_text("utf-8").splitlines()
        with open(f"out/{name}.csv", encoding="utf-8-sig", newline="") as file:
            tables[name] = [*map(json.loads, lines)], list(csv.DictReader(file))
        assert len(lines) == len(tables[name][1]) == files[f"out/{name}.csv"]
    records, rows = tables["documents"]
    assert (records[-2]["id"], records[-2]["text"]) == (ODD["id"], ODD["text"])
    assert rows[-2]["id"] == "'" + ODD["id"]
    texts = {record["id"]: record["text"] for record in records}
    assert tables["entities"][0]
    assert all(texts[e["id"]][e["start"] : e["end"]] == e["text"] for e in tables["entities"][0])
    assert any(link["head"] == "Barack Obama" for link in tables["links"][0])
    (fresh,) = workspace.classify(text=texts["new"])
    assert tables["predictions"][0][-1]["label"] == fresh.label == "weather"
    assert tables["predictions"][0][-1]["score"] == pytest.approx(fresh.score, abs=0.01)


def test_another_process_writes_the_same_tables(workspace, monkeypatch):
    alone = workspace.export(out="alone").files
    monkeypatch.setattr("textmine.plugins.questions.export.tables._WORTH_A_PROCESS", 0)
    shared = workspace.export(out="shared", workers=2).files
    assert [*alone.values()] == [*shared.values()]
    assert all(Path(a).read_bytes() == Path(b).read_bytes() for a, b in zip(alone, shared))


cells = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.lists(st.tuples(cells, st.text('ab ,"\r\n=\x7f\x85\xa0\u2028\u202e\u2066’')), min_size=1))
def test_tables_written_by_column_are_those_of_csv_and_json(rows):
    plain, texts = zip(*rows)
    for path in map(Path, ("t.csv", "t.jsonl")):
        with table_file(path, ["a", 'b,"']) as write:
            write(Batch([plain, Cells(*encode(texts))]))
    lines = Path("t.jsonl").read_text("utf-8").splitlines()
    assert [*map(json.loads, lines)] == [{"a": a, 'b,"': b} for a, b in rows]
    assert all(line == printable(line) for line in lines)
    expected = io.StringIO()
    risky = re.compile(r"\s*[-=+@]").match
    guarded = ([f"'{c}" if isinstance(c, str) and risky(c) else c for c in row] for row in rows)
    csv.writer(expected).writerows([["a", 'b,"'], *guarded])
    assert Path("t.csv").read_bytes().decode("utf-8-sig") == expected.getvalue()


def test_an_export_from_before_held_out_is_still_known_as_ours():
    Path("predictions.csv").write_text("id,label,score,confident,none_of_these,because\n")
    assert is_exported.run(Path("predictions.csv"))


def test_one_document_with_no_terms_still_has_a_report_and_tables():
    workspace = textmine.build({"text": "It is what it is."}, lang="en")
    assert workspace.report().documents == 1
    assert workspace.export(format="csv").files["textmine-export/terms.csv"] == 0
