"""The frequency list, keywords and word sketches."""

import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import language_data
from textmine.artifacts.index import Frequencies
from textmine.plugins.questions.statistics import keyness, patterns
from textmine.plugins.questions.statistics.collocates import log_dice
from textmine.plugins.questions.statistics.own_names import is_called
from textmine.toolkit.arrays import bounds_of

REVIEWS = {
    "Lufthansa": [
        "Lufthansa lost my luggage in Frankfurt.",
        "My luggage arrived late, and the seat on Lufthansa was narrow.",
        "The crew was kind, but Lufthansa damaged the luggage.",
        "I waited three days for the luggage that I gave to Lufthansa.",
        "The zebra ate a pretzel. " * 200,
        *["Win a free voucher with this coupon today."] * 30,
    ],
    "Qantas": [
        "The coffee was cold and the seat was narrow.",
        "They served bitter coffee in New York.",
        "The crew spilt hot and bitter coffee on my seat.",
        "I drank a cup of coffee. Strong winds delayed the plane.",
        "The coffee was served in a paper cup, and the crew was kind.",
    ],
}
TALE = (
    "Она медленно опустила тёмные глаза. Его большие и тёмные глаза блестели. "
    "Он посмотрел в глаза матери. Потом старик открыл глаза. Небо было тёмным. Глаза устали."
)


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    records = [
        {"id": f"{airline}-{n}", "text": text, "airline": airline, "date": f"2024-0{month}-09"}
        for month, (airline, texts) in zip((5, 3), REVIEWS.items())
        for n, text in enumerate(texts)
    ]
    path = tmp_path_factory.mktemp("reviews") / "workspace"
    return textmine.build([*records, {"id": "tale", "text": TALE}], workspace=path, workers=1)


def terms(listing):
    return [word.term for word in listing.words]


def sketch(result):
    return {group.group: {w.phrase: w.count for w in group.words} for group in result.groups}


@pytest.mark.parametrize("where", [(), "label=sport", "lang=ru"])
@pytest.mark.parametrize("options", [{}, {"function_words": True}, {"type": "place"}])
def test_the_frequency_list_agrees_with_count(samples, where, options):
    words = samples.frequent(where=where, top=25, **options).words
    assert words == sorted(words, key=lambda word: -word.count)
    for word in words:
        counted = samples.count(word.term, where=where)
        if counted.totals[0].translations and "type" not in options:
            # The list has each language's words apart.
            added = sum(counted.totals[0].translations.values())
            assert word.count == counted.totals[0].mentions - added
            continue
        (row,) = counted.rows
        assert (word.count, word.documents) == (row.mentions, row.documents)
        assert word.per_million == pytest.approx(row.per_million)


def test_a_short_list_is_the_start_of_the_whole_one(samples):
    whole = terms(samples.frequent(lang="en", top=100_000))
    assert len({*map(str.lower, whole)}) == len(whole) > 500
    assert terms(samples.frequent(lang="en", top=30)) == whole[:30]


def test_a_spelling_that_stands_for_another_word_is_not_listed_beside_it(tmp_path):
    text = "The flight was late. " * 9 + "My flight- the last one- was full."
    workspace = textmine.build([{"text": text}], workspace=tmp_path / "flights", workers=1)
    assert [term for term in terms(workspace.frequent()) if "flight" in term] == ["flight"]


def test_function_words_are_listed_on_request(reviews):
    assert terms(reviews.frequent(where="airline=Qantas", top=1)) == ["coffee"]
    assert terms(reviews.frequent(where="airline=Qantas", top=1, function_words=True)) == ["the"]


def test_the_frequency_list_by_part_of_speech_type_and_group(reviews):
    (word,) = reviews.frequent(where="airline=Qantas", pos="adjectives", top=1).words
    assert (word.term, word.count, word.documents) == ("bitter", 2, 2)
    assert terms(reviews.frequent(type="PLACE")) == ["Frankfurt", "New York"]
    groups = reviews.frequent(by="airline", pos="NOUN", top=1).groups
    assert [terms(group.result) for group in groups] == [["pretzel"], ["coffee"], ["глаз"]]


def test_neither_a_long_document_nor_a_repeated_one_speaks_for_its_group(reviews):
    lufthansa, qantas = reviews.keywords(by="airline", top=100).groups
    assert (terms(lufthansa)[0], terms(qantas)[0]) == ("luggage", "coffee")
    assert not {"zebra", "voucher"} & {*terms(lufthansa)}
    word = lufthansa.words[0]
    assert (word.count, word.documents, word.rest_count) == (4, 4, 0)


def test_a_group_s_own_name_is_set_apart(reviews):
    (group,) = reviews.keywords(where="airline=lufthansa").groups
    assert group.own_names == ["Lufthansa"]
    assert terms(group)[0] == "luggage"


@pytest.mark.parametrize(
    ("value", "own", "other"),
    [
        ("US Airways", "USAirways", "Charlotte"),
        ("Southwest", "SW", "SFO"),
        ("tinkoff-bank", "Тинькофф", "Банк России"),
        ("Barack Obama", "Obama", "Baghdad"),
    ],
)
def test_what_counts_as_a_group_s_own_name(value, own, other):
    assert is_called(value, own)
    assert not is_called(value, other)


def test_keywords_by_month_come_in_order_of_time(reviews, shell):
    groups = shell("keywords", "--by", "month", "-w", reviews.path, "--json").json["groups"]
    found = [(group["group"], {word["term"] for word in group["words"]}) for group in groups]
    assert [month for month, _ in found] == ["2024-03", "2024-05"]
    assert "coffee" in found[0][1] and {"luggage", "Lufthansa"} <= found[1][1]


def test_a_whole_corpus_is_set_against_general_language(reviews):
    found = reviews.keywords(lang="en", pos="noun")
    assert found.against == "general language"
    assert set(terms(found.groups[0])[:2]) == {"luggage", "coffee"}
    assert 1 < found.groups[0].words[0].rest_per_million < 1000


def test_an_english_word_sketch(reviews):
    found = sketch(reviews.collocates("coffee"))
    assert found["adjectives"] == {"bitter": 2, "hot": 1}
    assert found["verbs with it as object"]["serve"] == 2
    assert found["is said to be"] == {"cold": 1}
    assert found["nouns it depends on"] == {"cup of": 1}
    assert found["prepositional dependents"] == {"in New York": 1, "on seat": 1}
    assert sketch(reviews.collocates("bitter"))["nouns it modifies"] == {"coffee": 2}


def test_a_russian_word_sketch_goes_by_case(reviews):
    found = sketch(reviews.collocates("глаза"))
    assert found["adjectives"] == {"тёмный": 2, "большой": 1}
    assert found["verbs with it as object"] == {"опустить": 1, "открыть": 1}
    assert found["verbs it depends on"] == {"посмотреть в": 1}
    assert found["genitive dependents"] == {"мать": 1}
    assert sketch(reviews.collocates("открыть")) == {
        "objects": {"глаз": 1},
        "subjects": {"старик": 1},
    }


def test_a_collocate_has_its_log_dice_and_an_example(reviews):
    found = reviews.collocates("глаза", pos="adjective")
    dark = found.groups[0].words[0]
    assert (found.mentions, dark.count, dark.frequency) == (5, 2, 3)
    assert dark.score == pytest.approx(14 + math.log2(2 * 2 / (5 + 3)))
    example = dark.example
    assert (example.id, TALE[example.start : example.end]) == ("tale", "тёмные глаза")
    assert example.sentence == "Его большие и тёмные глаза блестели."
    assert TALE[example.sentence_start :].startswith(example.sentence)


def test_collocates_keep_to_the_selection(reviews):
    found = sketch(reviews.collocates("coffee", where="id=Qantas-1", pos="adjective"))
    assert found == {"adjectives": {"bitter": 1}}
    groups = reviews.collocates("luggage", by="airline").groups
    assert [bool(group.error) for group in groups] == [False, True, True]


def test_a_language_with_no_tagger_gets_the_words_on_each_side(tmp_path):
    text = "Beli grad leži na reci. Beli grad ima tvrđavu."
    serbian = textmine.build([{"text": text}], workspace=tmp_path / "sr", lang="sr", workers=1)
    assert [*sketch(serbian.collocates("grad"))["words before it"].values()] == [2]
    with pytest.raises(textmine.TextmineError, match="not tagged"):
        serbian.frequent(pos="noun")


@pytest.mark.parametrize("path", sorted(Path(patterns.__file__).parent.glob("relations*.toml")))
def test_a_grammar_names_only_its_own_classes(path):
    data = language_data(path)
    used = " ".join(pattern for relation in data["relations"] for pattern in relation["patterns"])
    used += " ".join(f" {choice}" for choices in data["classes"].values() for choice in choices)
    names = set(re.findall(r"[a-z_]+", re.sub(r"'\S*'|<\S*>", "", used)))
    assert names - {"word", "stop", "edge", "handle"} == set(data["classes"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frequent --pos nuon", "the choices are noun"),
        ("frequent --type DATE", "entities --type"),
        ("frequent --pos noun --type ORG", "cannot be combined"),
        ("keywords --pos pronoun", "no keyword is a pronoun"),
        ("keywords --by airlin", "airline"),
        ("collocates cofffee", "did you mean coffee"),
        ("collocates giraffe", 'no document mentions "giraffe"'),
        ("collocates luggage --where airline=Qantas", "others do"),
    ],
)
def test_what_cannot_be_answered_is_refused(reviews, shell, line, cause):
    run = shell(*line.split(), "-w", reviews.path)
    assert run.code and cause in run.err


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("what are the most frequent words?", "/frequent"),
        ("самые частые глаголы", "/frequent --pos verb"),
        ("what is typical of each airline?", "/keywords --by airline"),
        ("ключевые слова по месяцам", "/keywords --by month"),
        ("which adjectives go with coffee?", "/collocates coffee --pos adjective"),
        ("с чем сочетается слово глаза?", "/collocates глаза"),
    ],
)
def test_the_bot_takes_plain_questions(reviews, question, line):
    reply = textmine.Bot(reviews).reply(question)
    assert (reply.understood, reply.error) == (line, None)


@st.composite
def corpora(draw):
    """Documents by terms, each document's groups, and the first document with its text."""
    rows = st.lists(st.integers(0, 6), min_size=4, max_size=4)
    texts = draw(st.lists(rows, min_size=2, max_size=12))
    groups = [
        draw(st.sets(st.integers(0, 2), min_size=not n, max_size=2)) for n in range(len(texts))
    ]
    return np.array(texts), groups


def keys_of(matrix, groups, originals=None, top=4):
    documents, rows = np.nonzero(matrix)
    bounds = bounds_of(np.count_nonzero(matrix, axis=1))
    postings = keyness.Postings.of(Frequencies(bounds, rows, matrix[documents, rows], 4))
    members, codes = np.array([(d, g) for d, held in enumerate(groups) for g in held]).T
    originals = np.arange(len(matrix)) if originals is None else np.array(originals)
    found = keyness.keyness(
        postings, matrix.sum(axis=1), originals, members, codes, np.ones(4, bool), top
    )
    return [{-key[1]: key for key in keys} for keys in found]


def textbook(a, in_a, b, in_b):
    if not (a > 1e-6 and in_b > 1e-6 and a / in_a > b / in_b * 1.000001):
        return 0
    expected = np.array([in_a, in_b]) * (a + b) / (in_a + in_b)
    return 2 * sum(n * math.log(n / e) for n, e in zip((a, b), expected) if n)


@given(corpora())
def test_keyness_is_log_likelihood_without_the_strongest_document(corpus):
    matrix, groups = corpus
    sizes = matrix.sum(axis=1) * np.array([*map(bool, groups)])
    median = np.quantile(sizes[sizes > 0], 0.5, method="lower") if sizes.any() else 1
    scaled = matrix * (np.minimum(sizes, median) / sizes.clip(1))[:, None]
    lengths = scaled.sum(axis=1)
    for group, keys in enumerate(keys_of(matrix, groups)):
        ours = np.array([group in held for held in groups])
        for term, counts in enumerate(scaled.T):
            excess = np.where(ours, counts - lengths * counts.sum() / max(lengths.sum(), 1), -99)
            strongest = np.flatnonzero(excess > excess.max() - 1e-9)
            scores = []
            for left_out in strongest if np.count_nonzero(lengths[ours]) > 1 else [-1]:
                kept = ours & (np.arange(len(ours)) != left_out)
                sides = counts[kept], lengths[kept], counts[~ours], lengths[~ours]
                scores.append(textbook(*(side.sum() for side in sides)))
            score = keys[term][0] if term in keys else 0
            assert score in [pytest.approx(each, abs=1e-6) for each in scores]
            if term in keys:
                own, every = matrix[ours, term], matrix[[*map(bool, groups)], term]
                assert keys[term][2:] == (own.sum(), sum(own > 0), every.sum(), sum(every > 0))


@given(corpora(), st.integers(1, 50))
def test_copies_of_a_text_change_no_score(corpus, copies):
    matrix, groups = corpus
    more = np.r_[matrix, matrix[[0] * copies]], groups + groups[:1] * copies
    with_copies = keys_of(*more, [*range(len(matrix)), *[0] * copies])
    for before, after in zip(keys_of(matrix, groups), with_copies):
        assert {term: key[0] for term, key in after.items()} == pytest.approx(
            {term: key[0] for term, key in before.items()}
        )


def test_the_compiled_pass_gives_the_same_keywords(samples, monkeypatch):
    def found():
        groups = samples.keywords(by="label", lang="ru", top=5).groups
        return Counter((g.group, round(w.score, 6)) for g in groups for w in g.words)

    plain = found()
    monkeypatch.setattr(keyness, "_COMPILED_FROM", 0)
    assert plain.total() == 25 and found() == plain


@given(st.integers(1, 999), st.integers(0, 999), st.integers(0, 999), st.integers(2, 99))
def test_log_dice_is_at_most_14_at_any_corpus_size(both, only_a, only_b, times):
    counts = np.array([both, both + only_a, both + only_b])
    assert log_dice(*counts) == pytest.approx(log_dice(*times * counts))
    assert log_dice(*counts) < 14 if only_a or only_b else log_dice(*counts) == 14


def test_a_country_at_war_is_still_a_country(news):
    countries = terms(news.frequent(kind="country", top=8))
    assert {"Afghanistan", "United States", "Australia"} <= set(countries)
    assert "Sydney" in terms(news.frequent(kind="city")) and "Sydney" not in countries
