"""Classification from portraits."""

from .commands import classify, label
from .evaluation import evaluate_classifier
from .training import classifier

__all__ = ["classifier", "classify", "evaluate_classifier", "label"]
