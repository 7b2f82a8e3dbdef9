"""A line's tokens, with the tests that the readers of its spans make at a place."""

from dataclasses import replace
from typing import Any

from textmine.chat import wording
from textmine.chat.field_words import FieldWords, Named
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler
from textmine.chat.spans import Span
from textmine.chat.tokens import WHERE, Token
from textmine.chat.topics import is_asking
from textmine.errors import TextmineError
from textmine.toolkit.dates import PERIODS
from textmine.toolkit.lemma_vectors import NOUN


class Cursor:
    """`spans` are those found so far."""

    def __init__(self, tokens: list[Token], words: FieldWords, lookup: WordLookup) -> None:
        self.tokens, self.words, self.lookup = tokens, words, lookup
        self.keys, self.fields = [token.key for token in tokens], words.fields
        self.spans: list[Span] = []

    def key(self, place: int) -> str:
        return self.keys[place] if 0 <= place < len(self.keys) else ""

    def ahead(self, kind: str, place: int) -> int:
        return wording.ahead(kind, self.keys, place)

    def behind(self, kind: str, place: int) -> int:
        return wording.behind(kind, self.keys, place)

    def follows(self, kind: str, place: int) -> bool:
        return bool(self.spans) and (self.spans[-1].text, self.spans[-1].stop) == (kind, place)

    def is_noun(self, place: int) -> bool:
        """Whether a word for the documents stands here."""
        nouns = wording.words("documents"), wording.words("document")
        return any(self.key(place) in each for each in nouns) or bool(self.ahead("noun", place))

    def is_closed(self, place: int) -> bool:
        """Whether a number before this place counts nothing else, as in "gave a 10 in May"."""
        if place >= len(self.keys) or is_filler(token := self.tokens[place]) or is_asking(token):
            return True
        counted = self.lookup.parts(token.text) & NOUN or self.field(place)[0]
        return bool(self.ahead("years_old", place)) or not counted

    def field(self, place: int) -> tuple[str | None, int]:
        """The field that is named here, and where its name stops."""
        period = next((period for period in PERIODS if self.ahead(period, place)), None)
        field, stop = period or self.words.field(self.key(place)), place + 1
        after = self.words.field(self.key(stop))
        if not field and after and self.words.spelling(after)[:2] == self.keys[place : place + 2]:
            field = after  # "customer country"
        while field and stop < len(self.keys):
            linked = self.keys[stop] in self.words.spelling(field)  # "hours to resolve"
            if self.words.field(self.keys[stop]) == field:
                stop += 1
            elif linked and self.words.field(self.key(stop + 1)) == field:
                stop += 2
            else:
                break
        return field, stop + (self.ahead("kind", stop) if field else 0)

    def selects(self, *where: str) -> bool:
        try:
            return bool(self.words.everything.where(*where))
        except TextmineError:
            return False

    def span(self, kind: str, first: int, stop: int, *where: str, **more: Any) -> Span:
        first = max(first, self.spans[-1].stop if self.spans else 0)
        span = Span(kind, self.tokens[first].start, first=first, stop=stop, where=where)
        return replace(span, **more)

    def selection(self, first: int, stop: int, named: Named, sure: bool = True) -> Span:
        denied = self.behind("except", first)
        where = named.condition.replace("=", "!=", 1) if denied else named.condition
        return self.span(WHERE, first - denied, stop, where, sure=sure, optional=True)
