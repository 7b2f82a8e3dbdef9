"""Questions to try, made from this workspace's own names and fields."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from textmine.api import Command
from textmine.chat.lookup import WordLookup
from textmine.chat.times import time_field
from textmine.workspace import Workspace

_MOST_VALUES, _LONGEST_VALUE = 100, 30


def suggestions(workspace: Workspace, lookup: WordLookup, lang: str, top: int) -> list[str]:
    """Each command's first question that can be filled in, and then the next ones.

    With no documents, they are the word commands' examples.
    """
    commands = list(workspace.host.commands.values())
    if lookup.field_words is None:
        examples = (c.phrasings("examples", lang) for c in commands if c.asks_space)
        return [some[0] for some in examples if some][:top]
    own = _own(workspace, lookup, lang)
    commands.sort(key=lambda command: (command.asks_space, not command.role))
    turns = zip_longest(*(_filled(command, lang, own) for command in commands))
    return [question for turn in turns for question in turn if question][:top]


def _filled(command: Command, lang: str, own: dict[str, str]) -> Iterator[str]:
    for question in command.phrasings("suggests", lang):
        with suppress(KeyError):
            yield question.format_map(own)


def _own(workspace: Workspace, lookup: WordLookup, lang: str) -> dict[str, str]:
    """Two much mentioned names, a field with its two commonest values, and a period."""
    words, built = lookup.field_words, workspace.built
    assert words
    fields = words.fields
    found: dict[str, str] = {}
    network = built.network(lang if lang in built.languages else next(iter(built.languages)))
    if network:
        names = (network.names[node] for node in network.of_type()[:20].tolist())
        found |= dict(
            zip(("name", "second_name"), (n for n in names if n.replace(" ", "").isalpha()))
        )
    for name in words.categories:
        grouping = words.everything.grouping(name)
        sizes = sorted(zip(-grouping.sums(), range(len(grouping.names))))
        values = [
            v for _, code in sizes if (v := grouping.names[code]) and len(v) <= _LONGEST_VALUE
        ]
        if 1 < len(values) <= min(_MOST_VALUES, fields.size - 1) and name.isalpha():
            found |= {"field": name, "value": values[0], "second_value": values[1]}
            break
    if (period := time_field(fields)) in fields and len(fields[period].values) > 1:
        found["period"] = ""
    return found
