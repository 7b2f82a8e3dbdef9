"""Sentences as answers: each with its text, its source and its matches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from textmine.api import Excerpt, Ref, Result, Say, Selection, Snapshot, View, is_title
from textmine.artifacts import Index, Mentions
from textmine.artifacts.crossed_mentions import mentions_in
from textmine.toolkit.arrays import Ints, ranges
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import several

# A source line has so many fields, each of up to so many characters.
_FIELDS_SHOWN, _LONGEST_VALUE = 4, 30
_SOURCES_KEPT, _LONGEST_KEPT = 2000, 20_000
_TIME = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T[\d:.+Z-]+$")


@dataclass(frozen=True)
class Passage:
    """A sentence of the document `id`. `marks` are its matches, as offsets in that document.

    It stands so many times, its `copies`. `before` and `after` are its context, if asked for.
    """

    id: str
    start: int
    end: int
    text: str
    score: float
    title: str
    fields: dict[str, Any]
    marks: list[tuple[int, int]] = field(default_factory=list)
    copies: int = 1
    before: str = ""
    after: str = ""

    @property
    def source(self) -> str:
        """Its document in a line: the id, the title unless that is this text, and short fields."""
        values = {name: _spelt(value) for name, value in self.fields.items() if not is_title(name)}
        short = [f"{name} {text}" for name, text in values.items() if len(text) <= _LONGEST_VALUE]
        titled = len(values) < len(self.fields) and self.start
        copies = [f"{self.copies:,} copies"] * (self.copies > 1)
        return " · ".join([self.id, *[self.title] * bool(titled), *short[:_FIELDS_SHOWN], *copies])

    def excerpt(self, number: int, note: str = "", sourced: bool = True) -> Excerpt:
        """Its view, as the item of a list."""
        marks = [(start - self.start, end - self.start) for start, end in self.marks]
        source = " · ".join(filter(None, (note, self.source)))
        source = Ref(source * sourced, id=self.id, at=(self.start, self.end))
        return Excerpt(self.text, marks, source, number, self.before, self.after)


@dataclass(frozen=True)
class Passages(Result):
    """Sentences, best first."""

    answers_in = "passages"
    passages: list[Passage]

    def view(self) -> Iterator[View]:
        for number, passage in enumerate(self.passages, 1):
            yield passage.excerpt(number)
        if not self.passages:
            yield Say("nothing was found")


@dataclass(frozen=True)
class Unused:
    """A term that the selection lacks. So many documents `elsewhere` in the workspace have it."""

    term: str
    elsewhere: int
    # The documents' terms that it may be a misspelling of.
    nearest: list[str]
    # Whether it is of a language that no document is in.
    foreign: bool = False

    def view(self) -> Say:
        if self.elsewhere:
            found = several(self.elsewhere, "document")
            return Say(f'"{self.term}" is only outside the selection, in {found}', "warning")
        if self.foreign:
            return Say(f'no document has "{self.term}", or a sure translation of it', "warning")
        meant = f"; did you mean {' or '.join(self.nearest)}?" if self.nearest else ""
        return Say(f'no document has "{self.term}"{meant}', "warning")


def unused(built: Snapshot, term: str) -> Unused:
    elsewhere = sum(len({*mentions_in(built, c, term).documents.tolist()}) for c in built.languages)
    lang = None if elsewhere or not term.isalpha() else built.language_of([term])
    if lang is None or lang not in built.languages:
        return Unused(term, elsewhere, [], foreign=lang is not None)
    near = [] if built.space(lang).find(term) else built.space(lang).suggestions(term)
    return Unused(term, 0, [w for w in near if built.index(lang).keys.get(fold(w)) is not None])


def tokens_in(index: Index, sentences: Ints, mentions: Mentions) -> Ints:
    """The positions of the mentions' tokens in these sentences."""
    starts, stops = index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]
    firsts, lasts = mentions.starts.searchsorted(starts), mentions.starts.searchsorted(stops)
    held, ends = ranges(firsts, lasts), stops.repeat(lasts - firsts)
    return ranges(mentions.starts[held], np.minimum(mentions.stops[held], ends))


def passages_at(
    built: Snapshot,
    selection: Selection,
    lang: str,
    sentences: Sequence[int] | Ints,
    scores: Sequence[float] | Any,
    matched: Ints | None = None,
    *,
    copies: Sequence[int] = (),
    context: int = 0,
) -> list[Passage]:
    """The passages of these sentences of a language's index, in the order given.

    `matched` has the positions of the tokens to mark, and `context` is in sentences.
    """
    index, numbers = built.index(lang), np.asarray(sentences, np.int64)
    if not len(numbers):
        return []
    bounds = index.sentence_bounds
    starts, stops = bounds[numbers], bounds[numbers + 1]
    rows = index.documents_at(starts)
    spans = wide = index.offsets(starts, stops)
    if context:
        firsts = np.maximum(bounds[np.maximum(numbers - context, 0)], index.document_bounds[rows])
        lasts = bounds[np.minimum(numbers + 1 + context, len(bounds) - 1)]
        wide = index.offsets(firsts, np.minimum(lasts, index.document_bounds[rows + 1]))
    marks = _runs(index, starts, stops, starts[:0] if matched is None else matched)
    sources, found = _sources(built, selection, lang, rows.tolist()), []
    places = zip(sources, *(offsets.tolist() for offsets in (*spans, *wide)))
    for i, ((id, text, title, fields), start, end, first, last) in enumerate(places):
        found.append(
            Passage(
                id,
                start,
                end,
                text[start:end],
                float(scores[i]),
                title,
                dict(fields),
                marks[i],
                int(copies[i]) if len(copies) else 1,
                text[first:start],
                text[end:last],
            )
        )
    return found


class _Source(NamedTuple):
    id: str
    text: str
    title: str
    fields: dict[str, Any]


def _sources(built: Snapshot, selection: Selection, lang: str, rows: list[int]) -> list[_Source]:
    """These documents. The short ones that were last shown are kept."""
    kept: dict[int, _Source] = built.keep((_Source, lang), dict)
    found = {row: source for row in rows if (source := kept.get(row))}
    if new := sorted({*rows} - {*found}):
        fields, entries = selection.fields, built.entries(lang)
        shown = [fields[name] for name in dict.fromkeys([*fields.given, "label"]) if name != "id"]
        ids = [entries[row].id for row in new]
        if len(kept) > _SOURCES_KEPT:
            kept.clear()
        for row, id, text, title in zip(
            new, ids, built.corpus(lang, new).texts(), built.titles(ids)
        ):
            values = ((each.name, each.value_of(fields.spans[lang].start + row)) for each in shown)
            found[row] = _Source(id, text, title, {n: v for n, v in values if v is not None})
            if len(text) <= _LONGEST_KEPT:
                kept[row] = found[row]
    return [found[row] for row in rows]


def _spelt(value: Any) -> str:
    """A field's value in short: a time is given by its day."""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:,.2f}"
    return ", ".join(value) if isinstance(value, list) else _TIME.sub("", str(value))


def _runs(index: Index, starts: Ints, stops: Ints, marked: Ints) -> list[list[tuple[int, int]]]:
    """In each sentence, the offsets of each run of consecutive marked tokens."""
    at = np.sort(marked)
    tokens = [*zip(at.tolist(), *(offsets.tolist() for offsets in index.offsets(at, at + 1)))]
    found = []
    for first, stop in zip(at.searchsorted(starts).tolist(), at.searchsorted(stops).tolist()):
        runs, last = list[tuple[int, int]](), -2
        for position, start, end in tokens[first:stop]:
            runs.append((runs.pop()[0] if position <= last + 1 else start, end))
            last = position
        found.append(runs)
    return found
