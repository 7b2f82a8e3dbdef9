"""Tone: how positive or negative each sentence and document is."""

from .commands import tone
from .stage import tone_field, tone_score, tone_stage

__all__ = ["tone", "tone_field", "tone_score", "tone_stage"]
