"""The builder of the index. Added documents are indexed alone, and appended."""

from functools import partial
from typing import Any

import numpy as np

from textmine.api import Artifact, Corpus, Workspace, builder, document_field
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import renumbering

from .postings import counted_by_document, inverted, narrowed
from .terms import term_uses
from .tokens import token_types, vocabulary

# What each array's values count, and so by how much they rise behind an earlier index.
_COUNTS = {
    "types": "type_parts",
    "type_lists": "types",
    "term_starts": "types",
    "term_lists": "term_rows",
}
_BOUNDS = ("document_bounds", "sentence_bounds")
_TERM_ROWS = ("term_rows", "term_lists.rows", "by_term.rows")


@builder(provides=Index.NAME, requires=("tokens", "sentences", "morphology", "terms", "lexicon"))
def index(corpus: Corpus) -> Artifact:
    """List where each word and term stands, for counts, concordances and search."""
    lexicon, addition = corpus.lexicon(), corpus.addition()
    grew = addition and lexicon.grew_from(len(corpus) - len(addition))
    if addition and grew and (past := corpus.previous(Index.NAME)):
        now = renumbering(lexicon.previous_rows)
        return _indexed(addition, {**past, **{name: now[past[name]] for name in _TERM_ROWS}})
    return _indexed(corpus, {})


@document_field
def words(workspace: Workspace, lang: str) -> Ints:
    """How many words a document has."""
    return workspace.built.index(lang).words


def _indexed(corpus: Corpus, past: Artifact) -> Artifact:
    offsets, ends, bounds = corpus.spans("tokens")
    positions = partial(_positions, _keyed(offsets, bounds))
    sentences, _, sentence_bounds = corpus.spans("sentences")
    # Every document opens a sentence, whatever a plugin's layer says.
    opens = np.zeros(len(offsets) + 1, bool)
    opens[positions(sentences, sentence_bounds)] = opens[bounds] = True
    kinds, uses, term_bounds = term_uses(corpus, positions, past.get("kinds", []))
    del positions
    types, table = token_types(corpus)
    shared, own = vocabulary(table, np.bincount(types, minlength=len(table)), corpus.language, past)
    is_word = own["type_is_word"][types]
    word_bounds = np.r_[np.int32(0), is_word.cumsum(dtype=np.int32)][bounds]
    type_bounds, type_lists = inverted(types, len(table))
    terms = len(corpus.lexicon())
    list_bounds, term_lists = inverted(uses["term_rows"], terms)
    used = np.flatnonzero(np.diff(list_bounds)).astype(np.int32)
    part = {
        **own,
        **uses,
        "document_bounds": bounds.astype(np.int32),
        "sentence_bounds": np.flatnonzero(opens).astype(np.int32),
        "words": np.diff(word_bounds),
        "types": types,
        "offsets": narrowed(offsets),
        "lengths": narrowed(ends - offsets),
        "type_lists": type_lists,
        "type_lists.bounds": type_bounds,
        "term_lists": term_lists,
        "term_lists.rows": used,
        "term_lists.bounds": np.r_[0, list_bounds[used + 1]],
        **counted_by_document("by_lemma", own["type_lemmas"][types[is_word]], word_bounds),
        **counted_by_document("by_term", uses["term_rows"], term_bounds),
    }
    if past:
        part = {name: _appended(past, name, more) for name, more in part.items()}
    return {**part, **shared, "kinds": kinds, "terms": terms}


def _positions(tokens: Ints, offsets: Ints, bounds: Ints) -> Ints:
    """The first token that starts at or after each offset."""
    return tokens.searchsorted(_keyed(offsets, bounds)).astype(np.int32)


def _keyed(offsets: Ints, bounds: Ints) -> Ints:
    """Offsets that rise through all the documents."""
    keys = np.repeat(np.arange(len(bounds) - 1, dtype=np.int64) << 32, np.diff(bounds))
    keys += offsets
    return keys


def _appended(past: Artifact, name: str, more: Any) -> Any:
    if name in _BOUNDS or name.endswith(".bounds"):
        more = more[1:] + past[name][-1]
    elif name in _COUNTS:
        more = more + len(past[_COUNTS[name]])
    return np.concatenate([past[name], more])
