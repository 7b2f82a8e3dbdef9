"""What a plugin's author can do from the manual alone."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import textmine
from scripts import public_names
from textmine.api import (
    Lang,
    Layer,
    PluginError,
    Ranking,
    Record,
    Say,
    Scored,
    Span,
    UsageError,
    WorkspaceError,
    annotator,
    command,
    reader,
)

from .conftest import write

RUSSIAN = {"text": "Нападающий забил красивый гол."}
PACKAGE = """
from textmine.api import Lang, Layer, Say, annotator, command

@annotator(provides="whole", optional=True)
def whole(documents, *, size=1):
    return [Layer([0], [size]) for document in documents]

@command(needs="whole")
def wholes(workspace, *, lang: Lang = None):
    return Say(str(sum(len(d["whole"]) for d in workspace.built.corpus(lang).documents())))
"""


@pytest.fixture
def site(monkeypatch, tmp_path):
    write("site/whole_plugin.py", PACKAGE)
    write("site/x-1.dist-info/METADATA", "Name: x\nVersion: 1\n")
    write("site/x-1.dist-info/entry_points.txt", "[textmine]\nwhole = whole_plugin\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    return tmp_path / "site"


def test_a_reader_claims_files_by_content_or_replaces_a_built_in_one():
    @reader(".json", claims=lambda head: b'"chats"' in head)
    def chats(file):
        yield Record("a chat")

    @reader(".txt")
    def shouting(file):
        yield Record(file.whole().upper())

    write("in/a.json", '{"chats": []}'), write("in/b.json", '[{"text": "usual"}]')
    write("in/c.txt", "quiet")
    documents = textmine.open(plugins=[chats, shouting]).documents(textmine.api.Source(["in"]))
    assert [document.text for document in documents] == ["a chat", "usual", "QUIET"]


def test_a_notebook_s_stage_runs_and_goes_stale_when_its_cell_is_edited():
    def defined(least):
        @annotator(provides="long", requires="tokens")
        def long(documents):
            for document in documents:
                tokens = (t for t in document["tokens"] if len(t.form) >= least)
                yield Layer.of(Span(token.start, token.end) for token in tokens)

        return long

    for least, found, annotated in ((8, 2, 1), (8, 2, 0), (9, 1, 1)):
        workspace = textmine.build(RUSSIAN, plugins=[defined(least)], workers=2)
        (document,) = workspace.built.corpus().documents()
        assert (len(document["long"]), workspace.status().changes.annotated) == (found, annotated)


def test_a_bare_decorator_declares_a_command():
    @command
    def hello():
        return Say("hello")

    assert textmine.open(plugins=[hello]).hello().text == "hello"
    with pytest.raises(UsageError, match="a function is not a plugin"):
        textmine.open(plugins=[hello.run])


def test_a_command_is_given_the_language_that_has_what_it_needs(samples):
    def which(*, lang: Lang = None):
        return Say(str(lang))

    def run(path=samples.path, lang=None, **declared):
        return textmine.open(path, plugins=[command(**declared)(which)]).which(lang=lang).text

    assert (
        run() == "None" and run(languages="ru") == "ru" and run(needs="tokens", lang="en") == "en"
    )
    with pytest.raises(UsageError, match=r"documents in en and ru.*--lang"):
        run(needs="tokens")
    with pytest.raises(UsageError, match="which does not work in en"):
        run(languages="ru", lang="en")
    with pytest.raises(WorkspaceError, match='"rhymes" has not been built'):
        run(needs="rhymes")
    one = textmine.build(RUSSIAN)
    assert run(one.path) == "ru" and one.built.needed(None, "lexicon")


def test_a_missing_layer_is_named(samples):
    with pytest.raises(PluginError, match=r'no layer "token".*the layers here are tokens'):
        next(samples.built.corpus("en").documents())["token"]


def test_a_result_says_how_it_pages():
    @command(says=["count up"])
    def numbers(*, top: int = 2):
        return Ranking([Scored(str(n), 1) for n in range(top)])

    bot = textmine.Bot(textmine.open(plugins=[numbers]))
    assert [bot.reply(line).result.terms for line in ("/numbers", "more")] == [
        ["0", "1"],
        ["2", "3"],
    ]


def test_an_installed_stage_runs_where_it_is_enabled_and_may_be_uninstalled(site):
    workspace = textmine.build(RUSSIAN, workers=1)
    with pytest.raises(WorkspaceError, match=r'enable = \["whole"\]'):
        workspace.wholes()
    write(workspace.path / "textmine.toml", 'enable = ["whole"]\n[stages.whole]\nsize = 2')
    workspace.build(workers=1)
    assert workspace.wholes().text == "1"
    shutil.rmtree(site)
    for _ in range(2):
        assert textmine.open().build(workers=1).documents == 1
    assert "whole" not in next(textmine.open().built.corpus().documents()).layers


def test_built_in_plugins_stay_lazy_beside_an_installed_one(site):
    program = (
        f"import sys; sys.path.append({str(site)!r}); import textmine;"
        "textmine.open().similar('кошка'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "whole_plugin" in loaded and "textmine.plugins.questions.words" in loaded
    assert not {"textmine.plugins.graph", "textmine.plugins.portraits"} & set(loaded)


def test_built_in_plugins_reach_for_no_private_part():
    sources = (Path(__file__).parent.parent / "plugins").rglob("*.py")
    assert not [path for path in sources if "workspace.host" in path.read_text("utf-8")]


def test_every_public_name_is_in_the_reference():
    page = (Path(__file__).parent.parent / "docs/public-names.md").read_text("utf-8")
    sections = {part.partition("`")[0]: part for part in page.split("\n## `")}
    for module in public_names.modules():
        for name in public_names.names(module):
            assert hasattr(module, name) and f"`{name}`" in sections[module.__name__], name
