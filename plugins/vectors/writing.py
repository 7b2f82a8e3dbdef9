"""Writing vector files."""

import gzip
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from textmine.api import Space
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.files import replacing
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN, VERB

Format = Literal["word2vec", "binary", "glove", "fasttext", "navec", "rusvectores"]
_TAGS = {NOUN: "NOUN", VERB: "VERB", ADJECTIVE: "ADJ", ADVERB: "ADV"}
_ROWS_AT_ONCE = 128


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
    with (
        replacing(path) as partial,
        (gzip.open if path.suffix == ".gz" else open)(partial, "wb") as file,
    ):
        if header:
            file.write(b"%d %d\n" % vectors.shape)
        for start in range(0, len(words), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            keys = ("_".join(w.split()).encode("utf-8", "backslashreplace") for w in words[rows])
            if binary:
                numbers = [b" " + vector.tobytes() for vector in vectors[rows].astype("<f4")]
            else:
                numbers = _in_decimals(vectors[rows])
            file.write(b"".join([b"%b%b\n" % line for line in zip(keys, numbers)]))


def _in_decimals(vectors: Matrix) -> list[bytes]:
    """Each row's numbers, each after a space, to six digits or more of the largest."""
    sizes = np.abs(vectors)
    if not ((sizes < 9).all() and (sizes.max(axis=1, initial=0) >= 0.01).all()):
        return [b" %.6g" * len(row) % tuple(row) for row in vectors.tolist()]
    # Seven decimals, from tables of four bytes each, where a zero byte is only padding.
    wholes, fours, threes = _digit_tables()
    rest, last = np.divmod(np.rint(sizes.astype(float) * 1e7).astype(np.uint32), np.uint32(1000))
    whole, first = np.divmod(rest, np.uint32(10_000))
    signed = wholes.take(whole + np.uint32(10) * (vectors < 0))
    spelt = np.stack([signed, fours.take(first), threes.take(last)], axis=2)
    return [row.tobytes().translate(None, b"\0") for row in spelt]


@cache
def _digit_tables() -> list[Ints]:
    wholes = [b" %b%d." % (sign, digit) for sign in (b"\0", b"-") for digit in range(10)]
    tables = wholes, [b"%04d" % n for n in range(10_000)], [b"%03d\0" % n for n in range(1000)]
    return [np.frombuffer(b"".join(table), np.uint32) for table in tables]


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
