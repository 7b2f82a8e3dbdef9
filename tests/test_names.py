"""Who is who: merging by evidence, pronouns, connections, and users' corrections."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import Layer, annotator
from textmine.errors import TextmineError
from textmine.pipeline import corpus
from textmine.plugins.entities.speech import speech_edges

from .conftest import write

# Model-written.
TEXTS = {
    "moor": "Catherine ran to the moor. Catherine loved Mr Hindle. Then Catherine wept.",
    "moor-2": "Mr Hindle came back. Catherine saw him. Catherine ran. Catherine fell.",
    "park": "Catherine read a novel. Catherine danced with Mr Tilbury. Catherine laughed.",
    "vice": "I have asked Vice President Reed to lead the effort against Al Qaida.",
    "wife": "Michelle and Jill Reed have helped the troops who fought al Qaeda.",
    "wife-2": "Dr. Jill Reed teaches at a college. We fight Al Qaida.",
    "wife-3": "The campaign of Jill Reed goes on.",
    "joe": "The act that Joe Reed wrote has passed.",
    "near": "Helen Marwood opened the fair. Peter Brown closed it. Rain fell. Anna Bell left.",
    "quote": 'Helen Marwood flew to Denver. "We will hire nurses," she said. She works for Google.',
    "firm": "Siemens had a bad year. The company said that it would close two plants.",
    "pet": "Thomas Kemble sailed at dawn. Then Tom waved from the deck. Thomas Kemble wrote home.",
    "путин": "Президент России Владимир Путин ушёл. Премьер России Дмитрий Медведев молчал.",
    "путин-2": "Путин подписал закон.",
    "цитата": "Анна Котова приехала в Тулу. «Мы построим мост», — сказала она.",
    "банк": "Сбербанк закрыл счёт. Я клиент Сбербанка. Обещали кэшбек, но кэшбек не пришёл.",
    "банк-2": "В Сбере очередь.",
    "банк-3": "Кэшбек начислили вчера.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    records = ({"id": id, "text": text} for id, text in TEXTS.items())
    return textmine.build(*records, workspace=tmp_path_factory.mktemp("names") / "workspace")


@pytest.fixture
def own():
    return textmine.build(*({"id": id, "text": TEXTS[id]} for id in ("near", "quote", "pet")))


def people(base, text):
    (found,) = base.annotate(text=text)
    return [entity["name"] for entity in found.entities if entity["type"] == "PERSON"]


def links(base, text):
    (found,) = base.annotate(text=text)
    names = [entity["name"] for entity in found.entities]
    return {(names[link["head"]], link["type"], names[link["tail"]]) for link in found.links}


def listed(workspace, **options):
    return {e.name: e.mentions for e in workspace.entities(top=100, **options).entities}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Соня вошла в комнату. Соня молчала. Ай да Соня! Потом Соня ушла.", ["Соня"] * 4),
        ("— Ну-с, пойдёмте. — Э-эх! — Помилуйте, — сказал Лужин.", ["Лужин"]),
        (
            "Опубликовано письмо Януковича Меркель. Янукович ждёт ответа, а Меркель молчит.",
            ["Янукович", "Меркель"] * 2,
        ),
        ("— Едем, — сказал Аркадию Базаров.", ["Аркадий", "Базаров"]),
        (
            "Вошла Авдотья Романовна. Дуня была бледна. Мать обняла Дунечку.",
            ["Авдотья Романовна"] * 3,
        ),
        (
            "Пётр Ильич Котов и Пётр Саввич Лыков спорили. Пётр Саввич кричал, а Котов молчал.",
            ["Пётр Ильич Котов", "Пётр Саввич Лыков", "Пётр Саввич Лыков", "Пётр Ильич Котов"],
        ),
        (
            "Mr Collins bowed. Mrs Collins smiled. Then Mr Collins left.",
            ["Mr Collins", "Mrs Collins", "Mr Collins"],
        ),
        ("Elizabeth Kemble came in. Lizzy was tired.", ["Elizabeth Kemble"] * 2),
        (
            "Mr John Kemble spoke, and Mrs John Kemble wept.",
            ["John Kemble", "Mrs John Kemble"],
        ),
    ],
)
def test_a_name_is_one_that_the_text_uses(base, text, names):
    assert people(base, text) == names


@pytest.mark.parametrize("odd", ["Console Lady Jane", "Jane to Elinor", "Console Jane"])
def test_a_single_odd_span_names_nobody(odd):
    text = "Jane sat with Elinor. " * 5 + f"{odd} now."

    @annotator(provides="names", requires="tokens", languages="en")
    def careless(documents):
        found = [name.span() for name in re.finditer(f"{odd}|Jane|Elinor", text)]
        return [Layer(*zip(*found), type=["PERSON"] * len(found))]

    write("odd/textmine.toml", 'disable = ["en-names"]')
    workspace = textmine.open("odd", plugins=[careless])
    assert set(people(workspace, text)) <= {"Jane", "Elinor", "Lady Jane"}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (
            "Helen Marwood met Tom Reed. She works for Google.",
            ("Helen Marwood", "works_at", "Google"),
        ),
        ("Tom Reed came. His wife, Anna Bell, stayed.", ("Anna Bell", "kinship", "Tom Reed")),
        (
            "Siemens grew. The company's chairman, Tom Reed, resigned.",
            ("Tom Reed", "works_at", "Siemens"),
        ),
        (
            "Иван Котов родился в Туле. Он работает в Газпроме.",
            ("Иван Котов", "works_at", "Газпром"),
        ),
        (
            "Газпром сократил добычу. Глава компании Иван Котов уехал.",
            ("Иван Котов", "works_at", "Газпром"),
        ),
    ],
)
def test_a_link_goes_through_a_pronoun(base, text, link):
    assert link in links(base, text)


@pytest.mark.parametrize(
    "text",
    [
        "Tom Reed met John Bell. He works for Google.",
        "Tom Reed came. She works for Google.",
        "Tom Reed's son came. He works for Google.",
        "Адвокат Ивана Котова приехал. Он работает в Газпроме.",
        "LONDON (Reuters) - President Tom Reed resigned.",
        "WASHINGTON President Tom Reed resigned.",
        "МОСКВА, 5 мая — РИА Новости. Президент Иван Котов ушёл.",
    ],
)
def test_a_doubtful_pronoun_and_a_dateline_are_no_workplace(base, text):
    assert not {kind for _, kind, _ in links(base, text)} & {"works_at", "located_in"}


@pytest.mark.parametrize(
    ("name", "id", "words"),
    [
        ("Marwood", "quote", '"We will hire nurses,"'),
        ("Котова", "цитата", "«Мы построим мост»"),
        ("Siemens", "firm", None),
    ],
)
def test_a_quotation_goes_through_a_pronoun(built, name, id, words):
    (found,) = built.summary(term=name).quotations
    assert (found.id, found.words) == (id, words) and name in found.speaker


@given(st.lists(st.sampled_from([*"\"'«»“”—\n,.", " ", " — ", "word", "Слово"])).map("".join))
def test_speeches_are_in_order_and_do_not_overlap(text):
    edges = speech_edges(text)
    assert edges == sorted(edges) and len(edges) % 2 == 0


def test_people_of_different_documents_join_only_on_evidence(built):
    namesakes = built.entities("Catherine").entities
    assert [(e.mentions, e.home) for e in namesakes] == [(6, "moor"), (3, "park")]
    counts = listed(built)
    assert (counts["Jill Reed"], counts["Joe Reed"]) == (3, 2)
    assert (counts["Владимир Путин"], counts["Al Qaida"]) == (2, 3)


def test_the_majority_decides_a_type(built):
    assert [(e.name, e.type) for e in built.entities("Сбер").entities] == [("Сбербанк", "ORG")]
    assert "Кэшбек" not in listed(built, type="PERSON")


def test_a_connection_quotes_adjacent_sentences(built):
    (link,) = built.connection("Marwood", "Brown").links
    assert link.sentence == "Helen Marwood opened the fair. Peter Brown closed it."
    assert [k.type for k in built.connection("Путин", "Медведев").links] == ["adjacent_sentences"]
    assert [k.type for k in built.connection("Brown", "Bell").links] == ["same_document"]


def test_a_merge_lasts_and_can_be_undone(own, shell, monkeypatch):
    assert shell("names", "merge", "Anna Bell", "Marwood").code == 0
    assert own.count(["Helen Marwood"]).totals[0].mentions == listed(own)["Helen Marwood"] == 3
    assert "Anna Bell" not in [term.term for term in own.portrait("near", top=50).terms]
    assert "Anna Bell left." in [p.text for p in own.search("Helen Marwood").passages]
    monkeypatch.setattr(corpus, "LARGE", 0)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 1)
    own.build({"id": "later", "text": "Anna Bell sang."})
    assert listed(own)["Helen Marwood"] == 4
    assert [str(c) for c in own.names_corrections().corrections] == ["Anna Bell is Helen Marwood"]
    own.names_undo()
    assert listed(own)["Anna Bell"] == listed(own)["Helen Marwood"] == 2


def test_the_bot_splits_retypes_and_drops(own):
    bot = textmine.Bot(own)
    assert listed(own)["Thomas Kemble"] == 3
    bot.reply("Thomas Kemble and Tom are different people")
    bot.reply("Denver is a company, not a place")
    bot.reply("Peter Brown is not a name")
    assert [c.action for c in bot.reply("list the corrections").result.corrections] == [
        "split",
        "retype",
        "drop",
    ]
    assert listed(own)["Thomas Kemble"] == own.count(["Thomas Kemble"]).totals[0].mentions == 2
    assert "Tom" in [term.term for term in own.portrait("pet", top=50).terms]
    assert listed(own)["Tom"] == 1 and "Peter Brown" not in listed(own)
    assert "Denver" in listed(own, type="ORG")
    assert "Peter Brown" not in [term.term for term in own.portrait("near", top=50).terms]
    assert [e.name for e in own.show("near").entities] == ["Helen Marwood", "Anna Bell"]
    own.export(out="tables", format="jsonl")
    rows = map(json.loads, Path("tables/entities.jsonl").read_text("utf-8").splitlines())
    found = {(row["name"], row["type"]) for row in rows}
    assert {("Denver", "ORG"), ("Tom", "PERSON")} <= found
    assert ("Peter Brown", "PERSON") not in found


@pytest.mark.parametrize(
    ("command", "words", "cause"),
    [
        ("names merge", ["Marwood", "Helen Marwood"], "already"),
        ("names merge", ["Reed", "Marwood"], "Reed"),
        ("names merge", ["Путин", "Marwood"], "different languages"),
        ("names split", ["Nobody", "Marwood"], "Nobody"),
        ("names retype", ["Denver", "DATE"], "no type of name"),
        ("names undo", [3], "no correction 3"),
    ],
)
def test_a_correction_that_cannot_be_meant_is_refused(built, command, words, cause):
    with pytest.raises(TextmineError, match=cause):
        built.run(command, *words)
