"""An epoch of training text: the examples with other names and in other cases, and written ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from .examples import Example, certain, marked
from .written import slots, title_case, written

# For each source: how many times an epoch reads it, and the share of its names that are swapped.
_MIX = {
    "wikipedia": (0.9, 0.1),
    "speeches": (1, 0.3),
    "novels": (1.2, 0.9),
    "gum": (1.5, 0.4),
    "posts": (1.2, 0.4),
    "tweets": (1.6, 0.4),
    "plain": (0.12, 0),
    "plain fiction": (0.6, 0),
}
_WRITTEN = 24_000
# The shares of sentences in lower case, capitals and Title Case, and with stray capitals.
_CASES = {"lower": 0.11, "upper": 0.035, "title": 0.035, "stray": 0.05, "same": 0.77}
# The shares of names that are made unknown, and of sentences with a slip or with no full stop.
_INVENTED, _MISSPELT, _UNFINISHED = 0.07, 0.04, 0.1


class Variants:
    def __init__(self, sources: Mapping[str, Sequence[Example]], seed: int) -> None:
        self._sources, self._random = sources, Random(seed)
        seen: dict[str, dict[str, None]] = defaultdict(dict)
        for examples in sources.values():
            for words, targets, names in examples:
                for first, stop, kind in names:
                    name = words[first:stop]
                    sure = targets[first:stop].max(axis=1).min() > 0.97
                    if sure and name[0].istitle() and all(map(str.isalpha, name)):
                        seen[kind][" ".join(name)] = None
        people = [name.split() for name in seen["PER"] if name.count(" ") == 1]
        self._fillers = slots() | {
            "seen_first": [first for first, _ in people],
            "seen_last": [last for _, last in people],
            "seen_person": [name for name in seen["PER"] if " " in name],
            "seen_org": list(seen["ORG"]),
            "seen_place": list(seen["LOC"]),
        }

    def epoch(self) -> list[Example]:
        found = [self._varied(example) for example in self._drawn()]
        self._random.shuffle(found)
        return found

    def _drawn(self) -> Iterator[Example]:
        for source, (times, swapped) in _MIX.items():
            examples = self._sources[source]
            some = self._random.sample(examples, int(times % 1 * len(examples)))
            for example in [*examples] * int(times) + some:
                yield self._swapped(example) if self._random.random() < swapped else example
        for _ in range(_WRITTEN):
            yield self._written()

    def _written(self, pattern: str = "") -> Example:
        return marked(*written(self._fillers, self._random, pattern))

    def _swapped(self, example: Example) -> Example:
        words, targets, done, names = [], [], 0, []
        for first, stop, kind in example.names:
            old = example.words[first:stop]
            if kind == "MISC" or old[0][0] == "@" or example.targets[first].max() < 0.8:
                continue
            slot = {"ORG": "{O}", "LOC": "{L}", "PER": "{P}" if old[1:] else "{F|S|S}"}[kind]
            new = self._written(slot).words
            words += example.words[done:first]
            names.append((len(words), len(words) + len(new), kind))
            words += [word.lower() for word in new] if old[-1].islower() else new
            targets += [example.targets[done:first], certain(kind, len(new))]
            done = stop
        targets.append(example.targets[done:])
        return Example(words + example.words[done:], np.vstack(targets), names)

    def _varied(self, example: Example) -> Example:
        random, words, targets = self._random, list(example.words), example.targets
        for first, stop, _ in example.names:
            at = random.randrange(first, stop)
            if random.random() < _INVENTED and words[at].istitle() and stop - first < 3:
                words[at] = words[at][:4] + random.choice(self._fillers["seen_last"])[-4:].lower()
        at = random.randrange(len(words))
        if random.random() < _MISSPELT and len(words[at]) > 4:
            cut = random.randrange(1, len(words[at]) - 1)
            words[at] = words[at][:cut] + words[at][cut + 1 :]
        if random.random() < _UNFINISHED and len(words) > 1 and words[-1] == ".":
            words, targets = words[:-1], targets[:-1]
        (case,) = random.choices(list(_CASES), list(_CASES.values()))
        if case in ("lower", "upper"):
            words = list(map(getattr(str, case), words))
        elif case == "title":
            words = title_case(words, every_word=random.random() < 0.4)
        elif case == "stray":
            change = random.choice([str.title, str.title, str.upper])
            words = [change(w) if len(w) > 3 and random.random() < 0.2 else w for w in words]
        return Example(*self._retokenised(words, targets), [])

    def _retokenised(self, words: list[str], targets: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The sets part "@" from a handle, as users do not. A tokenizer may keep "X-ray" whole."""
        if ("@" not in words and "-" not in words) or self._random.random() < 0.5:
            return words, targets
        inside, kept = targets[:, 2::2].sum(axis=1) > 0.5, list(range(len(words)))
        for at in range(len(words) - 2, -1, -1):
            if words[at] == "@" and inside[at + 1]:
                words[at : at + 2], kept[at : at + 2] = ["@" + words[at + 1]], [at]
            elif words[at + 1] == "-" and at + 2 < len(words) and inside[at + 1] and inside[at + 2]:
                words[at : at + 3], kept[at : at + 3] = ["".join(words[at : at + 3])], [at]
        return words, targets[kept]
