"""Mending a recogniser's spans, in ways that hold for any language."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, filterfalse
from operator import not_

from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.rules import Run, is_word, without_clashes

_CLOSING = {"»": "«", '"': '"', ")": "(", "”": "“", "“": "„"}
_LONGEST_NAME = 6


def pieces(forms: Sequence[str], run: Run, marks: Container[str]) -> Iterator[Run]:
    """The run, cut at these tokens, with no stray punctuation at the edges."""
    first, end, kind = run
    for at in [*(at for at in range(first, end) if forms[at] in marks), end]:
        stop = at
        while first < stop and not is_word(forms[first]):
            first += 1
        while first < stop and not _ends_name(forms[first:stop]):
            stop -= 1
        if any(map(str.isalpha, "".join(forms[first:stop]))):
            yield first, stop, kind
        first = at + 1


def _ends_name(forms: Sequence[str]) -> bool:
    """A name ends with a word, an initial's dot, or the mark that closes one opened in it."""
    *before, last = forms
    initial = last == "." and bool(before) and len(before[-1]) == 1
    return initial or _CLOSING.get(last) in before or is_word(last)


def bracketed(forms: Sequence[str], runs: Sequence[Run]) -> Iterator[Run]:
    """An acronym in brackets after its expansion."""
    for first, stop, kind in runs:
        after = forms[stop : stop + 3]
        short = len(after) == 3 and after[0] + after[2] == "()" and after[1].isupper()
        if short and name_key(after[1]) in acronyms(" ".join(forms[first:stop])):
            yield stop + 1, stop + 2, kind


def propagate(
    forms: Sequence[str],
    runs: Sequence[Run],
    key: Callable[[str], str],
    is_distinct: Callable[[str], bool],
    places: Iterable[int] | None = None,
) -> list[Run]:
    """Give a name its commonest type throughout a text, and find it where it was missed.

    `key` is the same for a word's inflections. A distinct word is no common one, so that by itself
    it stands for the person who has it in their name. A missed name is sought at the `places`.
    """
    runs = [*runs, *bracketed(forms, runs)]
    votes: dict[tuple[str, ...], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    keys = [tuple(map(key, forms[first:stop])) for first, stop, _ in runs]
    for name, (first, stop, kind) in zip(keys, runs):
        votes[name][kind] += 2
        if kind == "PERSON" and stop - first > 1:
            for word in filter(is_distinct, (forms[first], forms[stop - 1])):
                votes[key(word),][kind] += 5
    kinds = {name: max(tally, key=tally.__getitem__) for name, tally in votes.items()}
    found = [
        (first, stop, kinds[name] if votes[name][kinds[name]] > votes[name][kind] else kind)
        for name, (first, stop, kind) in zip(keys, runs)
    ]
    found = without_clashes(found)
    taken = {at for first, stop, _ in found for at in range(first, stop)}
    more = [*repeats(forms, kinds, key, is_distinct, taken, places)]
    return without_clashes(found + more) if more else found


def repeats(
    forms: Sequence[str],
    kinds: Mapping[tuple[str, ...], str],
    key: Callable[[str], str],
    is_distinct: Callable[[str], bool],
    taken: Container[int] = (),
    places: Iterable[int] | None = None,
) -> Iterator[Run]:
    """Where these names, given by their words' keys, stand with a capital. The longer is first.

    None starts at a token that is `taken`. Only the `places` are looked at, if they are given.
    """
    openers = {name[0] for name in kinds}
    if not openers:
        return
    capitals = compress(count(), map(not_, map(str.islower, forms))) if places is None else places
    for first in filterfalse(taken.__contains__, capitals):
        if key(forms[first]) not in openers or forms[first].islower():
            continue
        words = tuple(map(key, forms[first : first + _LONGEST_NAME]))
        for size in range(len(words), 0 if is_distinct(forms[first]) else 1, -1):
            if words[:size] in kinds:
                yield first, first + size, kinds[words[:size]]
