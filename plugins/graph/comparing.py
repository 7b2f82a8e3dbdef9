"""`graph compare`: the chromatic similarity of corpora, beside two usual measures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, islice
from os.path import exists, expanduser
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    By,
    Effect,
    Heat,
    Result,
    Say,
    Selection,
    Table,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Artifact, Matrix, unit
from textmine.toolkit.files import check_output
from textmine.toolkit.plots import PICTURES, save

from .bigrams import BigramGraph
from .scope import GraphInput, Scope
from .structure import SAYS, SECTION
from .words import stream_of

_MOST_CORPORA = 100
_TITLES = {"psi": "Chromatic similarity Ψ", "jaccard": "Jaccard index", "cosine": "TF-IDF cosine"}


@dataclass(frozen=True)
class GraphComparison(Result):
    """Three matrices, and Pearson's correlation of each two over the pairs of corpora."""

    corpora: list[str]
    psi: list[list[float]]
    jaccard: list[list[float]]
    cosine: list[list[float]]
    correlations: dict[str, float | None]

    def maps(self) -> list[Heat]:
        names = self.corpora
        return [Heat(names, names, getattr(self, key), title) for key, title in _TITLES.items()]

    def view(self) -> Iterator[View]:
        yield from self.maps()
        if known := [
            (k.replace("_", " ~ "), r) for k, r in self.correlations.items() if r is not None
        ]:
            yield Table(known, ["measures", "Pearson's r"])
        else:
            yield Say("A correlation needs three or more corpora that differ.", "quiet")


@command("graph compare", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_compare(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    by: By = None,
    out: Annotated[
        Path | None, "Draw the heat maps to this .svg or .png file.", Effect.WRITES_FILES
    ] = None,
) -> GraphComparison:
    """Compare corpora by the share of their common words that have the same colour.

    Each input is a corpus: a file, a folder, a workspace or a class. With none, all the classes,
    or the groups of --by.
    """
    if out:
        check_output(out, PICTURES)
    if scope.text is not None or scope.label is not None:
        raise UsageError("graph compare takes no --text or --label", "name corpora as arguments")
    if by and not scope.stored:
        raise UsageError("graph compare takes inputs or --by", "pick the groups with --where")
    whole, inputs = replace(scope, inputs=()), scope.inputs
    if len(inputs) == 1 and not exists(str(inputs[0])):  # A list, as a question has it.
        inputs = re.split(r", ?(?:and |и )?| (?:and|with|и|с) ", str(inputs[0]))
    if by:
        groups = (
            (str(value), whole, part) for value, part in selection.groups(by) if value is not None
        )
        corpora = list(islice(groups, _MOST_CORPORA + 1))
    else:
        found = selection.grouping("label").names if workspace.built.languages else []
        labels = [label for label in found if label is not None]
        corpora = [
            (name, replace(whole, label=name), selection)
            if name.casefold() in map(str.casefold, labels)
            and not (inputs and exists(expanduser(name)))
            else (name, replace(whole, inputs=[item]), selection)
            for name, item in zip(map(str, inputs or labels), inputs or labels)
        ]
    if not 2 <= len(names := [name for name, _, _ in corpora]) <= _MOST_CORPORA:
        raise UsageError(
            f"graph compare needs from 2 to {_MOST_CORPORA} corpora",
            "name files, folders, workspaces or classes, or group the documents with --by",
        )
    given = [GraphInput(workspace, own, part) for _, own, part in corpora]

    def measured() -> Artifact:
        return dict(zip(_TITLES, similarities([each.graph() for each in given])))

    if all(each.scope.stored and each.workspace is workspace for each in given):
        made_from = [source for each in given for source in each.made_from]
        measures = workspace.built.derived(measured, made_from, [each.key for each in given])
    else:
        measures = measured()
    pairs = np.triu_indices(len(names), 1)
    correlations = {
        f"{a}_{b}": _pearson(measures[a][pairs], measures[b][pairs])
        for a, b in combinations(measures, 2)
    }
    psi, jaccard, cosine = (matrix.tolist() for matrix in measures.values())
    result = GraphComparison(names, psi, jaccard, cosine, correlations)
    if out:
        save(out, *result.maps())
    return result


def similarities(graphs: Sequence[BigramGraph]) -> Matrix:
    """Ψ, the Jaccard index and the TF-IDF cosine of each two. For IDF, a corpus is a document."""
    shared = stream_of(graph.words for graph in graphs)
    codes = np.split(shared.codes, shared.bounds[1:-1])
    idf = np.log((1 + len(graphs)) / (1 + np.bincount(shared.codes))) + 1
    weights = [unit(graph.counts * idf[own]) for graph, own in zip(graphs, codes)]
    found = np.zeros((3, len(graphs), len(graphs)))
    for a, b in combinations_with_replacement(range(len(graphs)), 2):
        _, in_a, in_b = np.intersect1d(codes[a], codes[b], assume_unique=True, return_indices=True)
        if common := len(in_a):
            found[:, a, b] = found[:, b, a] = (
                np.mean(graphs[a].colours[in_a] == graphs[b].colours[in_b]),
                common / (len(graphs[a]) + len(graphs[b]) - common),
                1 if a == b else min(1.0, weights[a][in_a].astype(float) @ weights[b][in_b]),
            )
    return found


def _pearson(a: Matrix, b: Matrix) -> float | None:
    varied = len(a) > 2 and min(np.ptp(a), np.ptp(b)) > 1e-6
    return float(np.corrcoef(a, b)[0, 1]) if varied else None
