"""Each limit on input, tried in a process with a cap on its memory and its time."""

import gzip
import json
import subprocess
import sys

import openpyxl
import pytest

from .conftest import write
from .documents import column, pdf, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import json, os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (600 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import textmine
from textmine.api import Source
from textmine.ingest.inputs import read
items = read(Source(["in"]), textmine.open().host.readers)
print(json.dumps({item.id: getattr(item, "reason", None) or len(item.text) for item in items}))
"""


def capped():
    """Each document's length, or the reason why it was skipped."""
    run = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_a_document_past_its_size():
    write("in/most.txt", b"word " * 10_000_000)
    write("in/over.txt", b"word " * 10_000_000 + b"s")
    write("in/line.jsonl", b'{"text": "' + b"word " * 10_000_000 + b'"}')
    with open("in/huge.txt", "wb") as sparse:
        sparse.truncate(20 << 30)
    found = capped()
    assert found.pop("most.txt") == 50_000_000
    assert len(found) == 3
    assert all("50,000,000 characters" in reason for reason in found.values())


def test_an_archive_past_its_expansion():
    block = b"a " * 10_000_000
    packed = gzip.compress(block)
    write("in/a.txt.gz", packed * 40)
    write("in/b.zip", zipped({"b.txt": block * 6}))
    write("in/c.docx", zipped({"word/document.xml": block * 6}))
    write("in/d.zip", zipped({f"{n}.txt.gz": packed * 3 for n in range(50)}))
    nested = b"words"
    for name in ["e.txt", *["e.zip"] * 4]:
        nested = zipped({name: nested})
    write("in/e.zip", nested)
    found = capped()
    for name in ("a.txt.gz", "b.zip", "c.docx", "d.zip"):
        assert "unpacks to over 100 MB" in found[name]
    assert "nested over 4 deep" in found["/".join(["e.zip"] * 5)]


def test_a_pdf_that_kills_its_reader_costs_only_itself():
    pdf("in/a.pdf", column("word"), times=2_000_000)
    pdf("in/b.pdf", column("word"))
    found = capped()
    assert found["a.pdf"].startswith("is damaged, or takes over 2 GB")
    assert found["b.pdf"] == 4


def test_nesting_past_its_depth():
    def nested(depth):
        return '{"text": "word", "more": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    write("in/a.jsonl", "\n".join(map(nested, (200, 201, 1_000_000))))
    write("in/b.json", nested(1_000_000))
    write("in/c.html", "<div>word</p>" * 1_000_000)
    too_deep = "the JSON is nested over 200 deep"
    assert capped() == {
        "a.jsonl:1": 4,
        "a.jsonl:2": too_deep,
        "a.jsonl:3": too_deep,
        "b.json": f"{too_deep} (flatten it)",
        "c.html": "its elements are nested over 5,000 deep (close its tags)",
    }


def test_nothing_below_the_limits_is_quadratic():
    units = ["a", "!", "7", "[", "](", "*", "_a", "<!--", "`", " ", "[a]: ", "Aa", "a-"]
    expected = {}
    for number, unit in enumerate(units):
        text = "a" + unit * (200_000 // len(unit)) + "a"
        for suffix, content in (("md", text), ("csv", f"text\n{text}"), ("json", f'["{text}"]')):
            write(f"in/{number}.{suffix}", content)
        expected |= dict.fromkeys(
            [f"{number}.md", f"{number}.csv:2", f"{number}.json:1"], len(text)
        )
    write("in/a.html", f'<p class="{"Aa" * 200_000}">' + "<b>a</b> " * 50_000)
    pdf("in/a.pdf", *[column("\n".join([f"{'a' * 70}-"] * 50), top=700 - n % 9) for n in range(40)])
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "word", "stray"
    book.save("in/a.xlsx")
    found = capped()
    assert expected.items() <= found.items()
    assert (found["a.html"], found["a.xlsx:2"]) == (99_999, 4)
    assert found["a.pdf"] > 100_000
