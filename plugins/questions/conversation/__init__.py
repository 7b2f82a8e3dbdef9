"""The commands that open a chat, and those that keep it going."""

from .chatting import chat, demo
from .guidance import help, textmine_commands
from .reasons import why

__all__ = ["chat", "demo", "help", "textmine_commands", "why"]
