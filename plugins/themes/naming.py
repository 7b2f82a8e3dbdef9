"""Naming themes by the phrases that their documents use and the others' do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import chain, count, product
from typing import TYPE_CHECKING

import numpy as np

from textmine.api import Corpus
from textmine.artifacts import Lexicon, Portraits
from textmine.toolkit.arrays import Ints, Vector, commonest, encode, row_ids, top_k
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import is_stop_word

from .vague import vague

if TYPE_CHECKING:
    from .finding import Theme

# How well a kind of term names a theme by itself.
_WORTH = {"NOUN": 1.0, "PLACE": 0.9, "ORG": 0.7, "PROPN": 0.7, "PERSON": 0.5, "VERB": 0.6}
_OTHER_WORTH, _PHRASE_WORTH = 0.3, 2.0
# The corpus's commonest words say less of a theme, and less again outside a phrase.
_COMMONEST, _COMMON_WORTH = 12, 0.55
# A second part is at least this share as telling as a word or a phrase, and no synonym of it.
_SECOND, _SYNONYMS, _JOINT = (0.1, 0.25), 0.6, " / "
# A word gives way to a phrase with it that is this share as telling.
_LONGER = 0.35
# A phrase that about so many documents have counts for half.
_FEW, _CANDIDATES = 4, 30
# Here any form of a verb makes a name with a noun. Elsewhere, only its dictionary form does.
_PARTICIPLES = {"en"}
# Of each theme, documents are read up to about so many distinct terms in all.
_MOST_TERMS = 40_000


@dataclass(frozen=True)
class _Candidate:
    score: float
    text: str
    words: tuple[int, ...]


def names_of(
    corpus: Corpus,
    portraits: Portraits,
    groups: Sequence[Ints],
    beside: Sequence["Theme"] = (),
    former: Sequence[Sequence[str]] = (),
) -> list[str]:
    """A name for each group of rows, unlike those of the others and of the themes `beside`.

    A group keeps the name of its `former` checksums, if the documents still have its words.
    """
    if not groups:
        return []
    lengths = np.diff(portraits.stored.bounds)
    read = [
        rows[:: 1 + int(lengths[rows].sum()) // _MOST_TERMS]
        for rows in (*groups, *(theme.examples for theme in beside))
    ]
    usage = _Usage(corpus.take(np.concatenate(read).tolist()), portraits, [*map(len, read)])
    texts = {checksum(text): text for text in usage.texts} if former else {}
    names = [""] * len(groups)
    for group, sums in enumerate(former):
        if all(map(texts.__contains__, sums)):
            names[group] = _JOINT.join(map(texts.__getitem__, sums))
    for group in (group for group, name in enumerate(names) if not name):
        others = (*names, *(theme.name for theme in beside))
        taken = {fold(part) for name in others for part in (name, *name.split(_JOINT))}
        numbered = (name for number in count(1) if (name := f"theme {number}") not in taken)
        names[group] = usage.name(group, taken) or next(numbered)
    return names


def checksum(text: str) -> str:
    """What a decision keeps of a text, so that it holds no word of a removed document."""
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def checksums_of(name: str) -> list[str]:
    return [*map(checksum, name.split(_JOINT))]


def with_fresh_names(corpus: Corpus, themes: Sequence["Theme"]) -> list["Theme"]:
    """A name that the user did not give is made anew, if it came from documents that have gone."""
    lexicon, found = corpus.lexicon(), list(themes)
    for place, theme in enumerate(themes):
        if not (theme.typed or all(_is_used(lexicon, p) for p in theme.name.split(_JOINT))):
            beside = found[:place] + found[place + 1 :]
            (name,) = names_of(corpus, corpus.portraits(), [theme.examples], beside)
            found[place] = replace(theme, name=name)
    return found


def _is_used(lexicon: Lexicon, text: str) -> bool:
    """Whether it is a term of the corpus, or two that stand side by side there."""

    def rows(words: list[str]) -> set[int]:
        key = " ".join(words)
        return {row for row in (lexicon.term(key), lexicon.form(key)) if row is not None}

    words, stream = fold(text).split(), lexicon.stream
    pairs = (two for n in range(1, len(words)) for two in product(rows(words[:n]), rows(words[n:])))
    return bool(rows(words)) or any(b in stream[1:][stream[:-1] == a] for a, b in pairs)


def keyness(here: Vector, rest: Vector, holding: Ints) -> Vector:
    """From each term's mean weight in a group and outside it, and its documents in the group."""
    floor = 0.05 * here.max() + 1e-12
    lift = np.log((here + floor) / (rest + floor)).clip(0)
    return here**0.75 * lift * (holding >= min(2, holding[lift > 0].max(initial=0)))


class _Usage:
    """The words and two-word phrases of documents that come in groups of these sizes."""

    def __init__(self, corpus: Corpus, portraits: Portraits, sizes: list[int]) -> None:
        self._space, self._sizes = portraits.space, np.array(sizes)
        every, codes, bounds = corpus.column("terms", "term")
        used, self._words = np.unique(codes, return_inverse=True)
        self._terms = [every[code] for code in used.tolist()]
        self._documents = row_ids(bounds).astype(np.int64)
        self._groups = np.arange(len(sizes)).repeat(sizes)
        kinds, of_uses, _ = corpus.column("terms", "kind")
        worth = np.array([_WORTH.get(kind, _OTHER_WORTH) for kind in kinds])
        self._worth = worth[commonest(self._words, of_uses, len(self._terms))]
        stop_words = corpus.language.stop_words
        self._stopped = np.array([is_stop_word(term, stop_words) for term in self._terms], bool)
        self._stopped |= vague(self._terms, corpus.language.code)

        keys, counts = np.unique(self._documents << 32 | self._words, return_counts=True)
        self._holders, self._held = keys >> 32, keys & 0xFFFFFFFF
        weights = np.sqrt(counts) * ~self._stopped[self._held]
        masses = np.bincount(self._holders, weights)
        # Or a few stubs among long texts would name their theme.
        self._shares = weights / masses.clip(max(float(np.median(masses)), 1))[self._holders]
        self._total = np.bincount(self._held, self._shares, len(self._terms))
        holders = np.bincount(self._held, weights > 0).astype(float)
        commonest_words = top_k(holders, _COMMONEST)
        self._commonest = commonest_words[holders[commonest_words] > 10 * _FEW]

        phrases, codes, _ = corpus.column("terms", "phrase")
        forms, spelt, _ = corpus.column("terms", "form")
        starts, ends, _ = corpus.spans("terms")
        verbs, nouns = (np.equal(kinds, kind)[of_uses] for kind in ("VERB", "NOUN"))
        nominal = np.array([*map(bool, phrases)])[codes[:-1]]
        gaps = starts[1:] - ends[:-1]
        verbal = verbs[:-1] & nouns[1:] & (gaps <= len(" the "))
        content = ~self._stopped[self._words]
        self._opens = np.flatnonzero(
            (nominal | verbal) & content[:-1] & content[1:] & ~np.diff(self._documents).astype(bool)
        )
        # "Lost my bag" speaks for "lost bag", if someone has written that.
        self._written = (nominal | (gaps == 1))[self._opens]
        if corpus.language.code not in _PARTICIPLES:
            plain = [forms[spelt[at]].lower() == self._terms[self._words[at]] for at in self._opens]
            self._written &= nominal[self._opens] | np.array(plain, bool)
        self._spellings, self._spelt = encode(
            phrases[codes[at]] or f"{forms[spelt[at]]} {forms[spelt[at + 1]]}".lower()
            for at in self._opens.tolist()
        )

    @property
    def texts(self) -> Iterator[str]:
        """All that a name may be made of."""
        return chain(self._terms, self._spellings)

    def name(self, group: int, taken: set[str]) -> str:
        """The most telling word or phrase that is not taken, and a second that adds to it."""
        marks, holding = self._keyness(group)
        marks[self._commonest] *= _COMMON_WORTH
        scores = marks * self._worth
        scores[self._commonest] *= _COMMON_WORTH
        words = (
            _Candidate(scores[word], self._terms[word], (word,))
            for word in top_k(scores, _CANDIDATES).tolist()
        )
        offered = chain(words, self._phrases(group, marks, holding))
        found = [each for each in offered if each.score > 0 and fold(each.text) not in taken]
        if not found:
            return ""
        first, *rest = sorted(found, key=lambda candidate: -candidate.score)
        if " " not in first.text:
            longer = (each for each in rest if first.words[0] in each.words)
            first = next((each for each in longer if each.score >= _LONGER * first.score), first)
        others = (each for each in rest if each.score >= _SECOND[" " in first.text] * first.score)
        second = next((other for other in others if not self._repeats(first, other)), None)
        return first.text + _JOINT + second.text if second else first.text

    def _keyness(self, group: int) -> tuple[Vector, Ints]:
        """Each word's keyness in the group, and how many of its documents have it."""
        own, size = self._groups[self._holders] == group, self._sizes[group]
        mass = np.bincount(self._held[own], self._shares[own], len(self._terms))
        holding = np.bincount(self._held[own], minlength=len(self._terms))
        here, rest = mass / size, (self._total - mass) / max(self._sizes.sum() - size, 1)
        return keyness(here, rest, holding), holding

    def _phrases(self, group: int, marks: Vector, holding: Ints) -> Iterator[_Candidate]:
        own = self._groups[self._documents[self._opens]] == group
        opens = self._opens[own]
        keys = self._words[opens].astype(np.int64) << 32 | self._words[opens + 1]
        pairs, which = np.unique(keys, return_inverse=True)
        holders = np.bincount(np.unique(which << 32 | self._documents[opens]) >> 32)
        words = np.c_[pairs >> 32, pairs & 0xFFFFFFFF]
        # A phrase stands for its words as far as their documents have it.
        scores = (marks[words] * (holders[:, None] / holding[words]) ** 0.3).sum(axis=1)
        scores *= _PHRASE_WORTH * self._worth[words].max(axis=1)
        written = self._written[own]
        spellings = commonest(which[written], self._spelt[own][written], len(pairs))
        scores *= (holders - 1) / (holders + _FEW) * (spellings >= 0)
        for pair in top_k(scores, _CANDIDATES).tolist():
            yield _Candidate(scores[pair], self._spellings[spellings[pair]], (*words[pair],))

    def _repeats(self, first: _Candidate, other: _Candidate) -> bool:
        one, two = ([fold(self._terms[word]) for word in c.words] for c in (first, other))
        if {*" ".join(one).split()} & {*" ".join(two).split()}:
            return True
        known = ([*filter(None, map(self._space.exact, words))] for words in (one, two))
        ours, theirs = known
        return any(a.vector @ b.vector > _SYNONYMS for a in ours for b in theirs)
