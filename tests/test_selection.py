"""`--where` and `--by`, and the commands that show, classify, export and remove by fields."""

import json
import operator
import os
import random
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import textmine
from textmine.api import Layer, annotator, builder, document_field
from textmine.api.conditions import Condition
from textmine.artifacts import Field
from textmine.errors import TextmineError, UsageError
from textmine.terminal.completion import ChatCompleter
from textmine.toolkit.arrays import encode
from textmine.toolkit.dates import Date

from .conftest import CORPORA, TEXTMINE

SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def records():
    draw = random.Random(0)
    for topic in ("economy", "sport"):
        for line in (CORPORA / "en" / f"{topic}.jsonl").read_text("utf-8").splitlines():
            record = json.loads(line)
            yield {
                "id": record["id"],
                "text": record["text"],
                "desk": topic,
                "city": draw.choice(["New York", "Leeds", None]),
                "stars": draw.randint(1, 5),
                "date": f"202{draw.randint(0, 1)}-0{draw.randint(1, 3)}-1{draw.randint(0, 9)}",
                "tags": draw.sample(["a", "b", "c"], draw.randint(1, 2)),
            }


@pytest.fixture(scope="module")
def desks(tmp_path_factory):
    formula = {"id": "f", "text": "=1+1 is what Angela Merkel said.", "title": "Sums", "stars": -1}
    path = tmp_path_factory.mktemp("desks") / "workspace"
    return textmine.build([*records(), formula], workspace=path)


@pytest.fixture
def own(desks):
    return textmine.open(shutil.copytree(desks.path, "own"))


@pytest.fixture(scope="module")
def exported(desks, tmp_path_factory):
    desks.export(out=(path := tmp_path_factory.mktemp("export") / "all.csv"))
    return pd.read_csv(path)


@given(
    moments=st.lists(st.datetimes(datetime(2019, 12, 25), datetime(2020, 2, 5)), min_size=1),
    asked=st.datetimes(datetime(2019, 12, 25), datetime(2020, 2, 5)),
    length=st.sampled_from([4, 7, 10, 13, 19]),
    sign=st.sampled_from(list(SIGNS)),
)
def test_a_date_is_compared_to_the_precision_asked(moments, asked, length, sign):
    whole = [moment.isoformat(timespec="seconds") for moment in moments]
    field = Field.of("date", *encode([Date(iso.removesuffix("T00:00:00")) for iso in whole]))
    wanted = asked.isoformat()[:length]
    met = Condition("date", sign, wanted).met_by(field, len(whole))
    assert met.tolist() == [SIGNS[sign](iso[:length], wanted) for iso in whole]


CONDITIONS = {
    "desk=SPORT": lambda f: f.desk == "sport",
    "city=leeds,new york": lambda f: f.city.notna(),
    "city!=Leeds": lambda f: f.city != "Leeds",
    "city=": lambda f: f.city.isna(),
    "stars>=3": lambda f: f.stars >= 3,
    "date<=2021-01": lambda f: f.date < "2021-02",
    "date>10.02.2020": lambda f: f.date > "2020-02-10",
    "year=2020": lambda f: f.year == 2020,
    "tags=b": lambda f: f.tags.str.contains("b", na=False),
    "words>20": lambda f: f.words > 20,
}


@given(st.lists(st.sampled_from(list(CONDITIONS)), max_size=3), st.sampled_from(["city", "month"]))
def test_selections_are_those_of_pandas_over_the_export(desks, exported, where, by):
    for condition in where:
        exported = exported[CONDITIONS[condition](exported)]
    if exported.empty:
        with pytest.raises(TextmineError, match="leaves no document"):
            desks.count(where=where)
        return
    rows = [row for row in desks.count(where=where, by=by, mean="stars").rows if row.of]
    groups = exported.groupby(exported[by].fillna("")).stars
    assert {row.group or "": row.documents for row in rows} == groups.size().to_dict()
    assert {row.group or "": row.mean for row in rows} == pytest.approx(groups.mean().to_dict())


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["stras=3"], "the fields are stars"),
        (["city=Leds"], "the nearest are Leeds"),
        (["stars=many"], "stars is a number"),
        (["stars>9"], "stars runs from -1 to 5"),
        (["city>5"], "city holds text, which has no order"),
        (["stars"], "is not a condition"),
        (["desk=sport", "id=f"], "id=f leaves no document"),
    ],
)
def test_a_condition_that_fails_says_why(desks, shell, where, message):
    run = shell("count", "-w", desks.path, *(f"--where={condition}" for condition in where))
    assert run.code and message in run.err


def test_status_lists_the_fields(desks, shell):
    found = {field.name: field for field in desks.status().fields}
    assert {name: field.type for name, field in found.items()} == {
        **dict.fromkeys(["desk", "city", "title"], "text"),
        "stars": "number",
        "date": "date",
        "tags": "list",
    }
    assert found["tags"].documents == desks.status().documents - 1
    assert "-1 to 5" in shell("status", "-w", desks.path).out


def test_show_gives_text_fields_and_entities(desks, samples, shell):
    shown = shell("show", "f", "-w", desks.path, "--json").json
    assert shown["text"] == "Sums\n\n=1+1 is what Angela Merkel said."
    assert shown["fields"].items() >= {"title": "Sums", "stars": -1, "lang": "en"}.items()
    assert "Angela Merkel‹PERSON›" in shell("show", "f", "-w", desks.path).out
    assert samples.show("en-sport-02").fields["predicted"] == "sport"
    assert textmine.Bot(desks).reply("show document f").result.id == "f"


def test_a_document_is_called_by_its_title_or_its_first_words(desks):
    titled, other = desks.built.titles(["f", "en-sport-02"])
    assert titled == "Sums" and len(other) <= 80
    assert desks.show("en-sport-02").text.startswith(other.removesuffix("…"))


def test_any_field_can_be_the_label(desks):
    assert desks.evaluate_classifier(label_field="desk").accuracy > 0.8
    (found,) = desks.classify(text="The striker scored twice in the final.", label_field="desk")
    assert found.label == "sport"
    lacking = desks.classify(stored=True, unlabelled=True, label_field="desk")
    assert [prediction.id for prediction in lacking] == ["f"]
    assert not desks.status().labels


def test_stored_documents_are_classified_by_selection_and_by_group(samples):
    every = {found.id: found for found in samples.classify(stored=True)}
    some = samples.classify(stored=True, where="label=sport")
    assert some == [found for id, found in every.items() if id.startswith("en-sport")]
    groups = samples.classify(stored=True, by="predicted", lang="en").groups
    assert all(found.label == group.group for group in groups for found in group.result)
    assert samples.evaluate_classifier(where="label=sport").documents == len(some)
    with pytest.raises(UsageError, match="pick among the workspace's documents"):
        samples.classify(text="A goal.", where="label=sport")


def test_remove_takes_a_selection(own, shell):
    for wrong in ([], ["--lang", "en"], ["--by", "desk"], ["f", "--where", "desk=sport"]):
        assert shell("remove", *wrong, "-w", own.path).code == 2
    before, sport = own.status().documents, len(own.select("desk=sport"))
    assert own.remove(where="desk=sport").documents == before - sport
    assert own.select().fields["desk"].values == ["economy"]


def test_a_workbook_has_types_and_runs_no_formula(own):
    own.build({"id": "g", "text": "=SUM(A1) \x01 is long. " + "It is. " * 5000, "lang": "x"})
    own.export(out="all.xlsx")
    header, *rows = openpyxl.load_workbook("all.xlsx").active.iter_rows()
    cells = {row[0].value: dict(zip((cell.value for cell in header), row)) for row in rows}
    assert cells["f"]["named_entities"].value == "Angela Merkel"
    assert (cells["f"]["stars"].value, cells["en-sport-02"]["date"].is_date) == (-1, True)
    text = cells["g"]["text"]
    assert (text.data_type, text.value[:4], text.value[-1]) == ("s", "=SUM", "…")
    assert (cells["g"]["lang"].value, cells["g"]["lang_found"].value) == ("x", "en")


def test_export_by_groups_writes_each_and_can_be_run_again(desks):
    for _ in range(2):
        files = desks.export(by="city", where="desk=sport", format="xlsx").files
    folders = [Path(name).parent.name for name in files]
    assert folders == ["city-Leeds", "city-New_York", "city-none"]
    assert sum(files.values()) == len(desks.select("desk=sport"))


def test_plugins_add_fields_and_their_layers_are_exported():
    @annotator(provides="firsts", requires="tokens")
    def firsts(documents):
        return (Layer([0], [3], loud=[document.text.isupper()]) for document in documents)

    @builder(provides="sizes")
    def sizes(corpus):
        return {"field.size": [len(text) for text in corpus.texts()]}

    @document_field
    def opening(workspace, lang):
        return [text.split()[0] for text in workspace.built.corpus(lang).texts()]

    workspace = textmine.open("w", plugins=[firsts, sizes, opening])
    workspace.build(["The cat sleeps all day.", "Our dog barks."], lang="en")
    workspace.export(where=["size<20", "opening=our"], format="jsonl")
    document, span = (
        json.loads(Path(f"textmine-export/{name}.jsonl").read_text())
        for name in ("documents", "layers")
    )
    assert (document["size"], document["opening"]) == (14, "Our")
    assert (span["layer"], span["text"], span["value"]) == ("firsts", "Our", {"loud": False})


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("/count --by st", ["stars"]),
        ("/count --mean wor", ["words"]),
        ("/export --where ci", ["city="]),
        ("/count war --where city!=", ["city!=Leeds", '"city!=New York"']),
        ("/count --where desk=sport,e", ["desk=sport,economy"]),
    ],
)
def test_the_bot_completes_names_and_values(desks, line, offered):
    found = ChatCompleter(textmine.Bot(desks)).get_completions(Document(line), CompleteEvent())
    assert [completion.text for completion in found] == offered


@pytest.mark.parametrize(
    ("shell", "words", "offered"),
    [("zsh", ["desk=s"], "desk=sport"), ("bash", ["city", "=", "n"], "plain,'New York'")],
)
def test_the_shell_completes_them(desks, shell, words, offered):
    words = ["textmine", "count", "-w", str(desks.path), "--where", *words]
    line = {"COMP_WORDS": "\n".join(words), "COMP_CWORD": str(len(words) - 1)}
    environment = {**os.environ, **line, "_TEXTMINE_COMPLETE": f"{shell}_complete"}
    assert offered in subprocess.check_output([TEXTMINE], env=environment, text=True).splitlines()


@pytest.mark.parametrize("line", ["/count --where mentions=goal,bank", "/portrait --by desk"])
def test_a_stranger_s_searches_and_groups_stop_when_the_time_is_spent(desks, monkeypatch, line):
    assert not textmine.Bot(desks, public=True).reply(line).error
    monkeypatch.setitem(vars(textmine.output.effects.STRANGER), "seconds", -1)
    assert "may take long" in textmine.Bot(desks, public=True).reply(line).text
    assert not textmine.Bot(desks).reply(line).error
