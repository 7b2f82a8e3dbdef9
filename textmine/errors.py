"""Failures that a user can act on: each has a cause and a remedy."""

from collections.abc import Iterable, Sequence
from typing import Any


class TextmineError(Exception):
    """A failure with one line of cause and one of remedy."""

    exit_code = 1
    # Whether it may quote a path or a file, and so is not for strangers.
    private = False

    def __init__(self, message: str, hint: str = "", *, private: bool | None = None) -> None:
        super().__init__(message)
        self.private = self.private if private is None else private
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross from worker processes whole, whatever a subclass's constructor takes.
        return Exception.__new__, (type(self),), self.__dict__


class UsageError(TextmineError):
    """The command was called wrongly."""

    exit_code = 2


class InputError(TextmineError):
    """A file or record cannot be read."""


class WorkspaceError(TextmineError):
    """The workspace is missing, busy or damaged."""

    private = True


class PluginError(TextmineError):
    """A plugin or the chain of stages is at fault."""

    private = True


class MissingLayerError(PluginError, KeyError):
    """A document was asked for a layer that it lacks."""

    def __init__(self, name: str, layers: Iterable[str]) -> None:
        super().__init__(
            f'the document has no layer "{name}"',
            "list it in a stage's requires or a command's needs; the layers here are "
            + (choices(str(name), layers, 20) or "none"),
        )


class ModelError(TextmineError):
    """A model is missing and cannot be fetched."""

    private = True


class UnknownWordError(TextmineError):
    """No vector stands for the word."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        hint = (
            f"did you mean {', '.join(suggestions)}?"
            if suggestions
            else "check the spelling, or build documents that use it"
        )
        super().__init__(f'unknown word "{word}"', hint)
        self.word = word
        self.suggestions = list(suggestions)


def explained(error: Exception) -> TextmineError:
    """Any exception as a cause and a remedy."""
    if isinstance(error, TextmineError):
        return error
    if isinstance(error, OSError):
        where = f": {error.filename}" if error.filename else ""
        cause = error.strerror or error
        return TextmineError(f"{cause}{where}", "check the path, its permissions and free space")
    return TextmineError(f"{type(error).__name__}: {error}", "--debug shows the traceback")


def choices(wrong: str, valid: Iterable[str], most: int = 12) -> str:
    """The valid names for a hint, those most like the wrong one first."""
    from difflib import SequenceMatcher

    names = sorted(valid, key=lambda name: -SequenceMatcher(None, wrong[:200], name).ratio())
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


def nearest(wrong: str, valid: Sequence[str], most: int = 5) -> str:
    """As `choices`, among very many."""
    from rapidfuzz import fuzz, process

    found = process.extract(wrong[:500], valid, scorer=fuzz.WRatio, processor=str.lower, limit=most)
    return ", ".join(name[:80] for name, *_ in found)
