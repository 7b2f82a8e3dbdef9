"""Russian lemmas: of the dictionary's readings of a word, the one that fits its tag."""

import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from textmine.api import language_data
from textmine.toolkit.memo import memoize, shared

from .dictionary import Parse, Tag, look_up, only_word
from .model import tag_network, vocabulary

_RUSSIAN = re.compile(r"(?:[a-z\d]+-)?[а-яё]+(?:-[а-яё]+)*")
_LONGEST_WORD = 50
# A capital does not make a name of a word that is this common, unless the dictionary agrees.
_EVERYDAY = 5000


class Word(NamedTuple):
    lemma: str
    pos: str
    # The dictionary's reading, for a word that has one.
    parse: Any = None
    # Whether the dictionary has it as a form of several words.
    is_doubtful: bool = False


@cache
def _data() -> dict[str, Any]:
    return language_data(Path(__file__).with_suffix(".toml"))


@memoize
def parses(word: str) -> tuple[Any, ...]:
    """The readings of a lower-case Russian word. Anything else has none."""
    return tuple([parse for parse in look_up(word) if parse.tag.POS]) if _is_russian(word) else ()


@memoize
def unambiguous(word: str) -> tuple[Parse, tuple[Tag, ...]] | None:
    """One reading and all the tags of a word whose `parses` differ only in inflection."""
    return only_word(word) if _is_russian(word) else None


def choices(word: str) -> tuple[Any, ...]:
    """The `parses`, or just one of them where they differ only in inflection."""
    return sure[:1] if (sure := unambiguous(word)) else parses(word)


def _is_russian(word: str) -> bool:
    return len(word) <= _LONGEST_WORD and _RUSSIAN.fullmatch(word) is not None


def guesses(word: str) -> list[str]:
    """The word's possible lemmas, the likeliest first."""
    return list(dict.fromkeys(map(lemma_of, choices(word))))


def lemma_of(parse: Any) -> str:
    """The dictionary form as people write it."""
    lemma = parse.normal_form
    if lemma.endswith("ие") and parse.word[len(lemma) - 2 : len(lemma) - 1] == "ь":
        return lemma[:-2] + "ье"  # The dictionary files "счастья" under "счастие".
    return _data()["lemmas"].get(lemma, lemma)


def shortlist(form: str) -> int:
    """The tags that the tagger chooses among, as it numbers such lists."""
    if form in _certain():
        return tag_network().shortlist(_certain()[form])
    if not form.islower():
        return 0
    if sure := unambiguous(form):
        return _shortlist(sure[0].tag)
    readings = parses(form)
    lists = {_shortlist(parse.tag) if parse.is_known else 0 for parse in readings}
    return lists.pop() if len(lists) == 1 else 0


@cache
def _certain() -> dict[str, str]:
    return {word: tag for tag, words in _data()["certain"].items() for word in words.split()}


@cache
def _shortlist(tag: Tag) -> int:
    parts = _data()["shortlists"].get(tag.POS)
    plain = parts and tag.grammemes.isdisjoint({"Apro", "Anum", "Abbr"})
    return tag_network().shortlist(parts) if plain else 0


def sure_lemma(form: str) -> str | None:
    """That of a form whose tag, being of a `shortlist`, can change nothing of its reading."""
    sure = unambiguous(form) if form.islower() else None
    return shared(_usual_lemma(sure[0])) if sure and _shortlist(sure[0].tag) else None


@memoize
def part_of(tag: str) -> str:
    return shared(tag.partition("|")[0])


@cache
def grammemes(tag: str) -> frozenset[str]:
    """The features of one of natasha's tags, in pymorphy3's names."""
    names = _data()["features"]
    return frozenset(names[feature] for feature in tag.split("|") if feature in names)


@cache
def agreement(dictionary_tag: Tag, tag: str) -> float:
    """How well a dictionary reading fits the tagger's opinion."""
    has, proper, odd = _marks(dictionary_tag)
    fit = 3.0 * (dictionary_tag.POS in _data()["parts"].get(tag.partition("|")[0], ""))
    fit += 1.5 * proper if tag.startswith("PROPN") else -2.0 * proper
    return fit + len(grammemes(tag) & has) - 2.0 * odd


@cache
def _marks(tag: Tag) -> tuple[set[str], bool, bool]:
    """The grammemes as the tagger knows them, and whether they mark a name, or an odd form."""
    has = {_data()["same"].get(grammeme, grammeme) for grammeme in tag.grammemes}
    return has, tag.is_proper, bool(has & {"Abbr", "Arch", "Erro", "Dist", "Init"})


@memoize
def analyse(tagged: tuple[str, str]) -> Word:
    """The reading of a form that has a tag."""
    form, tag = tagged
    word, pos = form.lower(), part_of(tag)
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return Word(
            word, "NUM" if any(map(str.isdigit, word)) else "SYM" if pos == "SYM" else "PUNCT"
        )
    readings = choices(word)
    if not readings:
        return Word(
            form if form[0].isupper() else word, pos if pos in ("NOUN", "PROPN", "ADJ") else "X"
        )
    parse, doubtful = readings[0], False
    if len(readings) > 1:
        scores = merits(form, tag)
        parse = readings[scores.index(max(scores))]
        doubtful = len({each.normal_form for each in readings if each.is_known}) > 1
    if parse.tag.POS not in _data()["parts"].get(pos, "") and (parse.is_known or pos == "PUNCT"):
        pos = _data()["universal"][str(parse.tag.POS)]
    lemma = _usual_lemma(parse) if parse.is_known else _guessed_lemma(parse, form, pos)
    if pos == "PROPN" and parse.is_known and _is_plain(word) and times_used(lemma) > _EVERYDAY:
        pos = _data()["universal"][str(parse.tag.POS)]
    if form.isupper() and len(form) < 6 and not (parse.is_known and "Abbr" not in parse.tag):
        return Word(form, pos)
    if form.islower() and pos == "PROPN":
        pos = "NOUN"
    return Word(shared(recased(lemma, form) if pos == "PROPN" else lemma), pos, parse, doubtful)


def merits(form: str, tag: str) -> list[float]:
    """How likely each of the `parses` of a form is, with this tag and out of context."""
    word = form.lower()
    priors = _priors(word, form.islower())
    return [agreement(each.tag, tag) + prior for each, prior in zip(parses(word), priors)]


@memoize
def times_used(word: str) -> int:
    """How often a word occurs in the news, with ё or without."""
    count = vocabulary().times_used
    return count(word) + ("ё" in word and count(word.replace("ё", "е")))


def _is_plain(word: str) -> bool:
    return not any(parse.tag.is_proper for parse in choices(word))


@lru_cache(100_000)
def _priors(word: str, lower: bool) -> list[float]:
    return [_prior(parse, lower) for parse in parses(word)]


def _prior(parse: Any, lower: bool) -> float:
    """The dictionary rates "основный" with "основной", so the lemma's own frequency counts too."""
    misplaced = lower and parse.tag.is_proper
    used = math.log(times_used(lemma_of(parse)) + 30)
    return 0.5 * math.log(parse.score + 1e-4) + 0.15 * used - 2 * misplaced


def _usual_lemma(parse: Any) -> str:
    """ "Лучший" is a word of its own, and "млн" is not."""
    if parse.word in _data()["forms"]:
        return _data()["forms"][parse.word]
    if parse.tag.POS == "ADJF" and "Supr" in parse.tag:
        return parse.word[: parse.word.rfind("ш") + 1] + "ий"
    return lemma_of(parse)


def _guessed_lemma(parse: Any, form: str, pos: str) -> str:
    """For a word that the dictionary lacks, its guess, unless the news knows a likelier one."""
    word, guess = parse.word, lemma_of(parse)
    if word in _data()["forms"]:
        return _data()["forms"][word]
    if form[0].isupper() and pos != "ADJ":
        return word[:-2] + "ая" if guess.endswith("скай") else guess
    for endings, new in _data()["endings"].get("NOUN" if pos == "X" else pos, ()):
        stem = re.sub(f"(?<=...)({endings})$", "", word)
        if stem != word and (pos != "NOUN" or times_used(stem + new) > times_used(guess)):
            return stem + new
    return guess


def recased(word: str, like: str) -> str:
    """A lower-case word with the capitals of another form of it."""
    if like.isupper() and len(like) > 1:
        return word.upper()
    if (len(like) == 1 or like[1:].islower()) and "-" not in word:
        return word[:1].upper() + word[1:] if like[0].isupper() else word
    if "-" in word and word.count("-") == like.count("-"):
        return "-".join(map(recased, word.split("-"), like.split("-")))
    return "".join(
        new.upper() if old.isupper() else new for new, old in zip(word, like.ljust(len(word)))
    )
