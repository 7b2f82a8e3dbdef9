"""The results that the host and several plugins share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from textmine.artifacts.space import Term
from textmine.output.frames import to_pandas
from textmine.output.render import to_html
from textmine.output.views import VIEW_ONLY, Bar, Ref, Say, Table, View, plain_fields


class Result:
    """A base for result dataclasses. Give one a `view()` to choose how it is shown."""

    # The field that lists its answers, best first: "more" pages it, and "why?" is of the first.
    answers_in = ""

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return plain_fields(self)

    def to_pandas(self, field: str | None = None) -> Any:
        """Its table, or the one named, as a DataFrame."""
        return to_pandas(self, field)

    def _repr_html_(self) -> str:
        return to_html(self, links=False)


@dataclass(frozen=True)
class Scored:
    term: str
    score: float


@dataclass(frozen=True)
class Ranking(Result):
    """Terms, best first. `unknown` has the words of the question that were left out."""

    answers_in = "words"
    words: list[Scored]
    unknown: list[str] = field(default_factory=list)
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    @classmethod
    def of(
        cls, found: Iterable[tuple[Term, float]], title: str = "", unknown: Iterable[str] = ()
    ) -> "Ranking":
        return cls([Scored(term.text, score) for term, score in found], list(unknown), title)

    @property
    def terms(self) -> list[str]:
        return [word.term for word in self.words]

    def view(self) -> Iterator[View]:
        if self.title:
            yield Say(self.title, "title")
        yield Table([(Ref.to_term(word.term), Bar(word.score)) for word in self.words])


@dataclass(frozen=True)
class Turn(Result):
    """A result that expects an answer, as a game's position does.

    `move` gets each next line first. It returns the next turn, or None for a line that is not its.
    """

    leads_to_chat = True
    move: "Callable[[str], Turn | None] | None" = field(metadata=VIEW_ONLY, repr=False)


@dataclass(frozen=True)
class Conversation(Result):
    """The result of a command that ends in a chat. The terminal holds it with this bot."""

    leads_to_chat = True
    bot: Any = field(metadata=VIEW_ONLY)
    # Whether to take questions from a pipe where there is no terminal.
    piped: bool = field(metadata=VIEW_ONLY)


@dataclass(frozen=True, slots=True)
class Skipped:
    """Input that did not become a document."""

    id: str
    reason: str


@dataclass(frozen=True)
class Changes:
    """What the last `build` or `remove` did, in documents."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    annotated: int = 0
