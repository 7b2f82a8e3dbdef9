"""English noun groups: a noun with the adjectives, participles and nouns before it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from textmine.api import Document, Layer, word_list
from textmine.toolkit.batches import over_tokens, respaced

_HEADS = {"NOUN", "PROPN"}
_MODIFIERS = {"ADJ", *_HEADS}
# After one of these a participle describes a noun: "a distributed system", but "has built roads".
_BEFORE_PARTICIPLE = {"VBN": {"DT", "IN", "JJ", "PRP$", "POS"}, "VBG": {"DT", "JJ", "PRP$", "POS"}}
_MOST_WORDS = 5
_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


def noun_groups(document: Document) -> Layer:
    """Each whole group of two words or more, and the two-word parts of the longer ones."""
    tokens, morphology = document["tokens"], document["morphology"]
    forms, lemmas, parts = tokens["form"], morphology["lemma"], morphology["pos"]
    opening = {first for first, _ in document["sentences"].covering(tokens)}
    # A headline is not always a sentence of its own.
    lines = [match.end() for match in re.finditer(r"\n[ \t]*(?=[A-Z])", document.text)]
    opening.update(tokens.start.searchsorted(lines).tolist())
    whole = set(_whole(tokens, morphology, opening))
    pairs = {
        (first, first + 2)
        for first, (modifier, head) in enumerate(pairwise(parts))
        if head in _HEADS and modifier in _MODIFIERS and first + 1 not in opening
    }
    groups = []
    for first, stop in sorted(whole | pairs, key=lambda group: (group[0], -group[1])):
        named = parts[stop - 1] == "PROPN" and forms[stop - 1][0].isupper()
        # A modifier keeps its form: "sales tax", "higher education".
        words = [
            forms[i]
            if named or parts[i] == "PROPN" or not lemmas[i].islower()
            else forms[i].lower()
            for i in range(first, stop - 1)
        ]
        words.append(lemmas[stop - 1])
        normal = " ".join(words) if len(words) == 2 else respaced(tokens, first, words)
        groups.append((first, stop, normal, "whole" if (first, stop) in whole else "part"))
    return over_tokens(tokens, groups, "normal", "extent")


def _whole(tokens: Layer, morphology: Layer, opening: set[int]) -> Iterator[tuple[int, int]]:
    forms, lemmas, parts, tags = tokens["form"], *(morphology[c] for c in ("lemma", "pos", "tag"))
    stop_words = word_list(_STOP_WORDS)
    touching = (tokens.start[1:] == tokens.end[:-1]).tolist()
    hyphens = {
        place
        for place in range(1, len(forms) - 1)
        if forms[place] == "-" and touching[place - 1] and touching[place]
        if forms[place - 1][-1].isalnum() and forms[place + 1][0].isalnum()
    }

    def is_word(place: int) -> bool:
        form = forms[place]
        plain = form[0].isalnum() and (form[-1].isalnum() or form[0].isupper())
        return plain and lemmas[place].lower() not in stop_words

    def modifies(place: int) -> bool:
        if place - 1 in hyphens or "-" in forms[place][1:-1]:
            return not forms[place].isdigit()
        if before := _BEFORE_PARTICIPLE.get(tags[place]):
            return is_word(place) and (place in opening or tags[place - 1] in before)
        # A plural ends its group where an adjective follows: "gave users new tools".
        closed = tags[place] == "NNS" and parts[place + 1] not in _HEADS
        return parts[place] in _MODIFIERS and is_word(place) and not closed

    first = len(parts)
    for head in reversed([place for place, pos in enumerate(parts) if pos in _HEADS]):
        if head < first and head + 1 not in hyphens and is_word(head):
            first = head
            while first and first not in opening:
                if first - 1 in hyphens:
                    first -= 2
                elif modifies(first - 1):
                    first -= 1
                else:
                    break
            if 0 < head - first < _MOST_WORDS + 2 * len(hyphens.intersection(range(first, head))):
                yield first, head + 1
