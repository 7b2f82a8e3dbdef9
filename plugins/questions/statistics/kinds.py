"""Telling countries from cities, and banks from other organisations, by the names' vectors."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np

from textmine.api import Snapshot, UsageError, language_data
from textmine.toolkit.spelling import fold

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
    # A corpus draws a name towards its subject and away from its kind, so the base speaks first.
    table, centres, base = dict(language_data(path)), {}, built.space(lang, "base")
    lists = table.pop("listed")
    listed = {fold(name.strip()): each for each in lists for name in lists[each].split(",")}
    for name, each in table.items():
        if vectors := [
            term.vector for word in each["examples"].split() if (term := base.find(word))
        ]:
            centre = np.mean(vectors, axis=0)
            centres[name] = centre / np.linalg.norm(centre)
    wanted = {kind, *table[kind].get("includes", ())}

    def is_of_kind(name: str) -> bool:
        if known := listed.get(fold(name)):
            return known in wanted
        if not (term := base.listed(name) or space.find(name)):
            return False
        cosine, nearest = max((float(term.vector @ c), n) for n, c in centres.items())
        return nearest in wanted and cosine > _LEAST_COSINE

    return table[kind]["types"], is_of_kind
