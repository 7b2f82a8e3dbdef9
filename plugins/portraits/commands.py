"""The `portrait` command."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

from textmine.analysis.portraits import Branch, grow
from textmine.api import (
    VIEW_ONLY,
    DocumentId,
    Lang,
    Limits,
    Result,
    Source,
    Term,
    Top,
    Tree,
    UsageError,
    View,
    command,
)
from textmine.workspace import Workspace

from .subjects import Subject, of_corpus, of_document, of_input

_MOST_BRANCHES = 200_000


@dataclass(frozen=True)
class Portrait(Result):
    terms: list[Branch]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        trees = [_tree(branch) for branch in self.terms]
        alone = len(trees) == 1 and trees[0].label == self.title
        yield Tree(self.title, None, trees[0].branches if alone else trees)


def _tree(branch: Branch) -> Tree:
    return Tree(branch.term, branch.weight, [_tree(other) for other in branch.neighbours])


@command(section="Documents", says=Path(__file__).parent)
def portrait(
    workspace: Workspace,
    id: DocumentId | None = None,
    *,
    term: Annotated[Term | None, "A word, name or phrase."] = None,
    label: Annotated[str | None, "A class of documents."] = None,
    file: Annotated[Path | None, "A file that need not be in the workspace."] = None,
    text: Annotated[str | None, "A text given here."] = None,
    depth: Annotated[int, "Levels of neighbours below the terms.", Limits(0, 6)] = 2,
    width: Annotated[
        int | None, "Neighbours of each term. Without it, 3; of --term, 6.", Limits(1)
    ] = None,
    top: Top = 10,
    lang: Lang = None,
) -> Portrait:
    """Show significant terms, their neighbours, and the neighbours of those.

    With no argument the portrait is the whole corpus's.
    """
    subjects = [item for item in (id, term, label, file, text) if item is not None]
    if len(subjects) > 1:
        raise UsageError(
            "a portrait has one subject", "give an id, --term, --label, --file or --text"
        )
    if term and lang:
        found = [Subject(lang, [(term, 1.0)])]
    elif id is not None:
        found = [of_document(workspace, id, top)]
    elif file or text is not None:
        found = [of_input(workspace, Source([file] if file else [], text=text), lang, top)]
    else:
        found = of_corpus(workspace, label, lang, top)

    # Where there are several languages, they take turns.
    turns = zip_longest(*([subject.lang] * len(subject.terms) for subject in found))
    langs = [code for turn in turns for code in turn if code][:top]
    width = width or (min(top, 6) if term else 3)
    if len(langs) * width**depth > _MOST_BRANCHES:
        raise UsageError(
            f"the portrait would have over {_MOST_BRANCHES:,} terms",
            "lower --depth, --width or --top",
        )
    branches = [
        branch
        for subject in found
        for branch in grow(
            workspace.built.space(subject.lang),
            subject.terms[: langs.count(subject.lang)],
            depth,
            width,
        )
    ]
    title = str(subjects[0] if subjects else workspace.path.name)
    branches.sort(key=lambda branch: -branch.weight)
    return Portrait(branches, title if len(title) < 70 else title[:67] + "...")
