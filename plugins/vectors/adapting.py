"""From somebody's keys and vectors to a language's base vectors."""

import re
from collections.abc import Sequence

import numpy as np

from textmine.api import Artifact, InputError, Language
from textmine.toolkit.arrays import Matrix, unit
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN, VERB, WordForms, lemma_vectors
from textmine.toolkit.spelling import fold

_TAGGED = re.compile(
    r"(.+)_(NOUN|PROPN|VERB|ADJ|ADV|NUM|INTJ|SYM|X|ADP|AUX|DET|PRON|PART|[CS]?CONJ)"
)
_PARTS = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_SPECIAL = re.compile(r"</?\w+>|\[[A-Z]+\]")
# A form that its supposed lemma is less like than this is another word.
_SAME_WORD = 0.35


def as_base(
    keys: Sequence[str], vectors: Matrix, language: Language, merge: bool, whitening: float = 0
) -> Artifact:
    """One vector a term. Keys are taken to run from the commonest down."""
    rows = [row for row, key in enumerate(keys) if fold(key) and not _SPECIAL.fullmatch(key)]
    rows = np.array(rows, np.intp)[vectors[rows].any(axis=1)].tolist()
    if not rows:
        raise InputError("there is no word with a vector in it", "check the file")
    tagged = [_TAGGED.fullmatch(keys[row]) for row in rows]
    words = [_spelling(keys[row], tag, language) for row, tag in zip(rows, tagged)]
    parts: dict[str, int] = {}
    for word, tag in zip(words, tagged):
        parts[fold(word)] = parts.get(fold(word), 0) | (_PARTS.get(tag[2], 0) if tag else 0)
    vectors = vectors[rows]
    lemmas = _lemmas(words, unit(vectors), language) if merge and not all(tagged) else words
    # Zipf's law stands in for the counts that vector files lack.
    frequency = 0.08 / (np.arange(len(words)) + 10)
    return lemma_vectors(
        WordForms(words, vectors, frequency, [{lemma: 1.0} for lemma in lemmas]),
        in_dictionary=lambda lemma: True,
        parts=lambda lemma: parts.get(fold(lemma), 0),
        offered=lambda lemma, _: (
            fold(lemma) not in language.stop_words and any(map(str.isalnum, lemma))
        ),
        obscene=language.obscene or ["(?!)"],
        whitening=whitening,
    )


def _spelling(key: str, tag: re.Match[str] | None, language: Language) -> str:
    word = " ".join((tag[1] if tag else key).replace("::", " ").replace("_", " ").split()) or key
    return language.script(word.title() if tag and tag[2] == "PROPN" and word.islower() else word)


def _lemmas(words: Sequence[str], vectors: Matrix, language: Language) -> list[str]:
    """A form joins its lemma where the vectors have that too, and agree."""
    rows = {fold(word): row for row, word in reversed(list(enumerate(words)))}
    lemmas = []
    for row, word in enumerate(words):
        guesses = [fold(lemma) for lemma in language.lemmas(fold(word))] if " " not in word else []
        held = [] if fold(word) in guesses else [rows[guess] for guess in guesses if guess in rows]
        alike = (other for other in held if vectors[row] @ vectors[other] > _SAME_WORD)
        lemmas.append(words[next(alike, row)])
    return lemmas
