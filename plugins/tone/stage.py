"""The stage that scores a corpus, and the fields that it gives."""

import numpy as np

from textmine.api import Artifact, Corpus, Workspace, builder, document_field
from textmine.artifacts import Index, Tone

from .lexicon import LANGUAGES
from .scoring import Scorer
from .tokens import Tokens


@builder(name=Tone.NAME, provides=Tone.NAME, requires=Index.NAME, languages=LANGUAGES)
def tone_stage(corpus: Corpus) -> Artifact:
    """Score how positive or negative each sentence and document is."""
    past = Tone(corpus.previous(Tone.NAME) if corpus.addition() else {})
    index = corpus.index()
    sentences, documents = [past.sentences], [past.documents]
    tokens = Tokens.indexed(index, index.document_bounds[len(past) :])
    for cues in Scorer(tokens, corpus.language):
        sentences.append(cues.sentence_scores())
        documents.append(cues.document_scores())
        corpus.advance(len(documents[-1]) / (len(index) - len(past)))
    return {"sentences": np.concatenate(sentences), "documents": np.concatenate(documents)}


@document_field("tone")
def tone_field(workspace: Workspace, lang: str) -> list[str] | None:
    """Whether a document is negative, neutral or positive."""
    scores = workspace.built.tone(lang).documents
    return [Tone.CLASSES[place] for place in Tone.classes(scores).tolist()] or None


@document_field("tone_score")
def tone_score(workspace: Workspace, lang: str) -> list[float] | None:
    """A document's tone, from -1 to 1."""
    return workspace.built.tone(lang).documents.astype(float).round(3).tolist() or None
