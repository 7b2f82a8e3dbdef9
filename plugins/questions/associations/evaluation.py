"""`evaluate`: how well a space does on puzzles, word pairs and analogies."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Effect,
    InputError,
    Lang,
    Result,
    Space,
    Table,
    Term,
    View,
    Workspace,
    command,
    progress,
)
from textmine.toolkit.arrays import Ints, Matrix, Vector, unit
from textmine.toolkit.files import check_output
from textmine.toolkit.plots import PICTURES

from .items import named, picked, rating_column, read_rows, word_columns
from .rank_plot import plot_ranks
from .solver import mean_cosines
from .solving import Method, solver_of

_BATCH = 64
# 256 MB.
_SCORES_HELD = 1 << 26
# The paper's swarm: the words within this cosine of the clues' mean.
_SWARM = 0.3


@dataclass(frozen=True)
class Ranks(Result):
    """Rates are of all items: one whose answer is never offered, or with no known clue, misses.

    `stratification` is the worst rank as a share of the vocabulary. `bins` counts the answers at
    ranks 1-10, 11-20 and so on.
    """

    items: int
    vocabulary: int
    coverage: float
    first: float
    top10: float
    top100: float
    worst_rank: int | None
    stratification: float | None
    bins: list[int]

    def view(self) -> Iterator[View]:
        names = ["items", "coverage", "first", "top 10", "top 100", "worst rank", "stratification"]
        rates = [f"{rate:.1%}" for rate in (self.coverage, self.first, self.top10, self.top100)]
        layered = "" if self.stratification is None else f"{self.stratification:.1%}"
        yield Table([[self.items, *rates, self.worst_rank, layered]], names)
        yield Table([["answers", *self.bins]], ["rank to", *map(str, range(10, 101, 10))])


def _summary(ranks: Ints, items: int, space: Space) -> Ranks:
    size = int(np.count_nonzero(space.weight))
    worst = int(ranks.max()) if len(ranks) else None
    rates = [float((ranks <= most).sum() / items) for most in (np.inf, 1, 10, 100)]
    bins = np.bincount((ranks[ranks <= 100] - 1) // 10, minlength=10).tolist()
    return Ranks(
        items, size, rates[0], rates[1], rates[2], rates[3], worst, worst and worst / size, bins
    )


Item = tuple[list[Term], Term]


def _answerable(space: Space, items: Sequence[Item]) -> list[Item]:
    """Those whose answer is a candidate. A given word is none, in any inflection."""
    places = cache(space.places)
    return [
        (given, answer)
        for given, answer in items
        if {p for p in places(answer, True) if space.weight[p]}
        - {p for t in given for p in places(t)}
    ]


def _ranks(
    space: Space, items: Sequence[Item], score: Callable[[list[list[Term]]], Iterable[Vector]]
) -> Ints:
    """Each answer's place among the candidates. A given word is no candidate."""
    ranks, withheld = np.zeros(len(items), np.int64), np.flatnonzero(space.weight == 0)
    places = cache(space.places)
    with progress("evaluating", len(items)) as advance:
        for batch in _batches([given for given, _ in items], _SCORES_HELD // len(space.weight)):
            for at, row in zip(batch, score([items[at][0] for at in batch])):
                given, answer = items[at]
                row[withheld] = -np.inf
                row[[place for term in given for place in places(term)]] = -np.inf
                ranks[at] = np.count_nonzero(row >= max(row[p] for p in places(answer, True)))
            advance(len(batch))
    return ranks


def _batches(questions: Sequence[Sequence[Term]], most: int) -> Iterator[list[int]]:
    """Places of questions that share many words, with at most so many of either in a batch."""
    uses = Counter(term.text for given in questions for term in given)
    keys = [sorted((-uses[term.text], term.text) for term in given) for given in questions]
    batch: list[int] = []
    words: set[tuple[int, str]] = set()
    for at in sorted(range(len(keys)), key=keys.__getitem__):
        words.update(keys[at])
        if batch and max(len(words), len(batch)) > most:
            yield batch
            batch, words = [], set(keys[at])
        batch.append(at)
    if batch:
        yield batch


def _looked_up(
    workspace: Workspace, rows: Sequence[Sequence[str]], lang: str | None, which: str
) -> tuple[str, Space, list[list[Term | None]]]:
    built = workspace.built
    if workspace.named:
        built.require()
    lang = lang or built.language_of([word for row in rows[:50] for word in row])
    space = built.space(lang, which)
    find = cache(space.find)
    return lang, space, [[find(word) for word in row] for row in rows]


@command("evaluate puzzles", section="Measuring", reads="workspace", slow=True)
def evaluate_puzzles(
    workspace: Workspace,
    file: Annotated[Path, "Rows of clues and then the solution, or columns so named."],
    *,
    method: Method = "agreement",
    out: Annotated[
        Path | None,
        "Plot rank against similarity and swarm density: .svg or .png.",
        Effect.WRITES_FILES,
    ] = None,
    which_space: str,
    lang: Lang = None,
) -> Ranks:
    """Solve a file of puzzles, and say where the solutions rank."""
    if out:
        check_output(out, PICTURES)
    header, rows = read_rows(workspace, file, "clue", "solution")
    free = [n for n in range(max(len(header or rows[-1][1]), 2)) if n not in named(header, "other")]
    clues = named(header, "clue")
    solution = [*named(header, "solution"), *[n for n in free if n not in clues][-1:], 1][0]
    clues = clues or [n for n in free if n < solution] or [n for n in free if n != solution]
    words = picked(file, rows, [*clues, solution], "its clues and then its solution")
    lang, space, found = _looked_up(workspace, words, lang, which_space)
    items = [
        (list(filter(None, given)), answer) for *given, answer in found if answer and any(given)
    ]
    items = _answerable(space, items)
    odds = solver_of(workspace, space, lang).odds
    ranks = _ranks(space, items, partial(mean_cosines, space) if method == "mean" else odds)
    if out:
        cosines = [unit(np.sum([c.vector for c in given], axis=0)) @ a.vector for given, a in items]
        swarms = [
            np.count_nonzero(row[space.weight > 0] > _SWARM)
            for start in range(0, len(items), _BATCH)
            for row in mean_cosines(space, [given for given, _ in items[start : start + _BATCH]])
        ]
        plot_ranks(out, ranks, np.array(cosines), np.array(swarms), _SWARM)
    return _summary(ranks, len(words), space)


@command("evaluate analogies", section="Measuring", reads="workspace", slow=True)
def evaluate_analogies(
    workspace: Workspace,
    file: Annotated[Path, "Rows of four words: A is to B as C is to D."],
    *,
    which_space: str,
    lang: Lang = None,
) -> Ranks:
    """Answer a file of analogies, and say where the answers rank."""
    header, rows = read_rows(workspace, file, "word")
    words = picked(file, rows, word_columns(header, rows, 4), "four words: A is to B as C is to D")
    _, space, found = _looked_up(workspace, words, lang, which_space)
    items = _answerable(space, [([a, b, c], d) for a, b, c, d in found if a and b and c and d])

    def score(questions: list[list[Term]]) -> Matrix:
        targets = unit(np.array([b.vector - a.vector + c.vector for a, b, c in questions]))
        return space.cosines(targets) * space.weight

    return _summary(_ranks(space, items, score), len(words), space)


@dataclass(frozen=True)
class Correlation(Result):
    """Of cosines with people's ratings. A pair with an unknown word has cosine 0."""

    items: int
    coverage: float
    spearman: float
    pearson: float

    def view(self) -> Iterator[View]:
        row = [self.items, f"{self.coverage:.1%}", f"{self.spearman:.3f}", f"{self.pearson:.3f}"]
        yield Table([row], ["items", "coverage", "Spearman", "Pearson"])


@command("evaluate pairs", section="Measuring", reads="workspace", slow=True)
def evaluate_pairs(
    workspace: Workspace,
    file: Annotated[Path, "Rows of two words and a rating, or columns so named."],
    *,
    which_space: str,
    lang: Lang = None,
) -> Correlation:
    """Correlate the closeness of word pairs with people's ratings."""
    from scipy.stats import rankdata

    header, rows = read_rows(workspace, file, "word", "rating")
    pair = word_columns(header, rows, 2)
    cells = picked(file, rows, [*pair, rating_column(header, rows, pair)], "two words and a rating")
    ratings = []
    for (line, _), (_, _, rating) in zip(rows, cells):
        try:
            ratings.append(float(rating.replace(",", ".")))
        except ValueError:
            raise InputError(
                f'{file}, line {line}: "{rating}" is not a number',
                "a row is two words and a rating",
            ) from None
    _, _, found = _looked_up(workspace, [row[:2] for row in cells], lang, which_space)
    cosines = [float(a.vector @ b.vector) if a and b else 0.0 for a, b in found]
    if not (np.std(cosines) > 0 and np.std(ratings) > 0):
        raise InputError(
            f"{file} has too few known pairs that differ", "check its language, or --lang"
        )
    return Correlation(
        len(found),
        sum(map(all, found)) / len(found),
        float(np.corrcoef(rankdata(cosines), rankdata(ratings))[0, 1]),
        float(np.corrcoef(cosines, ratings)[0, 1]),
    )
