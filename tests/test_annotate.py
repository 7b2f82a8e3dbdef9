import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import Source

from .conftest import jsonl


def one(base, text, lang=None):
    (annotation,) = base.annotate(text=text, lang=lang)
    return annotation


def names(annotation):
    found = (e for e in annotation.entities if e["type"] in ("PERSON", "ORG", "PLACE"))
    return [(e["type"], e["text"], e["normal"]) for e in found]


def test_one_line_for_each_document_in_order(shell):
    jsonl("a.jsonl", {"text": "Мыши убежали."}, {"text": " "}, {"id": "x", "text": "The mice ran."})
    lines = shell("annotate", "a.jsonl", "--json").lines
    assert [(line["id"], line["lang"]) for line in lines] == [
        ("a.jsonl:1", "ru"),
        ("a.jsonl:2", "und"),
        ("x", "en"),
    ]
    assert lines[1]["tokens"] == lines[1]["entities"] == lines[1]["links"] == []
    assert lines[2]["tokens"][1] == {"start": 4, "end": 8, "lemma": "mouse", "pos": "NOUN"}


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Компания Microsoft выпустила Windows Server и Visual Studio Code", "ru"),
        ("The sign on the door said спасибо, which means thank you.", "en"),
        ("ok lar... joking wif u oni, c u 2moro", "en"),
        ("Уряд ухвалив рішення про підвищення пенсій з першого січня наступного року.", "und"),
        ("Die Regierung hat am Montag beschlossen, die Steuern im nächsten Jahr zu senken.", "und"),
        ("Био је мутан јесењи дан, а људи су већ седели у кућама.", "sr"),
        ("Vlada je juče usvojila novi zakon o radu.", "sr"),
        ("Правительство приняло закон", "ru"),
        ("Hello Marko", "en"),
        ("政府决定明年降低税收", "und"),
    ],
)
def test_routing(base, text, lang):
    assert one(base, text).lang == lang


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Гости желали счастья, ели печенье и считали деньги.", {"счастье", "печенье", "деньги"}),
        ("Нож выкован из прочной стали.", {"сталь"}),
        ("Дети стали взрослыми.", {"стать", "ребёнок"}),
        ("Ста́рые рыбаки́ чи\u00adни́ли се́ти.", {"старый", "рыбак", "чинить", "сеть"}),
        ("Прoдaвцы пoдняли цeны.", {"продавец", "поднять", "цена"}),
        ("They’ve left and we don’t know why.", {"have", "leave", "not"}),
        ("She <b>hoped</b> the children were studying.", {"hope", "child", "be", "study"}),
    ],
)
def test_lemmas(base, text, lemmas):
    assert lemmas <= {token["lemma"] for token in one(base, text).tokens}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Коллеги поздравили Веронику Залесскую.",
            ("PERSON", "Веронику Залесскую", "Вероника Залесская"),
        ),
        ("Тренер доволен Филиппом Лощицем.", ("PERSON", "Филиппом Лощицем", "Филипп Лощиц")),
        ("Он улетел в Эр-Рияд.", ("PLACE", "Эр-Рияд", "Эр-Рияд")),
        ("Груз оставили в Химках.", ("PLACE", "Химках", "Химки")),
        ("Он живёт в Нижнем Новгороде.", ("PLACE", "Нижнем Новгороде", "Нижний Новгород")),
        ("We borrowed Clara Pemberton's van.", ("PERSON", "Clara Pemberton", "Clara Pemberton")),
        ("He flew to the United States.", ("PLACE", "United States", "United States")),
    ],
)
def test_names_and_their_normal_forms(base, text, name):
    assert names(one(base, text)) == [name]


def test_a_list_of_names_is_not_one_name_but_wrapped_prose_joins(base):
    listed = one(base, "Участники:\nИван Петров\nМария Соколова\nОлег Кузнецов\n")
    assert [name[2] for name in names(listed)] == ["Иван Петров", "Мария Соколова", "Олег Кузнецов"]
    wrapped = one(base, "The committee gave its thanks to Helen\nMarwood for many years of work.")
    assert names(wrapped) == [("PERSON", "Helen\nMarwood", "Helen Marwood")]


def test_names_and_a_workspace_s_phrases_are_single_terms(samples):
    terms = [
        t["term"] for t in one(samples, "В Нижнем Новгороде ждут снижения ключевой ставки.").terms
    ]
    assert terms == ["Нижний Новгород", "ждать", "снижение", "ключевая ставка"]


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize(
    "text",
    ["!" * 100_000, "я" * 200_000, "7" * 5000, "🎉" * 50_000, "\U00017001 \ud800 x"],
    ids=len,
)
def test_hostile_text_is_covered_by_its_tokens(base, text, lang):
    tokens = one(base, text, lang).tokens
    assert "".join(text[t["start"] : t["end"]] for t in tokens) == text.replace(" ", "")


def test_json_in_pieces_is_the_same_json(base):
    annotation = one(base, "Helen Marwood of Google paid $5. " * 800)
    assert json.loads("".join(annotation.json_pieces())) == annotation.as_dict()


def test_a_document_past_spacy_s_limit(base):
    text = "Helen Marwood flew to Denver." + " " * 1_000_000 + "Then she flew to Boston."
    assert one(base, text).entities[-1]["start"] == text.index("Boston")


pieces = st.sampled_from(
    [
        "Иван",
        "Москве",
        "Helen",
        "don't",
        "ﬁne",
        "и\u0306",
        "о\u0301",
        "\u00ad",
        "\u200b",
        "\ud800",
        "\r\n",
        "a@b.cd",
        *"  \n\u00a0\x1c.!«-🎉5İ",
    ]
)


@given(st.lists(pieces, max_size=25).map("".join), st.sampled_from(["en", "ru"]))
def test_offsets_point_into_the_original_text(base, text, lang):
    annotation = one(base, text, lang)
    spans = [(token["start"], token["end"]) for token in annotation.tokens]
    assert all(start < end for start, end in spans)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    covered = {place for start, end in spans for place in range(start, end)}
    assert all(place in covered for place, char in enumerate(text) if char.isalnum())
    assert all(text[e["start"] : e["end"]] == e["text"] for e in annotation.entities)


@pytest.mark.parametrize("country", ["bahamas", "mozambique", "kyrgyzstan"])
def test_any_country_is_found_in_lower_case_chat(base, country):
    found = names(one(base, f"we loved {country} last year", "en"))
    assert found == [("PLACE", country, country.title())]


def test_an_organisation_is_not_taken_for_a_country(base):
    assert names(one(base, "The envoy met leaders of Hamas on Monday.")) == [
        ("ORG", "Hamas", "Hamas")
    ]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("They installed it, enrolled, and extolled it.", {"install", "enroll", "extol"}),
        ("She fulfilled her promise.", {"fulfill"}),
        ("George Best scored the best goal.", {"Best", "good"}),
        ("The company's earnings rose on the outskirts.", {"earnings", "outskirts"}),
    ],
)
def test_lemmas_follow_rules_and_not_single_words(base, text, lemmas):
    assert lemmas <= {token["lemma"] for token in one(base, text).tokens}


@pytest.mark.parametrize(
    "sentences",
    [
        ["Не назвали причину.", "Я ушёл из банка!!!", "Живу на ул.Ленина в гор.Москва."],
        ["It was too late.", "We left.", "Mrs.Smith uses Amazon.Com and Node.Js daily."],
    ],
)
def test_a_sentence_ends_though_no_space_follows(base, sentences):
    (document,) = base.analyse(Source(text=(text := "".join(sentences))))
    assert [text[span.start : span.end] for span in document["sentences"]] == sentences


def test_a_typed_dash_parts_words_beside_any_mark(base):
    (document,) = base.analyse(Source(text="So thought Elinor.--And she (Alice)--who knew--left."))
    forms = document["tokens"]["form"]
    assert {"Elinor", "And", "Alice", "who"} <= set(forms) and forms.count("--") == 3
