import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import File, Skipped, Source
from textmine.errors import InputError
from textmine.pipeline.inputs import read

from .conftest import write

TEXT = "Банк повысил ставку, и кредиты подорожали."


@pytest.fixture
def rows(base):
    def rows(*inputs, **options):
        return [
            (item.id, item.reason)
            if isinstance(item, Skipped)
            else (item.id, item.text, item.label)
            for item in read(Source(inputs, **options), base.host.readers)
        ]

    return rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r"])
def test_encodings_read_alike(rows, encoding):
    assert rows(write("a.txt", TEXT, encoding)) == [("a.txt", TEXT, None)]


def test_line_ends_stay_so_that_offsets_fit_the_file(rows):
    path = write("a.txt", "one\r\n\r\ntwo")
    assert rows(path)[0][1] == "one\r\n\r\ntwo"
    assert [text for _, text, _ in rows(path, lines=True)] == ["one", "", "two"]


def test_gzipped_json_lines_keep_ids_as_given(rows):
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
        f"sep=\t\nlabel\tid\ttext\nmoney\t7\t{TEXT}",
    ],
)
def test_tables_as_people_save_them(rows, content):
    assert rows(write("a.csv", content)) == [("7", TEXT, "money")]


def test_a_missing_column_lists_those_that_there_are(rows):
    path = write("reviews.csv", "id,body,stars\n1,Good,5\n")
    with pytest.raises(InputError, match="id, body, stars; pass --text-column body"):
        rows(path)
    assert rows(path, text_column="body", label_column="stars") == [("1", "Good", "5")]


def test_a_broken_row_is_never_misread(rows):
    assert rows(write("a.csv", "text,label\nwell, no,x\n")) == [
        ("a.csv:2", "3 cells under 2 headers")
    ]
    with pytest.raises(InputError, match="line 2"):
        rows(write("b.csv", 'text,label\n"never closed,x\nnext,y\n'))


def test_a_bad_file_fails_when_named_and_is_skipped_in_a_folder(rows):
    path = write("in/a.txt", bytes(range(256)) * 4)
    write("in/b.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 99)[:-20])
    with pytest.raises(InputError, match="not text"):
        rows(path)
    assert [name for name, _ in rows("in")] == ["a.txt", "b.jsonl.gz"]


def test_what_is_named_twice_is_read_once(rows):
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
