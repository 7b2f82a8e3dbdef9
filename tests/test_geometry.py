import sys
from math import factorial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from tests.conftest import sample_texts, write
from textmine.plugins.questions.geometry.axes import pairs_of
from textmine.plugins.questions.geometry.fitting import bilinear_fit
from textmine.plugins.questions.geometry.seeds import seeds_of
from textmine.plugins.questions.geometry.shapes import distance_to_flat, lower_cluster, projected

seeds = st.integers(0, 1000).map(np.random.default_rng)


def cayley_menger(points):
    n = len(points) - 1
    bordered = np.ones((n + 2, n + 2)) - np.eye(n + 2)
    bordered[1:, 1:] = ((points[:, None] - points) ** 2).sum(axis=-1)
    return np.sqrt((-1) ** (n + 1) * np.linalg.det(bordered) / 2**n) / factorial(n)


@given(seeds, st.integers(1, 7))
def test_simplex_volumes_agree_with_the_cayley_menger_determinant(random, size):
    members, candidates = random.normal(size=(size, 12)), random.normal(size=(3, 12))
    expected = [cayley_menger(np.vstack([members, candidate])) for candidate in candidates]
    volumes = cayley_menger(members) * distance_to_flat(candidates, members) / size
    assert volumes == pytest.approx(expected)


@given(seeds, st.integers(2, 20))
def test_the_split_in_two_leaves_the_least_variance(random, size):
    values = random.normal(size=size)

    def scatter(lower):
        return sum(part.var() * len(part) for part in (values[lower], values[~lower]))

    least = min(scatter(values <= cut) for cut in np.sort(values)[:-1])
    assert scatter(lower_cluster(values)) == pytest.approx(least)


@given(seeds)
def test_points_of_a_plane_keep_their_distances_on_a_map(random):
    points = random.normal(size=(6, 2)) @ random.normal(size=(2, 9))
    flat, share = projected(points)
    assert share == pytest.approx(1)
    assert np.linalg.norm(flat - flat[0], axis=1) == pytest.approx(
        np.linalg.norm(points - points[0], axis=1)
    )


@given(seeds)
def test_the_bilinear_fit_is_kernel_ridge_regression(random):
    a, b = random.normal(size=(2, 5, 4)).astype(np.float32) / 2
    targets = random.normal(size=5)
    kernel = (a @ a.T) * (b @ b.T) + (a @ b.T) * (b @ a.T)
    expected = kernel @ np.linalg.solve(kernel + np.eye(5), targets)
    assert ((a @ bilinear_fit(a, b, targets, 1)) * b).sum(1) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("text", ["a:b,c:d", "a : b, c: d", "a:b c:d", "a:b\n\nc:d", "a to b; c:d"])
def test_pairs_are_read_however_they_are_parted(text):
    assert pairs_of(text) == [("a", "b"), ("c", "d")]


def test_shift(base):
    assert base.run("shift", "king", by="he:she,man:woman").terms[0] == "queen"
    assert base.run("shift", "actress", by="he:she", strength=-1).terms[0] == "actor"
    assert base.run("shift", "king", by="he:she", strength=0, keep=True).terms[0] == "king"


@pytest.mark.parametrize(
    ("a", "b", "poles"),
    [
        ("kitten", "cat", ["little", "large"]),
        ("summer", "winter", ["hot", "cold"]),
        ("зима", "лето", ["холодный", "горячий"]),
    ],
)
def test_difference(base, a, b, poles):
    axes = base.run("difference", a, b).axes
    assert axes[0].poles == poles
    assert len({pole for axis in axes for pole in axis.poles}) == 20


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_there_are_hundreds_of_axes(base, lang):
    assert len(seeds_of(base, lang).antonyms) > 200


def test_users_add_axes_and_place_words_on_them(own_samples):
    asked = ("difference", "sushi", "pizza")
    assert own_samples.run(*asked, axes="Italy:Japan").axes[0].poles == ["Japan", "Italy"]
    write(own_samples.path / "axes.txt", "# mine\nItaly:Japan\nкошка:собака\n")
    assert own_samples.run(*asked).axes[0].poles == ["Japan", "Italy"]
    placed = own_samples.run("axis", "cold", "hot", "oven", "snow")
    assert [word.term for word in placed.words] == ["snow", "oven"]


@pytest.mark.parametrize(
    "line",
    [
        "friendly unfriendly antonyms",
        "wet arid antonyms",
        "enormous gigantic synonyms",
        "cat dog related",
        "banana justice unrelated",
        "удачный неудачный antonyms",
    ],
)
def test_relation(base, line):
    *words, expected = line.split()
    assert base.run("relation", *words).relation == expected


def test_opposite(base):
    assert "unhappy" in base.run("opposite", "happy", top=3).terms


def test_a_listed_answer_is_marked_and_has_its_real_score(base):
    found = base.run("opposite", "happy")
    assert found.listed == found.terms[:1] == ["sad"]
    pair = base.run("relation", "happy", "sad")
    assert found.words[0].score == pytest.approx(pair.similarity * pair.antonymy**2)
    edges = base.run("hierarchy", ["dachshund", "poodle", "dog"]).edges
    assert {edge.narrower: edge.listed for edge in edges} == {"dachshund": False, "poodle": True}


def test_related_words_are_closer_than_random_ones(base):
    means = {group.name: group.mean for group in base.run("distances").groups}
    assert max(means["synonyms"], means["antonyms"]) < means["random words"] - 0.2
    assert means["random vectors"] == pytest.approx(2**0.5, abs=0.01)


def test_a_map_keeps_like_words_together(base):
    cat, dog, car, _ = (
        np.array([p.x, p.y]) for p in base.run("map", ["cat", "dog", "car", "bus"]).points
    )
    assert np.linalg.norm(cat - dog) < np.linalg.norm(cat - car)
    assert {point.group for point in base.run("map").points} == {"stock", "words", "random"}


def test_walks(base):
    path = base.run("walk", "cat", "car").terms
    assert (path[0], path[-1], len(set(path))) == ("cat", "car", 8)
    free = base.run("walk", "music", seed=1, steps=9).terms
    assert len(set(free)) == 10
    assert free == base.run("walk", "music", seed=1, steps=9).terms


@pytest.mark.parametrize("method", ["default", "notebook", "mean"])
def test_expand(base, method):
    found = base.run("expand", "Norway", "Sweden", "qzxqzx", "Denmark", method=method)
    assert ("Finland" in found.terms, found.unknown) == (True, ["qzxqzx"])


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("These dogs bark.", "These dog bark."),
        ("She has gone home.", "She has went home."),
        ("The cat sat on the mat.", "Cat the on sat mat the."),
        ("Новая книга лежит на столе.", "Новый книга лежит на столе."),
        ("Мы идём к реке.", "Мы идём к рекой."),
    ],
)
def test_grammar(base, good, bad):
    found = base.run("grammar", bad, good)
    assert (found.best, found.confident, found.sentences[1].faults) == (1, True, [])


def test_two_sound_sentences_are_too_close_to_call(base):
    assert not base.run("grammar", "The dog sleeps.", "The cat sleeps.").confident


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_sound_prose_has_few_faults(base, lang):
    sentences = [text.partition(". ")[0] + "." for text in sample_texts(lang)]
    found = base.run("grammar", [text for text in sentences if " " in text]).sentences
    assert np.mean([bool(sentence.faults) for sentence in found]) < 0.1


def test_equations(base):
    assert base.run("equation", "ostrich = flightless bird").holds
    assert base.run("equation", "red + car == ostrich").holds is False
    assert not base.run("equation", "ostrich = flightless car").holds
    assert "puppy" in base.run("equation", "? = young dog", top=3).terms
    assert "flightless" in base.run("equation", "ostrich = ? bird").terms
    assert "собака" in base.run("equation", "щенок = молодая ?").terms


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("kitten = young cat", "kitten = old dog"),
        ("kitten = small cat", "kitten = old cat"),
        ("kitten = small cat", "kitten = young dog"),
        ("puppy = young dog", "puppy = young cat"),
        ("ice = cold water", "ice = hot water"),
        ("castle = fortified building", "castle = modern building"),
        ("котёнок = маленькая кошка", "котёнок = старая собака"),
        ("щенок = молодая собака", "щенок = молодая кошка"),
        ("лёд = замёрзшая вода", "лёд = горячая вода"),
    ],
)
def test_an_opposite_adjective_or_a_neighbouring_noun_does_not_hold(base, true, false):
    assert base.run("equation", true).holds
    assert not base.run("equation", false).holds


@pytest.mark.parametrize("words", ["teapot committee dignity", "чайник комитет достоинство"])
def test_abstractness(base, words):
    low, middle, high = (word.score for word in base.run("abstractness", words.split()).words)
    assert 0 < low < middle < high < 1


def test_hierarchy(base):
    found = base.run("hierarchy", ["animal", "dachshund", "sofa", "dog"])
    edges = [(edge.narrower, edge.broader) for edge in found.edges]
    assert edges == [("dachshund", "dog"), ("dog", "animal")]
    assert base.run("hierarchy", "окунь").edges[0].broader == "рыба"


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["distances"], "antonyms"),
        (["map", "tea"], "coffee"),
        (["walk", "cat", "car"], "dog"),
        (["grammar", "the $5 [b]cat sleeps"], "cat sleeps"),
        (["hierarchy", "poodle"], "dog"),
        (["axis", "cold", "hot", "ice"], "ice"),
    ],
)
def test_pictures_go_to_the_terminal_and_to_a_file(shell, words, shown):
    assert shown in shell(*words, "--out", "picture.svg").out
    assert shown in Path("picture.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("start at music and just free associate for a bit", "walk"),
        ("more countries like Norway and Sweden", "expand"),
        ("в чем разница между сталью и железом", "difference"),
        ("? = flightless bird", "equation"),
        ("which is more grammatical: he go home or he goes home?", "grammar"),
    ],
)
def test_plain_questions(bot, line, command):
    reply = bot.reply(line)
    assert (reply.command, reply.error) == (command, None)


@pytest.mark.parametrize(
    "words",
    [
        ["equation", "? = ? bird"],
        ["equation", "ostrich"],
        ["shift", "king", "--by", "he"],
        ["difference", "cat", "cats"],
        ["grammar", "word"],
    ],
)
def test_a_wrong_call_is_explained(shell, words):
    run = shell(*words)
    assert (run.code, len(run.err.splitlines())) == (2, 2)


def test_without_torch_the_error_names_the_extra(base, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(textmine.TextmineError, match="neural extra"):
        base.run("hierarchy", "cat", "animal", method="notebook")


@pytest.mark.neural
def test_the_language_model(base):
    assert base.run("grammar", "The dogs barks.", "The dogs bark.", method="neural").best == 1
    found = base.run("hierarchy", "animal", "cat", method="notebook")
    assert [word.term for word in found.words] == ["cat", "animal"]
