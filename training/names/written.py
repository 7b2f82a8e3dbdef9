"""Sentences made from the model-written patterns of `sentences.txt` and `slots.toml`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random

_HERE = Path(__file__).parent
_NAME = re.compile(r"\[(PER|ORG|LOC|MISC) ([^]]*)]")
_SMALL = {"a", "an", "and", "as", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}


@cache
def slots() -> dict[str, list[str]]:
    table = tomllib.loads((_HERE / "slots.toml").read_text(encoding="utf-8"))
    return {name: re.split(r"; |\n", fillers.strip()) for name, fillers in table.items()}


@cache
def patterns() -> list[str]:
    lines = (_HERE / "sentences.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def title_case(words: Sequence[str], every_word: bool = False) -> list[str]:
    return [
        word if at and word in _SMALL and not every_word else word[:1].upper() + word[1:]
        for at, word in enumerate(words)
    ]


@cache
def _parts(pattern: str) -> list[str | list[str]]:
    """The plain text, and for each outermost pair of braces its choices."""
    parts: list[str | list[str]] = []
    depth, piece, choices = 0, "", []
    for char in pattern:
        depth += (char == "{") - (char == "}")
        if (char, depth) == ("{", 1):
            parts.append(piece)
            piece, choices = "", []
        elif (char, depth) in (("|", 1), ("}", 0)):
            choices.append(piece)
            piece = ""
            parts += [choices] * (char == "}")
        else:
            piece += char
    return [*parts, piece]


def _filled(pattern: str, fillers: Mapping[str, Sequence[str]], random: Random) -> str:
    """Choices may name slots only if the first of them does."""
    text = ""
    for part in _parts(pattern) if "{" in pattern else [pattern]:
        if isinstance(part, str):
            text += part
        elif len(part) > 1:
            choice = random.choice(part)
            is_slot = choice in fillers and part[0] in fillers
            text += _filled(f"{{{choice}}}" if is_slot else choice, fillers, random)
        else:
            (slot,) = part
            name = slot if slot in fillers else slot.lower().lstrip("_")
            filler = _filled(random.choice(fillers[name]), fillers, random)
            if slot[0] == "_":
                filler = re.sub(r"\W", "", filler)
            elif slot != name:
                filler = filler.upper() if slot.isupper() else " ".join(title_case(filler.split()))
            text += filler
    return text


def written(
    fillers: Mapping[str, Sequence[str]], random: Random, pattern: str = ""
) -> tuple[str, list[tuple[int, int, str]]]:
    """A sentence, and the (start, end, type) of its names."""
    pieces = _NAME.split(_filled(pattern or random.choice(patterns()), fillers, random))
    text, spans = pieces[0], []
    for kind, name, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
        spans.append((len(text), len(text) + len(name), kind))
        text += name + rest
    return text, spans
