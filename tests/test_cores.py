"""How a build shares its work among the cores, which never changes what it makes."""

import os

import pytest
from threadpoolctl import threadpool_limits

import textmine
from textmine.api import Source
from textmine.errors import ModelError
from textmine.pipeline import dispatch, parallel_build, shard_writer
from textmine.pipeline.building import Building
from textmine.pipeline.shard_writer import ShardWriter

from .conftest import CORPORA, write
from .toy import TOY

PROBES = """
def threads():
    from threadpoolctl import threadpool_info
    return max(pool["num_threads"] for pool in threadpool_info())

@annotator(provides="counted")
def counted(documents):
    return [Layer([0], [0], threads=[threads()])] * len(documents)

def unready():
    note("unready", "all")
    raise ImportError

@builder(provides="probe", requires="counted", prepare=unready)
def probe(corpus):
    return {"threads": [*corpus.column("counted", "threads").values, threads()]}
"""


@pytest.fixture
def made(monkeypatch):
    """The language and name of each artifact that this process makes."""
    found, artifact = [], Building._artifact

    def watched(self, step, held, inputs):
        if not self.folder.has(f"{step.stage.provides[0]}-{inputs}"):
            found.append((held.language.code, step.stage.name))
        return artifact(self, step, held, inputs)

    monkeypatch.setattr(parallel_build, "WORTH_A_WORKER", 1)
    monkeypatch.setattr(Building, "_artifact", watched)
    return found


@pytest.fixture
def pools(monkeypatch):
    """The pools that start while the input is read, which they do for very little."""
    found, begin = [], dispatch._Pool.begin

    def watched(self, batch):
        found.extend({self}.difference(found))
        return begin(self, batch)

    monkeypatch.setattr(dispatch, "_WORTH_A_POOL", 10_000)
    monkeypatch.setattr(shard_writer, "BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(dispatch._Pool, "begin", watched)
    monkeypatch.setattr(dispatch, "_MOST_BEGUN", 2)
    return found


def test_a_worker_builds_the_second_language(own_samples, samples, made):
    own_samples.change(seed=1, retrain=True, workers=2)
    assert len({lang for lang, _ in made}) == 1
    for code, built in own_samples.built.languages.items():
        assert built.artifacts["word2vec"] != samples.built.languages[code].artifacts["word2vec"]


def test_early_workers_build_what_one_process_does(samples, pools):
    built = textmine.build(CORPORA / "ru", workspace="shared", workers=2).built
    assert len(pools) == 1
    assert built.languages["ru"].summary == samples.built.languages["ru"].summary
    for name in ("network", "lexicon"):
        ours, alone = (dict(side.artifact("ru", name)) for side in (built, samples.built))
        assert repr(ours) == repr(alone)


def test_a_failure_before_annotation_stops_the_workers_that_started_for_it(pools, monkeypatch):
    def offline(self):
        raise ModelError("no network")

    monkeypatch.setattr(ShardWriter, "annotate", offline)
    with pytest.raises(ModelError):
        textmine.build(CORPORA / "ru", workspace="none", workers=2)
    assert [pool._executor for pool in pools] == [None]
    assert not os.path.exists("none")


def test_one_worker_means_one_thread_of_blas(toy):
    write(toy.plugin, TOY + PROBES)
    toy.workspace.reload()
    with threadpool_limits(2):
        toy.change(Source(text="слово " * 1000))
    assert toy.workspace.built.artifact("ru", "probe")["threads"] == [1, 1]


def test_a_builder_prepares_during_annotation_and_may_fail_to(toy):
    write(toy.plugin, TOY + PROBES)
    toy.workspace.reload()
    toy.add("a", workers=2)
    assert (toy.ran("unready"), list(toy.held())) == (["all"], ["a"])
