"""Surveys, stray quotation marks, workbooks of every kind, Parquet, subtitles and test items."""

import sys
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from textmine.errors import InputError

from .conftest import write
from .documents import fields, rows, xlsx, zipped

WISH = "More sockets near the window desks"


def texts(*inputs, **options):
    return [row[1] for row in rows(*inputs, **options)]


QUALTRICS = [["StartDate", "Progress", "Q1"], ["Start Date", "Progress", "What would you change?"]]
MONKEY = [
    ["Respondent ID", "Which rooms do you use?", "", "What would you change?"],
    ["", "Hall", "Attic", "Open-Ended Response"],
]


@pytest.mark.parametrize("options", [{}, {"text_column": "What would you change?"}])
@pytest.mark.parametrize(
    "header", [QUALTRICS, [["Library", "", ""], *QUALTRICS, ["{'ImportId': 'a'}"] * 3], MONKEY]
)
def test_a_surveys_header_rows_are_no_documents(header, options):
    table = [*header, [*["101", "Hall", "Attic"][: len(header[0]) - 1], WISH]]
    write("a.csv", "\n".join(map(",".join, table)))
    assert texts("a.csv", xlsx("a.xlsx", Sheet=table), **options) == [WISH] * 2
    assert header is not MONKEY or fields("a.csv")[0]["Which rooms do you use? - Attic"] == "Attic"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"He said "no", and left"', 'He said "no", and left'),
        ('"A 5" screen, too dim"', 'A 5" screen, too dim'),
        ('"It is "great""', 'It is "great"'),
        ('"Acme" is "great"', '"Acme" is "great"'),
        ('"He said "no"\nand left"', 'He said "no"\nand left'),
        ('"Well, yes\nhe said "no" and left"', 'Well, yes\nhe said "no" and left'),
        ('"Never closed', '"Never closed'),
    ],
)
@pytest.mark.parametrize("row", ["{},{}\n", "{},{},a\n"])
def test_an_undoubled_quotation_mark_costs_nothing(cell, text, row):
    cells = ["text", '"Yes, so"', cell, "Plain", '"Two\nlines"']
    path = write("a.csv", "".join(row.format(n or "n", cell) for n, cell in enumerate(cells)))
    assert texts(path) == ["Yes, so", text, "Plain", "Two\nlines"]


def ods(name, *cells):
    names = "urn:oasis:names:tc:opendocument:xmlns"
    body = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    content = (
        f'<office:document-content xmlns:office="{names}:office:1.0" '
        f'xmlns:table="{names}:table:1.0">'
        f'<table:table table:name="May">{body}</table:table></office:document-content>'
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    parts = {"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"}
    return write(name, zipped(parts))


def test_a_formula_with_no_saved_value_is_named():
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    formula = '<table:table-cell table:formula="of:=[.A2]"/>'
    for path in (
        xlsx("a.xlsx", May=[["text", "stars"], [WISH, "=1+1"], ["=A2"]]),
        ods("a.ods", cell("text") + cell("stars"), cell(WISH) + formula, formula),
    ):
        first, second = rows(path)
        assert (first[1], fields(path)) == (WISH, [{}])
        assert second[0] == f"{path}:3"
        assert "a formula with no saved value" in second[1]


@pytest.mark.parametrize(
    "content",
    [
        "id\ttext\n7\t{}\n",
        "<table><tr><th>id<th>text<tr><td>7<td><b>{}</b></table>",
        "<?xml version='1.0'?><Workbook><Table><Row><Cell>id</Cell><Cell/><Cell>text</Cell></Row>"
        "<Row><Cell>7</Cell><Cell ss:Index='3'><Data>{}</Data></Cell></Row></Table></Workbook>",
    ],
)
def test_what_sites_export_as_xls(content):
    assert rows(write("a.xls", content.format(WISH))) == [("7", WISH, None)]


def test_parquet(monkeypatch):
    row = {"id": 7, "body": WISH, "day": date(2024, 4, 3), "user": {"age": 30, "photo": b"\xff"}}
    pq.write_table(pa.Table.from_pylist([row]), "a.parquet")
    assert rows("a.parquet") == [("7", WISH, None)]
    assert fields("a.parquet") == [{"day": "2024-04-03", "user.age": 30}]
    pq.write_table(pa.table({"text": pa.nulls(10**7, pa.string())}), "b.parquet")
    with pytest.raises(InputError, match="unpacks to over 500 MB"):
        rows("b.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"textmine\[parquet\]"):
        rows("a.parquet")


def cues(*said, form="{n}\n00:00:0{n},000 --> 00:00:0{m},000\n{text}\n\n"):
    return "".join(form.format(n=n, m=n + 1, text=text) for n, text in enumerate(said, 1))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_subtitles_are_the_words_that_are_spoken(end):
    srt = cues("{\\an8}<i>It was in</i>", "1984", "[Music]", "No.", "No.", "Salt &amp;\npepper")
    assert texts(write("a.srt", srt.replace("\n", end))) == ["It was in 1984 No. No. Salt & pepper"]
    form = "NOTE by us\n\ncue-{n}\n00:0{n}.000 --> 00:0{m}.000 align:start\n{text}\n\n"
    vtt = "WEBVTT\nKind: captions\n\n" + cues("<v Nell>Move it.</v>", "<v Piet>Why?", form=form)
    assert texts(write("a.vtt", vtt.replace("\n", end))) == ["Move it.\n\nWhy?"]
    assert fields("a.vtt")[0]["speakers"] == ["Nell", "Piet"]


def test_rolling_captions_are_not_repeated():
    said = (
        " \nwe<00:00:01.500><c> should</c>",
        "we should\n ",
        "we should\nmove it",
        "move it\nto May",
    )
    assert texts(write("a.vtt", "WEBVTT\n\n" + cues(*said))) == ["we should move it to May"]


@pytest.mark.parametrize(
    ("command", "table", "header", "order"),
    [
        (
            "pairs",
            ["cat dog 8", "sun moon 6", "cat car 1"],
            "id SimLex999 word2 POS word1",
            "N2140",
        ),
        ("pairs", ["cat dog 8", "sun moon 6", "cat car 1"], "no first second value", "N012"),
        ("analogies", ["man king woman queen"], "category d a b c", "43012"),
        ("puzzles", ["bark tail bone dog"], "id Answer cue1 cue2 cue3", "N3012"),
    ],
)
def test_items_are_found_by_their_headers(base, command, table, header, order):
    evaluate = getattr(base, f"evaluate_{command}")
    cells = [[*line.split(), "noun", "noun"] for line in table]
    moved = [[str(n) if c == "N" else row[int(c)] for c in order] for n, row in enumerate(cells)]
    path = write("moved.csv", "\n".join(map(",".join, [header.split(), *moved])))
    assert evaluate(path) == evaluate(write("plain.txt", "\n".join(table)))
