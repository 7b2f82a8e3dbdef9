"""A place on the page, what its screen is made of, and what the screens ask of the workspace."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs

from textmine.api import (
    Html,
    HtmlRenderer,
    Selection,
    Table,
    View,
    Workspace,
    address_of,
    collecting,
    is_title,
    language_data,
)

HERE = Path(__file__).parent
SPEECHES = sorted(path.suffixes[0][1:] for path in HERE.glob("wording.*.toml"))
# An address with no `screen` goes by the first of these keys that it has.
_SCREEN_OF = {"id": "reader", "name": "name", "term": "term", "line": "ask", "where": "documents"}
# The fields that stages add, and so many of the documents' own, are offered.
_ADDED, _MOST_FIELDS = ("theme", "tone"), 8
# The timeline goes by the longest period of which the documents span so many.
_ENOUGH_PERIODS = 6

Target = Mapping[str, Any]


def wording(speech: str) -> dict[str, Any]:
    return language_data(HERE / f"wording.{speech if speech in SPEECHES else 'en'}.toml")


def screen_of(target: Target) -> str:
    implied = (screen for key, screen in _SCREEN_OF.items() if key in target)
    return target.get("screen") or next(implied, "overview")


@dataclass(frozen=True)
class Panel:
    """A card of a screen. One that has no views is left out. `look` has its style's classes."""

    title: str
    make: Callable[[], Iterable[View | Html]]
    look: str = ""
    note: str = ""


@dataclass(frozen=True)
class Screen:
    """`tools` stand under the heading, and are there before any panel has been made."""

    title: str
    panels: Sequence[Panel] = ()
    note: str = ""
    tools: Html | None = None


@dataclass(frozen=True)
class Page:
    """A `place` has the keys of an address. A saved page has an `address` of its own.

    That says which places it holds, and its documents are those `within` some conditions.
    """

    workspace: Workspace
    place: Target = field(default_factory=dict)
    speech: str = "en"
    public: bool = False
    address: Callable[[Target], str | None] | None = None
    within: Sequence[str] = ()
    lang: str | None = None
    # The field whose groups are shown, unless the place names another.
    by: str | None = None
    title: str = ""
    seed: int = 0
    # What the commands gave, by their arguments.
    answers: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, workspace: Workspace, query: str, public: bool = False) -> Self:
        given = parse_qs(query)
        place = {key: values if key == "where" else values[0] for key, values in given.items()}
        speech = given.get("speech", [""])[0]
        for key in ("speech", "conversation", "typed"):
            place.pop(key, None)
        return cls(workspace, place, speech, public)

    def at(self, target: Target) -> Self:
        return replace(self, place=target)

    @property
    def saved(self) -> bool:
        return self.address is not None

    @cached_property
    def words(self) -> dict[str, str]:
        return wording(self.speech)["words"]

    @cached_property
    def html(self) -> HtmlRenderer:
        return HtmlRenderer(self.link, self.words["separators"])

    @property
    def where(self) -> list[str]:
        return [*self.within, *self.place.get("where", ())]

    def link(self, target: Target) -> str | None:
        """On the live page, the filter goes along wherever a link leads."""
        if self.address:
            return self.address(target)
        where = dict.fromkeys([*self.where, *target.get("where", ())])
        return address_of({**target, "where": list(where)})

    def whole(self, key: str, default: int) -> int:
        """A count that the address gives."""
        given = str(self.place.get(key, ""))
        return int(given) if given.isdecimal() and len(given) < 12 else default

    def ask(self, name: str, *arguments: Any, where: Sequence[str] = (), **options: Any) -> Any:
        """A command's result for the filter's documents, or those of them `where` more holds."""
        if self.workspace.command(name).selects:
            options = {"lang": self.lang, **options, "where": [*self.where, *where] or None}
        key = repr((name, arguments, options))
        if key not in self.answers:
            with collecting():  # A panel has no place for a command's asides.
                self.answers[key] = self.workspace.run(name, *arguments, **options)
        return self.answers[key]

    @cached_property
    def selection(self) -> Selection:
        return self.workspace.select(*self.where, lang=self.lang)

    @cached_property
    def everything(self) -> Selection:
        return self.workspace.select()

    def added(self, name: str) -> str:
        """What a stage's field is called, where a column of the user's may have its name."""
        return f"{name}_found" if f"{name}_found" in self.everything.fields else name

    @cached_property
    def classes(self) -> list[str]:
        languages = self.workspace.built.languages.values()
        return list(dict.fromkeys(name for language in languages for name in language.labels))

    @cached_property
    def facets(self) -> list[str]:
        """The fields to filter and to group by, the dates first. No stage's field is read."""
        fields = self.everything.fields
        own = [name for name in fields.given if not is_title(name) and name not in ("id", "label")]
        own = sorted(own, key=lambda name: name != fields.date)[:_MOST_FIELDS]
        several = len(self.workspace.built.languages) > 1
        added = ["label"] * bool(self.classes) + ["predicted"] * (len(self.classes) > 1)
        added += [*_ADDED, *["lang"] * several]
        return [*own, *(name for name in map(self.added, added) if name in fields)]

    @cached_property
    def groupings(self) -> list[str]:
        """The facets whose values are few enough to set side by side."""
        fields = self.everything.fields

        def few(name: str) -> bool:
            values = len(fields[name].values)
            most = 12 if fields[name].kind == "number" else max(min(fields.size // 2, 200), 3)
            return not fields[name].period and 1 < values <= most

        return [name for name in self.facets if name not in fields.given or few(name)]

    @property
    def grouped_by(self) -> str:
        labelled = sum(
            sum(each.labels.values()) for each in self.workspace.built.languages.values()
        )
        mostly = len(self.classes) > 1 and 2 * labelled > len(self.everything)
        return self.place.get("by") or self.by or self.added("label" if mostly else "theme")

    @cached_property
    def periods(self) -> dict[str, int]:
        """The fields of time in which the documents differ, with their numbers of values."""
        fields = self.everything.fields
        names = [name for name in ("year", "год", "month", "week", "day") if name in fields]
        return {
            n: len(fields[n].values) for n in names if fields[n].period and fields[n].values[1:]
        }

    @cached_property
    def period(self) -> str | None:
        """The one that best shows the selection's course."""
        fields, mask = self.everything.fields, self.selection.mask()
        spans = {name: fields[name].summary(mask).distinct for name in self.periods}
        enough = (name for name, count in spans.items() if count >= _ENOUGH_PERIODS)
        best = next(enough, None) or max(spans, key=spans.__getitem__, default=None)
        return best if best and spans[best] > 1 else None

    def called(self, name: str) -> str:
        """A field's name in the page's language, unless it is the user's own."""
        own = name in self.everything.fields.given
        return name if own else wording(self.speech)["fields"].get(name, name)

    def spelt(self, name: str, value: object) -> str:
        """A field's value in the page's language."""
        if value is None:
            return self.words["none"]
        told = wording(self.speech)["tones"] if name == self.added("tone") else {}
        return told.get(value, str(value))

    def figures(self, **values: object) -> Table:
        """Numbers, each with its word."""
        return Table([(n, self.words[name]) for name, n in values.items() if n is not None])

    def rendered(self, made: Iterable[View | Html]) -> Iterator[Html]:
        """Views that follow one another are rendered together."""
        views: list[View] = []
        for item in [*made, Html()]:
            if not isinstance(item, Html):
                views.append(item)
                continue
            if views:
                yield self.html.render(views)
                views = []
            yield item
