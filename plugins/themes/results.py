"""What `clusters` answers with, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from textmine.api import VIEW_ONLY, Joined, Ref, Result, Say, Table, View
from textmine.toolkit.strings import several, shortened

_BLOCKS = "▁▂▃▄▅▆▇█"
_CELLS, _LONGEST_QUOTE = 12, 200
# A stretch of time with less than this share of an even one's documents shows no trend.
_THIN = 0.1


@dataclass(frozen=True)
class Sentence:
    id: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Cluster:
    """A theme. `documents` are ids, the most typical first, and `title` is that one's.

    So many of them are `repeats` of others. `tones` counts them by tone, and `course` by period.
    """

    name: str
    lang: str
    size: int
    terms: list[str]
    documents: list[str]
    title: str
    share: float
    repeats: int
    tone: str | None
    tones: dict[str, int]
    sentences: list[Sentence]
    course: dict[str, int]
    # Its documents in each language. Most of them are in `lang`.
    languages: dict[str, int]


@dataclass(frozen=True)
class Clusters(Result):
    """`left_out` has the ids of the odd documents. `totals` counts all in each `period`."""

    clusters: list[Cluster]
    left_out: list[str]
    period: str | None
    totals: dict[str, int]
    note: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        periods = list(self.totals)
        columns: dict[str, list[object]] = {
            "theme": [*map(self._name, self.clusters)],
            "documents": [c.size for c in self.clusters],
            "share": [f"{c.share:.0%}" for c in self.clusters],
            "tone": [c.tone and f"{c.tones[c.tone] / c.size:.0%} {c.tone}" for c in self.clusters],
        }
        if periods:
            columns[f"{periods[0]} to {periods[-1]}"] = [*map(self._trend, self.clusters)]
        shown = {name: cells for name, cells in columns.items() if any(cells)}
        yield Table(list(zip(*shown.values())), list(shown))
        for cluster in self.clusters:
            yield Say("")
            yield Say(self._name(cluster), "title")
            repeats = f" ({several(cluster.repeats, 'repeat')})" * bool(cluster.repeats)
            yield Say(Joined([Joined.terms(cluster.terms), repeats]))
            quoted = [(s.id, s.text) for s in cluster.sentences[:2]]
            for id, text in quoted or [(cluster.documents[0], cluster.title)]:
                said = f"“{shortened(' '.join(text.split()), _LONGEST_QUOTE)}” ({id})"
                yield Say(Ref(said, id=id, quote=text), "quiet")
        odd = f"Left out as odd: {several(len(self.left_out), 'document')}." * bool(self.left_out)
        if remarks := f"{odd} {self.note}".strip():
            yield Say("")
            yield Say(remarks, "quiet")

    def _name(self, cluster: Cluster) -> str:
        """It leads to its documents where the note says that the field selects them."""
        selects = "--where theme=" in self.note
        return Ref.to_group(cluster.name, "theme", cluster.name) if selects else cluster.name

    def _trend(self, cluster: Cluster) -> str:
        """A sparkline of the theme's share of the documents."""
        starts = np.unique(np.arange(_CELLS) * len(self.totals) // _CELLS)
        own, every = (np.add.reduceat([*c.values()], starts) for c in (cluster.course, self.totals))
        enough = every >= _THIN * every.mean()
        shares = enough * own / every.clip(1)
        levels = np.rint((len(_BLOCKS) - 1) * shares / (shares.max() or 1)).astype(int)
        return "".join(_BLOCKS[level] if shown else "·" for level, shown in zip(levels, enough))
