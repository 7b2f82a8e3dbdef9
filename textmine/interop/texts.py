"""The texts that a scikit-learn transformer is given."""

from collections.abc import Iterable, Mapping
from typing import Any

from textmine.api.readers import cell_text
from textmine.errors import UsageError


class NotTextsError(UsageError, ValueError):
    """scikit-learn expects a ValueError."""


def texts_of(given: Iterable[Any]) -> list[str]:
    """One text a row, of a list, a Series, or a table of one column. A missing one is blank."""
    if isinstance(given, str | bytes | Mapping):
        kind = "mapping" if isinstance(given, Mapping) else "string"
        raise NotTextsError(f"expected several texts, not one {kind}", "give a list of texts")
    # To iterate over a DataFrame gives the names of its columns.
    rows = given.to_numpy() if hasattr(given, "to_numpy") else given
    return [cell_text(_only_cell(row)) for row in rows]


def _only_cell(row: Any) -> Any:
    if isinstance(row, str) or not isinstance(row, Iterable):
        return row
    if isinstance(row, bytes | Mapping):
        raise NotTextsError(f"expected texts, not {type(row).__name__}", "give strings")
    if len(cells := list(row)) != 1:
        raise NotTextsError(
            f"expected one column of texts, not {len(cells)}", 'pick it, as in table["text"]'
        )
    return cells[0]
