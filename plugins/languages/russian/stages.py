"""The stages that annotate Russian."""

from collections.abc import Sequence

import numpy as np

from textmine.api import Document, Layer, annotator
from textmine.toolkit.capitals import of_cased, restored
from textmine.toolkit.joined import Joined, Layers

from .groups import noun_groups
from .inflection import inflect
from .mentions import mentions
from .model import tag_network, tokenizer, vocabulary
from .morphology import shortlist
from .recognition import names
from .senses import in_context
from .words import usual

__all__ = ["inflect"]

_READ = ("tokens", "sentences", "capitals")


@annotator(provides=("tokens", "sentences"), languages="ru")
def ru_tokens(documents: Sequence[Document]) -> dict[str, Layers]:
    """Split Russian text into tokens and sentences."""
    return tokenizer().layers(documents)


@annotator(provides="capitals", requires=("tokens", "sentences"), languages="ru")
def ru_capitals(documents: Sequence[Document]) -> Layers:
    """Restore the usual capitals of Russian sentences that are written in one case."""
    joined = Joined.of(documents)
    return joined.split(restored(joined.whole, usual))


@annotator(provides="morphology", requires=_READ, languages="ru")
def ru_morphology(documents: Sequence[Document]) -> Layers:
    """Give each Russian token its part of speech and lemma."""
    joined = Joined.of(documents)
    tokens, network = joined.whole["tokens"], tag_network()
    keys, shortlists = of_cased(joined, vocabulary().key, int), of_cased(joined, shortlist, np.int8)
    tagged = network(keys, np.append(joined.opening, len(tokens)), shortlists)
    lemmas, parts = in_context(joined, network.tags, tagged)
    tags = network.tags[tagged].tolist()
    return joined.split(Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags))


@annotator(provides="names", requires=_READ, languages="ru")
def ru_names(documents: Sequence[Document]) -> Layers:
    """Find people, organisations and places with natasha's recogniser."""
    joined = Joined.of(documents)
    return joined.split(names(joined))


@annotator(provides="mentions", requires=(*_READ, "morphology", "names"), languages="ru")
def ru_mentions(documents: Sequence[Document]) -> Layers:
    """Put each Russian name in the nominative, and give a person's its parts."""
    joined = Joined.of(documents)
    return joined.split(mentions(joined))


@annotator(provides="groups", requires=("tokens", "sentences", "morphology"), languages="ru")
def ru_groups(documents: Sequence[Document]) -> Layers:
    """Find Russian noun groups, with their dictionary forms."""
    joined = Joined.of(documents)
    return joined.split(noun_groups(joined))
