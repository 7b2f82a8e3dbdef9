"""The `search` command: the sentences that best match a query."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import Limits, Say, Selection, Snapshot, Top, View, Workspace, command, notice
from textmine.artifacts import Mentions
from textmine.artifacts.crossed_mentions import CrossedMentions, mentions_in
from textmine.artifacts.space import LONGEST_TERM
from textmine.toolkit.arrays import Ints, are_in, ragged_indices
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import several

from .copies import count_copies, fingerprints
from .query import Query, parse
from .ranking import Ranker
from .results import Passage, Passages, Unused, passages_at, tokens_in, unused
from .tables import distinct

_MOST_UNUSED = 5


@dataclass(frozen=True)
class BestPassage(Passage):
    """The best of a document's so many `matching` sentences. Its `copies` are the document's."""

    matching: int = 1


@dataclass(frozen=True)
class Found(Passages):
    """So many `sentences` meet the query in full, and so many `documents` do.

    Where no sentence does, `scattered` documents meet it across their sentences.
    """

    query: str
    within: str
    sentences: int | None
    documents: int
    scattered: int
    more: bool
    unused: list[Unused]

    def view(self) -> Iterator[View]:
        asked = ", ".join(filter(None, (self.query, self.within)))
        found = several(self.documents, "document")
        found = f"{several(self.sentences, 'sentence')} in {found}" if self.sentences else found
        if not self.passages:
            yield Say(f"nothing matches {asked}")
        else:
            yield Say(
                f"{asked}: {found if self.documents else 'no full match, but these are near'}",
                "title",
            )
        yield from (word.view() for word in self.unused)
        if self.scattered:
            found = several(self.scattered, "document")
            yield Say(f"it is met across the sentences of {found}: see --documents", "quiet")
        for number, passage in enumerate(self.passages, 1):
            matching = passage.matching if isinstance(passage, BestPassage) else 0
            yield passage.excerpt(number, several(matching, "sentence") if matching else "")
        if self.more:
            yield Say("there are more; --top shows them", "quiet")


@command(section="Reading", says=Path(__file__).parent, reads="workspace", role="search")
def search(
    workspace: Workspace,
    selection: Selection,
    query: Annotated[list[str], 'Words, "phrases" and wildcards, with AND, OR, NOT and brackets.'],
    *,
    top: Top = 10,
    context: Annotated[int, "Show so many sentences on either side.", Limits(0, 20)] = 0,
    documents: Annotated[bool, "List documents, each with its best sentence."] = False,
) -> Found:
    """Find the sentences that best match a query.

    A plain word also finds its inflections, its aliases and words like it. A "phrase", a wildcard
    and the words of a query with AND, OR or NOT have to be there. Documents in another language
    are found through its translations.
    """
    built, parsed = workspace.built, parse(query)
    searches = [_Search(built, selection, c, parsed, documents, top) for c in selection.languages]
    # One more than is shown tells whether there are more.
    best = [(each, sentence) for each in searches for sentence in each.best]
    best.sort(key=lambda pair: -pair[0].best[pair[1]])
    passages = [
        passage
        for each in searches
        for passage in each.passages([n for own, n in best[:top] if own is each], context)
    ]
    passages.sort(key=lambda passage: -passage.score)
    used = {term for each in searches for term, found in each.terms.items() if len(found)}
    lacking = [term for term in max(searches, key=lambda s: len(s.best)).terms if term not in used]
    in_full = sum(len(each.met) for each in searches)
    scattered = 0 if in_full else sum(len(each.meeting(by_document=True)) for each in searches)
    for each in dict.fromkeys([own for own, _ in best[:top]] or searches):
        for note in each.crossed():
            notice(note)
    return Found(
        passages,
        parsed.text,
        selection.title,
        None if documents else in_full,
        sum(each.documents for each in searches),
        scattered,
        len(best) > top,
        [unused(built, term) for term in lacking[:_MOST_UNUSED]],
    )


class _Search:
    """A query in one language. `best` has each sentence's score, and one more than `top`."""

    def __init__(
        self,
        built: Snapshot,
        selection: Selection,
        lang: str,
        query: Query,
        by_document: bool,
        top: int,
    ) -> None:
        self._built, self._selection, self._lang, self._query = built, selection, lang, query
        self._index, self._mask = built.index(lang), selection.mask(lang)
        self._by_document = by_document
        self._found: dict[str, CrossedMentions] = {}
        self._ranker = Ranker(built, lang, query.words)
        self._tables = self._ranker.tables
        self.best: dict[int, float] = {}
        self._phrase = self._word_for_word()
        self._seen: set[int] = set()
        for allowed, floor, share in self._tiers():
            self._take(allowed, floor, share, top + 1)

    def _mentions(self, term: str) -> Mentions:
        if term not in self._found:
            self._found[term] = mentions_in(self._built, self._lang, term, self._mask)
        return self._found[term]

    def crossed(self) -> list[str]:
        """What was translated to find these documents."""
        exact = [found.note for found in self._found.values()]
        loose = [] if self._query.is_exact else [self._ranker.crossed]
        return [note for note in (*exact, *loose) if note]

    def _word_for_word(self) -> Mentions | None:
        """Where a plain query's words stand in a row, or where its signs do."""
        index, words = self._index, self._query.words
        if self._query.condition or words.isalnum() or len(words) > LONGEST_TERM:
            return None
        among, tables = None, self._tables
        if len(each := self._ranker.words) > 1 and " " in words:
            if not len(having := _common([word.postings.sentences for word in each])):
                return None
            among = ragged_indices(index.sentence_bounds, having).astype(np.int32)
        starts, stops = tables.search.phrases.spans(
            fold(tables.language.script(words)), among=among
        )
        kept = np.argsort(starts, kind="stable")
        kept = kept[self._mask[index.documents_at(starts[kept])]]
        return Mentions(words, starts[kept], stops[kept], index.documents_at(starts[kept]), {})

    def _tiers(self) -> Iterator[tuple[Ints | None, float, float]]:
        """The sentences to rank, and the part of the range of scores that they get.

        Those that have a plain query word for word come before the others.
        """
        condition = self._query.condition
        if condition and self._by_document:
            starts = np.concatenate([self._mentions(term).starts for term in condition.terms()])
            starts = starts[np.isin(self._index.documents_at(starts), self.met)]
            yield np.unique(self._index.sentences_at(starts)), 0, 1
        elif condition:
            yield self.met, 0, 1
        elif self._phrase:
            yield self._holders(self._phrase.starts, False), 0.5, 0.5
            yield None, 0, 0.5
        else:
            yield None, 0, 1

    def _take(self, allowed: Ints | None, floor: float, share: float, wanted: int) -> None:
        """Add the best sentences that are no copies, ranking ever more until there are enough."""
        depth, done = 2 * wanted, 0
        while len(self.best) < wanted:
            ranked = self._ranker.rank(self._mask, depth, allowed)
            sentences, scores = ranked.sentences[done:], ranked.scores[done:].tolist()
            for sentence, key, score in zip(sentences.tolist(), self._keys(sentences), scores):
                if key not in self._seen and len(self.best) < wanted:
                    self._seen.add(key)
                    self.best[sentence] = floor + share * score
            if len(ranked.sentences) < depth:
                break
            depth, done = 16 * depth, depth

    def _keys(self, sentences: Ints) -> list[int]:
        """What is the same for copies."""
        if self._by_document:
            return self._originals[self._rows(sentences)].tolist()
        return fingerprints(self._tables, sentences)

    def _rows(self, sentences: Ints) -> Ints:
        return self._tables.rows[sentences]

    @cached_property
    def _originals(self) -> Ints:
        return self._built.duplicates(self._lang).first(len(self._index))

    @cached_property
    def terms(self) -> dict[str, Ints]:
        """The selection's sentences with each term that is asked for, and not a word like it."""
        condition, words, found = self._query.condition, self._ranker.words, {}
        if self._phrase and " " not in self._query.words:  # "can't" is not "can".
            return {self._query.words: self._holders(self._phrase.starts, False)}
        if condition or not words:
            asked = condition.terms() if condition else [self._query.words]
            found = {term: self._holders(self._mentions(term).starts, False) for term in asked}
        given, everything = " ".join(found), self._mask.all()
        for word in () if self._query.is_exact else words:
            if word.text not in given:
                own = word.sentences
                found[word.text] = own if everything else own[self._mask[self._rows(own)]]
        return found

    def _holders(self, positions: Ints, by_document: bool) -> Ints:
        numbers = (self._index.documents_at if by_document else self._index.sentences_at)(positions)
        return distinct(numbers)

    def meeting(self, by_document: bool) -> Ints:
        """The sentences, or documents, that meet the condition, or else have all the words."""
        if condition := self._query.condition:
            return condition.holders(lambda t: self._holders(self._mentions(t).starts, by_document))
        found = _common([self._rows(own) if by_document else own for own in self.terms.values()])
        return distinct(found)

    @cached_property
    def met(self) -> Ints:
        """What meets the query in full, of what is listed."""
        return self.meeting(self._by_document)

    @property
    def documents(self) -> int:
        return len(self.met if self._by_document else distinct(self._rows(self.met)))

    def passages(self, chosen: list[int], context: int) -> list[Passage]:
        if not chosen:
            return []
        index, sentences, condition = self._index, np.array(chosen), self._query.condition
        exact = [self._mentions(term) for term in condition.terms()] if condition else []
        exact += [self._phrase] if self._phrase else []
        marked = [tokens_in(index, sentences, mentions) for mentions in exact]
        marked += [] if self._query.is_exact else [self._ranker.matched(sentences)]
        rows = self._rows(sentences)
        if self._by_document:
            copies = np.bincount(self._originals[self._mask])[self._originals[rows]].tolist()
        else:
            copies = count_copies(self._tables, sentences, self._mask)
        scores, place = [self.best[n] for n in chosen], (self._built, self._selection, self._lang)
        matched = np.concatenate(marked)
        found = passages_at(*place, sentences, scores, matched, copies=copies, context=context)
        if not self._by_document:
            return found
        having = np.concatenate([*self.terms.values()])
        counts = Counter(self._rows(np.union1d(having, sentences)).tolist())
        return [BestPassage(**vars(p), matching=counts[r]) for p, r in zip(found, rows.tolist())]


def _common(rising: list[Ints]) -> Ints:
    """The numbers that all have."""
    found, *others = sorted(rising, key=len)
    for other in others:
        found = found[are_in(found, other)] if len(found) else found
    return found
