"""Which of two nouns a shared form is, by the words around it: "у банка" is seldom of a jar."""

from collections.abc import Sequence

import numpy as np

from textmine.toolkit.arrays import Matrix, Vector, unit
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

from .model import vocabulary
from .morphology import Word, analyse, guesses, lemma_of, merits, parses, times_used

_WINDOW = 25
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "VERB"})
# What a cosine with the context is worth in `merits`, and the most that it can make up for.
_CONTEXT, _REACH = 15.0, 4.5
# A form that is less like a noun than this is used as another.
_OTHER_WORD = 0.3
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")


def in_context(forms: Sequence[str], tags: Sequence[str]) -> list[Word]:
    """The readings of a text's tagged forms."""
    tagged = list(zip(forms, tags))
    words = list(map(analyse, tagged))
    for place, rivals in enumerate(map(_rivals, tagged)):
        if rivals:
            readings, scores, vectors = rivals
            own = {word.lemma for word in readings}
            around = range(max(place - _WINDOW, 0), min(place + _WINDOW + 1, len(words)))
            context = [
                forms[near]
                for near in around
                if words[near].pos in _CONTENT
                and not (_rivals(tagged[near]) and words[near].lemma in own)
            ]
            fits = vectors @ _direction(context)
            words[place] = readings[int(np.argmax(scores + _CONTEXT * fits))]
    return words


@memoize
def _rivals(tagged: tuple[str, str]) -> tuple[list[Word], Vector, Matrix] | None:
    """The common nouns that a form may be, if several: with their merits and their vectors."""
    usual = analyse(tagged)
    if usual.pos != "NOUN" or not usual.parse or len(readings := parses(tagged[0].lower())) < 2:
        return None
    ranked = sorted(zip(merits(*tagged), readings), key=lambda pair: -pair[0])
    found: dict[str, tuple[Word, float]] = {}
    for merit, parse in ranked:
        if merit > ranked[0][0] - _REACH and parse.tag.POS == "NOUN" and parse.is_known:
            found.setdefault(fold(lemma_of(parse)), (Word(lemma_of(parse), "NOUN", parse), merit))
    if len(found) < 2 or fold(usual.lemma) not in found:
        return None
    vectors = {key: _direction(_telling(word)) for key, (word, _) in found.items()}
    if not vectors[own := fold(usual.lemma)].any():
        # The shelf shares all its common forms with "полк", but "полках" is not used like that.
        others = unit(np.sum([*vectors.values()], axis=0))
        unlike = [form for form in _forms(usual) if _direction([form]) @ others < _OTHER_WORD]
        vectors[own] = _direction(unlike)
    known = [(*found[key], vector) for key, vector in vectors.items() if vector.any()]
    if len(known) < 2 or not vectors[own].any():
        return None
    words, scores, directions = zip(*known)
    return list(words), np.array(scores), np.array(directions)


def _forms(word: Word) -> list[str]:
    made = (word.parse.inflect({case, number}) for case in _CASES for number in ("sing", "plur"))
    return sorted({form.word for form in made if form and times_used(form.word)})


def _telling(word: Word) -> list[str]:
    """The forms in use that no other word has."""
    return [form for form in _forms(word) if guesses(form) == [word.lemma]]


def _direction(forms: Sequence[str]) -> Vector:
    return unit(unit(vocabulary().vectors(forms)).sum(axis=0))
