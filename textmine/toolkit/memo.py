"""A cache for what is asked of every token, where `lru_cache`'s upkeep is most of the cost."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_KEPT = 200_000


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _KEPT:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoize(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """A function of one argument, with a memory that starts afresh when it is full."""
    return _Memo(function).__getitem__
