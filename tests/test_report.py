import csv
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.plugins.questions.report.gathering import longest_within
from textmine.plugins.questions.report.tables import is_exported

from .conftest import CORPORA

MARKUP = '</script><script>document.title = "ran"</script><img src=x onerror="document.title=1">'
ODD = {
    "id": "=1+1 <b>",
    "text": f"🎉🎉 The president Barack Obama flew to Paris. {MARKUP} <!-- $title",
    "label": "<i>odd</i>",
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    inputs = CORPORA / "en/sport.jsonl", CORPORA / "en/weather.jsonl", ODD
    unlabelled = {"id": "new", "text": "Heavy rain and wind flooded the town."}
    path = tmp_path_factory.mktemp("report") / "workspace"
    return textmine.build(*inputs, unlabelled, workspace=path, lang="en")


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    off = ("gpu", "quic", "background-networking", "component-update", "sync")
    for flag in ("headless", "no-first-run", *(f"disable-{name}" for name in off)):
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1280,1200")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_the_report_in_a_browser(workspace, browser):
    from selenium.webdriver.support.wait import WebDriverWait

    def shown(selector):
        return [
            e.get_attribute("textContent") for e in browser.find_elements("css selector", selector)
        ]

    def click(selector):
        browser.find_element("css selector", selector).click()

    browser.get(Path(workspace.report(title="<u>Ours</u>").file).absolute().as_uri())
    assert shown("#found") == ["30 documents"]
    assert sorted(shown("#legend button")) == ["<i>odd</i>", "sport", "weather"]
    assert "Wharfeside Rovers" in shown("#network text")

    browser.find_element("id", "search").send_keys("obama")
    WebDriverWait(browser, 10).until(lambda _: shown("#found") == ["1 document"])
    assert shown("#document .text") == [ODD["text"]]
    assert {"Barack Obama", "Paris"} <= set(shown("#document mark"))
    expected = workspace.portrait(ODD["id"]).terms
    assert shown("#document td:first-child") == [branch.term for branch in expected]

    click("#document td .link")
    assert {branch.term for branch in expected[0].neighbours} < set(shown("#graph text"))
    click("#back")
    assert "Corpus" in shown("#graph text")

    assert browser.title == "<u>Ours</u>"
    assert not shown("img, i, u")
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_a_report_of_some_documents_by_a_field(browser):
    def rows(table):
        cells = "[...row.cells].map((cell) => cell.textContent)"
        return browser.execute_script(f"return [...{table}.rows].map((row) => {cells})")

    workspace = textmine.build(
        {"text": "Anna Bell sold wheat in Paris.", "year": 2020, "tags": ["grain"]},
        {"text": "Tom Reed sold barley in Denver.", "year": 2021, "tags": ["grain", "trade"]},
        {"text": "Tom Reed bought ships in Boston.", "year": 2022, "tags": ["trade"]},
        lang="en",
    )
    browser.get(Path(workspace.report(where="year>2020", by="tags").file).absolute().as_uri())
    assert [row[:2] for row in rows("groups")] == [
        ["tags", "Documents"],
        ["trade", "2"],
        ["grain", "1"],
    ]
    assert sorted(rows("fields")[1:]) == [
        ["tags", "list", "2", "trade, grain"],
        ["year", "number", "2", "2021 to 2022"],
    ]
    assert "year>2020" in browser.find_element("id", "where").text
    assert "12\nwords" in browser.find_element("id", "figures").text
    assert "Denver" in browser.page_source and "Paris" not in browser.page_source
    assert browser.get_log("browser") == []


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


def test_an_export_from_before_held_out_is_still_known_as_ours():
    Path("predictions.csv").write_text("id,label,score,confident,none_of_these,because\n")
    assert is_exported.run(Path("predictions.csv"))


def test_one_document_with_no_terms_still_has_a_report_and_tables():
    workspace = textmine.build({"text": "It is what it is."}, lang="en")
    assert workspace.report().documents == 1
    assert workspace.export(format="csv").files["textmine-export/terms.csv"] == 0


@given(st.lists(st.integers(1, 100), min_size=1, max_size=20), st.integers(20, 1000))
def test_texts_are_cut_no_more_than_the_budget_needs(lengths, budget):
    longest = longest_within(np.array(lengths), budget)
    assert np.minimum(lengths, longest).sum() <= budget
    assert longest == max(lengths) or np.minimum(lengths, longest + 1).sum() > budget
