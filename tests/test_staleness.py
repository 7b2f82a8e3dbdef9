"""What a build runs again, and what it keeps."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from textmine.errors import PluginError, WorkspaceError
from textmine.pipeline import provenance
from textmine.pipeline.annotation import Batch, annotate_batch

from .conftest import sample_texts, write
from .toy import TOY

GROWING = """
@builder(provides="steps")
def steps(corpus, *, unit=1):
    past = corpus.previous("steps")
    return {"sizes": [*past.get("sizes", []), corpus.added if past else len(corpus)]}
"""
DECIDING = """
from textmine.api import decided

@builder(provides="choice", requires=decided("colours"))
def choice(corpus):
    return {"colours": corpus.decisions("colours")}
"""


def extend(toy, source):
    write(toy.plugin, TOY + source)
    toy.workspace.reload()


def test_a_builder_goes_on_from_its_previous_artifact_only_while_documents_are_added(toy):
    extend(toy, GROWING)

    def sizes(*ids, **change):
        toy.add(*ids, **change)
        return toy.workspace.built.artifact("ru", "steps")["sizes"]

    assert sizes("a", "b") == [2]
    assert sizes("c") == [2, 1]
    assert sizes() == [2, 1]
    assert sizes(retrain=True) == [3]
    assert sizes("d", "e") == [3, 2]
    assert sizes("f", "g", remove=["a"]) == [6]
    toy.configure("[stages.steps]\nunit = 2")
    assert sizes("h") == [7]


def test_decisions_last_and_rerun_only_the_builders_that_read_them(toy):
    extend(toy, DECIDING)

    def chosen(*ids, **change):
        toy.clear()
        toy.add(*ids, **change)
        return toy.workspace.built.artifact("ru", "choice")["colours"], len(toy.ran("tally"))

    assert chosen("a") == (None, 1)
    assert chosen(decisions={"colours": ("red",), "other": 1}) == (["red"], 0)
    assert chosen("b", remove=["a"]) == (["red"], 1)
    for manifest in toy.workspace.path.rglob("manifest.json"):
        manifest.unlink()
    assert chosen()[0] == toy.workspace.built.decisions("colours") == ["red"]
    assert chosen(decisions={"colours": None})[0] is None
    assert toy.workspace.built.decisions("other") == 1


def test_a_change_reruns_its_stage_and_what_depends_on_that(toy):
    def runs(settings):
        toy.configure(settings)
        toy.clear()
        toy.add("a", "b", "c")
        return [len(toy.ran(stage)) for stage in ("words", "long", "tally")], toy.held()["a"][2]

    assert runs("") == ([3, 3, 1], ["некоторый", "текст"])
    assert runs("[stages.long]\nleast = 6") == ([0, 3, 0], ["некоторый"])
    assert runs("[stages.words]\npattern = '.{5}'") == ([3, 3, 1], ["a нек", "оторы", "й тек"])


def test_a_build_never_drops_a_stage_unasked(toy):
    extend(toy, GROWING)
    toy.add("a")
    assert toy.workspace.built.needed("ru", "steps")["sizes"] == [1]
    extend(toy, "")
    with pytest.raises(PluginError, match="built with the stage steps"):
        toy.add("b")
    toy.off.append("steps")
    toy.configure()
    toy.add("b")
    with pytest.raises(WorkspaceError, match='"steps" has not been built'):
        toy.workspace.built.needed("ru", "steps")


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_any_stage_gives_the_same_over_stored_layers(base, lang):
    steps, texts = base.chain().plans[lang], sample_texts(lang)[::9]
    fresh = annotate_batch(steps, Batch(lang, texts)).shard
    for layer in fresh["recipes"]:
        stored = {**fresh, "recipes": {**fresh["recipes"], layer: "old"}}
        again = annotate_batch(steps, Batch(lang, texts, stored=stored)).shard
        assert again["layers"].tobytes() == fresh["layers"].tobytes(), layer


@pytest.mark.parametrize(
    "stage",
    [
        "@annotator(provides='x')\ndef x(documents): return [d['words'] for d in documents]",
        "@builder(provides='x')\ndef x(corpus): corpus.column('words', 'form')",
    ],
)
def test_a_stage_cannot_lean_on_what_it_does_not_require(toy, stage):
    extend(toy, stage)
    with pytest.raises(PluginError, match="requires"):
        toy.add("a", "b")


def test_a_star_requires_every_layer_that_starts_so(toy):
    extend(
        toy,
        "@annotator(provides='all', requires=('lo*', 'none-*'))\n"
        "def x(documents): return [Layer([0], [0], seen=[[*d.layers]]) for d in documents]",
    )
    toy.add("a")
    assert next(toy.workspace.built.corpus("ru").documents())["all"]["seen"] == [["words", "long"]]


@pytest.mark.parametrize("rows", [None, [0, 0, 7]])
def test_the_shards_counts_are_those_of_the_documents(samples, rows):
    corpus = samples.built.corpus("en", rows)
    forms = Counter(form for document in corpus.documents() for form in document["tokens"]["form"])
    assert corpus.counts("tokens", "form") == forms


def test_a_built_in_stage_s_key_covers_its_rules_and_libraries(base, monkeypatch):
    step = next(s for s in base.chain().plans["ru"].annotators if s.stage.name == "values")
    source = Path(shutil.copytree(step.stage.source, "values"))

    def key():
        provenance.of_plugin.cache_clear()
        return replace(step, stage=replace(step.stage, source=source)).key

    keys = [step.key, key()]
    write(source / "says.en.toml", "# The bot's phrasings annotate nothing.")
    keys.append(key())
    assert len(set(keys)) == 1
    write(source / "ru.toml", (source / "ru.toml").read_text("utf-8") + "\n# Another rule")
    keys.append(key())
    monkeypatch.setattr(provenance, "_version", lambda library: "99")
    keys.append(key())
    assert len(set(keys)) == 3 and "phonenumbers" in step.provenance


def test_the_models_and_dictionaries_are_in_the_keys(base):
    plans = base.chain().plans
    ru, en = ({n for s in plans[code].annotators for n in s.provenance} for code in ("ru", "en"))
    assert ru > {"natasha", "pymorphy3", "pymorphy3-dicts-ru", "razdel"}
    assert en > {"spacy", "en_core_web_sm-3.8.0"}


def test_a_change_in_a_stage_s_model_makes_it_stale(toy):
    model = write("model/weights.bin", "old").parent.resolve()
    declared = f'"long", prepare=lambda: __import__("pathlib").Path({str(model)!r}), '
    write(toy.plugin, TOY.replace('"long", ', declared, 1))
    toy.workspace.reload()
    toy.add("a")
    for content, rerun in (("old", []), ("new", ["a"])):
        write(model / "weights.bin", content), toy.clear(), toy.add()
        assert (toy.ran("words"), toy.ran("long")) == ([], rerun)
