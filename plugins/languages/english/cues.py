"""What the words around a name's mentions show, where the recogniser reads each by itself."""

from collections.abc import Sequence
from functools import cached_property

from textmine.toolkit.rules import where

from .words import listed

_CLOSING = set("\"'”’")
_CLAUSE_END = _CLOSING | set(".!?;:“‘")
# A pronoun so many words after a name may be its.
_REACH = 12
# A word is a person's name with so many signs of it, and in this share of its mentions.
_SIGNS, _SIGNS_SHARE = 2, 0.15
# It is none if more than these shares of its mentions follow "in" or "at", or an article.
_PLACED, _DETERMINED = 0.1, 0.25


class Capitalised:
    """A document's words with a capital. It is read only when something is asked."""

    def __init__(self, forms: Sequence[str]) -> None:
        self._forms = forms

    @cached_property
    def places(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at in where(str.istitle, self._forms):
            found.setdefault(self._forms[at], []).append(at)
        return found

    @cached_property
    def _every(self) -> set[str]:
        return set(self._forms)

    def is_always(self, word: str) -> bool:
        return word.lower() not in self._every


def has_title(forms: Sequence[str], first: int) -> bool:
    """Whether a word such as "Lord" or "Mme." stands before this one."""
    dotted = first > 1 and forms[first - 1] == "." and len(forms[first - 2]) < 4
    title = forms[first - 1 - dotted] if first else "-"
    capitals = title[0].isupper() and forms[first][0].isupper()
    return capitals and title.lower().rstrip(".") in listed("titles")


def is_determined(forms: Sequence[str], at: int) -> bool:
    return at > 0 and forms[at - 1].lower() in listed("determiners")


def is_bare(forms: Sequence[str], at: int) -> bool:
    """Whether a word is no part of a longer name, and has no article."""
    led = at > 0 and forms[at - 1].istitle() and not has_title(forms, at)
    followed = "".join(forms[at + 1 : at + 2])[:2].istitle() and forms[at + 1] != "I"
    return not (led or followed or is_determined(forms, at))


def acts_as_a_person(forms: Sequence[str], mentions: Sequence[int]) -> bool:
    """Whether a word speaks, is spoken to or is "he", and people are hardly ever in it."""
    before, size = [forms[at - 1].lower() for at in mentions], len(mentions)
    return (
        sum(map(listed("before_places").__contains__, before)) <= _PLACED * size
        and sum(map(listed("determiners").__contains__, before)) <= _DETERMINED * size
        and sum(_is_personal(forms, at) for at in mentions) >= max(_SIGNS, _SIGNS_SHARE * size)
    )


def _is_personal(forms: Sequence[str], at: int) -> bool:
    before, after = forms[at - 1] if at else "", [*forms[at + 1 : at + _REACH], ".", "."]
    if after[0] in ("'s", "’s"):
        return after[1] in listed("of_people")
    if before in listed("saying"):
        return forms[at - 2] in _CLOSING and after[0] == ","
    if before in ("“", "‘"):
        return after[0] in (",", "!")
    if before.lower() in listed("prepositions") or is_determined(forms, at):
        return False
    for word in after:
        if word in listed("personal"):
            return True
        if word in _CLAUSE_END or (word[0].isupper() and word != "I"):
            break
    return False
