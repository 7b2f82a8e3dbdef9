"""What `count` gives, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from textmine.api import VIEW_ONLY, Chart, Ref, Result, Say, Table, View
from textmine.toolkit.strings import several

from .hits import passed_over, translated
from .ranks import Rank, Ranking

# A longer table is cut to its largest groups.
_LONGEST_TABLE, _LARGEST = 60, 10


@dataclass(frozen=True)
class Row:
    """`documents` are those that mention the term, out of a group `of` so many, with its `words`.

    With no term and no `--share`, they are all of the group's. `share` is their part of the group,
    or else of the selection. `mean`, `median` and `total` are over those documents.
    """

    group: Any
    term: str | None
    documents: int
    mentions: int | None
    per_million: float | None
    mean: float | None
    of: int
    words: int
    share: float | None = None
    median: float | None = None
    total: float | None = None

    @property
    def size(self) -> int:
        return self.documents if self.mentions is None else self.mentions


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
    # The mentions of each translation that is counted, and of each that is too doubtful.
    translations: dict[str, int] = field(default_factory=dict)
    doubtful: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Counts(Result):
    """A row for each group and term. Times and numbers are in order, and others by size.

    Under `--rank` they are in that order, and the `verdicts` name the first.
    """

    rows: list[Row]
    totals: list[Total]
    by: str | None
    mean_of: str | None
    where: str
    share_of: str | None = None
    total_of: str | None = None
    verdicts: list[str] = field(default_factory=list)
    by_time: bool = field(default=False, metadata=VIEW_ONLY, repr=False)
    # Whether the user said how many groups to show.
    cut: bool = field(default=False, metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield from (Say(verdict, "title") for verdict in self.verdicts)
        if self.share_of and not self.by and len(self.rows) == 1:
            (row,) = self.rows
            yield Say(f"{row.share:.1%}: {row.documents:,} of {row.of:,} documents", "title")
        if within := " among ".join(filter(None, (self.share_of, self.where))):
            yield Say(within, "quiet")
        for total in self.totals if self.by else ():
            found = several(total.documents, "document")
            if total.mentions is not None:
                found = f"{total.term}: {several(total.mentions, 'mention')} in {found}"
            elif not (self.by_time or self.cut or self.share_of):
                values = sum(row.group is not None for row in self.rows)
                found += f", {several(values, 'value')} of {self.by}"
            yield Say(found + f"; first {total.first}, last {total.last}" * bool(total.first))
        groups = self._groups()
        drawn = self.totals[0].dispersion or (self.by_time and not self.cut and len(groups) > 1)
        if drawn and (chart := self.chart()):
            yield chart
        shown = groups
        if len(groups) > _LONGEST_TABLE and not self.cut:
            largest = sorted(groups, key=lambda rows: -sum(row.size for row in rows))
            largest = (groups if self.verdicts else largest)[:_LARGEST]
            shown = [rows for rows in groups if any(rows is other for other in largest)]
            if not self.verdicts:
                shown = [rows for rows in shown if any(row.size for row in rows)] or shown
        yield self._table([row for rows in shown for row in rows])
        if len(shown) < len(groups):
            end = "first" if self.verdicts else "largest"
            yield Say(f"the {end} {len(shown)} of {len(groups):,}; --top shows more", "quiet")
        for total in self.totals:
            yield from map(Say, translated(str(total.term), total.translations, total.doubtful))
            yield from passed_over(total.others)

    def chart(self) -> Chart | None:
        """The means, the rates or the documents by group, or the mentions through one document."""
        if parts := len(self.totals[0].dispersion or ()):
            labels = [f"{part / parts:.0%}" for part in range(parts)]
            series: dict[str, list[int]] = {
                Ref.to_term(str(total.term)): total.dispersion or [] for total in self.totals
            }
            return Chart(labels, series, "mentions through the document")
        if not self.by:
            return None
        groups = [rows for rows in self._groups() if rows[0].group is not None or not self.by_time]
        measure, title = self._measure()
        return Chart(
            [self._name(rows[0]) for rows in groups],
            {
                _cell(rows[0], "term") or "": [getattr(r, measure) for r in rows]
                for rows in zip(*groups)
            },
            f"{title} by {self.by}" + f", {self.where}" * bool(self.where),
            ordered=self.by_time,
        )

    def ranked(self, rank: Rank, top: int | None) -> "Counts":
        ranking, groups = Ranking(rank, *self._measure()), self._groups()
        rows = [row for rows in ranking.ordered(groups)[:top] for row in rows]
        return replace(self, rows=rows, verdicts=ranking.verdicts(groups), by_time=False)

    def _measure(self) -> tuple[str, str]:
        """The attribute of a row that the groups are compared by, and its name."""
        if self.mean_of:
            return "mean", f"mean {self.mean_of}"
        if self.total_of:
            return "total", f"total {self.total_of}"
        if self.totals[0].term:
            return "per_million", "mentions per million words"
        return ("share", f"share of {self.share_of}") if self.share_of else ("documents",) * 2

    def _groups(self) -> list[list[Row]]:
        step = len(self.totals)
        return [self.rows[at : at + step] for at in range(0, len(self.rows), step)]

    def _name(self, row: Row) -> str:
        name = f"no {self.by}" if row.group is None else str(row.group)
        return Ref.to_group(name, str(self.by), row.group)

    def _table(self, rows: list[Row]) -> Table:
        names = ["documents", *["share"] * bool(self.by), "words"]
        if self.totals[0].term:
            names = ["term", "documents", "of", "share", "mentions", "per_million"]
        elif self.share_of:
            names = ["documents", "of", "share"]
        headers = {name: name.replace("_", " ") for name in names}
        if self.mean_of:
            headers |= {"mean": f"mean {self.mean_of}", "median": "median"}
        if self.total_of:
            headers["total"] = f"total {self.total_of}"
        columns: list[tuple[str, list[Any]]] = [
            *([(self.by, [*map(self._name, rows)])] if self.by else []),
            *(
                (header, [_cell(row, name, self.by) for row in rows])
                for name, header in headers.items()
            ),
        ]
        return Table([*zip(*(cells for _, cells in columns))], [name for name, _ in columns])


def _cell(row: Row, name: str, by: str | None = None) -> Any:
    value = getattr(row, name)
    if name == "term" and value:
        return Ref.to_term(value, [Ref.condition(by, row.group)] if by else [])
    return f"{value:6.1%}" if name == "share" and value is not None else value
