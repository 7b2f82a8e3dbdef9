"""A theme's terms, tone, typical sentences and course over time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from textmine.api import Grouping, Selection, Snapshot, Workspace, notice
from textmine.artifacts import Portraits, Tone
from textmine.toolkit.arrays import Ints, Mask, Vector, ragged_indices, top_k

from .finding import Themes
from .naming import keyness
from .results import Cluster, Clusters, Sentence

# So many sentences are quoted, from among so many of the most typical documents.
_SENTENCES, _TYPICAL = 3, 25
# In tokens: a sentence that says something, and is read at a glance.
_SHORTEST, _LONGEST = 10, 35
# The course goes by the longest period of which the documents span so many.
_ENOUGH_PERIODS = 6
_NOTES = {
    True: "--where {}=NAME selects a theme, and theme rename, split and label change it.",
    False: "These themes are not those of the field {}; --keep makes them so.",
}


def described(
    workspace: Workspace,
    selection: Selection,
    found: Mapping[str, Themes],
    top: int,
    is_field: bool = True,
) -> Clusters:
    built, times, clusters, left_out = workspace.built, _times(selection), list[Cluster](), []
    for lang in selection.languages:
        rows, entries = selection.rows(lang), built.entries(lang)
        if lang in found:
            clusters += _clusters(built, selection, lang, found[lang], times, top)
            rows = rows[found[lang].codes[rows] < 0]
        left_out += entries.take(rows).cells("id")
    clusters.sort(key=lambda cluster: -cluster.size)
    names = dict.fromkeys(cluster.name for cluster in clusters)
    if len(names) < len(clusters):
        notice("crossed languages: themes on one subject are joined under one name")
    clusters = [_as_one([c for c in clusters if c.name == name], top) for name in names]
    clusters.sort(key=lambda cluster: -cluster.size)
    totals = _course(times, None)
    note = _NOTES[is_field].format("theme_found" if "theme_found" in selection.fields else "theme")
    return Clusters(clusters, left_out, times.period if times else None, totals, note)


def _as_one(parts: list[Cluster], top: int) -> Cluster:
    """A theme's parts in several languages, the largest first. Their lists take turns."""

    def mixed(name: str) -> list[Any]:
        turns = zip_longest(*(getattr(part, name) for part in parts))
        return [item for turn in turns for item in turn if item is not None]

    def added(name: str) -> dict[str, int]:
        tables = [getattr(part, name) for part in parts]
        return {key: sum(table.get(key, 0) for table in tables) for one in tables for key in one}

    tones = added("tones")
    return replace(
        parts[0],
        size=sum(part.size for part in parts),
        terms=list(dict.fromkeys(mixed("terms")))[:top],
        documents=mixed("documents"),
        share=sum(part.share for part in parts),
        repeats=sum(part.repeats for part in parts),
        tone=max(tones, key=tones.__getitem__, default=None),
        tones=tones,
        sentences=mixed("sentences")[:_SENTENCES],
        course=added("course"),
        languages=added("languages"),
    )


def _clusters(
    built: Snapshot,
    selection: Selection,
    lang: str,
    found: Themes,
    times: Grouping | None,
    top: int,
) -> Iterator[Cluster]:
    portraits, entries = built.portraits(lang), built.entries(lang)
    tone, first = Tone(built.artifact(lang, Tone.NAME)), built.duplicates(lang).first(len(entries))
    examples = np.zeros(len(entries), bool)
    for theme in found.themes:
        examples[theme.examples] = True
    every, order = _weights(portraits, examples)[0], np.argsort(-found.fits, kind="stable")
    for code, name in enumerate(found.names):
        members = np.zeros(len(selection.mask()), bool)
        own = members[selection.fields.spans[lang]] = found.codes == code
        rows, size = order[own[order]], np.count_nonzero(own & examples)
        mass, holding = _weights(portraits, own & examples)
        marks = keyness(mass / size, (every - mass) / max(examples.sum() - size, 1), holding)
        terms = top_k(marks, min(top, int(np.count_nonzero(marks))))
        ids = entries.take(rows).cells("id")
        tones = np.bincount(Tone.classes(tone.documents[rows]), minlength=3) if tone else ()
        yield Cluster(
            name,
            lang,
            len(rows),
            [*map(portraits.text, terms.tolist())],
            ids,
            built.titles(ids[:1])[0],
            len(rows) / len(selection),
            len(rows) - len(np.unique(first[rows])),
            Tone.CLASSES[int(np.argmax(tones))] if tone else None,
            dict(zip(Tone.CLASSES, map(int, tones))),
            _sentences(built, lang, rows[examples[rows]][:_TYPICAL], marks),
            _course(times, members),
            {lang: len(rows)},
        )


def _weights(portraits: Portraits, members: Mask) -> tuple[Vector, Ints]:
    """Each term's total weight in some documents, and how many of them have it."""
    taken, size = portraits.stored.take(np.flatnonzero(members)), portraits.own_size
    mass = np.bincount(taken.terms, np.sqrt(taken.weights), size).astype(float)
    if own := portraits.space.own:  # People come and go, and say less of what a theme is.
        mass[: len(own)][own.kinds == "PERSON"] *= 0.4
    return mass, np.bincount(taken.terms, minlength=size)


def _sentences(built: Snapshot, lang: str, rows: Ints, marks: Vector) -> list[Sentence]:
    """Those with most of the theme's weighty terms, each from another document."""
    index, rows = built.index(lang), np.sort(rows)
    edges = index.term_starts.searchsorted(index.document_bounds[np.c_[rows, rows + 1].ravel()])
    uses = ragged_indices(edges, 2 * np.arange(len(rows)))
    keys = index.sentences_at(index.term_starts[uses]).astype(np.int64) << 32
    keys = np.unique(keys | index.term_rows[uses])
    sentences, which = np.unique(keys >> 32, return_inverse=True)
    held, weights = keys & 0xFFFFFFFF, np.sqrt(marks)
    starts, stops = index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]
    lengths, documents = stops - starts, index.documents_at(starts)
    fitness = np.minimum(lengths / _SHORTEST, _LONGEST / lengths).clip(0, 1) / np.sqrt(lengths + 15)
    chosen: list[int] = []
    while (
        len(chosen) < _SENTENCES and (scores := np.bincount(which, weights[held]) * fitness).any()
    ):
        chosen.append(best := int(scores.argmax()))
        fitness[documents == documents[best]] = 0
        weights[held[which == best]] *= 0.7  # The next is to tell something more.
    entries, holders = built.entries(lang), documents[chosen].tolist()
    spans = zip(*(offsets.tolist() for offsets in index.offsets(starts[chosen], stops[chosen])))
    return [
        Sentence(entries[row].id, start, end, text[start:end])
        for row, (start, end), text in zip(holders, spans, built.corpus(lang, holders).texts())
    ]


def _times(selection: Selection) -> Grouping | None:
    """The selection by its year, month or day, if it spans more than one."""
    fields, best = selection.fields, None
    for name in ("year", "год", "month", "day"):
        if name in fields and fields[name].period and fields[name].values:
            grouping = selection.grouping(name)
            if (count := len(grouping.names) - (None in grouping.names)) > 1:
                best = grouping
            if count >= _ENOUGH_PERIODS:
                break
    return best


def _course(times: Grouping | None, members: Mask | None) -> dict[str, int]:
    counts = zip(times.names, times.sums(members)) if times else ()
    return {str(period): int(count) for period, count in counts if period is not None}
