"""A query's mentions in any language's documents: as it is written, and as it is translated."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from textmine.artifacts.crossing import POSSIBLE, SURE, Crossing, Translation
from textmine.artifacts.mentions import Mentions, longest
from textmine.artifacts.phrases import bare_words
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Mask
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NOT_NAMES

if TYPE_CHECKING:
    from textmine.api import Snapshot

_MOST_ALIASES = 5


@dataclass(frozen=True)
class CrossedMentions(Mentions):
    """So many of them are each of the `translations`. The `doubtful` ones are left out."""

    translations: dict[str, int] = field(default_factory=dict)
    doubtful: dict[str, int] = field(default_factory=dict)
    # What a command says of it, if it has crossed.
    note: str = ""


def mentions_in(
    built: "Snapshot", lang: str, query: str, among: Mask | None = None, as_name: bool = False
) -> CrossedMentions:
    """As `Index.find`, with the sure translations of a word, name or phrase of another language."""
    index = built.index(lang)
    own = index.find(query, among)
    plain = all(letter.isalnum() or letter in " -'’." for letter in query) and "..." not in query
    if not (plain and (crossing := built.crossing_for(query, lang))):
        return CrossedMentions(**vars(own))
    spans, term = (own.starts, own.stops), own.term
    sure: dict[str, int] = {}
    doubtful: dict[str, int] = {}
    # What the documents quote and no dictionary has, such as "iphone", is a name too.
    quoted = len(own) > 0 and " " not in query and not crossing.listed(query)
    ways = [*_ways(built, crossing, query, as_name or quoted or _is_name(built, query))]
    spelt = any(each.score >= SURE and not each.text.islower() for each in ways)
    for each in ways:
        # What only sounds like a name is worth naming if it is a name, and none sounds the same.
        guessed = each.score < SURE and each.by == "spelling"
        if guessed and (spelt or not _is_known(built, lang, each.text)):
            continue
        if each.score < SURE and each.by == "vectors" and not each.text.islower():
            continue  # One novel's heroine is no translation of another's.
        found = index.find(each.text, among)
        both = longest(spans, (found.starts, found.stops))
        if (added := len(both[0]) - len(spans[0])) > 0 and each.score >= SURE:
            spans, sure[found.term] = both, added
        elif added > 0:
            doubtful[found.term] = added
    note = f"{crossing.note}: {query} as {', '.join(sure)}" * bool(sure)
    documents = index.documents_at(spans[0])
    return CrossedMentions(term, *spans, documents, own.others, sure, doubtful, note)


def _is_name(built: "Snapshot", query: str) -> bool:
    """Whether it has capitals, and some language's documents have it as a name."""
    return not query.islower() and any(_is_known(built, code, query) for code in built.languages)


def _is_known(built: "Snapshot", lang: str, name: str) -> bool:
    network = built.network(lang)
    nodes = network.find(name_key(name)) if network else []
    return any(network and network.type(node) not in NOT_NAMES for node in nodes)


def _ways(built: "Snapshot", crossing: Crossing, query: str, name: bool) -> Iterator[Translation]:
    """The query's equivalents whose words the documents have. A name's aliases count too."""
    source, target = crossing.source.code, crossing.target.code
    index, texts = built.index(target), [query]
    here, there = (built.network(code) if name else None for code in (source, target))
    for node in here.named(query)[:1] if here else ():
        assert here
        listed = (alias for alias in here.aliases(node)[:_MOST_ALIASES] if fold(alias) in crossing)
        texts += [] if here.type(node) == "PERSON" else listed
    ways = [way for text in texts for way in crossing.equivalents(text, name)]
    if there and 1 < len(words := query.split()) <= 3 and not crossing.listed(query):
        # Documents that only ever say "Putin" mean Владимир Путин.
        for surname in crossing.named(words[-1]):
            ways += [surname] * any(there.type(n) == "PERSON" for n in there.named(surname.text))
    whole = [way for text in texts for way in crossing.listed(text)]
    for way in ways:
        used = (index.keys.get(word) is not None for word in bare_words(fold(way.text)))
        if way.score >= POSSIBLE and (way in whole or all(used)):
            yield way
