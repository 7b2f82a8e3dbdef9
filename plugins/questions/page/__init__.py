"""The page: live under `serve`, or saved as a report. Both show the same screens."""

from .live import reply, screen, shell
from .report import is_report, report

__all__ = ["is_report", "reply", "report", "screen", "shell"]
