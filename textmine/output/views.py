"""The shapes in which a result is shown. All text in them is literal, never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

Tone = Literal["plain", "title", "quiet", "warning", "error"]


@dataclass(frozen=True)
class Say:
    """A line of text."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bar:
    """A table cell for a score between 0 and 1."""

    value: float


@dataclass(frozen=True)
class Table:
    """Rows of text, numbers and bars."""

    rows: Sequence[Sequence[object]]
    headers: Sequence[str] = ()


@dataclass(frozen=True)
class Tree:
    """A label with a weight and branches."""

    label: str
    weight: float | None = None
    branches: Sequence["Tree"] = ()


@dataclass(frozen=True)
class Marked:
    """Text with tagged spans: (start, end, tag)."""

    text: str
    marks: Sequence[tuple[int, int, str]]


View = Say | Table | Tree | Marked

# Metadata for a result's field that serves its view and stays out of its JSON.
VIEW_ONLY = {"json": False}


def plain(value: Any) -> Any:
    """A result as JSON values."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return round(value, 6)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "as_dict"):
        return value.as_dict()
    if is_dataclass(value):
        return plain_fields(value)
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def plain_fields(result: Any) -> dict[str, Any]:
    names = [field.name for field in fields(result) if field.metadata.get("json", True)]
    return {name: plain(getattr(result, name)) for name in names}


def views_of(result: Any) -> Iterable[View]:
    """A result's own views, or a table of its fields."""
    if hasattr(result, "view"):
        return result.view()
    data = plain(result)
    return [Table(list(data.items())) if isinstance(data, dict) else Say(str(data))]
