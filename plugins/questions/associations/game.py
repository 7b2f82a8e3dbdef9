"""`play`: the association game, in the bot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Lang,
    Ref,
    Say,
    Seed,
    Space,
    Table,
    Term,
    Turn,
    View,
    Workspace,
    command,
    language_data,
)
from textmine.toolkit.spelling import fold

from .setting import CLUES, random_word, set_board
from .solver import Solver
from .solving import COLUMNS, SAYS, guess_board, solver_of

FINAL = len(COLUMNS)
_NAMES = [*COLUMNS, "F"]
# Russian keyboards: А, Б, В, Г in order, and С and Д for the letters that they look or sound like.
_LETTERS = {
    **dict(zip("abcdf★", [0, 1, 2, 3, 4, 4])),
    **dict(zip("абвгсдф", [0, 1, 2, 3, 2, 3, 4])),
}
_COLUMN_POINTS, _FINAL_POINTS = 5, 10
# The bot speaks up when it is at least this sure.
_SURE = 0.3


@dataclass(frozen=True)
class Position(Turn):
    """The board as the players see it: a closed field and an unsolved answer are null."""

    events: list[str]
    fields: list[list[str | None]]
    answers: list[str | None]
    scores: dict[str, int]
    over: bool
    prompt: str = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield from map(Say, self.events)
        rows = [
            [
                column[row] or Ref(f"[{name}{row + 1}]", line=f"{name}{row + 1}")
                for name, column in zip(COLUMNS, self.fields)
            ]
            for row in range(CLUES)
        ]
        answers = [f"{name} = {answer or '?'}" for name, answer in zip(_NAMES, self.answers)]
        yield Table([*rows, answers[:FINAL]])
        scores = " · ".join(f"{player} {points}" for player, points in self.scores.items())
        yield Say(f" {answers[FINAL]}    {scores}", "title")
        if self.prompt:
            yield Say(self.prompt, "quiet")


class Game:
    """Players open fields and guess. A wrong guess, a pass or a second field ends a turn."""

    def __init__(self, solver: Solver, lang: str, alone: bool, random: np.random.Generator) -> None:
        self._solver, self._random = solver, random
        path = SAYS / f"says.{lang}.toml"
        self._words = language_data(path if path.exists() else SAYS / "says.en.toml")["game"]
        top, columns = set_board(solver, random_word(solver, random), random)
        # The hardest clue comes first.
        self._clues = [[word.term for word in reversed(column.words)] for column in columns]
        self._answers = [*(column.answer for column in columns), top.answer]
        self._open: set[tuple[int, int]] = set()
        self._solved: set[int] = set()
        self._wrong: set[tuple[int, str]] = set()
        self._you, self._bot = self._words["you"], None if alone else self._words["bot"]
        self._scores = dict.fromkeys(filter(None, (self._you, self._bot)), 0)
        self._opened_this_turn = False
        self._events: list[str] = []

    def position(self, prompt: str = "") -> Position:
        over = FINAL in self._solved
        events, self._events = self._events, []
        return Position(
            None if over else self.move,
            events,
            [
                [clue if self._shows(c, r) else None for r, clue in enumerate(clues)]
                for c, clues in enumerate(self._clues)
            ],
            [answer if c in self._solved else None for c, answer in enumerate(self._answers)],
            dict(self._scores),
            over,
            "" if over else self._words[prompt or "prompt"],
        )

    def move(self, line: str) -> Position | None:
        """The position after a line, or None if the line is not a move."""
        said = fold(line).strip(" .!")
        if match := re.fullmatch(rf"(?:(?:{self._words['open']}) )?(\w) ?([1-4])", said):
            if _LETTERS.get(match[1], FINAL) == FINAL:
                return None
            self._open_field(_LETTERS[match[1]], int(match[2]) - 1)
        elif re.fullmatch(self._words["give_up"], said):
            self._solved.update(range(FINAL + 1))
            self._tell("gave_up", answer=self._answers[FINAL])
        elif re.fullmatch(self._words["pass"], said):
            self._end_turn()
        elif match := re.fullmatch(
            rf"({self._words['final']}|\w|★)(?: ?[=:] ?(.+)| (\S+(?: \S+)?))", said
        ):
            column = FINAL if len(match[1]) > 1 else _LETTERS.get(match[1])
            if column is None:
                return None
            self._try(column, match[2] or match[3])
        elif " " not in said:
            return self.position("rules")
        else:
            return None
        return self.position()

    def _shows(self, column: int, row: int) -> bool:
        return column in self._solved or (column, row) in self._open

    def _open_field(self, column: int, row: int) -> None:
        if self._opened_this_turn and not self._shows(column, row):
            self._end_turn()
        if self._shows(column, row):
            self._tell("shown", field=f"{COLUMNS[column]}{row + 1}")
        else:
            self._reveal(self._you, column, row)
            self._opened_this_turn = True

    def _reveal(self, player: str, column: int, row: int) -> None:
        self._open.add((column, row))
        self._tell(
            "opens",
            player=player,
            field=f"{COLUMNS[column]}{row + 1}",
            word=self._clues[column][row],
        )

    def _try(self, column: int, word: str) -> None:
        if column in self._solved:
            self._tell("already", column=_NAMES[column])
        elif not self._guess(self._you, column, word):
            self._end_turn()

    def _guess(self, player: str, column: int, word: str) -> bool:
        space, answer = self._solver.space, self._answers[column]
        term = space.find(word)
        if term is None or space.family(term.text) != space.family(answer):
            self._wrong.add((column, fold(term.text if term else word)))
            warm = term is not None and term.vector @ space.term(answer).vector > 0.5
            self._tell(
                "close" if warm else "wrong", player=player, column=_NAMES[column], word=word
            )
            return False
        won = [c for c in range(FINAL) if c not in self._solved] if column == FINAL else [column]
        closed = sum(not self._shows(c, row) for c in won for row in range(CLUES))
        points = _FINAL_POINTS * (column == FINAL) + _COLUMN_POINTS * len(won) + closed
        self._scores[player] += points
        self._solved.update({column, *won})
        self._tell("right", player=player, column=_NAMES[column], word=answer, points=points)
        return True

    def _end_turn(self) -> None:
        """The bot opens a field, and guesses for as long as it is sure and right."""
        self._opened_this_turn = False
        if self._bot is None:
            return
        closed = [(c, r) for c in range(FINAL) for r in range(CLUES) if not self._shows(c, r)]
        if closed:
            self._reveal(self._bot, *closed[self._random.integers(len(closed))])
        while FINAL not in self._solved:
            chance, column, word = max(self._ideas(), default=(0.0, 0, ""))
            if (
                not word
                or chance < (_SURE if closed else 0)
                or not self._guess(self._bot, column, word)
            ):
                break

    def _ideas(self) -> Iterator[tuple[float, int, str]]:
        """What the bot makes of the open fields and solved columns, and of nothing else."""
        space = self._solver.space
        seen: list[list[Term]] = [
            [space.term(clue) for row, clue in enumerate(clues) if self._shows(column, row)]
            for column, clues in enumerate(self._clues)
        ]
        solved = [space.term(self._answers[c]) if c in self._solved else None for c in range(FINAL)]
        columns, final = guess_board(self._solver, seen, solved, 3 + len(self._wrong))
        for column, found in enumerate([*columns, final]):
            # One clue leaves more doubt than the solver, made for four, admits.
            known = len(self._solved) if column == FINAL else len(seen[column])
            for term, chance in found:
                if column not in self._solved and (column, fold(term.text)) not in self._wrong:
                    yield chance * min(known / 3, 1) ** 2, column, term.text

    def _tell(self, event: str, **values: object) -> None:
        self._events.append(self._words[event].format(**values))


@command(section="Associations", says=SAYS, reads="workspace")
def play(
    workspace: Workspace,
    space: Space,
    *,
    alone: Annotated[bool, "Play without the bot as an opponent."] = False,
    lang: Lang = None,
    seed: Seed = None,
) -> Position:
    """Play the association game: open fields, and guess the columns and the final."""
    assert lang
    game = Game(solver_of(workspace, space, lang), lang, alone, np.random.default_rng(seed))
    return game.position("rules")
