"""Reading a question that fits no template: which command its words call for, and about what.

Each command is scored by the cues that the line has for it, less the words that it would have to
pass over. Its arguments are the words that look most like a subject.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from textmine.analysis.lemma_vectors import ADJECTIVE, NOUN
from textmine.api import Command
from textmine.api.parameters import REQUIRED, Limits
from textmine.chat import wording
from textmine.chat.lexicon import Lexicon
from textmine.chat.phrases import is_talk, name_runs, parts_items, text_of
from textmine.chat.templates import Token
from textmine.spelling import fold

_CUE, _HINT, _ENOUGH = 2.0, 0.8, 1.1
# A word that weighs less than this is talk, and is passed over without a remark.
_WEIGHTY = 0.5


@dataclass(frozen=True)
class Subject:
    """A word or name that the question may be about: tokens from `first` up to `stop`."""

    text: str
    first: int
    stop: int
    weight: float


@dataclass(frozen=True)
class Reading:
    score: float
    terms: list[str]
    ignored: list[str]


def fits(key: str, word: str) -> bool:
    return key.startswith(word[:-1]) if word.endswith("*") and len(word) > 1 else key == word


class Cues:
    """One command's cues, which call for it, and hints, which only lean to it."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.phrases = [
            (fold(phrase).split(), weight)
            for kind, weight in (("cues", _CUE), ("hints", _HINT))
            for phrase in command.phrasings(kind)
        ]

    def read(self, tokens: Sequence[Token], lexicon: Lexicon) -> Reading | None:
        strength, cued = self._found([token.key for token in tokens])
        if not strength:
            return None
        subjects = _subjects(tokens, cued, lexicon)
        arguments = self.command.arguments
        if arguments and arguments[0].many:
            chosen = _list(tokens, subjects, lexicon)
            if len(chosen) not in (arguments[0].limits or Limits(1)):
                return None
            fit = {1: -0.8, 2: 0.0}.get(len(chosen), 0.4)
        else:
            least = sum(argument.default is REQUIRED for argument in arguments)
            chosen = _best(subjects, least, len(arguments), lexicon)
            if len(chosen) < least:
                return None
            fit = sum(0.15 if subject.weight > _WEIGHTY else -0.9 for subject in chosen)
        taken = {place for subject in chosen for place in range(subject.first, subject.stop)}
        ignored = [s for s in subjects if s.first not in taken and s.weight > _WEIGHTY]
        fit += 0.3 * (not ignored) - sum(0.25 * min(subject.weight, 3) for subject in ignored)
        if strength + fit < _ENOUGH:
            return None
        return Reading(strength + fit, [s.text for s in chosen], [s.text for s in ignored])

    def _found(self, keys: Sequence[str]) -> tuple[float, set[int]]:
        """How strongly the line calls for the command, and the places of the words that do."""
        matches = [
            (weight + 0.25 * (len(words) - 1), range(place, place + len(words)))
            for words, weight in self.phrases
            for place in range(len(keys) - len(words) + 1)
            if fits(keys[place], words[0]) and all(map(fits, keys[place:], words))
        ]
        strength, cued = 0.0, set[int]()
        for weight, places in sorted(matches, key=lambda match: -match[0]):
            if cued.isdisjoint(places):
                strength += weight * (0.3 if cued else 1)
            cued.update(places)
        return strength, cued


def _subjects(tokens: Sequence[Token], cued: set[int], lexicon: Lexicon) -> list[Subject]:
    """Every word or name that is not filler, weighed by how much it looks like a subject."""
    places = {token.start: place for place, token in enumerate(tokens)}
    runs = name_runs(tokens, lexicon)
    repeats = Counter(lexicon.lemma(text_of(run)) for run in runs)
    subjects: dict[str, Subject] = {}
    for run in runs:
        first, text = places[run[0].start], text_of(run)
        stop, lemma = first + len(run), lexicon.lemma(text)
        before = [token.key for token in tokens[max(first - 2, 0) : first]]
        while before and before[-1] in ("a", "an", "the"):
            before.pop()
        marked = bool(before) and before[-1] in wording.words("markers")
        if run[0].quoted:
            weight = 4.0
        elif cued.issuperset(range(first, stop)):
            weight = 0.05
        elif all(is_talk(token, lexicon) or token.key.isdecimal() for token in run):
            weight = 0.2 + 0.2 * marked + 0.002 * first
        else:
            parts = lexicon.parts(run[-1].text)
            weight = 0.55 + 0.5 * lexicon.rarity(text) + 0.7 * marked + 0.002 * first
            weight += 0.5 if parts & NOUN else 0.25 if parts & ADJECTIVE else 0
            weight += 0.4 * (first > 0 and text[0].isupper())
            # "A doctor works in a hospital; where does a teacher work?"
            weight -= 0.9 * (repeats[lemma] > 1)
        if weight > 0.1 and (lemma not in subjects or subjects[lemma].weight < weight - 0.2):
            subjects[lemma] = Subject(text, first, stop, weight)
    return sorted(subjects.values(), key=lambda subject: subject.first)


def _joined(subjects: Sequence[Subject], lexicon: Lexicon, most: int) -> list[Subject]:
    """Neighbouring words made phrases, for as long as there are more than `most`."""
    joined = list(subjects)
    for left, right in reversed(list(pairwise(range(len(joined))))):
        a, b = joined[left], joined[right]
        words = f"{a.text} {b.text}".split()
        near = a.stop == b.first and max(a.weight, b.weight) < 4 and len(words) <= 3
        if len(joined) > most and near and lexicon.is_phrase(words):
            weight = max(a.weight, b.weight) + 0.2
            joined[left : right + 1] = [
                replace(a, text=" ".join(words), stop=b.stop, weight=weight)
            ]
    return joined


def _best(subjects: Sequence[Subject], least: int, most: int, lexicon: Lexicon) -> list[Subject]:
    weighty = _joined([s for s in subjects if s.weight > _WEIGHTY], lexicon, most)
    spare = [s for s in subjects if s.weight <= _WEIGHTY]
    ranked = sorted([*weighty, *spare], key=lambda subject: -subject.weight)
    chosen = ranked[: max(least, min(len(weighty), most))]
    return sorted(chosen, key=lambda subject: subject.first)


def _list(tokens: Sequence[Token], subjects: Sequence[Subject], lexicon: Lexicon) -> list[Subject]:
    """The weightiest run of subjects that only commas, "and" and articles stand between."""
    runs: list[list[Subject]] = []
    for subject in subjects:
        between = tokens[runs[-1][-1].stop : subject.first] if runs else []
        apart = [t for t in between if t.key not in wording.words("articles")]
        if runs and all(parts_items(t) and t.text[0] not in ":?!.—–" for t in apart):
            runs[-1].append(subject)
        else:
            runs.append([subject])
    lists = [_items(tokens, run, lexicon) for run in runs]
    longest = max(lists, key=lambda items: sum(min(s.weight, 2) for s in items), default=[])
    weighty = [subject for subject in subjects if subject.weight > _WEIGHTY]
    return longest if len(longest) > 2 or len(longest) * 2 > len(weighty) else weighty


def _items(tokens: Sequence[Token], run: list[Subject], lexicon: Lexicon) -> list[Subject]:
    def alone(subject: Subject) -> bool:
        around = [
            *tokens[max(subject.first - 1, 0) : subject.first],
            *tokens[subject.stop : subject.stop + 1],
        ]
        return all(parts_items(t) or t.key in ("a", "an") for t in around)

    # A talk word is an item only where it stands by itself among others.
    kept = [s for s in run if s.weight > _WEIGHTY or (alone(s) and len(run) > 2)]
    gaps = sum(a.stop < b.first for a, b in pairwise(kept))
    return _joined(kept, lexicon, 0) if gaps > 1 else kept
