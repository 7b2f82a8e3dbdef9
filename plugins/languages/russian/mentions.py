"""Each Russian name in the nominative, and a person's with its parts."""

from collections.abc import Sequence
from functools import lru_cache

from textmine.api import Document, Layer
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.capitals import cased
from textmine.toolkit.rules import is_word
from textmine.toolkit.spelling import fold

from .normal_forms import normal_words
from .people import Reading, person, readings
from .words import listed

_GENDERS = {"masc": "male", "femn": "female"}
_person = lru_cache(100_000)(person)


def mentions(document: Document) -> Layer:
    tokens, names, forms = document["tokens"], document["names"], cased(document)
    tags = document["morphology"]["tag"]
    rows: list[tuple[object, ...]] = []
    ranges = list(zip(names.covering(tokens), names["type"]))
    people = {
        first: _person(tuple(forms[first:stop]), tuple(tags[first:stop]))
        for (first, stop), kind in ranges
        if kind == "PERSON"
    }
    known = {
        (fold(word.nominative), gender): word
        for words, gender in people.values()
        if len(words) > 1
        for word in words
    }
    for (first, stop), kind in ranges:
        if kind == "PERSON":
            words, gender = people[first]
            if len(words) == 1:
                words, gender = _as_in_full(forms[first], tags[first], known) or (words, gender)
            normal = respaced(tokens, first, [word.nominative for word in words])
            sure = _GENDERS[gender] if len(words) > 1 and words[0].merit > 0.5 else None
            rows.append((first, stop, kind, normal, _parts(words), sure))
        else:
            plain = first > 1 and forms[first - 1] in '«"„' and _is_apposed(forms[first - 2])
            spelt = tuple(forms[first:stop])
            inflected = spelt if plain else normal_words(kind, spelt, tuple(tags[first:stop]))
            rows.append((first, stop, kind, respaced(tokens, first, inflected), None, None))
    return over_tokens(tokens, rows, "type", "normal", "value", "gender")


def _is_apposed(before: str) -> bool:
    """After its descriptor a name does not decline: в газете «Известия»."""
    return bool(listed("descriptors").fullmatch(before.lower()))


def _as_in_full(
    form: str, tag: str, known: dict[tuple[str, str], Reading]
) -> tuple[list[Reading], str] | None:
    """A word on its own, read as it is in a full name of the same text."""
    ways = readings(form.lower())
    she = "Case=Nom" in tag and "Gender=Fem" in tag and ways["nomn", "femn"].merit > 0
    fitting = [
        (reading.merit + she * (way == ("nomn", "femn")), known[key], way[1])
        for way, reading in ways.items()
        if reading.merit > -2 and (key := (fold(reading.nominative), way[1])) in known
    ]
    if not fitting or (she and all(gender == "masc" for _, _, gender in fitting)):
        return None
    _, word, gender = max(fitting)
    return [word], gender


def _parts(words: Sequence[Reading]) -> dict[str, str]:
    """The dictionary's roles, where they make a name; otherwise the order decides."""
    words = [word for word in words if is_word(word.nominative)]
    names = [word.nominative + "." * (len(word.nominative) == 1) for word in words]
    if len(words) == 1:
        return {"first" if words[0].role == "first" else "last": names[0]}
    roles = [word.role for word in words]
    surname_first = len(names[0]) > 2 and (
        names[-1].endswith(".")
        or (len(words) == 3 and roles[1:] == ["first", "middle"])
        or (roles == ["last", "first"] and words[0].merit > 0.3)
    )
    if surname_first:
        names = [*names[1:], names[0]]
    elif roles == ["first", "middle"] and names[1].endswith(("вна", "ична", "ьевич", "еевич")):
        return {"first": names[0], "middle": names[1]}
    last = len(names) - 1
    while last > 0 and listed("particles").fullmatch(names[last - 1].lower()):
        last -= 1
    parts = {"first": names[: min(last, 1)], "middle": names[1:last], "last": names[last:]}
    return {role: " ".join(part) for role, part in parts.items() if part}
