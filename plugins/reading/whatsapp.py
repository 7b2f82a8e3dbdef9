"""WhatsApp's "Export chat", from Android and from an iPhone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import pairwise
from pathlib import Path

from textmine.api import File, Record, Unreadable, reader
from textmine.toolkit.dates import read_date

from . import plain
from .messages import Message, documents, fingerprint, wording

LONGEST_CHAT = 200_000_000
# An iPhone puts this before all that it writes itself.
_OWN = "\u200e"
_INVISIBLE = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069\ufeff"))
_SAID = re.compile(r"(?:~\s)?([^:\n]{1,100}):(?:\s|$)")
_LOG_LEVEL = re.compile(r"\b(?:DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL|TRACE|NOTICE)\b")


@cache
def _stamp() -> re.Pattern[str]:
    """The start of a message: 3/14/24, 9:10 PM - or [14.03.2024, 21:10:05] and their like."""
    halves = "|".join(wording(name).pattern for name in ("morning", "afternoon", "night"))
    day = r"\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4}"
    return re.compile(
        rf"^[\u200e\u200f\ufeff]*(?P<open>\[)?(?:(?P<day>{day})(?:\.|\s?г\.)?,?\s(?:(?:at|в)\s)?)?"
        rf"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?:\s?(?P<half>{halves}))?"
        rf"(?(day)|,\s(?P<late>{day}))(?(open)\]\s|(?:\s[-–]|(?(second):|(?!)))\s)",
        re.MULTILINE | re.IGNORECASE,
    )


def _is_chat(head: bytes) -> bool:
    """Whether it starts with a stamp, and people speak in it, unlike in a diary or a log."""
    wide = "utf-16-be" if head.startswith((b"\0", b"\xfe", b" \x0e")) else "utf-16-le"
    text = _unix(head.decode(wide if b"\0" in head[:8] else "utf-8-sig", "replace")).lstrip(
        "\ufeff\n "
    )
    if not _stamp().match(text):
        return False
    said = [_SAID.match(text, stamp.end()) for stamp in _stamp().finditer(text)]
    people = sum(bool(who and not _LOG_LEVEL.search(who[1])) for who in said)
    return 2 * people >= len(said) or bool(people and re.search("end-to-end|сквозным", text[:500]))


@reader("", ".txt", claims=_is_chat)
def whatsapp(file: File) -> Iterable[Record | Unreadable]:
    """One document a message. With `--lines` or `--format txt` it is a text like any other."""
    if file.source.lines or file.source.format == "txt":
        return plain.text.read(file)
    return documents(file, _messages(file))


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _messages(file: File) -> Iterator[Message]:
    whole = _unix(file.whole(LONGEST_CHAT))
    order, (chat, known) = _order(file, whole), _chat(file)
    line, seen = 1, Counter[str]()
    for stamp, following in pairwise([*_stamp().finditer(whole), None]):
        assert stamp
        body = whole[stamp.end() : following.start() if following else None]
        who = _SAID.match(body)
        spoken = who and not wording("notice").search(who[1])
        text = _written(body[who.end() :]) if who and spoken else ""
        day, time = _day(stamp["day"] or stamp["late"], order), _time(stamp)
        author = who and " ".join(who[1].translate(_INVISIBLE).split()).removeprefix("~ ")
        fields = {"date": day and f"{day}T{time}", "author": author, "chat": chat}
        # Next month's export may show the order of day and month, and have other names for people.
        key = fingerprint(seen, day and (day[:4], *sorted(day[5:].split("-"))), time[:5], text)
        yield Message(f"whatsapp/{f'{chat}/' * known}{key}", text, line, fields)
        line += body.count("\n")


def _written(body: str) -> str:
    """What a person typed, without what stands for a picture, a call or a deleted message."""
    first, *others = body.strip().split("\n")
    if "•" in first and _OWN in first:  # A document's name and its number of pages.
        first = ""
    before, own, after = first.partition(_OWN)
    if own and not before and not after.startswith("@"):
        first = ""
    elif own and wording("placeholder").fullmatch(after.translate(_INVISIBLE).strip()):
        first = before
    lines = (wording("mark").sub("", line.translate(_INVISIBLE)) for line in (first, *others))
    kept = (line.rstrip() for line in lines if not wording("placeholder").fullmatch(line.strip()))
    return "\n".join(kept).strip()


def _chat(file: File) -> tuple[str, bool]:
    """The chat's name, and whether WhatsApp gave it. An iPhone names only the zip."""
    path = getattr(file.stream, "name", None)
    parts = (Path(path).resolve() if isinstance(path, str) else Path(file.name)).parts[-3:]
    stems = [re.sub(r"(?i)(?: ?\(\d+\))?(?:\.(?:txt|zip|gz))*$", "", part) for part in parts]
    for stem in reversed(stems):
        if found := wording("chat_file").match(stem := stem.translate(_INVISIBLE)):
            return stem[found.end() :], True
    return stems[-2] if stems[-1] == "_chat" and stems[1:] else stems[-1], False


def _day(written: str, order: str) -> str | None:
    return read_date("/".join(re.findall(r"\d+", written)), order)


def _time(stamp: re.Match[str]) -> str:
    hour = int(stamp["hour"])
    if half := stamp["half"]:
        late = wording("afternoon").match(half) or (wording("night").match(half) and 6 < hour < 12)
        hour = hour % 12 + 12 * bool(late)
    return f"{hour:02}:{stamp['minute']}:{stamp['second'] or '00'}"


def _order(file: File, whole: str) -> str:
    """The order of day and month in which the dates are real, and go forward."""
    days = list(dict.fromkeys(s["day"] or s["late"] for s in _stamp().finditer(whole)))
    if not days:
        return "dmy"
    asked, dotted = file.source.date_order, "." in days[0]
    # Only American phones write 3/4/24 with no zeros.
    usual = "mdy" if re.fullmatch(r"[1-9]\d?/[1-9]\d?/\d\d", days[0]) else "dmy"
    read = {order: [_day(day, order) for day in days] for order in ("dmy", "mdy", "ymd")}

    def misfit(order: str) -> tuple[int, ...]:
        dates = [datetime.fromisoformat(day) for day in read[order] if day]
        back = sum(a > b for a, b in pairwise(dates))
        span = (max(dates) - min(dates)).days if dates else 0
        unlikely = order == "ymd" or (dotted and order != "dmy")
        return -len(dates), order != asked, unlikely, back, span, order != usual

    best, rival, _ = sorted(read, key=misfit)
    if misfit(best)[:4] == misfit(rival)[:4] and read[best] != read[rival]:
        file.tell(f"its dates are taken as {best}; if they are not, pass --date-order {rival}")
    return best
