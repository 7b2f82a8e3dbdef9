"""Models that are fetched or derived once, and kept in the user's cache."""

from textmine.toolkit.models.cache import Derived, cache_folder
from textmine.toolkit.models.patterns import cached_pattern
from textmine.toolkit.models.spacy_package import SpacyPackage
from textmine.toolkit.models.transformer import load_transformer

__all__ = ["Derived", "SpacyPackage", "cache_folder", "cached_pattern", "load_transformer"]
