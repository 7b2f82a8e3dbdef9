"""The spaCy pipelines that English is made from, and what is kept of them."""

from textmine.api import Artifact
from textmine.toolkit.models import Derived, SpacyPackage

PIPELINE = SpacyPackage("en_core_web_sm", "3.8.0", 13, "English tokens and lemmas")
VECTORS = SpacyPackage("en_core_web_lg", "3.8.0", 310, "the source of the English base vectors")


def _extract() -> Artifact:
    from .extraction import extract

    return extract()


# Importing spaCy takes longer than all the rest of annotating a short text.
TABLES = Derived(
    "en-tables-1", f"English rules and tagger, unpacked from {PIPELINE.name}", _extract
)
