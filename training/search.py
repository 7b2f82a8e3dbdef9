"""The split into a tuning half and a held-out half, and a coordinate search over named weights."""

import hashlib
import random
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

SEED = 0

Item = TypeVar("Item")


class Halves(NamedTuple):
    tuning: list
    held_out: list


def is_held_out(key: str) -> bool:
    """The same on every machine, and whatever other items there are."""
    return hashlib.sha256(f"{SEED} {key}".encode()).digest()[0] % 2 == 1


def split(items: Iterable[Item], key: Callable[[Item], str] = str) -> Halves:
    """Items with the same key fall in the same half, and keep their order."""
    halves = Halves([], [])
    for item in items:
        (halves.held_out if is_held_out(key(item)) else halves.tuning).append(item)
    return halves


def coordinate_search(
    score: Callable[[dict[str, float]], float],
    start: Mapping[str, float],
    step: float | Mapping[str, float] = 1.0,
    halvings: int = 4,
) -> dict[str, float]:
    """The weights with the highest score found by moving one at a time.

    `step` is the first move, for all weights or for each. It is halved when no move helps.
    """
    order, weights = random.Random(SEED), dict(start)
    steps = step if isinstance(step, Mapping) else dict.fromkeys(weights, step)
    highest = score(weights)
    for halved in range(halvings + 1):
        moved = True
        while moved:
            moved = False
            for name in order.sample(list(weights), len(weights)):
                for move in (steps[name] / 2**halved, -steps[name] / 2**halved):
                    trial = {**weights, name: round(weights[name] + move, 6)}
                    if (reached := score(trial)) > highest:
                        weights, highest, moved = trial, reached, True
                        break
    return weights
