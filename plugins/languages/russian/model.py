"""natasha's models, each loaded once."""

import re
from collections.abc import Iterable
from functools import cache

from textmine.api import Artifact
from textmine.toolkit.memo import shared
from textmine.toolkit.tokens import Tokenizer

from .networks import Embedding, TagNetwork
from .weights import TAGGERS, embedding

__all__ = ["embedding", "entity_network", "tag_network", "tokenizer", "vocabulary"]

# Most runs are a word with a mark or two, which razdel would split just so, but slowly.
_WORD = re.compile("([а-яА-ЯёЁ]++)([,.]?)")
_ATOM = "(?:[а-яА-ЯёЁ]+|[a-zA-Z]++(?!!)|[0-9]+)"
_SIMPLE = re.compile(
    rf'([(]?)([«"“]?)({_ATOM}(?:-{_ATOM})*|[0-9]+[.,][0-9]+)([»"”%]?)([)»]?)([,.:;!?…]?)'
)


@cache
def tokenizer() -> Tokenizer:
    from razdel import tokenize
    from razdel.segmenters.sokr import HEAD_SOKRS

    def split(run: str) -> Iterable[str]:
        if word := _WORD.fullmatch(run):
            return (shared(word[1]), word[2]) if word[2] else (shared(run),)
        if len(run) == 1:
            return (shared(run),)
        if simple := _SIMPLE.fullmatch(run):
            return map(shared, filter(None, simple.groups()))
        return [shared(token.text) for token in tokenize(run)]

    return Tokenizer(split, HEAD_SOKRS)


@cache
def _weights() -> Artifact:
    return TAGGERS.load()


@cache
def vocabulary() -> Embedding:
    return Embedding(_weights())


@cache
def tag_network() -> TagNetwork:
    return TagNetwork(_weights(), "tags", vocabulary())


@cache
def entity_network() -> TagNetwork:
    return TagNetwork(_weights(), "names", vocabulary())
