"""The words that select by a field's value: "Obama", "source rbc", "not escalated"."""

from textmine.chat import wording
from textmine.chat.cursor import Cursor
from textmine.chat.field_words import Named
from textmine.chat.phrases import is_filler, text_of
from textmine.chat.spans import Span, field_of
from textmine.chat.tokens import DOCUMENTS, WHERE
from textmine.chat.topics import is_asking
from textmine.toolkit.dates import PERIODS


def named_value(line: Cursor, place: int) -> Span | None:
    """A value after its field's name. A field of yes and no needs only its name."""
    field, at = line.field(place)
    if not field or field not in line.fields or field in PERIODS:
        return None
    found = field not in line.fields.given
    if found and line.behind("topic", at) > at - place:
        return None  # "на тему"
    is_number = line.fields[field].kind == "number"
    if not is_number and (named := line.words.named(line.tokens, at + line.ahead("is", at), field)):
        said = line.tokens[at : named.stop]
        if named.how == "whole" or not all(map(is_filler, said)):
            return line.selection(place, named.stop, named)
    if (lacking := line.behind("lacking", place)) and not (found or line.words.yes_and_no(field)):
        where = f"{field}="
        return (
            line.span(WHERE, place - lacking, at, where, optional=True)
            if line.selects(where)
            else None
        )
    if (answers := line.words.yes_and_no(field)) and not line.behind("topic", place):
        denied, thing = line.behind("denial", place), at + (line.key(at) in wording.words("leads"))
        at = thing + 1 if line.ahead("judged", thing) else at  # "recommend the airline"
        return line.span(
            WHERE, place - denied, at, f"{field}={answers[bool(denied)]}", optional=True
        )
    return None


def bare_value(line: Cursor, place: int) -> Span | None:
    """Whether it selects depends on its context, and on how the texts use it."""
    named = line.words.named(line.tokens, place) or _theme(line, place)
    said = line.tokens[place : named.stop] if named else []
    if not named or is_filler(said[-1]):
        return None
    field, stop = line.field(named.stop)
    if field == named.field:
        return line.selection(place, stop, named)
    apart = (span for span in line.spans if span.stop < place)  # Not as in "культура России".
    rival = any(field_of(where) == named.field for span in apart for where in span.where)
    joined = line.ahead("versus", named.stop)
    other = joined and line.words.named(line.tokens, named.stop + joined, named.field)
    rival = rival or bool(other and other.how == "whole")
    beside = line.is_noun(named.stop) or line.follows(DOCUMENTS, place)
    plain = line.is_noun(place) or line.field(place)[0] or said[0].key in wording.words("asking")
    if (
        len(said) == 1
        and plain
        and not (named.how == "whole" and (rival or beside or line.behind("by_way_of", place)))
    ):
        return None
    text = text_of(said).removesuffix("'s").removesuffix("’s")
    capital = any(token.text[0].isupper() and not token.caseless for token in said)
    name = capital or line.lookup.is_name(text.lower()) or not line.lookup.listed(text)
    if named.field == "id":
        known = name or len(said) > 1
        return line.selection(place, named.stop, named, sure=len(said) > 1) if known else None
    if _is_in_a_name(line, place, named.stop) or (named.how in ("surname", "part") and not name):
        return None
    if not name and _goes_on_with_a_topic(line, place):
        return None
    mentions = line.lookup.mentioning(text)
    own = line.words.everything.where(named.condition).mask()
    inside = 2 * (mentions & own).sum() >= mentions.sum()
    # Such a name stands for its documents, and the texts have little else to say of it.
    theirs = inside or (name and 4 * mentions.sum() < own.sum())
    if line.behind("topic", place):
        theirs = theirs or (not name and named.field == line.words.field("topic"))
        return line.selection(place, named.stop, named, sure=name) if theirs else None
    if named.how == "part" and not (theirs and (name or beside or _ends(line, named.stop))):
        return None
    rare = mentions.sum() <= own.sum()
    led = line.behind("before_value", place) and (rare or not name)
    telling = name and (theirs or rare or named.how == "surname" or len(said) > 1)
    return line.selection(place, named.stop, named, sure=bool(beside or led or rival or telling))


def _goes_on_with_a_topic(line: Cursor, place: int) -> bool:
    """As "flats" does in "about rented flats"."""
    if place < 2 or not line.behind("topic", place - 1) or line.follows(WHERE, place):
        return False
    before = line.tokens[place - 1]
    return not (is_filler(before) or is_asking(before) or line.field(place - 1)[0])


def _ends(line: Cursor, place: int) -> bool:
    """Whether no word goes on from here, as "dress" does in "lost a dress"."""
    return line.is_closed(place + (line.key(place) in wording.words("articles")))


def _theme(line: Cursor, place: int) -> Named | None:
    """A theme is named by the texts' own words, so it takes its whole name or the word "theme"."""
    for field in wording.words("named_by_words"):
        spoken = any(line.words.field(key) == field for key in line.keys[place + 1 : place + 8])
        if spoken or "/" in line.keys[place : place + 4] or "/" in line.tokens[place].text:
            named = line.words.named(line.tokens, place, field)
            if named and (named.how == "whole" or line.field(named.stop)[0] == field):
                return named
    return None


def _is_in_a_name(line: Cursor, first: int, stop: int) -> bool:
    """As "United" is in "United Nations"."""
    pairs = (line.tokens[max(first - 1, 0) : first + 1], line.tokens[stop - 1 : stop + 1])
    return any(
        len(pair) == 2
        and all(t.text.istitle() and not is_filler(t) for t in pair)
        and line.lookup.listed(text_of(pair))
        for pair in pairs
    )
