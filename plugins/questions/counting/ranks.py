"""Which group has the most or the least: by a count, or by a share, a rate or a mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from textmine.toolkit.strings import several

if TYPE_CHECKING:
    from .counts import Row

Rank = Literal["most", "fewest", "highest", "lowest"]
_OTHER: dict[Rank, Rank] = {
    "most": "highest",
    "highest": "most",
    "fewest": "lowest",
    "lowest": "fewest",
}
# A share or a mean of fewer documents is chance, unless all the groups are as small.
_ENOUGH, _TIES_NAMED = 5, 3


@dataclass(frozen=True)
class Ranking:
    """`measure` is the attribute of a row that "highest" goes by, and `name` is its heading."""

    rank: Rank
    measure: str
    name: str

    @property
    def counts(self) -> bool:
        """Whether it goes by the mentions or the documents."""
        is_number = self.measure in ("mean", "total")
        return self.measure == "documents" or (self.rank in ("most", "fewest") and not is_number)

    def value(self, rows: Sequence["Row"]) -> float | None:
        found = [row.size if self.counts else getattr(row, self.measure) for row in rows]
        return None if None in found else sum(found)

    def least_documents(self, groups: Sequence[Sequence["Row"]]) -> int:
        if self.counts or self.measure == "total":
            return 1
        usual = sum(map(self._documents, groups)) // len(groups)
        return min(_ENOUGH, max(usual // 2, 1))

    def _documents(self, rows: Sequence["Row"]) -> int:
        return rows[0].documents if self.measure == "mean" else rows[0].of

    def ordered(self, groups: Sequence[list["Row"]]) -> list[list["Row"]]:
        """Those that lack the field or the measure, or are too small to tell, come last."""
        least, sign = self.least_documents(groups), -1 if self.rank in ("most", "highest") else 1

        def place(rows: list["Row"]) -> tuple[bool, bool, float]:
            value = self.value(rows)
            small = self._documents(rows) < least
            return rows[0].group is None or value is None, small, sign * (value or 0)

        return sorted(groups, key=place)

    def verdicts(self, groups: Sequence[list["Row"]]) -> list[str]:
        """The first group, and the first by the other measure if that is another group."""
        rankings = [self, Ranking(_OTHER[self.rank], self.measure, self.name)]
        (first, said), (second, also) = (each._verdict(groups) for each in rankings)
        return [said, also] if first and first.isdisjoint(second) else [said]

    def _verdict(self, groups: Sequence[list["Row"]]) -> tuple[set[str], str]:
        ordered = self.ordered(groups)
        row, value = ordered[0][0], self.value(ordered[0])
        least, high = self.least_documents(groups), self.rank in ("most", "highest")
        tied = [
            str(rows[0].group)
            for rows in ordered
            if self.value(rows) == value and rows[0].group is not None
            if self._documents(rows) >= least
        ]
        if not tied or value is None or (high and self.counts and not value):
            return set(), "no group has any"
        names = ", ".join(tied[:_TIES_NAMED])
        names += f" and {len(tied) - _TIES_NAMED:,} more" * (len(tied) > _TIES_NAMED)
        if self.counts:
            figure = several(int(value), "mention" if row.term else "document")
            return {*tied}, f"{names}: the {'most' if high else 'fewest'}, {figure}"
        figure = f"{value:.1%}" if self.measure == "share" else f"{value:,.2f}"
        name = self.name
        if self.measure == "per_million":
            name, figure = "rate", f"{value:,.0f} {self.name}"
        small = any(0 < self._documents(rows) < least for rows in groups)
        among = f", of those with {least} documents or more" * small
        return {*tied}, f"{names}: the {'highest' if high else 'lowest'} {name}, {figure}{among}"
