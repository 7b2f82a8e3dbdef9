"""Writing vector files."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from textmine.api import Space
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.files import replacing
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN, VERB

Format = Literal["word2vec", "binary", "glove", "fasttext", "navec", "rusvectores"]
_TAGS = {NOUN: "NOUN", VERB: "VERB", ADJECTIVE: "ADJ", ADVERB: "ADV"}


def write_vectors(path: Path, space: Space, format: Format | None) -> tuple[int, int]:
    """Write every term, and return the shape written. With no format, the suffix decides."""
    words, vectors = space.everything()
    binary = format == "binary" or (
        ".bin" in path.suffixes[-2:] and format in (None, "rusvectores")
    )
    if format == "navec" or (format is None and path.suffix == ".tar"):
        _write_navec(path, words, vectors)
    else:
        if format == "rusvectores":
            words = [f"{word.replace(' ', '::')}_{_tag(space, word)}" for word in words]
        write_word2vec(path, words, vectors, binary=binary, header=format != "glove")
    return len(words), vectors.shape[1]


def write_word2vec(
    path: Path, words: Sequence[str], vectors: Matrix, *, binary: bool, header: bool = True
) -> None:
    """Spaces in a word become `_`, as other tools expect. A path that ends in .gz is gzipped."""
    numbers = " %.6g" * vectors.shape[1] + "\n"
    with (
        replacing(path) as partial,
        (gzip.open if path.suffix == ".gz" else open)(partial, "wb") as file,
    ):
        if header:
            file.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(words, vectors):
            file.write("_".join(word.split()).encode("utf-8", "backslashreplace"))
            if binary:
                file.write(b" %b\n" % vector.astype("<f4").tobytes())
            else:
                file.write((numbers % tuple(vector.tolist())).encode())


def _tag(space: Space, word: str) -> str:
    if not word.islower():
        return "PROPN"
    row = space.base.headword(word)
    parts = 0 if row is None else space.base.parts[row]
    return next((tag for bit, tag in _TAGS.items() if parts & bit), "X")


def _write_navec(path: Path, words: Sequence[str], vectors: Matrix) -> None:
    """navec keeps a byte for each part of a vector. Here a part is one number, in 256 steps."""
    from navec import Navec
    from navec.meta import Meta
    from navec.pq import PQ
    from navec.vocab import PAD, UNK, Vocab

    vectors = np.pad(vectors, ((0, 2), (0, 0)))
    step = np.abs(vectors).max(axis=0) / 127 + np.float32(1e-12)
    indexes = (np.rint(vectors / step) + 128).astype(np.uint8)
    codes = (step[:, None] * np.arange(-128, 128)).astype(np.float32)[:, :, None]
    vocabulary = Vocab([*words, UNK, PAD], [*range(len(words), 0, -1), 0, 0])
    size, dim = vectors.shape
    with replacing(path) as partial:
        Navec(Meta(path.stem), vocabulary, PQ(size, dim, dim, 256, indexes, codes)).dump(
            str(partial)
        )
