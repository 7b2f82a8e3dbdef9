"""From a recogniser's candidates to a document's names of people, organisations and places."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count

from textmine.api import Document, Layer
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.capitals import cased
from textmine.toolkit.name_spans import bracketed, pieces, repeats
from textmine.toolkit.people import given_name, name_parts
from textmine.toolkit.rules import Run, where, without_clashes

from .candidates import TYPES, Candidate
from .model import dictionary
from .words import is_common, is_distinct, listed

_Shares = Sequence[float]
_Scored = tuple[int, int, _Shares]
_CUTS = re.compile(r"[][()<>/:;|—–*•]$|--|\.\.|.*([\\=]|://|\w@)|www\.")
_SEXES = ("male", "female")
_TITLES = {title + dot for title in ("Mr", "Mrs", "Ms") for dot in ("", ".")}
_PRONOUN_ACRONYMS = {"US": (0.0, 0.0, 1.0), "WHO": (0.0, 1.0, 0.0)}
_QUOTES = set("\"'“”‘’")
# A candidate is a name from this probability on; and from this, if it is lower-case common words.
_LIKELY, _LIKELY_IF_COMMON = 0.8, 0.97
# From this probability on, a name speaks for its parts and is sought elsewhere in the document.
_SURE = 0.8
# A part of such a name is a name by itself from this probability on.
_POSSIBLE = 0.25
# The most that the rest of a document counts for, where a mention's own sentence counts for 1.
_CONTEXT = 1.5


def names(document: Document, candidates: Sequence[Candidate | None]) -> list[Run]:
    """`candidates` has, for each token, the one that starts there."""
    forms = document["tokens"]["form"]
    scored: list[_Scored] = [
        (first, stop, candidate.shares)
        for at, candidate in zip(compress(count(), candidates), filter(None, candidates))
        for first, stop in _trimmed(document, at, at + candidate.length)
    ]
    scored = _with_certain(forms, scored)
    if not scored:
        return []
    runs, roles = [], _roles(forms, scored)
    parts = {
        part: TYPES[own.index(max(own))]
        for first, stop, own in scored
        for part in _parts(forms[first:stop], own)
    }
    sure = {part: kind for part, kind in parts.items() if part[0].lower() not in dictionary()}
    for (first, stop, own), shares in zip(scored, _in_context(forms, scored)):
        words = forms[first:stop]
        common = words[0].islower() and all(map(is_common, words))
        likely = sum(shares) > (_LIKELY_IF_COMMON if common else _LIKELY)
        part = not common and sum(own) > _POSSIBLE and _keys(words) in parts
        if (likely or part) and _keys(words) not in roles:
            runs.append((first, stop, TYPES[shares.index(max(shares))]))
            if max(shares) > _SURE and not common:
                sure[_keys(words)] = runs[-1][2]
    acronyms = list(bracketed(forms, runs))
    sure |= {_keys(forms[first:stop]): kind for first, stop, kind in acronyms}
    missed = repeats(forms, sure, _key, is_distinct)
    found = without_clashes([*acronyms, *_hyphenated(document, runs), *runs, *missed])
    return [_signed(document, run) for run in found]


def _keys(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(_key, words))


def _key(form: str) -> str:
    return form if len(form) < 5 and form.isupper() else form.lower()


def _trimmed(document: Document, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """The stretches between marks that no name holds, each without an article or a title."""
    tokens = document["tokens"]
    forms = tokens["form"]
    if stop - first == 1 and forms[first].isalpha():
        yield from [(first, stop)] * (forms[first].lower() not in listed("before_names"))
        return
    cuts = set(filter(_CUTS.match, forms[first:stop]))
    if " - " in document.text[tokens.start[first] : tokens.end[stop - 1]]:
        cuts.add("-")
    for a, b, _ in pieces(forms, (first, stop, ""), cuts):
        while a < b and forms[a].lower().rstrip(".") in listed("before_names"):
            a += 1 + (forms[a + 1 : a + 2] == ["."])
        while a < b and forms[b - 1] in listed("joining"):
            b -= 1
        if a < b:
            yield a - (a > first and forms[a - 1] == "@"), b


def _with_certain(forms: Sequence[str], scored: Sequence[_Scored]) -> list[_Scored]:
    """After "Ms" or "Mr.", a word that is no common one opens a person's name.

    "US" and "the WHO" are no pronouns, unless the words around them are in capitals too.
    """
    by_first = {first: (first, stop, shares) for first, stop, shares in scored}
    for at in where(_TITLES.__contains__, forms):
        first = at + 1 + (forms[at + 1 : at + 2] == ["."])
        if first < len(forms) and forms[first].istitle() and is_distinct(forms[first]):
            stop = by_first[first][1] if first in by_first else first + 1
            by_first[first] = first, stop, (1.0, 0.0, 0.0)
    acronyms: list[_Scored] = []
    for at in where(_PRONOUN_ACRONYMS.__contains__, forms):
        led = forms[at] == "US" or (at and forms[at - 1].lower() == "the")
        if led and any(map(str.islower, forms[max(at - 3, 0) : at + 4])):
            acronyms.append((at, at + 1, _PRONOUN_ACRONYMS[forms[at]]))
    alone = {(first, stop) for first, stop, _ in acronyms}
    return [one for one in by_first.values() if one[:2] not in alone] + acronyms


def _roles(forms: Sequence[str], scored: Sequence[_Scored]) -> set[tuple[str, ...]]:
    """The terms that a contract defines, as in (the "Pledgee"), but for short forms of names."""
    roles = set()
    for at in where(")".__eq__, forms):
        if at > 3 and forms[at - 1] in _QUOTES:
            opening = (i for i in range(at - 3, max(at - 6, 0), -1) if forms[i] in _QUOTES)
            term = forms[next(opening, at - 2) + 1 : at - 1]
            if term and all(word.istitle() and is_common(word) for word in term):
                roles.add(_keys(term))
    if roles:
        longer = (_keys(forms[first:stop]) for first, stop, _ in scored)
        roles -= {name[:size] for name in longer for size in range(1, len(name))}
    return roles


def _parts(words: Sequence[str], shares: _Shares) -> list[tuple[str, ...]]:
    """A sure "Helen Marwood" speaks for "Helen" and "Marwood", and "Acme Holdings" for "Acme"."""
    if len(words) == 1:
        return []
    person, organisation, _ = (share > _SURE for share in shares)
    return [(_key(word),) for word in [words[0]] * (person or organisation) + [words[-1]] * person]


def _in_context(forms: Sequence[str], scored: Sequence[_Scored]) -> Iterator[list[float]]:
    """Each candidate's shares, drawn towards those of the same words elsewhere in the document."""
    keys = [_keys(forms[first:stop]) for first, stop, _ in scored]
    votes: dict[tuple[str, ...], list[_Shares]] = defaultdict(list)
    for key, (first, stop, shares) in zip(keys, scored):
        votes[key].append(shares)
        for part in _parts(forms[first:stop], shares):
            votes[part] += [shares] * (3 if shares[0] > _SURE else 1)
    totals = {key: [*map(sum, zip(*votes[key]))] for key in set(keys)}
    for key, (_, _, shares) in zip(keys, scored):
        others = len(votes[key]) - 1
        weight = _CONTEXT / (others + 1)
        yield [
            (own + weight * (total - own)) / (1 + weight * others)
            for own, total in zip(shares, totals[key])
        ]


def _hyphenated(document: Document, runs: Sequence[Run]) -> Iterator[Run]:
    """ "Jean-Luc Roy" whole, where only "Luc Roy" was found."""
    tokens = document["tokens"]
    for first, stop, kind in runs:
        if kind == "PERSON" and 1 < first < stop - 1 and tokens["form"][first - 1] == "-":
            word = tokens["form"][first - 2]
            joined = tokens.end[first - 2] + 1 == tokens.start[first]
            if joined and word.istitle() and is_distinct(word):
                yield first - 2, stop, kind


def _signed(document: Document, run: Run) -> Run:
    """A hashtag that is a name keeps its sign, as a handle does."""
    tokens, (first, stop, kind) = document["tokens"], run
    tag = (
        first and tokens["form"][first - 1] == "#" and tokens.end[first - 1] == tokens.start[first]
    )
    return first - bool(tag), stop, kind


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


def mentions(document: Document) -> Layer:
    tokens, names, forms = document["tokens"], document["names"], cased(document)
    rows = []
    for (first, stop), kind in zip(names.covering(tokens), names["type"]):
        normal, value, sex = _normal(tokens, forms, (first, stop, kind)), None, None
        if kind == "PERSON":
            at = first - 1 - (first > 1 and forms[first - 1] == ".")
            title = forms[at].rstrip(".").title() if first else ""
            sex = next((s for s in _SEXES if title.lower() in listed(f"{s}_titles")), None)
            value = name_parts(normal, is_first=bool(given_name(normal)) and not sex)
            value |= {"title": title} if sex else {}
            sex = sex or getattr(given_name(value.get("first", "")), "gender", None)
        rows.append((first, stop, kind, normal, value, sex))
    return over_tokens(tokens, rows, "type", "normal", "value", "gender")
