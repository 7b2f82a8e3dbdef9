"""The `clusters` command: groups of like documents, each named by its terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Effect,
    Lang,
    Limits,
    Result,
    Seed,
    Selection,
    Table,
    TextmineError,
    View,
    Workspace,
    command,
    require,
)
from textmine.toolkit.clustering import cluster

_NAMING = 3
_QUICK_DOCUMENTS = 20_000


@dataclass(frozen=True)
class Cluster:
    """`documents` are ids, the most typical first, and `title` is that one's."""

    name: str
    lang: str
    size: int
    terms: list[str]
    documents: list[str]
    title: str


@dataclass(frozen=True)
class Clusters(Result):
    clusters: list[Cluster]

    def view(self) -> Iterator[View]:
        rows = [(c.size, ", ".join(c.terms), c.documents[0], c.title) for c in self.clusters]
        yield Table(rows, ["documents", "terms", "most typical", ""])


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def clusters(
    workspace: Workspace,
    selection: Selection,
    *,
    count: Annotated[
        int | None, "How many groups in each language. Without it, as many as fit.", Limits(1, 500)
    ] = None,
    top: Annotated[int, "How many terms of each group.", Limits(1)] = 10,
    lang: Lang = None,
    seed: Seed = None,
) -> Clusters:
    """Group the documents by their portraits, and name each group by its terms."""
    built = workspace.built
    if len(selection) > _QUICK_DOCUMENTS:
        require(Effect.TAKES_LONG, "clustering so many documents")
    found = []
    for code in selection.languages:
        if (portraits := built.portraits(code)).documents:
            entries, rows = built.entries(code), selection.rows(code)
            # What all the selected documents have in common names none of their clusters.
            among = portraits.document_counts(selection.mask(code)) if selection.title else None
            centres = portraits.centres[rows] if selection.title else portraits.centres
            groups, fit = cluster(centres, count, seed or 0)
            order = np.argsort(-fit, kind="stable")
            for group in np.unique(groups):
                held, members = rows[order[groups[order] == group]], np.zeros(len(entries), bool)
                members[held] = True
                ids = [entries[row].id for row in held.tolist()]
                terms = [
                    *map(portraits.text, portraits.typical(members, among).terms[:top].tolist())
                ]
                name, (title,) = ", ".join(terms[:_NAMING]), built.titles(ids[:1])
                found.append(Cluster(name, code, len(ids), terms, ids, title))
    if not found:
        raise TextmineError("these documents have no terms", "see `textmine status`")
    return Clusters(sorted(found, key=lambda group: -group.size))
