"""The catalogue while it changes. Only the documents that a change concerns become objects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from textmine.store.catalogue import Catalogue, Entry, no_document
from textmine.toolkit.arrays import Ints, Mask


class Draft:
    """The entries that it gives out may be changed in place, and `done` takes that in."""

    def __init__(self, stored: Catalogue, without: Iterable[str]) -> None:
        kept = np.ones(len(stored), bool)
        kept[rows_of(stored, without)] = False
        self.stored = stored.take(kept)
        self._opened: dict[int, Entry | None] = {}
        self._new: Sequence[Entry] = ()

    def open(self, rows: Ints | Mask) -> dict[int, Entry]:
        """The entries in these rows of `stored`."""
        wanted = (np.flatnonzero(rows) if rows.dtype == bool else rows).tolist()
        closed = [row for row in wanted if row not in self._opened]
        self._opened.update(zip(closed, self.stored.take(np.array(closed, np.int64))))
        return {row: entry for row in wanted if (entry := self._opened[row])}

    def replace(self, entries: Mapping[int, Entry | None], new: Sequence[Entry]) -> None:
        """Put others in these rows, or none, and add some at the end."""
        self._opened.update(entries)
        self._new = new

    def __iter__(self) -> Iterator[Entry]:
        """The entries that were opened or added."""
        yield from filter(None, self._opened.values())
        yield from self._new

    def done(self) -> Catalogue:
        changed = {row: entry for row, entry in self._opened.items() if entry}
        kept = np.ones(len(self.stored), bool)
        kept[[*self._opened.keys() - changed.keys()]] = False
        found = self.stored.changed(np.fromiter(changed, np.int64), [*changed.values()])
        return found.take(kept) + Catalogue.of(self._new)


def rows_of(catalogue: Catalogue, ids: Iterable[str]) -> Ints:
    """It fails on an id that no document has."""
    rows = {id: catalogue.row_of(id) for id in ids}
    for id in (id for id, row in rows.items() if row is None):
        raise no_document(id, catalogue.cells("id"))
    return np.array([*rows.values()], np.int64)
