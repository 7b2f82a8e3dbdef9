"""What a plugin declares to read a kind of file, and what a command takes as its input."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache, partial
from numbers import Real
from os import PathLike
from typing import IO, Annotated, Any, Literal

from textmine.api.decoding import encoding_of
from textmine.artifacts.fields import label_of
from textmine.errors import InputError
from textmine.output.progress import notice

LONGEST_DOCUMENT = 50_000_000
_MOST_TOLD, _LONGEST_NAME = 3, 200
# Terminal colours, padding and invisible marks would make two classes of one.
_DEBRIS = r"\x1b\[[\d;]*m|[\0\u200b\ufeff]"
_TITLE = re.compile(
    r"((article|news|page|post|review|story)[ _.]?)?(title|headline)|заголовок([ _]\w+)?"
)

Input = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Source:
    """Where documents come from, and how to read them. Each field is an option of the command."""

    inputs: Annotated[Sequence[Input], "Files, folders, or - for standard input."] = ()
    _: KW_ONLY
    text: Annotated[str | None, "A document given in place of a file."] = None
    lines: Annotated[bool, "Read each line of a text file as a document."] = False
    split: Annotated[
        Literal["chapters", "paragraphs", "none"] | None,
        "Make documents of each text's chapters or paragraphs. Later builds remember it.",
    ] = None
    # A string, unless several are named. The host names none to ask for a table without texts.
    text_column: Annotated[
        Sequence[str], "The column or field that holds the text, if it is not found. Repeatable."
    ] = "text"
    id_column: Annotated[str, "The column or field that holds the id."] = "id"
    label_column: Annotated[str, "The column or field that holds the label."] = "label"
    label_folders: Annotated[bool, "Label each document with the name of its folder."] = False
    format: Annotated[str | None, "Read as this kind of file: txt, jsonl, csv, html, pdf..."] = None
    encoding: Annotated[str | None, "The files' encoding, where it is misjudged."] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, "How to read 03/04/24, where a column does not show."
    ] = None
    decimal_mark: Annotated[
        Literal["point", "comma"] | None,
        "How to read 1.234 and 1,234, where a table does not show.",
    ] = None

    def __post_init__(self) -> None:
        names = self.text_columns
        object.__setattr__(self, "text_column", names[0] if len(names) == 1 else names)

    @property
    def text_columns(self) -> tuple[str, ...]:
        """Each column that is named as the text."""
        named = self.text_column
        return (named,) if isinstance(named, str) else tuple(dict.fromkeys(named))


@dataclass(frozen=True, slots=True)
class Record:
    """A document as read. `line` places it in a file that holds several, `part` in a sheet.

    A `label` of "" takes away the one that the file gave before, and None leaves it.
    `fields` is what else it came with, as found: the host types each over the whole file, and
    puts the "title" of a record that has a `line` or an `id` before its text.
    """

    text: str
    id: str | None = None
    label: str | None = None
    line: int | None = None
    part: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    # Whether its file is of a kind in which 1,234 is likelier a fraction than a thousand.
    decimal_comma: bool = False
    # The level and text of each line that its file marks as a heading, for `--split`.
    headings: Sequence[tuple[int, str]] = ()
    # Whether it has this id in every export, so that a second copy is no new document.
    universal: bool = False


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A record that is not a document, in a file whose other records are."""

    line: int
    reason: str
    part: str | None = None


@dataclass(frozen=True)
class File:
    """An open input that can be rewound, already unpacked if it was gzipped or in a zip."""

    name: str
    stream: IO[bytes]
    source: Source
    # How often each thing has been said of the files of one input.
    told: Counter[str] = field(default_factory=Counter)

    def tell(self, text: str) -> None:
        """Say something of this file once, unless it has been said of several others."""
        if self.told[said := f"{self.name}: {text}"]:
            return
        self.told.update((said, text))
        if self.told[text] <= _MOST_TOLD:
            notice(said)
        elif self.told[text] == _MOST_TOLD + 1:
            notice(f"{self.name}, and any later such file: {text}")

    def text(self) -> IO[str]:
        """The file as text, with its line ends as they are."""
        encoding = self.source.encoding or encoding_of(self.stream, self.name)
        self.stream.seek(0)
        lenient = encoding == "utf-8-sig" and not self.source.encoding
        return io.TextIOWrapper(self.stream, encoding, "replace" if lenient else None, newline="")

    def whole(self, most: int = LONGEST_DOCUMENT, remedy: str = "split it") -> str:
        """All of the text. A file of over `most` characters is refused."""
        fits = self.stream.seek(0, io.SEEK_END) <= 4 * most
        text = self.text().read(most + 1) if fits else None
        if text is None or len(text) > most:
            raise InputError(f"{self.name} is longer than {most:,} characters", remedy)
        return text

    def lines(self) -> Iterator[str]:
        """The file's lines, with their ends."""
        for line in iter(partial(self.text().readline, LONGEST_DOCUMENT + 1), ""):
            if len(line) > LONGEST_DOCUMENT:
                raise InputError(
                    f"{self.name} has a line of over {LONGEST_DOCUMENT:,} characters", "split it"
                )
            yield line


Read = Callable[[File], Iterable[Record | Unreadable]]


@dataclass(frozen=True)
class Reader:
    """Turns the files with these suffixes into records, or those of them that it `claims`."""

    name: str
    suffixes: tuple[str, ...]
    read: Read
    claims: Callable[[bytes], object] | None = None
    # The reader of the files that it does not claim. The host sets it.
    fallback: "Reader | None" = None


def reader(
    *suffixes: str, claims: Callable[[bytes], object] | None = None
) -> Callable[[Read], Reader]:
    """Declare a reader for suffixes such as ".csv". It takes the place of a built-in one.

    With `claims`, it reads only the files of whose first 64 KB that function says yes.
    """
    return lambda read: Reader(read.__name__.replace("_", "-"), suffixes, read, claims)


@lru_cache(1 << 12, typed=True)
def column_key(name: object) -> str:
    """Headers that differ in case or in spaces name the same column."""
    return " ".join(str(name).strip("\ufeff").split()).casefold()


@lru_cache(1 << 12, typed=True)
def is_title(name: object) -> bool:
    """Whether a column of this name holds a record's title."""
    return bool(_TITLE.fullmatch(column_key(name)))


def to_record(fields: Mapping[str, Any], source: Source, line: int) -> Record | Unreadable:
    """The record in a row of named fields. Those that are not its text are kept with it."""
    flat = flattened(fields)
    every = flat if flat is fields else {**fields, **flat}
    roles = _roles(tuple(every), source.text_column, source.id_column, source.label_column)
    if isinstance(roles, str):
        return Unreadable(line, roles)
    wanted, used = roles
    cells = [every.get(name, "") for name in wanted]
    classes = cells[1] if isinstance(cells[1], list) else None
    if {*map(type, cells)} != {str}:
        cells[1:2] = cells[1:2] if classes is None else [""]
        if any(isinstance(value, list | dict) for value in cells) or any(
            isinstance(name, list | dict) for name in classes or ()
        ):
            return Unreadable(line, "its text, id or label is a list or an object")
        cells = [*map(cell_text, cells)]
    id, label, *parts = cells
    text = parts[0] if len(parts) == 1 else "\n\n".join(filter(str.strip, parts))
    rest, comma = dict(flat), source.decimal_mark == "comma"
    for name in used:
        rest.pop(name, None)
    label = None if wanted[1] is None else _label(label)
    if classes:
        label = label_of(_label(cell_text(name)) for name in classes) or ""
    return Record(text, id if id.strip() else None, label, line, None, rest, comma)


@lru_cache(1 << 8)
def _roles(names: tuple[Any, ...], text: Any, id: str, label: str) -> tuple[list[Any], ...] | str:
    """The names of the id, the label and the texts, and those that are no fields. Or a fault."""
    named, texts = {column_key(name): name for name in names}, Source(text_column=text).text_columns
    if missing := [name for name in texts if column_key(name) not in named]:
        return f'no "{missing[0]}" field among {", ".join(named)[:300]}'
    keys, bodies = (column_key(id), column_key(label)), [*map(column_key, texts)]
    wanted = [named.get(k) for k in (*keys, *([k for k in bodies if not is_title(k)] or bodies))]
    used = {*bodies, *{"id", "label"}.intersection(keys)}
    return wanted, [name for name in names if column_key(name) in used and not is_title(name)]


@lru_cache(1 << 10)
def _label(cell: str) -> str:
    return " ".join(re.sub(_DEBRIS, "", cell).split())


def flattened(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """Objects give names such as "user.name", and a list of objects a list under each such name."""
    if {*map(type, fields.values())} == {str}:
        return fields
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            value = value if len(str(name)) <= _LONGEST_NAME else {}
            flat.update((f"{name}.{key}", inner) for key, inner in flattened(value).items())
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            lists: dict[str, list[Any]] = {}
            for item in value:
                for key, inner in flattened({name: item}).items():
                    lists.setdefault(key, []).extend(inner if isinstance(inner, list) else [inner])
            flat.update(lists)
        else:
            flat[name] = value
    return flat


def cell_text(value: object) -> str:
    """A value as text. None, NaN, NaT and pandas' NA are blank.

    One gap makes pandas hold a column of integers as floats, so 1.0 is "1".
    """
    if isinstance(value, str):
        return str(value)
    # NaN and NaT do not equal themselves, and NA answers any comparison with NA.
    if value is None or str(value == value) in ("False", "<NA>"):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, Real) else str(value)
