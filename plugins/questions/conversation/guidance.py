"""`help`, and the answers to greetings, thanks and the like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Literal

from textmine.api import (
    VIEW_ONLY,
    Command,
    Result,
    Say,
    Table,
    View,
    Workspace,
    command,
    hookimpl,
    language_data,
)

_SAYS = Path(__file__).parent
_SECTIONS = ["Corpus", "Bot", "Reading", "Words", "Associations", "Counting", "Documents", "Text"]


@dataclass(frozen=True)
class Message(Result):
    text: str

    def view(self) -> Iterator[View]:
        yield Say(self.text)


@dataclass(frozen=True)
class Described:
    name: str
    arguments: str
    summary: str
    section: str


@dataclass(frozen=True)
class Help(Result):
    commands: list[Described]
    options: dict[str, str]
    examples: list[str]
    # What stands before a command's name, and the lines above and below the list.
    frame: tuple[str, str, str] = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        prefix, above, below = self.frame
        rows = [
            (section if place == 0 else "", f"{prefix}{item.name} {item.arguments}", item.summary)
            for section, items in groupby(self.commands, lambda item: item.section)
            for place, item in enumerate(items)
        ]
        if above:
            yield Say(above, "title")
        yield Table(rows)
        if self.options:
            yield Table(list(self.options.items()))
        yield from (Say(f"  › {example}") for example in self.examples)
        if below:
            yield Say(below, "quiet")


@command(role="help", section="Bot", says=_SAYS, reads="workspace")
def help(workspace: Workspace, bot_lang: str | None, name: Sequence[str] = ()) -> Help:
    """List the commands, or explain one."""
    prefix = "/" if bot_lang else ""
    if name:
        one = workspace.command(" ".join(name).lstrip("/"))
        options = {p.flag: p.help for p in one.parameters.values() if not p.positional}
        details = " ".join(one.doc.split("\n")[1:]).strip()
        return Help([_described(one)], options, one.phrasings("examples"), (prefix, "", details))
    listed = [
        item
        for item in workspace.commands.values()
        if item.section and not (bot_lang and item.name in ("chat", "demo"))
    ]
    order = [*_SECTIONS, *sorted({str(item.section) for item in listed})]
    listed.sort(key=lambda item: order.index(str(item.section)))
    if bot_lang:
        # The bot adds questions about the workspace's own documents.
        wordy = (item for item in listed if item.asks_space or not workspace.built.languages)
        examples = [example for item in wordy for example in item.phrasings("examples", bot_lang)]
        frame = (prefix, "", _wording(bot_lang)["footer"])
    else:
        examples = []
        frame = (prefix, "usage: textmine COMMAND [ARGUMENTS] [OPTIONS]", _wording("en")["shell"])
    return Help([_described(item) for item in listed], {}, examples, frame)


def _courtesy(name: str) -> Command:
    def answer(bot_lang: str | None) -> Message:
        """Answer a remark that asks for nothing."""
        return Message(_wording(bot_lang or "en")[name])

    role: Literal["greeting"] | None = "greeting" if name == "greeting" else None
    return command(name, section=None, says=_SAYS, reads="workspace", role=role)(answer)


@hookimpl
def textmine_commands() -> list[Command]:
    return [_courtesy(name) for name in ("greeting", "thanks", "agreement", "refusal", "annoyance")]


def _described(item: Command) -> Described:
    return Described(item.name, item.usage, item.summary, item.section or "")


def _wording(lang: str) -> dict[str, str]:
    path = _SAYS / f"says.{lang}.toml"
    return language_data(path if path.exists() else _SAYS / "says.en.toml")["wording"]
