"""Whether a text is of the examples' kind: its words' likelihood ratio, and its centre's place."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.artifacts.space import Vectors
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, encode, row_ids
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns
from textmine.toolkit.strings import Strings

# Tokens that count by their shape, with a rough share of the running words in general language.
_SHAPES = {
    r"@\w": 0.003,
    r"https?:|www\.": 0.002,
    r"[\W_]*\d": 0.02,
    r"[!?]*!": 0.006,
    r"\?": 0.005,
    r"\.\.|…": 0.003,
    r"[\U0001F000-\U0001FAFF☀-➿]|[:;]-?[)(d]|\)\)": 0.002,
    r"\#": 0.002,
}
_SHAPE = re.compile("|".join(f"({shape})" for shape in _SHAPES))
_RAREST, _FIRST_TOKENS = 1e-6, 600
# The shares of its own texts that each test may turn away.
_LOST_BY_WORDS, _LOST_BY_CENTRE = 0.013, 0.003
# With fewer texts than the first there is no test of words, and the second give a safe quantile.
_LEAST_TEXTS, _MANY_TEXTS = 8, 300
# How much of the words' variance a short text is allowed.
_ALLOWANCE = 0.6
_REACH = (0.07, 0.2)
# Where so many examples disown such a share of the other documents, the corpus is a mixture.
_LEAST_EXAMPLES, _MIXTURE = 20, 0.15


@dataclass(frozen=True)
class Words:
    """Document `rows[i]` has `lemmas[codes[i]]` so many times among its first tokens."""

    lemmas: Strings | list[str]
    general: Vector
    rows: Ints
    codes: Ints
    counts: Ints
    size: int

    @classmethod
    def of(cls, column: Columns, base: Vectors) -> "Words":
        spellings, codes, bounds = column("morphology", "lemma")
        rows, shapes = row_ids(bounds), [*_SHAPES]
        early = np.arange(len(codes)) - bounds[rows] < _FIRST_TOKENS
        used, codes = np.unique(codes[early], return_inverse=True)

        def key(lemma: str) -> str:
            shape = _SHAPE.match(lemma)
            return shapes[(shape.lastindex or 0) - 1] if shape else lemma * lemma[:1].isalpha()

        lemmas, merged = encode(["", *(key(fold(spellings[code])) for code in used.tolist())])
        codes = merged[1:][codes]
        cells = (rows[early].astype(np.int64) << 32 | codes)[codes > 0]
        cells, counts = np.unique(cells, return_counts=True)
        listed = zip(lemmas, map(base.find, lemmas))
        general = [_SHAPES.get(w, 0) if row is None else base.frequency[row] for w, row in listed]
        parts = (part.astype(np.int32) for part in (cells >> 32, cells & 0xFFFFFFFF, counts))
        return cls(lemmas, np.maximum(general, _RAREST), *parts, len(bounds) - 1)  # type: ignore[call-arg,arg-type]

    def packed(self) -> dict[str, Any]:
        arrays = {f"words.{name}": getattr(self, name) for name in _ARRAYS}
        return {**arrays, **Strings.pack("words.lemmas", self.lemmas), "words.size": self.size}

    @classmethod
    def unpacked(cls, artifact: Artifact) -> "Words":
        parts = (artifact[f"words.{name}"] for name in (*_ARRAYS, "size"))
        return cls(Strings(artifact, "words.lemmas"), *parts)

    def evidence(self, counts: Ints | Vector, total: float, own: Mask | None = None) -> Matrix:
        """Each text's mean log-likelihood ratio, its length, and the ratios' variance.

        The ratio is of `counts` among `total` words to general language, less a text's `own` part.
        """
        mine = 0 if own is None else self.counts * own[self.rows]
        others = total if own is None else total - np.bincount(self.rows, mine)[self.rows]
        ratios = np.log((counts[self.codes] - mine + 1) / (others * self.general[self.codes] + 1))
        weights = np.sqrt(self.counts)
        lengths = np.bincount(self.rows, weights, self.size).clip(1)
        mean, square = (
            np.bincount(self.rows, weights * r, self.size) / lengths for r in (ratios, ratios**2)
        )
        return np.array([mean, lengths, square - mean**2])


_ARRAYS = ("general", "rows", "codes", "counts")


def usual_words(words: Words, examples: Ints, unlabelled: Ints) -> tuple[Artifact, Mask]:
    """What `has_strange_words` needs, and which of the corpus's own documents have."""
    kept = unlabelled
    if len(examples) >= _LEAST_EXAMPLES and len(unlabelled):
        strange = _fitted(words, examples)[1][unlabelled]
        if strange.mean() > _MIXTURE:
            kept = unlabelled[~strange]
    return _fitted(words, np.r_[examples, kept])


def _fitted(words: Words, rows: Ints) -> tuple[Artifact, Mask]:
    """A text's mean varies between texts, and within one the more the shorter it is."""
    own = np.zeros(words.size, bool)
    if len(rows) < _LEAST_TEXTS:
        return {}, own
    own[rows] = True
    counts = np.bincount(words.codes, words.counts * own[words.rows], len(words.general))
    evidence = words.evidence(counts, counts.sum(), own)
    means, lengths, variances = evidence[:, own]
    within = _ALLOWANCE * variances.mean()
    between = max(means.var() - (within / lengths).mean(), 0.15 * means.var(), 1e-4)
    spread = [float(means.mean()), float(between), float(within)]
    scores = _standardized(evidence, *spread)
    least = float(np.quantile(scores[own], _LOST_BY_WORDS, method="weibull"))
    if len(rows) < _MANY_TEXTS:
        least = min(least, -2.2 * (1 + 5 / len(rows)) * max(float(scores[own].std()), 0.7))
    return {"word_counts": counts, "word_spread": spread, "least": least}, scores < least


def _standardized(evidence: Matrix, mean: float, between: float, within: float) -> Vector:
    return (evidence[0] - mean) / np.sqrt(between + within / evidence[1])


def has_strange_words(texts: Words, places: dict[str, int], model: Artifact) -> Mask:
    """`places` has the code of each lemma in the corpus's own `Words`."""
    if "word_counts" not in model:
        return np.zeros(texts.size, bool)
    counts = np.append(model["word_counts"], 0)[[places.get(lemma, -1) for lemma in texts.lemmas]]
    evidence = texts.evidence(counts, model["word_counts"].sum())
    return _standardized(evidence, *model["word_spread"]) < model["least"]


def nearness(centres: Matrix, sums: Matrix, members: Mask | None = None) -> Vector:
    """Each centre's cosine with the nearest class, whose `sums` hold those of its `members`."""
    products, squares = centres @ sums.T, (sums**2).sum(axis=1)
    if members is not None:
        own = members * (centres**2).sum(axis=1, keepdims=True)
        products, squares = products - own, squares - 2 * members * products + own
    return (products / np.sqrt(np.maximum(squares, 1e-6))).max(axis=1)


def reach_of(nearest: Vector) -> float:
    """How near to some class all but the most unusual documents lie."""
    least = _REACH[0] if len(nearest) < _MANY_TEXTS else -1
    return float(np.clip(np.quantile(nearest, _LOST_BY_CENTRE), least, _REACH[1]))
