"""Parting the vectors of nouns that share most of their forms, as "слив" and "слива" do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from textmine.toolkit.arrays import Matrix, unit
from textmine.toolkit.spelling import fold

from .morphology import guesses, lemma_of, parses

# Cosines: of another word, of the same word, and the margin by which a rival takes a headword.
_OTHER_WORD, _SAME_WORD, _CLEARLY_NEARER = 0.3, 0.45, 0.1
# A noun that is used less than this share of another is no rival to it.
_RIVAL = 0.15
_LIKELY = 0.7

Readings = dict[str, float]


def own_parses(lemma: str) -> list[Any]:
    """The dictionary's readings of a word as a headword."""
    return [p for p in parses(lemma.lower()) if p.is_known and fold(lemma_of(p)) == fold(lemma)]


def settled(
    forms: Sequence[str],
    vectors: Matrix,
    readings: Sequence[Readings],
    headwords: Sequence[int],
    written: Mapping[str, float],
) -> list[Readings]:
    """The readings, with one lemma for each of the `headwords`, which are rows of ambiguous forms.

    Such a form is its own lemma, unless it is clearly used as another noun: in the news, "полка"
    is of "полк". The shelf then gets its vector from "полки" and "полках". `written` has more
    forms than the vectors do, and tells the nouns in use from those that only the dictionary has.
    """
    result = list(readings)
    sure: defaultdict[str, list[int]] = defaultdict(list)
    for row, found in enumerate(readings):
        if len(found) == 1:
            sure[next(iter(found))].append(row)
    attested = set(sure)

    @cache
    def is_noun(lemma: str) -> bool:
        """Unlike "часы" or "столовая", it can have forms that no other word has."""
        tags = [parse.tag for parse in own_parses(lemma)] if lemma.islower() else []
        return bool(tags) and all(
            t.POS == "NOUN" and not {"Pltm", "Fixd"} & t.grammemes for t in tags
        )

    @cache
    def usage(lemma: str) -> float:
        """How often its instrumental is written, which tells "сливом" from "сливой"."""
        made = (parse.inflect({"ablt", "sing"}) for parse in own_parses(lemma))
        spelt = {form.word for form in made if form}
        telling = (w for w in spelt if lemma in attested or attested.isdisjoint(guesses(w)))
        return sum(written.get(word, 0) for word in telling) * is_noun(lemma)

    def fit(row: int, rows: Sequence[int]) -> float:
        return float(unit(vectors[row]) @ unit(unit(vectors[list(rows)]).sum(axis=0)))

    def rivals(row: int, lemma: str) -> list[str]:
        others = (word for word in readings[row] if word != lemma and word in sure)
        return [word for word in others if usage(word) > _RIVAL * usage(lemma)]

    # A noun with no form of its own here takes those that may be its, and are unlike a rival's.
    own = {forms[row]: row for row in headwords}
    lacking = {form for form in own if form not in sure and usage(form)}
    for row, found in enumerate(readings):
        lemma = max(found, key=lambda word: (found[word], word in lacking))
        if lemma in lacking and lemma != forms[row] and all(map(is_noun, found)):
            others = rivals(row, lemma)
            unlike = all(fit(row, sure[word]) < _OTHER_WORD for word in others)
            common = all(usage(lemma) > _RIVAL * usage(word) for word in others)
            if others and unlike and (common or found[lemma] > _LIKELY):
                sure[lemma].append(row)
                result[row] = {lemma: 1.0}
    for form, row in own.items():
        result[row] = {form: 1.0}
        if not is_noun(form) or (form not in sure and usage(form)):
            continue
        least = fit(row, sure[form]) + _CLEARLY_NEARER if form in sure else _SAME_WORD
        for word in rivals(row, form):
            # Its headword speaks for a rival too, where this noun has no surer evidence.
            more = [own[word]] if form in lacking and word in own else []
            if (cosine := fit(row, sure[word] + more)) > least:
                least, result[row] = cosine, {word: 1.0}
    return result
