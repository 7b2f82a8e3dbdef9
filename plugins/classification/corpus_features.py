"""The stage that stores what the classifier reads, so that a new label costs only learning."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any
from zlib import crc32

import numpy as np

from textmine.api import LABELLED, Artifact, Corpus, Document, builder
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints, Matrix, Vector, runs
from textmine.toolkit.streams import Columns, columns_of
from textmine.toolkit.strings import Strings

from .bags import Bags
from .examples import originals_in
from .features import TOPICS, basis_of, columns_for, read, tempered_weights, term_maps
from .novelty import Words, lemma_bags
from .style import STYLE_VIEWS, commonest_words, style_bags, style_table
from .tables import Sparse, Tables, in_use

FEATURES = "class-features"
# The tone of texts that the workspace does not hold.
ToneOf = Callable[[Sequence[Document]], Vector | None]
# Documents are read in runs that have about so many terms. Each counts for so many more.
_RUN, _EACH = 500_000, 20


@builder(
    provides=FEATURES,
    requires=("morphology", "portraits", "space", "tone*", "duplicates*", LABELLED),
    edits=True,
)
def class_features(corpus: Corpus, *, seed: int = 0) -> Artifact | None:
    """Store what the classifier reads of each document, once the language has a label."""
    return features_of(corpus, seed) if any(corpus.labels) else None


def features_of(corpus: Corpus, seed: int, vocabulary: Ints | None = None) -> Artifact:
    """Empty where no document has a term. With a `vocabulary`, only those terms are read."""
    portraits, tone = corpus.portraits(), corpus.tone()
    if not portraits.documents:
        return {}
    addition = corpus.addition() if vocabulary is None else None
    past = (
        corpus.previous(FEATURES)
        if addition is not None and corpus.lexicon().grew_from(corpus.before)
        else {}
    )
    terms, weights = tempered_weights(portraits, portraits.stored, vocabulary)
    if addition is not None and past:
        origins, basis = corpus.origins, _renumbered(past, corpus, portraits, terms)
    else:
        addition, origins = corpus, np.arange(len(corpus))
        basis = basis_of(portraits, portraits.stored, seed, vocabulary)
    corpus.advance(0.4)

    maps = term_maps(portraits, terms, basis["depth"], basis["columns"])
    old = Tables.unpacked(past) if past else None
    dense, scales = corpus.spool(np.float32), []
    for run in runs(np.diff(portraits.stored.bounds) + _EACH, _RUN):
        rows, tones = np.arange(run.start, run.stop), tone.documents if tone else None
        block, factors = _run(portraits, basis, tones, rows, old, origins[rows])
        dense.append(block)
        scales.append(factors)
        corpus.advance(0.4 * len(rows) / len(corpus))
    joined = {view: np.concatenate([part[view] for part in scales]) for view in scales[0]}

    parts = [*addition.map(_bags_of)] or [_bags(columns_of([]))]
    style, words = {}, {}
    for view, most in STYLE_VIEWS.items():
        bags = Bags.joined([part[view] for part in parts])
        known = past["style_words"][view] if past else []
        found = commonest_words(bags, most if vocabulary is None else 0, known)
        style[view] = _appended(old.style[view] if old else None, style_table(bags, found))[origins]
        # A word that has gone is blanked, since each one's place stands for its rarity.
        used = set(in_use(style[view]).tolist())
        words[view] = [word * (column in used) for column, word in enumerate(found)]
    earlier = [Words.unpacked(past).bags] if past else []
    lemmas = Bags.joined([*earlier, *(part["lemmas"] for part in parts)]).take(origins)
    return {
        **basis,
        **Tables(terms, weights, maps, joined, style, dense.array()).packed(),
        **Words.of(lemmas, portraits.space.base, past.get("words.general", ())).packed(),
        "key": past.get("key", 0) if past else crc32(basis["topics"].tobytes()),
        "style_words": words,
        "has_tone": bool(tone),
        "originals": originals_in(corpus),
    }


def _renumbered(past: Artifact, corpus: Corpus, now: Portraits, terms: Ints) -> dict[str, Any]:
    """The past's basis, with the terms that the portraits still have."""
    numbers = now.next_numbers(corpus.previous(Portraits.NAME), corpus.lexicon().next_rows)
    topical = numbers[past["columns"][past["topic_columns"]]]
    columns = columns_for(now, terms, past["depth"])
    kept = np.isin(topical, columns, kind="table")
    return {
        **{name: past[name] if kept.all() else past[name][kept] for name in TOPICS},
        **{name: past[name] for name in ("depth", "trust")},
        "columns": columns,
        "topic_columns": np.searchsorted(columns, topical[kept]),
    }


def _run(
    portraits: Portraits,
    basis: Artifact,
    tones: Vector | None,
    rows: Ints,
    old: Tables | None,
    origins: Ints,
) -> tuple[Matrix, dict[str, Vector]]:
    """Some documents' dense block and scales. Those that the `old` tables have are not read."""
    new = origins >= len(old or ())
    if new.any():
        tone = None if tones is None else tones[rows[new]]
        found = read(portraits, portraits.stored.take(rows[new]), basis, {}, tone)
    if not old:
        return found.dense, found.scales
    dense = old.dense.take(origins, axis=0, mode="clip")
    scales = {view: scale.take(origins, mode="clip") for view, scale in old.scales.items()}
    for view in scales if new.any() else ():
        dense[new], scales[view][new] = found.dense, found.scales[view]
    return dense, scales


def _appended(old: Sparse | None, new: Sparse) -> Sparse:
    """The old table's rows and then those of the new, which may have more columns."""
    from scipy.sparse import vstack

    if old is None:
        return new
    return vstack(
        [type(old)((old.data, old.indices, old.indptr), (old.shape[0], new.shape[1])), new]
    )


def _bags_of(part: Corpus) -> Mapping[str, Bags]:
    return _bags(part.column)


def _bags(column: Columns) -> Mapping[str, Bags]:
    column = cache(column)
    return {**style_bags(column), "lemmas": lemma_bags(column)}


class Features:
    """A language's stored features. `originals` has the first row with each document's text.

    Features with the same `key` have gone on from one another, so one model can follow them.
    """

    def __init__(self, portraits: Callable[[], Portraits], artifact: Artifact) -> None:
        self._portraits, self.basis = portraits, artifact
        self.originals: Ints = artifact["originals"]
        self.key: int = artifact.get("key", 0)

    @cached_property
    def portraits(self) -> Portraits:
        return self._portraits()

    @cached_property
    def tables(self) -> Tables:
        return Tables.unpacked(self.basis)

    @cached_property
    def dense(self) -> Matrix:
        """That of the `tables`, without SciPy."""
        return self.basis["dense"]

    @cached_property
    def words(self) -> Words:
        return Words.unpacked(self.basis)

    @cached_property
    def lemmas(self) -> Strings:
        """Those of the `words`."""
        return Words.lemmas_in(self.basis)

    def read(self, documents: Sequence[Document], tone_of: ToneOf) -> tuple[Tables, Words]:
        """The same features of other texts."""
        bags, portraits = _bags(columns_of(documents)), self.portraits
        style = {v: style_table(bags[v], words) for v, words in self.basis["style_words"].items()}
        tone = tone_of(documents) if self.basis["has_tone"] else None
        tables = read(portraits, portraits.read(documents), self.basis, style, tone)
        return tables, Words.of(bags["lemmas"], portraits.space.base)
