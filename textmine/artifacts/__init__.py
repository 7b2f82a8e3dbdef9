"""A typed reader for each artifact that plugins share."""

from textmine.artifacts.duplicates import Duplicates
from textmine.artifacts.fields import Field, Fields, FieldSummary
from textmine.artifacts.index import Index
from textmine.artifacts.lexicon import Lexicon
from textmine.artifacts.mentions import Mentions
from textmine.artifacts.network import Network
from textmine.artifacts.portraits import Portraits
from textmine.artifacts.space import Space
from textmine.artifacts.tone import Tone

__all__ = [
    "Duplicates",
    "Field",
    "FieldSummary",
    "Fields",
    "Index",
    "Lexicon",
    "Mentions",
    "Network",
    "Portraits",
    "Space",
    "Tone",
]
