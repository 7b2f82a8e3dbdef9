"""Learning to read questions, from the examples and cues that the commands declare."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textmine.api import Artifact, Command, Language
from textmine.api.commands import asked_in
from textmine.api.parameters import REQUIRED
from textmine.artifacts.space import Space
from textmine.chat import wording
from textmine.chat.features import Describer
from textmine.chat.logistic import Logistic, fit_logistic
from textmine.chat.tokens import Token, tokenize

NONE = "-"
_ENOUGH_EXAMPLES = 20


@dataclass(frozen=True)
class _Example:
    """A tagged question. A tag is 1 where an argument starts, 2 inside one, and 0 elsewhere."""

    command: str
    tokens: list[Token]
    tags: list[int]


def examples(commands: Sequence[Command], language: Language) -> list[tuple[str, str]]:
    """Questions with their arguments in braces. Each cue makes up a few more."""
    found = [(NONE, line) for line in asked_in(Path(__file__).parent, language.code).get(NONE, ())]
    for command in commands:
        asked = command.phrasings("asked", language.code)
        found += [(command.name, line) for line in asked]
        for place, cue in enumerate(cues_of(command, language)):
            words = _arguments(command, language, place)
            between = f" {wording.conjunction(language.code)} " if len(words) == 2 else ", "
            listed, cue = between.join(words), cue.replace("*", "")
            made = [f"{cue} {listed}"]
            if len(asked) < _ENOUGH_EXAMPLES:
                opening = wording.opening(language.code, place)
                made += [f"{listed} {cue}?", f"{opening} {cue} {listed}"]
            found += [(command.name, line) for line in made]
    return found


def cues_of(command: Command, language: Language) -> list[str]:
    return [cue for cue in command.phrasings("cues", language.code) if language.writes(cue)]


def _arguments(command: Command, language: Language, seed: int) -> list[str]:
    wanted = [a for place, a in enumerate(command.arguments) if a.default is REQUIRED or not place]
    count, words = sum(3 if a.many else 1 for a in wanted), wording.stand_ins(language.code)
    return [
        "{" + words[(4 * seed + n + len(command.name)) % len(words)] + "}" for n in range(count)
    ]


def _example(command: str, line: str) -> _Example:
    spans = [
        (match.start() - 2 * number, match.end() - 2 * number - 2)
        for number, match in enumerate(re.finditer(r"\{[^{}]*\}", line))
    ]
    tokens, tags, last = tokenize(line.replace("{", "").replace("}", "")), [], None
    for token in tokens:
        span = next((s for s in spans if s[0] < token.end and token.start < s[1]), None)
        tags.append(0 if span is None else 2 if span == last else 1)
        last = span
    return _Example(command, tokens, tags)


def learn(marked: Sequence[tuple[str, str]], cues: dict[str, list[str]], space: Space) -> Artifact:
    """One model finds a question's arguments, and the other its command."""
    parsed = [example for pair in marked if (example := _example(*pair)).tokens]
    describer = Describer(space, cues)
    seen = Counter(
        word.lemma
        for example in parsed
        for word, tag in zip(describer.words(example.tokens), example.tags)
        if not tag
    )
    # A word seen once teaches what to make of a word never seen.
    describer.frame = frame = {lemma for lemma, count in seen.items() if count > 1}

    named: list[list[str]] = []
    tags: list[int] = []
    dense = []
    for example in parsed:
        # Out of scope, there are words that look like arguments; nothing says which.
        for command in ("", example.command) if example.command != NONE else ():
            rows, vectors = describer.of_tokens(example.tokens, command)
            named += rows
            tags += example.tags
            dense.append(vectors)
    tagger = fit_logistic(named, np.concatenate(dense), np.array(tags), 3, epochs=5)

    tag = Logistic(tagger["features"], tagger["weights"])
    random, names = np.random.default_rng(0), sorted({example.command for example in parsed})
    lines, classes = [], []
    for example in parsed:
        chances = tag(*describer.of_tokens(example.tokens, ""))
        # As the tagger reads it, and as it might have: it errs more on questions that it never saw.
        noisy = np.log(chances + 1e-3) + 1.5 * random.gumbel(size=chances.shape)
        for subjects in (chances.argmax(axis=1), noisy.argmax(axis=1)):
            lines.append(describer.of_line(example.tokens, subjects.tolist()))
            classes.append(names.index(example.command))
    signs, centres = zip(*lines)
    chooser = fit_logistic(signs, np.array(centres), np.array(classes), len(names), epochs=15)
    return {
        "frame": sorted(frame),
        "commands": names,
        **{f"tagger.{name}": value for name, value in tagger.items()},
        **{f"chooser.{name}": value for name, value in chooser.items()},
    }
