"""Classification from portraits."""

from .commands import classify, label
from .evaluation import evaluate_classifier
from .own_documents import predicted
from .training import classifier

__all__ = ["classifier", "classify", "evaluate_classifier", "label", "predicted"]
