"""Unpacking gzip and zip, within a limit on how far a file may expand."""

import gzip
import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO

from textmine.api.decoding import CYRILLIC, guess
from textmine.errors import InputError

MOST_EXPANSION = 100
ALWAYS_ALLOWED = 100_000_000
_IN_MEMORY = 1 << 24
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Allowance:
    """The bytes that a file may unpack to, with all the archives inside it."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._most = max(ALWAYS_ALLOWED, MOST_EXPANSION * packed.seek(0, io.SEEK_END))
        self._taken = 0

    @property
    def spent(self) -> bool:
        return self._taken > self._most

    def take(self, size: int) -> None:
        self._taken += size
        if self.spent:
            raise InputError(
                f"unpacks to over {self._most // 10**6:,} MB, more than {MOST_EXPANSION} times "
                "its size",
                "if you trust it, unpack it yourself",
            )


@contextmanager
def spooled(
    stream: IO[bytes] | gzip.GzipFile, limit: Allowance | None = None
) -> Iterator[IO[bytes]]:
    """A copy that can be rewound: in memory, or if it is large on disk."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
        while block := stream.read(1 << 20):
            if limit:
                limit.take(len(block))
            copy.write(block)
        yield copy


@contextmanager
def unpacked(stream: IO[bytes], allowance: Allowance) -> Iterator[IO[bytes]]:
    """A file out of its gzip. Any zip, such as a DOCX, is charged for all that it holds."""
    with ExitStack() as stack:
        if _starts(stream, b"\x1f\x8b"):
            stream = stack.enter_context(
                spooled(gzip.GzipFile(fileobj=stream, mode="rb"), allowance)
            )
        if _starts(stream, b"PK\x03\x04") or zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as archive:
                files = archive.infolist()
            # zipfile stops at a member's declared size, but only deflate is unpacked in steps.
            if any(info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for info in files):
                raise InputError("is packed with bzip2 or LZMA", "unpack it, or use a plain zip")
            allowance.take(sum(info.file_size for info in files))
        stream.seek(0)
        yield stream


def _starts(stream: IO[bytes], magic: bytes) -> bool:
    stream.seek(0)
    head = stream.read(len(magic))
    stream.seek(0)
    return head == magic


def members(archive: zipfile.ZipFile) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
    """The files in the order of a folder's. Windows and macOS do not say how they spell names."""
    files = [info for info in archive.infolist() if info.filename.strip("./\\")]
    unmarked = {
        i.filename: i.filename.encode("cp437") for i in files if not i.flag_bits & _UTF8_NAME
    }
    foreign = b" ".join(name for name in unmarked.values() if not name.isascii())
    # Windows spells names in a DOS code page, so any Cyrillic is cp866.
    encoding = {"UTF-8": "utf-8", **dict.fromkeys(CYRILLIC, "cp866")}.get(guess(foreign), "cp437")
    names = {name: raw.decode(encoding) for name, raw in unmarked.items()}
    named = [(names.get(info.filename, info.filename).replace("\\", "/"), info) for info in files]
    return sorted(
        ((PurePosixPath(name.lstrip("/")), info) for name, info in named if name[-1] != "/"),
        key=lambda pair: pair[0].parts,
    )


@contextmanager
def member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    """One file of a zip. Nothing is ever written under a name that the archive gives."""
    if info.flag_bits & _ENCRYPTED:
        raise InputError("is locked with a password", "unpack it yourself")
    with archive.open(info) as stream, spooled(stream) as copy:
        yield copy
