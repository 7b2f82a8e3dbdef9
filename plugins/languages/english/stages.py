"""The stages that annotate English."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from textmine.api import Document, Layer, annotator
from textmine.toolkit.batches import over_tokens, spaced, tag_sentences
from textmine.toolkit.capitals import cased, restored

from .candidates import Proposer
from .groups import noun_groups
from .model import dictionary, tag_network, tokenizer
from .morphology import analysed
from .names import mentions, names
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
def en_tokens(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
    """Split English text into tokens and sentences."""
    return (tokenizer()(document.text) for document in documents)


@annotator(provides="capitals", requires=("tokens", "sentences"), languages="en")
def en_capitals(documents: Sequence[Document]) -> Iterator[Layer]:
    """Restore the usual capitals of English sentences that are written in one case."""
    return (restored(document, usual) for document in documents)


@annotator(provides="morphology", requires=_READ, languages="en")
def en_morphology(documents: Sequence[Document]) -> Iterator[Layer]:
    """Give each English token its part of speech and lemma."""
    tagged = tag_sentences(documents, tag_network(), lambda doc: spaced(doc, cased(doc)))
    for document, tags in zip(documents, tagged):
        tokens = document["tokens"]
        lemmas, parts = analysed(dictionary(), cased(document), tags)
        yield Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags)


@annotator(provides="names", requires=_READ, languages="en")
def en_names(documents: Sequence[Document], *, model: str = "") -> Iterator[Layer]:
    """Find people, organisations and places with our own recogniser.

    `model` names a transformer to use in its place, such as "dslim/bert-base-NER".
    """
    if model:
        proposed = tag_sentences(documents, Proposer(transformer(model)), cased)
    else:
        proposed = tag_sentences(documents, Proposer(recogniser()))
    for document, candidates in zip(documents, proposed):
        yield over_tokens(document["tokens"], names(document, candidates), "type")


@annotator(provides="mentions", requires=(*_READ, "names"), languages="en")
def en_mentions(documents: Sequence[Document]) -> Iterator[Layer]:
    """Give each English name its normal form, and a person's its parts."""
    return map(mentions, documents)


@annotator(provides="groups", requires=("tokens", "sentences", "morphology"), languages="en")
def en_groups(documents: Sequence[Document]) -> Iterator[Layer]:
    """Find English noun groups, with their dictionary forms."""
    return map(noun_groups, documents)
