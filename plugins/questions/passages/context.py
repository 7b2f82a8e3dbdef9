"""The second pass: what the postings say of a sentence, its surroundings and its document."""

from copy import copy
from functools import cached_property

import numpy as np

from textmine.artifacts.portraits import Rows
from textmine.toolkit.arrays import Ints, Matrix, Vector, softmax

from .asking import Asked
from .matching import Wording
from .shortlist import FirstPass
from .tables import numbered

# A sentence's surroundings are so many sentences on each side.
AROUND = 5
_DISTANCES = np.abs(np.arange(-AROUND, AROUND + 1, dtype=np.float32))[:, None, None]
_SLOWLY, _QUICKLY = 0.85**_DISTANCES, 0.8**_DISTANCES
# So many of the first documents give feedback.
_TRUST = 1 / (2 + np.arange(6))
# A document counts as having between so many words.
_SHORT, _LONG = 30, 600
# A sentence of more tokens has many words by chance.
_RUNAWAY = 45
# A fact stands with its question's words, and a cause or a sequel often beside them.
_WORDS_FOR = {
    **dict.fromkeys(("date", "number"), "words_for_value"),
    "reason": "words_for_reason",
    **dict.fromkeys(("sequel", "feeling"), "words_for_sequel"),
}


class Context:
    """Some sentences against a query. Each array's last axis is theirs, and the one before it is
    the words'.

    `around` has the matches with the sentences before and after, and with each itself midmost:
    those it has `held`. `faded` is the best of them, for less at each step away, and `so_far` the
    best that is not later. `counts` are the documents'. `shares` are the words' of the query.
    """

    _PER_SENTENCE = ("sentences", "places", "around", "held", "faded", "_near", "so_far", "counts")

    def __init__(self, asked: Asked, wording: Wording, first: FirstPass, sentences: Ints) -> None:
        self.asked, self.wording, self.first, self.sentences = asked, wording, first, sentences
        self.tables, words = first.tables, wording.words
        # The distinct documents, and each sentence's place among them.
        self.documents, self.places = numbered(self.tables.rows[sentences])
        idf = self.idf(np.array([word.uses for word in words]))
        self.whole_idf, self.shares = idf.sum(), (idf / idf.sum()).astype(np.float32)
        self.vectors = np.array([word.vector for word in words])
        self.centre = self.tables.portraits.centred(self.shares @ self.vectors)
        self.names = np.array([word.is_name for word in words])
        self.nouns = self.shares * [word.part in ("NOUN", "PROPN") for word in words]
        lemmas, conjunctions = wording.lemmas, asked.lemmas["conjunctions"]
        cut = next((i for i in range(2, len(lemmas)) if lemmas[i] in conjunctions), len(lemmas))
        main = set(wording.places[:cut].tolist())
        self._clause = self.shares * [place not in main for place in range(len(words))]
        self.around = around = self._surroundings()
        self.held, self.faded, fading = around[AROUND], (around * _SLOWLY).max(0), around * _QUICKLY
        self._near, self.so_far = fading.max(axis=0), fading[: AROUND + 1].max(axis=0)
        counts = first.documents.at(self.documents)
        self.counts = counts[:, self.places]
        of_source = self._of_source(counts)
        self.features = self._of_surroundings() | {n: v[self.places] for n, v in of_source.items()}

    def take(self, chosen: Ints) -> "Context":
        """That of the sentences in these places."""
        part = copy(self)
        vars(part).update({name: getattr(self, name)[..., chosen] for name in self._PER_SENTENCE})
        part.features = {name: values[chosen] for name, values in self.features.items()}
        return part

    def idf(self, counts: Vector) -> Vector:
        return np.log1p((len(self.tables.rows) + 1) / (counts + 1))

    def of_words(self, soft: Matrix, cosines: Matrix) -> dict[str, Vector]:
        """The features that rest on how nearly each sentence has each word, which `held` roughly
        tells and its tokens tell better.
        """
        shares = self.shares
        # Words that the likeliest sentences all have do not tell them apart.
        telling = shares * (1 - self.held @ softmax(6 * shares @ (soft + self._near)))
        found = {
            # A mean of logarithms is a soft AND.
            "all_words": np.log(0.25 + np.maximum(soft, 0.8 * self.so_far)).sum(0) / len(shares),
            "all_rare_words": shares @ np.log(0.15 + np.maximum(soft, 0.8 * self.faded)),
            "telling_cosines": telling @ cosines,
            "telling_words": telling @ self.so_far,
            "clause_here": self._clause @ soft,
        }
        if name := _WORDS_FOR.get(self.asked.kind):
            found[name] = shares @ soft
        return found

    def _surroundings(self) -> Matrix:
        sentences, table, bounds = self.sentences, self.first.sentences, self.tables.first_sentences
        rows, earliest = self.documents[self.places], sentences - AROUND
        cells, places = table.within(
            np.maximum(earliest, bounds[rows]), np.minimum(sentences + AROUND + 1, bounds[rows + 1])
        )
        found = np.zeros((2 * AROUND + 1, len(table.offsets) * len(sentences)), np.float32)
        steps = table.keys[places] - (table.offsets + earliest).ravel()[cells]
        found[steps, cells] = table.values[places]
        return found.reshape(len(found), -1, len(sentences))

    def _of_surroundings(self) -> dict[str, Vector]:
        """What the sentences around it add, as where a pronoun stands for a word."""
        shares, around, held = self.shares, self.around, self.held
        bounds = self.tables.index.sentence_bounds
        lengths = bounds[self.sentences + 1] - bounds[self.sentences]
        return {
            "names": (shares * self.names) @ held,
            "runaway": np.log(np.maximum(lengths / _RUNAWAY, 1)),
            "exact_around": shares @ ((around == 1) * _SLOWLY).max(axis=0),
            "first_here": shares @ (held * (1 - around[:AROUND].max(axis=0))),
            "nouns_before": self.nouns @ (self.so_far - held),
            "after": shares @ (around[AROUND + 1] * (1 - held)),
            "clause_before": self._clause @ around[AROUND - 1],
        }

    def _of_source(self, counts: Matrix) -> dict[str, Vector]:
        """How well each document fits. A long one counts as a part of it would."""
        first, shares, rows = self.first, self.shares, self.documents
        lengths, present = np.maximum(self.tables.index.words[rows], _SHORT), np.minimum(counts, 1)
        counts = np.maximum(present, counts * np.minimum(_LONG / lengths, 1))
        found = {
            "document_words": shares @ np.log1p(counts),
            "document_names": (shares * self.names) @ present,
            "document_phrases": first.phrases(rows),
            "document_length": np.log(np.minimum(lengths, _LONG) / _LONG),
            "document_centre": self._nearness(),
            "feedback": (feedback := self._feedback()) * np.log(len(shares)),
        }
        if not self.asked.kind:
            title = shares @ first.sentences.at(self.tables.first_sentences[rows])
            found |= {"topic_feedback": feedback, "topic_opening": title}
        return found

    @cached_property
    def portraits(self) -> Rows | None:
        """Those of the `documents`."""
        portraits = self.tables.portraits
        return portraits.stored.take(self.documents) if portraits.documents else None

    def _nearness(self) -> Vector:
        """Of each document to the query among the word vectors."""
        if not self.portraits:
            return np.zeros(len(self.documents))
        return self.tables.portraits.centres[self.documents] @ self.centre

    def _feedback(self) -> Vector:
        """Pseudo-relevance feedback: how like the other first documents each one's is."""
        if not (portraits := self.portraits):
            return np.zeros(len(self.documents))
        first = (-self.first.bm25[self.documents]).argsort(kind="stable")[: len(_TRUST)]
        bounds, own = portraits.bounds, np.zeros(len(portraits))
        sums = np.zeros(self.tables.portraits.own_size, np.float32)
        for place, trust in zip(first.tolist(), _TRUST.tolist()):
            weights = portraits.weights[held := slice(bounds[place], bounds[place + 1])]
            sums[portraits.terms[held]] += trust * weights
            own[place] = trust * (weights @ weights)
        products = np.append(sums.take(portraits.terms) * portraits.weights, np.float32(0))
        return np.add.reduceat(products, bounds[:-1]) * (bounds[1:] > bounds[:-1]) - own
