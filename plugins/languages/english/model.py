"""spaCy's English pipelines, and the parts of them that the stages use, each loaded once."""

import re
from functools import cache
from typing import Any

from textmine.toolkit.tokens import Tokenizer

from .morphology import Dictionary
from .networks import TagNetwork
from .packages import PIPELINE

# The most tokens that are joined in one word, as in "jack-in-the-box".
_LONGEST_COMPOUND = 7
# A typed dash, or what stands between two. spaCy misses one beside a mark: "Elinor.--And".
_DASH = re.compile(r"-{2,}|(?:(?!--).)+")


@cache
def pipeline() -> Any:
    import spacy
    from spacy.attrs import NORM
    from spacy.lang.norm_exceptions import BASE_NORMS
    from spacy.vocab import Vocab

    # The usual vocabulary works out twenty things about every new word, and none is read here.
    vocab = Vocab({NORM: lambda word: BASE_NORMS.get(word) or word.lower()})
    unused = ["parser", "senter", "ner", "attribute_ruler", "strings"]
    return spacy.load(PIPELINE.fetch(), vocab=vocab, exclude=unused)


@cache
def tokenizer() -> Tokenizer:
    nlp = pipeline()

    def split(run: str) -> list[str]:
        word = run[:-1] if run[-1] in ".,;:!?" and len(run) > 2 else run
        if word.isalpha() and word not in nlp.tokenizer.rules and run not in nlp.tokenizer.rules:
            return [word] if word == run else [word, run[-1]]
        if "--" in run and "/" not in run and len(parts := _DASH.findall(run)) > 1:
            return [piece for part in parts for piece in split(part)]
        with nlp.memory_zone():
            pieces = [token.text for token in nlp.tokenizer(run)]
        return _joined(pieces) if "-" in pieces else pieces

    return Tokenizer(split, {"sen", "rep", "gov", "lt", "col", "sgt", "capt", "gen", "no", "vs"})


def _joined(pieces: list[str]) -> list[str]:
    """spaCy splits at every hyphen between letters, even in "X-ray"."""
    for at in range(len(pieces) - 2):
        if pieces[at + 1 : at + 2] != ["-"]:
            continue
        for stop in range(min(at + _LONGEST_COMPOUND, len(pieces)), at + 2, -1):
            if dictionary().is_one_word(word := "".join(pieces[at:stop])):
                pieces[at:stop] = [word]
                break
    return pieces


@cache
def dictionary() -> Dictionary:
    return Dictionary(pipeline().get_pipe("lemmatizer").lookups)


@cache
def tag_network() -> TagNetwork:
    return TagNetwork(pipeline())
