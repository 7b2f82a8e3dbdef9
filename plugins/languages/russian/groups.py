"""Russian noun groups: a noun with the adjectives before it and the genitives after it."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product, starmap
from pathlib import Path

import numpy as np

from textmine.api import Layer, word_list
from textmine.toolkit.arrays import Ints
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.joined import Joined, taken
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

from .dictionary import Tag
from .morphology import analyse, parses, sure_lemma, unambiguous
from .normal_forms import agreeing, concord, tags_agree

_LONGEST = 6
_classes: list[tuple[Tag, ...]] = []


def noun_groups(documents: Joined) -> Layer:
    """Each whole group of two words or more, and the two-word parts of the longer ones.

    In "рост мировых цен" the genitive is a whole group too: "мировая цена".
    """
    tokens, morphology = documents.whole["tokens"], documents.whole["morphology"]
    forms, tags, parts = tokens["form"], morphology["tag"], morphology["pos"]
    groups, (firsts, heads, stops) = [], _extents(documents)
    sure = documents.layers["tokens"].recalled("form", sure_lemma, object)[heads]
    for first, head, stop, usual in zip(firsts, heads, stops, sure.tolist()):
        noun = forms[head]
        usual = len(noun) > 1 and (usual or _lemma(noun, tags[head]))
        words = usual and _nominative(forms[first:head], noun, usual)
        if not words:
            continue
        tail = [
            _as_written(forms[i], parts[i]) for i in range(head + 1, min(stop, head + _LONGEST))
        ]
        whole = bool(tail) and stop - first <= _LONGEST
        if whole:
            groups.append((first, stop, " ".join([*words, *tail]), "whole"))
        if first < head:
            groups.append((first, head + 1, " ".join(words), "whole"))
        if first < head - 1:
            groups.append((head - 1, head + 1, " ".join(words[-2:]), "part"))
        if tail and parts[head + 1] == "NOUN" and (first < head or stop > head + 2):
            groups.append((head, head + 2, f"{words[-1]} {tail[0]}", "part"))
    return over_tokens(tokens, groups, "normal", "extent")


def _extents(documents: Joined) -> list[list[int]]:
    """The first tokens, the common nouns and the stop tokens of the groups."""
    morphology, forms = documents.layers["morphology"], documents.whole["tokens"]["form"]
    common, proper = (morphology.passing("pos", pos.__eq__) for pos in ("NOUN", "PROPN"))
    heads, tags = np.flatnonzero(common | proper), morphology.whole["tag"]
    follows = np.ones(len(forms), bool)
    follows[documents.opening] = False
    described = follows & np.roll(morphology.passing("pos", ("ADJ", "VERB").__contains__), 1)
    firsts, rows = heads.copy(), np.arange(len(heads))
    sure = documents.layers["tokens"].recalled("form", _sure_class, np.int32)

    def classes(places: Ints, read: Callable[[tuple[str, str]], int]) -> Ints:
        found = sure[places]
        rest = places[found < 0]
        found[found < 0] = [*map(read, zip(taken(forms, rest), taken(tags, rest)))]
        return found

    for _ in range(_LONGEST - 1):
        rows = rows[described[firsts[rows]]]
        own, theirs = classes(firsts[rows] - 1, _as_modifier), classes(heads[rows], _as_head)
        rows = rows[np.fromiter(map(_any_agree, zip(own.tolist(), theirs.tolist())), bool)]
        firsts[rows] -= 1
    # A name goes on with a name, and a common noun with a genitive.
    genitive = morphology.passing("tag", lambda tag: "Case=Gen" in tag)[heads[1:]]
    goes_on = (firsts[1:] == heads[:-1] + 1) & follows[firsts[1:]]
    goes_on &= np.where(proper[heads[:-1]], proper[firsts[1:]], genitive)
    last = np.flatnonzero(np.append(~goes_on, True))
    stops = heads[last[last.searchsorted(np.arange(len(heads)))]] + 1
    kept = common[heads] & (stops - firsts > 1)
    return [column[kept].tolist() for column in (firsts, heads, stops)]


def _as_written(form: str, pos: str) -> str:
    return form if pos == "PROPN" or form[1:] != form[1:].lower() else form.lower()


@cache
def _class(tags: tuple[Tag, ...]) -> int:
    """The number of the words whose readings have these tags, and so agree alike."""
    _classes.append(tags)
    return len(_classes) - 1


def _sure_class(form: str) -> int:
    """That of a form whose tag makes no difference, or else -1."""
    sure = unambiguous(form) if form.islower() else None
    return _class(sure[1]) if sure and fold(sure[0].normal_form) not in _stop_words() else -1


@memoize
def _as_modifier(tagged: tuple[str, str]) -> int:
    """The class of all the word's readings, if here it can describe a noun."""
    word = analyse(tagged)
    if word.parse is None or word.parse.tag.POS not in ("ADJF", "PRTF"):
        return _class(())
    if fold(word.lemma) in _stop_words():
        return _class(())
    sure = unambiguous(tagged[0].lower())
    return _class(sure[1] if sure else tuple([parse.tag for parse in parses(tagged[0].lower())]))


@cache
def _stop_words() -> frozenset[str]:
    return word_list(Path(__file__).with_name("stop_words.txt"))


@memoize
def _as_head(tagged: tuple[str, str]) -> int:
    """The class of the readings that have the lemma which the word has here."""
    chosen = analyse(tagged).parse
    if chosen and (sure := unambiguous(tagged[0].lower())):
        return _class(sure[1])
    readings = parses(tagged[0].lower()) if chosen else ()
    return _class(tuple([each.tag for each in readings if each.normal_form == chosen.normal_form]))


@memoize
def _any_agree(classes: tuple[int, int]) -> bool:
    return any(starmap(tags_agree, product(*map(_classes.__getitem__, classes))))


def _lemma(form: str, tag: str) -> str | None:
    """That of a word which the dictionary has a reading for."""
    word = analyse((form, tag))
    return word.parse and word.lemma


def _nominative(adjectives: Sequence[str], noun: str, usual: str) -> list[str]:
    lemma = noun if noun.isupper() and noun.lower() == usual else usual
    if not adjectives:
        return [lemma]
    if not (wanted := _concord(usual)):
        return []
    return [*[agreeing((word.lower(), wanted)) for word in adjectives], lemma]


@memoize
def _concord(lemma: str) -> frozenset[str] | None:
    """What the adjectives of a noun's dictionary form take from it."""
    sure = unambiguous(lemma)
    tags = sure[1] if sure and "Fixd" not in sure[0].tag else [parse.tag for parse in parses(lemma)]
    return next((concord(tag) for tag in tags if tag.POS == "NOUN" and tag.case == "nomn"), None)
