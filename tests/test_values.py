from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine

from .conftest import jsonl, write

TYPES = ("DATE", "MONEY", "MEASURE", "PHONE", "EMAIL", "URL", "ADDRESS", "LAW", "BANK", "PASSPORT")


def values(base, text, lang):
    (annotation,) = base.annotate(text=text, lang=lang)
    return [e for e in annotation.entities if e["type"] in TYPES]


def rub(amount):
    return {"amount": amount, "currency": "RUB"}


@pytest.mark.parametrize(
    ("lang", "written", "value"),
    [
        ("ru", "2 317 450 900 рублей", rub("2317450900")),
        ("ru", "1,125 млн рублей", rub("1125000")),
        ("ru", "2 трлн руб.", rub("2000000000000")),
        ("ru", "два миллиона триста тысяч рублей", rub("2300000")),
        ("ru", "полтора миллиарда рублей", rub("1500000000")),
        ("ru", "16 млрд 696 млн рублей", rub("16696000000")),
        ("ru", "5 тысяч 200 рублей", rub("5200")),
        ("ru", "$1 млрд 50 млн", {"amount": "1050000000", "currency": "USD"}),
        ("ru", "100 рублей 50 копеек", rub("100.5")),
        ("ru", "от пяти до семи тыс. евро", {"min": "5000", "max": "7000", "currency": "EUR"}),
        ("ru", "от пяти до семи тысяч евро", {"min": "5000", "max": "7000", "currency": "EUR"}),
        ("ru", "1.500 рублей", rub("1500")),
        ("en", "€2.4m", {"amount": "2400000", "currency": "EUR"}),
        ("en", "two point five billion dollars", {"amount": "2500000000", "currency": "USD"}),
        ("en", "a billion euros", {"amount": "1000000000", "currency": "EUR"}),
        ("en", "40 pesos", None),
        ("sr", "1.500 динара", {"amount": "1500", "currency": "RSD"}),
        ("ru", "01.12.23", {"date": "2023-12-01"}),
        ("ru", "12–15 мая", {"start": "--05-12", "end": "--05-15"}),
        ("ru", "с 28 декабря по 3 января 2024 года", {"start": "2023-12-28", "end": "2024-01-03"}),
        ("ru", "первого мая тысяча девятьсот сорок первого года", {"date": "1941-05-01"}),
        ("ru", "XIX веке", {"start": "1801", "end": "1900"}),
        ("en", "March 3, 2024", {"date": "2024-03-03"}),
        ("en", "Jan. 5", {"date": "--01-05"}),
        ("en", "12/25/2023", {"date": "2023-12-25"}),
        ("en", "03/04/2024", None),
        ("en", "yesterday", None),
        ("ru", "−5 °C", {"number": "-5", "unit": "°C"}),
        ("ru", "10–15 км", {"min": "10", "max": "15", "unit": "km"}),
        ("en", "two hundred and fifty miles", {"number": "250", "unit": "mi"}),
        ("ru", "8 (495) 123-45-67", {"e164": "+74951234567"}),
        (
            "ru",
            "плюс семь девятьсот пятьсот пятьдесят пять ноль один сорок два",
            {"e164": "+79005550142"},
        ),
        ("en", "two oh two five five five zero one four seven", {"e164": "+12025550147"}),
        ("en", "T.Ash@Example.com", {"address": "T.Ash@example.com", "domain": "example.com"}),
        ("ru", "ИНН 7707083893", {"kind": "INN", "number": "7707083893"}),
        ("ru", "ИНН 7707083894", None),
        ("ru", "БИК 044525225", {"kind": "BIK", "number": "044525225"}),
        ("en", "SWIFT: DEUTDEFF", {"kind": "SWIFT", "number": "DEUTDEFF"}),
        ("en", "GB82 WEST 1234 5698 7654 32", {"kind": "IBAN", "number": "GB82WEST12345698765432"}),
        ("ru", "паспорт серия 45 10 № 123456", {"series": "45 10", "number": "123456"}),
        (
            "ru",
            "Федеральному закону от 27.07.2006 № 152-ФЗ",
            {"kind": "федеральный закон", "date": "2006-07-27", "number": "152-ФЗ"},
        ),
        (
            "en",
            "Executive Order 14028 of May 12, 2021",
            {"kind": "executive order", "number": "14028", "date": "2021-05-12"},
        ),
        (
            "ru",
            "г. Тверь, ул. Советская, д. 13, кв. 45",
            {"city": "Тверь", "street": "ул. Советская", "house": "13", "unit": "45"},
        ),
        (
            "en",
            "10 Mill Lane, Leeds LS1 4AB",
            {"house": "10", "street": "Mill Lane", "city": "Leeds", "postcode": "LS1 4AB"},
        ),
    ],
)
def test_a_value_is_exact_or_absent(base, lang, written, value):
    first = values(base, f"🎉 о\u0301: {written}; ok", lang)[0]
    assert (first["text"], first["value"]) == (written, value)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("ru", "Это было 31.02.2024."),
        ("ru", "Вышла версия 3.11.10 и версия 10.11.12."),
        ("ru", "Нужно несколько миллионов рублей, а закон суров."),
        ("en", "It cost half a million dollars."),
        ("en", "You may 5 times ask for GB83 WEST 1234 5698 7654 32."),
        ("en", "Count one two three four five."),
    ],
)
def test_lookalikes_are_not_values(base, lang, text):
    assert values(base, text, lang) == []


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_forms_that_people_write(base, lang):
    """The cases are model-written and model-labelled. "DATE?" is a date with no value."""
    lines = Path(__file__).with_name("value-cases.tsv").read_text("utf-8").splitlines()
    wanted = dict(line.split("\t")[1:] for line in lines if line.startswith(f"{lang}\t"))
    records = [{"text": text, "date": "2024-03-13"} for text in wanted]
    found = {
        annotation.document.text: "; ".join(
            e["normal"] if e["value"] else f"{e['type']}?"
            for e in annotation.entities
            if e["type"] in TYPES
        )
        for annotation in base.annotate(records, lang=lang)
    }
    assert found == wanted


def test_a_relative_date_is_as_exact_as_the_document_s(base):
    text = "It rained yesterday, as it did last year."
    known = [{"date": "2024-03-01T23:30:00-05:00"}, {"date": "2024-03"}, {"year": 1950}, {}]
    found = [base.annotate([{"text": text, **fields}])[0].entities for fields in known]
    assert [[e["value"] for e in entities] for entities in found] == [
        [{"date": "2024-02-29"}, {"date": "2023"}],
        [None, {"date": "2023"}],
        [None, {"date": "1949"}],
        [None, None],
    ]


def test_stored_relative_dates_follow_their_documents_dates():
    def built(**dates):
        rows = (
            {"id": id, "text": "The river rose yesterday.", "sent": day}
            for id, day in dates.items()
        )
        workspace = textmine.build(jsonl("a.jsonl", *rows), workspace="ws")
        stored = [d["entities"]["value"][0] for d in workspace.built.corpus().documents()]
        return stored, {entity.name for entity in workspace.entities(type="DATE").entities}

    assert built(a="2024-03-01", b="2020-01-01", c=None) == (
        [{"date": "2024-02-29"}, {"date": "2019-12-31"}, None],
        {"2024-02-29", "2019-12-31", "yesterday"},
    )
    assert built(a="2025-06-10", b="2020-01-01", c="2020-01-01") == (
        [{"date": "2025-06-09"}, {"date": "2019-12-31"}, {"date": "2019-12-31"}],
        {"2025-06-09", "2019-12-31"},
    )


def test_entities_and_citation_marks_keep_offsets_into_the_text(base):
    text = "Tom &amp; Ann paid&nbsp;&pound;5&#160;000 in Bristol.[4] Leeds² is far."
    (annotation,) = base.annotate(text=text)
    tokens = [text[token["start"] : token["end"]] for token in annotation.tokens]
    assert tokens == [
        "Tom",
        "&amp;",
        "Ann",
        "paid",
        "&pound;",
        "5",
        "000",
        "in",
        "Bristol",
        ".",
        "Leeds",
        "is",
        "far",
        ".",
    ]
    assert annotation.tokens[1]["lemma"] == "&"
    assert len(annotation.document["sentences"]) == 2


def test_a_hyphenated_word_is_one_token_unless_it_is_a_phrase(base):
    (annotation,) = base.annotate(text="My mother-in-law sells London-made T-shirts by e-mail.")
    assert {"mother-in-law", "London", "t-shirt", "e-mail"} <= {
        t["lemma"] for t in annotation.tokens
    }


def test_a_weight_is_not_a_year(base):
    assert [e["normal"] for e in values(base, "Он весит 1500 г, а сделан в 1500 г.", "ru")] == [
        "1500 g",
        "1500",
    ]


def test_a_dash_after_a_year_is_no_range(base):
    found = values(base, "Рост в 2015 — 3,5%, плата в 2016 — 3000 рублей.", "ru")
    assert [e["normal"] for e in found] == ["2015", "3.5 %", "2016", "3000 RUB"]


@pytest.mark.parametrize("region", ["GB", "UK", "uk"])
def test_the_region_of_national_phone_numbers_is_a_setting(shell, region):
    write("ws/textmine.toml", f'[stages.values]\nregion = "{region}"')
    found = shell("annotate", "--text", "Ring us on 020 7946 0958.", "-w", "ws", "--json").json
    assert found["entities"][0]["value"] == {"e164": "+442079460958"}


def test_an_unknown_region_fails_the_build(shell):
    write("ws/textmine.toml", '[stages.values]\nregion = "England"')
    run = shell("build", "--text", "The river rose overnight.", "-w", "ws")
    assert run.code == 1
    assert 'unknown region, "England"' in run.err
    assert "skipped" not in run.out + run.err


ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
ONES = ["", *ONES.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelt(number):
    for size, name in [(10**6, "million"), (1000, "thousand"), (100, "hundred")]:
        if number >= size:
            return f"{spelt(number // size)} {name} {spelt(number % size)}".strip()
    return ONES[number] if number < 20 else f"{TENS[number // 10]}-{ONES[number % 10]}".strip("-")


@given(st.integers(1, 10**9 - 1))
def test_any_number_in_words_or_digits_is_read(base, number):
    found = values(base, f"Pay {spelt(number)} dollars or ${number:,} now.", "en")
    assert [e["value"]["amount"] for e in found] == [str(number)] * 2


@given(st.dates(date(1000, 1, 1), date(2099, 12, 31)))
def test_any_day_is_read(base, day):
    found = values(base, f"On {day:%B} {day.day}, {day.year}, or {day:%d.%m.%Y}, or {day}.", "en")
    assert [e["value"] for e in found] == [{"date": day.isoformat()}] * 3


PIECES = (
    "0 5 31 00 2024 1,5 7707083893 ٣ ² . , - – / + ( $ % № от до с по мая года рублей кг тысяча"
)
PIECES += " ) ) [4] &amp; &#0; ½ 1/3 и с по and between Feb Q1 last назад ago pounds 1.500 « т.р."
PIECES += (
    " сто двадцать третье ул. Мира ИНН May of million a point five to тел. \u00ad \x01 \x02 İ ſ"
)
pieces = st.tuples(st.sampled_from(PIECES.split(" ")), st.sampled_from(["", " ", " ", "\n"]))


@given(st.lists(pieces.map("".join), max_size=20).map("".join), st.sampled_from(["en", "ru", "sr"]))
def test_every_span_s_offsets_give_its_text(base, text, lang):
    (annotation,) = base.annotate(text=text, lang=lang)
    for entity in annotation.entities:
        written = text[entity["start"] : entity["end"]]
        assert written == entity["text"] == written.strip() != ""
