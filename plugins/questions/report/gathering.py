"""Everything that the report shows, as JSON values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.api import Workspace, notice, progress
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints
from textmine.toolkit.clustering import cluster

from .contents import entities_of, has_classifier, predictions_of
from .layouts import document_map
from .network import network_picture

_TERMS = 10
# The characters of all the texts together. Past that the longest are cut, to keep the page light.
_TEXT_BUDGET = 30_000_000


class Gathering:
    """Terms go by their place in `terms`. A portrait is a list of [term, weight in hundredths]."""

    def __init__(self, workspace: Workspace, codes: Sequence[str], seed: int) -> None:
        self._workspace, self._built, self._seed = workspace, workspace.built, seed
        self._places: dict[tuple[str, int], int] = {}
        self._types: dict[str, int] = {}
        self.data: dict[str, Any] = {
            name: [] for name in ("languages", "terms", "subjects", "groups", "documents")
        }
        self.data["trees"] = {}
        lengths = [len(text) for code in codes for text in self._built.corpus(code).texts()]
        self._longest = longest_within(np.array(lengths), _TEXT_BUDGET)
        if self._longest < max(lengths):
            notice(f"the report has the first {self._longest:,} characters of each longer text")
        with progress("writing the report", len(lengths)) as self._advance:
            for code in codes:
                self._add_language(code)
        networks = [*filter(None, map(self._built.network, codes))]
        self.data.update(network=network_picture(networks), types=[*self._types])

    def _add_language(self, code: str) -> None:
        built, portraits = self._built.languages[code], self._built.portraits(code)
        name, first = self._workspace.language(code).name, len(self._places)
        repeats = self._built.duplicates(code).repeats
        counts = {"documents": built.documents, "duplicates": len(repeats)}
        self.data["languages"].append({**built.summary, "name": name, **counts})
        predicted = predictions_of(self._workspace, code, unlabelled=True)
        centres = portraits.centres if portraits.documents else np.zeros((built.documents, 1), "f")
        if portraits.documents:
            whole = portraits.typical(np.ones(built.documents, bool))
            self.data["subjects"].append(
                {"name": name, "terms": self._portrait(code, portraits, whole)}
            )
        groups = self._groups(code, portraits, predicted).tolist()
        points = document_map(centres, self._seed).round(3).tolist()
        for row, document in enumerate(self._built.corpus(code).documents()):
            entities, guess = entities_of(document), predicted.get(document.id)
            shown = {
                "id": document.id,
                "text": document.text[: self._longest],
                "lang": len(self.data["languages"]) - 1,
                "group": groups[row],
                "at": [round(value, 3) for value in points[row]],
                "terms": self._portrait(code, portraits, portraits.of_document(row)),
                "marks": [
                    [e.start, e.end, self._types.setdefault(e.type, len(self._types))]
                    for e in entities
                    if e.end <= self._longest
                ],
            }
            if len(document.text) > self._longest:
                shown["cut"] = len(document.text)
            if guess:
                shown["guess"] = [round(guess.score, 2), guess.because]
            self.data["documents"].append(shown)
            self._advance(1)
        roots = np.array([number for _, number in list(self._places)[first:]], np.int64)
        self._add_trees(code, portraits, roots)
        # A neighbour can be opened in its turn, where that costs no search.
        others = np.array(
            [number for _, number in list(self._places)[first + len(roots) :]], np.int64
        )
        self._add_trees(code, portraits, others[portraits.has_tree(others)])

    def _groups(self, code: str, portraits: Portraits, predicted: dict[str, Any]) -> Ints:
        """Each document's class, given or predicted; without classes, its cluster."""
        entries = self._built.entries(code)
        guesses = {id: p.label for id, p in predicted.items() if not p.none_of_these}
        names = np.array([entry.label or guesses.get(entry.id, "") for entry in entries], object)
        clustered = not has_classifier(self._workspace, code) and bool(portraits.documents)
        if clustered:
            names = cluster(portraits.centres, None, self._seed)[0]
        values, which, sizes = np.unique(names, return_inverse=True, return_counts=True)
        groups, found = self.data["groups"], np.zeros(len(entries), np.int32)
        for value in np.argsort(-sizes, kind="stable").tolist():
            members = which == value
            terms = (
                self._portrait(code, portraits, portraits.typical(members))
                if portraits.documents
                else []
            )
            name = values[value] or "no class"
            if clustered:
                name = ", ".join(self.data["terms"][term] for term, _ in terms[:2]) or "no terms"
            found[members] = len(groups)
            groups.append(
                {"name": name, "size": int(sizes[value]), "terms": terms, "cluster": clustered}
            )
        return found

    def _portrait(self, code: str, portraits: Portraits, row: Rows) -> list[list[int]]:
        pairs = zip(row.terms[:_TERMS].tolist(), row.weights[:_TERMS].tolist())
        return [[self._place(code, portraits, term), round(100 * weight)] for term, weight in pairs]

    def _add_trees(self, code: str, portraits: Portraits, roots: Ints) -> None:
        below, closeness = portraits.trees(roots)
        for root, terms, shares in zip(roots.tolist(), below.tolist(), closeness.tolist()):
            self.data["trees"][self._places[code, root]] = [
                [self._place(code, portraits, term), round(100 * share)]
                for term, share in zip(terms, shares)
            ]

    def _place(self, code: str, portraits: Portraits, number: int) -> int:
        if (code, number) not in self._places:
            self._places[code, number] = len(self._places)
            self.data["terms"].append(portraits.text(number))
        return self._places[code, number]


def longest_within(lengths: Ints, budget: int) -> int:
    """The greatest length to which texts can be cut so that together they fit the budget."""
    ordered = np.sort(lengths)
    shares = (budget - (np.cumsum(ordered) - ordered)) // np.arange(len(ordered), 0, -1)
    return int(shares[shares < ordered][0] if (shares < ordered).any() else ordered[-1])
