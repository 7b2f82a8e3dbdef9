"""The capitals that ALL CAPS and lower-case chat hide, for models that were trained on prose."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from textmine.document import Document, Layer
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.rules import sentence_bounds

# A run of capitals is shouting from this many letters on. A shorter one may be acronyms.
_SHOUTED = 9


def restored(document: Document, usual: Callable[[str, str], str]) -> Layer:
    """The tokens that prose would spell otherwise, each with that `form`.

    `usual(form, previous)` is the spelling of a word in running text, after another.
    """
    tokens = document["tokens"]
    forms, rows = tokens["form"], []
    for first, stop in pairwise(sentence_bounds(document)):
        rest = " ".join(forms[first + 1 : stop]).replace(" I ", " ")
        shouted = rest.isupper() and not forms[first].istitle() and len(rest) > _SHOUTED
        if not (shouted or rest.islower()):
            continue
        previous = ""
        for at in range(first, stop):
            form = forms[at]
            new = usual(form, previous) if form.islower() or shouted else form
            previous = new
            if at == first and shouted:
                new = new[0].upper() + new[1:]
            if new != form:
                rows.append((at, at + 1, new))
    return over_tokens(tokens, rows, "form")


def cased(document: Document) -> Sequence[str]:
    """The tokens' forms, with the restored capitals."""
    tokens, capitals = document["tokens"], document["capitals"]
    if not len(capitals):
        return tokens["form"]
    forms = list(tokens["form"])
    for at, form in zip(np.searchsorted(tokens.start, capitals.start).tolist(), capitals["form"]):
        forms[at] = form
    return forms
