"""Killed builds, full disks, dead workers, damage and moves."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from textmine.api import Source
from textmine.errors import PluginError, WorkspaceError
from textmine.store.folder import is_workspace

from .conftest import TEXTMINE, jsonl, write
from .toy import TOY, text_of

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def with_fault(work, folder, step, fault):
    """Do the work in a child whose nth write under the folder goes wrong. Returns its status."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = itertools.count()

    def write_step(needs_room, descriptor=None):
        if next(steps) >= step and (fault == "kill" or needs_room):
            if descriptor and os.path.isfile(descriptor):
                os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & os.O_CREAT
        if writes or event in ("os.mkdir", "os.rename", "shutil.rmtree"):
            if str(arguments[0]).startswith(str(folder)):
                write_step(event != "shutil.rmtree")
        elif event == "os.rmdir":
            write_step(False)

    status = 1
    try:
        os.fsync = lambda descriptor: write_step(True, descriptor)
        sys.addaudithook(audit)
        work()
        status = 0
    except WorkspaceError as error:
        status = 28 if "no room" in error.message else 1
    finally:
        os._exit(status)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(("fault", "status", "stride"), [("kill", -9, 1), ("full disk", 28, 5)])
def test_a_fault_at_any_write_loses_nothing(toy, fault, status, stride):
    path = toy.workspace.path
    toy.add("a", "b")
    toy.add(labels={"a": "mine"})
    shutil.copytree(path, "start")
    old, settings = toy.held(), (path / "textmine.toml").read_text()

    def work():
        toy.add("c", "d", remove=["b"] if "b" in toy.workspace.built.ids else [])

    work()
    new, seen = toy.held(), set()
    assert new["a"][1] == "mine"
    # The same few writes make each object, and the last ones publish them.
    for step in itertools.chain(range(0, 80, stride), itertools.count(80)):
        shutil.rmtree(path)
        shutil.copytree("start", path)
        ended = with_fault(work, path, step, fault)
        if ended == 0:
            break
        assert ended == status
        assert toy.held() in (old, new)
        finished = sum(name.startswith("shard") and "." not in name for name in toy.files()) > 1
        seen.add((toy.held() == new, finished))
        toy.clear()
        work()
        assert (toy.held(), toy.ran("words")) == (new, [] if finished else ["c", "d"])
        assert len(toy.files()) == 7  # Two shards, two catalogues, a report, a tally, a manifest.
        assert (path / "textmine.toml").read_text() == settings
    assert step > 40 and seen == {(False, False), (False, True), (True, True)}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_a_fault_while_the_folder_is_made_does_not_bar_the_next_build(toy, fault):
    path = toy.workspace.path
    for step in range(8):
        shutil.rmtree(path, ignore_errors=True)
        assert with_fault(lambda: toy.add("a"), path, step, fault) in (-9, 28)
        with toy.workspace._folder.writing():
            assert is_workspace(path)


def flip(file):
    content = bytearray(file.read_bytes())
    content[-3] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize("harm", [flip, Path.unlink, lambda file: file.write_bytes(b"")])
def test_damage_to_any_file_is_found_and_mended(toy, harm):
    lines = write("in.data", f"{text_of('a')}\n{text_of('b')}", "cp1251")
    toy.change(Source([lines], lines=True, format="txt", encoding="cp1251"))
    toy.add(labels={"in.data:2": "mine"})
    good, path = toy.held(), toy.workspace.path
    files = [f for f in path.rglob("*") if f.suffix in (".json", ".npy")]
    assert len(files) > 15
    for name in [file.relative_to(path) for file in files]:
        kind = name.parent.name.partition("-")[0]
        harm(next(path.glob(f"objects/{kind}-*/{name.name}"), path / name))
        if harm is not Path.unlink or name.name != "manifest.json":
            with pytest.raises(WorkspaceError, match=r"damaged.*textmine build"):
                toy.workspace.status()
        toy.workspace.build(workers=1)
        assert toy.held() == good


def test_a_damaged_shard_is_rebuilt_from_its_own_texts_and_no_other_is(toy):
    toy.add("a", "b", "c", "d")
    good = toy.held()
    flip(toy.workspace.path / "objects" / toy.workspace.built.entries("ru")[0].shard / "layers.npy")
    toy.clear()
    toy.add()
    assert (toy.held(), toy.ran("words")) == (good, ["a", "b"])


def test_a_text_that_is_nowhere_is_named_and_keeps_its_label_until_it_returns(toy):
    toy.add("a", "b", "c")
    toy.add(labels={"c": "mine"})
    good = toy.held()
    shutil.rmtree(toy.workspace.path / "objects" / toy.workspace.built.entries("ru")[2].shard)
    toy.add()
    assert list(toy.held()) == ["a", "b"] and "damaged" in toy.skipped()["c"]
    toy.add("c")
    assert (toy.held(), toy.skipped()) == (good, {})


def test_labels_outlive_both_manifests_and_files_outlive_everything(toy):
    toy.add("a", "b")
    toy.add(labels={"a": "mine"})
    good = toy.held()
    for file in toy.workspace.path.rglob("manifest.json"):
        file.write_text("{")
    toy.workspace.build(workers=1)
    assert toy.held() == good
    for file in toy.workspace.path.rglob("*.json"):
        file.write_text("{")
    toy.workspace.build([{"id": "a", "text": text_of("a")}], workers=1)
    assert list(toy.held()) == ["a"]


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_workspace_goes_along_with_its_files(toy, carry):
    write("work/in/a.txt", text_of("a")), write("work/in/b.txt", text_of("b"))
    toy.change(Source(["work/in"]))
    toy.add(labels={"a.txt": "mine"})
    good = toy.held()
    carry("work", "elsewhere")
    toy.workspace = toy.open("elsewhere/space")
    assert toy.held() == good
    write("elsewhere/in/a.txt", text_of("new"))
    toy.change(Source(["elsewhere/in"]))
    assert list(toy.held()) == ["a.txt", "b.txt"]
    assert toy.held()["a.txt"][:2] == (text_of("new"), "mine")


def test_a_newer_format_is_left_untouched(toy):
    toy.add("a")
    manifest, files = write(toy.workspace.path / "manifest.json", '{"format": 99}'), toy.files()
    with pytest.raises(WorkspaceError, match="format 99"):
        toy.add("b")
    assert (manifest.read_text(), toy.files()) == ('{"format": 99}', files)


def test_a_document_that_crashes_a_stage_is_skipped_at_every_build(toy):
    for _ in range(2):
        toy.add("a", "boom", "b", "boom2")
        assert list(toy.held()) == ["a", "b"]
        cause = "stage long failed: ValueError: no good"
        assert toy.skipped() == {"boom": cause, "boom2": cause}


def test_a_stored_document_that_an_edit_makes_crash_is_set_aside_with_its_label(toy):
    toy.add("a", "odd", "b")
    toy.add(labels={"odd": "mine"})
    good = toy.held()
    toy.configure('[stages.long]\nfail = "odd"')
    for _ in range(2):
        toy.add()
        assert (list(toy.held()), list(toy.skipped())) == (["a", "b"], ["odd"])
    toy.configure()
    toy.add()
    assert (toy.held(), toy.skipped()) == (good, {})


def test_a_stage_that_fails_on_everything_soon_fails_the_build(toy, monkeypatch):
    toy.add("a", "b")
    good = toy.held()
    monkeypatch.setenv("TOY_BROKEN", "yes")
    with pytest.raises(PluginError, match=r"stage long failed.*every Russian document"):
        toy.add("a", "b", *(f"n{n}" for n in range(100)))
    assert len(toy.ran("words")) < 12 and toy.held() == good


def test_a_stage_that_cannot_start_fails_the_build(toy):
    source = toy.plugin.read_text().replace('"long", ', '"long", prepare=lambda: 1 / 0, ', 1)
    write(toy.plugin, source)
    toy.workspace.reload()
    with pytest.raises(PluginError, match="stage long cannot start: ZeroDivisionError"):
        toy.add("a")


def test_failed_builds_leave_no_pile(toy):
    toy.add("a", "b")
    good, sizes = toy.held(), []
    for edit in range(3):
        write(toy.plugin, f"{TOY}\n@builder(provides='x')\ndef x(corpus): {edit} / 0")
        toy.workspace.reload()
        with pytest.raises(PluginError, match="stage x failed"):
            toy.add()
        sizes.append(len(toy.files()))
    assert len(set(sizes)) == 1 and toy.held() == good


def test_a_dead_worker_costs_one_document(toy):
    toy.add("a", "kill", "b", "c", workers=2)
    assert list(toy.held()) == ["a", "b", "c"]
    assert "kills the worker" in toy.skipped()["kill"]


@pytest.mark.parametrize("stop", ["kill", "ctrl-c"])
def test_a_stopped_build_leaves_no_worker_and_no_lock(toy, stop):
    toy.add("a")
    jsonl("in.jsonl", {"text": text_of("wait")})
    call = [TEXTMINE, "build", "in.jsonl", "-w", toy.workspace.path, "--plugin", toy.plugin]
    with subprocess.Popen(
        [*call, "--lang", "ru", "--workers", "2"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as build:
        while "wait" not in toy.ran("long"):
            assert build.poll() is None
            time.sleep(0.02)
        with pytest.raises(WorkspaceError, match=f"process {build.pid} .* is writing"):
            toy.add("b")
        assert list(toy.held()) == ["a"]
        if stop == "kill":
            build.kill()
        else:
            os.killpg(build.pid, signal.SIGINT)
        # The stage would sleep for a minute, and the pipe closes when the last child has gone.
        said = build.communicate(timeout=15)[1].decode()
    assert stop == "kill" or said.endswith("\ninterrupted\n")
    assert "Traceback" not in said
    toy.add("b")
    assert list(toy.held()) == ["a", "b"]


def test_a_workspace_outlives_the_loss_of_both_manifests(toy):
    toy.add("a", "b", seed=7)
    toy.add(labels={"a": "mine"})
    good = toy.held()
    for file in list(toy.workspace.path.rglob("manifest.json")):
        file.unlink()
    with pytest.raises(WorkspaceError, match="damaged: it is missing"):
        toy.workspace.status()
    toy.add("c")
    assert toy.held().items() > good.items() and toy.workspace.built.manifest.seed == 7


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_after_a_killed_remove_the_text_is_either_held_or_erased(toy, monkeypatch):
    path, outcomes = toy.workspace.path, set()
    toy.add("a", "secret")
    shutil.copytree(path, "start")
    for step in itertools.count():
        shutil.rmtree(path)
        shutil.copytree("start", path)
        if with_fault(lambda: toy.add(remove=["secret"]), path, step, "kill") == 0:
            break
        held = toy.workspace.status().documents == 2
        assert held == any(b"secret" in f.read_bytes() for f in path.rglob("*") if f.is_file())
        outcomes.add(held)
    assert outcomes == {False, True}


def test_only_a_thorough_check_reads_the_files_that_nothing_has_touched(toy):
    toy.add("a", "b")
    (file,) = toy.workspace.path.glob("objects/shard-*/layers.npy")
    times = file.stat().st_atime_ns, file.stat().st_mtime_ns
    flip(file)
    os.utime(file, ns=times)
    toy.workspace.status()
    copy = shutil.copytree(toy.workspace.path, "copy")
    for check in (toy.workspace.open(copy).status, lambda: toy.workspace.status(verify=True)):
        with pytest.raises(WorkspaceError, match="damaged"):
            check()
    toy.workspace.build(workers=1)
    assert list(toy.held()) == ["a", "b"]
