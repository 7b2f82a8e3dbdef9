"""The `vectors join` command: a further language's way into the shared space."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    File,
    InputError,
    Lang,
    Result,
    Say,
    Source,
    TextmineError,
    UsageError,
    View,
    Workspace,
    command,
    progress,
)
from textmine.artifacts.bridge import Bridge, Pool
from textmine.toolkit.alignment import self_learnt, shared_space
from textmine.toolkit.arrays import Ints, Matrix, unit
from textmine.toolkit.neighbours import nearest_rows
from textmine.toolkit.spelling import fold
from textmine.toolkit.transliteration import sounds

from .bridges import FEWEST_PAIRS, SHIPPED, Pairs, dictionary, turned

_WORDS, _ROUNDS, _MOST_PAIRS = 12_000, 4, 20_000
# Shorter words sound alike by chance, and those past the commonest have poor vectors.
_SHORTEST, _COMMON = 3, 5_000
# One seed in so many is held out, and this share of those must find their pair in the first five.
_HELD_OUT, _LEAST_FOUND = 5, 0.1


@dataclass(frozen=True)
class Joined(Result):
    """So many `seeds` grew to so many `pairs`. `accuracy` is of held-out seeds, in the top 5."""

    lang: str
    to: str | None
    seeds: int = 0
    pairs: int = 0
    accuracy: float | None = None

    def view(self) -> list[View]:
        if self.to is None:
            return [Say(f"{self.lang} is no longer joined")]
        return [
            Say(f"{self.lang} is joined to {self.to}: {self.seeds:,} seeds, {self.pairs:,} pairs"),
            Say(
                f"{self.accuracy:.0%} of held-out seeds find their pair in the first five", "quiet"
            ),
        ]


@command("vectors join", section="Vectors", writes="workspace", slow=True)
def vectors_join(
    workspace: Workspace,
    file: Annotated[Path | None, "A word and its translation on each line."] = None,
    *,
    to: Annotated[str | None, "The language to join. Without it, the one that fits best."] = None,
    reset: Annotated[bool, "Part the language from the others again."] = False,
    lang: Lang = None,
) -> Joined:
    """Map a further language's vectors into the space that English and Russian share.

    The seeds are the file's pairs, and the words that sound alike in both languages.
    """
    built = workspace.built
    built.require()
    joined = built.decisions(Bridge.JOINED) or {}
    further = sorted({*built.languages, *built.manifest.bases} - {*SHIPPED})
    if not lang and len(further) != 1:
        raise UsageError("vectors join needs --lang", "English and Russian are joined already")
    lang = lang or further[0]
    if reset:
        if file or to or joined.pop(lang, None) is None:
            raise UsageError("--reset takes only a language that was joined", "name it with --lang")
        workspace.change(decisions={Bridge.JOINED: joined or None})
        return Joined(lang, None)
    listed = _read(file) if file else []
    if listed and not to:
        to = built.language_of([other for _, other in listed[:50]])
    # The shipped languages' words say which of them is the nearer, and nothing is downloaded.
    to = workspace.language(to).code if to else _nearest(Pool(built.space(lang)), lang)
    if to == lang:
        raise UsageError(f"{lang} cannot be joined to itself", "name another language with --to")
    with progress(f"joining {lang} to {to}"):
        seeds, learnt, accuracy = _learnt(Pool(built.space(lang)), Pool(built.space(to)), listed)
    joined[lang] = {"to": to, "listed": listed, "learnt": learnt}
    workspace.change(decisions={Bridge.JOINED: joined})
    return Joined(lang, to, seeds, len(learnt), accuracy)


def _read(file: Path) -> Pairs:
    pairs: list[tuple[str, str]] = []
    with file.open("rb") as stream:
        for number, line in enumerate(File(str(file), stream, Source()).lines(), 1):
            cells = [
                c.strip() for c in re.split("\t" if "\t" in line else r",|\s+", line) if c.strip()
            ]
            if not cells or line.startswith("#"):
                continue
            if len(cells) != 2 or len(pairs) == _MOST_PAIRS:
                raise InputError(
                    f"{file}, line {number}: "
                    + ("this is not a pair" if len(cells) != 2 else f"over {_MOST_PAIRS:,} pairs"),
                    "give a word, a tab and its translation on each line, the commonest words",
                )
            pairs.append((cells[0], cells[1]))
    if not pairs:
        raise InputError(f"{file} has no pairs", "give a word, a tab and its translation a line")
    return pairs


def _nearest(pool: Pool, lang: str) -> str:
    heard = set(sounds([*map(pool.text, range(min(len(pool), _WORDS)))]))
    words = dict(zip(SHIPPED, (dictionary(), turned(dictionary()))))
    others = (code for code in SHIPPED if code != lang)
    return max(others, key=lambda code: len(heard & {*sounds([word for word, _ in words[code]])}))


def _learnt(source: Pool, target: Pool, listed: Pairs) -> tuple[int, Pairs, float]:
    """How many seeds there were, the pairs that they grew to, and the held-out accuracy."""
    words, others = ([*map(pool.text, range(len(pool)))] for pool in (source, target))
    here, there = (_first_rows([*map(fold, texts)]) for texts in (words, others))
    given = [
        (here[a], there[b]) for a, b in (map(fold, p) for p in listed) if a in here and b in there
    ]
    here, there = _first_rows(_stems(words[:_COMMON])), _first_rows(_stems(others[: 3 * _COMMON]))
    alike = [(row, there[s]) for s, row in here.items() if s in there and len(s) >= _SHORTEST]
    seeds = np.array([*dict(alike + given).items()], np.intp).reshape(-1, 2)
    x, y = (pool.vectors(np.arange(len(pool))) for pool in (source, target))
    accuracy = _accuracy(x, y, seeds) if len(seeds) >= 2 * FEWEST_PAIRS else 0.0
    if accuracy < _LEAST_FOUND:
        raise TextmineError(
            f"the languages do not meet: {accuracy:.0%} of {len(seeds):,} seeds are predicted",
            "give a file of a thousand pairs, or better vectors by `vectors import`",
        )
    pairs = self_learnt(x, y, seeds, _WORDS, _ROUNDS)
    return len(seeds), [(words[a], others[b]) for a, b in pairs.tolist()], accuracy


def _stems(words: list[str]) -> list[str]:
    """Their sounds without the last vowels, in which related languages differ most."""
    return [heard.rstrip("aeiou") for heard in sounds(words)]


def _first_rows(keys: list[str]) -> dict[str, int]:
    return {key: row for row, key in reversed(list(enumerate(keys)))}


def _accuracy(x: Matrix, y: Matrix, seeds: Ints) -> float:
    held = np.arange(len(seeds)) % _HELD_OUT == 0
    a, b = shared_space(x[seeds[~held, 0]], y[seeds[~held, 1]])
    near = nearest_rows(unit(x[seeds[held, 0]] @ a), unit(y @ b), 5)[0]
    return float((near == seeds[held, 1:]).any(axis=1).mean())
