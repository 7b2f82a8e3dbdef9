"""Finding a document by its id."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from textmine.store.catalogue import Catalogue


class Places(Mapping[str, tuple[str, int]]):
    """Each id's language and row, in a catalogue that has so many of one language after another."""

    def __init__(self, catalogue: Catalogue, sizes: Mapping[str, int]) -> None:
        self._catalogue = catalogue
        self._languages, self._starts = list(sizes), [0, *accumulate(sizes.values())]

    def __getitem__(self, id: str) -> tuple[str, int]:
        if not isinstance(id, str) or (row := self._catalogue.row_of(id)) is None:
            raise KeyError(id)
        place = bisect_right(self._starts, row) - 1
        return self._languages[place], row - self._starts[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self._catalogue.cells("id"))

    def __len__(self) -> int:
        return len(self._catalogue)
