"""`count` and `concordance`, on made-up tables and on the news."""

import random
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.errors import UsageError

TEXTS = {
    "a": ("2020-01-05", "Terror spread. The terrorists fled, and anti-terrorism units followed."),
    "b": ("2020-01-20", "Health care is dear. They want health, care and rest."),
    "c": (
        "2020-04-02",
        "Farmers in Mexico sell beans to New Mexico. Mexico's terrorist was caught.",
    ),
    "d": ("2020-04-09", "Angela Merkel came to Paris. Merkel scored a late goal. We don't mind 👍"),
    "e": (
        None,
        "The goal was clear. He scored twice. Terrorism is old, by 1,500 years. Stand BY me."
        " Plan C costs $7 for 7 days #fail",
    ),
}
SENTENCES = ["The cat sleeps.", "Two cats saw a dog.", "Dogs bark at night.", "It rains all day."]


def build(factory, records):
    return textmine.build(records, workspace=factory.mktemp("count") / "workspace")


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    records = [{"id": id, "date": date, "text": text} for id, (date, text) in TEXTS.items()]
    records[1]["title"] = "Dear doctors"
    long = "The rain fell on the hills all night. " * 45 + "A wolf howled at the moon. " * 5
    return build(tmp_path_factory, [*records, {"id": "long", "text": long}])


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    draw = random.Random(0)
    records = [
        {
            "id": str(number),
            "text": " ".join(draw.choices(SENTENCES, k=draw.randint(2, 5))),
            "shop": draw.choice(["north", "south", "west", None]),
            "stars": draw.choice([1, 2, 3, 4, 5, None]),
            "date": f"{draw.randint(2019, 2020)}-0{draw.choice([1, 2, 7])}-{draw.randint(10, 28)}",
        }
        for number in range(80)
    ]
    frame = pd.DataFrame(records)
    frame["year"], frame["month"] = frame.date.str[:4].astype(int), frame.date.str[:7]
    frame["words"] = frame.text.str.split().str.len()
    return build(tmp_path_factory, records), frame


CONDITIONS = {
    "shop=north,west": lambda f: f.shop.isin(["north", "west"]),
    "shop!=south": lambda f: f.shop != "south",
    "stars>=3": lambda f: f.stars >= 3,
    "year=2020": lambda f: f.year == 2020,
    "date<2020-02": lambda f: f.date < "2020-02",
    "words>10": lambda f: f.words > 10,
    "mentions=rain": lambda f: f.text.str.contains("rains"),
}
PATTERNS = {None: None, "cat": r"cat", "dog*": r"[Dd]og", "saw a dog": r"saw a dog"}


@given(
    where=st.lists(st.sampled_from(list(CONDITIONS)), max_size=3, unique=True),
    by=st.sampled_from([None, "shop", "stars", "year", "month"]),
    term=st.sampled_from(list(PATTERNS)),
)
def test_counts_and_means_are_those_of_pandas(table, where, by, term):
    workspace, frame = table
    for condition in where:
        frame = frame[CONDITIONS[condition](frame)]
    frame = frame.assign(hits=frame.text.str.count(PATTERNS[term]) if term else 1, whole=None)
    rows = workspace.count(*[term] * bool(term), where=where, by=by, mean="stars").rows
    groups = frame.groupby(by or "whole", dropna=False)
    expected = {None if pd.isna(name) else name: part for name, part in groups}
    assert {row.group for row in rows if row.of} == set(expected)
    for row in rows:
        part = expected.get(row.group, frame[:0])
        held = part[part.hits > 0]
        assert (row.documents, row.of, row.words) == (len(held), len(part), part.words.sum())
        assert row.mean == (pytest.approx(held.stars.mean()) if held.stars.any() else None)
        if term:
            assert row.mentions == part.hits.sum()
            assert row.per_million == pytest.approx(1e6 * row.mentions / max(row.words, 1))


def test_all_documents_and_words_are_those_of_status(samples, shell):
    status = samples.status()
    (row,) = shell("count", "-w", samples.path, "--json").json["rows"]
    assert row["documents"] == status.documents
    assert [row[key] for key in ("group", "term", "mentions", "per_million", "mean")] == [None] * 5
    words = {row.group: row.words for row in samples.count(by="lang").rows}
    assert words == {lang: details["words"] for lang, details in status.details.items()}


def test_by_time_empty_periods_are_zero_and_the_ends_are_named(dated, shell):
    found = dated.count("terror*", by="month")
    assert [(row.group, row.mentions) for row in found.rows] == [
        *zip(["2020-01", "2020-02", "2020-03", "2020-04", None], [3, 0, 0, 1, 1])
    ]
    said = shell("count", "terror*", "--by", "month", "-w", dated.path).out
    assert "█" in said and "╵2020-01" in said
    assert "5 mentions in 3 documents; first 2020-01-05 (a), last 2020-04-02 (c)" in said


@pytest.mark.parametrize("by", ["month", "id"])
def test_the_chart_goes_to_a_file(dated, by):
    dated.count("terror*", "goal", by=by, out="chart.svg")
    drawn = Path("chart.svg").read_text()
    assert f"mentions per million words by {by}" in drawn and "terror*" in drawn


def test_in_one_document_it_shows_where_the_term_stands(dated, shell):
    (wolf,) = dated.count("wolves", where="id=long").totals
    assert sum(wolf.dispersion) == sum(wolf.dispersion[-2:]) == 5
    assert (
        "through the document" in shell("count", "wolf", "--where", "id=long", "-w", dated.path).out
    )


def test_top_keeps_the_largest_groups(table):
    workspace, frame = table
    (row,) = workspace.count(by="shop", top=1).rows
    assert row.documents == frame.shop.value_counts(dropna=False).max()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mean": "date"}, "date is a date field"),
        ({"out": "chart.png"}, "makes no chart"),
        ({"term": "*"}, "not a word, name or phrase"),
    ],
)
def test_what_cannot_apply_is_refused(dated, options, cause):
    with pytest.raises(UsageError, match=cause):
        dated.count(**options)


def test_a_misspelt_term_counts_zero_and_says_why(dated, shell):
    run = shell("count", "terorism", "-w", dated.path, "--json")
    assert run.json["rows"][0]["mentions"] == 0 and "did you mean terrorism" in run.err


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("terrorists", ["terrorists", "terrorist"]),
        ("*ism", ["terrorism", "Terrorism"]),
        ("health care", ["Health care"]),
        ("health, care", ["Health care", "health, care"]),
        ("scored a * goal", ["scored a late goal"]),
        ("score … goal", ["scored a late goal"]),
        ("Merkel", ["Angela Merkel", "Merkel"]),
        ("Angela Merkel", ["Angela Merkel", "Merkel"]),
        ("Mexico", ["Mexico", "Mexico", "Mexico"]),
        ("by", ["by", "BY"]),
        ("500", []),
        ("$7", ["$7"]),
        ("C++", []),
        ("#*", ["#fail"]),
        ("1,500", ["1,500"]),
        ("don't", ["don't"]),
        ("👍", ["👍"]),
        ("clear he", []),
    ],
)
def test_what_a_query_finds(dated, query, found):
    assert [line.text.removeprefix("anti-") for line in dated.concordance(query).lines] == found


def test_a_name_says_which_twin_it_left_out(shell):
    textmine.build({"text": "They flew to Turkey. In Turkey they ate a turkey."})
    assert "not counted: turkey 1" in shell("count", "Turkey").out


def test_an_acronym_is_no_form_of_a_function_word(news):
    assert {line.text for line in news.concordance("US", top=500).lines}.isdisjoint({"us", "we"})
    assert "US" not in {line.text for line in news.concordance("us", top=500).lines}


def test_no_common_word_loses_its_uses_to_another_term(news):
    index = news.built.index("en")
    forms = Counter(index.forms[type].lower() for type in index.types)
    space = news.built.space("en")
    for word, uses in forms.most_common(300):
        if word.isalpha() and not space.twins(word):
            found = index.find(word)
            assert len(found) + sum(found.others.values()) >= uses, word


def test_a_concordance_has_a_total_and_is_aligned(dated, shell):
    said = shell("concordance", "terror*", "--top", 4, "-w", dated.path).out.splitlines()
    assert said[0] == "terror*: 5 mentions in 3 documents"
    assert said[1].index("Terror") == said[2].index("terrorists") == said[4].index("terrorist")
    assert [line[0] for line in said[1:5]] == [*"aaac"] and "there are more" in said[5]
    assert "\nDear doctors " in shell("concordance", "rest", "-w", dated.path).out


def test_a_concordance_takes_a_selection_and_groups(dated):
    assert dated.concordance("terror*", where="month=2020-04").total == 1
    groups = dated.concordance("terror*", by="month", top=2).groups
    assert [(g.group, g.result.total, [line.id for line in g.result.lines]) for g in groups] == [
        ("2020-01", 3, ["a", "a"]),
        ("2020-04", 1, ["c"]),
        (None, 1, ["e"]),
    ]


def test_a_wildcard_finds_what_a_regular_expression_does(news):
    texts = " ".join(news.built.corpus("en").texts())
    assert news.concordance("terror*").total == len(re.findall(r"(?i)\bterror", texts)) > 50


def test_count_concordance_and_where_agree_about_names(news):
    for entity in news.entities(top=40).entities:
        (row,), lines = news.count(entity.name).rows, news.concordance(entity.name, top=1)
        (selected,) = news.count(where={"mentions": entity.name}).rows
        assert row.mentions == lines.total > 0
        assert row.documents == lines.documents == selected.documents


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("how many times is the storm mentioned?", "/count storm"),
        ("how many documents mention floods by label?", "/count floods --by label"),
        ("how many documents are in each label?", "/count --by label"),
        ("what is the average words per label?", "/count --by label --mean words"),
        ("сколько раз упоминается мороз?", "/count мороз"),
        ("в скольких документах встречается нефть?", "/count нефть"),
    ],
)
def test_the_bot_understands(bot, line, understood):
    reply = bot.reply(line)
    assert sorted(reply.understood.split()) == sorted(understood.split()) and reply.result.rows


def test_more_turns_the_page_of_a_concordance(news):
    bot = textmine.Bot(news)
    bot.reply("/concordance police")
    assert bot.reply("more").result.lines == news.concordance("police", top=20).lines[10:]
