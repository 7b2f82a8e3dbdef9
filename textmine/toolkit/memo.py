"""A cache for what is asked of every token, where `lru_cache`'s upkeep is most of the cost."""

from collections.abc import Callable
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_KEPT = 200_000


class _Memo(dict[_Key, _Value]):
    def __init__(self, function: Callable[[_Key], _Value]) -> None:
        self._function = function

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= _KEPT:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoize(function: Callable[[_Key], _Value]) -> Callable[[_Key], _Value]:
    """A function of one argument, with a memory that starts afresh when it is full."""
    return _Memo(function).__getitem__


# One object for equal strings, which dictionaries then find without comparing their letters.
shared: Callable[[str], str] = memoize(str)
