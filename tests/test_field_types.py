"""A table gives the same fields however its dates and numbers were saved."""

import csv
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import Source
from textmine.api.conditions import conditions
from textmine.artifacts.fields import Field
from textmine.errors import UsageError
from textmine.toolkit.dates import Date, read_date
from textmine.workspace.in_memory import inputs_of

from .conftest import jsonl, write
from .documents import fields, xlsx

TEXT = "The river rose by two metres overnight."
MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"


def table(delimiter=",", file="a.csv", **columns):
    rows = [["text", *columns], *([TEXT, *cells] for cells in zip(*columns.values()))]
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows(rows)
    return write(file, content.getvalue())


def column(cells, name="value", delimiter=",", **options):
    return [row.get(name) for row in fields(table(delimiter, **{name: cells}), **options)]


def same(found, expected):
    return [(type(value), value) for value in found] == [(type(v), v) for v in expected]


def serial(moment):
    return (moment - datetime(1899, 12, 30)).total_seconds() / 86_400


DATE_STYLES = [
    str,
    datetime.isoformat,
    "{:%d.%m.%Y %H:%M:%S}".format,
    "{:%d/%m/%Y %H:%M:%S}".format,
    "{:%m/%d/%y %I:%M:%S %p}".format,
    "{:%Y/%m/%d %H:%M:%S}".format,
    "{:%A, %B %d, %Y at %H:%M:%S}".format,
    "{:%d-%b-%Y %H:%M:%S}".format,
    lambda d: f"{d.day} {MONTHS.split()[d.month - 1]} {d.year} г., {d:%H:%M:%S}",
    serial,
]
ZONED_STYLES = [
    "{:%Y-%m-%dT%H:%M:%S.000Z}".format,
    "{:%a, %d %b %Y %H:%M:%S GMT}".format,
    "{:%a %b %d %H:%M:%S +0000 %Y}".format,
    lambda d: int(d.replace(tzinfo=UTC).timestamp()),
    lambda d: int(d.replace(tzinfo=UTC).timestamp()) * 1000,
]
NUMBER_STYLES = [
    "{:f}".format,
    "{:,f}".format,
    "{:E}".format,
    lambda n: f"{n:f}".replace(".", ","),
    lambda n: f"{n:,f}".replace(",", "\xa0").replace(".", ",").replace("-", "−"),
    lambda n: f"{n:,f}".translate(str.maketrans(",.", ".,")),
    lambda n: f"(${-n:,f})" if n < 0 else f"${n:,f}",
]
moments = st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0)
)


@given(st.lists(moments, max_size=6), st.sampled_from(DATE_STYLES + ZONED_STYLES))
def test_dates_are_the_same_in_any_style(dates, style):
    dates = [*dates, datetime(2024, 1, 31, 9, 30)]
    zone = UTC if style in ZONED_STYLES else None
    expected = [
        Date(d.replace(tzinfo=zone).isoformat() if d.time() != d.min.time() else d.date())
        for d in dates
    ]
    assert same(column([*map(style, dates), ""], "date"), [*expected, None])


@given(
    st.lists(st.decimals(-(10**8), 10**8, places=3).map(Decimal.normalize), max_size=6),
    st.sampled_from(NUMBER_STYLES),
    st.sampled_from(",;\t"),
)
def test_numbers_are_the_same_in_any_style(numbers, style, delimiter):
    numbers = [*numbers, Decimal("4.5")]
    expected = [int(n) if n == int(n) else float(n) for n in numbers]
    assert same(column([*map(style, numbers), "NA"], delimiter=delimiter), [*expected, None])


@given(st.lists(st.text("0123456789 .,:/-+eTZ%()[]'\"мая٣²", max_size=24), min_size=1, max_size=4))
def test_any_cells_give_fields_that_can_be_stored(cells):
    for name in ("value", "date", "time"):
        found = [row.get(name) for row in fields(*({"text": TEXT, name: c} for c in cells))]
        json.dumps(found, allow_nan=False)
        if (field := Field.of(name, found, np.arange(len(found)))).kind == "date":
            field.by_period("week")


def test_every_kind_of_file_gives_the_same_fields():
    rows = [
        {"text": TEXT, "date": datetime(2024, 4, 3), "score": 1.234, "votes": 7, "seen": True},
        {
            "text": TEXT,
            "date": datetime(2022, 6, 1, 9, 5),
            "score": None,
            "votes": 0,
            "seen": False,
        },
    ]
    expected = [
        {"date": "2024-04-03", "score": 1.234, "votes": 7, "seen": "true"},
        {"date": "2022-06-01T09:05:00", "votes": 0, "seen": "false"},
    ]
    frame = pd.DataFrame(rows)
    frame.to_csv("a.csv", index=False)
    frame.to_csv("b.csv", index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    frame.to_json("a.json", date_format="iso")
    frame.to_json("a.jsonl", orient="records", lines=True, date_format="iso")
    xlsx("a.xlsx", Sheet=[list(rows[0]), *(list(row.values()) for row in rows)])
    for inputs in ("a.csv", "b.csv", "a.json", "a.jsonl", "a.xlsx"):
        assert fields(inputs) == expected
    assert fields(*rows) == fields(*frame.to_dict("records")) == expected


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("office", ["007", "120", "15"]),
        ("contact", ["+79161234567", "+12025550143"]),
        ("contact", ["89161234567", "89031112233"]),
        ("Phone number", ["2025550143"]),
        ("reply", ["570306133677760513", "12"]),
        ("user_id", ["1500000001", "12"]),
        ("build", ["1.2.10", "1.3.11"]),
        ("country", ["NA", "ZA"]),
        ("party", ["none"]),
        ("author", ["[deleted]"]),
        ("cost", ["$5", "€7"]),
        ("who", ["May", "April"]),
    ],
)
def test_what_only_looks_like_a_number_or_a_date_stays_text(name, cells):
    assert same(column(cells, name), cells)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("salary_month", [45385], [45385]),
        ("Дата отзыва", [45385], [Date("2024-04-03")]),
        ("date", [20240403], [Date("2024-04-03")]),
        ("year", [1999, 2004], [1999, 2004]),
        ("time", [45385], [45385]),
        ("time", [1712102400], [Date("2024-04-03")]),
        ("created_by", [45385], [45385]),
        ("views", [1712102400], [1712102400]),
        ("issue", ["June 2022", "сент. 2021"], [Date("2022-06"), Date("2021-09")]),
        ("sent", ["Wed, 3 Apr 2024 10:15:00 +0300 (MSK)"], [Date("2024-04-03T10:15:00+03:00")]),
        ("seen", ["03.04.24"], [Date("2024-04-03")]),
        ("share", ["12%", "7,5 %", "５%"], [0.12, 0.075, 0.05]),
        ("tickers", ["['ARVL', 'SBER']", "[]", '["O\'KEY"]'], [["ARVL", "SBER"], None, ["O'KEY"]]),
    ],
)
def test_a_column_is_typed_by_its_name_and_its_cells(name, cells, expected):
    assert same(column(cells, name), expected)


def test_unix_time_under_any_name_is_known_by_its_range(capsys):
    assert column([1712102400 + 86_400 * n for n in range(5)], "x")[-1] == "2024-04-07"
    assert "is read as Unix time" in capsys.readouterr().err


def test_day_and_month_are_never_guessed(capsys):
    cells = ["03/04/2024", "05/06/2024"]
    assert same(column(cells, "date"), cells)
    said = capsys.readouterr().err
    assert 'a.csv:2: date "03/04/2024" may be 2024-04-03 or 2024-03-04' in said
    assert "--date-order" in said
    assert column(cells, "date", date_order="mdy") == ["2024-03-04", "2024-05-06"]
    assert column(cells, "date", date_order="dmy") == ["2024-04-03", "2024-06-05"]
    assert column([*cells] * 200 + ["12/25/2024"], "date")[0] == "2024-03-04"
    assert not capsys.readouterr().err
    assert column([*cells, "12/25/2024", "25/12/2024"], "date")[0] == cells[0]


def test_dates_in_doubt_do_not_make_text_of_another_file_s_dates():
    found = fields(table(Date=["03/04/2024"]), table(file="b.csv", date=["2024-01-02"]))
    assert found == [{"Date_text": "03/04/2024"}, {"Date": "2024-01-02"}]


@pytest.mark.parametrize(
    ("cell", "delimiter", "likely", "mark", "other"),
    [
        ("1.234", ",", 1.234, "comma", 1234),
        ("1,234", ",", 1234, "comma", 1.234),
        ("1,234", ";", 1.234, "point", 1234),
    ],
)
def test_a_number_in_doubt_is_named(capsys, cell, delimiter, likely, mark, other):
    assert column([cell], delimiter=delimiter) == [likely]
    said = capsys.readouterr().err
    assert f'a.csv:2: value "{cell}" is read as {likely}' in said
    assert f"--decimal-mark {mark}" in said
    assert column([cell], delimiter=delimiter, decimal_mark=mark) == [other]
    assert not capsys.readouterr().err


def test_other_numbers_settle_the_doubt(capsys):
    assert fields(table(";", a=["1.234"], b=["4,5"])) == [{"a": 1234, "b": 4.5}]
    assert fields(jsonl("a.jsonl", {"text": TEXT, "a": 1.234})) == [{"a": 1.234}]
    assert not capsys.readouterr().err
    assert fields(table(a=["1.234"], pages=["4,5"]))[0]["a"] == 1.234


def test_a_few_stray_cells_are_kept_aside_and_many_make_the_column_text(capsys):
    assert fields(table(stars=[5] * 19 + ["five"]))[-2:] == [{"stars": 5}, {"stars_text": "five"}]
    assert 'a.csv:21: stars "five" is not a number' in capsys.readouterr().err
    assert column([1, 2, "3+"]) == ["1", "2", "3+"]
    assert '"3+" is not a number, as most are' in capsys.readouterr().err


def test_nested_objects_have_dotted_names():
    post = {"body": TEXT, "tags": ["a", "b"], "links": [{"url": "x"}, {"url": "y"}]}
    path = jsonl("a.jsonl", {"id": 1, "post": post, "user": {"name": "Ann", "age": 30}})
    assert fields(path, text_column="post.body") == [
        {"post.tags": ["a", "b"], "post.links.url": ["x", "y"], "user.name": "Ann", "user.age": 30}
    ]


def test_values_from_python_and_equal_values_are_shared():
    record = {"text": TEXT, "day": date(2024, 4, 3), "tags": np.array(["a"]), "n": np.int64(3)}
    first, second = fields(record, record | {"gone": pd.NaT})
    assert first == second == {"day": "2024-04-03", "tags": ["a"], "n": 3}
    assert first["day"] is second["day"]


def test_the_label_and_id_columns_are_fields_too():
    path = write("a.csv", f"id,url,rating,note,note,text\n1,u,4,a,b,{TEXT}\n")
    assert fields(path, id_column="url", label_column="rating") == [
        {"id_given": 1, "url": "u", "rating": 4, "note": "a", "note 2": "b"}
    ]


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ("date>=03.04.2024", [1, 2]),
        ("date=июнь 2022", [0]),
        ("date=April 3, 2024", [1]),
        ("date=06.2022,25/04/2024", [0, 2]),
        ("date>=2024-04-25T00:00", [2]),
        ("date=2024-04-03T07:00:00Z", [1]),
    ],
)
def test_a_condition_takes_a_date_as_people_write_it(condition, met):
    dates = [*map(Date, ["2022-06-13", "2024-04-03T10:00:00+03:00", "2024-04-25"])]
    (parsed,) = conditions(condition)
    assert np.flatnonzero(parsed.met_by(Field.of("date", dates, np.arange(3)), 3)).tolist() == met


def test_a_typed_date_in_doubt_is_refused():
    with pytest.raises(UsageError, match="may be 2024-04-03 or 2024-03-04"):
        read_date("03/04/2024")


def test_a_data_frame_gives_its_fields():
    row = {"title": "Flood", "body": TEXT, "date": datetime(2024, 4, 3), "x": 1.234, "tags": ["a"]}
    assert fields(*inputs_of(pd.DataFrame([row]), Source())) == [
        {"title": "Flood", "date": "2024-04-03", "x": 1.234, "tags": ["a"]}
    ]
