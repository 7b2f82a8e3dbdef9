"""Finding the words that say which documents a question is about, and how they are grouped."""

from dataclasses import replace

from textmine.chat import wording
from textmine.chat.field_words import FieldWords, Named
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, parts_items, text_of
from textmine.chat.spans import Span
from textmine.chat.times import period_at, time_field
from textmine.chat.tokens import BY, DOCUMENTS, WHERE, Token
from textmine.errors import TextmineError
from textmine.toolkit.dates import PERIODS

_SIGNS = (">=", "<=", ">", "<")


class Scope:
    """Finds the spans of one line."""

    def __init__(self, tokens: list[Token], words: FieldWords, lookup: WordLookup) -> None:
        self._tokens, self._words, self._lookup = tokens, words, lookup
        self._keys, self._fields = [token.key for token in tokens], words.fields
        self.spans: list[Span] = []
        readers = (self._grouping, self._time, self._by_name, self._id, self._tone, self._extreme)
        place = 0
        while place < len(tokens):
            found = (read(place) for read in (*readers, self._value, self._documents))
            span = next(filter(None, found), None) if tokens[place].is_word else None
            self.spans += [span] if span else []
            place = span.stop if span else place + 1

    def _span(self, kind: str, first: int, stop: int, *where: str, **more: object) -> Span:
        first = max(first, self.spans[-1].stop if self.spans else 0)
        span = Span(kind, self._tokens[first].start, first=first, stop=stop, where=where)
        return replace(span, **more)  # type: ignore[arg-type]

    def _ahead(self, kind: str, place: int) -> int:
        return wording.ahead(kind, self._keys, place)

    def _behind(self, kind: str, place: int) -> int:
        return wording.behind(kind, self._keys, place)

    def _field(self, place: int) -> tuple[str | None, int]:
        """The field that is named here, and where its name stops."""
        keys = self._keys[place : place + 3]
        period = next((period for period in PERIODS if self._ahead(period, place)), None)
        field = period or (self._words.field(keys[0]) if keys else None)
        length = 1
        while field and length < len(keys) and self._words.is_word_of(keys[length], field):
            length += 1
        return field, place + length + (self._ahead("kind", place + length) if field else 0)

    def _grouping(self, place: int) -> Span | None:
        if length := self._ahead("over_time", place):
            return self._span(BY, place, place + length, by=time_field(self._fields))
        for period in PERIODS:
            if length := self._ahead(f"by_{period}", place):
                return self._span(BY, place, place + length, by=period)
        if not (length := self._ahead("by", place)) or place + length == len(self._keys):
            return None
        at = place + length
        field, stop = self._field(at)
        if field and not self._by_name(at):
            return self._span(BY, place, stop, by=field)
        # A field that the documents lack is to be refused, and not taken for a word to find.
        if not field and self._words.synonyms(self._keys[at]):
            return self._span(BY, place, at + 1, by=self._keys[at], sure=False, optional=True)
        return None

    def _time(self, place: int) -> Span | None:
        if not (period := period_at(self._tokens, place, self._fields)):
            return None
        first, stop, where = place, period.stop, period.conditions
        opening = self._behind("range", place)
        to = (
            self._ahead("to", stop)
            if opening or not any(map(parts_items, self._tokens[stop : stop + 1]))
            else 0
        )
        if to and (end := period_at(self._tokens, stop + to, self._fields)):
            where = f"{period.field}>={period.first}", f"{end.field}<={end.last}"
            first, stop = place - opening, end.stop
        elif sign := next((s for s in _SIGNS if self._behind(f"time{s}", place)), None):
            where = (f"{period.field}{sign}{period.first if sign in ('>=', '<') else period.last}",)
            first -= self._behind(f"time{sign}", place)
        # The texts may speak of a time in which none of them was written.
        sure = self._selects(*where) and not self._behind("topic", first)
        return self._span(WHERE, first, stop, *where, sure=sure, optional=True)

    def _selects(self, *where: str) -> bool:
        try:
            return bool(self._words.everything.where(*where))
        except TextmineError:
            return False

    def _by_name(self, place: int) -> Span | None:
        """A field's name with its value: "rating 1", "5 stars", "low score", "source rbc"."""
        key = self._keys[place]
        front, _, back = key.partition("-")
        if (field := self._words.field(back)) and (where := self._amount(field, front)):
            return self._span(WHERE, place, place + 1, where)
        field, stop = self._field(place + 1)
        # "5 words" says how many answers are wanted.
        compared = any(self._behind(f"number{sign}", place) for sign in _SIGNS)
        counted = field in PERIODS or (field == "words" and not compared)
        if field and not counted and (where := self._amount(field, key)):
            return self._compared(field, place, stop, stop, where)
        field, at = self._field(place)
        if not field or field not in self._fields or field in PERIODS:
            return None
        at += self._ahead("is", at)
        if self._fields[field].kind != "number":
            named = self._words.named(self._tokens, at, field)
            return self._selection(place, named.stop, named) if named else None
        opening = max(self._ahead(kind, at) for kind in ("range", *(f"number{s}" for s in _SIGNS)))
        number = at + opening + (self._keys[at + opening : at + opening + 1] == ["-"])
        said = "".join(self._keys[at + opening : number + 1])
        where = self._amount(field, said)
        return self._compared(field, at + opening, number + 1, place, where) if where else None

    def _compared(self, field: str, number: int, stop: int, name: int, where: str) -> Span:
        """With its surroundings: "at least 4", "4 or more", "from 2 to 4", "1 or 2"."""
        first, value, keys = min(number, name), where.partition("=")[2], [*self._keys, "", ""]
        if not where.startswith(f"{field}="):
            return self._span(WHERE, first, stop, where)
        for sign in _SIGNS:
            if length := self._behind(f"number{sign}", number):
                return self._span(WHERE, min(first, number - length), stop, field + sign + value)
            if length := self._ahead(f"or{sign}", stop):
                return self._span(WHERE, first, stop + length, field + sign + value)
        if (other := wording.number(keys[stop + 1])) is not None:
            listed = keys[stop] in wording.words("conjunctions") and not self._behind(
                "range", number
            )
            if listed:
                return self._span(WHERE, first, stop + 2, where, f"{field}={other}")
            if self._ahead("to", stop):
                return self._span(WHERE, first, stop + 2, f"{field}>={value}", f"{field}<={other}")
        return self._span(WHERE, first, stop, where)

    def _amount(self, field: str, key: str) -> str | None:
        """The condition for a number, or for "low" or "high": a third of the field's range."""
        if field not in self._fields or self._fields[field].kind != "number":
            return None
        if (number := wording.number(key)) is not None:
            return f"{field}={number}"
        values = self._fields[field].values
        third = (values[-1] - values[0]) / 3
        if wording.ahead("low", [key], 0):
            return f"{field}<={max(v for v in values if v < values[0] + third or not third):.3g}"
        if wording.ahead("high", [key], 0):
            return f"{field}>={min(v for v in values if v > values[-1] - third or not third):.3g}"
        return None

    def _id(self, place: int) -> Span | None:
        """An id that could be a word or a number is one only after "document" or the like."""
        text = self._tokens[place].text
        plain = text.isalpha() or text.isdecimal()
        if plain and not self._behind("before_id", place) and not self._follows(DOCUMENTS, place):
            return None
        if text.isalpha() and place + 1 < len(self._keys) and self._tokens[place + 1].is_word:
            return None
        if not (plain or any(mark in text for mark in "-_/.0123456789")):
            return None
        known = self._lookup.subject(text) == "id"
        return self._span(WHERE, place, place + 1, f"id={text}", optional=True) if known else None

    def _follows(self, kind: str, place: int) -> bool:
        return bool(self.spans) and (self.spans[-1].text, self.spans[-1].stop) == (kind, place)

    def _tone(self, place: int) -> Span | None:
        """Praise and complaint select by a field that has the value, or else by a rating."""
        for tone, end in wording.table("tones").items():
            if length := self._ahead(tone, place):
                named = self._words.named([Token(tone, 0)], 0)
                rating = self._words.field("rating")
                where = named.condition if named else rating and self._amount(rating, end)
                noun = self._keys[place] in wording.words("documents") or self._ahead("noun", place)
                outright = self._ahead("tone", place) and self._is_noun(place + length)
                if self._ahead("plain_tone", place) and not self._is_noun(place + length):
                    return None  # "bad weather"
                if where or outright:
                    kind = DOCUMENTS if noun else WHERE
                    return self._span(
                        kind,
                        place,
                        place + length,
                        where or f"tone={tone}",
                        optional=not (noun or outright),
                    )
        return None

    def _extreme(self, place: int) -> Span | None:
        which = any(span.text == DOCUMENTS for span in self.spans) and self._behind(
            "superlative", place
        )
        finest = next((p for p in ("day", "year") if p in self._fields), "")
        ends = {"longest": ("words", -1), "shortest": ("words", 0)}
        for kind, extreme in {**ends, "latest": (finest, -1), "earliest": (finest, 0)}.items():
            stop = place + self._ahead(kind, place)
            if stop > place and (which or self._is_noun(stop)) and extreme[0] in self._fields:
                return self._span(WHERE, place, stop, extreme=extreme, optional=True)
        return None

    def _value(self, place: int) -> Span | None:
        """A bare value. Whether it selects depends on its context, and on how the texts use it."""
        named = self._words.named(self._tokens, place)
        said = self._tokens[place : named.stop] if named else []
        if not named or is_filler(said[-1]) or said[-1].key in wording.words("asking"):
            return None
        if len(said) == 1 and (self._is_noun(place) or self._field(place)[0]):
            return None
        text = text_of(said).removesuffix("'s").removesuffix("’s")
        capital = any(token.text[0].isupper() and not token.caseless for token in said)
        name = capital or self._lookup.is_name(text.lower()) or not self._lookup.listed(text)
        field, stop = self._field(named.stop)
        if field == named.field:
            return self._selection(place, stop, named)
        if named.field == "id":
            return (
                self._selection(place, named.stop, named, sure=len(said) > 1)
                if name or len(said) > 1
                else None
            )
        if self._is_in_a_name(place, named.stop) or (named.how in ("surname", "part") and not name):
            return None
        mentions = self._lookup.mentioning(text)
        own = self._words.everything.where(named.condition).mask()
        inside = 2 * (mentions & own).sum() >= mentions.sum()
        # Such a name stands for its documents, and the texts have little else to say of it.
        theirs = inside or (name and 4 * mentions.sum() < own.sum())
        if self._behind("topic", place):
            theirs = theirs or (not name and named.field == self._words.field("topic"))
            return self._selection(place, named.stop, named, sure=name) if theirs else None
        if named.how == "part" and not theirs:
            return None
        beside = self._is_noun(named.stop) or self._follows(DOCUMENTS, place)
        rare = mentions.sum() <= own.sum()
        led = self._behind("before_value", place) and (rare or not name)
        sure = (
            beside or led or (name and (theirs or rare or named.how == "surname" or len(said) > 1))
        )
        return self._selection(place, named.stop, named, sure=bool(sure))

    def _is_in_a_name(self, first: int, stop: int) -> bool:
        """As "United" is in "United Nations"."""
        pairs = (self._tokens[max(first - 1, 0) : first + 1], self._tokens[stop - 1 : stop + 1])
        return any(
            len(pair) == 2
            and all(t.text.istitle() and not is_filler(t) for t in pair)
            and self._lookup.listed(text_of(pair))
            for pair in pairs
        )

    def _selection(self, first: int, stop: int, named: Named, sure: bool = True) -> Span:
        denied = self._behind("except", first)
        where = named.condition.replace("=", "!=", 1) if denied else named.condition
        return self._span(WHERE, first - denied, stop, where, sure=sure, optional=True)

    def _is_noun(self, place: int) -> bool:
        """Whether a word for the documents stands here."""
        key = self._keys[place] if place < len(self._keys) else ""
        return key in wording.words("documents") | wording.words("document") or bool(
            self._ahead("noun", place)
        )

    def _documents(self, place: int) -> Span | None:
        if not self._is_noun(place):
            return None
        led = self._behind("before_documents", place) or self._follows(WHERE, place)
        numbered = any(map(str.isdigit, "".join(self._keys[place + 1 : place + 2])))
        if self._keys[place] in wording.words("document") and not (led or numbered):
            return None  # "freedom of speech"
        pair = text_of(self._tokens[max(place - 1, 0) : place + 1])
        if not led and (
            self._behind("topic", place) or (" " in pair and self._lookup.listed(pair))
        ):
            return None  # "about news", "fake news"
        return self._span(DOCUMENTS, place, place + 1)
