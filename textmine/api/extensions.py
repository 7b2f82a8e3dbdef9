"""Smaller things that a plugin can add to the built-in features, each with one decorator."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

from textmine.api.stages import Stage, annotator, named
from textmine.document import Document, Layer, Span

# The layers whose names start so are gathered into each document's "entities".
ENTITY_LAYERS = "entities-"


@dataclass(frozen=True)
class Extension:
    """A function that a built-in feature calls, of the `kind` that its decorator gives."""

    kind: str
    name: str
    run: Callable[..., Any]


def _declarer(kind: str, doc: str) -> Callable[..., Callable[[Callable[..., Any]], Extension]]:
    def declare(name: Any = None) -> Any:
        return named(name, partial(Extension, kind))

    declare.__doc__ = doc
    return declare


classifier = _declarer(
    "classifier",
    "Declare `run(documents)`, which learns from labelled documents and returns a function from a "
    "document to each label's score. `classify --classifier NAME` uses it.",
)
vector_source = _declarer(
    "vectors",
    "Declare `run(language)`, which returns a mapping of words to vectors, the commonest first. "
    "`vectors import --source NAME` uses it.",
)
report_section = _declarer(
    "section",
    "Declare `run(workspace)`, which returns views or a result. The name heads it in the report.",
)
document_field = _declarer(
    "field",
    "Declare `run(workspace, lang)`, which returns a value for each of a language's documents, or "
    "None. It is a field of this name, worked out when it is first asked for.",
)
own_output = _declarer(
    "output",
    "Declare `run(path)`, which says whether a file on disk or in a zip is one that the command of "
    "this name writes. Such a file is passed over in a folder of input, and may be overwritten.",
)


def entity_type(
    type: str,
    *,
    languages: str | Sequence[str] | None = None,
    requires: str | Sequence[str] = (),
    optional: bool = False,
) -> Callable[[Callable[..., Iterable[Any]]], Stage]:
    """Declare `run(document)`, which yields `re` matches, or spans with a `normal` and a `value`.

    A match's named groups become its value. Keyword-only parameters are options.
    """

    def declare(run: Callable[..., Iterable[Any]]) -> Stage:
        @wraps(run)
        def stage(documents: Sequence[Document], **options: Any) -> Iterator[Layer]:
            for document in documents:
                yield Layer.of(
                    _entity(type, document, item) for item in run(document, **options) or ()
                )

        name = run.__name__.replace("_", "-")
        provides = ENTITY_LAYERS + name
        return annotator(
            name=name, provides=provides, requires=requires, languages=languages, optional=optional
        )(stage)

    return declare


def _entity(type: str, document: Document, found: Any) -> Span:
    if inspect.isroutine(found.start):  # A match, of `re` or of `regex`.
        found = Span(*found.span(), value=found.groupdict() or None)
    given = {"type": type, "normal": " ".join(document.text[found.start : found.end].split())}
    fields = {**given, "value": None, **vars(found)}
    return Span(**{name: fields[name] for name in ("start", "end", "type", "normal", "value")})
