"""The stages of the chain: a router for each text, annotators per shard, builders per corpus."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, get_args, get_type_hints

from numpy.typing import DTypeLike

from textmine.api.languages import Language
from textmine.artifacts import Duplicates, Index, Lexicon, Network, Portraits, Space, Tone
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.toolkit.arrays import Artifact, Ints
from textmine.toolkit.spool import Spool

Part = TypeVar("Part")

# What a builder requires when it reads the documents' labels, and the base vectors.
LABELS = "labels"
BASE = "base"
# Where an artifact has the rows of the documents that a new decision has changed.
REVISED = "revised"
_DECIDED = "decisions."


def decided(topic: str) -> str:
    """What a builder requires when it reads the user's decisions on a topic."""
    return _DECIDED + topic


# What a builder requires to run again when a language gets its first label or loses its last.
LABELLED = "labelled"


def is_input(name: str) -> bool:
    """Whether a builder that requires this gets it from the workspace, and from no stage."""
    return name in (BASE, LABELS, LABELLED) or is_decision(name)


def is_decision(name: str) -> bool:
    return name.startswith(_DECIDED)


@dataclass(frozen=True)
class Stage:
    """A step of the chain. Its function's keyword-only parameters are its options."""

    name: str
    run: Callable[..., Any]
    provides: tuple[str, ...]
    requires: tuple[str, ...] = ()
    languages: tuple[str, ...] | None = None
    version: int | str = 1
    prepare: Callable[[], object] | None = None
    labels: tuple[str, ...] = ()
    # Whether, as part of an installed package, it runs only where the settings enable it.
    optional: bool = False
    # Whether a builder also goes on from its past after a removal, a replacement or a new label.
    edits: bool = False
    # Whether it does so after a new decision too, and may then give the documents as `REVISED`.
    revises: bool = False
    # A built-in stage's plugin: its files and the libraries that they import are in the key.
    source: Path | None = None

    @property
    def options(self) -> dict[str, Any]:
        """Each option with its default."""
        parameters = inspect.signature(self.run).parameters.values()
        return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}

    @property
    def file_options(self) -> list[str]:
        """The options that can be a Path. A change in such a file makes the stage stale."""
        hints = get_type_hints(self.run)
        return [
            name for name in self.options if Path in (hints.get(name), *get_args(hints.get(name)))
        ]

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.run) or "").partition("\n")[0]


class Router(Stage):
    """`run(text, languages)` gives a language's code, or None. It provides "lang"."""


class Annotator(Stage):
    """`run(documents)` gives each document's new layers: a Layer, or a mapping of names to them.

    `run(documents, language)` is also given their `Language`.
    """

    @property
    def takes_language(self) -> bool:
        return "language" in inspect.signature(self.run).parameters.keys() - self.options


class Builder(Stage):
    """`run(corpus)` gives one artifact for a language's documents, or None where it has none."""


class Column(NamedTuple):
    """One column of a layer over a whole corpus. Document i has `codes[bounds[i]:bounds[i+1]]`."""

    values: list[Any]
    codes: Ints
    bounds: Ints


class Corpus(Protocol):
    """What a builder reads: the documents of one language, and earlier builders' artifacts."""

    language: Language
    # `labels_in` gives the classes in each, which may be several.
    labels: Sequence[str | None]
    workers: int
    # How many documents the `previous` artifacts had, and how many are new since.
    before: int
    added: int
    # Each document's place among the previous ones followed by the added ones. Unless a builder
    # declares `edits`, that is its own row.
    origins: Ints
    # Reports that this much more of the builder's work, from 0 to 1, is done.
    advance: Callable[[float], None]

    def __len__(self) -> int: ...

    def take(self, rows: Iterable[int]) -> "Corpus":
        """Some of the documents, to read their layers."""

    def addition(self) -> "Corpus | None":
        """The `added` documents, if a large corpus has changed so little as to go on with them.

        For a builder that declares `edits`, there may be none in it.
        """

    def removal(self) -> "Corpus":
        """The previous documents that were removed or replaced, to read their layers."""

    def map(self, function: Callable[..., Part], *arguments: Any) -> Iterator[Part]:
        """`function(part, *arguments)` for runs of documents, in order, which workers may compute.

        The function stands at the top of its module. It reads the part's layers, texts and
        language, but no artifact.
        """

    def spool(self, dtype: DTypeLike) -> Spool:
        """An array to append to, which need not fit in memory."""

    def documents(self) -> Iterator[Document]: ...

    def texts(self) -> Iterator[str]: ...

    def column(self, layer: str, name: str) -> Column: ...

    def spans(self, layer: str) -> tuple[Ints, Ints, Ints]:
        """The starts and ends of a layer's rows, and the bounds of each document's rows."""

    def counts(self, layer: str, name: str) -> Counter[str]:
        """How often each string of a column occurs. Shards hold this, so it is quick."""

    def artifact(self, name: str) -> Artifact: ...

    def decisions(self, topic: str) -> Any:
        """What the user has decided, or None, for a stage that requires `decided(topic)`."""

    def previous(self, name: str) -> Artifact:
        """An artifact of the last build, whose documents are these as `origins` says.

        It is empty if its stage, its options or a stage that it depends on has changed, and under
        `build --retrain`. Unless the builder declares `edits`, it is also empty if a document was
        removed or replaced, or if a label that the builder reads has changed.
        """

    def lexicon(self) -> Lexicon:
        """The corpus's terms, for a stage that requires "lexicon"."""
        return Lexicon(self.artifact(Lexicon.NAME))

    def space(self) -> Space:
        """The base vectors, joined with the corpus's own for a stage that requires "space"."""

    def index(self) -> Index:
        """Where the words and terms stand, for a stage that requires "index"."""
        return Index(self.artifact(Index.NAME), self.language, self.space(), self.network)

    def portraits(self) -> Portraits:
        """The documents' portraits, for a stage that requires "portraits"."""
        return Portraits(self.space(), self.artifact(Portraits.NAME), self.language.stop_words)

    def network(self) -> Network | None:
        """The entities and their links, if there are any, for a stage that requires "network"."""
        return Network(found) if (found := self.artifact(Network.NAME)) else None

    def tone(self) -> Tone:
        """The documents' tone, for a stage that requires "tone*". It may be empty."""
        with suppress(LookupError, WorkspaceError):
            return Tone(self.artifact(Tone.NAME))
        return Tone({})

    def duplicates(self) -> Duplicates:
        """The documents that repeat an earlier one, for a stage that requires "duplicates"."""
        return Duplicates(self.artifact(Duplicates.NAME))


Kind = TypeVar("Kind", bound=Stage)


class _Declarer(Generic[Kind]):
    def __init__(self, kind: type[Kind]) -> None:
        self._kind = kind

    def __call__(
        self,
        *,
        provides: str | Sequence[str],
        requires: str | Sequence[str] = (),
        languages: str | Sequence[str] | None = None,
        name: str | None = None,
        version: int | str = 1,
        prepare: Callable[[], object] | None = None,
        labels: str | Sequence[str] = (),
        optional: bool = False,
        edits: bool = False,
        revises: bool = False,
    ) -> Callable[[Callable[..., Any]], Kind]:
        """Declare a stage.

        It sees only what it `requires`, and what those stages do; "name-*" stands for every layer
        that starts so. An annotator's `prepare` runs once before any worker starts, to fetch a
        model; if it returns the model's Path, a change there makes the stage stale. A builder's may
        run while workers annotate, to import its libraries. An annotator with `labels` reads only
        documents of those classes; the others get empty layers. A builder with `edits` follows
        `Corpus.origins`, and erases what only the removed documents gave its artifact. One that
        `revises` is offered its past when only a decision has changed. For the builders after it,
        the documents that it gives as `REVISED` then count as replaced.
        """
        return lambda run: self._kind(
            name or run.__name__.replace("_", "-"),
            run,
            as_names(provides),
            as_names(requires),
            None if languages is None else as_names(languages),
            version,
            prepare,
            tuple(label.casefold() for label in as_names(labels)),
            optional,
            edits,
            revises,
        )


def as_names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def named(name: Any, declare: Callable[[str, Callable[..., Any]], Any]) -> Any:
    """A decorator whose name is the function's unless given, and which needs no brackets."""
    if callable(name):
        return named(None, declare)(name)
    return lambda run: declare(name or run.__name__.replace("_", "-"), run)


router = _Declarer(Router)
annotator = _Declarer(Annotator)
builder = _Declarer(Builder)
