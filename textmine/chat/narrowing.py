"""A question about the documents, asked again of other documents, other groups or another topic."""

from typing import Any

from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.readings import Intent, scope_options
from textmine.chat.scope import Scope
from textmine.chat.spans import Span, field_of, marked
from textmine.chat.tokens import DOCUMENTS, Token, tokenize
from textmine.chat.topics import Topic, topic_parameter
from textmine.host import Host
from textmine.toolkit.dates import PERIODS

_LONGEST_TOPIC = 4


def narrowed(tokens: list[Token], last: Intent, host: Host, lookup: WordLookup) -> Intent | None:
    """The last question as "only 2020", "by year", "and prices?" or "how many?" leaves it."""
    if not (last.command.selects and lookup.field_words):
        return None
    keys, roles = [token.key for token in tokens], host.table("role")
    opening = wording.ahead("moving", keys, 0)
    spans = Scope(tokens, lookup.field_words, lookup).spans
    rest = marked(tokens, spans)
    rest = [token for token in rest if token not in tokens[:opening]]
    counting = wording.ahead("how_many", keys, opening)
    rest = [token for token in rest if token not in tokens[opening : opening + counting]]
    topic, scope = Topic.of(rest, rest, lookup), scope_options(spans, lookup)
    keys = [token.key for token in rest]
    # Any word of asking makes it a question of its own.
    if any(wording.ahead("question", keys, place) for place in range(len(keys))) or any(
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
    options["where"] = [*kept, *scope.get("where", ())]
    # A second selection, which the first is set against, is narrowed too.
    had = {*map(_family, last.options.get("where", ()))}
    for name in (name for name in last.selecting if name != "where"):
        options[name] = [
            *options[name],
            *(c for c in scope.get("where", ()) if _family(c) not in had),
        ]
    if "by" not in scope and _family(f"{options.get('by')}=") in renewed - {"time"}:
        options["by"] = None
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


def _about(intent: Intent, topic: Topic, roles: dict[str, Any]) -> Intent | None:
    command, options = intent.command, intent.options
    parameter, terms = topic_parameter(command), topic.terms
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
