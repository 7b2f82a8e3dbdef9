"""The bridges between languages: the one that ships, and those that `vectors join` has stored."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from textmine.api import Extension, Snapshot, Space, TextmineError, language_data
from textmine.artifacts.bridge import Bridge
from textmine.toolkit.alignment import shared_space
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.spelling import fold

HERE = Path(__file__).parent
SHIPPED = ("en", "ru")
DICTIONARY, MAPS, WEIGHTS = HERE / "en-ru.tsv", HERE / "en-ru.npy", HERE / "weights.toml"
FEWEST_PAIRS = 20
_JOINERS = {"en": ("of", "of the")}

Pairs = Sequence[tuple[str, str]]


@cache
def dictionary() -> Pairs:
    """English words with Russian ones, the usual translation first."""
    lines = DICTIONARY.read_text(encoding="utf-8").splitlines()
    entries = (line.split("\t") for line in lines if not line.startswith("#"))
    return [(word, other) for word, others in entries for other in others.split(", ")]


def turned(pairs: Pairs) -> Pairs:
    """From the other side. A word's first translation is one that gives it early."""
    seen: dict[str, int] = {}
    ranked = []
    for word, other in pairs:
        seen[word] = seen.get(word, -1) + 1
        ranked.append((seen[word], (other, word)))
    return [pair for _, pair in sorted(ranked, key=lambda item: item[0])]


def _bridge(built: Snapshot, source: str, target: str) -> Bridge | None:
    listed, seeds = (_between(built, source, target, kind) for kind in ("listed", "seeds"))
    if not seeds:
        return None
    stock = {source, target} == {*SHIPPED} and built.manifest.bases.keys().isdisjoint(SHIPPED)
    maps = partial(_shipped, source) if stock else partial(fitted, seeds)
    weights, back = language_data(WEIGHTS)["translation"], _between(built, target, source, "listed")
    return Bridge(listed, maps, weights, _JOINERS.get(target, ()), back)


bridge = Extension(Bridge.KIND, "words", _bridge)


def _between(built: Snapshot, source: str, target: str, kind: str) -> Pairs:
    """The pairs that are "listed" as translations, or all the "seeds" of a map.

    Two languages that are both joined to a third meet through it.
    """
    known = {SHIPPED: dictionary()}
    for lang, joined in (built.decisions(Bridge.JOINED) or {}).items():
        rows = joined["listed"] + joined["learnt"] * (kind == "seeds")
        known[lang, joined["to"]] = [(word, other) for word, other in rows]

    def direct(a: str, b: str) -> Pairs:
        return known.get((a, b)) or turned(known.get((b, a), ()))

    found = direct(source, target)
    for third in sorted({lang for two in known for lang in two} - {source, target}):
        if not found:
            onward = {fold(word): other for word, other in reversed(direct(third, target))}
            found = [(a, onward[fold(b)]) for a, b in direct(source, third) if fold(b) in onward]
    return found


def _shipped(source: str, *spaces: Space) -> tuple[Matrix, Matrix]:
    maps, first = np.load(MAPS).astype(np.float32), SHIPPED.index(source)
    return maps[first], maps[1 - first]


def fitted(pairs: Pairs, source: Space, target: Space) -> tuple[Matrix, Matrix]:
    """The maps of other vectors are fitted when asked for, so that they follow every build."""
    terms = ((source.exact(fold(a)), target.exact(fold(b))) for a, b in pairs)
    both = [(a.vector, b.vector) for a, b in terms if a and b]
    if len(both) < FEWEST_PAIRS:
        raise TextmineError(
            f"the two languages' vectors have only {len(both)} known pairs of words",
            "give more with `textmine vectors join FILE`",
        )
    return shared_space(*map(np.stack, zip(*both)))
