"""The name that each of a document's people goes by."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from textmine.toolkit.people import given_name

from .persons import Bearer, Register, formal_names
from .usage import BOOK, FREQUENT, MAIN, Usage

# A part of a name that is so often used by itself bears out a full name that stands only once.
_BORNE_OUT = 3


def chosen_names(
    usage: Usage, register: Register, mentions: Mapping[Bearer, Sequence[int]]
) -> Iterator[str]:
    """People who would be called alike go by their fullest names, with their titles."""
    names = [_name(usage, register, rows) for rows in mentions.values()]
    times = Counter(names)
    for name, rows in zip(names, mentions.values()):
        if times[name] > 1:
            text = max((usage.written[row] for row in rows), key=lambda text: text.count(" "))
            title = usage.spans[_usual_row(usage, rows, text)[0]].title
            name = f"{title} {text}" if title and " " not in text else text
        yield name


def _name(usage: Usage, register: Register, rows: Sequence[int]) -> str:
    if len(rows) == 1 and not usage.spans[rows[0]].title:
        return usage.written[rows[0]]
    text = _fullest(usage, rows)
    row, times = _usual_row(usage, rows, text)
    name, known = usage.names[row], usage.titles[row]
    title = usage.spans[row].title
    # Outside books, "President Reed" stays Reed, whom other documents may name in full.
    if not (known or (title and len(usage.names) >= BOOK)):
        return text
    if name.is_full:
        titled = bool(known and known.kept) or usage.is_wife(name)
    else:
        shared = len(register.fitting(name._replace(gender=None, rank=None))) > 1
        usual = bool(known and (known.kept or known.gender == "female" or times > 2))
        titled = shared or (usual and text.isascii())
    return f"{title} {text}" if titled else text


def _usual_row(usage: Usage, rows: Sequence[int], text: str) -> tuple[int, int]:
    """A mention of a name with its usual title or none, and how many there are."""
    same = [row for row in rows if usage.written[row] == text]
    titles = [usage.spans[row].title for row in same]
    usual = max(dict.fromkeys(titles), key=titles.count)
    return same[titles.index(usual)], titles.count(usual)


def _fullest(usage: Usage, rows: Sequence[int]) -> str:
    """The fullest name that the text really uses: not one that it has once, in passing."""
    counts = Counter(usage.written[row] for row in rows)
    if len(counts) == 1:
        return usage.written[rows[0]]
    names = {usage.written[row]: usage.names[row] for row in reversed(rows)}
    usual = names[max(counts, key=counts.__getitem__)]
    alone = (
        sum(counts[text] for text, name in names.items() if not name.last),
        sum(counts[text] for text, name in names.items() if not name.first),
    )

    def fullness(text: str) -> tuple[int, int]:
        name = names[text]
        doubtful = len(rows) >= MAIN and not given_name(name.first)
        introduces = text == usage.written[rows[0]] and (usage.titles[rows[0]] or not doubtful)
        rare = counts[text] <= 1 + doubtful and len(rows) >= FREQUENT
        if rare and not introduces and min(alone) < _BORNE_OUT:
            return -1, 0
        spelt = len(name.first) > 1 and name.is_full
        formal = 3 if name.is_full and name.first in formal_names(name.first) else 1
        weight = max(formal, 2 * (name.first == usual.first))
        return 2 * spelt + bool(name.is_full and name.last), counts[text] * weight

    # One who is mostly Базаров or Louisa does not go by "Евгений Васильич" or "Loo Reed".
    is_short = usual.first not in formal_names(usual.first) or len(usual.first) == 1

    def fits(text: str) -> bool:
        return bool(
            names[text].last if usual.last else is_short or names[text].first == usual.first
        )

    return max(filter(fits, counts), key=fullness)
