"""Negation, and the tone of texts, terms and selections."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import TextmineError, UsageError
from textmine.pipeline import corpus
from textmine.plugins.tone import scoring
from textmine.plugins.tone.tokens import Tokens
from textmine.plugins.tone.trie import Trie
from textmine.toolkit.arrays import bounds_of, encode

from .conftest import jsonl, write

REVIEWS = [
    ("Aria", "2024-01-10", "The breakfast was wonderful. The wifi kept dropping, which was awful."),
    ("Aria", "2024-02-10", "We loved the breakfast and the friendly staff!"),
    ("Aria", "2024-02-12", "We stayed for two nights in March."),
    ("Birch", "2024-01-20", "The breakfast was cold and disgusting. Never again."),
    ("Birch", "2024-04-02", "The wifi did not work, and the staff were rude to us."),
    ("Birch", "2024-04-03", "Завтрак невкусный, персонал хамит. Не рекомендую."),
]


@pytest.fixture(scope="module")
def hotels(tmp_path_factory):
    records = [
        {"id": f"r{number}", "hotel": hotel, "date": date, "text": text}
        for number, (hotel, date, text) in enumerate(REVIEWS)
    ]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("hotels") / "w", workers=1)


def negated(language, *sentences):
    tokens = [token for sentence in sentences for token in sentence]
    scope = language.negation.scope(*encode(tokens), bounds_of([*map(len, sentences)]))
    return [token for token, inside in zip(tokens, scope) if inside]


@pytest.mark.parametrize(
    ("lang", "text", "scope"),
    [
        ("en", "It is n't very good , I think", "very good"),
        ("en", "Not cheap but tasty", "cheap"),
        ("en", "not only cheap", ""),
        ("en", "far from perfect", "perfect"),
        ("ru", "Не рекомендую . Не удобно , не выгодно", "рекомендую удобно выгодно"),
        ("ru", "Быстро , претензий нет", "претензий"),
        ("ru", "жаль нет банкоматов", "банкоматов"),
        ("sr", "nije dobro", ""),
    ],
)
def test_a_negator_governs_the_rest_of_its_clause(base, lang, text, scope):
    assert negated(base.language(lang), text.split()) == scope.split()


@given(
    st.lists(
        st.lists(st.sampled_from(["не", "нет", "было", "только", "но", ",", "банк", "никаких"]))
    )
)
def test_no_scope_crosses_a_sentence(base, sentences):
    russian = base.language("ru")
    apart = [token for sentence in sentences for token in negated(russian, sentence)]
    assert negated(russian, *sentences) == apart


@given(
    st.sets(st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(" ".join), min_size=1),
    st.lists(st.sampled_from("abcd"), max_size=12),
)
def test_the_trie_finds_the_longest_expression_at_a_place(expressions, words):
    listed = sorted({*expressions, "x y"})
    trie = Trie(Trie.pack({expression: row for row, expression in enumerate(listed)}))
    numbers = np.array([trie.words.get(word, 0) for word in words], np.int32)
    found = trie.find(0 * numbers, numbers, np.arange(len(words) + 1) == len(words))
    expected, covered = [], 0
    for start in range(len(words)):
        stops = [n for n in range(start, len(words) + 1) if " ".join(words[start:n]) in listed]
        if stops and start >= covered:
            expected.append((start, stops[-1], listed.index(" ".join(words[start : stops[-1]]))))
        covered = max([covered, *stops])
    assert list(zip(*found)) == expected


@pytest.mark.parametrize(
    ("text", "tone"),
    [
        ("The soup was good.", "positive"),
        ("The soup wasn't very good.", "negative"),
        ("We had no problems with the boat.", "positive"),
        ("The design is beautiful, but the motor is bad.", "negative"),
        ("The motor is bad, but the design is beautiful.", "positive"),
        ("Although the bed was uncomfortable, the stay was lovely.", "positive"),
        ("It would be wonderful if the lamp had a timer.", "neutral"),
        ("The sauce is too sweet.", "negative"),
        ("I can't wait to enjoy it", "positive"),
        ("What a waste of my time", "negative"),
        ("Absolutely Terrible Service", "negative"),
        ("soooo goooood", "positive"),
        ("That was my trip #neveragain", "negative"),
        ("my new job 😡😡", "negative"),
        ("The bank said that its profit fell by 3 percent in May.", "neutral"),
        ("He was taken to a hospital in Great Yarmouth.", "neutral"),
        ("I am a gay Muslim immigrant.", "neutral"),
        ("Не рекомендую. Не удобно, не выгодно, не быстро.", "negative"),
        ("Претензий нет.", "positive"),
        ("Хуже не бывает.", "negative"),
        ("Хотелось бы поблагодарить мастера.", "positive"),
        ("Ужасно вкусно!", "positive"),
        ("Не сказал бы, что обслуживание хорошее.", "negative"),
        ("Никогда не видел такого хамства.", "negative"),
        ("Красиво, но невкусно.", "negative"),
        ("Было бы отлично добавить таймер.", "neutral"),
        ("Качество оставляет желать лучшего.", "negative"),
        ("Вот и выходные)))", "positive"),
        ("Вот и понедельник((", "negative"),
        ("Мы взяли чай (зелёный) и: 1) хлеб, 2) сыр.", "neutral"),
        ("Суд в Москве рассмотрит жалобу компании в мае.", "neutral"),
        ("Мой сосед — таджик.", "neutral"),
    ],
)
def test_a_text_has_a_tone_with_no_workspace(base, text, tone):
    (found,) = base.tone(text=text)
    assert found.tone == tone


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["not", "good", "very", "but", "if", "the", "1", "(", ")", "?", ".", "😡"]
            ),
            max_size=6,
        )
    )
)
def test_a_text_scores_the_same_among_others(base, texts):
    def scores(texts):
        forms, types = encode(word for text in texts for word in text)
        bounds = bounds_of([*map(len, texts)])
        tokens = Tokens(forms, forms, types, np.unique(bounds), bounds)
        scorer = scoring.Scorer(tokens, base.language("en"))
        return [score for cues in scorer for score in cues.document_scores()]

    assert scores(texts) == pytest.approx([scores([text])[0] for text in texts])


def test_an_intensifier_strengthens_and_a_downtoner_weakens(base):
    texts = [{"text": f"I found it {word} rude."} for word in ("extremely", "", "slightly")]
    strong, plain, weak = (found.score for found in base.tone(texts))
    assert -1 < strong < plain < weak < 0


def test_each_document_gets_a_line_with_the_words_that_decided_it(shell):
    texts = "It isn't comfortable. The view is superb.", "", "👎", "Το φαγητό ήταν πολύ καλό."
    path = jsonl("texts.jsonl", *({"id": n, "text": text} for n, text in enumerate(texts)))
    mixed, blank, emoji, greek = shell("tone", path, "--sentences", "--json", "--workers", 1).lines
    assert [(s["start"], s["tone"], s["because"]) for s in mixed["sentences"]] == [
        (0, "negative", ["isn't comfortable"]),
        (22, "positive", ["superb"]),
    ]
    assert (blank["tone"], blank["score"]) == ("neutral", 0)
    assert (emoji["tone"], emoji["because"]) == ("negative", ["👎"])
    assert (greek["id"], greek["tone"], greek["score"]) == ("3", None, None)


def test_a_build_gives_the_fields_that_the_texts_have_alone(hotels, base, monkeypatch):
    assert hotels.count(where="tone=negative", by="hotel").rows[0].group == "Birch"
    means = {row.group: row.mean for row in hotels.count(by="id", mean="tone_score").rows}
    monkeypatch.setattr(scoring, "_TOKENS_AT_ONCE", 15)
    alone = [found.score for found in base.tone([{"text": text} for *_, text in REVIEWS])]
    assert [means[f"r{n}"] for n in range(len(REVIEWS))] == pytest.approx(alone, abs=1e-3)
    assert [found.score for found in hotels.tone("r3", "r5")] == pytest.approx(alone[3::2])
    assert (
        len(hotels.built.tone("en").sentences) == len(hotels.built.index("en").sentence_bounds) - 1
    )


def test_added_documents_are_scored_alone_and_appended(hotels, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 0)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 0.9)
    grown = textmine.open(shutil.copytree(hotels.path, "grown"))
    grown.build({"id": "new", "text": "The sauna is on the roof. We loved it."}, workers=1)
    before, after = hotels.built.tone("en"), grown.built.tone("en")
    assert after.sentences[:-2].tolist() == before.sentences.tolist()
    assert [*map(after.name, after.sentences[-2:])] == ["neutral", "positive"]
    assert after.documents[-1] == pytest.approx(grown.tone("new")[0].score)


def test_a_term_has_the_tone_of_its_sentences(hotels):
    found = hotels.tone(term="breakfast", by="hotel")
    assert [(row.group, row.tone, row.negative, row.positive) for row in found.rows] == [
        ("Birch", "negative", 1, 0),
        ("Aria", "positive", 0, 2),
    ]
    (worst,) = found.most_negative
    assert REVIEWS[3][2][worst.start : worst.end] == "The breakfast was cold and disgusting."
    assert REVIEWS[3][2][slice(*worst.marks[0])] == "breakfast"
    assert hotels.tone(term="wifi", where="hotel=Aria").tone == "negative"


def test_a_selection_has_a_tone_over_time(hotels, shell):
    rows = hotels.tone(by="month").rows
    assert [(row.documents, row.tone) for row in rows[1:]] == [
        (2, "positive"),
        (0, None),
        (2, "negative"),
    ]
    shown = shell("tone", "-w", hotels.path, "--by", "month", "--where", "hotel=Birch").out
    assert "hotel=Birch: negative" in shown and "персонал хамит" in shown


def test_what_cannot_apply_is_refused(hotels):
    for wrong in (
        {"text": "Good.", "by": "hotel"},
        {"text": "Good.", "term": "wifi"},
        {"text": "Good.", "lang": "sr"},
        {"sentences": True},
        {"lines": True},
    ):
        with pytest.raises(UsageError):
            hotels.tone(**wrong)
    with pytest.raises(TextmineError, match='no document mentions "sauna"'):
        hotels.tone(term="sauna")
    with pytest.raises(TextmineError, match='no file or document "wifi"'):
        hotels.tone("wifi")
    assert hotels.tone(str(write("r3", "Lovely!")))[0].tone == "positive"


def test_an_older_workspace_gets_its_tone_in_memory():
    shutil.unpack_archive(Path(__file__).with_name("workspaces") / "format-1.zip", "old")
    assert textmine.open("old").tone().rows[0].documents == 12


def test_the_bot_is_asked_in_plain_words(hotels):
    bot = textmine.Bot(hotels)
    for number, (question, line) in enumerate(
        {
            "how do people feel about the wifi?": "/tone --term wifi",
            "what is the tone by hotel?": "/tone --by hotel",
            "which hotel has the best tone?": "/tone --by hotel",
            "what do customers complain about?": "/keywords --where tone=negative",
            "tone: not bad": '/tone --text "not bad"',
            "как относятся к завтраку?": "/tone --term завтраку",
            "какая тональность по месяцам?": "/tone --by month",
            "на что жалуются?": "/keywords --where tone=negative",
        }.items()
    ):
        assert bot.reply(question, number).line == line
