"""Workspaces of the sample corpora, built once with the real models."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import textmine
from textmine.terminal import cli

CORPORA = Path(__file__).parent.parent / "corpora"
TEXTMINE = str(Path(sys.executable).with_name("textmine"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def without_waiting_for_the_disk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.fsync", lambda descriptor: None)
        yield


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """Both sample corpora. Tests must not change it."""
    path = tmp_path_factory.mktemp("samples") / "workspace"
    return textmine.build(CORPORA / "en", CORPORA / "ru", workspace=path)


@pytest.fixture
def own_samples(samples, tmp_path):
    """A copy of `samples` to change."""
    return textmine.open(shutil.copytree(samples.path, tmp_path / "copy"))


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    """The English demo's 300 news articles."""
    workspace = textmine.open(tmp_path_factory.mktemp("news") / "workspace")
    workspace.demo()
    return workspace


@pytest.fixture(scope="session")
def base():
    """No workspace: the base vectors, and the chain on its own."""
    return textmine.open()


@pytest.fixture
def toy(tmp_path, monkeypatch):
    from .toy import Toy

    return Toy(tmp_path, monkeypatch)


@pytest.fixture
def bot(samples):
    return textmine.Bot(samples)


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only


@pytest.fixture
def shell(capsys):
    """Runs `textmine ...` in this process."""

    def run(*words):
        capsys.readouterr()
        code = cli.run([str(word) for word in words])
        return Run(code, *capsys.readouterr())

    return run


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def jsonl(name, *records):
    return write(name, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def sample_texts(lang):
    files = sorted((CORPORA / lang).glob("*.jsonl"))
    return [json.loads(line)["text"] for f in files for line in f.read_text("utf-8").splitlines()]
