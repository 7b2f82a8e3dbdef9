"""Telling countries from cities, and banks from other organisations, by the names' vectors."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np

from textmine.api import Snapshot, UsageError, language_data

Kind = Literal[
    "country", "city", "region", "airport", "company", "bank", "airline", "hashtag", "handle"
]
# These are told by their first sign.
SIGNS = {"hashtag": "#", "handle": "@"}
_LEAST_COSINE = 0.4


def kind_test(built: Snapshot, lang: str, kind: str) -> tuple[list[str], Callable[[str], bool]]:
    """The types that such a name has, and whether a name lies nearest to that kind's examples."""
    path, space = Path(__file__).with_name(f"kinds.{lang}.toml"), built.space(lang)
    if not (path.exists() and len(space.base)):
        raise UsageError(f"the kinds of names are not known in {lang}", "use --type instead")
    table, centres = language_data(path), {}
    for name, each in table.items():
        if known := [
            term.vector for word in each["examples"].split() if (term := space.find(word))
        ]:
            centre = np.mean(known, axis=0)
            centres[name] = centre / np.linalg.norm(centre)
    wanted = {kind, *table[kind].get("includes", ())}

    def is_of_kind(name: str) -> bool:
        if not (term := space.find(name)):
            return False
        cosine, nearest = max((float(term.vector @ c), n) for n, c in centres.items())
        return nearest in wanted and cosine > _LEAST_COSINE

    return table[kind]["types"], is_of_kind
