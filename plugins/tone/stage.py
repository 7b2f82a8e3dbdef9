"""The stage that scores a corpus, and the fields that it gives."""

import numpy as np

from textmine.api import Artifact, Corpus, Workspace, builder, document_field
from textmine.artifacts import Index, Tone
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import Splice

from .lexicon import LANGUAGES
from .scoring import Scorer
from .tokens import Tokens


@builder(name=Tone.NAME, provides=Tone.NAME, requires=Index.NAME, languages=LANGUAGES, edits=True)
def tone_stage(corpus: Corpus) -> Artifact:
    """Score how positive or negative each sentence and document is."""
    past = Tone(corpus.previous(Tone.NAME) if corpus.addition() is not None else {})
    index = corpus.index()
    rows = np.flatnonzero(corpus.origins >= len(past))
    tokens = Tokens.indexed(index, rows)
    sentences, documents = [past.sentences], [past.documents]
    for cues in Scorer(tokens, corpus.language) if len(rows) else ():
        sentences.append(cues.sentence_scores())
        documents.append(cues.document_scores())
        corpus.advance(len(documents[-1]) / len(rows))
    found = {"sentences": np.concatenate(sentences), "documents": np.concatenate(documents)}
    if not past:
        return found
    old = Index(corpus.previous(Index.NAME), corpus.language, corpus.space(), corpus.network)
    splice = Splice(corpus.origins, _first_sentences(old), _first_sentences(tokens))
    return {
        "sentences": splice.of(past.sentences, found["sentences"][len(past.sentences) :]),
        "documents": found["documents"][corpus.origins],
    }


def _first_sentences(text: Index | Tokens) -> Ints:
    return text.sentence_bounds.searchsorted(text.document_bounds)


@document_field("tone")
def tone_field(workspace: Workspace, lang: str) -> list[str] | None:
    """Whether a document is negative, neutral or positive."""
    scores = workspace.built.tone(lang).documents
    return [Tone.CLASSES[place] for place in Tone.classes(scores).tolist()] or None


@document_field("tone_score")
def tone_score(workspace: Workspace, lang: str) -> list[float] | None:
    """A document's tone, from -1 to 1."""
    return workspace.built.tone(lang).documents.astype(float).round(3).tolist() or None
