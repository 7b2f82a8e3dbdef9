"""From a line of text to a command, and from its result to a reply."""

from textmine.chat.bot import Bot
from textmine.chat.reply import Reply

__all__ = ["Bot", "Reply"]
