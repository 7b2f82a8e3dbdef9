"""The English base vectors: those of spaCy's large model, merged by lemma."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from textmine.api import Artifact, Language, progress
from textmine.toolkit.arrays import Matrix, unit
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN, VERB, WordForms, lemma_vectors
from textmine.toolkit.twins import with_twins

from .model import dictionary
from .morphology import Dictionary, guesses
from .packages import VECTORS
from .twins import twins_in

_WORD = re.compile(
    r"[^\W\d_]+([-&.][^\W\d_]+)*|(\w\.){2,}|o.clock|[a-z]+\d{1,2}|\d{1,4}[a-z]{0,2}", re.IGNORECASE
)
_PARTS = {"noun": NOUN, "verb": VERB, "adj": ADJECTIVE, "adv": ADVERB}
# Shares of running text from which a word is offered as an answer.
_COMMON_HEADWORD, _COMMON_OTHER = 1.5e-7, 1e-6
# Rarer than this, a word outside the dictionary is more often a slip than a word.
_RAREST_OTHER = 4e-8
# A dictionary word has a capital only if that spelling ranks this many times higher.
_CAPITAL_LEAD = 3


def derive(language: Language) -> Artifact:
    words, folder = dictionary(), VECTORS.fetch()
    stop_words = language.stop_words

    def offered(lemma: str, share: float) -> bool:
        word = lemma.lower()
        common = share > (_COMMON_HEADWORD if word in words else _COMMON_OTHER)
        named = word in words or lemma != word or share > 3 * _COMMON_OTHER
        empty = word in stop_words and word not in words.words["verb"]
        return common and named and len(word) > 1 and word.isalpha() and not empty

    with progress("preparing the English base vectors, once"):
        spellings, stock, frequency, ranks = _stock(folder / "vocab")
        vectors = unit(stock)
        rows = {spelling.lower(): row for row, spelling in enumerate(spellings)}
        readings, roots = [], {}
        for spelling in spellings:
            word = spelling.lower()
            source, merged = _source(word, words, rows, vectors)
            if spelling != word and not (source and spellings[rows[source]] != source):
                # "Windows" is a word of its own, but "Dolphins" are dolphins.
                merged = bool(source and vectors[rows[word]] @ vectors[rows[source]] > 0.6)
            readings.append({spellings[rows[source]] if source and merged else spelling: 1.0})
            if source and not merged:
                roots[word] = source
        # "runnings" goes where "running" does.
        readings = [readings[rows[next(iter(reading)).lower()]] for reading in readings]
        derived = lemma_vectors(
            WordForms(spellings, stock, frequency, readings),
            in_dictionary=lambda lemma: lemma.lower() in words,
            parts=lambda lemma: sum(
                bit for part, bit in _PARTS.items() if lemma.lower() in words.words[part]
            ),
            offered=offered,
            obscene=language.obscene,
            roots=roots,
        )
        derived = with_twins(derived, twins_in(derived, ranks))
    VECTORS.remove()  # Only a copy that was fetched for this is ever removed.
    return derived


def _stock(folder: Path) -> tuple[list[str], Matrix, Matrix, dict[str, int]]:
    """The words that people write, each in its commonest case, with vectors and frequencies.

    The ranks are of every spelling, capitals and all.
    """
    import srsly
    from spacy.strings import hash_string  # type: ignore[attr-defined]
    from wordfreq import get_frequency_dict, word_frequency

    strings = {
        hash_string(text): text for text in json.loads((folder / "strings.json").read_bytes())
    }
    written = get_frequency_dict("en")
    found: dict[str, tuple[str, int, float]] = {}
    # The model lists its keys from the commonest down.
    keys = [
        (strings.get(key, ""), row) for key, row in srsly.read_msgpack(folder / "key2row").items()
    ]
    ranks = {spelling: rank for rank, (spelling, _) in enumerate(keys)}
    for rank, (spelling, row) in enumerate(keys):
        word = spelling.lower()
        if ranks.get(word, len(keys)) < _CAPITAL_LEAD * rank and word in dictionary():
            spelling = word
        if word not in found and _WORD.fullmatch(word):
            # The frequency list splits at hyphens, and so overrates compounds.
            share = written.get(word.rstrip(".")) or min(word_frequency(word, "en") / 1000, 1e-7)
            least = 1e-9 if "-" in word or word in dictionary() else _RAREST_OTHER
            if share > least:
                found[word] = (spelling, row, share)
    spellings, rows, shares = zip(*found.values())
    vectors = np.load(folder / "vectors", mmap_mode="r")[list(rows)]
    return list(spellings), vectors, np.array(shares), ranks


def _source(
    word: str, words: Dictionary, known: Mapping[str, int], vectors: Matrix
) -> tuple[str | None, bool]:
    """The word that this one is an inflection of, and whether it has no sense of its own."""
    listed = [source for part in words.words for source in words.sources(word, part)]
    guessed = [] if listed or word in words else list(guesses(word))
    sources = [source for source in listed or guessed if source in known and source != word]
    if not sources:
        return None, False
    closeness, source = max(
        (vectors[known[word]] @ vectors[known[other]], other) for other in sources
    )
    if word not in words:
        return (source, True) if closeness > (0.1 if listed else 0.5) else (None, False)
    noun = word in words.words["noun"] and not word.endswith(("s", "men"))
    alike = closeness > (0.78 if noun else 0.6) and not words.is_invariable(word)
    return (source, alike) if closeness > 0.4 else (None, False)
