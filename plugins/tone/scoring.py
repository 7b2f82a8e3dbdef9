"""Scores as sums of valences, with Polanyi and Zaenen's contextual valence shifters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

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
    """The lexicon's entries in some documents, whose first token is at `offset`.

    Cue i is of `entries[i]`, and with its negator covers the tokens from `starts[i]` to `stops[i]`.
    Its weight, `negated` or not, is multiplied by `factors[i]` to give `valences[i]`. It counts for
    `sentences[i]`, and by `shares[i]` for `documents[i]`.
    """

    offset: int
    starts: Ints
    stops: Ints
    entries: Ints
    negated: Mask
    factors: Vector
    valences: Vector
    sentences: Ints
    documents: Ints
    shares: Vector
    sentence_lengths: Ints
    document_lengths: Ints

    def sentence_scores(self) -> Vector:
        sums = np.bincount(self.sentences, self.valences, len(self.sentence_lengths))
        return _squashed(sums / _norm(self.sentence_lengths))

    def document_scores(self) -> Vector:
        shared = self.valences * self.shares
        return _squashed(np.bincount(self.documents, shared, len(self.document_lengths)))


def _norm(lengths: Ints) -> Vector:
    """Evidence adds up as the square root of the length, but a long text is judged by its mean."""
    short, long = SHIFTS["short_text"], SHIFTS["long_text"]
    return np.sqrt(np.clip(lengths, short, long) / short) * np.maximum(lengths / long, 1)


def _squashed(sums: Vector) -> Vector:
    return np.tanh(sums / SHIFTS["scale"]).astype(np.float32)


class Scorer:
    """Reads each type of token once, and then the tokens as arrays."""

    def __init__(
        self, tokens: Tokens, language: Language, lexicon: SentimentLexicon | None = None
    ) -> None:
        self._tokens, self._negation = tokens, language.negation
        self._lexicon = lexicon = lexicon or sentiment_lexicon(language.code)
        forms = [*map(fold, tokens.forms)]
        lemmas = [
            NUMBER if key[:1].isdigit() or key in lexicon.numbers else key
            for key in map(fold, tokens.lemmas)
        ]
        words = lexicon.trie.words
        self._lemmas = np.array([words.get(key, 0) for key in lemmas], np.int32)
        self._forms = np.array([*map(lexicon.number, forms)], np.int32)
        self._kept = np.array([*map(lexicon.skipped.isdisjoint, zip(forms, lemmas))], bool)
        pairs = map(" ".join, zip(forms, lemmas))
        self._personal = np.array([*map(lexicon.personal.match, pairs)], bool)
        scopes = language.negation, lexicon.irrealis, lexicon.concession
        triggers = lexicon.contrasts.union(*(scope.words for scope in scopes))
        # To the rules, all other words are alike.
        self._signs, self._sign_codes = encode(
            key if key in triggers or not any(map(str.isalnum, key[:2])) else "0" for key in forms
        )

    def __iter__(self) -> Iterator[Cues]:
        """The cues of a few documents at a time, in order."""
        sentences, documents = self._tokens.sentence_bounds, self._tokens.document_bounds
        cuts = documents.searchsorted(np.arange(0, documents[-1], _TOKENS_AT_ONCE))
        for first, last in pairwise(np.unique(np.r_[0, cuts, len(documents) - 1]).tolist()):
            bounds = documents[first : last + 1]
            low, high = sentences.searchsorted(bounds[[0, -1]])
            yield self._cues(
                int(bounds[0]), sentences[low : high + 1] - bounds[0], bounds - bounds[0]
            )

    def _cues(self, offset: int, sentence_bounds: Ints, document_bounds: Ints) -> Cues:
        lexicon, types = self._lexicon, self._tokens.types[offset : offset + document_bounds[-1]]
        signs = self._sign_codes[types]
        column = self._signs, signs, sentence_bounds
        sentence_of = row_ids(sentence_bounds)
        owners = document_bounds.searchsorted(sentence_bounds[:-1], "right") - 1

        kept = np.flatnonzero(self._kept[types] & ~self._brackets(types, signs, document_bounds))
        opens = np.diff(sentence_of[kept], prepend=-1, append=-1) != 0
        first, stop, entries = lexicon.trie.find(
            self._forms[types[kept]], self._lemmas[types[kept]], opens
        )
        starts, stops = kept[first], kept[stop - 1] + 1
        sentences = sentence_of[starts]

        negators = self._negators(self._negation.governors(*column), starts, stops, entries)
        negated = negators >= 0
        weights = lexicon.weights[entries, negated.astype(np.intp)]
        blames = (weights < 0).astype(np.intp)
        factors = np.where(blames, SHIFTS["blame"], 1)
        # The negator of an opinion has had its say.
        spent = np.zeros(len(types), bool)
        spent[negators[negated & lexicon.is_opinion[entries]]] = True
        factors[spent[starts] & (stop - first == 1)] = 0
        follows = (first[1:] == stop[:-1]) & ~opens[first[1:]] & ~negated[1:]
        factors[1:][follows] *= lexicon.boosts[entries[:-1], blames[1:]][follows]

        unreal = lexicon.irrealis.scope(*column)[starts]
        factors[unreal] *= np.where(blames[unreal], SHIFTS["unreal_blame"], SHIFTS["unreal_praise"])
        factors[lexicon.concession.scope(*column)[starts]] *= SHIFTS["conceded"]
        asks = self._are(signs[sentence_bounds[1:] - 1], [s for s in self._signs if "?" in s])
        factors[asks[sentences] & (weights > 0)] *= SHIFTS["asked_praise"]
        turns, at = np.full(len(owners), -1), np.flatnonzero(self._are(signs, lexicon.contrasts))
        turns[sentence_of[at]] = at
        factors[starts < turns[sentences]] *= SHIFTS["before_contrast"]
        factors[(starts > turns[sentences]) & (turns[sentences] >= 0)] *= SHIFTS["after_contrast"]

        lengths, sizes = np.diff(sentence_bounds), np.diff(document_bounds)
        voiced = np.r_[sentence_of[self._personal[types]], sentences[lexicon.is_strong[entries]]]
        voice = np.bincount(owners[voiced], minlength=len(sizes)) / np.maximum(sizes, 1)
        voice = np.clip(voice / SHIFTS["personal_share"], SHIFTS["impersonal"], 1)[owners]
        voice[voiced] = 1
        factors *= np.where(lexicon.is_opinion[entries], 1, voice[sentences])

        outer = np.diff(owners, prepend=-1) != 0, np.diff(owners, append=-1) != 0
        shares = np.where(outer[0] | outer[1], 1, SHIFTS["inner_sentence"]) / _norm(sizes)[owners]
        shown = np.where(negated, negators, starts)
        return Cues(
            offset,
            np.minimum(starts, shown),
            np.maximum(stops, shown + 1),
            entries,
            negated,
            factors,
            weights * factors,
            sentences,
            owners[sentences],
            shares[sentences],
            lengths,
            sizes,
        )

    def _negators(self, governors: Ints, starts: Ints, stops: Ints, entries: Ints) -> Ints:
        """Each cue's negator, or -1."""
        negators, weights = governors[starts], self._lexicon.weights[entries, 0]
        # In "can't wait" or "не нарадуюсь", it is part of the praise and governs nothing.
        idioms = np.flatnonzero((stops - starts > 1) & (weights > 0))
        before = np.r_[0, stops[idioms]][starts[idioms].searchsorted(negators, "right")]
        # Far from a negator, a bad word is more often a second complaint than a denial.
        far = (weights < 0) & (starts - negators > SHIFTS["reach_of_denial"])
        return np.where((negators < before) | far, -1, negators)

    def _brackets(self, types: Ints, signs: Ints, document_bounds: Ints) -> Mask:
        """The parentheses that pair up or number a list. The others are smiles and frowns."""
        found = np.zeros(len(types), bool)
        at = np.flatnonzero(self._are(signs, "()"))
        opening, owners = self._are(signs[at], "("), document_bounds.searchsorted(at, "right")
        paired = opening[:-1] & ~opening[1:] & (owners[:-1] == owners[1:])
        found[at[:-1][paired]] = found[at[1:][paired]] = True
        found[at[self._lemmas[types[at - 1]] == self._lexicon.trie.words[NUMBER]]] = True
        return found

    def _are(self, signs: Ints, wanted: "str | list[str] | frozenset[str]") -> Mask:
        among = set(wanted)
        return np.array([sign in among for sign in self._signs], bool)[signs]
