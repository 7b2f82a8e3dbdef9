"""The normal form of each English name, and the parts of a person's."""

from collections.abc import Sequence

from textmine.api import Document, Layer
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.capitals import cased
from textmine.toolkit.joined import BETWEEN
from textmine.toolkit.memo import memoize
from textmine.toolkit.people import given_name, name_parts
from textmine.toolkit.rules import Run

from .words import is_common, listed

_SEXES = ("male", "female")


def _normal(tokens: Layer, forms: Sequence[str], run: Run) -> str:
    """The name as prose would spell it, with no "@" or "#"."""
    first, stop, kind = run
    written = respaced(tokens, first, tokens["form"][first:stop])
    name = written.lstrip("@# ")
    handle = written[0] == "@" and kind == "PERSON"
    if handle or not (name.islower() or name.isupper()):
        return name
    if kind != "PERSON" and len(name) < 4 and (name.isupper() or not is_common(name)):
        return name.upper()
    words = []
    for at in range(first, stop):
        word = forms[at]
        small = word.lower() in listed("joining") and at > first
        if small or word.lower() == "'s":
            word = word.lower()
        elif word.lstrip("@#").islower() or (kind == "PERSON" and len(word) > 2):
            word = word.title()
        words.append(word)
    return respaced(tokens, first, words).lstrip("@# ")


@memoize
def _sex_of(title: str) -> str | None:
    return next((sex for sex in _SEXES if title.lower() in listed(f"{sex}_titles")), None)


def mentions(document: Document) -> Layer:
    tokens, names, forms = document["tokens"], document["names"], cased(document)
    rows = []
    for (first, stop), kind in zip(names.covering(tokens), names["type"]):
        normal, value, sex = _normal(tokens, forms, (first, stop, kind)), None, None
        if kind == "PERSON":
            at = first - 1 - (first > 1 and forms[first - 1] == ".")
            title = forms[at].rstrip(".").title() if first else ""
            sex = _sex_of(title)
            if sex and BETWEEN in document.text[tokens.end[at] : tokens.start[first]]:
                sex = None
            value = name_parts(normal, is_first=bool(given_name(normal)) and not sex)
            value |= {"title": title} if sex else {}
            sex = sex or getattr(given_name(value.get("first", "")), "gender", None)
        rows.append((first, stop, kind, normal, value, sex))
    return over_tokens(tokens, rows, "type", "normal", "value", "gender")
