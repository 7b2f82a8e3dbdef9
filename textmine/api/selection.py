"""The documents that `--where` picks, and the groups that `--by` splits them into."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from textmine.api.conditions import Condition, conditions
from textmine.api.parameters import FieldName
from textmine.api.results import Result
from textmine.artifacts.fields import Fields
from textmine.errors import TextmineError, UsageError
from textmine.output.views import Say, View, views_of
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.dates import periods_between
from textmine.toolkit.strings import several

By = Annotated[FieldName | None, "A field to group the documents by, such as year or label."]
Where = Annotated[Sequence[str], "Only the documents with FIELD=VALUE; also != < <= > >=."]
# Between times so far apart, the empty periods are left out.
_MOST_PERIODS = 20_000
_MOST_GROUPS = 1000


@dataclass(frozen=True)
class Grouping:
    """A selection split by a field: document `documents[i]` is in group `names[codes[i]]`.

    A document with a list is in several groups. Those that lack the field are in the last, None.
    For a time, `period` says which, and the empty periods in between are groups too.
    """

    field: str
    names: list[Any]
    documents: Ints
    codes: Ints
    period: str | None

    def sums(self, values: Any = None) -> Any:
        """Each group's sum of a number that every document has, or its count of documents."""
        weights = None if values is None else values[self.documents]
        return np.bincount(self.codes, weights, len(self.names))

    def used(self, among: Mask | None = None) -> list[int]:
        """The codes of the groups that have any documents, or any of these, to answer one by one.

        It fails if they are too many for that.
        """
        codes = np.flatnonzero(self.sums(among)).tolist()
        if len(codes) > _MOST_GROUPS:
            raise UsageError(
                f"{self.field} has {len(codes):,} values, and the limit is {_MOST_GROUPS:,} groups",
                "narrow it with --where, or group by another field",
            )
        return codes


@dataclass(frozen=True)
class Selection:
    """Some of the workspace's documents. A command that has one as a parameter takes `--where`.

    The command is run for each group of `--by`, unless it has a `by: By` parameter of its own.
    """

    # Each language's number of documents. The others open the fields, and search the index.
    _sizes: Mapping[str, int]
    _fields: Callable[[], Fields]
    _mentioning: Callable[[str], Mask]
    # The language that `--lang` keeps it to.
    lang: str | None = None
    # Its conditions, as a title. It is empty for the whole corpus.
    title: str = ""
    _mask: Mask | None = None

    @property
    def fields(self) -> Fields:
        return self._fields()

    @cached_property
    def _chosen(self) -> Mask:
        if self._mask is not None:
            return self._mask
        fits = np.array([self.lang in (None, code) for code in self._sizes], bool)
        return fits.repeat(list(self._sizes.values()))

    def mask(self, lang: str | None = None) -> Mask:
        """Which of a language's documents it has. With none, which of all, as `Fields` counts."""
        if lang is None:
            return self._chosen
        sizes = list(self._sizes.values())
        first = sum(sizes[: [*self._sizes, lang].index(lang)])
        return self._chosen[first : first + self._sizes.get(lang, 0)]

    def rows(self, lang: str) -> Ints:
        """Its documents of a language, as rows of that language's artifacts."""
        return np.flatnonzero(self.mask(lang))

    @property
    def languages(self) -> list[str]:
        """Those that it has documents in. It fails if there are none."""
        if found := [code for code in self._sizes if self.mask(code).any()]:
            return found
        self._fields()  # This fails if there is no workspace at all.
        raise TextmineError("the workspace has no such documents", "see `textmine status`")

    def __len__(self) -> int:
        return int(np.count_nonzero(self._chosen))

    def where(self, *given: str | Mapping[str, Any]) -> "Selection":
        """Those of its documents that meet these conditions too. It fails if none is left."""
        chosen = self
        for condition in (condition for item in given for condition in conditions(item)):
            met = chosen._meeting(condition)
            if not (left := chosen._chosen & met).any():
                raise chosen._emptied(condition, met)
            chosen = chosen._narrowed(left, str(condition))
        return chosen

    def grouping(self, name: str) -> Grouping:
        """Its documents by the values of a field, in order. A date goes by its day."""
        field = self.fields[name]
        if field.kind == "date" and field.period == "day":
            field = field.days if field.days.values else field
        if not field.values:
            raise UsageError(f"no document has the field {field.name}", "see `textmine status`")
        kept = self._chosen[field.documents]
        documents, codes = field.documents[kept], field.codes[kept]
        used = np.flatnonzero(np.bincount(codes, minlength=len(field.values))).tolist()
        names = [field.values[code] for code in used]
        if field.period and names:
            every = periods_between(str(names[0]), str(names[-1]), field.period)
            if len(every) <= _MOST_PERIODS:
                names = [*map(type(names[0]), every)]
        places = {value: place for place, value in enumerate(names)}
        renumbered = np.zeros(len(field.values), np.int32)
        renumbered[used] = [places[field.values[code]] for code in used]
        codes, lacking = renumbered[codes], self._chosen.copy()
        lacking[documents] = False
        if len(others := np.flatnonzero(lacking)):
            documents, codes = (
                np.r_[documents, others],
                np.r_[codes, np.full(len(others), len(names))],
            )
            names.append(None)
        return Grouping(self.fields[name].name, names, documents, codes, field.period)

    def groups(self, name: str) -> Iterator[tuple[Any, "Selection"]]:
        """Each value of a field that some of its documents have, with those documents."""
        grouping = self.grouping(name)
        for code in grouping.used():
            mask, value = np.zeros(len(self._chosen), bool), grouping.names[code]
            mask[grouping.documents[grouping.codes == code]] = True
            yield value, self._narrowed(mask, f"{grouping.field}={'' if value is None else value}")

    def _narrowed(self, mask: Mask, condition: str) -> "Selection":
        return replace(self, title=", ".join(filter(None, (self.title, condition))), _mask=mask)

    def _meeting(self, condition: Condition) -> Mask:
        fields = self.fields
        if condition.field.lower() != "mentions" or condition.field in fields:
            return condition.met_by(fields[condition.field], fields.size)
        if condition.sign not in ("=", "!=") or not condition.value:
            raise UsageError(
                f"{condition} cannot be tested", "write mentions=TERM or mentions!=TERM"
            )
        met = np.logical_or.reduce(
            [self._mentioning(t.strip()) for t in condition.value.split(",")]
        )
        return met if condition.sign == "=" else ~met

    def _emptied(self, condition: Condition, met: Mask) -> TextmineError:
        if met.any():
            within = self.title or f"lang={self.lang}"
            return TextmineError(
                f"{condition} leaves no document: {len(self):,} had {within}",
                f"by itself it selects {np.count_nonzero(met):,}",
            )
        known = condition.field in self.fields
        field = self.fields[condition.field] if known else None
        ordered = field and field.values and field.kind in ("number", "date")
        return TextmineError(
            f"no document has {condition}",
            f"{field.name} runs from {field.values[0]} to {field.values[-1]}"
            if field and ordered
            else "`textmine status` lists the fields",
        )


@dataclass(frozen=True)
class Group:
    """A command's `result` for one value of a field, or its `error`."""

    group: Any
    documents: int
    result: Any = None
    error: str | None = None


@dataclass(frozen=True)
class Grouped(Result):
    """What a command gives under `--by`, unless it groups by itself."""

    by: str
    groups: list[Group]

    def view(self) -> Iterator[View]:
        for group in self.groups:
            name = f"no {self.by}" if group.group is None else f"{self.by} {group.group}"
            yield Say(f"{name}: {several(group.documents, 'document')}", "title")
            results: Iterable[Any] = (
                group.result if isinstance(group.result, list) else [group.result]
            )
            for result in () if group.error else results:
                yield from views_of(result)
            yield Say(f"{group.error}\n" if group.error else "", "quiet")
