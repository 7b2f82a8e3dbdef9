"""The corpus's space: its terms placed among the base vectors."""

import numpy as np

from textmine.analysis.arrays import Vector, unit
from textmine.analysis.joining import associations, cooccurrence, join
from textmine.analysis.space import Space
from textmine.analysis.strings import Strings
from textmine.analysis.terms import NAMES
from textmine.api import BASE, Artifact, Corpus, builder
from textmine.spelling import fold

_ABOUT_THE_STREAM = ("stream", "bounds", "summary")
# How well the base stands for a term that it knows as a name, by its words, or as a common word
# that the corpus uses for a name.
_AS_NAME, _BY_WORDS, _AS_OTHER_WORD = 0.8, 0.65, 0.5


@builder(provides="space", requires=("lexicon", "word2vec", BASE))
def space(corpus: Corpus) -> Artifact:
    """Join word2vec and each term's contexts with the base vectors."""
    lexicon, base = corpus.artifact("lexicon"), corpus.space()
    terms, counts = list(Strings(lexicon, "terms")), lexicon["counts"]
    if not terms:
        return {}
    prior = np.zeros((len(terms), base.base.vectors.shape[1]), np.float32)
    sure, general = np.zeros((2, len(terms)), np.float32)
    for row, (term, kind) in enumerate(zip(terms, lexicon["kinds"].tolist())):
        prior[row], sure[row], general[row] = _prior(base, term, kind)
    trained = corpus.artifact("word2vec")["vectors"]
    if not base.base:
        prior = np.zeros((len(terms), trained.shape[1]), np.float32)
        prior[: len(trained)] = unit(trained - trained.sum(axis=0) / max(len(trained), 1))
        sure[: len(trained)] = 1
    corpus.advance(0.4)
    company = associations(cooccurrence(lexicon["stream"], lexicon["bounds"], len(terms)))
    corpus.advance(0.3)
    joined = join(prior, sure, counts, company, trained)

    # A term met once is an answer only as the base's word.
    offered = int(np.count_nonzero(counts > 1))
    weight = (joined.trust * (1 - 0.25 / counts**0.5))[:offered]
    weight[[base.is_obscene(term) for term in terms[:offered]]] = 0
    return {
        **{name: lexicon[name] for name in lexicon if name not in _ABOUT_THE_STREAM},
        "vectors": joined.vectors,
        "weight": weight.astype(np.float32),
        "general": general,
    }


def _prior(base: Space, term: str, kind: str) -> tuple[Vector | float, float, float]:
    """What the base says of a term: a vector, how well it stands for it, and its frequency."""
    key = fold(term)
    row = base.base.find(key)
    if row is not None:
        sure = 1.0
        if kind in NAMES:
            sure = _AS_OTHER_WORD if base.base.terms[row].islower() else _AS_NAME
        return base.base.vectors[row], sure, base.base.frequency[row]
    words = key.replace("-", " ").split()
    rows = [row for word in words if (row := base.base.find(word)) is not None]
    if not rows:
        return 0.0, 0.0, 0.0
    # The rarer words say the most, and a person's surname more than the given name.
    shares = base.base.frequency[rows]
    weights = 3e-4 / (3e-4 + shares)
    if kind == "PERSON" and base.base.find(words[-1]) is not None:
        weights[-1] *= 2
    sure = (_AS_OTHER_WORD if kind == "PERSON" else _BY_WORDS) * len(rows) / len(words)
    return (
        unit(weights @ base.base.vectors[rows]),
        sure,
        0.1 * shares.min() * (len(rows) == len(words)),
    )
