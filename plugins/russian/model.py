"""natasha's models, each loaded once."""

from functools import cache
from typing import Any

from textmine.text.tokens import Tokenizer

from .networks import Network


@cache
def embedding() -> Any:
    from natasha import NewsEmbedding

    return NewsEmbedding()


@cache
def tokenizer() -> Tokenizer:
    from razdel import tokenize
    from razdel.segmenters.sokr import HEAD_SOKRS

    def split(run: str) -> list[str]:
        plain = run.isalpha() and (run.isascii() or min(run) > "\u03ff")
        return [run] if plain else [token.text for token in tokenize(run)]

    return Tokenizer(split, HEAD_SOKRS)


@cache
def tag_network() -> Network:
    from natasha import NewsMorphTagger

    return Network(NewsMorphTagger(embedding()))


@cache
def entity_network() -> Network:
    from natasha import NewsNERTagger

    return Network(NewsNERTagger(embedding()))
