import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import textmine
from textmine.errors import InputError
from textmine.plugins.vectors.adapting import as_base
from textmine.plugins.vectors.reading import read_vectors
from textmine.plugins.vectors.writing import write_word2vec

from .conftest import write

ROWS = "cat 1 0 0\ndog 0.8 0.6 0\nnew york 0 0 1\ncats 1 0.1 0\n"


def floats(*values):
    return np.array(values, "<f4").tobytes()


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        f"4 3\n{ROWS}",
        f"\ufeff4 3\r\n{ROWS}\n".replace("0\n", "0 \r\n"),
        gzip.compress(ROWS.encode()),
    ],
    ids=["glove", "word2vec", "windows", "gzip"],
)
def test_import_keeps_the_geometry_and_merges_forms(content):
    workspace = textmine.open("w")
    assert workspace.vectors_import(write("v.txt", content)).terms == 3
    assert workspace.similar("cats").terms == ["dog", "new york"]
    workspace.vectors_import("v.txt", merge=False)
    assert workspace.similarity("cat", "dog").score == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"5 3\n{ROWS}", "line 1: the header says 5"),
        (f"3 3\n{ROWS}", "line 1: the header says 3"),
        ("cat 1 0 0\ndog 1 0\n", "line 2: 2 numbers"),
        ("cat 1 0\ndog 0.125 0.5 0.5\n", "line 2: more than 2"),
        ("cat 1 0\ndog nan 1\n", "line 2: .* not finite"),
        (b"cat 1 0\n\xe9t\xe9 0 1\n", "line 2: the key is not UTF-8"),
        (b"2 2\ncat " + floats(1, 0) + b"\ndog " + floats(1), "vector 2: the file is cut short"),
        (b"2 2\nnew york " + floats(1, 0) + b"\ndog " + floats(0, 1), "vector 2"),
        ("just some words\n", "line 1"),
    ],
)
def test_a_faulty_file_is_refused_by_line(content, cause):
    with pytest.raises(InputError, match=cause):
        read_vectors(write("v", content), 99)


@pytest.mark.parametrize("binary", [False, True])
def test_a_cut_or_repeated_key_is_skipped_and_named(shell, binary):
    keys = ["кот".encode(), "пёс".encode()[:-1], "кот".encode(), "дом".encode()]
    vectors = [floats(1, n) if binary else b"1 %d" % n for n in range(4)]
    write("v", b"4 2\n" + b"".join(b"%b %b\n" % row for row in zip(keys, vectors)))
    run = shell("vectors", "import", "v", "--lang", "ru", "-w", "w")
    assert "2 vectors" in run.out
    assert '"пё" is cut' in run.err and '"кот" is also at' in run.err
    assert read_vectors(Path("v"), 99)[1].tolist() == [[1, 0], [1, 3]]


@pytest.mark.parametrize("name", ["cc.en.300.bin.gz", "download"])
def test_a_gzipped_fasttext_model_is_read(name):
    model = Path(datapath("lee_fasttext_new.bin"))
    keys, vectors = read_vectors(write(name, gzip.compress(model.read_bytes(), 1)), 9)
    assert (keys, vectors.tolist()) == (
        read_vectors(model, 9)[0],
        read_vectors(model, 9)[1].tolist(),
    )


def test_a_stored_base_may_hold_arrays_that_nothing_reads(base):
    workspace = textmine.open("w")
    made = as_base(["cat", "dog"], np.array([[1, 0], [1, 1]], "f"), base.language("en"), False)
    workspace.change(bases={"en": {**made, "sketch": np.zeros((8, 2), np.uint64)}})
    assert workspace.similar("cat").terms == ["dog"]


def test_rusvectores_and_fasttext():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(
            "model.txt", "3 2\nкот_NOUN 1 0\nнижний::новгород_PROPN 0 1\nпёс_NOUN 1 1\n"
        )
    workspace = textmine.open("w")
    assert workspace.vectors_import(write("180.zip", packed.getvalue())).lang == "ru"
    assert workspace.similar("котами").terms == ["пёс", "Нижний Новгород"]
    assert "the" in read_vectors(Path(datapath("lee_fasttext_new.bin")), 9)[0]


@pytest.mark.parametrize(
    "format", ["word2vec", "binary", "glove", "fasttext", "navec", "rusvectores"]
)
def test_every_export_reads_back(format):
    first, second = textmine.open("first"), textmine.open("second")
    first.vectors_import(write("v.txt", ROWS))
    first.vectors_export(out="out", format=format)
    second.vectors_import("out", lang="en")
    before, after = first.keyed_vectors("en"), second.keyed_vectors("en")
    assert after.index_to_key == before.index_to_key == ["cat", "dog", "new york"]
    assert after.vectors == pytest.approx(before.vectors, abs=0.01)


def test_a_corpus_is_joined_with_imported_vectors_and_back_again(own_samples):
    before = own_samples.similar("flood").terms
    own_samples.vectors_import(write("v.txt", ROWS))
    own_samples.vectors_export("v.bin", lang="en")
    assert KeyedVectors.load_word2vec_format("v.bin", binary=True)["flood"].shape == (3,)
    own_samples.vectors_import(reset=True, lang="en")
    assert own_samples.similar("flood").terms == before


@given(
    st.lists(st.text("aж1.-", min_size=1, max_size=4), min_size=1, max_size=4, unique=True),
    st.integers(2, 40),
    st.booleans(),
    st.data(),
)
def test_what_is_written_is_read(tmp_path_factory, words, dim, binary, data):
    numbers = st.floats(-100, 100, width=32, allow_subnormal=False)
    vectors = data.draw(arrays(np.float32, (len(words), dim), elements=numbers))
    vectors /= data.draw(st.sampled_from([1, 13]))
    path = tmp_path_factory.getbasetemp() / "vectors"
    write_word2vec(path, words, vectors, binary=binary)
    keys, read = read_vectors(path, 99)
    assert keys == words
    assert (1e-5 * abs(vectors).max(axis=1) + 1e-30 >= abs(read - vectors).T).all()


@given(
    st.binary(max_size=60) | st.text("a 1.\n-e", max_size=40).map(str.encode),
    st.sampled_from([b"", b"2 2\n"]),
)
def test_any_bytes_load_whole_or_are_refused(tmp_path_factory, content, header):
    try:
        keys, vectors = read_vectors(
            write(tmp_path_factory.getbasetemp() / "junk", header + content), 99
        )
    except InputError as error:
        assert error.hint
    else:
        assert len(set(keys)) == len(vectors) and np.isfinite(vectors).all()


@pytest.mark.neural
def test_distilled_vectors_know_words_that_no_corpus_taught():
    workspace = textmine.open("w")
    workspace.vectors_distil(lang="sr", most=1500)
    assert workspace.similarity("majka", "otac").score > workspace.similarity("majka", "voda").score
