"""Whether a text is of the examples' kind: its words' likelihood ratio, and its centre's place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.artifacts.space import Vectors
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, encode, row_ids
from textmine.toolkit.incremental import carried
from textmine.toolkit.numbering import compacted
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns
from textmine.toolkit.strings import Strings

from .bags import Bags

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


def lemma_bags(column: Columns) -> Bags:
    """The lemmas and shapes among each document's first tokens."""
    spellings, codes, bounds = column("morphology", "lemma")
    rows, shapes = row_ids(bounds), [*_SHAPES]
    early = np.arange(len(codes)) - bounds[rows] < _FIRST_TOKENS
    rows, (spellings, codes) = rows[early], compacted(spellings, codes[early])

    def key(lemma: str) -> str:
        shape = _SHAPE.match(lemma)
        return shapes[(shape.lastindex or 0) - 1] if shape else lemma * lemma[:1].isalpha()

    lemmas, merged = encode(["", *(key(fold(lemma)) for lemma in spellings)])
    codes = merged[1:][codes]
    return Bags.of(lemmas, rows[codes > 0], codes[codes > 0], len(bounds) - 1)


@dataclass(frozen=True)
class Words:
    """Documents' `lemma_bags`, with each lemma's share of general language."""

    bags: Bags
    general: Vector

    @classmethod
    def of(cls, bags: Bags, base: Vectors, known: Vector | Sequence[float] = ()) -> "Words":
        """The first lemmas' shares may be `known`."""
        new = map(bags.names.__getitem__, range(len(known), len(bags.names)))
        listed = ((word, base.find(word)) for word in new)
        general = [_SHAPES.get(w, 0) if row is None else base.frequency[row] for w, row in listed]
        return cls(bags, np.maximum(np.r_[known, general], _RAREST))

    def take(self, rows: Ints) -> "Words":
        return replace(self, bags=self.bags.take(rows))

    def packed(self) -> dict[str, Any]:
        """With no lemma that the documents lack."""
        used = np.zeros(len(self.general), bool)
        used[self.bags.codes] = True
        return {
            **{f"words.{name}": getattr(self.bags, name) for name in _PARTS},
            **Strings.pack("words.lemmas", compress(self.bags.names, used.tolist())),
            "words.codes": (used.cumsum(dtype=np.int32) - 1)[self.bags.codes],
            "words.general": self.general[used],
        }

    @classmethod
    def unpacked(cls, artifact: Artifact) -> "Words":
        parts = (artifact[f"words.{name}"] for name in _PARTS)
        return cls(Bags(cls.lemmas_in(artifact), *parts), artifact["words.general"])

    @staticmethod
    def lemmas_in(artifact: Artifact) -> Strings:
        return Strings(artifact, "words.lemmas")

    def counts(self, among: Mask) -> Ints:
        """How often these documents have each lemma."""
        bags = self.bags
        return np.bincount(bags.codes, bags.counts * among[bags.rows], len(self.general))

    def evidence(self, counts: Ints | Vector, total: float, own: Mask | None = None) -> Matrix:
        """Each text's mean log-likelihood ratio, its length, and the ratios' variance.

        The ratio is of `counts` among `total` words to general language, less a text's `own` part.
        """
        bags, codes = self.bags, self.bags.codes.astype(np.intp)
        bounds = bags.rows.searchsorted(np.arange(bags.size + 1, dtype=np.int32))
        sizes = np.diff(bounds)

        def sums(values: Any) -> Vector:
            return np.add.reduceat(np.append(values, 0), bounds[:-1]) * (sizes > 0)

        mine = bags.counts * (own is not None and own.repeat(sizes))
        others = (total - sums(mine)).repeat(sizes)
        ratios = np.log((counts[codes] - mine + 1) / (others * self.general[codes] + 1))
        weights = np.sqrt(bags.counts)
        lengths, weighted = sums(weights).clip(1), weights * ratios
        mean, square = sums(weighted) / lengths, sums(weighted * ratios) / lengths
        return np.array([mean, lengths, square - mean**2])


_PARTS = ("rows", "codes", "counts", "size")


def usual_words(words: Words, examples: Ints, unlabelled: Ints) -> Artifact:
    """What `has_strange_words` needs, the texts that count as `own`, and the `strange` ones."""
    kept = unlabelled
    if len(examples) >= _LEAST_EXAMPLES and len(unlabelled):
        strange = _fitted(words, examples)["strange"][unlabelled]
        if strange.mean() > _MIXTURE:
            kept = unlabelled[~strange]
    return _fitted(words, np.r_[examples, kept])


def _fitted(words: Words, rows: Ints) -> Artifact:
    """A text's mean varies between texts, and within one the more the shorter it is."""
    own = np.zeros(words.bags.size, bool)
    if len(rows) < _LEAST_TEXTS:
        return {"strange": own}
    own[rows] = True
    counts = words.counts(own)
    evidence = words.evidence(counts, counts.sum(), own)
    means, lengths, variances = evidence[:, own]
    within = _ALLOWANCE * variances.mean()
    between = max(means.var() - (within / lengths).mean(), 0.15 * means.var(), 1e-4)
    spread = [float(means.mean()), float(between), float(within)]
    scores = _standardized(evidence, *spread)
    least = float(np.quantile(scores[own], _LOST_BY_WORDS, method="weibull"))
    if len(rows) < _MANY_TEXTS:
        least = min(least, -2.2 * (1 + 5 / len(rows)) * max(float(scores[own].std()), 0.7))
    found = {"word_counts": counts, "word_spread": spread, "least": least}
    return {**found, "own": own, "strange": scores < least}


def revised_words(words: Words, past: Artifact, was: Ints, examples: Ints, rows: Ints) -> Artifact:
    """`usual_words` by the past's thresholds. Only these `rows` are judged again."""
    own, strange = carried(past["own"], was), carried(past["strange"], was)
    same = own[examples].all() and np.array_equal(was, np.arange(len(past["own"])))
    own[examples] = True
    counts = past["word_counts"] if same else words.counts(own)
    kept = {name: past[name] for name in ("word_spread", "least")}
    evidence = words.take(rows).evidence(counts, counts.sum(), own[rows])
    strange[rows] = _standardized(evidence, *kept["word_spread"]) < kept["least"]
    return {**kept, "word_counts": counts, "own": own, "strange": strange}


def _standardized(evidence: Matrix, mean: float, between: float, within: float) -> Vector:
    return (evidence[0] - mean) / np.sqrt(between + within / evidence[1])


def has_strange_words(texts: Words, lemmas: Strings, model: Artifact) -> Mask:
    """`lemmas` are those of the corpus's own `Words`."""
    if "word_counts" not in model:
        return np.zeros(texts.bags.size, bool)
    places = lemmas.rows_of(texts.bags.names)
    counts = np.append(model["word_counts"], 0)[[places.get(w, -1) for w in texts.bags.names]]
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
