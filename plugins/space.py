"""The corpus's space: its terms placed among the base vectors."""

import numpy as np

from textmine.analysis.arrays import Ints, Matrix, Vector, unit
from textmine.analysis.joining import associations, cooccurrence, join, strongest
from textmine.analysis.sketches import sketched
from textmine.analysis.space import Space, Vectors
from textmine.analysis.spread import hubness
from textmine.analysis.strings import Strings
from textmine.analysis.terms import NAMES
from textmine.api import BASE, Artifact, Corpus, builder
from textmine.spelling import fold

_ABOUT_THE_STREAM = ("stream", "bounds", "summary")
# How well the base stands for a term that it knows as a name, by its words, or as a common word
# that the corpus uses for a name.
_AS_NAME, _BY_WORDS, _AS_OTHER_WORD = 0.8, 0.65, 0.5
_COMPANIONS = 60
# word2vec's vector for a term settles at about this many occurrences.
_WELL_SEEN = 50


@builder(provides="space", requires=("lexicon", "word2vec", BASE), version=2)
def space(corpus: Corpus) -> Artifact:
    """Join word2vec and each term's contexts with the base vectors."""
    lexicon, stock = corpus.artifact("lexicon"), corpus.space()
    terms, counts, base = list(Strings(lexicon, "terms")), lexicon["counts"], stock.base
    if not terms:
        return {}
    trained = corpus.artifact("word2vec")["vectors"]
    rows = np.array([-1 if (row := base.find(fold(term))) is None else row for term in terms])
    if base:
        prior, sure, general = _priors(base, terms, lexicon["kinds"].tolist(), rows)
    else:
        prior = np.pad(trained, ((0, len(terms) - len(trained)), (0, 0)))
        sure, general = np.asarray(prior.any(axis=1), np.float32), lexicon["frequency"]
    corpus.advance(0.3)
    company = associations(cooccurrence(lexicon["stream"], lexicon["bounds"], len(terms)))
    corpus.advance(0.3)
    joined = join(prior, sure, counts, company, trained)
    corpus.advance(0.2)

    # A term met once is an answer only as the base's word.
    offered = int(np.count_nonzero(counts > 1))
    weight = (joined.trust * (1 - 0.25 / counts**0.5))[:offered]
    weight[[stock.is_obscene(term) for term in terms[:offered]]] = 0
    parts = np.zeros(len(terms), np.uint8)
    if base:
        parts[rows >= 0] = base.artifact["parts"][rows[rows >= 0]]
    return {
        **{name: lexicon[name] for name in lexicon if name not in _ABOUT_THE_STREAM},
        **dict(
            zip(
                ("company.bounds", "company.terms", "company.strengths"),
                strongest(company, _COMPANIONS),
            )
        ),
        "vectors": joined.vectors,
        "weight": weight.astype(np.float32),
        "general": general,
        "parts": parts,
        "hubness": hubness(joined.vectors[:offered], base.vectors if base else joined.vectors),
        **sketched(joined.vectors[:offered]),
        "base": [len(base), len(base.weight)],
        "replaces": _replaced(stock, terms[:offered]),
        "summary": {"training": _verdict(counts)},
    }


def _replaced(stock: Space, terms: list[str]) -> Ints:
    rows = (stock.base.term(fold(term)) for term in terms)
    return np.array(
        [row for row in rows if row is not None and row < len(stock.base.weight)], np.int32
    )


def _verdict(counts: Ints) -> str:
    """How far word2vec alone can be trusted, by how much of the text it saw often enough."""
    well = counts >= _WELL_SEEN
    share = counts[well].sum() / counts.sum()
    word = "good" if share > 0.75 and well.sum() > 3000 else "fair" if well.sum() > 500 else "weak"
    return f"{word}: {well.sum():,} terms seen {_WELL_SEEN}+ times"


def _priors(
    base: Vectors, terms: list[str], kinds: list[str], rows: Ints
) -> tuple[Matrix, Vector, Vector]:
    """What the base says of each term: a vector, how well it stands for it, and its frequency."""
    listed = rows >= 0
    prior = base.vectors[rows]
    prior[~listed] = 0
    sure, general = listed.astype(np.float32), base.frequency[rows] * listed
    for place, (term, kind) in enumerate(zip(terms, kinds)):
        if not listed[place]:
            prior[place], sure[place], general[place] = _by_words(base, term, kind)
        elif kind in NAMES:
            sure[place] = _AS_OTHER_WORD if base.terms[rows[place]].islower() else _AS_NAME
    return prior, sure, general


def _by_words(base: Vectors, term: str, kind: str) -> tuple[Vector | float, float, float]:
    words = fold(term).replace("-", " ").split()
    found = [base.find(word) for word in words] if len(words) > 1 else []
    rows = [row for row in found if row is not None]
    if not rows:
        return 0.0, 0.0, 0.0
    # The rarer words say the most, and a person's surname more than the given name.
    shares = base.frequency[rows]
    weights = 3e-4 / (3e-4 + shares)
    if kind == "PERSON" and found[-1] is not None:
        weights[-1] *= 2
    sure = (_AS_OTHER_WORD if kind == "PERSON" else _BY_WORDS) * len(rows) / len(words)
    return unit(weights @ base.vectors[rows]), sure, 0.1 * shares.min() * (len(rows) == len(words))
