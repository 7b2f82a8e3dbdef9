import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import textmine
from textmine.errors import TextmineError

from .conftest import jsonl, write

# Model-written and model-labelled.
HARD = Path(__file__).with_name("hard-cases.jsonl").read_text("utf-8").splitlines()
TEXTS = [
    "Helen Marwood, the chief financial officer of Brightwell Inc., flew to Denver.",
    "Ms Marwood met Tom Reed on May 5, 2020. Reed works for Google.",
    "John Reed lives in Boston. The World Health Organization (WHO) is based in Geneva.",
    "Генеральный директор ООО «Ромашка» Иван Сидоров встретился с Анной Петровой в РФ.",
    "Сидорова ждут в России.",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    source = jsonl(folder / "a.jsonl", *({"id": str(n), "text": t} for n, t in enumerate(TEXTS)))
    return textmine.build(source, workspace=folder / "workspace")


def one(workspace, text, lang=None):
    (annotation,) = workspace.annotate(text=text, lang=lang)
    return annotation


def goes_by(annotation, kind):
    return [entity["name"] for entity in annotation.entities if entity["type"] == kind]


def configured(settings):
    return textmine.open(write("ws/textmine.toml", settings).parent)


@pytest.mark.parametrize("case", [json.loads(line) for line in HARD], ids=lambda case: case["id"])
def test_hard_cases(base, case):
    found = one(base, case["text"], case["lang"])
    assert {token["lemma"] for token in found.tokens} >= set(case["expect"]["lemmas"])
    for wanted in case["expect"]["entities"]:
        assert wanted in [{key: entity[key] for key in wanted} for entity in found.entities]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Yasser Arafat spoke. Mr Arafat left, and Arafat's aide stayed.", ["Yasser Arafat"] * 3),
        ("Tom Reed met John Reed. Then Reed left.", ["Tom Reed", "John Reed", "Reed"]),
        ("Tom Reed met Mary Reed. Mrs Reed smiled.", ["Tom Reed", "Mary Reed", "Mary Reed"]),
        ("Tom Reed spoke. Mrs Reed smiled.", ["Tom Reed", "Mrs Reed"]),
        (
            "Иван Сидоров и Анна Сидорова пришли. Сидоровой было скучно, а Сидорову нет.",
            ["Иван Сидоров", "Анна Сидорова", "Анна Сидорова", "Иван Сидоров"],
        ),
        ("Заявление написал Котов Олег Ильич. О. И. Котов ждёт ответа.", ["Олег Ильич Котов"] * 2),
    ],
)
def test_one_person_has_many_mentions(base, text, names):
    assert goes_by(one(base, text), "PERSON") == names


def test_a_person_has_name_parts_and_an_acronym_its_expansion(base):
    (person,) = one(base, "Письмо от Шайхутдиновой Зульфии Маратовны пришло.").entities
    assert person["value"] == {"first": "Зульфия", "middle": "Маратовна", "last": "Шайхутдинова"}
    text = "The World Health Organization (WHO) met. WHO agreed."
    assert goes_by(one(base, text), "ORG") == ["World Health Organization"] * 3


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (TEXTS[0], ("Helen Marwood", "holds_position", "chief financial officer")),
        (TEXTS[0], ("Helen Marwood", "works_at", "Brightwell Inc.")),
        (TEXTS[2], ("World Health Organization", "located_in", "Geneva")),
        (TEXTS[3], ("Иван Сидоров", "holds_position", "генеральный директор")),
        (TEXTS[3], ("Иван Сидоров", "works_at", "Ромашка")),
        ("Иван Сидоров и его жена Анна Котова ушли.", ("Анна Котова", "kinship", "Иван Сидоров")),
        ("Sam Clemens, known as Mark Twain, wrote.", ("Sam Clemens", "other_name", "Mark Twain")),
        ("Инфляция — это устойчивый рост цен.", ("инфляция", "is_a", "устойчивый рост цен")),
        ("Denver is a city in Colorado.", ("Denver", "is_a", "city in Colorado")),
    ],
)
def test_typed_links(base, text, link):
    found = one(base, text)
    normals = [entity["normal"] for entity in found.entities]
    assert link in [(normals[k["head"]], k["type"], normals[k["tail"]]) for k in found.links]


def test_somebody_s_lawyer_is_not_that_somebody(base):
    assert one(base, "Адвокат Ивана Сидорова подал жалобу.").links == []


def test_the_corpus_merges_mentions_but_not_namesakes(built):
    counts = {e.name: e.mentions for e in built.entities(top=50).entities}
    assert counts["Helen Marwood"] == counts["Россия"] == counts["Tom Reed"] == 2
    assert counts["John Reed"] == 1
    assert [e.name for e in built.entities("reed").entities] == ["Tom Reed", "John Reed"]
    assert [e.name for e in built.entities(type="date").entities] == ["2020-05-05"]


def test_an_entity_s_links_carry_their_sentences(built):
    link = next(k for k in built.entities("Ивана Сидорова").links if k.type == "holds_position")
    assert (link.at, link.sentence, link.document) == ("Ромашка", TEXTS[3], "3")
    with pytest.raises(TextmineError, match="did you mean Helen Marwood"):
        built.entities("Marwod")


def test_the_bot_says_who_and_how(built):
    bot = textmine.Bot(built)
    assert bot.reply("who is Marwood?").result.entities[0].name == "Helen Marwood"
    assert bot.reply("кто такая Анна Петрова?").result.entities[0].name == "Анна Петрова"
    chain = bot.reply("how are Denver and Google connected?").result.links
    assert [link.type for link in chain] == ["co_occurs", "co_occurs", "works_at"]
    assert built.connection("Boston", "Google").links == []


def test_graphml(built):
    built.entities(out="network.graphml")
    graph = ElementTree.parse("network.graphml").find("{*}graph")
    labels = {
        n.get("id"): n.findtext("{*}data[@key='node-label']") for n in graph.findall("{*}node")
    }
    edges = [
        (labels[e.get("source")], e.findtext("{*}data[@key='edge-type']"), labels[e.get("target")])
        for e in graph.findall("{*}edge")
    ]
    assert ("Tom Reed", "works_at", "Google") in edges


def test_aliases_gazetteers_and_stop_words_are_settings():
    workspace = configured("""
        [stages.entities.aliases]
        "Иван Сидоров" = ["Дед"]
        [stages.entities.gazetteer]
        PRODUCT = ["Красная стрела"]
        [stages.terms]
        stop_words = ["поезд"]
    """)
    text = "Иван Сидоров любит поезда. С Дедом мы ехали на Красной стреле, а дед спал."
    found = one(workspace, text)
    assert goes_by(found, "PERSON") == ["Иван Сидоров"] * 2
    assert goes_by(found, "PRODUCT") == ["Красная стрела"]
    terms = [term["term"] for term in found.terms]
    assert "Красная стрела" in terms and "поезд" not in terms
    with pytest.raises(TextmineError, match="not a list of names"):
        one(configured('[stages.entities.aliases]\nA = "B"'), text)


@pytest.mark.parametrize(
    ("words", "options", "text"),
    [
        ("виртуальная реальность", {"case": "ins", "number": "pl"}, "виртуальными реальностями"),
        ("старых друзей", {"case": "nominative", "number": "singular"}, "старый друг"),
        ("старый друг", {"case": "винительный"}, "старого друга"),
        ("Министерство иностранных дел", {"case": "dative"}, "Министерству иностранных дел"),
        ("Филипп Лощиц", {"case": "instrumental"}, "Филиппом Лощицем"),
        ("Вероника Залесская", {"case": "accusative"}, "Веронику Залесскую"),
    ],
)
def test_inflect(base, words, options, text):
    assert base.inflect(words, **options).text == text


def test_inflect_refuses_what_has_no_such_form(base):
    with pytest.raises(TextmineError, match="does not decline"):
        base.inflect("быстро")
    with pytest.raises(TextmineError, match="no such form"):
        base.inflect("ножницы", number="singular")


def test_serbian_has_the_same_terms_in_either_script(base):
    latin = one(base, "Učenici su čitali knjige u Novom Sadu.")
    cyrillic = one(base, "Ученици су читали књиге у Новом Саду.")
    for found in (latin, cyrillic):
        assert [term["term"] for term in found.terms] == ["učenik", "čitati", "knjiga", "Novi Sad"]
    assert (cyrillic.tokens[3]["lemma"], cyrillic.entities[0]["normal"]) == ("књига", "Нови Сад")
    assert "knjiga" in base.host.language("sr").lemmas("књигама")


def test_the_light_tier_takes_any_language():
    found = one(configured("[languages.de]"), "Die Kinder haben am 17.03.2024 neue Bücher gelesen.")
    assert found.lang == "de"
    assert {"Kind", "Buch"} <= {term["term"] for term in found.terms}
    assert [entity["normal"] for entity in found.entities] == ["2024-03-17"]


def test_any_spacy_pipeline_by_name():
    workspace = configured('[languages.sco]\npipeline = "en_core_web_sm"')
    found = one(workspace, "The mice followed Helen Marwood to Denver.", "sco")
    assert found.tokens[1]["lemma"] == "mouse"
    assert goes_by(found, "PLACE") == ["Denver"]
    with pytest.raises(TextmineError, match="no spaCy pipeline"):
        one(configured('[languages.de]\npipeline = "nonesuch"'), "Hallo", "de")


def test_a_transformer_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(TextmineError, match=r"textmine\[neural\]"):
        one(configured('[stages.en-names]\nmodel = "some/model"'), "Helen flew home.")


@pytest.mark.neural
def test_a_transformer_in_the_recogniser_s_place():
    workspace = configured('[stages.en-names]\nmodel = "dslim/bert-base-NER"')
    # The sentence has more word pieces than the model reads at once.
    long = "hippopotamuses, " * 110 + "and then Gerhard Schroeder flew to Hanover on Monday."
    found = one(workspace, long, "en")
    assert goes_by(found, "PERSON") == ["Gerhard Schroeder"]
    assert goes_by(found, "PLACE") == ["Hanover"]


@pytest.mark.parametrize("position", ["вулканолог", "востоковед", "кардиохирург", "волейболистка"])
def test_a_profession_is_known_by_its_ending(base, position):
    assert goes_by(one(base, f"Об этом рассказала {position} Анна Петрова."), "POSITION") == [
        position
    ]
    assert not goes_by(one(base, "Пролог и монолог читала Анна Петрова."), "POSITION")
