import subprocess
import sys

import pytest

from scripts import reference
from textmine.output.render import to_html

from .conftest import write

HEAVY = {"spacy", "gensim", "natasha", "scipy", "sklearn", "numba"}


def test_scipy_is_imported_without_numpys_tools_which_still_work():
    program = (
        "import sys, numpy; from textmine.terminal.cli import main; sys.argv[1:] = ['--version']\n"
        "try: main()\n"
        "finally: import scipy.sparse; print(*sys.modules); numpy.testing.assert_equal(1, 1)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "scipy.sparse" in imported and "numpy.f2py" not in imported


@pytest.mark.parametrize(
    "words",
    [
        ["similar", "floods"],
        ["solve", "сцена", "черепахам", "стиральную машину", "Залесскую"],
        ["portrait", "--term", "реки"],
        ["chat"],
    ],
    ids=" ".join,
)
def test_a_word_question_imports_nothing_heavy(samples, words):
    program = (
        "import sys; from textmine.terminal.cli import run; code = run(sys.argv[1:]);"
        "print(code, *{name.partition('.')[0] for name in sys.modules})"
    )
    call = [sys.executable, "-c", program, *words, "-w", samples.path]
    out = subprocess.check_output(
        call, input="what is like a cat?\nчто похоже на прзидент", text=True
    )
    code, *modules = out.splitlines()[-1].split()
    assert code == "0"
    assert "numpy" in modules
    assert not HEAVY & set(modules)


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["simlar", "cat"], 2, "similar"),
        (["similar"], 2, "needs WORD"),
        (["similar", "cat", "dog"], 2, "extra argument"),
        (["similar", "cat", "--top", "0"], 2, "at least 1"),
        (["similar", "cat", "--tpo", "3"], 2, "--top"),
        (["similar", "cat", "--lang", "xx"], 2, "en, ru"),
        (["odd", "cat", "dog"], 2, "from 3"),
        (["build"], 2, "no input"),
        (["similar", "cat", "-w", "typo"], 1, "no workspace"),
        (["status"], 1, "no workspace"),
        (["similar", "qzxqzx"], 1, "unknown word"),
    ],
)
def test_a_failure_is_a_cause_and_a_remedy(shell, words, code, cause):
    run = shell(*words)
    assert (run.code, run.out) == (code, "")
    assert [line.partition(":")[0] for line in run.err.splitlines()[-2:]] == ["error", "hint"]
    assert cause in run.err


def test_debug_shows_the_exception(shell):
    with pytest.raises(Exception, match="no workspace"):
        shell("status", "--debug")


def test_users_text_stays_text(shell, base):
    text = "Он сказал [sic] [/x] 1:100:5 <script> \x1b[2J"
    out = shell("annotate", "--text", text).out
    assert "[sic] [/x] 1:100:5" in out
    assert "\x1b" not in out
    assert "<script>" not in to_html(base.annotate(text=text)[0])
    assert shell("annotate", write("a.txt", "слово " * 99), "--json").json["lang"] == "ru"


def test_every_command_has_help(shell, base):
    for name, command in base.host.commands.items():
        assert command.summary in " ".join(shell(*name.split(), "--help").out.split())


def test_the_generated_files_are_current():
    for path, content in reference.generated().items():
        assert path.read_text(encoding="utf-8") == content, "run `make reference`"
