"""What the places of two names in a text say of whether they are one person's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

from textmine.api import Span

from .speech import speech_edges

# In characters: a mention this far back is still in mind, and one this far off is in the scene.
_RECENT, _SCENE = 1500, 2500
# This share of the rarer name's mentions have to be in a scene with the other.
_NEAR = 0.25
# Names that are in one clause so often, and in this share of the rarer one's uses, are two people.
_TOGETHER, _TOGETHER_SHARE = 3, 0.03
_CLAUSE_END = re.compile(r"""[.!?;:"“”«»—–]|--| - |,['’]""")
_CLAUSE = 80

# Places among the mentions, in order.
Rows = Sequence[int]


class Evidence:
    def __init__(self, text: str, mentions: Sequence[Span]) -> None:
        self._text, self._mentions = text, mentions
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


def _around(rows: Rows, row: int) -> Rows:
    at = bisect_left(rows, row)
    return rows[max(at - 1, 0) : at + 1]
