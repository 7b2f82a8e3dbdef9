import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import File, Record, Source, reader
from textmine.errors import InputError
from textmine.pipeline.inputs import read

from .conftest import write
from .documents import rows

TEXT = "Банк повысил ставку, и кредиты подорожали."
PLAIN = "The river rose by two metres overnight."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r"])
def test_encodings_read_alike(encoding):
    assert rows(write("a.txt", TEXT, encoding)) == [("a.txt", TEXT, None)]


@pytest.mark.parametrize("ascii_lines", [300, 30_000])
@pytest.mark.parametrize(
    ("encoding", "last"),
    [
        *((name, TEXT) for name in ("utf-8", "utf-16", "utf-16-le", "cp1251", "koi8-r")),
        ("cp1252", "The café’s naïve owner paid €5."),
    ],
)
def test_a_long_ascii_start_hides_no_encoding(encoding, last, ascii_lines):
    content = f"{PLAIN}\n" * ascii_lines + last
    assert rows(write("a.txt", content, encoding))[0][1][-50:] == content[-50:]


def test_a_named_encoding_wins_and_a_wrong_one_is_reported():
    path = write("a.txt", TEXT, "cp866")
    assert rows(path, encoding="cp866")[0][1] == TEXT
    with pytest.raises(InputError, match=r"a\.txt cannot be decoded: byte 0x81 is not utf-8"):
        rows(path, encoding="utf-8")


def test_line_ends_stay_so_that_offsets_fit_the_file():
    path = write("a.txt", "one\r\n\r\ntwo")
    assert rows(path)[0][1] == "one\r\n\r\ntwo"
    assert [text for _, text, _ in rows(path, lines=True)] == ["one", "", "two"]


def test_gzipped_json_lines_keep_ids_as_given():
    content = b'{"id": 1.10, "text": "a", "label": 0}\n\n{"Text": "b"}\n{"text": \n'
    assert rows(write("a.jsonl.gz", gzip.compress(content))) == [
        ("1.10", "a", "0"),
        ("a.jsonl.gz:3", "b", None),
        ("a.jsonl.gz:4", "not valid JSON: Expecting value at column 9"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        f'id,text,label\n7,"{TEXT}",money\n',
        f"Export of May\r\n\r\n ID ;Text;LABEL\r\n7;{TEXT}; money \r\n;;\r\n",
        f"Text\nid;text;label\n7;{TEXT};\x1b[32mmoney\x1b[0m\nid;text;label\n\x1a",
        f"sep=\t\nlabel\tid\ttext\nmoney\t7\t{TEXT}",
    ],
)
def test_tables_as_people_save_them(content):
    assert rows(write("a.csv", content)) == [("7", TEXT, "money")]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (f"id,Review Text,stars\n7,{PLAIN},5\n", "Review Text"),
        (f"Выгрузка, май\nid;Автор;Текст отзыва\n7;Анна;{PLAIN}\n", "Текст отзыва"),
        (f"id,title,body\n7,A title of five words,{PLAIN}\n", "body"),
        (f"id,who,said\n7,Ann Lee,{PLAIN}\n", "said"),
        (f"id,type,said\n7,text,{PLAIN}\n", "said"),
    ],
)
def test_the_text_column_is_found_and_named(capsys, content, column):
    assert rows(write("a.csv", content)) == [("7", PLAIN, None)]
    assert f'a.csv: the text is taken from "{column}"' in capsys.readouterr().err


def test_a_folder_of_such_files_is_not_told_of_one_by_one(capsys):
    for number in range(9):
        write(f"in/{number}.json", json.dumps({"body": PLAIN}))
    assert len(rows("in")) == 9
    assert capsys.readouterr().err.count('taken from "body"') == 4


def test_where_the_text_column_is_in_doubt_the_columns_are_listed():
    path = write("a.csv", f"id,pros,the cons,stars\n1,It is very good,{PLAIN},5\n")
    with pytest.raises(InputError, match="id, pros, the cons, stars; pass --text-column 'the c"):
        rows(path)
    assert rows(path, text_column="PROS", label_column="stars") == [("1", "It is very good", "5")]
    with pytest.raises(InputError, match='no column named "nope"'):
        rows(write("b.csv", f"id,body\n1,{PLAIN}\n"), text_column="nope")


def test_a_first_row_of_data_is_not_taken_for_a_header():
    with pytest.raises(InputError, match="add a header"):
        rows(write("a.tsv", f"ham\tOk then\nspam\t{PLAIN}\nham\t{PLAIN}\n"))


def test_a_misspelt_label_column_is_pointed_out(capsys):
    rows(write("a.csv", "text,topic\na,b\n"), label_column="topik")
    assert 'no column named "topik"; its columns are text, topic' in capsys.readouterr().err


def test_quotation_marks_in_an_unquoted_tsv_are_text():
    path = write("a.tsv", 'id\ttext\n1\t"No," she said\n2\t"Open\n3\tShut\n')
    assert [text for _, text, _ in rows(path)] == ['"No," she said', '"Open', "Shut"]


def test_a_lone_column_keeps_its_commas():
    assert rows(write("a.csv", f"text\n{TEXT}\n")) == [("a.csv:2", TEXT, None)]


ONE, TWO = {"id": "a", "text": "one"}, {"id": "b", "text": "two"}


@pytest.mark.parametrize("name", ["a.json", "a.json.gz"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps([ONE, TWO], indent=1),
        json.dumps({"description": "An export", "links": [{"to": "x"}], "data": [ONE, TWO]}),
        json.dumps({"response": {"items": [ONE, TWO]}}),
        json.dumps({"a": {"text": "one"}, "b": {"text": "two"}}),
        json.dumps({"id": {"0": "a", "1": "b"}, "text": {"0": "one", "1": "two"}}),
        json.dumps({"id": ["a", "b"], "text": ["one", "two"]}),
        json.dumps({"columns": ["id", "text"], "data": [["a", "one"], ["b", "two"]]}),
        json.dumps([{"id": "a", "post": {"body": "one"}}, {"id": "b", "post": {"body": "two"}}]),
        f"{json.dumps(ONE)}\n{json.dumps(TWO)}\n",
    ],
)
def test_json_in_the_usual_shapes(name, content):
    path = write(name, gzip.compress(content.encode()) if name.endswith("gz") else content)
    assert rows(path) == [("a", "one", None), ("b", "two", None)]


def test_json_of_one_record_of_strings_and_of_repeated_ids():
    assert rows(write("a.json", json.dumps({**ONE, "replies": [TWO]}))) == [("a", "one", None)]
    assert [text for _, text, _ in rows(write("b.json", '["one", "two"]'))] == ["one", "two"]
    assert len(rows(write("c.json", '{"a": {"text": "one"}, "a": {"text": "two"}}'))) == 2
    assert len(rows(write("d.jsonl", json.dumps([ONE, TWO], indent=1)))) == 2
    with pytest.raises(InputError, match=r"e\.json, line 2: not valid JSON"):
        rows(write("e.json", '[{"text": "a"},\noops]'))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_markdown_is_its_prose_at_the_files_offsets(end):
    content = (
        "---\ntitle: x\n---\nThe **bank** of [a river](http://x.org/a_(b)) has snake_case, 2 * 3 "
        "[sic] and _reeds_.\n\n```py\nimport os\n```\n<!-- hidden -->\nThe end."
    ).replace("\n", end)
    ((_, text, _),) = rows(write("a.md", content))
    assert " ".join(text.split()) == (
        "The bank of a river has snake_case, 2 * 3 [sic] and reeds . The end."
    )
    assert text.index("The end") == content.index("The end")


@pytest.mark.parametrize("before", [0, 1])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (KeyError("title"), "the odd reader failed: KeyError: 'title'"),
        (SystemExit("gone"), "the odd reader failed: SystemExit: gone"),
        (InputError("no chapters", "add one"), "no chapters (add one)"),
        ("words", "the odd reader failed: TypeError: a reader must yield Records"),
    ],
)
def test_a_reader_that_fails_costs_only_its_file(base, fault, cause, before):
    @reader(".odd")
    def odd(file):
        yield from [Record("kept", line=1)] * before
        if isinstance(fault, BaseException):
            raise fault
        yield fault

    readers = {**base.host.readers, ".odd": odd}
    path = write("in/a.odd", "")
    write("in/b.txt", TEXT)
    *kept, failure, other = read(Source(["in"]), readers)
    assert (len(kept), failure.id, other.text) == (before, "a.odd", TEXT)
    assert failure.reason.startswith("read only in part: " * before + cause)
    with pytest.raises(InputError, match=r"^a\.odd: "):
        list(read(Source([path]), readers))


def test_a_bad_file_among_named_ones_is_skipped_by_build(shell):
    files = write("a.txt", PLAIN), write("b.pdf", "not one")
    assert shell("build", *files, "--json").json["skipped"] == [
        {"id": "b.pdf", "reason": "is damaged, or is not a PDF (check the file)"}
    ]


def test_annotate_names_a_bad_file_in_a_folder_and_goes_on(shell):
    write("in/a.docx", "not one")
    write("in/b.txt", PLAIN)
    run = shell("annotate", "in", "--json")
    assert run.json["id"] == "b.txt"
    assert "skipped a.docx: is not DOCX" in run.err


def test_a_broken_row_is_never_misread():
    assert rows(write("a.csv", "text,label\nwell, no,x\n")) == [
        ("a.csv:2", "3 cells under 2 headers")
    ]
    with pytest.raises(InputError, match="line 2"):
        rows(write("b.csv", 'text,label\n"never closed,x\nnext,y\n'))


def test_a_bad_file_fails_when_named_and_is_skipped_in_a_folder():
    path = write("in/a.txt", bytes(range(256)) * 4)
    write("in/b.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 99)[:-20])
    with pytest.raises(InputError, match="not text"):
        rows(path)
    assert [name for name, _ in rows("in")] == ["a.txt", "b.jsonl.gz"]


def test_what_is_named_twice_is_read_once():
    path = write("in/a.txt", TEXT)
    (path.parent / "loop").symlink_to(".")
    assert len(rows("in", path, "in")) == 1


cells = st.text('ab ,;"\t\nж', min_size=1).filter(lambda text: text[0] != " " and text.strip())


@given(st.lists(cells, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_table_that_python_writes_reads_back(base, texts, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    file = File("a.csv", io.BytesIO(out.getvalue().encode()), Source())
    assert [record.text for record in base.host.readers[".csv"].read(file)] == texts
