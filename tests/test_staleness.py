"""What a build runs again, and what it keeps."""

import textmine
from textmine.api import Source

from .conftest import write
from .test_build import BANK, MATCH

GROWING = """
from textmine.api import builder

@builder(provides="steps")
def steps(corpus, *, unit=1):
    past = corpus.previous("steps")
    return {"sizes": [*past.get("sizes", []), corpus.added if past else len(corpus)]}
"""


def test_a_builder_goes_on_from_its_previous_artifact_only_while_documents_are_added():
    workspace = textmine.open(plugins=[write("growing.py", GROWING)])

    def sizes(*ids, text=MATCH, **change):
        records = [{"id": id, "text": f"{id}. {text}"} for id in ids]
        workspace.change(Source(records) if ids else None, **change)
        return workspace.built.artifact("ru", "steps")["sizes"]

    assert sizes("a", "b") == [2]
    assert sizes("c") == [2, 1]
    assert sizes() == [2, 1]
    assert sizes(retrain=True) == [3]
    assert sizes("d", "e") == [3, 2]
    assert sizes("f", "g", remove=["a"], text=BANK) == [6]
    write(workspace.path / "textmine.toml", "[stages.steps]\nunit = 2")
    assert sizes("h") == [7]


def test_reload_picks_up_an_edit():
    workspace = textmine.open(plugins=[write("growing.py", GROWING)])
    write("growing.py", GROWING.replace("def steps", "def strides"))
    workspace.reload()
    assert "strides" in workspace.host.stages and "steps" not in workspace.host.stages
