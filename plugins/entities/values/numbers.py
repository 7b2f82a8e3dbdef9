"""Numbers in digits and in words."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from .grammar import Grammar, plain

# What pads the digits that stand for words, so that offsets hold.
CARDINAL, ORDINAL = "\x01", "\x02"
_NEXT_WORD = re.compile(r"[ \n\u00a0-]?([^\W\d_]+)")
_HUNDRED = 100
_PLAIN = str.maketrans({"−": "-", "–": "-", "½": " 1/2", "¼": " 1/4", "¾": " 3/4"})


def parse(digits: str, decimal: str, grouping: str) -> Decimal | None:
    """None where the marks could be read in two ways, or a fraction has no exact decimal."""
    digits = plain(digits)
    if digits.isdecimal():
        return Decimal(digits)
    digits = digits.translate(_PLAIN)
    if mixed := re.fullmatch(r"(-?)(\d+)[ -]+(\d)/(\d+)", digits):
        number, above, below = map(Decimal, mixed.groups()[1:])
        exact = above < below and not 10**6 * above % below
        return (number + above / below) * (-1 if mixed[1] else 1) if exact else None
    digits = re.sub(",? |'", "", digits)
    marks = re.findall("[.,]", digits)
    if not marks:
        return Decimal(digits)
    whole, _, tail = digits.rpartition(marks[-1])
    groups = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*|-?[1-9]\d?(,\d\d)+,\d{3}")
    if len(marks) == 1 and (marks[0] == decimal or not groups.fullmatch(digits)):
        return Decimal(f"{whole}.{tail}")
    if groups.fullmatch(digits) and (len(marks) > 1 or marks[0] == grouping):
        return Decimal(re.sub("[.,]", "", digits))
    if marks[0] != marks[-1] and groups.fullmatch(whole):
        return Decimal(f"{whole.replace(marks[0], '')}.{tail}")
    return None


def written(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


class NumberWords:
    """Rewrites "twenty-three" as "23", padded to the same length."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._table = table
        self.words: dict[str, tuple[Decimal, bool]] = {}
        for value, stems in table.get("ordinal", {}).items():
            for ending in table["ordinal_endings"].split() or [""]:
                self.words |= {stem + ending: (Decimal(value), True) for stem in stems.split()}
        for value, forms in table.get("cardinal", {}).items():
            self.words |= dict.fromkeys(forms.split(), (Decimal(value), False))
        self.openers = {way(w) for w in self.words for way in (str.lower, str.title, str.upper)}

    def digitised(self, text: str, starts: Iterable[int]) -> tuple[str, list[int]]:
        """The text with the numbers that start at these offsets in digits, and where they are."""
        places: list[int] = []
        pieces, done = [], 0
        for start in starts:
            # The scale of "двадцать одна тысяча" stays a word, and is no number of its own.
            if places and start == done + 1 and self._is_scale(text, start):
                continue
            if start >= done and (found := self._read(text, start)):
                start, end, number, ordinal = found
                digits = written(number)
                digits = digits if len(digits) <= end - start else f"{number.normalize():e}"
                if len(digits) + ordinal <= end - start and start >= done:
                    padded = digits.ljust(end - start, ORDINAL if ordinal else CARDINAL)
                    pieces += [text[done:start], padded]
                    places.append(start)
                    done = end
        return "".join([*pieces, text[done:]]), places

    def _is_scale(self, text: str, at: int) -> bool:
        word = _NEXT_WORD.match(text, at)
        return bool(word and word[1].lower() in self._table["scales"].split())

    def _read(self, text: str, start: int) -> tuple[int, int, Decimal, bool] | None:
        total = part = Decimal(0)
        room, scales, end, at = 1000, [Decimal("inf")], start, start
        unscaled = None
        # The number so far, in case what follows is the next: "a million and two million".
        closed: tuple[int, Decimal, Decimal, tuple[int, Decimal] | None] | None = None
        while match := _NEXT_WORD.match(text, at):
            word, at = match[1].lower().replace("ё", "е"), match.end()
            if word not in self.words:
                if part and (half := re.compile(self._table["half"]).match(text, match.start(1))):
                    part, room, end, at = part + Decimal("0.5"), 0, half.end(), half.end()
                elif word == self._table.get("point") and end > start:
                    part, end = self._decimals(text, at, part, end)
                    if end < at:
                        break
                    room, at = 0, end
                elif word != self._table.get("and") or end == start:
                    break
                elif room >= _HUNDRED:
                    closed = end, total, part, unscaled
                elif tens := self._tens(text, start, at, part):
                    part, room, end, at = part + tens[0], 0, tens[1], tens[1]
                else:
                    break
                continue
            value, ordinal = self.words[word]
            multiplies = word in self._table["scales"].split()
            counted = end > start
            if multiplies and not counted:
                if (opening := self._alone(text, start, word)) is None:
                    return None
                start, part = opening, Decimal(1)
            if multiplies and value == _HUNDRED and 0 < part < _HUNDRED:
                part, room, unscaled = part * value, _HUNDRED, None
            elif multiplies and value > _HUNDRED and value < scales[-1] and (part or total):
                unscaled = (end, part) if len(scales) == 1 and counted else None
                total, part, room = total + (part or 1) * value, Decimal(0), 1000
                scales.append(value)
                closed = at, total, part, unscaled
                if (comma := self._table.get("comma")) and re.compile(comma).match(text, at):
                    end, at = at, at + 1
                    continue
            elif not multiplies and (0 < value < room or not counted):
                part, unscaled = part + value, None
                room = _HUNDRED if value >= _HUNDRED else 10 if value >= 20 else 0
            else:
                if multiplies and closed:
                    end, total, part, unscaled = closed
                break
            end = at
            if ordinal:
                return start, end, total + part, True
        # In "five to seven thousand" the scale is both numbers', so it stays a word.
        if unscaled:
            return start, *unscaled, False
        return (start, end, total + part, False) if end > start else None

    def _tens(self, text: str, start: int, at: int, ones: Decimal) -> tuple[Decimal, int] | None:
        """The rest of "five and twenty", with its end."""
        match = _NEXT_WORD.match(text, at)
        tens, ordinal = self.words.get(match[1].lower() if match else "", (Decimal(0), False))
        if not match or ordinal or not (0 < ones % _HUNDRED < 10 and 20 <= tens < _HUNDRED):
            return None
        ranged = re.compile(self._table["between"]).search(text, max(start - 8, 0), start)
        return None if ranged else (tens, match.end())

    def _alone(self, text: str, start: int, word: str) -> int | None:
        """Where a number that opens with a scale starts: "a million", but not "several million"."""
        before = re.compile(self._table["one"]).search(text, max(start - 24, 0), start)
        return before.start() if before and word in self._table["single"].split() else None

    def _decimals(self, text: str, at: int, number: Decimal, end: int) -> tuple[Decimal, int]:
        for place in range(1, 7):
            match = _NEXT_WORD.match(text, at)
            digit, ordinal = self.words.get(match[1].lower() if match else "", (Decimal(10), False))
            if not match or digit > 9 or ordinal:
                break
            number, at, end = number + digit / 10**place, match.end(), match.end()
        return number, end


@cache
def number_words(grammar: Grammar) -> NumberWords:
    return NumberWords(grammar.numbers)
