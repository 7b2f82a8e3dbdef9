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
    """`documents` are ids, the most typical first."""

    name: str
    lang: str
    size: int
    terms: list[str]
    documents: list[str]


@dataclass(frozen=True)
class Clusters(Result):
    clusters: list[Cluster]

    def view(self) -> Iterator[View]:
        rows = [(c.size, ", ".join(c.terms), c.documents[0]) for c in self.clusters]
        yield Table(rows, ["documents", "terms", "most typical"])


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def clusters(
    workspace: Workspace,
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
    built.require()
    if sum(language.documents for language in built.languages.values()) > _QUICK_DOCUMENTS:
        require(Effect.TAKES_LONG, "clustering so many documents")
    found = []
    for code in built.languages:
        if lang in (None, code) and (portraits := built.portraits(code)).documents:
            entries = built.entries(code)
            groups, fit = cluster(portraits.centres, count, seed or 0)
            for group in np.unique(groups):
                rows = np.flatnonzero(groups == group)
                ids = [
                    entries[row].id for row in rows[np.argsort(-fit[rows], kind="stable")].tolist()
                ]
                terms = [
                    *map(portraits.text, portraits.typical(groups == group).terms[:top].tolist())
                ]
                found.append(Cluster(", ".join(terms[:_NAMING]), code, len(ids), terms, ids))
    if not found:
        raise TextmineError("the workspace has no such documents", "see `textmine status`")
    return Clusters(sorted(found, key=lambda group: -group.size))
