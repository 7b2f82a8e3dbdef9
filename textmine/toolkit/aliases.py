"""Which names are one entity's: a surname and its bearer, an acronym and its expansion."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from textmine.toolkit.spelling import fold

# A type and a normal form.
Name = tuple[str, str]

PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "der", "di", "du", "el", "ibn", "la", "le", "van", "von"}
    | {"аль", "бен", "бин", "ван", "да", "де", "дер", "ди", "ибн", "ле", "фон", "эль"}
)
SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
_LEGAL_FORM = re.compile(
    r"^(?:ооо|оао|зао|пао|ао|нко|гуп|фгуп) "
    r"| (?:inc|corp|corporation|co|ltd|limited|llc|llp|plc|gmbh|ag|sa)$"
)
# A name is compared with no more than this many people of one surname and initial.
_NAMESAKES = 100
_DWARFED = 5
_MANY = 20_000


@lru_cache(100_000)
def name_key(name: str) -> str:
    """Case, quotes, dots and a company's legal form do not tell names apart."""
    words = re.findall(r"[\w&+]+", re.sub(r"(?<=\b\w)\.(?=\w\b)", "", fold(name)))
    return _LEGAL_FORM.sub("", " ".join(words)) or fold(name)


@lru_cache(100_000)
def acronyms(name: str) -> frozenset[str]:
    """The keys that a name of several words may be shortened to."""
    words = re.findall(r"[^\W\d_]+", name.replace("'s", ""))
    ways = words, [w for w in words if w[0].isupper()], [w for w in words if len(w) > 3]
    return frozenset(fold("".join(word[0] for word in way)) for way in ways if len(way) > 1)


def is_acronym(name: str) -> bool:
    """Whether a name is one short word in capitals."""
    return name.isupper() and " " not in name and len(name) < 12


def merged(counts: Mapping[Name, int], *, one_text: bool) -> dict[Name, Name]:
    """For each name, the one that its entity goes by. A name that fits two entities joins neither.

    Only within one text is a first name or a two-letter acronym enough to go on.
    """
    spelt: dict[tuple[bool, str], Name] = {}
    totals: Counter[Name] = Counter()
    same = {}
    for name in sorted(counts, key=lambda name: -counts[name]):
        person = name[0] == "PERSON"
        key = " ".join(_words(name[1])) if person else name_key(name[1])
        same[name] = spelt.setdefault((person, key), name)
        totals[same[name]] += counts[name]
    fuller = dict(_people([name for name in totals if name[0] == "PERSON"], one_text))
    usual: dict[Name, Name] = {}
    for name, _ in totals.most_common():
        if name in fuller and _is_full(name[1]):
            usual.setdefault(fuller[name], name)
    leads = {name: usual.get(full, full) for name, full in fuller.items()}
    for name, lead in leads.items():  # A place that the recogniser now and then took for a person.
        other = spelt.get((False, name_key(name[1])))
        if other and lead == name and totals[other] >= _DWARFED * totals[name]:
            leads[name] = other
    leads.update(_expansions([name for name in totals if name[0] != "PERSON"], one_text))
    leads = {name: leads.get(lead, lead) for name, lead in leads.items()}
    if len(counts) > _MANY:  # The few that are cached would pin the memory of all the rest.
        for cached in (name_key, acronyms, _words):
            cached.cache_clear()
    return {name: leads.get(head, head) for name, head in same.items()}


@lru_cache(100_000)
def _words(name: str) -> tuple[str, ...]:
    """The given names, and then the surname with any "Jr"."""
    words = re.findall(r"[\w'-]+", fold(name)) or [name]
    if len(words) > 1 and words[-1] in SUFFIXES:
        words[-2:] = [" ".join(words[-2:])]
    return tuple(words)


def _is_full(name: str) -> bool:
    first, *rest = _words(name)
    return bool(rest) and len(first) > 1 and first not in PARTICLES


def _people(names: list[Name], one_text: bool) -> Iterator[tuple[Name, Name]]:
    """Each name with the fullest that it can only be short for."""
    bearers: dict[tuple[str, ...], list[Name]] = defaultdict(list)
    for name in sorted(names, key=lambda n: (-len(_words(n[1])), -len(n[1]))):
        *given, last = _words(name[1])
        if PARTICLES.issuperset(given):
            fitting = bearers[last,][:2] or bearers["", last][:2]
        else:
            near = bearers[last, given[0][0]][:_NAMESAKES]
            fitting = [other for other in near if _shortens(given, _words(other[1])[:-1])]
            fitting = fitting or bearers["", *given, last][:2]
        yield name, fitting[0] if len(fitting) == 1 else name
        if given and not fitting:
            bearers[last,].append(name)
            bearers[last, given[0][0]].append(name)
            for size in (1, 2) if one_text else ():
                if size <= len(given):
                    bearers["", *given[:size]].append(name)


def _shortens(given: list[str], full: tuple[str, ...]) -> bool:
    return len(given) <= len(full) and all(a in (b, b[0]) for a, b in zip(given, full))


def _expansions(names: list[Name], one_text: bool) -> Iterator[tuple[Name, Name]]:
    long: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        for short in acronyms(name[1]) if not is_acronym(name[1]) else ():
            long[short].append(name)
    for name in names:
        key = name_key(name[1])
        found = long.get(key, []) if is_acronym(name[1]) else []
        if len(found) == 1 and (one_text or (len(key) > 2 and found[0][0] == name[0])):
            yield name, found[0]
