"""Writing vectors in word2vec's two formats."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textmine.toolkit.files import replacing


def write_word2vec(
    path: Path, words: Sequence[str], vectors: Any, *, binary: bool, header: bool = True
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
