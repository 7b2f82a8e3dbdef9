"""A question about figures: how many, what share, the mean, which has the most, how it changed.

Its words come in any order, so it is read by its cues and not by templates.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from textmine.api import Command
from textmine.chat.cues import DOWNWARD, rank_of
from textmine.chat.cursor import Cursor
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import without_courtesies
from textmine.chat.readings import FOUND, SURE, Intent, without_count, worth
from textmine.chat.spans import Span, field_of, marked, variants, where_of
from textmine.chat.tallies import Tally
from textmine.chat.tokens import DOCUMENTS, Token
from textmine.errors import TextmineError
from textmine.toolkit.dates import PERIODS
from textmine.toolkit.lemma_vectors import NOUN

_AHEAD_OF_TEMPLATES, _WEAK, _LOST, _UNMENTIONED = 0.2, 0.5, 2, "mentions!="


def readings_of_figures(
    command: Command, tokens: list[Token], spans: list[Span], lookup: WordLookup
) -> Iterator[Intent]:
    """Those for the command that counts, with and without each doubtful span."""
    if not (words := lookup.field_words):
        return
    for chosen in variants(spans):
        rest, top = without_count(marked(tokens, chosen))
        with suppress(TextmineError):  # Its selection is empty, so that it has no longest.
            if intent := _reading(Cursor(without_courtesies(rest), words, lookup), command):
                # A sure span's words would count for more as cues and fields: "the last day".
                grouped = intent.options.get("by") not in (None, "id")
                lost = sum(s.sure and not (s.extreme and grouped) for s in spans if s not in chosen)
                options = {"top": top, **intent.options}
                yield replace(intent, options=options, score=intent.score - _LOST * lost)


def _reading(line: Cursor, command: Command) -> Intent | None:
    """None if the line is of something else. If only a part is understood, the rest is `unread`."""
    tally = Tally(line)
    if not tally.is_of_figures():
        return None
    cues, (terms, options) = tally.cues, _options(tally)
    among = options["where"] if line.selects(*options["where"]) else ()
    found = all(line.selects(*among, f"mentions={term}") for term in terms)
    spans = [token for token in line.tokens if isinstance(token, Span)]
    unread = _unread(tally, options, found)
    score = _AHEAD_OF_TEMPLATES + sum(map(worth, (*cues.said, *spans)))
    score += SURE * len(cues.fields) + FOUND * bool(terms and found)
    score -= bool(unread) * (_WEAK if cues.has("how_many", "share") else SURE)
    score += tally.asked not in (None, *cues.fields)  # "Who" names a field too.
    score -= (SURE - _WEAK) * bool(tally.mood and not cues.has("relation"))
    if cues.has("named") and not (terms or unread):
        # "Which countries are mentioned most?" is likelier of the names in the texts.
        score = _WEAK + sum(map(worth, spans))
    options[command.arguments[0].name] = [] if unread else terms
    given = {name: value for name, value in options.items() if value}
    return Intent(command, given, unread=unread, score=score)


def _options(tally: Tally) -> tuple[list[str], dict[str, Any]]:
    cues, terms, spans, by = tally.cues, tally.topic.terms, list(tally.spans), tally.by
    measure = _measure(tally)
    by = by or ("id" if measure and tally.ranks else None)  # "the highest price"
    rank = _rank(tally, measure) if by else None
    denied = [span for span in spans if span.where and span.where[0].startswith(_UNMENTIONED)]
    if denied and tally.asked and not (terms or tally.ranks):  # "Which party never mentions God?"
        terms, rank = [denied[0].where[0].removeprefix(_UNMENTIONED)], "fewest"
        spans.remove(denied[0])
    shared = [] if measure else _shared(tally, spans)
    among = terms if shared else terms[:-1] if cues.has("both") else []
    where = where_of([span for span in spans if span not in shared], tally.words)
    adds = not cues.has("mean") and (
        cues.has("total") or cues.leads.get(measure or "") == "how_many"
    )
    return terms[len(among) :], {
        "where": [*where, *(f"mentions={term}" for term in among)],
        "by": by,
        "total" if adds else "mean": measure,
        "share": where_of(shared, tally.words),
        "rank": rank,
    }


def _measure(tally: Tally) -> str | None:
    """The field of numbers that it names, or that "longest" or "best" stands for."""
    cues, words = tally.cues, tally.words
    if tally.number or tally.mood:
        return tally.number or words.tone_score
    if cues.has("longest", "shortest", "how_long") or (cues.has("words") and cues.has("mean")):
        return None if tally.topic and cues.has("words") else "words"
    judges = cues.has("best", "worst") and not tally.tones
    return (words.field("rating") or words.tone_score) if judges else None


def _rank(tally: Tally, measure: str | None) -> str | None:
    cues = tally.cues
    if tally.ranks and not cues.has("trend", "course"):
        down = sum(kind in DOWNWARD for kind in tally.ranks) % 2 == 1
        down ^= bool(tally.tones) and cues.has("worst") and not measure  # "the worst complaints"
        counts = cues.has("most", "fewest") and not (measure or cues.has("share", "best", "worst"))
        return rank_of(down, counts and all(_is_counted(tally, span) for span in tally.tones))
    chooses = tally.by == tally.asked and tally.by not in PERIODS and cues.has("which", "who")
    if chooses and (tally.tones or tally.topic):  # "Which president mentions Cuba?"
        return rank_of(down=False, counts=not measure and bool(tally.topic))
    return None


def _is_counted(tally: Tally, tone: Span) -> bool:
    """Whether it is "more negative reviews" or "more complaints", and not "more negative"."""
    place = tally.line.tokens.index(tone)
    return DOCUMENTS in tally.line.keys[place : place + 3]


def _shared(tally: Tally, spans: list[Span]) -> list[Span]:
    """The spans whose share is wanted. The others and the topic say among which documents."""
    line, topic, by = tally.line, tally.topic, tally.by
    spans = [span for span in spans if span.where and field_of(span.where[0]) != by]
    tones = [span for span in spans if span.tone]
    flags = [span for span in spans if tally.words.yes_and_no(field_of(span.where[0]))]
    if not tally.cues.has("share"):  # Groups of different sizes are still to be set side by side.
        volume = by in PERIODS and not tally.ranks and all(_is_counted(tally, s) for s in tones)
        return (
            [] if topic or volume or by in (None, tally.words.field("reason")) else tones or flags
        )
    lasting = [span for span in spans if field_of(span.where[0]) not in PERIODS]
    start = min((line.tokens.index(span) for span in tally.spans if not span.by), default=0)
    verbs = (place for place in range(start, len(line.keys)) if line.ahead("copula", place))
    verb = next(verbs, len(line.keys))
    if topic and line.tokens.index(topic.words[0]) > verb:
        return []  # "What share of the complaints are about bags?"
    after = [span for span in lasting or spans if line.tokens.index(span) > verb]
    chosen = [span for span in after if span.tone] or after[:1]
    chosen = chosen or [span for span in tones if span.text != DOCUMENTS] or flags
    return chosen if topic else chosen or tones or (lasting or spans * (not by))[:1]


def _unread(tally: Tally, options: dict[str, Any], found: bool) -> list[str]:
    """The words without which the answer would be to another question."""
    line, cues = tally.line, tally.cues
    for place in range(len(line.keys)):
        if (length := line.ahead("untold", place)) and not line.behind("topic", place):
            return [token.text for token in line.tokens[place : place + length]]
    used = {*map(field_of, [*options["where"], *options["share"]]), options["by"]}
    fields = (name for name in cues.fields if name in (*tally.unused, tally.asked))
    tokens = [token for name in fields if name not in used for token in cues.fields[name]]
    if tally.topic and not _can_count(tally, options, found):
        tokens += [token for token in tally.topic.words if token.is_word]
    measured = any(options.get(name) for name in ("mean", "total", "share"))
    if not (measured or tally.topic or tally.documents or cues.has("how_many", "share")):
        tokens += [line.tokens[cues.places[k]] for k in ("highest", "lowest") if cues.has(k)]
    if cues.has("trend") and not tally.grouped and tally.asked not in (None, *PERIODS):
        tokens.append(line.tokens[cues.places["trend"]])  # It would take two groupings.
    return [*(token.text for token in tokens), *tally.topic.dropped(cues.free)]


def _can_count(tally: Tally, options: dict[str, Any], found: bool) -> bool:
    """Whether the topic is something to find in the texts, and not a measure that they lack."""
    line, topic = tally.line, tally.topic
    if not topic.terms or (tally.ranks and not options["by"] and tally.lacks_field()):
        return False
    if topic.announced or tally.speaks:
        return found or not any("…" in term for term in topic.terms)
    places = [line.tokens.index(token) for token in topic.content]
    ranks = any(line.ahead("is_ranking", place) or line.behind("very", place) for place in places)
    nouns = any(line.lookup.parts(token.text) & NOUN for token in topic.content)
    measureless = tally.cues.has("mean") and not options.get("mean")
    return found and (nouns or options["rank"] == "most") and not (ranks or measureless)
