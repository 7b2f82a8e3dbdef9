"""The parts of a person's name, and what is known of English and Russian given names."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from textmine.toolkit.aliases import PARTICLES, SUFFIXES
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

_AFFECTIONATE = re.compile("(?:[еоаиы]ньк|[еио]чк|[ую]шк|ьк|к|[ую]ш)а$")


class GivenName(NamedTuple):
    """The folded names that a word is, or is short for. Alex and Саша have no `gender`."""

    formal: frozenset[str]
    gender: str | None


@cache
def _given_names() -> dict[str, GivenName]:
    found: dict[str, GivenName] = {}
    for path in Path(__file__).parent.glob("given_names.*.toml"):
        for gender, entries in tomllib.loads(path.read_text("utf-8")).items():
            for forms in (re.split("[=,]", entry) for entry in entries.split()):
                for form in forms:
                    formal, other = found.get(form, (frozenset[str](), gender))
                    found[form] = GivenName(formal | {forms[0]}, other if other == gender else None)
    return found


def _given_name(word: str) -> GivenName | None:
    key, known = fold(word), _given_names()
    if key in known or not key.endswith(("ка", "ша")):
        return known.get(key)
    endings = _AFFECTIONATE.search(key), re.search("ка$", key)
    plain = (key[: end.start()] + last for end in endings if end for last in ("я", "а", ""))
    return next((known[form] for form in plain if form in known), None)


_remembered = memoize(_given_name)


def given_name(word: str) -> GivenName | None:
    """What is known of a given name in the nominative, also of one such as Lizzy or Сонечка."""
    return _remembered(word)


def name_parts(name: str, *, is_first: bool = False) -> dict[str, str]:
    """The surname stands last. A word on its own is a surname, unless it `is_first`."""
    words = name.replace(",", " ").split()
    parts = {}
    if len(words) > 1 and words[-1].lower().rstrip(".") in SUFFIXES:
        parts["suffix"] = words.pop()
    if len(words) == 1 and is_first:
        return {"first": words[0], **parts}
    last = len(words) - 1
    while last > 0 and words[last - 1].lower() in PARTICLES:
        last -= 1
    given = words[:last]
    found = {"first": given[:1], "middle": given[1:], "last": words[last:]}
    return {role: " ".join(part) for role, part in found.items() if part} | parts
