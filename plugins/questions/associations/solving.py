"""`solve`, and guessing at a whole board."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Bar,
    KnownTerms,
    Lang,
    Limits,
    Ref,
    Result,
    Scored,
    Space,
    Table,
    Term,
    Top,
    UsageError,
    View,
    Workspace,
    command,
    known_terms,
    language_data,
)
from textmine.toolkit.arrays import Vector

from .solver import Solver, Weights, mean_cosines

SAYS = Path(__file__).parent
COLUMNS = "ABCD"
Method = Annotated[
    Literal["agreement", "mean"], "`mean` is the paper's: the cosine with their mean."
]
_CLUES_SHOWN = 6
_GUESSES_WEIGHED = 3


def solver_of(workspace: Workspace, space: Space, lang: str | None) -> Solver:
    tables = language_data(SAYS / "weights.toml")
    weights = Weights(
        **tables.get(lang or "", tables["default"]), closer=tables.get(f"{lang}_closer", {})
    )
    return workspace.built.keep((Solver, space), lambda: Solver(space, weights))


@dataclass(frozen=True)
class Answer:
    """`support` has the answer's cosine with each clue."""

    term: str
    score: float
    support: dict[str, float]


@dataclass(frozen=True)
class Solution(Result):
    """Answers, best first. By default a score is a probability."""

    answers_in = "words"
    words: list[Answer]
    unknown: list[str]
    clues: list[str] = field(metadata=VIEW_ONLY, repr=False)

    @property
    def terms(self) -> list[str]:
        return [word.term for word in self.words]

    def view(self) -> Iterator[View]:
        shown = self.clues[:_CLUES_SHOWN]
        rows = [
            (Ref.to_term(w.term), Bar(w.score), *(w.support[clue] for clue in shown))
            for w in self.words
        ]
        yield Table(rows, ["", "", *shown])


@command(section="Associations", says=SAYS, reads="workspace")
def solve(
    workspace: Workspace,
    space: Space,
    clues: Annotated[KnownTerms, Limits(1, 1000)],
    *,
    method: Method = "agreement",
    lang: Lang = None,
    top: Top = 10,
) -> Solution:
    """Guess the word that links the clues, and show how each supports it."""
    if method == "mean":
        (scores,) = mean_cosines(space, [clues]) * (space.weight > 0)
    else:
        (scores,) = solver_of(workspace, space, lang).chances([clues])
    answers = [
        Answer(term.text, score, {clue.text: float(clue.vector @ term.vector) for clue in clues})
        for term, score in space.best(scores, top, clues)
    ]
    return Solution(answers, list(clues.unknown), [clue.text for clue in clues])


def guess_board(
    solver: Solver, columns: Sequence[Sequence[Term]], solved: Sequence[Term | None], top: int
) -> tuple[list[list[tuple[Term, float]]], list[tuple[Term, float]]]:
    """The likeliest answers to each column and to the final, from what is known of a board."""
    space = solver.space
    guesses = [
        [(answer, 1.0)]
        if answer
        else space.best(solver.chances([clues])[0], max(top, _GUESSES_WEIGHED), clues)
        if clues
        else []
        for clues, answer in zip(columns, solved)
    ]
    # A column that is not solved is a clue to the final as the blend of its likeliest answers.
    blends = [
        Term(found[0][0].text, _blend(found[:_GUESSES_WEIGHED])) for found in guesses if found
    ]
    shown = [*blends, *(clue for clues in columns for clue in clues)]
    final = space.best(solver.chances([blends])[0], top, shown) if blends else []
    return [found[:top] for found in guesses], final


def _blend(found: Sequence[tuple[Term, float]]) -> Vector:
    return np.average([term.vector for term, _ in found], 0, [p + 1e-9 for _, p in found]).astype(
        np.float32
    )


@dataclass(frozen=True)
class Guesses(Result):
    columns: list[list[Scored]]
    final: list[Scored]

    def view(self) -> Iterator[View]:
        named = [*zip(COLUMNS, self.columns), ("★", self.final)]
        yield Table(
            [
                (name, found[0].term, Bar(found[0].score), ", ".join(s.term for s in found[1:]))
                for name, found in named
                if found
            ]
        )


@command(section="Associations", says=SAYS, reads="workspace")
def guess(
    workspace: Workspace,
    board: Annotated[list[str], "The columns, as in `sea, sand; pen, ink = paper; snow`."],
    *,
    lang: Lang = None,
    top: Top = 3,
) -> Guesses:
    """Guess at a board that you describe: up to four columns, and the final.

    Semicolons part the columns and commas the clues. A solved column ends with `= answer`.
    """
    text = " ".join(board)
    parts = board if all("," in item for item in board) and ";" not in text else [text]
    pieces = [p for part in parts for p in re.split(r"[;|\n]|(?<!\w)[A-DА-Гa-dа-г]\s?[:)]", part)]
    described = [piece.partition("=") for piece in pieces if re.search(r"\w", piece)]
    if not 1 <= len(described) <= len(COLUMNS):
        raise UsageError(
            f"a board has from 1 to 4 columns, not {len(described)}",
            "part them with semicolons: sea, sand; pen, ink",
        )
    words = [
        [
            word.strip(" .?!")
            for word in clues.split("," if "," in text else None)
            if word.strip(" .?!")
        ]
        for clues, _, _ in described
    ]
    lang = lang or workspace.built.language_of([word for column in words for word in column])
    space = workspace.built.space(lang)
    columns = [known_terms(space, column) for column in words]
    solved = [space.term(answer.strip(" .,?!")) if mark else None for _, mark, answer in described]
    guesses, final = guess_board(solver_of(workspace, space, lang), columns, solved, top)
    *scored, last = ([Scored(t.text, score) for t, score in found] for found in (*guesses, final))
    return Guesses(scored, last)
