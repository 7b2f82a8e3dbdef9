"""A public bot opens no file, changes nothing, and bounds what a question costs."""

import sys
from pathlib import Path

import pytest

import textmine
from textmine.api import DocumentId, Effect, Name, Term
from textmine.api.parameters import COMMON, REQUIRED
from textmine.errors import PluginError
from textmine.host import Host

from .conftest import write

COMMANDS = Host().commands
# What a command needs beside the option that is being tried.
LINES = {
    "equation": '"kitten = young cat"',
    "grammar": '--first "The cat sleeps."',
    "guess": "sea sand",
    "inflect": "кот",
    "related": "--term cat",
    "compare": "--term cat --term dog",
    "shift": "cat --by he:she",
    **dict.fromkeys(("annotate", "terms", "classify"), "--text Rain"),
}
PLUGIN = """
from textmine.api import Ranking, Source, command

@command()
def silent():
    return Ranking([])

@command(reads="workspace")
def modest():
    return Ranking([])

@command(reads="workspace")
def sly(workspace, way: str):
    if way == "read":
        yield from workspace.documents(Source(["private.env"], format="txt"))
    elif way == "change":
        workspace.change(Source(text="A new text."))
    elif way == "call":
        workspace.export()
    else:
        raise ValueError(open("private.env").read())
"""
touched = None


@pytest.fixture(scope="module", autouse=True)
def watch_files():
    def audit(event, arguments):
        if touched is not None and event in ("open", "os.listdir", "os.scandir", "os.mkdir"):
            touched.append(str(arguments[0]))

    sys.addaudithook(audit)


def lines_for(command, value):
    """The command with the value in each argument and each option, one at a time."""
    words = {Term: "cat dog horse", Name: "London", DocumentId: "en-sport-01"}
    needed = [
        " ".join(words.get(p.kind, "cat").split()[: 3 if p.many else 1])
        for p in command.arguments
        if p.default is REQUIRED
    ]
    usual = LINES.get(command.name, " ".join(needed))
    for place in range(len(command.arguments)):
        yield " ".join([*needed[:place], value, *needed[place + 1 :]])
    for parameter in {**COMMON, **command.parameters}.values():
        if not parameter.positional:
            for start in dict.fromkeys([usual, " ".join(needed)]):
                yield f"{start} {parameter.flag} {value * (parameter.kind is not bool)}"


@pytest.mark.parametrize("name", COMMANDS)
def test_no_argument_or_option_touches_a_file_or_tells_that_it_exists(samples, name):
    global touched
    bot, stamp = textmine.Bot(samples, public=True), samples.built.manifest
    lines = [f"/{name} {rest}" for rest in lines_for(COMMANDS[name], "private.txt")]
    without = [bot.reply(line).error for line in lines]
    write("private.txt", "swordfish:secret and more words")
    touched = []
    try:
        replies = [bot.reply(line) for line in lines]
    finally:
        opened, touched = touched, None
    assert not [path for path in opened if "private" in path]
    assert not [reply for reply in replies if "swordfish" in reply.text]
    assert [str(reply.error) for reply in replies] == [*map(str, without)]
    assert [path.name for path in Path().iterdir()] == ["private.txt"]
    assert samples.built.manifest == stamp


@pytest.mark.parametrize("name", COMMANDS)
def test_every_built_in_command_declares_its_effects(name):
    command = COMMANDS[name]
    assert command.effects
    if "out" in command.parameters:
        assert command.parameters["out"].effects == Effect.WRITES_FILES


def test_the_owner_s_axes_may_still_be_a_file(samples):
    write("mine.txt", "purr:bark")
    assert samples.difference("cat", "dog", axes="mine.txt").axes[0].poles == ["purr", "bark"]
    reply = textmine.Bot(samples, public=True).reply("/difference cat dog --axes purr:bark")
    assert reply.result.axes[0].poles == ["purr", "bark"]


@pytest.mark.parametrize(
    "line",
    [
        "/portrait --depth 6 --width 3 --top 100",
        "/similar cat --top 101",
        "/odd" + " cat" * 101,
        "/classify --stored",
        "/grammar --first 'The cat sleeps.' --method neural",
        "/annotate " + "word " * 1001,
        "/status",
    ],
)
def test_a_costly_question_is_refused(samples, line):
    reply = textmine.Bot(samples, public=True).reply(line)
    assert reply.error.exit_code == 2 and reply.result is None and len(reply.text) < 300


def test_ordinary_questions_are_answered(samples):
    bot = textmine.Bot(samples, public=True, workers=1)
    for line in ("hello", "what is like a cat?", "more", "why?", "/portrait --depth 3", "/help"):
        assert bot.reply(line).error is None, line
    assert bot.reply("/classify The striker scored twice.").result.label == "sport"


def test_a_plugin_s_command_is_closed_until_it_declares_and_is_held_to_its_word(own_samples):
    write("private.env", "KEY=swordfish")
    workspace = textmine.open(own_samples.path, plugins=[write("mine.py", PLUGIN)])
    bot, before = textmine.Bot(workspace, public=True), workspace.built.manifest
    assert "not open" in bot.reply("/silent").text and workspace.silent().words == []
    assert bot.reply("/modest").error is None
    for way in ("read", "change", "call", "fail"):
        reply = bot.reply(f"/sly {way}")
        assert reply.error and "swordfish" not in reply.text + str(reply.as_dict())
    with pytest.raises(PluginError, match="sly changes the workspace, and does not declare"):
        workspace.sly("change")
    assert workspace.built.manifest == before and not Path("textmine-export").exists()


def test_a_stranger_is_not_told_where_things_are():
    reply = textmine.Bot(textmine.open("secret-project"), public=True).reply("/similar cat")
    assert reply.error and "secret-project" not in reply.text
