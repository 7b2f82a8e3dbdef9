"""Tone: how positive or negative each sentence and document is."""

from .commands import tone
from .stage import tone_field, tone_score, tone_stage
from .texts import scorer

__all__ = ["scorer", "tone", "tone_field", "tone_score", "tone_stage"]
