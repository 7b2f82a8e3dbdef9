"""From the recogniser's spans to names of people, organisations and places."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from textmine.toolkit.memo import memoize
from textmine.toolkit.name_spans import pieces, propagate
from textmine.toolkit.people import given_name
from textmine.toolkit.rules import Run, is_word, without_clashes

from .morphology import choices, parses, times_used
from .people import disagree
from .words import bare, is_common, is_distinct, listed, share, stem

_TYPES = {"PER": "PERSON", "ORG": "ORG", "LOC": "PLACE"}
_CUTS = frozenset("()•|;/")
QUOTES = {"«": "»", "„": "“", '"': '"', "“": "”"}
_LATIN = re.compile(r"[A-Z][\w.&'-]*")
_FEMININE = re.compile("(?:[еиуыю]|[ое][йю])$")
_LONGEST_QUOTED = 6
# A word after one of these may owe its capital to the mark.
_OPENS = frozenset(["—", "–", "-", "--", "!", "?", "…", "...", ":"])
# A word that the news has more often than this is no surname at the start of a sentence.
_RARE = 300
# With so many mentions, even Коробочка is somebody.
_CHARACTER = 10


def tidied(
    written: Sequence[str],
    forms: Sequence[str],
    opening: set[int],
    runs: Iterable[Run],
    cues: Sequence[int],
    capitals: Sequence[int],
) -> list[Run]:
    """One document's names. `cues` are its quotation marks and the words that look like names.

    `capitals` are all its words that have a capital or open with a digit.
    """
    found: list[Run] = []
    for first, stop, label in runs:
        kind = _TYPES[label]
        cut: Iterable[Run] = [(first, stop, kind)]
        if not "".join(forms[first:stop]).isalpha():
            cut = pieces(forms, (first, stop, kind), _CUTS if kind == "ORG" else _CUTS | {","})
        for piece in cut:
            for run in _apart(forms, piece) if piece[1] - piece[0] > 1 else [piece]:
                if _is_plain(written, forms, run, opening):
                    continue
                if checked := _checked(forms, run, opening, found[-1] if found else None):
                    found.append((run[0], run[1], checked))
    named = {at for first, stop, _ in found for at in range(first, stop)}
    found += _quoted(forms, cues)
    found += _known(written, forms, opening, [at for at in cues if at not in named])
    found = propagate(forms, without_clashes(found), stem, is_distinct, capitals)
    return _people(forms, found, opening)


def _people(forms: Sequence[str], runs: Sequence[Run], opening: set[int]) -> list[Run]:
    """Each person with their patronymic, and apart from one who stands in another case."""
    found: list[Run] = []
    # A word of a longer name counts as a character's does.
    uses: Counter[str] = Counter()
    for first, stop, kind in runs:
        for form in forms[first:stop] if kind == "PERSON" else ():
            uses[stem(form)] += 1 if stop - first == 1 else _CHARACTER
    for first, stop, kind in runs:
        if kind != "PERSON":
            found.append((first, stop, kind))
            continue
        if uses[stem(forms[first])] < _CHARACTER and _is_a_thing(forms[first]):
            continue
        if found and found[-1][1:] == (first, kind) and _continues(forms, first, opening):
            first = found.pop()[0]
        for at in range(first + 1, stop):
            if (
                _role(forms[at - 1])
                and _role(forms[at])
                and disagree(*map(bare, forms[at - 1 : at + 1]))
            ):
                found.append((first, at, kind))
                first = at
        found.append((first, stop, kind))
    return found


@memoize
def _is_a_thing(form: str) -> bool:
    """Whether the dictionary has only a lifeless noun for it, as for the card Халва."""
    ways = parses(bare(form).lower())
    lifeless = bool(ways) and all(way.is_known and "inan" in way.tag for way in ways)
    return lifeless and not share(bare(form)) and not _role(form)


def _continues(forms: Sequence[str], at: int, opening: set[int]) -> bool:
    roles = _role(forms[at - 1]), _role(forms[at])
    return at not in opening and roles in (("first", "middle"), ("middle", "last"))


@memoize
def _role(form: str) -> str | None:
    """Which part of a Russian name a word with a capital looks like."""
    word = bare(form).lower()
    if not bare(form).istitle() or not choices(word):
        return None
    if listed("patronymic").fullmatch(word) and not is_common(word):
        return "middle"
    if is_no_name(form) and not share(word) and times_used(word) > _RARE:
        return None
    guesses = [word, *(parse.normal_form for parse in choices(word) if "Name" in parse.tag)]
    if ending := _FEMININE.search(word):
        guesses += [word[: ending.start()] + last for last in "ая"]
    if any(map(given_name, guesses)):
        return "first"
    return "last" if listed("surname").fullmatch(word) and not is_no_name(form) else None


def _opens(forms: Sequence[str], at: int, opening: set[int]) -> bool:
    """Whether any word would have a capital here."""
    while at not in opening and not is_word(forms[at - 1]) and forms[at - 1] not in _OPENS:
        if forms[at - 1] == ",":
            return False
        at -= 1
    return at in opening or forms[at - 1] in _OPENS


def _is_plain(written: Sequence[str], forms: Sequence[str], run: Run, opening: set[int]) -> bool:
    """Whether it is an ordinary word, with the capital of a sentence or one that was restored."""
    first, stop, kind = run
    word = bare(forms[first]).lower()
    if first and [forms[first - 1], *forms[first + 1 : first + 3]] == ["(", ".", ")"]:  # (франц.)
        return True
    if stop - first == 1 and written[first].islower():
        opened = next(at for at in range(first, -1, -1) if at in opening)
        return any(map(str.istitle, written[opened:first])) and _is_also_a_word(word)
    if (forms[first].isupper() and len(word) > 1) or not _opens(forms, first, opening):
        return False
    if stop - first > 1 and (kind == "ORG" or not all(map(str.islower, forms[first + 1 : stop]))):
        return False
    if (
        first
        and forms[first - 1] in QUOTES
        and forms[stop : stop + 1] == [QUOTES[forms[first - 1]]]
    ):
        return False
    if listed("cry").fullmatch(word):
        return True
    if _role(forms[first]) and kind == "PERSON":
        return is_common(word) and times_used(word) > _RARE and share(word) < 0.1
    if is_common(word):
        return stop - first == 1 or first not in opening
    guesses, spoken = choices(word), first > 0 and forms[first - 1] in _OPENS
    return (
        spoken
        and bool(guesses)
        and not _role(forms[first])
        and all(parse.tag.POS != "NOUN" for parse in guesses)
    )


def _is_also_a_word(word: str) -> bool:
    return any(parse.is_known for parse in choices(word)) and share(word) < 1


def _apart(forms: Sequence[str], run: Run) -> Iterator[Run]:
    """A name in quotes without the words before it, and a person without their organisation."""
    first, stop, kind = run
    if kind != "ORG" and stop - first > 1 and (trimmed := _without_words(forms, run)) != run:
        yield trimmed
        return
    for at in range(first + 1, stop):
        if forms[at] in QUOTES and kind == "ORG":
            closed = forms[stop - 1] == QUOTES[forms[at]] and at < stop - 1
            if at - first > 1 or not listed("descriptors").fullmatch(forms[first].lower()):
                yield first, at, kind
            yield from pieces(forms, (at + 1, stop - closed, kind), ())
            return
        named = forms[at].istitle() and share(forms[at], "Name") > 0.5 and at + 1 < stop
        before = forms[at - 1]
        if named and kind == "ORG" and is_distinct(before) and is_distinct(forms[at + 1]):
            yield from ((first, at, kind), (at, stop, "PERSON"))
            return
    yield run


def _without_words(forms: Sequence[str], run: Run) -> Run:
    """A person without the ordinary words around them: "Ай да Соня", "Свидригайлов поил"."""
    first, stop, kind = run
    named = [at for at in range(first, stop) if _role(forms[at])]
    if not named:
        return run
    before = forms[first : named[0]]
    described = _role(forms[named[0]]) == "first" and all(
        is_common(f) and not share(f) for f in before
    )
    if kind == "PERSON" and (described or all(map(is_no_name, before))):
        first = named[0]
    after = forms[named[-1] + 1 : stop]
    if all(form.islower() and (kind == "PERSON" or is_no_name(form)) for form in after):
        stop = named[-1] + 1
    return first, stop, kind


@memoize
def is_no_name(form: str) -> bool:
    ways = choices(bare(form).lower())
    known = bool(ways) and ways[0].is_known and not form.isupper()
    return known and ways[0].tag.POS not in ("NOUN", "ADJF")


def _checked(forms: Sequence[str], run: Run, opening: set[int], last: Run | None) -> str | None:
    """The type that the words themselves point to, or None if they are no name."""
    first, stop, kind = run
    phrase, alone = " ".join(forms[first:stop]).lower(), stop - first == 1
    quoted = first > 1 and forms[first - 1] in QUOTES
    before = forms[first - 1 - quoted].lower() if first else ""
    no_name, union = _is_listed(phrase)
    if no_name or (kind == "ORG" and quoted and listed("things").fullmatch(before)):
        return None
    if union:
        return "ORG"
    if before == "(" and last and last[1] >= first - 2 and phrase.isascii():
        return last[2]
    if kind == "PLACE" and not quoted and all(map(_role, forms[first:stop])):
        placed = share(phrase, "Geox") > 0.3 or listed("before_place").fullmatch(before)
        if not alone or not (placed or is_common(phrase)) or share(phrase, "Name") > 0.7:
            return "PERSON"
    if (
        alone
        and kind == "PERSON"
        and quoted
        and forms[stop : stop + 1] == [QUOTES[forms[first - 1]]]
    ):
        return kind if share(phrase) or _role(forms[first]) else "ORG"
    if alone and share(phrase, "Geox") == 1 and not quoted and kind == "PERSON":
        return "PLACE"
    return kind


@memoize
def _is_listed(phrase: str) -> tuple[bool, bool]:
    """Whether it is known to be no name, and whether to be a union of countries."""
    return bool(listed("not_names").fullmatch(phrase)), bool(listed("unions").fullmatch(phrase))


def _quoted(forms: Sequence[str], cues: Sequence[int]) -> Iterator[Run]:
    """Компания «Рассвет»."""
    for at in (at for at in cues if forms[at] in QUOTES):
        inside = forms[at + 1 : at + 2 + _LONGEST_QUOTED]
        closing = QUOTES[forms[at]]
        named = at and closing in inside and inside[0][0].isupper()
        if named and listed("descriptors").fullmatch(forms[at - 1].lower()):
            yield at + 1, at + 1 + inside.index(closing), "ORG"


@memoize
def listed_as(form: str) -> str | None:
    if not form[0].isupper() or len(form) < 3:
        return None
    if _LATIN.fullmatch(form):
        return "latin"
    if share(bare(form), "Geox") > 0.7:
        return "PLACE"
    return "PERSON" if share(form, "Name") > 0.7 or _role(form) else None


def _known(
    written: Sequence[str], forms: Sequence[str], opening: set[int], cues: Sequence[int]
) -> Iterator[Run]:
    """Names that the dictionary knows, for where the recogniser saw none."""
    for first in filter(lambda at: listed_as(forms[at]), cues):
        kind, stop = listed_as(forms[first]), first + 1
        if _is_plain(written, forms, (first, stop, ""), opening):
            continue
        if kind == "PLACE":
            yield first, stop, kind
        elif kind == "PERSON" and not (first and forms[first - 1] in QUOTES):
            while (
                stop < min(len(forms), first + 3) and stop not in opening and forms[stop].istitle()
            ):
                stop += 1
            adjective = any(parse.tag.POS == "ADJF" for parse in choices(forms[first].lower())[:1])
            if stop > first + 1 or (_role(forms[first]) and not adjective):
                yield first, stop, kind
        elif first and listed("descriptors").fullmatch(forms[first - 1].lower()):
            while stop < min(len(forms), first + 4) and _LATIN.fullmatch(forms[stop]):
                stop += 1
            yield first, stop, "ORG"
