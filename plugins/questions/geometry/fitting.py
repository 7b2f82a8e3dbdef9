"""Small regularised models, quick enough to fit from a seed list when first asked."""

from collections.abc import Callable, Sequence

import numpy as np

from textmine.toolkit.arrays import Matrix, Vector, unit


def sigmoid(values: Vector) -> Vector:
    return (1 + np.tanh(values / 2)) / 2


def smooth_fit(points: Matrix, targets: Vector, penalty: float) -> Callable[[Matrix], Vector]:
    """Kernel ridge regression over unit vectors, with a Gaussian kernel."""

    def kernel(others: Matrix) -> Matrix:
        return np.exp(2 * (others @ points.T - 1))

    mean = targets.mean()
    gram = kernel(points) + penalty * np.eye(len(points), dtype=np.float32)
    weights = np.linalg.solve(gram, targets - mean)
    return lambda others: kernel(others) @ weights + mean


def bilinear_fit(a: Matrix, b: Matrix, targets: Vector, penalty: float, steps: int = 8) -> Matrix:
    """The symmetric M for which each `a @ M @ b` is near its target, by conjugate gradients."""

    def form(weights: Vector) -> Matrix:
        half = (a.T * weights) @ b
        return half + half.T

    fitted = np.zeros((a.shape[1], a.shape[1]), np.float32)
    residual = targets.astype(np.float32)
    direction = residual.copy()
    for _ in range(steps):
        before, change = residual @ residual, form(direction)
        if before < 1e-9:
            break
        image = np.einsum("ij,ij->i", a @ change, b) + penalty * direction
        length = before / (direction @ image)
        fitted += length * change
        residual = residual - length * image
        direction = residual + (residual @ residual) / before * direction
    return fitted


def class_metric(classes: Sequence[Matrix], floor: float) -> Callable[[Matrix], Matrix]:
    """A map that turns down the directions in which the members of a class tend to differ."""
    residuals = np.concatenate([members - members.mean(axis=0) for members in classes])
    variances, directions = np.linalg.eigh(residuals.T @ residuals)
    transform = directions / np.sqrt(variances / variances.mean() + floor)
    return lambda vectors: unit(vectors @ transform)


def log_odds(yes: Vector, no: Vector) -> Callable[[Vector], Vector]:
    """From a measure to the log odds of "yes", taking both kinds as normal with one variance."""
    slope = (yes.mean() - no.mean()) / ((yes.var() + no.var()) / 2 + 1e-9)
    middle = (yes.mean() + no.mean()) / 2
    return lambda values: slope * (values - middle)
