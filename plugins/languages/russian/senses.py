"""Which of two nouns a shared form is, by the words around it: "у банка" is seldom of a jar."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, Vector, unit
from textmine.toolkit.capitals import cased_codes, of_cased
from textmine.toolkit.joined import Joined, taken
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

from .model import vocabulary
from .morphology import (
    Word,
    analyse,
    guesses,
    lemma_of,
    merits,
    parses,
    part_of,
    sure_lemma,
    times_used,
)

_WINDOW = 25
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "VERB"})
# What a cosine with the context is worth in `merits`, and the most that it can make up for.
_CONTEXT, _REACH = 15.0, 4.5
# A form that is less like a noun than this is used as another.
_OTHER_WORD = 0.3
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_meanings: dict[tuple[str, str, str], Vector] = {}


def in_context(documents: Joined, tags: Any, tagged: Ints) -> tuple[list[str], list[str]]:
    """The lemmas and parts of speech of the whole, whose tokens have these of the `tags`."""
    (spellings, spelt), bounds = cased_codes(documents), documents.layers["tokens"].bounds
    usual, kinds = of_cased(documents, sure_lemma, object), _common_parts(tuple(tags))[tagged]
    rest = np.flatnonzero(~usual.astype(bool))
    pairs, codes = np.unique(spelt[rest] * np.int64(len(tags)) + tagged[rest], return_inverse=True)
    distinct = [*zip(*map(taken, (spellings, tags), np.divmod(pairs, len(tags))))]
    words = list(map(analyse, distinct))
    usual[rest] = np.fromiter([word.lemma for word in words], object)[codes]
    kinds[rest] = np.fromiter([word.pos for word in words], object)[codes]
    lemmas, parts = usual.tolist(), kinds.tolist()
    rivals = [word.is_doubtful and _rivals(pair) for word, pair in zip(words, distinct)]
    contested = np.fromiter(map(bool, rivals), bool)[codes]
    places = rest[contested]
    keys = of_cased(documents, vocabulary().key, int)
    texts, doubtful = bounds.searchsorted(places, "right"), set(places.tolist())
    firsts = np.maximum(places - _WINDOW, bounds[texts - 1]).tolist()
    stops = np.minimum(places + _WINDOW + 1, bounds[texts]).tolist()
    for place, code, first, stop in zip(places.tolist(), codes[contested], firsts, stops):
        own, scores, vectors = rivals[code]
        context = [
            near
            for near in range(first, stop)
            if parts[near] in _CONTENT and not (near in doubtful and lemmas[near] in own)
        ]
        direction = vocabulary().direction(keys[context])
        lemmas[place] = own[(scores + _CONTEXT * (vectors @ direction)).argmax()]
    return lemmas, parts


@memoize
def _common_parts(tags: tuple[str, ...]) -> Any:
    """What each tag makes of a word that has no capital."""
    return np.array([part_of(tag.replace("PROPN", "NOUN")) for tag in tags], object)


@memoize
def _rivals(tagged: tuple[str, str]) -> Any:
    """The common nouns that a form may be, if several: their lemmas, merits and vectors."""
    usual = analyse(tagged)
    if usual.pos != "NOUN":
        return None
    readings = parses(tagged[0].lower())
    ranked = sorted(zip(merits(*tagged), readings), key=lambda pair: -pair[0])
    found: dict[str, tuple[Word, float]] = {}
    for merit, parse in ranked:
        if merit > ranked[0][0] - _REACH and parse.tag.POS == "NOUN" and parse.is_known:
            found.setdefault(fold(lemma_of(parse)), (Word(lemma_of(parse), "NOUN", parse), merit))
    if len(found) < 2 or fold(usual.lemma) not in found:
        return None
    vectors = {key: _meaning(word) for key, (word, _) in found.items()}
    if not vectors[own := fold(usual.lemma)].any():
        # The shelf shares all its common forms with "полк", but "полках" is not used like that.
        others = unit(np.sum([*vectors.values()], axis=0))
        unlike = [form for form in _forms(usual) if _direction([form]) @ others < _OTHER_WORD]
        vectors[own] = _direction(unlike)
    known = [(*found[key], vector) for key, vector in vectors.items() if vector.any()]
    if len(known) < 2 or not vectors[own].any():
        return None
    words, scores, directions = zip(*known)
    return [word.lemma for word in words], np.array(scores), np.array(directions)


def _forms(word: Word) -> list[str]:
    made = (word.parse.inflect({case, number}) for case in _CASES for number in ("sing", "plur"))
    return sorted({form.word for form in made if form and times_used(form.word)})


def _meaning(word: Word) -> Vector:
    """The direction of the forms in use that no other word has."""
    key = word.lemma, word.parse.tag.gender, word.parse.tag.animacy
    if key not in _meanings:
        _meanings[key] = _direction([f for f in _forms(word) if guesses(f) == [word.lemma]])
    return _meanings[key]


def _direction(forms: Sequence[str]) -> Vector:
    return vocabulary().direction(vocabulary().keys(forms))
