"""The `count` command: documents, mentions and rates, by any field."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from textmine.api import (
    By,
    Effect,
    FieldName,
    Grouping,
    Limits,
    Selection,
    Snapshot,
    UsageError,
    Workspace,
    command,
    notice,
)
from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.files import check_output
from textmine.toolkit.plots import PICTURES, save

from .counts import Counts, Dated, Row, Total
from .hits import Hits, hits_of, misspelling
from .ranks import Rank

# One document is cut into at most so many parts, of at least so many tokens.
_PARTS, _SHORTEST_PART = 50, 20


@command(section="Counting", says=Path(__file__).parent, reads="workspace", role="count")
def count(
    workspace: Workspace,
    selection: Selection,
    term: Annotated[
        Sequence[str], "Words, names, quoted phrases or wildcards such as terror*.", Limits(0, 100)
    ] = (),
    *,
    by: By = None,
    mean: Annotated[FieldName | None, "A field to average over the documents counted."] = None,
    total: Annotated[FieldName | None, "A field to add up over the documents counted."] = None,
    share: Annotated[
        Sequence[str], "Count only those with FIELD=VALUE, as a share of each group."
    ] = (),
    rank: Annotated[
        Rank | None,
        "Name the group with the most or fewest, or the highest or lowest share or mean.",
    ] = None,
    out: Annotated[Path | None, "Draw to this .svg or .png file too.", Effect.WRITES_FILES] = None,
    top: Annotated[int | None, "Only so many of the largest groups.", Limits(1)] = None,
) -> Counts:
    """Count documents, or the mentions of terms and their rate per million words.

    By a time it draws a chart, and in one document it shows where the terms stand.
    """
    built, fields, languages = workspace.built, selection.fields, selection.languages
    if out:
        check_output(out, PICTURES)
    if rank and not by:
        raise UsageError("--rank needs groups", "add --by FIELD")
    averaged, added = (
        fields[name].numbers(fields.size) if name else None for name in (mean, total)
    )
    part = workspace.select().where(*share)
    grouping = selection.grouping(by) if by else _whole(selection)
    words = np.zeros(fields.size)
    for lang in languages:
        words[fields.spans[lang]] = built.index(lang).words
    sizes, lengths = grouping.sums(), grouping.sums(words)

    tallies, totals = [], []
    for asked in dict.fromkeys(term) or [None]:
        hits = None if asked is None else hits_of(built, selection, asked)
        if asked and hits and not len(hits.documents) and (error := misspelling(built, asked)):
            notice(f"{error.message}; {error.hint}")
        counts = np.bincount(hits.documents, minlength=fields.size) if hits else selection.mask()
        counts = counts * part.mask()
        held = np.flatnonzero(counts[grouping.documents])
        documents, codes = grouping.documents[held], grouping.codes[held]
        tallies.append(_tally(documents, codes, len(sizes), counts, averaged, added))
        first, last = _ends(built, selection, grouping, documents, codes)
        totals.append(
            Total(
                hits.term if hits else None,
                int(np.count_nonzero(counts)),
                int(counts.sum()) if hits else None,
                first,
                last,
                _dispersion(built, selection, hits) if hits and not (by or share) else None,
                hits.others if hits else {},
                hits.translations if hits else {},
                hits.doubtful if hits else {},
            )
        )

    order = np.argsort(-sum(mentions for _, mentions, *_ in tallies), kind="stable")
    order = order[: None if rank else top]
    if grouping.period or (by and fields[by].kind == "number"):
        order.sort()
    wholes = sizes if term or share else np.full(len(sizes), len(selection))
    rows = [
        Row(
            grouping.names[group],
            whole.term,
            int(holders[group]),
            int(mentions[group]) if whole.term else None,
            float(1e6 * mentions[group] / max(lengths[group], 1)) if whole.term else None,
            _known(means[group]),
            int(sizes[group]),
            int(lengths[group]),
            float(holders[group] / wholes[group]) if wholes[group] else None,
            _known(medians[group]),
            _known(sums[group]),
        )
        for group in order.tolist()
        for whole, (holders, mentions, means, medians, sums) in zip(totals, tallies)
    ]
    result = Counts(
        rows,
        totals,
        grouping.field or None,
        mean and fields[mean].name,
        selection.title,
        part.title or None,
        total and fields[total].name,
        by_time=bool(grouping.period),
        cut=bool(top),
    )
    result = result.ranked(rank, top) if rank else result
    if out:
        if not (chart := result.chart()):
            raise UsageError(
                "one number makes no chart", "add --by FIELD, or --where id=ID for a long document"
            )
        save(out, chart)
    return result


def _whole(selection: Selection) -> Grouping:
    documents = np.flatnonzero(selection.mask())
    return Grouping("", [None], documents, np.zeros(len(documents), np.intp), None)


def _tally(
    documents: Ints,
    codes: Ints,
    groups: int,
    counts: Any,
    averaged: Vector | None,
    added: Vector | None,
) -> tuple[Ints, Any, Vector, Vector, Vector]:
    """Each group's documents and their mentions, the mean and median of one field, and a sum."""
    means, medians, sums = np.full((3, groups), np.nan)
    if averaged is not None:
        known = ~np.isnan(averaged[documents])
        values, owners = averaged[documents][known], codes[known]
        given = np.bincount(owners, minlength=groups)
        np.divide(np.bincount(owners, values, groups), given, means, where=given > 0)
        ordered, stops = values[np.lexsort((values, owners))], given.cumsum()[given > 0]
        middles = 2 * stops - given[given > 0] - 1
        medians[given > 0] = (ordered[middles // 2] + ordered[(middles + 1) // 2]) / 2
    if added is not None:
        sums = np.bincount(codes, np.nan_to_num(added[documents]), groups)
    holders = np.bincount(codes, minlength=groups)
    return holders, np.bincount(codes, counts[documents], groups), means, medians, sums


def _known(number: float) -> float | None:
    return None if np.isnan(number) else float(number)


def _ends(
    built: Snapshot, selection: Selection, grouping: Grouping, documents: Ints, codes: Ints
) -> tuple[Dated | None, Dated | None]:
    """The earliest and the latest of these documents, if they are grouped by time."""
    dated = codes < len(grouping.names) - (grouping.names[-1] is None)
    if not (grouping.period and dated.any()):
        return None, None
    fields, documents, codes = selection.fields, documents[dated], codes[dated]
    field = fields[grouping.field if grouping.field in fields.given else str(fields.date)]

    def end(pick: Any) -> Dated:
        tied = documents[codes == codes[pick(codes)]]
        document = int(tied[pick(field.codes[field.documents.searchsorted(tied)])])
        lang, span = next(item for item in fields.spans.items() if document < item[1].stop)
        return Dated(built.entries(lang)[document - span.start].id, field.value_of(document))

    return end(np.argmin), end(np.argmax)


def _dispersion(built: Snapshot, selection: Selection, hits: Hits) -> list[int] | None:
    """The mentions in each of equal parts, if the selection is one document and long enough."""
    if len(selection) != 1:
        return None
    ((lang, mentions),) = hits.by_language.items()
    first, stop = built.index(lang).document_bounds[selection.rows(lang) + np.arange(2)].tolist()
    parts = min((stop - first) // _SHORTEST_PART, _PARTS)
    return np.histogram(mentions.starts, parts, (first, stop))[0].tolist() if parts > 1 else None
