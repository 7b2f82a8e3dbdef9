"""The part of speech and the entity type that each word of a graph usually has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.api import Document, Span
from textmine.toolkit.arrays import Artifact, Ints, bounds_of, encode, gather, row_ids
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import NAMES

from .bigrams import BigramGraph
from .words import word_splitter

if TYPE_CHECKING:
    from textmine.api import Snapshot

POS, ENTITIES = "pos", "entities"
# A form, a part of speech and an entity type, which may be "".
Tagged = tuple[str, str, str]
_TOKENS_AT_ONCE = 200_000


class Votes(NamedTuple):
    """The form at `forms[i]` had the tag `names[tags[i]]` so many times."""

    names: Sequence[str]
    forms: Ints
    tags: Ints
    counts: Ints


class Tally(NamedTuple):
    forms: Sequence[str] | Strings
    pos: Votes
    entities: Votes


def of_terms(terms: Iterable[Span]) -> Iterator[Tagged]:
    return ((span.term, *_of_kind(span.kind)) for span in terms)


def _of_kind(kind: str) -> tuple[str, str]:
    return ("PROPN", kind) if kind in NAMES else (kind, "")


def of_tokens(document: Document) -> Iterable[Tagged]:
    tokens, entities = document["tokens"], document["entities"]
    types = [""] * len(tokens)
    for (first, stop), kind in zip(entities.covering(tokens), entities["type"]):
        types[first:stop] = [kind] * (stop - first)
    return zip(tokens["form"], document["morphology"]["pos"], types)


def tallied(seen: Counter[Tagged]) -> Tally:
    forms, counts = np.arange(len(seen)), np.array([*seen.values()], np.int64)
    both = (encode(tagged[place] for tagged in seen) for place in (1, 2))
    return Tally([form for form, _, _ in seen], *(Votes(n, forms, c, counts) for n, c in both))


def stored_terms(built: "Snapshot", lang: str, rows: Ints) -> Tally:
    index = built.index(lang)
    uses = gather(index.term_starts.searchsorted(index.document_bounds), rows)[1]
    counted = _counted([index.term_rows[uses].astype(np.int64) << 16 | index.term_kinds[uses]])
    both = ([_of_kind(kind)[place] for kind in index.kinds] for place in (0, 1))
    return Tally(built.lexicon(lang).terms, *(Votes(names, *counted) for names in both))


def stored_tokens(built: "Snapshot", lang: str, rows: Ints) -> Tally:
    """What `of_tokens` gives, from the index."""
    index, corpus = built.index(lang), built.corpus(lang, rows.tolist())
    kinds, codes, _ = corpus.column("entities", "type")
    starts, ends, bounds = corpus.spans("entities")
    sizes, pairs = np.diff(index.document_bounds)[rows].cumsum(), []
    runs = np.flatnonzero(np.diff(sizes // _TOKENS_AT_ONCE)) + 1
    for run in np.split(np.arange(len(rows)), runs):
        token_bounds, tokens = gather(index.document_bounds, rows[run])
        entity_bounds, entities = gather(bounds, run)
        # These make offsets rise through all the documents.
        ours, theirs = (row_ids(b).astype(np.int64) << 32 for b in (token_bounds, entity_bounds))
        left, right = index.offsets(tokens, tokens + 1)
        first = (ours | left).searchsorted(theirs | starts[entities])
        lengths = ((ours | right).searchsorted(theirs | ends[entities], "right") - first).clip(0)
        inside = (first - bounds_of(lengths)[:-1]).repeat(lengths) + np.arange(lengths.sum())
        kind = np.zeros(len(tokens), np.int64)
        kind[inside] = codes[entities].repeat(lengths) + 1
        pairs.append(index.types[tokens].astype(np.int64) << 16 | kind)
    types, tags, counts = _counted(pairs)
    pos = Votes(index.parts, types, index.type_parts[types], counts)
    return Tally(index.forms, pos, Votes(["", *kinds], types, tags, counts))


def _counted(pairs: Sequence[Ints]) -> tuple[Ints, Ints, Ints]:
    """The distinct forms and tags, which each number has above and below its 16th bit."""
    distinct, counts = np.unique(np.concatenate(pairs), return_counts=True)
    return distinct >> 16, distinct & 0xFFFF, counts


def usual_tags(graph: BigramGraph, tallies: Sequence[Tally]) -> Artifact:
    """For POS and for ENTITIES, each node's commonest tag, as a place in `NAME.names`."""
    split, size = word_splitter(), len(graph)
    # The words that are no nodes are numbered after those.
    numbers = defaultdict(count(size).__next__, zip(graph.words, count()))

    def words_in(form: str) -> list[int]:
        node = numbers.get(form.lower() if form.isascii() else fold(form), size)
        return [node] if node < size else [numbers[word] for word in split(form)]

    spread = []
    for tally in tallies:
        used, places = np.unique(tally.pos.forms, return_inverse=True)
        words = [words_in(tally.forms[form]) for form in used.tolist()]
        bounds, items = gather(bounds_of([*map(len, words)]), places)
        spread.append((np.array([n for each in words for n in each], int)[items], row_ids(bounds)))
    voted = np.concatenate([words for words, _ in spread])
    source = np.arange(size)
    for node in np.flatnonzero(np.bincount(voted, minlength=size)[:size] == 0).tolist():
        # A tagger reads "king's" and "well-known" as several tokens.
        source[node] = numbers[graph.words[node].partition("'")[0].rpartition("-")[2]]
    found: dict[str, object] = {}
    for name in (POS, ENTITIES):
        votes: list[Votes] = [getattr(tally, name) for tally in tallies]
        names = sorted({"", *(tag for each in votes for tag in each.names if tag)})
        tags, counts = [], []
        for each, (_, rows) in zip(votes, spread):
            tags.append(np.array([names.index(n or "") for n in each.names], int)[each.tags[rows]])
            counts.append(each.counts[rows])
        usual = _elected(voted, np.concatenate(tags), np.concatenate(counts), len(numbers))
        found |= {name: usual[source], f"{name}.names": names}
    return found


def _elected(words: Ints, tags: Ints, counts: Ints, size: int) -> Ints:
    """Each word's tag with the most votes, the first of equals, or 0."""
    usual, most = np.zeros(size, np.int16), np.zeros(size)
    for tag in np.flatnonzero(np.bincount(tags)):
        votes = np.bincount(words[tags == tag], counts[tags == tag], size)
        usual[votes > most], most = tag, np.maximum(votes, most)
    return usual
