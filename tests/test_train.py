import random

import pytest
from gensim.models import KeyedVectors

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


def test_the_end_of_a_very_long_line_is_trained(base):
    write("t.txt", "a b " * 6000 + " ".join(topics(200)))
    base.train("t.txt", out="v.txt", dim=16, sample=0, window=2, epochs=5)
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
