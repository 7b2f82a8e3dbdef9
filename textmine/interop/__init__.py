"""To and from the libraries around textmine: spaCy, CoNLL-U, pandas and scikit-learn."""

from typing import TYPE_CHECKING, Any

from textmine.interop.conllu import to_conllu
from textmine.interop.layers import plugin_layers
from textmine.interop.spacy_docs import spacy_stage, to_spacy
from textmine.output.frames import to_pandas

if TYPE_CHECKING:
    from textmine.interop.features import PortraitFeatures

__all__ = ["PortraitFeatures", "plugin_layers", "spacy_stage", "to_conllu", "to_pandas", "to_spacy"]


def __getattr__(name: str) -> Any:
    if name != "PortraitFeatures":
        raise AttributeError(name)
    from textmine.interop import features  # It imports scikit-learn.

    return features.PortraitFeatures
