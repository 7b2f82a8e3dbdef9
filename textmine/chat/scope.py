"""Finding the words that say which documents a question is about, and how they are grouped."""

from itertools import takewhile

from textmine.chat import wording
from textmine.chat.amounts import SIGNS, age, amount, condition
from textmine.chat.cursor import Cursor
from textmine.chat.field_words import FieldWords
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, parts_items, text_of
from textmine.chat.spans import Span
from textmine.chat.times import period_at, time_field
from textmine.chat.tokens import BY, DOCUMENTS, WHERE, Token
from textmine.chat.topics import is_asking
from textmine.chat.values import bare_value, named_value
from textmine.toolkit.dates import PERIODS

_MOST_COUNTED = 101


def spans_of(tokens: list[Token], words: FieldWords, lookup: WordLookup) -> list[Span]:
    line, place = Cursor(tokens, words, lookup), 0
    readers = (_no_repeats, _grouping, _time, amount, age, named_value, _id, _unmentioned, _tone)
    end = _new_name(line)
    while place < end:
        found = (read(line, place) for read in (*readers, _extreme, bare_value, _documents))
        selects = tokens[place].is_word and not _asks_which_tone(line, place)
        span = next(filter(None, found), None) if selects else None
        line.spans += [span] if span else []
        place = span.stop if span else place + 1
    return line.spans


def _new_name(line: Cursor) -> int:
    """Where the name in "label them as complaints" starts, or else the line's end."""
    orders = any(line.ahead("changing", place) for place in range(3))
    return next(
        (p for p in range(len(line.keys)) if orders and line.behind("as", p)), len(line.keys)
    )


def _no_repeats(line: Cursor, place: int) -> Span | None:
    length = line.ahead("no_repeats", place)
    return line.span(WHERE, place, place + length, "repeat=no") if length else None


def _grouping(line: Cursor, place: int) -> Span | None:
    if length := line.ahead("over_time", place):
        return line.span(BY, place, place + length, by=time_field(line.fields))
    for period in PERIODS:
        if length := line.ahead(f"by_{period}", place):
            return line.span(BY, place, place + length, by=period)
    if not (length := line.ahead("by", place)) or place + length == len(line.keys):
        return None
    at = place + length
    field, stop = line.field(at)
    if line.behind("topic", stop) > length:  # "по теме"
        return None
    field = field or (line.words.field("author") if line.ahead("person", at) else None)
    valued = field and (amount(line, at) or named_value(line, at))
    if field and not (valued and valued.stop > stop) and not line.ahead("untold", at):
        return line.span(BY, place, stop, by=field)
    # A field that the documents lack is to be refused, and not taken for a word to find.
    if not field and line.words.synonyms(line.keys[at]):
        return line.span(BY, place, at + 1, by=line.keys[at], sure=False, optional=True)
    return None


def _time(line: Cursor, place: int) -> Span | None:
    if not (period := period_at(line.tokens, place, line.fields)):
        return None
    first, stop, where = place, period.stop, period.conditions
    opening = line.behind("range", place)
    listed = any(map(parts_items, line.tokens[stop : stop + 1])) and line.key(stop) not in "-–"
    compares = any(line.ahead("differing", at) for at in range(place))
    to = line.ahead("to", stop) if (opening and not (compares and listed)) or not listed else 0
    if to and (end := period_at(line.tokens, stop + to, line.fields)):
        where = f"{period.field}>={period.first}", f"{end.field}<={end.last}"
        first, stop = place - opening, end.stop
    elif sign := next((s for s in SIGNS if line.behind(f"time{s}", place)), None):
        where = (f"{period.field}{sign}{period.first if sign in ('>=', '<') else period.last}",)
        first -= line.behind(f"time{sign}", place)
    elif (denied := line.behind("except", place)) and len(where) == 1:
        first, where = place - denied, (where[0].replace("=", "!=", 1),)
    # The texts may speak of a time in which none of them was written.
    sure = line.selects(*where) and not line.behind("topic", first)
    return line.span(WHERE, first, stop, *where, sure=sure, optional=sure or period.field != "day")


def _id(line: Cursor, place: int) -> Span | None:
    """An id that could be a word or a number is one only after "document" or the like."""
    text = line.tokens[place].text
    plain = text.isalpha() or text.isdecimal()
    if plain and not line.behind("before_id", place) and not line.follows(DOCUMENTS, place):
        return None
    if text.isalpha() and place + 1 < len(line.keys) and line.tokens[place + 1].is_word:
        return None
    if not (plain or any(mark in text for mark in "-_/.0123456789")):
        return None
    known = line.lookup.subject(text) == "id"
    return line.span(WHERE, place, place + 1, f"id={text}", optional=True) if known else None


def _unmentioned(line: Cursor, place: int) -> Span | None:
    """ "That do not mention delays"."""
    if not (length := line.ahead("unmentioned", place)):
        return None
    rest = line.tokens[place + length :]
    term = list(takewhile(lambda token: not (is_filler(token) or is_asking(token)), rest))
    stop = place + length + len(term)
    return line.span(WHERE, place, stop, f"mentions!={text_of(term)}") if term else None


def _tone(line: Cursor, place: int) -> Span | None:
    """Praise and complaint select by a field that has the value, or else by a rating."""
    tone = next((tone for tone in wording.table("tones") if line.ahead(tone, place)), None)
    stop = place + line.ahead(tone or "trouble", place)
    # In reviews "problems with" is a complaint, and in news it is not.
    if not (tone or (stop > place and line.words.is_opinionated)) or _is_of_things(
        line, place, stop
    ):
        return None
    tone = tone or "negative"
    named, rating = line.words.named([Token(tone, 0)], 0), line.words.field("rating")
    where = (
        named.condition
        if named
        else rating and condition(line, rating, wording.table("tones")[tone])
    )
    outright = (line.ahead("tone", place) and line.is_noun(stop)) or line.ahead("people", stop)
    if not (where or outright):
        return None
    denied, noun = line.behind("denial", place) * bool(named), line.is_noun(place)
    where = (where or f"tone={tone}").replace("=", "!=", bool(denied))
    kind, optional = DOCUMENTS if noun else WHERE, not (noun or outright)
    return line.span(kind, place - denied, stop, where, optional=optional, tone=tone)


def _asks_which_tone(line: Cursor, place: int) -> bool:
    """As in "was it positive or negative?", where neither word selects."""
    paired = any(
        line.ahead("tone", p)
        and line.ahead("or", p + 1)
        and line.ahead("tone", p + 2)
        and not line.is_noun(p + 3)
        for p in (place, max(place - 2, 0))
    )
    cues = ("cue_how_many", "cue_share", "cue_most")
    counts = (line.ahead(cue, p) for cue in cues for p in range(place))
    return paired and not any(counts)


def _is_of_things(line: Cursor, place: int, stop: int) -> bool:
    """As in "bad weather", but not in "bad reviews", "good or bad" and "only bad"."""
    if not line.ahead("plain_tone", place) or line.is_noun(stop) or line.ahead("people", stop):
        return False
    led = any(span.tone for span in line.spans) or line.behind("moving", place)
    paired = line.ahead("versus", stop) and line.ahead("plain_tone", stop + 1)
    return not (paired or (led and line.is_closed(stop)))


def _extreme(line: Cursor, place: int) -> Span | None:
    """ "The latest speech", "the review with the most likes"."""
    listed = any(span.text == DOCUMENTS for span in line.spans)
    finest = next((p for p in ("day", "year") if p in line.fields), "")
    ends = {"longest": ("words", -1), "shortest": ("words", 0)}
    for kind, extreme in {**ends, "latest": (finest, -1), "earliest": (finest, 0)}.items():
        stop = place + line.ahead(kind, place)
        which = (listed and line.behind("superlative", place)) or line.is_noun(stop)
        which = which or (line.is_noun(stop + 1) and bool(line.words.named(line.tokens, stop)))
        if stop > place and which and extreme[0] in line.fields:
            if (value := line.words.named(line.tokens, place)) and value.stop > stop:
                return None  # "first class reviews"
            if (count := wording.number(line.key(place - 1))) in range(2, _MOST_COUNTED):
                return line.span(WHERE, place - 1, stop, extreme=extreme, count=count)
            one = line.key(stop) in wording.words("document") or line.ahead("singular", place)
            return line.span(WHERE, place, stop, extreme=extreme, optional=True, one=bool(one))
    for kind, end in (("greatest", -1), ("smallest", 0)):
        length = line.ahead(kind, place)
        field, stop = line.field(place + length) if length else (None, 0)
        if field and line.words.is_number(field) and (listed or line.is_noun(stop)):
            return line.span(WHERE, place, stop, extreme=(field, end), optional=True)
    return None


def _documents(line: Cursor, place: int) -> Span | None:
    if not line.is_noun(place) or line.words.field(line.keys[place]) in line.words.categories:
        return None
    if line.ahead("untold", place) and any(
        line.behind(f"cue_{k}", place) for k in ("longest", "shortest")
    ):
        return None  # "longer sentences"
    led = line.behind("before_documents", place) or line.follows(WHERE, place)
    numbered = any(map(str.isdigit, line.key(place + 1)))
    if line.keys[place] in wording.words("document") and not (led or numbered):
        return None  # "freedom of speech"
    pair = text_of(line.tokens[max(place - 1, 0) : place + 1])
    if not led and (line.behind("topic", place) or (" " in pair and line.lookup.listed(pair))):
        return None  # "about news", "fake news"
    return line.span(DOCUMENTS, place, place + 1)
