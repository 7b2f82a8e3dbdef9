"""Russian noun groups: a noun with the adjectives before it and the genitives after it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product, starmap
from pathlib import Path
from typing import Any

from textmine.api import Document, Layer, word_list
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

from .dictionary import Tag
from .morphology import analyse, parses
from .normal_forms import agreeing, tags_agree

_LONGEST = 6
_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


def noun_groups(document: Document) -> Layer:
    """Each whole group of two words or more, and the two-word parts of the longer ones.

    In "рост мировых цен" the genitive is a whole group too: "мировая цена".
    """
    tokens, morphology = document["tokens"], document["morphology"]
    forms, tags, parts = tokens["form"], morphology["tag"], morphology["pos"]
    opening = {first for first, _ in document["sentences"].covering(tokens)}
    groups = []
    # Read from the right, so that each noun knows where the genitives after it stop.
    following, reach = (-1, -1), 0
    for first, head in reversed(list(_cores(forms, tags, parts, opening))):
        adjacent = following[0] == head + 1 and head + 1 not in opening
        if parts[head] == "PROPN":
            goes_on = adjacent and parts[head + 1] == "PROPN"
        else:
            goes_on = adjacent and "Case=Gen" in tags[following[1]]
        stop = reach = reach if goes_on else head + 1
        following = first, head
        if parts[head] != "NOUN" or stop - first < 2 or len(forms[head]) < 2:
            continue
        tail = [
            _as_written(forms[i], parts[i]) for i in range(head + 1, min(stop, head + _LONGEST))
        ]
        words = _nominative(tuple(forms[first:head]), forms[head], tags[head])
        if not words:
            continue
        found = {}
        if tail and parts[head + 1] == "NOUN":
            found[head, head + 2] = (f"{words[-1]} {tail[0]}", "part")
        if first < head:
            found[head - 1, head + 1] = (" ".join(words[-2:]), "part")
            found[first, head + 1] = (" ".join(words), "whole")
        if tail and stop - first <= _LONGEST:
            found[first, stop] = (" ".join([*words, *tail]), "whole")
        groups += [(*span, *values) for span, values in found.items()]
    groups.sort(key=lambda group: (group[0], -group[1]))
    return over_tokens(tokens, groups, "normal", "extent")


def _cores(
    forms: Sequence[str], tags: Sequence[str], parts: Sequence[str], opening: set[int]
) -> Iterator[tuple[int, int]]:
    """The first token and the noun of each noun with its agreeing adjectives."""
    for head in [place for place, pos in enumerate(parts) if pos in ("NOUN", "PROPN")]:
        first = head
        while (
            first
            and first not in opening
            and head - first < _LONGEST - 1
            and parts[first - 1] in ("ADJ", "VERB")
            and _describes(forms[first - 1], tags[first - 1], forms[head], tags[head])
        ):
            first -= 1
        yield first, head


def _as_written(form: str, pos: str) -> str:
    return form if pos == "PROPN" or form[1:] != form[1:].lower() else form.lower()


def _describes(word: str, tag: str, noun: str, noun_tag: str) -> bool:
    modifier = _as_modifier((word, tag))
    return bool(modifier) and _any_agree(modifier, _as_head((noun, noun_tag)))


@memoize
def _as_modifier(tagged: tuple[str, str]) -> tuple[Tag, ...]:
    """The tags of all the word's readings, if here it can describe a noun."""
    word = analyse(tagged)
    if word.parse is None or word.parse.tag.POS not in ("ADJF", "PRTF"):
        return ()
    stopped = fold(word.lemma) in word_list(_STOP_WORDS)
    return () if stopped else tuple([parse.tag for parse in parses(tagged[0].lower())])


@memoize
def _as_head(tagged: tuple[str, str]) -> tuple[Tag, ...]:
    """The tags of the readings that have the lemma which the word has here."""
    chosen = analyse(tagged).parse
    readings = parses(tagged[0].lower()) if chosen else ()
    return tuple([parse.tag for parse in readings if parse.normal_form == chosen.normal_form])


@lru_cache(100_000)
def _any_agree(adjectives: tuple[Tag, ...], nouns: tuple[Tag, ...]) -> bool:
    return any(starmap(tags_agree, product(adjectives, nouns)))


@lru_cache(200_000)
def _nominative(adjectives: tuple[str, ...], noun: str, tag: str) -> tuple[str, ...]:
    head = analyse((noun, tag))
    if head.parse is None:
        return ()
    if adjectives and not _dictionary_form(head.lemma):
        return ()
    lemma = noun if noun.isupper() and noun.lower() == head.lemma else head.lemma
    return (*(_agreed(word.lower(), head.lemma) for word in adjectives), lemma)


@lru_cache(100_000)
def _dictionary_form(lemma: str) -> Any:
    return next((p for p in parses(lemma) if p.tag.POS == "NOUN" and p.tag.case == "nomn"), None)


@lru_cache(100_000)
def _agreed(adjective: str, lemma: str) -> str:
    return agreeing(adjective, _dictionary_form(lemma))
