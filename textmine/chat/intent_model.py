"""Guess a question that fits no template: which command it calls for, and about what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from textmine.api import Command
from textmine.api.parameters import REQUIRED, Limits
from textmine.artifacts.space import Space
from textmine.chat.features import Describer
from textmine.chat.intent_training import NONE, cues_of, examples, learn
from textmine.chat.logistic import Logistic
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import names_in, term_of, text_of
from textmine.chat.tokens import Token
from textmine.store.objects import digest
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.models import Derived
from textmine.workspace import Workspace

_COMMANDS_TRIED = 4
# How much the arguments' fit counts beside the command's own likelihood.
_FIT = 0.6
# Below this log likelihood, it is better to admit not having understood.
_SURE_ENOUGH, _SURE_ALONE = -2.5, -0.7
# The same where the documents could answer, without a cue and with one.
_BESIDE_DOCUMENTS = -0.5, -1.5


@dataclass(frozen=True)
class Guess:
    command: Command
    terms: list[str]
    # Words that look like arguments, and that the command has no place for.
    ignored: list[str]
    # Its log likelihood, and whether the line has a cue of the command.
    score: float
    cued: bool

    def is_sure(self, wary: bool) -> bool:
        """Whether it beats looking the line up in the documents, which a `wary` line speaks of."""
        return self.score > (_BESIDE_DOCUMENTS[self.cued] / (1 + wary))


@dataclass(frozen=True)
class _Subject:
    first: int
    stop: int
    # The log odds that it is an argument.
    odds: float


class IntentModel:
    """One language's model. It is trained on first use, and kept in the cache."""

    def __init__(self, workspace: Workspace, lang: str) -> None:
        commands, language = list(workspace.host.commands.values()), workspace.host.language(lang)
        assert language.base
        # Imported vectors are there so that nothing need be downloaded.
        imported = None if language.base.find() else workspace.built.manifest.bases.get(lang)
        stock = None if imported else Space(language.base.load(), None, language.lemmas)
        space = stock or workspace.built.space(lang, "base")
        marked = examples(commands, language)
        cues = {command.name: cues_of(command, language) for command in commands}
        sources = sorted(Path(__file__).parent.glob("*.*[lyv]"))
        key = digest(
            marked,
            cues,
            imported or language.base.name,
            [path.read_text("utf-8") for path in sources],
        )
        model = Derived(
            f"{language.code}-questions-{key}", "", lambda: learn(marked, cues, space)
        ).load()
        self._commands = {command.name: command for command in commands}
        self._names: list[str] = model["commands"]
        self._describer = Describer(space, cues, set(model["frame"]))
        self._tag = Logistic(model["tagger.features"], model["tagger.weights"])
        self._choose = Logistic(model["chooser.features"], model["chooser.weights"])

    def __call__(self, tokens: Sequence[Token], lookup: WordLookup) -> Guess | None:
        glued = names_in(tokens, lookup)  # Each makes one name with the token before.
        chances = self._tags(tokens, "", glued)
        likely = self._likely(tokens, chances.argmax(axis=1).tolist())
        best, guess = max(_SURE_ENOUGH, float(likely[self._names.index(NONE)])), None
        for place in np.argsort(-likely)[:_COMMANDS_TRIED].tolist():
            if self._names[place] == NONE:
                continue
            command = self._commands[self._names[place]]
            subjects = _subjects(tokens, self._tags(tokens, command.name, glued), command)
            chosen = _chosen(subjects, command)
            if chosen is None:
                continue
            chosen = _parted(chosen, tokens, lookup) if _arity(command).most > 3 else chosen
            tags = [0] * len(tokens)
            for subject in chosen:
                tags[subject.first : subject.stop] = [1] + [2] * (subject.stop - subject.first - 1)
            left = [subject for subject in subjects if not tags[subject.first]]
            fit = sum(min(s.odds, 0) for s in chosen) - sum(max(s.odds, 0) for s in left)
            score = (likely[place] + self._likely(tokens, tags)[place]) / 2 + _FIT * fit
            # With no argument to bear it out, a guess has to be much surer.
            if score > best and (chosen or score > _SURE_ALONE):
                terms, ignored = (
                    [term_of(tokens[s.first : s.stop], lookup) for s in group]
                    for group in (chosen, [s for s in left if s.odds > -1 and command.arguments])
                )
                cued = any(command.name in names for names in self._describer.cued(tokens))
                best, guess = score, Guess(command, terms, ignored, score, cued)
        return guess

    def _tags(self, tokens: Sequence[Token], command: str, glued: Collection[int]) -> Matrix:
        chances = self._tag(*self._describer.of_tokens(tokens, command))
        for place in sorted(glued):
            outside = min(chances[place - 1, 0], chances[place, 0])
            if outside < 0.5:
                chances[place] = outside, 0, 1 - outside
                if place - 1 not in glued:
                    chances[place - 1] = outside, 1 - outside, 0
        return chances

    def _likely(self, tokens: Sequence[Token], tags: Sequence[int]) -> Matrix:
        signs, vector = self._describer.of_line(tokens, tags)
        return np.log(self._choose([signs], vector[None])[0] + 1e-9)


def _arity(command: Command) -> Limits:
    arguments = command.arguments
    if arguments and arguments[0].many:
        return arguments[0].limits or Limits(arguments[0].default is REQUIRED)
    return Limits(sum(argument.default is REQUIRED for argument in arguments), len(arguments))


def _subjects(tokens: Sequence[Token], chances: Matrix, command: Command) -> list[_Subject]:
    """Each word, joined to the one before where that is likelier than its standing alone."""
    odds = np.log((1 - chances[:, 0] + 1e-4) / (chances[:, 0] + 1e-4)).tolist()
    joins = [
        place
        for place in range(1, len(tokens))
        if chances[place].argmax() == 2 and odds[place - 1] > -2.5
        and all(token.is_word and not token.quoted for token in tokens[place - 1 : place + 1])
    ]  # fmt: skip
    joins.sort(key=lambda place: chances[place, 2])
    while joins and sum(value > 0 for value in odds) - len(joins) < _arity(command).least:
        joins.pop(0)
    subjects: list[_Subject] = []
    for place, token in enumerate(tokens):
        if place in joins:
            last = subjects.pop()
            subjects.append(_Subject(last.first, place + 1, max(last.odds, odds[place])))
        elif token.is_word:
            subjects.append(_Subject(place, place + 1, odds[place]))
    return subjects


def _parted(chosen: list[_Subject], tokens: Sequence[Token], lookup: WordLookup) -> list[_Subject]:
    """Where nothing parts the items of a list, each word is one, unless they make a set phrase."""
    if len(chosen) < 2 or any(a.stop < b.first for a, b in pairwise(chosen)):
        return chosen
    return [
        part
        for s in chosen
        for part in (
            [s]
            if lookup.listed(text_of(tokens[s.first : s.stop]))
            else [_Subject(place, place + 1, s.odds) for place in range(s.first, s.stop)]
        )
    ]


def _chosen(subjects: Sequence[_Subject], command: Command) -> list[_Subject] | None:
    arity = _arity(command)
    if len(subjects) < arity.least:
        return None
    count = int(min(max(sum(subject.odds > 0 for subject in subjects), arity.least), arity.most))
    ranked = sorted(subjects, key=lambda subject: -subject.odds)
    return sorted(ranked[:count], key=lambda subject: subject.first)
