"""Where fields come from: titles, files, tables beside them, plugins, and later builds."""

import shutil
from datetime import datetime

import docx
import pytest

from textmine.api import Record, Source, reader
from textmine.ingest.inputs import read
from textmine.store.folder import Folder

from .conftest import jsonl, write
from .documents import column, fields, pdf, rows, xlsx, zipped

TEXT = "The river rose by two metres overnight."
OTHER = "Prices went up again this summer."
CARRIED = {"folder": "in", "title": "Flood", "author": "Ann Lee", "date": "2024-04-03"}


@pytest.mark.parametrize(
    ("title", "text", "whole"),
    [
        ("Flood", TEXT, f"Flood\n\n{TEXT}"),
        ("«The River Rose…»", TEXT, TEXT),
        ("The riv", TEXT, f"The riv\n\n{TEXT}"),
        ("Flood", "", "Flood"),
        ("N/A", TEXT, TEXT),
    ],
)
def test_a_title_is_read_first_and_once(title, text, whole):
    assert rows(write("a.csv", f"Title,text\n{title},{text}\n")) == [("a.csv:2", whole, None)]


def test_a_record_may_have_only_a_title():
    path = jsonl("a.jsonl", {"text": TEXT}, {"headline": "Flood"})
    assert rows(path)[1] == ("a.jsonl:2", "Flood", None)


def test_several_columns_make_the_text(shell):
    path = write("a.csv", f"title,pros,cons\nFlood,{TEXT},{OTHER}\n")
    whole = f"Flood\n\n{TEXT}\n\n{OTHER}"
    assert rows(path, text_column=["pros", "cons", "title"])[0][1] == whole
    assert fields(path, text_column=["pros", "cons", "title"]) == [{"title": "Flood"}]
    assert Source(text_column=["pros"]).text_column == "pros"
    run = shell("annotate", path, "--text-column", "pros", "--text-column", "con")
    assert 'no column named "con"' in run.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\ntitle: Flood\nauthor: [Ann Lee]\ndate: 3 April 2024\n---\n"),
        ("a.md", '+++\ntitle = "Flood"\nauthor = "Ann Lee"\ndate = 2024-04-03\n+++\n'),
        (
            "a.html",
            '<title>Flood | The Daily</title><meta name="Author" content="Ann Lee">'
            '<meta property="article:published_time" content="2024-04-03"><h1>Flood</h1><p>',
        ),
        (
            "a.html",
            '<script type="application/ld+json">{"headline": "Flood", "datePublished": '
            '"2024-04-03", "author": {"name": "Ann Lee"}}</script><title>The Daily</title><p>',
        ),
    ],
)
def test_a_page_carries_its_title_author_and_date(name, content):
    write(f"in/{name}", content + TEXT)
    assert fields("in") == [CARRIED]
    if name == "a.md":
        assert rows("in")[0][1].index(TEXT) == len(content)


def test_pdf_and_word_files_carry_them_too_but_no_defaults():
    stamp = "/CreationDate (D:20240403101500+03'00')"
    pdf("in/a.pdf", column(TEXT), info=f"/Title (Flood) /Author (Ann Lee) {stamp}")
    junk = "/Title (Microsoft Word - x.doc) /Author (User) /CreationDate (D:20000101000000+00'00')"
    pdf("in/b.pdf", column(TEXT), info=junk)
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save("in/c.docx")
    core = document.core_properties
    core.title, core.author, core.created = "Flood", "Ann Lee", datetime(2024, 4, 3)
    document.save("in/d.docx")
    bare = {"folder": "in"}
    assert fields("in") == [CARRIED | {"date": "2024-04-03T10:15:00+03:00"}, bare, bare, CARRIED]


def test_a_file_s_folder_is_its_path_under_the_input():
    files = {"2023/may/a.txt": TEXT, "2024/b.csv": f"text\n{TEXT}", "2024/c.txt": TEXT}
    for name, content in files.items():
        write(f"in/{name}", content)
    packed = write("in.zip", zipped({f"in/{name}": content for name, content in files.items()}))
    expected = [{"folder": "2023/may"}, {"folder": "2024"}, {"folder": "2024"}]
    assert fields("in") == fields(packed) == expected


@pytest.mark.parametrize("names", [("x/a.txt", "b.md"), ("A", "b"), ("C:\\in\\x\\a.txt", "./b.md")])
@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl", "zip", "named"])
def test_a_table_beside_the_files_gives_them_fields(capsys, names, kind):
    write("in/x/a.txt", TEXT), write("in/b.md", f"---\ntitle: Prices\n---\n{OTHER}")
    table = [
        ["id", "title", "rating", "label"],
        [names[0], "A title of five words", "4.5", "news"],
        [names[1], "", "3", ""],
    ]
    inputs = ["in", "meta.csv"] if kind == "named" else ["in"]
    if kind == "xlsx":
        xlsx("in/meta.xlsx", Sheet=table)
    elif kind == "jsonl":
        jsonl("in/meta.jsonl", *(dict(zip(table[0], row)) for row in table[1:]))
    else:
        write("meta.csv" if kind == "named" else "in/meta.csv", "\n".join(map(",".join, table)))
    if kind == "zip":
        inputs = [shutil.make_archive("in", "zip", "in")]
    assert fields(*inputs) == [
        {"folder": "in", "title": "Prices", "rating": 3},
        {"folder": "x", "title": "A title of five words", "rating": 4.5},
    ]
    assert 'gives fields to 2 of 2 files, by its column "id"' in capsys.readouterr().err
    assert [row[1:] for row in rows(*inputs)][1:] == [(TEXT, "news")]


@pytest.mark.parametrize(
    "content",
    [
        f"file,text\n1.txt,{OTHER}\n",
        f"file,review\n1.txt,{OTHER}\n",
        f"id,said\n1,{OTHER}\n2,{OTHER}\n3,{OTHER}\n",
        f"file,said\n1.txt,{OTHER}\n1.txt,{OTHER}\n",
    ],
)
def test_a_table_with_texts_of_its_own_is_read_as_documents(content):
    write("in/1.txt", TEXT), write("in/more.csv", content)
    assert rows("in")[1][1] == OTHER


def held(toy):
    folder = Folder(toy.workspace.path)
    return {e.id: e for e in folder.catalogue(folder.manifest().catalogue)}


def changes(toy):
    return {kind: count for kind, count in toy.workspace.built.report["changes"].items() if count}


def test_a_plugin_s_reader_gives_fields(toy):
    plugin = (
        "from textmine.api import Record, reader\n@reader('.log')\ndef log(file):\n"
        "    for n, line in enumerate(file.lines(), 1):\n"
        "        yield Record(line[11:], line=n, fields={'date': line[:10]})\n"
    )
    toy.plugin.write_text(toy.plugin.read_text() + plugin)
    toy.workspace = toy.open(toy.workspace.path)
    toy.change(Source([write("a.log", f"03.04.2024 {TEXT}")]))
    assert held(toy)["a.log:1"].fields == {"date": "2024-04-03"}


def test_a_change_of_fields_alone_is_an_update_that_runs_no_stage(toy):
    toy.change(Source([write("a.csv", f"text,Stars,by\n{TEXT},4,Ann\n{OTHER},5,\n")]))
    toy.clear()
    toy.change(Source([write("a.csv", f"text,stars\n{TEXT},2\n{OTHER},5\n")]))
    assert [entry.fields for entry in held(toy).values()] == [{"Stars": 2}, {"Stars": 5}]
    assert changes(toy) == {"updated": 1, "unchanged": 1}
    assert not toy.log.exists()


def test_a_file_named_alone_keeps_what_its_folder_gave_it(toy):
    write("in/x/y/a.txt", TEXT), write("in/meta.csv", "file,stars\na.txt,4\n")
    for route in ("in", "in/x/y/a.txt", "in/x"):
        toy.change(Source([route]))
        assert held(toy)["x/y/a.txt"].fields == {"folder": "x/y", "stars": 4}


@pytest.mark.parametrize("damaged", [False, True])
@pytest.mark.parametrize("ids", [False, True])
def test_documents_stored_without_titles_gain_them_and_keep_their_labels(toy, ids, damaged):
    titles = ["A long heading that is most of the text", "Another one of the same sort", "Third"]

    def export(columns):
        texts = zip(titles, ["Good", "Good", TEXT])
        lines = [
            [str(n)] * ids + [text] + [title, "03.04.2024"] * bool(columns)
            for n, (title, text) in enumerate(texts)
        ]
        return write("a.csv", "\n".join(map(",".join, [["id"] * ids + ["text", *columns], *lines])))

    toy.change(Source([export([])]))
    before = list(held(toy))
    toy.add(labels={before[1]: "mine"})
    path = export(["title", "date"])
    if damaged:
        for shard in (toy.workspace.path / "objects").glob("shard-*"):
            shutil.rmtree(shard)
        toy.change()
        assert [text for text, *_ in toy.held().values()] == ["Good", "Good", TEXT]
    toy.change(Source([path]))
    assert changes(toy) == {"updated": 3, "annotated": 3}
    assert list(held(toy)) == before
    assert toy.held()[before[1]][:2] == (f"{titles[1]}\n\nGood", "mine")
    assert held(toy)[before[1]].fields == {"title": titles[1], "date": "2024-04-03"}


def test_a_plugin_s_table_with_texts_is_not_joined_to_the_files_that_it_names():
    write("in/1.txt", TEXT), write("in/more.csv", "")
    readers = {
        ".txt": reader(".txt")(lambda file: [Record(TEXT)]),
        ".csv": reader(".csv")(lambda file: [Record(OTHER, line=1, fields={"file": "1.txt"})]),
    }
    assert [item.text for item in read(Source(["in"]), readers)] == [TEXT, OTHER]
