"""The positional index: where each word and term stands, and how often in each document."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.artifacts.mentions import Mentions, Search
from textmine.artifacts.network import Network
from textmine.artifacts.space import Space
from textmine.toolkit.arrays import Artifact, Ints, Mask, ragged_indices
from textmine.toolkit.strings import StringMap, Strings

if TYPE_CHECKING:
    from textmine.api import Language


class Frequencies(NamedTuple):
    """A sparse document-term matrix: document i has `rows[bounds[i]:bounds[i + 1]]`, each once.

    `counts` says how often, and `size` is the number of lemmas or terms.
    """

    bounds: Ints
    rows: Ints
    counts: Ints
    size: int


class Index:
    """A language's tokens in text order, numbered through all its documents by position.

    Document i has the positions from `document_bounds[i]` to `document_bounds[i + 1]`, and
    `words[i]` of them are words. `sentence_bounds` is alike.

    The token at a position is of the type `types[position]`: a form with a lemma and a part of
    speech. Type t is `forms[t]`, `lemmas[type_lemmas[t]]` and `parts[type_parts[t]]`, and is a word
    if `type_is_word[t]`. Two types may be alike. Lemmas that differ only in case are one.

    The lexicon's terms are in text order too. Use i is of the lexicon's row `term_rows[i]`, covers
    `term_lengths[i]` tokens from `term_starts[i]`, and was tagged `kinds[term_kinds[i]]`: a part of
    speech, a name's type, or "PHRASE".
    """

    NAME = "index"

    def __init__(
        self,
        artifact: Artifact,
        language: "Language",
        space: Space,
        network: Callable[[], Network | None],
    ) -> None:
        self._network = network
        self._artifact, self._language, self._space = artifact, language, space
        self.document_bounds: Ints = artifact["document_bounds"]
        self.sentence_bounds: Ints = artifact["sentence_bounds"]
        self.words: Ints = artifact["words"]
        self.types: Ints = artifact["types"]
        self.forms, self.lemmas = Strings(artifact, "forms"), Strings(artifact, "lemmas")
        self.parts: list[str] = artifact["parts"]
        self.type_lemmas: Ints = artifact["type_lemmas"]
        self.type_parts: Ints = artifact["type_parts"]
        self.type_is_word: Mask = artifact["type_is_word"]
        self.kinds: list[str] = artifact["kinds"]
        self.term_rows: Ints = artifact["term_rows"]
        self.term_starts: Ints = artifact["term_starts"]
        self.term_lengths: Ints = artifact["term_lengths"]
        self.term_kinds: Ints = artifact["term_kinds"]

    def __len__(self) -> int:
        """The number of documents."""
        return len(self.words)

    def find(self, query: str, among: Mask | None = None) -> Mentions:
        """The mentions of a word, name or phrase in any inflection, of `terror*`, or of `a … b`.

        `among` keeps them to some of the documents.
        """
        return Search(self, self._language, self._space).find(query, among)

    def mentioning(self, query: str) -> Mask:
        """Which documents have what `find` finds."""
        found = np.zeros(len(self), bool)
        found[self.find(query).documents] = True
        return found

    def marked(self, name: str) -> tuple[Ints, Ints]:
        """The runs of tokens that were recognised as the entity of this name, by any alias."""
        network = self._network()
        if not (network and len(marked := network.marked(name))):
            return self.types[:0], self.types[:0]
        documents, offsets = marked[:, 0], marked[:, 1:].T
        # A binary search in each document, for the tokens at a mention's start and past its end.
        low, high = (np.tile(self.document_bounds[documents + n], (2, 1)) for n in (0, 1))
        while (going := low < high).any():
            middle = low + (high - low) // 2
            before = going & (self._artifact["offsets"].take(middle, mode="clip") < offsets)
            low, high = np.where(before, middle + 1, low), np.where(before, high, middle)
        starts, stops = low[:, low[0] < low[1]]
        return starts, stops

    def documents_at(self, positions: Ints) -> Ints:
        """The row of the document that holds each position. It is quickest for rising ones."""
        return _holders(self.document_bounds, positions)

    def sentences_at(self, positions: Ints) -> Ints:
        """The number of the sentence that holds each position."""
        return _holders(self.sentence_bounds, positions)

    def offsets(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """Where in its document's text each run of tokens starts and ends."""
        offsets, lengths = self._artifact["offsets"], self._artifact["lengths"]
        ends = offsets[stops - 1].astype(np.int64) + lengths[stops - 1]
        return offsets[starts].astype(np.int64), ends

    def lemma(self, key: str) -> int | None:
        """The row in `lemmas` of a folded lemma."""
        return self._lemma_rows.get(key)

    def types_of(self, keys: Ints, by_lemma: bool = False) -> Ints:
        """The types whose form, or lemma, has one of these rows of `keys`."""
        pairs, wanted = self._keyed[by_lemma], np.asarray(keys, np.int64)
        starts, stops = (pairs.searchsorted(wanted + step << 32).tolist() for step in (0, 1))
        found = np.concatenate([pairs[:0], *map(pairs.__getitem__, map(slice, starts, stops))])
        return np.unique(found.astype(np.int32)) if len(starts) > 1 else found.astype(np.int32)

    @cached_property
    def _keyed(self) -> list[Ints]:
        """For forms and for lemmas: each key with each of its types as one number, in order."""
        both = (self._artifact[f"{by}_keys"] for by in ("form", "lemma"))
        # Each build's part is stored in order, and a stable sort only merges such runs.
        return [np.sort(p[:, 0].astype(np.int64) << 32 | p[:, 1], kind="stable") for p in both]

    def positions(self, types: Ints) -> Ints:
        """Where the tokens of these types stand, in order."""
        return self._listed("type", types)

    def uses(self, row: int) -> Ints:
        """The uses of a term of the lexicon, in order, as places in `term_rows`."""
        return self._listed("term", np.flatnonzero(self._artifact["term_lists.rows"] == row))

    def _listed(self, name: str, lists: Ints) -> Ints:
        bounds, items = self._artifact[f"{name}_lists.bounds"], self._artifact[f"{name}_lists"]
        return np.sort(items[ragged_indices(bounds, lists)])

    @cached_property
    def keys(self) -> StringMap:
        """What tokens are looked up by: their folded forms and lemmas, and the words in those."""
        return StringMap(self._artifact, "keys")

    @cached_property
    def type_counts(self) -> Ints:
        """How many tokens are of each type."""
        return np.diff(self._artifact["type_lists.bounds"])

    @property
    def type_cases(self) -> Ints:
        """For each type, whether its lemma is in lower case (0), in capitals (2) or neither (1)."""
        return self._artifact["type_cases"]

    @property
    def type_tags(self) -> tuple[list[str], Ints]:
        """The tagger's own tags, with tense, case and the like, and each type's among them."""
        return self._artifact["tags"], self._artifact["type_tags"]

    @property
    def by_lemma(self) -> Frequencies:
        """How often each document has each of `lemmas`, as a word."""
        return self._frequencies("by_lemma", len(self.lemmas))

    @property
    def by_term(self) -> Frequencies:
        """How often each document has each term of the lexicon."""
        return self._frequencies("by_term", self._artifact["terms"])

    def _frequencies(self, name: str, size: int) -> Frequencies:
        bounds, rows, counts = (self._artifact[f"{name}.{p}"] for p in Frequencies._fields[:3])
        return Frequencies(bounds, rows, counts, size)

    @cached_property
    def _lemma_rows(self) -> StringMap:
        return StringMap(self._artifact, "lemma_rows")


def _holders(bounds: Ints, positions: Ints) -> Ints:
    # Given another type, numpy would first copy all the bounds.
    return bounds.searchsorted(np.asarray(positions, bounds.dtype), "right") - 1
