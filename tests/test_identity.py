"""Which documents a build takes for known ones, and what becomes of their labels."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.api import Source
from textmine.errors import UsageError
from textmine.ingest.incoming import Coverage
from textmine.ingest.reconcile import Arrival, reconcile

from .conftest import write

MAY = [
    "The parcel came two days late and the box was torn",
    "Lovely staff who found my size in a minute",
    "My refund has still not reached the card",
]
JUNE = ["Prices went up again this summer", MAY[1], "Nobody answers the phone after five"]


def table(name, texts, ids=False, labels=()):
    rows = [[str(n)] * ids + [text, *labels[n - 1 : n]] for n, text in enumerate(texts, 1)]
    header = ["id"] * ids + ["text"] + ["label"] * bool(labels)
    return write(name, "".join(",".join(row) + "\n" for row in [header, *rows]))


@pytest.fixture
def build(toy):
    def run(*inputs, prune=False, **options):
        toy.change(Source(inputs, **options), prune=prune)
        return {id: held[:2] for id, held in toy.held().items()}

    return run


def labelled(held):
    return {text: label for text, label in held.values() if label}


def texts(held):
    return sorted(text for text, _ in held.values())


@pytest.mark.parametrize("ids", [False, True])
@pytest.mark.parametrize("june", [JUNE, [MAY[1], JUNE[0], JUNE[2]]])
def test_next_month_s_export_erases_nothing_and_moves_no_label(toy, build, ids, june):
    first = next(iter(build(table("export.csv", MAY, ids))))
    toy.add(labels={first: "delivery"})
    for _ in range(2):
        held = build(table("export.csv", june, ids))
        assert texts(held) == sorted({*MAY, *JUNE})
        assert labelled(held) == {MAY[0]: "delivery"}
    said = " ".join(getattr(view, "text", "") for view in toy.workspace.status().view())
    assert "2 kept that the input no longer holds" in said


@pytest.mark.parametrize("ids", [False, True])
def test_notices_of_one_template_are_no_edits_of_each_other(build, ids):
    orders = [f"Your order {number} has left our warehouse today" for number in range(8)]
    build(table("export.csv", orders[:4], ids))
    assert texts(build(table("export.csv", [orders[0], *orders[5:]], ids))) == sorted(
        {*orders} - {orders[4]}
    )


@pytest.mark.parametrize("ids", [False, True])
def test_a_mended_record_replaces_its_old_text_and_keeps_its_label(toy, build, ids):
    last = list(build(table("export.csv", MAY, ids)))[-1]
    toy.add(labels={last: "refund"})
    mended = MAY[2].replace("card", "account")
    rows = [*MAY[:2], mended] if ids else [JUNE[0], *MAY[:2], mended]
    held = build(table("export.csv", rows, ids))
    assert texts(held) == sorted(rows) and held[last] == (mended, "refund")


def test_a_label_never_lands_on_a_file_s_unrelated_text(toy, build):
    build(write("note.txt", MAY[0]))
    toy.add(labels={"note.txt": "mine"})
    assert build(write("note.txt", JUNE[0])) == {
        "note.txt": (MAY[0], "mine"),
        "note.txt~2": (JUNE[0], None),
    }
    assert build(write("note.txt", JUNE[2]))["note.txt~2"] == (JUNE[2], None)


def test_a_renamed_file_is_one_document_under_its_new_name(toy, build):
    build(write("in/a.txt", MAY[0]), table("in/may.csv", JUNE))
    toy.add(labels={"a.txt": "mine", "may.csv:2": "other"})
    os.rename("in/a.txt", "in/b.txt"), os.rename("in/may.csv", "in/old.csv")
    write("in/a.txt", MAY[2])
    held = build("in")
    assert list(held) == ["b.txt", "old.csv:2", "old.csv:3", "old.csv:4", "a.txt"]
    assert labelled(held) == {MAY[0]: "mine", JUNE[0]: "other"}


def test_a_file_moved_between_class_folders_changes_its_class_unless_the_user_gave_it(toy, build):
    write("in/bad/a.txt", MAY[0]), write("in/bad/b.txt", MAY[2]), write("in/good/c.txt", MAY[1])
    build("in", label_folders=True)
    toy.add(labels={"bad/b.txt": "mine"})
    shutil.move("in/bad/a.txt", "in/good"), shutil.move("in/bad/b.txt", "in/good")
    assert {id: label for id, (_, label) in build("in", label_folders=True).items()} == {
        "good/a.txt": "good",
        "good/b.txt": "mine",
        "good/c.txt": "good",
    }


def test_a_file_is_one_document_by_whatever_route_it_comes(toy, build):
    write("in/sub/a.txt", MAY[0]), table("in/sub/t.csv", JUNE)
    build("in")
    toy.add(labels={"sub/a.txt": "mine"})
    rows = [*JUNE[:2], JUNE[2] + " or six"]
    held = build(write("in/sub/a.txt", MAY[0] + " too"), table("in/sub/t.csv", rows))
    assert texts(held) == sorted([MAY[0] + " too", *rows])
    assert labelled(held) == {MAY[0] + " too": "mine"}


def test_a_label_blanked_in_the_file_goes_but_the_user_s_own_does_not(toy, build):
    build(table("a.csv", MAY, True, ["x", "y", "z"]))
    toy.add(labels={"1": "mine"})
    assert labelled(build(table("a.csv", MAY, True))) == dict(zip(MAY, ["mine", "y", "z"]))
    assert labelled(build(table("a.csv", MAY, True, ["", "", ""]))) == {MAY[0]: "mine"}


def test_prune_takes_out_what_the_inputs_no_longer_hold_and_nothing_else(toy, build):
    write("in/gone.txt", "one text"), write("in/broken.json", '[{"text": "two texts"}]')
    build("in", table("in/export.csv", MAY), write("other/b.txt", "three texts"))
    toy.add("typed")
    Path("in/gone.txt").unlink(), write("in/broken.json", "[{"), shutil.rmtree("other")
    table("in/export.csv", JUNE)
    held = build("in", prune=True)
    assert texts(held) == sorted([*JUNE, "two texts", "three texts", "typed некоторый текст"])
    assert toy.workspace.status().changes.removed == 3
    stored = (path for path in toy.workspace.path.rglob("*") if path.is_file())
    assert not any(b"refund" in path.read_bytes() for path in stored)
    with pytest.raises(UsageError, match="--prune needs the inputs"):
        toy.workspace.build(prune=True)


FILES = st.dictionaries(
    st.sampled_from(["/none/a", "/none/b"]), st.lists(st.sampled_from([*MAY, *JUNE]), max_size=4)
)


@given(st.lists(FILES, max_size=4), st.booleans())
def test_no_run_of_builds_loses_a_text_or_moves_a_label(builds, ids):
    def merge(entries, files):
        arrivals = [
            Arrival(str(n) if ids else f"{file}:{n}", "en", None, text, file, str(n) * ids)
            for file, rows in files.items()
            for n, text in enumerate(rows)
        ]
        coverage = Coverage([], dict.fromkeys(files, True))
        return reconcile(entries, arrivals, coverage, lambda entry: entry.digest, False)

    entries = []
    for files in builds:
        before, merged = len(entries), merge(entries, files)
        entries = [*merged.kept.values(), *merged.new]
        assert len(entries) == before + len(merged.new)
        assert all(entry.label == entry.digest for entry in entries[:before])
        assert {text for rows in files.values() for text in rows} <= {e.digest for e in entries}
        assert not merge(entries, files).new
        for entry in entries:
            entry.label, entry.relabelled = entry.digest, True
