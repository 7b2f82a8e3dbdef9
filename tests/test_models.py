import io
import os
import shutil
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import spacy

from textmine.errors import ModelError
from textmine.toolkit.models import SpacyPackage, cache_folder

from .conftest import write

CONDAS = {program: shutil.which(program) for program in ("conda", "micromamba")}
PATH = os.environ["PATH"]
TINY = SpacyPackage("xx_tiny", "1.0", 1, "a test")
WHEEL = "served/xx_tiny-1.0/xx_tiny-1.0-py3-none-any.whl"


@pytest.fixture(autouse=True)
def releases(tmp_path, monkeypatch):
    """An empty cache, no conda, and spaCy's releases on loopback."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="served"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr("spacy.about.__download_url__", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("TEXTMINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield
    server.shutdown()
    server.server_close()


def wheel():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xx_tiny/xx_tiny-1.0/config.cfg", "[nlp]")
    return content.getvalue()


def test_a_release_is_fetched_once_and_announced(capsys):
    served = write(WHEEL, wheel())
    assert (TINY.fetch() / "config.cfg").read_text() == "[nlp]"
    assert "xx_tiny-1.0 (1 MB)" in capsys.readouterr().err
    served.unlink()
    assert TINY.fetch() == TINY.find()
    assert TINY.remove()
    assert TINY.find() is None


@pytest.mark.parametrize("content", [None, wheel()[:60]], ids=["missing", "cut short"])
def test_a_failed_fetch_leaves_nothing_and_says_what_to_do(content):
    if content:
        write(WHEEL, content)
    with pytest.raises(ModelError, match=r"download http.*\.whl and unzip it into .*cache"):
        TINY.fetch()
    assert [path for path in Path("cache").iterdir() if path.suffix != ".lock"] == []
    zipfile.ZipFile(io.BytesIO(wheel())).extractall("cache")
    assert TINY.find()


@pytest.mark.parametrize("program", CONDAS)
def test_the_real_conda_fetches_english_with_no_home_to_write_in(monkeypatch, program):
    if CONDAS[program] is None:
        pytest.skip(f"needs {program} on PATH")
    script = f'#!/bin/sh\nPATH="{PATH}" exec "{CONDAS[program]}" "$@"\n'
    write(f"bin/{program}", script).chmod(0o755)
    monkeypatch.setenv("HOME", str(write("file", "").absolute() / "home"))
    monkeypatch.delenv("TEXTMINE_MODELS", raising=False)
    path = SpacyPackage("en_core_web_sm", "3.8.0", 12, "a test").fetch()
    assert spacy.load(path)("Mice ran.")[0].lemma_ == "mouse"
    assert [kept for kept in Path("cache").iterdir() if kept.is_dir()] == [Path("cache", path.name)]


def test_when_one_way_of_fetching_fails_the_next_is_tried():
    for name in ("mamba", "conda"):
        write(f"bin/{name}", f"#!/bin/sh\necho {name} is offline >&2\nexit 1\n").chmod(0o755)
    with pytest.raises(ModelError, match=r"mamba is offline; nor .*conda is offline; nor .* 404"):
        TINY.fetch()
    write(WHEEL, wheel())
    assert (TINY.fetch() / "config.cfg").read_text() == "[nlp]"


def test_a_folder_that_the_user_names_comes_first_and_is_never_removed(monkeypatch):
    config = write("mine/xx_tiny-1.0/config.cfg", "[nlp]")
    monkeypatch.setenv("TEXTMINE_MODELS", "mine")
    assert TINY.fetch() == config.parent
    assert not TINY.remove()
    assert config.exists()


def test_models_lists_what_is_missing(shell):
    listed = shell("models", "--lang", "ru", "--json").json["models"]
    assert [model["path"] for model in listed] == [None, None]
    assert shell("models", "fetch", "klingon").code == 2


def test_a_stand_in_cache_that_others_can_write_to_is_not_used(monkeypatch, tmp_path):
    monkeypatch.setenv("TEXTMINE_CACHE", str(write("file", "") / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    usual = cache_folder()
    assert usual.parent == tmp_path
    usual.chmod(0o777)
    assert cache_folder() != usual
