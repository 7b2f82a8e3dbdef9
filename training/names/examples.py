"""Labelled sentences from the teacher and from the public sets, in one convention.

A name has no title, article or "#" before it. A handle is a name, with its "@".
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data import records
from benchmarks.entities import TWEETS, name_halves
from textmine.plugins.languages.english.recogniser import LABELS
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.batches import tagged_runs
from textmine.toolkit.rules import Run

from .teacher import sentences
from .written import slots

# A row of zeros teaches nothing.
_CERTAIN = np.eye(len(LABELS), dtype=np.float32)
_PLAIN_SENTENCES = 15_000


class Example(NamedTuple):
    words: list[str]
    targets: Matrix
    names: list[Run]


def certain(kind: str, length: int) -> Matrix:
    """The targets of one name, or with no `kind`, of words that are in none."""
    begin = LABELS.index(f"B-{kind}") if kind else 0
    return _CERTAIN[[begin] + [begin + bool(kind)] * (length - 1)]


def _example(words: list[str], targets: Matrix) -> Example:
    return Example(words, targets, tagged_runs([LABELS[at] for at in targets.argmax(axis=1)]))


@cache
def _tokens(run: str) -> list[str]:
    return [token.text for token in _tokenizer()(run)]


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer


def marked(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> Example:
    """From the character offsets of the names."""
    words, starts = [], []
    for run in re.finditer(r"\S+", text):
        at = run.start()
        for word in _tokens(run[0]):
            words.append(word)
            starts.append(at)
            at += len(word)
    targets, names = certain("", len(words)), []
    for start, end, kind in spans:
        inside = [at for at, offset in enumerate(starts) if start <= offset < end]
        if inside:
            targets[inside] = certain(kind, len(inside))
            names.append((inside[0], inside[-1] + 1, kind))
    return Example(words, targets, names)


@cache
def _listed(slot: str) -> frozenset[str]:
    return frozenset(word.lower() for word in slots()[slot])


def _conventional(example: Example) -> Example:
    words, targets, names = example
    for (first, gap, kind), (after, stop, following) in pairwise(names):
        particles = after > gap and _listed("particle").issuperset(words[gap:after])
        if particles and kind == following == "PER":
            targets[first:stop] = certain(kind, stop - first)
    for first, stop, kind in _example(words, targets).names:
        before = _listed("title") if kind == "PER" else ()
        start = first
        if (
            first > 1
            and words[first - 1] == "-"
            and words[first - 2].lower() in _listed("particle")
        ):
            targets[first - 2 : stop] = certain(kind, stop - first + 2)
        while start < stop - 1 and (
            words[start] in ("#", "the", ".") or words[start].lower().rstrip(".") in before
        ):
            start += 1
        if stop - start == 1 and words[start].lower().rstrip(".") in _listed("no_name"):
            targets[first:stop] = certain("", stop - first)
        elif start > first:
            targets[first:start] = certain("", start - first)
            targets[start:stop] = certain(kind, stop - start)
    return _example(words, targets)


def _gold(record: dict[str, Any]) -> Example:
    return marked(record["text"], ((e["start"], e["end"], e["type"]) for e in record["entities"]))


def _post(record: dict[str, Any]) -> Example:
    """The sets disagree on handles, so one that is not marked teaches nothing."""
    words, targets, names = _gold(record)
    for first, stop, kind in names:
        if first and words[first - 1] == "@" and stop - first == 1 and kind != "LOC":
            targets[first - 1 : stop] = certain(kind, 2)
    for at, word in enumerate(words):
        if word[0] == "@" and targets[at + (word == "@" and at + 1 < len(words)), 0]:
            targets[at : at + 1 + (word == "@")] = 0
    return _conventional(_example(words, targets))


def _novels(data: Path, taught: Sequence[Example]) -> Iterator[Example]:
    """A novel's names recur, so the teacher's majority for each labels many more sentences."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for words, targets, _ in taught:
        for word, label in zip(words, targets.argmax(axis=1)):
            votes[word][LABELS[label][2:]] += 1
    usual = {word: tally.most_common(1)[0][0] for word, tally in votes.items()}
    for text in sentences(data, "novels", unwrap=True):
        words = marked(text).words
        kinds = [usual.get(word) if word[0].isupper() else "" for word in words]
        # What the teacher takes for an organisation in a novel seldom is one.
        if any(kinds) and "ORG" not in kinds and None not in kinds:
            runs = (certain(kind, len(list(run))) for kind, run in groupby(kinds))
            yield _example(words, np.vstack(list(runs)))


def _agreed(taught: Sequence[Example], gold: Iterable[Example]) -> Iterator[Example]:
    """GUM's names are derived by rule, so they count only where the teacher agrees."""
    opinions = {tuple(example.words): example.targets for example in taught}
    for words, targets, _ in gold:
        if (teacher := opinions.get(tuple(words))) is not None:
            theirs, ours = teacher.argmax(axis=1), targets.argmax(axis=1)
            same = (theirs == ours) | ((ours == 0) & (theirs < LABELS.index("B-PER")))
            yield _example(words, np.where(same[:, None], teacher, (teacher + targets) / 4))
        elif not targets[:, 1:].any():
            yield Example(words, targets, [])


def _plain(data: Path, source: str) -> list[Example]:
    """Sentences need no teacher if their only capital opens a common word."""
    every = sentences(data, source, unwrap=True)
    lower = Counter(word for sentence in every[:50_000] for word in sentence.split())
    opening = Counter(sentence.split()[0].lower() for sentence in every[:50_000])

    def has_no_name(sentence: str) -> bool:
        first, _, rest = sentence.lstrip("\"'").partition(" ")
        word = first.lower()
        return rest.replace("I ", "").islower() and lower[word] > 2 + opening[word] / 20

    return [marked(text) for text in islice(filter(has_no_name, every), _PLAIN_SENTENCES)]


def sources(data: Path, work: Path) -> dict[str, list[Example]]:
    found: dict[str, list[Example]] = defaultdict(list)
    for path in sorted(work.glob("labels-*.json")):
        for source, words, shares in json.loads(path.read_text()):
            found[source].append(_conventional(_example(words, np.float32(shares) / 100)))
    found["novels"] = list(_novels(data, found["novels"]))
    gum = map(_conventional, map(_gold, records(data / "train/en-entities-gum.jsonl.gz")))
    found["gum"] = list(_agreed(found["gum"], gum))
    found["posts"] = list(map(_post, records(data / "train/en-entities-wnut17.jsonl.gz")))
    found["tweets"] = list(map(_post, name_halves(data, TWEETS).tuning))
    found["plain"] = _plain(data, "wikipedia") + _plain(data, "speeches")
    found["plain fiction"] = _plain(data, "novels")
    return found
