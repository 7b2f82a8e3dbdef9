"""natasha's models, each loaded once."""

import re
from functools import cache
from pathlib import Path

from textmine.api import Artifact, language_data
from textmine.toolkit.memo import shared
from textmine.toolkit.tokens import Tokenizer

from .networks import Embedding, TagNetwork
from .weights import TAGGERS, embedding

__all__ = ["embedding", "entity_network", "tag_network", "tokenizer", "vocabulary"]

# Most runs are a word with a mark or two, which razdel would split just so, but slowly.
_ATOM = "(?:[а-яА-ЯёЁ]+|[a-zA-Z]++(?!!)|[0-9]+)"
_SIMPLE = re.compile(
    rf'([(]?)([«"“]?)({_ATOM}(?:-{_ATOM})*|[0-9]+[.,][0-9]+)([»"”%]?)([)»]?)([,.:;!?…]?)'
)


@cache
def tokenizer() -> Tokenizer:
    from razdel import tokenize
    from razdel.segmenters.sokr import HEAD_SOKRS

    def split(run: str) -> list[str]:
        if len(run) == 1 or (run.isalpha() and (run.isascii() or min(run) > "\u03ff")):
            return [run]
        if simple := _SIMPLE.fullmatch(run):
            return list(filter(None, simple.groups()))
        return [token.text for token in tokenize(run)]

    return Tokenizer(lambda run: map(shared, split(run)), HEAD_SOKRS)


@cache
def _weights() -> Artifact:
    return TAGGERS.load()


@cache
def vocabulary() -> Embedding:
    return Embedding(_weights())


@cache
def tag_network() -> TagNetwork:
    certain = language_data(Path(__file__).with_name("morphology.toml"))["certain"]
    return TagNetwork(_weights(), "tags", vocabulary(), certain)


@cache
def entity_network() -> TagNetwork:
    return TagNetwork(_weights(), "names", vocabulary(), {})
