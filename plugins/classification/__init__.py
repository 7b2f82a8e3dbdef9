"""Classification from portraits, and labelling."""

from .commands import classify
from .corpus_features import class_features
from .evaluation import evaluate_classifier
from .journal import unsaved_labels
from .labelling import label
from .own_documents import predicted
from .training import classifier

__all__ = [
    "class_features",
    "classifier",
    "classify",
    "evaluate_classifier",
    "label",
    "predicted",
    "unsaved_labels",
]
