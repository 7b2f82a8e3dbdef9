"""`vectors import`, `vectors export` and `vectors distil`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Artifact,
    Effect,
    Lang,
    Limits,
    PluginError,
    Result,
    Say,
    Space,
    UsageError,
    View,
    Workers,
    Workspace,
    command,
    own_output,
    progress,
)
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.files import check_output
from textmine.toolkit.threads import cores

from .adapting import as_base
from .distilling import MODEL, common_lemmas, encode
from .reading import read_vectors
from .writing import Format, write_vectors

_VECTOR_LINE = rb"\S+(?: -?\d(?:\.\d+)?(?:e-\d+)?){8,}"
Most = Annotated[int, "How many words to take, from the commonest.", Limits(1)]


@dataclass(frozen=True)
class Moved(Result):
    """Vectors that went into a workspace or a file."""

    lang: str
    terms: int
    dim: int
    to: str

    def view(self) -> list[View]:
        return [Say(f"{self.to}: {self.terms:,} vectors of {self.dim} for {self.lang}")]


@command("vectors import", section="Vectors", writes="workspace", slow=True)
def vectors_import(
    workspace: Workspace,
    file: Annotated[Path | None, "word2vec, GloVe, fastText, navec or RusVectōrēs."] = None,
    *,
    source: Annotated[str | None, "A plugin's vector source, in place of a file."] = None,
    merge: Annotated[bool, "Merge word forms by lemma."] = True,
    most: Most = 500_000,
    reset: Annotated[bool, "Go back to the language's own base vectors."] = False,
    lang: Lang = None,
    workers: Workers = None,
) -> Moved:
    """Make a file's vectors the base vectors of a language in this workspace."""
    if reset and lang and not file:
        workspace.built.require()
        return _install(workspace, lang, None, workers)
    if file and not (reset or source):
        keys, vectors = read_vectors(file, most)
    elif source and not (reset or file):
        lang = lang or workspace.built.language_of([])
        keys, vectors = _from_source(workspace, source, lang, most)
    else:
        raise UsageError(
            "vectors import needs FILE", "or in its place --source, or --reset and --lang"
        )
    if lang is None:
        sample = " ".join(key.partition("_")[0] for key in keys[:3000:10] + keys[:100])
        lang = workspace.chain().route(sample)
        if lang is None:
            raise UsageError(f"cannot tell the language of {file}", "name it with --lang")
    with progress("merging word forms"):
        base = as_base(keys, vectors, workspace.language(lang), merge)
    return _install(workspace, lang, base, workers)


@command("vectors distil", section="Vectors", writes="workspace", slow=True)
def vectors_distil(
    workspace: Workspace,
    *,
    model: Annotated[str, "A sentence encoder on Hugging Face, or its folder."] = MODEL,
    most: Most = 60_000,
    lang: Lang = None,
    workers: Workers = None,
) -> Moved:
    """Make base vectors for a language that has none. This needs the neural extra."""
    built, languages = workspace.built, workspace.languages
    lacking = [code for code in built.languages if not languages[code].base]
    if lang is None and len(lacking) != 1:
        raise UsageError("vectors distil needs --lang", "name the language to make vectors for")
    language = languages[lang or lacking[0]]
    lexicon = built.lexicon(language.code)
    words = common_lemmas(language, islice(lexicon.terms, int((lexicon.counts > 2).sum())), most)
    if len(words) < 2:
        raise UsageError(f"no words of {language.name} are known", "build some documents first")
    base = as_base(
        words, encode(words, model, cores(workers)), language, merge=False, whitening=0.5
    )
    return _install(workspace, language.code, base, workers)


def _from_source(workspace: Workspace, name: str, lang: str, most: int) -> tuple[list[str], Matrix]:
    given = workspace.extension("vectors", name).run(workspace.language(lang))
    try:
        pairs = dict(islice(given.items() if isinstance(given, Mapping) else given, most))
        vectors = np.array(list(pairs.values()), np.float32)
        if vectors.ndim != 2 or not np.isfinite(vectors).all():
            raise ValueError("they are missing or not finite")
    except (TypeError, ValueError) as error:
        raise PluginError(
            f"the vectors of {name} cannot be used: {error}",
            "give words with vectors of one length",
        ) from error
    return list(map(str, pairs)), vectors


def _install(workspace: Workspace, lang: str, base: Artifact | None, workers: int | None) -> Moved:
    workspace.change(bases={lang: base}, workers=workers)
    own = workspace.language(lang).base
    base = base or (own.load() if own else None)
    terms, dim = base["vectors"].shape if base else (0, 0)
    return Moved(lang, terms, dim, str(workspace.path))


@command("vectors export", section="Vectors", reads="workspace", writes="files", slow=True)
def vectors_export(
    space: Space,
    file: Annotated[Path | None, "Where to write; the same as --out.", Effect.WRITES_FILES] = None,
    *,
    out: Annotated[Path | None, "Where to write.", Effect.WRITES_FILES] = None,
    format: Annotated[
        Format | None, "Without it: binary for .bin, navec for .tar, else word2vec."
    ] = None,
    lang: Lang = None,
) -> Moved:
    """Write a language's vectors to a file. `fasttext` is its .vec text format."""
    path = file or out
    if path is None or (file and out):
        raise UsageError("vectors export needs one file to write", "name it with --out")
    check_output(path)
    with progress(f"writing {path.name}"):
        return Moved(str(lang), *write_vectors(path, space, format), str(path))


@own_output("vectors export")
def is_vector_file(path: Path) -> bool:
    """Vectors as text, which `train` writes too: a word and many decimals on each line."""
    if not path.name.endswith(".txt"):
        return False
    with path.open("rb") as file:
        lines = file.read(1 << 17).splitlines()[1:3]
    return len(lines) == 2 and all(re.fullmatch(_VECTOR_LINE, line) for line in lines)
