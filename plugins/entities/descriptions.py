"""Positions, such as "deputy finance minister", and definitions, such as "X is a ..."."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from textmine.api import Document, Span
from textmine.toolkit.arrays import Ints, ranges
from textmine.toolkit.batches import respaced
from textmine.toolkit.joined import Joined
from textmine.toolkit.rules import is_word, sentence_bounds

from .grammar import Grammar, tables

_LONGEST_POSITION, _LONGEST_CONCEPT, _LONGEST_DEFINITION = 9, 4, 30
_NOMINAL = ("NOUN", "PROPN", "ADJ")


def positions(documents: Joined, names: Sequence[Span], rules: Grammar) -> Iterator[Span]:
    """Those of the whole, outside its names."""
    document, tokens = documents.whole, documents.whole["tokens"]
    forms, lemmas = tokens["form"], document["morphology"]["lemma"]
    heads = np.flatnonzero(rules.positions(documents.layers["morphology"])).tolist()
    if not heads:
        return
    named = set(ranges(*_ranges(document, names)).tolist())
    bounds, free = sentence_bounds(document), 0
    inflects, parts = "ending" in tables(document.lang), document["morphology"]["pos"]
    for head in heads:
        if head < free or head in named or parts[head] == "VERB":
            continue
        sentence = bisect_right(bounds, head)
        least = max(free, bounds[sentence - 1], head - _LONGEST_POSITION)
        most = min(bounds[sentence], head + _LONGEST_POSITION)
        first, stop = head, head + 1
        while first > least and first - 1 not in named:
            joined = forms[first - 1] == "-" and first - 2 >= least
            if not rules.has("before_position", lemmas[first - 1 - joined]):
                break
            first -= 1 + joined
        for at in range(head + 1, most):
            if at in named:
                break
            modified = not inflects and rules.has("before_position", lemmas[head])
            if (
                modified
                and rules.has("before_position", lemmas[at])
                and not rules.is_position(lemmas[at])
            ):
                continue
            if rules.is_position(lemmas[at]) and (at == stop or forms[at - 1] == "-" or modified):
                if inflects and not rules.has("deputy", lemmas[head]):
                    break
                head, stop = head if inflects else at, at + 1
            elif rules.has("after_position", forms[at]):
                stop = at + 1
            elif not rules.has("inside_position", forms[at]):
                break
        bare = stop - first == 1 and rules.has("needs_more", lemmas[head])
        if bare and not (
            stop < most and (stop in named or rules.has("inside_position", forms[stop]))
        ):
            continue
        words = [form.lower() if not form.isupper() else form for form in forms[first:stop]]
        for at in range(first if inflects else head, head + 1):
            words[at - first] = lemmas[at] if forms[at].isupper() else lemmas[at].lower()
        free = stop
        yield _span(document, first, stop, "POSITION", respaced(tokens, first, words))


def definitions(documents: Joined, names: Sequence[Span]) -> Iterator[Span]:
    """What a sentence says its subject is. A subject that is no name is a CONCEPT."""
    document, data = documents.whole, tables(documents.lang).get("definition")
    if not data:
        return
    tokens, parts = document["tokens"], document["morphology"]["pos"]
    forms, copulas = tokens["form"], _copulas(document.lang)
    cues = documents.layers["tokens"].passing("form", copulas.__contains__)
    found = {
        at: said
        for at in np.flatnonzero(cues).tolist()
        for said in reversed(copulas[forms[at]])
        if list(forms[at : at + len(said)]) == said
    }
    if not found:
        return
    stops, bounds = dict(_ranges(document, names).T.tolist()), sentence_bounds(document)
    for sentence in dict.fromkeys(bisect_right(bounds, at) for at in found):
        first, end = bounds[sentence - 1 : sentence + 1]
        article = forms[first] if forms[first].lower() in data["articles"] else ""
        first += bool(article) and first not in stops
        stop = stops.get(first, first)
        while first not in stops and stop < min(end, first + _LONGEST_CONCEPT):
            if parts[stop] not in _NOMINAL or stop in stops:
                break
            stop += 1
        at = stop
        if at < end and forms[at] == "(" and ")" in forms[at:end]:
            at = forms.index(")", at) + 1
        said = found.get(at) if first < stop and at < end else None
        if not said:
            continue
        # "The result was a draw" defines nothing, so a common noun needs one of the sure wordings.
        concept = parts[stop - 1] != "ADJ" and " ".join(said) in data["sure"] and article != "The"
        if first not in stops and not concept:
            continue
        opening = last = at + len(said)
        while last < min(end, opening + _LONGEST_DEFINITION) and forms[last] not in data["ends"]:
            last += 1
        while last > opening and not (is_word(forms[last - 1]) or forms[last - 1] in '»"'):
            last -= 1
        noun = next((p for p in parts[opening:last] if p not in ("ADJ", "ADV", "PUNCT")), None)
        if noun in ("NOUN", "PROPN", "VERB") and "NOUN" in parts[opening:last][:6]:
            if first not in stops:
                words = [document["morphology"]["lemma"][first], *forms[first + 1 : stop]]
                words[0] = words[0] if stop - first == 1 else forms[first].lower()
                yield _span(document, first, stop, "CONCEPT", respaced(tokens, first, words))
            normal = respaced(tokens, opening, forms[opening:last])
            yield _span(document, opening, last, "DEFINITION", normal)


@cache
def _copulas(lang: str) -> dict[str, list[list[str]]]:
    """The words of each copula, by its first."""
    found = defaultdict(list)
    for words in map(str.split, tables(lang)["definition"]["copulas"]):
        found[words[0]].append(words)
    return dict(found)


def _ranges(document: Document, spans: Sequence[Span]) -> Ints:
    tokens = document["tokens"]
    firsts = np.searchsorted(tokens.start, [span.start for span in spans])
    stops = np.searchsorted(tokens.end, [span.end for span in spans], side="right")
    return np.stack([firsts, stops])


def _span(document: Document, first: int, stop: int, kind: str, normal: str) -> Span:
    tokens = document["tokens"]
    start, end = int(tokens.start[first]), int(tokens.end[stop - 1])
    return Span(start, end, type=kind, normal=normal, value=None)
