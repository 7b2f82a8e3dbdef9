"""The lexicon: a corpus's terms, the spellings of each, and the corpus as a stream of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from textmine.api import BASE, Artifact, Corpus, builder
from textmine.artifacts import Lexicon
from textmine.artifacts.vectors import Vectors
from textmine.toolkit.aliases import acronyms, is_acronym
from textmine.toolkit.arrays import Ints, Mask, bounds_of, commonest, encode
from textmine.toolkit.incremental import by_count
from textmine.toolkit.rules import is_word
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.terms import NAMES, is_stop_word, without_overlaps
from textmine.toolkit.vocabulary import TWIN, Vocabulary

from .names import entity_terms
from .twins import twins_in_corpus

_DWARFED = 10


@builder(
    provides="lexicon",
    requires=("tokens", "terms", "network", BASE),
    prepare=partial(import_module, "gensim.models.phrases"),
)
def lexicon(corpus: Corpus, *, phrase_count: int = 3, phrase_score: float = 0.45) -> Artifact:
    """Count the terms, and join the pairs that NPMI scores as phrases."""
    addition = corpus.addition()
    if addition and (past := corpus.previous("lexicon")):
        return _grown(past, addition)
    return _counted(corpus, partial(_are_phrases, least=phrase_count, threshold=phrase_score))


def _grown(past: Artifact, addition: Corpus) -> Artifact:
    """The added documents join the old terms where they can, and learn no phrases of their own.

    `since` is how many documents the past had, and `whole` its documents and words at the last
    whole build.
    """
    old, base = Vocabulary(past), addition.space().base

    def known(_: Ints, phrases: Ints, opens: Mask, keys: Sequence[str]) -> Mask:
        return np.isin(phrases, [p for p in set(phrases[opens]) if old.term(keys[p]) is not None])

    part = _counted(addition, known, past)
    local, rows = Vocabulary(part), []
    terms: list[str] = []
    kinds = []
    for term, kind in zip(local.terms, part["kinds"].tolist()):
        row = old.term(key := fold(term))
        if row is None and (kind in (*NAMES, "PROPN") or base.term(key) is None):
            row = old.form(key)
        if key in part["twins"] and (row := old.spelt(term)) is not None:
            row = row if old.terms[row].islower() == term.islower() else None
        rows.append(len(old) + len(terms) if row is None else row)
        if row is None:
            terms.append(term)
            kinds.append(kind)
    stream = np.array(rows, np.int32)[part["stream"]]
    counts = np.bincount(stream, minlength=len(old) + len(terms))
    counts[: len(old)] += past["counts"]
    order, now, was = by_count(counts, len(old))
    forms = {key: rows[row] for key, row in local.forms() if old.term(key) is None}
    words = past["summary"]["words"] + part["summary"]["words"]
    every_kind = np.concatenate([past["kinds"], np.array(kinds, "U")])[order]
    since = len(past["bounds"]) - 1
    return {
        **old.extended(terms, forms, order, counts / max(words, 1)),
        "counts": counts[order],
        "kinds": every_kind,
        "stream": now[np.r_[past["stream"], stream]],
        "bounds": np.r_[past["bounds"], part["bounds"][1:] + len(past["stream"])],
        "was": was,
        "since": since,
        "whole": past.get("whole", [since, past["summary"]["words"]]),
        "summary": _summary(words, every_kind),
    }


def _summary(words: int, kinds: NDArray[np.str_]) -> dict[str, int]:
    names, phrases = int(np.isin(kinds, NAMES).sum()), int((kinds == "PHRASE").sum())
    return {"words": words, "terms": len(kinds), "names": names, "phrases": phrases}


def _counted(
    corpus: Corpus,
    are_phrases: Callable[[Ints, Ints, Mask, Sequence[str]], Mask],
    past: Artifact | None = None,
) -> Artifact:
    (spellings, spelt, bounds), (kind_names, kinds, _), leads = entity_terms(corpus)
    form_names, forms, _ = corpus.column("terms", "form")
    phrase_names, phrases, _ = corpus.column("terms", "phrase")
    stop_words, base = corpus.language.stop_words, corpus.space().base
    dropped = {term for term, lead in leads.items() if lead is None}
    counted = [not (term in dropped or is_stop_word(term, stop_words, base)) for term in spellings]
    kept = np.array(counted, bool)[spelt]
    folded = [*map(fold, spellings)]
    twins = twins_in_corpus(base, spellings, folded, spelt, kind_names, kinds, Lexicon(past or {}))

    # Phrases join the terms' spellings, so that a phrase and a name spelt alike are one term.
    keys, key_of = encode(
        [
            *map(partial(_key, twins), spellings, folded),
            *(fold(text or "") for text in phrase_names),
        ]
    )
    terms, phrases = key_of[spelt], phrases + len(spellings)
    opens = np.array([*(False for _ in spellings), *map(bool, phrase_names)], bool)[phrases] & kept
    opens[:-1] &= kept[1:]
    opens &= are_phrases(terms, key_of[phrases], opens, keys)
    first = np.array(without_overlaps(np.flatnonzero(opens).tolist()), np.int64)
    pairs, paired = encode(zip(forms[first].tolist(), forms[first + 1].tolist()))
    spelt[first], forms[first], kinds[first] = (
        phrases[first],
        paired + len(form_names),
        len(kind_names),
    )
    kept[first + 1] = False
    spellings = [*spellings, *phrase_names]
    form_names = [*form_names, *(f"{form_names[a]} {form_names[b]}" for a, b in pairs)]
    kind_names = [*kind_names, "PHRASE"]

    spelt, forms, kinds = spelt[kept], forms[kept], kinds[kept]
    bounds = bounds_of(kept)[bounds]
    terms = key_of[spelt]
    form_keys, form_key_of = encode([_key(twins, form, fold(form)) for form in form_names])
    forms = form_key_of[forms]
    kind_of = [kind_names[kind] for kind in commonest(terms, kinds, len(keys)).tolist()]
    spelling_of = commonest(terms, spelt, len(keys), np.array([*map(_credit, spellings)]))
    written = [spellings[spelling] if spelling >= 0 else "" for spelling in spelling_of.tolist()]
    joined = _joined(leads, keys, twins, written, kind_of)
    same = _merges(base, keys, written, kind_of, terms, form_keys, forms, joined)
    counts = np.bincount(same[terms], minlength=len(keys))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    row_of = np.full(len(keys), -1, np.int32)
    row_of[order] = np.arange(len(order))
    row_of = row_of[same]
    stream = row_of[terms]

    leads_to = dict(zip(form_keys, commonest(forms, stream, len(form_keys)).tolist()))
    leads_to.update((key, row) for key, row in zip(keys, row_of.tolist()) if key not in leads_to)
    leads_to.update((keys[place], int(row_of[place])) for place in joined)
    leads_to = {key: row for key, row in leads_to.items() if row >= 0}
    for key in twins:  # A name with no twin here answers to any case.
        if (row := leads_to.get(key + TWIN)) is not None and leads_to.setdefault(key, row) == row:
            del leads_to[key + TWIN]
    words = _count_words(corpus)
    kinds_by_row = np.array([kind_of[key] for key in order.tolist()], "U")
    return {
        **Vocabulary.pack(
            [
                twins[keys[key].removesuffix(TWIN)]
                if keys[key].endswith(TWIN)
                else _spelling(base, written[key], kind_of[key], counts[key], twins)
                for key in order.tolist()
            ],
            counts[order] / max(words, 1),
            leads_to,
        ),
        "counts": counts[order],
        "kinds": kinds_by_row,
        "stream": stream,
        "bounds": bounds,
        "summary": _summary(words, kinds_by_row),
        **({"twins": twins} if past else {}),
    }


def _key(twins: Mapping[str, str], text: str, key: str) -> str:
    """The folded text, which for a name is apart from that of its twin."""
    return key + TWIN if key in twins and has_capitals_of(text, twins[key]) else key


def _are_phrases(
    terms: Ints, phrases: Ints, opens: Mask, keys: Sequence[str], least: int, threshold: float
) -> Mask:
    """Where a noun group's two terms stand together more than chance explains, by NPMI."""
    from gensim.models.phrases import Phrases

    places = np.flatnonzero(opens)
    groups, example, together = np.unique(phrases[places], return_index=True, return_counts=True)
    often = together >= least
    starts = places[example[often]]
    names = [f"{a}_{b}" for a, b in zip(terms[starts].tolist(), terms[starts + 1].tolist())]
    # The counts are made here, from arrays; gensim's own pass would keep every bigram as a string.
    model = Phrases(min_count=least, threshold=threshold, scoring="npmi")
    model.corpus_word_count = len(terms) + 1
    model.vocab = {str(term): n for term, n in enumerate(np.bincount(terms).tolist()) if n}
    model.vocab.update(zip(names, together[often].tolist()))
    found = model.export_phrases()
    accepted = np.zeros(len(keys), bool)
    accepted[groups[often]] = [name in found for name in names]
    return accepted[phrases]


def _credit(spelling: str | None) -> float:
    """Headlines and datelines give words capitals that they do not own."""
    if not spelling or spelling.islower():
        return 3.0
    return 0.02 if spelling.isupper() and len(spelling) > 4 else 1.0


def _spelling(base: Vectors, seen: str, kind: str, count: int, twins: Mapping[str, str]) -> str:
    """The corpus's spelling, unless it rests on a headline or two and the base has another."""
    if not seen.islower() and fold(seen) in twins:
        return seen.lower()
    doubtful = (count < 5 and kind not in NAMES) or _credit(seen) < 1
    row = base.headword(seen) if doubtful and not seen.islower() else None
    return seen if row is None else base.terms[row]


def _joined(
    leads: Mapping[str, str | None],
    keys: Sequence[str],
    twins: Mapping[str, str],
    written: list[str],
    kinds: list[str],
) -> dict[int, int]:
    """For each term that is a name, that of its entity, which is given its spelling."""
    places, joined = {key: place for place, key in enumerate(keys)}, {}
    for name, lead in leads.items():
        place = places[_key(twins, name, fold(name))]
        # "Bill" may be somebody, but most of the term's uses are of the word.
        if lead and kinds[place] in (*NAMES, "PROPN"):
            joined[place] = head = places[_key(twins, lead, fold(lead))]
            if not written[head]:
                written[head], kinds[head] = lead, kinds[place]
    return joined


def _merges(
    base: Vocabulary,
    keys: Sequence[str],
    written: Sequence[str],
    kinds: Sequence[str],
    terms: Ints,
    form_keys: Sequence[str],
    forms: Ints,
    joined: Mapping[int, int],
) -> Ints:
    """For each term, the one that it counts as: itself, or one that it is merely a spelling of."""
    counts = np.bincount(terms, minlength=len(keys))
    places = {key: place for place, key in enumerate(keys) if counts[place]}
    usual = dict(zip(form_keys, commonest(forms, terms, len(form_keys)).tolist()))
    same = np.arange(len(keys), dtype=np.int32)
    for key, place in places.items():
        other, named = usual.get(key, place), kinds[place] in (*NAMES, "PROPN")
        if place in joined:
            same[place] = joined[place]
        elif named and other != place:
            # A bare surname that mostly stands for one person, or a common word taken for a name.
            word = key.removesuffix(TWIN)
            short = keys[other].endswith(f" {word}") or word in acronyms(written[other])
            if (short and kinds[place] == "PROPN") or counts[other] > _DWARFED * counts[place]:
                same[place] = other
        elif kinds[place] not in NAMES and base.term(key) is None:
            # A misspelling, or "Stocks" in a headline.
            row = base.form(key)
            other = place if row is None else places.get(fold(base.terms[row]), place)
            # But not "AIDS", nor "Windows" in a corpus that has few windows.
            apart = is_acronym(written[place]) and _credit(written[place]) == 1
            apart = named and (apart or counts[place] > _DWARFED * counts[other])
            if not apart and (named or counts[other] > _DWARFED * counts[place]):
                same[place] = other
    return np.where(same[same] == same, same, np.arange(len(keys)))


def _count_words(corpus: Corpus) -> int:
    return sum(n for form, n in corpus.counts("tokens", "form").items() if is_word(form))
