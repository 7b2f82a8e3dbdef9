"""The pieces of a page's text, in the order in which they were drawn, into lines for reading."""

import re
from collections import Counter
from itertools import groupby, pairwise
from statistics import median, mode

from .metadata import rules
from .raised import DOWN, UP, without_note_marks
from .reflow import Line, frequency


def laid_out(pieces: list[Line], answers: list[Line]) -> list[Line]:
    """Each answer in a form follows its label: the nearest text to its left, or else above it."""
    pieces = _by_column(_with_drop_capitals(_without_line_numbers(pieces)))
    for box in sorted(answers, key=lambda box: (-box.bottom, box.left)):
        labels = [
            (max(0, p.bottom - box.bottom - box.height) * 99 + abs(box.left - p.left), n)
            for n, p in enumerate(pieces)
            if p.bottom > box.bottom - p.height / 2 and p.left < box.right + 2 * p.height
        ]
        if not labels:
            pieces.insert(0, box._replace(height=10))
            continue
        label = pieces[n := min(labels)[1]]
        both = (box.text, label.text) if label.left > box.left + 5 else (label.text, box.text)
        pieces[n] = label._replace(text=" ".join(both) + " ")
    return _lines(pieces)


def _lines(pieces: list[Line]) -> list[Line]:
    lines = []
    for row in _runs(pieces, 0.7):
        base, text = max(row, key=lambda piece: len(piece.text.strip()) * piece.height**2), ""
        for before, piece in pairwise([row[0], *row]):
            gap = abs(piece.left - before.right) / base.height * bool(text)
            rise, size = (piece.bottom - base.bottom) / base.height, piece.height / base.height
            high = rise > 0.14 and size < 0.95 and gap < 1
            text += " " * (gap > 0.2) + (UP + piece.text + DOWN if high else piece.text)
        if text := " ".join(without_note_marks(text).split()):
            lines.append(base._replace(text=text, left=row[0].left, right=row[-1].right))
    return lines


def _runs(pieces: list[Line], most: float) -> list[list[Line]]:
    """Parted wherever a piece is over so many heights above or below the last."""
    runs = [pieces[:1]] if pieces else []
    for before, piece in pairwise(pieces):
        if abs(piece.bottom - before.bottom) > most * max(piece.height, before.height):
            runs.append([])
        runs[-1].append(piece)
    return runs


def _is_prose(lines: list[Line]) -> bool:
    """Whether lines run on from one another, unlike the rows of a table or a list."""
    lower = sum(line.text[0].islower() for line in lines)
    return 4 * lower >= len(lines) > 1 and median(line.text.count(" ") for line in lines) >= 2


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    """They count evenly down a strip that holds nothing else, beside prose or by fives."""
    numbers = [p for p in pieces if re.fullmatch(r"(?!19\d\d|20\d\d)\d{1,4}\s*", p.text)]
    for edge, _ in Counter(round(p.right) for p in numbers).most_common(3):
        strip = {int(p.text): p for p in numbers if abs(p.right - edge) < 1.5 * p.height}
        step = mode([b - a for a, b in pairwise(sorted(strip))] or [0])
        gone = [p for n, p in sorted(strip.items()) if n - step in strip or n + step in strip]
        if step in (1, 2, 3, 5, 10) and all(a.bottom > b.bottom for a, b in pairwise(gone)):
            rest = [p for p in pieces if p not in gone]
            beside = [p for p in rest if gone[-1].bottom - 3 < p.bottom < gone[0].bottom + 3]
            lines, clear = _lines(beside), not any(p.left < edge - 1 < p.right for p in beside)
            sparse = step > 1 and len(lines) > max(len(gone), 0.8 * step * (len(gone) - 1))
            pieces = rest if clear and (sparse or (len(gone) > 2 and _is_prose(lines))) else pieces
    return pieces


def _with_drop_capitals(pieces: list[Line]) -> list[Line]:
    """A large letter starts the first of the lines beside it, which are not indented by it."""
    for big in [p for p in pieces if re.fullmatch(r"[(\"“«‘]?[A-ZА-ЯЁ]?\s*", p.text)][:99]:
        level = (
            p for p in pieces if -p.height < p.bottom - big.bottom < big.height > 1.7 * p.height
        )
        if beside := [p for p in level if big.left < p.left < big.right + 2 * p.height]:
            top, letter = max(beside, key=lambda p: (round(p.bottom), -p.left)), big.text.strip()
            rest, word = re.split(r"\W", top.text)[0], letter[-1] in rules("pdf")["words"]
            apart = letter[-1].isalpha() and rest[1:].islower() and rest[0].isupper()
            apart |= word and frequency(rest) > frequency(letter[-1] + rest) + 0.8
            moved = {p: p._replace(left=big.left) for p in beside}
            moved[top] = moved[top]._replace(text=letter + " " * apart + top.text)
            pieces = [moved.get(p, p) for p in pieces if p is not big]
    return pieces


def _by_column(pieces: list[Line]) -> list[Line]:
    """Left before right, where the drawing goes to and fro across a gutter between prose."""
    starts = Counter(round(p.left) for before, p in pairwise(pieces) if p.left > before.right)
    for edge in sorted(edge - 2 for edge, times in starts.most_common(4) if times > 1):
        crossing = {p for p in pieces if p.left < edge < p.right + p.height / 4}
        bands = [_runs(list(band), 3) for _, band in groupby(pieces, crossing.__contains__)]
        pieces = [p for band in bands for run in band for p in _parted(run, edge)]
    return pieces


def _parted(run: list[Line], edge: float) -> list[Line]:
    sides = [p for p in run if p.left < edge], [p for p in run if p.left >= edge]
    turns = sum((a.left < edge) != (b.left < edge) for a, b in pairwise(run))
    left, right = map(_lines, sides) if turns > 3 else ([], [])
    if not (_is_prose(left) and _is_prose(right) and turns > 1.1 * min(len(left), len(right))):
        return run
    full = median((line.right - line.left) / (edge - line.left) for line in left) > 0.6
    return [*sides[0], *_by_column(sides[1])] if full else run
