"""The commands that open a chat, and those that keep it going."""

from .chatting import chat, demo
from .guidance import greeting, help

__all__ = ["chat", "demo", "greeting", "help"]
