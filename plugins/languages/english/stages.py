"""The stages that annotate English."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from textmine.api import Document, Layer, annotator
from textmine.toolkit.batches import over_tokens, spaced, tag_sentences
from textmine.toolkit.capitals import cased, restored
from textmine.toolkit.joined import Joined, Layers

from .candidates import Proposer
from .groups import noun_groups
from .mentions import mentions
from .model import dictionary, tag_network, tokenizer
from .morphology import analysed
from .names import names
from .neural import transformer
from .packages import PIPELINE, TABLES
from .recogniser import recogniser
from .words import usual

_READ = ("tokens", "sentences", "capitals")


def _prepare() -> Path:
    """The model that the annotation rests on, once it is unpacked."""
    TABLES.fetch()
    return PIPELINE.fetch()


@annotator(provides=("tokens", "sentences"), languages="en", prepare=_prepare)
def en_tokens(documents: Sequence[Document]) -> dict[str, Layers]:
    """Split English text into tokens and sentences."""
    return tokenizer().layers(documents)


@annotator(provides="capitals", requires=("tokens", "sentences"), languages="en")
def en_capitals(documents: Sequence[Document]) -> Layers:
    """Restore the usual capitals of English sentences that are written in one case."""
    documents = Joined.of(documents)
    return documents.split(restored(documents.whole, usual))


@annotator(provides="morphology", requires=_READ, languages="en")
def en_morphology(documents: Sequence[Document]) -> Layers:
    """Give each English token its part of speech and lemma."""
    documents = Joined.of(documents)
    whole, bounds = documents.whole, documents.layers["tokens"].bounds
    tokens, forms = whole["tokens"], cased(whole)
    (tags,) = tag_sentences([whole], tag_network(), lambda _: spaced(whole, forms, bounds - 1))
    lemmas, parts = analysed(dictionary(), forms, tags, set(bounds.tolist()))
    return documents.split(Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags))


@annotator(provides="names", requires=_READ, languages="en")
def en_names(documents: Sequence[Document], *, model: str = "") -> Layers:
    """Find people, organisations and places with our own recogniser.

    `model` names a transformer to use in its place, such as "dslim/bert-base-NER".
    """
    documents = Joined.of(documents)
    if model:
        (proposed,) = tag_sentences([documents.whole], Proposer(transformer(model)), cased)
    else:
        (proposed,) = tag_sentences([documents.whole], Proposer(recogniser()))
    tokens = Joined(documents.texts, documents.lang, {"tokens": documents.layers["tokens"]})
    bounds = pairwise(documents.layers["tokens"].bounds.tolist())
    runs = [
        (offset + first, offset + stop, kind)
        for document, (offset, following) in zip(tokens, bounds)
        for first, stop, kind in names(document, proposed[offset:following])
    ]
    return documents.split(over_tokens(documents.whole["tokens"], runs, "type"))


@annotator(provides="mentions", requires=(*_READ, "names"), languages="en")
def en_mentions(documents: Sequence[Document]) -> Layers:
    """Give each English name its normal form, and a person's its parts."""
    documents = Joined.of(documents)
    return documents.split(mentions(documents.whole))


@annotator(provides="groups", requires=("tokens", "sentences", "morphology"), languages="en")
def en_groups(documents: Sequence[Document]) -> Layers:
    """Find English noun groups, with their dictionary forms."""
    documents = Joined.of(documents)
    return documents.split(noun_groups(documents))
