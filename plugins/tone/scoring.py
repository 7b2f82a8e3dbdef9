"""Scores as sums of valences, with Polanyi and Zaenen's contextual valence shifters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textmine.api import Language, language_data
from textmine.toolkit.arrays import Ints, Mask, Vector, encode, row_ids
from textmine.toolkit.spelling import fold

from .lexicon import FOLDER, NUMBER, SentimentLexicon, sentiment_lexicon
from .tokens import Tokens

SHIFTS: dict[str, float] = language_data(FOLDER / "shifts.toml")
_TOKENS_AT_ONCE = 250_000


@dataclass(frozen=True)
class Cues:
    """The lexicon's entries in some neighbouring documents, whose tokens are numbered from 0.

    Cue i is `entries[i]` at `positions[i]`, and with its negator covers the tokens of `spans[i]`.
    Its weight, `negated` or not, is multiplied by `factors[i]` to give `valences[i]`. It counts for
    `sentences[i]`, and by `shares[i]` for `documents[i]`.
    """

    positions: Ints
    spans: Ints
    entries: Ints
    negated: Mask
    factors: Vector
    valences: Vector
    sentences: Ints
    documents: Ints
    shares: Vector
    sentence_bounds: Ints
    document_bounds: Ints

    def sentence_scores(self) -> Vector:
        lengths = np.diff(self.sentence_bounds)
        return _squashed(np.bincount(self.sentences, self.valences, len(lengths)) / _norm(lengths))

    def document_scores(self) -> Vector:
        shared = self.valences * self.shares
        return _squashed(np.bincount(self.documents, shared, len(self.document_bounds) - 1))


def _norm(lengths: Ints) -> Vector:
    """Evidence adds up as the square root of the length, but a long text is judged by its mean."""
    short, long = SHIFTS["short_text"], SHIFTS["long_text"]
    return np.sqrt(np.clip(lengths, short, long) / short) * np.maximum(lengths / long, 1)


def _squashed(sums: Vector | Ints) -> Vector:
    return np.tanh(sums / SHIFTS["scale"]).astype(np.float32)


class _Text(NamedTuple):
    """Some neighbouring documents. `signs` are the tokens as the rules see them."""

    types: Ints
    signs: Ints
    sentence_bounds: Ints
    document_bounds: Ints
    # Each token's sentence, and each sentence's document.
    sentences: Ints
    documents: Ints


class _Found(NamedTuple):
    """Where entries stand. One that `follows` comes right after the one before it."""

    starts: Ints
    stops: Ints
    entries: Ints
    follows: Mask


class Scorer:
    """Reads each type of token once, and then the tokens as arrays."""

    def __init__(
        self, tokens: Tokens, language: Language, lexicon: SentimentLexicon | None = None
    ) -> None:
        self._tokens, self._negation = tokens, language.negation
        self._lexicon = lexicon = lexicon or sentiment_lexicon(language.code)
        forms = [*map(fold, tokens.forms)]
        keys = {lemma: fold(lemma) for lemma in set(tokens.lemmas)}
        keys.update(
            (lemma, NUMBER)
            for lemma, key in keys.items()
            if key[:1].isdigit() or key in lexicon.numbers
        )
        lemmas = [*map(keys.__getitem__, tokens.lemmas)]
        words = lexicon.trie.words
        self._lemmas = np.array([words.get(key, 0) for key in lemmas], np.int32)
        self._forms = np.array([*map(lexicon.number, forms)], np.int32)
        self._kept = np.array([*map(lexicon.skipped.isdisjoint, zip(forms, lemmas))], bool)
        pairs = map(" ".join, zip(forms, lemmas))
        self._personal = np.array([*map(lexicon.personal.match, pairs)], bool)
        self._reporting = np.array([*map(lexicon.reporting.__contains__, lemmas)], bool)
        self._titled = np.array([*map(str.istitle, tokens.forms)], bool) & ~self._personal
        self._lower = np.array([len(form) > 3 and form.islower() for form in tokens.forms], bool)
        scopes = language.negation, lexicon.irrealis, lexicon.concession
        triggers = lexicon.contrasts.union(*(scope.words for scope in scopes))
        # To the rules, all other words are alike.
        self._signs, self._sign_codes = encode(
            "0" if (key[:1].isalnum() or key[1:2].isalnum()) and key not in triggers else key
            for key in forms
        )

    def __iter__(self) -> Iterator[Cues]:
        """The cues of a few documents at a time, in order."""
        tokens, every = self._tokens, self._tokens.document_bounds
        cuts = every.searchsorted(np.arange(0, every[-1], _TOKENS_AT_ONCE))
        for first, last in pairwise(np.unique(np.r_[0, cuts, len(every) - 1]).tolist()):
            offset, types = int(every[first]), tokens.types[every[first] : every[last]]
            low, high = tokens.sentence_bounds.searchsorted(every[[first, last]])
            sentences = tokens.sentence_bounds[low : high + 1] - offset
            documents = every[first : last + 1] - offset
            owners = row_ids(sentences), documents.searchsorted(sentences[:-1], "right") - 1
            text = _Text(types, self._sign_codes[types], sentences, documents, *owners)
            yield self._cues(text)

    def _cues(self, text: _Text) -> Cues:
        lexicon, found = self._lexicon, self._find(text)
        starts, stops, entries, follows = found
        negators = self._negators(text, found)
        negated = negators >= 0
        weights = lexicon.weights[entries, negated.astype(np.intp)]
        factors = self._shifts(text, starts, weights > 0) * self._subjectivity(text, found)
        boosted = np.flatnonzero(follows & ~negated)
        factors[boosted] *= lexicon.boosts[entries[boosted - 1], (weights[boosted] < 0) * 1]
        # In "ужасно вкусно", the first word only intensifies.
        only = lexicon.is_opinion[entries[boosted]] & (lexicon.boosts[entries[boosted - 1], 0] > 1)
        factors[boosted[only] - 1] = 0
        factors[follows & (entries == np.roll(entries, 1))] *= SHIFTS["repeated"]
        # The negator of an opinion has had its say.
        spent = np.zeros(len(text.types), bool)
        spent[negators[negated & lexicon.is_opinion[entries]]] = True
        factors[spent[starts] & (stops - starts == 1)] = 0

        sentences, owners = text.sentences[starts], text.documents
        norms = _norm(np.diff(text.document_bounds))
        inner = (np.diff(owners, prepend=-1) == 0) & (np.diff(owners, append=-1) == 0)
        shares = np.where(inner, SHIFTS["inner_sentence"], 1) / norms[owners]
        shown = np.where(negated, negators, starts)
        return Cues(
            starts,
            np.c_[np.minimum(starts, shown), np.maximum(stops, shown + 1)],
            entries,
            negated,
            factors,
            weights * factors,
            sentences,
            owners[sentences],
            shares[sentences],
            text.sentence_bounds,
            text.document_bounds,
        )

    def _find(self, text: _Text) -> _Found:
        kept = np.flatnonzero(self._kept[text.types] & ~self._brackets(text))
        types = text.types[kept]
        opens = np.diff(text.sentences[kept], prepend=-1, append=-1) != 0
        words = self._forms[types], self._lemmas[types]
        first, stop, entries = self._lexicon.trie.find(*words, opens)
        follows = (first == np.roll(stop, 1)) & ~opens[first]
        return _Found(kept[first], kept[stop - 1] + 1, entries, follows)

    def _brackets(self, text: _Text) -> Mask:
        """The parentheses that pair up or number a list. The others are smiles and frowns."""
        found = np.zeros(len(text.types), bool)
        at = np.flatnonzero(self._are(text.signs, "()"))
        opening, owners = self._are(text.signs[at], "("), text.documents[text.sentences[at]]
        paired = opening[:-1] & ~opening[1:] & (owners[:-1] == owners[1:])
        found[at[:-1][paired]] = found[at[1:][paired]] = True
        numbered = self._lemmas[text.types[at - 1]] == self._lexicon.trie.words[NUMBER]
        found[at[numbered & (text.document_bounds[owners] < at)]] = True
        return found

    def _negators(self, text: _Text, found: _Found) -> Ints:
        """Each cue's negator, or -1."""
        starts, stops, weights = found.starts, found.stops, self._lexicon.weights[found.entries, 0]
        negators = self._negation.governors(self._signs, text.signs, text.sentence_bounds)[starts]
        # In "can't wait" or "не нарадуюсь", it is part of the praise and governs nothing.
        idioms = np.flatnonzero((stops - starts > 1) & (weights > 0))
        before = np.r_[0, stops[idioms]][starts[idioms].searchsorted(negators, "right")]
        # Far from a negator, a bad word is more often a second complaint than a denial.
        far = (weights < 0) & (starts - negators > SHIFTS["reach_of_denial"])
        own = (starts < negators) & (negators < stops)
        return np.where((negators < before) | far | own, -1, negators)

    def _shifts(self, text: _Text, starts: Ints, praises: Mask) -> Vector:
        """What conditions, concessions, questions and contrasts multiply each cue by."""
        lexicon, sentences = self._lexicon, text.sentences[starts]
        column = self._signs, text.signs, text.sentence_bounds
        factors = np.where(praises, 1.0, SHIFTS["blame"])
        unreal = lexicon.irrealis.scope(*column)[starts]
        factors[unreal & praises] *= SHIFTS["unreal_praise"]
        factors[unreal & ~praises] *= SHIFTS["unreal_blame"]
        factors[lexicon.concession.scope(*column)[starts]] *= SHIFTS["conceded"]
        last = text.signs[text.sentence_bounds[1:] - 1]
        asks = self._are(last, [sign for sign in self._signs if "?" in sign])
        factors[asks[sentences] & praises] *= SHIFTS["asked_praise"]
        at = np.flatnonzero(self._are(text.signs, lexicon.contrasts))
        turns = np.full(len(text.documents), -1)
        np.maximum.at(turns, text.sentences[at], at)
        turns = turns[sentences]
        factors[starts < turns] *= SHIFTS["before_contrast"]
        factors[(starts > turns) & (turns >= 0)] *= SHIFTS["after_contrast"]
        return factors

    def _subjectivity(self, text: _Text, found: _Found) -> Vector:
        """How far each cue is somebody's judgement, and not a detail of a report.

        "I", "you" and "!" show a speaker, and so do many opinions and short sentences. Names and
        words such as "spokesman" show a report.
        """
        lexicon, sizes = self._lexicon, np.maximum(np.diff(text.document_bounds), 1)

        def share(positions: Ints | Mask) -> Vector:
            return np.bincount(text.documents[text.sentences[positions]], None, len(sizes)) / sizes

        # In a headline, where every long word has a capital, that shows no name.
        prose = np.bincount(text.sentences[self._lower[text.types]], None, len(text.documents)) > 0
        named = self._titled[text.types] & prose[text.sentences]
        named[text.sentence_bounds[:-1]] = False
        personal, sentences = self._personal[text.types], text.sentences[found.starts]
        opinions = lexicon.is_opinion[found.entries] & ~named[found.starts]
        judging = opinions | (lexicon.boosts[found.entries, 1] > 1)
        lean = share(found.starts[judging]) + SHIFTS["stop"] * share(text.sentence_bounds[:-1])
        lean -= SHIFTS["reporting"] * share(named | self._reporting[text.types])
        speaking = share(personal) / SHIFTS["personal_share"]
        speaking += np.maximum(lean, 0) / SHIFTS["opinion_share"]
        speaking = np.minimum(speaking, 1)[text.documents]
        speaking[text.sentences[personal]] = 1
        # The longer a story, the more of its troubles are only its setting.
        story = np.minimum(SHIFTS["short_text"] / sizes, 1) ** SHIFTS["story"]
        story *= SHIFTS["circumstance"]
        told = np.maximum(speaking**2, SHIFTS["reported_circumstance"]) * story[text.documents]
        judged = np.maximum(speaking, SHIFTS["reported_opinion"])
        factors = np.where(lexicon.is_opinion[found.entries], judged[sentences], told[sentences])
        return np.where(named[found.starts] & (speaking[sentences] < 1), 0, factors)

    def _are(self, signs: Ints, wanted: Iterable[str]) -> Mask:
        among = set(wanted)
        return np.array([sign in among for sign in self._signs], bool)[signs]
