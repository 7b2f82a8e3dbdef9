"""What questions keep in the workspace, when that goes, and what they do aside."""

import os
import shutil

import numpy as np
import pytest

import textmine
from textmine.api import collecting, notice
from textmine.output.effects import ASSISTANT, acting_for
from textmine.store import derived


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    texts = ["The river is wide.", "A cat sleeps on the mat.", "Nobody knows the secret."]
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("derived") / "w", lang="en")


@pytest.fixture
def workspace(built, tmp_path, monkeypatch):
    monkeypatch.setattr("textmine.workspace.deriving.WORTH_KEEPING", 0)
    return textmine.open(shutil.copytree(built.path, tmp_path / "copy"))


def kept(workspace):
    return list(workspace.path.glob("objects/derived-*"))


def times_made(workspace, key="numbers", meanwhile=lambda: None):
    made = []

    def make():
        made.append(meanwhile())
        return {"numbers": np.arange(3), "key": key}

    found = workspace.built.derived(make, [("en", "index")], key)
    assert found["numbers"].tolist() == [0, 1, 2] and found["key"] == key and len(found) == 2
    return len(made)


def test_it_outlasts_a_label_but_not_a_removal(workspace):
    assert times_made(workspace) == 1
    workspace.change(labels={"0": "rivers"})
    assert times_made(textmine.open(workspace.path)) == 0
    workspace.remove("2")
    assert not kept(workspace)


def test_what_a_removal_overtakes_is_not_kept(workspace):
    assert times_made(workspace, meanwhile=lambda: workspace.remove("2")) == 1
    assert not kept(workspace)


def test_nor_is_what_was_being_written(workspace, monkeypatch):
    def overtaken(path, artifact, write=derived.write_object):
        workspace.remove("2")
        write(path, artifact)

    monkeypatch.setattr(derived, "write_object", overtaken)
    assert times_made(workspace) == 1
    assert not kept(workspace)


def test_a_damaged_one_is_made_again(workspace):
    times_made(workspace)
    (kept(workspace)[0] / "numbers.npy").write_bytes(b"")
    assert [times_made(workspace), times_made(workspace)] == [1, 0]


def test_a_caller_who_may_not_write_leaves_nothing(workspace):
    with acting_for(ASSISTANT):
        assert times_made(workspace) == 1
    assert not kept(workspace)


def process_of(workspace, driver=None):
    assert driver in (None, os.getpid())
    notice("working")
    return os.getpid()


def test_work_aside_is_done_here_if_it_fails_there(built):
    with collecting() as told, built.aside(process_of, workers=2) as result:
        assert result() != os.getpid() and told == ["working"]
    with built.aside(process_of, os.getpid(), workers=2) as result:
        assert result() == os.getpid()


def test_only_so_many_are_kept(workspace):
    for key in range(10, 30):
        times_made(workspace, key)
    assert len(kept(workspace)) == 8
