"""`--split`, and the options that later builds remember."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import Source
from textmine.errors import UsageError
from textmine.ingest.splitting import parts

from .conftest import jsonl, write
from .documents import fields, rows

PROSE = [
    "Rain fell on the old mill all through that long night.",
    "Nobody came to mend the weir before the winter floods.",
    "Boats lay stranded in the mud above the broken gates.",
    "Spring brought engineers, and a large bill for the parish.",
]
BOOK = "Chapter 1\n\n{}\n\n{}\n\nChapter 2\n\n{}\n\n{}\n".format(*PROSE)


def chapters(text, marked=()):
    return [part.chapter for part in parts(text, "chapters", marked)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize(
    "headings",
    [
        ("Chapter 1", "Chapter 2"),
        ("CHAPTER TWENTY-ONE", "CHAPTER THE LAST"),
        ("CHAPTER I - THE MILL", "Chapter II. The weir"),
        ("Глава первая", "ГЛАВА ДВАДЦАТЬ ВТОРАЯ"),
        ("Пролог", "Глава 1. Мельница", "Эпилог"),
        ("I", "II", "III"),
        ("I. The Mill", "II. The Weir"),
        ("1", "2", "3"),
    ],
)
def test_chapters_are_known_by_their_headings(headings, end):
    text = "".join(f"  {heading}{end}{prose}{end}" for heading, prose in zip(headings, PROSE))
    assert [name.rpartition(" / ")[2] for name in chapters(text)] == list(headings)


@pytest.mark.parametrize(
    "text",
    [
        f"Chapter 1 tells of the mill.\n{PROSE[0]}\nChapter 2 tells of the weir.\n{PROSE[1]}",
        f"Part one of the plan failed.\n{PROSE[0]}\nBook two tickets\n{PROSE[1]}",
        f"1961\n{PROSE[0]}\n17\n{PROSE[1]}\n40\n{PROSE[2]}",
        "1\nflour\n2\neggs\n3\nmilk",
    ],
)
def test_prose_and_lists_are_no_headings(text):
    assert chapters(text) == [None]


def test_parts_hold_chapters_and_a_table_of_contents_is_none():
    text = "Часть первая\nI\n{}\nII\n{}\nЧасть вторая\nI\n{}\nЭпилог\n{}".format(*PROSE)
    assert chapters(text) == ["Часть первая / I", "Часть первая / II", "Часть вторая / I", "Эпилог"]
    contents = "The Mill\n\nContents\nChapter 1\nChapter 2\n\n"
    front, first, _ = parts(contents + BOOK, "chapters")
    assert (front.text, first.number) == (contents.strip(), 1)


def test_markdown_and_a_readers_own_headings():
    text = "# Title\n{}\n## Mill\n{}\n### Wheel\n{}\n\nWeir\n----\n{}".format(*PROSE)
    assert chapters(text) == [None, "Mill", "Weir"]
    text = "Mill\n\n{}\n\nWeir\n\n{}".format(*PROSE)
    assert chapters(text, [(1, "Mill"), (1, "Weir")]) == ["Mill", "Weir"]


@given(
    st.lists(st.sampled_from([*PROSE, "Chapter 1", "Part II", "# A", "I", "II", "", "===", "5"]))
)
def test_chapters_lose_nothing(lines):
    text = "\n".join(lines)
    assert " ".join(part.text for part in parts(text, "chapters")).split() == text.split()


def test_paragraphs_survive_wrapping():
    wrapped = "Rain fell on the old mill all through that night.\nNobody came to mend the\nweir."
    for gap in ("\n\n", "\n", "\n   "):
        assert [p.text for p in parts(wrapped + gap + PROSE[2], "paragraphs")] == [
            wrapped,
            PROSE[2],
        ]


def test_a_part_has_its_parent_its_chapter_and_their_fields():
    path = jsonl("a.jsonl", {"id": "mill", "text": BOOK, "label": "novel", "stars": 5})
    assert rows(path, split="paragraphs")[2] == ("mill:3", PROSE[2], "novel")
    expected = {"chapter": "Chapter 2", "chapter_number": 2, "stars": 5, "parent": "mill"}
    assert fields(path, split="paragraphs")[2] == expected
    with pytest.raises(UsageError, match="--lines and --split"):
        rows(path, split="chapters", lines=True)


def labels(toy):
    return {id: label for id, (_, label, _) in toy.held().items()}


def test_a_split_replaces_the_whole_and_is_remembered(toy):
    write("in/a.txt", BOOK)
    toy.change(Source(["in"]))
    toy.change(labels={"a.txt": "mine"})
    toy.change(Source(["in"], split="chapters"))
    assert labels(toy) == {"a.txt:1": "mine", "a.txt:2": "mine"}
    write("in/b.txt", BOOK.replace("the", "a"))
    toy.change(Source(["in"]), prune=True)
    assert list(labels(toy)) == ["a.txt:1", "a.txt:2", "b.txt:1", "b.txt:2"]
    toy.change(labels={"a.txt:2": "other"})
    toy.change(Source(["in/a.txt"], split="paragraphs"))
    assert [v for k, v in labels(toy).items() if k[0] == "a"] == ["mine", "mine", "other", "other"]
    toy.change(Source(["in/b.txt"], split="none"))
    toy.change(Source(["in"]))
    assert [id for id in labels(toy) if id[0] == "b"] == ["b.txt"]


def test_labels_stay_with_their_paragraphs(toy):
    toy.change(Source([write("a.txt", BOOK)], split="paragraphs"))
    toy.change(labels={"a.txt:3": "mine"})
    edited = BOOK.replace("Rain", "A new opening stands here.\n\nRain").replace("mud", "silt")
    toy.change(Source([write("a.txt", edited.replace(PROSE[3], ""))]), prune=True)
    held = {text: label for text, label, _ in toy.held().values()}
    assert (len(held), held[PROSE[2].replace("mud", "silt")]) == (4, "mine")
    toy.change(Source(["a.txt"], split="none"))
    assert labels(toy) == {"a.txt:3": "mine", "a.txt": None}


def test_the_order_of_dates_is_remembered_for_its_file_alone(toy):
    for name in "ab":
        write(f"in/{name}.csv", f"text,date\nRain on {name},03/04/2024\n")
    toy.change(Source(["in/a.csv"], date_order="mdy"))
    toy.change(Source(["in"]))
    assert len(toy.workspace.select("month=2024-03")) == 1


def test_an_option_for_reading_needs_an_input(samples):
    with pytest.raises(UsageError, match="need an input"):
        samples.build(split="chapters")
