"""From stock vectors, one for each word form, to base vectors, one for each dictionary word."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector, unit
from textmine.toolkit.isotropy import hubness, whitened
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import StringMap
from textmine.toolkit.vocabulary import Vocabulary

# A typo is a word outside the dictionary, one edit from a far commoner word, and used like it.
_TYPO_RARITY = 30
_TYPO_COSINE = 0.15
# How many word forms keep their stock vectors too, lengths and all.
_RAW_FORMS = 150_000
# The bits of "parts": what the dictionary says that a lemma can be.
NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8


@dataclass(frozen=True)
class WordForms:
    """Stock vectors. `readings` gives each form's possible lemmas, with their likelihoods."""

    forms: Sequence[str]
    vectors: Matrix
    frequency: Vector
    readings: Sequence[Mapping[str, float]]


def lemma_vectors(
    stock: WordForms,
    *,
    in_dictionary: Callable[[str], bool],
    parts: Callable[[str], int],
    offered: Callable[[str, float], bool],
    obscene: Iterable[str],
    roots: Mapping[str, str] | None = None,
    whitening: float = 0.35,
) -> Artifact:
    """Merge forms by lemma, and put first the terms that are fit to be answers.

    `obscene` holds regular expressions for whole folded words. `roots` names the lemmas that are
    also inflections of another, as "building" is of "build". With no `whitening`, the vectors keep
    their directions.
    """
    lemmas, lemma_of, vectors, frequency = _merged(stock)
    keys = [fold(lemma) for lemma in lemmas]
    known = np.array([in_dictionary(lemma) for lemma in lemmas])
    pattern = re.compile("|".join(sorted(obscene)))
    rude = np.array([bool(pattern.fullmatch(key)) for key in keys])
    fit = ~rude & [offered(lemma, share) for lemma, share in zip(lemmas, frequency.tolist())]

    if whitening:
        vectors = whitened(vectors, fit, whitening)
    meant = _typos(lemmas, keys, known, vectors, frequency)
    kept = np.flatnonzero(meant == np.arange(len(lemmas)))
    kept = kept[np.lexsort((-frequency[kept], ~fit[kept]))]
    row = np.zeros(len(lemmas), np.int32)
    row[kept] = np.arange(len(kept))
    row = row[meant]
    rarest_first = np.argsort(stock.frequency, kind="stable").tolist()
    forms = dict(zip(keys, row.tolist()))
    forms.update((fold(stock.forms[form]), int(row[lemma_of[form]])) for form in rarest_first)

    raw = rarest_first[::-1][:_RAW_FORMS]
    answers = vectors[kept[fit[kept]]]
    family = np.arange(len(kept), dtype=np.int32)
    rows = {keys[lemma]: place for place, lemma in enumerate(kept.tolist())}
    for word, root in (roots or {}).items():
        if word in rows and root in rows:
            family[rows[word]] = rows[root]
    return {
        **Vocabulary.pack([lemmas[lemma] for lemma in kept], frequency[kept], forms),
        "vectors": vectors[kept],
        "weight": np.ones(len(answers), np.float32),
        "hubness": hubness(answers, answers),
        "family": family[family],
        "obscene": pattern.pattern,
        "parts": np.array([parts(lemmas[lemma]) for lemma in kept], np.uint8),
        **StringMap.pack(
            "raw", {fold(stock.forms[f]): row for row, f in reversed(list(enumerate(raw)))}
        ),
        "raw.vectors": stock.vectors[raw].astype(np.float16),
        "raw.frequency": stock.frequency[raw].astype(np.float32),
    }


def _merged(stock: WordForms) -> tuple[list[str], Ints, Matrix, Vector]:
    """The lemmas, each form's lemma, and each lemma's vector and frequency."""
    from scipy.sparse import csr_array

    places: dict[str, int] = {}
    spelt: list[str] = []
    table = []
    for form, readings in enumerate(stock.readings):
        for lemma, likelihood in readings.items():
            place = places.setdefault(fold(lemma), len(places))
            table.append((form, place, likelihood))
            spelt.append(lemma)
    forms, lemmas = (np.array(column, np.int32) for column in list(zip(*table))[:2])
    likelihoods = np.array([likelihood for _, _, likelihood in table])
    weights = np.sqrt(stock.frequency[forms])
    vectors = unit(stock.vectors)

    def sums(share: Vector) -> Matrix:
        shares = (weights * share).astype(np.float32)
        return csr_array((shares, (lemmas, forms)), (len(places), len(vectors))) @ vectors

    # A form with several readings goes to the lemma whose unambiguous forms it is used like.
    ambiguous = np.bincount(forms)[forms] > 1
    anchors = unit(sums(~ambiguous * 1.0))
    fit = 0.03 * np.log(likelihoods + 1e-3)
    for chunk in np.array_split(np.flatnonzero(ambiguous), 16):
        fit[chunk] += np.einsum("ij,ij->i", vectors[forms[chunk]], anchors[lemmas[chunk]])
    del anchors
    order = np.lexsort((-fit, forms))
    winners = order[np.unique(forms[order], return_index=True)[1]]
    won = np.zeros(len(forms))
    won[winners] = 1

    used, lemma_of = np.unique(lemmas[winners], return_inverse=True)
    names = [""] * len(used)
    for form in np.argsort(stock.frequency, kind="stable").tolist():
        names[lemma_of[form]] = spelt[winners[form]]
    frequency = np.bincount(lemma_of, stock.frequency).astype(np.float64)
    merged = unit(sums(won)[used])
    return names, lemma_of, merged, frequency


def _typos(
    lemmas: Sequence[str], keys: Sequence[str], known: Ints, vectors: Matrix, frequency: Vector
) -> Ints:
    """For each lemma, the word that was meant: itself, unless it is a common misspelling."""

    def shortened(key: str) -> set[str]:
        return {key, *(key[:cut] + key[cut + 1 :] for cut in range(1, len(key)))}

    common: dict[str, int] = {}
    for lemma in np.argsort(-frequency, kind="stable")[:20_000].tolist():
        if known[lemma]:
            for variant in shortened(keys[lemma]):
                common.setdefault(variant, lemma)
    meant = np.arange(len(keys))
    for lemma in np.flatnonzero(~known).tolist():
        if len(keys[lemma]) < 5 or not lemmas[lemma].islower():
            continue
        near = [common[variant] for variant in shortened(keys[lemma]) if variant in common]
        likely = [
            (cosine, word)
            for word in near
            if frequency[word] > _TYPO_RARITY * frequency[lemma]
            and (cosine := float(vectors[word] @ vectors[lemma])) > _TYPO_COSINE
        ]
        if likely:
            meant[lemma] = max(likely)[1]
    return meant
