"""What a question about the documents is about: its words, less those of the asking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from textmine.api import Command, Effect, Name
from textmine.api.parameters import Parameter
from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, parts_items, text_of
from textmine.chat.spans import Span
from textmine.chat.tokens import Token
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN

_LONGEST_TERM = 4


def topic_parameter(command: Command) -> Parameter | None:
    """The parameter that takes words to find in the documents."""
    for parameter in command.parameters.values():
        wordy = parameter.kind in (str, Name) and parameter.effects == Effect.NONE
        finds = command.selects or parameter.kind is Name
        if wordy and finds and (parameter.positional or parameter.name == "term"):
            return parameter if Effect.CHANGES_WORKSPACE not in command.effects else None
    return None


def glued(tokens: Sequence[Token], lookup: WordLookup) -> list[Token]:
    """A set phrase is one token if a word of it could be taken for the asking: "climate change"."""
    found: list[Token] = []
    for token in tokens:
        pair = [*found[-1:], token]
        plain = len(pair) == 2 and all(t.key.isalpha() and not is_filler(t) for t in pair)
        if plain and sum(map(_is_asking, pair)) == 1 and lookup.listed(text_of(pair)):
            found[-1] = replace(pair[0], text=text_of(pair))
        else:
            found.append(token)
    return found


def _is_asking(token: Token) -> bool:
    return token.key in wording.words("asking") or bool(wording.ahead("asking", [token.key], 0))


@dataclass(frozen=True)
class Topic:
    """`words` are the line's own, with the conjunctions and the filler that stand between them.

    It is `announced` if a word such as "about" comes before it.
    """

    words: list[Token]
    announced: bool
    lookup: WordLookup

    @classmethod
    def of(cls, tokens: Sequence[Token], among: Sequence[Token], lookup: WordLookup) -> "Topic":
        """That of a line's tokens, in those that are still unaccounted for."""
        keys, announced = [token.key for token in tokens], []
        kept: list[int] = []
        for place, token in enumerate(tokens):
            if token not in among or isinstance(token, Span) or is_filler(token):
                continue
            named = wording.behind("naming", keys, place)
            manner = not token.quoted and lookup.parts(token.text) == ADVERB
            last = all(is_filler(other) or isinstance(other, Span) for other in tokens[place + 1 :])
            about = (
                last and wording.behind("about", keys, place) and lookup.parts(token.text) & NOUN
            )
            if (
                (named and last)
                or (about and not kept)
                or not (_is_asking(token) or manner)
                or (manner and named)
            ):
                kept.append(place)
                announced.append(wording.behind("topic", keys, place))
        inner = range(kept[0], kept[-1] + 1) if kept else ()
        words = [
            tokens[p] for p in inner if p in kept or (is_filler(tokens[p]) and tokens[p] in among)
        ]
        return cls(words, bool(announced and announced[0]), lookup)

    def __bool__(self) -> bool:
        return bool(self.words)

    @property
    def content(self) -> list[Token]:
        return [token for token in self.words if not is_filler(token)]

    @property
    def is_named(self) -> bool:
        """Whether it is something to find, and not a statement about something."""
        parts = (self.lookup.parts(token.text) for token in self.content)
        short = len(self.content) <= 2 and all(part & (NOUN | ADJECTIVE) for part in parts)
        return self.announced or short

    @property
    def terms(self) -> list[str]:
        """Each item of its list, as the index finds it, or none if it is more than a list."""
        items = [list(item) for parting, item in groupby(self.words, parts_items) if not parting]
        whole = text_of(self.words)
        if len(items) > 1 and self.lookup.listed(whole):
            return [whole]
        found = []
        for item in items:
            content = [token for token in item if not is_filler(token)]
            if len(content) > _LONGEST_TERM or self._has("not"):
                return []
            phrase = (
                text_of(item[item.index(content[0]) : item.index(content[-1]) + 1])
                if content
                else ""
            )
            # Words that never stand in a row may still share a sentence.
            apart = len(content) > 1 and not self.lookup.is_mentioned(phrase)
            found += [" … ".join(t.text for t in content) if apart else phrase] * bool(content)
        return found

    @property
    def query(self) -> list[str]:
        """It as a search: "a but not b" is `a NOT b`, and a quotation stays one."""
        keys = [token.key for token in self.words]
        found: list[str] = []
        for place, token in enumerate(self.words):
            if wording.ahead("not", keys, place) and found[-1:] != ["NOT"]:
                found.append("NOT")
            elif wording.ahead("or", keys, place):
                found.append("OR")
            elif not is_filler(token):
                found += [f'"{token.text}"'] if token.quoted else token.text.split()
        return found

    def _has(self, kind: str) -> bool:
        keys = [token.key for token in self.words]
        return any(wording.ahead(kind, keys, place) for place in range(len(keys)))
