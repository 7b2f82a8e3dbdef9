"""What the bot says to one line."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from textmine.api import Result
from textmine.errors import TextmineError, UnknownWordError
from textmine.output.render import failure, show
from textmine.output.views import Say, View, plain, views_of


@dataclass(frozen=True)
class Reply(Result):
    """`command` is None where the line was not understood. `terms` are in dictionary form."""

    command: str | None
    terms: Sequence[str] = ()
    result: Any = None
    error: TextmineError | None = None
    notes: Sequence[str] = ()
    # The `/command` that a plain question was taken for.
    understood: str | None = None
    # The failure in the user's language, where the bot has words for it.
    apology: str | None = None
    # The `/command` that was run, however it was asked for.
    line: str | None = None
    # What to ask next: a close second reading, or questions that this workspace can answer.
    offers: Sequence[str] = ()
    offers_title: str = ""

    def as_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "command": self.command,
            "line": self.line,
            "terms": list(self.terms),
        }
        if self.error is None:
            data["result"] = plain(self.result)
        else:
            data.update(error=self.error.message, hint=self.error.hint)
        if isinstance(self.error, UnknownWordError):
            data["suggestions"] = self.error.suggestions
        if self.offers:
            data["offers"] = list(self.offers)
        return {**data, "notes": list(self.notes)} if self.notes else data

    @property
    def text(self) -> str:
        """The reply as plain text, for a messenger."""
        shown = io.StringIO()
        show(self.view(), shown)
        return "\n".join(line.rstrip() for line in shown.getvalue().splitlines())

    def view(self) -> Iterator[View]:
        if self.understood:
            yield Say(self.understood, "quiet")
        yield from (Say(note, "warning") for note in self.notes)
        if self.apology:
            yield Say(self.apology, "warning")
        elif self.error:
            yield from failure(self.error)
        else:
            for result in self.result if isinstance(self.result, list) else [self.result]:
                yield from views_of(result)
        if self.offers:
            yield Say("\n  › ".join([self.offers_title, *self.offers]), "quiet")
