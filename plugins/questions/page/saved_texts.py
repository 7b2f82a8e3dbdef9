"""The texts that a report holds: all if they fit, and else first the parts that it links to."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from textmine.api import address_of, notice
from textmine.artifacts.stored_entities import StoredEntities
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .page import Page, Target
from .reader import PART, Entity, cell, located, part_bounds, part_html, shown_fields

MOST_DOCUMENTS = 20_000
# The characters of a part and of all the parts: usually, and in a large selection.
SIZES = {False: (PART, 20_000_000), True: (2_500, 5_000_000)}
# Documents are read from a stretch of the corpus that has so many words, whose shards stay open.
_WORDS_AT_ONCE = 250_000


class SavedTexts:
    """Documents go by their numbers in `Fields`. A spot is a document and an offset in it.

    `linked` are the places that the screens lead to, and `names` says where a name in a text leads.
    """

    def __init__(
        self,
        page: Page,
        linked: Sequence[Target],
        spots: Sequence[tuple[int, int]],
        names: Mapping[str, Target],
        large: bool,
    ) -> None:
        self._page, self._built, self._fields = page, page.workspace.built, page.selection.fields
        self._size, self._left = SIZES[large]
        self._texts: dict[int, tuple[str, list[int]]] = {}
        self._parts: dict[int, set[int]] = {}
        quotes = self._choose([each for each in linked if each["id"]], spots)
        self._numbers = np.array(sorted(self._parts), np.int64)

        @cache
        def of_name(name: str) -> str | None:
            held = names.get(name) or names.get(fold(name))
            return address_of(dict.fromkeys(held, name)) if held else None

        def address(target: Target) -> str | None:
            return of_name(target["name"]) if "name" in target else address_of(target)

        documents, parts, spans = [], list[Any](), []
        reading = replace(page, address=address)
        for document, id, title, values, entities in self._described():
            text, bounds = self._texts[document]
            own = sorted(self._parts[document])
            documents.append([id, title, values, len(parts), len(own)])
            for number in own:
                html = part_html(reading, id, text, bounds, number, entities)
                parts.append([len(documents) - 1, *bounds[number : number + 2], html])
                spans.append([document << 32 | bound for bound in bounds[number : number + 2]])
        self._spans = np.array(spans, np.int64).reshape(-1, 2)
        self.data: dict[str, Any] = {"documents": documents, "parts": parts, "quotes": quotes}

    def held(self, documents: Ints) -> list[int]:
        """The places, among the report's documents, of those of these that it has."""
        places = self._numbers.searchsorted(documents).clip(max=len(self._numbers) - 1)
        return places[self._numbers[places] == documents].tolist()

    def parts_at(self, documents: Ints, offsets: Ints) -> Ints:
        """The place of the part that has each spot, or -1."""
        spots = documents.astype(np.int64) << 32 | offsets
        places = self._spans[:, 0].searchsorted(spots, "right") - 1
        return np.where(spots < self._spans[places, 1], places, -1)

    def _choose(
        self, linked: Sequence[Target], spots: Sequence[tuple[int, int]]
    ) -> dict[str, tuple[int, int]]:
        """Returns where each quotation stands, by its address."""
        places = (self._built.locate(each["id"]) for each in linked)
        numbers = [self._fields.spans[lang].start + row for lang, row in places]
        self._texts.update(self._read(sorted({*numbers, *(document for document, _ in spots)})))
        quotes = {}
        for document, target in zip(numbers, linked):
            at = target.get("at") or located(self._texts[document][0], target.get("quote", ""))
            if at and "quote" in target:
                quotes[address_of(target)] = at
            self._take(document, at[0] if at else 0)
        for spot in spots:
            self._take(*spot)
        for document, read in self._read(np.flatnonzero(self._page.selection.mask()).tolist()):
            self._texts[document] = read
            if not all(self._take(document, first) for first in read[1][:-1]):
                notice(
                    "the report holds only some of the text; --where makes one of fewer documents"
                )
                break
        return quotes

    def _take(self, document: int, offset: int) -> bool:
        bounds = self._texts[document][1]
        number = bisect_right(bounds, offset, hi=len(bounds) - 1) - 1
        if number not in self._parts.get(document, ()):
            if self._left <= 0 or (
                document not in self._parts and len(self._parts) >= MOST_DOCUMENTS
            ):
                return False
            self._left -= bounds[number + 1] - bounds[number]
            self._parts.setdefault(document, set()).add(number)
        return True

    def _by_language(self, documents: Iterable[int]) -> Iterator[tuple[str, int, list[int]]]:
        for lang, span in self._fields.spans.items():
            if rows := [n - span.start for n in documents if span.start <= n < span.stop]:
                yield lang, span.start, rows

    def _read(self, documents: list[int]) -> Iterator[tuple[int, tuple[str, list[int]]]]:
        for lang, first, rows in self._by_language(documents):
            for row, text in zip(rows, self._built.corpus(lang, rows).texts()):
                yield first + row, (text, part_bounds(text, self._size))

    def _described(self) -> Iterator[tuple[int, str, str, list[str], list[Entity]]]:
        """What `show` gives, read by columns."""
        fields = self._fields
        columns = [fields[name].column(fields.size) for name in shown_fields(self._page)]
        for lang, first, every in self._by_language(self._numbers.tolist()):
            network, language = self._built.network(lang), self._built.languages[lang]
            step = _WORDS_AT_ONCE * language.documents // (language.summary.get("words", 0) + 1) + 1
            for _, run in groupby(every, lambda row: row // step):  # noqa: B023
                rows = list(run)
                ids = self._built.entries(lang).take(np.array(rows)).cells("id")
                found = StoredEntities(self._built, lang, rows, network)
                marks = self._marks(found, [first + row for row in rows])
                for row, id, title, own in zip(rows, ids, self._built.titles(ids), marks):
                    values = [cell(column[first + row]) for column in columns]
                    yield first + row, id, title, values, own

    def _marks(self, found: StoredEntities, documents: list[int]) -> Iterator[list[Entity]]:
        """Each document's entities in the parts that are held."""
        held = [
            place << 32 | bound
            for place, document in enumerate(documents)
            for number in sorted(self._parts[document])
            for bound in self._texts[document][1][number : number + 2]
        ]
        spots = found.documents.astype(np.int64) << 32 | found.starts
        rows = np.flatnonzero(found.kept & (np.searchsorted(held, spots, "right") % 2 == 1))
        types, names = found.types.take(rows), np.full(len(rows), "", object)
        named = types.among(NAMES)
        names[named] = found.names_at(rows[named])
        spans = found.starts[rows].tolist(), found.ends[rows].tolist()
        marks = list(zip(*spans, types.tolist(), names.tolist()))
        return (marks[a:b] for a, b in pairwise(rows.searchsorted(found.bounds).tolist()))
