"""The light tier: simplemma's dictionary, with no tagger and no recogniser."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from textmine.api import Document, Layer
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.rules import is_word, sentence_bounds
from textmine.toolkit.tokens import Tokenizer

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|(?:\w[\u0900-\u0903\u093a-\u094f]*)+(?:-\w+)*|(\W)\1*")

# First token, stop token, type, normal form, value and gender.
Mention = tuple[int, int, str, str, dict[str, str] | None, str | None]


@dataclass(frozen=True)
class Light:
    """What is known of a language's words. A subclass may know more."""

    code: str

    def split(self, run: str) -> list[str]:
        return [match[0] for match in _TOKEN.finditer(run)]

    def abbreviations(self) -> frozenset[str]:
        return frozenset()

    def lemma(self, form: str) -> str:
        from simplemma import lemmatize

        try:
            return lemmatize(form, "hbs" if self.code in ("bs", "hr") else self.code)
        except ValueError:  # simplemma has no dictionary of this language.
            return form.lower()

    def part(self, lemma: str) -> str:
        return "X"

    def mentions(self, tokens: Layer, opening: set[int]) -> Iterable[Mention]:
        return ()


def layers(document: Document, language: Light) -> dict[str, Layer]:
    found = _tokenizer(language)(document.text)
    tokens = found["tokens"]
    opening = set(sentence_bounds(document.with_layers(found)))
    words = [_word(language, form) for form in tokens["form"]]
    lemmas, parts = [lemma for lemma, _ in words], [pos for _, pos in words]
    mentions: Sequence[Mention] = list(language.mentions(tokens, opening))
    return found | {
        "morphology": Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=parts),
        "mentions": over_tokens(tokens, mentions, "type", "normal", "value", "gender"),
        "groups": Layer(),
    }


@cache
def _tokenizer(language: Light) -> Tokenizer:
    return Tokenizer(language.split, language.abbreviations())


@lru_cache(400_000)
def _word(language: Light, form: str) -> tuple[str, str]:
    if not any(map(str.isalpha, form)):
        return form, "NUM" if is_word(form) else "PUNCT"
    lemma = language.lemma(form)
    return lemma, language.part(lemma)
