"""What a bot refuses to strangers."""

from pathlib import Path

from textmine.chat.understanding import Intent
from textmine.errors import UsageError

_OWNERS_SECTIONS = {"Corpus", "Setup", "Vectors", "Measuring", "Bigram graph", "Bot"}
_HARMLESS = {"help"}
# These name files, or models to load, without being paths.
_OWNERS_OPTIONS = {"inputs", "model", "method", "workers"}
_MOST_ANSWERS = 100


def refuse_if_private(intent: Intent) -> None:
    """Fail if the question would read or write a file, change anything, or take long."""
    command = intent.command
    if command.writes or (command.section in _OWNERS_SECTIONS and command.name not in _HARMLESS):
        raise UsageError(f"{command.name} is not open to everyone", "ask about words or documents")
    for name, value in intent.options.items():
        parameter = command.parameters.get(name)
        if value and (name in _OWNERS_OPTIONS or (parameter and parameter.kind is Path)):
            raise UsageError(f"{name} cannot be given here", "this bot opens no files")
    if (intent.options.get("top") or 0) > _MOST_ANSWERS:
        raise UsageError(f"this bot gives at most {_MOST_ANSWERS} answers", "ask for fewer")
