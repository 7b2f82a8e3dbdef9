"""Tokens and sentences, around a language's own way of splitting a run of non-spaces."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from textmine.document import Document, Layer
from textmine.toolkit.arrays import Ints, bounds_of
from textmine.toolkit.cleaning import working_copy
from textmine.toolkit.joined import BETWEEN, Joined, Layers, offsets_of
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
        return {name: layers.whole for name, layers in self.layers([Document("", text)]).items()}

    def layers(self, documents: Sequence[Document]) -> dict[str, Layers]:
        """The same for each of the documents."""
        documents = Joined.of(documents)
        copies = list(map(working_copy, documents.texts))
        texts = [copy.text for copy in copies]
        text, offsets = BETWEEN.join(texts), offsets_of(texts)
        forms, start, end = self._placed(text)
        first = sentence_starts(text, offsets, forms, start, end, self._abbreviations)
        bounds = start.searchsorted(offsets)
        shifts = (documents.offsets - offsets)[:-1].repeat(np.diff(bounds))
        tokens = Layer(start + shifts, end + shifts, form=forms)
        for at, copy in enumerate(copies):
            if copy.starts is not None:
                rows = slice(bounds[at], bounds[at + 1])
                own = copy.original(start[rows] - offsets[at], end[rows] - offsets[at])
                tokens.start[rows], tokens.end[rows] = own + documents.offsets[at]
        last = np.append(first[1:], len(forms))[: len(first)] - 1
        sentences = Layer(tokens.start[first], tokens.end[last])
        return {"tokens": documents.split(tokens), "sentences": documents.split(sentences)}

    def _placed(self, text: str) -> tuple[list[str], Ints, Ints]:
        forms: list[str] = []
        places = [np.zeros((2, 0), np.int32)]
        for chunk in _CHUNK.finditer(text):
            new = list(chain.from_iterable(map(self._tokens, chunk[0].split())))
            # The tokens hold every non-space character in order, so their lengths place them.
            points = np.frombuffer(chunk[0].encode("utf-32-le"), "<U1")
            solid = np.flatnonzero(~np.strings.isspace(points)).astype(np.int32) + chunk.start()
            cuts = bounds_of(np.fromiter(map(len, new), np.int64, len(new)))
            places.append(np.stack([solid[cuts[:-1]], solid[cuts[1:] - 1] + 1]))
            forms += new
        start, end = np.concatenate(places, axis=1)
        return forms, start, end

    def _uncached(self, run: str) -> tuple[str, ...]:
        if run[:-1].isalpha() and run[-1] < _EMOJI[0] and len(run) <= _LONGEST_RUN:
            return tuple(self._split(run))
        tokens: list[str] = []
        for piece in _AROUND_EMOJI.findall(run):
            cued = ("." in piece[:-1] or "://" in piece) and len(piece) < 2100
            if cued and (address := _ADDRESS.search(piece)):
                before, after = piece[: address.start()], piece[address.end() :]
                tokens += [*self._uncached(before), address.group(), *self._uncached(after)]
            elif len(piece) > _LONGEST_RUN:
                tokens += _ROUGHLY.findall(piece)
            else:
                tokens += self._split(piece)
        return tuple(tokens)
