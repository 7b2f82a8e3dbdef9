"""English noun groups: a noun with the adjective or noun before it."""

from itertools import pairwise

from textmine.api import Document, Layer
from textmine.text.batches import over_tokens

_HEADS = {"NOUN", "PROPN"}
_MODIFIERS = {"ADJ", *_HEADS}


def noun_groups(document: Document) -> Layer:
    tokens, morphology = document["tokens"], document["morphology"]
    forms, lemmas, parts = tokens["form"], morphology["lemma"], morphology["pos"]
    opening = {first for first, _ in document["sentences"].covering(tokens)}
    groups = []
    for first, (modifier, head) in enumerate(pairwise(parts)):
        if head in _HEADS and modifier in _MODIFIERS and first + 1 not in opening:
            # The modifier keeps its form: "sales tax", "higher education".
            proper = modifier == "PROPN" or not lemmas[first].islower()
            word = forms[first] if proper else forms[first].lower()
            groups.append((first, first + 2, f"{word} {lemmas[first + 1]}"))
    return over_tokens(tokens, groups, "normal")
