"""English noun groups: a noun with the adjectives, participles and nouns before it."""

import re
from pathlib import Path

import numpy as np

from textmine.api import Layer, word_list
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.joined import Joined
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import sentence_bounds

_HEADS = {"NOUN", "PROPN"}
_MODIFIERS = {"ADJ", *_HEADS}
# After one of these a participle describes a noun: "a distributed system", but "has built roads".
_BEFORE_PARTICIPLE = {"VBN": {"DT", "IN", "JJ", "PRP$", "POS"}, "VBG": {"DT", "JJ", "PRP$", "POS"}}
_MOST_WORDS = 5
_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


def noun_groups(documents: Joined) -> Layer:
    """Each whole group of two words or more, and the two-word parts of the longer ones."""
    whole, passing = documents.whole, documents.layers["morphology"].passing
    tokens, morphology = whole["tokens"], whole["morphology"]
    if not tokens:
        return Layer()
    forms, lemmas, parts = tokens["form"], morphology["lemma"], morphology["pos"]
    # A headline is not always a sentence of its own.
    lines = [match.end() for match in re.finditer(r"\n[ \t]*(?=[A-Z])", whole.text)]
    opening = np.zeros(len(tokens) + 1, bool)
    opening[sentence_bounds(whole)] = opening[tokens.start.searchsorted(lines)] = True
    opening, touches = opening[:-1], np.append(False, tokens.start[1:] == tokens.end[:-1])
    heads, modifiers = (passing("pos", some.__contains__) for some in (_HEADS, _MODIFIERS))
    extents = {
        (at - 1, at): "part"
        for at in np.flatnonzero(heads & np.roll(modifiers, 1) & ~opening).tolist()
    }
    firsts, lasts = _whole(documents, heads, modifiers, opening, touches)
    extents |= dict.fromkeys(zip(firsts.tolist(), lasts.tolist()), "whole")
    spans = np.array(list(extents), int).reshape(-1, 2)
    firsts, lasts = spans[np.lexsort((-spans[:, 1], spans[:, 0]))].T
    normals, gaps, groups = [], (~touches).tolist(), list(zip(firsts.tolist(), lasts.tolist()))
    for first, last in groups:
        normal, named = "", parts[last] == "PROPN" and forms[last][0].isupper()
        for at in range(first, last):
            # A modifier keeps its form: "sales tax", "higher education".
            kept = named or parts[at] == "PROPN" or not lemmas[at].islower()
            normal += forms[at] if kept else forms[at].lower()
            normal += " " * (gaps[at + 1] or last - first == 1)
        normals.append(normal + lemmas[last])
    extent = list(map(extents.get, groups))
    return Layer(tokens.start[firsts], tokens.end[lasts], normal=normals, extent=extent)


def _whole(
    documents: Joined, heads: Mask, modifiers: Mask, opening: Mask, touches: Mask
) -> tuple[Ints, Ints]:
    """The first and last tokens of the whole groups. A token `touches` the one before it."""
    tokens, morphology = documents.layers["tokens"], documents.layers["morphology"]
    stop_words, tagged = word_list(_STOP_WORDS), morphology.passing
    forms, codes = tokens.coded("form")
    spellings = np.frombuffer(b"".join(map(_spelling, forms)), bool).reshape(len(forms), -1)
    plain, opens, closes, dashes, compounds, numbers = spellings.T.take(codes, axis=1)
    words = plain & ~tagged("lemma", lambda lemma: lemma.lower() in stop_words)
    hyphens = dashes & touches & np.roll(touches & opens, -1) & np.roll(closes, 1)

    # A plural ends its group where an adjective follows: "gave users new tools".
    modifies = modifiers & words & ~(tagged("tag", "NNS".__eq__) & ~np.roll(heads, -1))
    for tag, before in _BEFORE_PARTICIPLE.items():
        led = opening | np.roll(tagged("tag", before.__contains__), 1)
        modifies = np.where(tagged("tag", tag.__eq__), words & led, modifies)
    modifies = np.where(np.roll(hyphens, 1) | compounds, ~numbers, modifies)

    goes_on = hyphens | (np.roll(hyphens | modifies, 1) & ~opening)
    starts = np.maximum.accumulate(np.where(goes_on, 0, np.arange(len(goes_on))))
    lasts = np.flatnonzero(heads & words & ~np.roll(hyphens, -1))
    lasts = lasts[np.diff(starts[lasts], append=-1) != 0]
    firsts, passed = starts[lasts], np.cumsum(hyphens)
    fits = (firsts < lasts) & (lasts - firsts < _MOST_WORDS + 2 * (passed[lasts] - passed[firsts]))
    return firsts[fits], lasts[fits]


@memoize
def _spelling(form: str) -> bytes:
    opens, closes = form[0].isalnum(), form[-1].isalnum()
    plain = opens and (closes or form[0].isupper())
    return bytes([plain, opens, closes, form == "-", "-" in form[1:-1], form.isdigit()])
