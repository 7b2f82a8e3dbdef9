"""A query in one language, read against the index of another."""

from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise

import numpy as np

from textmine.artifacts.crossing import SURE, Crossing, Translation
from textmine.toolkit.arrays import unit
from textmine.toolkit.spelling import fold
from textmine.toolkit.transliteration import sound, sounds

from .asking import Asked, asked, rules_of
from .matching import Matcher, Wording
from .tables import firsts
from .words import Word

# A word matches so many translations, of which the first few bring the words like them.
_TRANSLATIONS, _WIDENED = 6, 2
# The best translation counts in full from this score, and none counts below the second.
_LIKELY, _LEAST = 0.3, 0.03
# A name, and another word, matches what sounds this much like it, among so many lemmas.
_ALIKE, _SOUNDED = (0.72, 0.76), 100_000
# From this likeness, a name and a common word may be one.
_SAME = 0.85
_SHOWN = 8


class CrossedMatcher(Matcher):
    """Each word matches its translations, as far as they are sure, and itself."""

    def __init__(self, own: Matcher, crossing: Crossing) -> None:
        super().__init__(own.tables)
        self._own, self._crossing, self.language = own, crossing, crossing.source
        self._lemma = lru_cache(1024)(self._source_lemma)
        self._meant: dict[str, str] = {}

    def asked(self, text: str) -> Asked:
        """The question's kind by its own language's rules, with the cues of the documents'."""
        question, target = asked(text, self.language.code), self._crossing.target.code
        kind = question.kind, question.entities
        rules = rules_of(target).get("rule", ())
        alike = (r for r in rules if (r.get("kind", ""), r.get("entities", [])) == kind)
        cues = next((r["cues"] for r in alike if "cues" in r and question.cues), "")
        return replace(question, cues=cues, pronouns=asked("", target).pronouns)

    def note(self, words: list[Word]) -> str:
        """What was crossed, if anything was."""
        pairs = [f"{w.text} → {self._meant[w.text]}" for w in words if w.text in self._meant]
        listed = ", ".join(pairs[:_SHOWN]) + ", …" * (len(pairs) > _SHOWN)
        return f"{self._crossing.note}: {listed}" * bool(pairs)

    def read(self, text: str, idle: frozenset[str], loosely: bool = False) -> Wording:
        """The dictionary's phrases count for each of their words."""
        wording = super().read(text, idle, loosely)
        words, places = list(wording.words), wording.places.tolist()
        for pair in pairwise(places):
            phrase = " ".join(words[place].text for place in pair) if min(pair) >= 0 else ""
            for each in self._crossing.listed(phrase) if phrase else ():
                for place in pair:
                    words[place] = self._in_name(words[place], each.text)
        return replace(wording, words=words)

    def _source_lemma(self, key: str) -> str:
        if (
            key in self._crossing
            or key in self.language.stop_words
            or not self.language.writes(key)
        ):
            return key
        guesses = [*map(fold, self.language.lemmas(key))]
        return next((guess for guess in guesses if guess in self._crossing), key)

    def _row(self, lemma: str) -> int:
        listed = self._crossing.listed(lemma)
        return super()._row(fold(listed[0].text) if listed else lemma)

    def _words(self, by_lemma: dict[str, str], loosely: bool) -> list[Word]:
        # One pass over the vectors translates all the words that the dictionary cannot.
        guessed = (t for t in by_lemma.values() if t.islower() and self.language.writes(t))
        self._crossing.translations([t for t in guessed if t.isalpha() and not self._listed(t)])
        return super()._words(by_lemma, loosely)

    def _listed(self, text: str) -> list[Translation]:
        """The dictionary's translations, if the documents have one that is sure."""
        found = self._crossing.listed(text)[:_TRANSLATIONS]
        return found * self._is_sure(found)

    def _is_sure(self, found: list[Translation]) -> bool:
        keys = self.index.keys
        return any(each.score >= SURE and keys.get(fold(each.text)) is not None for each in found)

    def _word_of(self, text: str, lemma: str, loosely: bool | None) -> Word:
        if "*" in text or not self.language.writes(text):
            return self._own.word(text, loosely)
        found = self._translations(text, literal := self._own.word(text, None))
        if not found:
            literal = self._own.word(text, loosely)
            return replace(literal, lemma=sound(text).lower()) if literal.row < 0 else literal
        keys = self.index.keys
        found[1:] = [t for t in found[1:] if keys.get(fold(t.text).split()[0]) is not None]
        parts = [
            self._own.word(each.text, loosely if place < _WIDENED else None)
            for place, each in enumerate(found)
        ]
        trust = [1 if each.score >= SURE else 0.4 + 0.6 * each.score for each in found]
        trust[0] = 1 if found[0].score >= _LIKELY else max(trust[0], 0.6)
        if used := [each.text for each, part in zip(found, parts) if part.uses]:
            self._meant[text] = used[0]
        strength = np.concatenate([w.strengths * s for w, s in zip([*parts, literal], [*trust, 1])])
        starts, stops = (
            np.concatenate([getattr(w, n) for w in (*parts, literal)]) for n in ("starts", "stops")
        )
        order = (starts - 0.5 * strength).argsort(kind="stable")
        order = order[firsts(starts[order])]
        return replace(
            parts[0],
            text=text,
            is_name=parts[0].is_name and not text.islower(),
            vector=unit(np.array([t.score for t in found]) @ np.stack([w.vector for w in parts])),
            starts=starts[order],
            stops=stops[order],
            strengths=strength[order].astype(np.float32),
        )

    def _translations(self, text: str, literal: Word) -> list[Translation]:
        """A name goes by its spelling. So does any word that the documents quote as it is."""
        crossing, stands = self._crossing, bool(literal.uses)
        if not text.islower():
            named = crossing.named(text)
            if stands or (named and named[0].score >= SURE):
                return [each for each in named if each.score >= SURE]
        if stands and not crossing.listed(text):
            return []
        found = self._listed(text) or crossing.translations([text], _TRANSLATIONS)[0]
        # One name is no stand-in for another.
        found = [
            t
            for t in found
            if t.score >= (_LEAST if text.islower() and t.text.islower() else _LIKELY)
        ]
        if self._is_sure(found):
            return found
        if not text.islower() and any(
            each.score >= SURE and not each.text.islower() for each in found
        ):
            return found  # Австрия is not Australia for the lack of Austria.
        return sorted([*self._sounding(text), *found], key=lambda each: -each.score)

    def _sounding(self, text: str) -> list[Translation]:
        """The documents' words that sound much like this one, as loanwords and names do."""
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        (lemmas, spoken), key = self._spoken, fold(text)
        found: dict[str, float] = {}
        forms = {*map(sound, (key, *islice(self.language.lemmas(key), 2)))}
        # A long name may be an adjective, as Панамский is.
        forms |= {heard[:-3] for heard in forms if len(heard) > 7 and not text.islower()}
        for heard in sorted(forms):
            least = _ALIKE[text.islower()] + 0.1 * (len(heard) < 6)
            hits = process.extract(
                heard, spoken, scorer=Indel.normalized_similarity, score_cutoff=least, limit=2
            )
            for _, alike, place in hits if len(heard) > 3 else ():
                if text.islower() == lemmas[place].islower() or alike >= _SAME:
                    found[lemmas[place]] = max(2 * alike - 1.1, found.get(lemmas[place], 0))
        return [Translation(lemma, score, "spelling") for lemma, score in found.items()]

    @cached_property
    def _spoken(self) -> tuple[list[str], list[str]]:
        rows = np.argsort(-self.tables.lemma_counts, kind="stable")[:_SOUNDED].tolist()
        lemmas = [lemma for row in rows if (lemma := self.index.lemmas[row]).isalpha()]
        return lemmas, sounds(lemmas)
