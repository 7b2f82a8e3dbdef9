"""The plugin tutorial, the examples and the scaffold, run as their readers would run them."""

import json
import re
import shlex
import subprocess
import sys
import threading
import urllib.request
from pathlib import Path

import pytest

import textmine
from examples.messenger import serve
from textmine.api import hooks
from textmine.testing import tiny_workspace

from .conftest import TEXTMINE, write

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def blocks(kind):
    page = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{kind}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run_pytest(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_the_tutorial(shell, monkeypatch, tmp_path):
    plugin = write("mine.py", "\n".join(blocks("python")))
    tiny_workspace(Path("textmine-workspace"), [plugin])
    Path("corpora").symlink_to(ROOT / "corpora")
    runs = [shell(*shlex.split(line, comments=True)[1:]) for line in blocks("sh")]
    assert [run.code for run in runs] == [0] * len(runs), [run.err for run in runs]
    shown = [
        '"words"',
        "BUG-42‹TICKET›",
        "questions",
        "70 added",
        "weather",
        "report.html",
        "4 vectors of 3",
    ]
    assert all(text in run.out for text, run in zip(shown, runs, strict=True))
    assert "<h2>Near coffee</h2>" in Path("report.html").read_text(encoding="utf-8")
    with Path("textmine-workspace/textmine.toml").open("a") as settings:
        settings.write(blocks("toml")[0])
    assert (
        "TASK-1‹TICKET›"
        in shell("annotate", write("a.log", "WARN see the TASK-1"), "--plugin", plugin).out
    )

    monkeypatch.setenv("TEXTMINE_CACHE", str(tmp_path / "empty"))
    run_pytest(write("test_mine.py", blocks("python test")[0]))
    assert not list(Path("empty").glob("*-vectors-*")) + list(Path("empty").glob("en_core*"))


def test_every_hook_and_decorator_is_in_the_reference():
    page = (ROOT / "docs/plugin-reference.md").read_text(encoding="utf-8")
    names = [name for name in vars(hooks) if name.startswith("textmine_")]
    assert len(names) >= 5
    assert [name for name in names if f"`{name}(" not in page] == []


def test_a_new_package_passes_its_own_tests(shell):
    assert shell("plugins", "new", "word-play").code == 0
    assert 'name = "textmine-word-play"' in Path("word-play/pyproject.toml").read_text()
    run_pytest("word-play")
    assert shell("plugins", "new", "word-play").code == 1
    assert shell("plugins", "new", "../x").code == 2


def test_reload_picks_up_an_edit():
    source = (
        'from textmine.api import command\n@command(says=["ping"])\ndef ping() -> str: return "{}"'
    )
    bot = textmine.Bot(textmine.open(plugins=[write("ping.py", source.format("one"))]))
    assert bot.reply("ping").result == "one"
    write("ping.py", "def broken(:")
    assert "SyntaxError" in bot.reply("/reload").notes[0]
    write("ping.py", source.format("two"))
    bot.reply("/reload")
    assert bot.reply("ping").result == "two"


def test_a_command_s_failure_names_its_plugin_and_line(shell):
    write("bad.py", "from textmine.api import command\n@command()\ndef boom() -> str: return 1 / 0")
    run = shell("boom", "--plugin", "bad.py")
    assert run.code == 1
    assert "of plugin bad, failed: ZeroDivisionError: division by zero (bad.py, line 3)" in run.err


def test_a_result_that_cannot_be_shown_does_not_end_the_chat():
    source = "from textmine.api import command\nclass Odd:\n def view(self): return self.rowz\n"
    write("bad.py", source + "@command()\ndef odd_one() -> Odd: return Odd()")
    call = [TEXTMINE, "chat", "--plugin", "bad.py"]
    out = subprocess.check_output(call, input="/odd-one\n/similar cat", text=True)
    assert "Odd.view() in bad.py failed" in out
    assert "kitten" in out


def test_the_single_file_examples(samples):
    plugins = [EXAMPLES / name for name in ("isbn.py", "bibliography.py", "naive_bayes.py")]
    workspace = textmine.open(samples.path, plugins=plugins)
    paper = "TY  - JOUR\r\nTI  - Books\r\nAB  - Read 978-0-306-40615-7, not 978-0-306-40615-8.\r\n"
    (found,) = workspace.annotate(write("library.ris", paper + "ER  - \r\n"))
    assert found.document.text == "Books\n\nRead 978-0-306-40615-7, not 978-0-306-40615-8."
    assert [e["value"] for e in found.entities if e["type"] == "ISBN"] == [
        {"isbn": "9780306406157"}
    ]
    (answer,) = workspace.classify(text="The coach praised the team.", classifier="naive-bayes")
    assert answer.label == "sport"
    assert 0.8 < workspace.evaluate_classifier(classifier="naive-bayes", lang="en").accuracy <= 1


@pytest.fixture
def messenger(samples):
    server = serve(textmine.Bot(samples, public=True), 0)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def say(chat, text):
        body = json.dumps({"chat": chat, "text": text}).encode()
        with opener.open(f"http://127.0.0.1:{server.server_port}", body) as response:
            return json.load(response)["text"]

    yield say
    server.shutdown()
    server.server_close()


def test_the_messenger_example_keeps_chats_apart_and_files_private(messenger):
    assert "kitten" in messenger(1, "what is like a cat?")
    assert "≈ река" in messenger(2, "/similar река")
    assert "≈ cat" in messenger(1, "more")
    secret = write("secret.txt", "The password is swordfish.")
    for line in (
        f"/annotate {secret}",
        f"/portrait --file {secret}",
        "/remove en-sport-01",
        "/label en-sport-01 x",
    ):
        assert messenger(3, line).startswith("error:")
