"""The stage that says how each term stands in its sentence: after what, and whether negated."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from textmine.api import Document, Language, Layer, annotator
from textmine.toolkit.arrays import Ints
from textmine.toolkit.joined import Joined
from textmine.toolkit.spelling import fold

_AFTER = np.array(["gap", "term", "stop"], object)
_NEGATABLE = ("NOUN", "VERB", "ADJ", "ADV")
# A noun that stands more tokens than this from its negator is not what is denied.
_NOUN_REACH = 3


@annotator(provides="spacing", requires=("terms", "sentences"))
def spacing(documents: Sequence[Document], language: Language) -> Sequence[Layer]:
    """Say what each term comes `after`: a sentence's "stop", a "term", or a "gap".

    `negation` spells a negated term, with the next one if it opens a phrase: "not good".
    """
    joined = Joined.of(documents)
    tokens, terms = joined.layers["tokens"], joined.whole["terms"]
    sentences = np.searchsorted(joined.whole["sentences"].start, terms.start, "right")
    touching = terms.start - np.roll(terms.end, 1) < 2
    after = _AFTER[np.where(np.diff(sentences, prepend=-1), 2, touching)].tolist()
    negation: list[str | None] = [None] * len(terms)
    governors = language.negation.governors_in(tokens)
    for row, spelling in _negations(joined.whole, language, governors):
        negation[row] = spelling
    return joined.split(Layer(terms.start, terms.end, after=after, negation=negation))


def _negations(
    document: Document, language: Language, governors: Ints
) -> Iterator[tuple[int, str]]:
    """In each scope, the term nearest to the negator. An adverb passes it on: "not really good"."""
    tokens, terms, sentences = document["tokens"], document["terms"], document["sentences"]
    lemmas, kinds, phrases = terms["term"], terms["kind"], terms["phrase"]
    places = np.searchsorted(tokens.start, terms.start)
    rows = np.flatnonzero(governors[places] >= 0)
    negators = governors[places[rows]]
    own, theirs = sentences.start.searchsorted(tokens.start[[places[rows], negators]], "right")
    governed = zip(rows[own == theirs].tolist(), negators[own == theirs].tolist())
    for (negator, before), scope in groupby(governed, lambda at: (at[1], places[at[0]] < at[1])):
        words = [row for row, _ in scope if fold(lemmas[row]) not in language.stop_words]
        words = words[::-1] if before else words
        head = next((row for row in words if kinds[row] != "ADV"), words[0] if words else None)
        if head is None or kinds[head] not in _NEGATABLE:
            continue
        head -= head - 1 in words and bool(phrases[head - 1])
        last = head + bool(phrases[head])
        if kinds[last] != "NOUN":
            yield head, f"{language.negation.negators[0]} {phrases[head] or lemmas[head]}".lower()
        elif before:
            spelt = terms["form"][head : last + 1]
            yield head, " ".join([language.negation.postposed[0], *spelt]).lower()
        elif places[head] - negator <= _NOUN_REACH:
            spelt = [*tokens["form"][negator : places[last] + 1]]
            spelt[0] = spelt[0] if spelt[0].isalpha() else document["morphology"]["lemma"][negator]
            yield head, " ".join(spelt).lower()
