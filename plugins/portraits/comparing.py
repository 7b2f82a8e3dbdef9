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
    TextmineError,
    UsageError,
    View,
    Workspace,
    command,
    notice,
    require,
)
from textmine.artifacts.portraits import Portraits, Rows

from .group_likeness import same_subject
from .likeness import blend, graded, matches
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


@dataclass(frozen=True)
class Comparison(Result):
    """In `shared`, "a ≈ b" is a term of each that meet through their neighbours."""

    a: str
    b: str
    score: float
    verdict: str
    shared: list[str]
    only_a: list[str]
    only_b: list[str]
    lang: str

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
    # Each pair is compared in the language in which the smaller of the two has most documents.
    common = [[(x, y) for x, y in product(*pair) if x.lang == y.lang] for pair in pairs]
    chosen = [max(c, key=lambda two: min(s.documents for s in two)) for c in common if c]
    if not chosen:
        first, second = (thing[0] for thing in pairs[0])
        raise TextmineError(
            f"{first.title} is in {first.lang} and {second.title} in {second.lang}",
            "each language has its own space; compare two things of one language",
        )
    if any(len(both) > 1 for both in common) or len(chosen) < len(pairs):
        notice("each pair is compared in one language that both have; --lang names it")
    found = sorted((_compared(*pair, top) for pair in chosen), key=lambda pair: -pair.score)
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


def _compared(first: Subject, second: Subject, top: int) -> Comparison:
    portraits, one, other = first.portraits, first.terms, second.terms
    met = matches(portraits, one, other)
    # Under a long list of terms in common, those met through neighbours still get a place.
    through = [match for match in met if one.terms[match[0]] != other.terms[match[1]]]
    shown = {*through[: top // 3]}
    shown.update([match for match in met if match not in shown][: top - len(shown)])

    def alone(rows: Rows, side: int) -> list[str]:
        taken = {match[side] for match in met}
        free = [term for place, term in enumerate(rows.terms.tolist()) if place not in taken]
        return [*map(portraits.text, free[:top])]

    shared = shared_terms(portraits, one, other, [match for match in met if match in shown])
    return Comparison(
        first.title,
        second.title,
        *_judged(first, second),
        shared,
        alone(one, 0),
        alone(other, 1),
        first.lang,
    )


def _judged(first: Subject, second: Subject) -> tuple[float, str]:
    """The score and the verdict."""
    portraits, one, other = first.portraits, first.texts, second.texts
    groups, shorter = max(len(one), len(other)) > 1, min(len(one.terms), len(other.terms))
    if not shorter:
        score = 0.0
    elif groups:
        score = same_subject(first.profile, second.profile)
    else:
        score = float(graded(blend(portraits, one, other, portraits.centre(other)[None]))[0])
    verdicts = next(words for least, words in _VERDICTS.items() if score >= least)
    return score, verdicts[groups or shorter > _LONG]


def shared_terms(
    portraits: Portraits, a: Rows, b: Rows, met: Sequence[tuple[int, int, float]]
) -> list[str]:
    pairs = ((int(a.terms[i]), int(b.terms[j])) for i, j, _ in met)
    return [" ≈ ".join(map(portraits.text, dict.fromkeys(pair))) for pair in pairs]
