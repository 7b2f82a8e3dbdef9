"""Which names of organisations and places are one: spellings alike, and an acronym's expansion."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from textmine.toolkit.aliases import Name, acronyms, is_acronym, name_key

_ARABIC = re.compile(r"(?:al|el|аль|эль) \w{4,}")


@lru_cache(100_000)
def sound_key(name: str) -> str:
    """As `name_key`, and alike for "al Qaeda" and "Al-Qaida", or "Кэшбек" and "Кешбэк"."""
    key = name_key(name)
    if _ARABIC.fullmatch(key):
        return re.sub("[aeiouyаеиоуыэй]+", "a", key)
    if key.isascii() or is_acronym(name) or len(key) < 6:
        return key
    return re.sub(r"([^\W\d])\1", r"\1", key.replace("э", "е"))


def merged(counts: Mapping[Name, int], *, one_text: bool) -> dict[Name, Name]:
    """For each name, the one that its entity goes by. A name that fits two entities joins neither.

    The commonest spelling leads, with the commonest type. Only within one text is a two-letter
    acronym enough to go on.
    """
    if len(counts) < 2:
        return {name: name for name in counts}
    spelt: dict[str, list[Name]] = defaultdict(list)
    for name in sorted(counts, key=counts.__getitem__, reverse=True):
        spelt[sound_key(name[1])].append(name)
    heads = {}
    for names in spelt.values():
        head = names[0]
        if len(names) > 1:
            votes: Counter[str] = Counter()
            for name in names:
                votes[name[0]] += counts[name]
            head = votes.most_common(1)[0][0], head[1]
        for name in names:
            heads[name] = head
    long = dict(_expansions([*dict.fromkeys(heads.values())], one_text))
    return {name: long.get(head, head) for name, head in heads.items()}


def _expansions(names: Sequence[Name], one_text: bool) -> Iterator[tuple[Name, Name]]:
    short = [name for name in names if is_acronym(name[1])]
    long: dict[str, list[Name]] = defaultdict(list)
    for name in names if short else ():
        for key in acronyms(name[1]) if not (name[1].isalpha() or is_acronym(name[1])) else ():
            long[key].append(name)
    for name in short:
        found = long.get(key := name_key(name[1]), [])
        if len(found) == 1 and (one_text or (len(key) > 2 and found[0][0] == name[0])):
            yield name, found[0]
