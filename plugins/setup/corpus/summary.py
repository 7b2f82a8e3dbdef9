"""The summary that `build`, `remove` and `status` give."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from textmine.api import Changes, Result, Say, Skipped, Table, View, Workspace
from textmine.artifacts import FieldSummary
from textmine.toolkit.terms import NAMES

_NAMED, _FIELDS = 3, 30
# Once this share of a language's words has come since its last whole build, another is due.
_DUE = 0.1


@dataclass(frozen=True)
class Renamed:
    """A document whose id was taken, and the id that it got."""

    given: str
    id: str


@dataclass(frozen=True)
class Untrained:
    """The documents that were added without a retraining, and their share of the words."""

    lang: str
    documents: int
    share: float
    due: bool

    def say(self) -> Say:
        since = f"{self.lang}: {self.documents:,} added or removed since the last training"
        if self.due:
            return Say(
                f"{since}, {self.share:.0%} of the words; `textmine build --retrain` is due",
                "warning",
            )
        return Say(f"{since}; `build --retrain` is due at {_DUE:.0%} of the words", "quiet")


@dataclass(frozen=True)
class Status(Result):
    """`languages` counts each language's documents; `details` has what its stages reported.

    `duplicates` has the ids of each group of documents that are the same, or nearly. `absent`
    has those of the documents that the last build's inputs no longer held, and that were kept.
    `fields` are those that the documents came with, and `added_fields` names the others.
    """

    workspace: str
    documents: int
    languages: dict[str, int]
    labels: dict[str, int]
    details: dict[str, dict[str, Any]]
    fields: list[FieldSummary]
    added_fields: list[str]
    changes: Changes
    skipped: list[Skipped]
    renamed: list[Renamed]
    absent: list[str]
    duplicates: list[list[str]]
    untrained: list[Untrained]
    next: list[str]

    def view(self) -> Iterator[View]:
        plural = "s" * (self.documents != 1)
        yield Say(f"{self.workspace}: {self.documents:,} document{plural}", "title")
        columns = list(dict.fromkeys(name for found in self.details.values() for name in found))
        rows = [
            [code, count, *(self.details[code].get(name) for name in columns)]
            for code, count in self.languages.items()
        ]
        if rows:
            yield Table(rows, ["lang", "documents", *columns])
        if self.labels:
            yield Say("labels: " + _some([f"{name} {n:,}" for name, n in self.labels.items()], 12))
        if self.fields:
            rows = [field.row() for field in self.fields[:_FIELDS]]
            yield Table(rows, ["field", "type", "documents", "values"])
        others = [field.name for field in self.fields[_FIELDS:]] + self.added_fields
        yield Say(f"{'more ' * bool(self.fields)}fields: {', '.join(others)}", "quiet")
        changes = [f"{n:,} {name}" for name, n in asdict(self.changes).items() if n]
        yield Say(f"last build: {', '.join(changes) or 'nothing changed'}")
        reasons = defaultdict(list)
        for item in self.skipped:
            reasons[item.reason].append(item.id)
        for reason, ids in list(reasons.items())[:20]:
            yield Say(f"skipped {len(ids):,}, {reason}: {_some(ids, _NAMED)}", "warning")
        if len(reasons) > 20:
            yield Say(f"skipped {len(self.skipped):,} in all; --json lists them", "warning")
        if self.renamed:
            kept = _some([item.id for item in self.renamed], _NAMED)
            yield Say(
                f"{len(self.renamed):,} repeated ids, kept beside the first as {kept}", "warning"
            )
        if self.absent:
            yield Say(
                f"{len(self.absent):,} kept that the input no longer holds: "
                f"{_some(self.absent, _NAMED)}; `build INPUT --prune` removes them",
                "warning",
            )
        if self.duplicates:
            count = sum(len(group) - 1 for group in self.duplicates)
            groups = _some([" = ".join(group[:2]) for group in self.duplicates], _NAMED)
            noun = "duplicate" + "s" * (count > 1)
            yield Say(f"{count:,} exact or near {noun}, kept: {groups}", "warning")
        yield from (item.say() for item in self.untrained)
        yield from (Say(f"try: {line}", "quiet") for line in self.next)


def _some(items: Sequence[str], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def summarise(workspace: Workspace) -> Status:
    built = workspace.built
    built.require()
    labels: dict[str, int] = {}
    for language in built.languages.values():
        for label, count in language.labels.items():
            labels[label] = labels.get(label, 0) + count
    every = workspace.select()
    fields, unused = every.fields, () if labels else ("label", "predicted")
    return Status(
        str(workspace.path),
        sum(language.documents for language in built.languages.values()),
        {code: language.documents for code, language in built.languages.items()},
        labels,
        {code: language.summary for code, language in built.languages.items()},
        [fields[name].summary(every.mask()) for name in fields.given],
        [name for name in fields if name not in (*fields.given, *unused)],
        Changes(**built.report["changes"]),
        [Skipped(*item) for item in built.report["skipped"]],
        [Renamed(*item) for item in built.report["renamed"]],
        built.report.get("absent", []),
        _duplicates(workspace),
        list(_untrained(workspace)),
        _next_steps(workspace),
    )


def _untrained(workspace: Workspace) -> Iterator[Untrained]:
    for code in workspace.built.languages:
        if added := workspace.built.lexicon(code).since_whole_build():
            yield Untrained(code, *added, added[1] >= _DUE)


def _duplicates(workspace: Workspace) -> list[list[str]]:
    built = workspace.built
    groups: dict[str, list[str]] = {}
    for code in built.languages:
        found = built.duplicates(code)
        sides = (built.entries(code).take(rows) for rows in (found.originals, found.repeats))
        for first, other in zip(*(side.cells("id") for side in sides)):
            groups.setdefault(first, [first]).append(other)
    return list(groups.values())


def _next_steps(workspace: Workspace) -> list[str]:
    built = workspace.built
    steps = [["chat"], ["portrait"], ["report"]] if built.languages else [["build", "INPUT"]]
    for code in built.languages:
        if lexicon := built.lexicon(code):
            kinds = lexicon.kinds[:100].tolist()
            row = next((row for row, kind in enumerate(kinds) if kind in (*NAMES, "PHRASE")), 0)
            steps.append(["similar", lexicon.terms[row]])
    if any("classes" in language.summary for language in built.languages.values()):
        steps.append(["classify", "FILE"])
    where = ["-w", str(workspace.path)] if workspace.named else []
    return [" ".join(map(_quoted, ["textmine", *step, *where])) for step in steps]


def _quoted(word: str) -> str:
    return word if word.isalnum() else shlex.quote(word)
