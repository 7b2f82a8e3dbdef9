"""Terms: the names and content words of a document, each as one unit."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from textmine.api import Document, Language, Layer, annotator, word_list
from textmine.toolkit.arrays import Mask, ranges
from textmine.toolkit.batches import respaced
from textmine.toolkit.joined import Joined, taken
from textmine.toolkit.spelling import fold, folded
from textmine.toolkit.terms import NAMES, NOT_NAMES

_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"}
_WORDLIKE = re.compile(r"(?=.*[^\W\d_].*[^\W_]|.*[^\W_].*[^\W\d_])[^\W_][\w'&+.-]{1,39}")
_LONGEST_NAME = 8


@annotator(provides="terms", requires=("tokens", "morphology", "entities", "groups"))
def terms(
    documents: Sequence[Document], language: Language, *, stop_words: Sequence[str] = ()
) -> Sequence[Layer]:
    """Make each name and each content word a term.

    `form` is how the text spells it. `phrase` is the dictionary form of the noun group that it
    opens with the next term, if it does. `stop_words` are never terms, in any inflection.
    """
    joined = Joined.of(documents)
    found = _terms(joined, language.script)
    stopped = {fold(language.script(str(word))) for word in stop_words}
    return joined.split(_without(found, stopped) if stopped and found else found)


def _terms(joined: Joined, script: Callable[[str], str]) -> Layer:
    tokens, morphology = joined.whole["tokens"], joined.layers["morphology"]
    words = morphology.passing("pos", _CONTENT.__contains__)
    words &= morphology.recalled("lemma", _is_wordlike, bool)
    names = _names(joined.whole)
    firsts, stops = np.array([name[:2] for name in names], int).reshape(-1, 2).T
    words[ranges(firsts, stops)] = False
    kept, ends = words.copy(), tokens.end.copy()
    kept[firsts], ends[firsts] = True, tokens.end[stops - 1]
    places, rows = np.flatnonzero(kept), np.cumsum(kept) - 1
    spelt, kinds = (taken(morphology.whole[column], places) for column in ("lemma", "pos"))
    forms = taken(tokens["form"], places)
    for row, (first, stop, name, kind) in zip(rows[firsts].tolist(), names):
        spelt[row], kinds[row] = name, kind
        forms[row] = respaced(tokens, first, tokens["form"][first:stop])
    for row in rows[_with_own_capitals(joined, words)].tolist() if joined.lang == "ru" else ():
        spelt[row] = spelt[row].capitalize()
    for row in rows[_families(joined, words, names)].tolist() if joined.lang == "en" else ():
        spelt[row], kinds[row] = forms[row], "PROPN"
    phrases: list[str | None] = [None] * len(places)
    for place, phrase in _phrases(joined, kept, words):
        if kinds[row := rows.data[place]] not in NAMES:
            phrases[row] = phrase
    if script is not str:
        spelt, forms = [*map(script, spelt)], [*map(script, forms)]
    start, end = tokens.start[places], ends[places]
    return Layer(start, end, term=spelt, kind=kinds, form=forms, phrase=phrases)


def _without(found: Layer, stopped: set[str]) -> Layer:
    """The terms that are not stopped, with no phrase that is or that ends with one."""
    gone = [fold(a) in stopped or fold(b) in stopped for a, b in zip(found["term"], found["form"])]
    phrases = [
        None if phrase and (gone[row + 1] or fold(phrase) in stopped) else phrase
        for row, phrase in enumerate(found["phrase"])
    ]
    left, columns = np.flatnonzero(np.logical_not(gone)), found.columns | {"phrase": phrases}
    return Layer(
        found.start[left], found.end[left], **{n: taken(columns[n], left) for n in columns}
    )


def _phrases(joined: Joined, kept: Mask, words: Mask) -> Iterator[tuple[int, str]]:
    """The groups of two tokens that are a term and then a content word, by their first."""
    tokens, groups, morphology = (joined.whole[name] for name in ("tokens", "groups", "morphology"))
    parts, text = morphology["pos"], joined.whole.text
    first = np.searchsorted(tokens.start, groups.start)
    rows = np.flatnonzero(np.searchsorted(tokens.end, groups.end, "right") == first + 2)
    rows = rows[kept[first[rows]] & words[first[rows] + 1]]
    places = first[rows]
    pointing = joined.layers["morphology"].recalled("lemma", _is_pointer(joined.lang), bool)[places]
    starts, phrases = tokens.start[places].tolist(), taken(groups["normal"], rows)
    for place, start, phrase, points in zip(places.tolist(), starts, phrases, pointing.tolist()):
        # "high-profile case" has no "profile case" in it.
        passing = text[start - 1 : start] == "-"
        if not (passing or (points and parts[place] != "PROPN")):
            yield place, phrase


@cache
def _is_pointer(lang: str) -> Callable[[str], bool]:
    path = Path(__file__).with_name(f"pointing.{lang}.txt")
    pointers = word_list(path) if path.exists() else frozenset()
    return lambda lemma: folded(lemma) in pointers


def _with_own_capitals(joined: Joined, words: Mask) -> list[int]:
    """The Russian tagger takes "Газель" for a common noun, even in the middle of a sentence."""
    tokens, found = joined.layers["tokens"], []
    nouns = words & joined.layers["morphology"].passing("pos", "NOUN".__eq__)
    places, forms = (
        np.flatnonzero(nouns & tokens.recalled("form", str.istitle, bool)),
        tokens.whole["form"],
    )
    for at, before in zip(
        places.tolist(), (places - tokens.bounds[tokens.owners(places)]).tolist()
    ):
        quoted = before > 1 and forms[at - 1] in '«"„“' and forms[at - 2].isalpha()
        if quoted or (before and forms[at - 1].islower()):
            found.append(at)
    return found


def _families(joined: Joined, words: Mask, names: Sequence[tuple[int, int, str, str]]) -> list[int]:
    """The plurals of their documents' surnames. "The Grants" are not any one Grant."""
    tokens, morphology = joined.layers["tokens"], joined.whole["morphology"]
    forms, lemmas, parts = tokens.whole["form"], morphology["lemma"], morphology["pos"]
    lasts = np.array([stop - 1 for _, stop, _, kind in names if kind == "PERSON"], int)
    surnames = {*zip(tokens.owners(lasts).tolist(), taken(forms, lasts))}
    places = np.flatnonzero(words & tokens.recalled("form", _may_be_family, bool))
    return [
        at
        for at, owner in zip(places.tolist(), tokens.owners(places).tolist())
        if (owner, surname := forms[at][: len(lemmas[at])]) in surnames
        and surname != forms[at]
        and (parts[at] == "PROPN" or (at > tokens.bounds[owner] and forms[at - 1].islower()))
    ]


def _may_be_family(form: str) -> bool:
    return form.endswith("s") and form[0].isupper()


def _is_wordlike(lemma: str) -> bool:
    if lemma.isalpha():
        return 1 < len(lemma) <= 40
    return len(lemma) <= 40 and _WORDLIKE.fullmatch(lemma) is not None


def _names(document: Document) -> list[tuple[int, int, str, str]]:
    """Each name's first token, its stop token, its term and its type. None overlaps another."""
    entities = document["entities"]
    names = {
        first: (first, stop, name, kind if kind in NAMES else "PROPN")
        for (first, stop), name, kind in zip(
            entities.covering(document["tokens"]), entities["name"], entities["type"]
        )
        if kind not in NOT_NAMES and 0 < stop - first <= _LONGEST_NAME and len(name) > 1
    }
    found: list[tuple[int, int, str, str]] = []
    for first in sorted(names):
        if not found or found[-1][1] <= first:
            found.append(names[first])
    return found
