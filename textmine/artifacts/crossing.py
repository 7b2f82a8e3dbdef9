"""One language's words in another: by a dictionary, by their sound, and by their vectors."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.artifacts.bridge import Bridge, Pool
from textmine.artifacts.space import Space, Term
from textmine.output.effects import require_time
from textmine.toolkit.alignment import HUB_NEIGHBOURS
from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector, top_k, unit
from textmine.toolkit.neighbours import nearest_rows
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.transliteration import SoundIndex, likeness, sound, sounds

if TYPE_CHECKING:
    from textmine.api import Language

SHORTLIST = 30
# A translation with this score is sure, and one with the second is worth naming.
SURE, POSSIBLE = 0.7, 0.2
# Hubs are told by their cosines with so many of the source's commonest words.
_PROBES, _AT_ONCE = 8_000, 256
_RAREST, _LONGEST_PHRASE, _MOST_SPELLINGS = 1e-7, 4, 24
_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*")


class Translation(NamedTuple):
    """`score` is about the chance that it is right. It is `by` dictionary, spelling or vectors."""

    text: str
    score: float
    by: str


class Crossing:
    """From the `source` language to the `target`. The source's vectors load only when needed."""

    def __init__(
        self,
        source: "Language",
        target: "Language",
        spaces: Callable[[str], Space],
        bridge: Bridge,
        kept: Callable[[Callable[[], Artifact]], Artifact] = lambda make: make(),
    ) -> None:
        """`kept` may store what is made of the target's space, for other processes."""
        self._kept = kept
        self.source, self.target, self._spaces, self._bridge = source, target, spaces, bridge
        self._found: dict[str, list[Translation]] = {}

    def without_vectors(self) -> "Crossing":
        """One that goes by the dictionary and by spelling alone."""
        source, nothing = self.source.code, Space(None, None, self.source.lemmas)
        return Crossing(
            self.source,
            self.target,
            lambda code: nothing if code == source else self._spaces(code),
            self._bridge,
            self._kept,
        )

    @property
    def note(self) -> str:
        """What a command says when it has crossed."""
        return f"crossed from {self.source.name} to {self.target.name}"

    @cached_property
    def _from(self) -> Pool:
        return Pool(self._spaces(self.source.code))

    @cached_property
    def _to(self) -> Pool:
        return Pool(self._spaces(self.target.code))

    @cached_property
    def _names(self) -> SoundIndex:
        return SoundIndex(self._kept(self._to.names))

    @cached_property
    def maps(self) -> tuple[Matrix, Matrix]:
        """What takes the source's vectors into the shared space, and what takes the target's."""
        return self._bridge.maps(self._from.space, self._to.space)

    def carried(self, vectors: Matrix) -> Matrix:
        """The source's vectors as directions in the target's space."""
        return unit(vectors @ self.maps[0] @ self.maps[1].T)

    def cosine(self, a: Term, b: Term) -> float:
        """Of a source term and a target term, in the shared space."""
        x, y = self._from.described(a)[0] @ self.maps[0], self._to.described(b)[0] @ self.maps[1]
        return float(np.clip(unit(x) @ unit(y), -1, 1))

    def __contains__(self, key: str) -> bool:
        """Whether the dictionary has exactly this folded word or phrase."""
        return key in self._bridge.entries

    def words(self, text: str) -> list[str]:
        """Those of a phrase that carry meaning."""
        words, stopped = _WORD.findall(self.source.script(text)), self.source.stop_words
        return [w for w in words if fold(w) not in stopped or (w.isupper() and w[1:])] or words

    def listed(self, text: str) -> list[Translation]:
        """The dictionary's translations of a word or phrase in any inflection.

        One is sure if either word is the other's usual translation.
        """
        for key in self._forms(text):
            pairs = self._bridge.entries.get(key, [])
            named = [p for p in pairs if not p[0].islower() and has_capitals_of(text, p[0])]
            common = [p for p in pairs if p[0].islower()]
            if pairs := named or common or pairs * (key not in self.source.stop_words):
                usual = [self._bridge.usual.get(other) == word for word, other in pairs]
                return [
                    Translation(other, 0.98 if not i else (0.6, 0.9)[own] - i / 100, "dictionary")
                    for i, ((_, other), own) in enumerate(zip(pairs, usual))
                ]
        return []

    def _forms(self, text: str) -> Iterable[str]:
        yield (key := fold(self.source.script(text)).replace(".", ""))
        if " " in key:
            yield from self._phrases(key.split())
        elif self.source.writes(key) and not (text.isupper() and len(text) < 5):
            yield from map(fold, self.source.lemmas(key))

    def _phrases(self, words: list[str]) -> Iterable[str]:
        """The dictionary's phrases whose words have the same lemmas as these."""

        def lemmas(word: str) -> set[str]:
            return {word, *map(fold, self.source.lemmas(word))}

        for theirs in self._bridge.phrases.get(tuple(word[:2] for word in words), ()):
            if all(lemmas(a) & lemmas(b) for a, b in zip(words, theirs.split())):
                yield theirs

    def named(self, word: str) -> list[Translation]:
        """A name's spellings in the target. This needs none of the source's vectors."""
        if not self.source.writes(word):
            return [Translation(word, 1.0, "spelling")]
        if listed := [found for found in self.listed(word) if not found.text.islower()]:
            return listed
        scores: dict[str, float] = {}
        for form in self._forms(word):
            for name, alike in self._names.like(form).items():
                # The dictionary knows whom Австрия stands for, and it is not Australia.
                if self.target.writes(name) and name not in self._bridge.usual:
                    scores[name] = max(scores.get(name, 0), _same_name(word, form, name, alike))
        found = (Translation(name, score, "spelling") for name, score in scores.items())
        return _ranked(each for each in found if each.score >= POSSIBLE)

    def equivalents(self, text: str, as_name: bool = False) -> list[Translation]:
        """How a word, name or phrase may be written in the target, by the surest means that has it.

        A phrase goes word by word, forwards and backwards. With `as_name`, a single word is never
        a common one, so that Mr Brown is no colour, and no vectors are needed.
        """
        listed, words = self.listed(text), self.words(text)
        if len(words) == 1:
            named = self.named(words[0]) if as_name or not text.islower() else []
            if as_name or (named and (named[0].score >= SURE or not listed)):
                return named
            return listed or self.translations(words)[0] * (text.islower() or not named)
        if listed or not 1 < len(words) <= _LONGEST_PHRASE:
            return listed
        choices = [
            _ranked([*self.named(word), *self.listed(word)])
            if as_name or not word.islower()
            else self.equivalents(word)
            for word in words
        ]
        found = []
        for parts in islice(product(*(each[:3] for each in choices)), _MOST_SPELLINGS):
            texts, weakest = [part.text for part in parts], min(parts, key=lambda part: part.score)
            # Words that are each possible are seldom side by side by chance.
            score = max(weakest.score, SURE * (weakest.score > 2 * POSSIBLE))
            ways = [texts, texts[::-1], *([texts[0], j, *texts[1:]] for j in self._bridge.joiners)]
            found += [Translation(" ".join(way), score, weakest.by) for way in ways]
        return _ranked(found)

    def translations(self, words: Sequence[str], top: int = SHORTLIST) -> list[list[Translation]]:
        """Each word's translations by every means, the best first. Many at once are quicker."""
        known = {} if top > SHORTLIST else self._found
        new = [word for word in dict.fromkeys(words) if word not in known]
        for start in range(0, len(new), _AT_ONCE):
            require_time()
            terms = {word: self._from.space.find(word) for word in new[start : start + _AT_ONCE]}
            placed = {w: t for w, t in terms.items() if t and self._from.means_something(t)}
            guesses = dict(zip(placed, self.candidates([*placed.values()], max(top, SHORTLIST))))
            for word, term in terms.items():
                known[word] = self._merged(word, term, *guesses.get(word, ([], {})))
        return [known[word][:top] for word in words]

    def _merged(
        self, word: str, term: Term | None, texts: list[str], features: dict[str, Vector]
    ) -> list[Translation]:
        listed = self.listed(word) or (self.listed(term.text) if term else [])
        is_name = not (term.text if term else word).islower() or not (listed or word.islower())
        named = self.named(word) if (is_name or not (term or listed)) and " " not in word else []
        odds = sum(self._bridge.weights[name] * values for name, values in features.items())
        chances = np.atleast_1d(1 / (1 + np.exp(-odds))) * (0.55 if listed else 0.95)
        guessed = (Translation(text, p, "vectors") for text, p in zip(texts, chances.tolist()))
        return _ranked([*listed, *named, *guessed])

    def candidates(self, terms: list[Term], top: int) -> list[tuple[list[str], dict[str, Vector]]]:
        """For each term, the target's nearest, with what the bridge's `weights` weigh of them."""
        if not terms or not len(self._to):
            return [([], {})] * len(terms)
        pool, described = self._to, [self._from.described(term) for term in terms]
        points = unit(np.stack([vector for vector, _, _ in described]) @ self.maps[0])
        near = np.stack([top_k(row, top) for row in pool.products(points @ self.maps[1].T)])
        distinct, places = np.unique(near, return_inverse=True)
        there = unit(pool.vectors(distinct) @ self.maps[1])
        hubs, texts = self._hubness(distinct, there), [*map(pool.text, distinct.tolist())]
        spoken, found = sounds(texts), []
        for term, heard, point, (_, frequency, parts), rows, at in zip(
            terms,
            sounds([t.text for t in terms]),
            points,
            described,
            near,
            places.reshape(near.shape),
        ):
            spelt, cosines, is_name = (
                [texts[i] for i in at],
                there[at] @ point,
                not term.text.islower(),
            )
            alike = (np.array([likeness(heard, spoken[i]) for i in at]) - 0.5).clip(0)
            csls, ratios = (
                cosines - hubs[at] / 2,
                pool.frequency[rows].clip(_RAREST) / max(frequency, _RAREST),
            )
            features = {
                "bias": np.ones(len(at)),
                "cosine": cosines,
                "hubness": hubs[at],
                "behind": csls.max() - csls,
                "commoner": np.log(ratios).clip(0),
                "rarer": -np.log(ratios).clip(max=0),
                "spelling": alike,
                "name_spelling": alike * is_name,
                "name": np.full(len(at), float(is_name)),
                "other_case": np.array([text.islower() == is_name for text in spelt], float),
                "other_part": ((pool.parts[rows] & parts == 0) & (pool.parts[rows] > 0))
                * float(parts > 0),
            }
            found.append((spelt, features))
        return found

    def _hubness(self, places: Ints, points: Matrix) -> Vector:
        probes, known = self._probes
        new = np.isnan(known[places])
        known[places[new]] = nearest_rows(points[new], probes, HUB_NEIGHBOURS)[1].mean(axis=1)
        return known[places]

    @cached_property
    def _probes(self) -> tuple[Matrix, Vector]:
        """The source's commonest words in the shared space, and each target's hubness so far."""
        common = self._from.vectors(np.arange(min(_PROBES, len(self._from))))
        return unit(common @ self.maps[0]), np.full(len(self._to), np.nan, np.float32)


def _same_name(word: str, form: str, name: str, alike: float) -> float:
    """The score of a name whose sound is so `alike` to that of a form of the word."""
    if (word.isupper() or name.isupper()) and len(form) != len(name):
        return 0.0  # Apple is not АПЛ.
    heard, theirs = sound(form), sound(name)
    # A slip of one sound may make another name of a short one, and a last vowel does of any.
    close = len(heard) > 4 and not word.isupper() and {heard[-1], theirs[-1]} != {"a", "o"}
    return 0.95 if alike == 1 else min(2 * alike - (0.88 if close else 1.25), 0.95)


def _ranked(found: Iterable[Translation]) -> list[Translation]:
    """The likeliest first, each once."""
    best: dict[str, Translation] = {}
    for each in sorted(found, key=lambda each: -each.score):
        best.setdefault(fold(each.text), each)
    return list(best.values())
