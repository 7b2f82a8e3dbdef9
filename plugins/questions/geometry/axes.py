"""`shift`, `difference` and `axis`: directions of meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Bar,
    InputError,
    Lang,
    Limits,
    Point,
    Ranking,
    Ref,
    Result,
    Say,
    Scatter,
    Scored,
    Space,
    Table,
    Term,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import top_k, unit

from .pictures import Out, save_pictures
from .relations import Method
from .seeds import HERE, MOST_WORDS, SECTION, Pair, lines_of, seeds_of
from .shapes import unlike

_MOST_PAIRS = 5000
# Two axes with a cosine above this say the same.
_ALIKE = 0.4
_MERGED = 0.25
# How fast an axis loses by standing later in the inventory, among the less plain ones.
_OBSCURITY = 0.2
# By chance alone, the best of a few hundred axes has a cosine of about this.
_CHANCE = 0.17
_SCALE_WIDTH = 31


def pairs_of(text: str) -> list[Pair]:
    """Reads `he:she, man:woman`, with commas, spaces or lines between the pairs."""
    found = []
    for item in re.split("[,;\n]", text):
        spelt = re.sub(" (to|к|ко|в) ", ":", " ".join(item.split())).replace(" :", ":")
        spelt = spelt.replace(": ", ":")
        for pair in spelt.split() if spelt.count(":") > 1 else filter(None, [spelt]):
            first, _, second = pair.partition(":")
            if not first or not second or ":" in second:
                raise UsageError(f'"{pair[:80]}" is not a pair', "write he:she,man:woman")
            found.append((first, second))
    if len(found) > _MOST_PAIRS:
        raise UsageError(f"there are over {_MOST_PAIRS:,} pairs", "give fewer")
    return found


@command(section=SECTION, says=HERE, reads="workspace")
def shift(
    space: Space,
    word: Term,
    *,
    by: Annotated[str, "Pairs that show the move, each from:to, as in he:she,man:woman."],
    strength: Annotated[float, "How far to move; below 0, backwards.", Limits(-100, 100)] = 1.0,
    keep: Annotated[bool, "Let the given words be answers."] = False,
    top: Top = 10,
) -> Ranking:
    """Move a word the way that some pairs of words go, on average."""
    pairs = [(space.term(a), space.term(b)) for a, b in pairs_of(by)]
    if not pairs:
        raise UsageError("--by has no pair", "write he:she,man:woman")
    move = np.mean([b.vector - a.vector for a, b in pairs], axis=0)
    given = [] if keep else [word, *(term for pair in pairs for term in pair)]
    title = f"{word} + {strength:g} × ({', '.join(f'{a} → {b}' for a, b in pairs[:5])})"
    return Ranking.of(space.nearest(word.vector + strength * move, top, given), title)


@dataclass(frozen=True)
class Axis:
    """One that is not `confident` fits no better than the best would by chance."""

    poles: list[str]
    score: float
    confident: bool


@dataclass(frozen=True)
class Difference(Result):
    """Each axis has its first pole on the side of `a`."""

    a: str
    b: str
    axes: list[Axis]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.a} − {self.b}", "title")
        rows = [(*x.poles, Bar(x.score), "" if x.confident else "?") for x in self.axes]
        yield Table(rows, [self.a, self.b, "", ""])
        if not all(axis.confident for axis in self.axes):
            yield Say("? marks a fit that chance could give", "quiet")


@command(section=SECTION, says=HERE, reads="workspace")
def difference(
    workspace: Workspace,
    space: Space,
    which_space: str,
    a: Term,
    b: Term,
    *,
    axes: Annotated[
        Path | str | None, "More axes: a file of them, or sweet:savoury,tame:feral."
    ] = None,
    method: Method = "default",
    lang: Lang = None,
    top: Top = 10,
) -> Difference:
    """Name the antonym axes that best explain how one word differs from another.

    The workspace's axes.txt, if it has one, adds to the axes.
    """
    if a.text == b.text:
        raise UsageError(f'both words are "{a}"', "name two different words")
    seeds = seeds_of(workspace, lang, which_space)
    own = _own_axes(workspace, space, str(lang), axes)
    stock = seeds.antonyms if (HERE / seeds.lang).is_dir() or not own else []
    poles = [*((x.text, y.text) for x, y in own), *stock]
    moves = [x.vector - y.vector for x, y in own]
    directions = unit(np.array([*moves, *(np.subtract(*seeds.sides(stock)) if stock else ())]))
    plainness = np.ones(len(poles))
    if method == "default":
        # Two words differ in much besides their opposition. Like axes cancel that out.
        alike = directions[len(own) :] @ directions[len(own) :].T
        directions[len(own) :] = unit((alike * (abs(alike) > _MERGED)) @ directions[len(own) :])
        plainness[len(own) :] = (1 + np.arange(len(stock)) / 10) ** -_OBSCURITY
    cosines = directions @ unit(a.vector - b.vector)
    scores = np.abs(cosines) * plainness
    # A word does not explain itself, unless the user made it a pole.
    order = [
        place
        for place in top_k(scores, len(scores)).tolist()
        if place < len(own) or {a.text, b.text}.isdisjoint(poles[place])
    ]

    def distinct() -> Iterator[Axis]:
        said: set[str] = set()
        for place in (order[turn] for turn in unlike(directions[order], _ALIKE)):
            if said.isdisjoint(poles[place]):
                said.update(poles[place])
                facing = list(poles[place][:: 1 if cosines[place] > 0 else -1])
                yield Axis(facing, float(scores[place]), bool(abs(cosines[place]) > _CHANCE))

    return Difference(a.text, b.text, list(islice(distinct(), min(top, len(order)))))


def _own_axes(
    workspace: Workspace, space: Space, lang: str, given: Path | str | None
) -> list[tuple[Term, Term]]:
    kept = workspace.file("axes.txt")
    # One file serves all the workspace's languages.
    writes = workspace.language(lang).writes
    pairs = [pair for pair in _read(kept) if writes("".join(pair))] if kept.is_file() else []
    if isinstance(given, Path):
        pairs += _read(given)
    elif given and ":" not in given:
        raise UsageError(f'"{given[:80]}" is neither a file nor pairs', "write sweet:savoury")
    elif given:
        pairs += pairs_of(given)
    return [(space.term(first), space.term(second)) for first, second in pairs]


def _read(path: Path) -> list[Pair]:
    try:
        return pairs_of("\n".join(lines_of(path.read_text(encoding="utf-8-sig"))))
    except UsageError as error:
        raise InputError(f"{path}: {error.message}", error.hint, private=True) from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text", "save it as UTF-8", private=True) from None


@dataclass(frozen=True)
class Placement(Result):
    """A score is -1 at the first pole and 1 at the second."""

    answers_in = "words"
    poles: list[str]
    words: list[Scored]

    def view(self) -> Iterator[View]:
        reach = max(*(abs(word.score) for word in self.words), 0.25)
        rows = []
        for word in self.words:
            scale = list("┼".center(_SCALE_WIDTH, "─"))
            scale[round((word.score / reach + 1) / 2 * (_SCALE_WIDTH - 1))] = "●"
            rows.append((Ref.to_term(word.term), word.score, "".join(scale)))
        left, right = f"← {self.poles[0]} ", f"{self.poles[1]} →"
        yield Table(rows, ["", "", left + right.rjust(_SCALE_WIDTH - len(left))])


@command(section=SECTION, says=HERE, reads="workspace")
def axis(
    first: Term,
    second: Term,
    words: Annotated[list[Term], Limits(1, MOST_WORDS)],
    *,
    out: Out = None,
) -> Placement:
    """Place words on the axis between two poles."""
    if first.text == second.text:
        raise UsageError(f'both poles are "{first}"', "name two different words")
    half, middle = (second.vector - first.vector) / 2, (second.vector + first.vector) / 2
    scores = (np.array([word.vector for word in words]) - middle) @ half / (half @ half + 1e-12)
    placed = [Scored(words[i].text, float(scores[i])) for i in np.argsort(scores, kind="stable")]
    points = [Point(word.score, -row, word.term) for row, word in enumerate(placed)]
    ends = [Point(x, -len(placed), pole.text, "poles") for x, pole in ((-1, first), (1, second))]
    save_pictures(out, Scatter([*ends, *points], [(0, 1)], f"{first} ↔ {second}"))
    return Placement([first.text, second.text], placed)
