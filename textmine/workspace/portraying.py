"""Portraits as the commands of several plugins open them."""

from textmine.analysis.portraits import Portraits
from textmine.analysis.space import Space
from textmine.errors import WorkspaceError
from textmine.workspace.workspace import Workspace


def portraits_of(workspace: Workspace, lang: str) -> Portraits:
    """A language's portraits. Where no corpus has it, texts are set against general language."""
    built = workspace.built
    if workspace.named:
        built.require()
    language, artifact = workspace.host.language(lang), built.artifact(lang, "portraits")
    placed = language.base or lang in built.languages or lang in built.manifest.bases
    space = built.space(lang) if placed else Space(None, None, language.lemmas)
    if space.own and not artifact:
        raise WorkspaceError(
            "the workspace has no portraits", "take portraits out of `disable`, and build again"
        )
    return Portraits(space, artifact, language.stop_words)
