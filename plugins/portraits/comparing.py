"""The `compare` command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path
from typing import Annotated

from textmine.api import (
    Bar,
    By,
    DocumentId,
    Effect,
    Joined,
    Lang,
    Limits,
    Result,
    Selection,
    Table,
    UsageError,
    View,
    Workspace,
    command,
    notice,
    require,
)

from .across import aligned, matched, shared_terms
from .group_likeness import same_subject
from .likeness import blend, graded
from .subjects import Subject, Subjects

# From each score: of two short texts, and of groups or long texts, which tell no one story.
_VERDICTS = {
    0.78: ("the same story", "the same subject"),
    0.45: ("closely related", "closely related subjects"),
    0.22: ("loosely related", "loosely related subjects"),
    0: ("unrelated", "unrelated subjects"),
}
# A text of more distinct terms than this is long.
_LONG = 600
SHARED = 5
_MOST_PAIRS, _QUICK_PAIRS = 1000, 15

_Pair = tuple[Subject, Subject]


@dataclass(frozen=True)
class Comparison(Result):
    """In `shared`, "a ≈ b" is a term of each that meet through neighbours or translation."""

    a: str
    b: str
    score: float
    verdict: str
    shared: list[str]
    only_a: list[str]
    only_b: list[str]
    lang: str
    # A's language, where it is another than B's.
    crossed_from: str | None = None

    def view(self) -> Iterator[View]:
        yield Table([(self.verdict, Bar(self.score))])
        lists = {
            "shared": self.shared,
            f"only in {self.a}": self.only_a,
            f"only in {self.b} ": self.only_b,
        }
        yield Table([(name, Joined.terms(terms) or "nothing") for name, terms in lists.items()])


@dataclass(frozen=True)
class Comparisons(Result):
    """What `compare --by` gives for more than one pair, the most alike first."""

    pairs: list[Comparison]

    def view(self) -> Iterator[View]:
        yield Table([(p.a, p.b, Bar(p.score), Joined.terms(p.shared[:SHARED])) for p in self.pairs])


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def compare(
    workspace: Workspace,
    selection: Selection,
    a: DocumentId | None = None,
    b: DocumentId | None = None,
    *,
    file: Annotated[Sequence[Path], "A file that need not be in the workspace."] = (),
    text: Annotated[Sequence[str], "A text given here."] = (),
    term: Annotated[Sequence[str], "A word, name or phrase."] = (),
    label: Annotated[Sequence[str], "A class of documents."] = (),
    against: Annotated[Sequence[str], "The documents with FIELD=VALUE, as the second thing."] = (),
    by: By = None,
    top: Annotated[int, "How many terms in each list.", Limits(1)] = 10,
    lang: Lang = None,
) -> Comparison | Comparisons:
    """Score how alike two things are, and say what they share and what each has alone.

    Give any two: ids, or options, which may repeat. A and B are taken in the order listed here.
    The documents of --where are one thing, unless they narrow --label or --by. The groups of --by
    are compared with each other, or with one thing.
    """
    selects = bool(selection.title) and not label and not by
    count = (a is not None) + (b is not None) + sum(map(len, (file, text, term, label)))
    count += selects + bool(against)
    if by and (count > 1 or label):
        raise UsageError(
            "compare --by takes one other thing at most, and no --label",
            "narrow its groups with --where, as in --where label=CLASS",
        )
    if not by and count != 2:
        raise UsageError(
            f"compare takes two things, not {count}",
            "give ids, --file, --text, --term, --label, --where or --against; or use --by",
        )
    subjects = Subjects(workspace, lang)
    things = [
        *subjects.named([a, b], file, text, term),
        *(subjects.selected(selection, name) for name in [*label, *[None] * selects]),
        *([subjects.selected(workspace.select(*against, lang=lang))] if against else []),
    ]
    pairs = list(combinations(things, 2))
    if by:
        groups = _groups(subjects, selection, by, bool(things))
        pairs = list(product(things, groups) if things else combinations(groups, 2))
    chosen = [_in_one_language(subjects, *pair) for pair in pairs]
    if any(len(one) > 1 and len(other) > 1 for one, other in pairs):
        notice("each pair is compared in one language that both have; --lang names it")
    found = sorted((_compared(ways, top) for ways in chosen), key=lambda pair: -pair.score)
    return found[0] if len(pairs) == 1 else Comparisons(found)


def _groups(subjects: Subjects, selection: Selection, by: str, each: bool) -> list[list[Subject]]:
    """Those that have a value of the field, to pair among themselves or `each` with one thing."""
    grouping = selection.grouping(by)
    count = sum(name is not None for name, size in zip(grouping.names, grouping.sums()) if size)
    pairs = count if each else count * (count - 1) // 2
    if not 0 < pairs <= _MOST_PAIRS:
        raise UsageError(
            f"--by {by} makes {pairs:,} pairs, and compare takes from 1 to {_MOST_PAIRS:,}",
            "change --where, or group by another field",
        )
    if pairs > _QUICK_PAIRS:
        require(Effect.TAKES_LONG, f"comparing {pairs:,} pairs")
    return [
        [replace(subject, title=str(value)) for subject in subjects.selected(part)]
        for value, part in selection.groups(by)
        if value is not None
    ]


def _in_one_language(subjects: Subjects, a: list[Subject], b: list[Subject]) -> list[_Pair]:
    """The pair in the language in which the smaller of the two has most documents.

    With none in common, each is translated for the other.
    """
    x, y = max(
        product(a, b), key=lambda two: (two[0].lang == two[1].lang, min(s.documents for s in two))
    )
    if x.lang == y.lang:
        return [(x, y)]
    return [(subjects.translated(x, y.lang), y), (subjects.translated(y, x.lang), x)]


def _compared(ways: list[_Pair], top: int) -> Comparison:
    first, second = ways[0]
    written, other = (first.original or [first])[0], second.terms
    met = matched(first, other)
    # Under a long list of terms in common, those met through neighbours still get a place.
    through = [
        m for m in met if not first.original and first.terms.terms[m[0]] != other.terms[m[1]]
    ]
    shown = {*through[: top // 3]}
    shown.update([match for match in met if match not in shown][: top - len(shown)])

    def alone(subject: Subject, side: int) -> list[str]:
        taken = {match[side] for match in met}
        free = [t for place, t in enumerate(subject.terms.terms.tolist()) if place not in taken]
        return [*map(subject.portraits.text, free[:top])]

    scores, broad = zip(*(_judged(*pair) for pair in ways))
    score = sum(scores) / len(scores)
    return Comparison(
        first.title,
        second.title,
        score,
        next(words for least, words in _VERDICTS.items() if score >= least)[all(broad)],
        shared_terms(first, other, [match for match in met if match in shown]),
        alone(written, 0),
        alone(second, 1),
        second.lang,
        written.lang if first.original else None,
    )


def _judged(first: Subject, second: Subject) -> tuple[float, bool]:
    """The score, and whether it is of subjects rather than of stories."""
    portraits, one, other = first.portraits, first.texts, second.texts
    groups, shorter = max(len(one), len(other)) > 1, min(len(one.terms), len(other.terms))
    if not shorter:
        score = 0.0
    elif groups:
        score = same_subject(first.profile, second.profile)
    else:
        blended = blend(portraits, one, other, portraits.centre(other)[None])
        score = float(graded(aligned(first, other, blended) if first.original else blended)[0])
    return score, groups or shorter > _LONG
