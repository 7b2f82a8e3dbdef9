"""A linear model over a portrait's three views: its terms, their neighbours, and its centre."""

import numpy as np

from textmine.analysis.arrays import Matrix, best, softmax
from textmine.analysis.portraits import Weighted
from textmine.api import Artifact

# How loudly each view speaks, the terms themselves being 1.
NEIGHBOURS, CENTRE = 0.7, 0.8
_REASONS = 5


class Classifier:
    def __init__(self, artifact: Artifact) -> None:
        self._artifact = artifact
        self._labels: list[str] = artifact["labels"]
        self.commonest = self._labels[int(np.argmax(artifact["sizes"]))]
        self.prior = float(max(artifact["sizes"]) / sum(artifact["sizes"]))

    def predict(self, portrait: Weighted) -> tuple[str, float, bool, list[str]]:
        """The best label, its probability, whether to trust it, and the terms behind it."""
        model = self._artifact
        vectors = np.array([term.vector for term in portrait.terms])
        if not vectors.any():
            return self.commonest, self.prior, False, []
        votes, centre = self._votes(portrait, vectors)
        chances = softmax((votes.sum(axis=0) + model["bias"]) * model["sharpness"])
        winner = int(chances.argmax())
        familiar = centre @ model["centres"][winner] >= model["reach"]
        lead = votes[:, winner] - votes.mean(axis=1)
        because = [portrait.terms[i].text for i in best(lead, _REASONS).tolist() if lead[i] > 0]
        chance = float(chances[winner])
        return self._labels[winner], chance, bool(familiar and chance >= 0.6), because

    def _votes(self, portrait: Weighted, vectors: Matrix) -> tuple[Matrix, Matrix]:
        """What each term adds to each class's score, and the portrait's centre."""
        model, weights = self._artifact, portrait.weights[:, None]
        centre = portrait.weights @ vectors
        length = np.linalg.norm(centre) + 1e-9
        votes = CENTRE * weights * (vectors @ model["by_centre"]) / length
        held = [place for place, term in enumerate(portrait.terms) if term.row is not None]
        rows = [portrait.terms[place].row for place in held]
        if rows:
            near, spread = model["neighbours"][rows], weights[held] * model["closeness"][rows]
            totals = np.bincount(np.unique(near, return_inverse=True)[1].ravel(), spread.ravel())
            spread *= NEIGHBOURS / (np.linalg.norm(totals) + 1e-9)
            votes[held] += weights[held] * model["by_term"][rows]
            votes[held] += np.einsum("ij,ijk->ik", spread, model["by_neighbour"][near])
        return votes, centre / length
