"""Models that are fetched or derived once, and kept in the user's cache."""

from textmine.models.cache import CachedVectors, Derived, cache_folder
from textmine.models.spacy_package import SpacyPackage

__all__ = ["CachedVectors", "Derived", "SpacyPackage", "cache_folder"]
