"""Themes: finding and naming them, the fields `theme` and `repeat`, and users' changes."""

import csv
import shutil
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textmine
from textmine.errors import UsageError
from textmine.plugins.themes import finding
from textmine.plugins.themes.clustering import cluster
from textmine.toolkit.arrays import bounds_of, unit
from textmine.toolkit.minhash import set_keys

# Each text is an opening with an ending, so that none is a copy of another.
SUBJECTS = {
    "bag": (
        [
            "Awful: a lost bag",
            "My lost bag is a disgrace",
            "Another lost bag, terrible",
            "Lost bag",
        ],
        ["and a broken suitcase", "with all my clothes", "at the baggage carousel", "and no tag"],
    ),
    "meal": (
        ["A lovely hot meal", "The hot meal was delicious", "Excellent hot meal", "Tasty hot meal"],
        ["with chicken and rice", "and good wine", "with fresh salad", "and a sweet dessert"],
    ),
    "site": (
        ["The website froze", "An error on the website", "The website crashed", "A slow website"],
        ["at the password page", "in my browser", "after the login", "on the payment screen"],
    ),
}
ADVERT = "Win a gold necklace in our jewellery lottery, says the casino"
ODD = "Glaciers carve granite fjords."


def records():
    for month, (subject, parts) in enumerate(SUBJECTS.items(), 1):
        for number, words in enumerate(product(*parts)):
            date = f"2024-{month + number % 4:02}-01"
            yield {"id": f"{subject}-{number}", "text": " ".join(words) + ".", "date": date}
    yield from ({"id": f"ad-{n}", "text": f"{ADVERT} http://t.co/x{n}"} for n in range(30))
    yield from ({"id": "odd", "text": ODD}, {"id": "empty", "text": "And so it is."})


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    path = tmp_path_factory.mktemp("reviews") / "workspace"
    return textmine.build(list(records()), workspace=path, lang="en")


@pytest.fixture
def own(reviews, tmp_path):
    return textmine.open(shutil.copytree(reviews.path, tmp_path / "copy"))


def members(workspace, **options):
    return {c.name: set(c.documents) for c in workspace.clusters(**options).clusters}


def holding(workspace, id):
    return next(c for c in workspace.clusters().clusters if id in c.documents)


def test_those_to_whom_messages_are_addressed_make_no_themes(tmp_path):
    handles = ["@SkyBlueAir", "@northjet", ".@Fly_Zenith @OrbitAirways"]
    subjects = {
        "food": "soup salad cheese bread pasta chicken dessert sandwich sauce",
        "weather": "rain snow storm fog wind thunder hail blizzard frost",
        "money": "refund fee payment price tax cash invoice debt discount",
    }
    given = [
        {"id": f"{subject}-{n}", "text": f"{handles[n % 3]} what about the {word}?"}
        for subject, words in subjects.items()
        for n, word in enumerate(words.split())
    ]
    workspace = textmine.build(given, workspace=tmp_path / "tweets", lang="en")
    found = members(workspace, count=3).values()
    assert sorted([*{id.partition("-")[0] for id in ids}] for ids in found) == [
        [subject] for subject in sorted(subjects)
    ]


def test_a_theme_has_a_name_a_tone_typical_sentences_and_a_course(reviews):
    bags, meals = holding(reviews, "bag-0"), holding(reviews, "meal-0")
    assert set(bags.documents) == {f"bag-{n}" for n in range(16)}
    assert bags.name.startswith("lost bag") and meals.name.startswith("hot meal")
    assert (bags.tone, meals.tone) == ("negative", "positive")
    assert [*bags.course.values()] == [4, 4, 4, 4, 0, 0] and "2024-06" in bags.course
    for sentence in bags.sentences:
        assert reviews.show(sentence.id).text[sentence.start : sentence.end] == sentence.text
    assert len({sentence.id for sentence in bags.sentences} & set(bags.documents)) == 3


def test_copies_make_no_theme_and_odd_documents_are_left_out(reviews):
    found = reviews.clusters()
    assert len(found.clusters) == 3
    assert set(found.left_out) == {"odd", "empty", *(f"ad-{n}" for n in range(30))}


def test_the_field_is_what_clusters_shows(reviews):
    shown = members(reviews)
    for name, ids in shown.items():
        assert set(reviews.select(f"theme={name}").grouping("id").names) == ids
    reviews.export(out="all.csv")
    with open("all.csv", encoding="utf-8-sig") as file:
        assert all(r["id"] in shown.get(r["theme"], [r["id"]]) for r in csv.DictReader(file))
    counted = {row.group: row.documents for row in reviews.count(by="theme").rows}
    assert counted == {None: 32, **{name: len(ids) for name, ids in shown.items()}}


def test_the_same_seed_gives_the_same_themes(news):
    found = news.clusters().clusters
    assert 5 <= len(found) <= 12
    assert news.clusters(seed=7) == news.clusters(seed=7) != news.clusters(seed=8)
    assert len(news.clusters(count=15).clusters) == 15


def test_documents_outside_the_sample_join_the_nearest_theme(reviews, monkeypatch):
    monkeypatch.setattr(finding, "_SAMPLE", 30)
    found = members(reviews, count=3).values()
    for subject in SUBJECTS:
        assert max(sum(id.startswith(subject) for id in ids) for ids in found) >= 15


def test_themes_recover_the_topics_without_reading_the_labels(samples):
    labels = {entry.id: entry.label for entry in samples.built.entries("ru")}
    groups = samples.clusters(lang="ru").clusters
    held = [[labels[id] for id in group.documents] for group in groups]
    assert sum(max(map(each.count, each)) for each in held) > 0.8 * len(labels)
    assert any("матч" in group.terms for group in groups)
    assert samples.clusters(by="lang").groups[1].result.clusters == groups


def test_a_selection_has_themes_of_its_own_which_can_be_kept(own):
    found = members(own, where="mentions=meal", count=4)
    assert len(found) == 4 and all(id.startswith("meal") for ids in found.values() for id in ids)
    own.clusters(where="mentions=meal", count=4, keep=True)
    assert all(ids <= members(own)[name] for name, ids in found.items())


@pytest.mark.parametrize("ids", ["odd", "odd,empty", "ad-1,ad-2", "bag-1,meal-1"])
def test_the_smallest_selections_have_themes(reviews, ids):
    found = reviews.clusters(where=f"id={ids}", count=5)
    listed = [id for theme in found.clusters for id in theme.documents]
    assert listed and sorted([*listed, *found.left_out]) == sorted(ids.split(","))


def test_a_renamed_theme_moves_no_other_and_lasts_through_additions(own, shell):
    before, old = members(own), holding(own, "bag-0").name
    assert shell("theme", "rename", "lost bag", "Luggage", "-w", own.path).code == 0
    assert members(own) == {"Luggage" if name == old else name: i for name, i in before.items()}
    seats = product(
        ["Narrow seat", "The seat is narrow", "A cramped seat"],
        ["no legroom", "a hard cushion", "a torn armrest", "a stiff backrest"],
    )
    more = [{"id": f"seat-{n}", "text": ", with ".join(words)} for n, words in enumerate(seats)]
    own.build([*more, {"id": "new", "text": "A lost bag, and my suitcase had no tag."}], lang="en")
    assert members(own)["Luggage"] == before[old] | {"new"}
    assert "seat" in holding(own, "seat-0").name
    own.theme_reset()
    assert "Luggage" not in members(own)


def test_a_small_addition_to_a_large_corpus_keeps_the_themes(own, monkeypatch):
    monkeypatch.setattr("textmine.pipeline.corpus.LARGE", 0)
    before, name = members(own), holding(own, "meal-0").name
    own.build([{"id": "new", "text": "A hot meal of rice and salad."}], lang="en", workers=1)
    assert members(own) == {**before, name: before[name] | {"new"}}


def test_a_change_keeps_no_word_of_a_theme_that_is_removed_later(own):
    own.theme_rename("lost bag", "Luggage")
    own.theme_split("meal")
    made = {name for name in members(own) if name != "Luggage"}
    stored = (own.path / "manifest.json").read_text()
    assert len(made) > 2 and "Luggage" in stored and not any(name in stored for name in made)


def test_a_theme_is_split_joined_again_and_made_a_label(own):
    before, old = members(own), holding(own, "meal-0").name
    first, second = own.theme_split("meal").themes
    after = members(own)
    assert after.pop(first) | after.pop(second) == before.pop(old) and after == before
    assert own.theme_rename(first, second).themes == {second: 16}
    own.theme_label(second, "food")
    assert set(own.select("label=food").grouping("id").names) == members(own)[second]


def test_a_change_that_cannot_be_made_is_refused(reviews):
    for call, cause in [
        (lambda: reviews.theme_rename("parking", "x"), "there is no theme"),
        (lambda: reviews.theme_rename("lost bag", " "), "0 characters"),
        (lambda: reviews.theme_split("lost bag", count=40), "too few"),
        (lambda: reviews.clusters(by="month", keep=True), "once for each group"),
    ]:
        with pytest.raises(UsageError, match=cause):
            call()
    stranger = textmine.Bot(reviews, public=True)
    assert stranger.reply("/clusters --keep").error and stranger.reply("/clusters").result


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("What are the main themes?", "/clusters"),
        ("what do people write about?", "/clusters"),
        ("о чём пишут?", "/clusters"),
        ("what are the main themes of the negative reviews?", "/clusters --where tone=negative"),
        ("какие основные темы в негативных отзывах?", "/clusters --where tone=negative"),
        ("разбей документы на 3 группы", "/clusters --count 3"),
        ("how many reviews by theme?", "/count --by theme"),
        ("rename the theme lost bag to Luggage", '/theme rename "lost bag" Luggage'),
        ("переименуй тему meal в Еда", "/theme rename meal Еда"),
        ("split the meal theme into 3", "/theme split meal --count 3"),
        ("сделай тему website меткой", "/theme label website"),
    ],
)
def test_the_bot_understands(own, line, meant):
    reply = textmine.Bot(own).reply(line)
    assert (reply.line, reply.error) == (meant, None)


def test_repeats_can_be_left_out_of_any_selection(reviews):
    assert len(reviews.select("repeat=yes")) == 29
    assert reviews.count("casino", where="repeat=no").rows[0].documents == 1


def test_related_shows_copies_once_with_their_number(reviews):
    first, *others = reviews.related(text="a lottery at the casino", top=5).documents
    assert (first.id, first.copies) == ("ad-0", 29)
    assert len(others) == 4 and not any(other.id.startswith("ad") for other in others)
    (first,) = reviews.related("ad-0", where="id=ad-0,ad-5,ad-6").documents
    assert (first.id, first.copies) == ("ad-5", 1)


@settings(max_examples=25)
@given(st.integers(0, 99), st.integers(2, 6), st.integers(2, 20))
def test_groups_that_lie_apart_are_found_whatever_their_sizes(seed, count, largest):
    random = np.random.default_rng(seed)
    truth = np.arange(count).repeat(random.integers(largest // 2 + 1, largest + 1, count))
    points = unit(np.eye(8)[truth] + 0.05 * random.standard_normal((len(truth), 8)))
    groups = cluster(points, count, seed)
    assert len({*zip(truth, groups)}) == len({*groups}) == count


@given(st.lists(st.lists(st.integers(0, 5), unique=True, max_size=4), min_size=1, max_size=8))
def test_rows_share_a_key_if_they_have_the_same_items(rows):
    items = np.array([item for row in rows for item in row], np.int32)
    keys = set_keys(items, bounds_of([*map(len, rows)])).tolist()
    assert len({*zip(keys, map(frozenset, rows))}) == len({*keys}) == len({*map(frozenset, rows)})
