"""Telegram's, Facebook's and Instagram's JSON, which are known by their shape."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from .messages import Message, fingerprint, wording

_TELEGRAM_MARKS = {"text_entities", "date_unixtime", "from_id", "actor_id"}
_META_EVENTS = ("call_duration", "is_unsent", "isUnsent", "users")
_MILLISECONDS = 1e11


def exported(value: Any, label: str) -> Iterator[Message] | None:
    """The messages in parsed JSON, if it is such an export. `label` is a key to keep."""
    chats = [value, *_objects(value, "chats", "list"), *_objects(value, "left_chats", "list")]
    firsts = [message for chat in chats for message in _objects(chat, "messages")[:1]]
    if any(_is_telegram(message) for message in firsts):
        return _telegram(chats, label)
    if firsts and ({"sender_name", "timestamp_ms"} <= firsts[0].keys() or "threadName" in value):
        return _meta_chat(value, label)
    lists = (
        [value] if isinstance(value, list) else value.values() if isinstance(value, dict) else ()
    )
    for items in map(_objects, lists):
        if any(_post(item)[0] for item in items[:100]):
            return _meta_posts(items)
    return None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _objects(value: Any, *keys: str) -> list[dict[str, Any]]:
    found = _at(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def _is_telegram(message: dict[str, Any]) -> bool:
    typed = message.get("type") in ("message", "service") and {"id", "date"} <= message.keys()
    return typed and ("from" in message or not _TELEGRAM_MARKS.isdisjoint(message))


def _telegram(chats: list[dict[str, Any]], label: str) -> Iterator[Message]:
    for chat in chats:
        name = chat.get("name") or str(chat.get("type", "")).replace("_", " ")
        for line, message in enumerate(_objects(chat, "messages"), 1):
            text = message.get("text") or _at(message, "poll", "question") or ""
            # Text with a link or any formatting is a list of runs.
            runs = text if isinstance(text, list) else [text]
            text = "".join(run if isinstance(run, str) else _at(run, "text") or "" for run in runs)
            fields = {key: message[key] for key in ("forwarded_from", label) if key in message}
            author = message.get("from") or message.get("from_id")
            fields |= {"date": message.get("date"), "author": author, "chat": name}
            id = f"telegram/{chat.get('id', name)}/{message.get('id', line)}"
            yield Message(id, text if message.get("type") != "service" else "", line, fields)


def _meta_chat(chat: dict[str, Any], label: str) -> Iterator[Message]:
    name, seen = _mended(chat.get("title") or chat.get("threadName")), Counter[str]()
    # The folder is the chat's name, which may change, and then its number.
    thread = str(chat.get("thread_path") or name).rpartition("/")[2].rpartition("_")[2]
    messages = list(enumerate(_objects(chat, "messages"), 1))
    # The latest message is the first.
    for line, message in reversed(messages) if "threadName" not in chat else messages:
        text = _mended(message.get("content") or message.get("text"))
        author = _mended(message.get("sender_name") or message.get("senderName"))
        if any(map(message.get, _META_EVENTS)) or _is_notice(text, author):
            text = ""
        time = message.get("timestamp_ms") or message.get("timestamp")
        fields: dict[str, Any] = {label: _mended(message[label])} if label in message else {}
        fields |= {"date": _date(time), "author": author, "chat": name}
        yield Message(f"meta/{thread}/{fingerprint(seen, time)}", text, line, fields)


def _is_notice(text: str, author: str) -> bool:
    """A notice starts with its sender's name or with its own words, unlike talk of someone else."""
    deed = re.sub(rf"^(?:{re.escape(author)}|{re.escape(author.partition(' ')[0])}) ", "", text)
    deed = deed[you.end() :] if (you := wording("you").match(deed)) else deed
    done = deed != text and wording("meta_deed").fullmatch(deed.strip())
    return bool(done or wording("meta_notice").fullmatch(deed.strip()))


def _meta_posts(items: list[dict[str, Any]]) -> Iterator[Message]:
    seen = Counter[str]()
    for line, (text, time, author) in enumerate(map(_post, items), 1):
        fields = {"date": _date(time), "author": _mended(author)}
        yield Message(f"meta/{fingerprint(seen, time, text)}", _mended(text), line, fields)


def _post(item: dict[str, Any]) -> tuple[Any, Any, Any]:
    """The text, time and author of a Facebook or Instagram post or comment."""
    for data in _objects(item, "data") if "timestamp" in item else ():
        if isinstance(text := data.get("post") or _at(data, "comment", "comment"), str):
            return text, item["timestamp"], _at(data, "comment", "author")
    if text := _at(item, "string_map_data", "Comment", "value"):
        return text, _at(item, "string_map_data", "Time", "timestamp"), None
    for media in (*_objects(item, "media")[:1], item):
        if "creation_timestamp" in media and "uri" in media:
            return item.get("title") or media.get("title"), media["creation_timestamp"], None
    return None, None, None


def _mended(text: object) -> str:
    """Meta writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return str(text or "").encode("latin-1").decode()
    return str(text)


def _date(time: Any) -> str | None:
    with suppress(TypeError, ValueError, OverflowError, OSError):
        seconds = float(time) / (1000 if float(time) > _MILLISECONDS else 1)
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
    return None
