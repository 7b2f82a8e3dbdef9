import csv
import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import File, Record, Source, reader
from textmine.errors import InputError
from textmine.ingest.inputs import read

from .conftest import write
from .documents import rows

TEXT = "Банк повысил ставку, и кредиты подорожали."
PLAIN = "The river rose by two metres overnight."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251", "koi8-r", "cp866"]
)
@pytest.mark.parametrize("text", [TEXT, TEXT.upper(), "Привет, мир"])
def test_encodings_read_alike(encoding, text):
    assert rows(write("a.txt", text, encoding)) == [("a.txt", text, None)]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Đorđe je juče kupio kuću i živi u Nišu."),
        ("cp1251", "Ђорђе је јуче купио кућу и живи у Нишу."),
        ("cp1252", "It cost £5."),
        ("cp1252", "A naïve walk of 5\xa0km."),
        ("cp1252", "Le problème de la première fête."),
        ("utf-8", "Padded.\0"),
        ("utf-8", "\x1b[31mRed\x1b[0m 🙂"),
    ],
)
def test_short_files_in_other_code_pages(encoding, text):
    assert rows(write("a.txt", text, encoding))[0][1] == text


def test_an_unexpected_code_page_is_named():
    path = write("a.txt", "Η γρήγορη αλεπού πηδά πάνω από τον σκύλο και τρέχει.", "cp1253")
    with pytest.raises(InputError, match=r"may be windows-1253 \(name its --encoding"):
        rows(path)


@pytest.mark.parametrize("text", [TEXT, "Да", "A café", f"{PLAIN} " * 20_000 + "It’s so."], ids=len)
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "One\n@{}"),
        ("a.md", "# One\n{}@"),
        ("a.csv", 'text\n"@{}"'),
        ("a.jsonl", '\n{{"text": "{}@"}}'),
        ("a.json", '[\n"@{}"]'),
        ("a.html", '<meta charset="utf-8">\n<p>@{}'),
    ],
)
def test_a_stray_byte_in_utf8_is_named_and_garbles_nothing(name, form, text, capsys):
    path = write(name, form.format(text).encode().replace(b"@", b"\xa0"))
    assert text.strip() in rows(path)[0][1]
    assert "is UTF-8 with a stray byte, 0xa0 on line 2" in capsys.readouterr().err


def test_a_file_joined_from_two_encodings_is_refused():
    path = write("a.txt", f"{TEXT}\n".encode() + f"{TEXT}\n".encode("cp1251") * 9)
    with pytest.raises(InputError, match="0xc1 on line 2"):
        rows(path)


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


def test_a_typed_text_is_read_as_the_options_say():
    assert [text for _, text, _ in rows(text=f"one\n{TEXT}", lines=True)] == ["one", TEXT]
    assert rows(text="<p>Good <b>food</b></p>", format="html")[0][1] == "Good food"
    assert rows(text="one\ntwo") == [("text", "one\ntwo", None)]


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
        (f"id,lead,body\n7,A lead of five words,{PLAIN}\n", "body"),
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


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
@pytest.mark.parametrize("columns", ["id text label", "text label", "label text", "id text"])
@pytest.mark.parametrize("last", ['The screen is 5"', '"Acme" was late', "Never closed"])
def test_bare_quotation_marks_swallow_no_row(name, mark, columns, last):
    texts, labels = ['"Best phone ever', "It broke", last, "Fine"], ["good", "bad", "fair", "good"]
    table = [{"id": str(n), "text": t, "label": c} for n, (t, c) in enumerate(zip(texts, labels))]
    lines = [columns.split(), *([row[key] for key in columns.split()] for row in table)]
    found = rows(write(name, "".join(mark.join(line) + "\n" for line in lines)))
    assert [text for _, text, _ in found] == texts
    assert [label for *_, label in found] == (labels if "label" in columns else [None] * 4)


def test_bare_quotation_marks_among_quoted_cells():
    path = write("a.csv", 'id,text,label\n1,"Yes, so",a\n2,"Best,b\n3,It is 5",c\n4,"No, not",d\n')
    assert [text for _, text, _ in rows(path)] == ["Yes, so", '"Best', 'It is 5"', "No, not"]


@pytest.mark.parametrize("mark", ",;\t")
def test_a_quoted_cell_of_several_lines_is_one(mark):
    text = "Dear all,\nwell, it came; late\n\tbut whole"
    path = write("a.csv", f'label{mark}text\ngood{mark}"{text}"\nbad{mark}"Hi\nwell, no"\n')
    assert [text for _, text, _ in rows(path)] == [text, "Hi\nwell, no"]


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


@pytest.mark.parametrize(
    "inner",
    [
        {"messages": [{"text": PLAIN}, {"text": TEXT}]},
        {"messages": [{"body": PLAIN}, {"body": TEXT}]},
        {"messages": [PLAIN, TEXT]},
        {"messages": {"m1": {"text": PLAIN}, "m2": {"text": TEXT}}},
        {"chat": {"messages": [{"text": PLAIN}, {"text": TEXT}]}},
    ],
)
def test_an_object_with_a_text_of_its_own_keeps_the_messages_in_it(inner):
    path = write("a.json", json.dumps({"text": "Export of 3 May", **inner}))
    assert [text for _, text, _ in rows(path)] == ["Export of 3 May", PLAIN, TEXT]


def test_an_article_is_not_lost_to_the_lists_in_it():
    article = {"body": PLAIN * 5, "tags": [{"name": "floods"}], "comments": [{"body": TEXT}]}
    assert [text for _, text, _ in rows(write("a.json", json.dumps(article)))] == [PLAIN * 5, TEXT]


def test_texts_nested_in_records_are_named(capsys):
    assert len(rows(write("a.jsonl", json.dumps({**ONE, "replies": [TWO]})))) == 1
    assert "nested in each record's replies are left out" in capsys.readouterr().err


def test_what_pandas_calls_missing_is_blank():
    table = pd.DataFrame({"id": [1, None, 3], "text": ["a", "b", None], "label": [0, 1, None]})
    expected = [("1", "a", "0"), ("record:2", "b", "1"), ("3", "", None)]
    assert rows(*table.to_dict("records")) == expected
    for gap in (None, pd.NA, pd.NaT, np.float32("nan"), np.datetime64("NaT", "s")):
        assert rows({"id": gap, "text": gap, "label": gap}) == [("record:1", "", None)]
    assert rows({"id": "1.0", "text": "nan", "label": 2.5}) == [("1.0", "nan", "2.5")]


def test_json_of_one_record_of_strings_and_of_repeated_ids():
    annotated = {**ONE, "entities": [{"text": "on"}], "tags": ["new"]}
    assert rows(write("a.json", json.dumps(annotated))) == [("a", "one", None)]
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
    assert rows(write("b.csv", 'text,label\n"never closed,x\nand, cut, short\nSound,y\n')) == [
        ("b.csv:2", 'a cell starts with " and never ends'),
        ("b.csv:4", "Sound", "y"),
    ]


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
