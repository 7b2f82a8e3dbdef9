"""What makes a sentence fit for a summary, apart from its terms."""

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index, Mentions
from textmine.toolkit.arrays import Ints, Mask, Vector, gather

from .wording import words_for

# In tokens: a sentence is of full worth in this range.
_SHORTEST, _LONGEST = 9, 42
# A sentence counts this much more for opening its document, for opening with the term, for being
# the first to mention it, and for saying what it is. Each but the last fades from there on.
_OPENING, _SUBJECT, _INTRODUCTION, _DEFINITION = 0.6, 0.6, 0.6, 0.6
# It counts more in a document that dwells on the term, by this power of the mentions there.
_DWELLING = 0.15
_DIALOGUE = ["-", "--", "—", "–", "'", "‘", '"', "“", "("]


def standing_alone(built: Snapshot, lang: str, sentences: Ints) -> Vector:
    """From 0 to 1, how well each sentence reads out of its context."""
    index, words = built.index(lang), words_for(lang)
    bounds, positions = gather(index.sentence_bounds, sentences)
    lengths, types = np.diff(bounds), index.types[positions]
    first, last = types[bounds[:-1]], types[bounds[1:] - 1]

    def count(marked: Mask) -> Ints:
        return np.add.reduceat(marked[types].astype(np.int32), bounds[:-1])

    found = np.minimum(lengths / _SHORTEST, 1) ** 2 * np.minimum(_LONGEST / lengths, 1) ** 1.5
    found *= np.where(count(_tagged(index, "VERB", "AUX")), 1, 0.35)
    # Lists and tables are mostly names, numbers and signs.
    listed = count(~index.type_is_word | _tagged(index, "PROPN", "NUM", "X")) / lengths
    found *= np.minimum((1 - listed) / 0.6, 1).clip(0.1) ** 2
    opener = types[bounds[:-1] + (~index.type_is_word[first] & (lengths > 1))]
    found *= np.where(_spelt(index, *words.get("leaning", ()))[opener], 0.55, 1)
    found *= 0.85 ** count(_spelt(index, *words.get("pointing", ()))).clip(0, 3)
    found *= np.where(_spelt(index, *_DIALOGUE)[first] | _spelt(index, ":", ",")[last], 0.6, 1)
    return found * np.where(count(_spelt(index, "?")), 0.6, 1)


def opening(built: Snapshot, lang: str, sentences: Ints) -> Vector:
    """How much more each sentence counts for standing early in its document."""
    index = built.index(lang)
    documents = index.documents_at(index.sentence_bounds[sentences])
    return 1 + _OPENING / (1 + sentences - index.sentences_at(index.document_bounds[documents]))


def aboutness(built: Snapshot, lang: str, sentences: Ints, mentions: Mentions) -> Vector:
    """How much more each sentence counts for being about the term, and not naming it in passing."""
    index = built.index(lang)
    first = mentions.starts.searchsorted(index.sentence_bounds[sentences])
    starts, stops = mentions.starts[first], mentions.stops[first]
    earlier = first - mentions.documents.searchsorted(mentions.documents[first])
    found = 1 + _SUBJECT / (1 + (starts - index.sentence_bounds[sentences]) / 3)
    found *= np.bincount(mentions.documents)[mentions.documents[first]] ** _DWELLING
    found *= 1 + _INTRODUCTION / (1 + earlier / 5)

    def at(positions: Ints, marked: Mask) -> Mask:
        return marked[index.types.take(positions, mode="clip")]

    governed = at(starts - 1, _tagged(index, "ADP"))
    copula = _spelt(index, *words_for(lang).get("defining", ()))
    found *= 1 + _DEFINITION * (at(stops, copula) & ~governed)
    joins, names = _spelt(index, ",") | _tagged(index, "CCONJ"), _tagged(index, "PROPN")
    listed = at(starts - 1, joins) & (at(starts - 2, names) | at(starts - 2, joins))
    return found * np.where(listed | (at(stops, joins) & at(stops + 1, names)), 0.5, 1)


def _tagged(index: Index, *parts: str) -> Mask:
    """Which types have one of these parts of speech."""
    return np.array([part in parts for part in index.parts])[index.type_parts]


def _spelt(index: Index, *forms: str) -> Mask:
    """Which types have one of these forms."""
    marked = np.zeros(len(index.type_parts), bool)
    rows = [row for row in map(index.keys.get, forms) if row is not None]
    marked[index.types_of(np.array(rows, np.int64))] = True
    return marked
