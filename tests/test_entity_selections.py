import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import textmine
from textmine.errors import TextmineError
from textmine.pipeline import corpus

# Model-written.
NEWS = {
    "may": ("2024-05-02", "Helen Marwood, the chairman of Siemens, met Tom Reed in Denver."),
    "also-may": ("2024-05-20", "Helen Marwood flew to Denver. Marwood spoke there."),
    "june": ("2024-06-03", "Tom Reed met Anna Bell. Tom Reed paid $5 for it."),
    "also-june": ("2024-06-09", "Anna Bell met Helen Marwood in Paris. Tom Reed stayed at home."),
    "russian": ("2024-06-11", "Компания Siemens открыла завод в Москве."),
}


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    records = ({"id": id, "date": date, "text": text} for id, (date, text) in NEWS.items())
    return textmine.build(*records, workspace=tmp_path_factory.mktemp("dated") / "workspace")


def counts(result):
    return [(entity.name, entity.mentions, entity.documents) for entity in result.entities]


def assert_counts_agree(workspace, *where):
    listed = workspace.entities(top=100, where=where).entities
    assert len({entity.name for entity in listed}) == len(listed) > 0
    for entity in listed:
        (counted,) = workspace.count([entity.name], where=where).totals
        lines = workspace.concordance(entity.name, where=where, top=1)
        assert (entity.mentions, entity.documents) == (counted.mentions, counted.documents)
        assert (entity.mentions, entity.documents) == (lines.total, lines.documents)


def test_who_is_mentioned_in_junes_news(dated, shell):
    asked = "entities --type PERSON --where month=2024-06 --json"
    found = shell(*asked.split(), "-w", dated.path).json["entities"]
    assert [(e["name"], e["mentions"], e["documents"]) for e in found] == [
        ("Tom Reed", 3, 2),
        ("Anna Bell", 2, 2),
        ("Helen Marwood", 1, 1),
    ]
    assert not dated.entities(type="MONEY", where="month=2024-05").entities
    assert "Tom Reed" in textmine.Bot(dated).reply("/entities --where month=2024-06 --top 1").text


def test_entities_by_month(dated):
    groups = dated.entities(by="month", top=1).groups
    assert [(group.group, *counts(group.result)) for group in groups] == [
        ("2024-05", ("Helen Marwood", 3, 2)),
        ("2024-06", ("Tom Reed", 3, 2)),
    ]


def test_an_entity_has_the_links_and_sentences_of_the_selection(dated):
    june = dated.entities("Marwood", where="month=2024-06")
    assert counts(june) == [("Helen Marwood", 1, 1)]
    assert {link.document for link in june.links} == {june.document} == {"also-june"}
    may = dated.entities("Marwood", where="month=2024-05")
    assert "chairman" in [link.tail for link in may.links]
    with pytest.raises(TextmineError, match='no document with month=2024-06 mentions "Denver"'):
        dated.entities("Denver", where="month=2024-06")


def test_a_connection_goes_through_the_selected_documents(dated):
    assert [link.document for link in dated.connection("Reed", "Marwood").links] == ["may"]
    chain = dated.connection("Reed", "Marwood", where="month=2024-06").links
    assert [(link.type, link.document) for link in chain] == [("adjacent_sentences", "also-june")]


def test_the_network_of_a_selection_in_a_file(dated):
    dated.entities(out="june.graphml", where=["month=2024-06", "lang=en"])
    texts = {element.text for element in ElementTree.parse("june.graphml").iter()}
    assert {"Anna Bell", "also-june"} <= texts
    assert not {"Denver", "chairman", "may"} & texts


def test_a_name_is_one_entity_in_all_the_languages(dated):
    assert [row for row in counts(dated.entities()) if row[0] == "Siemens"] == [("Siemens", 2, 2)]


@pytest.mark.parametrize("where", [(), ("words>150",)])
def test_entities_count_and_concordance_agree(news, where):
    assert_counts_agree(news, *where)


def test_they_agree_in_two_languages(samples):
    assert_counts_agree(samples, "label=economy")


def test_a_stored_workspace_of_format_1_takes_a_selection():
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / "format-1.zip", "stored")
    stored = textmine.open(next(Path("stored").rglob("manifest.json")).parent)
    assert_counts_agree(stored, "label=sport")
    assert counts(stored.entities(where="label=sport")) != counts(stored.entities())
    assert stored.report(where="label=sport").documents == 3


def test_added_documents_can_be_selected(monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 0)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 1)
    textmine.build(*({"id": id, "text": NEWS[id][1]} for id in ("june", "also-june")))
    workspace = textmine.build({"id": "may", "text": NEWS["may"][1]})
    assert workspace.status().untrained
    added = workspace.entities("Marwood", where="id=may")
    assert counts(added) == [("Helen Marwood", 1, 1)]
    assert ("chairman", "Siemens") in [(link.tail, link.at) for link in added.links]
    assert {link.sentence for link in added.links} == {NEWS["may"][1]}


def test_a_name_is_counted_with_its_aliases_in_other_documents():
    workspace = textmine.build(
        {"id": "long", "text": "The World Health Organization (WHO) is based in Geneva."},
        {"id": "short", "text": "Doctors from the WHO asked who was ill."},
        lang="en",
    )
    assert counts(workspace.entities(top=1)) == [("World Health Organization", 3, 2)]
    assert len(workspace.select("mentions=World Health Organization")) == 2
    lines = workspace.concordance("world health organization", where="id=short").lines
    assert [line.text for line in lines] == ["WHO"]
    assert_counts_agree(workspace)


def test_a_russian_woman_is_counted_apart_from_her_husband():
    text = "Вошла Анна Ракитина. Пели с Ракитиной. Встал Пётр Ракитин."
    workspace = textmine.build({"text": text})
    counts = [workspace.count(name).totals[0] for name in ("Ракитина", "Ракитин")]
    assert [(each.term, each.mentions) for each in counts] == [("Ракитина", 2), ("Ракитин", 1)]
