"""The options that hold for a file in later builds, until they are given again."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textmine.api import Source
from textmine.store.catalogue import Catalogue

_REMEMBERED = ("date_order", "decimal_mark", "split")


class Remembered:
    """How each stored file was last read."""

    def __init__(self, stored: Catalogue | None = None) -> None:
        counts = stored.counts("source", "reading") if stored else Counter()
        self._options: dict[Any, dict[str, Any]] = {}
        for (file, reading), _ in (pair for pair in reversed(counts.most_common()) if pair[0][0]):
            self._options[file] = {k: v for k, v in json.loads(reading).items() if k in _REMEMBERED}
        self._splits: defaultdict[Path, set[str | None]] = defaultdict(set)
        if any("split" in options for options in self._options.values()):
            for file, options in self._options.items():
                for folder in Path(file).parents:
                    self._splits[folder].add(options.get("split"))

    def source(self, given: Source, file: str | None, folders: Sequence[Path]) -> Source:
        """A file that is new in one of these input folders is split as all the others there are."""
        options = self._options.get(file, {})
        if file and self._splits and file not in self._options:
            splits = {s for f in folders if Path(file).is_relative_to(f) for s in self._splits[f]}
            options = {"split": splits.pop()} if len(splits) == 1 else {}
        options = {name: value for name, value in options.items() if getattr(given, name) is None}
        if given.lines and options:
            options["split"] = None
        return replace(given, **options) if options else given
