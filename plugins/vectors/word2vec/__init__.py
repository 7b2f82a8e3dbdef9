"""word2vec: over a corpus's terms, and over any file of tokens."""

import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from textmine.api import (
    Artifact,
    Corpus,
    Effect,
    InputError,
    Lang,
    Result,
    Say,
    Seed,
    Source,
    View,
    Workers,
    Workspace,
    builder,
    checked_options,
    command,
    progress,
)
from textmine.toolkit.arrays import Matrix, runs, unit
from textmine.toolkit.files import check_output
from textmine.toolkit.incremental import carried
from textmine.toolkit.spelling import fold
from textmine.toolkit.threads import cores

from ..contexts import added_stream, context_vectors
from ..writing import write_word2vec
from .token_files import as_the_paper, encoded
from .trainers import END, Text, Training, load_kernel, train_vectors

_TOKENS_AT_ONCE = 1_000_000


@builder(provides="word2vec", requires="lexicon", prepare=load_kernel, edits=True)
def word2vec(
    corpus: Corpus,
    *,
    trainer: str = "fast",
    dim: int | None = None,
    window: int | None = None,
    negative: int = 5,
    epochs: int | None = None,
    min_count: int = 3,
    sample: float = 1e-3,
    preset: str = "none",
    seed: int = 0,
) -> Artifact:
    """Train vectors for the terms that are frequent enough."""
    given: dict[str, Any] = {"trainer": trainer, "dim": dim, "window": window, "negative": negative}
    given.update(epochs=epochs, min_count=min_count, sample=sample, preset=preset)
    training = checked_options(Training, given, "stages.word2vec")
    lexicon = corpus.lexicon()
    size = int(np.count_nonzero(lexicon.counts >= min_count))
    edited = corpus.addition() is not None and lexicon.grew_from(corpus.before)
    if edited and (past := corpus.previous("word2vec")):
        return {"vectors": _edited(corpus, past["vectors"], size)}
    vectors = np.zeros((0, dim or 100), np.float32)
    if size > 1:
        tokens, bounds = corpus.spool(np.int32), lexicon.bounds
        for run in runs(np.diff(bounds), _TOKENS_AT_ONCE):
            first, ends = bounds[run.start], bounds[1:][run]
            tokens.append(np.insert(lexicon.stream[first : ends[-1]], ends - first, END))
        text = Text(tokens.array(), list(islice(lexicon.terms, size)), lexicon.counts[:size])
        vectors = unit(train_vectors(text, training, corpus.workers, seed, corpus.advance))
    return {"vectors": vectors}


def _edited(corpus: Corpus, before: Matrix, size: int) -> Matrix:
    """Without training: a term that is now frequent enough gets the mean of its new contexts."""
    vectors = carried(before, corpus.lexicon().previous_rows[:size])
    rows, stream, bounds = added_stream(corpus)
    if len(rows):
        context = context_vectors(stream, bounds, carried(vectors, rows), 1)
        rows = rows[rows < size]
        new = np.flatnonzero(~vectors[rows].any(axis=1))
        vectors[rows[new]] = unit(context[new].astype(np.float32))
    return vectors


@dataclass(frozen=True)
class Trained(Result):
    out: str
    words: int
    dim: int
    tokens: int

    def view(self) -> list[View]:
        return [
            Say(f"{self.out}: {self.words:,} vectors of {self.dim}, from {self.tokens:,} tokens")
        ]


@command(section="Vectors", writes="files", slow=True)
def train(
    workspace: Workspace,
    file: Annotated[Path, "Whitespace-separated tokens, one sentence a line."],
    *,
    out: Annotated[
        Path, "Where to write word2vec format: binary for .bin, else text.", Effect.WRITES_FILES
    ],
    training: Training,
    vocabulary: Annotated[Path | None, "A word list. Other tokens are left out."] = None,
    encoding: Annotated[str | None, "The file's encoding, where it is misjudged."] = None,
    lang: Lang = None,
    workers: Workers = None,
    seed: Seed = None,
) -> Trained:
    """Train word2vec alone, on a file of tokens."""
    check_output(out)
    script = workspace.language(lang).script if lang else str

    def lines(path: Path) -> Any:
        source = Source([str(path)], lines=True, format="txt", encoding=encoding)
        return (document.text for document in workspace.documents(source))

    allowed = None
    if vocabulary:
        allowed = {script(fold(word)) for line in lines(vocabulary) for word in line.split()}
    paper = training.preset == "paper"
    sentences = (as_the_paper(line, script) if paper else line.split() for line in lines(file))
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".textmine-") as scratch:
        with progress("reading"):
            text = encoded(sentences, Path(scratch, "tokens"), training.min_count, allowed)
        if len(text.words) < 2:
            raise InputError(
                f"{file} has {len(text.words)} tokens seen {training.min_count} times or more",
                "give more text, or lower --min-count",
            )
        with progress("training", 1) as advance:
            vectors = train_vectors(text, training, cores(workers), seed or 0, advance)
    write_word2vec(out, text.words, vectors, binary=".bin" in out.suffixes[-2:])
    return Trained(str(out), len(vectors), vectors.shape[1], int(text.counts.sum()))
