"""What a builder that declares `edits` is told, and what it costs to store its artifact."""

import os

import numpy as np
import pytest

from textmine.api import Source
from textmine.toolkit import spool

from .conftest import write


def lengths(toy):
    return toy.workspace.built.artifact("ru", "lengths")


def test_a_builder_reads_only_what_was_added_or_replaced(toy, monkeypatch):
    toy.follow_edits(monkeypatch)
    texts = {id: f"{id} {'слово ' * size}" for size, id in enumerate("abcdefgh", 5)}
    toy.change(Source([write(id, text) for id, text in texts.items()], format="txt"))
    toy.clear()
    changed = write("b", texts["b"] + "и ещё"), write("i", "i слово")
    toy.change(Source(changed, format="txt"), remove=["a", "d"])
    assert lengths(toy)["each"].tolist() == [109, 108, 110, 111, 112, 113, 102]
    assert lengths(toy)["gone"] == ["a", "b", "d"]
    assert {*toy.ran("lengths")} <= {"b", "i"}


def test_an_array_that_is_as_it_was_is_not_written_again(toy, monkeypatch):
    def file():
        return next(toy.workspace.path.glob("objects/lengths-*/table.npy"))

    toy.follow_edits(monkeypatch)
    toy.add(*"abc")
    os.link(file(), "before")
    toy.add(remove=["b"])
    assert file().samefile("before")
    assert list(toy.held()) == ["a", "c"]


def test_workers_compute_the_runs_of_documents_in_order(toy, monkeypatch):
    toy.follow_edits(monkeypatch)
    records = [{"text": f"d{size} {'слово ' * size}"} for size in range(5, 11)]
    toy.change(Source(records), workers=2)
    assert lengths(toy)["each"].tolist() == [*range(106, 112)]
    assert f"lengths {os.getpid()} " not in toy.log.read_text()


@pytest.mark.parametrize("in_memory", [8, 1000])
def test_a_spool_gives_back_its_rows(monkeypatch, tmp_path, in_memory):
    monkeypatch.setattr(spool, "_IN_MEMORY", in_memory)
    rows, made = np.arange(30).reshape(-1, 3), spool.Spool(np.int16, tmp_path)
    for piece in np.split(rows, [0, 4]):
        made.append(piece)
    assert made.array().tolist() == rows.tolist()
