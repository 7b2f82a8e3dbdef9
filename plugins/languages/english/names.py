"""From a recogniser's candidates to a document's names of people, organisations and places."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from textmine.api import Document
from textmine.toolkit.memo import memoize
from textmine.toolkit.name_spans import bracketed, pieces, repeats
from textmine.toolkit.rules import Run, where, without_clashes

from .candidates import TYPES, Candidate
from .cues import Capitalised, acts_as_a_person, has_title, is_bare, is_determined
from .model import dictionary
from .words import is_common, is_distinct, listed

_Shares = Sequence[float]
_Key = tuple[str, ...]
_CUTS = re.compile(r"[][()<>/:;|—–*•]$|--|\.\.|.*([\\=]|://|\w@)|www\.")
_REGNAL = re.compile("[IVX]{2,4}")
_TITLES = {title + dot for title in ("Mr", "Mrs", "Ms", "MR", "MRS") for dot in ("", ".")}
_PERSON = (1.0, 0.0, 0.0)
_PRONOUN_ACRONYMS = {"US": (0.0, 0.0, 1.0), "WHO": (0.0, 1.0, 0.0)}
_MARKS = {*_TITLES, *_PRONOUN_ACRONYMS, ")"}
_QUOTES = set("\"'“”‘’")
# A candidate is a name from this probability on; and from this, if it is lower-case common words.
_LIKELY, _LIKELY_IF_COMMON = 0.8, 0.97
# From this probability on, a name speaks for its parts and is sought elsewhere in the document.
_SURE = 0.8
# This probability is enough for a part of a sure name, and this for a rare word after a title.
_POSSIBLE, _CONCEIVABLE = 0.25, 0.05
# One mention of this probability raises the others to this, if they are likelier than not.
_VOUCHING, _VOUCHED = 0.9, 0.81
# The most that the rest of a document counts for, where a mention's own sentence counts for 1.
_CONTEXT = 1.5
# A writer who gives so many names a capital for each that has none does not leave it out.
_CAREFUL = 10


class _Scored(NamedTuple):
    first: int
    stop: int
    key: _Key
    shares: _Shares


def names(document: Document, candidates: Sequence[Candidate | None]) -> list[Run]:
    """`candidates` has, for each token, the one that starts there."""
    forms = document["tokens"]["form"]
    marks = [] if _MARKS.isdisjoint(forms) else where(_MARKS.__contains__, forms)
    scored = [
        _Scored(first, stop, _keys(forms[first:stop]), candidate.shares)
        for at, candidate in zip(compress(count(), candidates), filter(None, candidates))
        for first, stop in _trimmed(document, forms, at, at + candidate.length)
    ]
    scored = _with_certain(forms, scored, marks) if marks else scored
    if not scored:
        return []
    runs, roles = [], _roles(forms, scored, marks) if marks else ()
    longer = [(part, each.shares) for each in scored if each.key[1:] for part in _parts(each)]
    parts = {part: TYPES[own.index(max(own))] for part, own in longer}
    sure = {part: kind for part, kind in parts.items() if part[0].lower() not in dictionary()}
    for (first, stop, key, own), shares in _in_context(forms, scored, longer):
        common = forms[first].islower() and all(map(is_common, forms[first:stop]))
        likely = sum(shares) > (_LIKELY_IF_COMMON if common else _LIKELY)
        if (likely or (key in parts and not common and sum(own) > _POSSIBLE)) and key not in roles:
            runs.append((first, stop, TYPES[shares.index(most := max(shares))]))
            if most > _SURE and not common and (shares is not _PERSON or key not in sure):
                sure[key] = runs[-1][2]
    runs = _with_families(forms, runs, scored) if len(scored) > 1 else runs
    runs = _with_capitals(forms, runs) if len(runs) > _CAREFUL else runs
    acronyms = list(bracketed(forms, runs)) if marks else []
    sure |= {_keys(forms[first:stop]): kind for first, stop, kind in acronyms}
    missed = repeats(forms, sure, _key, is_distinct, {first for first, _, _ in runs})
    found = without_clashes([*acronyms, *_hyphenated(document, forms, runs), *runs, *missed])
    return [_signed(document, run) for run in found] if "#" in document.text else found


@memoize
def _key(form: str) -> str:
    return form if len(form) < 5 and form.isupper() else form.lower()


def _keys(words: Sequence[str]) -> _Key:
    return tuple(map(_key, words))


@memoize
def _is_plain(form: str) -> bool:
    """Whether a token may stand anywhere in a name."""
    word = form.lstrip("@")
    around = word.lower() in listed("before_names") or form in listed("joining")
    return word.isalpha() and not around


def _trimmed(
    document: Document, forms: Sequence[str], first: int, stop: int
) -> list[tuple[int, int]]:
    """The stretches between marks that no name holds, each without an article or a title."""
    if all(map(_is_plain, forms[first:stop])):
        return [(first, stop)]
    tokens, found = document["tokens"], []
    cuts = set(filter(_CUTS.match, forms[first:stop]))
    if " - " in document.text[tokens.start[first] : tokens.end[stop - 1]]:
        cuts.add("-")
    for a, b, _ in pieces(forms, (first, stop, ""), cuts):
        while a < b and forms[a].lower().rstrip(".") in listed("before_names"):
            a += 1 + (forms[a + 1 : a + 2] == ["."])
        while a < b and forms[b - 1] in listed("joining"):
            b -= 1
        if a < b:
            found.append((a - (a > first and forms[a - 1] == "@"), b))
    return found


def _with_certain(
    forms: Sequence[str], scored: Sequence[_Scored], marks: Sequence[int]
) -> list[_Scored]:
    """After "Ms" or "Mr.", a word that is no common one opens a person's name.

    "US" and "the WHO" are no pronouns, unless the words around them are in capitals too.
    """
    by_first = {each.first: each for each in scored}
    acronyms: list[_Scored] = []
    for at in marks:
        if forms[at] in _TITLES:
            first = at + 1 + (forms[at + 1 : at + 2] == ["."])
            word = forms[first] if first < len(forms) else ""
            capital = word.isupper() if forms[at].isupper() else word.istitle()
            if capital and is_distinct(word.title()):
                stop = by_first[first].stop if first in by_first else first + 1
                by_first[first] = _Scored(first, stop, _keys(forms[first:stop]), _PERSON)
        elif forms[at] in _PRONOUN_ACRONYMS:
            led = forms[at] == "US" or (at and forms[at - 1].lower() == "the")
            if led and any(map(str.islower, forms[max(at - 3, 0) : at + 4])):
                acronyms.append(_Scored(at, at + 1, (forms[at],), _PRONOUN_ACRONYMS[forms[at]]))
    alone = {each[:2] for each in acronyms}
    return [each for each in by_first.values() if each[:2] not in alone] + acronyms


def _roles(forms: Sequence[str], scored: Sequence[_Scored], marks: Sequence[int]) -> set[_Key]:
    """The terms that a contract defines, as in (the "Pledgee"), but for short forms of names."""
    roles = set()
    for at in marks:
        if forms[at] == ")" and at > 3 and forms[at - 1] in _QUOTES:
            opening = (i for i in range(at - 3, max(at - 6, 0), -1) if forms[i] in _QUOTES)
            quote = next(opening, at - 2)
            term, plain = forms[quote + 1 : at - 1], is_determined(forms, quote)
            if term and all(word.istitle() and (plain or is_common(word)) for word in term):
                roles.add(_keys(term))
    if roles:
        roles -= {each.key[:size] for each in scored for size in range(1, len(each.key))}
    return roles


def _parts(name: _Scored) -> list[_Key]:
    """A sure "Helen Marwood" speaks for "Helen" and "Marwood", and "Acme Holdings" for "Acme"."""
    if name.shares[0] > _SURE:
        return [name.key[:1], name.key[-1:]]
    return [name.key[:1]] if name.shares[1] > _SURE else []


def _in_context(
    forms: Sequence[str], scored: Sequence[_Scored], parts: Sequence[tuple[_Key, _Shares]]
) -> Iterator[tuple[_Scored, _Shares]]:
    """Each candidate's shares, drawn towards those of the same words elsewhere in the document."""
    uses: dict[_Key, list[_Scored]] = {}
    for each in scored:
        uses.setdefault(each.key, []).append(each)
    capitalised = Capitalised(forms)
    borrowed: dict[_Key, list[_Shares]] = {}
    for part, shares in parts:
        borrowed.setdefault(part, []).extend([shares] * (3 if shares[0] > _SURE else 1))
    for key, alike in uses.items():
        if len(alike) == 1 and key not in borrowed:
            yield alike[0], _unless_titled(forms, alike[0], alike[0].shares)
            continue
        votes = [each.shares for each in alike] + borrowed.get(key, [])
        person, organisation, place = map(sum, zip(*votes))
        if person < _SURE * len(votes) and (mentions := _as_a_person(forms, alike, capitalised)):
            yield from ((_Scored(at, at + 1, key, _PERSON), _PERSON) for at in mentions)
            continue
        likelier, word = 2 * (person + organisation + place) > len(votes), forms[alike[0].first]
        vouched = likelier and word.istitle() and any(sum(vote) > _VOUCHING for vote in votes)
        weight = _CONTEXT / len(votes)
        whole = 1 + weight * (len(votes) - 1)
        own, lent = (1 - weight) / whole, weight / whole
        for each in alike:
            a, b, c = each.shares
            drawn = [own * a + lent * person, own * b + lent * organisation, own * c + lent * place]
            if vouched and sum(drawn) < _VOUCHED and (key[1:] or capitalised.is_always(word)):
                drawn = [share * _VOUCHED / sum(drawn) for share in drawn]
            yield each, _unless_titled(forms, each, drawn)


def _as_a_person(
    forms: Sequence[str], alike: Sequence[_Scored], capitalised: Capitalised
) -> list[int]:
    """All the mentions of a word that the text uses as a person's name, such as a clerk Turkey."""
    word = forms[alike[0].first]
    single = len(alike) > 1 and len(alike[0].key) == 1 and word.istitle()
    if not (single and acts_as_a_person(forms, [each.first for each in alike])):
        return []
    mentions = capitalised.places[word]
    if not acts_as_a_person(forms, mentions):
        return []
    return sorted({each.first for each in alike}.union(at for at in mentions if is_bare(forms, at)))


def _unless_titled(forms: Sequence[str], name: _Scored, shares: _Shares) -> _Shares:
    """Lord Derby is a person, whatever Derby is elsewhere. So is Charles II."""
    person, word = name.shares[0], forms[name.first]
    if shares[0] > _SURE or person < _CONCEIVABLE:
        return shares
    if has_title(forms, name.first) and (person > _POSSIBLE or not is_common(word)):
        return _PERSON
    regnal = name.key[1:] and _REGNAL.fullmatch(name.key[-1])
    return _PERSON if regnal and 2 * person > 1 else shares


def _with_families(forms: Sequence[str], runs: list[Run], scored: Sequence[_Scored]) -> list[Run]:
    """The Harleys are people, where a Harley is one."""
    plural = [
        (first, key[0])
        for first, _, key, _ in scored
        if key[0][-1] == "s" and not key[1:] and is_determined(forms, first)
    ]
    if not plural:
        return runs
    surnames = {_key(forms[stop - 1]) for _, stop, kind in runs if kind == "PERSON"}
    plurals = {surname + ending for surname in surnames for ending in ("s", "es")}
    families = {at for at, word in plural if word in plurals and is_distinct(forms[at])}
    others = [run for run in runs if run[0] not in families]
    return others + [(at, at + 1, "PERSON") for at in families]


def _with_capitals(forms: Sequence[str], runs: list[Run]) -> list[Run]:
    """In careful prose, an odd word in lower case is no name, but dialect or a rare noun."""
    kept = [run for run in runs if not _is_lower(forms[run[0]]) or not _is_lower(forms[run[1] - 1])]
    return kept if len(kept) >= _CAREFUL * (len(runs) - len(kept)) else runs


def _is_lower(form: str) -> bool:
    return form.islower() and form.isalpha()


def _hyphenated(document: Document, forms: Sequence[str], runs: Sequence[Run]) -> Iterator[Run]:
    """ "Jean-Luc Roy" whole, where only "Luc Roy" was found."""
    for first, stop, kind in runs:
        if kind == "PERSON" and 1 < first < stop - 1 and forms[first - 1] == "-":
            tokens, word = document["tokens"], forms[first - 2]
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
