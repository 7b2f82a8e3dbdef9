"""Portraits as the commands of several plugins open them."""

from collections.abc import Iterable, Iterator

from textmine.analysis.portraits import Portraits
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.workspace.workspace import Workspace

_BATCH_CHARACTERS = 1_000_000


def portraits_of(workspace: Workspace, lang: str) -> Portraits:
    """A language's portraits. Where no corpus has it, texts are set against general language."""
    built = workspace.built
    if workspace.named:
        built.require()
    space, artifact = built.space(lang), built.artifact(lang, "portraits")
    if space.own and not artifact:
        raise WorkspaceError(
            "the workspace has no portraits", "take portraits out of `disable`, and build again"
        )
    return Portraits(space, artifact, workspace.host.language(lang).stop_words)


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Enough documents at a time for array work to pay, and few enough to hold."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 100
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
