"""The `compare` and `related` commands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Annotated

from textmine.api import (
    VIEW_ONLY,
    Bar,
    DocumentId,
    Lang,
    Limits,
    Result,
    Say,
    Table,
    TextmineError,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.artifacts.portraits import Portraits, Rows

from .commands import File, Label, Text
from .likeness import blend, graded, matches, nearest
from .subjects import Subjects

_VERDICTS = {
    0.78: "the same story",
    0.45: "closely related",
    0.22: "loosely related",
    0: "unrelated",
}
_SHARED = 5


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

    def view(self) -> Iterator[View]:
        yield Table([(self.verdict, Bar(self.score))])
        lists = {
            "shared": self.shared,
            f"only in {self.a}": self.only_a,
            f"only in {self.b} ": self.only_b,
        }
        yield Table([(name, ", ".join(terms) or "nothing") for name, terms in lists.items()])


@dataclass(frozen=True)
class Neighbour:
    id: str
    score: float
    shared: list[str]
    label: str | None


@dataclass(frozen=True)
class Related(Result):
    documents: list[Neighbour]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(
            f"{'related' if self.documents else 'nothing is related'} to {self.title}", "title"
        )
        yield Table([(d.id, d.label, Bar(d.score), ", ".join(d.shared)) for d in self.documents])


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def compare(
    workspace: Workspace,
    a: DocumentId | None = None,
    b: DocumentId | None = None,
    *,
    file: Annotated[Sequence[Path], "A file that need not be in the workspace."] = (),
    text: Annotated[Sequence[str], "A text given here."] = (),
    term: Annotated[Sequence[str], "A word, name or phrase."] = (),
    label: Annotated[Sequence[str], "A class of documents."] = (),
    top: Annotated[int, "How many terms in each list.", Limits(1)] = 10,
    lang: Lang = None,
) -> Comparison:
    """Score how alike two things are, and say what they share and what each has alone.

    Give any two: ids, or options, which may repeat. A and B are taken in the order listed here.
    """
    if (a is not None) + (b is not None) + sum(map(len, (file, text, term, label))) != 2:
        raise UsageError(
            "compare takes two things", "give ids, or --file, --text, --term or --label for either"
        )
    both = list(product(*Subjects(workspace, lang).named([a, b], file, text, term, label)))
    first, second = next(((x, y) for x, y in both if x.lang == y.lang), both[0])
    if first.lang != second.lang:
        raise TextmineError(
            f"{first.title} is in {first.lang} and {second.title} in {second.lang}",
            "each language has its own space; compare two things of one language",
        )
    portraits, one, other = first.portraits, first.terms, second.terms
    score = 0.0
    if len(one.terms) and len(other.terms):
        score = float(graded(blend(portraits, one, other, portraits.centre(other)[None]))[0])
    met = matches(portraits, one, other)
    # Under a long list of terms in common, those met through neighbours still get a place.
    through = [match for match in met if one.terms[match[0]] != other.terms[match[1]]]
    shown = {*through[: top // 3]}
    shown.update([match for match in met if match not in shown][: top - len(shown)])

    def alone(rows: Rows, side: int) -> list[str]:
        taken = {match[side] for match in met}
        free = [term for place, term in enumerate(rows.terms.tolist()) if place not in taken]
        return [*map(portraits.text, free[:top])]

    verdict = next(name for least, name in _VERDICTS.items() if score >= least)
    shared = _named(portraits, one, other, [match for match in met if match in shown])
    return Comparison(
        first.title, second.title, score, verdict, shared, alone(one, 0), alone(other, 1)
    )


def _named(
    portraits: Portraits, a: Rows, b: Rows, met: Sequence[tuple[int, int, float]]
) -> list[str]:
    pairs = ((int(a.terms[i]), int(b.terms[j])) for i, j, _ in met)
    return [" ≈ ".join(map(portraits.text, dict.fromkeys(pair))) for pair in pairs]


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def related(
    workspace: Workspace,
    id: DocumentId | None = None,
    *,
    file: File = None,
    text: Text = None,
    term: Annotated[str | None, "A word, name or phrase."] = None,
    label: Label = None,
    top: Top = 10,
    lang: Lang = None,
) -> Related:
    """Find the documents nearest to a document, a file, a typed query, a term or a class."""
    built = workspace.built
    built.require()
    if sum(item is not None for item in (id, file, text, term, label)) != 1:
        raise UsageError(
            "related takes one thing", "give an id, or --file, --text, --term or --label"
        )
    (subjects,) = Subjects(workspace, lang).named([id], [file], [text], [term], [label])
    found = []
    for subject in subjects:
        portraits, one = subject.portraits, subject.terms
        if not portraits.documents and subject.row is None:
            raise TextmineError(
                f"the workspace has no documents in {subject.lang}",
                f"ask in {' or '.join(built.languages)}, or name the language with --lang",
            )
        # Terms that have no vector, and that no document has, are near nothing.
        if not ((one.terms < portraits.own_size).any() or portraits.centre(one).any()):
            continue
        entries, (rows, scores) = built.entries(subject.lang), nearest(portraits, one, top + 1)
        for row, score in zip(rows.tolist(), graded(scores).tolist()):
            if row != subject.row:
                other = portraits.of_document(row)
                shared = _named(portraits, one, other, matches(portraits, one, other)[:_SHARED])
                found.append(Neighbour(entries[row].id, score, shared, entries[row].label))
    return Related(sorted(found, key=lambda item: -item.score)[:top], subjects[0].title)
