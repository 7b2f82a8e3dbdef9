"""`--split`: cutting a long text into its chapters or paragraphs."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

PARENT = "parent"
_LONGEST_HEADING = 120
_LEAST_WORDS = 3
# Hard-wrapped prose has no longer lines than this.
_WRAPPED = 100
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BREAK = r"(?:\r\n|\r(?!\n)|\n)"
_BLANK_LINE = re.compile(rf"{_BREAK}[^\S\r\n]*+{_BREAK}")
_MARKDOWN = re.compile(r"(#{1,6})\s+(.*[^\s#])")
_SENTENCE_END = tuple(".!?…:\"'»”’)")


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


class Part(NamedTuple):
    text: str
    # The chapter's heading after those above it, and its number from 1. Front matter has neither.
    chapter: str | None
    number: int | None


def parts(text: str, unit: str, marked: Sequence[tuple[int, str]] = ()) -> Iterator[Part]:
    """The "chapters" or "paragraphs" of a text. `marked` are the headings that its reader saw."""
    lines = list(_LINE.finditer(text))
    found = _outer(_marked(lines, marked)) or _outer(_markdown(lines)) or _worded(lines)
    above: list[Heading] = []
    start = number = 0
    for heading, following in pairwise([None, *_without_contents(text, found), None]):
        end = following.start if following else len(text)
        body = text[heading.end if heading else 0 : end]
        if heading:
            above = [*(h for h in above if h.level < heading.level), heading]
        # The heading of a part goes with its first chapter.
        leads = heading and following and following.level > heading.level and _is_caption(body)
        chapter = " / ".join(h.title for h in above) or None
        number += bool(heading and not leads)
        if unit == "paragraphs":
            yield from (Part(piece, chapter, number or None) for piece in _paragraphs(body))
        elif not leads and (piece := text[start:end].strip()):
            yield Part(piece, chapter, number or None)
            start = end
        if heading and not leads and _rules()["end"].fullmatch(heading.title):
            above.pop()


def _without_contents(text: str, headings: Sequence[Heading]) -> list[Heading]:
    """A heading with only a page number under it is a line in a table of contents."""
    kept = list(headings[-1:])
    for heading, following in reversed(list(pairwise(headings))):
        body = text[heading.end : following.start]
        bare = _is_caption(body) and len(body.split()) < _LEAST_WORDS
        if not bare or (following is kept[-1] and following.level > heading.level):
            kept.append(heading)
    return kept[::-1]


def _is_caption(body: str) -> bool:
    return len(body.strip()) < _LONGEST_HEADING and not body.rstrip().endswith(_SENTENCE_END)


def _marked(lines: Sequence[re.Match[str]], marked: Sequence[tuple[int, str]]) -> list[Heading]:
    levels = {" ".join(title.split()): level for level, title in marked}
    titles = ((line, " ".join(line[0].split())) for line in lines if levels)
    return [
        Heading(*line.span(), levels[title], title) for line, title in titles if title in levels
    ]


def _markdown(lines: Sequence[re.Match[str]]) -> list[Heading]:
    found = []
    for before, line in zip([None, *lines], lines):
        if len(line[0]) > 2 * _LONGEST_HEADING:
            continue
        if hashed := _MARKDOWN.match(line[0]):
            found.append(Heading(*line.span(), len(hashed[1]), " ".join(hashed[2].split())))
        elif before and re.fullmatch("={3,}|-{3,}", line[0]) and _is_underlined(before, line):
            found.append(Heading(before.start(), line.end(), 1 + ("-" in line[0]), before[0]))
    return found


def _is_underlined(line: re.Match[str], rule: re.Match[str]) -> bool:
    return _touches(line, rule) and len(line[0]) <= _LONGEST_HEADING and not line[0].endswith(".")


def _outer(headings: list[Heading]) -> list[Heading]:
    """Those of the highest level that recurs, or of the level under it if that one has parts."""
    counts = Counter(heading.level for heading in headings)
    levels = sorted(level for level, count in counts.items() if count > 1)
    if not levels:
        return []
    of_parts = all(_rules()["part"].match(h.title) for h in headings if h.level == levels[0])
    kept = levels[: 1 + of_parts]
    # A lone heading above them is the title of the whole.
    return [heading for heading in headings if heading.level in kept]


def _worded(lines: Sequence[re.Match[str]]) -> list[Heading]:
    """Lines such as "Chapter 3", and bare numbers where they count the chapters."""
    found: dict[str, list[Heading]] = {kind: [] for kind in _rules()}
    for before, line in zip([None, *lines], lines):
        if len(line[0]) > _LONGEST_HEADING or (before and _runs_on(before, line)):
            continue
        title = " ".join(line[0].split())
        for kind, rule in _rules().items():
            if match := rule.fullmatch(title):
                level = 1 if kind in ("part", "end") else 2
                found[kind].append(Heading(*line.span(), level, match[0].rstrip(".")))
                break
    numbered = (_counting(found[kind]) for kind in ("roman", "titled", "arabic"))
    chapters = found["chapter"] or next(filter(None, numbered), [])
    headings = sorted([*found["part"], *chapters, *found["end"]])
    return headings if len(headings) > 1 else []


def _runs_on(before: re.Match[str], line: re.Match[str]) -> bool:
    """In wrapped prose, "Chapter 3. Then" may start a line in mid-sentence."""
    unended = before[0][-1].islower() and _WRAPPED / 2 < len(before[0]) <= _WRAPPED
    return unended and _touches(before, line)


def _touches(before: re.Match[str], line: re.Match[str]) -> bool:
    return not _BLANK_LINE.search(line.string, before.end(), line.start())


def _counting(headings: list[Heading]) -> list[Heading]:
    """Numbers head chapters if they start at one, mostly go up by one, and have text between."""
    numbers = [_value(re.split(r"\W", heading.title)[0]) for heading in headings]
    steps = sum(after in (before + 1, 1) for before, after in pairwise(numbers))
    apart = sum(b.start - a.end > _WRAPPED / 2 for a, b in pairwise(headings))
    sound = len(set(numbers)) > 1 and numbers[0] <= 2 and 2 * min(steps, 2 * apart) >= len(numbers)
    return headings if sound else []


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    values = [{"I": 1, "V": 5, "X": 10, "Х": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def _paragraphs(text: str) -> Iterator[str]:
    """Blank lines part them. So does a line's end, unless the line was wrapped there."""
    for block in _BLANK_LINE.split(text):
        lines = [line for line in re.split(_BREAK, block) if line.strip()]
        ended = [line.rstrip().endswith(_SENTENCE_END) for line in lines]
        width, start = sorted(map(len, lines or [""]))[len(lines) * 9 // 10], 0
        flush = not all(line[0].isspace() for line in lines[1:])
        for n, line in enumerate(lines, 1):
            following = lines[n] if n < len(lines) else ""
            # The next word would have fitted on this line.
            short = following and len(line) + len(following.split()[0]) < 0.95 * width
            indented = flush and following[:1].isspace()
            if not following or (ended[n - 1] and (width > _WRAPPED or short or indented)):
                paragraph, start = "\n".join(lines[start:n]).strip(), n
                if any(map(str.isalpha, paragraph)):
                    yield paragraph


@cache
def _rules() -> dict[str, re.Pattern[str]]:
    words: dict[str, list[Any]] = {}
    for file in sorted(Path(__file__).parent.glob("headings.*.toml")):
        for name, some in tomllib.loads(file.read_text("utf-8")).items():
            words.setdefault(name, []).extend(some)
    part, chapter, end, numeral = (
        f"(?i:{'|'.join(words[name])})" for name in ("part", "chapter", "end", "numeral")
    )
    roman = "[IVXХLC]{1,8}"
    number = rf"(?:\d{{1,3}}|(?i:{roman})|{numeral}(?:[- ]{numeral}){{0,2}})"
    # What follows the number is a title, and not the rest of a sentence.
    title = r"(?:[.:]|\.? ?[-–—:.]+ ?\S.*| [^\sa-zа-яё,].*)?"
    rules = {
        "part": rf"(?![a-zа-я]){part} {number}{title}",
        "chapter": rf"(?![a-zа-я]){chapter} {number}{title}",
        "end": rf"(?![a-zа-я]){end}(?:\.|[.:] \S.*| [-–—] .*)?",
        "roman": rf"{roman}\.?",
        "titled": rf"{roman}\. [^\sa-zа-яё].{{0,80}}",
        "arabic": r"\d{1,3}\.?",
    }
    return {kind: re.compile(rule) for kind, rule in rules.items()}
