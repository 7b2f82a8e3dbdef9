"""E-mail: a message in a file, and mailboxes."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.message import Message as Mime
from email.utils import getaddresses, parsedate_to_datetime
from functools import partial
from itertools import chain
from typing import IO, cast

from textmine.api import File, InputError, Record, Unreadable, reader

from . import plain
from .messages import Message, documents, fingerprint, wording
from .quoted_mail import own_words, without_quotations
from .web import fragment_text

LARGEST_MAIL = 200_000_000
DEEPEST_MAIL = 50
_LONGEST_HEADER = 10_000
_BOM = b"\xef\xbb\xbf"
# The line before each message. Not every program escapes a "From " that starts a line of text.
_FROM = re.compile(rb"From (?:\S+ +\w{3},? .{0,30}\d\d:\d\d.{0,30}|-? ?)\r?\n")
_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")


@reader(".eml")
def eml(file: File) -> Iterator[Record | Unreadable]:
    """One document, of what its sender wrote."""
    content = _narrow(file).read(LARGEST_MAIL + 1)
    record = _record(file, _message(file, content, 1, Counter()))
    if isinstance(record, Record):  # As any file that is one document, it goes by its path.
        record = replace(record, id=None, line=None, universal=False)
    yield record


@reader(".mbox", ".mbx")
def mbox(file: File) -> Iterator[Record | Unreadable]:
    """One document a message. A bad message costs only itself."""
    seen = Counter[str]()
    for line, content in _letters(_narrow(file)):
        try:
            yield _record(file, _message(file, content, line, seen))
        except InputError as error:
            yield Unreadable(line, error.message.removeprefix(file.name).strip())


def _record(file: File, message: Message) -> Record | Unreadable:
    """A letter with no words of its own is a blank document, which a build names."""
    return next(documents(file, [message])) if message.text else Record("", message.id)


def _is_mail(head: bytes) -> bool:
    block = _HEADERS.match(head, found.end() if (found := _FROM.match(head)) else 0)
    names = set(re.findall(rb"(?m)^[\w-]+", block[0].lower())) if block else set()
    return b"from" in names and bool(found or {b"date", b"message-id"} <= names)


@reader("", claims=_is_mail)
def mail_folder(file: File) -> Iterable[Record | Unreadable]:
    """Thunderbird, Apple Mail and Maildir give their files no suffix."""
    boxed = _FROM.match(file.stream.readline(_LONGEST_HEADER))
    return (plain.text if file.source.lines else mbox if boxed else eml).read(file)


def _narrow(file: File) -> IO[bytes]:
    """Mail is bytes, each part in its own encoding, unless an editor saved it all as UTF-16."""
    file.stream.seek(0)
    head = file.stream.read(1000)
    if b"\0" in head[:4] or (b"\r" in head and b"\n" not in head):
        text = re.sub(r"\r\n?", "\n", file.whole(LARGEST_MAIL))
        return io.BytesIO(text.encode())
    file.stream.seek(len(_BOM) * head.startswith(_BOM))
    return file.stream


def _letters(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each message of a mailbox, and its line. `mailbox.mbox` reads only files on a disk."""
    start, content = 1, bytearray()
    lines = chain(iter(partial(stream.readline, 1 << 20), b""), [b"From \n"])
    for number, line in enumerate(lines, 1):
        if _FROM.fullmatch(line):
            if content.strip():
                yield start, bytes(content)
            start, content = number, bytearray()
        elif len(content) <= LARGEST_MAIL:
            content += line[1:] if line.startswith(b">From ") else line


def _message(file: File, content: bytes, line: int, seen: Counter[str]) -> Message:
    if len(content) > LARGEST_MAIL:
        raise InputError(f"is larger than {LARGEST_MAIL // 10**6} MB", "remove its attachments")
    try:
        # Servers may pad a line, and so hide the = that joins it to the next.
        mime = message_from_bytes(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", content.lstrip()))
        parts = list(_text_parts(file, mime, 0))
    except RecursionError:
        raise InputError(f"has parts nested over {DEEPEST_MAIL} deep", "save its text") from None
    charset = next((part.get_content_charset() for part in parts), None)
    raw = {
        name.lower(): _decoded(file, value.encode("ascii", "surrogateescape"), charset)
        for name, value in mime.raw_items()
        if name.lower() in ("from", "to", "subject", "date", "message-id", "in-reply-to")
    }
    if not raw and "content-type" not in mime:
        raise InputError("is not mail: it has no headers", "--format txt reads it as text")
    subject = _header(raw.get("subject", ""))
    prefix = rf"(?:{wording('reply').pattern}|(?P<forward>{wording('forward').pattern})) ?: ?"
    tagged = r"(?:\[[^\]]{1,40}\] ?)?"
    first = re.match(f"(?i){tagged}{prefix}", subject)
    forward = bool(first and first["forward"])
    reply = not forward and bool(first or "in-reply-to" in raw)
    texts = (_text(file, part, reply) for part in parts)
    text, signature = own_words("\n\n".join(texts), forward)
    senders, receivers = (_people(raw.get(name, "")) for name in ("from", "to"))
    author, address = senders[0] if senders else ("", "")
    fields = {
        "date": _date(raw.get("date", "")),
        "author": author,
        "address": address.lower(),
        "to": [name for name, _ in receivers],
        "thread": re.sub(rf"(?i)^({tagged})(?:{prefix}(?:\1)?)+", r"\1", subject),
        "signature": signature,
    }
    id = "".join(raw.get("message-id", "").split()).strip("<>")
    return Message(f"mail/{id or fingerprint(seen, raw.get('date'), text)}", text, line, fields)


def _text_parts(file: File, part: Mime, depth: int) -> Iterator[Mime]:
    """Of alternatives it is the plain one, unless that is only a note about the HTML."""
    if depth > DEEPEST_MAIL:
        raise RecursionError
    kind = part.get_content_type()
    attached = part.get_content_disposition() == "attachment"
    if kind in ("text/plain", "text/html") and not attached:
        yield part
    elif part.is_multipart() and kind.startswith("multipart/"):
        inner = [
            list(_text_parts(file, p, depth + 1)) for p in cast(list[Mime], part.get_payload())
        ]
        if kind == "multipart/alternative":
            inner = [some for some in inner if some]
            inner = [some for some in inner if not _is_stub(some[0])][:1] or inner[-1:]
        yield from chain.from_iterable(inner)
    else:
        file.tell("attachments are left out; save them as files to have them read")


def _is_stub(part: Mime) -> bool:
    content = _payload(part).strip()
    return not content or (len(content) < 200 and b"HTML" in content)


def _payload(part: Mime) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(file: File, part: Mime, reply: bool) -> str:
    text = re.sub(r"\r\n?", "\n", _decoded(file, _payload(part), part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return fragment_text(without_quotations(text) if reply else text)
    if str(part.get_param("format")).lower() == "flowed":
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n]|-- $)", rf"\1{gap}", text)
    return text


def _decoded(file: File, content: bytes, charset: str | None) -> str:
    """By the charset that it declares, unless it is UTF-8 in spite of that, or declares none."""
    declared = file.source.encoding or charset or "ascii"
    # Programs that say Latin-1 write Windows' quotation marks.
    declared = "cp1252" if declared == "iso-8859-1" else declared
    for encoding in (declared,) if content.isascii() else ("utf-8", declared):
        with suppress(LookupError, ValueError):
            return content.decode(encoding)
    return replace(file, stream=io.BytesIO(content)).whole()


def _header(value: str) -> str:
    from email.policy import default

    return " ".join(default.header_factory("subject", value[:_LONGEST_HEADER]).split())


def _people(value: str) -> list[tuple[str, str]]:
    """Each name, or else the address, and the address."""
    with suppress(RecursionError):
        found = getaddresses([" ".join(value[:_LONGEST_HEADER].split())])
        people = [(_header(name) or address.lower(), address) for name, address in found]
        # In "Pryce, Dana <dana@example.org>" the comma is of the name.
        if value.count("@") == 1 and len(people) > 1:
            return [(", ".join(name or address for name, address in found), people[-1][1])]
        return [person for person in people if person[0]] or [(_header(value), "")]
    return []


def _date(written: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(written).isoformat()
    return None
