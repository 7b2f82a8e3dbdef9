"""The `frequent` command: the frequency list."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.artifacts.space import LONGEST_TERM
from textmine.toolkit.arrays import Ints, Mask, top_k
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES, is_stop_word

from .kinds import SIGNS, Kind, kind_test
from .scope import CONTENT, NameType, Pos, kind_of, tokens_of, totals

# A spelling with so many times more mentions than uses of its own stands for another word.
_SLACK, _NEARLY_ALL = 2, 0.8
_SEARCHES_KEPT, _MOST_NAMES = 2000, 5000

# A term, its mentions, and the documents that have them.
Counted = tuple[str, int, int]


@dataclass(frozen=True)
class Frequency:
    term: str
    count: int
    documents: int
    per_million: float


@dataclass(frozen=True)
class FrequencyList(Result):
    """The commonest `words` of so many `documents`, which have `size` running words."""

    answers_in = "words"
    words: list[Frequency]
    documents: int
    size: int

    def view(self) -> Iterator[View]:
        rows = [(Ref.to_term(w.term), w.count, w.documents, w.per_million) for w in self.words]
        headers = ["term", "count", "documents", "per million"]
        yield Table(rows, headers) if rows else Say("there are no such words")


@command(section="Counting", says=Path(__file__).parent, reads="workspace")
def frequent(
    workspace: Workspace,
    selection: Selection,
    *,
    pos: Pos = None,
    type: NameType = None,
    kind: Annotated[Kind | None, "Only names of one kind, told by their vectors."] = None,
    function_words: Annotated[bool, 'List words such as "the" and "say" too.'] = False,
    top: Top = 10,
) -> FrequencyList:
    """List the commonest words, names and phrases, with their counts and rates.

    The counts are those of `count`. With --pos they are of the uses that were tagged so.
    """
    built, languages = workspace.built, selection.languages
    tag = kind_of([*map(built.index, languages)], pos, type)
    if kind and (tag or function_words):
        raise UsageError("--kind takes no --pos, --type or --function-words", "give one of them")
    if type and function_words:
        raise UsageError("no name is a function word", "leave out --type or --function-words")
    every = function_words or tag not in (None, *CONTENT, *NAMES)
    chosen = {lang: selection.mask(lang) for lang in languages}
    stopped = {
        lang: frozenset() if every else workspace.language(lang).stop_words for lang in chosen
    }
    search = partial(_mentions, built, chosen)
    if kind:
        names = heapq.merge(*(_of_kind(built, lang, chosen[lang], kind) for lang in languages))
        found = _whole(_searched(names, search, frozenset(), 2 * top))
    elif tag and pos:
        found = [
            counted
            for lang in languages
            for counted in _tagged(built, lang, chosen[lang], tag, stopped[lang], top)
        ]
    else:
        candidates = [_terms(built, lang, chosen[lang], tag) for lang in languages]
        if not tag:
            candidates += [_lemmas(built, c, chosen[c], stopped[c], every) for c in languages]
        found = _searched(
            heapq.merge(*candidates), search, frozenset().union(*stopped.values()), top
        )
    found.sort(key=lambda counted: (-counted[1], counted[0]))
    size = sum(int(built.index(lang).words[chosen[lang]].sum()) for lang in languages)
    words = [Frequency(*counted, 1e6 * counted[1] / max(size, 1)) for counted in found[:top]]
    return FrequencyList(words, len(selection), size)


def _searched(
    candidates: Iterator[tuple[int, str]],
    search: Callable[[str], Counted],
    stop_words: frozenset[str],
    top: int,
) -> list[Counted]:
    """The candidates' mentions, until those that are left are too rare to be among the top."""
    found: dict[Counted, Counted] = {}
    tried = set(stop_words)
    best: list[int] = []
    for negated, text in candidates:
        if len(best) == top and -negated * _SLACK < best[0]:
            break
        if text in tried or len(text) > LONGEST_TERM or any(m in text for m in ("*", "…", "...")):
            continue
        term, count, documents = search(text)
        if term != text:  # "saw" leads to "see", which is counted as it would be if asked for.
            _, count, documents = search(term)
        # Capitals make a second word only where they change its mentions.
        same = fold(term), count, documents
        if term not in tried and same not in found and 0 < count <= -negated * _SLACK:
            found[same] = term, count, documents
            (heapq.heappushpop if len(best) == top else heapq.heappush)(best, count)
        tried |= {text, term}
    return list(found.values())


def _mentions(built: Snapshot, chosen: dict[str, Mask], text: str) -> Counted:
    def search(lang: str, text: str) -> tuple[str, Ints, Ints]:
        mentions = built.index(lang).find(text)
        return mentions.term, *np.unique(mentions.documents, return_counts=True)

    # Every group of --by asks for much the same words.
    kept, found = built.keep(_mentions, lambda: lru_cache(_SEARCHES_KEPT)(search)), []
    for lang, mask in chosen.items():
        term, documents, counts = kept(lang, text)
        counts = counts[mask[documents]]
        found.append((term, int(counts.sum()), len(counts)))
    terms, mentions, holders = zip(*found)
    return terms[mentions.index(max(mentions))], sum(mentions), sum(holders)


def _commonest(counts: Ints) -> Iterator[tuple[int, int]]:
    """Each negated count with its row, the highest first. Few are sorted until more are needed."""
    rows, done = np.flatnonzero(counts), 0
    while done < len(rows):
        order = rows[top_k(counts[rows].astype(float), 8 * done + 512)]
        yield from zip((-counts[order[done:]]).tolist(), order[done:].tolist())
        done = len(order)


def _terms(built: Snapshot, lang: str, chosen: Mask, kind: str | None) -> Iterator[tuple[int, str]]:
    index, lexicon = built.index(lang), built.lexicon(lang)
    counts = totals(index.by_term, chosen)
    if kind:
        # "Gazprom" is also mentioned in "Gazprom Neft".
        rows, words = (
            np.flatnonzero(counts * (lexicon.kinds == kind)),
            totals(index.by_lemma, chosen),
        )
        lemmas = (index.lemma(fold(lexicon.terms[row])) for row in rows.tolist())
        most = np.maximum(counts[rows], [0 if row is None else words[row] for row in lemmas])
        counts = np.bincount(rows, most, len(counts)).astype(np.int64)
    return ((negated, lexicon.terms[row]) for negated, row in _commonest(counts))


def _of_kind(built: Snapshot, lang: str, chosen: Mask, kind: str) -> Iterator[tuple[int, str]]:
    if sign := SIGNS.get(kind):
        index = built.index(lang)
        found = index.find(f"{sign}*", chosen)
        spelt = (index.types[at] for at in map(slice, found.starts.tolist(), found.stops.tolist()))
        counts = Counter("".join(index.forms[n] for n in each.tolist()).lower() for each in spelt)
        return ((-count, text) for text, count in counts.most_common() if text[1:2].isalpha())
    types, is_of_kind = kind_test(built, lang, kind)
    names = heapq.merge(*(_terms(built, lang, chosen, type) for type in types))
    return (name for name in islice(names, _MOST_NAMES) if is_of_kind(name[1]))


def _whole(names: list[Counted]) -> list[Counted]:
    """Without those that are nearly always the end of another, as "York" is."""
    ends = {name.partition(" ")[2]: count for name, count, _ in sorted(names, key=itemgetter(1))}
    return [each for each in names if ends.get(each[0], 0) < _NEARLY_ALL * each[1]]


def _lemmas(
    built: Snapshot, lang: str, chosen: Mask, stop_words: frozenset[str], every: bool
) -> Iterator[tuple[int, str]]:
    """A lemma's count takes in its uses within names and phrases, as its mentions do."""
    index, lexicon = built.index(lang), built.lexicon(lang)
    for negated, row in _commonest(totals(index.by_lemma, chosen)):
        key = fold(index.lemmas[row])
        if (own := lexicon.term(key)) is not None and key not in stop_words:
            yield from ((negated, lexicon.terms[twin]) for twin in lexicon.twins(key) or [own])
        elif every:
            yield negated, index.lemmas[row]


def _tagged(
    built: Snapshot, lang: str, chosen: Mask, part: str, stop_words: frozenset[str], top: int
) -> Iterator[Counted]:
    index = built.index(lang)
    fits = np.array([name == part for name in index.parts], bool)[index.type_parts]
    at = np.flatnonzero((fits & index.type_is_word)[index.types] & tokens_of(index, chosen))
    lemmas = index.type_lemmas[index.types[at]]
    counts = np.bincount(lemmas, minlength=len(index.lemmas))
    pairs = np.sort(index.documents_at(at) * len(counts) + lemmas)
    holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % len(counts))
    listed, least = 0, 0
    for negated, row in _commonest(counts):
        if listed >= top and -negated < least:
            return
        if not is_stop_word(text := index.lemmas[row], stop_words):
            listed, least = listed + 1, -negated
            yield text, least, int(holders[row])
