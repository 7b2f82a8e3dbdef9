"""The `tone` command."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from textmine.api import (
    By,
    Document,
    InputError,
    Lang,
    Limits,
    Selection,
    Source,
    UsageError,
    Workers,
    Workspace,
    command,
)

from .lexicon import LANGUAGES
from .opinions import Opinions, opinions
from .texts import TextTone, text_tones

_QUOTES = 3


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def tone(
    workspace: Workspace,
    selection: Selection,
    source: Source,
    *,
    term: Annotated[
        Sequence[str], "A word, name or phrase, to judge by its sentences.", Limits(0, 100)
    ] = (),
    by: By = None,
    sentences: Annotated[bool, "Give each sentence of a text its tone too."] = False,
    top: Annotated[
        int | None, "The most words to name, or sentences to quote on each side.", Limits(1)
    ] = None,
    lang: Lang = None,
    workers: Workers = None,
) -> Iterator[TextTone] | Opinions:
    """Say whether texts are positive, neutral or negative, and which words decided it.

    An input may be a stored document's id. With no input, it gives the tone of the workspace's
    documents or of a --term, with the most negative and the most positive sentences.
    """
    if lang and lang not in LANGUAGES:
        raise UsageError(f"tone does not work in {lang}", f"use {' or '.join(LANGUAGES)}")
    if source.inputs or source.text is not None:
        if term or by or selection.title:
            raise UsageError(
                "--term, --where and --by are of the workspace's documents, and not of an input",
                "build the input first, and ask without it",
            )
        documents = _stored(workspace, source) or workspace.analyse(source, lang, workers)
        found = text_tones(workspace, documents, sentences)
        return (replace(text, because=text.because[:top]) for text in found)
    if source != Source():
        raise UsageError("the options for reading need an input", "usage: tone INPUT...")
    if sentences:
        raise UsageError("--sentences is of single texts", "give a file, an id or --text")
    if not (workspace.named or workspace.exists() or term):
        raise UsageError("tone needs an input or a workspace", 'give a file, or --text "..."')
    return opinions(workspace.built, selection, term, by, top or _QUOTES)


def _stored(workspace: Workspace, source: Source) -> list[Document]:
    """The documents whose ids the inputs are, unless they are files."""
    names = [name for name in source.inputs if isinstance(name, str) and name != "-"]
    if source != Source(source.inputs) or len(names) < len(source.inputs):
        return []
    if any(os.path.exists(os.path.expanduser(name)) for name in names):
        return []
    built = workspace.built
    unknown = next((name for name in names if name not in built.ids), None)
    if unknown is None:
        places = map(built.locate, names)
        return [next(built.corpus(lang, [row]).documents()) for lang, row in places]
    if re.search(r"[/\\*]|\.\w+$", unknown):
        return []
    raise InputError(
        f'there is no file or document "{unknown[:80]}"',
        "give a word or a name with --term, and a text with --text",
    )
