"""A language's sentiment lexicon: graded words and expressions, and the rules that shift them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from inspect import getfile
from itertools import product
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from textmine.api import language_data
from textmine.toolkit.arrays import Artifact, Mask, Matrix
from textmine.toolkit.models.cache import Derived
from textmine.toolkit.models.patterns import cached_pattern
from textmine.toolkit.negation import Negation, phrases
from textmine.toolkit.spelling import fold

from .trie import Trie

LANGUAGES = ("en", "ru")
FOLDER = Path(__file__).parent
NUMBER = "<n>"
# A change in these, or in a language's own files, outdates the cached tables.
_SOURCES = [f"{FOLDER}/emoji.toml", __file__, getfile(Trie), getfile(phrases), getfile(fold)]
# Negation shifts more than it flips: "not good" is bad, but "not bad" is hardly good.
_NEGATED_PRAISE, _NEGATED_BLAME = -0.9, -0.35
_STRETCHED, _TRIPLED = re.compile(r"(.)\1+"), re.compile(r"(\D)\1\1")

# For each entry, what to add to its weight as it stands, and to its weight when negated.
Corrections = Mapping[str, tuple[float, float]]


class SentimentLexicon:
    """The `tables` of a `Listing`, with the language's rules. The `trie` finds each entry's row.

    `weights[i]` is its valence as it stands and negated. It counts in any text if `is_opinion[i]`,
    and otherwise only as far as the text is personal. It multiplies a positive and a negative entry
    that follows it by `boosts[i]`.
    """

    def __init__(self, tables: Artifact) -> None:
        rules = tables["rules"]
        self.skipped = frozenset(rules["skipped"].split())
        self.contrasts = frozenset(rules["contrasts"].split())
        self.numbers = frozenset(rules["numbers"].split())
        self.reporting = frozenset(rules["reporting"].split())
        self.personal = cached_pattern(rules["personal"], re.VERBOSE)
        self.irrealis = Negation.of(rules["irrealis"])
        self.concession = Negation.of(rules["concession"])
        self.weights: Matrix = tables["weights"]
        self.is_opinion: Mask = tables["is_opinion"]
        self.boosts: Matrix = tables["boosts"]
        self.trie = Trie(tables)

    def number(self, key: str) -> int:
        """A folded word's number in the trie, or 0. "Soooo" is "so", and a row of emoji is one."""
        words = self.trie.words
        if found := words.get(key):
            return found
        if not key[:1].isalnum():
            return words.get(_STRETCHED.sub(r"\1", key)) or words.get(key[:1], 0) * (key > "\u2000")
        if not _TRIPLED.search(key):
            return 0
        return words.get(_STRETCHED.sub(r"\1\1", key)) or words.get(_STRETCHED.sub(r"\1", key), 0)


class Listing:
    """What the data files say. `entries` are folded forms or lemmas, with spaces between them.

    `listed` has the valences of those that are not only among the corrections.
    """

    def __init__(self, lang: str, corrections: Corrections) -> None:
        rules = language_data(FOLDER / lang / "rules.toml")
        listed = language_data(FOLDER / lang / "lexicon.toml")
        self._skipped = frozenset(rules["skipped"].split())
        opinions = self._graded(language_data(FOLDER / "emoji.toml"))
        opinions |= _derived(self._graded(listed["opinions"]), rules["derivations"])
        plain = _derived(self._graded(listed["circumstances"]), rules["derivations"])
        opinions = {entry: v for entry, v in opinions.items() if plain.get(entry) != 0}
        negated, boosts = self._graded(listed["negated"]), self._graded(listed["intensifiers"])
        excess = dict.fromkeys(self._entries(rules["excess"]), (-0.3, 1.3))
        self.listed = {**dict.fromkeys([*negated, *boosts, *excess], 0.0), **plain, **opinions}
        self.entries = list(self.listed | dict.fromkeys(corrections, 0.0))
        rows = {entry: row for row, entry in enumerate(self.entries)}

        weights = np.zeros((len(rows), 2), np.float32)
        weights[: len(self.listed), 0] = list(self.listed.values())
        weights[:, 1] = when_negated(weights[:, 0])
        weights[[rows[entry] for entry in negated], 1] = list(negated.values())
        is_opinion = np.zeros(len(rows), bool)
        is_opinion[[rows[entry] for entry in opinions]] = True
        corrected = [rows[entry] for entry in corrections]
        weights[corrected] += np.reshape([*corrections.values()], (-1, 2))
        factors = np.ones((len(rows), 2), np.float32)
        for entry, boost in (boosts | excess).items():
            factors[rows[entry]] = boost
        # A hashtag writes an expression as one word.
        joined = {entry.replace(" ", ""): rows[entry] for entry in opinions if " " in entry}
        self.tables: Artifact = {
            **Trie.pack({key: row for key, row in joined.items() if len(key) > 6} | rows),
            "rules": rules,
            "weights": weights,
            "is_opinion": is_opinion,
            "boosts": factors,
        }

    def _graded(self, table: Mapping[str, str]) -> dict[str, float]:
        return {entry: float(grade) for grade in table for entry in self._entries(table[grade])}

    def _entries(self, text: str) -> Iterator[str]:
        """Commas part the entries, `a|b` is either word, and `a?` may be left out."""
        for pattern in phrases(text):
            slots = [re.sub(r"(?<=.)\?$", "|", slot).split("|") for slot in pattern.split()]
            for words in product(*slots):
                if kept := [word for word in words if word and word not in self._skipped]:
                    yield " ".join(kept)


def when_negated(weights: Any) -> Any:
    """The weights of negated words that have none of their own."""
    return weights * np.where(weights > 0, _NEGATED_PRAISE, _NEGATED_BLAME)


def _derived(weights: dict[str, float], derivations: list[dict[str, Any]]) -> dict[str, float]:
    """With the unlisted words that regular affixes make of these, such as adverbs."""
    for rule in derivations:
        pattern, least = re.compile(rule["from"]), rule.get("least", -np.inf)
        fit = (word for word in weights if weights[word] >= least and pattern.search(word))
        made = {pattern.sub(rule["to"], word): weights[word] * rule["times"] for word in fit}
        weights = made | weights
    return weights


def learnt_path(lang: str) -> Path:
    return FOLDER / lang / "learnt.tsv"


@cache
def sentiment_lexicon(lang: str) -> SentimentLexicon:
    """The listed entries, with what training/tone.py has learnt of them and of other words."""
    sources = [*sorted(FOLDER.glob(f"{lang}/*.t*")), *map(Path, _SOURCES)]
    key = crc32(b"".join(path.read_bytes() for path in sources))
    kept = Derived(f"{lang}-tone-{key:08x}", "the lexicon of tone", partial(_tables, lang))
    return SentimentLexicon(kept.load())


def _tables(lang: str) -> Artifact:
    lines = learnt_path(lang).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines[1:])
    return Listing(lang, {entry: (float(a), float(b)) for entry, a, b in rows}).tables
