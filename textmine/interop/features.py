"""Portraits as scikit-learn features."""

import copyreg
from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize

from textmine.api import Source, UsageError
from textmine.artifacts.portraits import Portraits
from textmine.document import in_batches
from textmine.interop.texts import texts_of
from textmine.toolkit.arrays import row_ids
from textmine.workspace import Workspace

# scikit-learn copies and pickles a transformer's parameters. A copy opens the same folder.
copyreg.pickle(Workspace, lambda w: (Workspace, (w.file("") if w.named else None, w.host.given)))


class PortraitFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts to a sparse matrix with a column for each term of their portraits.

    `workspace` may be a path. With `depth` above 0 a text also has its terms' neighbours.
    """

    def __init__(
        self, workspace: Workspace | str | None = None, lang: str | None = None, depth: int = 1
    ) -> None:
        self.workspace = workspace
        self.lang = lang
        self.depth = depth

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> Any:
        texts, opened = _listed(texts), self._opened()
        sample = " ".join(text[:200] for text in islice(filter(None, texts), 50))
        self.lang_ = self.lang or opened.chain().route(sample)
        if self.lang_ is None:
            raise UsageError("cannot tell the texts' language", "give lang=")
        self.vocabulary_: dict[str, int] = {}
        return self._table(opened, texts, learn=True)

    def transform(self, texts: Iterable[str]) -> Any:
        return self._table(self._opened(), _listed(texts), learn=False)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(list(self.vocabulary_), object)

    def _opened(self) -> Workspace:
        given = self.workspace
        return given if isinstance(given, Workspace) else Workspace(given)

    def _table(self, opened: Workspace, texts: list[str], learn: bool) -> Any:
        assert self.lang_
        portraits = opened.built.portraits(self.lang_)
        parts, done = [], 0
        for batch in in_batches(
            opened.analyse(Source([{"text": text} for text in texts]), self.lang_)
        ):
            found = portraits.read(batch)
            rows, terms, weights = row_ids(found.bounds) + done, found.terms, found.weights
            parts.append((rows, self._columns(portraits, terms, learn), weights))
            if self.depth:
                distinct, places = np.unique(terms, return_inverse=True)
                below, closeness = (part[places] for part in portraits.trees(distinct, self.depth))
                near = self._columns(portraits, below.ravel(), learn)
                parts.append(
                    (rows.repeat(below.shape[1]), near, (weights[:, None] * closeness**2).ravel())
                )
            done += len(batch)
        rows, columns, weights = map(np.concatenate, zip(*parts))
        kept = (columns >= 0) & (weights > 0)
        cells = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
        return normalize(csr_array((weights[kept], cells), (len(texts), len(self.vocabulary_))))

    def _columns(self, portraits: Portraits, terms: Any, learn: bool) -> Any:
        distinct, places = np.unique(terms, return_inverse=True)
        names, known = map(portraits.text, distinct.tolist()), self.vocabulary_
        columns = [
            known.setdefault(name, len(known)) if learn else known.get(name, -1) for name in names
        ]
        return np.array(columns, np.int64)[places]


def _listed(texts: Iterable[str]) -> list[str]:
    if not (listed := texts_of(texts)):
        raise UsageError("PortraitFeatures takes a list of texts", "give at least one")
    return listed
