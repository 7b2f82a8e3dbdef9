"""What the places of two names in a text say of whether they are one person's."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

from textmine.api import Span

from .grammar import tables
from .speech import speech_edges

# In characters: a mention this far back is still in mind, and one this far off is in the scene.
_RECENT, _SCENE = 1500, 2500
# This share of the rarer name's mentions have to be in a scene with the other.
_NEAR = 0.25
# Names that are in one clause so often, and in this share of the rarer one's uses, are two people.
_TOGETHER, _TOGETHER_SHARE = 3, 0.03
_CLAUSE_END = re.compile(r"""[.!?;:"“”«»—–]|--| - |,['’]""")
_CLAUSE = 80
# A name that is not used for so many characters has left the story for a while.
_EPISODE, _ACCOMPANIED = 20_000, 1 / 3
# Of so many mentions, so many must show a gender, and so many times as often as the other.
_READ, _SHOWN, _CLEAR = 80, 5, 3
# Of two people who follow each other, these shares of mentions in all may be in the other's time.
_ASTRAY = 0.35

# Places among the mentions, in order.
Rows = Sequence[int]


class Evidence:
    def __init__(self, text: str, mentions: Sequence[Span], lang: str) -> None:
        self._text, self._mentions, self._lang = text, mentions, lang
        self._starts = [span.start for span in mentions]

    def is_recent(self, earlier: int, row: int) -> bool:
        return bool(self._starts[row] - self._starts[earlier] < _RECENT)

    def near(self, some: Rows, others: Rows) -> bool:
        """Whether the rarer of two names is used in the scenes of the other."""
        few, many = sorted((some, others), key=len)
        starts = self._starts
        near = (
            any(abs(starts[n] - starts[row]) < _SCENE for n in _around(many, row)) for row in few
        )
        return sum(near) >= _NEAR * len(few)

    def accompanies(self, some: Rows, rows: Rows) -> bool:
        """Whether a good share of a name's mentions are in episodes that also have some others."""
        starts, places = self._starts, [self._starts[row] for row in some]
        cuts = [
            at for at in range(1, len(rows)) if starts[rows[at]] - starts[rows[at - 1]] > _EPISODE
        ]
        held = (
            stop - first
            for first, stop in pairwise([0, *cuts, len(rows)])
            if bisect_left(places, starts[rows[first]] - _SCENE)
            < bisect_left(places, starts[rows[stop - 1]] + _SCENE)
        )
        return sum(held) >= _ACCOMPANIED * len(rows)

    def nearest(self, rows: Rows, people: Sequence[Rows]) -> list[int]:
        """For each person, how many of a name's mentions have theirs the nearest in the scene."""
        starts, votes = self._starts, [0] * len(people)
        for row in rows:
            gap, who = min(
                (abs(starts[other] - starts[row]), who)
                for who, own in enumerate(people)
                for other in _around(own, row)
            )
            votes[who] += gap < _SCENE
        return votes

    def gender(self, rows: Rows) -> str | None:
        """What the pronouns or verbs after a name in its dictionary form say, if they agree."""
        cue = _gender_cue(self._lang)
        spans = [self._mentions[row] for row in rows[:: 1 + len(rows) // _READ]] if cue else []
        found = (
            cue.match(self._text, span.end)
            for span in spans
            if cue and self._text.endswith(span.normal, 0, span.end)
        )
        votes = Counter(match.lastgroup for match in found if match)
        gender = max(votes, key=votes.__getitem__, default=None)
        clear = votes[gender] >= max(_SHOWN, _CLEAR * (votes.total() - votes[gender]))
        return gender if clear else None

    def together(self, some: Rows, others: Rows) -> bool:
        """Whether two names often stand in one clause."""
        few, many = sorted((some, others), key=len)
        times = sum(
            any(self._in_a_clause(*sorted((row, n))) for n in _around(many, row)) for row in few
        )
        return times >= max(_TOGETHER, _TOGETHER_SHARE * len(few))

    def _in_a_clause(self, first: int, second: int) -> bool:
        start, later = self._mentions[first].end, self._mentions[second]
        end = later.start - len(later.title or "") - 1
        return (
            first != second
            and end - start < _CLAUSE
            and not _CLAUSE_END.search(self._text, start, end)
        )

    def is_spoken(self, rows: Rows) -> bool:
        """Whether a name is mostly what the characters say, and not the narrator."""
        return 2 * sum(bisect_right(self._edges, self._starts[row]) % 2 for row in rows) > len(rows)

    @cached_property
    def _edges(self) -> list[int]:
        return speech_edges(self._text)


def turning_point(earlier: Rows, later: Rows) -> int | None:
    """The row that best parts two people's mentions, if few are on the wrong side of it."""

    def astray(row: int) -> float:
        return 1 - bisect_left(earlier, row) / len(earlier) + bisect_left(later, row) / len(later)

    turn = min(later, key=astray)
    return turn if astray(turn) <= _ASTRAY else None


@cache
def _gender_cue(lang: str) -> re.Pattern[str] | None:
    pattern = tables(lang).get("references", {}).get("gender_cue")
    return re.compile(pattern) if pattern else None


def _around(rows: Rows, row: int) -> Rows:
    at = bisect_left(rows, row)
    return rows[max(at - 1, 0) : at + 1]
