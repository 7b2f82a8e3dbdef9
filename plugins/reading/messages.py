"""What the readers of chats and mail share."""

import hashlib
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from textmine.api import File, Record, Unreadable, to_record


class Message(NamedTuple):
    """Its `text` is blank if nobody wrote any. `line` places it in its file."""

    id: str
    text: str
    line: int
    fields: dict[str, Any]


def documents(file: File, messages: Iterable[Message]) -> Iterator[Record | Unreadable]:
    """Any of a message's fields may be named as its label."""
    source, left_out = replace(file.source, text_column="text", id_column="id"), False
    if file.source.text_columns and (source != file.source):
        file.tell("its messages have their own texts and ids, whatever columns are named")
    for id, text, line, fields in messages:
        if text.strip():
            record = to_record({**fields, "id": id, "text": text.strip()}, source, line)
            yield replace(record, universal=True) if isinstance(record, Record) else record
        else:
            left_out = True
    if left_out:
        file.tell("media, calls, deleted messages and notices have no text, and are left out")


def fingerprint(seen: Counter[str], *marks: object) -> str:
    """An id for a message that came with none. Those with the same marks are counted in `seen`."""
    spelt = " ".join(" ".join(map(str, marks)).split())
    key = hashlib.sha256(spelt.encode(errors="replace")).hexdigest()[:12]
    seen[key] += 1
    return key if seen[key] == 1 else f"{key}-{seen[key]}"


@cache
def wording(name: str) -> re.Pattern[str]:
    """Matches what a program writes for this purpose, in any of the languages."""
    files = sorted(Path(__file__).parent.glob("messages.*.toml"))
    forms = (form for file in files for form in tomllib.loads(file.read_text("utf-8"))[name])
    return re.compile("|".join(f"(?:{form})" for form in forms), re.IGNORECASE)
