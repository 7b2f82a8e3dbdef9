"""English lemmas and parts of speech, from a token's tag and spaCy's dictionary."""

import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from textmine.api import Artifact, language_data
from textmine.toolkit.hash_table import HashTable
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import where

_INFLECTED = {
    **dict.fromkeys(("NNS", "NNPS"), "noun"),
    **dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb"),
    **dict.fromkeys(("JJR", "JJS"), "adj"),
    **dict.fromkeys(("RBR", "RBS"), "adv"),
}
_TENS = re.compile("(?:twen|thir|for|fif|six|seven|eigh|nine)ty-")
_CLOCK = {"am", "pm", "AM", "PM"}
_ENDINGS = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adj": ("er", "est"), "adv": ()}
PARTS = tuple(_ENDINGS)


def guesses(word: str, endings: Sequence[str] = ("'s", "'", "s", "ed", "ing")) -> Iterator[str]:
    """What a regular inflection may have been made from, the likeliest first."""
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 2 or word.endswith("ss"):
            continue
        if ending == "s":
            if stem.endswith("ie"):
                yield stem[:-2] + "y"
            if stem.endswith(("sse", "xe", "zze", "che", "she")):
                yield stem[:-1]
            yield stem
            if stem.endswith(("se", "ze", "oe")):
                yield stem[:-1]
        elif ending[0] == "'":
            yield stem
        else:
            if stem.endswith("i") and ending != "ing":
                yield stem[:-1] + "y"
            if stem[-1] == stem[-2] and stem[-1] not in "lsfz":
                yield stem[:-1]
            # "hoped" is of "hope": "hop" would have doubled its last letter.
            short = stem[-1] not in "aeiowxy" and stem[-2] in "aeiou" and stem[-3:-2] not in "aeiou"
            yield from (stem + "e", stem) if short or stem[-1] in "cuvz" else (stem, stem + "e")
            if stem[-1] == stem[-2]:
                yield stem[:-1]


class Dictionary:
    """The headwords and irregular forms of spaCy's lemmatizer."""

    def __init__(self, tables: Artifact) -> None:
        # For each part of speech, how often each headword is used in a billion words.
        self.words = {part: HashTable(tables, part) for part in PARTS}
        self._irregular = tables["irregular"]
        self._has = memoize(lambda word: any(word in words for words in self.words.values()))
        data = language_data(Path(__file__).with_suffix(".toml"))
        self._parts = {tag: pos for pos, tags in data["tags"].items() for tag in tags.split()}
        self._closed = {
            (prefix, form): reading.partition(" ")
            for prefix, table in data["closed"].items()
            for reading, forms in table.items()
            for form in forms.split()
        }
        self._peoples = re.compile(data["peoples"], re.VERBOSE)
        self._prefixed = re.compile(data["prefixed"], re.VERBOSE)
        self._lettered = re.compile(data["lettered"], re.VERBOSE)
        self._compounds = set(data["compounds"].split())
        self.analyse = memoize(self._analyse)

    def __contains__(self, word: str) -> bool:
        return self._has(word)

    def is_invariable(self, word: str) -> bool:
        return ("NN", word) in self._closed

    def is_one_word(self, hyphenated: str) -> bool:
        """Whether it means something that its parts do not, unlike "London-based"."""
        if self._prefixed.fullmatch(hyphenated) or self._lettered.fullmatch(hyphenated):
            return True
        word = hyphenated.lower()
        if word in self._compounds or word.removesuffix("s") in self._compounds:
            return True
        # The dictionary has names and numbers too, which the recognisers read in parts.
        if not hyphenated[1:].islower() or word in self.words["adj"] or _TENS.match(word):
            return False
        return word in self.words["noun"] or bool(self.sources(word, "noun"))

    def sources(self, word: str, part: str) -> list[str]:
        """The headwords of this part of speech that the word can be an inflection of."""
        regular = guesses(word, _ENDINGS[part])
        if part == "noun" and word.endswith("men"):
            regular = iter([word[:-3] + "man"])
        found = [
            *self._irregular[part].get(word, ()),
            *(w for w in regular if w in self.words[part]),
        ]
        return list(dict.fromkeys(found))

    def _of_a_name(self, adjective: str) -> bool:
        """Whether it is one such as "Palestinian", which keeps its capital."""
        if adjective not in self:
            return True
        return adjective in self.words["noun"] and bool(self._peoples.fullmatch(adjective))

    def _analyse(self, tagged: tuple[str, str]) -> tuple[str, str]:
        form, tag = tagged
        word, pos = form.lower(), self._parts.get(tag, "PUNCT")
        if not any(map(str.isalnum, word)):
            return word, pos if pos in ("SYM", "PART", "CCONJ") else "PUNCT"
        closed = self._closed.get((tag[:2], word)) or self._closed.get((tag, word))
        if closed and (pos != "PROPN" or form == word):
            return closed[2] or word, closed[0]
        part = _INFLECTED.get(tag)
        if pos == "PROPN" and "-" in form and self._lettered.fullmatch(form):
            pos = "NOUN"  # The capitals of "X-ray" and "COVID-19" make no name.
        if pos == "NOUN" and "-" in form and word not in self.words["noun"]:
            part = "noun" if self.sources(word, "noun") else part
        if part is None:
            proper = pos == "PROPN" or (pos == "ADJ" and form.istitle() and self._of_a_name(word))
            return form if proper else word, pos
        found = self.sources(word, part)
        if part == "noun" and len(found) > 1 and found[0].endswith("is") and word[:-1] in found:
            found = [word[:-1]]  # "bases" are more often of "base" than of "basis".
        if part == "verb" and found and found[0] + "l" in found:
            # The dictionary has "instal" beside "install", and "extoll" beside "extol".
            found = [max(found, key=lambda verb: self.words[part].get(verb, 0))]
        if not found and word not in self.words[part] and (pos != "PROPN" or form[:-1].isupper()):
            participle = word.startswith("un") and word.endswith("ed")
            found = [] if participle else list(guesses(word, _ENDINGS[part]))
        lemma = found[0] if found else word
        if pos == "PROPN":
            lemma = form[: len(lemma)] if word.startswith(lemma) else lemma.capitalize()
        return lemma, pos


def analysed(
    dictionary: Dictionary, forms: Sequence[str], tags: Sequence[str], firsts: Container[int]
) -> tuple[list[str], list[str]]:
    """Each token's lemma and universal part of speech. The `firsts` are those that open a text."""
    readings = list(map(dictionary.analyse, zip(forms, tags)))
    for at in where(_CLOCK.__contains__, forms):
        if at not in firsts and forms[at - 1][-1].isdigit():
            readings[at] = f"{forms[at][0].lower()}.m.", "NOUN"
    return [lemma for lemma, _ in readings], [pos for _, pos in readings]
