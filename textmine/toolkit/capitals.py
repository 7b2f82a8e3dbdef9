"""The capitals that ALL CAPS and lower-case chat hide, for models that were trained on prose."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.document import Document, Layer
from textmine.toolkit.arrays import Ints
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.joined import Joined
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
        for at, form in enumerate(forms[first:stop], first):
            previous = new = usual(form, previous) if shouted or form.islower() else form
            if shouted and at == first:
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


def of_cased(documents: Joined, function: Callable[[str], object], dtype: DTypeLike) -> Any:
    """An array of a lasting function of each of the `cased` forms of the whole."""
    tokens, capitals = documents.layers["tokens"], documents.layers["capitals"]
    found = tokens.recalled("form", function, dtype)
    restored = tokens.whole.start.searchsorted(capitals.whole.start)
    found[restored] = capitals.recalled("form", function, dtype)
    return found


def cased_codes(documents: Joined) -> tuple[list[str], Ints]:
    """The `cased` forms of the whole, as some forms and each token's place among them."""
    forms, codes = documents.layers["tokens"].coded("form")
    tokens, capitals = documents.whole["tokens"], documents.whole["capitals"]
    codes = codes.copy()
    codes[np.searchsorted(tokens.start, capitals.start)] = len(forms) + np.arange(len(capitals))
    return [*forms, *capitals["form"]], codes
