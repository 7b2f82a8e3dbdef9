"""What `count` gives, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from textmine.api import VIEW_ONLY, Chart, Result, Say, Table, View
from textmine.toolkit.strings import several

from .hits import passed_over

# A longer table is cut to its largest groups.
_LONGEST_TABLE, _LARGEST = 60, 10


@dataclass(frozen=True)
class Row:
    """`documents` are those that mention the term, out of a group `of` so many, with its `words`.

    `mean` is over those documents. With no term, they are all of the group's.
    """

    group: Any
    term: str | None
    documents: int
    mentions: int | None
    per_million: float | None
    mean: float | None
    of: int
    words: int


@dataclass(frozen=True)
class Dated:
    """A document, with its date or else its period."""

    id: str
    date: Any

    def __str__(self) -> str:
        return f"{self.date} ({self.id})"


@dataclass(frozen=True)
class Total:
    """A term in the whole selection. By time it has a `first` and a `last` mention.

    In one document, `dispersion` has its mentions in each of equal parts. `others` counts the
    places where its words stand for something else.
    """

    term: str | None
    documents: int
    mentions: int | None
    first: Dated | None
    last: Dated | None
    dispersion: list[int] | None
    others: dict[str, int]


@dataclass(frozen=True)
class Counts(Result):
    """A row for each group and term. Times and numbers are in order, and others by size."""

    rows: list[Row]
    totals: list[Total]
    by: str | None
    mean_of: str | None
    where: str
    by_time: bool = field(default=False, metadata=VIEW_ONLY, repr=False)
    # Whether the user said how many groups to show.
    cut: bool = field(default=False, metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        if self.where:
            yield Say(self.where, "quiet")
        groups = self._groups()
        drawn = self.totals[0].dispersion or (self.by_time and not self.cut and len(groups) > 1)
        if drawn and (chart := self.chart()):
            yield chart
        shown = groups
        if len(groups) > _LONGEST_TABLE and not self.cut:
            largest = sorted(groups, key=lambda rows: -sum(map(size_of, rows)))[:_LARGEST]
            shown = [rows for rows in groups if any(rows is other for other in largest)]
            shown = [rows for rows in shown if any(map(size_of, rows))] or shown
        yield self._table([row for rows in shown for row in rows])
        if len(shown) < len(groups):
            yield Say(f"the largest {len(shown)} of {len(groups):,}; --top shows more", "quiet")
        for total in self.totals:
            if self.by:
                found = several(total.documents, "document")
                if total.mentions is not None:
                    found = f"{total.term}: {several(total.mentions, 'mention')} in {found}"
                yield Say(found + f"; first {total.first}, last {total.last}" * bool(total.first))
            yield from passed_over(total.others)

    def chart(self) -> Chart | None:
        """The means, the rates or the documents by group, or the mentions through one document."""
        if parts := len(self.totals[0].dispersion or ()):
            labels = [f"{part / parts:.0%}" for part in range(parts)]
            series = {str(total.term): total.dispersion or [] for total in self.totals}
            return Chart(labels, series, "mentions through the document")
        if not self.by:
            return None
        groups = [rows for rows in self._groups() if rows[0].group is not None or not self.by_time]
        measure, title = "documents", "documents"
        if self.mean_of:
            measure, title = "mean", f"mean {self.mean_of}"
        elif self.totals[0].term:
            measure, title = "per_million", "mentions per million words"
        return Chart(
            [self._name(rows[0]) for rows in groups],
            {rows[0].term or "": [getattr(r, measure) for r in rows] for rows in zip(*groups)},
            f"{title} by {self.by}" + f", {self.where}" * bool(self.where),
            ordered=self.by_time,
        )

    def _groups(self) -> list[list[Row]]:
        step = len(self.totals)
        return [self.rows[at : at + step] for at in range(0, len(self.rows), step)]

    def _name(self, row: Row) -> str:
        return f"no {self.by}" if row.group is None else str(row.group)

    def _table(self, rows: list[Row]) -> Table:
        names = ["documents", "words"]
        if self.totals[0].term:
            names = ["term", "documents", "of", "mentions", "per_million"]
        columns: list[tuple[str, list[Any]]] = [
            *([(self.by, [*map(self._name, rows)])] if self.by else []),
            *((name.replace("_", " "), [getattr(row, name) for row in rows]) for name in names),
            *([(f"mean {self.mean_of}", [row.mean for row in rows])] if self.mean_of else []),
        ]
        return Table([*zip(*(cells for _, cells in columns))], [name for name, _ in columns])


def size_of(row: Row) -> int:
    return row.documents if row.mentions is None else row.mentions
