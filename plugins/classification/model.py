"""A trained classifier: the class of a portrait, how likely it is, and the terms that decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Artifact, Bar, Document, Result, Table, View
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, row_ids, softmax, top_k, unit
from textmine.toolkit.streams import columns_of

from .features import INVERSE_TEMPERATURE, STYLE, Tables, centroids, read, style_features
from .learning import learn, scores_of

_REASONS = 5
CONFIDENT = 0.6
_REACH = (0.07, 0.2)
_FIELD_REACH, _FIELD_DOCUMENTS, _FULL_LENGTH = 0.5, 300, 25


@dataclass(frozen=True)
class Prediction(Result):
    """`label` is the best class, and `because` the terms that spoke for it.

    `none_of_these` marks a document that lies far from every class. `held_out` marks a labelled
    document of the workspace, whose answer comes from a model that learnt neither from it nor
    from its duplicates. No such model knows a class of one example, so that one's `label` is None.
    """

    answers_in = "because"
    id: str
    label: str | None
    score: float
    confident: bool
    because: list[str]
    none_of_these: bool
    held_out: bool = False

    def view(self) -> Iterator[View]:
        label = self.label if self.confident else f"{self.label}? (unsure)"
        if self.none_of_these:
            label = f"none of these (nearest: {self.label})"
        if self.label is None:
            label = "no answer: its class has no other example"
        elif self.held_out:
            label = f"{label} (held out)"
        yield Table([(self.id, label, Bar(self.score), ", ".join(self.because))])


class Classifier:
    """`model` has a basis, each view's weights under "by.VIEW", and what `judged` reads."""

    def __init__(self, portraits: Portraits, model: Artifact) -> None:
        self._portraits, self._model = portraits, model
        self._weights = {name[3:]: model[name] for name in model if name.startswith("by.")}

    def of_documents(self, documents: Sequence[Document]) -> Iterator[Prediction]:
        style = style_features(columns_of(documents), self._model[STYLE])[0]
        tables = read(self._portraits, self._portraits.read(documents), self._model, style)
        return self.of_tables([document.id for document in documents], tables)

    def _judged(self, tables: Tables) -> tuple[Matrix, Mask]:
        """Each class's probability, and whether the portrait is far from them all."""
        model, features = self._model, tables.features
        chances = softmax(scores_of(features, self._weights) * model[INVERSE_TEMPERATURE])
        far = (features["centre"] @ model["centroids"].T).max(axis=1) < model["reach"]
        if "field" in model:
            far |= familiarity(tables, model["field"]) < model["field_reach"]
        far |= ~features["centre"].any(axis=1)
        # The classes' scores say little of a document that belongs to none.
        chances[far] = (chances[far] + 1 / chances.shape[1]) / 2
        return chances, far

    def of_tables(self, ids: Sequence[str], tables: Tables) -> Iterator[Prediction]:
        chances, far = self._judged(tables)
        winners, table = chances.argmax(axis=1), tables.weights
        rows, lead = row_ids(table.indptr), np.zeros(len(table.data))
        for view in tables.maps.keys() & self._weights.keys():
            votes = tables.maps[view] @ self._weights[view]
            votes -= votes.mean(axis=1, keepdims=True)
            lead += table.data * tables.scales[view][rows] * votes[table.indices, winners[rows]]
        for row, (id, winner) in enumerate(zip(ids, winners.tolist())):
            first, stop = table.indptr[row : row + 2]
            places = first + top_k(lead[first:stop], _REASONS)
            decisive = tables.terms[table.indices[places[lead[places] > 0]]].tolist()
            chance, none = float(chances[row, winner]), bool(far[row])
            yield Prediction(
                id,
                self._model["labels"][winner],
                chance,
                chance >= CONFIDENT and not none,
                [*map(self._portraits.text, decisive)],
                none,
            )


def fitted(tables: Tables, classes: Ints, penalty: float) -> Artifact:
    """All of a model that is learnt from the labels, but for its calibration."""
    centres, known, count = tables.features["centre"], classes >= 0, classes.max() + 1
    weights = learn(tables.features, classes, count, penalty)
    sums = centroids(centres[known], classes[known], count)
    return {
        **{f"by.{view}": table for view, table in weights.items()},
        "centroids": unit(sums),
        "reach": reach_of(centres, classes, sums),
        **_field_of(tables, classes),
    }


def familiarity(tables: Tables, field: Matrix) -> Vector:
    """How near each text lies to a class in plain space, with an allowance for short texts.

    Seen from the average text of a narrow corpus, a foreign text looks like any small class.
    """
    allowance = np.sqrt(np.diff(tables.weights.indptr).clip(1, _FULL_LENGTH) / _FULL_LENGTH)
    return (tables.places @ field.T).max(axis=1) / allowance


def _field_of(tables: Tables, classes: Ints) -> Artifact:
    """What `familiarity` needs, and its least value, where there are documents enough to tell."""
    known = classes >= 0
    if len(classes) < _FIELD_DOCUMENTS:
        return {}
    field = unit(centroids(tables.places[known], classes[known], classes.max() + 1))
    least = float(np.quantile(familiarity(tables, field), 0.03))
    return {"field": field, "field_reach": min(least, _FIELD_REACH)}


def reach_of(centres: Matrix, classes: Ints, sums: Matrix) -> float:
    """How near to some class all but the most unusual documents lie, their own part in it aside."""
    cosines, known = centres @ unit(sums).T, np.flatnonzero(classes >= 0)
    others = unit(sums[classes[known]] - centres[known])
    cosines[known, classes[known]] = np.einsum("ij,ij->i", centres[known], others)
    least = _REACH[0] if len(classes) < _FIELD_DOCUMENTS else -1
    return float(np.clip(np.quantile(cosines.max(axis=1), 0.03), least, _REACH[1]))
