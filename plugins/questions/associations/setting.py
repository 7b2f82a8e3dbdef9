"""Setting puzzles: four varied clues that the solver gets right, or a whole board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from textmine.api import (
    Lang,
    Result,
    Say,
    Scored,
    Seed,
    Space,
    Table,
    Term,
    TextmineError,
    View,
    Workspace,
    command,
    notice,
)
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold

from .solver import Solver, share_a_root
from .solving import COLUMNS, SAYS, solver_of

CLUES = 4
_POOL = 50
# From the most varied clues to the most obvious: how much likeness to another clue counts against.
_VARIETY = (1.0, 0.8, 0.6, 0.45, 0.3, 0.15, 0.0)
_ATTEMPTS_EACH = 3


@dataclass(frozen=True)
class Column:
    """`rank` is the answer's place when the solver is given the clues."""

    answer: str
    words: list[Scored]
    rank: int


def set_column(
    solver: Solver, answer: Term, random: np.random.Generator, taken: Sequence[str] = ()
) -> Column:
    """The most varied clues with which the solver finds the answer, or comes nearest to it."""
    space = solver.space
    merits = space.cosines(answer.vector) * space.weight + solver.familiarity
    pool = []
    for term, merit in space.best(merits, 4 * _POOL, [answer]):
        if len(term.text) > 2 and not any(
            share_a_root(term.text, w) for w in (answer.text, *taken)
        ):
            pool.append((term, merit))
        if len(pool) == _POOL:
            break
    tries = [
        clues
        for variety in _VARIETY
        for _ in range(_ATTEMPTS_EACH)
        if len(clues := _varied(pool, variety, random)) == CLUES
    ]
    if not tries:
        raise TextmineError(f'too few words are near "{answer}"', "try another word, or more text")
    chances = solver.chances(tries)
    own = chances[:, space.places(answer)].max(axis=1, initial=0)
    ranks = (chances > own[:, None]).sum(axis=1) + 1
    words = [
        Scored(clue.text, float(clue.vector @ answer.vector)) for clue in tries[ranks.argmin()]
    ]
    return Column(answer.text, sorted(words, key=lambda word: -word.score), int(ranks.min()))


def _varied(
    pool: Sequence[tuple[Term, float]], variety: float, random: np.random.Generator
) -> list[Term]:
    """Each next clue is near the answer and far from the clues so far."""
    terms = [term for term, _ in pool]
    vectors = np.array([term.vector for term in terms])
    merits = np.array([merit for _, merit in pool]) + random.normal(0, 0.04, len(pool))
    likeness = np.zeros(len(pool))
    chosen: list[Term] = []
    while len(chosen) < CLUES and np.isfinite(merits).any():
        place = int((merits - variety * likeness).argmax())
        merits[place] = -np.inf
        if not any(share_a_root(terms[place].text, clue.text) for clue in chosen):
            chosen.append(terms[place])
            likeness = np.maximum(likeness, vectors @ vectors[place])
    return chosen


def set_board(
    solver: Solver, final: Term, random: np.random.Generator
) -> tuple[Column, list[Column]]:
    """The final's clues are the columns' answers. No root stands twice on the board."""
    top = set_column(solver, final, random)
    taken, columns = [final.text, *(word.term for word in top.words)], []
    for word in top.words:
        columns.append(set_column(solver, solver.space.term(word.term), random, taken))
        taken += [clue.term for clue in columns[-1].words]
    return top, columns


def random_word(solver: Solver, random: np.random.Generator) -> Term:
    """A common noun with a dense neighbourhood, which is what a concrete thing has."""
    space = solver.space
    frequency = space.column("frequency")
    fit = (space.column("parts") == NOUN) & (frequency > 8e-6) & (frequency < 2e-4)
    places = np.flatnonzero(fit & (space.weight > 0))
    if not len(places):
        places = np.flatnonzero(space.weight > 0)[:500]
    if not len(places):
        raise TextmineError("there are too few words to make a puzzle of", "build more text")
    terms = [space.term(space.candidate(int(place))) for place in random.choice(places, 8)]

    def merit(term: Term) -> tuple[bool, float]:
        near = space.nearest(term.vector, 30, [term])
        return term.text == fold(term.text), near[-1][1] if near else 0

    return max(terms, key=merit)


@dataclass(frozen=True)
class Puzzle(Result):
    """`words` are the clues to `answer`. On a board each is the answer to one of `columns`."""

    answers_in = "words"
    answer: str
    words: list[Scored]
    rank: int
    columns: list[Column]

    def view(self) -> Iterator[View]:
        if self.columns:
            rows = [[column.words[row].term for column in self.columns] for row in range(CLUES)]
            answers = [f"= {column.answer}" for column in self.columns]
            yield Table([*rows, answers], list(COLUMNS))
        else:
            yield Say(" · ".join(word.term for word in self.words), "title")
        yield Say(f"★ {self.answer}", "quiet")


@command(section="Associations", says=SAYS, reads="workspace")
def puzzle(
    workspace: Workspace,
    space: Space,
    word: Annotated[Term | None, "The answer. Without it, a random noun."] = None,
    *,
    board: Annotated[bool, "Make the whole game: four columns, and the word as its final."] = False,
    lang: Lang = None,
    seed: Seed = None,
) -> Puzzle:
    """Make four varied clues for a word, none of which gives away its root."""
    solver = solver_of(workspace, space, lang)
    random = np.random.default_rng(0 if word and seed is None else seed)
    answer = word or random_word(solver, random)
    top, columns = (
        set_board(solver, answer, random) if board else (set_column(solver, answer, random), [])
    )
    for column in (top, *columns):
        if column.rank > 1:
            notice(f'the solver puts "{column.answer}" only in place {column.rank:,} for its clues')
    return Puzzle(top.answer, top.words, top.rank, columns)
