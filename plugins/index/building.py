"""The builder of the index. Each part of the corpus is read alone, and the parts are merged."""

import numpy as np

from textmine.api import Artifact, Corpus, TextmineError, Workspace, builder, document_field
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, bounds_of
from textmine.toolkit.incremental import read_anew

from .editing import documents_using, edited
from .parts import read
from .postings import Columns, Counts, inverted
from .terms import TermFinder
from .tokens import Types

# Positions have 32 bits.
MOST_TOKENS = 2**31 - 1


@builder(
    provides=Index.NAME,
    requires=("tokens", "sentences", "morphology", "terms", "lexicon"),
    edits=True,
)
def index(corpus: Corpus) -> Artifact:
    """List where each word and term stands, for counts, concordances and search."""
    lexicon = corpus.lexicon()
    grew = corpus.addition() is not None and lexicon.grew_from(corpus.before)
    if not (grew and (past := corpus.previous(Index.NAME))):
        return _indexed(corpus, np.arange(len(corpus)))
    # A noun group may have been read as a term that has gone. Its document is then read again.
    now = lexicon.next_rows
    stale = np.flatnonzero(np.isin(corpus.origins, documents_using(past, now < 0)))
    origins = read_anew(corpus.origins, stale, corpus.before)
    part = _indexed(corpus, np.flatnonzero(origins >= corpus.before))
    _check_size(corpus, len(past["types"]) + len(part["types"]))
    return edited(past, part, origins, now)


@document_field
def words(workspace: Workspace, lang: str) -> Ints:
    """How many words a document has."""
    return workspace.built.index(lang).words


def _indexed(corpus: Corpus, rows: Ints) -> Artifact:
    """The index of these documents alone."""
    types, finder, columns = Types(), TermFinder(corpus), Columns(corpus)
    stream, terms = corpus.spool(np.int32), corpus.spool(np.int32)
    sentences, starts = corpus.spool(np.int32), corpus.spool(np.int32)
    by_lemma, by_term = Counts(corpus, "by_lemma"), Counts(corpus, "by_term")
    sizes, words = corpus.spool(np.int32), corpus.spool(np.int32)
    for part in corpus.take(rows).map(read):
        own, rows = np.split(rows, [len(part.words)])
        _check_size(corpus, (before := len(stream)) + len(part.types))
        codes, lemmas = types.add(part)
        uses = finder.uses(part.terms, own)
        stream.append(codes[part.types])
        sentences.append(part.sentences + before)
        terms.append(uses.rows)
        starts.append(uses.starts + before)
        columns.append(offsets=part.offsets, lengths=part.lengths)
        columns.append(term_lengths=uses.lengths, term_kinds=uses.kinds)
        by_lemma.append(part.by_lemma._replace(rows=lemmas[part.by_lemma.rows]))
        by_term.append(uses.by_document())
        sizes.append(np.diff(part.bounds))
        words.append(part.words)
        corpus.advance(len(own) / len(corpus))
    sentences.append([len(stream)])
    used = np.flatnonzero(finder.counts).astype(np.int32)
    return {
        **types.packed(corpus.language),
        "type_lists": inverted(corpus, stream, types.counts),
        "type_lists.bounds": bounds_of(types.counts),
        "term_lists": inverted(corpus, terms, finder.counts),
        "term_lists.rows": used,
        "term_lists.bounds": bounds_of(finder.counts[used]),
        "types": stream.array(),
        "term_rows": terms.array(),
        "term_starts": starts.array(),
        "document_bounds": bounds_of(sizes.array()).astype(np.int32),
        "sentence_bounds": sentences.array(),
        "words": words.array(),
        **columns.arrays("offsets", "lengths", "term_lengths", "term_kinds"),
        **by_lemma.packed(),
        **by_term.packed(),
        "kinds": finder.kinds.values(),
        "terms": len(finder.counts),
    }


def _check_size(corpus: Corpus, tokens: int) -> None:
    if tokens > MOST_TOKENS:
        raise TextmineError(
            f"a workspace holds at most {MOST_TOKENS:,} tokens of {corpus.language.name}",
            "divide the documents between several workspaces; this one is as it was",
        )
