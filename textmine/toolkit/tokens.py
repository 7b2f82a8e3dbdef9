"""Tokens and sentences, around a language's own way of splitting a run of non-spaces."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import chain

import numpy as np

from textmine.document import Layer
from textmine.toolkit.arrays import bounds_of
from textmine.toolkit.cleaning import working_copy
from textmine.toolkit.memo import memoize
from textmine.toolkit.sentences import sentence_starts

# The libraries' tokenizers are quadratic in a run's length, and glue emoji to words.
_LONGEST_RUN = 200
_EMOJI = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufffd\U0001f000-\U0001faff"
_AROUND_EMOJI = re.compile(f"[{_EMOJI}]+|[^{_EMOJI}]+")
_CHUNK = re.compile(r"(?s).{1,500000}\S*")
_ROUGHLY = re.compile(r"\w{1,200}|\W{1,200}")
# The end of a bare domain. One that is also a word, as in "thanks.me", needs a path after it.
TOP_DOMAIN = (
    "(?:com|org|net|edu|gov|io|info|biz|ru|su|рф|рус|ua|by|kz|uz|rs|uk|de|fr|eu|ch|nl|cz|se|fi|ca"
    "|au|nz|cn|jp|br|ai|dev|tv|fm|xyz|(?:(?<=co.)|(?<=com.)|(?<=gov.)|(?<=org.))[a-z]{2}"
    "|(?:me|co|us|it|in|be|ly|gl|gg|cc|es|pl|app|pro|shop|store|site|tech|online)(?=/\\w))"
)
_ADDRESS = re.compile(
    r"(?i:https?://|www\.)\S{1,2000}[\w/]|[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+"
    rf"|(?<![\w.-])(?![A-ZА-Я])(?:[^\W_][\w-]{{0,62}}\.){{1,8}}{TOP_DOMAIN}\b(?:/\S{{0,2000}}[\w/])?"
)


class Tokenizer:
    """`split` cuts a run of non-space characters into tokens that add up to it."""

    def __init__(
        self, split: Callable[[str], Iterable[str]], abbreviations: Collection[str] = ()
    ) -> None:
        self._split = split
        self._abbreviations = abbreviations
        self._tokens = memoize(self._uncached)

    def __call__(self, text: str) -> dict[str, Layer]:
        """The "tokens", each with its cleaned `form`, and the "sentences"."""
        copy = working_copy(text)
        forms: list[str] = []
        places = [np.zeros((2, 0), np.int32)]
        for chunk in _CHUNK.finditer(copy.text):
            new = list(chain.from_iterable(map(self._tokens, chunk[0].split())))
            # The tokens hold every non-space character in order, so their lengths place them.
            points = np.frombuffer(chunk[0].encode("utf-32-le"), "<U1")
            solid = np.flatnonzero(~np.strings.isspace(points)).astype(np.int32) + chunk.start()
            cuts = bounds_of(np.fromiter(map(len, new), np.int64, len(new)))
            places.append(np.stack([solid[cuts[:-1]], solid[cuts[1:] - 1] + 1]))
            forms += new
        start, end = np.concatenate(places, axis=1)
        first = sentence_starts(copy.text, forms, start, end, self._abbreviations)
        tokens = Layer(*copy.original(start, end), form=forms)
        last = np.append(first[1:], len(forms))[: len(first)] - 1
        return {"tokens": tokens, "sentences": Layer(tokens.start[first], tokens.end[last])}

    def _uncached(self, run: str) -> tuple[str, ...]:
        if run[:-1].isalpha() and run[-1] < _EMOJI[0] and len(run) <= _LONGEST_RUN:
            return tuple(self._split(run))
        tokens: list[str] = []
        for piece in _AROUND_EMOJI.findall(run):
            address = _ADDRESS.search(piece) if len(piece) < 2100 else None
            if address:
                before, after = piece[: address.start()], piece[address.end() :]
                tokens += [*self._uncached(before), address.group(), *self._uncached(after)]
            elif len(piece) > _LONGEST_RUN:
                tokens += _ROUGHLY.findall(piece)
            else:
                tokens += self._split(piece)
        return tuple(tokens)
