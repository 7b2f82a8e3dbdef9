"""Reading vector files: word2vec text and binary, GloVe, fastText, navec and RusVectōrēs."""

import gzip
import io
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from textmine.api import InputError, notice, progress
from textmine.toolkit.arrays import Matrix, Vector

MOST_DIMENSIONS = 4096
_LONGEST_KEY = 1000
_LONGEST_LINE = 40 * MOST_DIMENSIONS + _LONGEST_KEY
# Marks a key that is cut short. No decoded key can hold it.
_CUT = "\udcff"
_FASTTEXT = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
_NUMBERS = re.compile(rb"(?:[ \t]+[-+.\deE]+)+\s*")


class _Fault(Exception):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")


def read_vectors(path: Path, most: int) -> tuple[list[str], Matrix]:
    """The keys and vectors, up to `most` of them. The format is told from the content."""
    try:
        with ExitStack() as stack, progress(f"reading {path.name}"):
            stream = _unpacked(file := stack.enter_context(path.open("rb")), stack)
            head = stream.read(512)
            stream.seek(0)
            if head.startswith(_FASTTEXT):
                if stream is not file:  # gensim reads its matrices from a plain file.
                    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="textmine-"))
                    with Path(folder, "model.bin").open("wb") as copy:
                        shutil.copyfileobj(stream, copy)
                return _fasttext(path if stream is file else Path(copy.name), most)
            if head[257:262] == b"ustar":
                return _navec(path)
            return read_word2vec(stream, most)
    except _Fault as fault:
        raise InputError(f"{path}, {fault}", "mend it, or export the vectors again") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(f"{path} is damaged: {error}", "download it again") from error


def _unpacked(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    magic = stream.read(4)
    stream.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return io.BufferedReader(gzip.GzipFile(fileobj=stream))
    if magic != b"PK\x03\x04":
        return stream
    archive = stack.enter_context(zipfile.ZipFile(stream))
    models = [name for name in archive.namelist() if name.endswith((".bin", ".vec", ".txt"))]
    chosen = [name for name in ("model.bin", "model.txt") if name in models][:1] or models
    if len(chosen) != 1:
        raise _Fault("inside", f"{len(chosen)} files could be the vectors; unzip the one to use")
    return stack.enter_context(archive.open(chosen[0]))


def read_word2vec(stream: IO[bytes], most: int) -> tuple[list[str], Matrix]:
    """Text with or without a header, or binary."""
    first = stream.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    header = _HEADER.fullmatch(first)
    count, dim = map(int, header.groups()) if header else (None, _width(first))
    if not 0 < dim <= MOST_DIMENSIONS:
        raise _Fault("line 1", f"not a header or a word with 1 to {MOST_DIMENSIONS} numbers")
    start = stream.tell()
    head = stream.read(4096)
    stream.seek(start)
    if header and not _is_text(head):
        entries = _binary(stream, dim)
    else:
        lines = iter(lambda: stream.readline(_LONGEST_LINE), b"")
        entries = _text(chain([b"\n" if header else first], lines), dim)
    places: dict[str, str] = {}
    rows, skipped = bytearray(), []
    for place, key, vector in entries:
        if len(places) == most:
            notice(f"only the first {most:,} vectors are read; --most changes that")
            break
        if key in places or key.endswith(_CUT):
            cause = f"is also at {places[key]}" if key in places else "is cut inside a letter"
            skipped.append(f'{place}, "{key.removesuffix(_CUT)}" {cause}')
            continue
        if not np.isfinite(vector).all():
            raise _Fault(place, f'the vector of "{key}" is not finite')
        places[key] = place
        rows += vector.tobytes()
    else:
        if count not in (None, found := len(places) + len(skipped)):
            raise _Fault("line 1", f"the header says {count:,} vectors, but there are {found:,}")
    if skipped:
        notice(
            f"skipped {len(skipped):,}: {'; '.join(skipped[:10])}{'; ...' * (len(skipped) > 10)}"
        )
    return list(places), np.frombuffer(rows, np.float32).reshape(-1, dim)


def _width(line: bytes) -> int:
    """How many numbers end a line, leaving at least a key."""
    cells = line.split()[:0:-1]
    return next(
        (n for n, cell in enumerate(cells) if not _NUMBERS.fullmatch(b" " + cell)), len(cells)
    )


def _is_text(head: bytes) -> bool:
    """Whether digits, and not the bytes of floats, follow the first key."""
    line, ended, _ = head.lstrip().partition(b"\n")
    whole = line.rstrip() if ended or len(head) < 4096 else line.rpartition(b" ")[0]
    return not re.search(rb"[\x00-\x08\x0e-\x1f]", head) and (_width(whole) > 0 or not line)


def _text(lines: Iterator[bytes], dim: int) -> Iterator[tuple[str, str, Vector]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"line {number}"
        key, *cells = line.rsplit(None, dim)
        if len(cells) < dim:
            raise _Fault(place, f"{len(cells)} numbers, where {dim} are expected")
        # A key may hold spaces, even "route 66", but a fraction at its end is a number too many.
        if re.search(rb"\s-?\d+\.\d{3,}\S*$", key):
            raise _Fault(place, f"more than {dim} numbers")
        try:
            with np.errstate(over="ignore"):
                vector = np.array(list(map(float, cells)), np.float32)
        except ValueError:
            raise _Fault(place, f"fewer than {dim} numbers, or a word among them") from None
        yield place, _key(key, place), vector


def _binary(stream: IO[bytes], dim: int) -> Iterator[tuple[str, str, Vector]]:
    size, buffer, at, number = 4 * dim, b"", 0, 0
    while True:
        if len(buffer) - at < size + _LONGEST_KEY + 2:
            buffer, at = buffer[at:] + stream.read(1 << 20), 0
        if not buffer[at : at + size].strip():
            return
        number += 1
        place, end = f"vector {number}", buffer.find(b" ", at, at + _LONGEST_KEY)
        if end < 0 or len(buffer) < end + 1 + size:
            raise _Fault(place, "the file is cut short, or a key before this holds a space")
        key = _key(buffer[at:end].removeprefix(b"\n"), place)
        if not key.isprintable() and re.search("[\x00-\x1f]", key):
            raise _Fault(place, "the key is not text: one before it may hold a space")
        yield place, key, np.frombuffer(buffer, "<f4", dim, end + 1).astype(np.float32)
        at = end + 1 + size


def _key(key: bytes, place: str) -> str:
    try:
        return key.decode().strip(" \t")
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":  # The word2vec tool cuts long keys by bytes.
            return key[: error.start].decode() + _CUT
        raise _Fault(place, "the key is not UTF-8, or a key before it holds a space") from None


def _fasttext(path: Path, most: int) -> tuple[list[str], Matrix]:
    from gensim.models.fasttext import load_facebook_vectors

    try:
        keyed = load_facebook_vectors(str(path))
    except Exception as error:
        raise _Fault("as a fastText model", f"{type(error).__name__}: {error}") from error
    return keyed.index_to_key[:most], keyed.vectors[:most]


def _navec(path: Path) -> tuple[list[str], Matrix]:
    from navec import Navec

    try:
        navec = Navec.load(str(path))
    except (KeyError, ValueError) as error:
        raise _Fault("as a navec model", str(error)) from error
    order = np.argsort(-np.array(navec.vocab.counts), kind="stable")
    return [navec.vocab.words[row] for row in order.tolist()], navec.pq.unpack()[order]
