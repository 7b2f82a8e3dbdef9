"""Whether "Mr Reed", "Captain Reed" or "Miss Reed" is a certain Reed, or only a relative."""

from collections import Counter
from collections.abc import Sequence

from .persons import Person
from .usage import DOMINANT, FREQUENT, MAIN, SEVERAL, Usage, Use

_MARRIED = ("mrs", "lady")
WOMEN = (*_MARRIED, "miss")


def has_the_title(usage: Usage, person: Person, own: Sequence[int], use: Use) -> bool:
    """Whether a surname with a title is that of the `person` who has the mentions `own`."""
    name, rows = use.name, usage.uses[use]
    if usage.is_wife(person):
        return False  # His given name is there to tell her from the elder Mrs Reed.
    worn = [(row, known.calling or known.rank) for row in own if (known := usage.titles[row])]
    if name.rank in WOMEN and person.gender != "female" and (worn or len(rows) >= FREQUENT):
        return False  # She may be the colonel's wife.
    calling = use.calling and all(each != use.calling for _, each in worn)
    if calling and person.gender == "female" and len(rows) >= FREQUENT:
        return usage.evidence.gender(rows) == "female"  # She may be the captain's sister.
    called = [
        each for each in usage.with_given_name(person.first) if each.name.last in ("", name.last)
    ]
    if name.rank == "miss":
        # A younger sister is "Miss Jane".
        return len(usage.rows([each for each in called if each.name.rank == "miss"])) < SEVERAL
    title = use.calling or name.rank
    titled = sum(each == title for _, each in worn)
    # "Mr John Reed" is often said only to tell him from "Mr Reed".
    if FREQUENT <= titled <= len(rows) / DOMINANT:
        return False
    familiar = usage.rows([each for each in called if not each.name.last])
    if familiar and not usage.evidence.near(own, familiar):
        familiar = []
    if name.rank in _MARRIED:
        if len(rows) < FREQUENT:
            return bool(titled) or len(familiar) < SEVERAL
        return bool(titled) or (not familiar and len(own) > 2)
    others = Counter(each for row, each in worn if each and not usage.names[row].first)
    if any(each != title and times >= FREQUENT for each, times in others.items()):
        return False
    return len(familiar) < SEVERAL or _is_also_called(usage, familiar, use)


def _is_also_called(usage: Usage, familiar: Sequence[int], use: Use) -> bool:
    """The narrator has one name for a man, and the Mr Reed of a Mrs Reed is Tom Reed's father."""
    rows, is_spoken = usage.uses[use], usage.evidence.is_spoken
    if is_spoken(familiar):
        return min(len(familiar), len(rows)) < MAIN
    married = any(each.name.rank in _MARRIED for each in usage.with_surname(use.name.last))
    return not married and (len(familiar) < FREQUENT or is_spoken(rows))
