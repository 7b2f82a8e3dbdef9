"""Building on a real Dask scheduler and workers, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

import textmine
from textmine.errors import ModelError, PluginError, TextmineError
from textmine.plugins.setup.dask_executor import textmine_executor

from .conftest import CORPORA, write
from .toy import TOY

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Dask asks the system for a route to a public address when it is not told its own.
DASK = """
import sys
def stay_on_loopback(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == "127.0.0.1", arguments
sys.addaudithook(stay_on_loopback)
from importlib import import_module
import_module("distributed.cli.dask_" + sys.argv.pop(1)).main()
"""


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        self.address = None
        while not self.address:
            assert self.scheduler.poll() is None
            time.sleep(0.05)
            with suppress(OSError, ValueError):
                self.address = json.loads(file.read_text())["address"]

    def start(self, *words, **environment):
        process = subprocess.Popen(
            [sys.executable, "-c", DASK, *words, *LOOPBACK],
            cwd=self.folder,
            env={**os.environ, "TOY_LOG": str(self.folder / "log"), **environment},
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def client(self):
        return distributed.Client(self.address, set_as_default=False)

    @contextmanager
    def worker(self, name, *more, **environment):
        options = ["--name", name, "--no-nanny", "--nthreads", "2", "--local-directory", "."]
        process = self.start("worker", self.address, *options, *more, **environment)
        yield process
        process.kill()
        process.wait()


def wait_until(client, **statuses):
    while {w["name"]: w["status"] for w in client.scheduler_info()["workers"].values()} != statuses:
        time.sleep(0.05)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_the_results_equal_the_local_ones(cluster, samples):
    with cluster.worker("one"):
        workspace = textmine.open()
        workspace.build(CORPORA / "ru", scheduler=cluster.address)
    # An artifact's key covers the content of those that it was made from.
    assert workspace.built.languages["ru"] == samples.built.languages["ru"]
    assert workspace.built.entries("ru") == samples.built.entries("ru")


ONCE = """
from pathlib import Path

@annotator(provides="where")
def where(documents, *, names: Path | None = None):
    if documents[0].text.startswith("n4 "):
        try:
            os.mkdir("died")
        except FileExistsError:
            pass
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return [Layer([0], [0], seen=[[__file__, str(names), names.read_text()]])] * len(documents)
"""


def test_plugins_and_their_files_travel_and_a_killed_worker_loses_nothing(
    cluster, toy, monkeypatch
):
    toy.follow_edits(monkeypatch)
    write(toy.plugin, TOY + ONCE)
    names = write(toy.workspace.path / "names.txt", "Ann")
    toy.workspace.reload()
    toy.configure('[stages.where]\nnames = "names.txt"')
    ids = [f"n{n}" for n in range(12)]
    with cluster.worker("two") as one, cluster.worker("three") as other:
        toy.add(*ids, "boom", scheduler=cluster.address)
        assert {one.poll(), other.poll()} == {None, -9}
    assert (list(toy.held()), list(toy.skipped()), toy.ran("words")) == (ids, ["boom"], [])
    lengths = toy.workspace.built.artifact("ru", "lengths")["each"].tolist()
    assert (lengths, toy.ran("lengths")) == ([103] * len(ids), [])
    plugin, file, content = next(toy.workspace.built.corpus("ru").documents())["where"]["seen"][0]
    assert (plugin != str(toy.plugin), file != str(names), content) == (True, True, "Ann")


def test_a_worker_that_differs_fails_by_name(cluster, toy, tmp_path, monkeypatch):
    model = toy.workspace.host.language("en").models[0]
    shutil.copytree(model.fetch(), tmp_path / "models" / model.name)
    write(tmp_path / "models" / model.name / "meta.json", '{"version": "3.7.1"}')
    with cluster.worker("odd", TEXTMINE_MODELS=str(tmp_path / "models")):
        with pytest.raises(ModelError, match="odd: a worker has another version of en_core_web_sm"):
            textmine.open("real").build(text="Rain fell.", lang="en", scheduler=cluster.address)
        write("site/mine.py", TOY)
        write("site/x-1.dist-info/METADATA", "Name: x\nVersion: 1\n")
        write("site/x-1.dist-info/entry_points.txt", "[textmine]\nmine = mine\n")
        monkeypatch.syspath_prepend(tmp_path / "site")
        with pytest.raises(PluginError, match="odd: a worker lacks the stage words, long"):
            textmine.open(toy.workspace.path).build(text="Дождь.", scheduler=cluster.address)


def test_a_cluster_with_no_workers_or_no_scheduler_is_an_error(cluster, toy, monkeypatch):
    monkeypatch.setattr("textmine.plugins.setup.dask_executor._SECONDS_WITHOUT_WORKERS", 0.3)
    monkeypatch.setattr("textmine.plugins.setup.dask_executor._CONNECT_SECONDS", 1)
    with pytest.raises(TextmineError, match="has no workers"):
        toy.add("a", scheduler=cluster.address)
    with socket.socket() as deaf, pytest.raises(TextmineError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        toy.add("a", scheduler=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_workers_that_pause_at_their_memory_limit_fail_the_build(cluster, toy, monkeypatch):
    monkeypatch.setattr("textmine.plugins.setup.dask_executor._SECONDS_WITHOUT_WORKERS", 0.3)
    with cluster.worker("small", "--memory-limit", "20MB"), cluster.client() as client:
        wait_until(client, small="paused")
        with pytest.raises(TextmineError, match=r"paused at its memory limit .*--memory-limit"):
            toy.add("a", scheduler=cluster.address)


def test_the_tasks_of_a_paused_worker_go_to_another(cluster):
    def pause(dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 1e-9

    def hold():
        while not os.path.exists("go"):
            time.sleep(0.05)

    with cluster.worker("full"), cluster.client() as client:
        wait_until(client, full="running")
        executor = textmine_executor(cluster.address)
        *_, queued = [executor.submit(task) for task in (hold, hold, os.getpid)]
        client.run(pause)
        wait_until(client, full="paused")
        write(cluster.folder / "go", "")
        with cluster.worker("free") as free:
            assert queued.result() == free.pid
        executor.shutdown()
