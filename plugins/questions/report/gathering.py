"""Everything that the report shows, as JSON values."""

from collections import defaultdict
from typing import Any

import numpy as np

from textmine.api import Corpus, Selection, UsageError, Workspace, notice, progress
from textmine.artifacts.entity_counts import EntityCounts
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints, encode, ragged_indices

from .contents import entities_of, has_classifier, predictions_of
from .layouts import document_map
from .network import network_picture

_TERMS, _MOST_GROUPS = 10, 1000
# The characters of all the texts together. Past that the longest are cut, to keep the page light.
_TEXT_BUDGET = 30_000_000


class Gathering:
    """Terms go by their place in `terms`. A portrait is a list of [term, weight in hundredths]."""

    def __init__(
        self, workspace: Workspace, selection: Selection, by: str | None, seed: int
    ) -> None:
        self._workspace, self._built, self._seed = workspace, workspace.built, seed
        self._selection, codes = selection, selection.languages
        self._by = grouping = selection.grouping(by) if by else None
        if grouping and (count := np.count_nonzero(grouping.sums())) > _MOST_GROUPS:
            raise UsageError(
                f"{by} has {count:,} values, and a report shows {_MOST_GROUPS:,} groups",
                "narrow it with --where, or group by another field",
            )
        self._places: dict[tuple[str, int], int] = {}
        self._types: dict[str, int] = {}
        self.data: dict[str, Any] = {
            name: [] for name in ("languages", "terms", "subjects", "groups", "documents")
        }
        self.data.update(trees={}, where=selection.title, by=grouping and grouping.field)
        corpora = {code: self._built.corpus(code, selection.rows(code).tolist()) for code in codes}
        lengths = [len(text) for corpus in corpora.values() for text in corpus.texts()]
        self._longest = longest_within(np.array(lengths), _TEXT_BUDGET)
        if self._longest < max(lengths):
            notice(f"the report has the first {self._longest:,} characters of each longer text")
        with progress("writing the report", len(lengths)) as self._advance:
            for code, corpus in corpora.items():
                self._add_language(code, corpus)
        network = network_picture(EntityCounts(self._built, selection))
        self.data.update(network=network, types=[*self._types], fields=_fields(selection))

    def _add_language(self, code: str, corpus: Corpus) -> None:
        portraits, rows = self._built.portraits(code), self._selection.rows(code)
        name, first = self._workspace.language(code).name, len(self._places)
        self.data["languages"].append({**self._figures(code), "name": name})
        guessing = not self._by and not all(corpus.labels)
        predicted = predictions_of(self._workspace, code, unlabelled=True) if guessing else {}
        centres = portraits.centres[rows] if portraits.documents else np.zeros((len(rows), 1), "f")
        if portraits.documents:
            whole = portraits.typical(self._selection.mask(code))
            self.data["subjects"].append(
                {"name": name, "terms": self._portrait(code, portraits, whole)}
            )
        groups = self._add_groups(code, portraits, predicted)
        points = document_map(centres, self._seed).round(3).tolist()
        for row, point, document in zip(rows.tolist(), points, corpus.documents()):
            entities, guess = entities_of(document), predicted.get(document.id)
            shown = {
                "id": document.id,
                "text": document.text[: self._longest],
                "lang": len(self.data["languages"]) - 1,
                "groups": groups[row],
                "at": [round(value, 3) for value in point],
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

    def _figures(self, code: str) -> dict[str, Any]:
        mask, duplicates = self._selection.mask(code), self._built.duplicates(code)
        figures = dict(self._built.languages[code].summary)
        if not mask.all():
            index = self._built.index(code)
            terms = index.by_term.rows[ragged_indices(index.by_term.bounds, np.flatnonzero(mask))]
            figures = {"words": int(index.words[mask].sum()), "terms": len(np.unique(terms))}
        if self._by:  # That is of the labels.
            figures.pop("accuracy", None)
        copied = duplicates.originals[mask[duplicates.repeats]]
        # Where the original is not selected, the first of its copies stands for it.
        return figures | {"duplicates": len(copied) - len(np.unique(copied[~mask[copied]]))}

    def _add_groups(
        self, code: str, portraits: Portraits, predicted: dict[str, Any]
    ) -> dict[int, list[int]]:
        """Each row's groups of `by`, or its class, given or predicted, or else its theme."""
        entries, rows, by = self._built.entries(code), self._selection.rows(code), self._by
        clustered = not (by or has_classifier(self._workspace, code)) and bool(portraits.documents)
        if by:
            span = self._selection.fields.spans[code]
            own = (span.start <= by.documents) & (by.documents < span.stop)
            rows, which = by.documents[own] - span.start, by.codes[own]
            values = [f"no {by.field}" if value is None else str(value) for value in by.names]
        elif clustered:
            themes = self._workspace.extension("field", "theme").run(self._workspace, code)
            values, which = encode(themes[row] or "no theme" for row in rows.tolist())
        else:
            guesses = {id: p.label for id, p in predicted.items() if not p.none_of_these}
            chosen = map(entries.__getitem__, rows.tolist())
            values, which = encode(e.label or guesses.get(e.id, "no class") for e in chosen)
        sizes = np.bincount(which)
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        if by and self._selection.fields[by.field].kind in ("number", "date"):
            order.sort()
        groups, found = self.data["groups"], defaultdict(list)
        for value in order.tolist():
            members, terms = np.zeros(len(entries), bool), []
            members[rows[which == value]] = True
            if portraits.documents:
                terms = self._portrait(code, portraits, portraits.typical(members))
            name = values[value]
            if by and len(self._selection.languages) > 1:
                name += f" ({self._workspace.language(code).name})"
            for row in np.flatnonzero(members).tolist():
                found[row].append(len(groups))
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


def _fields(selection: Selection) -> list[list[Any]]:
    found = (selection.fields[name].summary(selection.mask()) for name in selection.fields.given)
    return [field.row() for field in found if field.documents]


def longest_within(lengths: Ints, budget: int) -> int:
    """The greatest length to which texts can be cut so that together they fit the budget."""
    ordered = np.sort(lengths)
    shares = (budget - (np.cumsum(ordered) - ordered)) // np.arange(len(ordered), 0, -1)
    return int(shares[shares < ordered][0] if (shares < ordered).any() else ordered[-1])
