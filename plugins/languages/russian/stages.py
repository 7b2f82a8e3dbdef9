"""The stages that annotate Russian."""

from collections.abc import Iterator, Sequence

from textmine.api import Document, Layer, annotator
from textmine.toolkit.batches import over_tokens, tag_sentences, tagged_runs
from textmine.toolkit.capitals import cased, restored

from .groups import noun_groups
from .inflection import inflect
from .mentions import mentions
from .model import entity_network, tag_network, tokenizer
from .names import tidy_names
from .senses import in_context
from .words import usual

__all__ = ["inflect"]

_READ = ("tokens", "sentences", "capitals")


@annotator(provides=("tokens", "sentences"), languages="ru")
def ru_tokens(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
    """Split Russian text into tokens and sentences."""
    return (tokenizer()(document.text) for document in documents)


@annotator(provides="capitals", requires=("tokens", "sentences"), languages="ru")
def ru_capitals(documents: Sequence[Document]) -> Iterator[Layer]:
    """Restore the usual capitals of Russian sentences that are written in one case."""
    return (restored(document, usual) for document in documents)


@annotator(provides="morphology", requires=_READ, languages="ru")
def ru_morphology(documents: Sequence[Document]) -> Iterator[Layer]:
    """Give each Russian token its part of speech and lemma."""
    for document, tags in zip(documents, tag_sentences(documents, tag_network(), cased)):
        tokens = document["tokens"]
        words = in_context(cased(document), tags)
        lemmas, parts = [word.lemma for word in words], [word.pos for word in words]
        yield Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags)


@annotator(provides="names", requires=_READ, languages="ru")
def ru_names(documents: Sequence[Document]) -> Iterator[Layer]:
    """Find people, organisations and places with natasha's recogniser."""
    for document, tags in zip(documents, tag_sentences(documents, entity_network(), cased)):
        yield over_tokens(document["tokens"], tidy_names(document, tagged_runs(tags)), "type")


@annotator(provides="mentions", requires=(*_READ, "morphology", "names"), languages="ru")
def ru_mentions(documents: Sequence[Document]) -> Iterator[Layer]:
    """Put each Russian name in the nominative, and give a person's its parts."""
    return map(mentions, documents)


@annotator(provides="groups", requires=("tokens", "sentences", "morphology"), languages="ru")
def ru_groups(documents: Sequence[Document]) -> Iterator[Layer]:
    """Find Russian noun groups, with their dictionary forms."""
    return map(noun_groups, documents)
