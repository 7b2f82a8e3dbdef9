"""Deciding a corpus's terms from the counts of their uses."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from textmine.api import Artifact, Corpus
from textmine.artifacts import Lexicon
from textmine.artifacts.vectors import Vectors
from textmine.toolkit.aliases import acronyms, is_acronym
from textmine.toolkit.arrays import Ints, Mask, bounds_of, commonest, encode, summed
from textmine.toolkit.numbering import Numbering, compacted
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.terms import NAMES, is_stop_word
from textmine.toolkit.vocabulary import TWIN, Vocabulary

from .names import entity_terms
from .phrases import Phrases, joined_phrases
from .twins import twins_in_corpus
from .uses import Uses

_DWARFED = 10


def summary(words: int, kinds: NDArray[np.str_]) -> dict[str, int]:
    names, phrases = int(np.isin(kinds, NAMES).sum()), int((kinds == "PHRASE").sum())
    return {"words": words, "terms": len(kinds), "names": names, "phrases": phrases}


def counted(
    corpus: Corpus, uses: Uses, are_phrases: Callable[[Ints, Mask], Mask], old: Lexicon
) -> tuple[Artifact, dict[str, str]]:
    """The lexicon of these uses, which add to the `old` one, and the twins among them."""
    stop_words, base = corpus.language.stop_words, corpus.space().base
    (spellings, spelt), (kind_names, kinds), leads = entity_terms(uses, corpus.network())
    folded = [*uses.folded_spellings, *map(fold, spellings[len(uses.spellings) :])]
    kept = np.array(
        [
            leads.get(term, term) is not None
            and not (key in stop_words and is_stop_word(term, stop_words, base))
            for term, key in zip(spellings, folded)
        ],
        bool,
    )[spelt]
    twins = twins_in_corpus(base, uses, (spellings, spelt), folded, (kind_names, kinds), old)

    # Phrases join the terms' spellings, so that a phrase and a name spelt alike are one term.
    numbering = Numbering()
    key_of = numbering.codes(_key(twins, *each) for each in zip(spellings, folded))
    phrases = joined_phrases(uses, are_phrases(key_of[spelt], kept), kept)
    phrase_names, phrase_codes = compacted(uses.phrase_names, phrases.names)
    key_of = np.r_[key_of, numbering.codes(map(fold, phrase_names))]
    keys, pairs = numbering.values(), zip(phrases.first.tolist(), phrases.second.tolist())
    form_keys, form_key_of = encode(
        [
            *(_key(twins, *each) for each in zip(uses.form_names, uses.folded_forms)),
            *(f"{uses.folded_forms[a]} {uses.folded_forms[b]}" for a, b in pairs),
        ]
    )
    kept = np.r_[kept, np.ones(len(phrase_codes), bool)] & (phrases.counts > 0)
    spelt = np.r_[spelt, phrase_codes + len(spellings)][kept]
    forms = np.r_[form_key_of[uses.forms], form_key_of[len(uses.form_names) :]][kept]
    kinds = np.r_[kinds, np.full(len(phrase_codes), len(kind_names))][kept]
    spellings, kind_names = [*spellings, *phrase_names], [*kind_names, "PHRASE"]

    terms, times = key_of[spelt], phrases.counts[kept]
    kind_of = [kind_names[k] for k in commonest(terms, kinds, len(keys), times=times).tolist()]
    spelling_of = commonest(terms, spelt, len(keys), np.array([*map(_credit, spellings)]), times)
    written = [spellings[spelling] if spelling >= 0 else "" for spelling in spelling_of.tolist()]
    joined = _joined(leads, keys, twins, written, kind_of)
    usual = dict(zip(form_keys, commonest(forms, terms, len(form_keys), times=times).tolist()))
    same = _merges(base, keys, written, kind_of, summed(terms, times, len(keys)), usual, joined)
    counts = summed(same[terms], times, len(keys))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    row_of = np.full(len(keys), -1, np.int32)
    row_of[order] = np.arange(len(order))
    row_of = row_of[same]
    rows = np.full(len(kept), -1, np.int32)
    rows[kept] = row_of[terms]

    usual_rows = commonest(forms, rows[kept], len(form_keys), times=times)
    leads_to = dict(zip(keys, row_of.tolist())) | dict(zip(form_keys, usual_rows.tolist()))
    leads_to.update((keys[place], int(row_of[place])) for place in joined)
    leads_to = {key: row for key, row in leads_to.items() if row >= 0}
    for key in twins:  # A name with no twin here answers to any case.
        if (row := leads_to.get(key + TWIN)) is not None and leads_to.setdefault(key, row) == row:
            del leads_to[key + TWIN]
    kinds_by_row = np.array([kind_of[key] for key in order.tolist()], "U")
    return {
        **Vocabulary.pack(
            [
                twins[keys[key].removesuffix(TWIN)]
                if keys[key].endswith(TWIN)
                else _spelling(base, written[key], kind_of[key], count, twins)
                for key, count in zip(order.tolist(), counts[order].tolist())
            ],
            counts[order] / max(uses.words, 1),
            leads_to,
        ),
        "counts": counts[order],
        "kinds": kinds_by_row,
        **_stream(corpus, uses, phrases, rows),
        "summary": summary(uses.words, kinds_by_row),
    }, twins


def _stream(corpus: Corpus, uses: Uses, phrases: Phrases, rows: Ints) -> Artifact:
    """`rows` has each type's term, or -1."""
    stream, lengths = corpus.spool(np.int32), [np.zeros(0, np.int64)]
    for types, bounds, (at, joined) in zip(uses.stream.pieces(), uses.bounds, phrases.places):
        terms = rows[types]
        terms[at], terms[at + 1] = rows[joined], -1
        stream.append(terms[terms >= 0])
        lengths.append(np.diff(bounds_of(terms >= 0)[bounds]))
    return {"stream": stream.array(), "bounds": bounds_of(np.concatenate(lengths))}


def _key(twins: Mapping[str, str], text: str, key: str) -> str:
    """The folded text, which for a name is apart from that of its twin."""
    return key + TWIN if key in twins and has_capitals_of(text, twins[key]) else key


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
    uses: Ints,
    usual: Mapping[str, int],
    joined: Mapping[int, int],
) -> Ints:
    """For each term, the one that it counts as: itself, or one that it is merely a spelling of.

    `usual` has the term that each form mostly stands for.
    """
    counts = uses.tolist()
    places = {key: place for place, key in enumerate(keys) if counts[place]}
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
