"""The tone of a selection's documents, or of the sentences that mention a term, by any field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Chart,
    Excerpt,
    Grouping,
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Table,
    TextmineError,
    View,
    notice,
)
from textmine.artifacts import Mentions, Tone
from textmine.toolkit.arrays import Ints, Vector, top_k
from textmine.toolkit.spelling import fold

from .lexicon import LANGUAGES

# So many more sentences are read than are quoted, as some may be copies.
_SPARE_QUOTES = 30
# A sentence of fewer tokens, such as "Awful!", says little, and one of more is hard to read.
_SHORTEST, _LONGEST = 10, 50


@dataclass(frozen=True)
class Row:
    """The mean `score` of so many documents, or of their sentences that mention the `term`.

    The last three count those documents or sentences.
    """

    group: Any
    term: str | None
    tone: str | None
    score: float | None
    documents: int
    negative: int
    neutral: int
    positive: int


@dataclass(frozen=True)
class Quote:
    """A sentence of the document `id`. `marks` are a term's mentions, as offsets in that one."""

    id: str
    start: int
    end: int
    text: str
    score: float
    marks: list[tuple[int, int]]

    def excerpt(self, number: int) -> Excerpt:
        marks = [(start - self.start, end - self.start) for start, end in self.marks]
        source = Ref(f"{self.id} · {self.score:+.2f}", id=self.id, at=(self.start, self.end))
        return Excerpt(self.text, marks, source, number)


@dataclass(frozen=True)
class Opinions(Result):
    """`tone` and `score` are of all that the `rows` cover."""

    tone: str
    score: float
    rows: list[Row]
    most_negative: list[Quote]
    most_positive: list[Quote]
    by: str | None = None
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)
    by_time: bool = field(default=False, metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        terms = list(dict.fromkeys(row.term for row in self.rows))
        subject = ", ".join(filter(None, (*terms, self.title))) or "all documents"
        yield Say(f"{subject}: {self.tone} {self.score:+.2f}", "title")
        dated = [row for row in self.rows if row.group is not None]
        if self.by_time and len(dated) > 2 * len(terms):
            series = {
                Ref.to_term(t) if t else "tone": [row.score for row in dated if row.term == t]
                for t in terms
            }
            yield Chart([self._group(row) for row in dated[:: len(terms)]], series)
        names = [self.by] * bool(self.by) + ["term"] * (len(terms) > 1)
        counted = "sentences" if terms[0] else "documents"
        yield Table(
            [self._cells(row, len(terms) > 1) for row in self.rows if row.documents],
            [*map(str, names), counted, "score", *Tone.CLASSES],
        )
        sides = [("negative", self.most_negative), ("positive", self.most_positive)]
        for name, quotes in reversed(sides) if self.tone == "positive" else sides:
            if quotes:
                yield Say(f"\nmost {name}", "title")
                yield from (quote.excerpt(number) for number, quote in enumerate(quotes, 1))

    def _group(self, row: Row) -> str:
        name = f"no {self.by}" if row.group is None else str(row.group)
        return Ref(name, term=row.term, where=[Ref.condition(str(self.by), row.group)])

    def _cells(self, row: Row, with_term: bool) -> list[object]:
        counts = row.negative, row.neutral, row.positive
        names = [self._group(row)] * bool(self.by) + [Ref.to_term(row.term or "")] * with_term
        return [*names, sum(counts), row.score, *(f"{n / sum(counts):4.0%}" for n in counts)]


class _Part(NamedTuple):
    """A term's sentences in one language, or with no term those of all the selected documents."""

    lang: str
    sentences: Ints
    mentions: Mentions | None
    # What is averaged: the scores, and their documents as `Fields` numbers them.
    scores: Vector
    documents: Ints


def opinions(
    built: Snapshot, selection: Selection, terms: Sequence[str], by: str | None, top: int
) -> Opinions:
    languages = [code for code in selection.languages if built.tone(code)]
    if not languages:
        for code in set(selection.languages).intersection(LANGUAGES):
            built.require(code, Tone.NAME)
        raise TextmineError("tone is known only for English and Russian", "see `textmine status`")
    if left := [code for code in selection.languages if code not in languages]:
        notice(f"going on without the documents in {' and '.join(left)}, whose tone is not known")
    found: dict[str | None, list[_Part]] = {}
    missing = []
    subjects: Sequence[str | None] = terms
    for term in subjects or [None]:
        parts = [_part(built, selection, code, term) for code in languages]
        if parts := [part for part in parts if len(part.scores)]:
            found[parts[0].mentions.term if parts[0].mentions else None] = parts
        else:
            missing.append(f'no {"selected " * bool(selection.title)}document mentions "{term}"')
    if not found:
        raise TextmineError(missing[0], "check its spelling, or try `textmine search`")
    for message in missing:
        notice(message)

    everyone = np.flatnonzero(selection.mask())
    grouping = selection.grouping(by) if by else Grouping("", [None], everyone, 0 * everyone, None)
    tables = [_rows(grouping, selection.fields.size, *item) for item in found.items()]
    groups = list(zip(*tables))
    if not (grouping.period or (by and selection.fields[by].kind == "number")):
        groups = [rows for rows in groups if any(row.documents for row in rows)]
        groups.sort(key=lambda rows: np.mean([row.score for row in rows if row.score is not None]))
    every = [part for parts in found.values() for part in parts]
    score = float(np.concatenate([part.scores for part in every]).mean())
    return Opinions(
        Tone.name(score),
        score,
        [row for rows in groups for row in rows],
        _quotes(built, every, -1, top),
        _quotes(built, every, 1, top),
        grouping.field or None,
        selection.title,
        bool(grouping.period),
    )


def _part(built: Snapshot, selection: Selection, lang: str, term: str | None) -> _Part:
    index, tone, first = built.index(lang), built.tone(lang), selection.fields.spans[lang].start
    if term is None:
        rows, sizes = (
            selection.rows(lang),
            np.diff(index.sentence_bounds.searchsorted(index.document_bounds)),
        )
        sentences = np.flatnonzero(selection.mask(lang).repeat(sizes))
        return _Part(lang, sentences, None, tone.documents[rows], rows + first)
    mentions = index.find(term, selection.mask(lang))
    sentences, places = np.unique(index.sentences_at(mentions.starts), return_index=True)
    documents = mentions.documents[places] + first
    return _Part(lang, sentences, mentions, tone.sentences[sentences], documents)


def _rows(grouping: Grouping, size: int, term: str | None, parts: list[_Part]) -> list[Row]:
    scores = np.concatenate([part.scores for part in parts])
    documents = np.concatenate([part.documents for part in parts])
    classes = Tone.classes(scores)
    tallies = [np.bincount(documents[classes == n], minlength=size) for n in range(3)]
    counts = np.column_stack([grouping.sums(tally) for tally in tallies]).astype(int).tolist()
    sums, holders = (
        grouping.sums(np.bincount(documents, scores, size)),
        grouping.sums(sum(tallies) > 0),
    )
    rows = []
    for name, total, held, tally in zip(grouping.names, sums.tolist(), holders.tolist(), counts):
        mean = total / sum(tally) if held else None
        rows.append(
            Row(name, term, None if mean is None else Tone.name(mean), mean, int(held), *tally)
        )
    return rows


def _quotes(built: Snapshot, parts: list[_Part], sign: int, top: int) -> list[Quote]:
    """The sentences that lean furthest to one side, each text once."""
    ranked = [item for part in parts for item in _leaning(built, part, sign, top + _SPARE_QUOTES)]
    distinct: dict[str, Quote] = {}
    for _, quote in sorted(ranked, key=lambda item: -item[0]):
        distinct.setdefault(fold(quote.text), quote)
    return sorted(islice(distinct.values(), top), key=lambda quote: -sign * quote.score)


def _leaning(built: Snapshot, part: _Part, sign: int, top: int) -> Iterator[tuple[float, Quote]]:
    index, scores = built.index(part.lang), built.tone(part.lang).sentences
    sentences = part.sentences[Tone.classes(scores[part.sentences]) == 1 + sign]
    firsts, stops = index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]
    fit = np.minimum((stops - firsts) / _SHORTEST, _LONGEST / (stops - firsts))
    merits = sign * scores[sentences] * np.minimum(fit, 1)
    chosen = top_k(merits, top)
    rows = index.documents_at(firsts[chosen]).tolist()
    distinct, entries = sorted(set(rows)), built.entries(part.lang)
    texts = dict(zip(distinct, built.corpus(part.lang, distinct).texts()))
    spans = np.column_stack(index.offsets(firsts[chosen], stops[chosen])).tolist()
    for at, row, (start, end) in zip(chosen.tolist(), rows, spans):
        marks = []
        if mentions := part.mentions:
            held = slice(*mentions.starts.searchsorted([firsts[at], stops[at]]))
            ends = np.minimum(mentions.stops[held], stops[at])
            marks = [*zip(*(side.tolist() for side in index.offsets(mentions.starts[held], ends)))]
        text, score = texts[row][start:end], float(scores[sentences[at]])
        yield merits[at], Quote(entries[row].id, start, end, text, score, marks)
