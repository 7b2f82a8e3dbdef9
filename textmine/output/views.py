"""The shapes in which a result is shown. All text in them is literal, never markup."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, Self

from textmine.errors import PluginError, TextmineError

Tone = Literal["plain", "title", "quiet", "warning", "error"]
_LONGEST_QUOTE = 200


class Ref(str):
    """Text that stands for something. Any text in a view may be one, and a page makes it a link.

    It stands for a `term`, an entity's `name`, the documents `where` conditions hold, a `line` to
    the bot, or the document `id`: `at` two offsets there, or where a `quote` from it stands.
    `hint` is shown when it is pointed at.
    """

    target: dict[str, Any]
    hint: str

    def __new__(
        cls,
        text: object,
        *,
        id: str | None = None,
        at: tuple[int, int] | None = None,
        quote: str | None = None,
        name: str | None = None,
        term: str | None = None,
        line: str | None = None,
        where: Sequence[str] = (),
        hint: str = "",
    ) -> Self:
        made = super().__new__(cls, text)
        quote = quote and quote[:_LONGEST_QUOTE]
        given = {"id": id, "at": at, "quote": quote, "name": name, "term": term, "line": line}
        made.target = {key: value for key, value in given.items() if value is not None}
        if where:
            made.target["where"] = [where] if isinstance(where, str) else list(where)
        made.hint = hint
        return made

    @classmethod
    def to_term(cls, term: str, where: Sequence[str] = ()) -> Self:
        """A term that stands for itself."""
        return cls(term, term=term, where=where)

    @classmethod
    def to_group(cls, text: str, field: str, value: object) -> Self:
        """Text that stands for the documents with a field's value, or with none."""
        return cls(text, where=[cls.condition(field, value)])

    @staticmethod
    def condition(field: str, value: object) -> str:
        """The condition that a field has this value, or none."""
        return f"{field}={'' if value is None else value}"


class Joined(str):
    """As `separator.join(parts)`, but a part that is a `Ref` stays one."""

    parts: list[str]

    def __new__(cls, parts: Iterable[str], separator: str = "") -> Self:
        pieces = [piece for part in parts for piece in (separator, part)][1:]
        made = super().__new__(cls, "".join(pieces))
        made.parts = pieces
        return made

    @classmethod
    def terms(cls, terms: Iterable[str], separator: str = ", ", where: Sequence[str] = ()) -> Self:
        """Terms that stand for themselves."""
        return cls((Ref.to_term(term, where) for term in terms), separator)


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


@dataclass(frozen=True)
class InContext:
    """Keywords in context, one under another: (source, text before, keyword, text after)."""

    lines: Sequence[tuple[str, str, str, str]]
    title: str = ""


@dataclass(frozen=True)
class Excerpt:
    """A numbered quotation with its (start, end) matches, its source, and the text around it."""

    text: str
    marks: Sequence[tuple[int, int]]
    source: str
    number: int
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Chart:
    """Named series with a value or None for each label. `ordered` labels follow one another."""

    labels: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    title: str = ""
    ordered: bool = True


@dataclass(frozen=True)
class Heat:
    """A matrix of values from 0 to 1, with the names of its rows and columns."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    title: str = ""


@dataclass(frozen=True)
class Point:
    """A place on a plane. Those of one `group` have one colour. `size` is from 0 to 1."""

    x: float
    y: float
    label: str = ""
    group: str = ""
    size: float = 0


@dataclass(frozen=True)
class Scatter:
    """Points, and lines between pairs of them. Where labels crowd, the earlier ones are shown."""

    points: Sequence[Point]
    edges: Sequence[tuple[int, int]] = ()
    title: str = ""


@dataclass(frozen=True)
class Histogram:
    """Named series of counts over the same bins. `edges` has one item more than each series."""

    edges: Sequence[float]
    counts: Mapping[str, Sequence[int]]
    title: str = ""


@dataclass(frozen=True)
class Shaded:
    """Pieces of text, each with the number to show and a level from 0 (red) to 1 (green)."""

    pieces: Sequence[tuple[str, float, float]]
    title: str = ""


def traffic_light(level: float) -> str:
    """A light colour from red at 0 through yellow to green at 1."""
    level = min(max(level, 0), 1)
    red, green = (round(110 + 135 * min(2 * share, 1)) for share in (1 - level, level))
    return f"#{red:02x}{green:02x}6e"


Picture = Heat | Scatter | Histogram | Shaded | Chart
View = Say | Table | Tree | Marked | InContext | Excerpt | Picture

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
        try:
            made = result.view()
            views = [made] if isinstance(made, View) else list(made)
            if strange := [view for view in views if not isinstance(view, View)]:
                raise TypeError(f"a {type(strange[0]).__name__} is not a view")
        except TextmineError:
            raise
        except Exception as error:
            where = Path(result.view.__code__.co_filename).name
            raise PluginError(
                f"{type(result).__name__}.view() in {where} failed: {error!r}",
                "--debug shows the traceback, and --json the result",
            ) from error
        return views
    data = plain(result)
    return [Table(list(data.items())) if isinstance(data, dict) else Say(str(data))]
