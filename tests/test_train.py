import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

from textmine.plugins.vectors.word2vec.hot_rows import HotRows

from .conftest import write


def topics(sentences):
    chosen = random.Random(0)
    groups = [["cat", "dog", "ёж", "fox"], ["oil", "gas", "coal", "peat"]]
    return [" ".join(chosen.choices(groups[n % 2], k=30)) for n in range(sentences)]


@pytest.mark.parametrize("out", ["v.txt", "v.bin"])
def test_train_writes_word2vec_format(shell, out):
    write("t.txt", "\n".join(topics(200)))
    assert shell("train", "t.txt", "--out", out, "--dim", 16, "--sample", 0).code == 0
    vectors = KeyedVectors.load_word2vec_format(out, binary=out == "v.bin")
    assert vectors.vectors.shape == (8, 16)
    assert {word for word, _ in vectors.most_similar("cat", topn=3)} == {"dog", "ёж", "fox"}


@pytest.mark.parametrize("trainer", ["fast", "skipgram", "cbow", "fasttext"])
def test_every_trainer_reaches_the_end_of_a_very_long_line(base, trainer):
    write("t.txt", "a b " * 6000 + " ".join(topics(200)))
    base.train("t.txt", out="v.txt", dim=16, sample=0, window=2, epochs=5, trainer=trainer)
    vectors = KeyedVectors.load_word2vec_format("v.txt")
    assert vectors.similarity("oil", "gas") > vectors.similarity("oil", "cat") + 0.5


def test_a_seed_repeats(base, tmp_path):
    write("t.txt", "\n".join(topics(50)))
    for out, seed in [("a", 1), ("b", 1), ("c", 2)]:
        base.train("t.txt", out=out, dim=8, seed=seed)
    a, b, c = ((tmp_path / name).read_text() for name in "abc")
    assert a == b != c


def test_too_little_text_names_the_real_cause(shell):
    run = shell("train", write("t.txt", "one two three"), "--out", "v.txt")
    assert (run.code, "--min-count" in run.err) == (1, True)


@pytest.mark.parametrize(("dim", "negative"), [(1, 1), (17, 3), (33, 13)])
def test_any_shape_trains(base, dim, negative):
    write("t.txt", "\n".join(topics(200)))
    base.train("t.txt", out="v.txt", dim=dim, negative=negative, sample=0)
    vectors = KeyedVectors.load_word2vec_format("v.txt")
    assert vectors.vector_size == dim
    assert vectors.similarity("oil", "gas") > vectors.similarity("oil", "cat") + 0.5


def test_the_paper_s_preset(base):
    write("t.txt", "A Cat, 7 dogs; и ЁЖ! rare\n" * 9), write("words.txt", "cat\ndogs\nёж\nи")
    base.train("t.txt", out="v.txt", preset="paper", vocabulary="words.txt")
    vectors = KeyedVectors.load_word2vec_format("v.txt")
    assert (set(vectors.index_to_key), vectors.vector_size) == ({"cat", "dogs", "еж"}, 120)


def test_threads_add_their_steps_to_a_rare_row_and_average_those_to_a_common_one():
    table, counts = np.zeros((3 + 2 * 2, 1), np.float32), np.array([1e6, 1, 1])
    rows = HotRows([table], counts, 2, 2)
    with rows.borrowed() as first, rows.borrowed() as second:
        assert {first, second} == {3, 5}
        table[3:] += 1
    assert table[:3, 0] == pytest.approx([1, 2, 0], abs=0.01)
