"""Russian names and noun groups in the nominative."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from textmine.toolkit.memo import memoize

from .dictionary import Tag
from .morphology import agreement, analyse, choices, grammemes, parses, recased, times_used

_MODIFIERS = ("ADJF", "PRTF")


@lru_cache(100_000)
def normal_words(kind: str, forms: tuple[str, ...], tags: tuple[str, ...]) -> Sequence[str]:
    """The tokens of an organisation's or a place's name in its normal form."""
    return nominative(forms, tags, "Geox" if kind == "PLACE" else "Orgn")


def nominative(forms: Sequence[str], tags: Sequence[str], mark: str) -> list[str]:
    """Inflect the first noun and the adjectives before it. What depends on the noun stays."""
    if len(forms) == 2 and (single := _single(forms[0], forms[1])):
        forms = [forms[0], single]
    head = head_of(forms)
    noun = _reading(forms[head], tags[head], mark, [form.lower() for form in forms[:head]])
    if noun is None or (noun.tag.case == "nomn" and "Fixd" not in noun.tag):
        return list(forms)
    words = [spelt(agreeing((form.lower(), concord(noun.tag))), form) for form in forms[:head]]
    return [*words, spelt(_head(noun, forms[head]), forms[head]), *forms[head + 1 :]]


def _single(adjective: str, noun: str) -> str | None:
    """The noun of "в Тверской и Калининградской областях", as the last name would have it."""
    if _modifies(adjective, noun) or not noun.islower():
        return None
    plural = (parse for parse in parses(noun) if parse.tag.number == "plur")
    singular = (form.word for parse in plural if (form := parse.inflect({"sing"})))
    return next((word for word in singular if _modifies(adjective, word)), None)


def head_of(forms: Sequence[str]) -> int:
    """The place of the first word that is no adjective of the next."""
    head = 0
    while head + 1 < len(forms) and _modifies(forms[head], forms[head + 1]):
        head += 1
    return head


@cache
def concord(noun: Tag) -> frozenset[str]:
    """The grammemes of an adjective in the nominative that agrees with a noun."""
    own = {"plur"} if noun.number == "plur" else {"sing", noun.gender or "masc"}
    return frozenset({"nomn", *own})


@memoize
def agreeing(asked: tuple[str, frozenset[str]]) -> str:
    """An adjective's form that has these grammemes."""
    word, wanted = asked
    for parse in choices(word):
        if parse.tag.POS in _MODIFIERS and (form := parse.inflect(wanted)):
            return form.word
    return word


def agree(adjective: Any, noun: Any) -> bool:
    return tags_agree(adjective.tag, noun.tag)


@lru_cache(100_000)
def tags_agree(a: Tag, n: Tag) -> bool:
    same_gender = a.number == "plur" or a.gender == n.gender or n.gender is None
    same_case = str(a.case) == str(n.case).replace("loc2", "loct").replace("gen2", "gent")
    return a.POS in _MODIFIERS and a.number == n.number and same_case and same_gender


@lru_cache(100_000)
def _modifies(form: str, following: str) -> bool:
    return any(
        agree(adjective, other)
        for adjective in parses(form.lower())
        for other in parses(following.lower())
        if other.tag.POS in ("NOUN", *_MODIFIERS)
    )


def _reading(form: str, tag: str, mark: str, adjectives: Sequence[str]) -> Any:
    if analyse((form, tag)).parse is None:
        return None

    def merit(parse: Any) -> float:
        agreed = sum(any(agree(a, parse) for a in parses(word)) for word in adjectives)
        singular = 0.5 * (parse.tag.number == "sing")
        return (
            5 * agreed
            + 2 * (mark in parse.tag)
            + agreement(parse.tag, tag)
            + singular
            + parse.score
        )

    readings = [parse for parse in parses(form.lower()) if parse.tag.case]
    chosen = max(readings, key=merit, default=None)
    # A guess at an unknown word is not worth more than the tagger's word that nothing is to do.
    unsure = chosen and not chosen.is_known and "nomn" in grammemes(tag)
    return None if unsure else chosen


def _head(noun: Any, form: str) -> str:
    first, *rest = form.lower().split("-")
    if len(rest) > 1 and rest[0] == "на":  # Комсомольске-на-Амуре
        return "-".join([*nominative([first], ["PROPN"], "Geox"), *rest])
    if len(rest) == 1 and not noun.is_known and _modifies(rest[0], first):  # Каменске-Уральском
        return "-".join(reversed(nominative([rest[0], first], ["ADJ", "PROPN"], "Geox")))
    inflected = noun.inflect({"nomn"})
    word = form.lower()
    guess = inflected.word if inflected else word
    if noun.is_known or times_used(guess):
        return guess
    # Nobody writes "Эр-Рияды", so the guess is wrong if the news has another form to offer.
    stem = re.sub("(?<=[^аеиоуыэюя])(?:[ауе]|ом)$", "", word)
    declines = word.endswith(("ой", "ей", "ом", "ах", "ях", "ым", "го", "е", "у", "ы", "и"))
    return stem if times_used(stem) and (stem != word or not declines) else guess


def spelt(word: str, form: str) -> str:
    """A word with the capitals of another form of it, and with ё only if that has it."""
    return recased(word if "ё" in form.lower() else word.replace("ё", "е"), form)
