"""Corpus statistics from the index: the frequency list, keywords and word sketches."""

from .collocates import collocates
from .frequent import frequent
from .keywords import keywords

__all__ = ["collocates", "frequent", "keywords"]
