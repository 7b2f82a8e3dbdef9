"""A question about the documents, asked again of other documents, other groups or another topic."""

from typing import Any

from textmine.chat import wording
from textmine.chat.cues import DOWNWARD, RANKS, rank_of
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, name_runs, text_of
from textmine.chat.readings import Intent, scope_options
from textmine.chat.scope import spans_of
from textmine.chat.spans import Span, field_of, marked
from textmine.chat.tokens import DOCUMENTS, Token, tokenize
from textmine.chat.topics import Topic, topic_parameter
from textmine.host import Host
from textmine.toolkit.dates import PERIODS

_LONGEST_TOPIC, _BARE_SELECTION = 4, "... WHERE ..."


def narrowed(tokens: list[Token], last: Intent, host: Host, lookup: WordLookup) -> Intent | None:
    """The last question as "only 2020", "by year", "and prices?" or "how many?" leaves it."""
    if not (last.command.selects and lookup.field_words):
        return None
    keys, roles = [token.key for token in tokens], host.table("role")
    opening = wording.ahead("moving", keys, 0)
    spans = spans_of(tokens, lookup.field_words, lookup)
    rest = marked(tokens, spans)
    rest = [token for token in rest if token not in tokens[:opening]]
    if last.command.role == "count" and (turned := _turned(rest, last)):
        return turned
    if wording.ahead("examples", keys, opening) >= sum(t.is_word for t in tokens[opening:]) > 0:
        return _examples(last, host, lookup)
    counting = wording.ahead("how_many", keys, opening)
    rest = [token for token in rest if token not in tokens[opening : opening + counting]]
    if any(span.by for span in spans) or not opening:  # "break that down by year"
        rest = [token for token in rest if token.key not in wording.words("again")]
    topic, scope = Topic.of(rest, rest, lookup), scope_options(spans, lookup)
    keys = [token.key for token in rest]
    # Any word of asking makes it a question of its own.
    places = (place for place in range(len(keys)) if not wording.behind("those", keys, place))
    if any(wording.ahead("question", keys, place) for place in places) or any(
        token.key not in wording.words("filler") | wording.words("again")
        for token in rest
        if token.is_word and not isinstance(token, Span) and token not in topic.words
    ):
        return None
    if topic and not (opening and topic.is_named and len(topic.content) <= _LONGEST_TOPIC):
        return None
    if not (topic or scope or counting) or (DOCUMENTS in keys and not opening and not counting):
        return None
    if counting and (topic or DOCUMENTS in keys):
        return None

    options = {**last.options, **scope, "top": None}
    renewed = {_family(condition) for condition in scope.get("where", ())}
    kept = [c for c in last.options.get("where", ()) if _family(c) not in renewed]
    shared = {*map(_family, options.get("share", ()))} & renewed
    options["where"] = [*kept, *(c for c in scope.get("where", ()) if _family(c) not in shared)]
    if shared:
        options["share"] = [c for c in scope["where"] if _family(c) in shared]
    # A second selection, which the first is set against, is narrowed too.
    had = {*map(_family, last.options.get("where", ()))}
    for name in (name for name in last.selecting if name != "where"):
        options[name] = [
            *options[name],
            *(c for c in scope.get("where", ()) if _family(c) not in had),
        ]
    if "by" not in scope and _family(f"{options.get('by')}=") in renewed - {"time"}:
        options["by"] = None
    if options.get("by") != last.options.get("by"):
        options.pop("rank", None)
    intent = Intent(last.command, options, selecting=last.selecting)
    if not topic and _is_value(_words(last, lookup), renewed, lookup):
        topic = Topic.of(tokens, tokens[opening:], lookup)
        intent = Intent(last.command, {**last.options, "top": None})
    if topic:
        return _about(intent, topic, roles)
    quotes = last.command.role in ("search", "ask") or bool(_words(last, lookup))
    grouped = scope.get("by") and any(span.by for span in spans) and quotes
    if (counting or (grouped and "by" not in last.command.takes)) and "count" in roles:
        words = _words(last, lookup)
        terms = {roles["count"].arguments[0].name: words.terms} if words.terms else {}
        return Intent(roles["count"], {**terms, "where": options["where"], "by": options.get("by")})
    return intent


def _turned(tokens: list[Token], last: Intent) -> Intent | None:
    """A count as "and the fewest?" or "as a percentage" leaves it."""
    if any(isinstance(token, Span) for token in tokens):
        return None
    keys, options = [token.key for token in tokens if not is_filler(token)], dict(last.options)
    keys = keys or [token.key for token in tokens if token.is_word][-1:]
    kind = next(
        (k for k in (*RANKS, "share") if wording.ahead(f"cue_{k}", keys, 0) == len(keys)), None
    )
    if not (keys and kind):
        return None
    if kind == "share":
        if options.get("where") and not (
            options.get("share") or options.get("term") or options.get("mean")
        ):
            options["share"], options["where"] = options["where"][:1], options["where"][1:]
        rank = {"most": "highest", "fewest": "lowest"}.get(options.get("rank", ""))
        return Intent(last.command, {**options, "rank": rank or options.get("rank")})
    down = kind in DOWNWARD
    if kind in ("best", "worst") and any("negative" in c for c in options.get("share", ())):
        down = not down
    counts = options.get("rank", "most") in ("most", "fewest") and kind in ("most", "fewest")
    rank = rank_of(down, counts)
    return Intent(last.command, {**options, "rank": rank}) if options.get("by") else None


def _examples(last: Intent, host: Host, lookup: WordLookup) -> Intent | None:
    """The sentences behind a figure or a list of words."""
    topic, options, roles = _words(last, lookup), last.options, host.table("role")
    where = [*options.get("where", ()), *options.get("share", ())]
    if topic and "search" in roles:
        return Intent(
            roles["search"], {roles["search"].arguments[0].name: topic.query, "where": where}
        )
    bare = (each for each in host.commands.values() if _BARE_SELECTION in each.phrasings("says"))
    return next((Intent(command, {"where": where}) for command in bare), None)


def _family(condition: str) -> str:
    """A new time takes the place of the old, whatever their periods."""
    return "time" if (field := field_of(condition)) in PERIODS else field


def _words(intent: Intent, lookup: WordLookup) -> Topic:
    """The topic that a question had."""
    parameter = topic_parameter(intent.command)
    given = intent.options.get(parameter.name, []) if parameter else []
    between = " " if intent.command.role in ("search", "ask") else ", "
    tokens = tokenize(given if isinstance(given, str) else between.join(given))
    return Topic.of(tokens, tokens, lookup)


def _is_value(topic: Topic, fields: set[str], lookup: WordLookup) -> bool:
    """Whether the topic was a value too, so that "and Delta?" after "United" is the next topic."""
    named = lookup.field_words.named(topic.words, 0) if lookup.field_words and topic else None
    return bool(named and named.stop == len(topic.words) and named.field in fields)


def _with_half(had: str, new: str, lookup: WordLookup) -> str | None:
    """After "what did Bush say about Iraq?", "Kerry" is a new speaker and "Iran" a new subject."""
    runs = [text_of(run) for run in name_runs(tokenize(had.replace("…", " ")), lookup)]
    if "…" not in had or len(runs) < 2 or not lookup.is_name(runs[0]):
        return None
    speaks = lookup.is_name(new) and (
        not lookup.is_name(runs[1]) or lookup.cosine(new, runs[0]) > lookup.cosine(new, runs[1])
    )
    return " … ".join([new, *runs[1:]] if speaks else [runs[0], new])


def _about(intent: Intent, topic: Topic, roles: dict[str, Any]) -> Intent | None:
    command, options = intent.command, intent.options
    parameter, terms = topic_parameter(command), topic.terms
    had = options.get(parameter.name) if parameter else None
    both = isinstance(had, str) and len(terms) == 1 and _with_half(had, terms[0], topic.lookup)
    if parameter and both:
        return Intent(command, {**options, parameter.name: both})
    if (
        parameter
        and command.role not in ("search", "ask")
        and terms
        and (parameter.many or len(terms) == 1)
        and all(map(topic.lookup.is_mentioned, terms * (not parameter.many)))
    ):
        return Intent(command, {**options, parameter.name: terms if parameter.many else terms[0]})
    if parameter:
        search = roles.get("search")
        scope = {name: options.get(name) for name in ("where", "by")}
        return search and Intent(search, {search.arguments[0].name: topic.query, **scope})
    kept = [condition for condition in options["where"] if field_of(condition) != "mentions"]
    where = [*kept, *(f"mentions={term}" for term in terms)]
    return Intent(command, {**options, "where": where}) if terms else None
