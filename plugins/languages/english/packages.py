"""The spaCy pipelines that English is made from."""

from textmine.toolkit.models import SpacyPackage

PIPELINE = SpacyPackage("en_core_web_sm", "3.8.0", 13, "English tokens and lemmas")
VECTORS = SpacyPackage("en_core_web_lg", "3.8.0", 310, "the source of the English base vectors")
