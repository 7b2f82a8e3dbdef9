"""Each Russian name in the nominative, and a person's with its parts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from textmine.api import Layer
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.capitals import cased
from textmine.toolkit.joined import Joined
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import is_word

from .normal_forms import normal_words
from .people import GENDERS, Person, Reading, people
from .words import bare, listed

# A name's words and their tags.
_Tagged = tuple[tuple[str, ...], tuple[str, ...]]
_people = lru_cache(100_000)(people)
_ROUNDS, _OFTEN, _ABSENT = 3, 20, 0.01
# The text's other names say more than the tagger does.
_TRUST = 1.5


def mentions(documents: Joined) -> Layer:
    whole = documents.whole
    tokens, names, forms = whole["tokens"], whole["names"], cased(whole)
    ranges, rows = list(zip(names.covering(tokens), names["type"])), list[tuple[object, ...]]()
    starts = documents.layers["tokens"].bounds.tolist()
    for start, (first, stop) in zip(starts, pairwise(documents.layers["names"].bounds.tolist())):
        if first < stop:
            rows += _mentions(tokens, forms, whole["morphology"]["tag"], ranges[first:stop], start)
    return over_tokens(tokens, rows, "type", "normal", "value", "gender")


def _mentions(
    tokens: Layer,
    forms: Sequence[str],
    tags: Sequence[str],
    ranges: Sequence[tuple[tuple[int, int], str]],
    start: int,
) -> Iterator[tuple[object, ...]]:
    """Those of one document, whose first token is `start`."""
    tagged = {
        first: (tuple(map(bare, forms[first:stop])), tuple(tags[first:stop]))
        for (first, stop), kind in ranges
        if kind == "PERSON"
    }
    chosen = _in_agreement(Counter(tagged.values())) if tagged else {}
    for (first, stop), kind in ranges:
        if kind == "PERSON":
            words, parts, gender = _described(chosen[tagged[first]])
            yield first, stop, kind, respaced(tokens, first, words), parts.copy(), gender
        else:
            quoted = first > start + 1 and forms[first - 1] in '«"„'
            spelt: Sequence[str] = tuple(forms[first:stop])
            if not (quoted and _is_apposed(forms[first - 2])):
                spelt = normal_words(kind, spelt, tuple(tags[first:stop]))
            yield first, stop, kind, respaced(tokens, first, spelt), None, None


@memoize
def _described(person: Person) -> tuple[list[str], dict[str, str], str | None]:
    """The words of the name, its parts, and the gender if that is sure."""
    _, words, gender = person
    sure = GENDERS[gender] if _shows_gender(words) else None
    return [word.nominative for word in words], _parts(words), sure


def _is_apposed(before: str) -> bool:
    """After its descriptor a name does not decline: в газете «Известия»."""
    return bool(listed("descriptors").fullmatch(before.lower()))


def _in_agreement(counts: Mapping[_Tagged, int]) -> dict[_Tagged, Person]:
    """Each name as the text's other names suggest, by expectation-maximisation.

    "Раскольникова" is a man's where most forms of the word can only be.
    """
    options = {name: _people(*name) for name in counts}
    if all(len(ways) == 1 for ways in options.values()):
        return {name: ways[0] for name, ways in options.items()}
    odds = {
        name: [math.exp(p.merit - ways[0].merit) for p in ways] for name, ways in options.items()
    }
    for name, place in _never_written(counts, options):
        odds[name][place] *= _ABSENT
    beliefs = odds
    weights = {name: count * _weight(name[0]) for name, count in counts.items()}
    keys = {
        name: [[(word.nominative, person.gender) for word in person.words] for person in ways]
        for name, ways in options.items()
    }
    for _ in range(_ROUNDS if len(counts) > 1 else 0):
        uses: dict[tuple[str, str], float] = defaultdict(float)
        for name, ways in keys.items():
            weight = weights[name] / sum(beliefs[name])
            for words, belief in zip(ways, beliefs[name]):
                for word in words:
                    uses[word] += weight * belief
        beliefs = odds | {
            name: [
                odd * max(map(uses.__getitem__, words[:2])) ** _TRUST
                for words, odd in zip(ways, odds[name])
            ]
            for name, ways in keys.items()
            if len(ways) > 1
        }
    return {name: options[name][each.index(max(each))] for name, each in beliefs.items()}


def _never_written(
    counts: Mapping[_Tagged, int], options: Mapping[_Tagged, Sequence[Person]]
) -> Iterator[tuple[_Tagged, int]]:
    """A frequent given name also stands in the nominative: a text with no "Федор" has Федора."""
    written: Counter[str] = Counter()
    possible: Counter[str] = Counter()
    alone = [name for name in counts if len(name[0]) == 1]
    for name in alone:
        written[name[0][0]] += counts[name]
        for nominative in {person.words[0].nominative for person in options[name]}:
            possible[nominative] += counts[name]
    for name in alone:
        for place, (_, (word,), _) in enumerate(options[name]):
            if word.role == "first" and possible[word.nominative] >= _OFTEN * (
                1 + written[word.nominative]
            ):
                yield name, place


def _weight(forms: Sequence[str]) -> float:
    """A full name is read more surely than one word, and "Иванову" says next to nothing."""
    return 5 if len(forms) > 1 else 0.05 if listed("either").fullmatch(forms[0].lower()) else 1


def _shows_gender(words: Sequence[Reading]) -> bool:
    """Unlike "Путин" and "Анна Котт", "Меркель" may be anybody's."""
    if len(words) > 1:
        return words[0].merit > 0.5
    return bool(listed("gendered").fullmatch(words[0].nominative.lower()))


def _parts(words: Sequence[Reading]) -> dict[str, str]:
    """The dictionary's roles, where they make a name; otherwise the order decides."""
    words = [word for word in words if is_word(word.nominative)]
    names = [word.nominative + "." * (len(word.nominative) == 1) for word in words]
    if len(words) == 1:
        return {"first" if words[0].role == "first" else "last": names[0]}
    roles = [word.role for word in words]
    surname_first = len(names[0]) > 2 and (
        (names[-1].endswith(".") and roles[0] != "first")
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
