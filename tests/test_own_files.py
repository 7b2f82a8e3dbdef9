"""No command harms a file that is not its own, or reads its own output as documents."""

import json
import shutil
from pathlib import Path

import pytest

import textmine
from textmine.errors import WorkspaceError

from .conftest import sample_texts, write

NOTE = "The river flooded the old town, and the mayor asked the army for help."


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Inputs whose names commands also like, and their workspace."""
    path = tmp_path_factory.mktemp("project")
    write(path / "data/documents.csv", f'id,lang,label,text\n1,en,,"{NOTE}"\n')
    write(path / "n.txt", " ".join(sample_texts("en")[:3]))
    write(path / "report.html", f"<p>{NOTE} It rained all week.</p>")
    textmine.build(path, workspace=path / "textmine-workspace")
    return path


@pytest.fixture
def project(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "line",
    [
        "export --out data",
        "report",
        "report --out report.html",
        "vectors export n.txt --lang en",
        "graph core --out link.txt",
        "graph core n.txt --out n.txt -w none",
        "graph core data --out data/more.txt -w none",
        "train n.txt --out ./data/../n.txt -w none",
        "portrait --out textmine-workspace/manifest.json",
    ],
)
def test_no_command_overwrites_an_input(project, shell, line):
    Path("link.txt").symlink_to("n.txt"), write("data/more.txt", NOTE)
    before, run = snapshot("."), shell(*line.split())
    assert run.code == 2 and ("is an input" in run.err or "belongs to a workspace" in run.err)
    assert snapshot(".") == before


def test_a_stranger_s_file_is_overwritten_only_when_it_is_named(samples, shell):
    write("report.html", "mine"), write("out/terms.csv", "mine")
    for line in ("report", "export --out out"):
        assert "is not a file that" in shell(*line.split(), "-w", samples.path).err
    assert set(snapshot(".").values()) == {b"mine"}
    Path("out/terms.csv").unlink()
    for line in ("report --out report.html", "report", "export --out out", "export --out out"):
        assert shell(*line.split(), "-w", samples.path, "--lang", "en").code == 0


def test_a_build_does_not_read_our_own_output(shell):
    write("note.txt", NOTE), write("secret.txt", "The password of the garden gate is swordfish.")
    workspace = textmine.build(".")
    workspace.report(), workspace.export()
    workspace.train("note.txt", out="vectors.txt", min_count=1, dim=10)
    shutil.make_archive("backup", "zip", "textmine-export")
    Path("secret.txt").unlink(), workspace.remove("secret.txt")
    status = workspace.build(".")
    assert status.documents == 1 and len(status.skipped) == 22
    assert workspace.build("textmine-export/documents.csv").documents == 2


@pytest.mark.parametrize("settings", [False, True])
def test_a_folder_with_another_program_s_manifest_is_no_workspace(shell, settings):
    write("site/manifest.json", '{"name": "My site"}')
    if settings:
        write("site/textmine.toml", "")
    before = snapshot("site")
    for line in (["build", "--text", NOTE], ["status"]):
        assert "is not a workspace" in shell(*line, "-w", "site").err
    assert snapshot("site") == before


@pytest.mark.parametrize(
    "name",
    [
        "manifest.json",
        "manifest.json.partial",
        "textmine.toml",
        "objects",
        "objects/scratch",
        "objects/lock",
        "objects/manifest.json.partial",
        "objects/shard-*",
        "objects/shard-*/values.json",
    ],
)
def test_a_workspace_s_links_are_never_followed(toy, name):
    toy.add("a")
    link = next(toy.workspace.path.glob(name), toy.workspace.path / name)
    write("outside/writer", "mine"), write("outside/file", "mine")
    if link.exists():
        target = link.rename("outside/moved")
    else:
        target = Path("outside" if "scratch" in name else "outside/file")
    link.symlink_to(target.resolve())
    before = snapshot("outside")
    with pytest.raises(WorkspaceError, match="symbolic link"):
        toy.workspace = toy.open(toy.workspace.path)
        toy.add("b")
    assert snapshot("outside") == before


def test_a_workspace_s_axes_are_not_read_through_a_link(own_samples, shell):
    (own_samples.path / "axes.txt").symlink_to(write("private.env", "KEY=swordfish").resolve())
    run = shell("difference", "cat", "dog", "-w", own_samples.path)
    assert "symbolic link" in run.err and "swordfish" not in run.err


def test_an_object_cannot_name_a_file_outside_itself(toy):
    toy.add("a")
    (file,) = toy.workspace.path.glob("objects/tally-*/values.json")
    write(file, json.dumps({"arrays": ["../../../outside"], "values": {}}))
    with pytest.raises(WorkspaceError, match="outside itself"):
        toy.open(toy.workspace.path).built.artifact("ru", "tally")
