"""Regular expressions of rule tables, kept compiled in the cache.

`re` compiles in Python, which takes a tenth of a second for the rules that one sentence needs.
"""

import _sre  # type: ignore[import-not-found]
import json
import re
import sys
from contextlib import suppress
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from textmine.store.objects import digest, write_file
from textmine.toolkit.models.cache import cache_folder

# A shorter pattern is compiled about as soon as it is read.
_WORTH_KEEPING = 100


def cached_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """What `re.compile` gives. Each pattern becomes a file, so it is not for users' queries."""
    if len(pattern) < _WORTH_KEEPING:
        return re.compile(pattern, flags)
    path = cache_folder() / "patterns" / f"{digest(sys.version, pattern, flags)}.json"
    with suppress(OSError, ValueError, TypeError, RuntimeError):
        return _sre.compile(pattern, *_arguments(*json.loads(path.read_bytes())))
    parsed = _parser.parse(pattern, int(flags))
    state = parsed.state
    compiled = (
        flags | state.flags,
        _compiler._code(parsed, int(flags)),
        state.groups,
        state.groupdict,
    )
    with suppress(OSError):  # Another process may be writing the same file.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, json.dumps(compiled).encode())
    return _sre.compile(pattern, *_arguments(*compiled))


def _arguments(flags: int, code: list[int], groups: int, numbers: dict[str, int]) -> Any:
    names = dict(zip(numbers.values(), numbers))
    return flags, code, groups - 1, numbers, tuple(map(names.get, range(groups)))
