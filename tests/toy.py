"""A chain with no models, whose stages note each document that they read, and fail on request."""

import textmine
from textmine.api import Router, Source

from .conftest import write

TOY = """
import os, re, signal, time
import numpy as np
from textmine.api import Layer, Span, annotator, builder

def note(stage, text):
    with open(os.environ["TOY_LOG"], "a") as log:
        print(stage, os.getpid(), text.split()[0], file=log)

@annotator(provides="words")
def words(documents, *, pattern=r"\\w+"):
    for d in documents:
        note("words", d.text)
        yield Layer.of(Span(*m.span(), form=m[0]) for m in re.finditer(pattern, d.text))

@annotator(provides="long", requires="words")
def long(documents, *, least=5, fail="boom", die="kill", wait="wait"):
    for d in documents:
        note("long", d.text)
        if fail in d.text or os.environ.get("TOY_BROKEN"):
            raise ValueError("no good")
        if die in d.text:
            os.kill(os.getpid(), signal.SIGKILL)
        if wait in d.text:
            time.sleep(60)
        yield Layer.of(word for word in d["words"] if len(word.form) >= least)

@builder(provides="tally", requires="words")
def tally(corpus):
    note("tally", "all")
    return {"counts": corpus.counts("words", "form"), "codes": corpus.column("words", "form").codes}

def lengths_in(part, more):
    note("lengths", next(part.texts()))
    return np.diff(part.spans("words")[2]) + more

@builder(provides="lengths", requires="words", edits=True)
def lengths(corpus):
    addition = corpus.addition()
    past = corpus.previous("lengths") if addition is not None else {}
    spool = corpus.spool(np.int64)
    for piece in (past.get("each", []), *(addition if past else corpus).map(lengths_in, 100)):
        spool.append(piece)
    return {
        "each": spool.array()[corpus.origins] if past else spool.array(),
        "gone": [d.id for d in corpus.removal().documents()],
        "table": past["table"] if past else np.arange(100_000),
    }
"""

NO_DATA = ("lock", "checked")


class Toy:
    def __init__(self, folder, monkeypatch):
        self.log = folder / "log"
        monkeypatch.setenv("TOY_LOG", str(self.log))
        # Two of the tests' texts fill a shard.
        monkeypatch.setattr("textmine.pipeline.shard_writer.BATCH_CHARACTERS", 30)
        monkeypatch.setattr("textmine.pipeline.shard_writer._FIRST_SHARES", ())
        self.plugin = write(folder / "toy.py", TOY)
        self.workspace = self.open(folder / "work" / "space")
        stages = self.workspace.host.stages
        ours = ("words", "long", "tally")
        self.off = [n for n in stages if n not in ours and not isinstance(stages[n], Router)]
        self.configure()

    def open(self, path):
        return textmine.open(path, plugins=[self.plugin])

    def configure(self, settings=""):
        write(self.workspace.path / "textmine.toml", f"disable = {self.off}\n{settings}")

    def add(self, *ids, workers=1, **options):
        records = [{"id": id, "text": text_of(id)} for id in ids]
        self.change(Source(records) if ids else None, workers=workers, **options)

    def change(self, source=None, workers=1, **options):
        self.workspace.change(source, lang="ru", workers=workers, **options)

    def follow_edits(self, monkeypatch):
        """Turn on the builder that goes on from its past, a shard at a time."""
        monkeypatch.setattr("textmine.pipeline.corpus.LARGE", 0)
        monkeypatch.setattr("textmine.pipeline.corpus.SMALL_SHARE", 1)
        monkeypatch.setattr("textmine.pipeline.corpus._PART", 1)
        self.off.remove("lengths")
        self.configure()

    def ran(self, stage):
        """The ids of the documents that a stage has read since the log was cleared."""
        lines = map(str.split, self.log.read_text().splitlines() if self.log.exists() else ())
        return [id for name, _, id in lines if name == stage]

    def clear(self):
        self.log.unlink(missing_ok=True)

    def held(self):
        """All that a user can get of the documents."""
        built = self.workspace.built
        built.verify()
        documents = [d for lang in built.languages for d in built.corpus(lang).documents()]
        counts = built.artifact("ru", "tally").get("counts", {})
        assert sum(counts.values()) == sum(len(d["words"]) for d in documents)
        return {d.id: (d.text, d.label, list(d["long"]["form"])) for d in documents}

    def skipped(self):
        return dict(self.workspace.built.report["skipped"])

    def files(self):
        objects = self.workspace.path / "objects"
        return sorted(path.name for path in objects.iterdir() if path.name not in NO_DATA)


def text_of(id):
    return f"{id} некоторый текст"
