import gzip
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from textmine.errors import InputError
from textmine.plugins.reading.reflow import Line, reflowed

from .conftest import write
from .documents import column, pdf, rows, xlsx, zipped

RIVER = "The river rose by two metres overnight."
STORY = "<h1>Flood</h1><p>It <b>rose</b> by\n two <a href=m>metres</a>.<ul><li>Ann<li>Bo</ul>"
MENU = '<a href="/">Home</a> | <a href="/n">News</a>'


@pytest.mark.parametrize(
    "page",
    [
        f"<title>Site</title><header>Site</header><nav>Go {MENU}</nav><article>{STORY}"
        '<div class="share-bar">Share it</div></article><footer>©</footer>',
        f'<div>{MENU}</div><div class="has-sidebar">{STORY}</div><div id="pageFooter">Ours</div>',
        f"<style>p {{}}</style>{STORY}<script>var x</script><p hidden>Secret<!-- note -->",
        STORY.replace("<p>", "<main><p>") + "</main><aside>Other news of the day</aside>",
        "<div>" * 1000 + STORY,
    ],
)
def test_a_page_is_its_article(page):
    assert rows(write("a.html", page))[0][1] == "Flood\n\nIt rose by two metres.\n\nAnn\n\nBo"


def test_a_page_in_an_old_encoding():
    page = '<meta charset="windows-1251"><p>Ёж &amp; уж<br>спят'
    assert rows(write("a.htm", page, "cp1251"))[0][1] == "Ёж & уж\nспят"


def test_a_pdf_loses_its_wraps_hyphens_and_running_lines():
    bodies = [
        "Flood\n\nThe river rose overnight, and the inter-\nnational bridge that is so well-\n"
        "known in the north was shut by Mayor\nAdams at dawn.\nIt stayed shut until the water and",
        "the mud had gone from all of the low\nstreets.\n\nAnn Lee\nBo Chan",
    ]
    pages = [
        [(50, 760, "The Valley Times"), *column(body), (280, 40, f"Page {n} of 2")]
        for n, body in enumerate(bodies, 1)
    ]
    assert rows(pdf("a.pdf", *pages))[0][1].split("\n\n") == [
        "Flood",
        "The river rose overnight, and the international bridge that is so well-known in the "
        "north was shut by Mayor Adams at dawn.",
        "It stayed shut until the water and the mud had gone from all of the low streets.",
        "Ann Lee",
        "Bo Chan",
    ]


@pytest.mark.parametrize(
    "word", ["прави|тельство", "мес|то", "кто-|то", "из-|за", "Нью-|Йорк", "COVID-|19", "for|mat"]
)
def test_a_broken_word_keeps_only_its_own_hyphen(word):
    first, second = word.split("|")
    lines = [Line(first.rstrip("-") + "-", 0, 99, 20, 10), Line(second, 0, 99, 8, 10)]
    assert reflowed([lines]) == first + second


def test_a_word_document_with_tables_changes_and_notes():
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_heading("Паводок")
    paragraph = document.add_paragraph("The river ")._p
    paragraph.append(parse_xml(f"<w:del {space}><w:r><w:delText>fell</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {space}><w:r><w:t>rose.</w:t></w:r></w:ins>"))
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "Merged", "Cell"
    document.add_paragraph("One\tTwo\nThree")
    note = "<w:footnote><w:p><w:r><w:t>Note.</w:t></w:r></w:p></w:footnote>"
    notes = f"<w:footnotes {space}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save("a.docx")
    text = "Паводок\n\nThe river rose.\n\nMerged\n\nCell\n\nOne\tTwo\nThree\n\nNote."
    assert rows("a.docx") == [("a.docx", text, None)]


def test_a_workbook_is_its_sheets_of_text(capsys):
    path = xlsx(
        "a.xlsx",
        May=[
            ["Export"],
            [],
            [" ID ", "Text", "Label"],
            [7.0, RIVER, 1],
            [],
            [8, "a_x000D_b", "#N/A"],
        ],
        Notes=[["remark"], ["This sheet explains the others"]],
        June=[[None, "text"], [None, "Dry", "a stray remark"]],
        Old=[["text"], ["Hidden"]],
    )
    book = openpyxl.load_workbook(path)
    book["Old"].sheet_state = "hidden"
    book["May"]["A6"].number_format = "000"
    book.save(path)
    assert rows(path) == [("7", RIVER, "1"), ("008", "a\rb", None), ("a.xlsx/June:2", "Dry", None)]
    assert "left out: Notes" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"b\.xlsx has no column .* are year, sum"):
        rows(xlsx("b.xlsx", Sums=[["year", "sum"], [2020, 5]]))


def test_a_strict_workbook_reads_as_any_other():
    with zipfile.ZipFile(xlsx("a.xlsx", May=[["id", "text"], [7, RIVER]])) as usual:
        parts = {name: usual.read(name).decode() for name in usual.namelist()}
    for kind in ("spreadsheetml", "officeDocument", "drawingml"):
        names = f"schemas.openxmlformats.org/{kind}/2006/", f"purl.oclc.org/ooxml/{kind}/"
        parts = {name: part.replace(*names) for name, part in parts.items()}
    book = parts["xl/workbook.xml"].replace("<workbook ", '<workbook conformance="strict" ')
    path = write("b.xlsx", zipped({**parts, "xl/workbook.xml": book}))
    assert rows(path) == [("7", RIVER, None)]


def test_a_zip_is_read_as_a_folder():
    files = {
        "news/sport/b.txt.gz": gzip.compress(b"Goal"),
        "news/rain/a.pdf": pdf("a.pdf", column(RIVER)).read_bytes(),
        "news/rain/more.zip": zipped({"c.csv": "text\nWet\n"}),
        "news/rain/d.bin": "",
        "news/rain/e.txt": bytes(range(256)),
        "news/ws/textmine.toml": "",
        "news/ws/objects/shard-1/values.json": '{"text": "stored"}',
        "__MACOSX/news/._a.pdf": "",
    }
    assert rows(write("n.zip", zipped(files)), label_folders=True) == [
        ("n.zip/news/rain/a.pdf", RIVER, "rain"),
        ("n.zip/news/rain/d.bin", "no reader for .bin files"),
        ("n.zip/news/rain/e.txt", "is not text (if it is, name its --encoding)"),
        ("n.zip/news/rain/more.zip/c.csv:2", "Wet", "rain"),
        ("n.zip/news/sport/b.txt.gz", "Goal", "sport"),
    ]


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_names_in_a_zip_from_windows_or_macos(encoding):
    name = "Новости за май.txt".encode(encoding)
    packed = zipped({"x" * len(name): RIVER}, zipfile.ZIP_STORED).replace(b"x" * len(name), name)
    assert rows(write("a.zip", packed))[0][0] == "a.zip/Новости за май.txt"


def test_a_format_is_that_of_the_archive_or_of_what_it_holds():
    packed = zipped({"a.txt": '{"text": "one"}'})
    assert rows(write("a.zip", packed), format="jsonl") == [("a.zip/a.txt:1", "one", None)]
    assert rows(write("b", packed), format="zip") == [("b/a.txt", '{"text": "one"}', None)]


def test_a_changed_file_in_a_zip_is_read_again(shell):
    shell("build", write("a.zip", zipped({"a.txt": RIVER, "b.txt": "The team won the match."})))
    write("a.zip", zipped({"a.txt": RIVER, "b.txt": "The team lost the match."}))
    changes = shell("build", "a.zip", "--json").json["changes"]
    assert (changes["added"], changes["updated"], changes["unchanged"]) == (0, 1, 1)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.zip", "a.txt.gz"])
def test_half_a_file_is_named(name):
    docx.Document().save("a.docx")
    xlsx("a.xlsx", One=[["text"], [RIVER]])
    pdf("a.pdf", column(RIVER))
    write("a.zip", zipped({"a.txt": RIVER}))
    write("a.txt.gz", gzip.compress(RIVER.encode()))
    content = Path(name).read_bytes()
    with pytest.raises(InputError, match=f"^{name} "):
        rows(write(name, content[: len(content) // 2]))
