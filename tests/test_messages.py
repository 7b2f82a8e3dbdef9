"""Chats and mail: each message is a document, with its date, its author and its chat."""

import json
from datetime import datetime, timedelta
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import Source
from textmine.errors import InputError

from .conftest import write
from .documents import fields, rows, zipped

LEAK = "The boiler is leaking again"
WATER = "Воду дадут в четверг"


def texts(*inputs, **options):
    return [row[1] for row in rows(*inputs, **options)]


def telegram(*said):
    common = {"type": "message", "date": "2024-05-06T10:01:00", "from": "Вера", "from_id": "user1"}
    messages = [{"id": n, **common, "text": text} for n, text in enumerate(said, 1)]
    return {"name": "Соседи", "type": "private_group", "id": 77, "messages": messages}


@pytest.mark.parametrize("account", [False, True])
def test_telegram(account, capsys):
    chat = telegram(["Воду ", {"type": "bold", "text": "дадут"}, " в четверг"], "")
    chat["messages"].insert(
        0, {"id": 0, "type": "service", "date": "", "actor_id": "1", "text": ""}
    )
    export = {"about": "Your data.", "chats": {"list": [{"messages": []}, chat]}}
    path = write("result.json", json.dumps(export if account else chat, sort_keys=True))
    assert rows(path, label_column="author") == [("telegram/77/1", WATER, "Вера")]
    assert fields(path) == [{"date": "2024-05-06T10:01:00", "author": "Вера", "chat": "Соседи"}]
    assert "have no text, and are left out" in capsys.readouterr().err


def twice(text):
    return text.encode().decode("latin-1")


def test_facebook_and_instagram():
    said = [WATER, "Nina sent an attachment.", "Liked a message", "Omar sent a link.", None]
    messages = [
        {"sender_name": "Nina", "timestamp_ms": 1_700_000_000_000 - n, "content": t and twice(t)}
        for n, t in enumerate(said)
    ]
    chat = {"messages": messages, "title": twice("Дача"), "thread_path": "inbox/dacha_12"}
    path = write("message_1.json", json.dumps(chat))
    assert texts(path) == ["Omar sent a link.", WATER]
    assert fields(path)[1] == {
        "date": "2023-11-14T22:13:20+00:00",
        "author": "Nina",
        "chat": "Дача",
    }
    time, text = 1_700_000_000, twice(WATER)
    for posts in (
        [{"timestamp": time, "data": [{"post": text}], "title": "Nina updated her status."}],
        {"comments_v2": [{"timestamp": time, "data": [{"comment": {"comment": text}}]}]},
        [{"media": [{"uri": "a.jpg", "creation_timestamp": time, "title": text}]}],
        [{"string_map_data": {"Comment": {"value": text}, "Time": {"timestamp": time}}}],
        {"threadName": "Nina_1", "messages": [{"text": WATER, "timestamp": time * 1000}]},
    ):
        assert texts(write("a.json", json.dumps(posts))) == [WATER]
        assert fields("a.json")[0]["date"] == "2023-11-14T22:13:20+00:00"


STAMPS = [
    "{0.month}/{0.day}/{0:%y}, {0:%I:%M}\u202f{0:%p} - ",
    "{0:%d/%m/%Y, %H:%M} - ",
    "{0:%d.%m.%y, %H:%M} - ",
    "{0:%d-%m-%Y %H.%M} – ",
    "{0:%Y-%m-%d, %I:%M} {1} - ",
    "[{0:%d.%m.%Y, %H:%M:%S}] ",
    "\u200e[{0.month}/{0.day}/{0:%y}, {0:%I:%M:%S %p}] ",
    "{0:%d/%m/%Y, %H:%M:%S}: ",
    "[{0:%H:%M, %d.%m.%Y}] ",
]


@given(
    st.sampled_from(STAMPS),
    st.datetimes(datetime(2010, 1, 1), datetime(2030, 1, 1)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_whatsapp_in_each_style_of_date(tmp_path_factory, stamp, start, encoding, end):
    times = [start.replace(second=0, microsecond=0) + timedelta(n) for n in range(3)]
    lines = (f"{stamp.format(t, 'ap'[t.hour > 11] + '.m.')}Dana: {LEAK}\nat: 5\n" for t in times)
    path = write(
        tmp_path_factory.getbasetemp() / "a.txt", "".join(lines).replace("\n", end), encoding
    )
    assert texts(path) == [f"{LEAK}\nat: 5"] * 3
    assert [datetime.fromisoformat(found["date"]) for found in fields(path)] == times


def test_whatsapp_without_its_placeholders():
    lines = [
        "Messages and calls are end-to-end encrypted. Tap to learn more.",
        'Dana changed the group name from "a" to "Re: b"',
        "Dana: <Media omitted>",
        "Вера: <Без медиафайлов>",
        "Вера: Данное сообщение удалено",
        "Dana: \u200eimage omitted",
        "Flat 5: \u200eDana added you",
        "Dana: lease.pdf • \u200e3 pages \u200edocument omitted",
        f"Dana: IMG-20240314-WA0001.jpg (file attached)\n{LEAK}",
        f"~\u202fDana: {LEAK} \u200e<attached: 00000012-PHOTO.jpg>",
        f"Dana: {LEAK} <This message was edited>",
    ]
    chat = "".join(f"[14.03.2024, 21:10:05] {line}\n" for line in lines)
    path = write("WhatsApp Chat - Flat 5 (1).zip", zipped({"_chat.txt": chat, "1.jpg": "x"}))
    assert texts(path) == ["no reader for .jpg files", LEAK, LEAK, LEAK]
    assert {(found["author"], found["chat"]) for found in fields(path)} == {("Dana", "Flat 5")}


@pytest.mark.parametrize(
    "text",
    ["[2024-03-14 21:10:05] ERROR: disk is full\n", "14.03.2024, 21:10 - went to the shop\n"],
)
def test_a_log_or_a_diary_is_no_chat(text):
    assert texts(write("a.txt", text * 3)) == [text * 3]


def test_next_months_export_adds_only_what_is_new(toy):
    march, april = f"03/04/2024, 21:10 - Dana: {LEAK}\n", "03/25/2024, 09:00 - Omar: Mended\n"
    write("in/1/WhatsApp Chat with Dana.txt", march * 2)
    write("in/1/result.json", json.dumps(telegram(WATER)))
    toy.change(Source(["in"]))
    before = list(toy.held())
    toy.change(labels=dict.fromkeys(before, "mine"))
    write("in/2/WhatsApp Chat with Dana (1).txt", march * 2 + april)
    write("in/2/result.json", json.dumps(telegram(WATER, "Спасибо")))
    for inputs in ("in/2", "in"):
        toy.change(Source([inputs]))
        assert [label for _, label, _ in toy.held().values()] == ["mine"] * 3 + [None] * 2


def test_a_users_reader_comes_before_ours():
    mine = "from textmine.api import *\nmine = reader('.txt', '.srt')(lambda f: [Record('mine')])"
    workspace = textmine.open(plugins=[write("mine.py", mine)])
    files = [write("a.txt", f"3/14/24, 9:10 PM - Dana: {LEAK}"), write("a.srt", "")]
    assert [document.text for document in workspace.documents(Source(files))] == ["mine"] * 2


def letter(body=None, html=None, subject="Re: RE: Котёл", **options):
    mail = EmailMessage()
    mail["From"], mail["To"] = "Вера Прайс <Vera@example.org>", "desk@example.org"
    mail["Subject"], mail["Date"] = subject, "Tue, 09 Apr 2024 10:00:00 +0300"
    mail.set_content(body or html, "plain" if body else "html", **options)
    if body and html:
        mail.add_alternative(html, "html")
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "koi8-r", "cp1251"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
def test_a_letter_is_its_own_words(charset, cte, capsys):
    mail = letter(f"{WATER}\n-- \nVera, flat 5\n", "<p>Other</p>", charset=charset, cte=cte)
    mail.add_attachment("Not this", filename="notes.txt")
    assert rows(write("a.eml", bytes(mail))) == [("a.eml", WATER, None)]
    expected = {"author": "Вера Прайс", "thread": "Котёл", "date": "2024-04-09T10:00:00+03:00"}
    assert (expected | {"signature": "Vera, flat 5"}).items() <= fields("a.eml")[0].items()
    assert "attachments are left out" in capsys.readouterr().err


@pytest.mark.parametrize(
    "form",
    [
        "{}\n\nOn Tue, 9 Apr 2024 at 10:00, Omar <\nomar@example.org> wrote:\n\n> Old\n> news",
        "{}\n\nOn 9 April 2024, Omar wrote:\nOld news",
        "Omar writes:\n> Old news\n\n{}\n\n> More\n\nSent from my iPhone",
        "{}\n\nвт, 9 апр. 2024 г. в 10:00, Омар <omar@example.org>:\n> Old news",
        "{}\n\n09.04.2024 10:00, Омар пишет:\n> Old news",
        "{}\n\n-----Original Message-----\nFrom: Omar\n\nOld news",
        "{}\n________\nОт: Омар\nОтправлено: 9 апреля 2024 г. 10:00\nКому: Вера\n\nOld news",
        "<div>{}</div><div class=gmail_quote>On 9 Apr 2024 Omar wrote:<blockquote>Old</blockquote>",
        "<p>{}<hr><b>From:</b> o@example.org<br><b>Sent:</b> Tuesday<br><b>To:</b> Vera<p>Old news",
    ],
)
def test_quoted_replies_are_left_out(form):
    mail = letter(**{"html" if form[0] == "<" else "body": form.format(LEAK)})
    assert texts(write("a.eml", bytes(mail))) == [LEAK]


def test_what_is_forwarded_is_kept_without_its_headers():
    headers = "From: o@example.org\nDate: Tuesday\nSubject: Boiler\nTo: Vera"
    body = f"See this.\n\n---------- Forwarded message ---------\n{headers}\n\n{LEAK}"
    path = write("a.eml", bytes(letter(body, subject="Fwd: Boiler")))
    assert texts(path) == [f"See this.\n\n{LEAK}"]


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox_and_a_letter_that_is_nested_too_deep(name):
    first = letter(f"{LEAK}\n\nFrom here on, call me.\n>From Monday too.")
    first["Message-ID"] = "<1@example.org>"
    deep = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(60))
    letters = [bytes(first), deep.encode(), bytes(letter(WATER))]
    start = b"\nFrom vera@example.org Tue Apr  9 10:00:00 2024\n"
    found = rows(write(name, (start + start.join(letters)).lstrip()))
    assert found[0][:2] == (
        "mail/1@example.org",
        f"{LEAK}\n\nFrom here on, call me.\nFrom Monday too.",
    )
    assert [row[1] for row in found[1:]] == ["has parts nested over 50 deep", WATER]
    with pytest.raises(InputError, match="is not mail"):
        rows(write("a.eml", LEAK))
