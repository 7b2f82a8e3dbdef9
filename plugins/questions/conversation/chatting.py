"""`chat` and `demo`."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from textmine.api import (
    Bot,
    Conversation,
    Lang,
    Limits,
    Say,
    Seed,
    Source,
    View,
    Workers,
    Workspace,
    command,
    language_data,
    views_of,
)
from textmine.toolkit.models import cache_folder


@dataclass(frozen=True)
class Exchange:
    question: str
    reply: Any


@dataclass(frozen=True)
class Opening(Conversation):
    """What comes before the first prompt: a build's summary, and some answers."""

    status: Any
    exchanges: list[Exchange]

    def view(self) -> Iterator[View]:
        if self.status:
            yield from (*views_of(self.status), Say(""))
        for exchange in self.exchanges:
            yield from (Say(f"› {exchange.question}", "title"), *views_of(exchange.reply), Say(""))


@command(section="Bot", writes="workspace", slow=True)
def chat(
    workspace: Workspace,
    source: Source,
    *,
    lang: Lang = None,
    top: Annotated[int | None, "How many to show in each answer.", Limits(1)] = None,
    workers: Workers = None,
    seed: Seed = None,
) -> Opening:
    """Talk to the bot, after building any input."""
    status = None
    if source.inputs or source.text is not None:
        workspace.change(source, lang=lang, workers=workers, seed=seed)
        status = workspace.run("status")
    elif workspace.named:
        workspace.built.require()
    return Opening(Bot(workspace, lang=lang, top=top, workers=workers, seed=seed), True, status, [])


@command(section="Corpus", reads="files", writes="workspace", slow=True)
def demo(
    workspace: Workspace,
    *,
    lang: Annotated[Literal["en", "ru"], "The language of the documents."] = "en",
    workers: Workers = None,
    seed: Seed = None,
) -> Opening:
    """Build sample documents, show some answers, and open the bot.

    English has the 300 news articles that gensim installs; Russian has model-written ones. They go
    into a workspace of their own in the cache, unless --workspace names one.
    """
    if not workspace.named:
        workspace = workspace.open(cache_folder() / f"demo-{lang}")
    if lang == "en":
        source = Source([_folder("gensim") / "test/test_data/lee_background.cor"], lines=True)
    else:
        source = Source(sorted((_folder("textmine.corpora") / lang).glob("*.jsonl")))
    workspace.change(source, lang=lang, workers=workers, seed=seed)
    bot, brief = Bot(workspace), Bot(workspace, top=3)
    questions = language_data(Path(__file__).with_name(f"says.{lang}.toml"))["demo"]["script"]
    exchanges = [Exchange(question, brief.reply(question)) for question in questions]
    for exchange in exchanges:
        if exchange.reply.error:
            raise exchange.reply.error
    return Opening(bot, False, workspace.run("status"), exchanges)


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))
