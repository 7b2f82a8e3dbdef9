"""Which encoding a file is in: Unicode by its form, and any code page by chardetng."""

import codecs
import re
from functools import partial
from typing import IO

from textmine.errors import InputError
from textmine.output.progress import notice

_BLOCK = 1 << 16
_ENOUGH = 1 << 18
CYRILLIC = ("windows-1251", "KOI8-U", "IBM866", "ISO-8859-5")
_CODE_PAGES = ("windows-1250", "windows-1252", *CYRILLIC)
# Terminal colours and the end mark of DOS are no signs of a binary file.
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
# A byte order mark, a dash or a quotation mark, or four Cyrillic letters.
_SURELY_UTF8 = rb"\xef\xbb\xbf|\xe2\x80[\x93-\x9e]|\xd0[\x90-\xbf](?:[\xd0\xd1][\x80-\xbf]){3}"
_OTHER_SCRIPT = rb"(?<![A-Za-z\x80-\xff])(?=[\x80-\xff]*[\xc0-\xff])[\x80-\xff]{2,}+(?![A-Za-z])"
_TELLING_LETTERS, _FEW_STRAYS = 30, 5
_SERBIAN = "[šžčćđŠŽČĆĐ]".encode("cp1250")


def encoding_of(stream: IO[bytes], name: str) -> str:
    """The codec that reads all of the stream but a few stray bytes. Without one, it is refused."""
    stream.seek(0)
    head = stream.read(_BLOCK)
    if wide := _utf16(head):
        return wide
    if len(head) - len(head.translate(None, _CONTROLS)) > max(1, len(head) // 100):
        raise InputError(f"{name} is not text", "if it is, name its --encoding")
    stray = _stray_byte(stream)
    return _code_page(stream, name, stray) if stray else "utf-8-sig"


def guess(content: bytes) -> str:
    """chardetng's verdict."""
    from chardetng_py import detect

    return detect(content, allow_utf8=True, tld=_country(content))


def _country(content: bytes) -> bytes | None:
    """chardetng's prior. With none, "£5" is the Polish "Ł5", and one Russian word may be Hebrew."""
    letters = sum(map(len, re.findall(_OTHER_SCRIPT, content)))
    if 2 * letters > len(content) - len(content.decode("ascii", "ignore")):
        return b"ru" if letters < _TELLING_LETTERS else None
    return b"ba" if re.search(_SERBIAN, content) else b"uk"


def _utf16(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # In Latin and Cyrillic letters the high byte is at most 4.
    even, odd = (len(head[n::2].translate(None, b"\0\1\2\3\4")) for n in (0, 1))
    if len(head) > 1 and 2 * min(even, odd) < len(head) // 2 < 1.25 * max(even, odd):
        return "utf-16-le" if odd < even else "utf-16-be"
    return None


def _code_page(stream: IO[bytes], name: str, first: str) -> str:
    """Of a file that is not UTF-8. Any code page would make gibberish of one that nearly is."""
    stream.seek(0)
    lines, sound, stray, sure = bytearray(), 0, 0, False
    while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
        if not block.isascii():
            kept = block.decode("utf-8", "ignore")
            sound += len(kept) - len(kept.encode("ascii", "ignore"))
            stray += len(block.decode("utf-8", "replace")) - len(kept)
            sure = sure or bool(re.search(_SURELY_UTF8, block))
            if len(lines) < _ENOUGH:
                lines += b"".join(line for line in block.splitlines(True) if not line.isascii())
    if sure or sound >= stray:
        if stray > max(_FEW_STRAYS, sound // 100):
            raise InputError(f"{name} is UTF-8 only in part: byte {first}", "save it all as UTF-8")
        notice(f"{name} is UTF-8 with a stray byte, {first}; each such byte is read as \ufffd")
        return "utf-8-sig"
    if (found := guess(bytes(lines) + b"\n")) not in _CODE_PAGES:
        raise InputError(f"{name} is not UTF-8, and may be {found}", "name its --encoding")
    return found


def _stray_byte(stream: IO[bytes]) -> str | None:
    """The first byte that is not UTF-8, and where it is."""
    stream.seek(0)
    line = 1
    try:
        for text in codecs.iterdecode(iter(partial(stream.read, _BLOCK), b""), "utf-8"):
            line += text.count("\n")
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        return f"0x{error.object[error.start]:02x} on line {line}"
    return None
