"""What the intent model's two models see of a line."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from textmine.artifacts.space import Space
from textmine.chat import wording
from textmine.chat.tokens import Token, fits
from textmine.toolkit.arrays import Matrix, Vector, unit
from textmine.toolkit.spelling import fold

SUBJECT = "<x>"
_ENDS_CLAUSE = set(".?!:;—–…")


@dataclass(frozen=True)
class Word:
    """`kind` tells its parts of speech, and `band` how rare it is, from 0 to 4."""

    lemma: str
    kind: str
    band: int
    vector: Vector | None


class Describer:
    """`frame` has the lemmas that are known as words of asking. `cues` are each command's."""

    def __init__(
        self, space: Space, cues: Mapping[str, Sequence[str]], frame: Collection[str] = ()
    ):
        self._space = space
        self._cues: dict[str, list[tuple[str, list[str]]]] = {}
        for name, phrases in cues.items():
            for words in (fold(phrase).split() for phrase in phrases):
                self._cues.setdefault(words[0].rstrip("*")[:2], []).append((name, words))
        self.frame = frame
        self.word = lru_cache(20_000)(self._word)

    def _word(self, key: str) -> Word:
        base = self._space.base
        if key.isdecimal() or key in wording.numbers():
            return Word("<n>", "number", 0, None)
        if not any(map(str.isalpha, key)):
            return Word(key[:2] or "_", "mark", 0, None)
        term = self._space.listed(key)
        row = base.term(fold(term.text)) if term else None
        if term is None or row is None:
            return Word(key, "unknown", 4, None)
        band = int(min(max(-math.log10(base.frequency[row]) * 1.5 - 4.5, 0), 4))
        kind = f"{base.parts[row]}{'' if term.text.islower() else 'N'}"
        return Word(fold(term.text), kind, band, term.vector)

    def words(self, tokens: Sequence[Token]) -> list[Word]:
        return [
            self._respelt(self.word(fold(t.text.split()[-1]) if t.text.split() else ""))
            for t in tokens
        ]

    def _respelt(self, word: Word) -> Word:
        """A rare word that is one slip from a word of asking is taken for it."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if word.kind not in ("unknown", "0", "0N") or word.band < 4 or len(word.lemma) < 5:
            return word
        edits = 1 + (len(word.lemma) > 6)
        found = process.extractOne(
            word.lemma, list(self.frame), scorer=OSA.distance, score_cutoff=edits
        )
        return self.word(found[0]) if found and word.lemma not in self.frame else word

    def cued(self, tokens: Sequence[Token]) -> list[set[str]]:
        """For each token, the commands that it is part of a cue for."""
        keys = [token.key for token in tokens]
        cued: list[set[str]] = [set() for _ in keys]
        for place, key in enumerate(keys):
            for name, words in self._cues.get(key[:2], ()):
                if place + len(words) <= len(keys) and all(map(fits, keys[place:], words)):
                    for names in cued[place : place + len(words)]:
                        names.add(name)
        return cued

    def of_tokens(self, tokens: Sequence[Token], command: str) -> tuple[list[list[str]], Matrix]:
        """For each token, the signs of its being an argument. `command` is "" while not known."""
        words, cued = self.words(tokens), self.cued(tokens)
        asking = [
            word.lemma in self.frame and not token.quoted for token, word in zip(tokens, words)
        ]
        names = [
            "^",
            "^",
            *(w.lemma if a else f"<{w.kind}>" for w, a in zip(words, asking)),
            "$",
            "$",
        ]
        shapes = [
            "^",
            "^",
            *(w.lemma if w.kind == "mark" else "a" if a else "x" for w, a in zip(words, asking)),
            "$",
            "$",
        ]
        clauses = np.cumsum([token.text[0] in _ENDS_CLAUSE for token in tokens]).tolist()
        cue_places = [p for p, found in enumerate(cued) if (command in found if command else found)]
        repeats = Counter(word.lemma for word in words)
        novel = [p for p, word in enumerate(words) if not asking[p] and word.kind != "mark"]
        quotes = any(token.quoted for token in tokens)
        filler, talk = wording.words("filler"), wording.words("talk")
        rows = []
        for place, (token, word) in enumerate(zip(tokens, words)):
            a, b, here, c, d = names[place : place + 5]
            group = (
                "F"
                if token.key in filler
                else "T"
                if word.lemma in talk
                else "a"
                if asking[place]
                else "x"
            )
            reach = min((place - cue for cue in cue_places), key=abs, default=99)
            near = f"{max(min(reach, 5), -4)}" if cue_places else "none"
            together = any(clauses[cue] == clauses[place] for cue in cue_places)
            shape = "".join(shapes[place : place + 5])
            ahead, behind = sum(p < place for p in novel), sum(p > place for p in novel)
            order = f"{min(ahead, 3)}:{min(behind, 3)}"
            capital = token.text[0].isupper() and place > 0 and b[0] not in _ENDS_CLAUSE
            row = [
                f"w {here}", f"group {group}", f"kind {word.kind}", f"band {word.band} {group}",
                f"-1 {b}", f"+1 {c}", f"-2 {a}", f"+2 {d}", f"-2-1 {a} {b}", f"+1+2 {c} {d}",
                f"-1w {b} {here}", f"w+1 {here} {c}", f"-1+1 {b} {c}", f"-1g {b} {group}",
                f"shape {shape}", f"shape3 {shapes[place + 1]}{group}{shapes[place + 3]}",
                f"quoted {token.quoted} {quotes}", f"capital {capital} {b == '<0N>'}",
                f"repeated {repeats[word.lemma] > 1} {group}", f"cue {near} {group}",
                f"clause {together} {group}", f"novel {min(len(novel), 4)} {group}",
                f"end {token.key[-2:]}", f"order {order} {group}",
                f"joins {place > 0 and self._is_compound(tokens[place - 1].key, token.key)}",
                f"pair {words[place - 1].kind} {word.kind} {b[0] == '<'}",
            ]  # fmt: skip
            if command:
                row += [
                    f"{command} {sign}"
                    for sign in (group, b, f"+{c}", f"{near}{group}", order, shape[1:4])
                ]
            rows.append(row)
        return rows, self._vectors(words)

    def _is_compound(self, first: str, second: str) -> bool:
        return len(first) > 2 and any(
            self._space.commonness(first + mark + second) for mark in ("-", "")
        )

    def of_line(self, tokens: Sequence[Token], subjects: Sequence[int]) -> tuple[list[str], Vector]:
        """The signs of each command. `subjects` is 1 where an argument starts, and 2 inside one."""
        words, cued = self.words(tokens), self.cued(tokens)
        said = [SUBJECT if tag else word.lemma for word, tag in zip(words, subjects) if tag != 2]
        spoken = [name for name in said if name == SUBJECT or name[:1].isalnum()]
        others = [word for word, tag in zip(words, subjects) if not tag]
        count = f"count {min(said.count(SUBJECT), 4)}"
        signs = [
            "bias",
            count,
            f"{count} {min(len(spoken) // 3, 4)}",
            f"first {spoken[:1]}",
            f"last {spoken[-1:]}",
        ]
        signs += [f"{word.lemma}" for word in others] + [f"{w.lemma[:5]}*" for w in others]
        signs += [f"{word.lemma} {count}" for word in others if word.band or word.kind == "mark"]
        for line in (["^", *said, "$"], spoken):
            signs += [f"{a} {b}" for a, b in pairwise(line)]
            signs += [
                f"{a} {b} {c}" for a, b, c in zip(line, line[1:], line[2:]) if SUBJECT in (a, b, c)
            ]
        called = {name for names, tag in zip(cued, subjects) if not tag for name in names}
        signs += [f"cue {name}{more}" for name in called or ["none"] for more in ("", f" {count}")]
        novel = sum(word.lemma not in self.frame for word in others)
        signs.append(f"novel {min(novel, 3)} {bool(called)}")
        weights = np.array([min(word.band, 2) + 0.3 for word in others], np.float32)
        return list(dict.fromkeys(signs)), 2 * unit(weights @ self._vectors(others))

    def _vectors(self, words: Sequence[Word]) -> Matrix:
        vectors = np.zeros((len(words), self._space.base.vectors.shape[1]), np.float32)
        for row, word in zip(vectors, words):
            if word.vector is not None:
                row[:] = word.vector
        return vectors
