"""The `inflect` command: a Russian word, noun group or name in any case and number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from textmine.api import Result, Say, Table, TextmineError, UsageError, View, command
from textmine.toolkit.spelling import compose, one_script

from .morphology import parses, recased
from .normal_forms import agree, head_of, spelt
from .people import person, readings
from .words import is_common, share

_CASES = {
    "nominative": "nomn именительный",
    "genitive": "gent родительный",
    "dative": "datv дательный",
    "accusative": "accs винительный",
    "instrumental": "ablt творительный",
    "prepositional": "loct предложный locative",
}
_NUMBERS = {"singular": "sing единственное", "plural": "plur множественное"}
_NAME_ENDINGS = "а я у ю е и ы ом ем ым им ой ей ую ого его ому ему"
_WORD = re.compile(r"(\w+(?:-\w+)*)")
_LONGEST = 300


@dataclass(frozen=True)
class Form:
    case: str
    number: str
    text: str


@dataclass(frozen=True)
class Inflection(Result):
    """`text` is the first of the forms."""

    text: str
    forms: list[Form]

    def view(self) -> Iterator[View]:
        rows: dict[str, list[str]] = {}
        for form in self.forms:
            rows.setdefault(form.case, [form.case]).append(form.text)
        numbers = dict.fromkeys(form.number for form in self.forms)
        yield Table(list(rows.values()), ["", *numbers]) if self.forms[1:] else Say(self.text)


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def inflect(
    words: str,
    *,
    case: Annotated[str | None, "Such as genitive, gen or родительный. Without it, all."] = None,
    number: Annotated[
        str | None, "singular or plural. Without it, --case keeps the words'."
    ] = None,
) -> Inflection:
    """Put a Russian word, noun group or name in a case and number."""
    if len(words) > _LONGEST:
        raise UsageError(f"that is over {_LONGEST} characters", "give one word or noun group")
    pieces = _WORD.split(one_script(compose(words.strip())))
    forms = pieces[1::2]
    phrase = _Name(forms) if _is_person(forms) else _Group(forms)
    numbers = [_named("number", number, _NUMBERS)] if number else [phrase.number]
    found = []
    for each in [_named("case", case, _CASES)] if case else _CASES:
        for count in numbers if number or case else _NUMBERS:
            if inflected := phrase.inflected(_CASES[each][:4], _NUMBERS[count][:4]):
                pieces[1::2] = inflected
                found.append(Form(each, count, "".join(pieces)))
    if not found:
        raise TextmineError(f'"{words}" has no such form', "ask for the other number")
    return Inflection(found[0].text, found)


def _named(option: str, given: str, names: dict[str, str]) -> str:
    """Any name of a case or number, by its first letters."""
    start = {"pl": "plu", "sg": "sin", "мн": "мно", "ед": "еди"}.get(given.lower(), given.lower())
    for name, others in names.items():
        if any(start[:3] == other[:3] for other in (name, *others.split())):
            return name
    raise UsageError(f'--{option} cannot be "{given}"', f"the choices are {', '.join(names)}")


def _is_person(forms: Sequence[str]) -> bool:
    if not forms or not all(
        form[0].isupper() and (form[1:] == "" or parses(form.lower())) for form in forms
    ):
        return False
    named = any(share(form, mark) > 0.4 for form in forms for mark in ("Name", "Surn", "Patr"))
    unknown = len(forms) > 1 and not any(is_common(form) or share(form, "Geox") for form in forms)
    return (named and not any(share(form, "Geox") > 0.7 for form in forms)) or unknown


class _Name:
    """A person's name declines by the tables that put one in the nominative, read backwards."""

    number = "singular"

    def __init__(self, forms: Sequence[str]) -> None:
        words, self._gender = person(forms, ["PROPN|Case=Nom"] * len(forms))
        self._words = [word.nominative for word in words]

    def inflected(self, case: str, number: str) -> list[str] | None:
        if number == "plur":
            return _Group(self._words).inflected(case, number) if len(self._words) == 1 else None
        return ["-".join(self._word(p, case) for p in word.split("-")) for word in self._words]

    def _word(self, form: str, case: str) -> str:
        word, way = form.lower(), (case, self._gender)
        listed = [p.inflect({case}) for p in parses(word) if p.is_known and p.tag.case == "nomn"]
        tried = [spelt(parse.word, word) for parse in listed if parse]
        stems = [word[: len(word) - cut] for cut in range(3)]
        tried += [word, *(stem + ending for stem in stems for ending in _NAME_ENDINGS.split())]
        fitting = [
            other
            for other in tried
            if readings(other)[way].nominative.replace("ё", "е") == word.replace("ё", "е")
            and not re.search("[кгхжшчщ]ы$", other)
        ]
        best = max(fitting or [word], key=lambda other: round(readings(other)[way].merit, 1))
        return form if case == "nomn" else recased(best, form)


class _Group:
    """The first noun and the adjectives before it decline. What depends on the noun stays."""

    def __init__(self, forms: Sequence[str]) -> None:
        self._forms, self._head = forms, head_of(forms) if forms else 0
        before = [parses(form.lower()) for form in forms[: self._head]]

        def merit(parse: Any) -> tuple[int, float]:
            agreed = sum(any(agree(adjective, parse) for adjective in word) for word in before)
            place = forms[self._head][0].isupper() and "Geox" in parse.tag
            return agreed, parse.score + 0.3 * (parse.tag.case == "nomn") + place

        found = [p for p in parses(forms[self._head].lower()) if p.tag.case] if forms else []
        if not found:
            raise TextmineError(
                f'"{" ".join(forms)}" does not decline',
                "give a Russian noun, adjective, noun group or name",
            )
        self._noun = max(found, key=merit)
        self.number = "plural" if self._noun.tag.number == "plur" else "singular"

    def inflected(self, case: str, number: str) -> list[str] | None:
        tag = self._noun.tag
        noun = self._noun.inflect({case, number} if tag.number else {case})
        if noun is None or (number == "plur" and "Sgtm" in tag):
            return None
        wanted = {case, number}
        gender = tag.gender or "masc"
        wanted |= {gender} if number == "sing" else set()
        if case == "accs" and (number == "plur" or gender == "masc"):
            wanted.add(tag.animacy or "inan")
        words = [self._adjective(form.lower(), wanted) for form in self._forms[: self._head]]
        return [*map(spelt, [*words, noun.word], self._forms), *self._forms[self._head + 1 :]]

    def _adjective(self, word: str, wanted: set[str]) -> str:
        agreeing = (parse.inflect(wanted) for parse in parses(word) if agree(parse, self._noun))
        others = (p.inflect(wanted) for p in parses(word) if p.tag.POS in ("ADJF", "PRTF"))
        return next((form.word for form in (*agreeing, *others) if form), word)
