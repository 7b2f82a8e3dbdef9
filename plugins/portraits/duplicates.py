"""Documents that repeat one another, wholly or nearly, found by MinHash."""

import numpy as np

from textmine.api import Artifact, Corpus, Workspace, builder, document_field
from textmine.artifacts import Duplicates
from textmine.toolkit.minhash import OVERLAP, bands_of, leaders_of, originals_of, word_pairs


@builder(provides="duplicates", requires="tokens")
def duplicates(corpus: Corpus, *, overlap: float = OVERLAP) -> Artifact:
    """Find the documents that have this `overlap` of their word pairs with an earlier one."""
    addition = corpus.addition()
    past = corpus.previous("duplicates") if addition else {}
    pairs, bounds = word_pairs((addition if addition and past else corpus).column)
    bands, first = bands_of(pairs, bounds), np.arange(len(corpus))
    known = len(corpus) - len(bands)
    texts = dict(enumerate(np.split(pairs, bounds[1:-1]), known))
    if past:
        bands = np.concatenate([past["bands"], bands])
        first[past["repeats"]] = past["originals"]
    leaders = leaders_of(bands)
    if earlier := np.unique(leaders[known:][leaders[known:] < known]).tolist():
        pairs, bounds = word_pairs(corpus.take(earlier).column)
        texts.update(zip(earlier, np.split(pairs, bounds[1:-1])))
    first[:] = originals_of(first, leaders, texts, overlap, known)
    repeats = np.flatnonzero(first != np.arange(len(first)))
    return {"repeats": repeats, "originals": first[repeats], "bands": bands}


@document_field
def repeat(workspace: Workspace, lang: str) -> list[str] | None:
    """Whether a document repeats an earlier one: "yes" or "no"."""
    built = workspace.built
    if not built.artifact(lang, Duplicates.NAME):
        return None
    found = np.full(built.languages[lang].documents, "no", object)
    found[built.duplicates(lang).repeats] = "yes"
    return found.tolist()
