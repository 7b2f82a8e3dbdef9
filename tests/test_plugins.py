import pytest

import textmine
from textmine.api import Annotator, Builder, Language, Router
from textmine.errors import PluginError, WorkspaceError
from textmine.pipeline.planner import plan
from textmine.pipeline.settings import Settings

from .conftest import write

SHOUT = '''
from dataclasses import dataclass
from textmine.api import Term, command

@dataclass
class Shout:
    text: str

@command(says=["shout {word}"])
def shout(word: Term, *, marks: int = 1) -> Shout:
    """Say a word loudly."""
    return Shout(word.text.upper() + "!" * marks)
'''

LONG_WORDS = """
from textmine.api import Layer, Span, annotator

@annotator(provides="long", requires="tokens")
def long_words(documents, *, least=8):
    for document in documents:
        if "взрыв" in document.text:
            raise ValueError("boom")
        tokens = [token for token in document["tokens"] if len(token.form) >= least]
        yield Layer.of(Span(t.start, t.end, size={"n": len(t.form)}) for t in tokens)
"""


def test_one_definition_serves_the_shell_the_bot_python_and_json(shell):
    plugin = write("shout.py", SHOUT)
    workspace = textmine.open(plugins=[plugin])
    assert shell("shout", "mice", "--marks", 2, "--json", "--plugin", plugin).json == {
        "text": "MOUSE!!"
    }
    assert "MOUSE!" in shell("shout", "mice", "--plugin", plugin).out
    assert workspace.shout("mice").text == "MOUSE!"
    assert textmine.Bot(workspace).reply("please shout mice").result.text == "MOUSE!"
    assert "shout" not in textmine.open().host.commands


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "no_such_module"),
        (
            "from textmine.api import hookimpl\n@hookimpl\ndef textmine_comands(): ...",
            "textmine_commands",
        ),
        ("from textmine.api import command\n@command()\ndef similar(): ...", "already has"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_work(shell, source, cause):
    broken, good = write("broken.py", source), write("shout.py", SHOUT)
    run = shell("shout", "cat", "--plugin", broken, "--plugin", good)
    assert (run.code, "CAT!" in run.out) == (0, True)
    assert "plugin broken" in run.err
    assert cause in run.err


def test_a_broken_entry_point_does_not_stop_later_ones(monkeypatch, tmp_path):
    write("site/loud.py", SHOUT)
    write("site/x-1.dist-info/METADATA", "Name: x\nVersion: 1\n")
    write("site/x-1.dist-info/entry_points.txt", "[textmine]\nbad = gone\nloud = loud\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    workspace = textmine.open()
    assert [p.name for p in workspace.plugins_list().plugins if p.error] == ["bad"]
    assert workspace.shout("cat").text == "CAT!"


def test_a_stage_s_layer_is_stored_and_follows_its_settings():
    records = [{"text": "Нападающий забил красивый гол."}, {"id": "bad", "text": "Был взрыв."}]
    workspace = textmine.build(records, plugins=[write("long.py", LONG_WORDS)])

    def sizes():
        return [span.size["n"] for span in next(workspace.built.corpus("ru").documents())["long"]]

    (skipped,) = workspace.status().skipped
    assert (skipped.id, skipped.reason) == ("bad", "stage long-words failed: ValueError: boom")
    assert sizes() == [10, 8]
    write(workspace.path / "textmine.toml", "[stages.long-words]\nleast = 9")
    workspace.build()
    assert sizes() == [10]
    write(workspace.path / "textmine.toml", "[stages.long-words]\nlest = 9")
    with pytest.raises(WorkspaceError, match="choices are least"):
        workspace.build()


def stage(name, provides, requires="", kind=Annotator):
    return kind(name, lambda: None, (provides,), tuple(requires.split()))


def planned(*stages, disable=()):
    found = plan(
        [stage("route", "lang", kind=Router), *stages], Settings(disable), Language("en", "", "")
    )
    return [step.stage.name for step in found.annotators]


def test_stages_run_in_the_order_of_their_needs():
    assert planned(stage("a", "z", "x y"), stage("b", "y", "x"), stage("c", "x")) == ["c", "b", "a"]
    assert planned(stage("a", "x"), stage("b", "x"), disable=("a",)) == ["b"]


@pytest.mark.parametrize(
    ("stages", "cause"),
    [
        ([stage("a", "x", "y")], "no stage provides"),
        ([stage("a", "x"), stage("b", "x")], "both provide"),
        ([stage("a", "x", "y"), stage("b", "y", "x")], "wait for each other"),
        ([stage("a", "x", "y"), stage("b", "y", kind=Builder)], "after all annotation"),
    ],
)
def test_a_chain_that_cannot_run_is_refused(stages, cause):
    with pytest.raises(PluginError, match=cause):
        planned(*stages)


def test_a_stage_may_apply_to_one_class_and_follows_the_user_s_labels():
    plugin = write("long.py", LONG_WORDS.replace("requires=", 'labels="Sport", requires='))
    records = [{"id": id, "text": "Нападающий забил гол.", "label": id} for id in ("sport", "art")]
    workspace = textmine.build(records, plugins=[plugin])

    def marked():
        return {d.id: (d.label, len(d["long"])) for d in workspace.built.corpus("ru").documents()}

    assert marked() == {"sport": ("sport", 1), "art": ("art", 0)}
    assert [len(a.document["long"]) for a in workspace.annotate(records)] == [1, 0]
    workspace.change(labels={"art": "SPORT", "sport": None})
    workspace.build(records)
    assert marked() == {"sport": (None, 0), "art": ("sport", 1)}


PIRATE = """
from textmine.api import Language, hookimpl

@hookimpl
def textmine_languages(languages):
    return [Language(code, table["name"], "a-z") for code, table in languages.items()]
"""


def test_plugins_see_the_languages_in_the_settings():
    write("textmine-workspace/textmine.toml", '[languages.xx]\nname = "Pirate"')
    host = textmine.open(plugins=[write("pirate.py", PIRATE)]).host
    assert host.language("xx").name == "Pirate"
